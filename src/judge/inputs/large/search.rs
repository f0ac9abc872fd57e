//! Finds one large test: an input that the validator accepts, and that the reference answers with room to spare.

use std::time::{Duration, Instant};

use super::{LargeFacts, Recipe, Setback};
use crate::diagnostic::{Diagnostic, Result};
use crate::exec::{Capture, Runner};
use crate::infer::InputModel;
use crate::inputs::{LargeInput, Profile, Spec, Template};
use crate::judge::{Case, Inputs, Rules};
use crate::model::{MIB, SizeReached, Test, Verdict};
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
/// How many templates are tried a little grown, and how many long inputs are grown in full.
const MAX_TEMPLATES: usize = 300;
const MAX_LONG_GROWN: usize = 5;

/// A test before it is stored.
pub struct Candidate {
    pub answer: Option<Capture>,
    pub facts: LargeFacts,
}

type Found = std::result::Result<Candidate, Setback>;

pub struct Search<'a> {
    pub inputs: Inputs<'a>,
    pub model: &'a InputModel,
    pub spec: &'a Spec,
    pub profile: Profile,
    pub test: &'a Test,
    pub reference: Option<&'a Program>,
}

impl Search<'_> {
    /// `small` are the inputs that a grown test may start from. An `Err` may pass, and so is not to be cached.
    pub fn run(&self, runner: &mut Runner, small: &[Vec<u8>]) -> Result<Found> {
        if !self.profile.is_grown() {
            return self.largest(runner, None);
        }
        match self.template(runner, small)? {
            found @ Some(_) => self.largest(runner, found),
            None => Ok(Err(Setback::Invalid)),
        }
    }

    /// Does one step, within the time for all of the problem's tests.
    fn timed<T>(&self, step: impl FnOnce() -> Result<T>) -> Result<T> {
        let spent = &self.inputs.judge.known.large.time_spent;
        if *lock(spent) > MAKING_TIME {
            return Err(Diagnostic::new("making the large tests ran out of time"));
        }
        let started = Instant::now();
        let result = step();
        *lock(spent) += started.elapsed();
        result
    }

    fn draw(&self, template: Option<&Template>, seed: u64, cap: i128) -> Result<Option<LargeInput>> {
        self.timed(|| Ok(self.spec.large_from(template, self.profile, seed, cap)))
    }

    /// The first template that grows into a valid input at the bounds, or else the largest that is valid, with its place.
    fn template(&self, runner: &mut Runner, small: &[Vec<u8>]) -> Result<Option<(usize, Template)>> {
        let mut is_valid = |input: &LargeInput| {
            self.timed(|| match self.inputs.is_valid(runner, self.test, &input.bytes) {
                Err(fault) if fault.is_timeout() => Ok(false),
                validity => validity,
            })
        };
        let (mut best, mut long_ones) = (None::<(usize, (usize, Template))>, 0);
        for (place, template) in
            self.spec.templates(self.profile, small).into_iter().enumerate().take(MAX_TEMPLATES)
        {
            let Some(trial) = self.draw(Some(&template.trial()), 0, i128::MAX)? else { continue };
            if !is_valid(&trial)? {
                continue;
            }
            let whole = self.draw(Some(&template), 0, i128::MAX)?;
            long_ones +=
                usize::from(whole.as_ref().is_none_or(|whole| whole.bytes.len() > SHORT_INPUT_BYTES));
            if let Some(whole) = whole {
                let is_done =
                    |size: &SizeReached| size.is_at_bound() || !self.spec.aims_at(self.profile, &size.name);
                let is_at_bounds = whole.sizes.iter().all(is_done);
                let is_larger = best.as_ref().is_none_or(|(length, _)| whole.bytes.len() > *length);
                if (is_at_bounds || is_larger) && is_valid(&whole)? {
                    best = Some((whole.bytes.len(), (place, template)));
                    if is_at_bounds {
                        break;
                    }
                }
            }
            if long_ones == MAX_LONG_GROWN {
                break;
            }
        }
        Ok(best.map(|(_, template)| template))
    }

    /// Tries the profile at the bounds, and then smaller.
    fn largest(&self, runner: &mut Runner, template: Option<(usize, Template)>) -> Result<Found> {
        let (place, template) = template.unzip();
        let (template, recipe) = (template.as_ref(), |seed, cap| Recipe { template: place, seed, cap });
        let (mut cap, mut seed, mut divisors) = (i128::MAX, 0, DIVISORS.into_iter());
        // What went wrong at the bounds, and the largest size there.
        let mut first = None::<(Setback, i128)>;
        loop {
            let Some(input) = self.draw(template, seed, cap)? else {
                return Ok(Err(first.map_or(Setback::Unsatisfiable, |(setback, _)| setback)));
            };
            let (largest, is_short) = (input.largest_size, input.bytes.len() <= SHORT_INPUT_BYTES);
            let setback = match self.timed(|| self.try_input(runner, input, recipe(seed, cap)))? {
                Ok(mut candidate) => {
                    // A rule may hold only at the bound itself, as for the digits of a number up to 10^1000.
                    // So one less is tried, where that still counts as reaching the bound.
                    if let Some((Setback::Invalid, bound)) = first
                        && SizeReached::new("", bound - 1, bound).is_at_bound()
                        && let Some(input) = self.draw(template, seed, bound - 1)?
                    {
                        candidate = self
                            .timed(|| self.try_input(runner, input, recipe(seed, bound - 1)))?
                            .unwrap_or(candidate);
                    }
                    candidate.facts.setback = first.map(|(setback, _)| setback);
                    return Ok(Ok(candidate));
                }
                Err(setback) => setback,
            };
            if setback == Setback::Invalid && is_short && seed + 1 < SEEDS_OF_SHORT_INPUT {
                seed += 1;
                continue;
            }
            let setback = first.get_or_insert((setback, largest)).0.clone();
            match divisors.next() {
                Some(divisor) if largest >= divisor && largest <= cap => cap = largest / divisor,
                _ => return Ok(Err(setback)),
            }
        }
    }

    fn try_input(&self, runner: &mut Runner, input: LargeInput, recipe: Recipe) -> Result<Found> {
        let Self { inputs: Inputs { judge }, test, reference, .. } = *self;
        let LargeInput { bytes, description, mut sizes, .. } = input;
        let case = Case::new(test, bytes.clone());
        match judge.validate(runner, &case) {
            Ok(Ok(_)) => {}
            Ok(Err(objection)) => {
                log::debug!("large: {} ({description}) is invalid: {objection}", test.name);
                return Ok(Err(Setback::Invalid));
            }
            Err(fault) if fault.is_timeout() => return Ok(Err(Setback::SlowValidator)),
            Err(error) => return Err(error),
        }
        if !self.profile.is_grown() {
            sizes.extend(self.model.listed_lengths(&bytes));
        }
        let digest = blake3::hash(&bytes).to_string();
        let facts = LargeFacts {
            description,
            sizes,
            reference_ms: None,
            crashes_reference: false,
            setback: None,
            digest,
            recipe,
        };
        let mut candidate = Candidate { answer: None, facts };
        let Some(reference) = reference else { return Ok(Ok(candidate)) };
        let own = judge.own_rules(reference);
        let limit_ms = own.time.as_secs_f64() * 1000.0;
        let rules =
            Rules { time: own.time / 2, memory: own.memory / 10 * 9, output: Some(MAX_ANSWER_BYTES), ..own };
        let mut grade = judge.execute(runner, reference, &case, &judge.load(&case.input)?, &rules)?;
        // The result is cached, so one busy moment must not make the test smaller for good.
        if grade.is_near_timeout() && judge.has_library_reference() {
            grade = judge.execute(runner, reference, &case, &judge.load(&case.input)?, &rules)?;
        }
        Ok(match grade.result.verdict {
            Verdict::Ac => {
                (candidate.facts.reference_ms, candidate.answer) =
                    (Some((grade.result.cpu_ms, limit_ms)), Some(grade.run.stdout));
                Ok(candidate)
            }
            // A brute force is not meant for such sizes. The test then still shows time, memory and crashes.
            verdict @ (Verdict::Tle | Verdict::Mle | Verdict::Re) if !judge.has_library_reference() => {
                candidate.facts.crashes_reference = verdict == Verdict::Re;
                Ok(candidate)
            }
            Verdict::Je => return Err(Diagnostic::fault(grade.result.message)),
            Verdict::Tle => Err(Setback::SlowReference),
            Verdict::Mle => Err(Setback::HungryReference),
            Verdict::Ole => Err(Setback::LongAnswer),
            _ => Err(Setback::FailingReference),
        })
    }
}
