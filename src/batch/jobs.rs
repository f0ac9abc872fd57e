//! What each kind of job does.

use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};

use super::large::{self, Stage, Tried};
use super::plan::{Job, JobPlan};
use super::record::Record;
use super::skipping::Skipping;
use super::smallest;
use super::{Judged, Options, StopAt, conclude, search};
use crate::diagnostic::{Diagnostic, IoContext, Result, slashed};
use crate::exec::Runner;
use crate::explain::{self, Attempt, Explanation, Shown};
use crate::inputs::{CASES, Profile};
use crate::judge::{Case, Grade, Part, Task};
use crate::model::{EarlyFailure, Exit, Progress, RunError, SolutionResult, Test, TestResult, Verdict};
use crate::search::Subject;
use crate::toolchain::{Built, Mode};
use crate::weigh::{Maker, weigh};
use crate::workers::{JobEnd, Workers, lock};

pub struct Batch<'a> {
    workers: &'a Workers,
    options: &'a Options,
    tasks: &'a [Task],
    plan: &'a JobPlan<'a>,
    cases: Vec<OnceLock<Result<Case<'a>>>>,
    records: Vec<Mutex<Record<'a>>>,
    /// For each judge, its tasks that are not concluded yet.
    tasks_left: Vec<AtomicUsize>,
    tests_done: AtomicUsize,
}

impl<'a> Batch<'a> {
    pub fn new(workers: &'a Workers, options: &'a Options, tasks: &'a [Task], plan: &'a JobPlan<'a>) -> Self {
        let mut tasks_left = vec![0; tasks.len()];
        plan.judge_of_task.iter().for_each(|problem| tasks_left[*problem] += 1);
        let mut batch = Self {
            workers,
            options,
            tasks,
            plan,
            cases: (0..plan.case_count()).map(|_| OnceLock::new()).collect(),
            records: Vec::new(),
            tasks_left: tasks_left.into_iter().map(AtomicUsize::new).collect(),
            tests_done: AtomicUsize::new(0),
        };
        let record =
            |index: usize| Mutex::new(Record::new(tasks[index].tests().len(), batch.skipping(index)));
        batch.records = (0..tasks.len()).map(record).collect();
        batch
    }

    pub fn take_result(&self, task: usize) -> Option<Judged> {
        lock(self.records.get(task)?).judged.take()
    }

    /// `current` is the first task that has no result yet.
    pub fn progress(&self, current: usize) -> Progress {
        let activity = self.tasks.get(current).map(|task| {
            let record = lock(&self.records[current]);
            match record.first_failure.as_ref().and_then(|(test, _)| record.results.get(*test)?.as_ref()) {
                Some(failure) => format!("{}  {} on {}", task.path, failure.verdict, failure.name),
                None if record.is_concluding => format!("{}  looking into the result", task.path),
                None if record.built.is_none() => format!("building {}", task.path),
                None if record.results.iter().all(Option::is_some)
                    && task.is_searched
                    && record.search.is_none() =>
                {
                    format!("{}  searching", task.path)
                }
                None if record.results.iter().all(Option::is_some) && !task.large_profiles().is_empty() => {
                    format!("{}  large tests", task.path)
                }
                None => task.path.clone(),
            }
        });
        Progress {
            done: self.tests_done.load(Ordering::Relaxed),
            total: self.tasks.iter().map(|task| task.tests().len()).sum(),
            activity: activity.unwrap_or_default(),
        }
    }

    /// The task's first failure, once no earlier test can take its place, while later tests are still being made.
    pub fn early_failure(&self, index: usize) -> Option<EarlyFailure> {
        let (task, record) = (self.tasks.get(index)?, lock(self.records.get(index)?));
        let (first, explanation) = record.first_failure.as_ref()?;
        let (before, after) = record.results.split_at_checked(*first)?;
        let is_settled = before.iter().all(Option::is_some) && record.has_failed_surely();
        let is_to_make = |(test, result): (&Test, &Option<TestResult>)| {
            result.is_none() && !task.judge.makers_of(test).is_empty()
        };
        let is_waiting = task.tests()[*first..].iter().zip(after).any(is_to_make);
        let is_unexpected = task.solution.expectation.verdicts == [Verdict::Ac];
        if !(is_settled && is_waiting && is_unexpected) {
            return None;
        }
        let test = after.first()?.as_ref()?;
        Some(EarlyFailure { path: task.path.clone(), test: test.clone(), notes: explanation.notes.clone() })
    }

    pub fn perform(&self, runner: &mut Runner, job: Job<'a>, is_alone: bool) -> JobEnd {
        match job {
            _ if self.workers.cancel.is_set() => {}
            Job::BuildSolution { task } => {
                let built = self.tasks[task].build(runner, Mode::Plain);
                lock(&self.records[task]).built = Some(built);
            }
            // The judge keeps a failure, and gives it to each test that needs the program.
            Job::BuildProgram { judge, source } => drop(judge.program(runner, source)),
            Job::MakeCase { judge, test, case } => drop(self.cases[case].set(judge.case(runner, test))),
            Job::Grade { task, test, case } => return self.grade(runner, task, test, case, is_alone),
            Job::PrepareLarge { task } => self.prepare_large(runner, task),
            Job::Search { task } => self.search(runner, task),
            Job::MakeLarge { task } => self.make_large(runner, task),
            Job::StartLarge { task } => self.start_large(runner, task),
            Job::GradeLarge { task, slot } => return self.grade_large(runner, task, slot, is_alone),
            Job::Conclude { task } => self.conclude(runner, task),
        }
        JobEnd::Done
    }

    fn skipping(&self, task: usize) -> Skipping<'a> {
        let needs_every_test = self.tasks[task].solution.expectation.runs_every_test;
        let stop_at = match self.options.stop_at {
            StopAt::Timeout if needs_every_test => StopAt::Nothing,
            stop_at => stop_at,
        };
        Skipping::new(self.plan.groups[task].as_ref(), stop_at)
    }

    fn grade(
        &self,
        runner: &mut Runner,
        index: usize,
        number: usize,
        made: Option<usize>,
        is_alone: bool,
    ) -> JobEnd {
        let program = lock(&self.records[index]).program_for(number);
        if let Some(program) = program {
            let (task, test) = (&self.tasks[index], &self.tasks[index].tests()[number]);
            let case = match made.and_then(|case| self.cases[case].get()) {
                Some(case) => case.clone(),
                None => task.judge.case(runner, test),
            };
            let graded =
                case.and_then(|case| Ok((task.judge.grade(runner, &program, &case, &task.rules)?, case)));
            let kept = match graded {
                Ok((grade, _)) if grade.is_near_timeout() && !is_alone => return JobEnd::RepeatAlone,
                Ok((grade, case)) => self.keep(
                    runner,
                    index,
                    number,
                    Attempt { task, program: &program, case: &case, grade: &grade },
                ),
                Err(error) => Err(error),
            };
            match kept {
                Ok(()) => {}
                Err(error) if error.exit() == Exit::JudgeError => {
                    let result = TestResult::without_run(&test.name, Verdict::Je, error.to_string());
                    lock(&self.records[index]).add(number, result, Explanation::default());
                }
                Err(error) => lock(&self.records[index]).refuse(number, error),
            }
        }
        self.tests_done.fetch_add(1, Ordering::Relaxed);
        JobEnd::Done
    }

    /// Records the grade, with whatever must be drawn from the output before that is dropped.
    fn keep(&self, runner: &mut Runner, task: usize, test: usize, attempt: Attempt<'_>) -> Result<()> {
        if let Some(dir) = &self.options.keep_output {
            keep_output(dir, &attempt.task.path, attempt.grade)?;
        }
        let (mut result, mut explanation) = (attempt.grade.result.clone(), Explanation::default());
        if self.options.weighs {
            result = weigh(runner, attempt, Maker::Test)
                .unwrap_or_else(|reason| TestResult::without_run(&result.name, Verdict::Skipped, reason));
        }
        let shows_stderr = self.options.show_stderr && attempt.grade.run.stderr.size() > 0;
        if result.verdict != Verdict::Ac || self.options.show_output || shows_stderr {
            let record = lock(&self.records[task]);
            let (is_first, has_room) =
                (record.would_be_first_failure(test, &result), record.has_room_for_evidence(test));
            drop(record);
            if is_first || has_room {
                // The grade stands even if it cannot be explained.
                result.evidence = explain::evidence(attempt).ok().map(Box::new);
            }
            if is_first && result.verdict.is_failure() {
                explanation = explain::of_failure(attempt).unwrap_or_default();
            }
        }
        lock(&self.records[task]).add(test, result, explanation);
        Ok(())
    }

    fn runs_all(&self) -> bool {
        self.options.stop_at == StopAt::Nothing
    }

    fn are_derived_tests_due(&self, task: usize) -> bool {
        let record = lock(&self.records[task]);
        let found = record.search.as_ref().and_then(search::Finding::failure);
        let has_failed =
            record.has_failed_surely() || found.is_some_and(|found| found.result.is_conclusive());
        record.program().is_some() && record.error().is_none() && (!has_failed || self.runs_all())
    }

    fn prepare_large(&self, runner: &mut Runner, task: usize) {
        let judge = &self.tasks[task].judge;
        if self.are_derived_tests_due(task) {
            let sources =
                [Part::Validators, Part::Reference].into_iter().flat_map(|part| judge.sources_of(part));
            sources.for_each(|source| drop(judge.program(runner, source)));
        }
    }

    fn search(&self, runner: &mut Runner, task: usize) {
        let program = lock(&self.records[task]).program();
        if let Some(program) = program.filter(|_| self.are_derived_tests_due(task)) {
            let subject = Subject { task: &self.tasks[task], program: &program };
            let finding = search::run(self.workers, runner, subject, self.options.explain);
            lock(&self.records[task]).search = Some(finding);
        }
    }

    fn make_large(&self, runner: &mut Runner, index: usize) {
        let task = &self.tasks[index];
        for profile in task.large_profiles() {
            if lock(&self.records[index]).search.is_none() && self.are_derived_tests_due(index) {
                task.judge.inputs().distinct_large_test(runner, *profile);
            }
        }
    }

    /// A test of many cases is cut down to the one that fails.
    fn failing_case(&self, runner: &mut Runner, subject: Subject<'_>, mut case: Case<'_>) -> Option<Shown> {
        let task = subject.task;
        let model = task.is_searched.then(|| task.judge.inputs().model(runner).ok())??;
        let cases = *model.spec.greatest(&task.judge.read(&case.input).ok()?).get(CASES)?;
        let failure = (cases > 1).then(|| subject.attempt(runner, &mut case, &task.rules).ok()?)??;
        let failure = subject.weighed(runner, failure, Maker::Test).ok()?;
        smallest::shrunk(self.workers, runner, subject, failure)
    }

    fn start_large(&self, runner: &mut Runner, task: usize) {
        if self.are_derived_tests_due(task) {
            let stage = Stage::start(runner, &self.tasks[task]);
            lock(&self.records[task]).large = stage;
        }
    }

    fn grade_large(&self, runner: &mut Runner, index: usize, slot: usize, is_alone: bool) -> JobEnd {
        let (task, record) = (&self.tasks[index], lock(&self.records[index]));
        let (Some(program), true) = (record.program(), record.large.wants(slot, self.runs_all())) else {
            return JobEnd::Done;
        };
        drop(record);
        match large::try_test(
            self.workers,
            runner,
            Subject { task, program: &program },
            task.large_profiles()[slot],
            self.options,
            is_alone,
        ) {
            Tried::Done(trial) => lock(&self.records[index]).large.record(slot, *trial),
            Tried::Needless => {}
            Tried::RepeatAlone => return JobEnd::RepeatAlone,
        }
        JobEnd::Done
    }

    fn conclude(&self, runner: &mut Runner, index: usize) {
        let task = &self.tasks[index];
        let judged = self
            .result_of(runner, index)
            .map_err(|error| RunError { owner: task.owner(), ..error.about(task.path.clone()) });
        if !self.workers.cancel.is_set() {
            lock(&self.records[index]).judged = Some(judged);
        }
        if self.tasks_left[self.plan.judge_of_task[index]].fetch_sub(1, Ordering::AcqRel) == 1 {
            task.judge.release();
        }
    }

    fn result_of(&self, runner: &mut Runner, index: usize) -> Result<SolutionResult> {
        let task = &self.tasks[index];
        let mut record = lock(&self.records[index]);
        record.is_concluding = true;
        let (built, results) = (record.built.take(), std::mem::take(&mut record.results));
        let (error, first_failure) = (record.error(), record.first_failure.take());
        let (stage, searched) = (std::mem::take(&mut record.large), record.search.take());
        drop(record);
        error.map_or(Ok(()), Err)?;
        let program = match built.unwrap_or_else(|| Err(Diagnostic::interrupted())) {
            Ok(Built::Ready(program)) => program,
            Ok(Built::Failed(mut error)) => {
                if self.options.explain && !task.solution.expectation.verdicts.contains(&Verdict::Ce) {
                    error.notes.extend(explain::other_standard(runner, task, &error));
                }
                return Ok(conclude::not_compiled(task, error));
            }
            Err(error) if error.exit() == Exit::JudgeError => {
                return Ok(conclude::not_run(task, Verdict::Je, error.to_string()));
            }
            Err(error) => return Err(error),
        };
        let found = searched.as_ref().and_then(search::Finding::failure);
        let derived =
            found.map(|found| found.result.clone()).into_iter().chain(stage.results(self.runs_all()));
        let has_passed_search = task.judge.can_answer()
            && matches!(&searched, Some(search::Finding::Nothing(tried)) if tried.cases > 0);
        let mut result =
            conclude::from_tests(task, results, self.skipping(index), derived.collect(), has_passed_search);
        let is_reported = |(test, _): &(usize, _)| result.failures().next() == result.tests.get(*test);
        if let Some((test, mut explanation)) = first_failure.filter(is_reported) {
            let verdict = result.tests[test].verdict;
            if self.options.explain
                && !result.passed
                && verdict != Verdict::Je
                && let Ok(case) = task.judge.case(runner, &task.tests()[test])
            {
                explanation.deepen(runner, task, &case, verdict, Some(Profile::RANDOM));
                if let Some(alone) = self.failing_case(runner, Subject { task, program: &program }, case) {
                    explanation.notes.extend(alone.explanation.notes.last().cloned());
                    (result.tests[test].message, result.tests[test].evidence) =
                        (alone.result.message, alone.result.evidence);
                }
            }
            result.notes.splice(..0, explanation.notes);
            result.location = explanation.location;
        }
        match searched {
            Some(search::Finding::Nothing(tried)) => result.search = Some(tried),
            Some(search::Finding::Failure(found)) if result.failures().next() == Some(&found.result) => {
                result.notes.splice(..0, found.explanation.notes);
                result.location = found.explanation.location;
            }
            _ => {}
        }
        large::conclude(runner, task, &stage, self.runs_all(), self.options.explain, &mut result);
        result.notes.extend(program.notes.iter().cloned());
        Ok(result)
    }
}

/// As `DIR/SOLUTION/TEST.out`, with `TEST.err` if there is any.
pub fn keep_output(dir: &Path, solution: &str, grade: &Grade) -> Result<()> {
    let inside = |name: &str| {
        let parts = Path::new(name).components().filter(|part| matches!(part, Component::Normal(_)));
        slashed(&parts.collect::<PathBuf>())
    };
    for (extension, capture) in [("out", &grade.run.stdout), ("err", &grade.run.stderr)] {
        let path = dir.join(inside(solution)).join(format!("{}.{extension}", inside(&grade.result.name)));
        if extension == "out" || capture.size() > 0 {
            std::fs::create_dir_all(path.parent().unwrap_or(dir))
                .and_then(|()| capture.save_as(&path))
                .cannot("write", &path)?;
        }
    }
    Ok(())
}
