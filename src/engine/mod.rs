//! Plans, schedules and grades. It knows nothing of formats, and prints nothing.

mod batch;
mod calibrate;
mod causes;
mod conclude;
mod context;
mod evidence;
mod explain;
mod inputs;
mod kit;
mod making;
mod scheduler;
mod scoring;
mod selection;
mod skipping;
mod trial;

use std::path::PathBuf;
use std::sync::Arc;

pub use batch::judge;
pub use calibrate::with_time_limit;
pub use context::{Context, lock, required};
pub use evidence::Detail;
pub use explain::{Failure, explain};
pub use inputs::{inputs_of, problem_inputs};
pub use kit::{Kit, Parts};
pub use making::generate;
pub use selection::{Choice, Found, Selected, Selector};
pub use trial::{Case, Panel, Trial};

use crate::config::{Language, Settings};
use crate::diagnostic::shown;
use crate::model::{
    Leniency, Limits, NamedFiles, Problem, Progress, RunError, Solution, SolutionResult, StatedLimits,
};

/// One solution, and the problem to judge it on.
#[derive(Clone)]
pub struct Entry {
    pub solution: Solution,
    pub problem: Arc<Problem>,
    /// As reports name it.
    pub path: String,
    pub author: Option<String>,
    pub order: usize,
    pub notes: Vec<String>,
    /// Tests to run before the others. Results stay in test order.
    pub first: Vec<String>,
}

impl Entry {
    pub fn new(mut solution: Solution, problem: &Arc<Problem>) -> Self {
        if !solution.source.is_tool {
            solution.source.terms.clone_from(&problem.terms);
        }
        let path = shown(&solution.source.path);
        Self {
            solution,
            problem: problem.clone(),
            path,
            author: None,
            order: 0,
            notes: Vec::new(),
            first: Vec::new(),
        }
    }
}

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
    /// From flags, which beat every file.
    pub limits: StatedLimits,
    pub time_factor: Option<f64>,
    pub files: NamedFiles,
    pub leniency: Leniency,
    pub stop_at: StopAt,
    /// Rebuild with checks after an unexpected failure.
    pub explain: bool,
    /// Keep an excerpt of the output of passing tests too.
    pub show_output: bool,
    pub keep_output: Option<PathBuf>,
}

impl Options {
    /// The limits of one run, before the room that the language's runtime needs.
    pub fn limits(
        &self,
        problem: &Problem,
        settings: &Settings,
        language: &Language,
        answer_size: u64,
    ) -> Limits {
        let base = self.limits.or(problem.limits).or(settings.limits).resolve(answer_size);
        let site = problem.allowances.get(&language.name);
        let time = language.allowance(site.filter(|_| self.limits.time.is_none()));
        let memory = language.allowance(site.filter(|_| self.limits.memory.is_none()));
        Limits {
            time: (base.time.mul_f64(time.time_factor) + time.time_bonus)
                .mul_f64(self.time_factor.unwrap_or(1.0)),
            memory: base.memory * memory.memory_factor,
            ..base
        }
    }
}

pub type Judged = Result<SolutionResult, RunError>;

/// Told of the work as it goes, always on the calling thread.
pub trait Observer {
    fn progress(&mut self, progress: &Progress);

    /// Called in the order of the entries.
    fn judged(&mut self, _judged: &Judged) {}
}

/// Passes on progress and nothing else, for work that only prepares what the user asked for.
pub struct OnlyProgress<'a>(pub &'a mut dyn Observer);

impl Observer for OnlyProgress<'_> {
    fn progress(&mut self, progress: &Progress) {
        self.0.progress(progress);
    }
}
