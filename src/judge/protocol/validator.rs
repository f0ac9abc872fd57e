//! Calls an input validator.

use std::path::Path;
use std::sync::Arc;

use super::{BROKEN_SCRIPT, accept_code, limits, said};
use crate::diagnostic::{Result, file_name, file_stem};
use crate::exec::{Capture, Finished, Role, Runner};
use crate::model::{JuryProgram, Limits, Problem, Stop, Test};
use crate::toolchain::{Program, holds_any};

pub struct Validator {
    program: Arc<Program>,
    accept_code: i32,
    limits: Limits,
}

impl Validator {
    pub fn new(program: Arc<Program>, jury: &JuryProgram, problem: &Problem) -> Self {
        Self { program, accept_code: accept_code(jury.convention), limits: limits(problem) }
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
        let names = [file_name(path), file_stem(path), String::new()];
        let mut args =
            names.iter().find_map(|name| test.validator_args.get(name)).cloned().unwrap_or_default();
        if let Some(group) = group {
            args.extend(["--group".into(), group.into()]);
        }
        // It is handed no files, so it runs as a solution does, and a search can reuse it.
        let finished = runner.run(self.program.command(Role::Solution, args, self.limits), input)?;
        if finished.outcome.stop.is_some() || holds_any(&finished.stderr.tail(1 << 12), BROKEN_SCRIPT) {
            let is_timeout = finished.outcome.stop == Some(Stop::Cpu);
            return Err(self.program.fault("the validator", &finished).timed_out(is_timeout));
        }
        if finished.outcome.exit_code() == Some(self.accept_code) {
            return Ok(None);
        }
        Ok(Some(format!("{} rejects it: {}", self.program.path, self.reason(&finished).trim_end())))
    }

    fn reason(&self, finished: &Finished) -> String {
        let reason =
            self.program.stderr_excerpt(&finished.stderr, 4).map_or_else(|| said(finished), |end| end.text);
        if reason.is_empty() {
            format!("it {}, and {} means valid", finished.outcome, self.accept_code)
        } else {
            reason
        }
    }
}
