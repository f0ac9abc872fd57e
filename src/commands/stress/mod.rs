//! `judge stress`: a search over cases for one that a solution fails, and then for the smallest such.

mod case_sources;
mod cautions;
mod line_edits;
mod search;
mod shrink;
mod tuning;

use std::path::PathBuf;
use std::time::Duration;

pub use search::search;
pub use shrink::shrink;

use super::{Context, spec};
use crate::batch::doubt::{self, Doubt};
use crate::diagnostic::{Diagnostic, IoContext, Result, absolute};
use crate::discover::{Candidate, Finder, Lookup, Match, Nearby, Submission};
use crate::exec::Runner;
use crate::explain::{self, Attempt};
use crate::inputs::DraftBounds;
use crate::judge::{Case, Draft, Grade, LargeFacts, Part, Rules, Sources, Task};
use crate::model::{Convention, Data, JuryProgram, Note, Problem, Source, Test, TestResult, Verdict, text};
use crate::store::{Addition, Name, NewTest, Overwrite};
use crate::toolchain::{Built, CompileError, Mode, Program};
use crate::workers::Workers;

pub struct Request {
    pub solution: PathBuf,
    pub problem: Option<String>,
    pub language: Option<String>,
    /// These four stand in for the problem's own.
    pub reference: Option<PathBuf>,
    pub generator: Option<PathBuf>,
    pub spec: Option<PathBuf>,
    pub validator: Option<PathBuf>,
    pub plan: Plan,
    /// Rebuild with checks to find the cause.
    pub explain: bool,
    /// The counterexample is to be saved.
    pub save: bool,
}

pub struct Plan {
    pub seed: u64,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    pub shrink_time: Duration,
    /// Keeps the spec's sizes small, for a reference that is a brute force.
    pub max_size: Option<u64>,
    /// The same for all its numbers.
    pub max_value: Option<u64>,
    /// The spec makes inputs, besides validating and shrinking them.
    pub uses_spec: bool,
    /// The problem's own tests are tried too.
    pub uses_tests: bool,
}

pub struct Stressed {
    pub task: Task,
    pub seed: u64,
    pub cases: u64,
    pub finding: Finding,
    pub warnings: Vec<String>,
    /// False when it was interrupted.
    pub is_complete: bool,
    matched: Match,
}

impl Stressed {
    /// The `--cases` that finds the failure again, if the default time might cut the search off before it.
    pub fn cases_to_repeat(&self) -> Option<u64> {
        let Finding::Failure(found) = &self.finding else { return None };
        (self.cases > 1000 && !found.is_from_test).then_some(self.cases)
    }
}

pub enum Finding {
    NotCompiled(CompileError),
    NoFailure,
    Failure(Box<Counterexample>),
}

pub struct Counterexample {
    pub result: TestResult,
    pub input: Vec<u8>,
    pub expected: Vec<u8>,
    pub actual: Vec<u8>,
    /// What made the input that it was shrunk from, and how many tokens that had.
    pub origin: String,
    pub original_tokens: usize,
    /// That input was one of the problem's tests, which every search tries.
    is_from_test: bool,
    pub notes: Vec<Note>,
}

/// The built solution that is being tried.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub task: &'a Task,
    pub program: &'a Program,
}

/// A case that the solution failed, with all of its data in memory.
pub struct Failure {
    pub test: Test,
    pub input: Vec<u8>,
    pub answer: Option<Data>,
    pub grade: Grade,
}

impl Failure {
    /// It has this verdict, and not through a timing that is in doubt.
    fn is_surely(&self, verdict: Verdict) -> bool {
        self.grade.result.verdict == verdict && !self.grade.is_near_timeout()
    }

    pub fn case(&self) -> Case<'_> {
        Case { answer: self.answer.clone(), ..Case::new(&self.test, self.input.clone()) }
    }
}

impl Subject<'_> {
    /// Lets the programs that run for each case be reused, where a runner is told to.
    fn offer_servers(&self, runner: &mut Runner) {
        let judge = &self.task.judge;
        judge.builder.offer_server(self.program, runner);
        for source in [Part::Reference, Part::Generators, Part::Validators]
            .into_iter()
            .flat_map(|part| judge.sources_of(part))
        {
            // Only what is built already, since a search may never need the rest.
            judge.built(source).iter().for_each(|program| judge.builder.offer_server(program, runner));
        }
    }

    /// Why the statement might excuse this failure. `facts` are those of a large test.
    fn doubt(
        &self,
        runner: &mut Runner,
        failure: &Failure,
        facts: Option<&LargeFacts>,
    ) -> Result<Option<Doubt>> {
        let (Self { task, program }, case) = (*self, failure.case());
        doubt::examine(runner, Attempt { task, program, case: &case, grade: &failure.grade }, facts)
    }

    /// Has the reference answer the case unless it has an answer, and grades the solution on it.
    pub fn attempt(
        &self,
        runner: &mut Runner,
        case: &mut Case<'_>,
        rules: &Rules,
    ) -> Result<Option<Failure>> {
        let judge = &self.task.judge;
        if case.answer.is_none() {
            case.answer = judge.answer(runner, case)?.map(Data::from);
        }
        let grade = judge.grade(runner, self.program, case, rules)?;
        if grade.is_accepted() {
            return Ok(None);
        }
        Ok(Some(Failure {
            test: case.test.clone(),
            input: judge.read(&case.input)?,
            answer: case.answer.clone(),
            grade,
        }))
    }
}

pub fn stress(context: &Context, request: &Request) -> Result<Stressed> {
    let (submission, workers) = (submission(context, request)?, &context.workers);
    let matched = submission.matched.clone();
    if request.save {
        context.store(&context.judge(&matched), home(&matched), Overwrite::Nothing)?;
    }
    let mut judge = context.judge_with(&matched.problem, sources(request, &matched)?);
    if judge.can_answer() && !judge.can_generate() {
        let bounds = DraftBounds {
            max_size: request.plan.max_size,
            max_value: request.plan.max_value.map(i128::from),
        };
        let draft = spec::draft(context, &matched, bounds).map_err(|error| {
            Diagnostic::new(format!(
                "stress testing needs an input.spec or a generator here: {}",
                error.message()
            ))
            .help("add a sample with `judge add`, or give --spec FILE or --generator FILE")
        })?;
        workers.observer.warn(&draft.introduction("inputs", &submission.path));
        judge = context.judge_with(&matched.problem, Sources { draft: Some(draft), ..judge.sources.clone() });
    }
    let task = context.task_for(&judge, submission)?;
    task.warnings.iter().for_each(|warning| workers.observer.warn(warning));
    if !judge.can_answer() {
        let message =
            format!("stress testing needs a reference solution, and `{}` has none", judge.problem.id);
        return Err(
            Diagnostic::new(message).help("give one with --reference FILE; a slow and plain one is best")
        );
    }
    let built =
        workers.map("building", &[&task], |runner, task| task.build(runner, Mode::Plain)).remove(0)?;
    let (mut cases, mut warnings) = (0, Vec::new());
    let finding = match built {
        Built::Failed(error) => Finding::NotCompiled(error),
        Built::Ready(program) => {
            judge.prepare(workers, &[Part::Reference, Part::Jury, Part::Generators, Part::Validators])?;
            let subject = Subject { task: &task, program: &program };
            if request.reference.is_some() {
                cautions::of_reference(workers, &task)
                    .iter()
                    .for_each(|warning| workers.observer.warn(warning));
            }
            let searched = search(workers, subject, &request.plan)?;
            (cases, warnings) = (searched.cases, searched.warnings);
            match searched.found {
                Some(found) => {
                    Finding::Failure(counterexample(workers, subject, request, found, &mut warnings)?.into())
                }
                None => {
                    warnings.extend(cautions::of_draft(context, subject, &request.plan));
                    Finding::NoFailure
                }
            }
        }
    };
    Ok(Stressed {
        task,
        seed: request.plan.seed,
        cases,
        finding,
        warnings,
        is_complete: !workers.cancel.is_set(),
        matched,
    })
}

/// Adds the counterexample as a test. The problem's own programs check it, whichever ones found it.
pub fn save(context: &Context, stressed: &Stressed, found: &Counterexample) -> Result<Addition> {
    let judge = context.judge(&stressed.matched);
    let answer = judge.problem.needs_answers().then(|| found.expected.clone());
    let test = NewTest {
        origin: "the input".into(),
        name: Name::Numbered("stress"),
        input: found.input.clone(),
        answer,
        is_raw: true,
    };
    context.store(&judge, home(&stressed.matched), Overwrite::Nothing)?.add(&context.workers, vec![test])
}

/// A numbered problem's programs found the input, so it goes with that problem's tests.
fn home(matched: &Match) -> &Problem {
    if let Nearby::Also { .. } = matched.nearby { &matched.problem } else { matched.home() }
}

fn submission(context: &Context, request: &Request) -> Result<Submission> {
    let finder = Finder {
        language: request.language.clone(),
        strict: true,
        ..context.workspace.finder(request.problem.as_deref())?
    };
    let brings_programs =
        request.reference.is_some() || request.spec.is_some() || request.generator.is_some();
    match finder.look_up(&Candidate::named(absolute(&request.solution)))? {
        Lookup::Matched(submission) => Ok(submission),
        Lookup::Unmatched { alone, .. } if brings_programs => Ok(alone),
        Lookup::Unmatched { reason, .. } => {
            Err(reason.help("name a problem with `-p PROBLEM`, or give --reference"))
        }
    }
}

fn sources(request: &Request, matched: &Match) -> Result<Sources> {
    let existing = |path: &Option<PathBuf>| {
        path.as_ref().map(|path| path.metadata().cannot("read", path).map(|_| absolute(path))).transpose()
    };
    let mut sources = Sources::of(&matched.problem);
    let (spec, generator) = (existing(&request.spec)?, existing(&request.generator)?);
    // A spec that only lies beside the solution need not describe what another generator makes.
    if generator.is_none() {
        sources.spec.clone_from(&matched.spec);
    }
    if spec.is_some() || generator.is_some() {
        sources.generators = Vec::from_iter(generator.map(Source::tool));
    }
    sources.spec = spec.or(sources.spec);
    if let Some(reference) = existing(&request.reference)? {
        if reference == absolute(&request.solution) {
            return Err(Diagnostic::new(
                "the solution and the reference are the same file, so they cannot differ",
            ));
        }
        sources.reference = Some(Source::tool(reference));
    }
    if let Some(validator) = existing(&request.validator)? {
        sources.validators =
            vec![JuryProgram { source: Source::tool(validator), convention: Convention::Testlib }];
    }
    Ok(sources)
}

fn counterexample(
    workers: &Workers,
    subject: Subject<'_>,
    request: &Request,
    found: search::Found,
    warnings: &mut Vec<String>,
) -> Result<Counterexample> {
    let original_tokens = count_tokens(&found.failure.input);
    let runner = &mut *workers.runner();
    let failure = shrink(workers, runner, subject, found.failure, request.plan.shrink_time, warnings);
    let (test, result) = (failure.test.without_data("counterexample"), &failure.grade.result);
    let case = Case { test: &test, ..failure.case() };
    let attempt =
        Attempt { task: subject.task, program: subject.program, case: &case, grade: &failure.grade };
    let mut explanation = explain::of_failure(attempt)?;
    if request.explain {
        explain::by_rebuild(&mut explanation, runner, subject.task, &case, result.verdict);
    }
    if subject.task.judge.sources.draft.is_some()
        && !(found.is_test && count_tokens(&failure.input) == original_tokens)
    {
        explanation.notes.push(Draft::caution());
    }
    Ok(Counterexample {
        result: TestResult {
            name: test.name.clone(),
            evidence: Some(explain::evidence(attempt)?.into()),
            ..result.clone()
        },
        expected: failure
            .answer
            .as_ref()
            .map(|answer| subject.task.judge.read(answer))
            .transpose()?
            .unwrap_or_default(),
        actual: failure.grade.run.stdout.head(1 << 20),
        input: failure.input.clone(),
        origin: found.origin,
        is_from_test: found.is_test,
        original_tokens,
        notes: explanation.notes,
    })
}

pub fn count_tokens(input: &[u8]) -> usize {
    text::tokens(input).count()
}
