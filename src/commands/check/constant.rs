//! Finds out what a solution earns by printing the same thing whatever the input.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use super::Findings;
use crate::diagnostic::Result;
use crate::exec::{Capture, Runner};
use crate::files;
use crate::judge::{Case, Judge};
use crate::model::{Exit, Group, Member, text};
use crate::workers::Workers;

/// Nobody guesses a longer answer.
const MAX_GUESS_BYTES: u64 = 200;
/// What a checker may accept on many tests, though no answer file has it.
const USUAL_GUESSES: [&str; 2] = ["-1\n", "0\n"];

pub fn probe(workers: &Workers, judge: &Judge, cases: &[Case<'_>], findings: &mut Findings) -> Result<()> {
    let by_name: HashMap<&str, &Case<'_>> =
        cases.iter().map(|case| (case.test.name.as_str(), case)).collect();
    let groups = judge.problem.scoring.iter().flat_map(|scoring| &scoring.groups);
    let groups: Vec<_> = groups.filter_map(|group| Some((group, cases_of(group, &by_name)?))).collect();
    let winners = workers.map("trying constant outputs", &groups, |runner, (_, cases)| -> Result<_> {
        for guess in guesses(judge, cases)?.0 {
            if count_passed(judge, runner, cases, &guess, 0)? == cases.len() {
                return Ok(Some(guess));
            }
        }
        Ok(None)
    });
    for ((group, _), winner) in groups.iter().zip(winners) {
        if let Some(guess) = winner? {
            let (guess, name) = (quoted(&guess), text::visible(&group.name));
            findings.doubt(format!(
                "the constant output {guess} passes every test of the group `{name}`, and earns its points"
            ));
        }
    }
    let all = Vec::from_iter(cases);
    let (guesses, kinds) = guesses(judge, &all)?;
    // With only YES and NO, one of the two must pass half.
    let most = if kinds == 2 { (all.len() * 3).div_ceil(4) } else { all.len() / 2 + 1 }.max(3);
    let Some(spare) = all.len().checked_sub(most) else { return Ok(()) };
    let passed = workers.map("trying constant outputs", &guesses, |runner, guess| {
        count_passed(judge, runner, &all, guess, spare)
    });
    let passed = passed.into_iter().collect::<Result<Vec<usize>>>()?;
    if let Some((guess, passed)) = guesses.iter().zip(passed).find(|(_, passed)| *passed >= most) {
        findings.doubt(format!(
            "the constant output {} passes {passed} of the {} tests",
            quoted(guess),
            all.len()
        ));
    }
    Ok(())
}

/// `None` unless it is a group of tests that is worth points. Polygon's points for one test make no group.
fn cases_of<'a>(group: &Group, by_name: &HashMap<&str, &'a Case<'a>>) -> Option<Vec<&'a Case<'a>>> {
    let case = |member: &Member| match member {
        Member::Test(name) if *name != group.name => by_name.get(name.as_str()).copied(),
        _ => None,
    };
    let cases: Vec<_> = group.members.iter().map(case).collect::<Option<_>>()?;
    let is_worth_points = group.test_points > 0.0 && !group.name.is_empty() && !group.ignored;
    (is_worth_points && cases.iter().any(|case| !case.test.is_sample())).then_some(cases)
}

/// The likeliest first, and how many different short answers there are.
fn guesses(judge: &Judge, cases: &[&Case<'_>]) -> Result<(Vec<Vec<u8>>, usize)> {
    let mut counts: BTreeMap<Vec<u8>, usize> = BTreeMap::new();
    for answer in cases.iter().filter_map(|case| case.answer.as_ref()) {
        if files::size(answer) <= MAX_GUESS_BYTES {
            *counts.entry(files::tidy(&judge.read(answer)?, judge.encoding())).or_default() += 1;
        }
    }
    let mut guesses: Vec<Vec<u8>> = counts.keys().cloned().collect();
    guesses.sort_by_key(|guess| Reverse(counts[guess]));
    if judge.problem.has_jury() {
        guesses.truncate(3);
        guesses.extend(USUAL_GUESSES.map(Vec::from));
    } else {
        guesses.truncate(1);
    }
    Ok((guesses, counts.len()))
}

/// It stops once more than `spare` cases have failed.
fn count_passed(
    judge: &Judge,
    runner: &mut Runner,
    cases: &[&Case<'_>],
    guess: &[u8],
    spare: usize,
) -> Result<usize> {
    let (output, mut passed) = (Capture::holding(guess), 0);
    for (tried, case) in cases.iter().enumerate() {
        if tried - passed > spare {
            break;
        }
        match judge.accepts(runner, case, &output) {
            Ok(is_accepted) => passed += usize::from(is_accepted),
            Err(error) if error.exit() == Exit::JudgeError => {}
            Err(error) => return Err(error),
        }
    }
    Ok(passed)
}

fn quoted(guess: &[u8]) -> String {
    format!("`{}`", text::clip(&text::visible(guess.trim_ascii_end()), 40))
}
