//! Reads a format block, which draws the input with names and dots, as AtCoder's statements do.

use std::collections::BTreeSet;

use super::formula::{Name, Parser, Term};
use super::layout::{Cell, Row, Width, cells, run_between};
use super::sentence::{Section, Sentence};
use crate::statement::pattern;

/// The most lines that one row of a repeat takes.
const MAX_PERIOD: usize = 4;

/// The terms of a line, and the number of its sentence. A line of dots has none.
type Line = (Vec<Term>, usize);

/// `None` for a sentence of prose.
pub fn terms_of(text: &str) -> Option<Vec<Term>> {
    if pattern!(r"^(?:[⋮…:. ]|\\ddots)+$").is_match(text) {
        return Some(Vec::new());
    }
    let text = &*pattern!(r"^([Qq]uery|[Cc]ase) (\w)$").replace(text, "${1}_$2");
    // Alone in its line, a word like `abc` is a name.
    let words =
        BTreeSet::from_iter(pattern!("^[A-Za-z]{2,3}$").find(text).map(|word| word.as_str().to_owned()));
    let mut parser = Parser::new(text, &words);
    let terms: Vec<Term> = std::iter::from_fn(|| parser.atom()).collect();
    let terms = match &terms[..] {
        _ if !parser.rest.is_empty()
            || terms.iter().any(|term| matches!(term, Term::Binary(..) | Term::Tuple(_))) =>
        {
            return None;
        }
        // `S_1S_2` is a string of two.
        [first, .., last] if !text.contains([' ', '…']) => vec![first.clone(), Term::Dots, last.clone()],
        _ => terms,
    };
    Some(terms)
}

pub fn rows(sentences: &[Sentence<'_>]) -> Option<Vec<Row>> {
    let input = sentences.iter().enumerate().filter(|(_, sentence)| sentence.section == Section::Input);
    let lines: Vec<Option<Line>> =
        input.map(|(number, sentence)| Some((terms_of(sentence.text)?, number))).collect();
    let mut blocks = lines
        .split(Option::is_none)
        .filter(|block| !block.is_empty())
        .map(|block| Vec::from_iter(block.iter().flatten().cloned()));
    let (mut rows, later) = (rows_of(&blocks.next()?)?, blocks.collect::<Vec<_>>());
    let stands_for_block = |row: &Row| {
        let is_long = |cell: &Cell| {
            cell.name
                .as_ref()
                .is_some_and(|name| pattern!("(?i)^(?:case|test|query|op|event)").is_match(&name.base))
        };
        matches!(row, Row::Repeat { body, .. } if matches!(Row::lines(body)[..], [([cell], _)] if is_long(cell)))
    };
    let is_only_count = rows.len() == 1 && blocks_follow(&later);
    match (rows.iter().position(stands_for_block), Row::lines(&rows).first().copied()) {
        (Some(place), _) => {
            let is_all = place == 1 && rows.len() == 2 && Row::lines(&rows)[0].0.len() == 1;
            let Row::Repeat { is_cases, body, .. } = &mut rows[place] else { return None };
            let tagged = if later.is_empty() { listed_forms(sentences) } else { forms(&later.concat()) };
            *is_cases = is_all && tagged.is_none();
            *body = tagged
                .map(|row| vec![row])
                .or_else(|| rows_of(later.first()?).filter(|rows| !rows.is_empty()))?;
        }
        // "T test cases follow", and then the block of one.
        (None, Some(([Cell { name: Some(name), width: Width::One }], _))) if is_only_count => {
            let count = Term::Name(name.clone());
            rows.push(Row::Repeat { count, first: 1, is_cases: true, body: rows_of(&later[0])? });
        }
        _ => {}
    }
    Some(rows)
}

fn blocks_follow(later: &[Vec<Line>]) -> bool {
    later
        .first()
        .and_then(|block| block.first())
        .is_some_and(|(terms, _)| matches!(terms.first(), Some(Term::Name(_))))
}

/// The forms of a query, where sentences give them, as in "`1 x`: add x".
pub fn listed_forms(sentences: &[Sentence<'_>]) -> Option<Row> {
    let form = pattern!(
        r#"[`"“](\d|[A-Z]{3,}|[-+?!])((?: [A-Za-z](?:_\w)?)+)[`"”]"#,
        r"|^`?(\d|[A-Z]{3,}|[a-z_]{3,}|[-+?!])((?: [A-Za-z](?:_\w)?)*)(?:`|$| ?:)"
    );
    let line = |found: regex::Captures<'_>| {
        let (_, [tag, names]) = found.extract();
        let quote = if tag.parse::<u8>().is_ok() { "" } else { "`" };
        Some((terms_of(&format!("{quote}{tag}{quote}{names}"))?, 0))
    };
    let listing = sentences.iter().filter(|sentence| sentence.section != Section::Output);
    let found = listing.flat_map(|sentence| form.captures_iter(sentence.text));
    forms(&Vec::from_iter(found.filter_map(line)))
}

/// Lines that each start with a number or a word of their own.
fn forms(lines: &[Line]) -> Option<Row> {
    let mut forms: Vec<(Option<String>, Vec<Cell>)> = Vec::new();
    for (terms, _) in lines {
        let tag = match terms.first()? {
            Term::Number(number) => Some(number.to_string()),
            Term::Quoted(word) => Some(word.clone()),
            _ => return None,
        };
        let mut cells = cells(&terms[1..])?;
        cells.iter_mut().for_each(|cell| cell.name = cell.name.as_ref().map(Name::without_indices));
        match forms.iter_mut().find(|(known, _)| *known == tag) {
            Some((_, known)) if known.is_empty() => *known = cells,
            Some(_) => {}
            None => forms.push((tag, cells)),
        }
    }
    Some(Row::Line(forms, lines.first()?.1))
}

fn rows_of(lines: &[Line]) -> Option<Vec<Row>> {
    let plain = |lines: &[Line]| {
        lines
            .iter()
            .map(|(terms, sentence)| Some(Row::line(cells(terms)?, *sentence)))
            .collect::<Option<Vec<_>>>()
    };
    let Some(dots) = lines.iter().position(|(terms, _)| terms.is_empty()) else { return plain(lines) };
    let (before, after) = (&lines[..dots], &lines[dots + 1..]);
    let starts = |lines: &[Line]| -> Vec<Option<String>> {
        lines.iter().map(|(terms, _)| Some(terms.first()?.name()?.base.clone())).collect()
    };
    let longest = MAX_PERIOD.min(before.len()).min(after.len());
    let period =
        (1..=longest).find(|period| starts(&before[dots - period..]) == starts(&after[..*period]))?;
    let (last, after) = after.split_at(period);
    let run_from = |start: usize| run_between(before[start].0.first()?.name()?, last[0].0.first()?.name()?);
    let mut start = dots - period;
    while start >= period && run_from(start - period).map(|run| run.2 + 1) == run_from(start).map(|run| run.2)
    {
        start -= period;
    }
    let (place, count, first) = run_from(start)?;
    let mut body = plain(last)?;
    for row in &mut body {
        let Row::Line(forms, _) = row else { continue };
        for name in forms[0]
            .1
            .iter_mut()
            .filter_map(|cell| cell.name.as_mut())
            .filter(|name| place < name.subscripts.len())
        {
            name.subscripts.remove(place);
        }
    }
    Some(
        [
            plain(&before[..start])?,
            vec![Row::Repeat { count, first, is_cases: false, body }],
            rows_of(after)?,
        ]
        .concat(),
    )
}
