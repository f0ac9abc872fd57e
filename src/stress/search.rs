//! Tries numbered cases in parallel. A case depends only on the seed and its number, and the lowest
//! failing number is the one reported, so the result does not depend on how many run at once.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::{Failing, Plan, Rig};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Observer, generate, lock};
use crate::exec::Runner;
use crate::files;
use crate::inputs::{Edge, Random, Scale};
use crate::model::{Excerpt, Exit, Input, Progress, Verdict, text};

/// Small cases that come before the large edge cases, since a small failure needs less shrinking.
const WARM_UP: u64 = 100;
/// After a failure, this many more cases are looked at for a smaller one.
const ENCORE: u64 = 300;
/// With nothing to shrink by, the encore also runs generators, for this long.
const ENCORE_TIME: Duration = Duration::from_secs(2);

pub struct Found {
    pub failing: Failing,
    pub origin: String,
}

pub struct Searched {
    pub cases: u64,
    pub found: Option<Found>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy)]
enum Recipe {
    Spec(Scale),
    Generator(usize),
    /// One of the problem's own tests.
    Test(usize),
}

struct Search<'a> {
    rig: &'a Rig<'a>,
    plan: &'a Plan,
    /// Made once each, starting at this number, even if the time is up.
    fixed: (u64, Vec<Recipe>),
    started: Instant,
    /// The lowest number that failed, or whose making or judging did.
    first_stop: AtomicU64,
    done: AtomicU64,
    stops: Mutex<BTreeMap<u64, Result<Found>>>,
    /// Only a little over the time limit; to be timed again alone.
    doubtful: Mutex<BTreeSet<u64>>,
    answers: Mutex<HashMap<blake3::Hash, u64>>,
    warnings: Mutex<BTreeSet<String>>,
}

pub fn search(rig: &Rig<'_>, plan: &Plan, observer: &mut dyn Observer) -> Result<Searched> {
    let search = Search::new(rig, plan);
    let (next, workers) = (AtomicU64::new(0), AtomicUsize::new(0));
    let work = |runner: &mut Runner| {
        let has_room = workers.fetch_add(1, Ordering::Relaxed) < rig.context.room_for(rig.limits.memory);
        while has_room && let Some(number) = search.claim(&next) {
            search.try_case(runner, number, false);
        }
    };
    rig.context.on_workers(work, || {
        let done = search.done.load(Ordering::Relaxed) as usize;
        observer.progress(&Progress {
            done,
            total: plan.cases.unwrap_or(0) as usize,
            activity: "cases tried".into(),
        });
    });
    let runner = &mut *rig.context.runner();
    for number in std::mem::take(&mut *lock(&search.doubtful)) {
        if number < search.first_stop.load(Ordering::Relaxed) {
            search.try_case(runner, number, true);
        }
    }
    let first = lock(&search.stops).pop_first();
    let (cases, found) = match first {
        Some((number, found)) => (number + 1, Some(search.smallest(runner, number, found?)?)),
        None => (search.done.load(Ordering::Relaxed), None),
    };
    let mut warnings = Vec::from_iter(lock(&search.warnings).clone());
    let answers = lock(&search.answers);
    let (commonest, total) = (answers.values().max().copied().unwrap_or(0), answers.values().sum::<u64>());
    if found.is_none() && total >= 10 && commonest * 10 >= total * 9 {
        warnings.push(format!("the reference's answers hardly vary: {commonest} of {total} are the same, so these inputs test little; write a generator that reaches the others"));
    }
    Ok(Searched { cases, found, warnings })
}

impl<'a> Search<'a> {
    fn new(rig: &'a Rig<'a>, plan: &'a Plan) -> Self {
        let edges = [Edge::OneHuge, Edge::Max, Edge::ManyTiny, Edge::OneHuge]
            .map(|edge| Recipe::Spec(Scale::Edge(edge)));
        let edges =
            edges.into_iter().filter(|_| rig.kit.spec.is_some() && plan.uses_spec && plan.max_size.is_none());
        let tests = rig
            .kit
            .panel
            .problem
            .tests
            .iter()
            .enumerate()
            .filter(|(_, test)| matches!(test.input, Input::Stored(_)) && test.files.is_none());
        // A short run is for generated cases; the problem's own tests must not crowd them out.
        let tests =
            tests.take(plan.cases.map_or(200, |cases| cases as usize / 4)).filter(|_| plan.uses_tests);
        let fixed: Vec<Recipe> = edges.chain(tests.map(|(number, _)| Recipe::Test(number))).collect();
        let start =
            plan.cases.map_or(WARM_UP, |cases| cases.saturating_sub(fixed.len() as u64).clamp(1, WARM_UP));
        Self {
            rig,
            plan,
            fixed: (start, fixed),
            started: Instant::now(),
            first_stop: AtomicU64::new(u64::MAX),
            done: AtomicU64::new(0),
            stops: Mutex::default(),
            doubtful: Mutex::default(),
            answers: Mutex::default(),
            warnings: Mutex::default(),
        }
    }

    fn claim(&self, next: &AtomicU64) -> Option<u64> {
        let (start, fixed) = &self.fixed;
        let edges = fixed.iter().filter(|recipe| matches!(recipe, Recipe::Spec(_))).count() as u64;
        let is_late = self.plan.time.is_some_and(|time| self.started.elapsed() > time);
        if is_late && self.done.load(Ordering::Relaxed) > 0 {
            next.fetch_max(*start, Ordering::Relaxed);
        }
        let number = next.fetch_add(1, Ordering::Relaxed);
        let is_over = self.rig.context.cancel.is_set()
            || number > self.first_stop.load(Ordering::Relaxed)
            || self.plan.cases.is_some_and(|cases| number >= cases)
            || (is_late && number >= start + edges);
        (!is_over).then_some(number)
    }

    /// Also gives the case's random numbers, to draw its input from.
    fn recipe(&self, number: u64) -> (Recipe, Random) {
        let mut random = Random::new(self.plan.seed, number);
        (self.draw_recipe(number, &mut random), random)
    }

    fn draw_recipe(&self, number: u64, random: &mut Random) -> Recipe {
        let (start, fixed) = &self.fixed;
        if let Some(recipe) = number.checked_sub(*start).and_then(|offset| fixed.get(offset as usize)) {
            return *recipe;
        }
        let kit = &self.rig.kit;
        let has_spec = u64::from(kit.spec.is_some() && self.plan.uses_spec);
        match (number % (kit.generators.len() as u64 + has_spec)).checked_sub(has_spec) {
            Some(generator) => Recipe::Generator(generator as usize),
            None if number == 0 => Recipe::Spec(Scale::Edge(Edge::Min)),
            None => {
                // Most bugs show on small inputs, which are also far quicker to try.
                let size = match random.between(0, 63) {
                    _ if number < WARM_UP => 1 + number / 8,
                    0 => random.magnitude(i128::from(number).pow(2).min(1 << 20)) as u64,
                    1..=12 => random.between(10, 100) as u64,
                    _ => random.between(1, 12) as u64,
                };
                Recipe::Spec(Scale::Size(size.min(self.plan.max_size.unwrap_or(size))))
            }
        }
    }

    /// The input and what made it; `None` for an edge case that cannot be made.
    fn make(&self, runner: &mut Runner, number: u64) -> Result<Option<(Vec<u8>, String)>> {
        let (kit, (recipe, random)) = (&self.rig.kit, &mut self.recipe(number));
        Ok(match (*recipe, &kit.spec) {
            (Recipe::Spec(scale @ Scale::Edge(edge)), Some(spec)) if edge != Edge::Min => {
                match spec.generate(random, scale) {
                    Ok(input) => Some((input, format!("the edge case {}", edge.name()))),
                    Err(error) => {
                        let reason = error.to_string();
                        lock(&self.warnings).insert(format!(
                            "the edge case {} was not tried: {}",
                            edge.name(),
                            reason.lines().next().unwrap_or("")
                        ));
                        None
                    }
                }
            }
            (Recipe::Spec(scale), spec) => spec
                .as_ref()
                .map(|spec| spec.generate(random, scale))
                .transpose()?
                .map(|input| (input, "the spec".into())),
            (Recipe::Test(number), _) => {
                let test = &kit.panel.problem.tests[number];
                test.stored_input()
                    .map(files::clean)
                    .transpose()?
                    .map(|input| (input, format!("the test {}", test.name)))
            }
            (Recipe::Generator(generator), _) => {
                // Counts from 1 for seed 1, and fits the `int` that generators read it into.
                let seed = (self.plan.seed.wrapping_sub(1).wrapping_mul(1_000_003).wrapping_add(number + 1)
                    % (1 << 31))
                    .to_string();
                let generator = &kit.generators[generator];
                let origin = format!("{} with seed {seed}", generator.path);
                let mut input = generate(runner, generator, &[seed])?.bytes()?;
                if kit.spec.as_ref().is_some_and(|spec| spec.validate(&input).is_err()) {
                    input = kit.accept_generated(runner, input, &origin)?;
                }
                Some((input, origin))
            }
        })
    }

    fn try_case(&self, runner: &mut Runner, number: u64, is_alone: bool) {
        let stop = match self.judge_case(runner, number) {
            Ok(Some(found)) if found.failing.trial.is_near_timeout() && !is_alone => {
                lock(&self.doubtful).insert(number);
                None
            }
            Err(error) if error.exit() == Exit::Interrupted => return,
            other => other.transpose(),
        };
        self.done.fetch_add((!is_alone).into(), Ordering::Relaxed);
        if let Some(stop) = stop {
            self.first_stop.fetch_min(number, Ordering::Relaxed);
            lock(&self.stops).insert(number, stop);
        }
    }

    fn judge_case(&self, runner: &mut Runner, number: u64) -> Result<Option<Found>> {
        let Some((input, origin)) = self.make(runner, number)? else { return Ok(None) };
        let (rig, kit) = (self.rig, &self.rig.kit);
        let input: std::sync::Arc<[u8]> = input.into();
        let attempt = rig.attempt(runner, input.clone(), rig.limits);
        if let Ok((answer, None)) = &attempt {
            answer.iter().for_each(|answer| self.count_answer(answer));
            return Ok(None);
        }
        // A validator costs a run, so it sees only the inputs that matter.
        let valid = match kit.validators_objection(runner, &input, &kit.new_test)? {
            None => input.clone(),
            Some(_) if matches!(self.recipe(number).0, Recipe::Spec(_)) => {
                lock(&self.warnings).insert(
                    "the spec allows inputs that the validator rejects; those were passed over".into(),
                );
                return Ok(None);
            }
            Some(_) => kit.accept_generated(runner, input.to_vec(), &origin)?.into(),
        };
        let attempt = if valid == input { attempt } else { rig.attempt(runner, valid, rig.limits) };
        let (_, failing) = attempt.map_err(|error| on_input(error, &input, &origin))?;
        Ok(failing.map(|failing| Found { failing, origin }))
    }

    /// Answers of nothing but `-1` count as one, however many lines they have.
    fn count_answer(&self, answer: &[u8]) {
        let mut tokens = answer.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
        let first = tokens.next().unwrap_or_default();
        let digest = blake3::hash(if tokens.all(|token| token == first) { first } else { answer });
        let mut answers = lock(&self.answers);
        if answers.len() < 100_000 {
            *answers.entry(digest).or_default() += 1;
        }
    }

    /// Runs only the later cases that are shorter than the best so far.
    fn smallest(&self, runner: &mut Runner, number: u64, mut best: Found) -> Result<Found> {
        let (rig, kit, started) = (self.rig, &self.rig.kit, Instant::now());
        let is_editable = kit.spec.is_some() || kit.has_validators();
        let verdict = best.failing.trial.result.verdict;
        // A count of runs, unlike a clock, gives the same result every time.
        let mut runs_left = match verdict {
            _ if !is_editable => ENCORE,
            Verdict::Tle => 0,
            _ => 30,
        };
        for later in number + 1..=number + ENCORE {
            if runs_left == 0
                || rig.context.cancel.is_set()
                || (!is_editable && started.elapsed() > ENCORE_TIME)
            {
                break;
            }
            let is_cheap = matches!(self.recipe(later).0, Recipe::Spec(Scale::Size(..=100)));
            if is_editable && !is_cheap {
                continue;
            }
            let Ok(Some((input, origin))) = self.make(runner, later) else { continue };
            runs_left -= u64::from(input.len() < best.failing.input.len());
            if input.len() < best.failing.input.len()
                && let Ok((_, Some(failing))) = rig.attempt(runner, input.into(), rig.limits)
                && failing.trial.result.verdict == verdict
                && !failing.trial.is_near_timeout()
                && matches!(kit.validators_objection(runner, &failing.input, &kit.new_test), Ok(None))
            {
                best = Found { failing, origin };
            }
        }
        Ok(best)
    }
}

fn on_input(error: Diagnostic, input: &[u8], origin: &str) -> Diagnostic {
    if error.exit() != Exit::JudgeError {
        return error;
    }
    let excerpt = Excerpt::head(input, input.len() as u64, 10);
    let shown = text::clip(excerpt.text.trim_end(), 400);
    Diagnostic::fault(format!("{error}\non this input from {origin}:\n{shown}"))
        .help("if the reference is a brute force, keep the inputs small with --max-size or --max-value")
}
