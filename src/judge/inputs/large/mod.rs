//! A problem's large tests: which of them are made, and their place in the cache.

mod search;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use search::{Candidate, Search};
use serde::{Deserialize, Serialize};

use super::{Inputs, METHOD};
use crate::cache::{Key, no_room};
use crate::diagnostic::{Diagnostic, Result};
use crate::exec::Runner;
use crate::infer::InputModel;
use crate::inputs::Profile;
use crate::judge::Case;
use crate::model::{Data, SizeReached, Test};
use crate::workers::lock;

/// With fewer of the usual tests than this, the spare ones are made too.
const ENOUGH_TESTS: usize = 3;

pub struct LargeTest {
    pub test: Test,
    profile: Profile,
    answer: Option<Data>,
    pub facts: LargeFacts,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct LargeFacts {
    pub description: String,
    pub sizes: Vec<SizeReached>,
    /// The reference's time, and its limit.
    pub reference_ms: Option<(f64, f64)>,
    /// It has no answer, because the user's own reference crashes on it.
    pub crashes_reference: bool,
    /// What kept it from being larger.
    pub setback: Option<Setback>,
    digest: String,
    recipe: Recipe,
}

/// What a profile's input is drawn with.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Recipe {
    /// By its place among the spec's.
    template: Option<usize>,
    seed: u64,
    cap: i128,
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

impl LargeFacts {
    /// The reference could not take the bounds, and is not quick on this smaller input either.
    pub fn strains_reference(&self) -> bool {
        matches!(self.setback, Some(Setback::SlowReference | Setback::FailingReference))
            && self.reference_ms.is_some_and(|(used, limit)| used > limit / 8.0)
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

impl<'a> Inputs<'a> {
    /// Fails with the reason why the problem can have no large test.
    pub fn model_for_large_tests(self, runner: &mut Runner) -> Result<&'a InputModel> {
        if !self.judge.problem.needs_answers() {
            return Err(Diagnostic::new("the problem is interactive"));
        }
        self.model(runner)
    }

    /// `None` if the profile adds nothing to the earlier ones, or does not suit the spec.
    pub fn distinct_large_test(
        self,
        runner: &mut Runner,
        profile: Profile,
    ) -> Option<Arc<LargeTestOrSetback>> {
        let model = self.model_for_large_tests(runner).ok()?;
        model.spec_for(profile)?;
        // A usual test is made before the earlier ones, so that workers make different tests side by side.
        let is_usual = Profile::USUAL.contains(&profile);
        let earlier = if is_usual { Vec::new() } else { self.tests_before(runner, model, profile) };
        if !self.is_wanted(model, profile, &earlier) {
            return None;
        }
        let made = self.large_test(runner, profile);
        let adds_something = match (&*made, Profile::LAST_RESORTS.contains(&profile)) {
            (Ok(own), true) => greatest_sizes(earlier.iter().chain([&own.facts])) != greatest_sizes(&earlier),
            (Ok(own), false) => {
                self.tests_before(runner, model, profile).iter().all(|facts| facts.digest != own.facts.digest)
            }
            // The usual tests have said why the bounds are out of reach.
            (Err(setback), true) => matches!(setback, Setback::Fault(_)),
            (Err(_), false) => true,
        };
        adds_something.then_some(made)
    }

    /// The valid tests of the earlier profiles.
    fn tests_before(self, runner: &mut Runner, model: &InputModel, profile: Profile) -> Vec<LargeFacts> {
        let mut earlier = Vec::new();
        for other in profile.earlier() {
            if self.is_wanted(model, other, &earlier)
                && let Ok(large) = &*self.large_test(runner, other)
            {
                earlier.push(large.facts.clone());
            }
        }
        earlier
    }

    /// Whether the profile is worth trying, after the valid tests that come before it.
    fn is_wanted(self, model: &InputModel, profile: Profile, earlier: &[LargeFacts]) -> bool {
        let is_its_task = |size: &SizeReached| !size.is_at_bound() && model.spec.aims_at(profile, &size.name);
        if model.spec_for(profile).is_none() {
            false
        } else if Profile::SPARE.contains(&profile) {
            earlier.len() < ENOUGH_TESTS || model.spec.calls_for(profile)
        } else if !Profile::LAST_RESORTS.contains(&profile) {
            true
        } else if profile.is_grown() && self.judge.sources.validators.is_empty() {
            // Only a validator program has rules that a drawn input breaks and a grown one keeps.
            false
        } else {
            earlier.is_empty() || greatest_sizes(earlier).iter().any(is_its_task)
        }
    }

    pub fn large_test(self, runner: &mut Runner, profile: Profile) -> Arc<LargeTestOrSetback> {
        let slot = lock(&self.judge.known.large.made).entry(profile.name).or_default().clone();
        let fault = |error: Diagnostic| Err(Setback::Fault(error.summary()));
        slot.get_or_init(|| Arc::new(self.cached_large_test(runner, profile).unwrap_or_else(fault))).clone()
    }

    /// The input of a large test, or why there is none.
    pub fn large_input(self, runner: &mut Runner, profile: Profile) -> Result<Vec<u8>> {
        self.model_for_large_tests(runner)?;
        match &*self.large_test(runner, profile) {
            Ok(large) => self.redraw(runner, large),
            Err(setback) => {
                Err(Diagnostic::new(format!("there is no test {}: {setback}", profile.test_name())))
            }
        }
    }

    pub fn large_case<'t>(self, runner: &mut Runner, large: &'t LargeTest) -> Result<Case<'t>> {
        Ok(Case { answer: large.answer.clone(), ..Case::new(&large.test, self.redraw(runner, large)?) })
    }

    /// An input is not stored, since it would take far more room than all else in the cache.
    fn redraw(self, runner: &mut Runner, large: &LargeTest) -> Result<Vec<u8>> {
        let (profile, Recipe { template, seed, cap }) = (large.profile, large.facts.recipe);
        let input = self.model(runner)?.spec_for(profile).and_then(|spec| {
            let template = template
                .and_then(|place| spec.templates(profile, &self.samples(runner)).into_iter().nth(place));
            spec.large_from(template.as_ref(), profile, seed, cap)
        });
        let same = input
            .map(|input| input.bytes)
            .filter(|input| blake3::hash(input).to_string() == large.facts.digest);
        same.ok_or_else(|| Diagnostic::fault("the input is not the one that was answered; run `judge clean`"))
    }

    fn cached_large_test(self, runner: &mut Runner, profile: Profile) -> Result<LargeTestOrSetback> {
        let (judge, model) = (self.judge, self.model_for_large_tests(runner)?);
        let spec = model.spec_for(profile).ok_or_else(|| Diagnostic::new(profile.need()))?;
        let test = judge.problem.new_test(&profile.test_name());
        let small = if profile.is_grown() { self.samples(runner) } else { Vec::new() };
        let reference = judge.reference().map(|source| judge.program(runner, source)).transpose()?;
        let answering = reference.as_ref().map(|program| (&program.id, judge.own_rules(program), &test.args));
        let key = Key::new("large test").about(&test.name).with(METHOD).with(profile.name).with(spec.text());
        let key = key.with_all(self.validator_ids(runner)?).with(format!("{answering:?}")).with_all(&small);
        let cache = &judge.builder.cache;
        let (entry, facts): (_, std::result::Result<LargeFacts, Setback>) = match cache.find(&key, |_| true) {
            Some(cached) => cached,
            None => {
                let search = Search {
                    inputs: self,
                    model,
                    spec,
                    profile,
                    test: &test,
                    reference: reference.as_deref(),
                };
                let (found, entry) = (search.run(runner, &small)?, cache.begin()?);
                if let Ok(Candidate { answer: Some(answer), .. }) = &found {
                    answer.save_as(&entry.files().join("answer")).map_err(no_room)?;
                }
                let facts = found.map(|candidate| candidate.facts);
                (cache.publish(&key, entry, &facts), facts)
            }
        };
        let answer = Data::File(entry.files().join("answer"));
        lock(&judge.uncached).extend(entry.keep_if_private());
        Ok(facts.map(|facts| LargeTest { test, profile, answer: facts.reference_ms.map(|_| answer), facts }))
    }
}

fn greatest_sizes<'a>(tests: impl IntoIterator<Item = &'a LargeFacts>) -> Vec<SizeReached> {
    SizeReached::greatest(tests.into_iter().flat_map(|facts| &facts.sizes))
}
