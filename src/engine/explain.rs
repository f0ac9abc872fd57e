//! Says why a solution failed its first failing test. None of this changes a verdict.

use super::trial::{Case, Panel};
use super::{Context, causes};
use crate::exec::Runner;
use crate::files::read_text;
use crate::model::{Evidence, Limits, Location, MIB, NamedFiles, Source, Verdict, text};
use crate::toolchain::{Built, MAX_SOURCE_BYTES, Mode, Program};

/// A solution's first failure, with what is needed to run it again.
pub struct Failure<'a> {
    pub source: &'a Source,
    pub program: &'a Program,
    pub panel: &'a Panel<'a>,
    pub case: &'a Case<'a>,
    pub limits: Limits,
    pub verdict: Verdict,
    pub evidence: &'a Evidence,
}

/// Notes on the cause, and its place if one is known. `may_rebuild` allows a rerun with checks.
pub fn explain(
    context: &Context<'_>,
    runner: &mut Runner,
    failure: &Failure<'_>,
    may_rebuild: bool,
) -> (Vec<String>, Option<Location>) {
    let Failure { source, panel, evidence, verdict, .. } = failure;
    let (mut notes, mut location) = (evidence.hints.clone(), evidence.location.clone());
    notes.extend(evidence.stderr.iter().flat_map(|stderr| causes::advice(&stderr.text)));
    let code = read_text(&source.path, MAX_SOURCE_BYTES).unwrap_or_default();
    if let Some(name) = causes::opened_file(&code).filter(|_| *panel.files() == NamedFiles::default()) {
        let name = text::visible(name);
        notes.push(format!("it opens `{name}`, but the input comes on stdin and the output goes to stdout; if the problem really uses files, give --input-file and --output-file"));
    }
    let is_worth_a_look =
        matches!(verdict, Verdict::Wa | Verdict::Re | Verdict::Tle | Verdict::Mle | Verdict::Ole);
    if may_rebuild
        && is_worth_a_look
        && !failure.program.language.check_flags.is_empty()
        && let Some((finding, place)) = rerun_with_checks(context, runner, failure)
        && !notes.iter().any(|note| finding.starts_with(note.as_str()) && place == location)
    {
        notes.retain(|note| !finding.starts_with(note.as_str()));
        notes.insert(0, format!("{finding} (found by a rebuild with run-time checks)"));
        location = place.or(location);
    }
    (notes, location)
}

fn rerun_with_checks(
    context: &Context<'_>,
    runner: &mut Runner,
    failure: &Failure<'_>,
) -> Option<(String, Option<Location>)> {
    let Failure { source, panel, case, limits, verdict, .. } = failure;
    let Ok(Built::Ready(checked)) =
        context.builder.build(source, &panel.problem.secrets, Mode::Checked, runner)
    else {
        return None;
    };
    // Checks slow a program down; but one that is too slow already has had its time.
    let time = if *verdict == Verdict::Tle {
        limits.time.min(std::time::Duration::from_secs(1))
    } else {
        limits.time * 4
    };
    let memory = if *verdict == Verdict::Mle { limits.memory } else { limits.memory * 3 + 256 * MIB };
    let trial = panel.judge(runner, &checked, case, Limits { time, memory, ..*limits }).ok()?;
    (trial.run.outcome.exit_code() != Some(0)).then(|| causes::of_stderr(&trial, &checked))?.filter(
        |(finding, place)| {
            // A solution that an interactor rejects often panics on the end of its input, which is no cause.
            place.is_some() && !(trial.transcript.is_some() && finding.starts_with("panic"))
        },
    )
}
