//! `judge spec`

use std::sync::Arc;

use super::Console;
use super::flags::WorkerFlags;
use crate::commands::spec;
use crate::diagnostic::Result;
use crate::judge::Flags;
use crate::model::{Exit, text};

/// Print a problem's input format as an input.spec
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge spec 1753\n  judge spec 1753 > input.spec")]
pub struct Args {
    /// An id, an alias, a folder, or a solution
    problem: String,
    #[command(flatten)]
    workers: WorkerFlags,
}

pub fn execute(args: &Args, console: &Arc<Console>) -> Result<Exit> {
    let context = args.workers.context(Flags::default(), console)?;
    console.print(&text::visible_lines(spec::text(&context, &args.problem)?));
    Ok(Exit::Success)
}
