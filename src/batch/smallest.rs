//! Shows a failure on the smallest part of its test that still has it.

use crate::exec::Runner;
use crate::explain::{Attempt, Shown, explained};
use crate::infer::MAX_SAMPLE_BYTES;
use crate::judge::Case;
use crate::model::{Cause, DoubtKind, Note, TestResult, Verdict, text};
use crate::search::{Budget, Failure, Subject, shrink};
use crate::workers::Workers;

/// `failure` has been weighed. It keeps its test's name and time, and has no more doubts than it had. `None` if nothing
/// smaller fails; a smaller input would not be slow or hungry.
pub fn shrunk(
    workers: &Workers,
    runner: &mut Runner,
    subject: Subject<'_>,
    failure: Failure,
) -> Option<Shown> {
    if !matches!(failure.grade.result.verdict, Verdict::Wa | Verdict::Re) {
        return None;
    }
    let (test, whole, length) = (failure.test.clone(), failure.grade.result.clone(), failure.input.len());
    let before = text::tokens(&failure.input).count();
    let budget = Budget::for_halving(&failure.input);
    let small =
        Some(shrink(workers, runner, subject, failure, budget)).filter(|small| small.input.len() < length)?;
    let (Subject { task, program }, case) = (subject, Case { test: &test, ..small.case() });
    let TestResult { message, mut doubt, .. } = small.grade.result.clone();
    // That doubt comes from how the test was made, so weighing a part of it cannot raise it again.
    let doubts_sizes = whole.doubt.as_ref().is_some_and(|doubt| doubt.kinds.contains(&DoubtKind::LargeSizes));
    if doubts_sizes && small.input.len() as u64 > MAX_SAMPLE_BYTES {
        doubt.clone_from(&whole.doubt);
    }
    let mut shown = explained(
        Attempt { task, program, case: &case, grade: &small.grade },
        TestResult { message, doubt, ..whole },
    );
    let note = format!(
        "{} is shown shrunk, from {before} to {}",
        test.name,
        text::counted(text::tokens(&small.input).count(), "token")
    );
    shown.explanation.notes.push(Note::new(Cause::DerivedTest, note));
    Some(shown)
}
