//! A task's large tests, which run once it has passed the others.

mod summary;

use std::sync::Arc;

pub use summary::conclude;

use super::Options;
use super::smallest::shrunk;
use crate::diagnostic::Result;
use crate::exec::Runner;
use crate::explain::{Attempt, Explanation, Shown, explained};
use crate::inputs::Profile;
use crate::judge::{LargeTest, LargeTestOrSetback, Task};
use crate::model::{TestResult, Verdict};
use crate::search::Subject;
use crate::weigh::{Maker, weigh};
use crate::workers::Workers;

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

/// The result, or why the test was dropped.
type Finding = std::result::Result<Shown, String>;

pub enum Tried {
    Done(Box<Trial>),
    /// The profile adds nothing to the others.
    Needless,
    /// Its timing is in doubt.
    RepeatAlone,
}

impl Stage {
    pub fn start(runner: &mut Runner, task: &Task) -> Self {
        match task.judge.inputs().model_for_large_tests(runner) {
            Ok(_) => Self::Started(task.large_profiles().iter().map(|_| None).collect()),
            Err(error) => Self::Impossible(error.summary()),
        }
    }

    /// One failure is enough, unless every test is wanted, or another might fail with fewer doubts.
    pub fn wants(&self, slot: usize, runs_all: bool) -> bool {
        let Self::Started(trials) = self else { return false };
        runs_all || !trials[..slot].iter().flatten().filter_map(Trial::result).any(TestResult::is_conclusive)
    }

    pub fn record(&mut self, slot: usize, trial: Trial) {
        if let Self::Started(trials) = self {
            trials[slot] = Some(trial);
        }
    }
}

impl Trial {
    fn result(&self) -> Option<&TestResult> {
        self.finding.as_ref().ok().map(|shown| &shown.result)
    }

    fn test(&self) -> Option<&LargeTest> {
        (*self.made).as_ref().ok()
    }
}

/// No fault here is a JE: the test is dropped.
pub fn try_test(
    workers: &Workers,
    runner: &mut Runner,
    subject: Subject<'_>,
    profile: Profile,
    options: &Options,
    is_alone: bool,
) -> Tried {
    let Some(made) = subject.task.judge.inputs().distinct_large_test(runner, profile) else {
        return Tried::Needless;
    };
    let finding = match &*made {
        Err(setback) => Err(setback.to_string()),
        Ok(large) => match grade(workers, runner, subject, large, options, is_alone) {
            Ok(Some(finding)) => finding,
            Ok(None) => return Tried::RepeatAlone,
            Err(fault) => Err(fault.summary()),
        },
    };
    Tried::Done(Box::new(Trial { profile, made, finding }))
}

/// `None` if it is to be timed again, alone.
fn grade(
    workers: &Workers,
    runner: &mut Runner,
    subject @ Subject { task, program }: Subject<'_>,
    large: &LargeTest,
    options: &Options,
    is_alone: bool,
) -> Result<Option<Finding>> {
    let case = task.judge.inputs().large_case(runner, large)?;
    let mut grade = task.judge.grade(runner, program, &case, &task.rules)?;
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
    let attempt = Attempt { task, program, case: &case, grade: &grade };
    let result = match weigh(runner, attempt, Maker::Model(Some(&large.facts))) {
        Ok(result) if result.verdict == Verdict::Je => return Ok(Some(Err(result.message))),
        Ok(result) if result.verdict.is_failure() => result,
        other => return Ok(Some(other.map(|result| Shown { result, explanation: Explanation::default() }))),
    };
    let whole = explained(attempt, result.clone());
    // Shrinking explains a failure. It may also find an input that is free of a doubt about this one.
    let may_settle = result.doubt.iter().flat_map(|doubt| &doubt.kinds).any(|kind| kind.is_of_large_input());
    grade.result = result;
    let failure = subject.failure(&case, grade)?.filter(|_| options.explain || may_settle);
    Ok(Some(Ok(failure.and_then(|failure| shrunk(workers, runner, subject, failure)).unwrap_or(whole))))
}
