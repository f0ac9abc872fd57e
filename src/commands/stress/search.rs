//! Tries numbered cases in parallel. A case depends only on the seed and its number, and the lowest
//! failing number is the one reported, so the result does not depend on how many run at once.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::recipes::{Recipe, Recipes};
use super::{Failure, Plan, Subject};
use crate::batch::doubt::{self, Doubt};
use crate::diagnostic::{Diagnostic, Result};
use crate::exec::Runner;
use crate::explain::Attempt;
use crate::files;
use crate::inputs::{Edge, Random, Scale, Spec};
use crate::judge::{Case, Judge, run_generator};
use crate::model::{Data, Excerpt, Exit, Progress, Test, Verdict, text};
use crate::workers::{Workers, lock};

/// After a failure, this many more cases are looked at for a smaller one.
const ENCORE: u64 = 300;
/// With nothing to shrink by, the encore also runs generators, for this long.
const ENCORE_TIME: Duration = Duration::from_secs(2);

pub struct Found {
    pub failure: Failure,
    /// What made the input.
    pub origin: String,
    pub is_test: bool,
}

pub struct Searched {
    pub cases: u64,
    pub found: Option<Found>,
    pub warnings: Vec<String>,
}

struct Search<'a> {
    workers: &'a Workers,
    subject: Subject<'a>,
    judge: &'a Judge,
    plan: &'a Plan,
    /// The spec that makes inputs.
    spec: Option<Spec>,
    recipes: Recipes<'a>,
    /// Has the arguments and the comparison of every generated case.
    new_test: Test,
    /// The lowest number that failed, or whose making or judging did.
    first_stop: AtomicU64,
    done: AtomicU64,
    stops: Mutex<BTreeMap<u64, Result<Found>>>,
    /// Only a little over the time limit; to be timed again alone.
    doubtful: Mutex<BTreeSet<u64>>,
    tried_tests: Mutex<BTreeSet<usize>>,
    answers: Mutex<HashMap<blake3::Hash, u64>>,
    warnings: Mutex<BTreeSet<String>>,
    /// Why a failure on a derived input was passed over.
    first_doubt: Mutex<Option<String>>,
}

pub fn search(workers: &Workers, subject: Subject<'_>, plan: &Plan) -> Result<Searched> {
    let search = Search::new(workers, subject, plan)?;
    let mut searched = search.generated_cases()?;
    if searched.found.is_none() && plan.uses_tests && plan.cases.is_none() {
        searched = search.remaining_tests()?;
    }
    searched.warnings.extend(lock(&search.warnings).iter().cloned());
    if let Some(reason) = lock(&search.first_doubt).take() {
        searched.warnings.push(format!("a failure on a derived input was passed over, because {reason}"));
    }
    let answers = lock(&search.answers);
    let (commonest, total) = (answers.values().max().copied().unwrap_or(0), answers.values().sum::<u64>());
    if searched.found.is_none() && total >= 10 && commonest * 10 >= total * 9 {
        searched.warnings.push(format!("the reference's answers hardly vary: {commonest} of {total} are the same, so these inputs test little; write a generator that reaches the others"));
    }
    Ok(searched)
}

impl<'a> Search<'a> {
    fn new(workers: &'a Workers, subject: Subject<'a>, plan: &'a Plan) -> Result<Self> {
        let judge = &*subject.task.judge;
        let mut spec = match (plan.uses_spec, judge.derives_spec()) {
            (false, _) => None,
            (true, false) => judge.read_spec()?,
            (true, true) => match judge.derived_spec(&mut workers.runner()) {
                Ok(derived) => Some(derived.read()?),
                Err(error) if judge.sources.generators.is_empty() => return Err(error),
                Err(_) => None,
            },
        };
        if let (Some(spec), Some(reach)) = (&mut spec, plan.max_value) {
            spec.keep_numbers_within(reach);
        }
        Ok(Self {
            workers,
            subject,
            judge,
            plan,
            recipes: Recipes::new(subject.task, plan, spec.is_some()),
            spec,
            new_test: judge.problem.new_test("generated"),
            first_stop: AtomicU64::new(u64::MAX),
            done: AtomicU64::new(0),
            stops: Mutex::default(),
            doubtful: Mutex::default(),
            tried_tests: Mutex::default(),
            answers: Mutex::default(),
            warnings: Mutex::default(),
            first_doubt: Mutex::default(),
        })
    }

    fn generated_cases(&self) -> Result<Searched> {
        let (started, Recipes { fixed_start, edges_end, .. }) = (Instant::now(), &self.recipes);
        let claim = |next: &AtomicU64| {
            let is_late = self.plan.time.is_some_and(|time| started.elapsed() > time);
            if is_late && self.done.load(Ordering::Relaxed) > 0 {
                next.fetch_max(*fixed_start, Ordering::Relaxed);
            }
            let number = next.fetch_add(1, Ordering::Relaxed);
            let is_over =
                self.plan.cases.is_some_and(|cases| number >= cases) || (is_late && number >= *edges_end);
            (!is_over).then_some(number)
        };
        Ok(match self.first_failure(claim, |number| self.recipes.get(number))? {
            Some((number, found)) => Searched {
                cases: number + 1,
                found: Some(self.smallest(number, found)),
                warnings: Vec::new(),
            },
            None => Searched { cases: self.done.load(Ordering::Relaxed), found: None, warnings: Vec::new() },
        })
    }

    /// The task's tests that the search did not come to, so that it passes nothing that `judge run` fails.
    fn remaining_tests(&self) -> Result<Searched> {
        let (tried, before) = (lock(&self.tried_tests).clone(), self.done.load(Ordering::Relaxed));
        let tests: Vec<usize> =
            (0..self.subject.task.tests().len()).filter(|index| !tried.contains(index)).collect();
        let claim = |next: &AtomicU64| {
            Some(next.fetch_add(1, Ordering::Relaxed)).filter(|number| (*number as usize) < tests.len())
        };
        let recipe = |number: u64| (Recipe::Test(tests[number as usize]), Random::new(0, 0));
        Ok(match self.first_failure(claim, recipe)? {
            Some((number, found)) => {
                Searched { cases: before + number + 1, found: Some(found), warnings: Vec::new() }
            }
            None => Searched { cases: self.done.load(Ordering::Relaxed), found: None, warnings: Vec::new() },
        })
    }

    /// Tries the numbers that `claim` takes from a counter, until it gives none or one fails.
    fn first_failure(
        &self,
        claim: impl Fn(&AtomicU64) -> Option<u64> + Sync,
        recipe: impl Fn(u64) -> (Recipe, Random) + Sync,
    ) -> Result<Option<(u64, Found)>> {
        let next = AtomicU64::new(0);
        let is_wanted =
            |number: u64| number < self.first_stop.load(Ordering::Relaxed) && !self.workers.cancel.is_set();
        let work = |runner: &mut Runner| {
            while let Some(number) = claim(&next)
                && is_wanted(number)
            {
                self.try_case(runner, number, recipe(number), false);
            }
        };
        self.workers.on_each(self.subject.task.rules.memory, work, || {
            let (done, total) =
                (self.done.load(Ordering::Relaxed) as usize, self.plan.cases.unwrap_or(0) as usize);
            self.workers.observer.progress(&Progress { done, total, activity: "cases tried".into() });
        });
        let doubtful = std::mem::take(&mut *lock(&self.doubtful));
        for number in doubtful.into_iter().filter(|number| is_wanted(*number)) {
            self.try_case(&mut self.workers.runner(), number, recipe(number), true);
        }
        lock(&self.stops).pop_first().map(|(number, found)| Ok((number, found?))).transpose()
    }

    fn try_case(
        &self,
        runner: &mut Runner,
        number: u64,
        (recipe, mut random): (Recipe, Random),
        is_alone: bool,
    ) {
        let stop = match self.judge_case(runner, recipe, &mut random) {
            Ok(Some(found)) if found.failure.grade.is_near_timeout() && !is_alone => {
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

    /// The case and what made it; `None` for an edge case that cannot be made.
    fn make(
        &self,
        runner: &mut Runner,
        recipe: Recipe,
        random: &mut Random,
    ) -> Result<Option<(Case<'_>, String)>> {
        let (input, origin) = match recipe {
            Recipe::Test(index) => {
                lock(&self.tried_tests).insert(index);
                let test = &self.subject.task.tests()[index];
                let mut case = Case::new(test, self.judge.input(runner, test)?);
                // With another reference than the problem's, the question is whether the solution agrees with that.
                if self.judge.sources.reference == self.judge.problem.reference {
                    case.answer.clone_from(&test.answer);
                }
                return Ok(Some((case, format!("the test {}", test.name))));
            }
            Recipe::Generator { index, seed } => {
                let generator = self.judge.program(runner, &self.judge.sources.generators[index])?;
                let origin = format!("{} with seed {seed}", generator.path);
                let mut input = run_generator(runner, &generator, &[seed.to_string()])?.bytes()?;
                if self.judge.spec()?.is_some_and(|spec| spec.validate(&input).is_err()) {
                    input = self.judge.accept_generated(runner, &self.new_test, input, &origin)?;
                }
                (input, origin)
            }
            Recipe::Large(profile) => {
                let made = self.judge.distinct_large_test(runner, profile);
                let Some(Ok(large)) = made.as_deref() else { return Ok(None) };
                let Case { input, answer, .. } = large.case();
                let origin = format!("the derived test {} ({})", large.test.name, large.facts.description);
                return Ok(Some((Case { test: &self.new_test, input, answer }, origin)));
            }
            Recipe::Spec(scale) if self.judge.derives_spec() => {
                let Some(Ok(input)) = self.spec.as_ref().map(|spec| spec.generate(random, scale)) else {
                    return Ok(None);
                };
                // Such a spec is often looser than its validator, and a reference may hang on an invalid input.
                if self.judge.validate(runner, &Case::new(&self.new_test, input.clone()))?.is_err() {
                    return Ok(None);
                }
                (input, "the spec that is derived from the validator".into())
            }
            Recipe::Spec(scale) => {
                let Some(spec) = &self.spec else { return Ok(None) };
                match (spec.generate(random, scale), scale) {
                    (drawn, Scale::Size(_) | Scale::Edge(Edge::Min)) => (drawn?, "the spec".into()),
                    (Ok(input), Scale::Edge(edge)) => (input, format!("the edge case {}", edge.name())),
                    (Err(error), Scale::Edge(edge)) => {
                        let reason = error.to_string().lines().next().unwrap_or("").to_owned();
                        lock(&self.warnings)
                            .insert(format!("the edge case {} was not tried: {reason}", edge.name()));
                        return Ok(None);
                    }
                }
            }
        };
        Ok(Some((Case::new(&self.new_test, input), origin)))
    }

    fn judge_case(&self, runner: &mut Runner, recipe: Recipe, random: &mut Random) -> Result<Option<Found>> {
        let Some((mut case, origin)) = self.make(runner, recipe, random)? else { return Ok(None) };
        let rules = &self.subject.task.rules;
        let mut attempt = self.subject.attempt(runner, &mut case, rules);
        if let Ok(None) = attempt {
            if let Some(Data::Bytes(answer)) = &case.answer {
                self.count_answer(answer);
            }
            return Ok(None);
        }
        if self.is_in_doubt(runner, recipe, &attempt)? {
            return Ok(None);
        }
        // A validator costs a run, so it sees only the inputs that matter. A stored test counts as it is.
        if !matches!(recipe, Recipe::Test(_)) && self.judge.validate(runner, &case)?.is_err() {
            if let Recipe::Spec(_) = recipe {
                lock(&self.warnings).insert(
                    "the spec allows inputs that the validator rejects; those were passed over".into(),
                );
                return Ok(None);
            }
            let tidied =
                self.judge.accept_generated(runner, case.test, self.judge.read(&case.input)?, &origin)?;
            case = Case::new(case.test, tidied);
            attempt = self.subject.attempt(runner, &mut case, rules);
        }
        match attempt {
            Ok(failure) => Ok(failure.map(|failure| Found {
                failure,
                origin,
                is_test: matches!(recipe, Recipe::Test(_)),
            })),
            Err(error) => Err(on_input(error, &self.judge.read(&case.input)?, &origin)),
        }
    }

    /// A derived input may break a promise of the statement, so a failure on one must stand up to more checks.
    fn is_in_doubt(
        &self,
        runner: &mut Runner,
        recipe: Recipe,
        attempt: &Result<Option<Failure>>,
    ) -> Result<bool> {
        let made = match recipe {
            Recipe::Large(profile) => Some(self.judge.large_test(runner, profile)),
            Recipe::Spec(_) if self.judge.derives_spec() => None,
            _ => return Ok(false),
        };
        let reason = match attempt {
            Err(error) if error.exit() == Exit::JudgeError => "the problem's own programs fail on it".into(),
            Err(_) | Ok(None) => return Ok(false),
            Ok(Some(failure)) => {
                let (Subject { task, program }, case) = (self.subject, failure.case());
                let facts = made.as_deref().and_then(|made| made.as_ref().ok()).map(|large| &large.facts);
                match doubt::examine(
                    runner,
                    Attempt { task, program, case: &case, grade: &failure.grade },
                    facts,
                )? {
                    Some(Doubt::Unsound(reason) | Doubt::Promise(reason)) => reason,
                    None => return Ok(false),
                }
            }
        };
        lock(&self.first_doubt).get_or_insert(reason);
        Ok(true)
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
    fn smallest(&self, number: u64, mut best: Found) -> Found {
        let (runner, started) = (&mut *self.workers.runner(), Instant::now());
        let (can_shrink, verdict) = (self.judge.can_validate(), best.failure.grade.result.verdict);
        // A count of runs, unlike a clock, gives the same result every time.
        let mut runs_left = match verdict {
            _ if !can_shrink => ENCORE,
            Verdict::Tle => 0,
            _ => 30,
        };
        for later in number + 1..=number + ENCORE {
            if runs_left == 0
                || self.workers.cancel.is_set()
                || (!can_shrink && started.elapsed() > ENCORE_TIME)
            {
                break;
            }
            let (recipe, mut random) = self.recipes.get(later);
            if can_shrink && !matches!(recipe, Recipe::Spec(Scale::Size(..=100))) {
                continue;
            }
            let Ok(Some((mut case, origin))) = self.make(runner, recipe, &mut random) else { continue };
            if files::size(&case.input) >= best.failure.input.len() as u64 {
                continue;
            }
            runs_left -= 1;
            if let Ok(Some(failure)) = self.subject.attempt(runner, &mut case, &self.subject.task.rules)
                && failure.is_surely(verdict)
                && matches!(self.judge.validate(runner, &case), Ok(Ok(_)))
                && let attempt = Ok(Some(failure))
                && matches!(self.is_in_doubt(runner, recipe, &attempt), Ok(false))
                && let Ok(Some(failure)) = attempt
            {
                best = Found { failure, origin, is_test: matches!(recipe, Recipe::Test(_)) };
            }
        }
        best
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
