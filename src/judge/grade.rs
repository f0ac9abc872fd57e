//! A program's final verdict and score on one case.

use std::sync::atomic::Ordering;
use std::time::Duration;

use super::execute::{command, grade_of_run};
use super::output::Difference;
use super::protocol::{Checker, CheckerFiles, Ruling};
use super::{Case, Judge, Rules};
use crate::diagnostic::{Diagnostic, Result};
use crate::exec::{Capture, Finished, Runner};
use crate::model::{Excerpt, JuryProgram, Leniency, Limits, Stop, TestResult, Verdict};
use crate::toolchain::{Program, holds_any};

/// Only `weigh` amends its result. A fault of the judge or of the problem's programs is an `Err`, and no grade.
pub struct Grade {
    pub result: TestResult,
    pub run: Finished,
    pub limits: Limits,
    pub difference: Option<Difference>,
    /// The last exchanges with the interactor.
    pub transcript: Option<Excerpt>,
    /// It stood still while what the interactor wrote lay unread.
    pub has_unread_input: bool,
    /// Later runs on the same input passed.
    pub is_unrepeated: bool,
    /// No run of the program had ended when this one began.
    pub(super) is_first_start: bool,
}

const TIME_TO_START: Duration = Duration::from_millis(20);
const THREAD_DEATHS: &[&str] = &["Exception in thread", "panicked at"];

impl Grade {
    pub fn is_accepted(&self) -> bool {
        self.result.verdict == Verdict::Ac
    }

    /// The machine may be to blame for this TLE: the run ended by itself only a little past the limit, or it
    /// never got going. macOS and Windows scan a new program before its first start, which can take seconds.
    pub fn is_near_timeout(&self) -> bool {
        let Finished { outcome, stdout, stderr } = &self.run;
        let never_started = outcome.stop == Some(Stop::Idle)
            && outcome.cpu < TIME_TO_START
            && stdout.size() + stderr.size() == 0
            && self.is_first_start;
        self.result.verdict == Verdict::Tle && (outcome.stop.is_none() || never_started)
    }

    /// A thread that dies leaves the exit code at 0.
    pub fn has_lost_thread(&self) -> bool {
        holds_any(&self.run.stderr.head(1 << 16), THREAD_DEATHS)
    }

    pub(super) fn set(&mut self, verdict: Verdict, message: impl Into<String>) {
        (self.result.verdict, self.result.message) = (verdict, message.into());
    }

    fn follow(&mut self, ruling: &Ruling) {
        match (ruling.accepted, ruling.message.as_str()) {
            (true, message) => self.set(Verdict::Ac, message),
            (false, "") => self.set(Verdict::Wa, "rejected, with no message"),
            (false, message) => self.set(Verdict::Wa, message),
        }
    }
}

impl Judge {
    /// Runs the program on the case, and has its output judged and scored.
    pub fn grade(
        &self,
        runner: &mut Runner,
        program: &Program,
        case: &Case<'_>,
        rules: &Rules,
    ) -> Result<Grade> {
        let input = self.stdin_for(runner, program, &case.input)?;
        let is_first_start = !program.has_run.load(Ordering::Relaxed);
        let is_unanswered =
            case.answer.is_none() && self.problem.needs_answers() && !self.checks_without_answer(runner)?;
        let is_for_jury = self.problem.has_jury() && !is_unanswered;
        let (mut grade, credit) = if is_for_jury {
            let (grade, ruling) = self.grade_by_jury(runner, program, case, input, rules)?;
            (grade, ruling.and_then(|ruling| ruling.credit))
        } else {
            let mut grade = self.execute(runner, program, case, &input, rules)?;
            self.compare(
                &mut grade,
                case,
                Leniency { by_value: program.function.is_some(), ..rules.leniency },
            )?;
            (grade, None)
        };
        program.has_run.store(true, Ordering::Relaxed);
        grade.is_first_start = is_first_start;
        if grade.run.outcome.stop == Some(Stop::Starved) && grade.result.verdict == Verdict::Je {
            return Err(Diagnostic::fault(grade.result.message));
        }
        self.award(runner, case, &mut grade.result, credit)?;
        if is_for_jury && grade.is_accepted() {
            self.try_jury(runner, case)?;
        }
        grade.result.close &= !grade.result.verdict.is_failure();
        Ok(grade)
    }

    /// Whether a run that wrote this output would be accepted: for an answer that the user gave.
    pub fn accepts(&self, runner: &mut Runner, case: &Case<'_>, output: &Capture) -> Result<bool> {
        if self.problem.grading.checkers.is_empty() {
            return Ok(self
                .difference(case, output, &self.comparison(case.test, Leniency::default()))?
                .is_none());
        }
        let ruling = self.check_output(runner, case, output)?;
        self.is_full_credit(runner, case, &ruling)
    }

    pub(super) fn is_full_credit(
        &self,
        runner: &mut Runner,
        case: &Case<'_>,
        ruling: &Ruling,
    ) -> Result<bool> {
        let mut result = TestResult::without_run(
            &case.test.name,
            if ruling.accepted { Verdict::Ac } else { Verdict::Wa },
            "",
        );
        self.award(runner, case, &mut result, ruling.credit)?;
        Ok(result.verdict == Verdict::Ac)
    }

    fn compare(&self, grade: &mut Grade, case: &Case<'_>, leniency: Leniency) -> Result<()> {
        if !grade.is_accepted() {
            return Ok(());
        }
        if case.answer.is_none() {
            grade.set(Verdict::Unchecked, "it has no answer file, and there is no reference to make one");
            return Ok(());
        }
        // What passes strictly passes with leeway too, so most outputs are compared once.
        let (comparison, output) = (self.comparison(case.test, leniency), &grade.run.stdout);
        let mut difference = self.difference(case, output, &comparison.strict())?;
        if difference.is_some() && comparison != comparison.strict() {
            difference = self.difference(case, output, &comparison)?;
            if difference.is_none() {
                grade.result.leeway = Some(self.leeway(case, output, comparison)?);
            }
        }
        if let Some(difference) = &difference {
            grade.set(Verdict::Wa, &difference.mismatch.message);
        }
        grade.difference = difference;
        Ok(())
    }

    /// Makes one pass, or as many as the jury asks for. The time and the memory are the greatest of any.
    fn grade_by_jury(
        &self,
        runner: &mut Runner,
        program: &Program,
        case: &Case<'_>,
        mut input: Capture,
        rules: &Rules,
    ) -> Result<(Grade, Option<Ruling>)> {
        let files = self.checker_files(runner, case)?;
        let (mut cpu_ms, mut memory_kib) = (0.0, 0);
        for _ in 0..self.problem.grading.passes.unwrap_or(1) {
            files.set_input(&input)?;
            let (mut grade, mut ruling) = match &self.problem.grading.interactor {
                Some(interactor) => self.interact(runner, program, case, interactor, &files, rules)?,
                None => (self.execute(runner, program, case, &input, rules)?, None),
            };
            if grade.is_accepted() && !self.problem.grading.checkers.is_empty() {
                let written =
                    if grade.transcript.is_some() { Some(files.interactor_output()?) } else { None };
                let mut checked = self.ask_checkers(
                    runner,
                    &files,
                    case.test,
                    written.as_ref().unwrap_or(&grade.run.stdout),
                )?;
                checked.credit = checked.credit.or(ruling.and_then(|interactor| interactor.credit));
                grade.follow(&checked);
                ruling = Some(checked);
            }
            (cpu_ms, memory_kib) = (grade.result.cpu_ms.max(cpu_ms), grade.result.memory_kib.max(memory_kib));
            (grade.result.cpu_ms, grade.result.memory_kib) = (cpu_ms, memory_kib);
            match ruling.as_mut().and_then(|ruling| ruling.next_pass.take()) {
                Some(next) if grade.is_accepted() => input = next,
                _ => return Ok((grade, ruling)),
            }
        }
        Err(Diagnostic::fault("the validator asks for more passes than the problem allows"))
    }

    /// An interactor that rejects what the solution wrote decides the verdict, whatever the solution does
    /// next. Otherwise the solution's own failure comes first.
    fn interact(
        &self,
        runner: &mut Runner,
        program: &Program,
        case: &Case<'_>,
        jury: &JuryProgram,
        files: &CheckerFiles,
        rules: &Rules,
    ) -> Result<(Grade, Option<Ruling>)> {
        let interactor = Checker::new(self.program(runner, &jury.source)?, jury, &self.problem);
        let limits = case.limits(rules);
        let command = command(runner, program, case.test, limits)?;
        let mut interaction =
            runner.interact(command, interactor.command(files, case.test), interactor.accept_code())?;
        // In an endless exchange neither side is ever idle, so it looks like a lack of cores.
        let stop = &mut interaction.solution.outcome.stop;
        if *stop == Some(Stop::Starved) {
            *stop = Some(Stop::Idle);
        }
        let mut grade = grade_of_run(program, case.test, limits, interaction.solution);
        grade.transcript = Some(interaction.transcript);
        grade.has_unread_input = interaction.has_unread_input;
        let has_failed = !grade.is_accepted();
        // An interactor need not cope with a solution that died halfway, but it must not hang.
        if has_failed && interaction.interactor_saw_end && interaction.interactor.outcome.stop.is_none() {
            return Ok((grade, None));
        }
        let ruling = interactor.ruling("the interactor", files, &interaction.interactor)?;
        if has_failed && ruling.accepted {
            return Ok((grade, None));
        }
        grade.follow(&ruling);
        Ok((grade, Some(ruling)))
    }
}
