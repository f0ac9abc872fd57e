//! `judge check`: is the problem itself sound?

mod answers;
mod data;
mod results;

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Context, Entry, Kit, Observer, OnlyProgress, Options, Parts, judge, with_time_limit};
use crate::model::{Expectation, Problem, Run, Solution};

#[derive(Default)]
pub struct Findings {
    /// What was checked and is sound.
    pub facts: Vec<String>,
    pub faults: Vec<String>,
    pub warnings: Vec<String>,
    /// The answer files that were rewritten.
    pub updated: Vec<String>,
}

/// Also gives the results of the reference, the problem's own submissions and `solutions`.
pub fn check(
    context: &Context<'_>,
    options: &Options,
    problem: &Arc<Problem>,
    solutions: Vec<Entry>,
    update_answers: bool,
    observer: &mut dyn Observer,
) -> Result<(Findings, Run)> {
    if problem.tests.is_empty() {
        return Err(Diagnostic::new("this problem has no tests")
            .file(&problem.dir)
            .help("add some with `judge add` or `judge gen --save`"));
    }
    let mut findings = Findings::default();
    let judging = update_answers || data::has_checker_to_probe(problem);
    let kit = Kit::build(context, options, problem, Parts { judging, generators: true }, observer)?;
    data::check_inputs(context, &kit, &mut findings, observer)?;
    if update_answers && findings.faults.is_empty() {
        findings.updated = answers::rewrite(context, options, &kit, observer)?;
    }
    data::check_answers(context, &kit, &mut findings, observer)?;
    let problem = with_time_limit(context, options, problem, observer)?;
    findings.warnings.extend(problem.warnings.iter().chain(&problem.not_checked).cloned());
    let mut own = problem.submissions.clone();
    match &problem.reference {
        Some(reference) if own.is_empty() => {
            own.push(Solution { source: reference.clone(), expectation: Expectation::accepted() })
        }
        Some(_) => {}
        None => findings.warnings.push("there is no reference, so nothing vouches for the answers".into()),
    }
    let own = own.into_iter().map(|solution| Entry::new(solution, &problem));
    let entries: Vec<Entry> =
        own.chain(solutions.into_iter().map(|entry| Entry { problem: problem.clone(), ..entry })).collect();
    let mut run = Run::new();
    for (entry, judged) in entries.iter().zip(judge(context, options, &entries, &mut OnlyProgress(observer)))
    {
        judged.iter().for_each(|result| results::check(entry, result, &mut findings));
        run.add(judged);
    }
    if context.cancel.is_set() {
        return Err(Diagnostic::interrupted());
    }
    Ok((findings, run))
}
