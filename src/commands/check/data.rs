//! Checks a problem's inputs and answers.

use std::collections::HashMap;

use super::Findings;
use crate::commands::generate::{Recipe, generate};
use crate::diagnostic::{Result, shown};
use crate::exec::{Capture, Runner};
use crate::inputs::Coverage;
use crate::judge::{Case, Judge};
use crate::model::{Problem, Test, text};
use crate::store::fingerprint;
use crate::workers::Workers;

const NONSENSE: &[u8] = b"-123456789 nonsense\n";

pub fn check_inputs(workers: &Workers, judge: &Judge, findings: &mut Findings) -> Result<()> {
    let problem = &judge.problem;
    let cases: Vec<Case<'_>> = problem.tests.iter().filter_map(Case::stored).collect();
    let examined = workers.map("validating", &cases, |runner, case| -> Result<_> {
        Ok((fingerprint(judge, &judge.read(&case.input)?), judge.validate(runner, case)?))
    });
    let (mut coverage, mut seen) = (Coverage::default(), HashMap::new());
    for (case, examined) in cases.iter().zip(examined) {
        let ((fingerprint, validity), name) = (examined?, &case.test.name);
        match validity {
            Ok(reached) => coverage.add(reached),
            Err(objection) => findings
                .faults
                .push(objection.named(case.input.path().map_or_else(|| name.clone(), shown)).to_string()),
        }
        let first: &Case<'_> = seen.entry((problem.group_of(name), fingerprint)).or_insert(case);
        if first.test.name != *name {
            findings.warnings.push(format!("{name} is a duplicate of {}", first.test.name));
            if answers_differ(judge, &mut workers.runner(), first, case)? {
                findings
                    .faults
                    .push(format!("{} and {name} have one input, but two answers", first.test.name));
            }
        }
    }
    if !judge.can_validate() {
        findings.warnings.push("the inputs were not validated: there is no input.spec or validator".into());
    } else if findings.faults.is_empty() {
        findings.facts.push(format!("{} valid", text::counted(cases.len(), "input")));
        findings.warnings.extend(judge.spec()?.iter().flat_map(|spec| spec.unreached(&coverage)));
    }
    for seed in 1..=judge.sources.generators.len() as u64 {
        generate(
            judge,
            &mut workers.runner(),
            &problem.new_test("generated"),
            Recipe::Random { size: None },
            seed,
        )?;
    }
    Ok(())
}

/// A reference shows this by itself, and with a checker both may be right.
fn answers_differ(judge: &Judge, runner: &mut Runner, first: &Case<'_>, second: &Case<'_>) -> Result<bool> {
    let is_compared =
        judge.problem.reference.is_none() && !judge.problem.has_jury() && first.answer.is_some();
    match &second.answer {
        Some(other) if is_compared => Ok(!judge.accepts(runner, first, &judge.load(other)?)?),
        _ => Ok(false),
    }
}

/// A package's answer files need not be outputs, and its wrong submissions try its checker.
pub fn has_checker_to_probe(problem: &Problem) -> bool {
    !problem.grading.checkers.is_empty() && problem.needs_answers() && problem.submissions.is_empty()
}

pub fn check_answers(workers: &Workers, judge: &Judge, findings: &mut Findings) -> Result<()> {
    let problem = &judge.problem;
    if !judge.can_answer()
        && let Some(names) = names(problem.tests.iter().filter(|test| test.answer.is_none()))
    {
        findings.faults.push(format!("there is no answer for {names}"));
    }
    if let Some(names) = names(problem.tests.iter().filter(|test| problem.is_outside_groups(&test.name))) {
        findings.warnings.push(format!("in no group, and so worth no points: {names}"));
    }
    if has_checker_to_probe(problem) { probe_checker(workers, judge, findings) } else { Ok(()) }
}

/// `None` when there are none.
fn names<'a>(tests: impl Iterator<Item = &'a Test>) -> Option<String> {
    let names = text::listed(tests.map(|test| &test.name), 5);
    (!names.is_empty()).then_some(names)
}

/// The reference's run shows neither a wrong answer file that the checker never reads, nor a checker that
/// accepts anything. An answer file may be a hint and no output, so these are only warnings.
fn probe_checker(workers: &Workers, judge: &Judge, findings: &mut Findings) -> Result<()> {
    let cases: Vec<_> = judge
        .problem
        .tests
        .iter()
        .filter_map(|test| Some((Case::stored(test)?, test.answer.as_ref()?)))
        .collect();
    let rulings = workers.map("trying the checker", &cases, |runner, (case, answer)| -> Result<_> {
        let outputs = [judge.load(answer)?, Capture::holding(NONSENSE)?];
        // A checker that crashes on an output has not accepted it.
        let [takes_answer, takes_nonsense] =
            outputs.map(|output| judge.accepts(runner, case, &output).unwrap_or(false));
        Ok((case.test, takes_answer, takes_nonsense))
    });
    let rulings = rulings.into_iter().collect::<Result<Vec<_>>>()?;
    if let Some(names) =
        names(rulings.iter().filter(|(_, takes_answer, _)| !takes_answer).map(|(test, ..)| *test))
    {
        findings.warnings.push(format!("the checker rejects the answer file itself on {names}"));
    }
    if let Some(names) =
        names(rulings.iter().filter(|(.., takes_nonsense)| *takes_nonsense).map(|(test, ..)| *test))
    {
        findings.warnings.push(format!("the checker accepts nonsense as an output on {names}"));
    }
    Ok(())
}
