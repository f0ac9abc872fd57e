//! Derives a package's time limit from how long its example submissions take.

use std::sync::Arc;
use std::time::Duration;

use super::{Context, Entry, Observer, OnlyProgress, Options, judge};
use crate::diagnostic::{Diagnostic, Result};
use crate::model::{Expectation, Problem, Solution, TimeBound, Verdict, show_duration};

const MEASURING_LIMIT: Duration = Duration::from_secs(60);

/// The problem with a time limit, and with the arithmetic among its warnings if that had to be derived.
pub fn with_time_limit(
    context: &Context<'_>,
    options: &Options,
    problem: &Arc<Problem>,
    observer: &mut dyn Observer,
) -> Result<Arc<Problem>> {
    let Some(rule) = problem.time_rule.filter(|_| problem.limits.time.or(options.limits.time).is_none())
    else {
        return Ok(problem.clone());
    };
    let bounds_from_below = |solution: &Solution, test: &str| {
        solution
            .expectation
            .rules
            .iter()
            .any(|rule| rule.time_bound == Some(TimeBound::Lower) && rule.covers(test))
    };
    let mut entries = Vec::new();
    for solution in &problem.submissions {
        let mut measured = Problem { submissions: Vec::new(), scoring: None, ..Problem::clone(problem) };
        measured.tests.retain(|test| bounds_from_below(solution, &test.name));
        measured.limits.time = Some(MEASURING_LIMIT);
        if !measured.tests.is_empty() {
            entries.push(Entry::new(
                Solution { source: solution.source.clone(), expectation: Expectation::accepted() },
                &Arc::new(measured),
            ));
        }
    }
    let results = judge(context, &Options::default(), &entries, &mut OnlyProgress(observer));
    if context.cancel.is_set() {
        return Err(Diagnostic::interrupted());
    }
    let runs =
        results.iter().flatten().flat_map(|result| result.tests.iter().map(move |test| (result, test)));
    let runs = runs.filter(|(_, test)| matches!(test.verdict, Verdict::Ac | Verdict::Wa | Verdict::Re));
    let Some((solution, test)) = runs.max_by(|(_, left), (_, right)| left.cpu_ms.total_cmp(&right.cpu_ms))
    else {
        if let Some(fault) = results
            .iter()
            .flatten()
            .flat_map(|result| result.failures())
            .find(|test| test.verdict == Verdict::Je)
        {
            return Err(Diagnostic::fault(&fault.message));
        }
        let reason = results
            .iter()
            .find_map(|result| result.as_ref().err())
            .map(|error| format!("\n{}", error.message))
            .unwrap_or_default();
        let message =
            format!("it states no time limit, and no accepted submission could be run to derive one{reason}");
        return Err(Diagnostic::new(message).file(&problem.dir).help("give one with --time-limit"));
    };
    let slowest = Duration::from_secs_f64(test.cpu_ms / 1000.0);
    let least = slowest.mul_f64(rule.accepted_factor);
    let limit = rule.resolution * (least.div_duration_f64(rule.resolution).ceil() as u32).max(1);
    let mut problem = Problem::clone(problem);
    problem.limits.time = Some(limit);
    problem.warnings.push(format!(
        "{}: the time limit is derived as {}: {} took {} on {}, × {} = {}, rounded up to a multiple of {}",
        problem.id,
        show_duration(limit),
        solution.path,
        show_duration(slowest),
        test.name,
        rule.accepted_factor,
        show_duration(least),
        show_duration(rule.resolution),
    ));
    Ok(Arc::new(problem))
}
