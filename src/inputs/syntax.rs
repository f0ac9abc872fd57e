//! A parsed spec.
//!
//! Every value is handled as an integer, its code: a number is itself, with its decimal point dropped, and a
//! member of a set or a character is its rank. So ranges, order and distinctness need one implementation.

use std::fmt::Write;
use std::ops::Range;

use super::arguments::Argument;
use super::expr::{Expr, FieldId, MAX_MAGNITUDE, Values};
use super::grid::Grid;
use crate::diagnostic::Diagnostic;

#[derive(Debug)]
pub struct Spec {
    /// The file's name, for messages.
    pub(super) name: String,
    pub(super) source: String,
    pub(super) body: Vec<Statement>,
    pub(super) fields: Vec<Field>,
    pub(super) repeats: usize,
    /// The fields that are `is_listed`.
    pub(super) listed: Vec<FieldId>,
    /// Empty unless the input is a function's.
    pub(super) arguments: Vec<Argument>,
    /// How far generated numbers may be from the simplest.
    pub(super) reach: Option<i128>,
    /// What may have been meant otherwise than it was read.
    pub warnings: Vec<String>,
}

#[derive(Debug)]
pub enum Statement {
    /// One line in one of these forms, and its place in the spec.
    Line(Vec<Vec<Item>>, usize),
    Repeat(Repeat),
    Require {
        condition: Expr,
        at: usize,
    },
}

#[derive(Debug)]
pub enum Item {
    Literal(String),
    Field(FieldId),
    /// A condition inside a line, which is where one form of a line must put its own.
    Require(Expr),
    /// The `\` after the last item: the next statement goes on in the same line of input.
    Continuation,
}

impl Item {
    pub fn literal(&self) -> Option<&str> {
        if let Self::Literal(text) = self { Some(text) } else { None }
    }

    pub fn field(&self) -> Option<FieldId> {
        if let Self::Field(id) = self { Some(*id) } else { None }
    }
}

#[derive(Debug)]
pub struct Repeat {
    pub id: usize,
    pub at: usize,
    pub count: Bounds,
    pub until: Option<Until>,
    pub shape: Option<Shape>,
    /// No two rows agree in all of these fields.
    pub keys: Vec<FieldId>,
    /// It is marked `as cases`.
    pub is_cases: bool,
    pub body: Vec<Statement>,
    /// All the fields inside it, at any depth.
    pub fields: Range<FieldId>,
    /// The lists that start anew with each row.
    pub lists: Vec<FieldId>,
}

#[derive(Debug)]
pub enum Until {
    End,
    Line(String),
}

/// A tree is a connected graph with one edge fewer than it has vertices.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shape {
    pub ends: [FieldId; 2],
    pub is_tree: bool,
    pub is_simple: bool,
    pub is_connected: bool,
    pub is_acyclic: bool,
}

#[derive(Clone, Debug)]
pub struct Bounds {
    pub low: Expr,
    pub high: Expr,
}

impl Bounds {
    pub fn value(&self, values: &Values) -> Option<(i128, i128)> {
        Some((self.low.value(values)?, self.high.value(values)?))
    }

    pub fn is_exact(&self) -> bool {
        self.low == self.high
    }

    pub fn any(&self, test: impl Fn(&Expr) -> bool) -> bool {
        test(&self.low) || test(&self.high)
    }
}

#[derive(Debug)]
pub struct Field {
    pub name: String,
    pub at: usize,
    /// `None` for a single value.
    pub length: Option<Bounds>,
    pub domain: Domain,
    pub order: Order,
    /// `order` is among the rows of the repeat that it is in, and not among its own elements.
    pub is_column: bool,
    /// Its bounds do not change from one element to the next, or from row to row if it is a column.
    pub is_steady: bool,
    pub total: Option<Expr>,
    pub grid: Grid,
    /// It is one of the strings that this earlier field has had.
    pub among: Option<FieldId>,
    /// A later field is among its strings.
    pub is_recalled: bool,
    /// An expression uses it as a list.
    pub is_listed: bool,
    /// No space comes between it and the string before it, or after it.
    pub joins_previous: bool,
    pub joins_next: bool,
    /// It is one of its repeat's `keys`.
    pub is_key: bool,
    /// It sets a length, a count or a number of vertices.
    pub is_size: bool,
    /// It counts rows that have sizes of their own.
    pub counts_cases: bool,
    /// For a count of rows: the most that can fit within a `total` in those rows.
    pub cap: Option<i128>,
    /// The `require`s of its block that name it.
    pub conditions: Vec<Expr>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Order {
    pub is_distinct: bool,
    pub is_sorted: bool,
}

#[derive(Debug)]
pub enum Domain {
    Numbers {
        bounds: Bounds,
        decimals: u32,
        /// Whether the low and the high bound are themselves left out, as only those of a real number can be.
        is_open: [bool; 2],
    },
    /// In sorted order. `simplest` is the rank of the one that was written first.
    Words {
        words: Vec<String>,
        numbers: Option<Vec<i128>>,
        simplest: i128,
    },
    Characters {
        characters: Vec<char>,
        simplest: i128,
    },
}

impl Field {
    pub fn is_text(&self) -> bool {
        matches!(self.domain, Domain::Characters { .. })
    }

    pub fn bounds(&self) -> Option<&Bounds> {
        match &self.domain {
            Domain::Numbers { bounds, .. } => Some(bounds),
            _ => None,
        }
    }

    /// The lowest and the highest code.
    pub fn span(&self, values: &Values) -> Option<(i128, i128)> {
        match &self.domain {
            Domain::Numbers { bounds, decimals, is_open } => {
                let scaled = |bound: i128| {
                    bound.checked_mul(10_i128.pow(*decimals)).filter(|code| code.abs() <= MAX_MAGNITUDE)
                };
                let (low, high) = bounds.value(values)?;
                Some((scaled(low)? + i128::from(is_open[0]), scaled(high)? - i128::from(is_open[1])))
            }
            Domain::Words { words, .. } => Some((0, words.len() as i128 - 1)),
            Domain::Characters { characters, .. } => Some((0, characters.len() as i128 - 1)),
        }
    }

    /// The code to shrink towards, before it is clamped to the span.
    pub fn simplest(&self) -> i128 {
        match self.domain {
            Domain::Numbers { .. } => 0,
            Domain::Words { simplest, .. } | Domain::Characters { simplest, .. } => simplest,
        }
    }

    /// What the code is worth in an expression or a total.
    pub fn number(&self, code: i128) -> i128 {
        match &self.domain {
            Domain::Words { numbers: Some(numbers), .. } => numbers[code as usize],
            _ => code,
        }
    }

    /// The bound on the sum of its numbers, or of its lengths if it is a string.
    pub fn total_bound(&self, values: &Values) -> Option<i128> {
        let scale =
            if let Domain::Numbers { decimals, .. } = self.domain { 10_i128.pow(decimals) } else { 1 };
        self.total.as_ref().map_or(Some(i128::MAX), |total| Some(total.value(values)?.saturating_mul(scale)))
    }

    pub fn write(&self, codes: &[i128], out: &mut String) {
        for (position, code) in codes.iter().enumerate() {
            self.write_element(position, *code, out);
        }
    }

    pub fn write_element(&self, position: usize, code: i128, out: &mut String) {
        if !self.is_text() || (position == 0 && !self.joins_previous) {
            separate(out);
        }
        let _ = match &self.domain {
            // Formatting 64 bits is several times quicker than formatting 128.
            Domain::Numbers { decimals: 0, .. } => match i64::try_from(code) {
                Ok(small) => write!(out, "{small}"),
                Err(_) => write!(out, "{code}"),
            },
            Domain::Numbers { decimals, .. } => {
                let (unit, sign) = (10_i128.pow(*decimals), if code < 0 { "-" } else { "" });
                write!(out, "{sign}{}.{:02$}", code.abs() / unit, code.abs() % unit, *decimals as usize)
            }
            Domain::Words { words, .. } => out.write_str(&words[code as usize]),
            Domain::Characters { characters, .. } => out.write_char(characters[code as usize]),
        };
    }
}

impl Values {
    /// Notes what a field is worth in an expression: its number, or for a string its length.
    pub(super) fn set(&mut self, id: FieldId, field: &Field, codes: &[i128]) {
        self.fields[id] = match codes {
            [code] if field.length.is_none() => field.number(*code),
            _ => codes.len() as i128,
        };
        if field.is_listed {
            self.lists[id].extend(codes.iter().map(|code| match &field.domain {
                Domain::Characters { characters, .. } => u32::from(characters[*code as usize]).into(),
                _ => field.number(*code),
            }));
        }
    }

    pub(super) fn start_row(&mut self, repeat: &Repeat, index: i128) {
        self.index = index;
        repeat.lists.iter().for_each(|id| self.lists[*id].clear());
    }
}

/// Puts a space before a token, unless it starts its line.
pub fn separate(out: &mut String) {
    if !out.is_empty() && !out.ends_with('\n') {
        out.push(' ');
    }
}

/// Ends the line of these items, unless it goes on.
pub fn end_line(items: &[Item], out: &mut String) {
    if !is_continued(items) {
        out.push('\n');
    }
}

pub fn is_continued(items: &[Item]) -> bool {
    matches!(items.last(), Some(Item::Continuation))
}

/// Writes the text that closes a repeat. It ends the line that the rows have left open, or is one of its own.
pub fn close_rows(text: &str, out: &mut String) {
    if !text.is_empty() {
        separate(out);
    }
    out.extend([text, "\n"]);
}

impl Spec {
    /// The text that it was parsed from.
    pub fn text(&self) -> &str {
        &self.source
    }

    pub(super) fn values(&self) -> Values {
        Values::new(vec![0; self.fields.len()], 0)
    }

    /// An error that points into the spec.
    pub(super) fn error(&self, at: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).named(&self.name).at(&self.source, at)
    }

    /// `input.spec:3`, and that line.
    pub(super) fn rule(&self, at: usize) -> (String, &str) {
        let line = self.source[..at].matches('\n').count();
        (format!("{}:{}", self.name, line + 1), self.source.lines().nth(line).unwrap_or("").trim())
    }
}
