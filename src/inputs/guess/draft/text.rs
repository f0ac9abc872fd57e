//! The bounds of words and strings.

use std::collections::BTreeSet;

use super::{Draft, top};
use crate::inputs::guess::table::{Column, ColumnId};
use crate::inputs::guess::write::{Piece, character_set, number, word_set};

/// The most words or lines that a draft lists.
const MAX_LISTED: usize = 100;

impl Draft<'_> {
    pub(super) fn text(&self, id: ColumnId) -> Piece {
        let outline = self.outline;
        let (column, name) = (&outline.table.columns[id], &outline.names[id]);
        let words: BTreeSet<&str> = column.tokens().collect();
        let mut guesses = vec![format!("the characters of {name}")];
        let characters = character_set(&alphabet(column));
        if let Some(size) = outline.roles[id].text_length {
            return Piece { text: format!("{name}[{}] of {characters}", outline.names[size]), guesses };
        }
        if column.array.is_some() || is_vocabulary(column, &words) {
            let text = format!("{} in {}", outline.head(id), word_set(&words));
            return Piece { text, guesses: vec![format!("the values of {name}")] };
        }
        let lengths = column.tokens().map(|token| token.chars().count() as i128);
        let (least, most) = (lengths.clone().min().unwrap_or(0), lengths.clone().max().unwrap_or(0));
        let is_fixed = least == most && (column.cells.len() > 2 || most == 1 || self.has_twin(id));
        let text = match most {
            1 if is_fixed => format!("{name} of {characters}"),
            _ if is_fixed => format!("{name}[{most}] of {characters}"),
            _ => {
                let (high, total) = (number(top(most, self.max_size())), self.total(id, lengths.sum()));
                format!("{name}[{}..{high}] of {characters}{total}", least.min(1))
            }
        };
        guesses.push(format!("the length of {name}"));
        Piece { text, guesses }
    }

    /// Whether another string is always as long as this one, which a spec cannot say but for one length.
    fn has_twin(&self, id: ColumnId) -> bool {
        let columns = &self.outline.table.columns;
        let lengths = |id: ColumnId| columns[id].tokens().map(str::len);
        let is_twin =
            |other: ColumnId| other != id && !columns[other].is_whole && lengths(other).eq(lengths(id));
        self.max_size().is_none() && (0..columns.len()).any(is_twin)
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
            seen.extend(class);
        }
    }
    // One letter would give the same few strings over and over.
    match seen.first().copied() {
        None => seen.extend(['a', 'b']),
        Some(only @ ('a'..='y' | 'A'..='Y' | '0')) if seen.len() == 1 => {
            seen.extend(char::from_u32(only as u32 + 1))
        }
        Some(_) => {}
    }
    seen
}
