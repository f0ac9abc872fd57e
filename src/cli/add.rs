//! `judge add`

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use super::flags::WorkerFlags;
use super::session::on_interrupt;
use super::{Console, Session};
use crate::author::add::{Manner, Offered, Outcome, add, gather};
use crate::author::store::{Name, Saved, Store};
use crate::diagnostic::{Diagnostic, Result, absolute, shown};
use crate::engine::{Kit, Options, Parts};
use crate::files::{MAX_HELD_BYTES, read_limited, read_stdin};
use crate::model::{Exit, Problem};
use crate::report::diff_text;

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
    /// An id, an alias, a folder, or a solution with tests beside it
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

pub fn execute(args: &Args, console: &mut Console) -> Result<Exit> {
    let session = Session::open(console)?;
    let catalog = session.catalog();
    let problem = catalog.named(&args.problem, &session.here)?;
    let mut store = Store::open(&problem, args.force)?;
    let offered = offered(args, &problem, &session, console)?;
    let context = session.context(&args.workers, &on_interrupt()?, console)?;
    let kit = Kit::build(
        &context,
        &Options::default(),
        &problem,
        Parts { judging: true, generators: false },
        console,
    )?;
    let mut saved = Vec::new();
    for test in offered {
        let origin = test.origin.clone();
        match add(
            &kit,
            &mut context.runner(),
            &mut store,
            test,
            Manner { is_raw: args.raw, is_forced: args.force },
        )? {
            Outcome::Saved(outcome) => saved.push((origin, outcome)),
            Outcome::Disputed { by, diff } => {
                diff.iter().for_each(|diff| {
                    console.print(&diff_text(diff, "- the known answer, + the given one:", console.paint()))
                });
                let error =
                    Diagnostic::new(format!("{by} disagrees with the given answer, so nothing was added"))
                        .named(origin);
                return Err(error.help("if the given answer is the right one, add it with --force"));
            }
        }
    }
    store.commit()?;
    saved.iter().for_each(|(origin, outcome)| announce(origin, outcome, console));
    Ok(Exit::Success)
}

pub fn announce(origin: &str, saved: &Saved, console: &mut Console) {
    console.line(&match saved {
        Saved::Added(path) => format!("added {}", shown(path)),
        Saved::Duplicate(twin) => format!("{origin} is a duplicate of the test {twin}, and was not added"),
    });
}

fn offered(args: &Args, problem: &Problem, session: &Session, console: &mut Console) -> Result<Vec<Offered>> {
    let is_stdin = |path: &Path| path == Path::new("-") || path == Path::new("/dev/stdin");
    let files: Vec<PathBuf> =
        args.inputs.iter().filter(|path| !is_stdin(path)).map(|path| absolute(path)).collect();
    let mut offered = gather(&files, &session.cache)?;
    if files.len() < args.inputs.len() || files.is_empty() {
        let input = paste("input", console)?;
        let asks_for_answer = std::io::stdin().is_terminal()
            && args.answer.is_none()
            && problem.reference.is_none()
            && problem.needs_answers();
        let answer = asks_for_answer.then(|| paste("answer", console)).transpose()?;
        offered.push(Offered { origin: "stdin".into(), name: Name::Numbered("added"), input, answer });
    }
    match (&args.answer, &mut offered[..]) {
        (None, _) => {}
        (Some(path), [only])
            if is_stdin(path) && (only.origin != "stdin" || std::io::stdin().is_terminal()) =>
        {
            only.answer = Some(paste("answer", console)?)
        }
        (Some(path), [only]) if !is_stdin(path) => only.answer = Some(read_limited(path, MAX_HELD_BYTES)?),
        _ => {
            return Err(Diagnostic::new(
                "--answer goes with exactly one input, and only one of the two can come from stdin",
            ));
        }
    }
    let is_single = offered.len() == 1;
    for (name, (test, number)) in args.name.iter().cycle().zip(offered.iter_mut().zip(1..)) {
        test.name = Name::Exactly(if is_single {
            name.trim_end_matches(".in").to_owned()
        } else {
            format!("{name}-{number}")
        });
    }
    Ok(offered)
}

fn paste(what: &str, console: &mut Console) -> Result<Vec<u8>> {
    if std::io::stdin().is_terminal() {
        console.aside(&format!("Paste the {what}, then press Ctrl-D on an empty line:"));
    }
    read_stdin()
}
