//! `judge check`: a list of questions to a problem's judge. Is the problem itself sound?

mod answers;
mod data;
mod results;
mod select;

pub use select::{Selection, select};

use super::Context;
use crate::batch::{self, Options};
use crate::diagnostic::{Diagnostic, Result, shown};
use crate::discover::{Match, Submission};
use crate::judge::{Part, Task};
use crate::model::{Exit, Run, RunError, Solution};

/// A problem to check, with the workspace's solutions to it.
pub struct Target {
    pub matched: Match,
    pub solutions: Vec<Submission>,
    /// Its solutions that could not be read.
    pub errors: Vec<RunError>,
}

#[derive(Default)]
pub struct Findings {
    /// What was checked and is sound.
    pub facts: Vec<String>,
    pub faults: Vec<String>,
    pub warnings: Vec<String>,
    /// The answer files that were rewritten.
    pub updated: Vec<String>,
}

pub struct Checked {
    pub problem: String,
    pub findings: Findings,
    /// The results of the reference, the problem's own submissions and the workspace's solutions.
    pub run: Run,
}

impl Checked {
    pub fn exit(&self) -> Exit {
        self.run.exit().max(if self.findings.faults.is_empty() { Exit::Success } else { Exit::Failure })
    }
}

pub fn check(context: &Context, target: Target, options: &Options, update_answers: bool) -> Result<Checked> {
    let Target { matched, solutions, errors } = target;
    let (problem, judge, workers) = (&matched.problem, context.judge(&matched), &context.workers);
    if problem.tests.is_empty() {
        return Err(Diagnostic::new("this problem has no tests")
            .file(&problem.dir)
            .help("add some with `judge add` or `judge gen --save`"));
    }
    let mut findings = Findings::default();
    let mut parts = vec![Part::Generators, Part::Validators];
    if update_answers || data::has_checker_to_probe(problem) {
        parts.extend([Part::Reference, Part::Jury]);
    }
    judge.prepare(workers, &parts)?;
    data::check_inputs(workers, &judge, &mut findings)?;
    if update_answers && findings.faults.is_empty() {
        findings.updated = answers::rewrite(context, &judge)?;
    }
    data::check_answers(workers, &judge, &mut findings)?;
    let (flags, derivation) = context.flags_for(&matched)?;
    findings.warnings.extend(problem.warnings.iter().chain(&derivation).chain(&problem.not_checked).cloned());
    let mut own = problem.submissions.clone();
    match &problem.reference {
        Some(reference) if own.is_empty() => own.push(Solution::accepted(reference.clone())),
        Some(_) => {}
        None => findings.warnings.push("there is no reference, so nothing vouches for the answers".into()),
    }
    let (mut tasks, mut run) = (Vec::new(), Run::new());
    for solution in own.into_iter().chain(solutions.into_iter().map(|submission| submission.solution)) {
        let path = shown(&solution.source.path);
        match Task::new(&judge, solution, &flags) {
            Ok(task) => tasks.push(task),
            Err(error) => run.errors.push(error.about(path)),
        }
    }
    let judged = batch::judge(workers, options, &tasks, |task, judged| {
        judged.iter().for_each(|result| results::check(task, result, &mut findings));
    });
    workers.cancel.check()?;
    judged.into_iter().for_each(|judged| run.add(judged));
    run.errors.extend(errors);
    Ok(Checked { problem: problem.id.clone(), findings, run })
}
