//! Makes a large test: an input that the validator accepts, and that the reference answers with room to spare.

use std::collections::HashMap;
use std::fs;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::derived::METHOD;
use super::{Case, Flags, Judge, Rules};
use crate::cache::{Key, no_room};
use crate::diagnostic::{Diagnostic, Result};
use crate::exec::{Capture, Runner};
use crate::files;
use crate::inputs::{LargeInput, Profile, Spec};
use crate::model::{Data, MIB, SizeReached, Test, Verdict};
use crate::toolchain::Program;
use crate::workers::lock;

/// Each attempt divides the largest size of the one before by the next of these.
const DIVISORS: [i128; 3] = [2, 4, 8];
/// An input this short is quick to try again with other random values.
const SHORT_INPUT_BYTES: usize = 10_000;
const SEEDS_OF_SHORT_INPUT: u64 = 8;
const MAX_ANSWER_BYTES: u64 = 64 * MIB;
/// For making all of one problem's large tests.
const MAKING_TIME: Duration = Duration::from_secs(90);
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

pub type Made = std::result::Result<LargeTest, Setback>;

/// One problem's large tests, each made when it is first needed.
#[derive(Default)]
pub(super) struct LargeTests {
    made: Mutex<HashMap<&'static str, Arc<OnceLock<Arc<Made>>>>>,
    time_spent: Mutex<Duration>,
}

/// A test before it is stored.
struct Candidate {
    input: Vec<u8>,
    answer: Option<Capture>,
    facts: LargeFacts,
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

    /// `None` if the profile adds nothing: it does not suit the spec, or it gives the input of an earlier one.
    pub fn distinct_large_test(&self, runner: &mut Runner, profile: Profile) -> Option<Arc<Made>> {
        let spec = self.spec_for_large_tests(runner).ok()?;
        let digest = |made: &Made| made.as_ref().ok().map(|large| large.facts.digest.clone());
        let earlier = Profile::all().take_while(|other| *other != profile).filter(|other| spec.suits(*other));
        let digests = |runner: &mut Runner| -> Vec<String> {
            earlier.clone().filter_map(|other| digest(&self.large_test(runner, other))).collect()
        };
        if !spec.suits(profile)
            || (Profile::SPARE.contains(&profile) && digests(runner).len() >= ENOUGH_TESTS)
        {
            return None;
        }
        // This one first, so that workers make different tests side by side.
        let made = self.large_test(runner, profile);
        let is_repeat = digest(&made).is_some_and(|own| digests(runner).contains(&own));
        (!is_repeat).then_some(made)
    }

    pub fn large_test(&self, runner: &mut Runner, profile: Profile) -> Arc<Made> {
        let slot = lock(&self.large.made).entry(profile.name).or_default().clone();
        let fault = |error: Diagnostic| Err(Setback::Fault(error.summary()));
        slot.get_or_init(|| Arc::new(self.cached_large_test(runner, profile).unwrap_or_else(fault))).clone()
    }

    /// The input of a large test, or why there is none.
    pub fn large_input(&self, runner: &mut Runner, profile: Profile) -> Result<Vec<u8>> {
        let lack =
            |reason: String| Diagnostic::new(format!("there is no test {}: {reason}", profile.test_name()));
        if !self.spec_for_large_tests(runner)?.suits(profile) {
            return Err(lack("the input has no cases".into()));
        }
        match &*self.large_test(runner, profile) {
            Ok(large) => files::read(&large.input),
            Err(setback) => Err(lack(setback.to_string())),
        }
    }

    fn cached_large_test(&self, runner: &mut Runner, profile: Profile) -> Result<Made> {
        let (spec, test) = (self.spec_for_large_tests(runner)?, self.problem.new_test(&profile.test_name()));
        let reference = self.reference().map(|source| self.program(runner, source)).transpose()?;
        let answering = reference.as_ref().map(|program| (&program.id, self.own_rules(program), &test.args));
        let key = Key::new("large test").about(&test.name).with(METHOD).with(profile.name).with(spec.text());
        let key = key.with_all(self.validator_ids(runner)?).with(format!("{answering:?}"));
        let cache = &self.builder.cache;
        let (entry, facts) = match cache.find(&key, |_| true) {
            Some(cached) => cached,
            None => {
                let (found, entry) =
                    (self.candidate(runner, spec, profile, &test, reference.as_deref())?, cache.begin()?);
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
        let [input, answer] = ["input", "answer"].map(|name| Data::File(entry.files().join(name)));
        lock(&self.uncached).extend(entry.keep_if_private());
        Ok(facts.map(|facts| LargeTest { test, input, answer: reference.map(|_| answer), facts }))
    }

    /// Tries the profile at the bounds, and then smaller.
    fn candidate(
        &self,
        runner: &mut Runner,
        spec: &Spec,
        profile: Profile,
        test: &Test,
        reference: Option<&Program>,
    ) -> Result<std::result::Result<Candidate, Setback>> {
        let (mut cap, mut seed, mut divisors) = (i128::MAX, 0, DIVISORS.into_iter());
        let mut first_setback = None;
        loop {
            if *lock(&self.large.time_spent) > MAKING_TIME {
                return Err(Diagnostic::new("making the large tests ran out of time"));
            }
            let started = Instant::now();
            let Some(input) = spec.large(profile, seed, cap) else {
                *lock(&self.large.time_spent) += started.elapsed();
                return Ok(Err(first_setback.unwrap_or(Setback::Unsatisfiable)));
            };
            let (largest, is_short) = (input.largest_size, input.bytes.len() <= SHORT_INPUT_BYTES);
            let tried = self.try_input(runner, test, input, reference);
            *lock(&self.large.time_spent) += started.elapsed();
            let setback = match tried? {
                Ok(mut candidate) => {
                    candidate.facts.setback = first_setback;
                    return Ok(Ok(candidate));
                }
                Err(setback) => setback,
            };
            if setback == Setback::Invalid && is_short && seed + 1 < SEEDS_OF_SHORT_INPUT {
                seed += 1;
                continue;
            }
            let setback = first_setback.get_or_insert(setback).clone();
            match divisors.next() {
                Some(divisor) if largest >= divisor && largest <= cap => cap = largest / divisor,
                _ => return Ok(Err(setback)),
            }
        }
    }

    fn try_input(
        &self,
        runner: &mut Runner,
        test: &Test,
        input: LargeInput,
        reference: Option<&Program>,
    ) -> Result<std::result::Result<Candidate, Setback>> {
        let LargeInput { bytes, description, sizes, has_unbounded_cases, .. } = input;
        let case = Case::new(test, bytes.clone());
        match self.validate(runner, &case) {
            Ok(Ok(_)) => {}
            Ok(Err(objection)) => {
                log::debug!("large: {} ({description}) is invalid: {objection}", test.name);
                return Ok(Err(Setback::Invalid));
            }
            Err(fault) if fault.is_timeout() => return Ok(Err(Setback::SlowValidator)),
            Err(error) => return Err(error),
        }
        let digest = blake3::hash(&bytes).to_string();
        let facts =
            LargeFacts { description, sizes, has_unbounded_cases, reference_ms: None, setback: None, digest };
        let mut candidate = Candidate { input: bytes, answer: None, facts };
        let Some(reference) = reference else { return Ok(Ok(candidate)) };
        let own = self.own_rules(reference);
        let limit_ms = own.time.as_secs_f64() * 1000.0;
        let rules =
            Rules { time: own.time / 2, memory: own.memory / 10 * 9, output: Some(MAX_ANSWER_BYTES), ..own };
        let grade = self.execute(runner, reference, &case, &self.load(&case.input)?, &rules)?;
        Ok(match grade.result.verdict {
            Verdict::Ac => {
                (candidate.facts.reference_ms, candidate.answer) =
                    (Some((grade.result.cpu_ms, limit_ms)), Some(grade.run.stdout));
                Ok(candidate)
            }
            Verdict::Je => return Err(Diagnostic::fault(grade.result.message)),
            Verdict::Tle => Err(Setback::SlowReference),
            Verdict::Mle => Err(Setback::HungryReference),
            Verdict::Ole => Err(Setback::LongAnswer),
            _ => Err(Setback::FailingReference),
        })
    }

    /// What the problem gives one of its own programs. No flag counts, so every command gets the same tests.
    pub fn own_rules(&self, program: &Program) -> Rules {
        Rules::resolve(&self.problem, &Flags::default(), &self.builder.settings, &program.language)
    }
}
