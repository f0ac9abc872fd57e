//! Reads an input by its spec: to validate it, to see which bounds it reaches, or to shrink it.

use std::collections::HashSet;

use super::MAX_VALUES;
use super::coverage::{Bound, Coverage};
use super::expr::{FieldId, Values};
use super::graph;
use super::parse::too_large;
use super::syntax::{Domain, Field, Item, Order, Repeat, Spec, Statement, Until};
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
        if reader.offset < text.len() {
            return Err(Diagnostic::new("expected the end of the input")
                .at(input, reader.offset)
                .help(format!("{} describes nothing more", self.name)));
        }
        Ok((nodes, reader.coverage))
    }
}

/// The earlier values that `distinct` and `sorted` compare with.
#[derive(Default)]
struct Column {
    seen: HashSet<Vec<i128>>,
    last: Option<Vec<i128>>,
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
            || self.fail(self.offset, rule, "with these values, the rule divides by zero or goes past 1e36"),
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
        if self.offset == 0 || self.text.as_bytes()[self.offset - 1] == b'\n' {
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
                    match self.computed(condition.value(&self.values), *at)? {
                        0 => return self.fail(last_start, *at, "these values break a `require` condition"),
                        _ => Node::Condition,
                    }
                }
            };
            last_start = if self.offset > start { start } else { last_start };
            nodes.extend(self.keeps_values.then_some(node));
        }
        Ok(nodes)
    }

    fn starts_with(&self, literal: &str) -> bool {
        self.rest()
            .strip_prefix(literal)
            .is_some_and(|after| after.is_empty() || after.starts_with([' ', '\n', '\r']))
    }

    fn line(&mut self, variants: &[Vec<Item>], rule: usize) -> Result<Node> {
        let tags =
            variants.iter().enumerate().filter_map(|(variant, items)| Some((variant, items[0].literal()?)));
        let variant =
            match tags.clone().filter(|(_, tag)| self.starts_with(tag)).max_by_key(|(_, tag)| tag.len()) {
                Some((variant, _)) => variant,
                None if variants.len() == 1 => 0,
                None => {
                    return self.unexpected(
                        &format!("one of {}", text::listed(tags.map(|(_, tag)| format!("`{tag}`")), 10)),
                        rule,
                    );
                }
            };
        let mut fields = Vec::new();
        for item in &variants[variant] {
            match item {
                Item::Field(id) => {
                    let codes = self.field(*id)?;
                    fields.extend(self.keeps_values.then_some(codes));
                }
                Item::Literal(literal) if literal.is_empty() => {}
                Item::Literal(literal) => {
                    self.separator(|| format!("`{literal}`"), rule)?;
                    if !self.starts_with(literal) {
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

    fn field(&mut self, id: FieldId) -> Result<Vec<i128>> {
        let field = &self.spec.fields[id];
        let (least, most) = field
            .length
            .as_ref()
            .map_or(Ok((1, 1)), |length| self.computed(length.value(&self.values), field.at))?;
        if most < 0 {
            return self.fail(
                self.offset,
                field.at,
                format!("the length of `{}` comes to {most}", field.name),
            );
        }
        let start = self.offset + usize::from(self.rest().starts_with(' '));
        let codes = match &field.domain {
            Domain::Characters { characters, .. } => self.string(field, characters, (least, most))?,
            _ => self.numbers(field, most)?,
        };
        if field.order != Order::default() {
            let mut own = Column::default();
            let objection = match field.is_column {
                true => self.columns[id].objection(field.order, &codes).map(|objection| (0, objection)),
                false => codes
                    .iter()
                    .enumerate()
                    .find_map(|(position, code)| Some((position, own.objection(field.order, &[*code])?))),
            };
            if let Some((position, objection)) = objection {
                let is_step = |(_, character): &(usize, char)| field.is_text() || *character == ' ';
                let step = position
                    .checked_sub(1)
                    .and_then(|before| self.text[start..].char_indices().filter(is_step).nth(before));
                return self.fail(
                    start + step.map_or(0, |(offset, character)| offset + character.len_utf8()),
                    field.at,
                    format!("`{}` {objection}", field.name),
                );
            }
        }
        if field.total.is_some() {
            let added = if field.is_text() {
                codes.len() as i128
            } else {
                codes.iter().fold(0_i128, |sum, code| sum.saturating_add(field.number(*code)))
            };
            self.sums[id] = self.sums[id].saturating_add(added);
            let bound = self.computed(field.total_bound(&self.values), field.at)?;
            if self.sums[id] > bound {
                return self.fail(
                    start,
                    field.at,
                    format!("the total of `{}` over the whole input goes past its bound here", field.name),
                );
            }
            self.coverage.reach(field.at, Bound::Total, self.sums[id] == bound);
        }
        if let [code] = codes[..] {
            self.values.fields[id] = field.number(code);
        }
        Ok(codes)
    }

    fn numbers(&mut self, field: &Field, length: i128) -> Result<Vec<i128>> {
        let (outer_index, mut codes) = (self.values.index, Vec::new());
        let label = |position: i128| {
            if field.length.is_some() {
                format!("value {position} of `{}`", field.name)
            } else {
                format!("`{}`", field.name)
            }
        };
        for position in 1..=length {
            self.spend(field.at)?;
            self.separator(|| label(position), field.at)?;
            if field.length.is_some() {
                self.values.index = position;
            }
            let (token, (low, high)) =
                (self.next_token(), self.computed(field.span(&self.values), field.at)?);
            let code = match &field.domain {
                Domain::Numbers { bounds, decimals } => {
                    let Some(code) = parse_number(token, *decimals) else {
                        let kind = if *decimals == 0 {
                            "a plain whole number".into()
                        } else {
                            format!("a number with at most {decimals} decimals")
                        };
                        return self.unexpected(&format!("{}, {kind}", label(position)), field.at);
                    };
                    if !(low..=high).contains(&code) {
                        let (low, high) = bounds.value(&self.values).unwrap_or_default();
                        return self.fail(
                            self.offset,
                            field.at,
                            format!(
                                "{} is {}, outside {low}..{high}",
                                label(position),
                                text::clip(token, 40)
                            ),
                        );
                    }
                    self.coverage.reach(field.at, Bound::Lowest, code == low);
                    self.coverage.reach(field.at, Bound::Highest, code == high);
                    code
                }
                Domain::Words { words, .. } => {
                    let Some(rank) = words.iter().position(|word| word == token) else {
                        return self.unexpected(
                            &format!("{}, one of {}", label(position), text::listed(words, 10)),
                            field.at,
                        );
                    };
                    self.coverage.reach(field.at, Bound::Member(rank), true);
                    rank as i128
                }
                Domain::Characters { .. } => 0,
            };
            self.offset += token.len();
            codes.push(code);
        }
        self.values.index = outer_index;
        Ok(codes)
    }

    fn string(
        &mut self,
        field: &Field,
        characters: &[char],
        (least, most): (i128, i128),
    ) -> Result<Vec<i128>> {
        let (name, before) = (&field.name, self.offset);
        if most == 0 || (least <= 0 && self.rest().starts_with('\n')) {
            self.coverage.reach(field.at, Bound::Shortest, true);
            return Ok(Vec::new());
        }
        self.separator(|| format!("`{name}`"), field.at)?;
        let start = self.offset;
        let may_have_spaces = characters.contains(&' ');
        let mut codes = Vec::new();
        for character in self.rest().chars() {
            match characters.binary_search(&character) {
                Ok(_) if may_have_spaces && codes.len() as i128 == most => break,
                Ok(rank) => codes.push(rank as i128),
                Err(_) if matches!(character, ' ' | '\n' | '\r') => break,
                Err(_) => {
                    return self.fail(
                        self.offset,
                        field.at,
                        format!("`{name}` may not hold the character `{character}`"),
                    );
                }
            }
            self.offset += character.len_utf8();
            self.spend(field.at)?;
        }
        let length = codes.len() as i128;
        if length == 0 && least > 0 {
            return self.unexpected(&format!("`{name}`"), field.at);
        }
        if !(least..=most).contains(&length) {
            let wanted = if least == most { most.to_string() } else { format!("{least}..{most}") };
            return self.fail(
                start,
                field.at,
                format!("the length of `{name}` is {length}, but must be {wanted}"),
            );
        }
        if length == 0 {
            self.offset = before;
        }
        self.coverage.reach(field.at, Bound::Shortest, length == least);
        self.coverage.reach(field.at, Bound::Longest, length == most);
        Ok(codes)
    }

    fn repeat(&mut self, repeat: &Repeat) -> Result<Node> {
        let (least, most) = self.computed(repeat.count.value(&self.values), repeat.at)?;
        let (start, outer_index) = (self.offset, self.values.index);
        repeat.fields.clone().for_each(|id| self.columns[id] = Column::default());
        let (mut rows, mut edges, mut starts, mut count) = (Vec::new(), Vec::new(), Vec::new(), 0);
        loop {
            let has_ended = match &repeat.until {
                None => count >= most,
                Some(Until::End) => self.rest().is_empty(),
                Some(Until::Line(line)) => self
                    .rest()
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
            self.values.index = count;
            starts.extend(repeat.shape.map(|_| self.offset));
            let row = self.block(&repeat.body)?;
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
            self.offset += line.len();
            self.end_line(repeat.at)?;
        }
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
