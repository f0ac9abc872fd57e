//! Derives a problem's time limit from how long its example solutions take.

use std::sync::Arc;
use std::time::Duration;

use super::{Judged, Options};
use crate::diagnostic::{Diagnostic, Result};
use crate::judge::{Flags, Judge, MEASURING_LIMIT, Task};
use crate::model::{Problem, Solution, StatedLimits, Test, TimeBound, TimeRule, Verdict, show_duration};
use crate::workers::Workers;

#[derive(Clone)]
pub struct DerivedLimit {
    pub time: Duration,
    /// The arithmetic, to be shown.
    pub explanation: String,
}

pub fn derive_time_limit(workers: &Workers, judge: &Arc<Judge>, rule: TimeRule) -> Result<DerivedLimit> {
    let problem = &judge.problem;
    let flags = Flags {
        limits: StatedLimits { time: Some(MEASURING_LIMIT), ..StatedLimits::default() },
        ..Flags::default()
    };
    let (mut tasks, mut results) = (Vec::new(), Vec::new());
    for solution in &problem.submissions {
        let tests = tests_that_must_fit(solution, problem);
        if !tests.is_empty() {
            match Task::new(judge, Solution::accepted(solution.source.clone()), &flags) {
                Ok(task) => tasks.push(task.with_only(tests)),
                Err(error) => results.push(Err(error.about_its_file())),
            }
        }
    }
    results.extend(super::judge_quietly(workers, &Options::default(), &tasks)?);
    let runs =
        results.iter().flatten().flat_map(|result| result.tests.iter().map(move |test| (result, test)));
    let timed = runs.filter(|(_, test)| matches!(test.verdict, Verdict::Ac | Verdict::Wa | Verdict::Re));
    let Some((solution, test)) = timed.max_by(|(_, left), (_, right)| left.cpu_ms.total_cmp(&right.cpu_ms))
    else {
        return Err(nothing_was_timed(problem, &results));
    };
    let slowest = Duration::from_secs_f64(test.cpu_ms / 1000.0);
    let least = slowest.mul_f64(rule.accepted_factor);
    let time = rule.resolution * (least.div_duration_f64(rule.resolution).ceil() as u32).max(1);
    let explanation = format!(
        "{}: the time limit is derived as {}: {} took {} on {}, × {} = {}, rounded up to a multiple of {}",
        problem.id,
        show_duration(time),
        solution.path,
        show_duration(slowest),
        test.name,
        rule.accepted_factor,
        show_duration(least),
        show_duration(rule.resolution),
    );
    Ok(DerivedLimit { time, explanation })
}

fn tests_that_must_fit(solution: &Solution, problem: &Problem) -> Vec<Test> {
    let rules = || solution.expectation.rules.iter().filter(|rule| rule.time_bound == Some(TimeBound::Lower));
    problem.tests.iter().filter(|test| rules().any(|rule| rule.covers(&test.name))).cloned().collect()
}

fn nothing_was_timed(problem: &Problem, results: &[Judged]) -> Diagnostic {
    let mut failures = results.iter().flatten().flat_map(|result| result.failures());
    if let Some(fault) = failures.find(|test| test.verdict == Verdict::Je) {
        return Diagnostic::fault(&fault.message);
    }
    let first_error = results.iter().find_map(|result| result.as_ref().err());
    let reason = first_error.map(|error| format!("\n{}", error.message)).unwrap_or_default();
    let message =
        format!("it states no time limit, and no accepted submission could be run to derive one{reason}");
    Diagnostic::new(message).file(&problem.dir).help("give one with --time-limit")
}
