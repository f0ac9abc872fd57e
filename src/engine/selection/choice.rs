//! The problem that a solution is for, and settling it when a number and nearby tests both claim it.

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Result, file_name, shown};
use crate::engine::{Context, Entry, Observer, OnlyProgress, Options, StopAt, judge};
use crate::formats::names_baekjoon;
use crate::model::{Expectation, Problem, Solution, Test, Verdict, text};

pub enum Choice {
    Certain(Entry),
    /// A number in its path names one problem, and these tests lie beside it too.
    Both(Entry, Box<Problem>),
    /// Why it has no problem; and the solution by itself, for work that needs no tests.
    Unmatched(Diagnostic, Entry),
}

impl Choice {
    pub fn entry(&self) -> Option<&Entry> {
        match self {
            Self::Certain(entry) | Self::Both(entry, _) => Some(entry),
            Self::Unmatched(..) => None,
        }
    }
    /// The name of every test that it could be judged on, once it is settled.
    pub fn test_names(&self) -> Vec<String> {
        let names = |tests: &[Test]| tests.iter().map(|test| test.name.clone()).collect::<Vec<_>>();
        match self {
            Self::Certain(entry) => names(&entry.problem.tests),
            Self::Both(entry, beside) => [&entry.problem.tests, &beside.tests, &joining_tests(beside)]
                .map(|tests| names(tests))
                .concat(),
            Self::Unmatched(..) => Vec::new(),
        }
    }

    /// Tests beside the solution join the numbered problem's, unless its reference fails them: then the
    /// number meant something else, or, in a path that names Baekjoon, those tests are wrong.
    pub fn settle(self, context: &Context<'_>, observer: &mut dyn Observer) -> Result<Entry> {
        let (mut entry, mut beside) = match self {
            Self::Certain(entry) => return Ok(entry),
            Self::Unmatched(error, _) => return Err(error),
            Self::Both(entry, beside) => (entry, *beside),
        };
        let added = joining_tests(&beside);
        let mut both = Problem::clone(&entry.problem);
        both.secrets.extend(beside.secrets.clone());
        if let Some(reference) = both.reference.clone() {
            let probe = Arc::new(Problem { tests: added.clone(), scoring: None, ..both.clone() });
            let probe =
                Entry::new(Solution { source: reference, expectation: Expectation::accepted() }, &probe);
            let options = Options { stop_at: StopAt::AnyFailure, ..Options::default() };
            let is_surely_baekjoon = entry
                .solution
                .source
                .path
                .iter()
                .any(|part| names_baekjoon(&text::composed(&part.to_string_lossy())));
            let judged = judge(context, &options, &[probe], &mut OnlyProgress(observer)).pop();
            if judged.is_some_and(|judged| {
                judged.is_ok_and(|result| result.verdict.is_failure() && result.verdict != Verdict::Ce)
            }) {
                if is_surely_baekjoon {
                    entry.notes.push(format!(
                        "the tests in {} were not used, because the reference fails them",
                        shown(&beside.dir)
                    ));
                    return Ok(entry);
                }
                // A warning reaches every report, also when the solution passes.
                beside.warnings.push(format!("{}: the reference of problem {} fails the tests beside it, so that number was taken to mean something else", entry.path, both.id));
                beside.id = file_name(&entry.solution.source.path);
                return Ok(noting_where_found(Entry { problem: Arc::new(beside), ..entry }));
            }
        }
        entry.notes.push(format!(
            "found {} more in {}",
            text::counted(added.len(), "test"),
            shown(&beside.dir)
        ));
        both.tests.splice(..0, added);
        Ok(Entry { problem: Arc::new(both), ..entry })
    }
}

pub(super) fn noting_where_found(mut entry: Entry) -> Entry {
    entry.notes.push(format!(
        "found {} in {}",
        text::counted(entry.problem.tests.len(), "test"),
        shown(&entry.problem.dir)
    ));
    entry
}

/// The tests beside a solution, named so that they cannot clash with the numbered problem's.
fn joining_tests(beside: &Problem) -> Vec<Test> {
    let renamed = |test: &Test| Test { name: format!("beside/{}", test.name), ..test.clone() };
    beside.tests.iter().filter(|test| test.answer.is_some()).map(renamed).collect()
}
