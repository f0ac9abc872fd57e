//! The pool of workers, each with a [`Runner`] of its own, and the ways to spread work over it.

mod scheduler;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError, mpsc};
use std::time::Duration;

pub use scheduler::{JobId, Scheduler};

use crate::diagnostic::{Diagnostic, Result};
use crate::exec::{Cancel, Runner, Sandbox};
use crate::model::{EarlyFailure, MIB, Progress};
use crate::sys;

/// What a compiler usually needs.
pub const BUILD_MEMORY: u64 = 512 * MIB;
const ATTEND_EVERY: Duration = Duration::from_millis(50);

/// Is told of the work as it goes.
pub trait Observer: Send + Sync {
    fn progress(&self, progress: &Progress);

    fn warn(&self, message: &str);

    fn early_failure(&self, failure: &EarlyFailure);
}

/// How a scheduled job ended.
pub enum JobEnd {
    Done,
    /// Its timing is in doubt, so it is to run again with nothing beside it.
    RepeatAlone,
}

pub struct Workers {
    pub cancel: Cancel,
    pub observer: Arc<dyn Observer>,
    /// Jobs run at once only while the sum of their memory limits stays within this.
    pub memory_budget: u64,
    pool: rayon::ThreadPool,
    runners: Vec<Mutex<Runner>>,
}

/// Poisoning is ignored, because a worker that panics ends the whole judge.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Workers {
    pub fn new(count: usize, sandbox: Sandbox, cancel: &Cancel, observer: Arc<dyn Observer>) -> Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(count).stack_size(8 << 20).build();
        Ok(Self {
            cancel: cancel.clone(),
            observer,
            memory_budget: sys::available_memory().map_or(u64::MAX, |bytes| bytes / 10 * 8),
            pool: pool
                .map_err(|error| Diagnostic::fault(format!("cannot start {count} workers: {error}")))?,
            runners: (0..count).map(|_| Mutex::new(Runner::new(sandbox, cancel.clone()))).collect(),
        })
    }

    /// For one job at a time, on the calling thread. Drop it before giving the workers more to do.
    pub fn runner(&self) -> MutexGuard<'_, Runner> {
        lock(&self.runners[0])
    }

    /// Runs `work` once on each worker, or on as many as have room for `memory`. Meanwhile `attend` is
    /// called now and then on this thread.
    pub fn on_each(&self, memory: u64, work: impl Fn(&mut Runner) + Sync, mut attend: impl FnMut()) {
        let count = (self.memory_budget / memory.max(1)).clamp(1, self.runners.len() as u64) as usize;
        let (alive, all_done) = mpsc::channel::<()>();
        let work = &work;
        self.pool.in_place_scope(|scope| {
            for runner in &self.runners[..count] {
                let alive = alive.clone();
                scope.spawn(move |_| {
                    work(&mut lock(runner));
                    drop(alive);
                });
            }
            drop(alive);
            while all_done.recv_timeout(ATTEND_EVERY) == Err(mpsc::RecvTimeoutError::Timeout) {
                attend();
            }
        });
    }

    /// Works through the items in parallel, and gives the results in their order.
    pub fn map<T: Sync, R: Send + Sync>(
        &self,
        activity: &str,
        items: &[T],
        work: impl Fn(&mut Runner, &T) -> R + Sync,
    ) -> Vec<R> {
        let results: Vec<OnceLock<R>> = items.iter().map(|_| OnceLock::new()).collect();
        let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let take_items = |runner: &mut Runner| {
            while let index = next.fetch_add(1, Ordering::Relaxed)
                && index < items.len()
            {
                let _ = results[index].set(work(runner, &items[index]));
                done.fetch_add(1, Ordering::Relaxed);
            }
        };
        self.on_each(BUILD_MEMORY, take_items, || {
            let done = done.load(Ordering::Relaxed);
            self.observer.progress(&Progress { done, total: items.len(), activity: activity.to_owned() });
        });
        results.into_iter().filter_map(OnceLock::into_inner).collect()
    }

    /// Performs every job of the scheduler. `perform` is told whether the job has the machine to itself.
    ///
    /// Workers take jobs from the scheduler themselves: handing each over from another thread would cost a
    /// good part of a small run. A cancelled job fails at once, so cancelling needs nothing special here.
    pub fn schedule(
        &self,
        scheduler: Scheduler,
        perform: impl Fn(&mut Runner, JobId, bool) -> JobEnd + Sync,
        attend: impl FnMut(),
    ) {
        let (scheduler, changed) = (Mutex::new(scheduler), Condvar::new());
        let take_jobs = |runner: &mut Runner| {
            let mut is_warm = false;
            let mut queue = lock(&scheduler);
            while !queue.is_done() {
                if let Some((id, is_alone)) = queue.start() {
                    drop(queue);
                    let end = perform(runner, id, is_alone);
                    queue = lock(&scheduler);
                    match end {
                        JobEnd::Done => queue.finish(id),
                        JobEnd::RepeatAlone => queue.repeat_alone(id),
                    }
                    changed.notify_all();
                } else if is_warm {
                    queue = changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
                } else {
                    drop(queue);
                    runner.warm_up();
                    is_warm = true;
                    queue = lock(&scheduler);
                }
            }
        };
        // The scheduler keeps to the memory budget by itself.
        self.on_each(0, take_jobs, attend);
    }
}
