//! The least and the greatest that a number or a length may be, before other fields bound it.

use super::{Draft, USUAL_SIZE};
use crate::inputs::expr::MAX_MAGNITUDE;
use crate::inputs::guess::layout::{Formula, Length};
use crate::inputs::guess::names::counts_cases;
use crate::inputs::guess::roles::Role;
use crate::inputs::guess::table::{ColumnId, Table};

#[derive(Clone, Copy)]
pub struct Span {
    pub low: i128,
    pub high: i128,
}

impl Draft<'_> {
    /// One for each column. Each leaves room for the later columns that it bounds.
    pub(super) fn find_spans(&self) -> Vec<Span> {
        let roles = &self.outline.roles;
        let mut spans: Vec<Span> = (0..roles.len()).map(|id| self.own_span(id)).collect();
        for id in (0..roles.len()).rev() {
            let Span { low, high } = spans[id];
            let mut needs: Vec<(ColumnId, i128)> = Vec::new();
            needs.extend(roles[id].ceiling.map(|limit| (limit.column, low)));
            needs.extend(self.index(id).map(|index| {
                let is_pair =
                    roles[id].differs_from.is_some() || self.floor(id).is_some_and(|limit| limit.is_strict);
                (index.size, 1 + i128::from(is_pair))
            }));
            for (other, least) in needs {
                spans[other].low = spans[other].low.max(least.min(self.seen(other).low));
            }
            if let (Some(limit), None) = (self.floor(id), self.index(id)) {
                let below = &mut spans[limit.column];
                below.high = below.high.min(high - limit.gap()).max(self.seen(limit.column).high);
            }
        }
        spans
    }

    /// With every size, length and positive value starting at 1.
    pub fn down_to_one(mut self) -> Self {
        for (id, span) in self.spans.iter_mut().enumerate() {
            // A graph on one vertex has no room for its edges.
            let has_edges = |role: &Role| {
                role.shape.is_some_and(|shape| !shape.is_tree)
                    && role.index.is_some_and(|index| index.size == id)
            };
            if span.low < span.high
                && !self.outline.roles.iter().any(has_edges)
                && !is_two_more(self.outline.table, id)
            {
                span.low = span.low.min(1);
            }
        }
        self
    }

    /// What the samples show.
    pub(super) fn seen(&self, id: ColumnId) -> Span {
        let measures = self.outline.table.columns[id].measures();
        Span { low: measures.clone().min().unwrap_or(0), high: measures.max().unwrap_or(0) }
    }

    fn own_span(&self, id: ColumnId) -> Span {
        if self.outline.roles[id].is_size {
            Span { low: self.size_floor(id), high: self.size_top(id) }
        } else if self.outline.table.columns[id].is_whole {
            self.value_span(id)
        } else {
            self.length_span(id)
        }
    }

    fn length_span(&self, id: ColumnId) -> Span {
        let (column, seen) = (&self.outline.table.columns[id], self.seen(id));
        // Two characters among other fields are likely a code, such as a square of a board.
        let is_code = seen.high <= if column.line.len() > 1 { 2 } else { 1 };
        if seen.low == seen.high && (column.cells.len() > 1 || is_code) {
            return seen;
        }
        let is_alone = column.is_parameter() && column.counts.is_empty();
        let high = self.max_size().unwrap_or(USUAL_SIZE).max(seen.high);
        Span { low: seen.low.min(if is_alone { 1 } else { 2 }), high }
    }

    /// Many statements start a size at 2 or 3. A lone size of 1 is then seldom drawn, and worth trying. But among
    /// several sizes, or case after case, one of them is too small in most inputs.
    fn size_floor(&self, id: ColumnId) -> i128 {
        let (table, roles) = (self.outline.table, &self.outline.roles);
        let (column, seen) = (&table.columns[id], self.seen(id).low);
        let has_edges =
            roles.iter().any(|role| role.shape.is_some() && role.index.is_some_and(|index| index.size == id));
        let is_one_less = table
            .columns
            .iter()
            .filter_map(|column| column.list_length())
            .any(|length| matches!(length, Length::Of(place, Formula::OneLess | Formula::Pairs) if place == column.place));
        if is_two_more(table, id) {
            return seen.min(3);
        }
        let sightings = column.cells.len();
        let is_among_sizes = roles.iter().filter(|role| role.is_size).count() > 1;
        // A later count of rows is of queries or edges, of which one is enough.
        let is_side = is_among_sizes && (id == 0 || table.rows_of(id).next().is_none());
        if counts_cases(table, id) {
            seen.min(1)
        } else if (sightings > 2 || seen >= 20) && column.numbers().filter(|size| *size == seen).count() > 1 {
            // Samples like to show the least size, so several that do not are a sign.
            seen
        } else if sightings > 2 || has_edges || is_one_less || is_side || !column.counts.is_empty() {
            seen.min(2)
        } else {
            seen.min(1)
        }
    }

    fn value_span(&self, id: ColumnId) -> Span {
        let (column, role) = (&self.outline.table.columns[id], self.outline.roles[id]);
        let Span { low: mut least, high: most } = self.seen(id);
        if self.is_category(id) {
            return self.seen(id);
        }
        let zeros = column.numbers().filter(|value| *value == 0).count();
        if role.diagonal == Some(0) && least == 0 && zeros == column.cells.len() {
            least = 1;
        }
        let count = column.numbers().count();
        let high = match self.max_value(id) {
            Some(given) => given.max(most).max(least.saturating_neg()),
            None if most < 0 && count > 2 => -1,
            // The greatest in a sample is often the statement's bound.
            None => most.max(self.least_top(id)),
        };
        let low = match least {
            // A lone -1 is a mark, and not the end of a range round zero.
            -1 if most > 3 => -1,
            ..0 if self.max_value(id).is_some() => -high,
            ..=1 => least,
            // Years and heights are far from zero on purpose.
            20.. if count > 2 && least * 2 > most && most > least => least,
            1000.. if column.is_parameter() && count > 1 => 10_i128.pow(least.ilog10()),
            10.. if count >= 20 => least,
            _ if column.is_parameter() && high > 3 => 2,
            _ => 1,
        };
        let needed = low + self.longest_list(id) - 1;
        let is_cramped = role.order.is_distinct && (self.max_value(id).is_none() || high < needed);
        Span { low, high: if is_cramped { high.max(needed) } else { high } }
    }

    /// A value goes at least this high, so that inputs vary. The less else an input has, the more room it needs.
    fn least_top(&self, id: ColumnId) -> i128 {
        let columns = &self.outline.table.columns;
        let is_flat = columns.iter().all(|column| column.is_parameter() && column.counts.is_empty());
        if is_flat && columns.len() == 1 {
            9
        } else if is_flat {
            5
        } else if !columns[id].is_parameter() && columns[id].numbers().count() > 5 {
            2
        } else {
            3
        }
    }

    /// How many values a distinct list may need, and a few to spare.
    fn longest_list(&self, id: ColumnId) -> i128 {
        let table = self.outline.table;
        let Some(Length::Of(place, formula)) = table.columns[id].list_length() else {
            return table.columns[id].numbers().count() as i128;
        };
        let size = table.column_at(place).map_or(0, |size| self.size_top(size));
        match formula {
            Formula::Squared | Formula::Pairs => size.saturating_mul(size).min(MAX_MAGNITUDE),
            Formula::Twice | Formula::TwiceLessOne | Formula::TwicePlusOne => 2 * size + 1,
            _ => size + 2,
        }
    }
}

/// Whether an array has two values fewer than this size.
fn is_two_more(table: &Table<'_>, id: ColumnId) -> bool {
    let length = Length::Of(table.columns[id].place, Formula::TwoLess);
    table.columns.iter().any(|column| column.array == Some(length))
}
