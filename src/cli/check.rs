//! `judge check`

use std::sync::Arc;

use super::Console;
use super::flags::{JudgingFlags, VerbosityFlags, WorkerFlags};
use crate::batch::Options;
use crate::commands::check::{Checked, Selection, check, select};
use crate::diagnostic::Result;
use crate::model::Exit;
use crate::report;
use crate::report::terminal::Verbosity;

const EXAMPLES: &str = "\
Examples:
  judge check
  judge check gears --update-answers
  judge check contest/problems       Every package in a contest";

/// Check the problems themselves: inputs, reference, and expected verdicts
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Ids, aliases, folders or zips [default: all of the workspace's]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Rewrite the answer files that the reference disagrees with
    #[arg(long)]
    update_answers: bool,
    #[command(flatten)]
    judging: JudgingFlags,
    #[command(flatten)]
    workers: WorkerFlags,
    #[command(flatten)]
    verbosity: VerbosityFlags,
}

pub fn execute(args: &Args, console: &Arc<Console>) -> Result<Exit> {
    let context = args.workers.context(args.judging.flags(), console)?;
    let options = Options { explain: !args.judging.no_explain, ..Options::default() };
    let Selection { targets, errors } = select(&context.workspace, &args.problems)?;
    let mut exit = Exit::Success;
    for target in targets {
        match target.and_then(|target| check(&context, target, &options, args.update_answers)) {
            Ok(checked) => {
                print(&checked, args.verbosity.level(), console);
                exit = exit.max(checked.exit());
            }
            Err(error) if error.exit() == Exit::Interrupted => return Err(error),
            Err(error) => {
                console.error(&error);
                exit = exit.max(error.exit());
            }
        }
    }
    for error in &errors {
        console.error_text(&error.message);
        exit = exit.max(Exit::BadInput);
    }
    Ok(exit)
}

fn print(checked: &Checked, verbosity: Verbosity, console: &Console) {
    if verbosity > Verbosity::Quiet || checked.exit() != Exit::Success {
        console.print(&report::check::body(checked, console.paint(), verbosity, console.width()));
        checked.run.errors.iter().for_each(|error| console.error_text(&error.message));
        console.print(&report::check::conclusion(checked, console.paint()));
    }
}
