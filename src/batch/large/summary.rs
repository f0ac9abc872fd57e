//! From a task's large tests to its results, its notes, and how far its AC can be trusted.

use super::{Stage, Trial};
use crate::batch::conclude::close_to_limit;
use crate::exec::Runner;
use crate::explain::Shown;
use crate::infer::InputModel;
use crate::inputs::grouped;
use crate::judge::{Large, Task};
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
        let results = self.trials(runs_all).into_iter().filter_map(Trial::result);
        results.filter(|result| result.verdict != Verdict::Unchecked).cloned().collect()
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
    let model = if trials.is_empty() { None } else { task.judge.inputs().model(runner).ok() };
    let first_failure = result.failures().next().map(|test| test.name.clone());
    for trial in &trials {
        let (Ok(Shown { result: failure, explanation }), Some(large)) = (&trial.finding, trial.test()) else {
            continue;
        };
        if first_failure.as_ref() == Some(&failure.name) {
            let mut found = explanation.clone();
            if explains
                && !result.passed
                && let Ok(case) = task.judge.inputs().large_case(runner, large)
            {
                found.deepen(runner, task, &case, failure.verdict, Some(trial.profile));
            }
            result.location = found.location;
            result.notes.extend(found.notes);
        } else if !(failure.verdict.is_failure() && runs_all) {
            continue;
        }
        result.notes.push(Note::new(Cause::DerivedTest, trial.introduction(task)));
    }
    if first_failure.is_none() {
        result.notes.extend(close_to_limit(task, trials.iter().filter_map(|trial| trial.unchecked())));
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
                _ if trials.iter().any(|trial| trial.finding.is_ok()) => summary(task, model, &trials, tests),
                reason => {
                    LargeResult { tests, ..none(&reason.unwrap_or_else(|| "none suits this problem".into())) }
                }
            })
        }
    };
}

impl Trial {
    fn unchecked(&self) -> Option<&TestResult> {
        self.result().filter(|result| result.verdict == Verdict::Unchecked)
    }

    /// Why it was dropped or made smaller.
    fn reason(&self) -> Option<String> {
        let setback = || Some(format!("at the bounds, {}", self.test()?.facts.setback.as_ref()?));
        self.finding.as_ref().err().cloned().or_else(setback)
    }

    /// What the test is like, and how to get it. A file named `*.in` would be taken for a test with no answer.
    fn introduction(&self, task: &Task) -> String {
        let Some(facts) = self.test().map(|large| &large.facts) else { return String::new() };
        let time = facts.reference_ms.map(|(used, _)| format!("; the reference takes {}", show_millis(used)));
        let name = self.profile.test_name();
        format!(
            "{name} is a derived test: {}{}; to get it: judge gen {} --large {} > {name}.txt",
            facts.description,
            time.unwrap_or_default(),
            task.input_words(),
            self.profile.name
        )
    }

    fn report(&self) -> LargeTestResult {
        let facts = self.test().map(|large| &large.facts);
        LargeTestResult {
            name: self.profile.test_name(),
            outcome: match self.result() {
                None => LargeOutcome::Dropped,
                Some(result) if result.doubt.is_some() => LargeOutcome::Excused,
                Some(result) if result.verdict.is_failure() => LargeOutcome::Failed,
                Some(result) if result.verdict == Verdict::Unchecked => LargeOutcome::Unchecked,
                Some(_) => LargeOutcome::Passed,
            },
            description: facts.map(|facts| facts.description.clone()).unwrap_or_default(),
            reason: self
                .result()
                .and_then(|result| Some(result.doubt.as_ref()?.reason.clone()))
                .or(self.reason()),
            reference_ms: facts.and_then(|facts| facts.reference_ms).map(|(used, _)| used),
        }
    }
}

fn summary(
    task: &Task,
    model: Option<&InputModel>,
    trials: &[&Trial],
    tests: Vec<LargeTestResult>,
) -> LargeResult {
    let counting = trials.iter().filter(|trial| trial.finding.is_ok()).filter_map(|trial| trial.test());
    let sizes = SizeReached::greatest(counting.flat_map(|large| &large.facts.sizes));
    let mut gaps = Vec::new();
    let short = sizes.iter().filter(|size| !size.is_at_bound());
    let short = short.map(|size| {
        format!("{} reached {} of {}", size.name, grouped(size.value.into()), grouped(size.bound.into()))
    });
    let short = text::listed(short, MAX_SIZES_NAMED);
    if !short.is_empty() {
        let setback = trials.iter().find_map(|trial| trial.reason());
        gaps.push(format!(
            "{short} ({})",
            setback.unwrap_or_else(|| "a larger input is past the size limit, or breaks a condition".into())
        ));
    }
    if let Some(unbounded @ [_, ..]) = model.map(InputModel::unbounded) {
        gaps.push(format!("no bound is known for {}", text::listed(unbounded, MAX_SIZES_NAMED)));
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
        let memory = unchecked().map(|test| test.memory_kib * KIB).max().unwrap_or(0);
        let which = match (task.judge.reference(), count(LargeOutcome::Unchecked)) {
            (None, _) => "with no reference, they".into(),
            (Some(_), count) => format!("the reference is too slow for {count} of them, which"),
        };
        parts.push(format!(
            "{which} show only time, memory and crashes: up to {} of {}, and {}",
            show_millis(slowest),
            show_duration(task.rules.time),
            show_bytes(memory)
        ));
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
