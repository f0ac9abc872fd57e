//! The one rule for failures: each counts, is UNSURE, or is on an input that is left out.
//!
//! These checks cost builds and runs, so only a failure pays for them.

mod answer;
mod references;

pub use references::wrong_reference;

use crate::exec::Runner;
use crate::explain::{self, Attempt};
use crate::infer::InputModel;
use crate::judge::{LargeFacts, Task};
use crate::model::{Cause, Doubt, DoubtKind, Doubts, TestResult, Verdict, text};

/// What made an input.
#[derive(Clone, Copy)]
pub enum Maker<'a> {
    /// It is one of the problem's tests.
    Test,
    Generator,
    /// It was drawn from the problem's model, or shrunk. A large test has these facts.
    Model(Option<&'a LargeFacts>),
}

/// The result to report, with any doubts; or why the input is left out.
pub type Weighed = Result<TestResult, String>;

pub fn weigh(runner: &mut Runner, attempt: Attempt<'_>, maker: Maker<'_>) -> Weighed {
    let (task, mut result) = (attempt.task, attempt.grade.result.clone());
    // A doubt about the answer stands whoever vouches for the input.
    let mut doubts = Vec::new();
    if let (Verdict::Unchecked, Maker::Model(_)) = (result.verdict, maker) {
        doubts.extend(unseen_fault(runner, attempt, &mut result));
    }
    if !result.verdict.is_failure() {
        return Ok(result);
    }
    doubts.extend(answer::other_answer(attempt));
    if attempt.program.function.as_ref().is_some_and(|function| function.returns_text().is_none())
        && task.judge.unquoted_answer(attempt.case, &attempt.grade.run.stdout.head(100)).is_some()
    {
        let reason = "the example may only lack its quotes: see whether the site's template returns a string";
        doubts.push(Doubt::new(DoubtKind::OtherAnswer, reason));
    }
    doubts.extend(references::lone_reference(attempt));
    doubts.extend(references::faulty_reference(runner, attempt, maker));
    if attempt.grade.is_unrepeated {
        let reason = "two more runs on this input passed: see whether the solution or the reference depends on chance, on the time, or on memory that it never set";
        doubts.push(Doubt::new(DoubtKind::Chance, reason));
    }
    let mut model = None;
    if let Maker::Model(_) = maker {
        model = task.judge.inputs().model(runner).ok();
    }
    if !matches!(maker, Maker::Test) {
        doubts = doubts_about_new_input(runner, attempt, maker, model, doubts)?;
    } else if references::disputes_library(attempt) {
        doubts.extend(references::objection(runner, attempt, &mut Vec::new()).map(doubt_of_answer));
        check_not_forbidden(task, &doubts)?;
    }
    doubts.retain(|doubt| !task.settled.allow.contains(&doubt.kind.name()));
    result.doubt = with_commands(task, doubts);
    Ok(result)
}

fn check_not_forbidden<'a>(task: &Task, doubts: impl IntoIterator<Item = &'a Doubt>) -> Result<(), String> {
    let mut names = doubts.into_iter().map(|doubt| doubt.kind.name());
    let forbidden = names.find(|name| task.settled.forbid.contains(name));
    forbidden.map_or(Ok(()), |name| Err(format!("`{name}` is settled as forbidden")))
}

fn doubt_of_answer(objection: String) -> Doubt {
    Doubt::new(DoubtKind::ReferenceAnswer, format!("{objection}: see whether the expected output is right"))
}

/// With no answer to compare with, only the rebuild with checks can show that the output is wrong.
fn unseen_fault(
    runner: &mut Runner,
    Attempt { task, case, .. }: Attempt<'_>,
    result: &mut TestResult,
) -> Option<Doubt> {
    let fault = explain::run_with_checks(runner, task, case, Verdict::Wa)?.notes.into_iter().next()?;
    let (kind, verdict, question) = match fault.cause {
        Cause::IntegerOverflow => (DoubtKind::Overflow, Verdict::Wa, "the overflow is meant, as in hashing"),
        _ => (DoubtKind::UndefinedBehaviour, Verdict::Re, "the fault can change the output"),
    };
    if task.settled.forbid.contains(&kind.name()) {
        return None;
    }
    (result.verdict, result.message) =
        (verdict, format!("a rebuild with run-time checks finds {}", fault.text));
    Some(Doubt::new(
        kind,
        format!("there is no reference to compare the output with: see whether {question}"),
    ))
}

/// Adds to `doubts`, which are about the answer. The error says why the input is left out.
fn doubts_about_new_input(
    runner: &mut Runner,
    attempt: Attempt<'_>,
    maker: Maker<'_>,
    model: Option<&InputModel>,
    mut doubts: Vec<Doubt>,
) -> Result<Vec<Doubt>, String> {
    let Attempt { task, case, grade, .. } = attempt;
    let is_wrong_answer = grade.result.verdict == Verdict::Wa;
    let is_open_to = |kind: &DoubtKind| model.is_some_and(|model| model.is_open_to(kind));
    let may_be_invalid = model.is_some_and(InputModel::is_unvouched);
    let mut of_input = Vec::new();
    if may_be_invalid || is_wrong_answer {
        match references::objection(runner, attempt, &mut of_input) {
            Some(objection) if may_be_invalid => return Err(objection),
            objection => doubts.extend(objection.map(doubt_of_answer)),
        }
    }
    if may_be_invalid || !task.settled.forbid.is_empty() {
        if let (Some(model), Ok(input)) = (model, task.judge.read(&case.input)) {
            of_input.extend(model.doubts(&input, is_wrong_answer));
        }
        let promised = model.and_then(InputModel::largest_answer);
        let is_past = |text: &[u8], most: Option<i128>| {
            may_be_invalid && most.is_some_and(|most| answer::is_past(text, most))
        };
        let expected =
            case.answer.as_ref().and_then(|answer| task.judge.read(answer).ok()).unwrap_or_default();
        if is_past(&expected, promised) {
            return Err("the answer is larger than the statement promises".into());
        }
        // A reference that relies on the promise may cap or wrap a greater answer.
        if is_wrong_answer && is_past(&grade.run.stdout.bytes().unwrap_or_default(), promised) {
            let reason = "the output is larger than the statement promises of an answer: see whether it is right, and so the input is ruled out";
            doubts.push(Doubt::new(DoubtKind::LargeAnswer, reason));
        }
        // A site's answers fit the type that its template returns, but the solution may have changed that.
        if promised.is_none()
            && is_past(
                &expected,
                attempt.program.function.as_ref().and_then(|function| function.largest_result()),
            )
        {
            let reason = "the answer does not fit the type that the function returns: see whether the site's template has that type";
            doubts.push(Doubt::new(DoubtKind::LargeAnswer, reason));
        }
        of_input.extend(
            answer::doubt(runner, attempt)
                .filter(|doubt| promised.is_none() || doubt.kind != DoubtKind::LargeAnswer),
        );
    }
    if is_open_to(&DoubtKind::DefaultLimit) && task.has_default_limit(grade.result.verdict) {
        let reason = "the statement that was read gives no such limit, so the judge's default was used: give the problem's own, with --time-limit or --memory-limit";
        of_input.push(Doubt::new(DoubtKind::DefaultLimit, reason));
    }
    if let Maker::Model(Some(facts)) = maker
        && !is_wrong_answer
        && facts.strains_reference()
    {
        let reason = "the reference itself cannot take the validator's bounds: see whether the statement allows these sizes";
        of_input.push(Doubt::new(DoubtKind::LargeSizes, reason));
    }
    let do_both_crash = grade.result.verdict == Verdict::Re
        && matches!(maker, Maker::Model(Some(facts)) if facts.crashes_reference);
    if do_both_crash && of_input.iter().any(|doubt| is_open_to(&doubt.kind)) {
        return Err("the reference crashes on it too, and it may break a rule".into());
    }
    check_not_forbidden(task, doubts.iter().chain(&of_input))?;
    for doubt in of_input {
        // An empty answer is in doubt even where the statement makes no promise.
        let is_blank = doubt.kind == DoubtKind::NoAnswer && may_be_invalid && answer::is_blank(attempt);
        if (is_blank || is_open_to(&doubt.kind)) && doubts.iter().all(|known| known.kind != doubt.kind) {
            doubts.push(doubt);
        }
    }
    Ok(doubts)
}

/// The failure counts once every doubt is allowed, and goes away once any is forbidden.
fn with_commands(task: &Task, doubts: Vec<Doubt>) -> Option<Doubts> {
    let kinds: Vec<DoubtKind> = doubts.iter().map(|doubt| doubt.kind.clone()).collect();
    let (problem, breaks_guess) = (task.problem_word(), kinds.contains(&DoubtKind::GuessedRule));
    let settle = |choice: &str, names: &[String]| {
        format!("judge settle {problem} {choice} {}", text::command_line(names))
    };
    let save = |flag: &str| format!("judge spec {}{flag} --write", task.input_words());
    let names: Vec<String> = kinds.iter().filter(|kind| !kind.is_of_draft()).map(DoubtKind::name).collect();
    let allow = [
        (!names.is_empty()).then(|| settle("allow", &names)),
        kinds.iter().any(DoubtKind::is_of_draft).then(|| save(if breaks_guess { " --loose" } else { "" })),
    ];
    let forbid = kinds.iter().find(|kind| kind.can_be_forbidden());
    // That the input breaks a guess says more than that it came from the draft.
    let told = doubts.into_iter().filter(|doubt| !(breaks_guess && doubt.kind == DoubtKind::Draft));
    Some(Doubts {
        reason: told
            .map(|doubt| text::visible(doubt.reason))
            .reduce(|first, next| format!("{first}; and {next}"))?,
        allow: allow.into_iter().flatten().collect::<Vec<_>>().join(" && "),
        forbid: forbid
            .map(|kind| if kind.is_of_draft() { save("") } else { settle("forbid", &[kind.name()]) }),
        kinds,
    })
}
