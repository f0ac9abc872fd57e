//! What is known of an input's format. Every reader adds to one of these. Unlike a `Spec` it may have gaps, and
//! it knows where each bound and rule came from.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::algebra;
use super::rules::Rule;
use crate::inputs::{Expr, FieldId, KEYWORDS};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// The validator's source says so, or the running validator refuses inputs without it.
    #[default]
    Validator,
    /// The validator's source says so, beside a comment that the statement does not.
    MadeUp,
    Statement,
    /// `--max-size` or `--max-value`.
    Flag,
    /// A length that every sample has, as part of a layout that was guessed from them.
    Layout,
    /// A guess, which no sample contradicts.
    Samples,
}

#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// In expressions, a string's id stands for its length.
    pub fields: Vec<Field>,
    pub repeats: Vec<Repeat>,
    pub body: Vec<Part>,
    /// Where the validator branches in a way that a spec cannot, one branch stands for all.
    pub is_partial: bool,
    /// A statement was read for it, so each line of its spec says where it is from.
    pub shows_origins: bool,
    /// For a function's input: each argument, as a spec writes it. The kinds of the fields are then known.
    pub arguments: Vec<String>,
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
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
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
    /// A rule about several fields is kept with the last of them.
    pub rules: Vec<(Rule, Origin)>,
    /// The repeat that it is directly in.
    pub repeat: Option<usize>,
    /// It is read as a whole line, so it may hold spaces.
    pub is_line: bool,
    /// Every value that it has in the samples, in order.
    pub seen: Rc<[String]>,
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
    pub low_origin: Origin,
    pub high_origin: Origin,
    /// Whether a real number cannot be its low, or its high, bound.
    pub is_open: [bool; 2],
}

impl Range {
    pub fn new(low: Option<Expr>, high: Option<Expr>) -> Self {
        Self { low, high, ..Self::default() }
    }

    pub fn exactly(value: Expr) -> Self {
        Self::new(Some(value.clone()), Some(value))
    }

    pub fn guessed(low: Expr, high: Expr) -> Self {
        Self::new(Some(low), Some(high)).by(Origin::Samples)
    }

    pub fn by(self, origin: Origin) -> Self {
        Self { low_origin: origin, high_origin: origin, ..self }
    }

    /// Its upper bound names another field, as that of an index does.
    pub fn is_tied(&self) -> bool {
        self.high.as_ref().is_some_and(|high| !high.is_constant())
    }
}

impl Domain {
    pub fn any_text() -> Self {
        Self::Text(vec![Piece { characters: None, length: Range::new(Some(Expr::Number(1)), None) }])
    }
}

impl Item {
    pub fn field(&self) -> Option<FieldId> {
        if let Self::Field(id) = self { Some(*id) } else { None }
    }
}

impl Field {
    pub fn new(name: String, domain: Domain) -> Self {
        Self {
            name,
            domain,
            count: None,
            rules: Vec::new(),
            repeat: None,
            is_line: false,
            seen: Rc::default(),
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

    /// The statement gives its upper bound, so that is not to be guessed.
    pub fn has_stated_bound(&self) -> bool {
        self.range().is_some_and(|range| range.high_origin == Origin::Statement)
    }

    pub fn total(&self) -> Option<(&Expr, Origin)> {
        self.rules.iter().rev().find_map(|(rule, origin)| match rule {
            Rule::Total(total) => Some((total, *origin)),
            _ => None,
        })
    }

    pub fn is_text(&self) -> bool {
        matches!(self.domain, Domain::Text(_))
    }

    /// One whole number, or an array of them.
    pub fn is_whole(&self) -> bool {
        matches!(self.domain, Domain::Numbers { decimals: 0, .. })
    }

    pub fn is_integer(&self) -> bool {
        self.count.is_none() && self.is_whole()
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

    /// The whole part of each number in the samples, or the length of each string.
    pub fn measures(&self) -> impl Iterator<Item = i128> + Clone {
        self.seen.iter().filter_map(|value| match self.is_text() {
            true => Some(value.chars().count() as i128),
            false => value.split('.').next()?.parse().ok(),
        })
    }

    pub fn values_seen(&self) -> BTreeSet<String> {
        self.seen.iter().cloned().collect()
    }

    pub fn characters_seen(&self) -> BTreeSet<char> {
        let characters: BTreeSet<char> = self.seen.iter().flat_map(|value| value.chars()).collect();
        if characters.is_empty() { ['a'].into() } else { characters }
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

    /// The fields of each form of each line, with the repeat that the line is directly in.
    pub fn lines(&self) -> Vec<(Option<usize>, Vec<FieldId>)> {
        fn of(parts: &[Part], repeat: Option<usize>) -> Vec<(Option<usize>, Vec<FieldId>)> {
            let line = |items: &Vec<Item>| (repeat, items.iter().filter_map(Item::field).collect());
            let lines = parts.iter().flat_map(|part| match part {
                Part::Line(forms) => forms.iter().map(line).collect(),
                Part::Rows(inner, body) => of(body, Some(*inner)),
            });
            lines.collect()
        }
        of(&self.body, None)
    }

    /// Whether it is a number that sets a count of rows, or the length of an array.
    pub fn is_count(&self, id: FieldId) -> bool {
        self.fields[id].is_integer() && self.is_counted_by(id)
    }

    pub fn is_counted_by(&self, id: FieldId) -> bool {
        let of_rows = self.repeats.iter().map(|repeat| &repeat.count.high);
        let mut counts = of_rows.chain(self.fields.iter().map(|field| &field.count)).flatten();
        counts.any(|count| count.mentions(id))
    }

    /// Turns an array that ends its line into rows within that line, whose field is a single value.
    pub fn spread(&mut self, id: FieldId) {
        fn within(parts: &mut Vec<Part>, id: FieldId, rows: usize) -> bool {
            for place in 0..parts.len() {
                match &mut parts[place] {
                    Part::Rows(_, body) => match within(body, id, rows) {
                        true => return true,
                        false => continue,
                    },
                    Part::Line(forms) => {
                        let [items] = &mut forms[..] else { continue };
                        if items.last().and_then(Item::field) != Some(id) {
                            continue;
                        }
                        let each = vec![items.remove(items.len() - 1), Item::Continuation];
                        let start = (!items.is_empty())
                            .then(|| Part::Line(vec![[&items[..], &[Item::Continuation]].concat()]));
                        let rest =
                            [Part::Rows(rows, vec![Part::Line(vec![each])]), Part::Line(vec![Vec::new()])];
                        parts.splice(place..=place, start.into_iter().chain(rest));
                        return true;
                    }
                }
            }
            false
        }
        let rows = self.repeats.len();
        if let Some(count) = self.fields[id].count.clone().filter(|_| within(&mut self.body, id, rows)) {
            self.repeats.push(Repeat {
                count: Range::exactly(count),
                is_within_line: true,
                ..Repeat::default()
            });
            (self.fields[id].count, self.fields[id].repeat) = (None, Some(rows));
        }
    }

    /// The fields that the body has. Others were read on branches that were not taken.
    pub fn used_fields(&self) -> Vec<FieldId> {
        self.lines().into_iter().flat_map(|(_, ids)| ids).collect()
    }

    /// Makes each name one that a spec allows, and that no other field has.
    pub fn settle_names(&mut self) {
        let mut taken: BTreeSet<String> = KEYWORDS.into_iter().chain(["len"]).map(String::from).collect();
        for id in self.used_fields() {
            let given = self.fields[id].name.trim().replace([' ', '-'], "_");
            let word = given.split(|next: char| !next.is_ascii_alphanumeric() && next != '_').next();
            let stem = word.unwrap_or_default().trim_end_matches('_');
            let stem = if stem.starts_with(|first: char| first.is_ascii_alphabetic()) { stem } else { "x" };
            let mut names =
                [stem.to_owned()].into_iter().chain((2..).map(|number| format!("{stem}{number}")));
            let pieces = if let Domain::Text(pieces) = &self.fields[id].domain { pieces.len() } else { 1 };
            let with_pieces = |name: &str| -> BTreeSet<String> {
                (1..pieces).map(|number| piece_name(name, number)).chain([name.to_owned()]).collect()
            };
            let name = names.find(|name| with_pieces(name).is_disjoint(&taken)).unwrap_or_default();
            taken.extend(with_pieces(&name));
            self.fields[id].name = name;
        }
    }
}

/// For each piece of a string but the last, which has the field's own name.
pub fn piece_name(name: &str, number: usize) -> String {
    format!("{name}_{number}")
}
