//! Runs a program on a case, and says how the run ended. Its output is not looked at here.

use std::fs;
use std::path::PathBuf;

use super::{Case, Grade, Judge, Rules};
use crate::diagnostic::{IoContext, Result};
use crate::exec::{Capture, Command, Finished, Role, Runner};
use crate::files;
use crate::model::{
    KIB, Limits, NamedFiles, Outcome, Stop, Test, TestResult, Verdict, show_bytes, show_duration, text,
};
use crate::toolchain::Program;

/// A passing run that takes more of its limit than this is flagged.
const CLOSE: f64 = 0.8;

impl Judge {
    /// The verdict is AC when the run ended well.
    pub(super) fn execute(
        &self,
        runner: &mut Runner,
        program: &Program,
        case: &Case<'_>,
        input: &Capture,
        rules: &Rules,
    ) -> Result<Grade> {
        if let Some(function) = &program.function {
            return self.call(runner, program, function, case, input, rules);
        }
        let limits = case.limits(rules);
        let needs_folder = rules.files != NamedFiles::default() || has_data_files(program, case.test);
        let dir = needs_folder.then(|| lay_out(runner, program, case.test)).transpose()?;
        let command = program.command(Role::Solution, &case.test.args, limits);
        if let (Some(name), Some(dir)) = (&rules.files.input, &dir) {
            input.save_as(&dir.join(name))?;
        }
        let mut run = match rules.files.input.is_none() || rules.may_use_streams {
            true => runner.run(command, input)?,
            false => runner.run(command, &Capture::EMPTY)?,
        };
        let (Some(name), Some(dir)) = (&rules.files.output, dir) else {
            let mut grade = grade_of_run(program, case.test, limits, run);
            // With an answer, the comparison shows this. With none, it would pass for an empty output.
            let is_unanswered = case.answer.is_none() && self.problem.needs_answers();
            if is_unanswered && grade.is_accepted() && grade.run.stdout.size() == 0 && grade.has_lost_thread()
            {
                grade.set(Verdict::Re, "crashed in a thread, and printed nothing");
            }
            return Ok(grade);
        };
        let written = Capture::left_by_program(&dir.join(name));
        let is_missing = written.is_none() && !rules.may_use_streams;
        if let Some(file) = written {
            if file.size() > limits.output {
                run.outcome.stop.get_or_insert(Stop::Output);
            }
            run.stdout = file;
        }
        let mut grade = grade_of_run(program, case.test, limits, run);
        if is_missing && grade.is_accepted() {
            grade.set(Verdict::Wa, format!("did not write the file {}", text::visible(name)));
        }
        Ok(grade)
    }
}

impl Case<'_> {
    pub(super) fn limits(&self, rules: &Rules) -> Limits {
        rules.limits(self.answer.as_ref().map_or(0, files::size))
    }
}

/// For a run in a folder that holds only the program's own and the test's data files.
pub fn command(runner: &mut Runner, program: &Program, test: &Test, limits: Limits) -> Result<Command> {
    if has_data_files(program, test) {
        lay_out(runner, program, test)?;
    }
    Ok(program.command(Role::Solution, &test.args, limits))
}

fn has_data_files(program: &Program, test: &Test) -> bool {
    !program.working_files.is_empty() || test.files.is_some()
}

/// Empties the solution's folder, copies those files into it, and gives its path.
fn lay_out(runner: &mut Runner, program: &Program, test: &Test) -> Result<PathBuf> {
    let dir = runner.fresh_dir(Role::Solution)?;
    for (path, bytes) in &program.working_files {
        let copy = dir.join(path);
        fs::create_dir_all(copy.parent().unwrap_or(&dir))
            .and_then(|()| fs::write(&copy, bytes))
            .cannot("copy", path)?;
    }
    if let Some(folder) = &test.files {
        for file in files::files_below(folder, |_| true)? {
            let copy = dir.join(file.strip_prefix(folder).unwrap_or(&file));
            fs::create_dir_all(copy.parent().unwrap_or(&dir))
                .and_then(|()| fs::copy(&file, &copy))
                .cannot("copy", &file)?;
        }
    }
    Ok(dir)
}

pub fn grade_of_run(program: &Program, test: &Test, limits: Limits, run: Finished) -> Grade {
    let outcome = run.outcome;
    let out_of_memory = outcome.exit_code() != Some(0)
        && [run.stderr.tail(1 << 14), run.stderr.head(1 << 14)]
            .iter()
            .any(|text| program.reports_out_of_memory(text));
    let with_bonus = Limits { memory: limits.memory + program.language.memory_bonus, ..limits };
    let verdict = Verdict::of_run(&outcome, &with_bonus, out_of_memory).unwrap_or(Verdict::Ac);
    let millis = |duration: std::time::Duration| duration.as_micros() as f64 / 1000.0;
    let result = TestResult {
        cpu_ms: millis(outcome.cpu),
        wall_ms: millis(outcome.wall),
        memory_kib: outcome.memory / KIB,
        close: verdict == Verdict::Ac && outcome.cpu > limits.time.mul_f64(CLOSE),
        ..TestResult::without_run(&test.name, verdict, message(verdict, &outcome, &limits))
    };
    Grade {
        result,
        run,
        limits,
        difference: None,
        transcript: None,
        has_unread_input: false,
        is_unrepeated: false,
        is_first_start: false,
    }
}

fn message(verdict: Verdict, outcome: &Outcome, limits: &Limits) -> String {
    let (cpu, limit) = (outcome.cpu, limits.time);
    match (verdict, outcome.stop) {
        (Verdict::Ac, _) => String::new(),
        (Verdict::Mle, _) => format!("needed more than the {} of memory allowed", show_bytes(limits.memory)),
        (Verdict::Tle, Some(Stop::Idle)) => {
            format!(
                "was still waiting after {}, having used {} of CPU",
                show_duration(outcome.wall),
                show_duration(cpu)
            )
        }
        (Verdict::Tle, None) => {
            format!("took {} of CPU, and the limit is {}", show_duration(cpu), show_duration(limit))
        }
        (Verdict::Tle, _) => format!("was still computing past the limit of {}", show_duration(limit)),
        (_, Some(Stop::Output)) => {
            format!("wrote more than the {} of output allowed", show_bytes(limits.output))
        }
        _ => outcome.to_string(),
    }
}
