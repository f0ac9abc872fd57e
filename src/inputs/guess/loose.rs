//! Bounds for shrinking: as wide as can be, since a validator has the last word on every edit.

use std::collections::BTreeSet;

use super::table::ColumnId;
use super::write::{Describe, Outline, Piece, character_set, word_set};

/// A spec's line has room for about this many words.
const MAX_WORDS: usize = 400;

pub struct Loose<'a>(pub &'a Outline<'a>);

impl Describe for Loose<'_> {
    fn field(&self, id: ColumnId) -> Piece {
        let outline = self.0;
        let (column, role, head) = (&outline.table.columns[id], outline.roles[id], outline.head(id));
        let characters = || {
            let seen: BTreeSet<char> = column.tokens().flat_map(str::chars).collect();
            if seen.is_empty() { "\"a\"".into() } else { character_set(&seen) }
        };
        let text = match (role.text_length, role.index) {
            (Some(size), _) => format!("{head}[{}] of {}", outline.names[size], characters()),
            (_, Some(index)) => {
                let (low, high) = outline.index_bounds(index);
                format!("{head} in {low}..{high}{}", if role.order.is_distinct { " distinct" } else { "" })
            }
            _ if column.is_whole => format!("{head} in -1e30..1e30"),
            _ if column.array.is_some() => {
                let words: BTreeSet<&str> = column.tokens().collect();
                format!("{head} in {}", word_set(&words.into_iter().take(MAX_WORDS).collect()))
            }
            _ => format!("{head}[{}..1e7] of {}", u8::from(!column.is_free), characters()),
        };
        text.into()
    }

    fn open_count(&self, _: Option<ColumnId>) -> Piece {
        "0..1e7".to_owned().into()
    }

    fn clause(&self, id: ColumnId) -> Option<Piece> {
        let kind = if self.0.roles[id].shape?.is_tree { "tree" } else { "graph" };
        Some(format!("{kind}({}, {})", self.0.names[id], self.0.names[id + 1]).into())
    }
}
