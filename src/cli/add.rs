//! `judge add`

use std::path::PathBuf;
use std::sync::Arc;

use super::Console;
use super::flags::WorkerFlags;
use crate::commands::add::{Request, add};
use crate::diagnostic::Result;
use crate::judge::Flags;
use crate::model::Exit;
use crate::store::{Addition, Dispute};

const EXAMPLES: &str = "\
Examples:
  judge add gears                                Paste an input; the reference answers it
  judge add gears case.txt --name long-chain
  judge add gears case.txt --answer expected.txt
  judge add gears tests.zip
  judge add sol.py case.txt --answer out.txt     Beside a solution, in the form that is there";

/// Add tests from files, folders, a zip or stdin
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// An id, an alias, a folder, or a solution
    problem: String,
    /// Input files, folders or zips [default: - for stdin]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The expected output, which is checked against the reference
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
    /// The test's name; GROUP/NAME puts it in a group
    #[arg(long)]
    name: Option<String>,
    /// Keep the bytes as they are, with no cleaning
    #[arg(long)]
    raw: bool,
    /// Replace a test of that name, and keep an answer that the reference disputes
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    workers: WorkerFlags,
}

pub fn execute(args: &Args, console: &Arc<Console>) -> Result<Exit> {
    let context = args.workers.context(Flags::default(), console)?;
    let request = Request {
        problem: &args.problem,
        inputs: &args.inputs,
        answer: args.answer.as_deref(),
        name: args.name.as_deref(),
        is_raw: args.raw,
        is_forced: args.force,
    };
    let (addition, reference) = add(&context, &request, &**console)?;
    let mut advice = "if the given answer is the right one, add it with --force".to_owned();
    if let Addition::Disputed(Dispute { namesake: Some(test), .. }) = &addition {
        advice += &format!(" and a new --name; --force alone would replace the test {test}");
    }
    console.addition(&addition, &advice)?;
    if let Some(reference) = reference {
        console.aside(&format!("the reference is {reference}"));
    }
    Ok(Exit::Success)
}
