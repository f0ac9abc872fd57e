//! Runs a solution that is a function. Its result takes the place of its stdout, so later code treats it as any program.

use std::time::Duration;

use super::execute::{command, grade_of_run};
use super::{Case, Grade, Judge, Rules};
use crate::diagnostic::{Diagnostic, Result, shown};
use crate::exec::{Capture, Runner};
use crate::files::{self, read_text_in};
use crate::function::{self, Ending, Function};
use crate::model::{Call, Data, Harness, MIB, Source, Verdict};
use crate::toolchain::{MAX_SOURCE_BYTES, Program};

/// What a driver may take for each MiB of arguments, on top of the limit. Python's takes that to link up nodes.
const READING_TIME: Duration = Duration::from_millis(200);

impl Judge {
    fn stated_call(&self) -> Option<&Call> {
        self.sources.statement.as_ref()?.call.as_ref()
    }

    /// A solution or the reference, with what may be built round it.
    pub(super) fn harnessed(&self, source: &Source) -> Source {
        let (problem, call) = (&self.problem, self.stated_call().cloned());
        let harness = Harness { graders: problem.graders.clone(), problem: problem.id.clone(), call };
        // A driver reads all of its input first, and could not answer an interactor.
        let is_callable = problem.grading.interactor.is_none() || !problem.graders.is_empty();
        Source { harness: is_callable.then_some(harness), ..source.clone() }
    }

    /// Whether the tests are calls, as far as the problem shows that.
    pub fn calls_functions(&self) -> bool {
        let is_function = |source: &Source| {
            let code = read_text_in(&source.path, MAX_SOURCE_BYTES, self.encoding()).ok()?;
            function::find(&code, &*self.builder.language(source).ok()?, None).ok()?
        };
        let has_function =
            || self.problem.graders.is_empty() && self.reference().and_then(is_function).is_some();
        *self.calls_functions.get_or_init(|| self.stated_call().is_some() || has_function())
    }

    pub(super) fn call(
        &self,
        runner: &mut Runner,
        program: &Program,
        function: &Function,
        case: &Case<'_>,
        input: &Capture,
        rules: &Rules,
    ) -> Result<Grade> {
        let arguments = self.arguments(function, case, input)?;
        let mut limits = case.limits(rules);
        limits.time += READING_TIME.mul_f64(input.size() as f64 / MIB as f64);
        let command = command(runner, program, case.test, limits)?;
        let mut grade = grade_of_run(
            program,
            case.test,
            limits,
            runner.run(command, arguments.as_ref().unwrap_or(input))?,
        );
        let mut printed = grade.run.stdout.bytes()?;
        let result = match function::split_output(&mut printed) {
            Ending::Returned(result) => result,
            Ending::Refused(reason) => return Err(Diagnostic::new(reason).named(&program.path)),
            Ending::Nothing if grade.is_accepted() => {
                grade.set(Verdict::Re, "ended the program before it returned");
                Vec::new()
            }
            Ending::Nothing => Vec::new(),
        };
        let bare = self.unquoted_answer(case, &result).filter(|_| function.returns_text() == Some(true));
        grade.run.stdout = Capture::holding(&bare.unwrap_or(result));
        if !printed.is_empty() {
            printed.extend(grade.run.stderr.bytes()?);
            grade.run.stderr = Capture::holding(&printed);
        }
        Ok(grade)
    }

    /// An example's answer, if it is this result without its quotes. Some tables write a string of digits so.
    pub fn unquoted_answer(&self, case: &Case<'_>, result: &[u8]) -> Option<Vec<u8>> {
        let bare = result.trim_ascii().strip_prefix(b"\"")?.strip_suffix(b"\"")?;
        let answer = self.read(case.test.answer.as_ref().filter(|_| case.test.is_sample())?).ok()?;
        (answer.trim_ascii() == bare).then(|| bare.to_vec())
    }

    /// Refuses a test that is no call of this function. `None` for a large input that was drawn, which needs no look.
    fn arguments(&self, function: &Function, case: &Case<'_>, input: &Capture) -> Result<Option<Capture>> {
        let is_stored = case.test.stored_input() == Some(&case.input);
        if !is_stored && input.size() > MIB && function.takes_inputs_as_drawn() {
            return Ok(None);
        }
        let name = |data: &Data| match (data.path().filter(|_| is_stored), &self.sources.statement) {
            (Some(path), _) => shown(path),
            (None, Some(statement)) if case.test.is_sample() => {
                format!("{}, {}", statement.name(), case.test.name)
            }
            (None, _) => format!("the test {}", case.test.name),
        };
        if let Some(answer) =
            case.test.answer.as_ref().filter(|answer| !self.problem.has_jury() && files::size(answer) <= MIB)
        {
            function::check_answer(&self.read(answer)?).map_err(|error| error.named(name(answer)))?;
        }
        let checked =
            function.checked(&input.bytes()?, is_stored).map_err(|error| error.named(name(&case.input)))?;
        Ok(Some(Capture::holding(&checked)))
    }
}
