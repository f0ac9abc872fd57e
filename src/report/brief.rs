//! `--brief`: JSON that is small enough for an editor's panel or a prompt.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::model::{Diff, Excerpt, Run, Side, SolutionResult, TestResult, Verdict, text};

/// Leaves room for the run's own fields within 2 kB.
const MAX_SOLUTION_BYTES: usize = 1600;
/// In characters. The first with which a solution fits is used.
const TEXT_LIMITS: [usize; 5] = [400, 200, 100, 50, 20];
const MAX_NOTES: usize = 3;

pub fn run(run: &Run) -> Value {
    let mut rest = Run { solutions: Vec::new(), ..run.clone() };
    let messages = rest.errors.iter_mut().map(|error| &mut error.message);
    let subject = rest.commit.iter_mut().map(|commit| &mut commit.subject);
    messages.chain(&mut rest.warnings).for_each(|message| clip(message, TEXT_LIMITS[0]));
    subject.for_each(|subject| clip(subject, TEXT_LIMITS[3]));
    let mut value = json!(rest);
    value["brief"] = true.into();
    value["solutions"] = run.solutions.iter().map(solution).collect();
    value
}

pub fn solution(whole: &SolutionResult) -> Value {
    let kept = whole.shown_test();
    let mut omitted = BTreeMap::<Verdict, usize>::new();
    for test in whole.tests.iter().filter(|test| kept.is_none_or(|kept| !std::ptr::eq(kept, *test))) {
        *omitted.entry(test.verdict).or_default() += 1;
    }
    let mut short = SolutionResult { tests: Vec::from_iter(kept.cloned()), ..whole.clone() };
    short.notes.truncate(MAX_NOTES);
    short.notes.iter_mut().for_each(|note| note.growth = None);
    if let Some(large) = &mut short.large {
        (large.sizes, large.tests) = Default::default();
    }
    let mut value = Value::Null;
    for limit in TEXT_LIMITS {
        value = json!(clipped(short.clone(), limit));
        value["omitted_tests"] = json!(omitted);
        if value.to_string().len() <= MAX_SOLUTION_BYTES {
            break;
        }
    }
    value
}

fn clipped(mut solution: SolutionResult, limit: usize) -> SolutionResult {
    let notes = solution.notes.iter_mut().map(|note| &mut note.text);
    let summary = solution.large.iter_mut().map(|large| &mut large.summary);
    let summary = summary.chain(solution.search.iter_mut().map(|search| &mut search.summary));
    let reason = solution.doubt.iter_mut().map(|doubt| &mut doubt.reason);
    notes.chain(summary).chain(reason).for_each(|text| clip(text, limit));
    // It stands in for a test and all its evidence.
    solution.message.iter_mut().for_each(|message| clip(message, 3 * limit));
    for TestResult { message, evidence, doubt, .. } in &mut solution.tests {
        clip(message, limit);
        // The solution has the same.
        doubt.take_if(|_| solution.doubt.is_some());
        let Some(evidence) = evidence else { continue };
        evidence.call.take_if(|call| call.len() > limit);
        let heads = [&mut evidence.input].into_iter().chain(&mut evidence.output).chain(&mut evidence.answer);
        heads.for_each(|excerpt| cut(excerpt, limit, false));
        evidence
            .stderr
            .iter_mut()
            .chain(&mut evidence.transcript)
            .for_each(|excerpt| cut(excerpt, limit, true));
        evidence.diff.iter_mut().for_each(|diff| first_difference(diff, limit));
    }
    solution
}

fn clip(text: &mut String, limit: usize) {
    *text = text::clip(text, limit);
}

fn cut(excerpt: &mut Excerpt, limit: usize, is_tail: bool) {
    let skipped = if is_tail { excerpt.text.chars().count().saturating_sub(limit) } else { 0 };
    let kept: String = excerpt.text.chars().skip(skipped).take(limit).collect();
    excerpt.omitted_bytes += (excerpt.text.len() - kept.len()) as u64;
    excerpt.text = kept;
}

/// Keeps the first line that differs, up to just past its first wrong token.
fn first_difference(diff: &mut Diff, limit: usize) {
    let of_side = |side| diff.rows.iter().filter(move |row| row.side == side);
    let sides = [Side::Expected, Side::Actual];
    diff.omitted_lines +=
        sides.map(|side| of_side(side).skip(1).count()).into_iter().max().unwrap_or(0) as u64;
    diff.rows = sides.into_iter().filter_map(|side| of_side(side).next().cloned()).collect();
    for segments in diff.rows.iter_mut().map(|row| &mut row.segments) {
        let is_cut = segments.len() > 3;
        segments.truncate(3);
        segments.iter_mut().for_each(|segment| clip(&mut segment.text, limit));
        if let Some(last) = segments.last_mut().filter(|last| is_cut && !last.text.ends_with('…')) {
            last.text.push('…');
        }
    }
}
