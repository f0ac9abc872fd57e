//! How checkers, interactors and validators are called, and what their exit codes mean.

mod kattis;
mod testlib;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::diagnostic::{Result, file_name, file_stem};
use crate::exec::{Capture, Command, Finished, Role, Runner};
use crate::model::{Convention, Excerpt, Limits, MIB, StatedLimits, Test, text};
use crate::toolchain::{Program, holds_any};

/// A validator may reject by raising an error, but these are mistakes in its own code.
const BROKEN_SCRIPT: &[&str] = &["\nNameError", "\nImportError", "\nModuleNotFoundError", "\nReferenceError"];

/// What a checker or interactor decided.
#[derive(Debug, Default)]
pub struct Ruling {
    pub accepted: bool,
    pub message: String,
    pub credit: Option<Credit>,
    /// The input of another pass.
    pub next_pass: Option<Capture>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Credit {
    /// Of what the test is worth.
    Fraction(f64),
    Points(f64),
    /// testlib's `quitp`: a fraction up to 1, and points above. Anything short of the whole is a WA.
    Partial(f64),
}

/// The files that a jury program is given, in a folder that no solution can see.
pub struct Papers {
    dir: PathBuf,
}

impl Papers {
    pub fn new(runner: &mut Runner, answer: &Capture) -> Result<Self> {
        let papers = Self { dir: runner.fresh_dir(Role::Jury)? };
        answer.save_as(&papers.answer())?;
        fs::create_dir(papers.feedback())?;
        Ok(papers)
    }

    pub fn set_input(&self, input: &Capture) -> Result<()> {
        replace(&self.input(), input)
    }

    fn input(&self) -> PathBuf {
        self.dir.join("test.in")
    }

    fn answer(&self) -> PathBuf {
        self.dir.join("test.ans")
    }

    fn output(&self) -> PathBuf {
        self.dir.join("output.txt")
    }

    /// The format wants the slash.
    fn feedback(&self) -> PathBuf {
        self.dir.join("feedback/")
    }

    /// What a testlib interactor wrote for the checker.
    pub fn interactor_output(&self) -> Result<Capture> {
        Ok(Capture::left_by_program(&self.output()).map_or_else(Capture::new, Ok)?)
    }
}

/// Removing first keeps a link that a program left from redirecting the write.
fn replace(path: &Path, contents: &Capture) -> Result<()> {
    let _ = fs::remove_file(path);
    Ok(contents.save_as(path)?)
}

/// A checker, interactor or validator, ready to run.
#[derive(Clone)]
pub struct Juror {
    pub program: Arc<Program>,
    convention: Convention,
    limits: Limits,
}

impl Juror {
    pub fn new(program: Arc<Program>, convention: Convention, stated: StatedLimits) -> Self {
        let usual = StatedLimits {
            time: Some(Duration::from_secs(10)),
            memory: Some(2048 * MIB),
            output: Some(256 * MIB),
        };
        Self { program, convention, limits: stated.or(usual).resolve(0) }
    }

    pub fn accept_code(&self) -> i32 {
        match self.convention {
            Convention::Testlib => 0,
            Convention::Kattis => kattis::ACCEPT,
        }
    }

    /// As a checker or as an interactor: the arguments are the same.
    pub fn command(&self, papers: &Papers, test: &Test) -> Command {
        let paths = match self.convention {
            Convention::Testlib => [papers.input(), papers.output(), papers.answer()],
            Convention::Kattis => [papers.input(), papers.answer(), papers.feedback()],
        };
        let args = paths.into_iter().map(OsString::from).chain(test.checker_args.iter().map(Into::into));
        self.program.command(Role::Jury, args, self.limits)
    }

    pub fn check(
        &self,
        runner: &mut Runner,
        papers: &Papers,
        test: &Test,
        output: &Capture,
    ) -> Result<Ruling> {
        if self.convention == Convention::Testlib {
            replace(&papers.output(), output)?;
        }
        let finished = runner.run(self.command(papers, test), output)?;
        self.ruling("the checker", papers, &finished)
    }

    /// Anything but a clear verdict is the program's own fault.
    pub fn ruling(&self, part: &str, papers: &Papers, finished: &Finished) -> Result<Ruling> {
        let fault = || self.program.fault(part, finished);
        let code = finished.outcome.exit_code().ok_or_else(fault)?;
        if code != self.accept_code() && self.program.reports_uncaught_error(&finished.stderr.tail(1 << 16)) {
            return Err(fault());
        }
        match self.convention {
            Convention::Testlib => testlib::ruling(code, said(finished)).ok_or_else(fault),
            Convention::Kattis => kattis::ruling(code, &papers.feedback(), said(finished))?.ok_or_else(fault),
        }
    }

    /// Why the input is invalid, if it is.
    pub fn objection(
        &self,
        runner: &mut Runner,
        input: &Capture,
        test: &Test,
        group: Option<&str>,
    ) -> Result<Option<String>> {
        let path = Path::new(&self.program.path);
        let args = [file_name(path), file_stem(path), String::new()]
            .into_iter()
            .find_map(|name| test.validator_args.get(&name));
        let args = args
            .into_iter()
            .flatten()
            .map(String::as_str)
            .chain(group.into_iter().flat_map(|group| ["--group", group]));
        runner.fresh_dir(Role::Jury)?;
        let finished = runner.run(self.program.command(Role::Jury, args, self.limits), input)?;
        if finished.outcome.stop.is_some() || holds_any(&finished.stderr.tail(1 << 12), BROKEN_SCRIPT) {
            return Err(self.program.fault("the validator", &finished));
        }
        Ok((finished.outcome.exit_code() != Some(self.accept_code())).then(|| {
            let reason = self
                .program
                .stderr_excerpt(&finished.stderr, 4)
                .map_or_else(|| said(&finished), |end| end.text);
            let reason = if reason.is_empty() {
                format!("it {}, and {} means valid", finished.outcome, self.accept_code())
            } else {
                reason
            };
            format!("{} rejects it: {}", self.program.path, reason.trim_end())
        }))
    }
}

/// The program's message as one line: from stderr, or else from stdout.
fn said(finished: &Finished) -> String {
    one_line(if finished.stderr.size() > 0 { &finished.stderr } else { &finished.stdout })
}

fn one_line(message: &Capture) -> String {
    let start = text::visible_lines(text::whole_characters(&message.head(Excerpt::MAX_BYTES / 2)));
    start.split_whitespace().collect::<Vec<_>>().join(" ")
}
