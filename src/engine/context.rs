//! The workers, and what they share.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, mpsc};
use std::time::Duration;

use super::Observer;
use crate::cache::Cache;
use crate::config::Settings;
use crate::diagnostic::{Diagnostic, Result, shown};
use crate::exec::{Cancel, Runner, Sandbox};
use crate::model::{Exit, Progress, Source};
use crate::sys;
use crate::toolchain::{Builder, Built, Mode, Program};

const ATTEND_EVERY: Duration = Duration::from_millis(50);

pub struct Context<'a> {
    pub settings: &'a Settings,
    pub cache: &'a Cache,
    pub builder: Builder<'a>,
    pub cancel: Cancel,
    /// What all runs at one time may use together.
    pub memory_budget: u64,
    pool: rayon::ThreadPool,
    runners: Vec<Mutex<Runner>>,
}

/// A worker that panics ends the whole judge, so what it left half done does not matter.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Context<'a> {
    pub fn new(
        settings: &'a Settings,
        cache: &'a Cache,
        sandbox: Sandbox,
        jobs: usize,
        cancel: &Cancel,
    ) -> Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).stack_size(8 << 20).build();
        Ok(Self {
            settings,
            cache,
            builder: Builder::new(settings, cache),
            cancel: cancel.clone(),
            memory_budget: sys::available_memory().map_or(u64::MAX, |bytes| bytes / 10 * 8),
            pool: pool.map_err(|error| Diagnostic::fault(format!("cannot start {jobs} workers: {error}")))?,
            runners: (0..jobs).map(|_| Mutex::new(Runner::new(sandbox, cancel.clone()))).collect(),
        })
    }

    /// Runs `work` once on every worker. Meanwhile `attend` is called now and then on this thread.
    pub fn on_workers(&self, work: impl Fn(&mut Runner) + Sync, mut attend: impl FnMut()) {
        let (alive, all_done) = mpsc::channel::<()>();
        let (work, runners) = (&work, &self.runners);
        self.pool.in_place_scope(|scope| {
            for runner in runners {
                let alive = alive.clone();
                scope.spawn(move |_| {
                    // The other workers would wait for this one's job for ever.
                    if catch_unwind(AssertUnwindSafe(|| work(&mut lock(runner)))).is_err() {
                        std::process::exit(Exit::JudgeError as i32);
                    }
                    drop(alive);
                });
            }
            drop(alive);
            while all_done.recv_timeout(ATTEND_EVERY) == Err(mpsc::RecvTimeoutError::Timeout) {
                attend();
            }
        });
    }

    /// For one job at a time, on the calling thread.
    pub fn runner(&self) -> MutexGuard<'_, Runner> {
        lock(&self.runners[0])
    }

    /// How many jobs of this size fit in memory at once.
    pub fn room_for(&self, memory: u64) -> usize {
        (self.memory_budget / memory.max(1)).clamp(1, self.runners.len() as u64) as usize
    }

    /// Works through the items in parallel, and gives the results in their order.
    pub fn map<T: Sync, R: Send + Sync>(
        &self,
        activity: &str,
        items: &[T],
        observer: &mut dyn Observer,
        work: impl Fn(&mut Runner, &T) -> R + Sync,
    ) -> Vec<R> {
        let results: Vec<OnceLock<R>> = items.iter().map(|_| OnceLock::new()).collect();
        let (workers, next, done) = (AtomicUsize::new(0), AtomicUsize::new(0), AtomicUsize::new(0));
        let each_worker = |runner: &mut Runner| {
            let has_room =
                workers.fetch_add(1, Ordering::Relaxed) < self.room_for(super::batch::BUILD_MEMORY);
            while has_room
                && let index = next.fetch_add(1, Ordering::Relaxed)
                && index < items.len()
            {
                let _ = results[index].set(work(runner, &items[index]));
                done.fetch_add(1, Ordering::Relaxed);
            }
        };
        let progress = || Progress {
            done: done.load(Ordering::Relaxed),
            total: items.len(),
            activity: activity.to_owned(),
        };
        self.on_workers(each_worker, || observer.progress(&progress()));
        results.into_iter().filter_map(OnceLock::into_inner).collect()
    }

    /// Builds in parallel. A program that does not compile is a fault of the problem.
    pub fn build_all(
        &self,
        sources: &[&Source],
        secrets: &[PathBuf],
        observer: &mut dyn Observer,
    ) -> Result<Vec<Arc<Program>>> {
        let built = self.map("building", sources, observer, |runner, source| {
            self.builder.build(source, secrets, Mode::Plain, runner)
        });
        built.into_iter().zip(sources).map(|(built, source)| required(&built?, source)).collect()
    }
}

/// One of the problem's own programs, which must compile.
pub fn required(built: &Built, source: &Source) -> Result<Arc<Program>> {
    match built {
        Built::Ready(program) => Ok(program.clone()),
        Built::Failed(error) => {
            Err(Diagnostic::fault(format!("{} does not compile:\n{}", shown(&source.path), error.message)))
        }
    }
}
