//! What a search cannot be trusted on: a reference that is itself wrong, and inputs that a draft leaves out.

use std::time::Duration;

use super::{Plan, Subject, search, shrink};
use crate::commands::Context;
use crate::exec::Capture;
use crate::files;
use crate::inputs::Spec;
use crate::judge::{Case, Draft, Sources, Task};
use crate::model::{Excerpt, text};
use crate::workers::Workers;

/// A brute force is held only to a few tests that are as small as samples.
const MAX_SAMPLES: usize = 5;
const MAX_SAMPLE_BYTES: u64 = 1000;
const SAMPLE_TIME: Duration = Duration::from_secs(1);
/// The search past a draft's guesses is short, since it can only warn.
const WIDER_CASES: u64 = 100;
const WIDER_TIME: Duration = Duration::from_secs(2);

/// For a reference that the user gave, if it gets a stored answer wrong.
pub fn of_reference(workers: &Workers, task: &Task) -> Option<String> {
    let (judge, runner) = (&task.judge, &mut *workers.runner());
    let cases = task.tests().iter().filter_map(Case::stored);
    let samples = cases.filter(|case| case.answer.is_some() && files::size(&case.input) <= MAX_SAMPLE_BYTES);
    let failed = samples.take(MAX_SAMPLES).find(|case| {
        let Ok(Ok(Some(output))) = judge.try_to_answer(runner, case, Some(SAMPLE_TIME)) else { return false };
        Capture::holding(&output)
            .is_ok_and(|output| matches!(judge.accepts(runner, case, &output), Ok(false)))
    })?;
    Some(format!(
        "the reference gets a wrong answer on the test {}, so correct it before you trust this search",
        failed.test.name
    ))
}

/// After a search of a draft has found nothing.
pub fn of_draft(context: &Context, subject: Subject<'_>, plan: &Plan) -> Option<String> {
    let (workers, judge) = (&context.workers, &subject.task.judge);
    let draft = judge.sources.draft.as_ref()?;
    let wider = Draft { text: draft.wider.clone()?, wider: None, ..*draft };
    let mut task = subject.task.clone();
    task.judge = context.judge_with(&judge.problem, Sources { draft: Some(wider), ..judge.sources.clone() });
    task.judge.program(&mut workers.runner(), task.judge.reference()?).ok()?;
    let subject = Subject { task: &task, ..subject };
    let cases = Some(plan.cases.unwrap_or(WIDER_CASES).min(WIDER_CASES));
    let plan = Plan { cases, time: Some(WIDER_TIME), uses_tests: false, ..*plan };
    let found = search(workers, subject, &plan).ok()?.found?;
    let failure = shrink(workers, &mut workers.runner(), subject, found.failure, WIDER_TIME, &mut Vec::new());
    let broken = Spec::parse(&draft.text, "the draft").ok()?.validate(&failure.input).err();
    let guess =
        broken.map(|objection| format!(", which breaks a guess of the draft ({})", objection.message()));
    Some(format!(
        "it gets {} on this input{}; see whether the statement allows it:\n{}",
        failure.grade.result.verdict,
        guess.unwrap_or_default(),
        shown_input(&failure.input)
    ))
}

/// The start of an input, for a message.
pub fn shown_input(input: &[u8]) -> String {
    text::clip(Excerpt::head(input, input.len() as u64, 10).text.trim_end(), 400)
}
