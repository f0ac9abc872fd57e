//! From the results of single tests to a solution's verdict, score, and whether that was expected.

use super::groups::{self, Tally};
use super::skipping::Skipping;
use crate::explain;
use crate::judge::Task;
use crate::model::{Cause, KIB, Note, SolutionResult, TestResult, Verdict, show_duration, show_millis, text};
use crate::toolchain::CompileError;

/// What a result says whatever happened.
fn result(task: &Task, verdict: Verdict, tests: Vec<TestResult>) -> SolutionResult {
    let expected = task.solution.expectation.verdicts.clone();
    SolutionResult {
        path: task.path.clone(),
        problem: task.problem().id.clone(),
        language: task.language.name.clone(),
        verdict,
        passed: expected.contains(&verdict),
        expected,
        score: task.scoring().map(|_| 0.0),
        max_score: task.scoring().and_then(|scoring| scoring.max_score),
        notes: task.notes.clone(),
        message: None,
        location: None,
        author: task.author.clone(),
        order: task.order,
        time_limit_ms: task.rules.time.as_micros() as f64 / 1000.0,
        memory_limit_kib: task.rules.memory / KIB,
        tests,
        search: None,
        large: None,
        doubt: None,
    }
}

fn skipped(name: &str) -> TestResult {
    TestResult::without_run(name, Verdict::Skipped, "")
}

pub fn not_run(task: &Task, verdict: Verdict, message: String) -> SolutionResult {
    let tests = task.tests().iter().map(|test| skipped(&test.name)).collect();
    SolutionResult { message: Some(message), ..result(task, verdict, tests) }
}

pub fn not_compiled(task: &Task, error: CompileError) -> SolutionResult {
    let explanation = explain::of_compile_error(&error);
    let mut result = not_run(task, Verdict::Ce, error.message);
    result.notes.splice(..0, explanation.notes);
    SolutionResult { location: explanation.location, ..result }
}

/// `skipping` is fresh. Feeding it in test order hides whatever ran only because tests run in parallel.
pub fn from_tests(
    task: &Task,
    results: Vec<Option<TestResult>>,
    mut skipping: Skipping<'_>,
    derived: Vec<TestResult>,
    has_passed_search: bool,
) -> SolutionResult {
    let mut tests = Vec::with_capacity(results.len());
    for (number, (result, test)) in results.into_iter().zip(task.tests()).enumerate() {
        let result = match result {
            Some(result) if !skipping.skips(number) => result,
            _ => skipped(&test.name),
        };
        skipping.record(number, result.verdict);
        tests.push(result);
    }
    tests.extend(derived);
    let has = |verdict| tests.iter().any(|test| test.verdict == verdict);
    let is_doubtful = has(Verdict::Je) || has(Verdict::Unchecked);
    let unfailed = if (has(Verdict::Ac) || has_passed_search) && !is_doubtful {
        Verdict::Ac
    } else {
        Verdict::Unchecked
    };
    let failure = tests.iter().filter(|test| test.verdict.is_failure()).min_by_key(|test| test.doubts());
    let (verdict, doubt) = failure.map_or((unfailed, None), |test| (test.verdict, test.doubt.clone()));
    let tallies = task.scoring().map(|scoring| groups::tally(scoring, &tests)).unwrap_or_default();
    let mut result = SolutionResult {
        score: tallies.first().map(|whole| whole.score),
        doubt,
        ..result(task, verdict, tests)
    };
    hold_to_expectation(task, &tallies, &mut result);
    result.passed &= !is_doubtful && !result.is_unsure();
    result.notes.extend(result.tests.iter().find_map(|test| test.leeway.clone()));
    result.notes.extend(close_to_limit(task, result.tests.iter()));
    result.notes.extend(points_by_group(task, &tallies));
    result
}

/// Applies what the expectation asks beyond the verdict.
fn hold_to_expectation(task: &Task, tallies: &[Tally], result: &mut SolutionResult) {
    let (expectation, whole) = (&task.solution.expectation, tallies.first());
    let score_of = |group: Option<&str>| {
        let groups = &task.scoring()?.groups;
        let index = group.map_or(Some(0), |name| groups.iter().position(|group| group.name == name))?;
        Some(tallies[index].score)
    };
    let mut breaches: Vec<String> =
        expectation.rules.iter().filter_map(|rule| rule.breach(&result.tests, score_of)).collect();
    let is_accepted = whole.is_some_and(|whole| whole.is_accepted);
    let has_best_score = whole.zip(result.max_score).is_some_and(|(whole, best)| whole.score >= best);
    if expectation.partial && (!is_accepted || has_best_score) {
        breaches.push("it should be accepted with less than the best score".into());
    }
    let remarks = if result.passed {
        result.passed = breaches.is_empty();
        breaches
    } else if is_accepted && let Some(setting) = expectation.by_groups {
        result.passed = true;
        vec![format!("{setting} accept it all the same")]
    } else if result.verdict == Verdict::Ac {
        let rest = if task.has_every_test() {
            "; `judge stress --save` looks for one"
        } else {
            " among those that were picked"
        };
        vec![format!(
            "it is expected to get {}, but no test catches it{rest}",
            Verdict::join(&result.expected)
        )]
    } else {
        Vec::new()
    };
    result.notes.extend(remarks.into_iter().map(|text| Note::new(Cause::Expectation, text)));
}

/// For tests that only just passed.
pub fn close_to_limit<'a>(task: &Task, tests: impl Iterator<Item = &'a TestResult>) -> Option<Note> {
    let close: Vec<&TestResult> = tests.filter(|test| test.close).collect();
    let text = format!(
        "close to the time limit: {} of {} on {}",
        show_millis(close.iter().map(|test| test.cpu_ms).reduce(f64::max)?),
        show_duration(task.rules.time),
        text::listed(close.iter().map(|test| &test.name), 3),
    );
    Some(Note::new(Cause::CloseToLimit, text))
}

/// Where a partial score comes from.
fn points_by_group(task: &Task, tallies: &[Tally]) -> Option<Note> {
    let (scoring, whole) = (task.scoring()?, tallies.first()?.score);
    let groups =
        scoring.groups.iter().zip(tallies).filter(|(group, _)| scoring.folders.contains(&group.name));
    let points: Vec<String> = groups
        .map(|(group, tally)| format!("{} {}", text::visible(&group.name), (tally.score * 1e4).round() / 1e4))
        .collect();
    let is_partial = whole > 0.0 && scoring.max_score.is_some_and(|best| whole < best);
    (is_partial && points.len() > 2)
        .then(|| Note::new(Cause::Score, format!("points by group: {}", points.join(", "))))
}
