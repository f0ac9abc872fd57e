//! Draws the rows of a repeat, with what ties them together: a graph, distinct keys or a closing line.

use std::collections::HashSet;

use super::{Column, Drawn, Edge, Generator, Row, Scale, Setback};
use crate::inputs::expr::FieldId;
use crate::inputs::graph::{self, Form};
use crate::inputs::syntax::{Field, Item, Order, Repeat, Shape, Statement, Until, close_rows};

/// After this many attempts at a row, its keys are searched for in order, since few are left.
const ATTEMPTS_AT_KEYS: u32 = 8;

/// The keys of the rows so far.
#[derive(Default)]
struct Keys {
    taken: HashSet<Vec<i128>>,
    /// How many pairs the search in order has passed.
    searched: i128,
}

impl Generator<'_> {
    pub(super) fn repeat(&mut self, repeat: &Repeat) -> Drawn<()> {
        let stuck = || Setback::Stuck(repeat.at);
        let inner = &self.spec.fields[repeat.fields.clone()];
        let bounds = repeat.count.value(&self.values).ok_or_else(stuck)?;
        let count =
            self.size(bounds, repeat.is_cases || inner.iter().any(Field::varies_in_size), repeat.at)?;
        let count = self.within_room(count, repeat.at)?;
        let edges =
            repeat.shape.map(|shape| self.edges(repeat, shape, count).ok_or_else(stuck)).transpose()?;
        repeat.fields.clone().for_each(|id| self.columns[id] = Column::default());
        let may_be_redrawn = matches!(repeat.until, Some(Until::Line(_)))
            || !repeat.keys.is_empty()
            || repeat.body.iter().any(has_condition)
            || inner.iter().any(|field| !field.is_steady || field.among.is_some());
        // At the largest size all rows are alike, so the first tells whether they fit.
        let are_alike = self.scale == Scale::Edge(Edge::Max)
            && inner.iter().all(|field| field.total.is_none() && field.order == Order::default());
        let (outer, outer_index, outer_attempt, room) =
            (self.row, self.values.index, self.attempt, self.room);
        let mut keys = Keys::default();
        for number in 0..count {
            let later =
                ((count - number - 1) as i128).saturating_add(outer.later.saturating_mul(count as i128));
            let pinned = repeat.shape.zip(edges.as_ref()).map(|(shape, edges)| (shape.ends, edges[number]));
            self.row = Row { number, count, later, pinned };
            self.values.start_row(repeat, number as i128 + 1);
            if self.large.is_some() {
                // The rows keep to their pattern, also when the lines above them took several attempts.
                self.attempt = 0;
            }
            let before = self.room;
            let drawn = match may_be_redrawn {
                true => self.retried(|generator| generator.row(repeat, &mut keys)),
                false => self.block(&repeat.body),
            };
            if self.large.is_some() {
                self.attempt = outer_attempt;
            }
            drawn?;
            self.spend((before == self.room).into(), repeat.at)?;
            if number == 0 && are_alike && (room - self.room).saturating_mul(count) > room {
                return Err(Setback::TooLarge(repeat.at));
            }
        }
        (self.row, self.values.index) = (outer, outer_index);
        if let Some(Until::Line(line)) = &repeat.until {
            close_rows(line, &mut self.out);
        }
        Ok(())
    }

    /// One row, which must not start with the closing line, nor have the keys of an earlier one.
    fn row(&mut self, repeat: &Repeat, keys: &mut Keys) -> Drawn<()> {
        if self.attempt >= ATTEMPTS_AT_KEYS && repeat.shape.is_none() {
            self.row.pinned = self.free_pair(repeat, keys);
        }
        let start = self.out.len();
        self.block(&repeat.body)?;
        let is_within_line = start > 0 && !self.out[..start].ends_with('\n');
        let first_line = || {
            self.out[start..].lines().next().map(|line| match is_within_line {
                true => line.trim_start_matches(' '),
                false => line,
            })
        };
        let closes = matches!(&repeat.until, Some(Until::Line(line)) if first_line() == Some(line));
        if closes || (!repeat.keys.is_empty() && !keys.taken.insert(self.values.of(&repeat.keys))) {
            return Err(Setback::Stuck(repeat.at));
        }
        Ok(())
    }

    /// The next values of two keys that no row has.
    fn free_pair(&self, repeat: &Repeat, keys: &mut Keys) -> Option<([FieldId; 2], [i128; 2])> {
        let ids = <[FieldId; 2]>::try_from(repeat.keys.as_slice()).ok()?;
        let [first, second] = ids.map(|id| self.steady_span(id));
        let ((first_low, first_high), (low, high)) = (first?, second?);
        loop {
            let pair = [first_low + keys.searched / (high - low + 1), low + keys.searched % (high - low + 1)];
            keys.searched += 1;
            if pair[0] > first_high {
                return None;
            }
            if !keys.taken.contains(pair.as_slice()) {
                return Some((ids, pair));
            }
        }
    }

    /// A field's range, if it is the same in every row and not empty.
    pub(super) fn steady_span(&self, id: FieldId) -> Option<(i128, i128)> {
        let field = &self.spec.fields[id];
        let (low, high) = field.span(&self.values)?;
        (field.is_steady && low <= high).then_some((low, high))
    }

    fn edges(&mut self, repeat: &Repeat, shape: Shape, count: usize) -> Option<Vec<graph::Edge>> {
        let vertices = graph::vertices(self.spec, shape, &self.values, count as i128)?;
        let [from, to] = shape.ends.map(|end| self.spec.fields[end].bounds());
        let (from, to) = (from?, to?);
        // Bounds like `v in u+1..n` fix which end is the lower.
        let rises =
            to.low.mentions(shape.ends[0]) || from.high.mentions(shape.ends[1]) || from.high.uses_index();
        let falls = !rises
            && (to.high.mentions(shape.ends[0]) || from.low.mentions(shape.ends[1]) || to.high.uses_index());
        let is_compared = repeat.body.iter().any(|statement| {
            let Statement::Require { condition, .. } = statement else { return false };
            shape.ends.iter().all(|end| condition.mentions(*end))
        });
        let form = self.large.as_ref().map_or(Form::Any, |large| large.form());
        let mut edges =
            graph::draw(self.random, shape, form, vertices, count, rises || falls || is_compared)?;
        // A `require` may want either end first, so attempts take turns.
        if falls || (is_compared && !rises && self.attempt % 2 == 1) {
            edges.iter_mut().for_each(|edge| edge.reverse());
        }
        Some(edges)
    }
}

fn has_condition(statement: &Statement) -> bool {
    match statement {
        Statement::Require { .. } => true,
        Statement::Line(variants, _) => {
            variants.iter().flatten().any(|item| matches!(item, Item::Require(_)))
        }
        Statement::Repeat(_) => false,
    }
}
