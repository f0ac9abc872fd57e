//! Calls a checker or an interactor.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{BROKEN_SCRIPT, Ruling, accept_code, cms, kattis, limits, said, testlib};
use crate::diagnostic::{Diagnostic, Result};
use crate::exec::{Capture, Command, Finished, Role, Runner};
use crate::model::{Convention, JuryProgram, Limits, PointsRule, Problem, Test};
use crate::toolchain::{Program, holds_any};

/// The files that a checker or an interactor is given, in a folder that no solution can see.
pub struct CheckerFiles {
    dir: PathBuf,
}

impl CheckerFiles {
    pub fn new(runner: &mut Runner, answer: &Capture) -> Result<Self> {
        let files = Self { dir: runner.fresh_dir(Role::Jury)? };
        answer.save_as(&files.answer())?;
        fs::create_dir(files.feedback())?;
        Ok(files)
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
        Ok(Capture::left_by_program(&self.output()).unwrap_or(Capture::EMPTY))
    }
}

/// Removing first keeps a link that a program left from redirecting the write.
fn replace(path: &Path, contents: &Capture) -> Result<()> {
    let _ = fs::remove_file(path);
    Ok(contents.save_as(path)?)
}

/// A checker or an interactor, ready to run.
pub struct Checker {
    program: Arc<Program>,
    convention: Convention,
    limits: Limits,
    points: PointsRule,
}

impl Checker {
    pub fn new(program: Arc<Program>, jury: &JuryProgram, problem: &Problem) -> Self {
        Self { program, convention: jury.convention, limits: limits(problem), points: problem.grading.points }
    }

    pub fn accept_code(&self) -> i32 {
        accept_code(self.convention)
    }

    /// As a checker or as an interactor: the arguments are the same.
    pub fn command(&self, files: &CheckerFiles, test: &Test) -> Command {
        let paths = match self.convention {
            Convention::Testlib => vec![files.input(), files.output(), files.answer()],
            Convention::Kattis => vec![files.input(), files.answer(), files.feedback()],
            Convention::WithoutAnswer => vec![files.input(), files.output()],
            Convention::Cms | Convention::Boj => vec![files.input(), files.answer(), files.output()],
        };
        let args = paths.into_iter().map(OsString::from).chain(test.checker_args.iter().map(Into::into));
        self.program.command(Role::Jury, args, self.limits)
    }

    pub fn check(
        &self,
        runner: &mut Runner,
        files: &CheckerFiles,
        test: &Test,
        output: &Capture,
    ) -> Result<Ruling> {
        if self.convention != Convention::Kattis {
            replace(&files.output(), output)?;
        }
        let finished = runner.run(self.command(files, test), output)?;
        self.ruling("the checker", files, &finished)
    }

    /// Anything but a clear verdict is the program's own fault.
    pub fn ruling(&self, part: &str, files: &CheckerFiles, finished: &Finished) -> Result<Ruling> {
        let fault = || self.program.fault(part, finished);
        let (code, errors) = (finished.outcome.exit_code(), finished.stderr.tail(1 << 16));
        let accepted = code == Some(self.accept_code());
        match (self.convention, code) {
            // These usually reject by an assertion, or by failing to parse the output.
            (Convention::WithoutAnswer | Convention::Boj, _) => {
                if finished.outcome.stop.is_some() || (!accepted && holds_any(&errors, BROKEN_SCRIPT)) {
                    return Err(fault());
                }
                Ok(Ruling { accepted, message: said(finished), ..Ruling::default() })
            }
            (_, None) => Err(fault()),
            _ if !accepted && self.program.reports_uncaught_error(&errors) => Err(fault()),
            (Convention::Testlib, Some(code)) => {
                testlib::ruling(code, said(finished), self.points).ok_or_else(fault)
            }
            (Convention::Kattis, Some(code)) => {
                kattis::ruling(code, &files.feedback(), said(finished))?.ok_or_else(fault)
            }
            (Convention::Cms, _) if !accepted => Err(fault()),
            (Convention::Cms, _) => cms::ruling(finished).ok_or_else(|| {
                Diagnostic::fault(format!("{part} {} printed no score from 0 to 1", self.program.path))
            }),
        }
    }
}
