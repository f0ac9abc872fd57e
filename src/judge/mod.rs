//! The one path from an input to a verdict. A [`Judge`] validates an input, answers it, and grades an output.

mod answer;
mod calls;
mod cases;
mod constraints;
mod execute;
mod grade;
mod inputs;
mod output;
mod points;
mod protocol;
mod settled;
mod task;
mod terms;
mod validate;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

pub use answer::{MEASURING_LIMIT, REFERENCE_ROOM, Unanswered};
pub use cases::{Case, run_generator};
pub use grade::Grade;
pub use inputs::{Inputs, LargeFacts, LargeTest, LargeTestOrSetback, NO_FORMAT};
pub use settled::Settled;
pub use task::{Flags, Large, Rules, Task};

use crate::cache::Entry;
use crate::diagnostic::{Diagnostic, Result, shown};
use crate::discover::Match;
use crate::exec::Runner;
use crate::infer::{DraftBounds, Inferred};
use crate::inputs::Spec;
use crate::model::{Encoding, JuryProgram, Problem, Scoring, Source};
use crate::statement::Statement;
use crate::toolchain::{Builder, Built, Mode, Program};
use crate::workers::{Workers, lock};

/// What makes, validates and answers inputs: the problem's own, unless the user names others.
#[derive(Clone, PartialEq)]
pub struct Sources {
    pub reference: Option<Source>,
    pub generators: Vec<Source>,
    pub validators: Vec<JuryProgram>,
    pub spec: Option<PathBuf>,
    /// Inputs are drawn from it when there is no spec, and it never says that one is invalid.
    pub draft: Option<Inferred>,
    /// It gives the limits and the comparison that no setting gives, as well as the format.
    pub statement: Option<Arc<Statement>>,
    /// The problem's tests are no official set, so derived ones are added unasked.
    pub has_stand_in_tests: bool,
    /// For what a draft or a statement leaves open.
    pub bounds: DraftBounds,
}

impl Sources {
    pub fn of(matched: &Match) -> Self {
        let problem = &matched.problem;
        Self {
            reference: problem.reference.clone(),
            generators: problem.generators.clone(),
            validators: problem.validators.clone(),
            spec: matched.spec.clone(),
            draft: None,
            statement: matched.statement.clone(),
            has_stand_in_tests: matched.has_stand_in_tests(),
            bounds: DraftBounds::default(),
        }
    }
}

/// A kind of program that a judge has.
#[derive(Clone, Copy)]
pub enum Part {
    Reference,
    /// The checkers and the interactor.
    Jury,
    Generators,
    Validators,
}

/// A problem with its own programs, each of which is built when it is first needed.
pub struct Judge {
    pub problem: Arc<Problem>,
    pub sources: Sources,
    pub builder: Arc<Builder>,
    /// They may give the reference more time and memory, as on a slow machine, and change nothing else for it.
    flags: Flags,
    programs: Mutex<HashMap<Source, Arc<OnceLock<Result<Built>>>>>,
    spec: OnceLock<Result<Option<Spec>>>,
    known: inputs::Known,
    needs_no_answer: OnceLock<bool>,
    calls_functions: OnceLock<bool>,
    groups_by_test: HashMap<String, usize>,
    /// Generated data that could not be cached, and is removed when these are dropped.
    uncached: Mutex<Vec<Entry>>,
}

impl Judge {
    pub fn new(problem: Arc<Problem>, sources: Sources, builder: Arc<Builder>, flags: &Flags) -> Self {
        Self {
            groups_by_test: problem.scoring.as_ref().map(Scoring::groups_by_test).unwrap_or_default(),
            problem,
            sources,
            builder,
            flags: flags.clone(),
            programs: Mutex::default(),
            spec: OnceLock::new(),
            known: Default::default(),
            needs_no_answer: OnceLock::new(),
            calls_functions: OnceLock::new(),
            uncached: Mutex::default(),
        }
    }

    /// One of the problem's own programs, which must compile.
    pub fn program(&self, runner: &mut Runner, source: &Source) -> Result<Arc<Program>> {
        let slot = lock(&self.programs).entry(source.clone()).or_default().clone();
        match slot.get_or_init(|| {
            let is_reference = self.sources.reference.as_ref() == Some(source);
            let source = if is_reference { &self.harnessed(source) } else { source };
            self.builder.build(source, &Vec::from_iter(self.problem.all_secrets()), Mode::Plain, runner)
        }) {
            Ok(Built::Ready(program)) => Ok(program.clone()),
            Ok(Built::Failed(error)) => Err(Diagnostic::fault(format!(
                "{} does not compile:\n{}",
                shown(&source.path),
                error.message
            ))),
            Err(error) => Err(error.clone()),
        }
    }

    /// The program, if it has been built.
    pub fn built(&self, source: &Source) -> Option<Arc<Program>> {
        match lock(&self.programs).get(source)?.get()? {
            Ok(Built::Ready(program)) => Some(program.clone()),
            _ => None,
        }
    }

    pub fn sources_of(&self, part: Part) -> Vec<&Source> {
        match part {
            Part::Reference => Vec::from_iter(self.reference()),
            Part::Jury => self.problem.jury().map(|jury| &jury.source).collect(),
            Part::Generators => self.sources.generators.iter().collect(),
            Part::Validators => self.sources.validators.iter().map(|jury| &jury.source).collect(),
        }
    }

    /// Builds these side by side and reads the spec, so that a fault in any shows before the work starts.
    pub fn prepare(&self, workers: &Workers, parts: &[Part]) -> Result<()> {
        self.check_whole()?;
        self.spec()?;
        let sources: Vec<&Source> = parts.iter().flat_map(|part| self.sources_of(*part)).collect();
        workers
            .map("building", &sources, |runner, source| self.program(runner, source).map(drop))
            .into_iter()
            .collect()
    }

    /// A problem that lacks a part can be listed and shown, but not judged.
    fn check_whole(&self) -> Result<()> {
        let Some(file) = &self.problem.grading.lacks_interactor else { return Ok(()) };
        Err(Diagnostic::new("this problem is interactive, and has no interactor")
            .file(file)
            .help("write `interactor.EXT` in this folder, in any language"))
    }

    /// Lets go of the built programs, because each holds a descriptor and a run may have thousands of problems.
    pub fn release(&self) {
        lock(&self.programs).clear();
    }

    /// A new input can be judged: the reference answers it, or no answer is needed.
    pub fn can_answer(&self) -> bool {
        self.reference().is_some() || !self.problem.needs_answers()
    }

    /// Likewise, or the checker turns out to need no answer.
    pub fn can_judge_new_input(&self, runner: &mut Runner) -> Result<bool> {
        Ok(self.can_answer() || self.checks_without_answer(runner)?)
    }

    pub fn inputs(&self) -> Inputs<'_> {
        Inputs { judge: self }
    }

    /// What the problem gives one of its own programs. No flag counts, so every command gets the same tests.
    pub fn own_rules(&self, program: &Program) -> Rules {
        Rules::resolve(self, &Flags::default(), &program.language)
    }

    /// The `encoding` setting that holds for this problem's data.
    pub fn encoding(&self) -> Option<Encoding> {
        self.problem.encoding.or(self.builder.settings.encoding)
    }
}
