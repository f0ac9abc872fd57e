//! Checks a problem's inputs and answers.

use std::collections::HashMap;

use super::Findings;
use crate::author::generate::{Request, generate};
use crate::author::store::fingerprint;
use crate::diagnostic::{Result, shown};
use crate::engine::{Case, Context, Kit, Observer};
use crate::exec::{Capture, Runner};

use crate::inputs::Coverage;
use crate::model::{Data, Problem, Test, text};

const NONSENSE: &[u8] = b"-123456789 nonsense\n";

pub fn check_inputs(
    context: &Context<'_>,
    kit: &Kit<'_>,
    findings: &mut Findings,
    observer: &mut dyn Observer,
) -> Result<()> {
    let problem = kit.panel.problem;
    let stored: Vec<(&Test, &Data)> =
        problem.tests.iter().filter_map(|test| Some((test, test.stored_input()?))).collect();
    let examine = |runner: &mut Runner, (test, data): &(&Test, &Data)| -> Result<_> {
        let input = kit.panel.read(data)?;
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
    for ((test, data), examined) in stored.iter().zip(context.map("validating", &stored, observer, examine)) {
        let (fingerprint, validity) = examined?;
        match validity {
            Ok(reached) => coverage.add(reached),
            Err(objection) => findings.faults.push(objection.to_string()),
        }
        let first: &Test = seen.entry((problem.group_of(&test.name), fingerprint)).or_insert(*test);
        if first.name != test.name {
            findings.warnings.push(format!("{} is a duplicate of {}", test.name, first.name));
            if answers_differ(kit, &mut context.runner(), data, [first, test])? {
                findings
                    .faults
                    .push(format!("{} and {} have one input, but two answers", first.name, test.name));
            }
        }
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

/// A reference shows this by itself, and with a checker both may be right.
fn answers_differ(
    kit: &Kit<'_>,
    runner: &mut Runner,
    input: &Data,
    [first, second]: [&Test; 2],
) -> Result<bool> {
    let problem = kit.panel.problem;
    let is_compared = problem.reference.is_none() && !problem.has_jury() && first.answer.is_some();
    let Some(other) = second.answer.as_ref().filter(|_| is_compared) else { return Ok(false) };
    let case = Case { test: first, input: input.clone(), answer: first.answer.clone() };
    Ok(!kit.panel.accepts(runner, &case, &Capture::holding(&kit.panel.read(other)?)?)?)
}

/// A package's answer files need not be outputs, and its wrong submissions try its checker.
pub fn has_checker_to_probe(problem: &Problem) -> bool {
    !problem.grading.checkers.is_empty() && problem.needs_answers() && problem.submissions.is_empty()
}

pub fn check_answers(
    context: &Context<'_>,
    kit: &Kit<'_>,
    findings: &mut Findings,
    observer: &mut dyn Observer,
) -> Result<()> {
    let problem = kit.panel.problem;
    let named = |is_meant: &dyn Fn(&Test) -> bool| {
        Some(text::listed(problem.tests.iter().filter(|test| is_meant(test)).map(|test| &test.name), 5))
            .filter(|names| !names.is_empty())
    };
    if problem.reference.is_none() && problem.needs_answers() {
        findings.faults.extend(
            named(&|test| test.answer.is_none()).map(|names| format!("there is no answer for {names}")),
        );
    }
    let loose = named(&|test| problem.is_outside_groups(&test.name));
    findings.warnings.extend(loose.map(|names| format!("in no group, and so worth no points: {names}")));
    if has_checker_to_probe(problem) { probe_checker(context, kit, findings, observer) } else { Ok(()) }
}

/// The reference's run shows neither a wrong answer file that the checker never reads, nor a checker that
/// accepts anything. An answer file may be a hint and no output, so these are only warnings.
fn probe_checker(
    context: &Context<'_>,
    kit: &Kit<'_>,
    findings: &mut Findings,
    observer: &mut dyn Observer,
) -> Result<()> {
    let problem = kit.panel.problem;
    let stored: Vec<_> = problem
        .tests
        .iter()
        .filter_map(|test| Some((test, test.stored_input()?, test.answer.as_ref()?)))
        .collect();
    let rulings =
        context.map("trying the checker", &stored, observer, |runner, (test, input, answer)| -> Result<_> {
            let case = Case { test, input: Data::clone(input), answer: test.answer.clone() };
            let outputs = [Capture::holding(&kit.panel.read(answer)?)?, Capture::holding(NONSENSE)?];
            // A checker that crashes on an output has not accepted it.
            let [takes_answer, takes_nonsense] =
                outputs.map(|output| kit.panel.accepts(runner, &case, &output).unwrap_or(false));
            Ok((&test.name, takes_answer, takes_nonsense))
        });
    let rulings = rulings.into_iter().collect::<Result<Vec<_>>>()?;
    let rejected =
        text::listed(rulings.iter().filter(|(_, takes_answer, _)| !takes_answer).map(|(name, ..)| name), 5);
    let fooled =
        text::listed(rulings.iter().filter(|(.., takes_nonsense)| *takes_nonsense).map(|(name, ..)| name), 5);
    for (names, what) in
        [(rejected, "rejects the answer file itself"), (fooled, "accepts nonsense as an output")]
    {
        findings.warnings.extend((!names.is_empty()).then(|| format!("the checker {what} on {names}")));
    }
    Ok(())
}
