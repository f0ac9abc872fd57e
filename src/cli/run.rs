//! `judge run`

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::Console;
use super::flags::{
    DraftFlags, JudgingFlags, StatementFlags, UnsureFlags, VerbosityFlags, WorkerFlags, flag_words,
};
use super::reports::{self, ReportFlags};
use crate::batch::{Options, SEARCH_TEST, StopAt};
use crate::commands::Context;
use crate::commands::add::Stdin;
use crate::commands::run::{self, Plan, Request};
use crate::diagnostic::{Result, absolute, file_name, slashed};
use crate::files;
use crate::judge::Task;
use crate::model::{Data, Exit, Run, SolutionResult, Verdict, text};
use crate::report::github;
use crate::report::terminal::{Terminal, Verbosity};
use crate::workers::Observer;

const EXAMPLES: &str = "\
Examples:
  judge run                              Everything under solutions/
  judge run my.rs -p gears               One file on one problem
  judge run 1753.py                      The problem that the path names, or the tests beside the file
  judge run my.cpp --reference brute.py  The samples, a search over small inputs, and large tests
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
    #[command(flatten)]
    pub statement: StatementFlags,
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
    /// Add large tests, drawn from the problem's input.spec, its validator, its statement, or a draft
    #[arg(long, conflicts_with = "input", overrides_with = "no_large")]
    large: bool,
    /// Leave out the large tests that a problem with no test set of its own gets
    #[arg(long, overrides_with = "large")]
    no_large: bool,
    /// A solution that is trusted, such as a brute force, to compare with on small and large inputs
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// Leave out the search over small inputs
    #[arg(long)]
    no_search: bool,
    #[command(flatten)]
    draft: DraftFlags,
    /// Ignore `judge: expect` comments, so that only AC passes
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    unsure: UnsureFlags,
    /// List the files that match no problem, without failing for them
    #[arg(long)]
    skip_unmatched: bool,
    /// Save each output as DIR/SOLUTION/TEST.out
    #[arg(long, value_name = "DIR")]
    keep_output: Option<PathBuf>,
    #[command(flatten)]
    pub judging: JudgingFlags,
    #[command(flatten)]
    pub workers: WorkerFlags,
    #[command(flatten)]
    verbosity: VerbosityFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Large repositories")]
struct ShareFlags {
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
    pub fn request(&self, console: &Console) -> Result<Request> {
        let stop_at = match (self.all, self.fail_fast) {
            (true, _) => StopAt::Nothing,
            (_, true) => StopAt::AnyFailure,
            _ => StopAt::Timeout,
        };
        let wants_large = self.large || self.draft.bounds() != Default::default();
        Ok(Request {
            paths: files::named_files(&self.paths),
            problem: self.problem.clone(),
            tests: self.tests.clone(),
            input: self.input.as_deref().map(|path| read_input(path, console)).transpose()?,
            command: self.command.clone(),
            language: self.language.clone(),
            large: (wants_large || self.no_large).then_some(!self.no_large),
            no_search: self.no_search,
            reference: self.reference.as_deref().map(absolute),
            stress_flags: self.stress_flags(),
            draft: self.draft.bounds(),
            strict: self.strict,
            skip_unmatched: self.skip_unmatched,
            shard: None,
            changed: None,
            options: Options {
                stop_at,
                weighs: true,
                explain: !self.judging.no_explain,
                show_output: self.input.is_some(),
                show_stderr: self.judging.debug || self.verbosity.level() == Verbosity::Verbose,
                keep_output: self.keep_output.as_deref().map(absolute),
            },
        })
    }

    /// Every flag that bears on the verdict.
    fn stress_flags(&self) -> Vec<String> {
        let path = |flag, path: &Option<PathBuf>| flag_words(flag, path.as_deref().map(slashed).as_deref());
        let words = [
            flag_words("-p", self.problem.as_deref()),
            path("--statement", &self.statement.statement),
            path("--reference", &self.reference),
            flag_words("--language", self.language.as_deref()),
            self.judging.words(),
            Vec::from_iter(self.workers.no_sandbox.then(|| "--no-sandbox".into())),
        ];
        words.concat()
    }
}

/// The command that looks for a smaller failure, unless this one came from that search.
fn next_step(task: &Task, solution: &SolutionResult) -> Option<String> {
    solution.failures().next().filter(|test| test.verdict != Verdict::Je && test.name != SEARCH_TEST)?;
    task.stress_command.clone()
}

/// Also gives a name for it.
fn read_input(path: &Path, console: &Console) -> Result<(String, Data)> {
    if path == Path::new("-") {
        return Ok(("stdin".into(), console.read("input")?.into()));
    }
    let input = Data::File(absolute(path));
    files::read(&input)?;
    Ok((text::visible(file_name(path)), input))
}

pub fn execute(args: &Args, console: &Arc<Console>) -> Result<Exit> {
    let reports = args.reports.open(console)?;
    // A report left from an earlier run must not pass for this one's.
    let (mut run, error) = match plan_and_judge(args, console) {
        Ok(run) => (run, None),
        Err(error) if error.exit() == Exit::Interrupted => {
            (Run { complete: false, ..Run::new() }, Some(error))
        }
        Err(error) => (Run::failed(error.about_its_file()), Some(error)),
    };
    run.folder = github::folder_in_checkout();
    if !reports.is_empty() {
        run.commit = crate::git::current_commit(&absolute(Path::new(".")));
    }
    reports::write(&reports, &run, console)?;
    error.map_or(Ok(run.exit_allowing(args.judge.unsure.allow_unsure)), Err)
}

fn plan_and_judge(Args { judge: args, share, .. }: &Args, console: &Arc<Console>) -> Result<Run> {
    let request = Request { shard: share.shard, changed: share.changed.clone(), ..args.request(console)? };
    let (started, context) = (Instant::now(), args.workers.context(args.judging.flags(), console)?);
    let context = args.statement.given_to(context, console)?;
    let plan = run::plan(&context, &request)?;
    Ok(judge_and_print(args, &context, &request, plan, started, console))
}

/// Prints each solution as soon as it and those before it are done.
pub fn judge_and_print(
    args: &JudgeArgs,
    context: &Context,
    request: &Request,
    plan: Plan,
    started: Instant,
    console: &Console,
) -> Run {
    let (Plan { tasks, mut run, named }, verbosity) = (plan, args.verbosity.level());
    if verbosity == Verbosity::Quiet {
        console.hide_progress();
    } else {
        console.show_early_failures();
    }
    run.warnings.iter().for_each(|warning| console.warn(warning));
    let rows = tasks.iter().map(|task| (task.path.as_str(), task.problem().id.as_str()));
    let terminal = Terminal::new(console.paint(), verbosity, console.width(), rows);
    let unplanned = run.errors.clone();
    run::judge(context, &request.options, &tasks, &mut run, |task, judged| match judged {
        Ok(solution) => console.print(&terminal.solution(
            solution,
            named.contains(&task.order),
            next_step(task, solution).as_deref(),
        )),
        Err(error) => console.error_text(&error.message),
    });
    unplanned.iter().for_each(|error| console.error_text(&error.message));
    if run.solutions.is_empty() && run.errors.is_empty() && run.complete {
        console.line("nothing to judge: the selection is empty");
    } else if verbosity > Verbosity::Quiet || run.exit() != Exit::Success {
        console.print(&terminal.summary(&run, Some(started.elapsed())));
    }
    run
}
