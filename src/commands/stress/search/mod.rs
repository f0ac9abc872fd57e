//! Tries numbered cases in parallel. A case depends only on the seed and its number, and the lowest
//! failing number is the one reported, so the result does not depend on how many run at once.

mod trial;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::case_sources::{CaseSource, CaseSources};
use super::tuning::Tuning;
use super::{Failure, Plan, Subject};
use crate::diagnostic::{Diagnostic, Result};
use crate::exec::Runner;
use crate::files;
use crate::inputs::{Random, Scale};
use crate::judge::Judge;
use crate::model::{Exit, Progress, Test, Verdict, text};
use crate::workers::{Workers, lock};

/// After a failure, this many more cases are looked at for a smaller one.
const EXTRA_CASES: u64 = 300;
/// With nothing to shrink by, those cases also come from generators, for this long.
const EXTRA_TIME: Duration = Duration::from_secs(2);

/// After this many cases, the answers so far decide whether values are narrowed.
const FIRST_CASES: u64 = 40;

/// Why a case ends a stretch of the search.
enum SearchEnd {
    Failure(Box<Found>),
    /// The reference ran out of time or memory on an input of this scale.
    Overrun(Scale, Diagnostic),
}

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
    /// Holds the spec that makes inputs.
    tuning: Option<Tuning>,
    case_sources: CaseSources<'a>,
    /// Has the arguments and the comparison of every generated case.
    new_test: Test,
    /// The lowest number that failed, or whose making or judging did.
    lowest_stop: AtomicU64,
    done: AtomicU64,
    drawn_and_judged: AtomicU64,
    stops: Mutex<BTreeMap<u64, Result<SearchEnd>>>,
    /// Only a little over the time limit; to be timed again alone.
    doubtful: Mutex<BTreeMap<u64, (CaseSource, Box<Found>)>>,
    tried_tests: Mutex<BTreeSet<usize>>,
    answers: Mutex<HashMap<blake3::Hash, u64>>,
    warnings: Mutex<BTreeSet<String>>,
    /// The reference's crashes on drafted inputs.
    crashes: Mutex<Vec<Diagnostic>>,
    /// Why a failure on a derived input was passed over.
    first_doubt: Mutex<Option<String>>,
    /// An input that failed once, and passed in fresh processes.
    first_unrepeated: Mutex<Option<String>>,
}

pub fn search(workers: &Workers, subject: Subject<'_>, plan: &Plan) -> Result<Searched> {
    subject.offer_servers(&mut workers.runner());
    let mut search = Search::new(workers, subject, plan)?;
    let (mut cases, mut found) = search.generated_cases()?;
    if found.is_none() && plan.uses_tests && plan.cases.is_none() {
        (cases, found) = search.remaining_tests()?;
    }
    let mut searched = Searched { cases, found, warnings: Vec::new() };
    searched.warnings.extend(search.tuning.iter().flat_map(Tuning::remarks));
    searched.warnings.extend(search.passed_over(searched.found.is_some())?);
    searched.warnings.extend(lock(&search.warnings).iter().cloned());
    if let Some(reason) = lock(&search.first_doubt).take() {
        searched.warnings.push(format!("a failure on a derived input was passed over, because {reason}"));
    }
    if let Some(input) = lock(&search.first_unrepeated).take() {
        searched.warnings.push(format!("a failure did not repeat on the same input, and was passed over; the solution or the reference may depend on chance. The input was:\n{input}"));
    }
    if let (None, Some((commonest, total))) = (&searched.found, search.monotony()) {
        searched.warnings.push(format!("the reference's answers hardly vary: {commonest} of {total} are the same, so these inputs test little; write a generator that reaches the others"));
    }
    Ok(searched)
}

impl<'a> Search<'a> {
    fn new(workers: &'a Workers, subject: Subject<'a>, plan: &'a Plan) -> Result<Self> {
        let judge = &*subject.task.judge;
        let spec = match plan.uses_spec.then(|| judge.spec_to_draw_from(&mut workers.runner())) {
            // Generators can do without a derived spec.
            Some(Err(_)) if judge.derives_spec() && !judge.sources.generators.is_empty() => None,
            spec => spec.transpose()?.flatten(),
        };
        let tuning = spec.map(|spec| Tuning::new(spec, plan.max_value)).transpose()?;
        Ok(Self {
            workers,
            subject,
            judge,
            plan,
            case_sources: CaseSources::new(subject.task, plan, tuning.is_some()),
            tuning,
            new_test: judge.problem.new_test("generated"),
            lowest_stop: AtomicU64::new(u64::MAX),
            done: AtomicU64::new(0),
            drawn_and_judged: AtomicU64::new(0),
            stops: Mutex::default(),
            doubtful: Mutex::default(),
            tried_tests: Mutex::default(),
            answers: Mutex::default(),
            warnings: Mutex::default(),
            crashes: Mutex::default(),
            first_doubt: Mutex::default(),
            first_unrepeated: Mutex::default(),
        })
    }

    /// Gives how many cases were tried, and the failure.
    ///
    /// Goes on in stretches, and tunes itself only between them, so that the number of workers changes nothing.
    fn generated_cases(&mut self) -> Result<(u64, Option<Found>)> {
        let (mut start, mut started) = (0, Instant::now());
        loop {
            let end = if start < FIRST_CASES { FIRST_CASES } else { u64::MAX };
            match self.first_stop(
                start,
                |next| self.claim(next, end, started),
                |number| self.case_sources.get(number),
            )? {
                Some((number, SearchEnd::Failure(found))) => {
                    let found = Some(self.smallest(number, *found));
                    return Ok((number + 1, found));
                }
                Some((number, SearchEnd::Overrun(scale, fault))) => {
                    if !self.tuning.as_mut().is_some_and(|tuning| tuning.lower(scale)) {
                        return Err(fault);
                    }
                    self.done.fetch_min(number, Ordering::Relaxed);
                    (start, started) = (number, Instant::now());
                }
                None if end == FIRST_CASES => {
                    if let (Some(_), Some(tuning)) = (self.monotony(), &mut self.tuning) {
                        tuning.mix_values();
                    }
                    start = end;
                }
                None => {
                    return Ok((self.done.load(Ordering::Relaxed), None));
                }
            }
        }
    }

    /// The next number, if the stretch that ends before `end` goes on. The edge cases are tried however late it is.
    fn claim(&self, next: &AtomicU64, end: u64, started: Instant) -> Option<u64> {
        let is_late = self.plan.time.is_some_and(|time| started.elapsed() > time);
        if is_late && self.done.load(Ordering::Relaxed) > 0 {
            next.fetch_max(self.case_sources.fixed_start, Ordering::Relaxed);
        }
        let number = next.fetch_add(1, Ordering::Relaxed);
        let is_over = number >= self.plan.cases.unwrap_or(end).min(end)
            || (is_late && number >= self.case_sources.edges_end);
        (!is_over).then_some(number)
    }

    /// How many of how many answers are the same, if nearly all are.
    fn monotony(&self) -> Option<(u64, u64)> {
        let answers = lock(&self.answers);
        let (commonest, total) = (answers.values().max().copied()?, answers.values().sum::<u64>());
        (total >= 10 && commonest * 10 >= total * 9).then_some((commonest, total))
    }

    /// The warning for drafted inputs that crashed the reference. If it answered none, nothing was tested.
    fn passed_over(&self, has_failure: bool) -> Result<Option<String>> {
        let crashes = lock(&self.crashes);
        let Some(crash) = crashes.first() else { return Ok(None) };
        if !has_failure && self.drawn_and_judged.load(Ordering::Relaxed) == 0 {
            return Err(crash.clone().help("it crashes on every input from the draft; correct the draft, which `judge spec --write` saves"));
        }
        let count = text::counted(crashes.len(), "input");
        Ok(Some(format!(
            "the reference crashed on {count}, which were passed over, since the draft may be at fault"
        )))
    }

    /// The task's tests that the search did not come to, so that it passes nothing that `judge run` fails.
    fn remaining_tests(&self) -> Result<(u64, Option<Found>)> {
        let (tried, before) = (lock(&self.tried_tests).clone(), self.done.load(Ordering::Relaxed));
        let tests: Vec<usize> =
            (0..self.subject.task.tests().len()).filter(|index| !tried.contains(index)).collect();
        let claim = |next: &AtomicU64| {
            Some(next.fetch_add(1, Ordering::Relaxed)).filter(|number| (*number as usize) < tests.len())
        };
        let source = |number: u64| (CaseSource::Test(tests[number as usize]), Random::new(0, 0));
        Ok(match self.first_stop(0, claim, source)? {
            Some((number, SearchEnd::Failure(found))) => (before + number + 1, Some(*found)),
            Some((_, SearchEnd::Overrun(_, fault))) => return Err(fault),
            None => (self.done.load(Ordering::Relaxed), None),
        })
    }

    /// Tries the numbers that `claim` takes from a counter, until it gives none or one stops the search.
    fn first_stop(
        &self,
        start: u64,
        claim: impl Fn(&AtomicU64) -> Option<u64> + Sync,
        source: impl Fn(u64) -> (CaseSource, Random) + Sync,
    ) -> Result<Option<(u64, SearchEnd)>> {
        let next = AtomicU64::new(start);
        self.lowest_stop.store(u64::MAX, Ordering::Relaxed);
        let is_wanted =
            |number: u64| number < self.lowest_stop.load(Ordering::Relaxed) && !self.workers.cancel.is_set();
        let work = |runner: &mut Runner| {
            while let Some(number) = claim(&next)
                && is_wanted(number)
            {
                self.try_case(runner, number, source(number));
            }
        };
        self.workers.on_each(self.subject.task.rules.memory, work, || {
            let (done, total) =
                (self.done.load(Ordering::Relaxed) as usize, self.plan.cases.unwrap_or(0) as usize);
            self.workers.observer.progress(&Progress { done, total, activity: "cases tried".into() });
        });
        let doubtful = std::mem::take(&mut *lock(&self.doubtful));
        for (number, (source, found)) in doubtful.into_iter().filter(|(number, _)| is_wanted(*number)) {
            let judged = self.judge_case(
                &mut self.workers.runner(),
                source,
                found.failure.case(),
                found.origin.clone(),
            );
            self.record(number, judged);
        }
        std::mem::take(&mut *lock(&self.stops))
            .pop_first()
            .map(|(number, found)| Ok((number, found?)))
            .transpose()
    }

    fn try_case(&self, runner: &mut Runner, number: u64, (source, mut random): (CaseSource, Random)) {
        let source = self.tuned(source);
        match (
            source,
            source.map_or(Ok(None), |source| self.make_and_judge(runner, number, source, &mut random)),
        ) {
            (Some(source), Ok(Some(SearchEnd::Failure(found)))) if found.failure.grade.is_near_timeout() => {
                lock(&self.doubtful).insert(number, (source, found));
            }
            (_, Err(error)) if error.exit() == Exit::Interrupted => return,
            (_, judged) => self.record(number, judged),
        }
        self.done.fetch_add(1, Ordering::Relaxed);
    }

    fn record(&self, number: u64, judged: Result<Option<SearchEnd>>) {
        let is_interrupted = judged.as_ref().is_err_and(|error| error.exit() == Exit::Interrupted);
        if let (Some(stop), false) = (judged.transpose(), is_interrupted) {
            self.lowest_stop.fetch_min(number, Ordering::Relaxed);
            lock(&self.stops).insert(number, stop);
        }
    }

    /// Runs only the later cases that are shorter than the best so far.
    fn smallest(&self, number: u64, mut best: Found) -> Found {
        let (runner, started) = (&mut *self.workers.runner(), Instant::now());
        let can_shrink = self.judge.can_validate() || self.judge.sources.draft.is_some();
        let verdict = best.failure.grade.result.verdict;
        // A count of runs, unlike a clock, gives the same result every time.
        let mut runs_left = match verdict {
            _ if !can_shrink => EXTRA_CASES,
            Verdict::Tle => 0,
            _ => 30,
        };
        for later in number + 1..=number + EXTRA_CASES {
            if runs_left == 0
                || self.workers.cancel.is_set()
                || (!can_shrink && started.elapsed() > EXTRA_TIME)
            {
                break;
            }
            let (source, mut random) = self.case_sources.get(later);
            if can_shrink && !matches!(source, CaseSource::Spec(Scale::Size(..=100))) {
                continue;
            }
            let Some(source) = self.tuned(source) else { continue };
            let Ok(Some((mut case, origin))) = self.make(runner, later, source, &mut random) else {
                continue;
            };
            if files::size(&case.input) >= best.failure.input.len() as u64 {
                continue;
            }
            runs_left -= 1;
            if let Ok(Some(failure)) = self.subject.attempt(runner, &mut case, &self.subject.task.rules)
                && failure.is_surely(verdict)
                && matches!(self.judge.validate(runner, &case), Ok(Ok(_)))
                && matches!(self.is_in_doubt(runner, source, &failure), Ok(false))
            {
                best = Found { failure, origin, is_test: matches!(source, CaseSource::Test(_)) };
            }
        }
        best
    }
}
