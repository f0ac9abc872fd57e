//! `judge check`

use std::path::PathBuf;
use std::sync::Arc;

use super::flags::{JudgingFlags, VerbosityFlags, WorkerFlags};
use super::session::on_interrupt;
use super::{Console, Session};
use crate::author::check::{Findings, check};
use crate::diagnostic::{Result, absolute, shown};
use crate::engine::Entry;

use crate::formats::{Catalog, Format};
use crate::model::{Exit, Problem, Run, RunError, text};
use crate::report::Paint;
use crate::report::terminal::{Terminal, Verbosity};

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

pub fn execute(args: &Args, console: &mut Console) -> Result<Exit> {
    let session = Session::open(console)?;
    let catalog = session.catalog();
    let problems = problems(args, &session, &catalog);
    let (solutions, mut errors) = solutions(&problems, &session, &catalog)?;
    let mut exit = Exit::Success;
    let context = session.context(&args.workers, &on_interrupt()?, console)?;
    for problem in problems {
        let checked = problem.and_then(|problem| {
            let own = solutions.iter().filter(|entry| {
                entry.problem.dir == problem.dir
                    && problem.submissions.iter().all(|own| own.source.path != entry.solution.source.path)
            });
            let (findings, mut run) = check(
                &context,
                &args.judging.options(),
                &problem,
                own.cloned().collect(),
                args.update_answers,
                console,
            )?;
            run.errors.extend(
                errors.extract_if(.., |(dir, _)| dir.as_ref() == Some(&problem.dir)).map(|(_, error)| error),
            );
            Ok(print(&problem, &findings, &run, args.verbosity.level(), console))
        });
        exit = exit.max(match checked {
            Ok(exit) => exit,
            Err(error) if error.exit() == Exit::Interrupted => return Err(error),
            Err(error) => {
                console.error(&error);
                error.exit()
            }
        });
    }
    for (_, error) in errors.iter().filter(|_| args.problems.is_empty()) {
        console.error_text(&error.message);
        exit = exit.max(Exit::BadInput);
    }
    Ok(exit)
}

/// A solution that could not be read, with the folder of the problem that its path names.
type Unread = (Option<PathBuf>, RunError);

fn solutions(
    problems: &[Result<Arc<Problem>>],
    session: &Session,
    catalog: &Catalog<'_>,
) -> Result<(Vec<Entry>, Vec<Unread>)> {
    let own_dirs =
        problems.iter().flatten().filter(|problem| problem.submissions.is_empty() && problem.dir.is_dir());
    let own_dirs: Vec<PathBuf> = own_dirs.map(|problem| problem.dir.clone()).collect();
    let (selector, dirs) = (session.selector(catalog), session.solution_dirs());
    let found = selector.find(&[dirs.as_slice(), &own_dirs].concat())?;
    let (mut solutions, mut errors) =
        (Vec::new(), Vec::from_iter(found.errors.into_iter().map(|error| (None, error))));
    for selected in found.solutions {
        let path = &selected.path;
        let is_listed = dirs.iter().any(|dir| path.starts_with(dir))
            || own_dirs.iter().any(|dir| path.starts_with(dir.join("solutions")));
        match selector.choose(&selected) {
            // Elsewhere in a problem's own folder, a script is a solution only if it says what it expects.
            Ok(choice) => solutions.extend(
                choice
                    .entry()
                    .filter(|entry| is_listed || !entry.solution.expectation.is_plain_accept())
                    .cloned(),
            ),
            Err(error) => {
                let dir = catalog.for_path(path).ok().flatten().map(|found| found.problem.dir.clone());
                errors.extend((is_listed || dir.is_some()).then(|| (dir, error.about(shown(path)))));
            }
        }
    }
    Ok((solutions, errors))
}

fn problems(args: &Args, session: &Session, catalog: &Catalog<'_>) -> Vec<Result<Arc<Problem>>> {
    let by_name = args.problems.iter().flat_map(|name| match catalog.problems_in(&absolute(name.as_ref())) {
        contest if contest.len() > 1 => contest.iter().map(|dir| catalog.at(dir)).collect(),
        _ => vec![catalog.named(name, &session.here)],
    });
    // A library is someone else's to check, and the built-in problems matter only when there are no others.
    let mut all = if args.problems.is_empty() { catalog.all() } else { Vec::new() };
    all.retain(|listing| !listing.is_from_library());
    let has_own = all.iter().any(|listing| !listing.is_built_in());
    if args.problems.is_empty() && !has_own && Format::of(&session.here).is_some() {
        return vec![catalog.at(&session.here)];
    }
    by_name
        .chain(
            all.into_iter()
                .filter(|listing| listing.is_built_in() != has_own)
                .map(|listing| catalog.load(listing)),
        )
        .collect()
}

fn print(
    problem: &Problem,
    findings: &Findings,
    run: &Run,
    verbosity: Verbosity,
    console: &mut Console,
) -> Exit {
    let paint = console.paint();
    let exit = run.exit().max(if findings.faults.is_empty() { Exit::Success } else { Exit::Failure });
    if verbosity == Verbosity::Quiet && exit == Exit::Success {
        return exit;
    }
    console.line(&paint.with(Paint::STRONG, &problem.id));
    let lists = [
        ("ok:", Paint::GOOD, &findings.facts),
        ("updated:", Paint::NOTICE, &findings.updated),
        ("warning:", Paint::NOTICE, &findings.warnings),
        ("fault:", Paint::BAD, &findings.faults),
    ];
    for (label, style, lines) in lists {
        lines.iter().for_each(|line| console.line(&format!("  {} {line}", paint.with(style, label))));
    }
    let terminal = Terminal::new(
        paint,
        verbosity,
        console.width(),
        run.solutions.iter().map(|solution| (solution.path.as_str(), solution.problem.as_str())),
    );
    for solution in &run.solutions {
        console.print(&terminal.solution(solution, false, None));
        let catchers: Vec<&String> = solution.failures().map(|test| &test.name).collect();
        if solution.passed && !catchers.is_empty() && verbosity == Verbosity::Normal {
            console.line(
                &paint.with(Paint::FAINT, format_args!("      caught by {}", text::listed(catchers, 6))),
            );
        }
    }
    run.errors.iter().for_each(|error| console.error_text(&error.message));
    let (style, word) =
        if exit == Exit::Success { (Paint::GOOD, "is sound") } else { (Paint::BAD, "has faults") };
    console.line(&format!("{}\n", paint.with(style.bold(), format_args!("{} {word}", problem.id))));
    exit
}
