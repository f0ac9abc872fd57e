//! `judge stress`: a search over cases for one that a solution fails, and then for the smallest such.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Context, spec};
use crate::diagnostic::{Diagnostic, IoContext, Result, absolute};
use crate::discover::{Candidate, Finder, Lookup, Match, Nearby, Submission};
use crate::explain::Shown;
use crate::formats::reference_at;
use crate::infer::DraftBounds;
use crate::judge::{Part, Sources, Task};
use crate::model::{Convention, JuryProgram, Note, Problem, Source, TestResult, text};
use crate::search::{Budget, Crew, Found, Plan, Subject, can_shrink, search, shrink};
use crate::store::{Addition, Name, NewTest, Overwrite};
use crate::toolchain::{Built, CompileError, Mode};
use crate::weigh::wrong_reference;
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
    pub shrink_time: Duration,
    /// Rebuild with checks to find the cause.
    pub explain: bool,
    /// The counterexample is to be saved.
    pub save: bool,
}

pub struct Stressed {
    pub task: Task,
    pub seed: u64,
    pub cases: u64,
    pub finding: Finding,
    pub warnings: Vec<String>,
    /// What to try if nothing was found.
    pub next_step: Option<&'static str>,
    /// False when it was interrupted.
    pub is_complete: bool,
    matched: Match,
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
    pub notes: Vec<Note>,
}

pub fn stress(context: &Context, request: &Request) -> Result<Stressed> {
    let (submission, workers) = (submission(context, request)?, &context.workers);
    let matched = submission.matched.clone();
    if request.save {
        context.store(&context.judge(&matched), home(&matched), Overwrite::Nothing)?;
    }
    let mut judge = context.judge_with(&matched.problem, sources(request, &matched)?);
    let can_judge = judge.can_judge_new_input(&mut workers.runner())?;
    if can_judge && !judge.inputs().can_be_made() {
        judge = spec::judge_with_draft(context, &judge, &matched).map_err(|error| {
            Diagnostic::new(format!(
                "stress testing needs an input.spec, a statement or a generator here: {}",
                error.message()
            ))
            .help("add a sample with `judge add`, or give --spec FILE or --generator FILE")
        })?;
    }
    let task = context.task_for(&judge, submission)?.named(request.problem.clone());
    task.warnings.iter().for_each(|warning| workers.observer.warn(warning));
    let no_reference = |tried: &str| {
        let message =
            format!("stress testing needs a reference solution, and `{}` has none", judge.problem.id);
        Diagnostic::new(message + tried).help("give one with --reference FILE; a slow and plain one is best")
    };
    if !can_judge {
        judge.inputs().can_be_made().then_some(()).ok_or_else(|| no_reference(""))?;
        workers.observer.warn("there is no reference, so only a crash or an endless loop can be found");
    }
    let built =
        workers.map("building", &[&task], |runner, task| task.build(runner, Mode::Plain)).remove(0)?;
    let (mut cases, mut warnings, mut next_step) = (0, Vec::new(), None);
    let finding = match built {
        Built::Failed(error) => Finding::NotCompiled(error),
        Built::Ready(program) => {
            judge.prepare(workers, &[Part::Reference, Part::Jury, Part::Generators, Part::Validators])?;
            let subject = Subject { task: &task, program: &program };
            if let Some(test) =
                request.reference.as_ref().and_then(|_| wrong_reference(&mut workers.runner(), &task))
            {
                workers.observer.warn(&format!("the reference gets a wrong answer on the test {test}, so correct it before you trust this search"));
            }
            let searched = search(Crew::All(workers), subject, &request.plan)?;
            (cases, warnings) = (searched.cases, searched.warnings);
            match searched.found {
                Some(found) => {
                    Finding::Failure(counterexample(workers, subject, request, found, &mut warnings)?.into())
                }
                None if !can_judge && !workers.cancel.is_set() => {
                    let cases = text::counted(cases as usize, "case");
                    return Err(no_reference(&format!("; no crash or endless loop was found in {cases}")));
                }
                None => {
                    let model = judge.inputs().model(&mut workers.runner());
                    next_step = model.ok().and_then(|model| model.next_step());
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
        next_step,
        is_complete: !workers.cancel.is_set(),
        matched,
    })
}

/// Adds the counterexample as a test. The problem's own programs check it, whichever ones found it.
pub fn save(context: &Context, stressed: &Stressed, found: &Counterexample) -> Result<Addition> {
    let judge = context.judge(&stressed.matched);
    let answer = stressed.task.judge.reference().map(|_| found.expected.clone());
    let test = NewTest {
        origin: "the input".into(),
        name: Name::Numbered("stress".into()),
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
    let reference = request.reference.as_deref().map(absolute);
    let finder = Finder {
        reference: reference.as_deref(),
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
    let bounds = DraftBounds { max_size: request.plan.max_size, max_value: request.plan.max_value };
    let mut sources = Sources { bounds, ..Sources::of(matched) };
    let (spec, generator) = (existing(&request.spec)?, existing(&request.generator)?);
    // A spec that only lies beside the solution need not describe what another generator makes.
    if generator.is_some() {
        sources.spec.clone_from(&matched.problem.spec);
    }
    if spec.is_some() || generator.is_some() {
        sources.generators = Vec::from_iter(generator.map(Source::tool));
    }
    sources.spec = spec.or(sources.spec);
    if let Some(reference) = &request.reference {
        sources.reference = Some(named_reference(reference, &request.solution)?);
    }
    if let Some(validator) = existing(&request.validator)? {
        sources.validators =
            vec![JuryProgram { source: Source::tool(validator), convention: Convention::Testlib }];
    }
    Ok(sources)
}

/// What `--reference` names.
pub fn named_reference(reference: &Path, solution: &Path) -> Result<Source> {
    if absolute(reference) == absolute(solution) {
        return Err(Diagnostic::new(
            "the solution and the reference are the same file, so they cannot differ",
        ));
    }
    reference_at(&absolute(reference))
}

fn counterexample(
    workers: &Workers,
    subject: Subject<'_>,
    request: &Request,
    found: Found,
    warnings: &mut Vec<String>,
) -> Result<Counterexample> {
    let original_tokens = text::tokens(&found.failure.input).count();
    let (runner, budget) = (&mut *workers.runner(), Budget::of(request.shrink_time));
    let failure = shrink(workers, runner, subject, found.failure, budget);
    if !can_shrink(&subject.task.judge) {
        warnings.push("the input was not shrunk, because without a spec or a validator an edit could make it invalid; it is the smallest failing one that was generated".into());
    } else if budget.is_spent() {
        warnings.push(
            "shrinking ran out of time, so a smaller input may exist; --shrink-time allows more".into(),
        );
    }
    let Shown { result, explanation } = failure.shown(runner, subject, "counterexample", request.explain);
    Ok(Counterexample {
        result,
        expected: failure
            .answer
            .as_ref()
            .map(|answer| subject.task.judge.read(answer))
            .transpose()?
            .unwrap_or_default(),
        actual: failure.grade.run.stdout.head(1 << 20),
        input: failure.input.clone(),
        origin: found.origin,
        original_tokens,
        notes: explanation.notes,
    })
}
