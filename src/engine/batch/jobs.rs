//! What each kind of job does, and what the jobs leave for each other.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use super::plan::{Job, Plan, answerer};
use crate::cache::{self, Key};
use crate::diagnostic::{Diagnostic, IoContext, Result};
use crate::engine::conclude::{self, Header};
use crate::engine::making::{cached, generate, reference_answer};
use crate::engine::skipping::Skipping;
use crate::engine::{
    Case, Context, Detail, Entry, Failure, Judged, Options, Panel, StopAt, Trial, explain, lock, required,
    scoring,
};
use crate::exec::Runner;
use crate::files;
use crate::model::{Data, Exit, Input, Limits, Progress, SolutionResult, Source, TestResult, Verdict};
use crate::toolchain::{Built, Mode, Program, language_of};

/// A solution keeps evidence for this many tests, the earliest; the others keep their message.
const MAX_EVIDENCE: usize = 50;

struct Prepared {
    input: Data,
    answer: Option<Data>,
    _entries: Vec<cache::Entry>,
}

/// What is known so far about one entry.
struct Record<'a> {
    results: Vec<Option<TestResult>>,
    skipping: Skipping<'a>,
    with_evidence: BTreeSet<usize>,
    first_failure: Option<usize>,
    /// Keeps the entry from being judged at all.
    error: Option<Diagnostic>,
    judged: Option<Judged>,
}

pub struct Work<'a> {
    context: &'a Context<'a>,
    options: &'a Options,
    entries: &'a [Entry],
    plan: &'a Plan<'a>,
    /// Emptied once no entry needs them, because each holds a descriptor.
    programs: Vec<Mutex<Option<Result<Built>>>>,
    prepared: Vec<Vec<OnceLock<Result<Prepared>>>>,
    entries_left: Vec<AtomicUsize>,
    records: Vec<Mutex<Record<'a>>>,
    tests_done: AtomicUsize,
}

impl<'a> Work<'a> {
    pub fn new(
        context: &'a Context<'a>,
        options: &'a Options,
        entries: &'a [Entry],
        plan: &'a Plan<'a>,
    ) -> Self {
        let mut work = Self {
            context,
            options,
            entries,
            plan,
            programs: plan.programs.iter().map(|_| Mutex::default()).collect(),
            prepared: plan
                .problems
                .iter()
                .map(|planned| planned.problem.tests.iter().map(|_| OnceLock::new()).collect())
                .collect(),
            entries_left: plan.problems.iter().map(|planned| planned.entries.into()).collect(),
            records: Vec::new(),
            tests_done: AtomicUsize::new(0),
        };
        let record = |(index, entry): (usize, &Entry)| Record {
            results: vec![None; entry.problem.tests.len()],
            skipping: work.skipping(index),
            with_evidence: BTreeSet::new(),
            first_failure: None,
            error: None,
            judged: None,
        };
        work.records = entries.iter().enumerate().map(record).map(Mutex::new).collect();
        work
    }

    pub fn take_result(&self, entry: usize) -> Option<Judged> {
        lock(self.records.get(entry)?).judged.take()
    }

    /// `current` is the first entry that has no result yet.
    pub fn progress(&self, current: usize) -> Progress {
        let activity = self.entries.get(current).map(|entry| {
            let record = lock(&self.records[current]);
            match record.first_failure.and_then(|test| record.results.get(test)?.as_ref()) {
                Some(failure) => format!("{}  {} on {}", entry.path, failure.verdict, failure.name),
                None if lock(&self.programs[self.plan.entries[current].1]).is_none() => {
                    format!("building {}", entry.path)
                }
                None => entry.path.clone(),
            }
        });
        let total = self.entries.iter().map(|entry| entry.problem.tests.len()).sum();
        Progress {
            done: self.tests_done.load(Ordering::Relaxed),
            total,
            activity: activity.unwrap_or_default(),
        }
    }

    /// False asks for the job to be run again, alone.
    pub fn perform(&self, job: Job, is_alone: bool, runner: &mut Runner) -> bool {
        match job {
            _ if self.context.cancel.is_set() => {}
            Job::Build { program } => {
                let (source, problem) = self.plan.programs[program];
                let built = self.context.builder.build(source, &problem.secrets, Mode::Plain, runner);
                *lock(&self.programs[program]) = Some(built);
            }
            Job::Prepare { problem, test } => {
                drop(self.prepared[problem][test].set(self.prepare(problem, test, runner)))
            }
            Job::Run { entry, test } => return self.run(entry, test, is_alone, runner),
            Job::Conclude { entry } => self.conclude(entry, runner),
        }
        true
    }

    fn skipping(&self, entry: usize) -> Skipping<'a> {
        let runs_all = self.entries[entry].solution.expectation.runs_every_test;
        let stop_at = if runs_all && self.options.stop_at == StopAt::Timeout {
            StopAt::Nothing
        } else {
            self.options.stop_at
        };
        Skipping::new(self.plan.problems[self.plan.entries[entry].0].groups.as_ref(), stop_at)
    }

    fn built(&self, program: usize) -> Result<Built> {
        lock(&self.programs[program]).clone().unwrap_or_else(|| Err(Diagnostic::interrupted()))
    }

    fn tool(&self, problem: usize, source: &Source) -> Result<Arc<Program>> {
        required(&self.built(self.plan.problems[problem].programs[source])?, source)
    }

    fn panel(&self, problem: usize) -> Result<Panel<'a>> {
        let planned = self.plan.problems[problem].problem;
        let programs = planned.jury().map(|jury| self.tool(problem, &jury.source)).collect::<Result<_>>()?;
        Ok(Panel::new(planned, programs, self.options))
    }

    fn case(&self, problem: usize, number: usize) -> Result<Case<'a>> {
        let test = &self.plan.problems[problem].problem.tests[number];
        match (self.prepared[problem][number].get(), test.stored_input()) {
            (Some(Ok(prepared)), _) => {
                Ok(Case { test, input: prepared.input.clone(), answer: prepared.answer.clone() })
            }
            (Some(Err(error)), _) => Err(error.clone()),
            (None, Some(input)) if !self.context.cancel.is_set() => {
                Ok(Case { test, input: input.clone(), answer: test.answer.clone() })
            }
            (None, _) => Err(Diagnostic::interrupted()),
        }
    }

    fn limits(&self, panel: &Panel<'_>, program: &Program, case: &Case<'_>) -> Limits {
        self.options.limits(
            panel.problem,
            self.context.settings,
            &program.language,
            case.answer.as_ref().map_or(0, files::size),
        )
    }

    fn prepare(&self, index: usize, number: usize, runner: &mut Runner) -> Result<Prepared> {
        let problem = self.plan.problems[index].problem;
        let test = &problem.tests[number];
        let (input, input_entry) = match &test.input {
            Input::Stored(data) => (data.clone(), None),
            Input::Generated { generator, args } => {
                let generator = self.tool(index, generator)?;
                cached(self.context.cache, &Key::new("input").with(&generator.id).with_all(args), || {
                    generate(runner, &generator, args)
                })?
            }
        };
        let mut prepared =
            Prepared { input, answer: test.answer.clone(), _entries: Vec::from_iter(input_entry) };
        if let Some(reference) = answerer(problem, test) {
            let reference = self.tool(index, reference)?;
            // The reference uses the problem's own files, whatever the flags say of the solution.
            let panel = Panel::new(problem, Vec::new(), &Options::default());
            let case = Case { test, input: prepared.input.clone(), answer: None };
            let how = format!("{:?} {} {:?}", problem.files, problem.raw_inputs, test.args);
            let key = Key::new("answer")
                .with(&reference.id)
                .with(cache::digest(files::open(&case.input)?)?)
                .with(how);
            let limits = self.limits(&panel, &reference, &case);
            let (answer, entry) = cached(self.context.cache, &key, || {
                reference_answer(runner, &panel, &reference, &case, limits)
            })?;
            prepared.answer = Some(answer);
            prepared._entries.extend(entry);
        }
        Ok(prepared)
    }

    fn run(&self, entry: usize, test: usize, is_alone: bool, runner: &mut Runner) -> bool {
        let is_wanted = {
            let record = lock(&self.records[entry]);
            record.error.is_none() && !record.skipping.skips(test)
        };
        if is_wanted && let Ok(Built::Ready(program)) = self.built(self.plan.entries[entry].1) {
            match self.try_test(entry, test, &program, is_alone, runner) {
                Ok(None) => return false,
                Ok(Some(result)) => lock(&self.records[entry]).add(test, result),
                Err(error) if error.exit() == Exit::JudgeError => {
                    let name = &self.entries[entry].problem.tests[test].name;
                    lock(&self.records[entry])
                        .add(test, TestResult::without_run(name, Verdict::Je, error.to_string()));
                }
                Err(error) => lock(&self.records[entry]).error = Some(error),
            }
        }
        self.tests_done.fetch_add(1, Ordering::Relaxed);
        true
    }

    /// `None` when it must be timed again.
    fn try_test(
        &self,
        entry: usize,
        test: usize,
        program: &Program,
        is_alone: bool,
        runner: &mut Runner,
    ) -> Result<Option<TestResult>> {
        let problem = self.plan.entries[entry].0;
        let (panel, case) = (self.panel(problem)?, self.case(problem, test)?);
        let mut trial = panel.judge(runner, program, &case, self.limits(&panel, program, &case))?;
        if trial.is_near_timeout() && !is_alone {
            return Ok(None);
        }
        let group = self.plan.problems[problem].groups.as_ref().and_then(|groups| groups.group_of(test));
        scoring::award(&mut trial.result, trial.credit, group)?;
        if let Some(dir) = &self.options.keep_output {
            keep_output(dir, &self.entries[entry].path, &trial)?;
        }
        if trial.result.verdict != Verdict::Ac || self.options.show_output {
            let detail = lock(&self.records[entry]).detail_wanted(test);
            trial.result.evidence = detail
                .map(|detail| trial.evidence(&panel, program, &case, detail).map(Box::new))
                .transpose()?;
        }
        Ok(Some(trial.result))
    }

    fn conclude(&self, index: usize, runner: &mut Runner) {
        let entry = &self.entries[index];
        let (problem, program) = self.plan.entries[index];
        let judged = match self.result_of(index, runner) {
            _ if self.context.cancel.is_set() => None,
            Ok(result) => Some(Ok(result)),
            Err(error) => Some(Err(error.about(entry.path.clone()))),
        };
        lock(&self.records[index]).judged = judged;
        let is_last = self.entries_left[problem].fetch_sub(1, Ordering::AcqRel) == 1;
        for unused in self.plan.problems[problem].programs.values().filter(|_| is_last).chain([&program]) {
            *lock(&self.programs[*unused]) = Some(Err(Diagnostic::interrupted()));
        }
    }

    fn result_of(&self, index: usize, runner: &mut Runner) -> Result<SolutionResult> {
        let entry = &self.entries[index];
        let (problem, program) = self.plan.entries[index];
        let (results, error) = {
            let mut record = lock(&self.records[index]);
            (std::mem::take(&mut record.results), record.error.take())
        };
        error.map_or(Ok(()), Err)?;
        let source = &entry.solution.source;
        let header = |language| Header {
            entry,
            language,
            limits: self.options.limits(&entry.problem, self.context.settings, language, 0),
        };
        let program = match self.built(program) {
            Ok(Built::Ready(program)) => program,
            Ok(Built::Failed(error)) => {
                return Ok(conclude::not_compiled(
                    &header(language_of(source, &self.context.settings.languages)?),
                    error,
                ));
            }
            Err(error) if error.exit() == Exit::JudgeError => {
                let language =
                    language_of(source, &self.context.settings.languages).map_err(|_| error.clone())?;
                return Ok(conclude::not_run(&header(language), Verdict::Je, error.to_string()));
            }
            Err(error) => return Err(error),
        };
        let mut result = conclude::from_tests(&header(&program.language), results, self.skipping(index));
        let first_failure = result.tests.iter().enumerate().find(|(_, test)| test.verdict.is_failure());
        if let Some((number, TestResult { verdict, evidence: Some(evidence), .. })) = first_failure {
            let (panel, case) = (self.panel(problem)?, self.case(problem, number)?);
            let limits = self.limits(&panel, &program, &case);
            let failure = Failure {
                source,
                program: &program,
                panel: &panel,
                case: &case,
                limits,
                verdict: *verdict,
                evidence,
            };
            let (notes, location) =
                explain(self.context, runner, &failure, self.options.explain && !result.passed);
            result.notes.splice(..0, notes);
            result.location = location;
        }
        result.notes.extend(program.notes.iter().cloned());
        Ok(result)
    }
}

impl Record<'_> {
    fn detail_wanted(&self, test: usize) -> Option<Detail> {
        if self.first_failure.is_none_or(|first| test < first) {
            return Some(Detail::Hints);
        }
        (self.with_evidence.len() < MAX_EVIDENCE || self.with_evidence.last() > Some(&test))
            .then_some(Detail::Excerpts)
    }

    fn add(&mut self, test: usize, result: TestResult) {
        self.skipping.record(test, result.verdict);
        if result.verdict.is_failure() {
            self.first_failure = Some(self.first_failure.map_or(test, |first| first.min(test)));
        }
        self.with_evidence.extend(result.evidence.as_ref().map(|_| test));
        self.results[test] = Some(result);
        if self.with_evidence.len() > MAX_EVIDENCE
            && let Some(latest) =
                self.with_evidence.pop_last().filter(|latest| Some(*latest) != self.first_failure)
            && let Some(result) = &mut self.results[latest]
        {
            result.evidence = None;
        }
    }
}

/// As `DIR/SOLUTION/TEST.out`, with `TEST.err` if there is any.
fn keep_output(dir: &Path, solution: &str, trial: &Trial) -> Result<()> {
    let inside = |name: &'_ str| {
        name.split('/').filter(|part| !matches!(*part, "" | "." | "..")).collect::<Vec<_>>().join("/")
    };
    for (extension, capture) in [("out", &trial.run.stdout), ("err", &trial.run.stderr)] {
        let path = dir.join(inside(solution)).join(format!("{}.{extension}", inside(&trial.result.name)));
        if extension == "out" || capture.size() > 0 {
            std::fs::create_dir_all(path.parent().unwrap_or(dir))
                .and_then(|()| capture.save_as(&path))
                .cannot("write", &path)?;
        }
    }
    Ok(())
}
