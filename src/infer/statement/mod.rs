//! Reads the format from a statement.
//!
//! `sentence` and `formula` parse its text. `block` or `prose` finds the lines, and `layout` makes an outline of them.
//! `kind` says how far each sentence binds and `claims` what it asks, and `reader` adds that. Whatever was not
//! understood is kept as a doubt, since an input that breaks it would fail a right solution.

mod block;
mod call;
mod chains;
mod claims;
mod compare;
mod formula;
mod kind;
mod layout;
mod lists;
mod misread;
mod names;
mod phrases;
mod properties;
mod prose;
mod reader;
mod sentence;
#[cfg(test)]
mod tests;
mod words;

use layout::{Laid, Row, lay_out};
use names::Names;
use reader::{Reader, Stage};
use regex::Regex;
use sentence::{Sentence, sentences, wording};

use super::model::Reading;
use super::outline::{Domain, Ending, Origin, Outline, Range};
use super::rules::Rule;
use super::{DraftBounds, Inferred, samples};
use crate::inputs::{Expr, FieldId};
use crate::model::text;
use crate::statement::{Powers, Statement};

const BOUNDS: [Stage; 3] = [Stage::Constants, Stage::Relations, Stage::Phrases];

/// `None` unless the statement gives a layout that the samples fit. `bounds` are for what it leaves open.
pub fn from_statement(statement: &Statement, samples: &[&str], bounds: DraftBounds) -> Option<Inferred> {
    if let Some(call) = &statement.call {
        let (laid, sentences) = call::laid(statement, call, samples)?;
        return read(statement, &sentences, laid, bounds);
    }
    let sentences = sentences(statement);
    let readings: Vec<Vec<Row>> = block::rows(&sentences)
        .into_iter()
        .chain(prose::readings(&sentences))
        .filter(|rows| !rows.is_empty())
        .collect();
    let stated = readings.iter().filter_map(|rows| lay_out(rows, samples));
    let guessed = samples::layouts(samples).filter_map(|outline| named(outline, readings.first()?, samples));
    let read = |laid| read(statement, &sentences, laid, bounds);
    let mut stated = stated.take(2).filter_map(read);
    match stated.next() {
        Some(first) if first.has_stated_bounds() => Some(first),
        first => {
            let loose = prose::loose_readings(&sentences).filter(|_| !samples.is_empty());
            let loose =
                loose.filter_map(|rows| Some(Laid { is_ambiguous: true, ..lay_out(&rows, samples)? }));
            let others = loose.take(2).chain(guessed.take(1)).filter_map(read);
            first.into_iter().chain(stated).chain(others).min_by_key(Inferred::shortfall)
        }
    }
}

/// A layout that only the samples show, with the statement's names.
fn named(mut outline: Outline, rows: &[Row], samples: &[&str]) -> Option<Laid> {
    let names = Names::by_place(&outline, rows);
    for symbol in names.0.iter().filter(|symbol| symbol.name.is_some()) {
        outline.fields[symbol.id].name = symbol.label();
    }
    outline.settle_names();
    Some(Laid {
        outline,
        names,
        samples: samples.iter().map(|sample| sample.to_string()).collect(),
        is_ambiguous: true,
    })
}

fn read(
    statement: &Statement,
    sentences: &[Sentence<'_>],
    laid: Laid,
    bounds: DraftBounds,
) -> Option<Inferred> {
    let samples: Vec<&str> = laid.samples.iter().map(String::as_str).collect();
    let mut reader = Reader::new(laid.outline, laid.names, &samples, sentences, statement.powers);
    [Stage::Kinds].into_iter().chain(BOUNDS).for_each(|stage| reader.read(stage));
    reader.settle_alphabets();
    let ids = reader.outline.used_fields();
    ids.iter().for_each(|id| close_range(&mut reader.outline, *id));
    let is_open = |outline: &Outline, id: &FieldId| {
        outline.fields[*id].range().is_some_and(|range| range.high.is_none())
    };
    let mut open: Vec<FieldId> = ids.iter().copied().filter(|id| is_open(&reader.outline, id)).collect();
    let is_read = |id: &FieldId| reader.spelled.contains(id) || reader.outline.fields[*id].has_stated_bound();
    let has_bounds = ids.iter().any(is_read);
    if open.iter().any(|id| reader.outline.fields[*id].seen.is_empty()) {
        return None;
    }
    // No statement rules out the few cases that are then drawn.
    open.retain(|id| !(has_bounds && reader.outline.counts_cases(*id)));
    reader.outline = samples::with_guessed_bounds(reader.outline.clone(), &samples, bounds);
    let lows = guess_lows(&mut reader.outline);
    reader.read(Stage::Shapes);
    reader.cap(bounds);
    reader.add_last_rules();

    let mut reading = Reading { has_bounds, ..reader.reading(statement) };
    let names = |ids: &[FieldId]| text::listed(ids.iter().map(|id| &reader.outline.fields[*id].name), 4);
    let is_unspelled = |id: &&FieldId| {
        // A function's truth values are the one list that needs no statement.
        let is_flag = statement.call.is_some() && reader.outline.fields[**id].range().is_none();
        !is_flag
            && !reader.spelled.contains(id)
            && (reader.outline.fields[**id].range().is_none()
                || matches!(&reader.outline.fields[**id].domain, Domain::Text(pieces) if pieces.len() == 1))
    };
    let unspelled: Vec<FieldId> = ids.iter().filter(is_unspelled).copied().collect();
    let has_open_rows = reader.outline.repeats.iter().any(|rows| rows.ending != Ending::Counted);
    let gaps = [
        (samples.is_empty(), "there is no sample to check the layout against".to_owned()),
        (
            laid.is_ambiguous && (ids.len() > 1 || has_open_rows),
            "the layout is guessed from the samples".into(),
        ),
        (!open.is_empty(), format!("no bound was found for {}", names(&open))),
        (!unspelled.is_empty(), format!("nothing was found on what {} may hold", names(&unspelled))),
    ];
    reading.gaps = gaps.into_iter().filter(|(is_there, _)| *is_there).map(|(_, gap)| gap).collect();
    if !lows.is_empty() {
        let reason = format!(
            "the statement gives no least value for {}, and the input has less than any sample: see whether that is allowed",
            names(&Vec::from_iter(lows.iter().map(|(id, _)| *id)))
        );
        reading.cautious.push((reader.outline.with(&lows, Origin::Samples).text(), reason));
    }

    reader.outline.shows_origins = true;
    let loose = reader.outline.with(&reader.lists, Origin::Statement);
    reader.guess();
    // Where something is unread or missing, what the samples keep is the best sign of what it says.
    let tight = match (reading.is_whole(), statement.constraints.is_empty()) {
        (true, false) => reader.outline,
        (true, true) => with_rules_of_story(reader.outline, sentences, &samples),
        (false, is_wary) => samples::with_guessed_rules(reader.outline, &samples, bounds, is_wary),
    };
    let tight = tight.with(&reader.lists, Origin::Statement);
    let drawn = [&tight, &loose].into_iter().find(|outline| outline.can_be_drawn())?;
    Some(Inferred::new(drawn, &loose, &samples).with_reading(reading, statement))
}

/// With no list of constraints, it is often left to the story that values differ, or that two places have one road
/// between them. Those are taken as guesses where the samples keep them, unless the statement allows otherwise.
fn with_rules_of_story(mut outline: Outline, sentences: &[Sentence<'_>], samples: &[&str]) -> Outline {
    let says = |words: &Regex| sentences.iter().any(|sentence| words.is_match(&sentence.words));
    let may_repeat = says(wording!(
        r"\b(?:may|might|can|could)\b.*(?:multi|loop|several|more than one|same|equal)|\bnot\b.* (?:distinct|different)|(?:여러|중복|같[은을]).*수도? 있"
    ));
    let may_differ = says(wording!("distinct|서로 다[른르]|모두 다[른르]|중복|겹치지"));
    for (id, rule) in outline.candidates() {
        let is_likely = match &rule {
            Rule::Edges(_, "simple") => !may_repeat,
            Rule::Edges(from, "connected") => outline.has_edges_of_tree([*from, id]),
            Rule::Modifier(word) => {
                word == "distinct" && may_differ && !may_repeat && !outline.is_parameter(id)
            }
            _ => false,
        };
        let guessed = outline.with(&[(id, rule)], Origin::Samples);
        if is_likely && guessed.spec_fitting(samples).is_some() && guessed.can_be_drawn() {
            outline = guessed;
        }
    }
    outline
}

/// Adds what the statement says to an outline that was read from a validator.
pub(super) fn tighten(outline: &Outline, statement: &Statement, samples: &[&str]) -> (Outline, Reading) {
    let sentences = sentences(statement);
    let rows =
        block::rows(&sentences).into_iter().chain(prose::readings(&sentences)).next().unwrap_or_default();
    let fitting: Vec<&str> =
        samples.iter().copied().filter(|sample| outline.spec_fitting(&[sample]).is_some()).collect();
    let names = Names::by_place(outline, &rows).with_own_names(outline);
    let mut reader = Reader::new(outline.clone(), names, &fitting, &sentences, statement.powers);
    reader.has_validator = true;
    BOUNDS.into_iter().for_each(|stage| reader.read(stage));
    reader.settle_alphabets();
    reader.read(Stage::Shapes);
    reader.add_last_rules();
    let mut reading = reader.reading(statement);
    // An index is bounded by what it numbers.
    let is_bounded = |id: FieldId| {
        let field = &reader.outline.fields[id];
        field.has_stated_bound() || field.range().is_none_or(Range::is_tied)
    };
    reading.is_silent_on_answers &= reader.outline.used_fields().into_iter().all(is_bounded);
    let tightened = Some(reader.outline).filter(Outline::can_be_drawn).unwrap_or_else(|| outline.clone());
    (Outline { shows_origins: true, ..tightened }, reading)
}

impl Reader<'_> {
    fn reading(&mut self, statement: &Statement) -> Reading {
        let unread: Vec<String> =
            self.unread.iter().map(|number| text::clip(self.sentences[*number].text, 300)).collect();
        let mut reading = Reading {
            is_silent_on_answers: unread.is_empty(),
            unread,
            largest_answer: self.largest_answer,
            ..Reading::default()
        };
        if statement.powers != Powers::Kept {
            let (outline, unread) = (self.outline.clone(), self.unread.clone());
            self.is_cautious = true;
            BOUNDS.into_iter().for_each(|stage| self.read(stage));
            let literal = std::mem::replace(&mut self.outline, outline).text();
            self.unread = unread;
            let reason = "copying may have turned a power like 10^5 into 105, and the input is within the bounds only if it did: see the bounds on the problem's own page";
            reading.cautious.extend((literal != self.outline.text()).then(|| (literal, reason.into())));
        }
        reading
    }

    /// `--max-size` and `--max-value` beat a bound that is greater.
    fn cap(&mut self, bounds: DraftBounds) {
        for id in self.outline.used_fields() {
            let is_size = self.outline.is_size(id) || self.outline.fields[id].is_text();
            let flag = if is_size { bounds.max_size } else { bounds.max_value };
            if let Some(most) =
                flag.filter(|_| self.outline.fields[id].range().is_some_and(|range| !range.is_tied()))
            {
                let capped = self
                    .outline
                    .with(&[(id, Rule::at_most(Expr::Name(id), Expr::Number(most.into())))], Origin::Flag);
                self.keep(capped);
            }
        }
    }
}

/// Gives a field the upper bound that follows from the rest: its total, or for a single character, 1.
fn close_range(outline: &mut Outline, id: FieldId) {
    let field = &outline.fields[id];
    let of_cases =
        || outline.fields.iter().find_map(|field| field.total()).filter(|_| outline.counts_cases(id));
    let is_character = field.is_text() && field.measures().all(|length| length == 1);
    let high = field
        .total()
        .or_else(of_cases)
        .map(|(total, _)| total.clone())
        .or(is_character.then_some(Expr::Number(1)));
    if let Some(range) = outline.fields[id].range_mut().filter(|range| range.high.is_none() && high.is_some())
    {
        (range.high, range.high_origin) = (high, Origin::Statement);
    }
}

/// "At most 100" leaves the least open. That is taken to be 1, or what the samples go down to. The rules that are
/// given back hold each such field to the samples' least.
fn guess_lows(outline: &mut Outline) -> Vec<(FieldId, Rule)> {
    let mut cautious = Vec::new();
    for id in outline.used_fields() {
        let least = outline.fields[id].measures().min().unwrap_or(1);
        let (is_real, is_call) = (!outline.fields[id].is_whole(), !outline.arguments.is_empty());
        let is_open = |range: &&mut Range| {
            range.low.is_none()
                || (is_call && range.low == Some(Expr::Number(0)) && range.low_origin != Origin::Statement)
        };
        if let Some(range) = outline.fields[id].range_mut().filter(is_open) {
            // The whole part of -0.5 is 0.
            (range.low, range.low_origin) =
                (Some(Expr::Number((least - i128::from(is_real && least < 0)).min(1))), Origin::Samples);
            cautious.extend((least > 1).then(|| (id, Rule::at_least(id, least))));
        }
    }
    cautious
}
