//! Searches for an input that each surviving mutant fails, as `judge stress` would.
//!
//! The search goes in rounds of a fixed number of cases, so that a seed gives the same result whenever the
//! time suffices.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::trial::BuiltMutant;
use super::{Fate, Reference, Tally};
use crate::commands::Context;
use crate::commands::check::{Event, Listener};
use crate::diagnostic::Result;
use crate::exec::Runner;
use crate::judge::{Case, Judge, Part, Sources, run_generator};
use crate::model::{Exit, Test, TestResult};
use crate::mutate::Mutant;
use crate::search::{Budget, Crew, Failure, Plan, search, shrink};
use crate::workers::Workers;

/// The cases of each round. Most mutants fail within the first.
const ROUNDS: [u64; 3] = [120, 400, 1500];
const SHRINK_TIME: Duration = Duration::from_secs(5);
/// An input is shown, so it is worth shrinking even when the time is up.
const LEAST_SHRINK_TIME: Duration = Duration::from_millis(500);

pub struct Target {
    pub mutant: Mutant,
    built: Box<BuiltMutant>,
    /// How many inputs it has passed.
    passed: u64,
    /// The smallest input that it is known to fail.
    pub failure: Option<Vec<u8>>,
}

pub struct MutantSearch<'a> {
    workers: &'a Workers,
    /// The problem's own, without the generators that a seed alone cannot run.
    pub judge: Arc<Judge>,
    reference: &'a Reference,
    seed: u64,
    deadline: Instant,
    /// Has the arguments and the comparison of a new input.
    new_test: Test,
    /// Of the tests that earn no points. No mutant has been tried on them.
    spare_inputs: Vec<Vec<u8>>,
    pub targets: Vec<Target>,
    pub warnings: BTreeSet<String>,
    /// The first failure of one of the problem's own programs.
    pub fault: Option<String>,
}

impl<'a> MutantSearch<'a> {
    pub fn new(
        context: &'a Context,
        judge: &Judge,
        reference: &'a Reference,
        seed: u64,
        deadline: Instant,
    ) -> Result<Self> {
        let (workers, mut generators) = (&context.workers, Vec::new());
        for source in &judge.sources.generators {
            let runner = &mut *workers.runner();
            let generator = judge.program(runner, source)?;
            if !judge.problem.lists_generator(source)
                || run_generator(runner, &generator, &["1".into()]).is_ok()
            {
                generators.push(source.clone());
            }
        }
        let judge = context.judge_with(&judge.problem, Sources { generators, ..judge.sources.clone() });
        judge.prepare(workers, &[Part::Reference, Part::Jury, Part::Generators, Part::Validators])?;
        let new_test = judge.problem.new_test("counterexample");
        let spare = judge.problem.tests.iter().filter(|test| !judge.problem.earns_points(&test.name));
        let read = |test| judge.read(&judge.input(&mut workers.runner(), test)?);
        Ok(Self {
            spare_inputs: spare.map(read).collect::<Result<_>>()?,
            workers,
            judge,
            reference,
            seed,
            deadline,
            new_test,
            targets: Vec::new(),
            warnings: BTreeSet::new(),
            fault: None,
        })
    }

    /// Gives mutants that passed the tests their first round.
    pub fn add(
        &mut self,
        mut passing: Vec<(Mutant, Box<BuiltMutant>)>,
        listener: &mut dyn Listener,
    ) -> Result<()> {
        let first = self.targets.len();
        passing.sort_by_key(|(mutant, _)| (mutant.line, mutant.column, mutant.edit.clone()));
        for (mutant, mut built) in passing {
            built.task.judge = self.judge.clone();
            self.targets.push(Target { mutant, built, passed: 0, failure: None });
        }
        self.round(0, first, listener)
    }

    pub fn deepen(&mut self, listener: &mut dyn Listener) -> Result<()> {
        (1..ROUNDS.len()).try_for_each(|round| self.round(round, 0, listener))
    }

    /// Counts the mutants, and tells of those that no input told apart.
    pub fn conclude(&mut self, tally: &mut Tally, listener: &mut dyn Listener) {
        for target in &self.targets {
            let (count, fate) = match (&target.failure, target.passed) {
                (Some(_), _) => (&mut tally.missed, None),
                (None, 0) => (&mut tally.not_searched, Some(Fate::NotSearched)),
                (None, passed) => (&mut tally.harmless, Some(Fate::PerhapsHarmless(passed))),
            };
            *count += 1;
            if let Some(fate) = fate {
                listener.hear(Event::Survivor(&self.reference.survivor(&target.mutant, fate)));
            }
        }
        if !self.judge.inputs().can_be_made() && tally.not_searched > 0 {
            self.warnings.insert("there is no input.spec or generator, so no inputs were searched".into());
        } else if tally.not_searched + tally.not_tried > 0 && !self.workers.cancel.is_set() {
            self.warnings.insert("the time ran out before every mutant was tried; --time allows more".into());
        }
    }

    /// How the mutant fails on this input, if it surely does.
    pub fn failure_on(&self, runner: &mut Runner, target: &Target, input: &[u8]) -> Option<Failure> {
        let subject = target.built.subject();
        let failure = subject
            .attempt(runner, &mut Case::new(&self.new_test, input.to_vec()), &subject.task.rules)
            .ok()??;
        (!failure.grade.is_near_timeout()).then_some(failure)
    }

    fn round(&mut self, round: usize, first: usize, listener: &mut dyn Listener) -> Result<()> {
        let open: Vec<usize> =
            (first..self.targets.len()).filter(|id| self.targets[*id].failure.is_none()).collect();
        for (done, id) in open.iter().enumerate() {
            let left = self.deadline.saturating_duration_since(Instant::now());
            if left.is_zero() || self.workers.cancel.is_set() || !self.judge.inputs().can_be_made() {
                break;
            }
            // Most searches end early, so one may take more than its even share.
            let share = left / (open.len() - done).div_ceil(2) as u32;
            let failure = match self.find(*id, round, share) {
                Err(error) if error.exit() == Exit::Interrupted => break,
                found => found?,
            };
            if let Some(failure) = failure {
                let result = self.shrunk(*id, failure);
                let survivor =
                    self.reference.survivor(&self.targets[*id].mutant, Fate::Missed(result.into()));
                listener.hear(Event::Survivor(&survivor));
            }
        }
        Ok(())
    }

    /// The inputs that other mutants fail come first: they cost one run each, and make for fewer tests.
    fn find(&mut self, id: usize, round: usize, time: Duration) -> Result<Option<Failure>> {
        let known: BTreeSet<&Vec<u8>> =
            self.targets.iter().filter_map(|other| other.failure.as_ref()).collect();
        let target = &self.targets[id];
        let spare = if round == 0 { &self.spare_inputs[..] } else { &[] };
        let found = known
            .into_iter()
            .chain(spare)
            .find_map(|input| self.failure_on(&mut self.workers.runner(), target, input));
        if found.is_some() {
            return Ok(found);
        }
        let plan = Plan {
            seed: self.seed.wrapping_add(round as u64),
            cases: Some(ROUNDS[round]),
            time: Some(time),
            max_size: None,
            max_value: None,
            uses_spec: true,
            uses_tests: false,
            is_brief: false,
        };
        let searched = match search(Crew::All(self.workers), target.built.subject(), &plan) {
            // The reference or the checker broke on some input. The other mutants may still be told apart.
            Err(error) if error.exit() == Exit::JudgeError => {
                self.fault.get_or_insert(error.to_string());
                return Ok(None);
            }
            Err(error) if error.exit() == Exit::BadInput => {
                self.warnings.insert(error.summary());
                return Ok(None);
            }
            searched => searched?,
        };
        self.warnings.extend(searched.warnings);
        self.targets[id].passed += searched.cases;
        // A failure in doubt shows no gap in the tests.
        Ok(searched.found.map(|found| found.failure).filter(|failure| failure.doubts() == 0))
    }

    /// Keeps the smallest input, and gives the mutant's result on it.
    fn shrunk(&mut self, id: usize, failure: Failure) -> TestResult {
        let time =
            self.deadline.saturating_duration_since(Instant::now()).clamp(LEAST_SHRINK_TIME, SHRINK_TIME);
        let subject = self.targets[id].built.subject();
        let failure = shrink(self.workers, &mut self.workers.runner(), subject, failure, Budget::of(time));
        let result = failure.shown(&mut self.workers.runner(), subject, &self.new_test.name, false).result;
        self.targets[id].failure = Some(failure.input);
        result
    }
}
