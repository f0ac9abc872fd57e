//! Edits for an input that fits no guessed spec. Most are invalid, and the validator weeds those out.

use std::ops::Range;

use crate::inputs::{Oracle, removable_ranges};

/// How many earlier numbers are tried as the count of what is removed.
const COUNTERS: usize = 3;
const MAX_LINES_EDITED: usize = 200;

type Lines = Vec<Vec<String>>;

/// A line, and a token in it.
type Spot = (usize, usize);

fn split(input: &[u8]) -> Lines {
    str::from_utf8(input)
        .unwrap_or("")
        .lines()
        .map(|line| line.split(' ').map(str::to_owned).collect())
        .collect()
}

fn join(lines: &Lines) -> Vec<u8> {
    lines.iter().flat_map(|line| [line.join(" "), "\n".into()]).collect::<String>().into_bytes()
}

struct Editor<'a> {
    lines: Lines,
    input: Vec<u8>,
    oracle: &'a mut dyn Oracle,
}

impl Editor<'_> {
    fn attempt(&mut self, lines: Lines) -> bool {
        let input = join(&lines);
        let is_better = self.oracle.fails(&input);
        if is_better {
            (self.lines, self.input) = (lines, input);
        }
        is_better
    }

    /// The numbers before the spot that could count `removed` things: the nearest, and the very first.
    fn counters(&self, before: Spot, removed: usize) -> Vec<(Spot, usize)> {
        let spots = self
            .lines
            .iter()
            .enumerate()
            .take(before.0 + 1)
            .filter(|(row, line)| line.len() <= 4 || *row == before.0);
        let spots = spots.flat_map(|(row, line)| {
            line.iter().take(4).enumerate().map(move |(column, token)| ((row, column), token))
        });
        let numbers = spots
            .filter(|(spot, _)| *spot < before)
            .filter_map(|(spot, token)| Some((spot, token.parse().ok()?)));
        let mut numbers: Vec<(Spot, usize)> =
            numbers.filter(|(_, value)| (removed..=self.input.len()).contains(value)).collect();
        let middle = COUNTERS.min(numbers.len())
            ..numbers.len().saturating_sub(COUNTERS).max(COUNTERS.min(numbers.len()));
        numbers.drain(middle);
        numbers
    }

    /// Tries the removal alone, then with an earlier number lowered by its size or by one.
    fn remove_with_count(
        &mut self,
        before: Spot,
        positions: Range<i128>,
        remove: impl Fn(&mut Lines, Range<usize>),
    ) -> Option<bool> {
        let (positions, mut without) = (positions.start as usize..positions.end as usize, self.lines.clone());
        remove(&mut without, positions.clone());
        let amounts = [positions.len(), 1].into_iter().take(positions.len().min(2));
        let lowered = amounts.flat_map(|amount| {
            self.counters(before, amount).into_iter().map(move |(spot, value)| Some((spot, value - amount)))
        });
        let attempts: Vec<Option<(Spot, usize)>> = [None].into_iter().chain(lowered).collect();
        let is_removed = attempts.into_iter().any(|count| {
            let mut lines = without.clone();
            count.into_iter().for_each(|((row, column), value)| lines[row][column] = value.to_string());
            !self.oracle.is_spent() && self.attempt(lines)
        });
        (!self.oracle.is_spent()).then_some(is_removed)
    }
}

/// Removes lines, then tokens, then characters.
pub fn remove(input: &[u8], oracle: &mut dyn Oracle) -> Vec<u8> {
    let mut editor = Editor { lines: split(input), input: input.to_vec(), oracle };
    removable_ranges(editor.lines.len() as i128, |rows| {
        editor.remove_with_count((rows.start as usize, 0), rows, |lines, rows| drop(lines.drain(rows)))
    });
    for row in 0..editor.lines.len().min(MAX_LINES_EDITED) {
        removable_ranges(editor.lines[row].len() as i128 - 1, |columns| {
            editor.remove_with_count((row, columns.start as usize + 1), columns, |lines, columns| {
                drop(lines[row].drain(columns.start + 1..=columns.end))
            })
        });
        for column in 0..editor.lines[row].len().min(MAX_LINES_EDITED) {
            let token = &editor.lines[row][column];
            let length = if token.is_ascii() && token.parse::<i64>().is_err() { token.len() } else { 0 };
            removable_ranges(length as i128, |bytes| {
                editor.remove_with_count((row, column), bytes, |lines, bytes| {
                    lines[row][column].replace_range(bytes, "")
                })
            });
        }
    }
    editor.input
}

/// Moves each number towards zero.
pub fn lower(input: &[u8], oracle: &mut dyn Oracle) -> Vec<u8> {
    let mut editor = Editor { lines: split(input), input: input.to_vec(), oracle };
    let spots: Vec<Spot> = editor
        .lines
        .iter()
        .enumerate()
        .flat_map(|(row, line)| (0..line.len()).map(move |column| (row, column)))
        .collect();
    for (row, column) in spots.into_iter().take(MAX_LINES_EDITED) {
        let Ok(value) = editor.lines[row][column].parse::<i64>() else { continue };
        let _ = [0, 1, 2, value / 10, value / 2]
            .into_iter()
            .filter(|smaller| smaller.unsigned_abs() < value.unsigned_abs())
            .any(|smaller| {
                let mut lines = editor.lines.clone();
                lines[row][column] = smaller.to_string();
                editor.attempt(lines)
            });
    }
    editor.input
}
