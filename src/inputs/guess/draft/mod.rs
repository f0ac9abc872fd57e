//! Bounds for a draft: near what the samples show, so that what is drawn is likely to be valid, and wide
//! enough that it varies.

mod numbers;
mod text;

use std::ops::Range;

use super::DraftBounds;
use super::layout::{Count, Formula, Length};
use super::names::counts_cases;
use super::table::ColumnId;
use super::write::{Describe, Outline, Piece, number};

/// The most cases that a large input gets.
const MAX_CASES: i128 = 10_000;
/// Two sizes that multiply, like a grid's, may come to this many values before a condition holds them.
const MAX_PRODUCT: i128 = 10_000_000;
/// What that condition allows at least.
const HELD_PRODUCT: i128 = 1_000_000;

pub struct Draft<'a> {
    pub outline: &'a Outline<'a>,
    pub bounds: DraftBounds,
}

impl Describe for Draft<'_> {
    fn field(&self, id: ColumnId) -> Piece {
        let column = &self.outline.table.columns[id];
        match () {
            () if self.outline.roles[id].text_length.is_some() => self.text(id),
            () if column.is_whole => self.whole(id),
            () if column.is_decimal() => self.decimal(id),
            () => self.text(id),
        }
    }

    fn open_count(&self, first: Option<ColumnId>) -> Piece {
        let columns = &self.outline.table.columns;
        let rows = first.and_then(|id| columns[id].cells.iter().map(|cell| cell.at.index).max());
        let are_cases = first.is_some_and(|id| !columns[id].is_row && !columns[id].is_tagged);
        let given = self.max_size().map(|size| if are_cases { size.min(MAX_CASES) } else { size });
        let top = number(top(rows.unwrap_or(1) as i128, given));
        Piece { text: format!("1..{top}"), guesses: vec!["the number of rows".into()] }
    }

    fn shape(&self, id: ColumnId) -> Option<Piece> {
        let shape = self.outline.roles[id].shape?;
        let ends = self.outline.names[id..id + 2].join(", ");
        if shape.is_tree {
            return Some(format!("tree({ends})").into());
        }
        let traits = [(shape.is_simple, "simple"), (shape.is_connected, "connected")];
        let traits: Vec<String> =
            traits.iter().filter(|(has, _)| *has).map(|(_, name)| name.to_string()).collect();
        Some(Piece {
            text: format!("graph({})", [vec![ends], traits.clone()].concat().join(", ")),
            guesses: traits,
        })
    }

    fn literal_lines(&self, id: ColumnId) -> Option<Vec<&str>> {
        self.unexplained_lines(id)
    }

    fn conditions(&self, line: Range<ColumnId>) -> Vec<Piece> {
        let names = &self.outline.names;
        let mut conditions = Vec::new();
        for id in line.clone() {
            let shape = self.outline.roles[id].shape;
            if shape.is_some_and(|shape| !shape.is_tree && !shape.is_simple)
                && self.outline.roles[id + 1].rise.is_none()
            {
                let text = format!("require {} != {}", names[id], names[id + 1]);
                conditions.push(Piece { text, guesses: vec!["no loops".into()] });
            }
        }
        for [first, second] in self.products() {
            let Some(room) = self.room_for([first, second]) else { continue };
            if line.contains(&second) && first != second {
                let text = format!("require {} * {} <= {}", names[first], names[second], number(room));
                conditions.push(Piece { text, guesses: vec!["the bound".into()] });
            }
        }
        conditions
    }
}

impl Draft<'_> {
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
                    Length::Of(_, Formula::Squared) => {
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
        if let Some(room) = self.room_for([id, id]).filter(|_| self.products().contains(&[id, id])) {
            given = Some(self.max_size().unwrap_or(room).max(HELD_PRODUCT).isqrt());
        }
        top(table.columns[id].numbers().max().unwrap_or(0), given)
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

/// The given bound, or else one that leaves room to vary. Neither is below what a sample has.
fn top(seen: i128, given: Option<i128>) -> i128 {
    if let Some(given) = given {
        return given.max(seen);
    }
    // A large number in a sample is often at the statement's bound.
    [10, 20, 50, 100].into_iter().find(|round| *round >= seen).unwrap_or(seen)
}
