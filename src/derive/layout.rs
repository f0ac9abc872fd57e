//! Arranges what a validator reads, in the order that it reads it, into lines, arrays and repeats.

use super::algebra::binary;
use super::outline::{Domain, Ending, Item, Outline, Part, Range};
use crate::inputs::{Expr, Operator};

#[derive(Clone, Debug)]
pub enum Event {
    Field(usize),
    Literal(String),
    Space,
    LineEnd,
    /// In some rounds of a loop, as after the last value of an array.
    LineEndAtTimes,
    /// A position in the outline's repeats, and one round.
    Loop(usize, Vec<Self>),
    /// A line in one of these forms.
    Forms(Vec<Vec<Self>>),
}

/// The error completes "the validator ...".
type Arranged<T> = Result<T, &'static str>;

pub fn arrange(mut outline: Outline, events: Vec<Event>) -> Arranged<Outline> {
    outline.body = block(&mut outline, events)?;
    if outline.used_fields().is_empty() { Err("reads no values") } else { Ok(outline) }
}

pub fn is_tagged_line(events: &[Event]) -> bool {
    let Some((_, inside)) = events.split_last() else { return false };
    matches!(events[0], Event::Literal(_)) && !has_whole_lines(inside)
}

fn has_whole_lines(events: &[Event]) -> bool {
    let has_space = events.iter().any(|event| matches!(event, Event::Space));
    events.iter().any(|event| match event {
        Event::LineEnd | Event::Forms(_) => true,
        Event::LineEndAtTimes => !has_space,
        Event::Loop(_, round) => has_whole_lines(round) || ends_line(round),
        _ => false,
    })
}

/// For the round of a loop within a line: whether the last round ends that line.
fn ends_line(round: &[Event]) -> bool {
    round.iter().any(|event| matches!(event, Event::LineEndAtTimes))
}

fn block(outline: &mut Outline, events: Vec<Event>) -> Arranged<Vec<Part>> {
    let (mut parts, mut line) = (Vec::new(), Vec::new());
    for event in events {
        let mut is_line_over = false;
        match event {
            Event::Field(id) => line.push(Item::Field(id)),
            Event::Literal(text) => line.push(Item::Literal(text)),
            Event::Space => {}
            Event::LineEnd => is_line_over = true,
            Event::LineEndAtTimes => is_line_over = !line.is_empty(),
            Event::Loop(repeat, round) if !has_whole_lines(&round) => {
                is_line_over = ends_line(&round);
                line.push(array(outline, repeat, round)?);
            }
            _ if !line.is_empty() => return Err("starts a loop of lines in the middle of a line"),
            Event::Loop(repeat, round) => parts.push(Part::Rows(repeat, block(outline, round)?)),
            Event::Forms(forms) => {
                let mut lines = Vec::new();
                for form in forms {
                    if let Some(Part::Line(line)) = block(outline, form)?.pop() {
                        lines.extend(line);
                    }
                }
                parts.push(Part::Line(lines));
            }
        }
        if is_line_over {
            parts.push(Part::Line(vec![std::mem::take(&mut line)]));
        }
    }
    if !line.is_empty() {
        parts.push(Part::Line(vec![line]));
    }
    Ok(parts)
}

/// A loop within a line. If a round reads several numbers, they become one array within all of their ranges.
fn array(outline: &mut Outline, repeat: usize, round: Vec<Event>) -> Arranged<Item> {
    let rows = &outline.repeats[repeat];
    let (Ending::Counted, Some(rounds)) = (&rows.ending, rows.count.high.clone()) else {
        return Err("reads values up to a closing one within a line");
    };
    let has_space = round.iter().any(|event| matches!(event, Event::Space));
    let parts = block(outline, round)?;
    let ids: Option<Vec<usize>> = match &parts[..] {
        [Part::Line(forms)] => forms[0].iter().map(Item::field).collect(),
        _ => None,
    };
    let Some([first, others @ ..]) = ids.as_deref() else {
        return Err("mixes kinds of values within a line");
    };
    let mut each = outline.fields[*first].count.clone().unwrap_or(Expr::Number(1));
    for other in others {
        let other = outline.fields[*other].clone();
        let (Domain::Numbers { range, .. }, Domain::Numbers { range: other_range, .. }) =
            (&outline.fields[*first].domain, &other.domain)
        else {
            return Err("mixes kinds of values within a line");
        };
        let common = |operator, own: &Option<Expr>, other: &Option<Expr>| match (own, other) {
            (Some(own), Some(other)) if own != other && !other.varies_from(*first) => {
                Some(binary(operator, own.clone(), other.clone()))
            }
            _ => own.clone(),
        };
        let range = Range {
            low: common(Operator::Max, &range.low, &other_range.low),
            high: common(Operator::Min, &range.high, &other_range.high),
        };
        outline.fields[*first].domain = Domain::Numbers { range, decimals: 0 };
        outline.is_partial = true;
        each = binary(Operator::Add, each, other.count.unwrap_or(Expr::Number(1)));
    }
    let (field, count) = (&mut outline.fields[*first], binary(Operator::Multiply, each, rounds));
    match &mut field.domain {
        // Characters with nothing between them are a string.
        Domain::Text(pieces) if !has_space && pieces.len() == 1 => pieces[0].length = Range::exactly(count),
        _ => field.count = Some(count),
    }
    Ok(Item::Field(*first))
}
