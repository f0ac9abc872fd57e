//! What tests show of a spec: which of its bounds they reach, and which values they have.

use std::collections::BTreeSet;

use super::edit::walk;
use super::syntax::{Domain, Spec};
use crate::model::text;

/// The bounds that some input has reached.
#[derive(Debug, Default)]
pub struct Coverage(BTreeSet<(usize, Bound)>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bound {
    Lowest,
    Highest,
    Shortest,
    Longest,
    Total,
    Member(usize),
}

impl Coverage {
    /// `field` is the field's place in the spec.
    pub(super) fn reach(&mut self, field: usize, bound: Bound, is_reached: bool) {
        if is_reached {
            self.0.insert((field, bound));
        }
    }

    pub fn add(&mut self, other: Self) {
        self.0.extend(other.0);
    }
}

impl Spec {
    /// Every single value, element and string of an input as it is written, under the name of its field.
    pub fn tokens(&self, input: &[u8]) -> Option<Vec<(&str, String)>> {
        let (nodes, _) = self.read(input, true).ok()?;
        let mut tokens = Vec::new();
        let mut visit = |id: usize, codes: &[i128]| {
            let field = &self.fields[id];
            for token in codes.chunks(if field.is_text() { codes.len().max(1) } else { 1 }) {
                let mut written = String::new();
                field.write(token, &mut written);
                tokens.push((field.name.as_str(), written));
            }
        };
        walk(&self.body, &nodes, &mut visit, &mut |_, _| {});
        Some(tokens)
    }

    /// A line for each bound that no input reached.
    pub fn unreached(&self, coverage: &Coverage) -> Vec<String> {
        let mut lines = Vec::new();
        for field in &self.fields {
            let mut bounds = match &field.domain {
                Domain::Numbers { bounds, .. } => {
                    [(Bound::Lowest, "lower", &bounds.low), (Bound::Highest, "upper", &bounds.high)]
                        .map(|(bound, side, limit)| {
                            (
                                bound,
                                format!(
                                    "its {side} bound{}",
                                    limit.constant().map(|limit| format!(", {limit}")).unwrap_or_default()
                                ),
                            )
                        })
                        .into()
                }
                Domain::Words { words, .. } => words
                    .iter()
                    .enumerate()
                    .map(|(rank, word)| (Bound::Member(rank), format!("the value {word}")))
                    .collect(),
                Domain::Characters { .. } => Vec::new(),
            };
            if field.length.as_ref().is_some_and(|length| !length.is_exact()) {
                bounds.extend([
                    (Bound::Shortest, "its least length".into()),
                    (Bound::Longest, "its greatest length".into()),
                ]);
            }
            bounds.extend(field.total.as_ref().map(|_| (Bound::Total, "its total".into())));
            let missed = bounds.into_iter().filter(|(bound, _)| !coverage.0.contains(&(field.at, *bound)));
            lines.extend(missed.map(|(_, what)| {
                text::visible(format!(
                    "{}: in no test does `{}` reach {what}",
                    self.rule(field.at).0,
                    field.name
                ))
            }));
        }
        lines
    }
}
