//! What a solution's expected verdict does not show: its margins and its score.

use super::Findings;
use crate::judge::Task;
use crate::model::{SolutionResult, TimeBound, Verdict, show_millis};

/// The reference must leave room for slower machines and slower right solutions.
const REFERENCE_SHARE: f64 = 0.5;

pub fn check(task: &Task, result: &SolutionResult, findings: &mut Findings) {
    if result.passed {
        check_margins(task, result, findings);
        check_score(task, result, findings);
    }
}

fn check_score(task: &Task, result: &SolutionResult, findings: &mut Findings) {
    let (Some(score), Some(best), path) = (result.score, result.max_score, &result.path) else { return };
    let fails_only_outside_groups =
        result.failures().all(|test| task.problem().is_outside_groups(&test.name));
    if score > best + 1e-6 {
        findings.faults.push(format!("{path} scores {score}, past the maximum of {best}"));
    } else if fails_only_outside_groups && let Some(test) = result.failures().next() {
        findings.faults.push(format!(
            "{path} is wrong but gets every point: {} catches it, and is in no group",
            test.name
        ));
    } else if score > best - 1e-6
        && result.failures().all(|test| !task.problem().earns_points(&test.name))
        && let Some(test) = result.failures().next()
    {
        findings
            .doubt(format!("{path} is wrong but gets every point: {} catches it, and earns none", test.name));
    } else if task.solution.expectation.is_plain_accept() && score < best - 1e-6 {
        findings.warnings.push(format!("{path} is accepted, but scores only {score} of {best}"));
    }
}

fn check_margins(task: &Task, result: &SolutionResult, findings: &mut Findings) {
    let (slowest, limit) = (result.peak_cpu_ms(), result.time_limit_ms);
    let share = format!("{} takes {} of {}", result.path, show_millis(slowest), show_millis(limit));
    let bounds = |bound| {
        task.solution
            .expectation
            .rules
            .iter()
            .any(|rule| rule.time_bound == Some(bound) && rule.tests.is_none())
    };
    match task.problem().time_rule {
        // A package's margins were set on its authors' machines, so here they are only advice.
        Some(rule) if bounds(TimeBound::Lower) && slowest * rule.accepted_factor > limit => {
            findings
                .warnings
                .push(format!("{share}, and the package asks for a margin of {}×", rule.accepted_factor));
        }
        Some(rule)
            if result.verdict == Verdict::Tle
                && slowest > limit
                && slowest < (limit * rule.too_slow_factor.min(1.4)).min(limit + 900.0) =>
        {
            findings.warnings.push(format!(
                "{share}, and the package asks that it take {}× the limit",
                rule.too_slow_factor
            ));
        }
        None if task.problem().reference.as_ref() == Some(&task.solution.source) => match slowest
            > limit * REFERENCE_SHARE
        {
            true => findings.faults.push(format!("the reference is too close to the time limit: {share}")),
            false => {
                let does = if task.problem().has_jury() {
                    "is accepted on every test"
                } else {
                    "reproduces every answer"
                };
                findings.facts.push(format!("the reference {does} well inside the limit"))
            }
        },
        _ => {}
    }
}
