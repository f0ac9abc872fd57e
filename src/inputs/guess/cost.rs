//! What a layout costs: the more it leaves to coincidence, the more. Only the order of costs matters.

use super::layout::{Count, Form, Formula, Length, Part, Samples, Sighting, Sightings, by_tag, integer};

pub type Cost = u32;

const LINE: Cost = 60;
const SINGLE: Cost = 55;
const ARRAY: Cost = 100;
/// A size that already counts something else.
pub const REUSE: Cost = 30;
/// A number alone on the first line that counts nothing.
pub const IDLE_HEADER: Cost = 100;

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
        [Part::Line(_, Form::Tagged)] if matches!(count, Count::Exactly(Length::Of(_, Formula::OneLess))) => {
            200
        }
        [_, _, ..] if body.iter().all(is_single) => 150,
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
        Form::Values(singles, Some(_)) => of_array(&rows, singles),
        Form::Tagged => of_tags(samples, sightings),
        Form::Free if rows.iter().copied().flatten().all(|token| is_number(token)) => Some(500),
        Form::Free => Some(0),
    }
}

fn is_number(token: &str) -> bool {
    token.bytes().any(|byte| byte.is_ascii_digit())
        && token.bytes().all(|byte| byte.is_ascii_digit() || matches!(byte, b'-' | b'.'))
}

fn is_mixed<'a>(mut tokens: impl Iterator<Item = &'a str>) -> bool {
    let first = tokens.next().map(is_number);
    tokens.any(|token| Some(is_number(token)) != first)
}

fn of_array(rows: &[&[&str]], singles: usize) -> Option<Cost> {
    let values = || rows.iter().flat_map(|row| &row[singles..]).copied();
    values().next()?;
    // Three edges with weights, on three vertices, look like a square grid.
    let is_edge = |row: &&[&str]| {
        let is_vertex = |token: &&str| matches!(*token, "1" | "2" | "3");
        row.len() == 3 && row[0] != row[1] && row[..2].iter().all(is_vertex)
    };
    let are_edges = singles == 0 && rows.len() > 1 && rows.iter().all(is_edge);
    let is_steady = rows.iter().all(|row| row.len() == rows[0].len());
    let doubts = [(is_mixed(values()), 250), (are_edges, 100), (singles > 0 && is_steady, 120)];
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
        return Some(if are_small { 30 } else { 200 } * forms.len() as Cost);
    }
    let first_number = samples.lines[0].tokens.first().and_then(|token| integer(token));
    let is_likely = match tags.as_deref() {
        None => width > 1 && forms.len() < sightings.len() && forms.len() <= 4,
        // The first column of other rows would go about as high as the second.
        Some(tags @ ([0, 1] | [1, 2] | [1, 2, 3])) => {
            let highest =
                |column: usize| sightings.iter().filter_map(|seen| integer(tokens(seen)[column])).max();
            (3..=4).contains(&width)
                && sightings.len() > tags.len()
                && highest(1).max(highest(2)) > highest(0).map(|tag| tag + 1)
                && (tags.len() == 2 || sightings.len() > 5 && highest(1) > Some(4) && first_number > Some(4))
        }
        Some(_) => false,
    };
    is_likely.then_some(0)
}
