//! `judge list`

use super::Console;
use crate::commands::{Workspace, describe};
use crate::diagnostic::Result;
use crate::model::Exit;
use crate::report;

/// List the problems
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge list\n  judge list | grep 톱니")]
pub struct Args {}

pub fn execute(console: &Console) -> Result<Exit> {
    let summaries = describe::list(&Workspace::open(console)?);
    console.print(&report::problems::table(summaries.iter().flatten(), console.paint()));
    let mut exit = Exit::Success;
    for error in summaries.iter().filter_map(|summary| summary.as_ref().err()) {
        console.error(error);
        exit = exit.max(error.exit());
    }
    Ok(exit)
}
