//! Looks for an input that breaks a solution, and shrinks it.

mod freehand;
mod oracle;
mod search;

use std::sync::Arc;
use std::time::Duration;

use search::Found;

use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Case, Context, Detail, Entry, Failure, Kit, Observer, Options, Parts, Trial, explain};
use crate::exec::Runner;
use crate::model::{Data, Evidence, Limits, TestResult, Verdict};
use crate::protocol::Credit;
use crate::toolchain::{Built, CompileError, Mode, Program};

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

pub enum Outcome {
    NotCompiled(CompileError),
    Searched(Report),
}

pub struct Report {
    pub cases: u64,
    pub counterexample: Option<Counterexample>,
    pub warnings: Vec<String>,
}

pub struct Counterexample {
    pub result: TestResult,
    pub input: Vec<u8>,
    pub expected: Vec<u8>,
    pub actual: Vec<u8>,
    /// What made the input that it was shrunk from, and how many tokens that had.
    pub origin: String,
    pub original_tokens: usize,
    pub notes: Vec<String>,
}

impl Counterexample {
    /// Code that does not compile fails on any input, the empty one too.
    pub fn not_compiled(error: CompileError) -> Self {
        let result = TestResult::without_run("", Verdict::Ce, error.message);
        Self {
            result,
            input: Vec::new(),
            expected: Vec::new(),
            actual: Vec::new(),
            origin: String::new(),
            original_tokens: 0,
            notes: error.notes,
        }
    }
}

/// The solution and everything that judges it.
struct Rig<'a> {
    context: &'a Context<'a>,
    kit: Kit<'a>,
    solution: Arc<Program>,
    limits: Limits,
}

/// The reference's; an interactive problem needs none.
type Answer = Option<Arc<[u8]>>;

/// An input on which the solution failed.
struct Failing {
    input: Arc<[u8]>,
    answer: Answer,
    trial: Trial,
}

impl Failing {
    fn case<'a>(&self, kit: &'a Kit<'_>) -> Case<'a> {
        Case {
            test: &kit.new_test,
            input: Data::Bytes(self.input.clone()),
            answer: self.answer.clone().map(Data::Bytes),
        }
    }
}

impl Rig<'_> {
    /// Also gives the reference's answer. An error is a fault of the reference or the checker.
    fn attempt(
        &self,
        runner: &mut Runner,
        input: Arc<[u8]>,
        limits: Limits,
    ) -> Result<(Answer, Option<Failing>)> {
        let (test, data) = (&self.kit.new_test, Data::Bytes(input.clone()));
        let answer: Answer = self.kit.answer(runner, test, &data)?.map(Into::into);
        let limits = Limits {
            output: limits.output.max(answer.as_ref().map_or(0, |answer| 2 * answer.len() as u64)),
            ..limits
        };
        let case = Case { test, input: data, answer: answer.clone().map(Data::Bytes) };
        let mut trial = self.kit.panel.judge(runner, &self.solution, &case, limits)?;
        if matches!(trial.credit, Some(Credit::Partial(fraction)) if fraction < 1.0) {
            trial.result.verdict = Verdict::Wa;
        }
        match trial.result.verdict {
            Verdict::Ac => Ok((answer, None)),
            Verdict::Je => Err(Diagnostic::fault(trial.result.message)),
            _ => Ok((answer.clone(), Some(Failing { input, answer, trial }))),
        }
    }
}

pub fn stress(
    context: &Context<'_>,
    options: &Options,
    entry: &Entry,
    plan: &Plan,
    observer: &mut dyn Observer,
) -> Result<Outcome> {
    let (problem, source) = (&*entry.problem, &entry.solution.source);
    let lacking = |what: &str, help: &str| {
        Err(Diagnostic::new(format!("stress testing needs {what}, and `{}` has none", problem.id)).help(help))
    };
    if problem.reference.is_none() && problem.needs_answers() {
        return lacking(
            "a reference solution",
            "give one with --reference FILE; a slow and plain one is best",
        );
    }
    if problem.spec.is_none() && problem.generators.is_empty() {
        return lacking("an input.spec or a generator", "give one with --spec FILE or --generator FILE");
    }
    let mut built = context.map("building", &[source], observer, |runner, source| {
        context.builder.build(source, &problem.secrets, Mode::Plain, runner)
    });
    let solution = match built.remove(0)? {
        Built::Ready(program) => program,
        Built::Failed(error) => return Ok(Outcome::NotCompiled(error)),
    };
    let mut kit = Kit::build(context, options, problem, Parts { judging: true, generators: true }, observer)?;
    if let Some((spec, reach)) = kit.spec.as_mut().zip(plan.max_value) {
        spec.keep_numbers_within(reach);
    }
    let limits = options.limits(problem, context.settings, &solution.language, 0);
    let rig = Rig { context, kit, solution, limits };
    let mut searched = search::search(&rig, plan, observer)?;
    let counterexample = searched
        .found
        .map(|found| describe(&rig, options, entry, plan, found, &mut searched.warnings, observer))
        .transpose()?;
    Ok(Outcome::Searched(Report { cases: searched.cases, counterexample, warnings: searched.warnings }))
}

fn describe(
    rig: &Rig<'_>,
    options: &Options,
    entry: &Entry,
    plan: &Plan,
    found: Found,
    warnings: &mut Vec<String>,
    observer: &mut dyn Observer,
) -> Result<Counterexample> {
    let original_tokens = count_tokens(&found.failing.input);
    let runner = &mut *rig.context.runner();
    let failing = oracle::shrink(rig, runner, found.failing, plan.shrink_time, warnings, observer);
    let case = failing.case(&rig.kit);
    let evidence: Evidence = failing.trial.evidence(&rig.kit.panel, &rig.solution, &case, Detail::Hints)?;
    let Trial { result, run, .. } = &failing.trial;
    let failure = Failure {
        source: &entry.solution.source,
        program: &rig.solution,
        panel: &rig.kit.panel,
        case: &case,
        limits: rig.limits,
        verdict: result.verdict,
        evidence: &evidence,
    };
    let (notes, _) = explain(rig.context, runner, &failure, options.explain);
    Ok(Counterexample {
        result: TestResult { evidence: Some(evidence.into()), ..result.clone() },
        input: failing.input.to_vec(),
        expected: failing.answer.as_deref().unwrap_or_default().to_vec(),
        actual: run.stdout.head(1 << 20),
        origin: found.origin,
        original_tokens,
        notes,
    })
}

pub fn count_tokens(input: &[u8]) -> usize {
    input.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()).count()
}
