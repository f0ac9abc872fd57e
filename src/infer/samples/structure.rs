//! Finds what makes an input well formed: the lengths of strings, and the numbers that index things.

use super::fields::text_of;
use super::{DraftBounds, Fit};
use crate::infer::algebra::shifted;
use crate::infer::outline::{Origin, Outline, Range};
use crate::infer::rules::{Candidate, Rule};
use crate::inputs::{Expr, FieldId};

impl Outline {
    pub fn counts_cases(&self, id: FieldId) -> bool {
        self.repeats.iter().any(|rows| rows.is_cases && rows.count.high == Some(Expr::Name(id)))
    }

    /// It sets a length, a count or a number of vertices.
    pub fn is_size(&self, id: FieldId) -> bool {
        let mut highs = self.fields.iter().filter_map(|field| field.range()?.high.as_ref());
        self.is_count(id)
            || (self.is_parameter(id) && self.fields[id].is_integer() && highs.any(|high| high.mentions(id)))
    }

    pub fn is_index(&self, id: FieldId) -> bool {
        self.fields[id].is_whole() && self.fields[id].range().is_some_and(Range::is_tied)
    }

    /// How many values a list has: an array, or a column of rows.
    pub fn list_length(&self, id: FieldId) -> Option<&Expr> {
        let (field, is_single) = (&self.fields[id], self.is_parameter(id));
        field
            .count
            .as_ref()
            .or_else(|| self.repeats[field.repeat.filter(|_| !is_single)?].count.high.as_ref())
    }

    /// Whether the rows are one fewer than the vertices that these two number.
    pub fn has_edges_of_tree(&self, ends: [FieldId; 2]) -> bool {
        let ranges = || ends.iter().filter_map(|end| self.fields[*end].range());
        let first = ranges().filter_map(|range| range.low.as_ref()?.constant()).min();
        let mut counts = ranges().filter_map(|range| Some(shifted(range.high.clone()?, -first?)));
        counts.any(|count| self.list_length(ends[1]) == Some(&count))
    }

    /// The earlier numbers that a field's bounds could name.
    pub(super) fn parameters_before(&self, id: FieldId) -> Vec<FieldId> {
        (0..id)
            .filter(|other| {
                self.is_parameter(*other) && self.fields[*other].is_integer() && !self.counts_cases(*other)
            })
            .collect()
    }
}

/// The field numbers the things that `size` counts, from `first`.
fn index(id: FieldId, size: FieldId, first: i128) -> Candidate {
    (id, Rule::Within(Range::guessed(Expr::Number(first), shifted(Expr::Name(size), first - 1))))
}

impl Fit<'_> {
    /// `5`, then `abcde`.
    pub(super) fn find_lengths(&mut self) {
        for (_, ids) in self.outline.lines() {
            let (Some(id), outline) = (ids.last().copied(), &self.outline) else { continue };
            let (field, original) = (&outline.fields[id], outline.fields[id].domain.clone());
            let longest = field.seen.iter().map(String::len).max().unwrap_or(0);
            // Two numbers of two digits are not a grid, and 1000 is not a row of four cells.
            let are_digits = field.is_integer()
                && outline.arguments.is_empty()
                && ids.len() == 1
                && !outline.is_count(id)
                && longest >= if field.characters_seen().len() <= 2 { 3 } else { 4 }
                && field.seen.iter().any(|token| token.trim_end_matches('0').len() > 1);
            if !(are_digits || field.is_text() && longest > 1) || field.has_stated_bound() {
                continue;
            }
            let mut sizes = outline.parameters_before(id);
            sizes.extend(ids.iter().filter(|other| outline.fields[**other].is_integer() && **other < id));
            // In a square sample, the width is the number that does not count the rows.
            sizes.sort_by_key(|size| outline.is_size(*size));
            self.outline.fields[id].domain = text_of(&self.outline.fields[id]);
            if !sizes.into_iter().any(|size| {
                self.try_rules(&[(id, Rule::Within(Range::exactly(Expr::Name(size)).by(Origin::Layout)))])
            }) {
                self.outline.fields[id].domain = original;
            }
        }
    }

    /// `u v` for an edge, `l r` for a range, `row column` for a cell, and `i` for a position.
    pub(super) fn find_indices(&mut self, bounds: DraftBounds) {
        for (_, mut ids) in self.outline.lines() {
            let outline = &self.outline;
            ids.retain(|id| {
                let field = &outline.fields[*id];
                field.is_integer()
                    && !outline.is_count(*id)
                    && !outline.is_parameter(*id)
                    && !field.has_stated_bound()
            });
            let Some(rows) = ids.first().map(|id| outline.list_length(*id)) else { continue };
            // A size that counts these very rows indexes nothing in them, except in the n-1 edges of a tree.
            let is_tree = |size: FieldId| rows == Some(&shifted(Expr::Name(size), -1));
            let mut sizes = outline.parameters_before(ids[0]);
            sizes.retain(|size| is_tree(*size) || !rows.is_some_and(|rows| rows.mentions(*size)));
            sizes.sort_by_key(|size| (!is_tree(*size), !outline.is_size(*size)));
            let is_grid = |height: &FieldId| {
                let counts_rows = outline
                    .repeats
                    .iter()
                    .any(|rows| rows.count.high.as_ref().is_some_and(|count| count.mentions(height + 1)));
                let are_sides = outline.is_size(height + 1) || !outline.is_size(*height) && *height == 0;
                sizes.contains(&(height + 1)) && !counts_rows && are_sides
            };
            let cells = sizes.iter().copied().filter(is_grid).map(|height| [height, height + 1]);
            let sides: Vec<[FieldId; 2]> = cells.chain(sizes.iter().map(|size| [*size; 2])).collect();
            sizes.retain(|size| outline.is_size(*size) || *size == 0);
            let has_pair = ids
                .windows(2)
                .take(2)
                .any(|pair| sides.iter().any(|sides| self.try_pair([pair[0], pair[1]], *sides)));
            if !has_pair && (ids.len() > 1 || bounds.max_value.is_none()) {
                let _ = sizes.iter().any(|size| {
                    [1, 0].into_iter().any(|first| self.try_rules(&[index(ids[0], *size, first)]))
                });
            }
        }
    }

    fn try_pair(&mut self, [from, to]: [FieldId; 2], sides: [FieldId; 2]) -> bool {
        if ![1, 0]
            .into_iter()
            .any(|first| self.try_rules(&[index(from, sides[0], first), index(to, sides[1], first)]))
        {
            return false;
        }
        let before = self.outline.clone();
        let is_tree = self.outline.list_length(to) == Some(&shifted(Expr::Name(sides[0]), -1));
        // Ranges seldom happen to join every position.
        let is_network = (is_tree || self.outline.fields[to].seen.len() >= 3)
            && self.try_rules(&[(to, Rule::Edges(from, "connected"))]);
        if !is_network && sides[0] == sides[1] {
            self.try_rules(&[(to, Rule::at_most(Expr::Name(from), Expr::Name(to)))]);
        } else if !is_tree {
            self.outline = before;
        }
        true
    }

    /// `3 1 5 2 4` after `5`; or the `k` distinct things that are picked from `n`.
    pub(super) fn find_permutations(&mut self) {
        for id in self.outline.used_fields() {
            let (outline, field) = (&self.outline, &self.outline.fields[id]);
            let Some(Expr::Name(count)) = outline
                .list_length(id)
                .filter(|_| {
                    field.is_whole()
                        && !outline.is_count(id)
                        && !outline.is_index(id)
                        && !field.has_stated_bound()
                })
                .cloned()
            else {
                continue;
            };
            let is_shuffled = field.seen.len() > 3 && !field.measures().is_sorted();
            let is_row_of_grid =
                field.count.is_some() && field.repeat.is_some_and(|rows| !outline.repeats[rows].is_cases);
            let picked = outline
                .parameters_before(count)
                .into_iter()
                .filter(|size| field.count.is_some() && (outline.is_size(*size) || *size == 0));
            let sizes: Vec<FieldId> =
                is_shuffled.then_some(count).into_iter().chain(picked).filter(|_| !is_row_of_grid).collect();
            let _ = sizes.into_iter().any(|size| {
                let rules = |first| {
                    [
                        index(id, size, first),
                        (id, Rule::Modifier("distinct".into())),
                        (count, Rule::at_most(Expr::Name(count), Expr::Name(size))),
                    ]
                };
                [1, 0].into_iter().any(|first| self.try_rules(&rules(first)))
            });
        }
    }
}
