//! Fills an outline's gaps: its names, which repeats are cases, and from the small inputs whatever has no bound.

use std::collections::{BTreeMap, BTreeSet};

use super::algebra::binary;
use super::outline::{Domain, Ending, Field, Item, Outline, Part, Range};
use super::write::piece_name;
use crate::inputs::{Expr, FieldId, Operator, Spec, parse_number};

/// For rows that the validator puts no limit on.
const GUESSED_ROWS: i128 = 1000;
const MAX_DECIMALS: u32 = 12;
/// The limit that validators put on cases when the statement has none.
const CUSTOMARY_CASES: i128 = 100_000;
const NAMES_OF_CASES: [&str; 9] =
    ["t", "tc", "tests", "cases", "testcases", "test_cases", "test_count", "testcount", "num_tests"];
const RESERVED: [&str; 11] =
    ["in", "of", "index", "min", "max", "repeat", "require", "and", "or", "not", "len"];

/// The different values that each field has in the small inputs.
pub type Seen = BTreeMap<FieldId, BTreeSet<String>>;

pub fn complete(outline: &mut Outline, small: &[&str]) -> Seen {
    name_fields(outline);
    settle_repeats(outline, small);
    let used = outline.used_fields();
    for id in &used {
        list_characters(&mut outline.fields[*id], small);
    }
    let seen = observe(outline, small);
    for id in used {
        fill(&mut outline.fields[id], seen.get(&id).unwrap_or(&BTreeSet::new()));
    }
    seen
}

fn name_fields(outline: &mut Outline) {
    let mut taken: BTreeSet<String> = RESERVED.map(String::from).into();
    for id in outline.used_fields() {
        let given = outline.fields[id].name.trim().replace([' ', '-'], "_");
        let word =
            given.split(|next: char| !next.is_ascii_alphanumeric() && next != '_').next().unwrap_or_default();
        let stem = word.trim_end_matches('_');
        let stem = if stem.starts_with(|first: char| first.is_ascii_alphabetic()) { stem } else { "x" };
        let mut names = [stem.to_owned()].into_iter().chain((2..).map(|number| format!("{stem}{number}")));
        let pieces = if let Domain::Text(pieces) = &outline.fields[id].domain { pieces.len() } else { 1 };
        let with_pieces = |name: &str| {
            (1..pieces)
                .map(|number| piece_name(name, number))
                .chain([name.to_owned()])
                .collect::<BTreeSet<_>>()
        };
        let name = names.find(|name| with_pieces(name).is_disjoint(&taken)).unwrap_or_default();
        taken.extend(with_pieces(&name));
        outline.fields[id].name = name;
    }
}

fn settle_repeats(outline: &mut Outline, small: &[&str]) {
    mark_cases(outline);
    for id in 0..outline.repeats.len() {
        let room = rows_within_totals(outline, id).map(Expr::Number);
        let repeat = &mut outline.repeats[id];
        if repeat.ending == Ending::Counted {
            continue;
        }
        let most = match (repeat.count.high.take(), room) {
            (Some(limit), Some(room)) => Some(binary(Operator::Min, limit, room)),
            (limit, room) => limit.or(room),
        };
        repeat.is_guessed = most.is_none();
        repeat.count = Range { low: Some(Expr::Number(1)), high: most.or(Some(Expr::Number(GUESSED_ROWS))) };
    }
    if let Some(Part::Rows(repeat, _)) = outline.body.last()
        && !outline.repeats[*repeat].is_within_line
        && let Ending::Line(line) = &mut outline.repeats[*repeat].ending
        && let Some(last) = small.iter().find_map(|input| input.lines().next_back())
    {
        *line = last.to_owned();
        if small.iter().any(|input| input.lines().count() == 1) {
            outline.repeats[*repeat].count.low = Some(Expr::Number(0));
        }
    }
}

fn mark_cases(outline: &mut Outline) {
    // Only a repeat that is all of the input, but for its count, can be one of cases.
    let whole = match &outline.body[..] {
        [Part::Rows(repeat, _)] => Some((*repeat, None)),
        [Part::Line(header), Part::Rows(repeat, _)] if header[0].len() == 1 => {
            Some((*repeat, header[0][0].field()))
        }
        _ => None,
    };
    for (id, repeat) in outline.repeats.iter_mut().enumerate() {
        let Some((_, header)) = whole.filter(|(whole, _)| *whole == id && !repeat.is_within_line) else {
            repeat.is_cases = false;
            continue;
        };
        repeat.is_cases = match (&repeat.ending, header) {
            (Ending::Counted, Some(count)) if repeat.count.high == Some(Expr::Name(count)) => {
                repeat.is_cases || NAMES_OF_CASES.contains(&&*outline.fields[count].name.to_lowercase())
            }
            (Ending::Counted, _) | (_, Some(_)) => false,
            (Ending::Line(_), None) => true,
            (Ending::EndOfInput, None) => {
                repeat.is_cases
                    || repeat.count.high.is_none()
                    || repeat.count.high == Some(Expr::Number(CUSTOMARY_CASES))
            }
        };
    }
}

/// The most rows that a `total` on one of their sizes has room for.
fn rows_within_totals(outline: &Outline, repeat: usize) -> Option<i128> {
    let lines = outline.lines().into_iter().filter(|(around, _)| *around == Some(repeat));
    let room = |id: FieldId| {
        let field = &outline.fields[id];
        let least = field.range()?.low.as_ref()?.constant().filter(|least| *least > 0)?;
        Some(field.total.as_ref()?.constant()? / least)
    };
    lines.flat_map(|(_, items)| items).filter_map(Item::field).filter_map(room).min()
}

/// An array of single characters is one of words. If the validator does not list them, the small inputs do.
fn list_characters(field: &mut Field, small: &[&str]) {
    let (Domain::Text(pieces), Some(_)) = (&field.domain, &field.count) else { return };
    let words: BTreeSet<String> = match &pieces[0].characters {
        Some(characters) => characters.iter().map(char::to_string).collect(),
        None => {
            // The first line is left out, as it is the likeliest to hold counts.
            let lines =
                small.iter().flat_map(|input| input.lines().skip(usize::from(input.lines().count() > 1)));
            lines.flat_map(str::split_whitespace).filter(|word| word.len() == 1).map(String::from).collect()
        }
    };
    field.domain = Domain::Words(words.into_iter().collect());
}

/// Reads the small inputs by a spec in which the gaps allow anything.
fn observe(outline: &Outline, small: &[&str]) -> Seen {
    let mut open = outline.clone();
    let anything: BTreeSet<char> = small
        .iter()
        .flat_map(|input| input.chars())
        .chain(['a'])
        .filter(|letter| !letter.is_control())
        .collect();
    for field in &mut open.fields {
        let Domain::Text(pieces) = &mut field.domain else { continue };
        for piece in pieces.iter_mut().filter(|piece| piece.characters.is_none()) {
            piece.characters =
                Some(anything.iter().copied().filter(|letter| field.is_line || *letter != ' ').collect());
        }
    }
    let mut seen = Seen::new();
    let Ok(spec) = Spec::parse(&super::write::text(&open), "") else { return seen };
    let ids: BTreeMap<&str, FieldId> =
        outline.used_fields().into_iter().map(|id| (&*outline.fields[id].name, id)).collect();
    for tokens in small.iter().filter_map(|input| spec.tokens(input.as_bytes())) {
        // The pieces of a string come one by one, and the last has the field's name.
        let mut value = String::new();
        for (name, token) in tokens {
            value += &token;
            if let Some(id) = ids.get(name) {
                seen.entry(*id).or_default().insert(std::mem::take(&mut value));
            }
        }
    }
    seen
}

/// The most decimals among the values, if all are numbers and some have a point.
fn decimals_of(values: &BTreeSet<String>) -> Option<u32> {
    let decimals = values.iter().filter_map(|value| Some(value.split_once('.')?.1.len())).max()?;
    let decimals = u32::try_from(decimals).ok().filter(|decimals| *decimals <= MAX_DECIMALS)?;
    values.iter().all(|value| value.len() < 19 && parse_number(value, decimals).is_some()).then_some(decimals)
}

fn fill(field: &mut Field, seen: &BTreeSet<String>) {
    // A validator that takes a real number apart by hand reads it as any token.
    if matches!(&field.domain, Domain::Text(pieces) if matches!(&pieces[..], [piece] if piece.length.high.is_none()))
        && field.total.is_none()
        && let Some(decimals) = decimals_of(seen)
    {
        field.domain = Domain::Numbers { range: Range::default(), decimals };
    }
    let measures: Vec<i128> = match &mut field.domain {
        Domain::Words(_) => return,
        Domain::Numbers { .. } => {
            seen.iter().filter_map(|value| value.split('.').next()?.parse().ok()).collect()
        }
        Domain::Text(pieces) => {
            for piece in pieces.iter_mut().filter(|piece| piece.characters.is_none()) {
                piece.characters = Some(characters_of(seen));
            }
            let longest = seen.iter().map(|value| value.chars().count() as i128).max().unwrap_or(1);
            for piece in pieces.iter_mut().rev().skip(1) {
                piece.length.high.get_or_insert(Expr::Number(longest));
            }
            seen.iter().map(|value| value.chars().count() as i128).collect()
        }
    };
    let total = field.total.clone();
    let Some(range) = field.range_mut() else { return };
    range.high = range.high.take().or(total);
    let is_guessed = range.high.is_none();
    let known = [&range.low, &range.high].into_iter().filter_map(|bound| bound.as_ref()?.constant());
    let all: Vec<i128> = measures.into_iter().chain(known).collect();
    range.low.get_or_insert(Expr::Number(all.iter().copied().min().unwrap_or(1)));
    range.high.get_or_insert(Expr::Number(all.iter().copied().max().unwrap_or(1)));
    field.is_guessed |= is_guessed;
}

pub fn characters_of(values: &BTreeSet<String>) -> BTreeSet<char> {
    let characters: BTreeSet<char> = values.iter().flat_map(|value| value.chars()).collect();
    if characters.is_empty() { ['a'].into() } else { characters }
}
