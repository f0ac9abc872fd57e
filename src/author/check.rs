//! `judge check`: is the problem itself sound?

use std::collections::HashMap;
use std::sync::Arc;

use super::generate::{Request, generate};
use super::store::fingerprint;
use crate::diagnostic::{Diagnostic, Result, shown};
use crate::engine::{
    Case, Context, Entry, Kit, Observer, OnlyProgress, Options, Parts, judge, with_time_limit,
};
use crate::exec::{Capture, Runner};
use crate::files::{self, PendingFile};
use crate::model::{
    Data, Expectation, Problem, Run, Solution, SolutionResult, Test, TestStore, TimeBound, Verdict,
    show_millis, text,
};
use crate::spec::Coverage;

/// The reference must leave room for slower machines and slower right solutions.
const REFERENCE_SHARE: f64 = 0.5;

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
    let kit =
        Kit::build(context, options, problem, Parts { judging: update_answers, generators: true }, observer)?;
    check_inputs(context, &kit, &mut findings, observer)?;
    if update_answers && findings.faults.is_empty() {
        findings.updated = rewrite_answers(context, &kit, observer)?;
    }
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
        judged.iter().for_each(|result| check_margins(entry, result, &mut findings));
        run.add(judged);
    }
    if context.cancel.is_set() {
        return Err(Diagnostic::interrupted());
    }
    Ok((findings, run))
}

fn input_of(problem: &Problem, input: &Data) -> Result<Vec<u8>> {
    if problem.raw_inputs { files::read(input) } else { files::clean(input) }
}

fn check_inputs(
    context: &Context<'_>,
    kit: &Kit<'_>,
    findings: &mut Findings,
    observer: &mut dyn Observer,
) -> Result<()> {
    let problem = kit.panel.problem;
    let stored: Vec<(&Test, &Data)> =
        problem.tests.iter().filter_map(|test| Some((test, test.stored_input()?))).collect();
    let examine = |runner: &mut Runner, (test, data): &(&Test, &Data)| -> Result<_> {
        let input = input_of(problem, data)?;
        let by_spec = kit.spec.as_ref().map_or_else(|| Ok(Coverage::default()), |spec| spec.validate(&input));
        let by_all = match by_spec {
            Ok(coverage) => kit.validators_objection(runner, &input, test)?.map_or(Ok(coverage), Err),
            invalid => invalid,
        };
        Ok((
            fingerprint(&input),
            by_all.map_err(|objection| objection.named(data.path().map_or_else(|| test.name.clone(), shown))),
        ))
    };
    let (mut coverage, mut seen) = (Coverage::default(), HashMap::new());
    for ((test, _), examined) in stored.iter().zip(context.map("validating", &stored, observer, examine)) {
        let (fingerprint, validity) = examined?;
        match validity {
            Ok(reached) => coverage.add(reached),
            Err(objection) => findings.faults.push(objection.to_string()),
        }
        let first = *seen.entry(fingerprint).or_insert(&test.name);
        findings
            .warnings
            .extend((*first != test.name).then(|| format!("{} is a duplicate of {first}", test.name)));
    }
    if kit.spec.is_none() && !kit.has_validators() {
        findings.warnings.push("the inputs were not validated: there is no input.spec or validator".into());
    } else if findings.faults.is_empty() {
        findings.facts.push(format!("{} valid", text::counted(stored.len(), "input")));
        findings.warnings.extend(kit.spec.iter().flat_map(|spec| spec.unreached(&coverage)));
    }
    for seed in 1..=kit.generators.len() as u64 {
        generate(kit, &mut context.runner(), Request::Random { size: None }, seed)?;
    }
    Ok(())
}

/// Nothing is written unless the reference answers every test.
fn rewrite_answers(context: &Context<'_>, kit: &Kit<'_>, observer: &mut dyn Observer) -> Result<Vec<String>> {
    let problem = kit.panel.problem;
    let refusal =
        |help: &str| Diagnostic::new(format!("the answers of `{}` cannot be updated", problem.id)).help(help);
    let dir = match &problem.store {
        TestStore::ReadOnly(help) => return Err(refusal(help)),
        TestStore::Files { .. } if kit.reference.is_none() => {
            return Err(refusal("that needs a reference that runs without an interactor"));
        }
        TestStore::Files { dir, .. } => dir,
    };
    let changed = context.map("answering", &problem.tests, observer, |runner, test| -> Result<_> {
        let (Some(input), Some(old @ Data::File(path))) = (test.stored_input(), &test.answer) else {
            return Ok(None);
        };
        let new = kit.answer(runner, test, input)?.unwrap_or_default();
        let case = Case { test, input: input.clone(), answer: Some(new.clone().into()) };
        let is_right = kit.panel.accepts(runner, &case, &Capture::holding(&input_of(problem, old)?)?)?;
        (!is_right && path.starts_with(dir))
            .then(|| Ok((shown(path), PendingFile::new(path, &new)?)))
            .transpose()
    });
    let changed = changed.into_iter().filter_map(Result::transpose).collect::<Result<Vec<_>>>()?;
    changed.into_iter().map(|(name, file)| file.replace().map(|()| name)).collect()
}

fn check_margins(entry: &Entry, result: &SolutionResult, findings: &mut Findings) {
    let (slowest, limit) = (result.peak_cpu_ms(), result.time_limit_ms);
    let share = format!("{} takes {} of {}", result.path, show_millis(slowest), show_millis(limit));
    let bounds = |bound| {
        entry
            .solution
            .expectation
            .rules
            .iter()
            .any(|rule| rule.time_bound == Some(bound) && rule.tests.is_none())
    };
    match entry.problem.time_rule {
        _ if !result.passed => {}
        // A package's margins were set on its authors' machines, so here they are only advice.
        Some(rule) if bounds(TimeBound::Lower) && slowest * rule.accepted_factor > limit => {
            findings
                .warnings
                .push(format!("{share}, and the package asks for a margin of {}×", rule.accepted_factor));
        }
        Some(rule)
            if result.verdict == Verdict::Tle
                && slowest > limit
                && slowest < (limit * rule.too_slow_factor.min(1.4)).min(limit + 900.0) =>
        {
            findings.warnings.push(format!(
                "{share}, and the package asks that it take {}× the limit",
                rule.too_slow_factor
            ));
        }
        None if entry.problem.reference.as_ref() == Some(&entry.solution.source) => match slowest
            > limit * REFERENCE_SHARE
        {
            true => findings.faults.push(format!("the reference is too close to the time limit: {share}")),
            false => {
                findings.facts.push("the reference reproduces every answer well inside the limit".into())
            }
        },
        _ => {}
    }
}
