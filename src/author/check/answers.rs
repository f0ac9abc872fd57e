//! `--update-answers`

use std::path::PathBuf;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Result, shown};
use crate::engine::{Case, Context, Entry, Kit, Observer, OnlyProgress, Options, judge};
use crate::exec::{Capture, Runner};
use crate::files::PendingFile;
use crate::model::{Data, Problem, Test, TestStore, Verdict};

struct Change {
    path: PathBuf,
    answer: Vec<u8>,
    /// With the new answer.
    test: Test,
}

fn refusal(problem: &Problem, help: impl Into<String>) -> Diagnostic {
    Diagnostic::new(format!("the answers of `{}` cannot be updated", problem.id)).help(help)
}

/// Gives the files that changed. Nothing is written unless the reference answers every test.
pub fn rewrite(
    context: &Context<'_>,
    options: &Options,
    kit: &Kit<'_>,
    observer: &mut dyn Observer,
) -> Result<Vec<String>> {
    let problem = kit.panel.problem;
    let dir = match &problem.store {
        TestStore::ReadOnly(help) => return Err(refusal(problem, help)),
        TestStore::Files { .. } if kit.reference.is_none() => {
            return Err(refusal(problem, "that needs a reference that runs without an interactor"));
        }
        TestStore::Files { dir, .. } => dir,
    };
    let changes = context.map("answering", &problem.tests, observer, |runner, test| {
        change(kit, runner, test).map_err(|error| error.named(format!("the test {}", test.name)))
    });
    let (are_blank, changes): (Vec<bool>, Vec<_>) = changes.into_iter().collect::<Result<_>>()?;
    let changes: Vec<Change> =
        changes.into_iter().flatten().filter(|change| change.path.starts_with(dir)).collect();
    if !changes.is_empty() && !are_blank.contains(&false) {
        return Err(refusal(problem, "the reference prints nothing on any test"));
    }
    confirm(context, options, problem, &changes, observer)?;
    let pending = changes.iter().map(|change| PendingFile::new(&change.path, &change.answer));
    pending.collect::<Result<Vec<_>>>()?.into_iter().try_for_each(PendingFile::replace)?;
    Ok(changes.iter().map(|change| shown(&change.path)).collect())
}

/// Also says whether the reference left the answer blank.
fn change(kit: &Kit<'_>, runner: &mut Runner, test: &Test) -> Result<(bool, Option<Change>)> {
    let (Some(input), Some(old @ Data::File(path))) = (test.stored_input(), &test.answer) else {
        return Ok((true, None));
    };
    let answer = kit.answer(runner, test, input)?.unwrap_or_default();
    let case = Case { test, input: input.clone(), answer: Some(answer.clone().into()) };
    let is_right = kit.panel.accepts(runner, &case, &Capture::holding(&kit.panel.read(old)?)?)?;
    let is_blank = answer.trim_ascii().is_empty();
    let change = Change { path: path.clone(), answer, test: Test { answer: case.answer, ..test.clone() } };
    Ok((is_blank, (!is_right).then_some(change)))
}

/// The old answers are lost for good, so every accepted submission must agree with the new ones.
fn confirm(
    context: &Context<'_>,
    options: &Options,
    problem: &Problem,
    changes: &[Change],
    observer: &mut dyn Observer,
) -> Result<()> {
    let tests = changes.iter().map(|change| change.test.clone()).collect();
    let changed = Arc::new(Problem { tests, scoring: None, ..problem.clone() });
    let accepted = problem.accepted_submissions().filter(|_| !changes.is_empty());
    let entries: Vec<Entry> = accepted.map(|solution| Entry::new(solution.clone(), &changed)).collect();
    let results = judge(context, options, &entries, &mut OnlyProgress(observer));
    if context.cancel.is_set() {
        return Err(Diagnostic::interrupted());
    }
    match results.iter().flatten().find(|result| result.count(Verdict::Wa) > 0) {
        Some(other) => {
            let reference = problem.reference.iter().map(|source| shown(&source.path)).collect::<String>();
            Err(refusal(
                problem,
                format!(
                    "{reference} and {} are both accepted, but disagree; correct one of them",
                    other.path
                ),
            ))
        }
        None => Ok(()),
    }
}
