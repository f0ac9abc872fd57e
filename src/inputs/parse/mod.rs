//! Text to a [`Spec`]: statements here, with fields and expressions in files of their own.

mod clauses;
mod expression;
mod field;
mod line_ends;

use std::collections::BTreeMap;
use std::ops::Range;

pub use field::KEYWORDS;

use clauses::Clauses;

use super::expr::{Expr, FieldId};
use super::lexer::{self, Fault, Kind, Line, Token};
use super::syntax::{Bounds, Field, Item, Repeat, Spec, Statement, Until};
use super::{MAX_VALUES, arguments};
use crate::diagnostic::Diagnostic;

const MAX_NESTING: usize = 16;
const MAX_FIELDS: usize = 1000;

type Parsed<T> = Result<T, Fault>;

struct Parser<'a> {
    lines: Vec<Line<'a>>,
    line: usize,
    position: usize,
    fields: Vec<Field>,
    /// The fields that an expression can name here.
    visible: Vec<FieldId>,
    /// The first field of each repeat that we are in.
    enclosing: Vec<FieldId>,
    /// For each field that is used as a list, how many of its repeats are round that use.
    listed: BTreeMap<FieldId, usize>,
    is_in_array: bool,
    is_in_sum: bool,
    depth: usize,
    repeats: usize,
    warnings: Vec<Fault>,
}

impl Spec {
    /// `name` is the file's, for messages.
    pub fn parse(source: &str, name: &str) -> crate::diagnostic::Result<Self> {
        let placed = |(at, message): Fault| Diagnostic::new(message).named(name).at(source, at);
        let parse = || {
            let mut lines = lexer::lines(source)?;
            let last = lines.pop_if(arguments::is_arguments);
            let indent = lines
                .first()
                .ok_or((0, "the spec is empty; describe the input, like `n in 1..100`".to_owned()))?
                .indent;
            let mut parser = Parser {
                lines,
                line: 0,
                position: 0,
                fields: Vec::new(),
                visible: Vec::new(),
                enclosing: Vec::new(),
                listed: BTreeMap::new(),
                is_in_array: false,
                is_in_sum: false,
                depth: 0,
                repeats: 0,
                warnings: Vec::new(),
            };
            let body = parser.block(indent)?;
            if parser.line < parser.lines.len() {
                return parser.fail("this line is indented less than the first");
            }
            least_values(&body, &parser.fields)?;
            line_ends::check(&body)?;
            let arguments = last.map(|line| arguments::parse(&line, &body, &parser.fields)).transpose()?;
            Ok(Self {
                name: name.to_owned(),
                source: source.to_owned(),
                arguments: arguments.unwrap_or_default(),
                body,
                fields: parser.fields,
                repeats: parser.repeats,
                listed: parser.listed.into_keys().collect(),
                reach: None,
                warnings: parser.warnings.into_iter().map(|warning| placed(warning).summary()).collect(),
            })
        };
        parse().map_err(placed)
    }
}

impl<'a> Parser<'a> {
    fn token(&self) -> &Token<'a> {
        &self.lines[self.line].tokens[self.position]
    }

    fn fail<T>(&self, message: impl Into<String>) -> Parsed<T> {
        Err((self.token().at, message.into()))
    }

    /// Takes the symbol or keyword if it is next.
    fn take(&mut self, wanted: &str) -> bool {
        let is_next = matches!(self.token().kind, Kind::Symbol(found) | Kind::Word(found) if found == wanted);
        self.position += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, wanted: &str) -> Parsed<()> {
        if self.take(wanted) { Ok(()) } else { self.fail(format!("expected `{wanted}`")) }
    }

    fn word(&mut self, what: &str) -> Parsed<&'a str> {
        let Kind::Word(word) = self.token().kind else { return self.fail(format!("expected {what}")) };
        self.position += 1;
        Ok(word)
    }

    fn text(&mut self) -> Option<String> {
        let Kind::Text(text) = self.token().kind.clone() else { return None };
        self.position += 1;
        Some(text)
    }

    fn end_line(&mut self, expected: &str) -> Parsed<()> {
        if self.token().kind != Kind::End {
            return self.fail(format!("expected {expected}the end of the line"));
        }
        (self.line, self.position) = (self.line + 1, 0);
        Ok(())
    }

    fn indent(&self) -> Option<usize> {
        self.lines.get(self.line).map(|line| line.indent)
    }

    fn block(&mut self, indent: usize) -> Parsed<Vec<Statement>> {
        let mut statements = Vec::new();
        while self.indent() >= Some(indent) {
            if self.indent() > Some(indent) {
                return self.fail("this line is indented, but no `repeat ...:` opens a block for it");
            }
            statements.push(self.statement(indent)?);
        }
        Ok(statements)
    }

    fn statement(&mut self, indent: usize) -> Parsed<Statement> {
        let at = self.token().at;
        if self.take("repeat") {
            return self.repeat(at, indent).map(Statement::Repeat);
        }
        if self.take("require") {
            let condition = self.requirement()?;
            self.end_line("")?;
            return Ok(Statement::Require { condition, at });
        }
        let mut variants: Vec<Vec<Item>> = Vec::new();
        while self.indent() == Some(indent) && self.take("|") {
            let (visible, tag) = (self.visible.len(), self.token().clone());
            let is_taken = |text: &String| variants.iter().any(|items| items[0].literal() == Some(text));
            match &tag.kind {
                Kind::Text(text) if is_taken(text) => {
                    return self.fail("another form of this line starts with the same text");
                }
                Kind::Text(_) => variants.push(self.items()?),
                _ => return self.fail(
                    "each form of a line starts with the text that tells it apart, like `| \"1\", x in 1..9`",
                ),
            }
            self.visible.truncate(visible);
        }
        Ok(Statement::Line(if variants.is_empty() { vec![self.items()?] } else { variants }, at))
    }

    /// A condition, which the fields of its block that it names are told of.
    fn requirement(&mut self) -> Parsed<Expr> {
        let condition = self.condition()?;
        let first = self.enclosing.last().copied().unwrap_or(0);
        for id in condition.names().into_iter().filter(|id| *id >= first && condition.lists().is_empty()) {
            self.fields[id].conditions.push(condition.clone());
        }
        Ok(condition)
    }

    fn items(&mut self) -> Parsed<Vec<Item>> {
        let mut items = Vec::new();
        while items.is_empty() || self.take(",") {
            if !items.is_empty() && self.take("require") {
                items.push(Item::Require(self.requirement()?));
                continue;
            }
            self.check_clear_end(&items)?;
            match self.text() {
                Some(text) => items.push(Item::Literal(text)),
                None => items.extend(self.joined_fields()?.map(Item::Field)),
            }
        }
        if self.token().kind == Kind::Symbol("\\") {
            self.check_clear_end(&items)?;
            self.position += 1;
            items.push(Item::Continuation);
            return self.end_line("").map(|()| items);
        }
        self.end_line("`,`, `distinct`, `sorted`, `increasing`, `total` or ")?;
        Ok(items)
    }

    /// More is to follow these items in their line.
    fn check_clear_end(&self, items: &[Item]) -> Parsed<()> {
        let last = items.iter().rfind(|item| !matches!(item, Item::Require(_))).and_then(Item::field);
        match last.map(|id| &self.fields[id]).filter(|field| field.has_no_clear_end()) {
            Some(field) => Err((
                field.at,
                "a string of varying length that may be empty or hold spaces must end its line".into(),
            )),
            None => Ok(()),
        }
    }

    /// One field, or strings with `~` between them.
    fn joined_fields(&mut self) -> Parsed<Range<FieldId>> {
        let first = self.fields.len();
        while self.fields.len() == first || self.take("~") {
            if self.fields.len() == MAX_FIELDS {
                return self.fail(format!("a spec may have at most {MAX_FIELDS} fields"));
            }
            let id = self.field()?;
            if id > first {
                let [before, after] = [&self.fields[id - 1], &self.fields[id]];
                if !before.is_text() || !after.is_text() || before.has_no_clear_end() {
                    return Err((after.at, "`~` joins strings, of which only the last may be empty".into()));
                }
                self.fields[id - 1].joins_next = true;
                self.fields[id].joins_previous = true;
            }
        }
        Ok(first..self.fields.len())
    }

    fn repeat(&mut self, at: usize, indent: usize) -> Parsed<Repeat> {
        if self.enclosing.len() == MAX_NESTING {
            return Err((at, format!("repeats may be nested at most {MAX_NESTING} deep")));
        }
        if self.token().kind == Kind::Word("until") {
            return self.fail("say how many rows there may be, like `repeat 1..100 until \"0\":`");
        }
        let count = self.size()?;
        let until = match (self.take("until"), count.is_exact()) {
            (true, _) if self.take("end") => Some(Until::End),
            (true, _) => Some(Until::Line(
                self.text().map_or_else(|| self.fail("expected `end`, or the closing line in quotes"), Ok)?,
            )),
            (false, true) => None,
            (false, false) => return self.fail("a range of counts needs `until end` or `until \"LINE\"`"),
        };
        let clauses = if self.take("as") { self.clauses()? } else { Clauses::default() };
        self.expect(":")?;
        let (id, first, visible) = (self.repeats, self.fields.len(), self.visible.len());
        self.repeats += 1;
        self.enclosing.push(first);
        let body = match self.token().kind {
            Kind::End => {
                match self.lines.get(self.line + 1).map(|line| line.indent).filter(|inner| *inner > indent) {
                    Some(inner) => self.end_line("").and_then(|()| self.block(inner))?,
                    None => return self.fail("expected what to repeat: on this line, or indented below it"),
                }
            }
            _ => vec![self.statement(indent)?],
        };
        if body.iter().all(|statement| matches!(statement, Statement::Require { .. })) {
            return Err((at, "this repeat has no line of input".into()));
        }
        if matches!(until, Some(Until::End)) && (self.enclosing.len() > 1 || self.line < self.lines.len()) {
            return Err((at, "`until end` takes the rest of the input, so it must be the last statement, in no other repeat".into()));
        }
        let shape = clauses.shape.map(|(shape, ends)| self.with_ends(shape, ends, visible)).transpose()?;
        let keys = clauses.keys.into_iter().map(|key| self.key(key, visible)).collect::<Parsed<Vec<_>>>()?;
        keys.iter().for_each(|id| self.fields[*id].is_key = true);
        let own = self.listed.range(first..).filter(|(_, depth)| **depth == self.enclosing.len());
        let lists = own.map(|(id, _)| *id).collect();
        self.enclosing.pop();
        self.visible.truncate(visible);
        let repeat = Repeat {
            id,
            at,
            count,
            until,
            shape,
            keys,
            is_cases: clauses.is_cases,
            body,
            fields: first..self.fields.len(),
            lists,
        };
        self.note_count(&repeat);
        Ok(repeat)
    }

    /// A count of cases is drawn differently from other sizes, and must leave room for each `total`.
    fn note_count(&mut self, repeat: &Repeat) {
        let inner = &self.fields[repeat.fields.clone()];
        let counts_cases = repeat.is_cases || inner.iter().any(Field::varies_in_size);
        let room = |field: &Field| {
            let added = if field.is_text() { field.length.as_ref()? } else { field.bounds()? };
            let (least, total) = (added.low.constant()?, field.total.as_ref()?.constant()?);
            (least > 0).then(|| total / least)
        };
        let cap = inner.iter().filter_map(room).min();
        repeat.count.high.names().into_iter().for_each(|id| self.fields[id].counts_cases |= counts_cases);
        if let Expr::Name(id) = repeat.count.high {
            self.fields[id].cap = self.fields[id].cap.into_iter().chain(cap).min();
        }
    }

    /// A string that `len` names stays a string: its own length is the size.
    fn note_size(&mut self, id: FieldId) {
        self.fields[id].is_size |= !self.fields[id].is_text();
    }

    /// A length or a count, exact or as a range.
    fn size(&mut self) -> Parsed<Bounds> {
        let at = self.token().at;
        let low = self.expression()?;
        let high = if self.take("..") { self.expression()? } else { low.clone() };
        if low.constant().is_some_and(|low| low < 0) {
            return Err((at, "a size cannot be negative".into()));
        }
        if !(low.lists().is_empty() && high.lists().is_empty()) {
            return Err((at, "a size cannot come from a list; read it into a name of its own".into()));
        }
        [low.names(), high.names()].concat().into_iter().for_each(|id| self.note_size(id));
        not_empty(Bounds { low, high }, at)
    }
}

fn not_empty(bounds: Bounds, at: usize) -> Parsed<Bounds> {
    match (bounds.low.constant(), bounds.high.constant()) {
        (Some(low), Some(high)) if low > high => {
            Err((at, format!("the range {low}..{high} is empty; put the lower bound first")))
        }
        _ => Ok(bounds),
    }
}

/// Refuses a spec whose every input is past the limit, before any is made.
fn least_values(statements: &[Statement], fields: &[Field]) -> Parsed<i128> {
    let least = |size: &Bounds| match size.low {
        Expr::Name(id) => fields[id].bounds().and_then(|bounds| bounds.low.constant()),
        ref other => other.constant(),
    };
    let within =
        |count: i128, at| if count > MAX_VALUES as i128 { Err((at, too_large())) } else { Ok(count.max(0)) };
    let each = statements.iter().map(|statement| match statement {
        Statement::Line(variants, _) => variants[0]
            .iter()
            .map(|item| match item {
                Item::Field(id) => within(
                    fields[*id].length.as_ref().map_or(1, |length| least(length).unwrap_or(0)),
                    fields[*id].at,
                ),
                Item::Literal(_) => Ok(1),
                Item::Require(_) | Item::Continuation => Ok(0),
            })
            .sum(),
        Statement::Repeat(repeat) => within(
            least(&repeat.count).unwrap_or(0).saturating_mul(least_values(&repeat.body, fields)?.max(1)),
            repeat.at,
        ),
        Statement::Require { .. } => Ok(0),
    });
    each.sum()
}

pub fn too_large() -> String {
    format!("this makes the input larger than the limit of {MAX_VALUES} values")
}
