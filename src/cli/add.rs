//! `judge add`

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::flags::WorkerFlags;
use super::paste::paste;
use super::session::on_interrupt;
use super::{Console, Session};
use crate::author::add::{Manner, Offered, Outcome, add, gather};
use crate::author::store::{Name, Saved, Store};
use crate::diagnostic::{Diagnostic, Result, absolute, shown};
use crate::engine::{Choice, Context, Kit, Options, Parts, Selected};
use crate::files::{MAX_HELD_BYTES, read_limited};
use crate::formats::{Beside, Catalog};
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

pub fn execute(args: &Args, console: &mut Console) -> Result<Exit> {
    let session = Session::open(console)?;
    let catalog = session.catalog();
    let context = session.context(&args.workers, &on_interrupt()?, console)?;
    let problem = problem(&args.problem, &session, &catalog, &context, console)?;
    let mut store = open_store(&problem, args.force, &session, console)?;
    let offered = offered(args, &problem, &session, console)?;
    for test in &offered {
        store.expect(&test.name);
    }
    let manner = Manner {
        is_raw: args.raw,
        is_forced: args.force,
        may_correct: args.force && args.name.is_none() && offered.len() == 1,
    };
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
        match add(&kit, &mut context.runner(), &mut store, test, manner)? {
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
    // Ctrl-C also ends whatever was writing to stdin, perhaps halfway.
    if context.cancel.is_set() {
        return Err(Diagnostic::interrupted());
    }
    store.commit()?;
    saved.iter().for_each(|(origin, outcome)| announce(&problem, origin, outcome, console));
    if let Some(reference) = kit.reference.as_ref().filter(|_| problem.accepted_submissions().count() > 1) {
        console.aside(&format!("the reference is {}", reference.path));
    }
    Ok(Exit::Success)
}

/// A solution stands for the problem that it is judged on, or else for the tests beside it.
fn problem(
    name: &str,
    session: &Session,
    catalog: &Catalog<'_>,
    context: &Context<'_>,
    console: &mut Console,
) -> Result<Arc<Problem>> {
    let path = absolute(Path::new(name));
    if !path.is_file() || session.settings.languages.of_file(&path).is_none() {
        return catalog.named(name, &session.here);
    }
    match session.selector(catalog).choose(&Selected::named(path.clone()))? {
        Choice::Certain(entry) => Ok(entry.problem),
        Choice::Both(entry, beside) => {
            let settled = Choice::Both(entry, beside.clone()).settle(context, console)?;
            let mut problem = Problem { scoring: None, ..Arc::unwrap_or_clone(settled.problem) };
            problem.take_tests(*beside);
            Ok(Arc::new(problem))
        }
        Choice::Unmatched(error, _) if matches!(catalog.beside(&path)?, Beside::Unclear(_)) => Err(error),
        Choice::Unmatched(_, alone) => Ok(alone.problem),
    }
}

pub fn open_store<'a>(
    problem: &'a Problem,
    may_overwrite: bool,
    session: &Session,
    console: &mut Console,
) -> Result<Store<'a>> {
    let (store, own) = (Store::open(problem, may_overwrite)?, session.settings.own_problems());
    if !session.settings.has_file && store.dir().starts_with(&own) && !problem.dir.starts_with(&own) {
        console.warn("new tests go into problems/ here, and count only when the judge runs in this folder; an empty judge.toml here makes them count in the folders below too");
    }
    Ok(store)
}

pub fn announce(problem: &Problem, origin: &str, saved: &Saved, console: &mut Console) {
    match saved {
        Saved::Added { name, path, is_answer_empty } => {
            console.line(&format!("added {}", shown(path)));
            if *is_answer_empty && problem.needs_answers() {
                console.warn(&format!("the answer of {name} is empty"));
            }
            if problem.is_outside_groups(name) {
                console.warn(&format!(
                    "{name} is in no group, so it is worth no points; move it into a group's folder"
                ));
            }
        }
        Saved::Answered(path) => console.line(&format!("replaced {}", shown(path))),
        Saved::Duplicate(twin) => {
            console.line(&format!("{origin} is a duplicate of the test {twin}, and was not added"))
        }
    }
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
        // Pasting nothing means that the answer is not known.
        let answer = asks_for_answer.then(|| paste("answer", console)).transpose()?;
        let answer = answer.filter(|answer| args.raw || !answer.trim_ascii().is_empty());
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
