//! `judge check`: a list of questions to a problem's judge. Is the problem itself sound?

mod answers;
mod checker;
mod constant;
mod data;
pub mod mutants;
mod results;
mod select;

use std::sync::Arc;

pub use select::{Selection, select};
use serde::Serialize;

use self::mutants::{Mutation, Reference, Survivor};
use super::{Context, scaffold};
use crate::batch::{self, Judged, Options};
use crate::diagnostic::{Diagnostic, Result, shown};
use crate::discover::{Match, Submission};
use crate::judge::{Flags, Judge, Part, Task};
use crate::model::{Exit, Run, RunError, Test, text};

/// A problem to check, with the workspace's solutions to it.
pub struct Target {
    pub matched: Match,
    pub solutions: Vec<Submission>,
    /// Its solutions that could not be read.
    pub errors: Vec<RunError>,
}

pub struct Request {
    pub options: Options,
    pub update_answers: bool,
    pub mutants: Option<mutants::Request>,
}

#[derive(Default)]
pub struct Findings {
    /// What was checked and is sound.
    pub facts: Vec<String>,
    pub faults: Vec<String>,
    pub warnings: Vec<String>,
    /// The answer files that were rewritten.
    pub updated: Vec<String>,
    /// One of the warnings is a reason not to call the problem sound.
    has_doubt: bool,
}

impl Findings {
    pub fn of_warnings(warnings: Vec<String>) -> Self {
        Self { warnings, ..Self::default() }
    }
    fn doubt(&mut self, warning: String) {
        self.warnings.push(warning);
        self.has_doubt = true;
    }
}

/// What a check tells as it goes, since a long one may be interrupted or only watched.
pub enum Event<'a> {
    /// The problem's id.
    Started(&'a str),
    Found(&'a Findings),
    /// The solutions that are about to be judged.
    Judging(&'a [Task]),
    Judged(&'a Judged),
    Mutants {
        count: usize,
        path: &'a str,
    },
    Survivor(&'a Survivor),
    Mutated(&'a Mutation),
}

pub trait Listener {
    fn hear(&mut self, event: Event<'_>);
}

/// In rising order: the highest that applies is the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    Sound,
    /// No fault was found, but something could not be checked, or looks weak.
    InDoubt,
    /// Its tests missed a mutant, and new ones that catch it were saved.
    HadGaps,
    /// Its tests miss a mutant.
    HasGaps,
    Faulty,
    Interrupted,
}

pub struct Checked {
    pub problem: String,
    pub standing: Standing,
    pub exit: Exit,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tests {
    Faultless,
    Faulty,
    /// A listed test cannot be made, so no solution can be judged.
    Unmade,
}

struct Check<'a> {
    context: &'a Context,
    matched: &'a Match,
    judge: Arc<Judge>,
    request: &'a Request,
    listener: &'a mut dyn Listener,
    standing: Standing,
    /// The results of the reference, the problem's own submissions and the workspace's solutions.
    run: Run,
}

pub fn check(
    context: &Context,
    target: Target,
    request: &Request,
    listener: &mut dyn Listener,
) -> Result<Checked> {
    let Target { matched, solutions, errors } = target;
    let (problem, judge) = (&matched.problem, context.judge(&matched));
    if problem.tests.is_empty() {
        return Err(Diagnostic::new("this problem has no tests")
            .file(&problem.dir)
            .help("add some with `judge add` or `judge gen --save`"));
    }
    let read = |request| Reference::read(context, &judge, matched.home(), request);
    let reference = request.mutants.as_ref().map(read).transpose()?;
    judge.prepare(&context.workers, &[Part::Generators, Part::Validators])?;
    listener.hear(Event::Started(&problem.id));
    let mut check = Check {
        context,
        matched: &matched,
        judge,
        request,
        listener,
        standing: Standing::Sound,
        run: Run::new(),
    };
    errors.into_iter().for_each(|error| check.record_error(error));
    match check.ask_all(solutions, reference.as_ref()) {
        _ if context.workers.cancel.is_set() => check.standing = Standing::Interrupted,
        asked => asked?,
    }
    let exit = match check.standing {
        Standing::Sound | Standing::InDoubt => Exit::Success,
        Standing::HadGaps | Standing::HasGaps | Standing::Faulty => Exit::Failure,
        Standing::Interrupted => Exit::Interrupted,
    };
    Ok(Checked { problem: problem.id.clone(), standing: check.standing, exit: exit.max(check.run.exit()) })
}

impl Check<'_> {
    fn ask_all(&mut self, solutions: Vec<Submission>, reference: Option<&Reference>) -> Result<()> {
        let tests = self.check_tests()?;
        if tests == Tests::Unmade {
            return Ok(());
        }
        let are_tests_usable = tests == Tests::Faultless;
        let (flags, derivation) = self.context.flags_for(self.matched)?;
        self.tell(Findings::of_warnings(Vec::from_iter(derivation)));
        self.judge_solutions(solutions, &flags)?;
        if are_tests_usable {
            self.try_wrong_outputs()?;
        }
        match reference.zip(self.request.mutants.as_ref()) {
            Some((reference, request)) if are_tests_usable && self.has_reference_passed() => {
                self.try_mutants(reference, request, &flags)?
            }
            Some(_) => {
                let mut findings = Findings::default();
                findings.doubt(
                    "no mutants were tried, because that needs valid tests which the reference passes".into(),
                );
                self.tell(findings);
            }
            None => {}
        }
        Ok(())
    }

    fn check_tests(&mut self) -> Result<Tests> {
        let (judge, workers) = (&self.judge, &self.context.workers);
        let (problem, mut findings) = (&judge.problem, Findings::default());
        let are_all_made = data::check_inputs(workers, judge, &mut findings)?;
        if self.request.update_answers && findings.faults.is_empty() {
            judge.prepare(workers, &[Part::Reference, Part::Jury])?;
            answers::rewrite(self.context, judge, &mut findings)?;
        }
        data::check_answers(judge, &mut findings);
        findings.warnings.extend(problem.warnings.iter().chain(&problem.not_checked).cloned());

        findings.has_doubt |=
            problem.scoring.iter().flat_map(|scoring| &scoring.groups).any(|group| group.members.is_empty());
        let placeholders = text::listed(scaffold::placeholders(&problem.dir), 3);
        if !placeholders.is_empty() {
            findings.doubt(format!("still the placeholders that `judge new` wrote: {placeholders}"));
        }
        if problem.reference.is_none() {
            findings.doubt("there is no reference, so nothing vouches for the answers".into());
        }
        let tests = match (are_all_made, findings.faults.is_empty()) {
            (false, _) => Tests::Unmade,
            (true, false) => Tests::Faulty,
            (true, true) => Tests::Faultless,
        };
        self.tell(findings);
        Ok(tests)
    }

    fn judge_solutions(&mut self, solutions: Vec<Submission>, flags: &Flags) -> Result<()> {
        let (problem, workers) = (&self.matched.problem, &self.context.workers);
        let own = problem.example_solutions();
        let mut tasks = Vec::new();
        for solution in own.into_iter().chain(solutions.into_iter().map(|submission| submission.solution)) {
            let path = shown(&solution.source.path);
            match Task::new(&self.judge, solution, flags) {
                Ok(task) => tasks.push(task),
                Err(error) => self.record_error(error.about(path)),
            }
        }
        self.listener.hear(Event::Judging(&tasks));
        let (mut findings, request) = (Findings::default(), self.request);
        batch::judge(workers, &request.options, &tasks, |task, judged| {
            judged.iter().for_each(|result| results::check(task, result, &mut findings));
            self.record(judged.clone());
        });
        self.tell(findings);
        workers.cancel.check()
    }

    fn try_wrong_outputs(&mut self) -> Result<()> {
        let (judge, workers) = (&self.judge, &self.context.workers);
        // A solution's result has shown already that one of the problem's own programs is broken.
        if !judge.problem.needs_answers() || judge.takes_any_output() || self.run.exit() >= Exit::BadInput {
            return Ok(());
        }
        let mut tests = data::own_tests(&judge.problem);
        if !self.has_reference_passed() {
            tests.retain(|test| test.answer.is_some());
        }
        judge.prepare(workers, &[Part::Jury])?;
        let cases = workers.map("answering", &tests, |runner, test| judge.case(runner, test));
        let (cases, mut findings) = (cases.into_iter().collect::<Result<Vec<_>>>()?, Findings::default());
        constant::probe(workers, judge, &cases, &mut findings)?;
        if judge.problem.has_jury() {
            checker::probe(workers, judge, &cases, &mut findings)?;
        }
        self.tell(findings);
        Ok(())
    }

    fn try_mutants(
        &mut self,
        reference: &Reference,
        request: &mutants::Request,
        flags: &Flags,
    ) -> Result<()> {
        let problem = (&self.judge, self.matched.home());
        let mutation = mutants::test(self.context, problem, flags, reference, request, self.listener)?;
        self.listener.hear(Event::Mutated(&mutation));
        let Mutation { tally, warnings, fault, saved } = mutation;
        if tally.missed > 0 {
            self.standing =
                self.standing.max(if saved.is_some() { Standing::HadGaps } else { Standing::HasGaps });
        }
        let has_doubt = tally.not_searched + tally.not_tried > 0;
        let mut findings =
            Findings { warnings, faults: Vec::from_iter(fault), has_doubt, ..Findings::default() };
        if !has_doubt && tally.caught + tally.missed + tally.harmless == 0 {
            findings.doubt(
                "no bug could be planted in the reference, so nothing shows that the tests catch any".into(),
            );
        }
        self.tell(findings);
        Ok(())
    }

    fn has_reference_passed(&self) -> bool {
        let path = self.judge.problem.reference.as_ref().map(|reference| shown(&reference.path));
        self.run.solutions.iter().any(|result| {
            Some(&result.path) == path.as_ref() && result.passed && result.failures().next().is_none()
        })
    }

    fn tell(&mut self, findings: Findings) {
        self.listener.hear(Event::Found(&findings));
        if !findings.faults.is_empty() {
            self.standing = self.standing.max(Standing::Faulty);
        } else if findings.has_doubt {
            self.standing = self.standing.max(Standing::InDoubt);
        }
    }

    fn record(&mut self, judged: Judged) {
        self.listener.hear(Event::Judged(&judged));
        self.run.add(judged);
        if self.run.exit() != Exit::Success {
            self.standing = self.standing.max(Standing::Faulty);
        }
    }

    fn record_error(&mut self, error: RunError) {
        self.record(Err(error));
    }
}

/// `None` when there are none.
fn names<'a>(tests: impl IntoIterator<Item = &'a Test>) -> Option<String> {
    let names = text::listed(tests.into_iter().map(|test| &test.name), 5);
    (!names.is_empty()).then_some(names)
}
