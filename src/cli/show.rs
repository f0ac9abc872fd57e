//! `judge show`

use super::Console;
use crate::commands::{Workspace, describe};
use crate::diagnostic::Result;
use crate::model::Exit;
use crate::report;

/// Print a problem's statement, limits and samples
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge show gears\n  judge show 14891 --lang ko\n  judge show 1753.py")]
pub struct Args {
    /// An id, an alias, a folder, or a solution
    problem: String,
    /// The statement's language, like ko [default: by your locale]
    #[arg(long, value_name = "CODE")]
    lang: Option<String>,
}

pub fn execute(args: &Args, console: &Console) -> Result<Exit> {
    let description = describe::show(&Workspace::open(console)?, &args.problem, args.lang.as_deref())?;
    console.print(&report::problems::description(&description, console.paint()));
    Ok(Exit::Success)
}
