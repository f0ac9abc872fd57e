//! A problem's large tests: which of them are made, and their place in the cache.

mod search;

use std::collections::HashMap;
use std::fs;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use search::{Candidate, Search};
use serde::{Deserialize, Serialize};

use super::derived::{DerivedSpec, METHOD};
use super::{Case, Flags, Judge, Rules};
use crate::cache::{Key, no_room};
use crate::diagnostic::{Diagnostic, Result};
use crate::exec::Runner;
use crate::files;
use crate::inputs::{Profile, Spec};
use crate::model::{Data, SizeReached, Test};
use crate::toolchain::Program;
use crate::workers::lock;

/// With fewer of the usual tests than this, the spare ones are made too.
const ENOUGH_TESTS: usize = 3;

pub struct LargeTest {
    pub test: Test,
    input: Data,
    answer: Option<Data>,
    pub facts: LargeFacts,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct LargeFacts {
    pub description: String,
    pub sizes: Vec<SizeReached>,
    pub has_unbounded_cases: bool,
    /// The reference's time, and its limit.
    pub reference_ms: Option<(f64, f64)>,
    /// What kept it from being larger.
    pub setback: Option<Setback>,
    /// The reference could not take this test at the bounds, or the usual one that this stands in for.
    pub reference_gave_way: bool,
    digest: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Setback {
    Unsatisfiable,
    Invalid,
    SlowValidator,
    SlowReference,
    HungryReference,
    FailingReference,
    LongAnswer,
    /// A fault that may pass, and so is not cached.
    Fault(String),
}

impl Setback {
    fn is_of_reference(&self) -> bool {
        matches!(self, Self::SlowReference | Self::FailingReference)
    }
}

impl std::fmt::Display for Setback {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Unsatisfiable => "no values were found that satisfy the conditions",
            Self::Invalid => "the validator has a rule that the drawn inputs break",
            Self::SlowValidator => "the validator does not finish",
            Self::SlowReference => "the reference needs over half of the time limit",
            Self::HungryReference => "the reference needs nearly all of the memory limit",
            Self::FailingReference => "the reference crashes",
            Self::LongAnswer => "the answer is too long",
            Self::Fault(message) => message,
        })
    }
}

pub type LargeTestOrSetback = std::result::Result<LargeTest, Setback>;

/// One problem's large tests, each made when it is first needed.
#[derive(Default)]
pub(super) struct LargeTests {
    made: Mutex<HashMap<&'static str, Arc<OnceLock<Arc<LargeTestOrSetback>>>>>,
    time_spent: Mutex<Duration>,
}

impl LargeTest {
    pub fn case(&self) -> Case<'_> {
        Case { test: &self.test, input: self.input.clone(), answer: self.answer.clone() }
    }
}

impl Judge {
    /// Fails with the reason why the problem can have no large test.
    pub fn spec_for_large_tests(&self, runner: &mut Runner) -> Result<&Spec> {
        if !self.problem.needs_answers() {
            return Err(Diagnostic::new("the problem is interactive"));
        }
        let spec = self.spec_to_draw_from(runner)?;
        spec.ok_or_else(|| Diagnostic::new("the problem has no input.spec and no testlib validator"))
    }

    /// `None` if the profile adds nothing to the earlier ones, or does not suit the spec.
    pub fn distinct_large_test(
        &self,
        runner: &mut Runner,
        profile: Profile,
    ) -> Option<Arc<LargeTestOrSetback>> {
        let spec = self.spec_for_large_tests(runner).ok()?;
        // A usual test is made before the earlier ones, so that workers make different tests side by side.
        let is_usual = Profile::USUAL.contains(&profile);
        let earlier = if is_usual { Vec::new() } else { self.tests_before(runner, spec, profile) };
        if !self.is_wanted(spec, profile, &earlier) {
            return None;
        }
        let made = self.large_test(runner, profile);
        let adds_something = match (&*made, Profile::LAST_RESORTS.contains(&profile)) {
            (Ok(own), true) => greatest_sizes(earlier.iter().chain([&own.facts])) != greatest_sizes(&earlier),
            (Ok(own), false) => {
                self.tests_before(runner, spec, profile).iter().all(|facts| facts.digest != own.facts.digest)
            }
            // The usual tests have said why the bounds are out of reach.
            (Err(setback), true) => matches!(setback, Setback::Fault(_)),
            (Err(_), false) => true,
        };
        adds_something.then_some(made)
    }

    /// The valid tests of the earlier profiles.
    fn tests_before(&self, runner: &mut Runner, spec: &Spec, profile: Profile) -> Vec<LargeFacts> {
        let mut earlier = Vec::new();
        for other in profile.earlier() {
            if self.is_wanted(spec, other, &earlier)
                && let Ok(large) = &*self.large_test(runner, other)
            {
                earlier.push(large.facts.clone());
            }
        }
        earlier
    }

    /// Whether the profile is worth trying, after the valid tests that come before it.
    fn is_wanted(&self, spec: &Spec, profile: Profile, earlier: &[LargeFacts]) -> bool {
        let is_its_task = |size: &SizeReached| !size.is_at_bound() && spec.aims_at(profile, &size.name);
        if !self.spec_for(spec, profile).suits(profile) {
            false
        } else if Profile::USUAL.contains(&profile) {
            true
        } else if Profile::SPARE.contains(&profile) {
            earlier.len() < ENOUGH_TESTS
        } else if profile.is_grown() && self.sources.validators.is_empty() {
            // Only a validator program has rules that a drawn input breaks and a grown one keeps.
            false
        } else {
            earlier.is_empty() || greatest_sizes(earlier).iter().any(is_its_task)
        }
    }

    /// What the profile is drawn from, given the spec for large tests.
    fn spec_for<'a>(&'a self, spec: &'a Spec, profile: Profile) -> &'a Spec {
        let unlisted = self.derived_already().and_then(|derived| derived.unlisted.as_ref());
        if profile.is_grown() { unlisted.unwrap_or(spec) } else { spec }
    }

    fn derived_already(&self) -> Option<&DerivedSpec> {
        self.derived.get()?.as_ref().ok()
    }

    pub fn large_test(&self, runner: &mut Runner, profile: Profile) -> Arc<LargeTestOrSetback> {
        let slot = lock(&self.large.made).entry(profile.name).or_default().clone();
        let fault = |error: Diagnostic| Err(Setback::Fault(error.summary()));
        slot.get_or_init(|| Arc::new(self.cached_large_test(runner, profile).unwrap_or_else(fault))).clone()
    }

    /// The input of a large test, or why there is none.
    pub fn large_input(&self, runner: &mut Runner, profile: Profile) -> Result<Vec<u8>> {
        let lack =
            |reason: String| Diagnostic::new(format!("there is no test {}: {reason}", profile.test_name()));
        if !self.spec_for(self.spec_for_large_tests(runner)?, profile).suits(profile) {
            let wanted = if profile.has_many_cases() { "cases" } else { "lengths or counts" };
            return Err(lack(format!("the input has no {wanted}")));
        }
        match &*self.large_test(runner, profile) {
            Ok(large) => files::read(&large.input),
            Err(setback) => Err(lack(setback.to_string())),
        }
    }

    fn cached_large_test(&self, runner: &mut Runner, profile: Profile) -> Result<LargeTestOrSetback> {
        let spec = self.spec_for(self.spec_for_large_tests(runner)?, profile);
        let test = self.problem.new_test(&profile.test_name());
        let small = if profile.is_grown() { self.small_inputs(runner) } else { Vec::new() };
        let reference = self.reference().map(|source| self.program(runner, source)).transpose()?;
        let answering = reference.as_ref().map(|program| (&program.id, self.own_rules(program), &test.args));
        let key = Key::new("large test").about(&test.name).with(METHOD).with(profile.name).with(spec.text());
        let key = key.with_all(self.validator_ids(runner)?).with(format!("{answering:?}")).with_all(&small);
        let cache = &self.builder.cache;
        let (entry, mut facts): (_, std::result::Result<LargeFacts, Setback>) =
            match cache.find(&key, |_| true) {
                Some(cached) => cached,
                None => {
                    let search =
                        Search { judge: self, spec, profile, test: &test, reference: reference.as_deref() };
                    let (found, entry) = (search.run(runner, &small)?, cache.begin()?);
                    if let Ok(Candidate { input, answer, .. }) = &found {
                        fs::write(entry.files().join("input"), input).map_err(no_room)?;
                        answer
                            .iter()
                            .try_for_each(|answer| answer.save_as(&entry.files().join("answer")))
                            .map_err(no_room)?;
                    }
                    let facts = found.map(|candidate| candidate.facts);
                    (cache.publish(&key, entry, &facts), facts)
                }
            };
        if let (Ok(facts), Some(usual)) = (&mut facts, profile.stands_in_for()) {
            facts.reference_gave_way |= match &*self.large_test(runner, usual) {
                Ok(large) => large.facts.reference_gave_way,
                Err(setback) => setback.is_of_reference(),
            };
        }
        let [input, answer] = ["input", "answer"].map(|name| Data::File(entry.files().join(name)));
        lock(&self.uncached).extend(entry.keep_if_private());
        Ok(facts.map(|facts| LargeTest { test, input, answer: reference.map(|_| answer), facts }))
    }

    /// What the problem gives one of its own programs. No flag counts, so every command gets the same tests.
    pub fn own_rules(&self, program: &Program) -> Rules {
        Rules::resolve(&self.problem, &Flags::default(), &self.builder.settings, &program.language)
    }
}

fn greatest_sizes<'a>(tests: impl IntoIterator<Item = &'a LargeFacts>) -> Vec<SizeReached> {
    SizeReached::greatest(tests.into_iter().flat_map(|facts| &facts.sizes))
}
