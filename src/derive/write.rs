//! Writes an outline as the text of a spec, leaving out what the language cannot say.

use std::collections::BTreeSet;

use super::algebra::{self, binary, shifted};
use super::outline::{Domain, Ending, Field, Item, Outline, Part, Piece, Range, is_integer};
use crate::inputs::{Expr, FieldId, Operator};

/// These stand for bounds that are not known, until the small inputs have been read.
const ANY_NUMBER: i128 = 10_i128.pow(19);
const ANY_LENGTH: i128 = 10_000_000;

struct Writer<'a> {
    outline: &'a Outline,
    text: String,
    /// The fields that an expression can name here.
    visible: Vec<FieldId>,
    /// The repeats that are open.
    open: Vec<usize>,
}

pub fn text(outline: &Outline) -> String {
    let mut writer = Writer { outline, text: String::new(), visible: Vec::new(), open: Vec::new() };
    if outline.is_partial {
        writer.line("# The validator also allows inputs of other forms.");
    }
    writer.block(&outline.body);
    writer.text
}

impl Writer<'_> {
    fn line(&mut self, line: &str) {
        self.text.extend(["  ".repeat(self.open.len()).as_str(), line, "\n"]);
    }

    fn block(&mut self, parts: &[Part]) {
        for part in parts {
            match part {
                Part::Line(forms) if forms.len() == 1 => self.plain_line(&forms[0]),
                Part::Line(forms) => {
                    for items in forms {
                        let outer = self.visible.len();
                        let (mut written, conditions) = self.items(items);
                        written.extend(conditions);
                        self.line(&format!("| {}{}", written.join(", "), self.remark(items)));
                        self.visible.truncate(outer);
                    }
                }
                Part::Rows(repeat, body) => {
                    let outer = self.visible.len();
                    self.line(&self.heading(*repeat));
                    self.open.push(*repeat);
                    self.block(body);
                    self.open.pop();
                    self.visible.truncate(outer);
                }
            }
        }
    }

    fn plain_line(&mut self, items: &[Item]) {
        // A set holds single words, so whole lines with spaces are forms of a line.
        if let [Item::Field(id)] = items
            && let Domain::Words(lines) = &self.outline.fields[*id].domain
            && lines.iter().any(|line| line.is_empty() || line.contains(' '))
        {
            return lines.iter().for_each(|line| self.line(&format!("| {}", quoted(line))));
        }
        let (written, conditions) = self.items(items);
        let mut line = if written.is_empty() { quoted("") } else { written.join(", ") };
        if matches!(items.last(), Some(Item::Continuation)) {
            line += " \\";
        }
        self.line(&(line + &self.remark(items)));
        conditions.iter().for_each(|condition| self.line(condition));
    }

    fn remark(&self, items: &[Item]) -> String {
        let fields = items.iter().filter_map(Item::field).map(|id| &self.outline.fields[id]);
        let guessed: Vec<&str> =
            fields.filter(|field| field.is_guessed).map(|field| field.name.as_str()).collect();
        if guessed.is_empty() {
            String::new()
        } else {
            format!("  # {}: as in the small tests", guessed.join(", "))
        }
    }

    fn heading(&self, repeat: usize) -> String {
        let repeat = &self.outline.repeats[repeat];
        let name = |id: &FieldId| self.outline.fields[*id].name.as_str();
        let (low, high) = self.bounds(&repeat.count, (1, ANY_LENGTH), false);
        let count = match &repeat.ending {
            Ending::Counted => high,
            Ending::EndOfInput => format!("{low}..{high} until end"),
            Ending::Line(line) => format!("{low}..{high} until {}", quoted(line)),
        };
        let mut clauses = Vec::new();
        if repeat.is_cases {
            clauses.push("cases".to_owned());
        }
        if let Some((ends, properties)) = &repeat.graph {
            let mut words: Vec<&str> = ends.iter().map(name).collect();
            let is_tree = properties.contains("connected") && self.has_one_edge_fewer(ends[0], &repeat.count);
            words.extend(properties.iter().filter(|property| !is_tree || **property == "dag"));
            let kind = if is_tree && words.len() == 2 { "tree" } else { "graph" };
            if is_tree && kind == "graph" {
                words.push("connected");
            }
            clauses.push(format!("{kind}({})", words.join(", ")));
        }
        if !repeat.keys.is_empty() {
            clauses
                .push(format!("distinct({})", repeat.keys.iter().map(name).collect::<Vec<_>>().join(", ")));
        }
        let clauses = if clauses.is_empty() { String::new() } else { format!(" as {}", clauses.join(", ")) };
        format!("repeat {count}{clauses}:{}", if repeat.is_guessed { "  # the count is a guess" } else { "" })
    }

    fn has_one_edge_fewer(&self, end: FieldId, edges: &Range) -> bool {
        match self.outline.fields[end].range() {
            Some(Range { low: Some(Expr::Number(low)), high: Some(high) }) => {
                edges.high == Some(shifted(high.clone(), -low))
            }
            _ => false,
        }
    }

    /// Each item, and then each `require`.
    fn items(&mut self, items: &[Item]) -> (Vec<String>, Vec<String>) {
        let (mut written, mut conditions) = (Vec::new(), Vec::new());
        for (position, item) in items.iter().enumerate() {
            let id = match item {
                Item::Literal(text) => {
                    written.push(quoted(text));
                    continue;
                }
                Item::Continuation => continue,
                Item::Field(id) => *id,
            };
            let field = &self.outline.fields[id];
            written.push(self.field(field, position + 1 == items.len()));
            if field.is_operand() {
                self.visible.push(id);
            }
            let sayable = field
                .conditions
                .iter()
                .filter(|condition| self.can_say(condition, false) && !self.is_implied(condition));
            conditions.extend(sayable.map(|condition| format!("require {}", self.expression(condition))));
        }
        (written, conditions)
    }

    /// `u != v`, in a graph that can have no loop.
    fn is_implied(&self, condition: &Expr) -> bool {
        let graph = self.open.last().and_then(|repeat| self.outline.repeats[*repeat].graph.as_ref());
        graph.is_some_and(|([from, to], properties)| {
            let has_no_loop = properties.contains("simple") || properties.contains("dag");
            has_no_loop && *condition == binary(Operator::Unequal, Expr::Name(*from), Expr::Name(*to))
        })
    }

    fn field(&self, field: &Field, ends_line: bool) -> String {
        let name = &field.name;
        let count = field
            .count
            .as_ref()
            .map(|count| self.bounds(&Range::exactly(count.clone()), (0, ANY_LENGTH), false).1);
        let head = count.map_or_else(|| name.clone(), |count| format!("{name}[{count}]"));
        let mut written = match &field.domain {
            Domain::Numbers { range, decimals } => {
                let (low, high) = self.bounds(range, (-ANY_NUMBER, ANY_NUMBER), field.count.is_some());
                let decimals = if *decimals > 0 { format!(" decimals {decimals}") } else { String::new() };
                format!("{head} in {low}..{high}{decimals}")
            }
            Domain::Words(words) => {
                let are_numbers = words.iter().all(|word| is_integer(word));
                let members: Vec<String> =
                    words.iter().map(|word| if are_numbers { word.clone() } else { quoted(word) }).collect();
                format!("{head} in {{{}}}", members.join(", "))
            }
            Domain::Text(pieces) => {
                let pieces = pieces.iter().enumerate().map(|(number, piece)| {
                    let is_last = number + 1 == pieces.len();
                    let name = if is_last { name.clone() } else { piece_name(name, number + 1) };
                    self.piece(&name, piece, is_last && ends_line)
                });
                pieces.collect::<Vec<_>>().join(" ~ ")
            }
        };
        if let Some(total) = field.total.as_ref().filter(|total| self.can_say(total, false)) {
            written += &format!(" total {}", self.expression(total));
        }
        field.modifiers.iter().for_each(|modifier| written.extend([" ", modifier]));
        if let Some(source) = field.among {
            written.extend([" among ", &self.outline.fields[source].name]);
        }
        written
    }

    fn piece(&self, name: &str, piece: &Piece, ends_line: bool) -> String {
        let (mut low, high) = self.bounds(&piece.length, (1, ANY_LENGTH), false);
        if low == "0" && !ends_line {
            low = "1".into();
        }
        let length = if low != high {
            format!("[{low}..{high}]")
        } else if high == "1" {
            String::new()
        } else {
            format!("[{high}]")
        };
        format!(
            "{name}{length} of {}",
            quoted(&alphabet(piece.characters.as_ref().unwrap_or(&BTreeSet::new())))
        )
    }

    /// A bound that names what is out of sight gives way to the widest that it can be.
    fn bounds(&self, range: &Range, widest: (i128, i128), is_in_array: bool) -> (String, String) {
        let side = |bound: &Option<Expr>, pick: fn((i128, i128)) -> i128| match bound {
            Some(bound) if self.can_say(bound, is_in_array) => self.expression(bound),
            _ => {
                let extremes = bound.as_ref().and_then(|bound| self.outline.extremes(bound));
                self.expression(&Expr::Number(pick(extremes.unwrap_or(widest))))
            }
        };
        (side(&range.low, |(low, _)| low), side(&range.high, |(_, high)| high))
    }

    fn can_say(&self, expr: &Expr, is_in_array: bool) -> bool {
        let has_index = is_in_array || !self.open.is_empty();
        expr.names().iter().all(|id| self.visible.contains(id)) && (has_index || !expr.uses_index())
    }

    fn expression(&self, expr: &Expr) -> String {
        algebra::written(expr, &|id| match &self.outline.fields[id] {
            Field { name, domain: Domain::Text(_), .. } => format!("len({name})"),
            Field { name, .. } => name.clone(),
        })
    }
}

/// For each piece of a string but the last, which has the field's own name.
pub fn piece_name(name: &str, number: usize) -> String {
    format!("{name}_{number}")
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Lower case first, since the first character is the simplest, and `-` last, where it is no range.
fn alphabet(characters: &BTreeSet<char>) -> String {
    let mut runs: Vec<(char, char)> = Vec::new();
    for character in characters.iter().copied().filter(|character| *character != '-') {
        match runs.last_mut() {
            Some((_, last))
                if last.is_alphanumeric()
                    && character.is_alphanumeric()
                    && *last as u32 + 1 == character as u32 =>
            {
                *last = character;
            }
            _ => runs.push((character, character)),
        }
    }
    runs.sort_by_key(|(first, _)| (!first.is_lowercase(), !first.is_uppercase(), !first.is_numeric()));
    let written = runs.into_iter().map(|(first, last)| match last as u32 - first as u32 {
        0..3 => (first..=last).collect(),
        _ => format!("{first}-{last}"),
    });
    written.collect::<String>() + if characters.contains(&'-') { "-" } else { "" }
}

pub fn member(value: &str, domain: &Domain) -> String {
    if matches!(domain, Domain::Numbers { .. }) { value.into() } else { quoted(value) }
}
