//! Whether the problem's accepted solutions bear out an input and its answer.

use std::time::Duration;

use super::Maker;
use crate::diagnostic::shown;
use crate::exec::Runner;
use crate::explain::{self, Attempt};
use crate::judge::{Case, Flags, Judge, Rules, Task};
use crate::model::{Cause, Doubt, DoubtKind, Solution, Source, Verdict};
use crate::toolchain::{Built, Mode};
use crate::{files, git};

const MAX_OTHER_REFERENCES: usize = 4;
/// A brute force is held only to a few tests that are as small as samples.
const MAX_TRIED: usize = 5;
const MAX_TRIED_BYTES: u64 = 1000;
const SAMPLE_TIME: Duration = Duration::from_secs(1);

/// Another accepted solution fails on the input, or the reference overflows. One that only runs out of time or
/// memory proves nothing, since this machine may be slower than the site's, so that is added to `doubts`.
pub fn objection(runner: &mut Runner, attempt: Attempt<'_>, doubts: &mut Vec<Doubt>) -> Option<String> {
    let Attempt { task, case, grade, .. } = attempt;
    let (judge, reference) = (&task.judge, task.judge.reference()?);
    let is_other =
        |other: &&Solution| ![&reference.path, &task.solution.source.path].contains(&&other.source.path);
    let others = judge.problem.accepted_submissions().filter(is_other).take(MAX_OTHER_REFERENCES).cloned();
    let variant = under_other_standard(judge, reference).filter(|_| grade.result.verdict == Verdict::Wa);
    for other in others.chain(variant.clone()) {
        // Its compiler may be missing here.
        let built = Task::new(judge, other.clone(), &Flags::default())
            .and_then(|task| task.build(runner, Mode::Plain));
        let Ok(Built::Ready(program)) = built else { continue };
        let Ok(own) = judge.grade(runner, &program, case, &judge.own_rules(&program)) else { continue };
        let standard = other.source.standard.as_ref().map(|standard| format!(" under {standard}"));
        let (path, verdict) = (shown(&other.source.path) + &standard.unwrap_or_default(), own.result.verdict);
        match verdict {
            Verdict::Tle | Verdict::Mle if verdict == grade.result.verdict => {
                let reason = format!(
                    "the accepted {path} gets {verdict} too: see whether the statement allows these sizes"
                );
                doubts.push(Doubt::new(DoubtKind::LargeSizes, reason));
            }
            Verdict::Wa if judge.other_answers().is_some() => {}
            Verdict::Wa | Verdict::Re | Verdict::Ole => {
                return Some(format!("the references disagree: {path} gets {verdict}"));
            }
            _ => {}
        }
    }
    let spoils_answer =
        |cause| matches!(cause, Cause::IntegerOverflow | Cause::IndexOutOfBounds | Cause::DivisionByZero);
    [Solution::accepted(reference.clone())].into_iter().chain(variant).find_map(|solution| {
        let as_solution = Task::new(judge, solution, &Flags::default()).ok()?;
        let found = explain::run_with_checks(runner, &as_solution, case, Verdict::Wa)?;
        let fault = found.notes.into_iter().find(|note| spoils_answer(note.cause))?;
        Some(format!("the reference has {}", fault.text))
    })
}

/// Whether it is a WA against an answer that a library's reference made, and that the site never gave.
pub fn disputes_library(Attempt { task, case, grade, .. }: Attempt<'_>) -> bool {
    grade.result.verdict == Verdict::Wa && case.test.answer.is_none() && task.judge.has_library_reference()
}

/// A library's reference is only a solution that was accepted, so against another such it is one word against one.
pub fn lone_reference(attempt @ Attempt { task, .. }: Attempt<'_>) -> Option<Doubt> {
    let is_alone = disputes_library(attempt) && task.problem().accepted_submissions().count() == 1;
    // That extension commits a file when Baekjoon accepts it.
    let was_accepted = || {
        git::subject_of(&task.solution.source.path).is_some_and(|subject| subject.ends_with("-BaekjoonHub"))
    };
    let reason = "Baekjoon accepted this file, and the expected output is from the library's only reference: see which is right, and if it is yours, name another reference with --reference";
    (is_alone && was_accepted()).then(|| Doubt::new(DoubtKind::LoneReference, reason))
}

/// A library does not say which standard its reference was accepted under, and the answer may depend on that: since
/// C++20, `cin >> row` stops one character short of filling a `char row[100]`.
fn under_other_standard(judge: &Judge, reference: &Source) -> Option<Solution> {
    let language = judge.builder.language(reference).ok().filter(|_| judge.has_library_reference())?;
    let standard = Some(language.other_standards.first()?.clone());
    Some(Solution::accepted(Source { standard, ..reference.clone() }))
}

/// The user's own reference has a fault, which may be all that this failure shows.
pub fn faulty_reference(runner: &mut Runner, attempt: Attempt<'_>, maker: Maker<'_>) -> Option<Doubt> {
    let Attempt { task, case, grade, .. } = attempt;
    task.judge.reference().filter(|_| !task.judge.has_library_reference())?;
    let reason = match (&case.answer, maker) {
        (None, Maker::Model(None)) => {
            "the reference crashes on it too: see whether the statement allows this input".into()
        }
        (Some(_), Maker::Model(_) | Maker::Generator) if grade.result.verdict == Verdict::Wa => {
            let test = wrong_reference(runner, task)?;
            format!(
                "the reference gets a wrong answer on the test {test}: see whether the expected output is right"
            )
        }
        _ => return None,
    };
    Some(Doubt::new(DoubtKind::ReferenceAnswer, reason))
}

/// The name of a stored test whose answer the reference gets wrong.
pub fn wrong_reference(runner: &mut Runner, task: &Task) -> Option<String> {
    let judge = &task.judge;
    let reference =
        judge.program(runner, judge.reference().filter(|_| judge.other_answers().is_none())?).ok()?;
    let rules =
        Rules { time: SAMPLE_TIME, leniency: task.rules.leniency, ..judge.reference_rules(&reference) };
    let cases = task.tests().iter().filter_map(Case::stored);
    let mut samples = cases.filter(|case| files::size(&case.input) <= MAX_TRIED_BYTES).take(MAX_TRIED);
    let failed = samples.find(|case| {
        judge.grade(runner, &reference, case, &rules).is_ok_and(|grade| grade.result.verdict == Verdict::Wa)
    })?;
    Some(failed.test.name.clone())
}
