//! Turns entries into jobs, and says what each job waits for.

use std::collections::HashMap;
use std::sync::Arc;

use crate::engine::scheduler::{JobId, Scheduler};
use crate::engine::scoring::GroupIndex;
use crate::engine::{Context, Entry, Options};
use crate::model::{Input, MIB, Problem, Source, Test};

/// What a compiler usually needs.
pub const BUILD_MEMORY: u64 = 512 * MIB;

#[derive(Clone, Copy)]
pub enum Job {
    Build {
        program: usize,
    },
    /// Generates a test's input, or has the reference answer it.
    Prepare {
        problem: usize,
        test: usize,
    },
    Run {
        entry: usize,
        test: usize,
    },
    Conclude {
        entry: usize,
    },
}

pub struct PlannedProblem<'a> {
    pub problem: &'a Problem,
    pub groups: Option<GroupIndex<'a>>,
    /// The programs that are built for it, with their numbers.
    pub programs: HashMap<&'a Source, usize>,
    pub entries: usize,
    jury_builds: Vec<JobId>,
    /// For each test.
    preparations: Vec<Option<JobId>>,
}

#[derive(Default)]
pub struct Plan<'a> {
    pub jobs: Vec<Job>,
    pub programs: Vec<(&'a Source, &'a Problem)>,
    pub problems: Vec<PlannedProblem<'a>>,
    /// For each entry: its problem and its program.
    pub entries: Vec<(usize, usize)>,
    builds: Vec<JobId>,
}

/// The reference, if it has to answer this test.
pub fn answerer<'a>(problem: &'a Problem, test: &Test) -> Option<&'a Source> {
    problem.reference.as_ref().filter(|_| test.answer.is_none() && problem.needs_answers())
}

impl<'a> Plan<'a> {
    pub fn new(context: &Context<'_>, options: &Options, entries: &'a [Entry]) -> (Self, Scheduler) {
        let (mut plan, mut scheduler) = (Self::default(), Scheduler::new(context.memory_budget));
        let mut known = HashMap::new();
        for (index, entry) in entries.iter().enumerate() {
            let memory =
                options.limits.or(entry.problem.limits).or(context.settings.limits).resolve(0).memory;
            let program = plan.add_build(&mut scheduler, &entry.solution.source, &entry.problem);
            let problem = *known
                .entry(Arc::as_ptr(&entry.problem))
                .or_insert_with(|| plan.add_problem(&mut scheduler, &entry.problem, memory));
            plan.problems[problem].entries += 1;
            plan.entries.push((problem, program));
            let mut order: Vec<usize> = (0..entry.problem.tests.len()).collect();
            order.sort_by_key(|test| !entry.first.contains(&entry.problem.tests[*test].name));
            let mut runs = vec![plan.builds[program]];
            for test in order {
                let planned = &plan.problems[problem];
                let needs: Vec<JobId> = planned
                    .jury_builds
                    .iter()
                    .copied()
                    .chain(planned.preparations[test])
                    .chain([runs[0]])
                    .collect();
                runs.push(plan.add(&mut scheduler, Job::Run { entry: index, test }, &needs, memory));
            }
            plan.add(&mut scheduler, Job::Conclude { entry: index }, &runs, BUILD_MEMORY);
        }
        (plan, scheduler)
    }

    fn add(&mut self, scheduler: &mut Scheduler, job: Job, needs: &[JobId], memory: u64) -> JobId {
        self.jobs.push(job);
        scheduler.add(needs, memory)
    }

    fn add_build(&mut self, scheduler: &mut Scheduler, source: &'a Source, problem: &'a Problem) -> usize {
        let program = self.programs.len();
        self.programs.push((source, problem));
        let job = self.add(scheduler, Job::Build { program }, &[], BUILD_MEMORY);
        self.builds.push(job);
        program
    }

    fn add_problem(&mut self, scheduler: &mut Scheduler, problem: &'a Problem, memory: u64) -> usize {
        let index = self.problems.len();
        let mut programs = HashMap::new();
        let mut build = |plan: &mut Self, scheduler: &mut Scheduler, source: &'a Source| {
            let program =
                *programs.entry(source).or_insert_with(|| plan.add_build(scheduler, source, problem));
            plan.builds[program]
        };
        let jury_builds = problem.jury().map(|jury| build(self, scheduler, &jury.source)).collect();
        let mut preparations = Vec::with_capacity(problem.tests.len());
        for (number, test) in problem.tests.iter().enumerate() {
            let generator = match &test.input {
                Input::Generated { generator, .. } => Some(&**generator),
                Input::Stored(_) => None,
            };
            let needs: Vec<JobId> = generator
                .into_iter()
                .chain(answerer(problem, test))
                .map(|source| build(self, scheduler, source))
                .collect();
            let job = Job::Prepare { problem: index, test: number };
            preparations.push((!needs.is_empty()).then(|| self.add(scheduler, job, &needs, memory)));
        }
        let groups = problem.scoring.as_ref().map(|scoring| GroupIndex::new(scoring, &problem.tests));
        self.problems.push(PlannedProblem {
            problem,
            groups,
            programs,
            entries: 0,
            jury_builds,
            preparations,
        });
        index
    }
}
