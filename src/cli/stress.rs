//! `judge stress`

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::Console;
use super::flags::{JudgingFlags, StatementFlags, UnsureFlags, WorkerFlags};
use super::reports::open_json;
use crate::commands::stress::{self, Finding, Request};
use crate::config::units;
use crate::diagnostic::Result;
use crate::model::{Exit, text};
use crate::report;
use crate::report::destination::Destination;
use crate::search::Plan;
use crate::workers::Observer;

const DEFAULT_TIME: Duration = Duration::from_secs(10);

const EXAMPLES: &str = "\
Examples:
  judge stress solutions/gears/mine.rs
  judge stress mine.rs -p gears --time 60s --save
  judge stress mine.cpp --reference brute.py
  judge stress mine.cpp --reference brute.py --generator gen.py";

/// Find an input that breaks a solution, and shrink it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The solution's source file
    solution: PathBuf,
    /// The problem: an id, an alias or a folder
    #[arg(short, long)]
    problem: Option<String>,
    #[command(flatten)]
    statement: StatementFlags,
    /// The solution's language, like pypy [default: by extension]
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// The same seed tries the same cases
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Stop after this many different inputs, the problem's tests among them
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    cases: Option<u64>,
    /// Stop searching after this long [default: 10s, unless --cases is given]
    #[arg(long, value_parser = units::duration)]
    time: Option<Duration>,
    /// The most time to spend on shrinking
    #[arg(long, value_name = "TIME", default_value = "20s", value_parser = units::duration_or_zero)]
    shrink_time: Duration,
    /// Keep each of the spec's sizes within this of its lower bound; for a draft, the greatest size
    #[arg(long, value_name = "N", value_parser = units::count)]
    max_size: Option<u64>,
    /// Keep every number within this of zero, or of its bound nearest to zero; for a draft, the greatest value
    #[arg(long, value_name = "N", value_parser = units::count)]
    max_value: Option<u64>,
    /// The solution that is trusted, in place of the problem's
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// A program that takes a seed and prints one input, in place of the problem's
    #[arg(long, value_name = "FILE")]
    generator: Option<PathBuf>,
    /// A description of the input, in place of the problem's
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    /// A program that exits with 0 for a valid input, in place of the problem's
    #[arg(long, value_name = "FILE")]
    validator: Option<PathBuf>,
    /// Add the input that was found as a test
    #[arg(long)]
    save: bool,
    /// Write the result as JSON (- for stdout)
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    #[command(flatten)]
    unsure: UnsureFlags,
    #[command(flatten)]
    judging: JudgingFlags,
    #[command(flatten)]
    workers: WorkerFlags,
}

impl Args {
    fn request(&self) -> Request {
        // New inputs come only from what the flags name, if they name anything that makes them.
        let names_inputs = self.spec.is_some() || self.generator.is_some();
        Request {
            solution: self.solution.clone(),
            problem: self.problem.clone(),
            language: self.language.clone(),
            reference: self.reference.clone(),
            generator: self.generator.clone(),
            spec: self.spec.clone(),
            validator: self.validator.clone(),
            plan: Plan {
                seed: self.seed,
                cases: self.cases,
                time: self.time.or(self.cases.is_none().then_some(DEFAULT_TIME)),
                max_size: self.max_size,
                max_value: self.max_value,
                uses_spec: self.spec.is_some() || !names_inputs,
                uses_tests: true,
                is_brief: false,
            },
            shrink_time: self.shrink_time,
            explain: !self.judging.no_explain,
            save: self.save,
        }
    }
}

pub fn execute(args: &Args, console: &Arc<Console>) -> Result<Exit> {
    let destination = open_json(args.json.as_deref(), console)?;
    let context = args.statement.given_to(args.workers.context(args.judging.flags(), console)?, console)?;
    let request = args.request();
    let stressed = stress::stress(&context, &request).inspect_err(|error| {
        // A file left from an earlier search must not pass for this one's.
        if let Some(file @ Destination::File(_)) = &destination {
            let _ = file.write(&report::stress::error_to_json(request.plan.seed, error), &|_| {});
        }
    })?;
    stressed.warnings.iter().for_each(|warning| console.warn(warning));
    console.print(&report::stress::terminal(
        &stressed,
        &command_to_repeat(args, stressed.cases),
        console.paint(),
    ));
    if let Some(destination) = destination {
        destination.write(&report::stress::to_json(&stressed), &|json| console.report(json))?;
    }
    if args.save
        && let Finding::Failure(found) = &stressed.finding
    {
        // After Ctrl-C the best so far is still saved, and that takes workers that have not been stopped.
        let context = args.workers.context(args.judging.flags(), console)?;
        let addition = stress::save(&context, &stressed, found)?;
        console.addition(&addition, "the two references disagree on this input; correct one of them")?;
        console.print(&report::stress::saved_in_doubt(found, &addition));
    }
    Ok(match &stressed.finding {
        _ if !stressed.is_complete => Exit::Interrupted,
        Finding::NoFailure => Exit::Success,
        Finding::Failure(found) if args.unsure.allow_unsure && found.result.doubt.is_some() => Exit::Success,
        Finding::NotCompiled(_) | Finding::Failure(_) => Exit::Failure,
    })
}

/// This command line with its seed, and without what only says where results go or when to stop.
fn command_to_repeat(args: &Args, cases: u64) -> String {
    let mut arguments =
        std::env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned()).peekable();
    let mut words = vec!["judge".to_owned()];
    while let Some(argument) = arguments.next_if(|argument| argument != "--") {
        match argument.split('=').next() {
            Some("--seed" | "--json" | "--time") if !argument.contains('=') => drop(arguments.next()),
            Some("--seed" | "--json" | "--time" | "--save") => {}
            _ => words.push(argument),
        }
    }
    words.extend(["--seed".to_owned(), args.seed.to_string()]);
    // The default time might cut the search off before it finds the failure again.
    if args.cases.is_none() && cases > 1000 {
        words.extend(["--cases".to_owned(), cases.to_string()]);
    }
    words.extend(arguments);
    text::command_line(&words)
}
