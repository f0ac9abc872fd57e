//! `judge report`

use std::path::PathBuf;

use super::Console;
use super::destinations::{ReportFlags, Reports, tell_github};
use super::flags::VerbosityFlags;

use crate::diagnostic::Result;
use crate::files::{MAX_HELD_BYTES, read_text};
use crate::model::{Exit, Run};
use crate::report::json;
use crate::report::terminal::Terminal;

/// Merge saved runs, and write them in any report format
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  judge report shard-*.json --junit report.xml --html report.html\n  judge report run.json --markdown -"
)]
pub struct Args {
    /// Files that `judge run --json` wrote
    #[arg(value_name = "FILE.json", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    reports: ReportFlags,
    #[command(flatten)]
    verbosity: VerbosityFlags,
}

pub fn execute(args: &Args, console: &mut Console) -> Result<Exit> {
    let reports = Reports::open(&args.reports, console)?;
    let runs = args
        .files
        .iter()
        .map(|path| Ok((path.clone(), json::parse(&read_text(path, MAX_HELD_BYTES)?, path)?)));
    let merged = runs.collect::<Result<_>>().and_then(json::merge);
    let run = merged.inspect_err(|error| tell_github(&Run::failed(error.about_its_file()), console))?;
    let rows = run.solutions.iter().map(|solution| (solution.path.as_str(), solution.problem.as_str()));
    let terminal = Terminal::new(console.paint(), args.verbosity.level(), console.width(), rows);
    run.warnings.iter().for_each(|warning| console.warn(warning));
    run.solutions.iter().for_each(|solution| console.print(&terminal.solution(solution, false, None)));
    run.errors.iter().for_each(|error| console.error_text(&error.message));
    console.print(&terminal.summary(&run, None));
    reports.write(&run, console)?;
    Ok(run.exit())
}
