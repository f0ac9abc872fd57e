//! Who solved what: the grid of people by problems that the Markdown and HTML reports draw.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{Owner, Run};

/// With more problems than this, they become the rows.
const MAX_PROBLEM_COLUMNS: usize = 12;

#[derive(Clone, Copy)]
pub enum Mark {
    /// The solution at this place in the run.
    Judged(usize),
    NotJudged,
    Skipped,
}

pub struct Grid<'a> {
    /// What the rows are.
    pub corner: &'static str,
    pub columns: Vec<&'a str>,
    /// Each has a cell for each column, with a mark for each file.
    pub rows: Vec<(&'a str, Vec<Vec<Mark>>)>,
}

/// Each person, problem and mark, for the files that have a person.
fn marks(run: &Run) -> Vec<(&str, &str, Mark)> {
    fn of_owner((owner, mark): (&Owner, Mark)) -> Option<(&str, &str, Mark)> {
        Some((owner.author.as_deref()?, owner.problem.as_deref().unwrap_or("no problem"), mark))
    }
    let judged = run.solutions.iter().enumerate().filter_map(|(place, solution)| {
        Some((solution.author.as_deref()?, solution.problem.as_str(), Mark::Judged(place)))
    });
    let errors = run.errors.iter().map(|error| (&error.owner, Mark::NotJudged));
    let left_out = run.left_out.iter().map(|file| (&file.owner, Mark::Skipped));
    judged.chain(errors.chain(left_out).filter_map(of_owner)).collect()
}

pub fn count(run: &Run) -> usize {
    marks(run).into_iter().map(|(person, ..)| person).collect::<BTreeSet<_>>().len()
}

pub fn grid(run: &Run) -> Grid<'_> {
    let marks = marks(run);
    let is_wide =
        marks.iter().map(|(_, problem, _)| problem).collect::<BTreeSet<_>>().len() > MAX_PROBLEM_COLUMNS;
    let mut cells: BTreeMap<&str, BTreeMap<&str, Vec<Mark>>> = BTreeMap::new();
    for (person, problem, mark) in marks {
        let (row, column) = if is_wide { (problem, person) } else { (person, problem) };
        cells.entry(row).or_default().entry(column).or_default().push(mark);
    }
    let columns = Vec::from_iter(cells.values().flat_map(|row| row.keys().copied()).collect::<BTreeSet<_>>());
    let rows = cells
        .into_iter()
        .map(|(name, mut row)| {
            (name, columns.iter().map(|column| row.remove(column).unwrap_or_default()).collect())
        })
        .collect();
    Grid { corner: if is_wide { "Problem" } else { "Person" }, columns, rows }
}
