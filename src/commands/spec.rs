//! `judge spec`: a problem's input format as an `input.spec`, and the draft of one for any command.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Context;
use crate::diagnostic::{Diagnostic, Result, absolute, file_name};
use crate::discover::Match;
use crate::files::{self, write_new};
use crate::infer::{self, DraftBounds, MAX_SAMPLE_BYTES, MAX_SAMPLES};
use crate::judge::{Judge, Sources};
use crate::model::{Data, Test};

pub struct Described {
    pub text: String,
    /// Where `--write` puts it, so that every command finds it.
    place: PathBuf,
}

/// The problem's own spec, or the one that its validator and its statement give, or else a draft from its tests.
pub fn describe(context: &Context, name: &str, bounds: DraftBounds, is_loose: bool) -> Result<Described> {
    let matched = context.workspace.problem(name)?;
    let judge = judge_within(context, &matched, bounds)?;
    let stated = judge.inputs().model(&mut context.workers.runner()).map(drop);
    let judge = match stated {
        Err(error) if judge.sources.spec.is_none() => {
            let drafted = judge_with_draft(context, &judge, &matched);
            if !judge.inputs().has_format() {
                drafted?
            } else {
                let drafted = drafted.map_err(|_| error.clone())?;
                context.workers.observer.warn(&format!("{error}, so this is a draft from the tests"));
                drafted
            }
        }
        _ => judge.clone(),
    };
    let model = judge.inputs().model(&mut context.workers.runner())?;
    let spec = model.past_guesses().filter(|_| is_loose).unwrap_or(&model.spec);
    Ok(Described { text: spec.text().to_owned(), place: place(&matched, &absolute(Path::new(name))) })
}

/// The problem's judge, within any bounds that the user gives: they make a draft, if nothing gives a format.
pub fn judge_within(context: &Context, matched: &Match, bounds: DraftBounds) -> Result<Arc<Judge>> {
    let judge = context.judge(matched);
    if bounds == DraftBounds::default() {
        return Ok(judge);
    }
    if !judge.inputs().has_own_format() {
        let judge = context.judge_with(&judge.problem, Sources { bounds, ..judge.sources.clone() });
        return if judge.inputs().has_format() {
            Ok(judge)
        } else {
            judge_with_draft(context, &judge, matched)
        };
    }
    let warning = "--max-size and --max-value set only a draft's bounds, and this problem states its own; if it has an input.spec, change them there";
    context.workers.observer.warn(warning);
    Ok(judge)
}

fn place(matched: &Match, named: &Path) -> PathBuf {
    let own = matched.problem.spec_place.clone();
    let beside = matched
        .problem
        .found_beside
        .as_deref()
        .or(named.is_file().then_some(named))
        .map(|file| file.with_file_name("input.spec"));
    matched.spec.clone().or(own).or(beside).unwrap_or_else(|| absolute(Path::new("input.spec")))
}

impl Described {
    /// Gives the file, which is never one that was there.
    pub fn write(&self) -> Result<&Path> {
        if write_new(&self.place, self.text.as_bytes())? {
            return Ok(&self.place);
        }
        Err(Diagnostic::new(format!("{} exists already, and was left as it is", file_name(&self.place)))
            .file(&self.place)
            .help("edit it, or remove it to have a new one drafted"))
    }
}

pub fn judge_with_draft(context: &Context, judge: &Judge, matched: &Match) -> Result<Arc<Judge>> {
    let (joining, bounds) =
        ([matched.statement_tests(), context.vouched_tests(matched)?].concat(), judge.sources.bounds);
    let mut inputs: Vec<&Data> =
        joining.iter().chain(matched.own_tests()).filter_map(Test::stored_input).collect();
    if matched.problem.grading.interactor.is_some() {
        return Err(Diagnostic::new("no input.spec is drafted for an interactive problem")
            .help("describe what the interactor reads in input.spec"));
    }
    // Small tests show a layout as well as large ones do, and far sooner.
    inputs.sort_by_cached_key(|input| files::size(input).max(MAX_SAMPLE_BYTES));
    let small = inputs.iter().filter(|input| files::size(input) <= MAX_SAMPLE_BYTES).count();
    let samples = inputs.iter().take(small.clamp(1, MAX_SAMPLES)).map(|input| judge.read(input));
    let drafted = || infer::draft(&samples.collect::<Result<Vec<_>>>()?, bounds);
    let inferred = judge.inputs().layout().cloned().map_or_else(drafted, Ok).map_err(|error| {
        error.help("add a sample with `judge add`, or describe the input in input.spec beside the solution")
    })?;
    Ok(context.judge_with(&judge.problem, Sources { draft: Some(inferred), ..judge.sources.clone() }))
}
