//! The bounds of numbers.

use std::collections::BTreeSet;

use super::{Draft, Span};
use crate::inputs::guess::DraftBounds;
use crate::inputs::guess::roles::{Index, IndexKind, Limit, Rise, Role};
use crate::inputs::guess::table::ColumnId;
use crate::inputs::guess::write::{Piece, joined, number};

const PRIMES: &str =
    "{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97}";

impl Draft<'_> {
    pub(super) fn whole(&self, id: ColumnId) -> Piece {
        let (outline, role) = (self.outline, self.outline.roles[id]);
        let (column, name) = (&outline.table.columns[id], &outline.names[id]);
        if let Some(values) = self.signs(id).or_else(|| self.primes(id)) {
            return Piece {
                text: format!("{} in {values}{}", outline.head(id), order(role)),
                guesses: vec![format!("the values of {name}")],
            };
        }
        if role.is_serial {
            return Piece {
                text: format!("{name} in index..index"),
                guesses: vec![format!("{name} numbers the rows")],
            };
        }
        if let (Some(root), Some(length)) = (role.root, column.array) {
            let text = format!("\"{root}\", {name}[{}-1] in 1..index", outline.length(length));
            return Piece { text, guesses: vec![format!("{name} lists parents")] };
        }
        // `diagonal` needs its value within the range, so without symmetry the two sides are written apart.
        let symmetry = self.symmetry(id).filter(|rules| rules.text.contains("symmetric"));
        let mut range = self.range(id);
        if let (Some(value), Some(side), None) = (role.diagonal, column.array, &symmetry) {
            let (side, within) = (outline.length(side), &range.text);
            range.text = format!(
                "{name}_left[index-1] in {within}, \"{value}\", {name}_right[{side}-index] in {within}"
            );
            range.guesses.push("the diagonal".into());
            return range;
        }
        let order = order(role);
        let modifier = match symmetry {
            _ if !order.is_empty() => Piece { text: order.into(), guesses: vec![order.trim().into()] },
            Some(symmetry) => symmetry,
            None if column.array.is_some() && self.is_category(id) && role.ceiling.is_none() => {
                self.landmarks(id)
            }
            None => Piece::default(),
        };
        let sum = column.numbers().fold(0, i128::saturating_add);
        let total = if role.is_size { self.total(id, sum) } else { String::new() };
        joined([format!("{} in ", outline.head(id)).into(), range, modifier, total.into()], "")
    }

    /// `low..high`, for a number or for the length of a string.
    pub(super) fn range(&self, id: ColumnId) -> Piece {
        let (outline, role, span) = (self.outline, self.outline.roles[id], self.spans[id]);
        let (column, name) = (&outline.table.columns[id], &outline.names[id]);
        let (mut lows, mut highs, mut guesses) = (Vec::new(), Vec::new(), Vec::new());
        match self.index(id) {
            Some(index) if !role.is_size => {
                let (low, mut high) = outline.index_bounds(index);
                if index.kind == IndexKind::Doubtful || column.counts.is_empty() && column.array.is_none() {
                    guesses.push(format!("{name} <= {high}"));
                }
                let is_below_next =
                    outline.roles.get(id + 1).is_some_and(|next| next.rise == Some(Rise::Strict));
                if is_below_next {
                    high = format!("{}-{}", outline.names[index.size], 2 - index.first);
                }
                lows.push(low);
                highs.push(high);
                // What only looks like an index may have a small bound of its own, as a die has.
                let is_small = index.kind == IndexKind::Doubtful || column.is_parameter();
                if is_small
                    && self.bounds == DraftBounds::default()
                    && !is_below_next
                    && role.rise.is_none()
                    && span.high < self.spans[index.size].high
                {
                    highs.push(number(span.high));
                }
            }
            _ => {
                lows.push(number(span.low));
                if role.ceiling.is_none_or(|limit| span.high < self.spans[limit.column].high) {
                    highs.push(number(span.high));
                }
                guesses.push(if !column.is_whole {
                    format!("the length of {name}")
                } else if self.is_given(id) {
                    format!("the least {name}")
                } else {
                    format!("the bounds of {name}")
                });
            }
        }
        if let Some(limit) = role.ceiling {
            let bound = self.measure(limit.column);
            if !highs.contains(&bound) {
                guesses.push(format!("{} <= {bound}", self.measure(id)));
                highs.push(bound);
            }
        }
        if let Some(limit) = self.floor(id) {
            let bound = self.measure(limit.column);
            guesses.push(format!(
                "{bound} {} {}",
                if limit.is_strict { "<" } else { "<=" },
                self.measure(id)
            ));
            if self.index(id).is_some() || span.low <= self.spans[limit.column].low + limit.gap() {
                lows.clear();
            }
            lows.push(if limit.is_strict { format!("{bound}+1") } else { bound });
        }
        self.leave_room_for_rows(id, &mut lows, &mut highs);
        Piece { text: format!("{}..{}", extreme("max", lows), extreme("min", highs)), guesses }
    }

    /// A count of rows must suit the graph that they form, and cannot pass the number of pairs that differ.
    fn leave_room_for_rows(&self, id: ColumnId, lows: &mut Vec<String>, highs: &mut Vec<String>) {
        let (table, roles, names) = (self.outline.table, &self.outline.roles, &self.outline.names);
        let is_listed = |row: &ColumnId| {
            table.columns[*row].list_length().and_then(|length| table.size_of(length)) == Some(id)
        };
        for row in table.rows_of(id).filter(is_listed) {
            let earlier = |row: ColumnId| self.index(row).map(|index| index.size).filter(|size| *size < id);
            let Some(name) = earlier(row).map(|size| &names[size]) else { continue };
            let shape = roles[row].shape.unwrap_or_default();
            if shape.is_connected {
                *lows = vec![format!("{name}-1")];
            }
            highs.extend(match roles.get(row + 1).and_then(|next| next.rise) {
                _ if !shape.is_simple && !self.has_key(row) => None,
                rise if shape.is_simple || rise == Some(Rise::Strict) => Some(format!("{name}*({name}-1)/2")),
                Some(_) => Some(format!("{name}*({name}+1)/2")),
                None if roles[row].shape.is_some() => Some(format!("{name}*({name}-1)")),
                None => earlier(row + 1).map(|size| format!("{name}*{}", names[size])),
            });
        }
    }

    /// The earlier column that it is never below.
    pub(super) fn floor(&self, id: ColumnId) -> Option<Limit> {
        let role = self.outline.roles[id];
        role.floor.or(role.rise.map(|rise| Limit { column: id - 1, is_strict: rise == Rise::Strict }))
    }

    /// How an expression names a number, or a string's length.
    pub(super) fn measure(&self, id: ColumnId) -> String {
        let name = &self.outline.names[id];
        if self.outline.table.columns[id].is_whole { name.clone() } else { format!("len({name})") }
    }

    /// Directions and votes, which are never zero.
    fn signs(&self, id: ColumnId) -> Option<&str> {
        let (numbers, Span { low, high }) = (self.outline.table.columns[id].numbers(), self.seen(id));
        ((low, high) == (-1, 1)
            && numbers.clone().count() > 2
            && numbers.into_iter().all(|number| number != 0))
        .then_some("{1, -1}")
    }

    /// A few primes, if the samples have too many different ones for chance.
    fn primes(&self, id: ColumnId) -> Option<&str> {
        let (role, column) = (self.outline.roles[id], &self.outline.table.columns[id]);
        let values: BTreeSet<i128> = column.numbers().collect();
        let is_prime =
            |value: &i128| (2..100).contains(value) && (2..*value).all(|factor| value % factor != 0);
        let is_free =
            !role.is_size && role.index.is_none() && role.parity.is_none() && self.max_value(id).is_none();
        (is_free && values.len() >= 5 && values.iter().all(is_prime)).then_some(PRIMES)
    }

    pub(super) fn decimal(&self, id: ColumnId) -> Piece {
        let tokens = self.outline.table.columns[id].tokens();
        let decimals =
            tokens.clone().filter_map(|token| Some(token.split_once('.')?.1.len())).max().unwrap_or(1);
        let values = tokens.filter_map(|token| token.parse::<f64>().ok());
        let least = values.clone().fold(f64::MAX, f64::min).floor() as i128;
        let most = values.map(f64::abs).fold(1.0, f64::max).ceil() as i128;
        // A code has 36 digits, and the decimals take some.
        let given = self.bounds.max_value.map(|given| given.min(10_i128.pow(18)));
        let high = if most == 1 { 1 } else { given.unwrap_or(5).max(most) };
        let low = if least < 0 { -high } else { least.min(1) };
        Piece {
            text: format!(
                "{} in {}..{} decimals {decimals}",
                self.outline.head(id),
                number(low),
                number(high)
            ),
            guesses: vec![format!("the bounds of {}", self.outline.names[id])],
        }
    }

    /// A bound on values that the user gave outweighs a doubtful index.
    pub(super) fn index(&self, id: ColumnId) -> Option<Index> {
        let index = self.outline.roles[id].index?;
        if index.kind == IndexKind::Doubtful && (self.bounds.max_value.is_some() || self.is_category(id)) {
            return None;
        }
        // With more things than that to pick from, many rows that all say 1 or 2 give a kind, and no position.
        let is_kind = self.is_category(id)
            && self.seen(id).high <= 2
            && self.seen(index.size).low > 3
            && self.outline.table.columns[id].cells.len() >= 6
            && self.outline.roles[id].shape.is_none();
        (!is_kind).then_some(index)
    }

    fn is_given(&self, id: ColumnId) -> bool {
        if self.outline.roles[id].is_size { self.max_size().is_some() } else { self.max_value(id).is_some() }
    }

    /// In an input that is only a number or two, they are its size as well.
    pub(super) fn max_value(&self, id: ColumnId) -> Option<i128> {
        let has_size = self.outline.roles.iter().any(|role| role.is_size);
        match self.bounds.max_value {
            _ if self.is_category(id) => None,
            None if !has_size && self.outline.table.columns[id].counts.is_empty() => self.max_size(),
            given => given,
        }
    }

    /// Many values that are all among a few small ones, like the cells of a map.
    pub(super) fn is_category(&self, id: ColumnId) -> bool {
        let column = &self.outline.table.columns[id];
        let (count, least, most) = (column.numbers().count(), column.numbers().min(), column.numbers().max());
        match (least.unwrap_or(0), most.unwrap_or(0)) {
            (0, 1) => count >= 3,
            (-1..=1, 1..=2) => count >= 8,
            (-1..=1, 3..=4) => count >= 20,
            _ => false,
        }
    }
}

/// `min(a, b)` or `max(a, b)`, unless there is only one.
fn extreme(function: &str, terms: Vec<String>) -> String {
    terms.into_iter().reduce(|first, second| format!("{function}({first}, {second})")).unwrap_or_default()
}

fn order(role: Role) -> &'static str {
    match (role.order.is_sorted, role.order.is_distinct) {
        (true, true) => " increasing",
        (true, false) => " sorted",
        (false, true) => " distinct",
        (false, false) => "",
    }
}
