//! Searches for an input that a solution fails, and shrinks it.
//!
//! Workers try numbered cases in parallel, in stretches. Whatever needs a decision ends the stretch, and the lowest
//! such number is dealt with alone before the next begins. A case depends only on the seed and its number, so the
//! result does not depend on how many run at once.

mod answers;
mod case_sources;
mod changes;
mod marks;
mod shrink;
mod subject;
mod tally;
mod trial;
mod tuning;

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use answers::Answers;
use case_sources::CaseSources;
use changes::Parents;
pub use shrink::{Budget, can_shrink, shrink};
pub use subject::{Failure, Subject};
use tally::Tally;
use trial::{Outcome, Trial};
use tuning::Tuning;

use crate::diagnostic::{Diagnostic, Result, shown};
use crate::exec::Runner;
use crate::files;
use crate::infer::InputModel;
use crate::judge::{Case, Judge};
use crate::model::{Data, Exit, Progress, Test, Verdict, text};
use crate::workers::{Workers, lock};

/// After a failure, this many more numbers are looked at for a shorter one; or if it is in doubt, for one that is not.
const NUMBERS_FOR_SHORTER: u64 = 100;
const NUMBERS_FOR_SURER: u64 = 300;
/// A generator that gave one input this many times gives no other.
const TELLING_RUNS: u64 = 20;
/// What is learnt from the cases is taken in after each block of numbers, so that it is the same for any workers.
const BLOCK: u64 = 40;
const BRIEF_CASES: u64 = 400;

pub struct Plan {
    pub seed: u64,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    /// Keeps the spec's sizes small, for a reference that is a brute force.
    pub max_size: Option<u64>,
    /// The same for all its numbers.
    pub max_value: Option<u64>,
    /// The spec makes inputs, besides validating and shrinking them.
    pub uses_spec: bool,
    /// The problem's own tests come first.
    pub uses_tests: bool,
    /// It has no large inputs, and keeps the reference's answers for the next time.
    pub is_brief: bool,
}

impl Plan {
    /// What `judge run` tries. `judge stress` starts with the same cases.
    pub const BRIEF: Self = Self {
        seed: 1,
        cases: Some(BRIEF_CASES),
        time: None,
        max_size: None,
        max_value: None,
        uses_spec: true,
        uses_tests: false,
        is_brief: true,
    };
}

/// Who does the work.
pub enum Crew<'a> {
    All(&'a Workers),
    /// One of them, while the others have jobs of their own.
    One(&'a Workers, &'a mut Runner),
}

pub struct Found {
    pub failure: Failure,
    /// What made the input.
    pub origin: String,
}

pub struct Searched {
    /// The different inputs that were compared, up to the first failure.
    pub cases: u64,
    pub found: Option<Found>,
    pub warnings: Vec<String>,
}

struct Search<'a> {
    workers: &'a Workers,
    /// If only one worker searches.
    runner: Option<Mutex<&'a mut Runner>>,
    subject: Subject<'a>,
    judge: &'a Judge,
    plan: &'a Plan,
    model: Option<&'a InputModel>,
    tuning: Option<Tuning>,
    case_sources: CaseSources<'a>,
    /// Has the arguments and the comparison of every generated case.
    new_test: &'a Test,
    tally: Mutex<Tally>,
    parents: Parents,
    answers: Option<Answers>,
    started: Instant,
    /// With the fewest doubts, and then the shortest.
    best: Option<Found>,
    warnings: Vec<String>,
}

/// The numbers of one stretch.
struct Stretch<'a> {
    next: u64,
    end: u64,
    running: u64,
    stops: BTreeMap<u64, Result<Trial<'a>>>,
}

pub fn search(crew: Crew<'_>, subject: Subject<'_>, plan: &Plan) -> Result<Searched> {
    let (workers, mut runner) = match crew {
        Crew::All(workers) => (workers, None),
        Crew::One(workers, runner) => (workers, Some(runner)),
    };
    let (judge, new_test) = (&*subject.task.judge, &subject.task.problem().new_test("generated"));
    let prepare = |runner: &mut Runner| {
        let answers = plan.is_brief.then(|| Answers::load(judge, runner));
        subject.offer_servers(runner);
        ((plan.uses_spec && judge.inputs().has_format()).then(|| judge.inputs().model(runner)), answers)
    };
    let (model, answers) = match &mut runner {
        Some(runner) => prepare(runner),
        None => prepare(&mut workers.runner()),
    };
    let model = match model {
        // Generators can do without a validator that cannot be read.
        Some(Err(_)) if !judge.sources.generators.is_empty() => None,
        model => model.transpose()?,
    };
    let mut search = Search {
        workers,
        runner: runner.map(Mutex::new),
        subject,
        judge,
        plan,
        model,
        tuning: model.map(|model| Tuning::new(&model.spec, plan)).transpose()?,
        case_sources: CaseSources::new(subject.task, plan, model),
        new_test,
        tally: Mutex::default(),
        parents: Parents::default(),
        answers: answers.transpose()?,
        started: Instant::now(),
        best: None,
        warnings: Vec::new(),
    };
    for case in subject
        .task
        .tests()
        .iter()
        .filter(|test| test.is_sample() || !judge.problem.has_unofficial_tests)
        .filter_map(Case::stored)
        .take(BLOCK as usize)
    {
        let read = |data: &Data| judge.read_small(data).unwrap_or_default();
        search
            .parents
            .add(&files::tidy(&read(&case.input), None), &case.answer.as_ref().map(read).unwrap_or_default());
    }
    let cases = search.run()?;
    search.answers.iter().for_each(|answers| answers.save(judge));
    if search.best.is_none() && !workers.cancel.is_set() {
        search.account_for_pass()?;
    }
    // A brief search has one line, and spends none of it on a reference that the user cannot mend.
    let remarks: Vec<String> = search
        .tuning
        .iter()
        .flat_map(|tuning| tuning.remarks(plan.is_brief))
        .chain(
            lock(&search.tally)
                .warnings()
                .into_iter()
                .filter(|_| !(plan.is_brief && judge.has_library_reference())),
        )
        .collect();
    Ok(Searched { cases, warnings: [remarks, search.warnings].concat(), found: search.best })
}

impl<'a> Search<'a> {
    /// Does one job, with nothing of the search beside it.
    fn alone<T>(&self, job: impl FnOnce(&mut Runner) -> T) -> T {
        match &self.runner {
            Some(runner) => job(&mut lock(runner)),
            None => job(&mut self.workers.runner()),
        }
    }

    /// Gives how many cases it took.
    fn run(&mut self) -> Result<u64> {
        let (tests, mut start, mut end, mut cases) = (self.case_sources.tests, 0, u64::MAX, None);
        while start < end && !self.workers.cancel.is_set() {
            // Workers wait for each other at the end of a block, so later ones are longer.
            let block = BLOCK
                * match start.saturating_sub(tests) / BLOCK {
                    0..10 => 1,
                    10..50 => 5,
                    _ => 25,
                };
            let pause = if start < tests { tests } else { start + block - (start - tests) % block }.min(end);
            if start == tests {
                self.started = Instant::now();
            }
            let (stop, is_over) = self.stretch(start, pause);
            let Some((number, trial)) = stop else {
                if is_over {
                    break;
                }
                lock(&self.tally)
                    .take_answered()
                    .for_each(|(input, answer)| self.parents.add(&input, &answer));
                if pause == tests + BLOCK && lock(&self.tally).monotony().is_some() {
                    self.tuning.iter_mut().for_each(Tuning::mix_values);
                }
                start = pause;
                continue;
            };
            start = number + 1;
            lock(&self.tally).forget_from(start);
            let trial = match trial.and_then(|trial| self.alone(|runner| self.confirmed(runner, trial))) {
                Ok(trial) => trial,
                // A fault on a later input takes nothing from a failure that has been found.
                Err(error) if self.best.is_some() || error.exit() == Exit::Interrupted => break,
                Err(error) => return Err(error),
            };
            if let Outcome::Overrun(scale, fault) = &trial.outcome {
                if self.tuning.as_mut().is_some_and(|tuning| tuning.lower(*scale)) {
                    (start, self.started) = (number, Instant::now());
                    lock(&self.tally).forget_from(number);
                    continue;
                }
                if self.best.is_none() && self.model.is_some_and(InputModel::is_exact) {
                    return Err(fault.clone());
                }
            }
            if self.best.is_none() && self.alone(|runner| self.seed_is_ignored(runner, &trial)) {
                self.warnings.push("the generator ignores the seed in its first argument, so --seed cannot repeat this search; --save keeps the input".into());
            }
            let Some(found) = self.record(number, trial) else { continue };
            cases.get_or_insert(lock(&self.tally).cases());
            let rank = |found: &Found| (found.failure.doubts(), found.failure.input.len());
            if self.best.as_ref().is_none_or(|best| rank(&found).0 < rank(best).0) {
                end = start + self.numbers_after(&found.failure);
            }
            self.best = self.best.take().into_iter().chain([found]).min_by_key(rank);
        }
        Ok(cases.unwrap_or(lock(&self.tally).cases()))
    }

    fn numbers_after(&self, failure: &Failure) -> u64 {
        let result = &failure.grade.result;
        match result.is_conclusive() {
            // Each further timeout costs the whole limit, and shrinking finds an endless loop sooner.
            _ if result.verdict == Verdict::Tle && can_shrink(self.judge) => 0,
            false => NUMBERS_FOR_SURER,
            true => NUMBERS_FOR_SHORTER,
        }
    }

    /// The failure to beat, once only a shorter input can.
    fn conclusive(&self) -> Option<&Failure> {
        self.best.as_ref().map(|best| &best.failure).filter(|failure| failure.grade.result.is_conclusive())
    }

    /// Tries the numbers from `start` until one needs a decision, or the stretch is over. Also says whether the search is.
    fn stretch(&self, start: u64, end: u64) -> (Option<(u64, Result<Trial<'a>>)>, bool) {
        let stretch = Mutex::new(Stretch { next: start, end, running: 0, stops: BTreeMap::new() });
        let work = |runner: &mut Runner| {
            while let Some(number) = self.claim(&stretch) {
                let stop = match self.try_number(runner, number).transpose() {
                    Some(Ok(trial)) if !trial.needs_decision() => self.record(number, trial).and(None),
                    stop => stop,
                };
                let mut stretch = lock(&stretch);
                stretch.running -= 1;
                stretch.stops.extend(stop.map(|stop| (number, stop)));
            }
        };
        match &self.runner {
            Some(runner) => work(&mut lock(runner)),
            None => self.workers.on_each(self.subject.task.rules.memory, work, || {
                let (done, total) =
                    (lock(&self.tally).cases() as usize, self.plan.cases.unwrap_or(0) as usize);
                self.workers.observer.progress(&Progress { done, total, activity: "cases tried".into() });
            }),
        }
        let mut stretch = lock(&stretch);
        (stretch.stops.pop_first(), stretch.next < end)
    }

    /// The problem's tests and the edge cases are tried however late it is. A worker that could bring the cases past
    /// the wanted number gets none, and leaves the rest to those that are still running.
    fn claim(&self, stretch: &Mutex<Stretch<'_>>) -> Option<u64> {
        let (mut stretch, tally, sources) = (lock(stretch), lock(&self.tally), &self.case_sources);
        if self.plan.is_brief && tally.is_too_slow() {
            return None;
        }
        if self.conclusive().is_none() {
            let is_late = stretch.next > sources.tests
                && self.plan.time.is_some_and(|time| self.started.elapsed() > time);
            if is_late {
                stretch.next = stretch.next.max(sources.edges.start.min(stretch.end));
            }
            let has_enough = self.plan.cases.is_some_and(|wanted| tally.cases() + stretch.running >= wanted);
            if has_enough || ((is_late || tally.has_run_dry()) && stretch.next >= sources.edges.end) {
                return None;
            }
        }
        if stretch.next >= stretch.end || !stretch.stops.is_empty() || self.workers.cancel.is_set() {
            return None;
        }
        (stretch.next, stretch.running) = (stretch.next + 1, stretch.running + 1);
        Some(stretch.next - 1)
    }

    /// Refuses a search that shows too little to be a pass, and says what one that passes leaves open.
    fn account_for_pass(&mut self) -> Result<()> {
        let (tally, problem, tests) = (lock(&self.tally), &self.judge.problem, self.case_sources.tests);
        // A library's generators are not the user's to mend, and some problems have only one input.
        let is_library = problem.has_unofficial_tests && self.judge.sources.generators == problem.generators;
        for (generator, (runs, only)) in &tally.generated {
            if let Some(only) = only.as_ref().filter(|_| *runs >= TELLING_RUNS && !is_library) {
                let what = if only.trim_ascii().is_empty() { "nothing" } else { "the same input" };
                let path = shown(&self.judge.sources.generators[*generator].path);
                return Err(Diagnostic::new(format!("the generator {path} prints {what} for every seed"))
                    .help("seed its random numbers with its first argument, and print one input to stdout"));
            }
        }
        tally.check_enough(tests, self.plan.cases)?;
        if self.plan.is_brief {
            let cut = format!("it stopped short of {BRIEF_CASES}, since each takes long");
            self.warnings.extend(tally.is_too_slow().then_some(cut));
        } else if tally.has_run_dry() {
            let cases = text::counted(tally.cases() as usize, "case");
            self.warnings.push(format!("the search ended after {cases}, since no other input came up"));
        } else if self.plan.cases.is_some_and(|wanted| wanted <= tests) {
            self.warnings.push(format!(
                "no input was drawn, since the problem's {tests} tests come first; ask for more cases"
            ));
        }
        if let Some((commonest, total)) =
            tally.monotony().filter(|_| !self.plan.is_brief || tally.cases() >= BLOCK)
        {
            self.warnings.push(format!("the reference's answers hardly vary: {commonest} of {total} are the same, so these inputs test little; write a generator that reaches the others"));
        }
        Ok(())
    }
}
