//! A task's search over small inputs, which runs once it has passed its tests.

use crate::diagnostic::{Diagnostic, Result};
use crate::exec::Runner;
use crate::explain::Shown;
use crate::model::{Cause, Exit, Note, SearchReport, TestResult, Verdict, text};
use crate::search::{Budget, Crew, Plan, Subject, search, shrink};
use crate::weigh::wrong_reference;
use crate::workers::Workers;

pub const TEST_NAME: &str = "search";

pub enum Finding {
    Nothing(SearchReport),
    Failure(Box<Shown>),
}

impl Finding {
    pub fn failure(&self) -> Option<&Shown> {
        if let Self::Failure(shown) = self { Some(shown) } else { None }
    }
}

pub fn run(workers: &Workers, runner: &mut Runner, subject: Subject<'_>, explains: bool) -> Finding {
    let judge = &subject.task.judge;
    match find(workers, runner, subject, explains) {
        Ok(finding) => finding,
        // The user's own reference is for them to mend, and a result must not be green for want of it.
        Err(error)
            if error.exit() == Exit::JudgeError
                && judge.reference().is_some()
                && !judge.has_library_reference() =>
        {
            let result = TestResult::without_run(TEST_NAME, Verdict::Je, error.to_string());
            Finding::Failure(Shown { result, explanation: Default::default() }.into())
        }
        Err(error) => Finding::Nothing(SearchReport {
            cases: 0,
            summary: format!("no search was made: {}", error.summary()),
        }),
    }
}

fn find(workers: &Workers, runner: &mut Runner, subject: Subject<'_>, explains: bool) -> Result<Finding> {
    let task = subject.task;
    if !task.judge.has_library_reference()
        && let Some(test) = wrong_reference(runner, task)
    {
        return Err(Diagnostic::fault(format!(
            "the reference gets a wrong answer on the test {test}; correct it first"
        )));
    }
    let searched = search(Crew::One(workers, runner), subject, &Plan::BRIEF)?;
    let Some(found) = searched.found else {
        let inputs = text::counted(searched.cases as usize, "small input");
        let tried = match task.judge.can_judge_new_input(runner)? {
            true => format!("a search found no failure in {inputs}"),
            false => format!(
                "a search found no crash or endless loop in {inputs}; `--reference FILE` checks their answers too"
            ),
        };
        let model = task.judge.inputs().model(runner).ok();
        let next_step = Vec::from_iter(model.and_then(|model| model.next_step()).map(String::from));
        let summary = [vec![tried], searched.warnings, next_step].concat().join("; ");
        return Ok(Finding::Nothing(SearchReport { cases: searched.cases, summary }));
    };
    let budget = Budget::for_halving(&found.failure.input);
    let failure = shrink(workers, runner, subject, found.failure, budget);
    let is_expected = task.solution.expectation.verdicts.contains(&failure.grade.result.verdict);
    let mut shown = failure.shown(runner, subject, TEST_NAME, explains && !is_expected);
    let keep =
        task.stress_command.as_ref().map(|command| format!("; to keep it as a test: {command} --save"));
    let note = format!(
        "{TEST_NAME} is an input that a search found, from {}{}",
        found.origin,
        keep.unwrap_or_default()
    );
    shown.explanation.notes.push(Note::new(Cause::DerivedTest, note));
    Ok(Finding::Failure(shown.into()))
}
