//! Judges many tasks at once. Builds and runs share one pool, and a finished build releases its runs.

mod calibrate;
mod conclude;
mod groups;
mod jobs;
mod large;
mod plan;
mod record;
mod search;
mod skipping;
mod smallest;

use std::path::PathBuf;

pub use calibrate::{DerivedLimit, derive_time_limit};
use jobs::Batch;
use plan::JobPlan;
pub use search::TEST_NAME as SEARCH_TEST;

use crate::diagnostic::Diagnostic;
use crate::judge::Task;
use crate::model::{RunError, SolutionResult};
use crate::workers::Workers;

/// Which failures keep later tests from running.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StopAt {
    Nothing,
    #[default]
    Timeout,
    AnyFailure,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub stop_at: StopAt,
    /// A failure on a stored test may be in doubt too. Those on large tests are always weighed.
    pub weighs: bool,
    /// Rebuild with checks after an unexpected failure.
    pub explain: bool,
    /// Keep an excerpt of the output of passing tests too.
    pub show_output: bool,
    /// The same for those that wrote to stderr.
    pub show_stderr: bool,
    pub keep_output: Option<PathBuf>,
}

/// The workers are looked at every 50 ms. A result that is nearly done is worth that short a wait.
const LOOKS_BEFORE_EARLY_FAILURE: u32 = 4;

pub type Judged = Result<SolutionResult, RunError>;

/// For a command that wants the results only to decide something by them.
pub fn judge_quietly(
    workers: &Workers,
    options: &Options,
    tasks: &[Task],
) -> Result<Vec<Judged>, Diagnostic> {
    let results = judge(workers, options, tasks, |_, _| {});
    workers.cancel.check().map(|()| results)
}

/// The results in the order of the tasks. `on_result` gets each as soon as it and those before it are done.
/// After a cancellation, the unfinished ones are left out.
pub fn judge(
    workers: &Workers,
    options: &Options,
    tasks: &[Task],
    mut on_result: impl FnMut(&Task, &Judged),
) -> Vec<Judged> {
    let (plan, scheduler) = JobPlan::new(tasks, workers.memory_budget);
    let batch = Batch::new(workers, options, tasks, &plan);
    let mut results = Vec::with_capacity(tasks.len());
    let mut deliver = |index: usize| {
        let Some(judged) = batch.take_result(index) else { return false };
        on_result(&tasks[index], &judged);
        results.push(judged);
        true
    };
    let (mut next, mut looks_at_failure) = (0, 0);
    let attend = || {
        while deliver(next) {
            (next, looks_at_failure) = (next + 1, 0);
        }
        if looks_at_failure < LOOKS_BEFORE_EARLY_FAILURE
            && let Some(failure) = batch.early_failure(next)
        {
            looks_at_failure += 1;
            if looks_at_failure == LOOKS_BEFORE_EARLY_FAILURE {
                workers.observer.early_failure(&failure);
            }
        }
        workers.observer.progress(&batch.progress(next));
    };
    workers.schedule(
        scheduler,
        |runner, id, is_alone| batch.perform(runner, plan.jobs[id], is_alone),
        attend,
    );
    for index in next..tasks.len() {
        deliver(index);
    }
    results
}
