//! From the results of single tests to a solution's verdict, score, and whether that was expected.

use super::skipping::Skipping;
use super::{Entry, causes, scoring};
use crate::config::Language;
use crate::model::{KIB, Limits, SolutionResult, TestResult, Verdict, show_duration, show_millis, text};
use crate::toolchain::CompileError;

/// What a result says whatever happened.
pub struct Header<'a> {
    pub entry: &'a Entry,
    pub language: &'a Language,
    pub limits: Limits,
}

impl Header<'_> {
    fn result(&self, verdict: Verdict, tests: Vec<TestResult>) -> SolutionResult {
        let entry = self.entry;
        let expected = entry.solution.expectation.verdicts.clone();
        SolutionResult {
            path: entry.path.clone(),
            problem: entry.problem.id.clone(),
            language: self.language.name.clone(),
            verdict,
            passed: expected.contains(&verdict),
            expected,
            score: entry.problem.scoring.as_ref().map(|_| 0.0),
            max_score: entry.problem.scoring.as_ref().and_then(|scoring| scoring.max_score),
            notes: entry.notes.clone(),
            message: None,
            location: None,
            author: entry.author.clone(),
            order: entry.order,
            time_limit_ms: self.limits.time.as_micros() as f64 / 1000.0,
            memory_limit_kib: self.limits.memory / KIB,
            tests,
        }
    }
}

pub fn not_run(header: &Header<'_>, verdict: Verdict, message: String) -> SolutionResult {
    let tests = header
        .entry
        .problem
        .tests
        .iter()
        .map(|test| TestResult::without_run(&test.name, Verdict::Skipped, ""));
    SolutionResult { message: Some(message), ..header.result(verdict, tests.collect()) }
}

pub fn not_compiled(header: &Header<'_>, error: CompileError) -> SolutionResult {
    let (notes, location) = (
        [causes::advice(&error.message), error.notes].concat(),
        causes::location(&error.message, &error.files),
    );
    let mut result = not_run(header, Verdict::Ce, error.message);
    result.notes.splice(..0, notes);
    SolutionResult { location, ..result }
}

/// `skipping` is fresh. Feeding it in test order hides whatever ran only because tests run in parallel.
pub fn from_tests(
    header: &Header<'_>,
    results: Vec<Option<TestResult>>,
    mut skipping: Skipping<'_>,
) -> SolutionResult {
    let (problem, expectation) = (&header.entry.problem, &header.entry.solution.expectation);
    let tests = results.into_iter().zip(&problem.tests).enumerate().map(|(number, (result, test))| {
        let result = result
            .filter(|_| !skipping.skips(number))
            .unwrap_or_else(|| TestResult::without_run(&test.name, Verdict::Skipped, ""));
        skipping.record(number, result.verdict);
        result
    });
    let tests: Vec<TestResult> = tests.collect();
    let has = |verdict| tests.iter().any(|test| test.verdict == verdict);
    let is_doubtful = has(Verdict::Je) || has(Verdict::Unchecked);
    let unfailed = if has(Verdict::Ac) && !is_doubtful { Verdict::Ac } else { Verdict::Unchecked };
    let verdict =
        tests.iter().map(|test| test.verdict).find(|verdict| verdict.is_failure()).unwrap_or(unfailed);
    let mut result = header.result(verdict, tests);
    let tallies =
        problem.scoring.as_ref().map(|scoring| scoring::tally(scoring, &result.tests)).unwrap_or_default();
    result.score = tallies.first().map(|whole| whole.score);
    let score_of = |group: Option<&str>| {
        let groups = &problem.scoring.as_ref()?.groups;
        Some(tallies[group.map_or(Some(0), |name| groups.iter().position(|group| group.name == name))?].score)
    };
    let mut breaches: Vec<String> =
        expectation.rules.iter().filter_map(|rule| rule.breach(&result.tests, score_of)).collect();
    if expectation.partial
        && !tallies
            .first()
            .is_some_and(|whole| whole.is_accepted && result.max_score.is_none_or(|best| whole.score < best))
    {
        breaches.push("it should be accepted with less than the best score".into());
    }
    if expectation.by_groups && !result.passed && tallies.first().is_some_and(|whole| whole.is_accepted) {
        result.notes.push("the package's `grader_flags` accept it all the same".into());
        (result.passed, breaches) = (true, Vec::new());
    }
    if result.passed {
        result.notes.extend(breaches.iter().cloned());
    } else if verdict == Verdict::Ac {
        result.notes.push(format!(
            "it is expected to get {}, but no test catches it",
            Verdict::join(&result.expected)
        ));
    }
    result.passed &= breaches.is_empty() && !is_doubtful;
    if let Some(test) = result.tests.iter().find(|test| test.is_reflowed) {
        result.notes.push(format!("{} passes only because this problem takes a space and a line break alike; check the layout against the statement", test.name));
    }
    if result.tests.iter().any(|test| test.close) {
        let close = result.tests.iter().filter(|test| test.close);
        let slowest = close.clone().map(|test| test.cpu_ms).fold(0.0, f64::max);
        result.notes.push(format!(
            "close to the time limit: {} of {} on {}",
            show_millis(slowest),
            show_duration(header.limits.time),
            text::listed(close.map(|test| &test.name), 3),
        ));
    }
    result
}
