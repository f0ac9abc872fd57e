//! From a task's large tests to its results, its notes, and how far its AC can be trusted.

use super::{Finding, Stage, Trial, excuse};
use crate::batch::conclude::close_to_limit;
use crate::exec::Runner;
use crate::explain::{self, Explanation};
use crate::inputs::grouped;
use crate::judge::{Draft, Large, Task};
use crate::model::{
    BoundsReached, Cause, KIB, LargeOutcome, LargeResult, LargeTestResult, Note, SizeReached, SolutionResult,
    TestResult, Verdict, show_bytes, show_duration, show_millis, text,
};

const MAX_SIZES_NAMED: usize = 4;

impl Stage {
    /// The trials that count. Leaving out those after a failure hides what ran only because tests run in parallel.
    fn trials(&self, runs_all: bool) -> Vec<&Trial> {
        let Self::Started(trials) = self else { return Vec::new() };
        let wanted = trials.iter().enumerate().filter(|(slot, _)| self.wants(*slot, runs_all));
        wanted.filter_map(|(_, trial)| trial.as_ref()).collect()
    }

    /// The results that have a say in the verdict.
    pub fn results(&self, runs_all: bool) -> Vec<TestResult> {
        let result = |trial: &Trial| match &trial.finding {
            Finding::Passed(result) | Finding::Failed(result, _) => Some(result.clone()),
            _ => None,
        };
        self.trials(runs_all).into_iter().filter_map(result).collect()
    }
}

/// Adds the notes and the summary to a result that has the stage's `results` already.
pub fn conclude(
    runner: &mut Runner,
    task: &Task,
    stage: &Stage,
    runs_all: bool,
    explains: bool,
    result: &mut SolutionResult,
) {
    let trials = stage.trials(runs_all);
    let first_failure = result.failures().next().map(|test| test.name.clone());
    for trial in &trials {
        let (Finding::Failed(failure, explanation), Some(large)) = (&trial.finding, trial.test()) else {
            continue;
        };
        let mut found = Explanation::default();
        if first_failure.as_ref() == Some(&failure.name) {
            found = explanation.clone();
            if explains && !result.passed {
                explain::by_rebuild(&mut found, runner, task, &large.case(), failure.verdict);
                if failure.verdict == Verdict::Tle {
                    found.notes.extend(explain::of_timeout(runner, task, &large.case(), trial.profile));
                }
            }
            found.notes.extend(task.judge.sources.draft.as_ref().map(|_| Draft::caution()));
            result.location = found.location;
        }
        result.notes.extend(found.notes);
        result.notes.push(Note::new(Cause::DerivedTest, trial.introduction(task)));
    }
    if first_failure.is_none() {
        result.notes.extend(trials.iter().find_map(|trial| excuse(runner, task, trial, explains)));
        let unchecked = trials.iter().filter_map(|trial| trial.unchecked());
        result.notes.extend(close_to_limit(task, unchecked));
        if explains {
            result.notes.extend(trials.iter().find_map(|trial| unseen_fault(runner, task, trial)));
        }
    }
    let none = |reason: &str| LargeResult {
        bounds: BoundsReached::None,
        summary: format!("no large test was run, so an AC says little about speed: {reason}"),
        sizes: Vec::new(),
        tests: Vec::new(),
    };
    result.large = match (&task.large, stage) {
        (Large::Declined, _) => Some(none("--no-large was given")),
        (_, Stage::NotStarted) => None,
        (_, Stage::Impossible(reason)) => Some(none(reason)),
        (_, Stage::Started(_)) => {
            let tests = trials.iter().map(|trial| trial.report()).collect();
            Some(match trials.iter().find_map(|trial| trial.reason()) {
                _ if trials.iter().any(|trial| trial.counts()) => summary(runner, task, &trials, tests),
                reason => {
                    LargeResult { tests, ..none(&reason.unwrap_or_else(|| "none suits this problem".into())) }
                }
            })
        }
    };
}

/// With no answer to compare with, only the rebuild with checks can show that the output is wrong.
fn unseen_fault(runner: &mut Runner, task: &Task, trial: &Trial) -> Option<Note> {
    let (Finding::Unchecked(_), Some(large)) = (&trial.finding, trial.test()) else { return None };
    let finding =
        explain::run_with_checks(runner, task, &large.case(), Verdict::Wa)?.notes.into_iter().next()?;
    let text = format!(
        "{} (found by a rebuild with run-time checks), so its output on {} is likely to be wrong. {}",
        finding.text,
        large.test.name,
        trial.introduction(task)
    );
    Some(Note::new(finding.cause, text))
}

impl Trial {
    /// The solution ran on it, and what happened stands.
    fn counts(&self) -> bool {
        !matches!(self.finding, Finding::Dropped(_))
    }

    fn unchecked(&self) -> Option<&TestResult> {
        if let Finding::Unchecked(result) = &self.finding { Some(result) } else { None }
    }

    fn reason(&self) -> Option<String> {
        match &self.finding {
            Finding::Dropped(reason) | Finding::Excused(_, reason) => Some(reason.clone()),
            _ => self.test()?.facts.setback.as_ref().map(|setback| format!("at the bounds, {setback}")),
        }
    }

    fn report(&self) -> LargeTestResult {
        let facts = self.test().map(|large| &large.facts);
        LargeTestResult {
            name: self.profile.test_name(),
            outcome: match self.finding {
                Finding::Passed(_) => LargeOutcome::Passed,
                Finding::Unchecked(_) => LargeOutcome::Unchecked,
                Finding::Failed(..) => LargeOutcome::Failed,
                Finding::Excused(..) => LargeOutcome::Excused,
                Finding::Dropped(_) => LargeOutcome::Dropped,
            },
            description: facts.map(|facts| facts.description.clone()).unwrap_or_default(),
            reason: self.reason(),
            reference_ms: facts.and_then(|facts| facts.reference_ms).map(|(used, _)| used),
        }
    }
}

fn summary(runner: &mut Runner, task: &Task, trials: &[&Trial], tests: Vec<LargeTestResult>) -> LargeResult {
    let counting = trials.iter().filter(|trial| trial.counts()).filter_map(|trial| trial.test());
    let sizes = SizeReached::greatest(counting.flat_map(|large| &large.facts.sizes));
    let mut gaps = Vec::new();
    let short = sizes.iter().filter(|size| !size.is_at_bound());
    let short = short.map(|size| {
        format!("{} reached {} of {}", size.name, grouped(size.value.into()), grouped(size.bound.into()))
    });
    let short = text::listed(short, MAX_SIZES_NAMED);
    if !short.is_empty() {
        let setback = trials
            .iter()
            .filter(|trial| !matches!(trial.finding, Finding::Excused(..)))
            .find_map(|trial| trial.reason());
        gaps.push(format!(
            "{short} ({})",
            setback.unwrap_or_else(|| "a larger input is past the size limit, or breaks a condition".into())
        ));
    }
    if task.judge.derives_spec()
        && let Ok(derived) = task.judge.derived_spec(runner)
        && !derived.facts.unbounded.is_empty()
    {
        gaps.push(format!(
            "no bound is known for {}",
            text::listed(&derived.facts.unbounded, MAX_SIZES_NAMED)
        ));
    }
    let count = |outcome| tests.iter().filter(|test| test.outcome == outcome).count();
    let ran = text::counted(tests.len() - count(LargeOutcome::Dropped), "large test");
    let reached = text::listed(
        sizes.iter().map(|size| format!("{} = {}", size.name, grouped(size.value.into()))),
        MAX_SIZES_NAMED,
    );
    let mut parts = vec![if !gaps.is_empty() {
        format!("{ran} fell short of the bounds: {}", gaps.join("; "))
    } else if sizes.is_empty() {
        format!("{ran} reached the bounds: the input has a fixed size")
    } else {
        format!("{ran} reached the bounds: {reached}")
    }];
    // They are not among the solution's tests, so their figures are shown nowhere else.
    let unchecked = || trials.iter().filter_map(|trial| trial.unchecked());
    if let Some(slowest) = unchecked().map(|test| test.cpu_ms).reduce(f64::max) {
        let lack = if task.problem().lacks_checker { "checker" } else { "reference" };
        let memory = unchecked().map(|test| test.memory_kib * KIB).max().unwrap_or(0);
        parts.push(format!(
            "with no {lack}, they show only time, memory and crashes: up to {} of {}, and {}",
            show_millis(slowest),
            show_duration(task.rules.time),
            show_bytes(memory)
        ));
    }
    if count(LargeOutcome::Excused) > 0 {
        parts.push(format!("it fails {}, which the statement may rule out", count(LargeOutcome::Excused)));
    }
    if let Some(dropped) = tests.iter().find(|test| test.outcome == LargeOutcome::Dropped) {
        parts.push(format!(
            "{} more dropped ({})",
            count(LargeOutcome::Dropped),
            dropped.reason.as_deref().unwrap_or("")
        ));
    }
    let bounds = if gaps.is_empty() { BoundsReached::All } else { BoundsReached::Some };
    LargeResult { bounds, summary: parts.join("; "), sizes, tests }
}
