//! `--update-answers`

use std::path::PathBuf;
use std::sync::Arc;

use super::{Findings, names};
use crate::batch::{self, Options};
use crate::commands::Context;
use crate::diagnostic::{Diagnostic, Result, shown};
use crate::exec::{Capture, Runner};
use crate::judge::{Case, Judge, Task};
use crate::model::{Data, Problem, Test, TestFolder, Verdict};
use crate::store::{Overwrite, TestStore};

/// What the reference makes of one test.
struct Answered {
    is_blank: bool,
    /// The answer file and its new contents, if the reference disagrees with the old.
    change: Option<(PathBuf, Vec<u8>)>,
}

fn refusal(problem: &Problem, help: impl Into<String>) -> Diagnostic {
    Diagnostic::new(format!("the answers of `{}` cannot be updated", problem.id)).help(help)
}

/// Nothing is written unless the reference answers every test, and passes the samples.
pub fn rewrite(context: &Context, judge: &Arc<Judge>, findings: &mut Findings) -> Result<()> {
    let problem = &judge.problem;
    if let TestFolder::ReadOnly(help) = &problem.test_folder {
        return Err(refusal(problem, help));
    }
    if judge.reference().is_none() {
        return Err(refusal(problem, "that needs a reference that runs without an interactor"));
    }
    let store = TestStore::open(judge, problem, Overwrite::NamesAndAnswers)?;
    let answered = context.workers.map("answering", &problem.tests, |runner, test| {
        answer(judge, runner, test).map_err(|error| error.named(format!("the test {}", test.name)))
    });
    let answered = answered.into_iter().collect::<Result<Vec<_>>>()?;
    let prints_nothing = answered.iter().all(|answered| answered.is_blank);
    let (mut changes, mut changed_tests, mut failed_samples) = (Vec::new(), Vec::new(), Vec::new());
    for (test, answered) in problem.tests.iter().zip(answered) {
        failed_samples.extend((test.is_sample() && answered.change.is_some()).then_some(test));
        if let Some((path, answer)) = answered.change.filter(|(path, _)| path.starts_with(store.dir())) {
            changed_tests.push(Test { answer: Some(answer.clone().into()), ..test.clone() });
            changes.push((path, answer));
        }
    }
    if let Some(names) = names(failed_samples) {
        findings.faults.push(format!(
            "no answer was updated, because the reference fails {names}; a sample's answer comes from the statement, so correct the reference, or else edit that file"
        ));
        return Ok(());
    }
    if changes.is_empty() {
        return Ok(());
    }
    if prints_nothing {
        return Err(refusal(problem, "the reference prints nothing on any test"));
    }
    confirm(context, judge, &changed_tests)?;
    findings.updated = changes.iter().map(|(path, _)| shown(path)).collect();
    store.replace_answers(changes)
}

fn answer(judge: &Judge, runner: &mut Runner, test: &Test) -> Result<Answered> {
    let (Some(case), Some(old @ Data::File(path))) = (Case::stored(test), &test.answer) else {
        return Ok(Answered { is_blank: true, change: None });
    };
    let answer = judge.answer(runner, &case)?.unwrap_or_default();
    let passes_as_it_is = !judge.problem.has_outputs_as_answers()
        && judge.accepts(runner, &case, &Capture::holding(&answer)).unwrap_or(false);
    let is_right = passes_as_it_is
        || judge.accepts(runner, &Case { answer: Some(answer.clone().into()), ..case }, &judge.load(old)?)?;
    Ok(Answered {
        is_blank: answer.trim_ascii().is_empty(),
        change: (!is_right).then(|| (path.clone(), answer)),
    })
}

/// The old answers are lost for good, so every accepted submission must agree with the new ones.
fn confirm(context: &Context, judge: &Arc<Judge>, tests: &[Test]) -> Result<()> {
    let problem = &judge.problem;
    let tasks = problem
        .accepted_submissions()
        .filter_map(|solution| Task::new(judge, solution.clone(), &context.flags).ok());
    let tasks: Vec<Task> = tasks.map(|task| task.with_only(tests.to_vec())).collect();
    let results = batch::judge_quietly(&context.workers, &Options::default(), &tasks)?;
    let Some(other) =
        results.iter().flatten().find(|result| result.count(Verdict::Wa) + result.count(Verdict::Je) > 0)
    else {
        return Ok(());
    };
    let reference: String = problem.reference.iter().map(|source| shown(&source.path)).collect();
    Err(refusal(
        problem,
        format!("{reference} and {} are both accepted, but disagree; correct one of them", other.path),
    ))
}
