//! Reads an input by its spec: to validate it, to see which bounds it reaches, or to shrink it.

mod field;

use std::collections::HashSet;
use std::ops::Range;

use super::MAX_VALUES;
use super::coverage::Coverage;
use super::expr::{Expr, FieldId, Values};
use super::graph;
use super::parse::too_large;
use super::syntax::{Item, Order, Repeat, Spec, Statement, Until};
use crate::diagnostic::{Diagnostic, Result};
use crate::model::text;

/// The values of an input, in the shape of its spec's statements.
#[derive(Clone, Debug)]
pub enum Node {
    /// Which form the line has, and the codes of each of its fields.
    Line(usize, Vec<Vec<i128>>),
    Rows(Vec<Vec<Node>>),
    Condition,
}

impl Spec {
    /// The error points into the input, and quotes the rule that it breaks.
    pub fn validate(&self, input: &[u8]) -> Result<Coverage> {
        self.read(input, false).map(|(_, coverage)| coverage)
    }

    pub(super) fn read(&self, input: &[u8], keeps_values: bool) -> Result<(Vec<Node>, Coverage)> {
        if self.arguments.is_empty() {
            self.read_plain(input, keeps_values)
        } else {
            self.read_arguments(input, keeps_values)
        }
    }

    pub(super) fn read_plain(&self, input: &[u8], keeps_values: bool) -> Result<(Vec<Node>, Coverage)> {
        let text = str::from_utf8(input)
            .map_err(|error| Diagnostic::new("this is not UTF-8 text").at(input, error.valid_up_to()))?;
        let mut reader = Reader {
            spec: self,
            text,
            offset: 0,
            values: self.values(),
            sums: vec![0; self.fields.len()],
            columns: self.fields.iter().map(|_| Column::default()).collect(),
            count: 0,
            keeps_values,
            coverage: Coverage::default(),
        };
        let nodes = reader.block(&self.body)?;
        reader.check_grids(0..self.fields.len(), 0)?;
        if reader.offset < text.len() {
            return Err(Diagnostic::new("expected the end of the input")
                .at(input, reader.offset)
                .help(format!("{} describes nothing more", self.name)));
        }
        Ok((nodes, reader.coverage))
    }
}

/// A field's earlier values, which its modifiers compare with.
#[derive(Default)]
struct Column {
    seen: HashSet<Vec<i128>>,
    last: Option<Vec<i128>>,
    /// All the rows so far, for a field with rules for its grid.
    rows: Vec<Vec<i128>>,
    /// Its strings so far, if a later field is among them.
    recalled: HashSet<Vec<i128>>,
}

impl Column {
    /// What is wrong with the next value, if anything is.
    fn objection(&mut self, order: Order, value: &[i128]) -> Option<&'static str> {
        if !order.is_sorted {
            return (order.is_distinct && !self.seen.insert(value.to_vec()))
                .then_some("repeats an earlier value, but must be distinct");
        }
        match self.last.replace(value.to_vec()).map(|last| last.as_slice().cmp(value)) {
            Some(std::cmp::Ordering::Greater) => {
                Some("is less than the value before it, but must be in rising order")
            }
            Some(std::cmp::Ordering::Equal) if order.is_distinct => {
                Some("equals the value before it, but must be increasing")
            }
            _ => None,
        }
    }
}

struct Reader<'a> {
    spec: &'a Spec,
    text: &'a str,
    offset: usize,
    values: Values,
    sums: Vec<i128>,
    columns: Vec<Column>,
    count: usize,
    keeps_values: bool,
    coverage: Coverage,
}

impl<'a> Reader<'a> {
    /// `at` is in the input, and `rule` in the spec.
    fn fail<T>(&self, at: usize, rule: usize, message: impl Into<String>) -> Result<T> {
        let (place, line) = self.spec.rule(rule);
        Err(Diagnostic::new(message).at(self.text, at).help(format!("the rule at {place} is `{line}`")))
    }

    fn computed<T>(&self, value: Option<T>, rule: usize) -> Result<T> {
        value.map_or_else(
            || {
                self.fail(
                    self.offset,
                    rule,
                    "with these values, the rule divides by zero, goes past 1e36, or looks outside a list",
                )
            },
            Ok,
        )
    }

    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn next_token(&self) -> &'a str {
        let rest = self.rest();
        &rest[..rest
            .bytes()
            .position(|byte| matches!(byte, b' ' | b'\n' | b'\r' | b'\t'))
            .unwrap_or(rest.len())]
    }

    fn unexpected<T>(&self, wanted: &str, rule: usize) -> Result<T> {
        let found = match self.rest().bytes().next() {
            None => "the end of the input".into(),
            Some(b'\n') => "the end of the line".into(),
            Some(b' ')
                if self.rest().trim_start_matches(' ').starts_with(|next| next != '\n')
                    && wanted.starts_with("the end") =>
            {
                "more values".into()
            }
            Some(b' ') => "a space".into(),
            Some(byte @ (b'\r' | b'\t')) => format!("`{}`", text::visible([byte])),
            Some(_) => format!("`{}`", text::clip(self.next_token(), 40)),
        };
        self.fail(self.offset, rule, format!("expected {wanted}, found {found}"))
    }

    /// Steps over the one space that comes before each token but a line's first.
    fn separator(&mut self, wanted: impl Fn() -> String, rule: usize) -> Result<()> {
        if self.is_at_line_start() {
            return Ok(());
        }
        if !self.rest().starts_with(' ') {
            return self.unexpected(&wanted(), rule);
        }
        self.offset += 1;
        Ok(())
    }

    fn spend(&mut self, rule: usize) -> Result<()> {
        self.count += 1;
        if self.count > 2 * MAX_VALUES { self.fail(self.offset, rule, too_large()) } else { Ok(()) }
    }

    fn block(&mut self, statements: &[Statement]) -> Result<Vec<Node>> {
        let mut nodes = Vec::new();
        let mut last_start = self.offset;
        for statement in statements {
            let start = self.offset;
            let node = match statement {
                Statement::Line(variants, at) => self.line(variants, *at)?,
                Statement::Repeat(repeat) => self.repeat(repeat)?,
                Statement::Require { condition, at } => {
                    self.require(condition, last_start, *at)?;
                    Node::Condition
                }
            };
            last_start = if self.offset > start { start } else { last_start };
            nodes.extend(self.keeps_values.then_some(node));
        }
        Ok(nodes)
    }

    fn require(&self, condition: &Expr, start: usize, rule: usize) -> Result<()> {
        match self.computed(condition.value(&self.values), rule)? {
            0 => self.fail(start, rule, "these values break a `require` condition"),
            _ => Ok(()),
        }
    }

    /// Checks and forgets the rows that these fields have gathered since `start`.
    fn check_grids(&mut self, fields: Range<FieldId>, start: usize) -> Result<()> {
        for id in fields {
            let (field, rows) = (&self.spec.fields[id], std::mem::take(&mut self.columns[id].rows));
            if let Some(objection) = field.grid.objection(&rows) {
                return self.fail(start, field.at, format!("`{}` {objection}", field.name));
            }
        }
        Ok(())
    }

    /// What comes next, after the space that must come first in the middle of a line.
    fn upcoming(&self) -> &'a str {
        if self.is_at_line_start() {
            self.rest()
        } else {
            self.rest().strip_prefix(' ').unwrap_or(self.rest())
        }
    }

    fn is_at_line_start(&self) -> bool {
        self.offset == 0 || self.text.as_bytes()[self.offset - 1] == b'\n'
    }

    fn line(&mut self, variants: &[Vec<Item>], rule: usize) -> Result<Node> {
        let tags =
            variants.iter().enumerate().filter_map(|(variant, items)| Some((variant, items[0].literal()?)));
        let variant = match tags
            .clone()
            .filter(|(_, tag)| starts_with(self.upcoming(), tag))
            .max_by_key(|(_, tag)| tag.len())
        {
            Some((variant, _)) => variant,
            None if variants.len() == 1 => 0,
            None => {
                return self.unexpected(
                    &format!("one of {}", text::listed(tags.map(|(_, tag)| format!("`{tag}`")), 10)),
                    rule,
                );
            }
        };
        let (mut fields, start) = (Vec::new(), self.offset);
        for item in &variants[variant] {
            match item {
                Item::Field(id) => {
                    let codes = self.field(*id)?;
                    fields.extend(self.keeps_values.then_some(codes));
                }
                Item::Require(condition) => self.require(condition, start, rule)?,
                Item::Continuation => return Ok(Node::Line(variant, fields)),
                Item::Literal(literal) if literal.is_empty() => {}
                Item::Literal(literal) => {
                    self.separator(|| format!("`{literal}`"), rule)?;
                    if !starts_with(self.rest(), literal) {
                        return self.unexpected(&format!("`{literal}`"), rule);
                    }
                    self.offset += literal.len();
                }
            }
        }
        self.end_line(rule)?;
        Ok(Node::Line(variant, fields))
    }

    fn end_line(&mut self, rule: usize) -> Result<()> {
        if !self.rest().starts_with('\n') {
            return self.unexpected(
                if self.rest().is_empty() { "a final line break" } else { "the end of the line" },
                rule,
            );
        }
        self.offset += 1;
        Ok(())
    }

    fn repeat(&mut self, repeat: &Repeat) -> Result<Node> {
        let (least, most) = self.computed(repeat.count.value(&self.values), repeat.at)?;
        let (start, outer_index) = (self.offset, self.values.index);
        repeat.fields.clone().for_each(|id| self.columns[id] = Column::default());
        let (mut rows, mut edges, mut starts, mut count) = (Vec::new(), Vec::new(), Vec::new(), 0);
        let mut keys: HashSet<Vec<i128>> = HashSet::new();
        loop {
            let has_ended = match &repeat.until {
                None => count >= most,
                Some(Until::End) => self.rest().is_empty(),
                Some(Until::Line(line)) => self
                    .upcoming()
                    .strip_prefix(line.as_str())
                    .is_some_and(|after| after.is_empty() || after.starts_with('\n')),
            };
            if has_ended {
                break;
            }
            if count >= most {
                return self.fail(
                    self.offset,
                    repeat.at,
                    format!("this repeats more than the {most} times allowed"),
                );
            }
            if let (Some(Until::Line(line)), "") = (&repeat.until, self.rest()) {
                return self.unexpected(&format!("the closing line `{line}`"), repeat.at);
            }
            count += 1;
            self.spend(repeat.at)?;
            self.values.start_row(repeat, count);
            starts.extend(repeat.shape.map(|_| self.offset));
            let row_start = self.offset;
            let row = self.block(&repeat.body)?;
            if !repeat.keys.is_empty() && !keys.insert(self.values.of(&repeat.keys)) {
                return self.fail(
                    row_start,
                    repeat.at,
                    "this row repeats an earlier one, but must be distinct",
                );
            }
            rows.extend(self.keeps_values.then_some(row));
            edges.extend(repeat.shape.map(|shape| shape.ends.map(|end| self.values.fields[end])));
        }
        if count < least || most < 0 {
            return self.fail(
                self.offset,
                repeat.at,
                format!("this repeats {count} times, but the count must be {least}..{most}"),
            );
        }
        if let Some(Until::Line(line)) = &repeat.until {
            if !line.is_empty() {
                self.separator(|| format!("`{line}`"), repeat.at)?;
            }
            self.offset += line.len();
            self.end_line(repeat.at)?;
        }
        self.check_grids(repeat.fields.clone(), start)?;
        if let Some(shape) = repeat.shape {
            let vertices =
                self.computed(graph::vertices(self.spec, shape, &self.values, count), repeat.at)?;
            if let Some((edge, message)) = graph::objection(shape, vertices, &edges) {
                return self.fail(edge.map_or(start, |edge| starts[edge]), repeat.at, message);
            }
        }
        self.values.index = outer_index;
        Ok(Node::Rows(rows))
    }
}

fn starts_with(text: &str, literal: &str) -> bool {
    text.strip_prefix(literal).is_some_and(|after| after.is_empty() || after.starts_with([' ', '\n', '\r']))
}

/// As a contest's validator reads one: no `+`, no leading zeros, no `-0`. One too large to hold saturates.
pub fn parse_number(token: &str, decimals: u32) -> Option<i128> {
    let unsigned = token.strip_prefix('-').unwrap_or(token);
    let (whole, fraction) = match unsigned.split_once('.') {
        Some((_, "")) => return None,
        parts => parts.unwrap_or((unsigned, "")),
    };
    let padding = (decimals as usize).checked_sub(fraction.len())?;
    let mut digits = whole.bytes().chain(fraction.bytes()).chain(std::iter::repeat_n(b'0', padding));
    let magnitude = digits.try_fold(0_i128, |so_far, digit| {
        digit.is_ascii_digit().then(|| so_far.saturating_mul(10).saturating_add((digit - b'0').into()))
    })?;
    let is_negative = unsigned.len() < token.len();
    let is_plain =
        (whole == "0" || whole.starts_with(|first| first != '0')) && !(is_negative && magnitude == 0);
    is_plain.then_some(if is_negative { -magnitude } else { magnitude })
}
