//! The doubts that an answer raises.

use std::collections::BTreeSet;

use crate::exec::Runner;
use crate::explain::Attempt;
use crate::files;
use crate::judge::Judge;
use crate::model::{Doubt, DoubtKind, Verdict, text};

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

/// Whether it has a number that is further than `most` from zero.
pub fn is_past(answer: &[u8], most: i128) -> bool {
    tokens(answer).any(|token| {
        integer(token)
            .map_or(Width::of(token) == Width::Wider, |number| number.abs() > most + i128::from(number < 0))
    })
}

pub fn is_blank(Attempt { task, case, .. }: Attempt<'_>) -> bool {
    case.answer
        .iter()
        .filter_map(|answer| task.judge.read(answer).ok())
        .any(|answer| answer.trim_ascii().is_empty())
}

/// For a WA where several outputs are right. Whether there is any answer at all is no matter of choice.
pub fn other_answer(Attempt { task, case, grade, .. }: Attempt<'_>) -> Option<Doubt> {
    let (judge, answer) =
        (&task.judge, case.answer.as_ref().filter(|_| grade.result.verdict == Verdict::Wa)?);
    let any_order = task.rules.leniency.any_order || task.problem().grading.comparison.any_order;
    let why = judge.other_answers().filter(|_| !(any_order && judge.frees_only_order()))?;
    let says_none = |output: &[u8]| {
        judge.no_answer().is_some_and(|word| output.trim_ascii().eq_ignore_ascii_case(word.as_bytes()))
    };
    let agree = says_none(&judge.read(answer).unwrap_or_default()) == says_none(&grade.run.stdout.head(100));
    let reason = format!("{why}: see whether the statement allows this output too");
    agree.then(|| Doubt::new(DoubtKind::OtherAnswer, reason))
}

/// An answer of a kind that none of the problem's own tests has may come from an input that the statement rules
/// out with a promise, which no validator checks.
pub fn doubt(runner: &mut Runner, Attempt { task, case, grade, .. }: Attempt<'_>) -> Option<Doubt> {
    let (answer, output) = (task.judge.read(case.answer.as_ref()?).ok()?, grade.run.stdout.bytes().ok()?);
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
        let reason = format!(
            "the answer has {}, past {bits} bits, and no other test's does: see whether the statement promises that it fits in {name}",
            text::clip(&text::visible(token), 30)
        );
        return Some(Doubt::new(DoubtKind::LargeAnswer, reason));
    }
    let is_lone = verdict == Verdict::Wa || tokens(&answer).nth(1).is_none();
    let odd = match expected {
        _ if tokens(&answer).next().is_none() && !known.has_empty => "nothing",
        Some(token) if is_lone && !known.placeholders.contains(token) => {
            let is_given =
                token != b"-1" && tokens(&task.judge.read(&case.input).ok()?).any(|given| given == token);
            PLACEHOLDERS.into_iter().find(|known| known.as_bytes() == token && !is_given)?
        }
        _ => return None,
    };
    let reason = format!(
        "the reference prints {odd}, as it does for no other test: see whether the statement promises that an answer exists"
    );
    Some(Doubt::new(DoubtKind::NoAnswer, reason))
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

/// A function's answer is JSON, where brackets and commas part the numbers.
fn tokens(answer: &[u8]) -> impl Iterator<Item = &[u8]> {
    text::tokens(answer)
        .flat_map(|token| token.split(|byte| b"[],".contains(byte)))
        .filter(|token| !token.is_empty())
}

fn integer(token: &[u8]) -> Option<i128> {
    str::from_utf8(token).ok()?.parse().ok()
}
