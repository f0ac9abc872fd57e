//! `judge run`

mod adjust;
mod plan;

use std::path::PathBuf;
use std::time::Instant;

pub use adjust::own_input;
pub use plan::{Planned, plan};

use super::destinations::{ReportFlags, Reports, folder_in_checkout};
use super::flags::{JudgingFlags, VerbosityFlags, WorkerFlags};
use super::session::on_interrupt;
use super::{Console, Session};
use crate::diagnostic::{Result, absolute};
use crate::engine::{Context, Entry, Judged, Observer, Options, StopAt, judge};
use crate::model::{Exit, Progress, Run, SolutionResult, Verdict, text};
use crate::report::terminal::{Terminal, Verbosity};

const EXAMPLES: &str = "\
Examples:
  judge run                              Everything under solutions/
  judge run my.rs -p gears               One file on one problem
  judge run 1753.py                      The problem that the path names, or the tests beside the file
  judge run my.cpp --input case.txt      One input, without saving it
  judge run --command './a.out' -p test  A ready-made program on a folder of tests
  judge run --strict --changed origin/main --junit report.xml";

/// Judge solutions
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    pub judge: JudgeArgs,
    #[command(flatten)]
    share: ShareFlags,
    #[command(flatten)]
    reports: ReportFlags,
}

/// What `run` and `watch` have in common.
#[derive(clap::Args, Clone)]
pub struct JudgeArgs {
    /// Solution files, or folders of them [default: solutions/]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The problem: an id, an alias, a folder or a zip
    #[arg(short, long)]
    problem: Option<String>,
    /// Only the tests whose names match; may be repeated
    #[arg(short = 't', long = "test", value_name = "GLOB")]
    tests: Vec<String>,
    /// Try this one input (- for stdin) and show the output
    #[arg(long, value_name = "FILE", conflicts_with = "tests")]
    pub input: Option<PathBuf>,
    /// Judge a ready-made program in place of a source file
    #[arg(long, value_name = "CMD")]
    command: Option<String>,
    /// The solutions' language, like pypy [default: by extension]
    #[arg(long, value_name = "NAME", conflicts_with = "command")]
    language: Option<String>,
    /// Run every test, even after a TLE
    #[arg(long)]
    all: bool,
    /// Skip a solution's remaining tests after any failure
    #[arg(long, conflicts_with = "all")]
    fail_fast: bool,
    /// Ignore `judge: expect` comments, so that only AC passes
    #[arg(long)]
    strict: bool,
    /// List the files that match no problem, without failing for them
    #[arg(long)]
    skip_unmatched: bool,
    /// Save each output as DIR/SOLUTION/TEST.out
    #[arg(long, value_name = "DIR")]
    keep_output: Option<PathBuf>,
    #[command(flatten)]
    judging: JudgingFlags,
    #[command(flatten)]
    pub workers: WorkerFlags,
    #[command(flatten)]
    verbosity: VerbosityFlags,
}

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Large repositories")]
pub struct ShareFlags {
    /// Judge only the Ith of N equal shares, counting from 1
    #[arg(long, value_name = "I/N", value_parser = parse_shard)]
    shard: Option<(usize, usize)>,
    /// Judge only what the git changes since REV can affect
    #[arg(long, value_name = "REV")]
    changed: Option<String>,
}

fn parse_shard(text: &str) -> std::result::Result<(usize, usize), &'static str> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, count)| Some((index.trim().parse().ok()?, count.trim().parse().ok()?)));
    numbers
        .filter(|(index, count)| (1..=*count).contains(index))
        .ok_or("write it like 1/4, with I from 1 to N")
}

impl JudgeArgs {
    fn options(&self) -> Options {
        let stop_at = match (self.all, self.fail_fast) {
            (true, _) => StopAt::Nothing,
            (_, true) => StopAt::AnyFailure,
            _ => StopAt::Timeout,
        };
        Options {
            stop_at,
            show_output: self.input.is_some(),
            keep_output: self.keep_output.as_deref().map(absolute),
            ..self.judging.options()
        }
    }
}

pub fn execute(args: &Args, console: &mut Console) -> Result<Exit> {
    let reports = Reports::open(&args.reports, console)?;
    // A report left from an earlier run must not pass for this one's.
    let (mut run, error) = match judge_all(args, console) {
        Ok(run) => (run, None),
        Err(error) if error.exit() == Exit::Interrupted => {
            (Run { complete: false, ..Run::new() }, Some(error))
        }
        Err(error) => (Run::failed(error.about_its_file()), Some(error)),
    };
    run.folder = folder_in_checkout();
    reports.write(&run, console)?;
    error.map_or(Ok(run.exit()), Err)
}

fn judge_all(args: &Args, console: &mut Console) -> Result<Run> {
    let session = Session::open(console)?;
    let input = own_input(&args.judge, console)?;
    let (catalog, context) =
        (session.catalog(), session.context(&args.judge.workers, &on_interrupt()?, console)?);
    let planned = plan(&args.judge, &args.share, input, &session, &catalog, &context, console)?;
    Ok(judge_planned(&args.judge, planned, &context, console))
}

pub fn judge_planned(
    args: &JudgeArgs,
    planned: Planned,
    context: &Context<'_>,
    console: &mut Console,
) -> Run {
    let Planned { entries, mut run, named, started } = planned;
    let verbosity = args.verbosity.level();
    if verbosity == Verbosity::Quiet {
        console.hide_progress();
    }
    run.warnings.iter().for_each(|warning| console.warn(warning));
    let rows = entries.iter().map(|entry| (entry.path.as_str(), entry.problem.id.as_str()));
    let terminal = Terminal::new(console.paint(), verbosity, console.width(), rows);
    let mut printer = Printer { args, console, terminal: &terminal, entries: &entries, named: &named };
    let results = judge(context, &args.options(), &entries, &mut printer);
    run.errors.iter().for_each(|error| console.error_text(&error.message));
    results.into_iter().for_each(|judged| run.add(judged));
    run.complete = !context.cancel.is_set();
    if run.solutions.is_empty() && run.errors.is_empty() && run.complete {
        console.line("nothing to judge: the selection is empty");
    } else if verbosity > Verbosity::Quiet || run.exit() != Exit::Success {
        console.print(&terminal.summary(&run, Some(Instant::now() - started)));
    }
    run
}

/// Prints each solution as soon as it and those before it are done.
struct Printer<'a> {
    args: &'a JudgeArgs,
    console: &'a mut Console,
    terminal: &'a Terminal,
    entries: &'a [Entry],
    named: &'a [usize],
}

impl Printer<'_> {
    fn next_step(&self, solution: &SolutionResult) -> Option<String> {
        let entry =
            &self.entries[self.entries.binary_search_by_key(&solution.order, |entry| entry.order).ok()?];
        let problem = &entry.problem;
        let can_stress = problem.reference.is_some()
            && (problem.spec.is_some() || !problem.generators.is_empty())
            && entry.solution.source.command.is_none();
        let flag = self
            .args
            .problem
            .as_ref()
            .map(|name| format!(" -p {}", text::shell_word(&text::visible(name))))
            .unwrap_or_default();
        let has_failing_input = solution.failures().next().is_some_and(|test| test.verdict != Verdict::Je);
        (can_stress && has_failing_input)
            .then(|| format!("judge stress {}{flag}", text::shell_word(&solution.path)))
    }
}

impl Observer for Printer<'_> {
    fn progress(&mut self, progress: &Progress) {
        self.console.progress(progress);
    }

    fn judged(&mut self, judged: &Judged) {
        match judged {
            Ok(solution) => {
                let text = self.terminal.solution(
                    solution,
                    self.named.contains(&solution.order),
                    self.next_step(solution).as_deref(),
                );
                self.console.print(&text);
            }
            Err(error) => self.console.error_text(&error.message),
        }
    }
}
