//! The spec of a problem that has only a validator.

use std::time::{Duration, Instant};

use super::{Case, Judge};
use crate::cache::Key;
use crate::derive::{self, Derived, MAX_SMALL_INPUT_BYTES};
use crate::diagnostic::{Diagnostic, Result, shown};
use crate::exec::Runner;
use crate::files::{self, read_text};
use crate::inputs::{Edge, Profile, Random, Scale, Spec};
use crate::model::{JuryProgram, Test};
use crate::toolchain::MAX_SOURCE_BYTES;

/// Changes whenever the same problem would get another spec or other large tests, so that the cache forgets.
pub(super) const METHOD: &str = concat!(env!("CARGO_PKG_VERSION"), "-7");
const NAME: &str = "the derived spec";
const MAX_SMALL_INPUTS: usize = 30;
/// For all the validator's runs on probes, which as a rule take a fraction of a second.
const PROBING_TIME: Duration = Duration::from_secs(20);

pub struct DerivedSpec {
    pub spec: Spec,
    /// For growing a small input, whose strings must be free to get longer.
    pub unlisted: Option<Spec>,
    pub facts: Derived,
}

impl Judge {
    /// A spec can be derived, and is needed because the problem has none.
    pub fn derives_spec(&self) -> bool {
        self.sources.spec.is_none() && self.testlib_validator().is_some()
    }

    /// The path and the code of the first validator that uses testlib.
    fn testlib_validator(&self) -> Option<&(String, String)> {
        let read = |jury: &JuryProgram| {
            let code = read_text(&jury.source.path, MAX_SOURCE_BYTES).ok()?;
            code.contains("registerValidation").then(|| (shown(&jury.source.path), code))
        };
        self.testlib_validator.get_or_init(|| self.sources.validators.iter().find_map(read)).as_ref()
    }

    /// The spec that inputs are drawn from: the problem's own, or else a derived one or a draft. Unlike
    /// [`Judge::spec`], it may allow what is invalid, and refuse what is valid.
    pub fn spec_to_draw_from(&self, runner: &mut Runner) -> Result<Option<&Spec>> {
        if self.derives_spec() {
            return Ok(Some(&self.derived_spec(runner)?.spec));
        }
        Ok(self.spec()?.or(self.drafted_spec()?))
    }

    pub fn derived_spec(&self, runner: &mut Runner) -> Result<&DerivedSpec> {
        self.derived.get_or_init(|| self.derive_spec(runner)).as_ref().map_err(Clone::clone)
    }

    fn derive_spec(&self, runner: &mut Runner) -> Result<DerivedSpec> {
        let Some((path, code)) = self.testlib_validator() else {
            return Err(Diagnostic::new(format!(
                "`{}` has no input.spec and no testlib validator",
                self.problem.id
            )));
        };
        let small = self.small_inputs(runner);
        let key =
            Key::new("spec").about(path).with(METHOD).with_all(self.validator_ids(runner)?).with_all(&small);
        let cache = &self.builder.cache;
        let derived = match cache.find(&key, |_| true) {
            Some((_, derived)) => derived,
            None => {
                let derived = self.probe(runner, code, small)?;
                cache.publish(&key, cache.begin()?, &derived);
                derived
            }
        };
        let facts = derived.map_err(|reason| Diagnostic::new(format!("{path} {reason}")))?;
        let unlisted = Spec::parse(&facts.unlisted_text, NAME).ok();
        Ok(DerivedSpec { spec: Spec::parse(&facts.text, NAME)?, unlisted, facts })
    }

    pub(super) fn validator_ids(&self, runner: &mut Runner) -> Result<Vec<String>> {
        self.sources
            .validators
            .iter()
            .map(|jury| Ok(self.program(runner, &jury.source)?.id.clone()))
            .collect()
    }

    /// The outer error is a passing one, and the inner one comes again for the same validator.
    fn probe(
        &self,
        runner: &mut Runner,
        code: &str,
        mut small: Vec<Vec<u8>>,
    ) -> Result<std::result::Result<Derived, String>> {
        let (test, started, mut fault) = (self.problem.new_test("generated"), Instant::now(), None);
        let mut accepts = |input: &[u8]| {
            if fault.is_none() && started.elapsed() > PROBING_TIME {
                fault = Some(Diagnostic::new("the validator is too slow to derive a spec from"));
            }
            fault.is_none()
                && self.is_valid(runner, &test, input).unwrap_or_else(|error| {
                    fault = Some(error);
                    false
                })
        };
        small.retain(|input| accepts(input));
        let derived = derive::from_validator(code, &small, &mut accepts);
        fault.map_or(Ok(derived), Err)
    }

    pub(super) fn is_valid(&self, runner: &mut Runner, test: &Test, input: &[u8]) -> Result<bool> {
        Ok(self.validate(runner, &Case::new(test, input.to_vec()))?.is_ok())
    }

    /// A test that cannot be made is left out: judging it reports the fault.
    pub(super) fn small_inputs(&self, runner: &mut Runner) -> Vec<Vec<u8>> {
        let inputs = self.problem.tests.iter().filter_map(|test| self.input(runner, test).ok());
        let small = inputs.filter(|input| files::size(input) <= MAX_SMALL_INPUT_BYTES as u64);
        small.filter_map(|input| self.read(&input).ok()).take(MAX_SMALL_INPUTS).collect()
    }

    /// An edge case of the derived spec. Where the validator refuses the very edge, or it is too large, the
    /// nearest large input that is valid stands in. `None` is for the least, which is quick to draw again.
    pub fn derived_edge(
        &self,
        runner: &mut Runner,
        test: &Test,
        edge: Edge,
        seed: u64,
    ) -> Result<Option<Vec<u8>>> {
        let spec = &self.derived_spec(runner)?.spec;
        if let Ok(input) = spec.generate(&mut Random::new(seed, 0), Scale::Edge(edge))
            && self.is_valid(runner, test, &input)?
        {
            return Ok(Some(input));
        }
        let nearest = match edge {
            Edge::Min => return Ok(None),
            Edge::Max => "max",
            Edge::OneHuge => "random",
            Edge::ManyTiny => "many",
        };
        let mut profiles: Vec<Profile> = Profile::all().filter(|profile| spec.suits(*profile)).collect();
        profiles.sort_by_key(|profile| profile.name != nearest);
        for input in profiles.into_iter().filter_map(|profile| spec.large(profile, seed, i128::MAX)) {
            if self.is_valid(runner, test, &input.bytes)? {
                return Ok(Some(input.bytes));
            }
        }
        let error = Diagnostic::new(format!(
            "the validator accepts no input that was drawn for the edge case {}",
            edge.name()
        ));
        Err(error.help("write a generator, or an input.spec that is as strict as the validator"))
    }
}
