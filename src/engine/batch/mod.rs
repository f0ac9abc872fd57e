//! Judges many solutions at once. Builds and runs share one pool, and a finished build releases its runs.

mod jobs;
mod plan;

use std::sync::{Condvar, Mutex, PoisonError};

use jobs::Work;
pub use plan::BUILD_MEMORY;
use plan::Plan;

use super::scheduler::Scheduler;
use super::{Context, Entry, Judged, Observer, Options, lock};
use crate::exec::Runner;

/// The results in the order of the entries. After a cancellation, those unfinished are left out.
pub fn judge(
    context: &Context<'_>,
    options: &Options,
    entries: &[Entry],
    observer: &mut dyn Observer,
) -> Vec<Judged> {
    let (plan, scheduler) = Plan::new(context, options, entries);
    let work = Work::new(context, options, entries, &plan);
    let (scheduler, changed) = (Mutex::new(scheduler), Condvar::new());
    let mut results = Vec::with_capacity(entries.len());
    let mut next = 0;
    let attend = || {
        while let Some(judged) = work.take_result(next) {
            observer.judged(&judged);
            results.push(judged);
            next += 1;
        }
        observer.progress(&work.progress(next));
    };
    context.on_workers(|runner| take_jobs(&work, &plan, &scheduler, &changed, runner), attend);
    for judged in (next..entries.len()).filter_map(|entry| work.take_result(entry)) {
        observer.judged(&judged);
        results.push(judged);
    }
    results
}

/// Workers take jobs from the scheduler themselves: handing each over from another thread would cost a
/// good part of a small run. A cancelled job fails at once, so cancelling needs nothing special here.
fn take_jobs(
    work: &Work<'_>,
    plan: &Plan<'_>,
    scheduler: &Mutex<Scheduler>,
    changed: &Condvar,
    runner: &mut Runner,
) {
    let mut is_warm = false;
    let mut queue = lock(scheduler);
    while !queue.is_done() {
        match queue.start() {
            Some((id, is_alone)) => {
                drop(queue);
                let is_settled = work.perform(plan.jobs[id], is_alone, runner);
                queue = lock(scheduler);
                if is_settled {
                    queue.finish(id)
                } else {
                    queue.repeat_alone(id)
                }
                changed.notify_all();
            }
            None if !is_warm => {
                drop(queue);
                runner.warm_up();
                is_warm = true;
                queue = lock(scheduler);
            }
            None => queue = changed.wait(queue).unwrap_or_else(PoisonError::into_inner),
        }
    }
}
