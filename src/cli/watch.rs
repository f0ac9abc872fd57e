//! `judge watch`
//!
//! It polls the few files that matter. That needs no special case for editors that save by renaming, and
//! works on the mounted drives of WSL and of containers, which send no events.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::run::{self, JudgeArgs, ShareFlags};
use super::session::on_interrupt;
use super::{Console, Session};
use crate::config::{SETTINGS_FILE, Settings};
use crate::diagnostic::{Diagnostic, Result, absolute, file_name, lower_extension};
use crate::engine::{Entry, inputs_of, problem_inputs};
use crate::exec::Cancel;
use crate::files::{children, files_below};
use crate::model::Exit;
use crate::report::Paint;

const POLL_EVERY: Duration = Duration::from_millis(50);
/// A save is over once the files have been still for this long.
const SETTLE: Duration = Duration::from_millis(120);

/// Judge again on every save
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge watch solutions/gears/mine.rs\n  judge watch 1753.py --fail-fast")]
pub struct Args {
    #[command(flatten)]
    judge: JudgeArgs,
}

/// By solution, the tests that failed last time.
type Failures = HashMap<String, Vec<String>>;

pub fn execute(args: &Args, console: &mut Console) -> Result<Exit> {
    let args = &args.judge;
    if args.input.as_deref() == Some(Path::new("-")) {
        return Err(Diagnostic::new("watch cannot read stdin again for each run").help("give --input a file"));
    }
    if let Some(missing) = args.paths.iter().find(|path| !path.exists()) {
        return Err(Diagnostic::new("there is no such file or folder").file(missing));
    }
    let interrupt = on_interrupt()?;
    let (mut failures, mut watched) = (Failures::new(), Watched::default());
    watched.paths.extend(absolute(Path::new(".")).ancestors().map(|dir| dir.join(SETTINGS_FILE)));
    watched.paths.extend(args.input.as_deref().map(absolute));
    while !interrupt.is_set() {
        if console.width().is_some() {
            console.print_verbatim("\x1b[H\x1b[2J");
        }
        let (round, mut state) = (interrupt.child(), watched.state());
        if let Err(error) = judge_once(args, &round, &mut watched, &mut state, &mut failures, console)
            && error.exit() != Exit::Interrupted
        {
            console.error(&error);
        }
        if !round.is_set() {
            console.line(&console.paint().with(Paint::FAINT, "watching for changes; Ctrl-C ends"));
            watched.wait_for_change(&state, &interrupt);
        }
        watched.wait_until_still(&interrupt);
    }
    Ok(Exit::Interrupted)
}

fn judge_once(
    args: &JudgeArgs,
    round: &Cancel,
    watched: &mut Watched,
    state: &mut State,
    failures: &mut Failures,
    console: &mut Console,
) -> Result<()> {
    let session = Session::open(console)?;
    let named = if args.paths.is_empty() {
        session.settings.solutions.clone()
    } else {
        args.paths.iter().map(|path| absolute(path)).collect()
    };
    watched.add_workspace(&session.settings, named);
    let (catalog, context) = (session.catalog(), session.context(&args.workers, round, console)?);
    let planned = run::own_input(args, console).and_then(|input| {
        run::plan(args, &ShareFlags::default(), input, &session, &catalog, &context, console)
    });
    match &planned {
        Ok(planned) if planned.run.errors.is_empty() => watched.broken_problems.clear(),
        // The fault may be in a problem that could not be read.
        _ => watched.broken_problems = vec![session.settings.own_problems()],
    }
    planned.iter().flat_map(|planned| &planned.entries).for_each(|entry| watched.add_entry(entry, &session));
    // What was watched before keeps its earlier state, so a save made while planning is not missed.
    *state = watched
        .state()
        .into_iter()
        .map(|(path, now)| (path.clone(), state.get(&path).copied().unwrap_or(now)))
        .collect();
    let mut planned = planned?;
    planned
        .entries
        .iter_mut()
        .for_each(|entry| entry.first = failures.get(&entry.path).cloned().unwrap_or_default());
    let (finished, state) = (round.child(), &*state);
    let run = std::thread::scope(|scope| {
        scope.spawn(|| {
            if watched.wait_for_change(state, &finished) {
                round.set();
            }
        });
        let run = run::judge_planned(args, planned, &context, console);
        finished.set();
        run
    });
    let has_run = run.solutions.iter().filter(|solution| solution.message.is_none());
    failures.extend(has_run.map(|solution| {
        (solution.path.clone(), solution.failures().map(|test| test.name.clone()).collect())
    }));
    Ok(())
}

/// Each file's inode, size and time of last change.
type State = BTreeMap<PathBuf, (u64, u64, i64, i64)>;

#[derive(Default)]
struct Watched {
    /// Files, and folders with everything in them.
    paths: BTreeSet<PathBuf>,
    /// Folders in which only source files matter.
    sources: BTreeSet<PathBuf>,
    /// Folders in which a new test may appear beside a solution.
    beside: BTreeSet<PathBuf>,
    broken_problems: Vec<PathBuf>,
    extensions: Vec<String>,
}

impl Watched {
    fn add_workspace(&mut self, settings: &Settings, named: Vec<PathBuf>) {
        self.paths.extend(settings.files.iter().cloned());
        self.extensions = settings
            .languages
            .all()
            .flat_map(|language| language.extensions.iter().map(|extension| extension.to_lowercase()))
            .collect();
        for path in named {
            if path.is_file() {
                self.beside.extend(path.parent().map(Path::to_owned));
                self.paths.insert(path);
            } else {
                self.sources.insert(path);
            }
        }
    }

    fn add_entry(&mut self, entry: &Entry, session: &Session) {
        let (source, settings) = (&entry.solution.source, &session.settings);
        let inputs = inputs_of(source, settings).into_iter().chain(problem_inputs(
            &entry.problem,
            &source.path,
            settings,
        ));
        self.paths.extend(inputs.filter(|path| !path.starts_with(session.cache.root())));
    }

    fn state(&self) -> State {
        let below = |path: &PathBuf| {
            if path.is_dir() {
                files_below(path, |dir| !dir.ends_with("target")).unwrap_or_default()
            } else {
                vec![path.clone()]
            }
        };
        let sources = self
            .sources
            .iter()
            .flat_map(below)
            .filter(|path| self.extensions.contains(&lower_extension(path)));
        let is_input = |path: &PathBuf| {
            ["in", "inp"].contains(&lower_extension(path).as_str()) || file_name(path).contains("input")
        };
        let inputs = self.beside.iter().flat_map(|dir| children(dir)).filter(is_input);
        let files =
            self.paths.iter().chain(&self.broken_problems).flat_map(below).chain(sources).chain(inputs);
        files
            .filter_map(|path| {
                path.metadata()
                    .ok()
                    .map(|file| (path, (file.ino(), file.len(), file.mtime(), file.mtime_nsec())))
            })
            .collect()
    }

    fn wait_until_still(&self, stop: &Cancel) {
        let mut before = None;
        while !stop.is_set() && before.replace(self.state()) != before {
            std::thread::sleep(SETTLE);
        }
    }

    /// False when it was told to stop first.
    fn wait_for_change(&self, state: &State, stop: &Cancel) -> bool {
        while !stop.is_set() {
            let started = Instant::now();
            if self.state() != *state {
                return true;
            }
            // With thousands of tests, look less often.
            std::thread::sleep(POLL_EVERY.max(started.elapsed() * 10).min(Duration::from_secs(1)));
        }
        false
    }
}
