//! `judge spec`: a problem's input format as an `input.spec`, and the draft of one for any command.

use std::path::{Path, PathBuf};

use super::Context;
use crate::diagnostic::{Diagnostic, Result, absolute, file_name};
use crate::discover::{Match, Nearby};
use crate::files::{self, write_new};
use crate::inputs::{self, DraftBounds, Drafted, NO_LAYOUT};
use crate::judge::Draft;
use crate::model::{Data, Test};

/// Small tests show a layout as well as large ones do, and far sooner.
const MAX_SAMPLES: usize = 30;
const MAX_SAMPLE_BYTES: u64 = 100_000;

pub struct Described {
    pub text: String,
    /// Where `--write` puts it, so that every command finds it.
    place: PathBuf,
}

/// The problem's own spec, or the one that is derived from its validator, or else a draft from its tests.
pub fn describe(context: &Context, name: &str, bounds: DraftBounds) -> Result<Described> {
    let matched = context.workspace.problem(name)?;
    let judge = context.judge(&matched);
    let text = match judge.spec_to_draw_from(&mut context.workers.runner()) {
        Ok(Some(spec)) => {
            warn_of_unused(context, bounds);
            spec.text().to_owned()
        }
        Ok(None) => from_tests(context, &matched, bounds)?.text,
        Err(error) if judge.derives_spec() => {
            let drafted = from_tests(context, &matched, bounds).map_err(|_| error.clone())?.text;
            context.workers.observer.warn(&format!("{error}, so this is a draft from the tests"));
            drafted
        }
        Err(error) => return Err(error),
    };
    Ok(Described { text, place: place(&matched, &absolute(Path::new(name))) })
}

pub fn warn_of_unused(context: &Context, bounds: DraftBounds) {
    if bounds != DraftBounds::default() {
        let warning = "--max-size and --max-value set only a draft's bounds, and this problem states its own; if it has an input.spec, change them there";
        context.workers.observer.warn(warning);
    }
}

fn place(matched: &Match, named: &Path) -> PathBuf {
    let own = matched.problem.spec_place.clone();
    let beside = named.is_file().then(|| named.with_file_name("input.spec"));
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

/// One to draw inputs from.
pub fn draft(context: &Context, matched: &Match, bounds: DraftBounds) -> Result<Draft> {
    let Drafted { text, wider } = from_tests(context, matched, bounds)?;
    if text.starts_with(NO_LAYOUT) {
        return Err(Diagnostic::new("the samples show no layout to draft an input.spec from")
            .help("describe the input in input.spec, beside the solution or in the problem's folder"));
    }
    Ok(Draft { text, wider, bounds })
}

fn from_tests(context: &Context, matched: &Match, bounds: DraftBounds) -> Result<Drafted> {
    let own = if let Nearby::Instead(tests) = &matched.nearby { tests } else { &matched.problem };
    let joining = context.vouched_tests(matched)?;
    let mut inputs: Vec<&Data> = joining.iter().chain(&own.tests).filter_map(Test::stored_input).collect();
    if matched.problem.grading.interactor.is_some() {
        return Err(Diagnostic::new("no input.spec is drafted for an interactive problem")
            .help("describe what the interactor reads in input.spec"));
    }
    inputs.sort_by_cached_key(|input| files::size(input) > MAX_SAMPLE_BYTES);
    let small = inputs.iter().filter(|input| files::size(input) <= MAX_SAMPLE_BYTES).count();
    let judge = context.judge(matched);
    let samples = inputs.iter().take(small.clamp(1, MAX_SAMPLES)).map(|input| judge.read(input));
    inputs::draft(&samples.collect::<Result<Vec<_>>>()?, bounds).map_err(|error| {
        error.help("add a sample with `judge add`, or describe the input in input.spec beside the solution")
    })
}
