//! Asks the spec and the validators whether an input is valid.

use super::protocol::Validator;
use super::{Case, Judge};
use crate::diagnostic::{Diagnostic, Result, shown};
use crate::exec::{Capture, Runner};
use crate::files::{self, MAX_SETTINGS_BYTES, read_text_in};
use crate::function;
use crate::inputs::{Coverage, Spec};
use crate::model::{Data, MIB, Test};

/// What a valid input gives, or why it is invalid. The outer [`Result`] round one is a validator's own fault.
pub type Validity<T = Coverage> = std::result::Result<T, Diagnostic>;

impl Judge {
    pub fn spec(&self) -> Result<Option<&Spec>> {
        self.spec.get_or_init(|| self.read_spec()).as_ref().map(Option::as_ref).map_err(Clone::clone)
    }

    fn read_spec(&self) -> Result<Option<Spec>> {
        let Some(path) = &self.sources.spec else { return Ok(None) };
        Spec::parse(&read_text_in(path, MAX_SETTINGS_BYTES, self.encoding())?, &shown(path)).map(Some)
    }

    pub fn can_validate(&self) -> bool {
        self.sources.spec.is_some() || !self.sources.validators.is_empty()
    }

    /// Judges the input as a solution would read it, and gives the bounds that it reaches.
    pub fn validate(&self, runner: &mut Runner, case: &Case<'_>) -> Result<Validity> {
        if self.calls_functions()
            && files::size(&case.input) <= MIB
            && let Err(objection) = function::check_input(&self.read(&case.input)?)
        {
            return Ok(Err(objection));
        }
        if !self.can_validate() {
            return Ok(Ok(Coverage::default()));
        }
        let input = self.read(&case.input)?;
        let validity = self.spec()?.map_or_else(|| Ok(Coverage::default()), |spec| spec.validate(&input));
        if validity.is_err() {
            return Ok(validity);
        }
        if let Err(objection) = self.check_constraints(case.test, &input)? {
            return Ok(Err(objection));
        }
        let names_group = self.problem.scoring.as_ref().is_some_and(|scoring| scoring.tells_validators);
        let group = if names_group { self.problem.group_of(&case.test.name) } else { None };
        for jury in &self.sources.validators {
            let validator = Validator::new(self.program(runner, &jury.source)?, jury, &self.problem);
            if let Some(reason) = validator.objection(runner, &Capture::holding(&input), case.test, group)? {
                return Ok(Err(Diagnostic::new(reason)));
            }
        }
        Ok(validity)
    }

    /// The input without what pasting or sloppy printing adds, unless only the original is valid.
    pub fn tidied(&self, runner: &mut Runner, test: &Test, original: Vec<u8>) -> Result<Validity<Vec<u8>>> {
        let tidy = files::tidy(&original, self.encoding());
        let Err(objection) = self.validate(runner, &Case::new(test, tidy.clone()))? else {
            return Ok(Ok(tidy));
        };
        // Trailing blanks or blank lines may be part of the format.
        let original = Data::from(original);
        let mut others = vec![files::clean(&original, self.encoding())?, self.read(&original)?];
        others.dedup();
        for other in others {
            if other != tidy && self.validate(runner, &Case::new(test, other.clone()))?.is_ok() {
                return Ok(Ok(other));
            }
        }
        Ok(Err(objection))
    }

    /// The input as it is if that is valid, and else tidied.
    pub(super) fn tidied_if_needed(
        &self,
        runner: &mut Runner,
        test: &Test,
        input: Vec<u8>,
    ) -> Result<Validity<Vec<u8>>> {
        if self.validate(runner, &Case::new(test, input.clone()))?.is_ok() {
            return Ok(Ok(input));
        }
        self.tidied(runner, test, input)
    }

    /// A generator's input, tidied if it must be. An invalid one is the fault of `origin`, which made it.
    pub fn accept_generated(
        &self,
        runner: &mut Runner,
        test: &Test,
        input: Vec<u8>,
        origin: &str,
    ) -> Result<Vec<u8>> {
        self.tidied_if_needed(runner, test, input)?
            .map_err(|objection| Diagnostic::fault(format!("{origin} made an invalid input: {objection}")))
    }
}
