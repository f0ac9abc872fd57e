//! Says why a solution failed a case. None of this changes a verdict.

mod advice;
mod alternatives;
mod causes;
mod evidence;
mod growth;
mod rebuild;
mod stderr;
mod systems;

pub use alternatives::other_standard;
pub use evidence::evidence;
pub use rebuild::run_with_checks;

use crate::diagnostic::Result;
use crate::exec::Runner;
use crate::inputs::Profile;
use crate::judge::{Case, Grade, Task};
use crate::model::{Cause, Location, Note, TestResult, Verdict};
use crate::toolchain::{CompileError, Program};

/// A graded run, with all that went into it.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub task: &'a Task,
    pub program: &'a Program,
    pub case: &'a Case<'a>,
    pub grade: &'a Grade,
}

#[derive(Clone, Default)]
pub struct Explanation {
    pub notes: Vec<Note>,
    pub location: Option<Location>,
}

/// A result, and what is said of it.
#[derive(Clone)]
pub struct Shown {
    pub result: TestResult,
    pub explanation: Explanation,
}

/// The grade stands even if it cannot be explained.
pub fn explained(attempt: Attempt<'_>, result: TestResult) -> Shown {
    let evidence = evidence(attempt).ok().map(Box::new);
    Shown { result: TestResult { evidence, ..result }, explanation: of_failure(attempt).unwrap_or_default() }
}

/// What the failed run itself shows.
pub fn of_failure(attempt: Attempt<'_>) -> Result<Explanation> {
    let Attempt { task, program, case, grade } = attempt;
    let mut explanation = causes::of_run(grade, program);
    let notes = &mut explanation.notes;
    if let Some(difference) = &grade.difference {
        notes.extend(task.judge.near_miss(case, &grade.run.stdout, difference)?);
    }
    notes.extend(causes::exit_code(attempt)?);
    notes.extend(systems::difference(attempt));
    notes.extend(causes::encoding(attempt)?);
    notes.extend(causes::blank_ending(attempt)?);
    if let Some(stderr) = program.stderr_excerpt(&grade.run.stderr, evidence::STDERR_LINES) {
        notes.extend(advice::for_message(&stderr.text));
    }
    notes.extend(causes::opened_file(task));
    notes.extend(causes::reopened_output(attempt));
    Ok(explanation)
}

impl Explanation {
    /// Adds what further runs show. After a TLE, smaller inputs in the shape of `profile` are timed.
    pub fn deepen(
        &mut self,
        runner: &mut Runner,
        task: &Task,
        case: &Case<'_>,
        verdict: Verdict,
        profile: Option<Profile>,
    ) {
        rebuild::by_rebuild(self, runner, task, case, verdict);
        if let Some(profile) = profile.filter(|_| self.notes.iter().any(|note| note.cause == Cause::TooSlow))
        {
            self.notes.extend(growth::growth(runner, task, profile));
            self.notes.extend(alternatives::faster_language(runner, task, case));
        }
    }
}

pub fn of_compile_error(error: &CompileError) -> Explanation {
    Explanation {
        notes: [advice::for_message(&error.message), error.notes.clone()].concat(),
        location: stderr::location(&error.message, &error.files),
    }
}
