//! What a layout costs: the more it leaves to coincidence, the more. Only the order of costs matters.

use super::layout::{Count, Form, Formula, Length, Part, Samples, Sighting, Sightings, by_tag, integer};
use super::roles::{IndexKind, Role};
use super::table::{Column, Table};

pub type Cost = u32;

const LINE: Cost = 60;
const SINGLE: Cost = 55;
const ARRAY: Cost = 100;
/// A size that already counts something else.
pub const REUSE: Cost = 30;
/// A number alone on the first line that counts nothing.
pub const IDLE_HEADER: Cost = 100;
/// The same on a later line, with more lines after it.
pub const IDLE_LINE: Cost = 40;
/// Several parts after a first line of 1, which is likelier to count cases.
pub const UNSEEN_CASE: Cost = 150;
/// A fixed number of rows, after a number that might have counted them.
pub const UNCOUNTED_ROWS: Cost = 200;

fn of_length(length: Length) -> Cost {
    match length {
        Length::Of(_, Formula::Same) => 0,
        Length::Of(_, Formula::OneLess) => 40,
        Length::Of(_, Formula::Twice) | Length::Index => 110,
        Length::Of(..) => 150,
        Length::Fixed(length) => 240 + 10 * length.min(30) as Cost,
    }
}

pub fn of_count(count: &Count) -> Cost {
    match count {
        Count::Exactly(length) => 50 + of_length(*length),
        Count::Until(_) => 120,
        Count::UntilEnd => 520,
    }
}

/// What can be told without the samples.
pub fn of_part(part: &Part) -> Cost {
    match part {
        Part::Line(_, Form::Values(singles, array)) => {
            LINE + SINGLE * *singles as Cost + array.map_or(0, |length| ARRAY + of_length(length))
        }
        Part::Line(_, Form::Tagged) => LINE + 90,
        Part::Line(_, Form::Free) => LINE + 400,
        Part::Repeat(count, body) => {
            of_count(count) + body.iter().map(of_part).sum::<Cost>() + of_body(count, body)
        }
    }
}

/// Bodies that fit by coincidence more often than by design.
pub fn of_body(count: &Count, body: &[Part]) -> Cost {
    let is_single = |part: &Part| matches!(part, Part::Line(_, Form::Values(1, None)));
    match body {
        [Part::Repeat(Count::Exactly(Length::Of(..)) | Count::Until(_), _)] => 250,
        // Two lists of n say more than one of 2n.
        [Part::Line(..)]
            if matches!(count, Count::Exactly(Length::Of(_, Formula::Twice | Formula::Squared))) =>
        {
            120
        }
        [Part::Line(_, Form::Values(0, Some(Length::Of(_, Formula::OneLess | Formula::OneMore))))] => 120,
        // The side of a square is seldom anything but the first number.
        [Part::Line(_, Form::Values(0, Some(length @ Length::Of(place, _))))]
            if (place.line > 1 || place.column > 0) && count.length() == Some(*length) =>
        {
            150
        }
        // Tags could take in any lines at all, so only a plain count is evidence for them.
        [Part::Line(_, Form::Tagged)] if count.length().is_some_and(Length::is_computed) => 300,
        // The row too many is a line of its own.
        [Part::Line(_, Form::Values(_, None))]
            if matches!(count, Count::Exactly(Length::Of(_, Formula::OneMore))) =>
        {
            100
        }
        [_, _, ..] if body.iter().all(is_single) => 50,
        _ => 0,
    }
}

/// What the lines that a part has read add to its cost. `None` if no spec could describe them so.
pub fn of_evidence(samples: &Samples<'_>, part: &Part, seen: &Sightings) -> Option<Cost> {
    let (id, form) = match part {
        Part::Repeat(count, body) => {
            // Samples that all have as many lines may need just so many.
            let are_alike = samples.ranges.iter().all(|lines| lines.len() == samples.ranges[0].len());
            let doubt = if *count == Count::UntilEnd && are_alike { 250 } else { 0 };
            let doubt = doubt + of_rows(samples, count, body, seen);
            return body.iter().map(|part| of_evidence(samples, part, seen)).chain([Some(doubt)]).sum();
        }
        Part::Line(id, form) => (*id, *form),
    };
    let sightings = seen.get(id).filter(|sightings| !sightings.is_empty())?;
    let rows: Vec<&[&str]> = sightings.iter().map(|seen| &samples.lines[seen.line].tokens[..]).collect();
    match form {
        Form::Values(singles, None) => {
            let mixed = (0..singles).filter(|column| is_mixed(rows.iter().map(|row| row[*column])));
            Some(250 * mixed.count() as Cost)
        }
        Form::Values(singles, Some(length)) => of_array(&rows, singles, length),
        Form::Tagged => of_tags(samples, sightings),
        Form::Free if rows.iter().copied().flatten().all(|token| is_number(token)) => Some(500),
        Form::Free => Some(0),
    }
}

/// Small numbers fit a count or a width by chance: three rows of three values are seldom a square.
fn of_rows(samples: &Samples<'_>, count: &Count, body: &[Part], seen: &Sightings) -> Cost {
    let ([Part::Line(id, form)], Some(height)) = (body, count.length()) else { return 0 };
    let Some(sightings) = seen.get(*id).filter(|sightings| !sightings.is_empty()) else { return 0 };
    let tokens = |sighting: &Sighting| &samples.lines[sighting.line].tokens;
    if height.is_computed() && sightings.iter().all(|sighting| sighting.index <= 2) {
        return 150;
    }
    let Form::Values(0, Some(width)) = *form else { return 0 };
    let columns = tokens(&sightings[0]).len();
    if sightings.iter().any(|sighting| tokens(sighting).len() != columns) {
        return 0;
    }
    if columns > 5 {
        return if width.is_computed() { 200 } else { 0 };
    }
    let is_grid = matches!((height, width), (Length::Of(rows, Formula::Same), Length::Of(across, Formula::Same))
        if rows.line == across.line && rows.column + 1 == across.column);
    let has_diagonal = || {
        let on_diagonal = |sighting: &Sighting| tokens(sighting).get(sighting.index - 1);
        sightings.iter().all(|sighting| on_diagonal(sighting) == on_diagonal(&sightings[0]))
    };
    let is_map =
        || sightings.iter().flat_map(tokens).all(|token| matches!(*token, "0" | "1") || !is_number(token));
    let is_likely = match columns {
        2 => is_map(),
        _ => is_grid || is_map() || height == width && (columns == 5 || has_diagonal()),
    };
    if is_likely { 0 } else { 150 }
}

/// What comes off a layout's cost for rules that its values keep, which those of a wrong layout seldom would.
pub fn credit(table: &Table<'_>, roles: &[Role]) -> Cost {
    let of_column = |(column, role): (&Column<'_>, &Role)| match role.shape {
        _ if column.numbers().count() < 3 => 0,
        Some(shape) if shape.is_tree => 150,
        Some(shape) if shape.is_simple && shape.is_connected => 80,
        _ if role
            .index
            .is_some_and(|index| matches!(index.kind, IndexKind::Permutation | IndexKind::Parent)) =>
        {
            50
        }
        _ => 0,
    };
    // Case after case, a count seldom ends just where the next case starts.
    let is_counted_in_cases = |column: &Column<'_>| {
        matches!(
            column.counts[..],
            [Count::Until(_) | Count::UntilEnd, Count::Exactly(Length::Of(_, Formula::Same))]
        ) && column.passes().count() >= 2
            && column.cells.len() >= 4
    };
    let of_cases = if table.columns.iter().any(is_counted_in_cases) { 300 } else { 0 };
    table.columns.iter().zip(roles).map(of_column).sum::<Cost>() + of_cases
}

fn is_number(token: &str) -> bool {
    token.bytes().any(|byte| byte.is_ascii_digit())
        && token.bytes().all(|byte| byte.is_ascii_digit() || matches!(byte, b'-' | b'.'))
}

fn is_mixed<'a>(mut tokens: impl Iterator<Item = &'a str>) -> bool {
    let first = tokens.next().map(is_number);
    tokens.any(|token| Some(is_number(token)) != first)
}

fn of_array(rows: &[&[&str]], singles: usize, length: Length) -> Option<Cost> {
    let values = || rows.iter().flat_map(|row| &row[singles..]).copied();
    values().next()?;
    // Three edges with weights, on three vertices, look like a square grid.
    let is_edge = |row: &&[&str]| {
        let is_vertex = |token: &&str| matches!(*token, "1" | "2" | "3");
        row.len() == 3 && row[0] != row[1] && row[..2].iter().all(is_vertex)
    };
    let are_edges = singles == 0 && rows.len() > 1 && rows.iter().all(is_edge);
    let is_steady = rows.iter().all(|row| row.len() == rows[0].len());
    let longest = rows.iter().map(|row| row.len() - singles).max()?;
    let doubts = [
        (is_mixed(values()), 250),
        (are_edges, 100),
        (singles > 0 && is_steady, 120),
        (longest == 1, 150),
        (longest == 2 && singles == 0 && rows.len() == 1, 100),
        (longest <= 2 && length.is_computed(), 100),
    ];
    Some(doubts.into_iter().filter(|(applies, _)| *applies).map(|(_, cost)| cost).sum())
}

fn of_tags(samples: &Samples<'_>, sightings: &[Sighting]) -> Option<Cost> {
    let forms = by_tag(samples, sightings)?;
    let tokens = |sighting: &Sighting| &samples.lines[sighting.line].tokens;
    let width = tokens(&sightings[0]).len();
    let tags: Option<Vec<i128>> = forms.iter().map(|(tag, _)| integer(tag)).collect();
    let are_small =
        tags.as_ref().is_none_or(|tags| tags.iter().all(|tag| (0..=tags.len() as i128 + 2).contains(tag)));
    if sightings.iter().any(|sighting| tokens(sighting).len() != width) {
        // A query has a few values. A longer line is an array that starts with a small number.
        let is_long = sightings.iter().any(|sighting| tokens(sighting).len() > 6);
        // One odd line at either end belongs to what comes before or after the rows.
        let are_even = |rows: &[Sighting]| {
            rows.len() > 2 && rows.iter().all(|row| tokens(row).len() == tokens(&rows[0]).len())
        };
        let has_stray = tags.is_some()
            && forms.len() > 2
            && (are_even(&sightings[1..]) || are_even(&sightings[..sightings.len() - 1]));
        // `3 a b c` is a list with its length, though `1 x` and `2 l r` are queries.
        let are_lists = tags.as_ref().is_some_and(|tags| *tags != [1, 2])
            && sightings.iter().all(|row| integer(tokens(row)[0]) == Some(tokens(row).len() as i128 - 1));
        let each = if are_small && !is_long && !has_stray && !are_lists { 30 } else { 200 };
        return Some(each * forms.len() as Cost);
    }
    let first_number = samples.lines[0].tokens.first().and_then(|token| integer(token));
    let is_likely = match tags.as_deref() {
        None => (2..=5).contains(&width) && forms.len() < sightings.len() && forms.len() <= 4,
        // The first column of other rows would go about as high as the second.
        Some(tags @ ([0, 1] | [1, 2] | [1, 2, 3])) => {
            let highest =
                |column: usize| sightings.iter().filter_map(|seen| integer(tokens(seen)[column])).max();
            // Kinds of query take turns, while a first column of data often rises.
            (3..=4).contains(&width)
                && !sightings.is_sorted_by_key(|sighting| tokens(sighting)[0])
                && sightings.len() > tags.len()
                && highest(1).max(highest(2)) > highest(0).map(|tag| tag + 1)
                && (tags.len() == 2 || sightings.len() > 5 && highest(1) > Some(4) && first_number > Some(4))
        }
        Some(_) => false,
    };
    is_likely.then_some(0)
}
