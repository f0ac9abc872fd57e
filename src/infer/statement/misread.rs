//! Other readings of the lines that prose gives, for when the samples do not fit the plain one.

use super::formula::Term;
use super::layout::{Cell, MAX_UNKNOWN_WIDTHS, Row, Width};

/// Each costs more readings of the samples.
const MAX_READINGS: usize = 80;
/// With more lines than this, one misread line is seldom all that is wrong.
const MAX_LINES: usize = 12;

/// Each takes one row to be misread. Those that keep more of what was read come first.
pub fn readings(rows: &[Row]) -> impl Iterator<Item = Vec<Row>> + use<> {
    let single = Row::lines(rows).into_iter().flat_map(|(cells, _)| cells).filter(|cell| !cell.is_list());
    let counts: Vec<Term> = single.filter_map(|cell| cell.name.clone()).take(3).map(Term::Name).collect();
    let changes: [&Change<'_>; 6] = [
        &|_, _| vec![Vec::new()],
        &reshaped,
        &without_a_name,
        &|cells, sentence| repeated(cells, sentence, &counts),
        &|_, sentence| vec![vec![Row::line(vec![Cell::UNKNOWN], sentence)]],
        &|_, sentence| repeated(&[Cell::UNKNOWN], sentence, &counts),
    ];
    let changes = changes.into_iter().filter(|_| Row::lines(rows).len() <= MAX_LINES);
    let all: Vec<Vec<Row>> = changes.flat_map(|change| with_one(rows, change)).collect();
    // Each unknown width multiplies the readings again.
    let is_cheap = |rows: &Vec<Row>| !rows.is_empty() && Row::unknown_widths(rows) < MAX_UNKNOWN_WIDTHS;
    all.into_iter().filter(is_cheap).take(MAX_READINGS)
}

/// What could stand in the place of a line with these cells, which this sentence gives.
type Change<'a> = dyn Fn(&[Cell], usize) -> Vec<Vec<Row>> + 'a;

/// The later rows first, since remarks come after the line that they explain.
fn with_one(rows: &[Row], change: &Change<'_>) -> Vec<Vec<Row>> {
    let at = |place: usize| {
        let others = match &rows[place] {
            Row::Line(forms, sentence) => change(&forms[0].1, *sentence),
            Row::Repeat { count, body, .. } => with_one(body, change)
                .into_iter()
                .map(|body| Vec::from_iter((!body.is_empty()).then(|| Row::repeat(count.clone(), body))))
                .collect(),
        };
        others.into_iter().map(move |other| [&rows[..place], &other, &rows[place + 1..]].concat())
    };
    (0..rows.len()).rev().flat_map(at).collect()
}

/// "N numbers" may come one to a line, and in `k t` the first may count the second.
fn reshaped(cells: &[Cell], sentence: usize) -> Vec<Vec<Row>> {
    let with_last = |width| {
        let mut cells = cells.to_vec();
        if let Some(last) = cells.last_mut() {
            last.width = width;
        }
        Row::line(cells, sentence)
    };
    match cells {
        [Cell { width: Width::List(count, _), .. }] => {
            vec![vec![with_last(Width::One)], vec![Row::repeat(count.clone(), vec![with_last(Width::One)])]]
        }
        [.., Cell { name: Some(count), .. }, _] => {
            vec![vec![with_last(Width::List(Term::Name(count.clone()), 1))]]
        }
        _ => Vec::new(),
    }
}

/// "The size N of the array A" names more than its line holds.
fn without_a_name(cells: &[Cell], sentence: usize) -> Vec<Vec<Row>> {
    let without = |place: usize| vec![Row::line([&cells[..place], &cells[place + 1..]].concat(), sentence)];
    (0..cells.len()).filter(|_| cells.len() > 1).map(without).collect()
}

/// "Then come the edges" does not say how many.
fn repeated(cells: &[Cell], sentence: usize, counts: &[Term]) -> Vec<Vec<Row>> {
    let line = Row::line(cells.to_vec(), sentence);
    counts.iter().map(|count| vec![Row::repeat(count.clone(), vec![line.clone()])]).collect()
}
