//! Writes a table as the text of a spec. A [`Describe`] gives the bounds.

use std::collections::BTreeSet;
use std::ops::Range;

use super::layout::{Count, Formula, Length};
use super::names::names;
use super::roles::{Index, IndexKind, Role};
use super::table::{ColumnId, Item, Table};

/// A piece of a spec, and which parts of it are guesses.
#[derive(Default)]
pub struct Piece {
    pub text: String,
    pub guesses: Vec<String>,
}

impl From<String> for Piece {
    fn from(text: String) -> Self {
        Self { text, guesses: Vec::new() }
    }
}

pub trait Describe {
    /// One field, from its name to its modifiers.
    fn field(&self, id: ColumnId) -> Piece;
    /// How many rows a repeat with no count may have. `first` is its first column.
    fn open_count(&self, first: Option<ColumnId>) -> Piece;
    /// What follows `as`, for rows that start at this column.
    fn clause(&self, id: ColumnId) -> Option<Piece>;
    /// The lines that replace a free line, if it is not to be described as text.
    fn literal_lines(&self, _: ColumnId) -> Option<Vec<&str>> {
        None
    }
    /// The conditions that follow a line.
    fn conditions(&self, _: Range<ColumnId>) -> Vec<Piece> {
        Vec::new()
    }
}

pub struct Outline<'a> {
    pub table: &'a Table<'a>,
    pub roles: Vec<Role>,
    pub names: Vec<String>,
}

impl<'a> Outline<'a> {
    pub fn new(table: &'a Table<'a>, roles: Vec<Role>) -> Self {
        Self { table, names: names(table, &roles), roles }
    }

    pub fn write(&self, describe: &impl Describe) -> String {
        let mut text = String::new();
        for line in self.block(&self.table.items, describe) {
            text += &line.text;
            if !line.guesses.is_empty() {
                text += &format!("  # guessed: {}", line.guesses.join(", "));
            }
            text.push('\n');
        }
        text
    }

    /// The name, with the length if it is an array.
    pub fn head(&self, id: ColumnId) -> String {
        match self.table.columns[id].array {
            Some(length) => format!("{}[{}]", self.names[id], self.length(length)),
            None => self.names[id].clone(),
        }
    }

    /// The lowest and the highest.
    pub fn index_bounds(&self, index: Index) -> (String, String) {
        let top = if index.kind == IndexKind::Parent { "index" } else { &self.names[index.size] };
        (index.first.to_string(), if index.first == 0 { format!("{top}-1") } else { top.into() })
    }

    pub fn length(&self, length: Length) -> String {
        let (place, formula) = match length {
            Length::Fixed(length) => return length.to_string(),
            Length::Index => return "index".into(),
            Length::Of(place, formula) => (place, formula),
        };
        let size = self.table.column_at(place).map_or("", |id| &self.names[id]);
        match formula {
            Formula::Same => size.into(),
            Formula::OneLess => format!("{size}-1"),
            Formula::OneMore => format!("{size}+1"),
            Formula::Twice => format!("2*{size}"),
            Formula::Squared => format!("{size}*{size}"),
            Formula::TwoLess => format!("{size}-2"),
            Formula::TwiceLessOne => format!("2*{size}-1"),
            Formula::TwicePlusOne => format!("2*{size}+1"),
            Formula::Pairs => format!("{size}*({size}-1)/2"),
            Formula::RowsAfter => format!("{size}-index"),
            Formula::RowsLeft => format!("{size}-index+1"),
        }
    }

    fn block(&self, items: &[Item<'_>], describe: &impl Describe) -> Vec<Piece> {
        let mut lines = Vec::new();
        for item in items {
            match item {
                Item::Line(ids) if ids.is_empty() => lines.push(quoted("").into()),
                Item::Line(ids) => match describe.literal_lines(ids.start) {
                    Some(texts) => lines.extend(texts.iter().map(|text| Piece {
                        text: format!("| {}", quoted(text)),
                        guesses: vec!["a sample's line, since nothing in it was understood".into()],
                    })),
                    None => {
                        lines.push(joined(ids.clone().map(|id| describe.field(id)), ", "));
                        lines.extend(requirements(ids.clone(), describe));
                    }
                },
                Item::Tagged(forms) => lines.extend(forms.iter().map(|(tag, ids)| {
                    let tag = Piece::from(format!("| {}", quoted(tag)));
                    let fields = ids.clone().map(|id| describe.field(id));
                    joined([tag].into_iter().chain(fields).chain(requirements(ids.clone(), describe)), ", ")
                })),
                Item::Repeat(count, body) => lines.extend(self.repeat(count, body, describe)),
            }
        }
        lines
    }

    fn repeat(&self, count: &Count, body: &[Item<'_>], describe: &impl Describe) -> Vec<Piece> {
        let first = first_column(body);
        let mut head = vec![Piece::from("repeat".to_owned())];
        match count {
            Count::Exactly(length) => head.push(self.length(*length).into()),
            Count::UntilEnd => head.extend([describe.open_count(first), "until end".to_owned().into()]),
            Count::Until(line) => {
                head.extend([describe.open_count(first), format!("until {}", quoted(line)).into()])
            }
        }
        if let (Some(clause), [Item::Line(_)]) = (first.and_then(|first| describe.clause(first)), body) {
            head.extend(["as".to_owned().into(), clause]);
        }
        let mut head = joined(head, " ");
        head.text.push(':');
        let mut lines = self.block(body, describe);
        if matches!(&lines[..], [line] if !line.text.starts_with('|')) {
            return vec![joined([head, lines.remove(0)], " ")];
        }
        lines.iter_mut().for_each(|line| line.text.insert_str(0, "  "));
        lines.insert(0, head);
        lines
    }
}

fn requirements(line: Range<ColumnId>, describe: &impl Describe) -> impl Iterator<Item = Piece> {
    describe
        .conditions(line)
        .into_iter()
        .map(|condition| joined(["require".to_owned().into(), condition], " "))
}

fn first_column(items: &[Item<'_>]) -> Option<ColumnId> {
    items.iter().find_map(|item| match item {
        Item::Line(ids) => ids.clone().next(),
        Item::Tagged(forms) => forms.iter().find_map(|(_, ids)| ids.clone().next()),
        Item::Repeat(_, body) => first_column(body),
    })
}

pub fn joined(pieces: impl IntoIterator<Item = Piece>, separator: &str) -> Piece {
    let (texts, guesses): (Vec<_>, Vec<_>) =
        pieces.into_iter().map(|piece| (piece.text, piece.guesses)).unzip();
    Piece { text: texts.join(separator), guesses: guesses.concat() }
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// `{"a", "b"}`
pub fn word_set(words: &BTreeSet<&str>) -> String {
    format!("{{{}}}", words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(", "))
}

/// In quotes, with runs as ranges. Letters come first, since the first is what shrinking prefers, and `-`
/// last, where it is no range.
pub fn character_set(characters: &BTreeSet<char>) -> String {
    let mut sorted: Vec<char> = characters.iter().copied().collect();
    sorted.sort_by_key(|character| (*character == '-', *character == ' ', !character.is_alphabetic()));
    let is_next = |before: &char, after: &char| {
        before.is_alphanumeric() && after.is_alphanumeric() && *before as u32 + 1 == *after as u32
    };
    let runs = sorted.chunk_by(is_next).map(|run| match run {
        [first, _, _, .., last] => format!("{first}-{last}"),
        short => short.iter().collect(),
    });
    quoted(&runs.collect::<String>())
}

/// `200000` as `2e5`.
pub fn number(value: i128) -> String {
    let plain = value.to_string();
    let digits = plain.trim_end_matches('0');
    match plain.len() - digits.len() {
        zeros @ 4.. => format!("{digits}e{zeros}"),
        _ => plain,
    }
}
