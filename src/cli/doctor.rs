//! `judge doctor`

use std::sync::Arc;

use super::Console;
use super::flags::WorkerFlags;
use crate::commands::doctor;
use crate::diagnostic::Result;
use crate::judge::Flags;
use crate::model::Exit;
use crate::report;

/// Show the toolchains that were found and the protections in force
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge doctor")]
pub struct Args {}

pub fn execute(console: &Arc<Console>) -> Result<Exit> {
    let context =
        WorkerFlags { jobs: Some(1), ..WorkerFlags::default() }.context(Flags::default(), console)?;
    console.print(&report::doctor::workspace(&context.workspace));
    console.print(&report::doctor::toolchains(&doctor::toolchains(&context), console.paint()));
    console.print(&report::doctor::protections(&doctor::protections(&context)?, console.paint()));
    Ok(Exit::Success)
}
