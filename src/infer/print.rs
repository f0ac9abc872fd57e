//! The one printer: writes an outline as the text of a spec, leaving out what the language cannot say.

use std::cell::Cell;
use std::collections::BTreeSet;

use super::algebra::{self, binary};
use super::outline::{
    Domain, Ending, Field, Item, Origin, Outline, Part, Piece, Range, is_integer, piece_name,
};
use super::rules::Rule;
use crate::inputs::{Expr, FieldId, Operator, Random, Scale, Spec};

/// These stand for bounds that are not known, until the small inputs have been read.
const ANY_NUMBER: i128 = 10_i128.pow(19);
const ANY_LENGTH: i128 = 10_000_000;
const SURE: [(Origin, &str); 3] =
    [(Origin::Statement, "the statement"), (Origin::Validator, "the validator"), (Origin::Flag, "a flag")];
const DOUBTFUL: [(Origin, &str); 2] =
    [(Origin::Samples, "guessed"), (Origin::MadeUp, "made up by the validator")];

struct Writer<'a> {
    outline: &'a Outline,
    text: String,
    /// The fields that an expression can name here.
    visible: Vec<FieldId>,
    /// All the fields so far, of which the rest can be named as lists.
    passed: BTreeSet<FieldId>,
    /// The conditions that wait for rows to end.
    waiting: Vec<&'a Expr>,
    /// The repeats that are open.
    open: Vec<usize>,
    /// How many bounds and conditions could not be written.
    left_out: Cell<usize>,
}

impl Outline {
    pub fn text(&self) -> String {
        self.written().text
    }

    /// How many of its bounds and conditions name what a spec cannot name there.
    pub fn left_out(&self) -> usize {
        self.written().left_out.get()
    }

    fn written(&self) -> Writer<'_> {
        let mut writer = Writer {
            outline: self,
            text: String::new(),
            visible: Vec::new(),
            passed: BTreeSet::new(),
            waiting: Vec::new(),
            open: Vec::new(),
            left_out: Cell::new(0),
        };
        if self.is_partial {
            writer.line("# The validator also allows inputs of other forms.");
        }
        writer.block(&self.body);
        if !self.arguments.is_empty() {
            writer.line(&format!("arguments {}", self.arguments.join(", ")));
        }
        writer
    }

    /// Rules that each hold may together leave nothing to draw.
    pub fn can_be_drawn(&self) -> bool {
        let draws = |spec: Spec| {
            (0..4).all(|seed| spec.generate(&mut Random::new(seed, 0), Scale::Size(1 + 3 * seed)).is_ok())
        };
        self.spec_fitting(&[]).is_some_and(draws)
    }

    /// `None` if it has rules that a spec cannot say together, or an input breaks it.
    pub fn spec_fitting(&self, inputs: &[&str]) -> Option<Spec> {
        let spec = Spec::parse(&self.text(), "").ok()?;
        inputs.iter().all(|input| spec.validate(input.as_bytes()).is_ok()).then_some(spec)
    }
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
                    self.line(&self.heading(*repeat, body));
                    self.open.push(*repeat);
                    self.block(body);
                    self.open.pop();
                    self.visible.truncate(outer);
                }
            }
            if self.open.iter().all(|rows| self.outline.repeats[*rows].is_cases) {
                for condition in std::mem::take(&mut self.waiting) {
                    if self.can_say(condition, false) {
                        self.line(&format!("require {}", self.expression(condition)));
                    }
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

    /// Says where a line's bounds and rules are from, and which of them the statement may not have.
    fn remark(&self, items: &[Item]) -> String {
        let fields = || items.iter().filter_map(Item::field).map(|id| &self.outline.fields[id]);
        let of = |(wanted, label): (Origin, &str)| {
            let parts = fields().flat_map(|field| {
                let sides =
                    field.range().map(|range| [range.low_origin == wanted, range.high_origin == wanted]);
                let bounds = match sides {
                    None | Some([false, false]) => None,
                    _ if field.is_text() => Some("the length of"),
                    Some([true, true]) => Some("the bounds of"),
                    Some([is_low, _]) => Some(if is_low { "the least" } else { "the greatest" }),
                };
                let rules = field.rules.iter().filter(move |(_, origin)| *origin == wanted);
                let rules = rules.map(|(rule, _)| self.summary(field, rule));
                bounds.map(|bounds| format!("{bounds} {}", field.name)).into_iter().chain(rules)
            });
            let parts = parts.collect::<Vec<_>>().join(", ");
            (!parts.is_empty()).then(|| format!("  # {label}: {parts}"))
        };
        let sure = SURE.into_iter().filter(|origin| self.outline.shows_origins && of(*origin).is_some());
        let sure: Vec<&str> = sure.map(|(_, label)| label).collect();
        let sure = (!sure.is_empty()).then(|| format!("  # from {}", sure.join(" and ")));
        sure.into_iter().chain(DOUBTFUL.into_iter().filter_map(of)).collect()
    }

    fn summary(&self, field: &Field, rule: &Rule) -> String {
        match rule {
            Rule::Modifier(text) => text.clone(),
            Rule::Edges(_, property) => (*property).into(),
            Rule::Keys(_) => "distinct rows".into(),
            Rule::Holds(condition) | Rule::Overall(condition) => self.expression(condition),
            Rule::Total(_) => format!("the total of {}", field.name),
            Rule::Characters(_) => format!("the characters of {}", field.name),
            _ => format!("the values of {}", field.name),
        }
    }

    fn heading(&self, repeat: usize, body: &[Part]) -> String {
        let repeat = &self.outline.repeats[repeat];
        let names =
            |ids: &[FieldId]| ids.iter().map(|id| self.outline.fields[*id].name.as_str()).collect::<Vec<_>>();
        let (low, high) = self.bounds(&repeat.count, (1, ANY_LENGTH), false);
        let count = match &repeat.ending {
            Ending::Counted => high,
            Ending::EndOfInput => format!("{low}..{high} until end"),
            Ending::Line(line) => format!("{low}..{high} until {}", quoted(line)),
        };
        let (mut ends, mut properties, mut keys) = (None, Vec::new(), None);
        let lines =
            body.iter().filter_map(|part| if let Part::Line(forms) = part { Some(forms) } else { None });
        for id in lines.flatten().flatten().filter_map(Item::field) {
            for (rule, _) in &self.outline.fields[id].rules {
                match rule {
                    Rule::Edges(from, property) if *ends.get_or_insert([*from, id]) == [*from, id] => {
                        properties.push(*property)
                    }
                    Rule::Keys(ids) if keys.is_none_or(|known: &[FieldId]| ids.len() < known.len()) => {
                        keys = Some(ids)
                    }
                    _ => {}
                }
            }
        }
        let graph = ends.map(|ends| {
            let is_tree = properties.contains(&"connected") && self.outline.has_edges_of_tree(ends);
            match is_tree && !properties.contains(&"dag") {
                true => format!("tree({})", names(&ends).join(", ")),
                false => format!("graph({})", [names(&ends), properties].concat().join(", ")),
            }
        });
        let keys = keys.map(|keys| format!("distinct({})", names(keys).join(", ")));
        let clauses: Vec<String> =
            [repeat.is_cases.then(|| "cases".into()), graph, keys].into_iter().flatten().collect();
        let clauses = if clauses.is_empty() { String::new() } else { format!(" as {}", clauses.join(", ")) };
        let doubt = DOUBTFUL.into_iter().find(|(origin, _)| *origin == repeat.count.high_origin);
        let remark = doubt.map(|(_, label)| format!("  # {label}: the number of rows")).unwrap_or_default();
        format!("repeat {count}{clauses}:{remark}")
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
            let outline = self.outline;
            let field = &outline.fields[id];
            written.push(self.field(field, position + 1 == items.len()));
            if field.is_operand() {
                self.visible.push(id);
            }
            self.passed.insert(id);
            for (rule, _) in &field.rules {
                if let Rule::Overall(condition) = rule {
                    self.waiting.push(condition);
                }
                if let Rule::Holds(condition) = rule
                    && self.can_say(condition, false)
                    && !self.is_implied(condition, id)
                {
                    conditions.push(format!("require {}", self.expression(condition)));
                }
            }
        }
        (written, conditions)
    }

    /// `u != v`, in a graph that can have no loop.
    fn is_implied(&self, condition: &Expr, to: FieldId) -> bool {
        self.outline.fields[to].rules.iter().any(|(rule, _)| {
            matches!(rule, Rule::Edges(from, "simple" | "dag")
                if *condition == binary(Operator::Unequal, Expr::Name(*from), Expr::Name(to)))
        })
    }

    fn field(&self, field: &Field, ends_line: bool) -> String {
        let name = &field.name;
        let count = field
            .count
            .as_ref()
            .map(|count| self.bounds(&Range::exactly(count.clone()), (0, ANY_LENGTH), false).1);
        let head = count.map_or_else(|| name.clone(), |count| format!("{name}[{count}]"));
        let source = field.rules.iter().rev().find_map(|(rule, _)| match rule {
            Rule::Among(id) => Some(&self.outline.fields[*id]),
            _ => None,
        });
        // It is written as the strings that it is among are.
        let mut written = match &source.filter(|_| field.is_text()).unwrap_or(field).domain {
            Domain::Numbers { range, decimals } => {
                let (low, high) = self.bounds(range, (-ANY_NUMBER, ANY_NUMBER), field.count.is_some());
                let decimals = if *decimals > 0 { format!(" decimals {decimals}") } else { String::new() };
                let above = if range.is_open[0] { " above" } else { "" };
                let below = if range.is_open[1] { " below" } else { "" };
                format!("{head} in {low}..{high}{decimals}{above}{below}")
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
        if let Some((total, _)) = field.total().filter(|(total, _)| self.can_say(total, false)) {
            written += &format!(" total {}", self.expression(total));
        }
        for (rule, _) in &field.rules {
            if let Rule::Modifier(modifier) = rule {
                written.extend([" ", modifier]);
            }
        }
        written.extend(source.into_iter().flat_map(|source| [" among ", &source.name]));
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
        let is_out_of_sight = |part: &Expr| match part {
            Expr::Name(id) => !self.visible.contains(id),
            Expr::At(id, _) => {
                !self.passed.contains(id)
                    || (self.visible.contains(id) && !self.outline.fields[*id].is_text())
            }
            _ => false,
        };
        let can_say = !expr.has(&is_out_of_sight) && (has_index || !expr.uses_index());
        self.left_out.set(self.left_out.get() + usize::from(!can_say));
        can_say
    }

    fn expression(&self, expr: &Expr) -> String {
        algebra::written(expr, &self.outline.fields)
    }
}

pub fn quoted(text: &str) -> String {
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
