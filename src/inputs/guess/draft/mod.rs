//! Bounds for a draft: near what the samples show, so that what is drawn is likely to be valid, and wide
//! enough that it varies.

mod grid;
mod numbers;
mod pattern;
mod span;
mod text;

use std::ops::Range;

use self::span::Span;
use super::DraftBounds;
use super::layout::{Count, Formula, Length};
use super::names::counts_cases;
use super::table::ColumnId;
use super::write::{Describe, Outline, Piece, number};

/// The tops when no bound is given and no sample has more. Cases are few, since one bad case spoils an input,
/// and a size stays within what even a problem for brute force allows.
const USUAL_CASES: i128 = 3;
const USUAL_ROWS: i128 = 5;
const USUAL_SIZE: i128 = 8;
/// The most cases that a large input gets.
const MAX_CASES: i128 = 10_000;
/// Two sizes that multiply, like a grid's, may come to this many values before a condition holds them.
const MAX_PRODUCT: i128 = 10_000_000;
/// What that condition allows at least.
const HELD_PRODUCT: i128 = 1_000_000;

pub struct Draft<'a> {
    outline: &'a Outline<'a>,
    bounds: DraftBounds,
    /// By column.
    spans: Vec<Span>,
}

impl Describe for Draft<'_> {
    fn field(&self, id: ColumnId) -> Piece {
        let column = &self.outline.table.columns[id];
        if self.outline.roles[id].text_length.is_some() {
            self.text(id)
        } else if column.is_whole {
            self.whole(id)
        } else if column.is_decimal() {
            self.decimal(id)
        } else {
            self.text(id)
        }
    }

    fn open_count(&self, first: Option<ColumnId>) -> Piece {
        let columns = &self.outline.table.columns;
        let rows = first.and_then(|id| columns[id].cells.iter().map(|cell| cell.at.index).max());
        let are_cases = first.is_some_and(|id| !columns[id].is_row && !columns[id].is_tagged);
        let given = self.max_size().map(|size| if are_cases { size.min(MAX_CASES) } else { size });
        let top = number(
            given.unwrap_or(if are_cases { USUAL_CASES } else { USUAL_ROWS }).max(rows.unwrap_or(1) as i128),
        );
        Piece { text: format!("1..{top}"), guesses: vec!["the number of rows".into()] }
    }

    fn clause(&self, id: ColumnId) -> Option<Piece> {
        let role = self.outline.roles[id];
        let pair = self.outline.names.get(id..id + 2)?.join(", ");
        let shape = role.shape.map(|shape| {
            if shape.is_tree {
                return format!("tree({pair})").into();
            }
            let traits = [(shape.is_simple, "simple"), (shape.is_connected, "connected")];
            let traits: Vec<String> =
                traits.iter().filter(|(has, _)| *has).map(|(_, name)| name.to_string()).collect();
            Piece {
                text: format!("graph({})", [vec![pair.clone()], traits.clone()].concat().join(", ")),
                guesses: traits,
            }
        });
        let key = || Piece { text: format!("distinct({pair})"), guesses: vec!["distinct".into()] };
        self.has_key(id).then(key).or(shape)
    }

    fn literal_lines(&self, id: ColumnId) -> Option<Vec<&str>> {
        self.unexplained_lines(id)
    }

    fn conditions(&self, line: Range<ColumnId>) -> Vec<Piece> {
        let names = &self.outline.names;
        let mut conditions = Vec::new();
        for id in line.clone() {
            let role = self.outline.roles[id];
            if role.shape.is_some_and(|shape| !shape.is_tree && !shape.is_simple)
                && self.outline.roles[id + 1].rise.is_none()
            {
                let text = format!("{} != {}", names[id], names[id + 1]);
                conditions.push(Piece { text, guesses: vec!["no loops".into()] });
            }
            let differs = role.differs_from.map(|other| format!("{} != {}", names[other], names[id]));
            let parity = role.parity.map(|remainder| format!("{} % 2 == {remainder}", names[id]));
            conditions.extend(
                differs.into_iter().chain(parity).map(|text| Piece { guesses: vec![text.clone()], text }),
            );
        }
        for [first, second] in self.products() {
            let Some(room) = self.room_for([first, second]) else { continue };
            if line.contains(&second) && first != second {
                let text = format!("{} * {} <= {}", names[first], names[second], number(room));
                conditions.push(Piece { text, guesses: vec!["the bound".into()] });
            }
        }
        conditions
    }
}

impl<'a> Draft<'a> {
    pub fn new(outline: &'a Outline<'a>, bounds: DraftBounds) -> Self {
        let draft = Self { outline, bounds, spans: Vec::new() };
        Self { spans: draft.find_spans(), ..draft }
    }

    /// Whether the pairs that start at this column differ. With a given size, only if there are plenty of them.
    fn has_key(&self, id: ColumnId) -> bool {
        let width = |id: ColumnId| {
            if self.index(id).is_some() { 0 } else { self.spans[id].high - self.spans[id].low }
        };
        self.outline.roles[id].starts_key
            && self.max_size().is_none_or(|size| width(id).saturating_mul(width(id + 1)) / 4 >= size)
    }

    fn max_size(&self) -> Option<i128> {
        self.bounds.max_size.map(i128::from)
    }

    /// The pairs of sizes whose product is a number of values. A size that a `total` holds is in none.
    fn products(&self) -> Vec<[ColumnId; 2]> {
        let table = self.outline.table;
        let mut pairs = Vec::new();
        for (id, column) in table.columns.iter().enumerate() {
            let mut sizes: Vec<ColumnId> = Vec::new();
            for length in column.counts.iter().filter_map(Count::length).chain(column.array) {
                match length {
                    Length::Index => sizes.extend(sizes.last().copied()),
                    Length::Of(_, Formula::Squared | Formula::Pairs) => {
                        sizes.extend([table.size_of(length); 2].into_iter().flatten())
                    }
                    _ => sizes.extend(table.size_of(length)),
                }
            }
            sizes.extend(self.outline.roles[id].text_length);
            for (position, first) in sizes.iter().enumerate() {
                let is_beside =
                    |second: &&ColumnId| table.columns[**second].counts == table.columns[*first].counts;
                let others = sizes[position + 1..].iter().filter(is_beside);
                pairs.extend(others.map(|second| [*first.min(second), *first.max(second)]));
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }

    /// The most that two sizes may multiply to, if the given bound on each would make too large an input.
    fn room_for(&self, [first, second]: [ColumnId; 2]) -> Option<i128> {
        let (size, columns) = (self.max_size()?, &self.outline.table.columns);
        let products = columns[second]
            .cells
            .iter()
            .map(|cell| cell.numbers[0].saturating_mul(columns[first].value_at(cell.at.line)));
        let room = size.max(HELD_PRODUCT).max(products.max().unwrap_or(0));
        (size.saturating_mul(size) > MAX_PRODUCT).then_some(room)
    }

    fn size_top(&self, id: ColumnId) -> i128 {
        let table = self.outline.table;
        let mut given = self.max_size();
        if counts_cases(table, id) {
            given = given.map(|size| size.min(MAX_CASES));
        }
        if self.products().contains(&[id, id])
            && let Some(room) = self.room_for([id, id])
        {
            given = Some(self.max_size().unwrap_or(room).max(HELD_PRODUCT).isqrt());
        }
        let usual = if counts_cases(table, id) { USUAL_CASES } else { USUAL_SIZE };
        given.unwrap_or(usual).max(self.seen(id).high)
    }

    /// ` total 2e5`, for sizes within a repeat, which would otherwise multiply. `sum` is of all the samples.
    fn total(&self, id: ColumnId, sum: i128) -> String {
        match self.max_size() {
            Some(size)
                if !self.outline.table.columns[id].counts.is_empty()
                    && size.saturating_mul(size) > MAX_PRODUCT =>
            {
                format!(" total {}", number(size.max(sum)))
            }
            _ => String::new(),
        }
    }
}
