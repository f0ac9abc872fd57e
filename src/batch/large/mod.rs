//! A task's large tests, which run once it has passed the others.

pub mod doubt;
mod summary;

use std::sync::Arc;

use doubt::Doubt;
pub use summary::conclude;

use super::Options;
use crate::diagnostic::Result;
use crate::exec::Runner;
use crate::explain::{self, Attempt, Explanation};
use crate::inputs::Profile;
use crate::judge::{LargeTest, LargeTestOrSetback, Task};
use crate::model::{Cause, Note, TestResult, Verdict, show_millis};
use crate::toolchain::Program;

/// How far a task's large tests have come.
#[derive(Default)]
pub enum Stage {
    /// They are not wanted, or the solution has failed already.
    #[default]
    NotStarted,
    /// The problem can have none, for this reason.
    Impossible(String),
    /// In the order of the task's profiles. `None` was not run.
    Started(Vec<Option<Trial>>),
}

/// A solution on one large test.
pub struct Trial {
    profile: Profile,
    made: Arc<LargeTestOrSetback>,
    finding: Finding,
}

enum Finding {
    Passed(TestResult),
    Unchecked(TestResult),
    Failed(TestResult, Explanation),
    /// With the solution's verdict, and what to look for in the statement.
    Excused(Verdict, String),
    Dropped(String),
}

pub enum Tried {
    Done(Box<Trial>),
    /// The profile adds nothing to the others.
    Needless,
    /// Its timing is in doubt.
    RepeatAlone,
}

impl Stage {
    pub fn start(runner: &mut Runner, task: &Task) -> Self {
        match task.judge.spec_for_large_tests(runner) {
            Ok(_) => Self::Started(task.large_profiles().iter().map(|_| None).collect()),
            Err(error) => Self::Impossible(error.summary()),
        }
    }

    /// One failure among the large tests is enough, unless every test is wanted.
    pub fn wants(&self, slot: usize, runs_all: bool) -> bool {
        let Self::Started(trials) = self else { return false };
        runs_all || !trials[..slot].iter().flatten().any(Trial::is_failure)
    }

    pub fn record(&mut self, slot: usize, trial: Trial) {
        if let Self::Started(trials) = self {
            trials[slot] = Some(trial);
        }
    }
}

impl Trial {
    fn is_failure(&self) -> bool {
        matches!(self.finding, Finding::Failed(..))
    }

    fn test(&self) -> Option<&LargeTest> {
        (*self.made).as_ref().ok()
    }

    /// What the test is like, and how to get it.
    fn introduction(&self, task: &Task) -> String {
        let Some(facts) = self.test().map(|large| &large.facts) else { return String::new() };
        let time = facts.reference_ms.map(|(used, _)| format!("; the reference takes {}", show_millis(used)));
        let (name, command) = (self.profile.test_name(), task.command_to_write(self.profile));
        format!(
            "{name} is a derived test: {}{}; to get it: {command}",
            facts.description,
            time.unwrap_or_default()
        )
    }
}

/// No fault here is a JE: the test is dropped.
pub fn try_test(
    runner: &mut Runner,
    task: &Task,
    program: &Program,
    profile: Profile,
    options: &Options,
    is_alone: bool,
) -> Tried {
    let Some(made) = task.judge.distinct_large_test(runner, profile) else { return Tried::Needless };
    let finding = match &*made {
        Err(setback) => Finding::Dropped(setback.to_string()),
        Ok(large) => match grade(runner, task, program, large, options, is_alone) {
            Ok(Some(finding)) => finding,
            Ok(None) => return Tried::RepeatAlone,
            Err(fault) => Finding::Dropped(fault.summary()),
        },
    };
    Tried::Done(Box::new(Trial { profile, made, finding }))
}

/// `None` if it is to be timed again, alone.
fn grade(
    runner: &mut Runner,
    task: &Task,
    program: &Program,
    large: &LargeTest,
    options: &Options,
    is_alone: bool,
) -> Result<Option<Finding>> {
    let case = large.case();
    let grade = task.judge.grade(runner, program, &case, &task.rules)?;
    if grade.is_near_timeout() && !is_alone {
        return Ok(None);
    }
    if let Some(dir) = &options.keep_output
        && let Err(error) = super::jobs::keep_output(dir, &task.path, &grade)
        // Dropping a failed test would turn the failure into a pass.
        && !grade.result.verdict.is_failure()
    {
        return Err(error);
    }
    let (attempt, mut result) = (Attempt { task, program, case: &case, grade: &grade }, grade.result.clone());
    Ok(Some(match result.verdict {
        Verdict::Ac => Finding::Passed(result),
        Verdict::Unchecked => Finding::Unchecked(result),
        Verdict::Je => Finding::Dropped(result.message),
        verdict => match doubt::examine(runner, attempt, Some(&large.facts))? {
            Some(Doubt::Unsound(reason)) => Finding::Dropped(reason),
            Some(Doubt::Promise(promise)) => Finding::Excused(verdict, promise),
            Some(Doubt::NoChecker) => Finding::Unchecked(result),
            None => {
                // The grade stands even if it cannot be explained.
                result.evidence = explain::evidence(attempt).ok().map(Box::new);
                Finding::Failed(result, explain::of_failure(attempt).unwrap_or_default())
            }
        },
    }))
}

/// The note for a failure that does not count, with the place of the overflow if a rebuild finds one.
fn excuse(runner: &mut Runner, task: &Task, trial: &Trial, explains: bool) -> Option<Note> {
    let (Finding::Excused(verdict, promise), Some(large)) = (&trial.finding, trial.test()) else {
        return None;
    };
    let mut explanation = Explanation::default();
    if explains && matches!(verdict, Verdict::Wa | Verdict::Re) {
        explain::by_rebuild(&mut explanation, runner, task, &large.case(), *verdict);
    }
    let cause = explanation.notes.first().map(|note| format!(", from {}", note.text)).unwrap_or_default();
    let text = format!(
        "it gets {verdict} on {}{cause}. That does not count, because {promise}. {}",
        large.test.name,
        trial.introduction(task)
    );
    Some(Note::new(Cause::ExcusedFailure, text))
}
