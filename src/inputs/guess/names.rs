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
    if counts_cases(table, id) {
        &["t"]
    } else if table.rows_of(id).any(|row| table.columns[row].is_tagged) {
        &["q"]
    } else if role.is_size && is_row {
        &["k"]
    } else if role.is_size {
        &["n", "m", "k", "q"]
    } else if column.is_free {
        &["line"]
    } else if is_row && column.line.len() == 1 && column.array.is_some() {
        &["row"]
    } else if role.text_length.is_some() || !column.is_whole && !column.is_decimal() {
        &["s", "word"]
    } else if matches!(kind, Some(IndexKind::Permutation | IndexKind::Parent)) {
        &["p", "q"]
    } else if column.array.is_some() || is_row && column.line.len() == 1 && !column.is_tagged {
        &["a", "b", "c", "d"]
    } else if role.shape.is_some() {
        &["u"]
    } else if before.shape.is_some() {
        &["v"]
    } else if column.line.clone().any(|other| roles[other].shape.is_some()) {
        &["w", "c"]
    } else if is_row && role.rise.is_none() && after.rise.is_some() {
        &["l"]
    } else if is_row && role.rise.is_some() {
        &["r", "x", "y"]
    } else if is_row && kind == Some(IndexKind::Position) {
        &["i", "j"]
    } else if is_row {
        &["x", "y", "z", "w"]
    } else if roles.iter().any(|role| role.is_size)
        && column.visible.iter().any(|size| roles[*size].is_size && !counts_cases(table, *size))
    {
        &["k", "x", "y", "z"]
    } else if column.line.len() == 1 && !roles[id..].iter().any(|role| role.is_size) {
        &["n", "m", "k"]
    } else {
        &["a", "b", "c", "d", "e", "f"]
    }
}

/// Whether it stands alone on the first line, and counts cases of several lines.
pub fn counts_cases(table: &Table<'_>, id: ColumnId) -> bool {
    id == 0 && table.items.len() == 2 && table.columns[0].line.len() == 1 && {
        let mut rows = table.rows_of(id).map(|row| &table.columns[row]);
        rows.any(|row| !row.is_row && !row.is_tagged || row.counts.len() > 1)
    }
}
