//! The rules that a draft keeps on the evidence of a sample or two. Some inputs are drawn without them.
//!
//! Equal values and small sizes are what many bugs need, so each rule asks for values that would seldom keep it by
//! chance.

use std::collections::BTreeSet;

use super::{DraftBounds, Fit};
use crate::infer::algebra::{binary, shifted};
use crate::infer::outline::{Field, Range};
use crate::infer::rules::Rule;
use crate::inputs::{Expr, FieldId, Operator};

impl Fit<'_> {
    pub(super) fn add_guesses(&mut self, bounds: DraftBounds) {
        // The values of a list go as high as the user says, whatever its length.
        if bounds.max_value.is_none() {
            self.find_permutations();
        }
        for (id, rule) in self.outline.candidates() {
            let is_sorted = rule == Rule::Modifier("sorted".into());
            if is_telling(&self.outline.fields[id], &rule) && self.try_rules(&[(id, rule)]) && is_sorted {
                self.try_rules(&[(id, Rule::Modifier("distinct".into()))]);
            }
        }
        for id in self.outline.used_fields() {
            if self.outline.fields[id].has_stated_bound() {
                continue;
            }
            if self.outline.fields[id].is_whole() {
                self.guess_least(id);
                self.guess_relations(id, bounds);
            }
            self.guess_length(id);
        }
    }

    /// Many statements start a number at 2 or 3. A lone size of 1 is seldom drawn, and worth trying; but among several
    /// numbers, one is too small in most inputs.
    fn guess_least(&mut self, id: FieldId) {
        let (outline, field, ids) = (&self.outline, &self.outline.fields[id], 0..self.outline.fields.len());
        let least = field.measures().min().unwrap_or(0);
        let is_lone = ids.clone().all(|other| {
            other == id
                || !(outline.is_size(other)
                    || outline.is_index(other) && outline.fields[other].count.is_none())
        });
        let low = match least {
            _ if !outline.is_parameter(id) || outline.counts_cases(id) => return,
            // Samples like to show the least value, so several that have the same are a sign.
            _ if field.seen.len() > 2 && field.measures().filter(|value| *value == least).count() > 1 => {
                least
            }
            1000.. if field.seen.len() > 1 => 10_i128.pow(least.ilog10()),
            3.. if !outline.is_size(id) => 3,
            _ if outline.is_size(id) && is_lone && field.seen.len() <= 2 => return,
            _ => 2,
        };
        self.try_rules(&[(id, Rule::at_least(id, low))]);
    }

    /// `l < r` within a line, `k <= n` or a weight within a capacity, and parity.
    fn guess_relations(&mut self, id: FieldId, bounds: DraftBounds) {
        let (outline, field, own) = (&self.outline, &self.outline.fields[id], Expr::Name(id));
        let (is_parameter, count) = (outline.is_parameter(id), field.seen.len());
        let is_value = |id: &FieldId| outline.fields[*id].is_integer() && !outline.is_count(*id);
        let is_pair = |before: &FieldId| {
            outline.lines().iter().any(|(_, ids)| ids.contains(before) && ids.contains(&id))
        };
        let before = id.checked_sub(1).filter(|before| is_value(before) && is_value(&id) && is_pair(before));
        let mut choices: Vec<Vec<Rule>> = Vec::new();
        if let Some(before) = before.filter(|before| {
            outline.is_index(*before) == outline.is_index(id) && count >= if is_parameter { 2 } else { 3 }
        }) {
            choices
                .push([1, 0].map(|gap| Rule::at_most(shifted(Expr::Name(before), gap), own.clone())).into());
        }
        // A flag is below nearly anything.
        let is_free = is_parameter || (bounds.max_value.is_none() && field.measures().max() > Some(1));
        if is_free && !outline.is_index(id) && !outline.is_size(id) {
            let mut ceilings = outline.parameters_before(id);
            ceilings.retain(|other| !is_parameter || outline.is_size(*other));
            ceilings.extend(before.filter(|_| !is_parameter && count >= 2));
            choices.push(
                ceilings.into_iter().map(|other| Rule::at_most(own.clone(), Expr::Name(other))).collect(),
            );
        }
        // People write round numbers when any will do.
        let telling: BTreeSet<i128> = field.measures().filter(|value| value % 5 != 0).collect();
        if let Some(value) =
            telling.first().filter(|_| telling.len() >= 3 && field.is_integer() && !outline.is_index(id))
        {
            let remainder = binary(Operator::Remainder, own, Expr::Number(2));
            choices.push(vec![Rule::Holds(binary(
                Operator::Equal,
                remainder,
                Expr::Number(value.rem_euclid(2)),
            ))]);
        }
        for rules in choices {
            let _ = rules.into_iter().any(|rule| self.try_rules(&[(id, rule)]));
        }
    }

    /// What follows a string is often as long as it, a part of it, or a position in it.
    fn guess_length(&mut self, id: FieldId) {
        let (fields, own) = (&self.outline.fields, Expr::Name(id));
        let is_string = |id: &FieldId| {
            fields[*id].is_text() && fields[*id].is_operand() && self.outline.is_parameter(*id)
        };
        let Some(length) = (0..id).find(is_string).map(Expr::Name) else { return };
        if fields[id].range().is_some_and(|range| !range.is_tied()) {
            let twin =
                fields[id].is_text().then(|| Rule::Within(Range::guessed(length.clone(), length.clone())));
            let _ = twin
                .into_iter()
                .chain([Rule::at_most(own, length)])
                .any(|rule| self.try_rules(&[(id, rule)]));
        }
    }
}

fn is_telling(field: &Field, rule: &Rule) -> bool {
    let (cells, kinds) = match field.is_text() {
        true => (field.measures().sum::<i128>() as usize, field.characters_seen().len()),
        false => (field.seen.len(), field.values_seen().len()),
    };
    match rule {
        Rule::Edges(_, property) => *property == "simple" || (*property == "connected" && cells >= 2),
        Rule::Keys(keys) => {
            keys.len() == 2
                && cells >= 2
                && !field.rules.iter().any(|(rule, _)| matches!(rule, Rule::Edges(..)))
        }
        Rule::Modifier(text) if text == "sorted" => {
            // People write 1 2 3 4 or 10 20 30 when any values will do.
            let steps = field.measures().zip(field.measures().skip(1)).map(|(value, next)| next - value);
            let steps: Vec<i128> = steps.filter(|step| *step > 0).collect();
            field.is_whole() && steps.len() >= 3 && steps.iter().any(|step| *step != steps[0])
        }
        // A map has a start or a goal, while in a word most letters come once.
        Rule::Modifier(text) if text.starts_with("once") => {
            let is_map = field.repeat.is_some() && (field.is_text() || field.measures().max() <= Some(4));
            is_map && kinds <= 6 && cells >= 8.max(kinds * 2)
        }
        // `diagonal 0`, in a square of at least three rows.
        Rule::Modifier(text) => cells >= 9 && (text == "symmetric" || text.contains(['0', '1'])),
        // A set of characters would lose a pattern like `12:30`.
        Rule::Values(words) => {
            let has_pattern = |word: &String| {
                word.bytes().any(|byte| byte.is_ascii_digit()) && word.parse::<f64>().is_err()
            };
            field.is_text() && words.len() > 1 && words.iter().all(has_pattern)
        }
        _ => false,
    }
}
