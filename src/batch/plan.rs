//! Turns tasks into jobs, and says what each job waits for.

use std::collections::HashMap;
use std::sync::Arc;

use super::groups::GroupIndex;
use crate::judge::{Judge, Part, Task};
use crate::model::{Input, Source, Test};
use crate::workers::{BUILD_MEMORY, JobId, Scheduler};

#[derive(Clone, Copy)]
pub enum Job<'a> {
    BuildSolution {
        task: usize,
    },
    /// Builds one of a problem's own programs, ahead of the jobs that would otherwise wait for it.
    BuildProgram {
        judge: &'a Judge,
        source: &'a Source,
    },
    /// Generates a test's input, or has the reference answer it. `case` numbers the results of these jobs.
    MakeCase {
        judge: &'a Judge,
        test: &'a Test,
        case: usize,
    },
    /// `case` is `None` for a test whose data is stored.
    Grade {
        task: usize,
        test: usize,
        case: Option<usize>,
    },
    /// Builds the validators and the reference for the derived tests on a worker that would be idle, unless a test has failed.
    PrepareLarge {
        task: usize,
    },
    /// Searches small inputs, if the solution has passed its tests.
    Search {
        task: usize,
    },
    /// Makes large tests on a worker that would be idle during the search.
    MakeLarge {
        task: usize,
    },
    /// Finds the spec for the large tests, if the solution has passed the others.
    StartLarge {
        task: usize,
    },
    /// Makes and grades the large test at this place among the task's profiles.
    GradeLarge {
        task: usize,
        slot: usize,
    },
    Conclude {
        task: usize,
    },
}

#[derive(Default)]
pub struct JobPlan<'a> {
    pub jobs: Vec<Job<'a>>,
    /// For each task, the number of its judge. Tasks of one judge share its builds and cases.
    pub judge_of_task: Vec<usize>,
    /// For each task, if it gets a score.
    pub groups: Vec<Option<GroupIndex<'a>>>,
    builds: HashMap<(usize, &'a Source), JobId>,
    /// The job that makes each case, and the case's number.
    cases: HashMap<(usize, &'a str, &'a Input), (JobId, usize)>,
}

impl<'a> JobPlan<'a> {
    pub fn new(tasks: &'a [Task], memory_budget: u64) -> (Self, Scheduler) {
        let (mut plan, mut scheduler) = (Self::default(), Scheduler::new(memory_budget));
        let mut problems = HashMap::new();
        for (index, task) in tasks.iter().enumerate() {
            let count = problems.len();
            plan.judge_of_task.push(*problems.entry(Arc::as_ptr(&task.judge)).or_insert(count));
            plan.groups.push(task.scoring().map(|scoring| GroupIndex::new(scoring, task.tests())));
            plan.add_task(&mut scheduler, index, task);
        }
        (plan, scheduler)
    }

    pub fn case_count(&self) -> usize {
        self.cases.len()
    }

    fn add_task(&mut self, scheduler: &mut Scheduler, index: usize, task: &'a Task) {
        let (problem, tests) = (self.judge_of_task[index], task.tests());
        let solution = self.add(scheduler, Job::BuildSolution { task: index }, &[], BUILD_MEMORY);
        let mut builds = self.add_builds(scheduler, problem, &task.judge, task.judge.sources_of(Part::Jury));
        builds.push(solution);

        let mut order: Vec<usize> = (0..tests.len()).collect();
        order.sort_by_key(|test| !task.first.contains(&tests[*test].name));
        let mut before_conclusion = vec![solution];
        let add_grade = |plan: &mut Self, scheduler: &mut Scheduler, test: &usize| {
            let (making, case) = plan.add_case(scheduler, problem, task, &tests[*test]).unzip();
            let needs: Vec<JobId> = builds.iter().copied().chain(making).collect();
            plan.add(scheduler, Job::Grade { task: index, test: *test, case }, &needs, task.rules.memory)
        };
        // Jobs start in this order, so a sample is graded before the programs that make later tests are built.
        let is_stored = |test: &&usize| tests[**test].stored_input().is_some();
        let (stored, rest) = order.split_at(order.iter().take_while(is_stored).count());
        before_conclusion.extend(stored.iter().map(|test| add_grade(self, scheduler, test)));
        if task.is_searched || !task.large_profiles().is_empty() {
            // A validator is the slowest to build, so it waits only for the first of those.
            let first = &before_conclusion[..before_conclusion.len().min(2)];
            let prepared = self.add(scheduler, Job::PrepareLarge { task: index }, first, BUILD_MEMORY);
            before_conclusion.push(prepared);
        }
        before_conclusion.extend(rest.iter().map(|test| add_grade(self, scheduler, test)));
        // A failure on a derived test leads to builds.
        let memory = task.rules.memory.max(BUILD_MEMORY);
        if task.is_searched {
            let search = self.add(scheduler, Job::Search { task: index }, &before_conclusion, memory);
            let made = self.add(scheduler, Job::MakeLarge { task: index }, &before_conclusion, memory);
            before_conclusion.extend([search, made]);
        }
        if !task.large_profiles().is_empty() {
            let start =
                self.add(scheduler, Job::StartLarge { task: index }, &before_conclusion, BUILD_MEMORY);
            for slot in 0..task.large_profiles().len() {
                before_conclusion.push(self.add(
                    scheduler,
                    Job::GradeLarge { task: index, slot },
                    &[start],
                    memory,
                ));
            }
        }
        self.add(scheduler, Job::Conclude { task: index }, &before_conclusion, BUILD_MEMORY);
    }

    fn add_builds(
        &mut self,
        scheduler: &mut Scheduler,
        problem: usize,
        judge: &'a Judge,
        sources: Vec<&'a Source>,
    ) -> Vec<JobId> {
        let mut jobs = Vec::new();
        for source in sources {
            let known = self.builds.get(&(problem, source)).copied();
            let job = known.unwrap_or_else(|| {
                self.add(scheduler, Job::BuildProgram { judge, source }, &[], BUILD_MEMORY)
            });
            self.builds.insert((problem, source), job);
            jobs.push(job);
        }
        jobs
    }

    fn add_case(
        &mut self,
        scheduler: &mut Scheduler,
        problem: usize,
        task: &'a Task,
        test: &'a Test,
    ) -> Option<(JobId, usize)> {
        let (judge, makers) = (&*task.judge, task.judge.makers_of(test));
        if makers.is_empty() {
            return None;
        }
        let key = (problem, test.name.as_str(), &test.input);
        if !self.cases.contains_key(&key) {
            let (needs, case) = (self.add_builds(scheduler, problem, judge, makers), self.cases.len());
            let job = self.add(scheduler, Job::MakeCase { judge, test, case }, &needs, task.rules.memory);
            self.cases.insert(key, (job, case));
        }
        Some(self.cases[&key])
    }

    fn add(&mut self, scheduler: &mut Scheduler, job: Job<'a>, needs: &[JobId], memory: u64) -> JobId {
        self.jobs.push(job);
        scheduler.add(needs, memory)
    }
}
