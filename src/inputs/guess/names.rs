//! The names that a statement would use.

use super::roles::{IndexKind, Role};
use super::table::{ColumnId, Table};

/// One for each column. No two that are visible together are the same.
pub fn names(table: &Table<'_>, roles: &[Role]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for (id, column) in table.columns.iter().enumerate() {
        // A name lasts to the end of its block, and a tagged line's to the end of its form.
        let is_visible = |other: &ColumnId| {
            let earlier = &table.columns[*other];
            *other >= column.line.start || !earlier.is_tagged && column.counts.starts_with(&earlier.counts)
        };
        let is_free = |name: &String| (0..id).filter(is_visible).all(|other| names[other] != *name);
        let wanted = wanted(table, roles, id);
        let numbered = (2..).map(|number| format!("{}{number}", wanted[0]));
        let name = wanted.iter().map(|name| name.to_string()).chain(numbered).find(is_free);
        names.push(name.unwrap_or_default());
    }
    names
}

fn wanted(table: &Table<'_>, roles: &[Role], id: ColumnId) -> &'static [&'static str] {
    let (column, role) = (&table.columns[id], roles[id]);
    let before = if id > column.line.start { roles[id - 1] } else { Role::default() };
    let after = if id + 1 < column.line.end { roles[id + 1] } else { Role::default() };
    let kind = role.index.map(|index| index.kind);
    let is_row = !column.counts.is_empty() && (column.is_row || column.is_tagged);
    match () {
        () if counts_cases(table, id) => &["t"],
        () if table.rows_of(id).any(|row| table.columns[row].is_tagged) => &["q"],
        () if role.is_size && is_row => &["k"],
        () if role.is_size => &["n", "m", "k", "q"],
        () if column.is_free => &["line"],
        () if is_row && column.line.len() == 1 && column.array.is_some() => &["row"],
        () if role.text_length.is_some() || !column.is_whole && !column.is_decimal() => &["s", "word"],
        () if matches!(kind, Some(IndexKind::Permutation | IndexKind::Parent)) => &["p", "q"],
        () if column.array.is_some() || is_row && column.line.len() == 1 && !column.is_tagged => {
            &["a", "b", "c", "d"]
        }
        () if role.shape.is_some() => &["u"],
        () if before.shape.is_some() => &["v"],
        () if column.line.clone().any(|other| roles[other].shape.is_some()) => &["w", "c"],
        () if is_row && role.rise.is_none() && after.rise.is_some() => &["l"],
        () if is_row && role.rise.is_some() => &["r", "x", "y"],
        () if is_row && kind == Some(IndexKind::Position) => &["i", "j"],
        () if is_row => &["x", "y", "z", "w"],
        () if roles.iter().any(|role| role.is_size)
            && column.visible.iter().any(|size| roles[*size].is_size && !counts_cases(table, *size)) =>
        {
            &["k", "x", "y", "z"]
        }
        () if column.line.len() == 1 && !roles[id..].iter().any(|role| role.is_size) => &["n", "m", "k"],
        () => &["a", "b", "c", "d", "e", "f"],
    }
}

/// Whether it stands alone on the first line, and counts cases of several lines.
pub fn counts_cases(table: &Table<'_>, id: ColumnId) -> bool {
    id == 0 && table.items.len() == 2 && table.columns[0].line.len() == 1 && {
        let mut rows = table.rows_of(id).map(|row| &table.columns[row]);
        rows.any(|row| !row.is_row && !row.is_tagged || row.counts.len() > 1)
    }
}
