//! One solution on one test: run it, and have its output judged.

use std::fs;
use std::io::{self, SeekFrom, Write};
use std::sync::Arc;

use super::Options;
use crate::compare::{self, Mismatch};
use crate::diagnostic::{Diagnostic, IoContext, Result};
use crate::exec::{Capture, Command, Finished, Role, Runner};
use crate::files::{self, Reader};
use crate::model::{
    Comparison, Data, Excerpt, Jury, KIB, Layout, Leniency, Limits, NamedFiles, Problem, Stop, Test,
    TestResult, Verdict, show_bytes, show_duration, text,
};
use crate::protocol::{Credit, Juror, Papers, Ruling};
use crate::toolchain::Program;

/// A passing run that takes more of its limit than this is flagged.
const CLOSE: f64 = 0.8;

/// A test with its data at hand.
#[derive(Clone)]
pub struct Case<'a> {
    pub test: &'a Test,
    pub input: Data,
    pub answer: Option<Data>,
}

/// A problem with its checkers and interactor built.
pub struct Panel<'a> {
    pub problem: &'a Problem,
    files: NamedFiles,
    leniency: Leniency,
    checkers: Vec<Juror>,
    interactor: Option<Juror>,
}

pub struct Trial {
    pub result: TestResult,
    pub credit: Option<Credit>,
    pub run: Finished,
    pub limits: Limits,
    pub(super) mismatch: Option<Mismatch>,
    pub(super) transcript: Option<Excerpt>,
}

impl Trial {
    /// It ended by itself only a little past the limit, so the machine's load may be to blame.
    pub fn is_near_timeout(&self) -> bool {
        self.result.verdict == Verdict::Tle && self.run.outcome.stop.is_none()
    }

    fn of_run(program: &Program, case: &Case<'_>, limits: Limits, run: Finished) -> Self {
        let outcome = run.outcome;
        let out_of_memory = outcome.exit_code() != Some(0)
            && [run.stderr.tail(1 << 14), run.stderr.head(1 << 14)]
                .iter()
                .any(|text| program.reports_out_of_memory(text));
        let with_bonus = Limits { memory: limits.memory + program.language.memory_bonus, ..limits };
        let verdict = Verdict::of_run(&outcome, &with_bonus, out_of_memory).unwrap_or(Verdict::Ac);
        let message = match (verdict, outcome.stop) {
            (Verdict::Ac, _) => String::new(),
            (Verdict::Mle, _) => {
                format!("needed more than the {} of memory allowed", show_bytes(limits.memory))
            }
            (Verdict::Tle, Some(Stop::Idle)) => format!(
                "was still waiting after {}, having used {} of CPU",
                show_duration(outcome.wall),
                show_duration(outcome.cpu)
            ),
            (Verdict::Tle, None) => format!(
                "took {} of CPU, and the limit is {}",
                show_duration(outcome.cpu),
                show_duration(limits.time)
            ),
            (Verdict::Tle, _) => {
                format!("was still computing past the limit of {}", show_duration(limits.time))
            }
            (_, Some(Stop::Output)) => {
                format!("wrote more than the {} of output allowed", show_bytes(limits.output))
            }
            _ => outcome.to_string(),
        };
        let millis = |duration: std::time::Duration| duration.as_micros() as f64 / 1000.0;
        let result = TestResult {
            cpu_ms: millis(outcome.cpu),
            wall_ms: millis(outcome.wall),
            memory_kib: outcome.memory / KIB,
            close: verdict == Verdict::Ac && outcome.cpu > limits.time.mul_f64(CLOSE),
            ..TestResult::without_run(&case.test.name, verdict, message)
        };
        Self { result, credit: None, run, limits, mismatch: None, transcript: None }
    }

    fn set(&mut self, verdict: Verdict, message: impl Into<String>) {
        (self.result.verdict, self.result.message) = (verdict, message.into());
        self.result.close &= verdict == Verdict::Ac;
    }

    /// Gives the input of the next pass, if the ruling asks for one.
    fn accept(&mut self, ruling: Ruling) -> Option<Capture> {
        let message = if ruling.message.is_empty() && !ruling.accepted {
            "rejected, with no message".into()
        } else {
            ruling.message
        };
        self.set(if ruling.accepted { Verdict::Ac } else { Verdict::Wa }, message);
        self.credit = ruling.credit.or(self.credit);
        ruling.next_pass
    }
}

impl<'a> Panel<'a> {
    /// `programs` are those of [`Problem::jury`], in its order. `options` beat the problem's own settings.
    pub fn new(problem: &'a Problem, programs: Vec<Arc<Program>>, options: &Options) -> Self {
        let juror =
            |(jury, program): (&Jury, _)| Juror::new(program, jury.convention, problem.grading.jury_limits);
        let mut checkers: Vec<Juror> = problem.jury().zip(programs).map(juror).collect();
        let interactor = problem.grading.interactor.as_ref().and_then(|_| checkers.pop());
        let (files, own) = (&options.files, problem.files.clone());
        let files = NamedFiles {
            input: files.input.clone().or(own.input),
            output: files.output.clone().or(own.output),
        };
        Self { problem, files, leniency: options.leniency, checkers, interactor }
    }

    pub(super) fn comparison(&self, test: &Test) -> Comparison {
        test.comparison.unwrap_or(self.problem.grading.comparison).with(self.leniency)
    }

    /// Where the output first differs from the answer.
    pub(super) fn mismatch(
        &self,
        case: &Case<'_>,
        output: &Capture,
        rules: &Comparison,
    ) -> Result<Option<Mismatch>> {
        let mut answer = self.open_answer(case)?;
        let mismatch = compare::compare(&mut answer, &mut output.file(), rules)?;
        // A program that was built elsewhere may write CP949, as its answer was saved.
        if let Some(saved) = case.answer.as_ref().filter(|_| mismatch.is_some())
            && answer.seek(SeekFrom::End(0))? != files::size(saved)
            && compare::compare(&mut files::open(saved)?, &mut output.file(), rules)?.is_none()
        {
            return Ok(None);
        }
        Ok(mismatch)
    }

    pub(super) fn open_answer(&self, case: &Case<'_>) -> Result<Box<dyn Reader>> {
        match &case.answer {
            Some(answer) if self.comparison(case.test).raw => files::open(answer),
            Some(answer) => files::open_decoded(answer),
            None => Ok(Box::new(io::empty())),
        }
    }

    pub fn files(&self) -> &NamedFiles {
        &self.files
    }

    /// The bytes that a program would read.
    pub fn read(&self, data: &Data) -> Result<Vec<u8>> {
        if self.problem.raw_inputs { files::read(data) } else { files::clean(data) }
    }

    /// A private copy, as the solution is to read it. It hides the file's path, and lets the solution
    /// reopen `/dev/stdin`.
    pub fn load(&self, data: &Data) -> Result<Capture> {
        let is_raw = self.problem.raw_inputs;
        let mut reader = if is_raw { files::open(data)? } else { files::open_decoded(data)? };
        let copy = |file: &mut dyn Write| {
            if is_raw { io::copy(&mut reader, file).map(drop) } else { files::copy_clean(&mut reader, file) }
        };
        Ok(Capture::written(copy)?)
    }

    /// Runs the program with no judging of its output. The verdict is AC when it ended well.
    pub fn run(
        &self,
        runner: &mut Runner,
        program: &Program,
        case: &Case<'_>,
        input: &Capture,
        limits: Limits,
    ) -> Result<Trial> {
        let (command, dir) = self.command(runner, program, case.test, limits)?;
        let mut run = match &self.files.input {
            Some(name) => {
                input.save_as(&dir.join(name))?;
                runner.run(command, &Capture::new()?)?
            }
            None => runner.run(command, input)?,
        };
        let written =
            self.files.output.as_ref().map(|name| (name, Capture::left_by_program(&dir.join(name))));
        let mut missing = None;
        match written {
            Some((_, Some(file))) => {
                run.outcome.stop = run.outcome.stop.or((file.size() > limits.output).then_some(Stop::Output));
                run.stdout = file;
            }
            Some((name, None)) => missing = Some(name),
            None => {}
        }
        let mut trial = Trial::of_run(program, case, limits, run);
        if let Some(name) = missing.filter(|_| trial.result.verdict == Verdict::Ac) {
            trial.set(Verdict::Wa, format!("did not write the file {}", text::visible(name)));
        }
        Ok(trial)
    }

    fn command(
        &self,
        runner: &mut Runner,
        program: &Program,
        test: &Test,
        limits: Limits,
    ) -> Result<(Command, std::path::PathBuf)> {
        let dir = runner.fresh_dir(Role::Solution)?;
        if let Some(folder) = &test.files {
            for file in files::files_below(folder, |_| true)? {
                let copy = dir.join(file.strip_prefix(folder).unwrap_or(&file));
                fs::create_dir_all(copy.parent().unwrap_or(&dir))
                    .and_then(|()| fs::copy(&file, &copy))
                    .cannot("copy", &file)?;
            }
        }
        Ok((program.command(Role::Solution, &test.args, limits), dir))
    }

    pub fn judge(
        &self,
        runner: &mut Runner,
        program: &Program,
        case: &Case<'_>,
        limits: Limits,
    ) -> Result<Trial> {
        let mut input = self.load(&case.input)?;
        if self.interactor.is_none()
            && (self.checkers.is_empty() || (case.answer.is_none() && self.problem.needs_answers()))
        {
            let mut trial = self.run(runner, program, case, &input, limits)?;
            self.compare(&mut trial, case)?;
            return Ok(trial);
        }
        let answer = case.answer.as_ref().map_or_else(|| Ok(Capture::new()?), |answer| self.load(answer))?;
        let papers = self.papers(runner, &answer)?;
        let mut slowest = TestResult::without_run("", Verdict::Ac, "");
        for _ in 0..self.problem.grading.passes.unwrap_or(1) {
            papers.set_input(&input)?;
            let (mut trial, next_pass) = self.pass(runner, program, case, &input, &papers, limits)?;
            trial.result.cpu_ms = trial.result.cpu_ms.max(slowest.cpu_ms);
            trial.result.memory_kib = trial.result.memory_kib.max(slowest.memory_kib);
            match next_pass {
                Some(next) if trial.result.verdict == Verdict::Ac => (input, slowest) = (next, trial.result),
                _ => return Ok(trial),
            }
        }
        Err(Diagnostic::fault("the validator asks for more passes than the problem allows"))
    }

    /// Judges an output that no run made, such as an answer that the user gave.
    pub fn accepts(&self, runner: &mut Runner, case: &Case<'_>, output: &Capture) -> Result<bool> {
        if self.checkers.is_empty() {
            return Ok(self.mismatch(case, output, &self.comparison(case.test))?.is_none());
        }
        let papers = self.papers(runner, &self.load(case.answer.as_ref().unwrap_or(&case.input))?)?;
        papers.set_input(&self.load(&case.input)?)?;
        let trimmed = self.trimmed(output)?;
        self.checkers.iter().try_fold(true, |so_far, checker| {
            Ok(so_far
                && checker.check(runner, &papers, case.test, trimmed.as_ref().unwrap_or(output))?.accepted)
        })
    }

    fn papers(&self, runner: &mut Runner, answer: &Capture) -> Result<Papers> {
        Papers::new(runner, self.trimmed(answer)?.as_ref().unwrap_or(answer))
    }

    /// `None` when checkers get it as it is.
    fn trimmed(&self, output: &Capture) -> Result<Option<Capture>> {
        if !self.problem.grading.is_trimmed {
            return Ok(None);
        }
        let bytes = output.bytes()?;
        let lines: Vec<&[u8]> =
            bytes.trim_ascii_end().split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii_end).collect();
        Ok(Some(Capture::holding(&lines.join(&b'\n'))?))
    }

    fn compare(&self, trial: &mut Trial, case: &Case<'_>) -> Result<()> {
        if trial.result.verdict != Verdict::Ac {
            return Ok(());
        }
        if case.answer.is_none() {
            trial.set(Verdict::Unchecked, "it has no answer file, and there is no reference to make one");
            return Ok(());
        }
        let (output, rules) = (&trial.run.stdout, self.comparison(case.test));
        // What passes line by line passes as flowing text too, so most outputs are compared once.
        let is_flowing = rules.layout == Layout::Flowing;
        let strictest = if is_flowing { Comparison { layout: Layout::Lines, ..rules } } else { rules };
        trial.mismatch = self.mismatch(case, output, &strictest)?;
        if is_flowing && trial.mismatch.is_some() {
            trial.mismatch = self.mismatch(case, output, &rules)?;
            trial.result.is_reflowed = trial.mismatch.is_none();
        }
        if let Some(message) = trial.mismatch.as_ref().map(|mismatch| mismatch.message.clone()) {
            trial.set(Verdict::Wa, message);
        }
        Ok(())
    }

    fn pass(
        &self,
        runner: &mut Runner,
        program: &Program,
        case: &Case<'_>,
        input: &Capture,
        papers: &Papers,
        limits: Limits,
    ) -> Result<(Trial, Option<Capture>)> {
        let (mut trial, mut next_pass) = match &self.interactor {
            Some(interactor) => self.interact(runner, program, case, interactor, papers, limits)?,
            None => (self.run(runner, program, case, input, limits)?, None),
        };
        let for_checkers = match &self.interactor {
            Some(_) => Some(papers.interactor_output()?),
            None => self.trimmed(&trial.run.stdout)?,
        };
        for checker in &self.checkers {
            if trial.result.verdict == Verdict::Ac {
                let ruling = checker.check(
                    runner,
                    papers,
                    case.test,
                    for_checkers.as_ref().unwrap_or(&trial.run.stdout),
                )?;
                next_pass = trial.accept(ruling);
            }
        }
        Ok((trial, next_pass))
    }

    /// An interactor that rejects what the solution wrote decides the verdict, whatever the solution does
    /// next. Otherwise the solution's own failure comes first.
    fn interact(
        &self,
        runner: &mut Runner,
        program: &Program,
        case: &Case<'_>,
        interactor: &Juror,
        papers: &Papers,
        limits: Limits,
    ) -> Result<(Trial, Option<Capture>)> {
        let (command, _) = self.command(runner, program, case.test, limits)?;
        let mut interaction =
            runner.interact(command, interactor.command(papers, case.test), interactor.accept_code())?;
        // An endless exchange leaves neither side idle, and neither short of a core.
        let outcome = &mut interaction.solution.outcome;
        outcome.stop = outcome.stop.map(|stop| if stop == Stop::Starved { Stop::Idle } else { stop });
        let mut trial = Trial::of_run(program, case, limits, interaction.solution);
        trial.transcript = Some(interaction.transcript);
        let has_failed = trial.result.verdict != Verdict::Ac;
        let ruling = interactor.ruling("the interactor", papers, &interaction.interactor);
        // An interactor need not cope with a solution that died halfway, but it must not hang.
        if has_failed && interaction.interactor_saw_end && interaction.interactor.outcome.stop.is_none() {
            return Ok((trial, None));
        }
        let ruling = ruling?;
        let next_pass = if has_failed && ruling.accepted { None } else { trial.accept(ruling) };
        Ok((trial, next_pass))
    }
}
