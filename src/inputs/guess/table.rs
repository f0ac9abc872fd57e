//! A layout with its samples: a column of tokens for each field that the spec will have.

use std::ops::Range;

use super::layout::{Count, Form, Length, Part, Place, Samples, Sighting, Sightings, by_tag, integer};
use crate::inputs::validate::parse_number;

pub type ColumnId = usize;

pub struct Table<'a> {
    pub items: Vec<Item<'a>>,
    pub columns: Vec<Column<'a>>,
}

/// A statement of the spec.
pub enum Item<'a> {
    Line(Range<ColumnId>),
    Tagged(Vec<(&'a str, Range<ColumnId>)>),
    Repeat(Count, Vec<Item<'a>>),
}

pub struct Column<'a> {
    pub place: Place,
    /// All the columns of its line.
    pub line: Range<ColumnId>,
    /// `None` for a single value.
    pub array: Option<Length>,
    /// It is a whole line, with any spaces.
    pub is_free: bool,
    pub is_tagged: bool,
    /// The repeats that it is in, from the outside.
    pub counts: Vec<Count>,
    /// Its line is all that its repeat holds.
    pub is_row: bool,
    /// The single values that its bounds could name.
    pub visible: Vec<ColumnId>,
    pub cells: Vec<Cell<'a>>,
    /// Every token is a plain whole number.
    pub is_whole: bool,
}

/// One occurrence of a field.
pub struct Cell<'a> {
    pub at: Sighting,
    pub tokens: &'a [&'a str],
    /// The tokens that are whole numbers.
    pub numbers: Vec<i128>,
}

impl<'a> Column<'a> {
    pub fn tokens(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.cells.iter().flat_map(|cell| cell.tokens).copied()
    }

    pub fn numbers(&self) -> impl Iterator<Item = i128> + Clone {
        self.cells.iter().flat_map(|cell| &cell.numbers).copied()
    }

    /// Its whole numbers, or else the lengths of its strings.
    pub fn measures(&self) -> impl Iterator<Item = i128> + Clone {
        self.cells.iter().flat_map(|cell| self.measures_of(cell))
    }

    fn measures_of(&self, cell: &Cell<'a>) -> impl Iterator<Item = i128> + Clone {
        (0..cell.tokens.len()).map(move |position| match self.is_whole {
            true => cell.numbers[position],
            false => cell.tokens[position].chars().count() as i128,
        })
    }

    /// A single value that is in no list.
    pub fn is_parameter(&self) -> bool {
        self.array.is_none() && !self.is_row && !self.is_tagged
    }

    /// Whether its bounds could name an earlier column, which is a parameter of a block that it is in.
    pub fn follows(&self, earlier: &Self) -> bool {
        earlier.is_parameter() && self.counts.starts_with(&earlier.counts)
    }

    /// One word or one line of text.
    pub fn is_string(&self) -> bool {
        !self.is_whole && self.array.is_none() && !self.is_decimal()
    }

    pub fn is_number(&self) -> bool {
        self.is_whole && self.array.is_none()
    }

    /// Every token is a number, and some have a decimal point.
    pub fn is_decimal(&self) -> bool {
        let is_decimal = |token: &str| token.len() < 19 && parse_number(token, 18).is_some();
        !self.is_free && self.tokens().any(|token| token.contains('.')) && self.tokens().all(is_decimal)
    }

    /// Whether a repeat round it is counted by the number at this place.
    pub fn is_counted_by(&self, place: Place) -> bool {
        self.counts.iter().any(|count| count.length().and_then(Length::place) == Some(place))
    }

    /// What a single number, or a string's length, was when this line of the samples was read.
    pub fn value_at(&self, line: usize) -> i128 {
        let after = self.cells.partition_point(|cell| cell.at.line <= line);
        self.measures_of(&self.cells[after.saturating_sub(1)]).next().unwrap_or(0)
    }

    /// The cells of each pass through its repeat.
    pub fn passes(&self) -> impl Iterator<Item = &[Cell<'a>]> {
        self.cells.chunk_by(|before, after| before.at.index < after.at.index)
    }

    /// The lists that an order could be among: each array, or each pass through its repeat.
    pub fn lists(&self) -> Vec<Vec<i128>> {
        match self.array {
            Some(_) => self.cells.iter().map(|cell| cell.numbers.clone()).collect(),
            None => self.passes().map(|cells| cells.iter().map(|cell| cell.numbers[0]).collect()).collect(),
        }
    }

    /// How long those lists are.
    pub fn list_length(&self) -> Option<Length> {
        match self.counts.last() {
            Some(Count::Exactly(length)) if self.array.is_none() && self.is_row => Some(*length),
            _ => self.array,
        }
    }
}

impl<'a> Table<'a> {
    pub fn new(samples: &'a Samples<'a>, layout: &[Part]) -> Option<Self> {
        let seen = samples.read(layout)?;
        let mut builder =
            Builder { samples, seen, columns: Vec::new(), counts: Vec::new(), visible: Vec::new() };
        Some(Self { items: builder.items(layout)?, columns: builder.columns })
    }

    pub fn column_at(&self, place: Place) -> Option<ColumnId> {
        self.columns.iter().position(|column| column.place == place)
    }

    pub fn size_of(&self, length: Length) -> Option<ColumnId> {
        self.column_at(length.place()?)
    }

    /// The columns in the repeats that a size counts.
    pub fn rows_of(&self, size: ColumnId) -> impl Iterator<Item = ColumnId> {
        (size + 1..self.columns.len())
            .filter(move |id| self.columns[*id].is_counted_by(self.columns[size].place))
    }

    /// Whether every measure of a column stands in this relation to that of a single value.
    pub fn always(&self, id: ColumnId, other: ColumnId, holds: impl Fn(i128, i128) -> bool) -> bool {
        self.columns[id].cells.iter().all(|cell| {
            let other = self.columns[other].value_at(cell.at.line);
            self.columns[id].measures_of(cell).all(|measure| holds(measure, other))
        })
    }
}

/// Whether the tokens are strings of bits, and not numbers like 1, 10 and 1000.
fn are_bits(cells: &[Cell<'_>]) -> bool {
    let mut tokens = cells.iter().flat_map(|cell| cell.tokens);
    cells.iter().all(|cell| cell.tokens.len() == 1)
        && tokens.clone().all(|token| token.bytes().all(|digit| matches!(digit, b'0' | b'1')))
        && tokens.any(|token| token.len() > 3 && token.matches('1').count() > 1)
}

struct Builder<'a> {
    samples: &'a Samples<'a>,
    seen: Sightings,
    columns: Vec<Column<'a>>,
    counts: Vec<Count>,
    visible: Vec<ColumnId>,
}

impl<'a> Builder<'a> {
    fn items(&mut self, parts: &[Part]) -> Option<Vec<Item<'a>>> {
        let is_row = parts.len() == 1 && !self.counts.is_empty();
        parts.iter().map(|part| self.item(part, is_row)).collect()
    }

    fn item(&mut self, part: &Part, is_row: bool) -> Option<Item<'a>> {
        let outer = self.visible.len();
        let (id, form) = match part {
            Part::Line(id, form) => (*id, *form),
            Part::Repeat(count, body) => {
                self.counts.push(count.clone());
                let body = self.items(body)?;
                self.counts.pop();
                self.visible.truncate(outer);
                return Some(Item::Repeat(count.clone(), body));
            }
        };
        let sightings = self.seen.get(id).filter(|sightings| !sightings.is_empty())?.clone();
        if form != Form::Tagged {
            return Some(Item::Line(self.line(id, form, &sightings, is_row)));
        }
        let mut forms = Vec::new();
        for (tag, sightings) in by_tag(self.samples, &sightings)? {
            forms.push((tag, self.line(id, form, &sightings, false)));
            self.visible.truncate(outer);
        }
        Some(Item::Tagged(forms))
    }

    fn line(&mut self, line: usize, form: Form, sightings: &[Sighting], is_row: bool) -> Range<ColumnId> {
        let lines = &self.samples.lines;
        let (singles, array) = match form {
            Form::Values(singles, array) => (0..singles, array),
            Form::Tagged => (1..lines[sightings[0].line].tokens.len(), None),
            Form::Free => (0..1, None),
        };
        let first = self.columns.len();
        let ids = first..first + singles.len() + usize::from(array.is_some());
        for (id, position) in ids.clone().zip(singles.start..) {
            let is_single = singles.contains(&position);
            let cell = |at: &Sighting| {
                let tokens = match form {
                    Form::Free => std::slice::from_ref(&lines[at.line].text),
                    _ if is_single => &lines[at.line].tokens[position..=position],
                    _ => &lines[at.line].tokens[position..],
                };
                Cell { at: *at, tokens, numbers: tokens.iter().filter_map(|token| integer(token)).collect() }
            };
            let cells: Vec<Cell<'a>> = sightings.iter().map(cell).collect();
            let column = Column {
                place: Place { line, column: position },
                line: ids.clone(),
                array: if is_single { None } else { array },
                is_free: form == Form::Free,
                is_tagged: form == Form::Tagged,
                counts: self.counts.clone(),
                is_row,
                visible: self.visible.clone(),
                is_whole: form != Form::Free
                    && !are_bits(&cells)
                    && cells.iter().all(|cell| cell.numbers.len() == cell.tokens.len()),
                cells,
            };
            self.visible.extend(column.is_number().then_some(id));
            self.columns.push(column);
        }
        ids
    }
}
