//! `judge stress`

mod output;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use output::{print, to_json};

use super::add::{announce, open_store};
use super::destinations::Destination;
use super::flags::{JudgingFlags, WorkerFlags};
use super::session::on_interrupt;
use super::{Console, Session};
use crate::author::store::Name;
use crate::config::units;
use crate::diagnostic::{Diagnostic, IoContext, Result, absolute};
use crate::engine::{Choice, Context, Entry, Selected, Selector, with_time_limit};
use crate::formats::Catalog;
use crate::model::{Convention, Exit, Jury, Problem, Source};
use crate::report::terminal::notes_text;

use crate::stress::{Counterexample, Outcome, Plan, Report, stress};

const DEFAULT_TIME: Duration = Duration::from_secs(10);

const EXAMPLES: &str = "\
Examples:
  judge stress solutions/gears/mine.rs
  judge stress mine.rs -p gears --time 60s --save
  judge stress mine.cpp --reference brute.py --spec input.spec --max-size 8
  judge stress mine.cpp --reference brute.py --generator gen.py";

/// Find an input that breaks a solution, and shrink it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The solution's source file
    solution: PathBuf,
    /// The problem: an id, an alias or a folder
    #[arg(short, long)]
    problem: Option<String>,
    /// The solution's language, like pypy [default: by extension]
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// The same seed tries the same cases
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Stop after this many cases
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    cases: Option<u64>,
    /// Stop searching after this long [default: 10s, unless --cases is given]
    #[arg(long, value_parser = units::duration)]
    time: Option<Duration>,
    /// The most time to spend on shrinking
    #[arg(long, value_name = "TIME", default_value = "20s", value_parser = units::duration_or_zero)]
    shrink_time: Duration,
    /// Keep each of the spec's sizes within this of its lower bound, for a slow reference
    #[arg(long, value_name = "N")]
    max_size: Option<u64>,
    /// Keep every number within this of zero, or of its bound nearest to zero
    #[arg(long, value_name = "N")]
    max_value: Option<u64>,
    /// The solution that is trusted, in place of the problem's
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// A program that takes a seed and prints one input, in place of the problem's
    #[arg(long, value_name = "FILE")]
    generator: Option<PathBuf>,
    /// A description of the input, in place of the problem's
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    /// A program that exits with 0 for a valid input, in place of the problem's
    #[arg(long, value_name = "FILE")]
    validator: Option<PathBuf>,
    /// Add the input that was found as a test
    #[arg(long)]
    save: bool,
    /// Write the result as JSON (- for stdout)
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    #[command(flatten)]
    judging: JudgingFlags,
    #[command(flatten)]
    workers: WorkerFlags,
}

pub fn execute(args: &Args, console: &mut Console) -> Result<Exit> {
    let session = Session::open(console)?;
    let destination = args.json.as_ref().map(|path| Destination::open(path, "json", console)).transpose()?;
    let (catalog, options) = (session.catalog(), args.judging.options());
    let context = session.context(&args.workers, &on_interrupt()?, console)?;
    let entry = entry(args, &session, &catalog, &context, console)?;
    let store = args.save.then(|| open_store(&entry.problem, false, &session, console)).transpose()?;
    let mut tested =
        Entry { problem: with_time_limit(&context, &options, &entry.problem, console)?, ..entry.clone() };
    tested.problem = Arc::new(with_flags(args, &tested.problem)?);
    tested.problem.warnings.iter().for_each(|warning| console.warn(warning));
    let time = args.time.or(args.cases.is_none().then_some(DEFAULT_TIME));
    let plan = Plan {
        seed: args.seed,
        cases: args.cases,
        time,
        shrink_time: args.shrink_time,
        max_size: args.max_size,
        max_value: args.max_value,
        // Inputs come only from what the flags name, if they name anything that makes them.
        uses_spec: args.spec.is_some() || args.generator.is_none(),
        uses_tests: args.spec.is_none()
            && args.generator.is_none()
            && args.max_size.or(args.max_value).is_none(),
    };
    let report = match stress(&context, &options, &tested, &plan, console)? {
        Outcome::Searched(report) => report,
        Outcome::NotCompiled(error) => {
            console.print(&format!(
                "FAIL  {}  CE\n{}\n{}",
                tested.path,
                error.message,
                notes_text(&error.notes, console.paint())
            ));
            let nothing = Report {
                cases: 0,
                counterexample: Some(Counterexample::not_compiled(error)),
                warnings: Vec::new(),
            };
            destination
                .map(|destination| destination.write(&to_json(args.seed, &nothing, true), console))
                .transpose()?;
            return Ok(Exit::Failure);
        }
    };
    let is_complete = !context.cancel.is_set();
    print(args.seed, &tested, &report, is_complete, console);
    if let Some(destination) = destination {
        destination.write(&to_json(args.seed, &report, is_complete), console)?;
    }
    if let Some((mut store, found)) = store.zip(report.counterexample.as_ref()) {
        let saved = store.add(&Name::Numbered("stress"), found.input.clone(), found.expected.clone())?;
        store.commit()?;
        announce(&entry.problem, "the input", &saved, console);
    }
    Ok(match (is_complete, report.counterexample) {
        (false, _) => Exit::Interrupted,
        (true, Some(_)) => Exit::Failure,
        (true, None) => Exit::Success,
    })
}

fn entry(
    args: &Args,
    session: &Session,
    catalog: &Catalog<'_>,
    context: &Context<'_>,
    console: &mut Console,
) -> Result<Entry> {
    let problem = args.problem.as_ref().map(|name| catalog.named(name, &session.here)).transpose()?;
    let selector =
        Selector { problem, language: args.language.clone(), strict: true, ..session.selector(catalog) };
    let selected = Selected::named(absolute(&args.solution));
    match selector.choose(&selected)? {
        Choice::Unmatched(_, alone)
            if args.reference.is_some() || args.spec.is_some() || args.generator.is_some() =>
        {
            Ok(alone)
        }
        Choice::Unmatched(error, _) => {
            Err(error
                .help("name a problem with `-p PROBLEM`, or give --reference with --spec or --generator"))
        }
        choice => choice.settle(context, console),
    }
}

fn with_flags(args: &Args, problem: &Problem) -> Result<Problem> {
    let existing = |path: &Option<PathBuf>| {
        path.as_ref().map(|path| path.metadata().cannot("read", path).map(|_| absolute(path))).transpose()
    };
    let mut problem = problem.clone();
    if args.spec.is_some() || args.generator.is_some() {
        problem.generators = Vec::from_iter(existing(&args.generator)?.map(Source::tool));
    }
    let beside = Some(absolute(&args.solution).with_file_name("input.spec"))
        .filter(|spec| problem.generators.is_empty() && spec.is_file());
    problem.spec = existing(&args.spec)?.or(problem.spec).or(beside);
    problem.reference = existing(&args.reference)?.map(Source::tool).or(problem.reference);
    if let Some(path) = existing(&args.validator)? {
        problem.validators = vec![Jury { source: Source::tool(path), convention: Convention::Testlib }];
    }
    if problem
        .reference
        .as_ref()
        .is_some_and(|reference| args.reference.is_some() && reference.path == absolute(&args.solution))
    {
        return Err(Diagnostic::new(
            "the solution and the reference are the same file, so they cannot differ",
        ));
    }
    Ok(problem)
}
