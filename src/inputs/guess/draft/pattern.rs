//! Strings that are made of the same parts in every sample, like `e4`, `12:30` or a name with a capital.

use std::collections::BTreeSet;

use crate::inputs::guess::table::Column;
use crate::inputs::guess::write::character_set;

const MAX_PARTS: usize = 7;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Lower,
    Upper,
    Digit,
    Mark(char),
}

fn class(character: char) -> Class {
    match character {
        'a'..='z' => Class::Lower,
        'A'..='Z' => Class::Upper,
        '0'..='9' => Class::Digit,
        mark => Class::Mark(mark),
    }
}

/// The runs of one class.
fn parts(token: &str) -> Vec<Vec<char>> {
    let characters: Vec<char> = token.chars().collect();
    characters.chunk_by(|before, after| class(*before) == class(*after)).map(<[char]>::to_vec).collect()
}

/// Fields that `~` joins, if the strings have several parts and agree in them.
pub fn pattern(column: &Column<'_>, name: &str) -> Option<String> {
    let strings: Vec<Vec<Vec<char>>> = column.tokens().map(parts).collect();
    let classes = |parts: &[Vec<char>]| parts.iter().map(|part| class(part[0])).collect::<Vec<_>>();
    let shared = classes(strings.first()?);
    let is_plain = |class: &Class| !matches!(class, Class::Mark(mark) if !":-./ ".contains(*mark));
    if !(2..=MAX_PARTS).contains(&shared.len())
        || shared.iter().all(|class| matches!(class, Class::Mark(_)))
        || strings.len() == 1 && !shared.iter().all(is_plain)
        || strings.iter().any(|parts| classes(parts) != shared)
    {
        return None;
    }
    let fields = (0..shared.len()).map(|position| {
        let runs = strings.iter().map(|parts| &parts[position]);
        let characters: BTreeSet<char> = runs.clone().flatten().copied().collect();
        let lengths = runs.map(Vec::len);
        let length = match (lengths.clone().min().unwrap_or(1), lengths.max().unwrap_or(1)) {
            (_, 1) => String::new(),
            (least, most) if least == most && shared[position] != Class::Lower => format!("[{most}]"),
            (least, most) => format!("[{}..{most}]", least.min(2).min(most - 1)),
        };
        format!("{name}_{}{length} of {}", position + 1, character_set(&characters))
    });
    Some(fields.collect::<Vec<_>>().join(" ~ "))
}
