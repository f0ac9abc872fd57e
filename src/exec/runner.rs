//! One worker's launchers and scratch folders.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use tempfile::TempDir;

use super::reuse::{Servers, Serving};
use super::{Cancel, Capture};
use crate::diagnostic::{Diagnostic, Result};
use crate::model::{Excerpt, Limits, Outcome, text};
use crate::sys::{self, Grant, Launch, Launcher, Protections, Reply, Report, Setup};

/// How programs are started and contained.
#[derive(Clone, Copy, Debug)]
pub struct Sandbox {
    pub protections: Protections,
    /// Use the POSIX runner that macOS uses.
    pub portable: bool,
}

impl Sandbox {
    /// What this system offers. `JUDGE_RUNNER=posix` picks the runner that macOS uses.
    pub fn available() -> Self {
        let portable = std::env::var_os("JUDGE_RUNNER").is_some_and(|runner| runner == "posix");
        Self { protections: if portable { Protections::default() } else { sys::protections() }, portable }
    }
}

/// Each role has a scratch folder of its own, so that a solution never sees what a checker is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Solution,
    Jury,
    Compiler,
}

#[derive(Clone, Debug)]
pub struct Command {
    pub role: Role,
    /// The first is an absolute path.
    pub argv: Vec<OsString>,
    /// Another way to make the same run, which a search may use.
    pub serving: Option<Serving>,
    /// `NAME=value`. Nothing comes from the judge's own environment.
    pub env: Vec<OsString>,
    /// The role's scratch folder when `None`.
    pub dir: Option<PathBuf>,
    pub grants: Arc<[Grant]>,
    pub limits: Limits,
    pub stack: u64,
}

/// An entry of [`Command::env`].
pub fn variable(name: &str, value: impl AsRef<OsStr>) -> OsString {
    [name.as_ref(), "=".as_ref(), value.as_ref()].into_iter().collect()
}

/// For the debug log.
pub fn log_start(argv: impl IntoIterator<Item = impl AsRef<OsStr>>) {
    if log::log_enabled!(log::Level::Debug) {
        let words: Vec<String> =
            argv.into_iter().map(|word| text::shell_word(&word.as_ref().to_string_lossy())).collect();
        log::debug!("starting {}", words.join(" "));
    }
}

pub struct Finished {
    pub outcome: Outcome,
    pub stdout: Capture,
    pub stderr: Capture,
}

impl Finished {
    fn new(outcome: Outcome, stdout: Option<File>, stderr: File) -> Result<Self> {
        let stdout = stdout.map_or(Ok(Capture::EMPTY), Capture::of_output)?;
        Ok(Self { outcome, stdout, stderr: Capture::of_output(stderr)? })
    }
}

pub struct Interaction {
    pub solution: Finished,
    pub interactor: Finished,
    pub transcript: Excerpt,
    /// The interactor read up to the end of the solution's output, so that end may be what it rejected.
    pub interactor_saw_end: bool,
    /// The solution stood still while what the interactor wrote lay unread.
    pub has_unread_input: bool,
}

pub struct Runner {
    sandbox: Sandbox,
    cancel: Cancel,
    /// For running and for building, whose system call filters differ.
    launchers: [Option<Launcher>; 2],
    scratch: Option<TempDir>,
    servers: Servers,
    /// The solution's folder has been readied for the next run. Any other run starts in an empty one.
    is_laid_out: bool,
    /// It only starts a server, whose own memory is nobody's result.
    pub(super) is_for_server: bool,
    may_reuse: bool,
    /// How many runs came from a server.
    served: u64,
}

impl Runner {
    /// Starts nothing until it is first used.
    pub fn new(sandbox: Sandbox, cancel: Cancel) -> Self {
        Self {
            sandbox,
            cancel,
            launchers: [None, None],
            scratch: None,
            servers: Servers::default(),
            is_laid_out: false,
            is_for_server: false,
            may_reuse: false,
            served: 0,
        }
    }

    /// Empties the role's scratch folder and gives its path. Call it before each run, unless that is a solution's
    /// and needs no files.
    pub fn fresh_dir(&mut self, role: Role) -> Result<PathBuf> {
        let dir = self.dir(role)?;
        self.is_laid_out |= role == Role::Solution;
        match fs::read_dir(&dir) {
            // The folder itself stays, because the launcher's rulesets refer to it.
            Ok(mut entries) => entries.try_for_each(|entry| remove_entry(&entry?.path()))?,
            Err(_) => fs::create_dir(&dir)?,
        }
        Ok(dir)
    }

    /// Starts the launcher ahead of its first run, while there is something else to wait for.
    pub fn warm_up(&mut self) {
        let _ = self.launcher(false);
    }

    /// Does the work with programs reused where they can be, or with every one started afresh.
    pub fn reusing<T>(&mut self, may_reuse: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.may_reuse, may_reuse);
        let result = work(self);
        self.may_reuse = before;
        result
    }

    /// It grows with each run that did not have a fresh process.
    pub fn served(&self) -> u64 {
        self.served
    }

    /// Whether a program is kept from changing a file that it was handed.
    pub fn protects_files(&self) -> bool {
        let Protections { files, signals, syscalls } = self.sandbox.protections;
        files && signals && syscalls
    }

    pub fn run(&mut self, command: Command, stdin: &Capture) -> Result<Finished> {
        // A server's folder has none of the files that were laid out for this run.
        let may_reuse = self.may_reuse
            && command.serving.is_some()
            && command.role == Role::Solution
            && !self.is_laid_out;
        if !may_reuse {
            return self.run_fresh(command, stdin);
        }
        self.cancel.check()?;
        if let Some(finished) = self.servers.run(&command, stdin) {
            self.served += 1;
            return Ok(finished);
        }
        let finished = self.run_fresh(command.clone(), stdin)?;
        self.servers.learn(self.sandbox, &self.cancel, &command, stdin, &finished);
        Ok(finished)
    }

    fn run_fresh(&mut self, command: Command, stdin: &Capture) -> Result<Finished> {
        let (stdout, stderr) = (sys::anonymous_file()?, sys::anonymous_file()?);
        let outcome = self.run_with(command, [&stdin.to_file()?, &stdout, &stderr])?;
        Finished::new(outcome, Some(stdout), stderr)
    }

    /// `stdio` is stdin, stdout and stderr.
    pub(super) fn run_with(&mut self, command: Command, stdio: [&File; 3]) -> Result<Outcome> {
        let building = command.role == Role::Compiler;
        if building {
            // Both start at once, and the one for runs is ready when the build is.
            self.launcher(true)?;
            self.warm_up();
        }
        let launch = self.launch(command)?;
        Ok(self.ask(building, |launcher, is_cancelled| launcher.run(launch, stdio, is_cancelled))?.outcomes
            [0])
    }

    /// Runs the two with each one's stdout as the other's stdin.
    pub fn interact(
        &mut self,
        solution: Command,
        interactor: Command,
        accept_code: i32,
    ) -> Result<Interaction> {
        let errors = [sys::anonymous_file()?, sys::anonymous_file()?];
        let launches = [self.launch(solution)?, self.launch(interactor)?];
        let report = self.ask(false, |launcher, is_cancelled| {
            launcher.interact(launches, errors.each_ref(), accept_code, is_cancelled)
        })?;
        let [solution_errors, interactor_errors] = errors;
        Ok(Interaction {
            solution: Finished::new(report.outcomes[0], None, solution_errors)?,
            interactor: Finished::new(report.outcomes[1], None, interactor_errors)?,
            transcript: Excerpt::tail(&report.transcript, report.transcript_size, 12),
            interactor_saw_end: report.interactor_saw_end,
            has_unread_input: report.has_unread_input,
        })
    }

    fn root(&mut self) -> Result<&Path> {
        let root = match self.scratch.take() {
            Some(root) => root,
            None => {
                sys::files::private_folder(tempfile::Builder::new().prefix("judge-")).map_err(|error| {
                    Diagnostic::fault(format!("cannot make a scratch folder: {error}"))
                        .help("free some space, or set TMPDIR to a folder that can be written")
                })?
            }
        };
        Ok(self.scratch.insert(root).path())
    }

    fn dir(&mut self, role: Role) -> Result<PathBuf> {
        Ok(self.root()?.join(match role {
            Role::Solution => "run",
            Role::Jury => "jury",
            Role::Compiler => "build",
        }))
    }

    fn launch(&mut self, command: Command) -> Result<Launch> {
        let Command { role, argv, mut env, dir, grants, limits, stack, .. } = command;
        if role == Role::Solution {
            if !self.is_laid_out {
                self.fresh_dir(role)?;
            }
            self.is_laid_out = false;
        }
        let scratch = self.dir(role)?.into_os_string();
        log_start(&argv);
        env.extend(sys::paths::environment().into_iter().map(|(name, value)| variable(name, value)));
        env.extend(sys::paths::SCRATCH_VARIABLES.map(|name| variable(name, &scratch)));

        Ok(Launch {
            argv,
            env,
            dir: dir.map_or_else(|| scratch.clone(), PathBuf::into_os_string),
            scratch,
            grants,
            limits,
            stack,
        })
    }

    fn launcher(&mut self, building: bool) -> Result<&mut Launcher> {
        let launcher = match self.launchers[usize::from(building)].take() {
            Some(launcher) => launcher,
            None => {
                let Sandbox { protections, portable } = self.sandbox;
                let (is_measured, scratch) = (!building && !self.is_for_server, self.root()?.into());
                Launcher::start(&Setup { protections, portable, building, is_measured, scratch })?
            }
        };
        Ok(self.launchers[usize::from(building)].insert(launcher))
    }

    fn ask(
        &mut self,
        building: bool,
        start: impl FnOnce(&mut Launcher, &dyn Fn() -> bool) -> io::Result<Reply>,
    ) -> Result<Report> {
        let cancel = self.cancel.clone();
        cancel.check()?;
        match start(self.launcher(building)?, &|| cancel.is_set()) {
            Ok(reply) => reply.map_err(Diagnostic::fault),
            Err(error) => {
                self.launchers[usize::from(building)] = None;
                Err(if cancel.is_set() {
                    Diagnostic::interrupted()
                } else {
                    Diagnostic::fault(format!("the process that watches the run has died: {error}"))
                })
            }
        }
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.launchers.iter().flatten().for_each(Launcher::dismiss);
        self.launchers = [None, None];
        if let Some(root) = self.scratch.take() {
            let _ = remove_entry(&root.keep());
        }
    }
}

/// Removes a file or a tree, even one that a program made unreadable.
fn remove_entry(path: &Path) -> io::Result<()> {
    if !path.symlink_metadata()?.is_dir() {
        return sys::files::patiently(|| fs::remove_file(path));
    }
    fs::remove_dir_all(path).or_else(|_| {
        sys::files::unlock_folder(path)?;
        fs::read_dir(path)?.try_for_each(|entry| remove_entry(&entry?.path()))?;
        fs::remove_dir(path)
    })
}
