//! The rules that samples keep by chance as often as not. They are guessed only beside a statement that has something
//! unread or missing. A failure is then in doubt anyway, and is of most use on an input that is like the samples.

use super::Fit;
use crate::infer::algebra::{binary, shifted};
use crate::infer::outline::{Origin, Range};
use crate::infer::rules::Rule;
use crate::inputs::{Expr, FieldId, Operator};

impl Fit<'_> {
    /// "Each number is at most 1,000" may be said of the ends of edges too. It comes before the guesses on graphs.
    pub(super) fn guess_vertices(&mut self) {
        for id in self.outline.used_fields() {
            let Some(rows) = self.outline.list_length(id) else { continue };
            let mut sizes = self.sizes_above(id);
            sizes.retain(|size| !rows.mentions(*size));
            if sizes.into_iter().any(|size| self.try_to_draw(id, at_most(id, size))) {
                self.try_to_draw(id, Rule::at_least(id, 1));
            }
        }
    }

    pub(super) fn add_wary_guesses(&mut self) {
        for (_, ids) in self.outline.lines() {
            for (place, id) in ids.iter().enumerate() {
                for rules in [
                    self.sizes_above(*id).into_iter().map(|size| at_most(*id, size)).collect(),
                    self.order(&ids[..place], *id),
                    self.least(*id),
                    self.words(*id),
                    self.ends(*id),
                    self.distinct(*id),
                ] {
                    let _ = rules.into_iter().any(|rule| self.try_to_draw(*id, rule));
                }
            }
        }
    }

    fn try_to_draw(&mut self, id: FieldId, rule: Rule) -> bool {
        let outline = self.outline.with(&[(id, rule)], Origin::Samples);
        let is_fit = outline.left_out() == self.outline.left_out()
            && outline.spec_fitting(self.samples).is_some()
            && outline.can_be_drawn();
        is_fit.then(|| self.outline = outline).is_some()
    }

    /// Those whose things the field may number.
    fn sizes_above(&self, id: FieldId) -> Vec<FieldId> {
        let (outline, field) = (&self.outline, &self.outline.fields[id]);
        let is_free =
            field.is_integer() && !outline.is_index(id) && !outline.counts_cases(id) && field.seen.len() > 1;
        let is_own_count = |size: &FieldId| outline.list_length(id).is_some_and(|rows| rows.mentions(*size));
        let mut sizes = outline.parameters_before(id);
        let is_signed = outline.extremes(&Expr::Name(id)).is_some_and(|(least, _)| least < -1);
        let may_number = is_free && !is_signed && field.measures().max() > Some(1);
        sizes.retain(|size| may_number && (*size == 0 || outline.is_size(*size)));
        sizes.sort_by_key(is_own_count);
        sizes
    }

    /// A start and an end, or two corners `x1 y1 x2 y2`.
    fn order(&self, before: &[FieldId], id: FieldId) -> Vec<Rule> {
        let fields = &self.outline.fields;
        let is_like = |other: &&FieldId| {
            let is_value = |id: FieldId| {
                fields[id].is_integer() && !self.outline.is_parameter(id) && fields[id].seen.len() > 1
            };
            let [own, other_high] = [id, **other].map(|id| fields[id].range().map(|range| &range.high));
            is_value(id)
                && is_value(**other)
                && (own == other_high
                    || before.len() > 1 && self.outline.is_index(id) == self.outline.is_index(**other))
        };
        let earlier = before.iter().rev().take(2).filter(is_like);
        let is_edge = fields[id].rules.iter().any(|(rule, _)| matches!(rule, Rule::Edges(..)));
        let rules = earlier.filter(|_| !is_edge).flat_map(|other| {
            [1, 0].map(|gap| Rule::at_most(shifted(Expr::Name(*other), gap), Expr::Name(id)))
        });
        rules.collect()
    }

    /// Many statements start a number at 2 or 3, and some at a year or at four digits.
    fn least(&self, id: FieldId) -> Vec<Rule> {
        let field = &self.outline.fields[id];
        let open = field.range().filter(|range| field.is_whole() && range.low_origin != Origin::Statement);
        let least = match field.measures().min().zip(open) {
            _ if self.outline.counts_cases(id) => return Vec::new(),
            Some((least @ 20.., _)) if field.seen.len() > 2 => least,
            Some((least @ 2.., range)) if !range.is_tied() && range.low.iter().all(Expr::is_constant) => {
                least.min(3)
            }
            _ => return Vec::new(),
        };
        vec![Rule::at_least(id, least)]
    }

    /// Words that come again and again are mostly commands or kinds, and no others are allowed.
    fn words(&self, id: FieldId) -> Vec<Rule> {
        let field = &self.outline.fields[id];
        let is_unspelled = field.rules.iter().any(|(rule, _)| matches!(rule, Rule::Characters(_)));
        if !is_unspelled || !(2..=field.seen.len() * 2 / 3).contains(&field.values_seen().len()) {
            return Vec::new();
        }
        let candidates = self.outline.candidates().into_iter();
        let lists = candidates.filter(|(own, rule)| *own == id && matches!(rule, Rule::Values(_)));
        lists.map(|(_, rule)| rule).collect()
    }

    /// A string starts and ends with the kind of character that those of the samples do, such as a capital, a bracket, or
    /// no space. The corners of a map are free.
    fn ends(&self, id: FieldId) -> Vec<Rule> {
        let field = &self.outline.fields[id];
        let at = |position: Expr| Expr::At(id, position.into());
        let is_map = self.outline.dimensions(id).len() == 2 && field.range().is_some_and(Range::is_tied);
        if field.is_text() && !is_map {
            let end = |position: Expr, pick: fn(&String) -> Option<char>| {
                let kinds = field.seen.iter().filter_map(pick).map(kind);
                let (low, high) = kinds.reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)))?;
                let is_narrower = field.characters_seen().iter().any(|seen| !(low..=high).contains(seen));
                let [low, high] = [low, high].map(|end| Expr::Number(u32::from(end).into()));
                let sides = [(low, at(position.clone())), (at(position), high)];
                is_narrower.then(|| sides.map(|(left, right)| binary(Operator::AtMost, left, right)))
            };
            let ends = [
                end(Expr::Number(1), |text| text.chars().next()),
                end(Expr::Name(id), |text| text.chars().last()),
            ];
            let all =
                ends.into_iter().flatten().flatten().reduce(|one, other| binary(Operator::And, one, other));
            return Vec::from_iter(all.map(Rule::Holds));
        }
        let [height, width] = &self.outline.dimensions(id)[..] else { return Vec::new() };
        let (first, symbols) = match field.is_text() {
            true => (
                field.seen.first().and_then(|row| row.chars().next()).map(|cell| u32::from(cell).into()),
                field.characters_seen().len(),
            ),
            false => (field.measures().next(), field.values_seen().len()),
        };
        let Some(first) = first.filter(|_| symbols <= 3) else { return Vec::new() };
        let is_first = |position| binary(Operator::Equal, at(position), Expr::Number(first));
        let last = binary(Operator::Multiply, height.clone(), width.clone());
        vec![Rule::Overall(binary(Operator::And, is_first(Expr::Number(1)), is_first(last)))]
    }

    fn distinct(&self, id: FieldId) -> Vec<Rule> {
        let (outline, field) = (&self.outline, &self.outline.fields[id]);
        let mut rules = outline.fields[id..].iter().take(2).flat_map(|field| &field.rules);
        let has_graph = rules.any(|(rule, _)| matches!(rule, Rule::Edges(..)));
        let is_list =
            field.is_whole() && !outline.is_parameter(id) && !outline.is_count(id) && field.seen.len() >= 3;
        Vec::from_iter((is_list && !has_graph).then(|| Rule::Modifier("distinct".into())))
    }
}

fn at_most(id: FieldId, size: FieldId) -> Rule {
    Rule::at_most(Expr::Name(id), Expr::Name(size))
}

/// The first and the last character of its kind.
fn kind(character: char) -> (char, char) {
    let kinds = [('0', '9'), ('A', 'Z'), ('a', 'z'), ('가', '힣')];
    kinds
        .into_iter()
        .find(|(first, last)| (*first..=*last).contains(&character))
        .unwrap_or((character, character))
}
