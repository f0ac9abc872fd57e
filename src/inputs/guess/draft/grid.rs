//! Rules for the rows of a map or a matrix, taken together.

use std::collections::{BTreeMap, BTreeSet};

use super::Draft;
use crate::inputs::guess::table::{Cell, ColumnId};
use crate::inputs::guess::write::{Piece, quoted};

/// A map has a start, a goal and little else that comes once.
const MAX_LANDMARKS: usize = 4;

impl Draft<'_> {
    /// The modifiers of a field whose cells are characters, words or a few small numbers.
    pub(super) fn landmarks(&self, id: ColumnId) -> Piece {
        let grids = self.grids(id);
        let cells = || grids.iter().flatten().flatten().copied();
        let kinds: BTreeSet<&str> = cells().collect();
        let mut once = kinds.clone();
        for grid in &grids {
            let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
            grid.iter().flatten().for_each(|cell| *counts.entry(cell).or_default() += 1);
            once.retain(|cell| counts.get(cell) == Some(&1));
        }
        // In a word, most letters come once.
        let is_map = cells().count() >= kinds.len() * 2 && once.len() < kinds.len();
        if !is_map || once.len() > MAX_LANDMARKS {
            return Piece::default();
        }
        let written = |cell: &str| if self.is_numbers(id) { cell.to_owned() } else { quoted(cell) };
        let rules: Vec<String> = once.into_iter().map(|cell| format!("once {}", written(cell))).collect();
        modifiers(rules)
    }

    /// The modifiers of a square that mirrors itself, or has one value all down its diagonal.
    pub(super) fn symmetry(&self, id: ColumnId) -> Option<Piece> {
        let column = &self.outline.table.columns[id];
        let side = column.counts.last()?.length()?;
        let width = self.outline.roles[id].text_length.or_else(|| self.outline.table.size_of(column.array?));
        let grids = self.grids(id);
        let is_square = |grid: &Vec<Vec<&str>>| grid.iter().all(|row| row.len() == grid.len());
        let is_telling = |grid: &Vec<Vec<&str>>| grid.len() >= 3;
        if width != self.outline.table.size_of(side)
            || !grids.iter().all(is_square)
            || !grids.iter().any(is_telling)
        {
            return None;
        }
        let is_mirrored = |grid: &Vec<Vec<&str>>| {
            (0..grid.len()).all(|row| (0..row).all(|column| grid[row][column] == grid[column][row]))
        };
        let corner = grids[0][0][0];
        let is_steady = |grid: &Vec<Vec<&str>>| (0..grid.len()).all(|row| grid[row][row] == corner);
        let mut rules = Vec::new();
        if grids.iter().all(is_steady) && corner.chars().all(char::is_alphanumeric) {
            rules.push(format!(
                "diagonal {}",
                if self.is_numbers(id) { corner.to_owned() } else { quoted(corner) }
            ));
        }
        // A picture is often symmetric by chance, and then its diagonal varies.
        if grids.iter().all(is_mirrored) && !rules.is_empty() {
            rules.insert(0, "symmetric".into());
        }
        (!rules.is_empty()).then(|| modifiers(rules))
    }

    fn is_numbers(&self, id: ColumnId) -> bool {
        self.outline.table.columns[id].is_whole && self.outline.roles[id].text_length.is_none()
    }

    /// The cells of each pass through the field's repeat, by row. A line in no repeat is a grid of one row.
    fn grids(&self, id: ColumnId) -> Vec<Vec<Vec<&str>>> {
        let column = &self.outline.table.columns[id];
        if column.line.len() > 1 || !column.is_row && !column.counts.is_empty() {
            return Vec::new();
        }
        column
            .passes()
            .map(|rows| rows.iter().map(|row| cells(row, column.array.is_some())).collect())
            .collect()
    }
}

fn cells<'a>(row: &Cell<'a>, is_array: bool) -> Vec<&'a str> {
    if is_array { row.tokens.to_vec() } else { row.tokens[0].split_inclusive(|_| true).collect() }
}

fn modifiers(rules: Vec<String>) -> Piece {
    Piece { text: rules.iter().flat_map(|rule| [" ", rule]).collect(), guesses: rules }
}
