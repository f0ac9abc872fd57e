//! What is known of an input's format. Unlike a `Spec` it may have gaps, and guesses can be added to it.

use std::collections::BTreeSet;

use super::algebra;
use crate::inputs::{Expr, FieldId};

#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// In expressions, a string's id stands for its length.
    pub fields: Vec<Field>,
    pub repeats: Vec<Repeat>,
    pub body: Vec<Part>,
    /// Where the validator branches in a way that a spec cannot, one branch stands for all.
    pub is_partial: bool,
}

#[derive(Clone, Debug)]
pub enum Part {
    /// One line, in any of these forms.
    Line(Vec<Vec<Item>>),
    /// A position in `repeats`, and its body.
    Rows(usize, Vec<Self>),
}

#[derive(Clone, Debug)]
pub enum Item {
    Literal(String),
    Field(FieldId),
    /// The line goes on in the next part.
    Continuation,
}

#[derive(Clone, Debug, Default)]
pub struct Repeat {
    pub count: Range,
    pub ending: Ending,
    pub is_cases: bool,
    /// Its rows follow one another in one line.
    pub is_within_line: bool,
    /// The two ends of an edge, and which of `simple`, `connected` and `dag` the graph is.
    pub graph: Option<([FieldId; 2], BTreeSet<&'static str>)>,
    pub keys: Vec<FieldId>,
    /// The validator gives no bound for the count.
    pub is_guessed: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Ending {
    #[default]
    Counted,
    EndOfInput,
    Line(String),
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub domain: Domain,
    /// For an array.
    pub count: Option<Expr>,
    pub total: Option<Expr>,
    /// As they are written in a spec.
    pub modifiers: Vec<String>,
    /// It has only values of this earlier string.
    pub among: Option<FieldId>,
    /// The conditions of which this is the last field to be read.
    pub conditions: Vec<Expr>,
    /// It is read as a whole line, so it may hold spaces.
    pub is_line: bool,
    /// The validator gives no bound for it, so the small inputs did.
    pub is_guessed: bool,
}

#[derive(Clone, Debug)]
pub enum Domain {
    Numbers {
        range: Range,
        decimals: u32,
    },
    Words(Vec<String>),
    /// Strings with nothing between them.
    Text(Vec<Piece>),
}

#[derive(Clone, Debug)]
pub struct Piece {
    pub characters: Option<BTreeSet<char>>,
    pub length: Range,
}

/// `None` is a bound that is not known.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Range {
    pub low: Option<Expr>,
    pub high: Option<Expr>,
}

impl Range {
    pub fn exactly(value: Expr) -> Self {
        Self { low: Some(value.clone()), high: Some(value) }
    }
}

impl Domain {
    pub fn any_text() -> Self {
        Self::Text(vec![Piece { characters: None, length: Range { low: Some(Expr::Number(1)), high: None } }])
    }
}

impl Item {
    pub fn field(&self) -> Option<FieldId> {
        if let Self::Field(id) = self { Some(*id) } else { None }
    }
}

impl Field {
    pub fn new(name: String, domain: Domain) -> Self {
        let (modifiers, conditions) = (Vec::new(), Vec::new());
        Self {
            name,
            domain,
            count: None,
            total: None,
            modifiers,
            among: None,
            conditions,
            is_line: false,
            is_guessed: false,
        }
    }

    /// The range of a number, or of the length of a string's last piece.
    pub fn range(&self) -> Option<&Range> {
        match &self.domain {
            Domain::Numbers { range, .. } => Some(range),
            Domain::Text(pieces) => Some(&pieces.last()?.length),
            Domain::Words(_) => None,
        }
    }

    pub fn range_mut(&mut self) -> Option<&mut Range> {
        match &mut self.domain {
            Domain::Numbers { range, .. } => Some(range),
            Domain::Text(pieces) => Some(&mut pieces.last_mut()?.length),
            Domain::Words(_) => None,
        }
    }

    pub fn is_integer(&self) -> bool {
        self.count.is_none() && matches!(self.domain, Domain::Numbers { decimals: 0, .. })
    }

    /// The longest that a string can be, unless it has only one length.
    pub fn longest(&self, outline: &Outline) -> Option<i128> {
        let Domain::Text(pieces) = &self.domain else { return None };
        let most = pieces.iter().map(|piece| Some(outline.extremes(piece.length.high.as_ref()?)?.1));
        if pieces.iter().any(|piece| piece.length.low != piece.length.high) { most.sum() } else { None }
    }

    /// Whether a spec's expressions can use it: a whole number, or the length of a plain string.
    pub fn is_operand(&self) -> bool {
        let is_operand = match &self.domain {
            Domain::Numbers { decimals, .. } => *decimals == 0,
            Domain::Words(words) => words.iter().all(|word| is_integer(word)),
            Domain::Text(pieces) => pieces.len() == 1,
        };
        is_operand && self.count.is_none()
    }
}

/// A whole number, written as a spec writes one.
pub fn is_integer(word: &str) -> bool {
    word.parse::<i64>().is_ok_and(|number| number.to_string() == word)
}

impl Outline {
    /// The least and the most that an expression can be.
    pub fn extremes(&self, expr: &Expr) -> Option<(i128, i128)> {
        self.extreme(expr, 0)
    }

    fn extreme(&self, expr: &Expr, depth: usize) -> Option<(i128, i128)> {
        // Each bound may name several fields, so the work grows with the depth.
        const MAX_DEPTH: usize = 5;
        algebra::extremes(expr, &|id| {
            if depth == MAX_DEPTH {
                return None;
            }
            let range = self.fields[id].range()?;
            Some((
                self.extreme(range.low.as_ref()?, depth + 1)?.0,
                self.extreme(range.high.as_ref()?, depth + 1)?.1,
            ))
        })
    }

    /// Each form of each line, with the repeat that it is directly in.
    pub fn lines(&self) -> Vec<(Option<usize>, &[Item])> {
        fn gather<'a>(
            parts: &'a [Part],
            repeat: Option<usize>,
            lines: &mut Vec<(Option<usize>, &'a [Item])>,
        ) {
            for part in parts {
                match part {
                    Part::Line(forms) => lines.extend(forms.iter().map(|items| (repeat, &items[..]))),
                    Part::Rows(inner, body) => gather(body, Some(*inner), lines),
                }
            }
        }
        let mut lines = Vec::new();
        gather(&self.body, None, &mut lines);
        lines
    }

    /// Whether it is a number that sets a count of rows, or the length of an array.
    pub fn is_count(&self, id: FieldId) -> bool {
        let of_rows = self.repeats.iter().map(|repeat| &repeat.count.high);
        let mut counts = of_rows.chain(self.fields.iter().map(|field| &field.count)).flatten();
        self.fields[id].is_integer() && counts.any(|count| count.mentions(id))
    }

    /// The fields that the body has. Others were read on branches that were not taken.
    pub fn used_fields(&self) -> Vec<FieldId> {
        self.lines().into_iter().flat_map(|(_, items)| items).filter_map(Item::field).collect()
    }
}
