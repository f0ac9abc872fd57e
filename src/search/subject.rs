//! A built solution, and a case that it fails.

use crate::diagnostic::Result;
use crate::exec::Runner;
use crate::explain::{Attempt, Shown, explained};
use crate::judge::{Case, Grade, Part, Rules, Task};
use crate::model::{Data, Test, TestResult};
use crate::toolchain::Program;
use crate::weigh::{Maker, weigh};

#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub task: &'a Task,
    pub program: &'a Program,
}

/// With all of its data in memory.
pub struct Failure {
    pub test: Test,
    pub input: Vec<u8>,
    pub answer: Option<Data>,
    pub grade: Grade,
}

impl Failure {
    pub fn case(&self) -> Case<'_> {
        Case { answer: self.answer.clone(), ..Case::new(&self.test, self.input.clone()) }
    }

    /// As a test of this name.
    pub fn shown(&self, runner: &mut Runner, subject: Subject<'_>, name: &str, deepens: bool) -> Shown {
        let (Subject { task, program }, test) = (subject, self.test.without_data(name));
        let (case, result) = (&Case { test: &test, ..self.case() }, self.grade.result.clone());
        let attempt = Attempt { task, program, case, grade: &self.grade };
        let mut shown = explained(attempt, TestResult { name: name.into(), ..result });
        if deepens {
            shown.explanation.deepen(runner, task, case, shown.result.verdict, None);
        }
        shown
    }

    pub fn doubts(&self) -> usize {
        self.grade.result.doubts()
    }
}

impl Subject<'_> {
    /// Lets the programs that run for each case be reused, where a runner is told to.
    pub(super) fn offer_servers(&self, runner: &mut Runner) {
        let judge = &self.task.judge;
        judge.builder.offer_server(self.program, runner);
        let parts = [Part::Reference, Part::Generators, Part::Validators];
        for source in parts.into_iter().flat_map(|part| judge.sources_of(part)) {
            // Only what is built already, since a search may never need the rest.
            judge.built(source).iter().for_each(|program| judge.builder.offer_server(program, runner));
        }
    }

    /// Has the reference answer the case unless it has an answer, and grades the solution on it.
    pub fn attempt(
        &self,
        runner: &mut Runner,
        case: &mut Case<'_>,
        rules: &Rules,
    ) -> Result<Option<Failure>> {
        let judge = &self.task.judge;
        if case.answer.is_none() {
            case.answer = judge.answer(runner, case)?.map(Data::from);
        }
        self.failure(case, judge.grade(runner, self.program, case, rules)?)
    }

    pub fn failure(&self, case: &Case<'_>, grade: Grade) -> Result<Option<Failure>> {
        let judge = &self.task.judge;
        if !grade.result.verdict.is_failure() {
            return Ok(None);
        }
        Ok(Some(Failure {
            test: case.test.clone(),
            input: judge.read(&case.input)?,
            answer: case.answer.clone(),
            grade,
        }))
    }

    /// The failure with its doubts, or why its input is left out.
    pub fn weighed(
        &self,
        runner: &mut Runner,
        mut failure: Failure,
        maker: Maker<'_>,
    ) -> std::result::Result<Failure, String> {
        let (Self { task, program }, case) = (*self, failure.case());
        failure.grade.result =
            weigh(runner, Attempt { task, program, case: &case, grade: &failure.grade }, maker)?;
        Ok(failure)
    }
}
