//! A problem with its own programs built, for work on single inputs: adding, generating and stress testing.

use std::sync::Arc;

use super::making::reference_answer;
use super::{Case, Context, Observer, Options, Panel};
use crate::diagnostic::{Diagnostic, Result, shown};
use crate::exec::{Capture, Runner};
use crate::files::{self, MAX_SETTINGS_BYTES, read_text};
use crate::inputs::Spec;
use crate::model::{Data, Limits, Problem, Source, Test};
use crate::protocol::Juror;
use crate::toolchain::Program;

/// What to build besides the validators.
#[derive(Clone, Copy, Default)]
pub struct Parts {
    /// The reference, the checkers and the interactor.
    pub judging: bool,
    pub generators: bool,
}

pub struct Kit<'a> {
    pub panel: Panel<'a>,
    pub spec: Option<Spec>,
    pub reference: Option<Arc<Program>>,
    pub generators: Vec<Arc<Program>>,
    validators: Vec<Juror>,
    pub new_test: Test,
    limits: Limits,
}

impl<'a> Kit<'a> {
    pub fn build(
        context: &Context<'_>,
        options: &Options,
        problem: &'a Problem,
        parts: Parts,
        observer: &mut dyn Observer,
    ) -> Result<Self> {
        let spec = problem
            .spec
            .as_ref()
            .map(|path| Spec::parse(&read_text(path, MAX_SETTINGS_BYTES)?, &shown(path)))
            .transpose()?;
        let lists: [Vec<&Source>; 4] = [
            problem.reference.iter().filter(|_| parts.judging && problem.needs_answers()).collect(),
            problem.jury().filter(|_| parts.judging).map(|jury| &jury.source).collect(),
            problem.generators.iter().filter(|_| parts.generators).collect(),
            problem.validators.iter().map(|jury| &jury.source).collect(),
        ];
        let mut built = context.build_all(&lists.concat(), &problem.secrets, observer)?.into_iter();
        let [mut reference, jury, generators, validators] =
            lists.map(|list| built.by_ref().take(list.len()).collect::<Vec<_>>());
        let jurors = validators
            .into_iter()
            .zip(&problem.validators)
            .map(|(program, jury)| Juror::new(program, jury.convention, problem.grading.jury_limits));
        let reference = reference.pop();
        let language = reference.as_ref().map(|program| program.language.clone()).unwrap_or_default();
        Ok(Self {
            panel: Panel::new(problem, jury, options),
            spec,
            reference,
            generators,
            validators: jurors.collect(),
            new_test: problem.new_test("generated"),
            limits: options.limits(problem, context.settings, &language, 0),
        })
    }

    pub fn has_validators(&self) -> bool {
        !self.validators.is_empty()
    }

    /// Why the input is invalid, by the spec or by a validator.
    pub fn objection(&self, runner: &mut Runner, input: &[u8], test: &Test) -> Result<Option<Diagnostic>> {
        match self.spec.as_ref().and_then(|spec| spec.validate(input).err()) {
            Some(objection) => Ok(Some(objection)),
            None => self.validators_objection(runner, input, test),
        }
    }

    pub fn validators_objection(
        &self,
        runner: &mut Runner,
        input: &[u8],
        test: &Test,
    ) -> Result<Option<Diagnostic>> {
        let problem = self.panel.problem;
        let group = problem
            .group_of(&test.name)
            .filter(|_| problem.scoring.iter().any(|scoring| scoring.tells_validators));
        for validator in &self.validators {
            if let Some(reason) = validator.objection(runner, &Capture::holding(input)?, test, group)? {
                return Ok(Some(Diagnostic::new(reason)));
            }
        }
        Ok(None)
    }

    /// The input without what pasting or sloppy printing adds, unless only the original is valid.
    pub fn tidied(
        &self,
        runner: &mut Runner,
        original: Vec<u8>,
        test: &Test,
    ) -> Result<std::result::Result<Vec<u8>, Diagnostic>> {
        let tidy = files::tidy(&original);
        let Some(objection) = self.objection(runner, &tidy, test)? else { return Ok(Ok(tidy)) };
        let clean = files::clean(&original.clone().into())?;
        for other in [clean, original].into_iter().filter(|other| *other != tidy) {
            if self.objection(runner, &other, test)?.is_none() {
                return Ok(Ok(other));
            }
        }
        Ok(Err(objection))
    }

    /// A generator's input, tidied if it must be. An invalid one is the generator's fault.
    pub fn accept_generated(&self, runner: &mut Runner, input: Vec<u8>, origin: &str) -> Result<Vec<u8>> {
        if self.objection(runner, &input, &self.new_test)?.is_none() {
            return Ok(input);
        }
        self.tidied(runner, input, &self.new_test)?
            .map_err(|objection| Diagnostic::fault(format!("{origin} made an invalid input: {objection}")))
    }

    /// The reference's answer, if there is a reference.
    pub fn answer(&self, runner: &mut Runner, test: &Test, input: &Data) -> Result<Option<Vec<u8>>> {
        let case = Case { test, input: input.clone(), answer: None };
        let answer = |reference: &Arc<Program>| {
            Ok(reference_answer(runner, &self.panel, reference, &case, self.limits)?.bytes()?)
        };
        self.reference.as_ref().map(answer).transpose()
    }
}
