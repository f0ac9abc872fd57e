//! Makes new inputs for a problem, from the one model of its format.

mod derive;
mod draw;
mod large;
mod read;

use std::sync::{Arc, OnceLock};

pub use large::{LargeFacts, LargeTest, LargeTestOrSetback};

use super::{Case, Judge};
use crate::diagnostic::{Diagnostic, Result};
use crate::exec::Runner;
use crate::infer::{Inferred, InputModel, MAX_SAMPLES, Vouching};
use crate::model::{Source, Test};
use crate::statement::Statement;

/// Changes whenever the same problem would get another spec or other large tests, so that the cache forgets.
const METHOD: &str = concat!(env!("CARGO_PKG_VERSION"), "-21");

pub const NO_FORMAT: &str = "no input.spec, no testlib validator, and no statement whose bounds can be read";

/// What has been worked out so far.
#[derive(Default)]
pub(super) struct Known {
    testlib_validator: OnceLock<Option<(Source, String)>>,
    statement: OnceLock<Option<Arc<Statement>>>,
    read: OnceLock<Option<Inferred>>,
    model: OnceLock<Result<InputModel>>,
    large: large::LargeTests,
}

#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub(super) judge: &'a Judge,
}

impl Judge {
    /// The site has accepted it, so it is neither a brute force nor the user's to mend.
    pub fn has_library_reference(&self) -> bool {
        self.problem.has_unofficial_tests && self.has_own_reference()
    }

    /// No flag has put another in its place.
    pub fn has_own_reference(&self) -> bool {
        self.sources.reference == self.problem.reference
    }
}

impl<'a> Inputs<'a> {
    /// There is something to make a model from.
    pub fn has_format(self) -> bool {
        self.has_own_format() || self.judge.sources.draft.is_some() || self.read().is_some()
    }

    /// A file whose job it is to give the format.
    pub fn has_own_format(self) -> bool {
        self.judge.sources.spec.is_some() || self.testlib_validator().is_some()
    }

    pub fn can_be_made(self) -> bool {
        !self.judge.sources.generators.is_empty() || self.has_format()
    }

    pub fn model(self, runner: &mut Runner) -> Result<&'a InputModel> {
        self.judge.known.model.get_or_init(|| self.infer(runner)).as_ref().map_err(Clone::clone)
    }

    fn infer(self, runner: &mut Runner) -> Result<InputModel> {
        let Judge { problem, sources, .. } = self.judge;
        let vouching = match (sources.validators.first(), problem.validators.first()) {
            (None, _) => Vouching::Nobody,
            (Some(used), Some(own)) if problem.has_unofficial_tests && used.source == own.source => {
                Vouching::Library
            }
            _ => Vouching::User,
        };
        if let Some(spec) = self.judge.spec()? {
            Ok(InputModel::stated(spec.within(None)?))
        } else if let Some(draft) = &sources.draft {
            InputModel::drafted(draft.clone(), sources.bounds, vouching)
        } else if let Some((source, code)) = self.testlib_validator() {
            // The user's own validator is the truth, whatever the statement says.
            let statement = self.statement().filter(|_| vouching == Vouching::Library);
            match self.derive(runner, source, code, statement) {
                Ok(derived) => InputModel::derived(derived, vouching),
                Err(error) => InputModel::read(self.read().ok_or(error)?.clone(), vouching),
            }
        } else if let Some(read) = self.read() {
            InputModel::read(read.clone(), vouching)
        } else {
            Err(Diagnostic::new(format!("`{}` has {NO_FORMAT}", problem.id))
                .help("describe the input in input.spec, in the problem's folder; `judge spec PROBLEM --write` drafts one"))
        }
    }

    fn validator_ids(self, runner: &mut Runner) -> Result<Vec<String>> {
        let validators = self.judge.sources.validators.iter();
        validators.map(|jury| Ok(self.judge.program(runner, &jury.source)?.id.clone())).collect()
    }

    fn is_valid(self, runner: &mut Runner, test: &Test, input: &[u8]) -> Result<bool> {
        Ok(self.judge.validate(runner, &Case::new(test, input.to_vec()))?.is_ok())
    }

    /// The inputs of the problem's small tests. One that cannot be made is left out: judging it reports the fault.
    fn samples(self, runner: &mut Runner) -> Vec<Vec<u8>> {
        let inputs = self.judge.problem.tests.iter().filter_map(|test| self.judge.input(runner, test).ok());
        inputs.filter_map(|input| self.judge.read_small(&input)).take(MAX_SAMPLES).collect()
    }
}
