//! The lines of an input as a statement gives them, and the outline that they come to once the samples are read by them.

use std::collections::BTreeSet;

use super::formula::{Name, Term};
use super::names::{Names, Symbol};
use crate::infer::outline::{Domain, Ending, Field, Item, Origin, Outline, Part, Range, Repeat};
use crate::infer::samples::{set_domain, text_of};
use crate::inputs::{Expr, FieldId, Operator, Values};
use crate::statement::pattern;

/// The ways to read a line of unknown width: one value, a list as long as one of the last three numbers, or up to four values.
const WIDTHS: usize = 7;
pub const MAX_UNKNOWN_WIDTHS: u32 = 4;

#[derive(Clone, Debug)]
pub enum Row {
    /// Its forms, each with the text that starts it if there are several; and the sentence that gives it.
    Line(Vec<(Option<String>, Vec<Cell>)>, usize),
    Repeat {
        /// Dots where the input does not say.
        count: Term,
        /// The subscript of the first row.
        first: i128,
        is_cases: bool,
        body: Vec<Row>,
    },
}

#[derive(Clone, Debug)]
pub struct Cell {
    pub name: Option<Name>,
    pub width: Width,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Width {
    One,
    /// With the subscript of the first.
    List(Term, i128),
    /// The prose does not say, as in "the second line has the heights".
    Unknown,
}

impl Cell {
    pub const UNKNOWN: Self = Self { name: None, width: Width::Unknown };

    pub fn is_list(&self) -> bool {
        matches!(self.width, Width::List(..))
    }
}

impl Row {
    pub fn repeat(count: Term, body: Vec<Self>) -> Self {
        Self::Repeat { count, first: 1, is_cases: false, body }
    }

    pub fn line(cells: Vec<Cell>, sentence: usize) -> Self {
        Self::Line(vec![(None, cells)], sentence)
    }

    pub fn unknown_widths(rows: &[Self]) -> u32 {
        let cells = Self::lines(rows).into_iter().flat_map(|(cells, _)| cells);
        cells.filter(|cell| cell.width == Width::Unknown).count() as u32
    }

    /// The cells of each form of each line, with its sentence.
    pub fn lines(rows: &[Self]) -> Vec<(&[Cell], usize)> {
        let lines = rows.iter().flat_map(|row| match row {
            Self::Line(forms, sentence) => forms.iter().map(|(_, cells)| (&cells[..], *sentence)).collect(),
            Self::Repeat { body, .. } => Self::lines(body),
        });
        lines.collect()
    }
}

/// From `first` to `last`, as the subscripts of `A_1 … A_N` run: their place, how many they are, and the first.
pub fn run_between(first: &Name, last: &Name) -> Option<(usize, Term, i128)> {
    let place = first.subscripts.iter().zip(&last.subscripts).position(|(first, last)| first != last)?;
    let Term::Number(start) = first.subscripts[place] else { return None };
    let count = Term::binary(Operator::Add, last.subscripts[place].clone(), Term::Number(1 - start));
    (first.base == last.base).then_some((place, count, start))
}

/// The values of one line, where `A_1 A_2 … A_N` is one list.
pub fn cells(terms: &[Term]) -> Option<Vec<Cell>> {
    let (mut cells, mut rest) = (Vec::new(), terms);
    while let [Term::Name(first), ..] = rest {
        let is_part =
            |term: &&Term| **term == Term::Dots || term.name().is_some_and(|name| name.base == first.base);
        let (run, after) = rest.split_at(rest.iter().take_while(is_part).count());
        if !run.contains(&Term::Dots) {
            cells.push(Cell { name: Some(first.clone()), width: Width::One });
            rest = &rest[1..];
            continue;
        }
        let (place, count, start) = run_between(first, run.last()?.name()?)?;
        let mut name = first.clone();
        name.subscripts.remove(place);
        cells.push(Cell { name: Some(name), width: Width::List(count, start) });
        rest = after;
    }
    rest.is_empty().then_some(cells)
}

/// An outline with no bounds yet.
pub struct Laid {
    pub outline: Outline,
    pub names: Names,
    /// As a spec would have them written.
    pub samples: Vec<String>,
    /// The samples fit another reading too, or they alone show how the cases end.
    pub is_ambiguous: bool,
}

/// `None` if the samples do not fit the rows.
pub fn lay_out(rows: &[Row], samples: &[&str]) -> Option<Laid> {
    let unknown = Row::unknown_widths(rows);
    let readings = if samples.is_empty() || unknown > MAX_UNKNOWN_WIDTHS { 1 } else { WIDTHS.pow(unknown) };
    let mut fitting = (0..readings).filter_map(|choices| {
        let mut builder = Builder {
            outline: Outline::default(),
            names: Names::default(),
            choices,
            ending: ending(samples),
        };
        builder.outline.body = builder.parts(rows, None, 1)?;
        builder.read(samples)
    });
    let laid = fitting.next()?;
    // Three numbers after a 3 are a list. After `3 3`, either may be its length.
    let lists = |laid: &Laid| laid.outline.fields.iter().filter(|field| field.count.is_some()).count();
    let has_rival = fitting.any(|other| lists(&other) >= lists(&laid).max(1));
    Some(Laid { is_ambiguous: laid.is_ambiguous || has_rival, ..laid })
}

/// Of cases that are not counted: the samples' last line, if that is like `0 0` or `-1`.
fn ending(samples: &[&str]) -> Ending {
    let last = samples.first().and_then(|sample| sample.trim_end().lines().last());
    let closing =
        last.filter(|line| line.split(' ').all(|word| pattern!(r"^(?:0|-1|-+|[#.*]|END)$").is_match(word)));
    closing.map_or(Ending::EndOfInput, |line| Ending::Line(line.into()))
}

struct Builder {
    ending: Ending,
    outline: Outline,
    names: Names,
    /// A digit for each unknown width.
    choices: usize,
}

impl Builder {
    fn parts(&mut self, rows: &[Row], repeat: Option<usize>, first: i128) -> Option<Vec<Part>> {
        let part = |row: &Row| match row {
            Row::Line(forms, sentence) => {
                let form = |(tag, cells): &(Option<String>, Vec<Cell>)| {
                    let mut items = Vec::from_iter(tag.clone().map(Item::Literal));
                    for cell in cells {
                        let symbol = Symbol {
                            id: 0,
                            name: cell.name.clone(),
                            first,
                            tag: tag.clone(),
                            sentence: *sentence,
                        };
                        items.extend(self.fields(symbol, &cell.width, repeat)?);
                    }
                    Some(items)
                };
                forms.iter().map(form).collect::<Option<_>>().map(Part::Line)
            }
            Row::Repeat { count, first, is_cases, body } => {
                let (count, ending) = match count {
                    Term::Dots => (Range::new(Some(Expr::Number(1)), None), self.ending.clone()),
                    count => (Range::exactly(self.names.count(count)?), Ending::Counted),
                };
                self.outline.repeats.push(Repeat { count, ending, is_cases: *is_cases, ..Repeat::default() });
                let id = self.outline.repeats.len() - 1;
                Some(Part::Rows(id, self.parts(body, Some(id), *first)?))
            }
        };
        rows.iter().map(part).collect()
    }

    fn fields(&mut self, mut symbol: Symbol, width: &Width, repeat: Option<usize>) -> Option<Vec<Item>> {
        let (count, copies) = match width {
            Width::One => (None, 1),
            Width::List(count, first) => {
                symbol.first = *first;
                (Some(self.names.count(count)?), 1)
            }
            Width::Unknown => {
                let choice = self.choices % WIDTHS;
                self.choices /= WIDTHS;
                let fields = self.outline.fields.iter().enumerate().rev();
                let mut sizes = fields.filter(|(id, field)| {
                    self.outline.is_parameter(*id) || (field.count.is_none() && field.repeat == repeat)
                });
                match choice {
                    0 => (None, 1),
                    1..=3 => (Some(Expr::Name(sizes.nth(choice - 1)?.0)), 1),
                    _ => (None, Some(choice - 2).filter(|_| symbol.name.is_none())?),
                }
            }
        };
        let add = |_| {
            let id = self.outline.fields.len();
            self.outline.fields.push(Field {
                count: count.clone(),
                repeat,
                ..Field::new(symbol.label(), Domain::any_text())
            });
            self.names.0.push(Symbol { id, ..symbol.clone() });
            Item::Field(id)
        };
        Some((0..copies).map(add).collect())
    }

    /// Gives each field the values that it has in the samples, and the kind that those show.
    fn read(self, samples: &[&str]) -> Option<Laid> {
        let Self { mut outline, names, .. } = self;
        let count = outline.fields.len();
        let mut walk = Walk {
            outline: &outline,
            lines: Vec::new(),
            values: Values::new(vec![0; count], 0),
            seen: vec![Vec::new(); count],
            joined: BTreeSet::new(),
            written: String::new(),
        };
        let mut written = Vec::new();
        for sample in samples {
            // A list with no values may have been an empty line at the end.
            walk.lines = ["", ""].into_iter().chain(sample.lines().rev()).collect();
            walk.parts(&outline.body).filter(|()| walk.lines.iter().all(|line| line.is_empty()))?;
            written.push(std::mem::take(&mut walk.written));
        }
        let Walk { seen, joined, .. } = walk;
        for (id, seen) in seen.into_iter().enumerate() {
            let is_count = outline.is_counted_by(id);
            let is_word = |token: &String| token.chars().count() > 1 && token.parse::<f64>().is_err();
            if !joined.contains(&id) && seen.iter().any(is_word) {
                outline.spread(id);
            }
            let field = &mut outline.fields[id];
            field.seen = seen.into();
            let length = field.count.take_if(|_| joined.contains(&id));
            set_domain(field);
            if let Some(length) = length {
                field.domain = text_of(field);
                *field.range_mut()? = Range::exactly(length).by(Origin::Statement);
            } else if is_count || field.seen.is_empty() {
                (field.domain, field.rules) =
                    (Domain::Numbers { range: Range::default().by(Origin::Layout), decimals: 0 }, Vec::new());
            }
        }
        outline.settle_names();
        outline.spec_fitting(&Vec::from_iter(written.iter().map(String::as_str)))?;
        let is_ambiguous = outline.repeats.iter().any(|rows| rows.ending != Ending::Counted);
        Some(Laid { outline, names, samples: written, is_ambiguous })
    }
}

struct Walk<'a> {
    outline: &'a Outline,
    /// Those that are left, the next one last.
    lines: Vec<&'a str>,
    values: Values,
    seen: Vec<Vec<String>>,
    /// The lists whose values have no spaces between them, and so are strings.
    joined: BTreeSet<FieldId>,
    written: String,
}

impl Walk<'_> {
    fn parts(&mut self, parts: &[Part]) -> Option<()> {
        parts.iter().try_for_each(|part| match part {
            Part::Line(forms) => self.line(forms),
            Part::Rows(repeat, body) if self.outline.repeats[*repeat].ending != Ending::Counted => {
                let closing = match &self.outline.repeats[*repeat].ending {
                    Ending::Line(line) => line.as_str(),
                    _ => "",
                };
                while *self.lines.last()? != closing {
                    let left = self.lines.len();
                    self.parts(body).filter(|()| self.lines.len() < left)?;
                }
                self.written
                    .extend(self.lines.pop().filter(|line| !line.is_empty()).map(|line| format!("{line}\n")));
                Some(())
            }
            Part::Rows(repeat, body) => {
                let count = self.outline.repeats[*repeat].count.high.as_ref()?.value(&self.values)?;
                (0..=self.lines.len() as i128).contains(&count).then_some(())?;
                (0..count).try_for_each(|_| self.parts(body))
            }
        })
    }

    fn line(&mut self, forms: &[Vec<Item>]) -> Option<()> {
        let tokens: Vec<&str> = self.lines.pop()?.split_whitespace().collect();
        self.written.extend([tokens.join(" ").as_str(), "\n"]);
        let starts_it = |items: &&Vec<Item>| !matches!(items.first(), Some(Item::Literal(tag)) if tokens.first() != Some(&tag.as_str()));
        let mut rest = &tokens[..];
        for item in forms.iter().find(starts_it)? {
            let count = item.field().and_then(|id| self.outline.fields[id].count.as_ref());
            let mut width =
                count.map_or(Some(1), |count| usize::try_from(count.value(&self.values)?).ok())?;
            if matches!(rest, [only] if width > 1 && only.chars().count() == width) {
                self.joined.extend(item.field());
                width = 1;
            }
            let (own, after) = rest.split_at_checked(width)?;
            rest = after;
            let Some(id) = item.field() else { continue };
            self.values.fields[id] =
                own.first().and_then(|token| token.parse::<i64>().ok()).map_or(-1, i128::from);
            self.seen[id].extend(own.iter().map(|token| token.to_string()));
        }
        rest.is_empty().then_some(())
    }
}
