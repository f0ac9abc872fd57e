//! Whether a failure on a derived input is the solution's fault.
//!
//! A validator is often looser than its statement. These checks cost builds, so only a failure pays for them.

use std::collections::BTreeSet;

use crate::diagnostic::{Result, shown};
use crate::exec::Runner;
use crate::explain::{self, Attempt};
use crate::files;
use crate::judge::{Flags, Judge, LargeFacts, Task};
use crate::model::text::{self, tokens};
use crate::model::{Cause, Solution, Verdict};
use crate::toolchain::{Built, Mode};

const MAX_OTHER_REFERENCES: usize = 4;
const MAX_KNOWN_ANSWERS: usize = 200;
const MAX_KNOWN_ANSWER_BYTES: u64 = 1 << 24;
/// What programs print when they have found no answer, or a real number has overflowed.
const PLACEHOLDERS: [&str; 18] = [
    "-1",
    "987654321",
    "999999999",
    "1000000000",
    "-1000000000",
    "1061109567",
    "2000000000",
    "2147483647",
    "-2147483648",
    "1000000000000000000",
    "-1000000000000000000",
    "4557430888798830399",
    "9223372036854775807",
    "-9223372036854775808",
    "inf",
    "-inf",
    "nan",
    "-nan",
];

pub enum Doubt {
    /// The references do not bear the test out, for this reason.
    Unsound(String),
    /// A promise in the statement would excuse the failure. The text says what to look for.
    Promise(String),
    /// The output may be another right one.
    NoChecker,
}

impl Doubt {
    /// Completes "because ...".
    pub fn reason(self) -> String {
        match self {
            Self::Unsound(reason) | Self::Promise(reason) => reason,
            Self::NoChecker => "the problem has several right answers, and no checker".into(),
        }
    }
}

/// `facts` are those of a large test.
pub fn examine(
    runner: &mut Runner,
    attempt: Attempt<'_>,
    facts: Option<&LargeFacts>,
) -> Result<Option<Doubt>> {
    let (judge, verdict) = (&attempt.task.judge, attempt.grade.result.verdict);
    if verdict == Verdict::Wa && judge.problem.lacks_checker {
        return Ok(Some(Doubt::NoChecker));
    }
    if let Some(reason) = dissent(runner, attempt)? {
        return Ok(Some(Doubt::Unsound(reason)));
    }
    if judge.sources.draft.is_some() && verdict == Verdict::Wa {
        return Ok(Some(Doubt::Promise(
            "the input came from a draft: see whether the statement allows it".into(),
        )));
    }
    let of_size = facts.and_then(|facts| promise_of_size(runner, judge, facts, verdict));
    Ok(promise_of_answer(runner, attempt)?.or(of_size).map(Doubt::Promise))
}

/// The problem's other accepted solutions must pass too, and the reference must not have overflowed.
fn dissent(runner: &mut Runner, Attempt { task, case, .. }: Attempt<'_>) -> Result<Option<String>> {
    let judge = &task.judge;
    let Some(reference) = judge.reference() else { return Ok(None) };
    let others = judge.problem.accepted_submissions().filter(|other| other.source.path != reference.path);
    for other in others.take(MAX_OTHER_REFERENCES) {
        // One that cannot be built here has no say.
        let built = Task::new(judge, other.clone(), &Flags::default())
            .and_then(|task| task.build(runner, Mode::Plain));
        let Ok(Built::Ready(program)) = built else { continue };
        let verdict = judge.grade(runner, &program, case, &judge.own_rules(&program))?.result.verdict;
        if verdict.is_failure() {
            return Ok(Some(format!(
                "the references disagree: {} gets {verdict}",
                shown(&other.source.path)
            )));
        }
    }
    let as_solution = Task::new(judge, Solution::accepted(reference.clone()), &Flags::default())?;
    let found = explain::run_with_checks(runner, &as_solution, case, Verdict::Wa).unwrap_or_default();
    let spoils_answer =
        |cause| matches!(cause, Cause::IntegerOverflow | Cause::IndexOutOfBounds | Cause::DivisionByZero);
    Ok(found
        .notes
        .into_iter()
        .find(|note| spoils_answer(note.cause))
        .map(|note| format!("the reference has {}", note.text)))
}

/// For an input that may be larger than the statement allows. That seldom explains a wrong answer.
fn promise_of_size(
    runner: &mut Runner,
    judge: &Judge,
    facts: &LargeFacts,
    verdict: Verdict,
) -> Option<String> {
    // The bounds of a problem's own spec are those of its statement.
    let derived = judge.derives_spec().then(|| judge.derived_spec(runner).ok())??;
    let is_hard_for_reference = facts.reference_ms.is_some_and(|(used, limit)| used > limit / 8.0);
    let promise = if derived.facts.has_made_up_bound {
        "the validator says that it made up a bound: see whether the statement allows these sizes and values"
    } else if verdict == Verdict::Wa {
        return None;
    } else if facts.has_unbounded_cases {
        "the validator's limit on the number of cases may be made up: see whether the statement allows this many"
    } else if facts.reference_gave_way && is_hard_for_reference {
        "the reference itself cannot take the validator's bounds: see whether the statement allows these sizes"
    } else {
        return None;
    };
    Some(promise.into())
}

/// An answer of a kind that none of the problem's own tests has may come from an input that is ruled out.
fn promise_of_answer(
    runner: &mut Runner,
    Attempt { task, case, grade, .. }: Attempt<'_>,
) -> Result<Option<String>> {
    let Some(answer) = &case.answer else { return Ok(None) };
    let (answer, output) = (task.judge.read(answer)?, grade.run.stdout.bytes()?);
    let verdict = grade.result.verdict;
    let known = Known::of(runner, &task.judge);
    // The first difference, or for a run that did not end, the start of the answer.
    let mut written = tokens(&output);
    let (expected, got) = match verdict {
        Verdict::Wa => tokens(&answer)
            .map(|token| (token, written.next()))
            .find(|(token, got)| Some(*token) != *got)
            .unzip(),
        _ => (tokens(&answer).next(), None),
    };
    // A reference may cut a number down to 32 bits where a right solution does not.
    let uncut = got.flatten().filter(|got| {
        integer(got)
            .zip(expected.and_then(integer))
            .is_some_and(|(got, expected)| i128::from(got as i32) == expected)
    });
    let widest = tokens(&answer).chain(uncut).max_by_key(|token| Width::of(token));
    if let Some(token) =
        widest.filter(|token| Width::of(token) > known.width && matches!(verdict, Verdict::Wa | Verdict::Re))
    {
        let (bits, name) = if known.width == Width::Int { (32, "an int") } else { (64, "a long long") };
        return Ok(Some(format!(
            "the answer has {}, past {bits} bits, and no other test's does: see whether the statement promises that it fits in {name}",
            text::clip(&text::visible(token), 30)
        )));
    }
    let is_lone = verdict == Verdict::Wa || tokens(&answer).nth(1).is_none();
    let odd = match expected {
        _ if tokens(&answer).next().is_none() && !known.has_empty => "nothing",
        Some(token) if is_lone && !known.placeholders.contains(token) => {
            let Some(placeholder) = PLACEHOLDERS.into_iter().find(|known| known.as_bytes() == token) else {
                return Ok(None);
            };
            if token != b"-1" && tokens(&task.judge.read(&case.input)?).any(|given| given == token) {
                return Ok(None);
            }
            placeholder
        }
        _ => return Ok(None),
    };
    Ok(Some(format!(
        "the reference prints {odd}, as it does for no other test: see whether the statement promises that an answer exists"
    )))
}

/// The narrowest type that holds a number.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Width {
    #[default]
    Int,
    Long,
    Wider,
}

impl Width {
    fn of(token: &[u8]) -> Self {
        // No floating-point type gives every digit of a real number that is past 64 bits.
        if let Some(point) = token.iter().position(|byte| *byte == b'.') {
            let is_huge = Self::of(&token[..point]) == Self::Wider;
            return if is_huge { Self::Wider } else { Self::Int };
        }
        let digits = token.strip_prefix(b"-").unwrap_or(token);
        if digits.len() < 10 || !digits.iter().all(u8::is_ascii_digit) {
            return Self::Int;
        }
        match integer(token) {
            Some(number) if i32::try_from(number).is_ok() => Self::Int,
            Some(number) if i64::try_from(number).is_ok() => Self::Long,
            _ => Self::Wider,
        }
    }
}

/// What the answers of the problem's own tests show that the statement allows.
#[derive(Default)]
struct Known {
    width: Width,
    has_empty: bool,
    placeholders: BTreeSet<Vec<u8>>,
}

impl Known {
    fn of(runner: &mut Runner, judge: &Judge) -> Self {
        let mut known = Self::default();
        let tests = judge.problem.tests.iter().take(MAX_KNOWN_ANSWERS);
        let answers = tests.filter_map(|test| judge.case(runner, test).ok()?.answer);
        let answers = answers.filter(|answer| files::size(answer) <= MAX_KNOWN_ANSWER_BYTES);
        for answer in answers.filter_map(|answer| judge.read(&answer).ok()) {
            known.has_empty |= tokens(&answer).next().is_none();
            for token in tokens(&answer) {
                known.width = known.width.max(Width::of(token));
                if PLACEHOLDERS.iter().any(|placeholder| placeholder.as_bytes() == token) {
                    known.placeholders.insert(token.to_vec());
                }
            }
        }
        known
    }
}

fn integer(token: &[u8]) -> Option<i128> {
    str::from_utf8(token).ok()?.parse().ok()
}
