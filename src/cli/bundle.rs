//! `judge bundle`

use std::path::PathBuf;
use std::sync::Arc;

use super::Console;
use super::flags::WorkerFlags;
use crate::commands::bundle::bundle;
use crate::diagnostic::Result;
use crate::judge::Flags;
use crate::model::Exit;

/// Print a solution as one file to submit, with your headers, modules and crates in it
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge bundle a.cpp > submit.cpp\n  judge bundle src/bin/a.rs | pbcopy")]
pub struct Args {
    /// The solution
    file: PathBuf,
    #[command(flatten)]
    workers: WorkerFlags,
}

pub fn execute(args: &Args, console: &Arc<Console>) -> Result<Exit> {
    let bundle = bundle(&args.workers.context(Flags::default(), console)?, &args.file)?;
    console.file(&bundle);
    Ok(Exit::Success)
}
