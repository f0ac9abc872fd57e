//! The bounds of words and strings.

use std::collections::BTreeSet;

use super::Draft;
use super::pattern::pattern;
use crate::inputs::guess::table::{Column, ColumnId};
use crate::inputs::guess::write::{Piece, character_set, joined, number, word_set};

/// The most words or lines that a draft lists.
const MAX_LISTED: usize = 100;

impl Draft<'_> {
    pub(super) fn text(&self, id: ColumnId) -> Piece {
        let outline = self.outline;
        let (column, name) = (&outline.table.columns[id], &outline.names[id]);
        let words: BTreeSet<&str> = column.tokens().collect();
        let mut guesses = vec![format!("the characters of {name}")];
        let characters = character_set(&alphabet(column));
        let cells = || self.symmetry(id).unwrap_or_else(|| self.landmarks(id));
        if let Some(size) = outline.roles[id].text_length {
            let field = Piece { text: format!("{name}[{}] of {characters}", outline.names[size]), guesses };
            return joined([field, cells()], "");
        }
        if column.array.is_some() || is_vocabulary(column, &words) {
            let text = format!("{} in {}", outline.head(id), word_set(&words));
            let field = Piece { text, guesses: vec![format!("the values of {name}")] };
            return if column.array.is_some() { joined([field, cells()], "") } else { field };
        }
        let is_named = outline
            .roles
            .iter()
            .flat_map(|role| [role.ceiling, role.floor])
            .flatten()
            .any(|limit| limit.column == id);
        if !is_named && let Some(text) = pattern(column, name) {
            return Piece { text, guesses: vec![format!("the pattern of {name}")] };
        }
        let span = self.spans[id];
        if !is_named && let Some(text) = self.with_first_apart(id) {
            return Piece { text, guesses };
        }
        let (length, rules) = match self.twin(id) {
            _ if (span.low, span.high) == (1, 1) => Default::default(),
            Some(twin) => (format!("[{}]", self.measure(twin)), Piece::default()),
            None if span.low == span.high => (format!("[{}]", span.high), cells()),
            None => (format!("[{}]", self.range(id).text), self.total(id, column.measures().sum()).into()),
        };
        guesses.push(format!("the length of {name}"));
        joined([Piece { text: format!("{name}{length} of {characters}"), guesses }, rules], "")
    }

    /// A number that is too long to be read as one has no leading zero, and a sentence has no leading space.
    fn with_first_apart(&self, id: ColumnId) -> Option<String> {
        let (column, name, span) = (&self.outline.table.columns[id], &self.outline.names[id], self.spans[id]);
        let mut characters = alphabet(column);
        let rest = character_set(&characters);
        let never_first = if characters.iter().all(char::is_ascii_digit) { '0' } else { ' ' };
        let applies = characters.remove(&never_first)
            && !column.tokens().any(|token| token.starts_with(never_first))
            && (1..span.high).contains(&span.low)
            && self.seen(id).high > 3
            && self.twin(id).is_none();
        applies.then(|| {
            let (first, total) = (character_set(&characters), self.total(id, column.measures().sum()));
            format!(
                "{name}_1 of {first} ~ {name}_2[{}..{}] of {rest}{total}",
                span.low - 1,
                number(span.high - 1)
            )
        })
    }

    /// An earlier string that is always as long as this one.
    fn twin(&self, id: ColumnId) -> Option<ColumnId> {
        let table = self.outline.table;
        let column = &table.columns[id];
        (0..id).find(|other| {
            let earlier = &table.columns[*other];
            let is_in_view = column.line.contains(other) || column.follows(earlier);
            let is_string = earlier.is_string()
                && !is_vocabulary(earlier, &earlier.tokens().collect())
                && pattern(earlier, "").is_none();
            is_in_view && is_string && table.always(id, *other, |length, other| length == other)
        })
    }

    /// Lines of numbers that nothing counts. Drawn as text, they would not be numbers.
    pub(super) fn unexplained_lines(&self, id: ColumnId) -> Option<Vec<&str>> {
        let column = &self.outline.table.columns[id];
        let lines: BTreeSet<&str> = column.tokens().collect();
        let has_digit =
            column.tokens().any(|line| line.contains(|character: char| character.is_ascii_digit()));
        // Two such lines in a row would be read as the forms of one.
        let is_apart = column.is_row || lines.len() == 1;
        let is_listed = column.is_free && has_digit && is_apart && lines.len() <= MAX_LISTED;
        (is_listed && self.outline.roles[id].text_length.is_none()).then(|| lines.into_iter().collect())
    }
}

/// Whether the tokens are commands, or follow a pattern like `12:30` that a set of characters would lose.
fn is_vocabulary(column: &Column<'_>, words: &BTreeSet<&str>) -> bool {
    let has_pattern = |word: &&str| {
        word.contains(|character: char| character.is_ascii_digit())
            && !word.bytes().all(|byte| byte.is_ascii_digit())
    };
    let is_word = |word: &&str| word.len() > 1 && word.chars().all(char::is_alphabetic);
    let recur = words.len() <= 6 && words.len() * 2 <= column.cells.len() && words.iter().all(is_word);
    !column.is_free
        && words.len() <= MAX_LISTED
        && (recur || words.len() > 1 && words.iter().all(has_pattern))
}

/// The characters seen, and all the letters or digits if many of them were.
fn alphabet(column: &Column<'_>) -> BTreeSet<char> {
    let mut seen: BTreeSet<char> = column.tokens().flat_map(str::chars).collect();
    for (class, many) in [('a'..='z', 14), ('A'..='Z', 14), ('0'..='9', 7)] {
        if seen.range(class.clone()).count() >= many {
            let within = seen.range(class);
            let run = within.clone().next().zip(within.last()).map(|(first, last)| *first..=*last);
            seen.extend(run.into_iter().flatten());
        }
    }
    // One letter would give the same few strings over and over.
    match seen.first().copied() {
        None => seen.extend(['a', 'b']),
        Some(only @ ('a'..='y' | 'A'..='Y' | '0'))
            if seen.len() == 1 && column.measures().any(|length| length > 1) =>
        {
            seen.extend(char::from_u32(only as u32 + 1))
        }
        Some(_) => {}
    }
    seen
}
