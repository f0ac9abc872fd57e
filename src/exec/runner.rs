//! The judge's side of a worker: its helpers and its scratch folders.

use std::ffi::{OsStr, OsString};
use std::fs::{self, Permissions};
use std::io;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use tempfile::TempDir;

use super::message::{self, Launch, Reply, Report, Request, Setup};
use super::{Capture, HELPER_ARGUMENT};
use crate::diagnostic::{Diagnostic, Result};
use crate::model::{Excerpt, Limits, Outcome};
use crate::sys::{Grant, Protections, Right};

/// How programs are started and contained.
#[derive(Clone, Copy, Debug)]
pub struct Sandbox {
    pub protections: Protections,
    /// Use the POSIX runner that macOS uses.
    pub portable: bool,
}

/// Asks work in progress to stop: set by Ctrl-C, or by the part of the judge that started the work.
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    own: Arc<AtomicBool>,
    outer: Option<Box<Cancel>>,
}

impl Cancel {
    pub fn flag(&self) -> Arc<AtomicBool> {
        self.own.clone()
    }

    /// One that is also set when this one is.
    pub fn child(&self) -> Self {
        Self { own: Arc::default(), outer: Some(Box::new(self.clone())) }
    }

    pub fn set(&self) {
        self.own.store(true, Ordering::Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.own.load(Ordering::Relaxed) || self.outer.as_ref().is_some_and(|outer| outer.is_set())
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
    /// `NAME=value`. Nothing comes from the judge's own environment.
    pub env: Vec<OsString>,
    /// The role's scratch folder when `None`.
    pub dir: Option<PathBuf>,
    pub grants: Vec<Grant>,
    pub limits: Limits,
    pub stack: u64,
}

/// An entry of [`Command::env`].
pub fn variable(name: &str, value: impl AsRef<OsStr>) -> OsString {
    [name.as_ref(), "=".as_ref(), value.as_ref()].into_iter().collect()
}

pub struct Finished {
    pub outcome: Outcome,
    pub stdout: Capture,
    pub stderr: Capture,
}

pub struct Interaction {
    pub solution: Finished,
    pub interactor: Finished,
    pub transcript: Excerpt,
    /// The interactor read up to the end of the solution's output, so that end may be what it rejected.
    pub interactor_saw_end: bool,
}

pub struct Runner {
    sandbox: Sandbox,
    cancel: Cancel,
    /// For running and for building, whose system call filters differ.
    helpers: [Option<Helper>; 2],
    scratch: Option<TempDir>,
}

impl Runner {
    /// Starts nothing until it is first used.
    pub fn new(sandbox: Sandbox, cancel: Cancel) -> Self {
        Self { sandbox, cancel, helpers: [None, None], scratch: None }
    }

    /// Empties the role's scratch folder and gives its path. Call it before each run.
    pub fn fresh_dir(&mut self, role: Role) -> Result<PathBuf> {
        let dir = self.dir(role)?;
        match fs::read_dir(&dir) {
            // The folder itself stays, because the helper's rulesets refer to it.
            Ok(mut entries) => entries.try_for_each(|entry| remove_entry(&entry?.path()))?,
            Err(_) => fs::create_dir(&dir)?,
        }
        Ok(dir)
    }

    /// Starts the helper ahead of its first run, while there is something else to wait for.
    pub fn warm_up(&mut self) {
        let _ = self.helper(false);
    }

    pub fn run(&mut self, command: Command, stdin: &Capture) -> Result<Finished> {
        let (stdout, stderr) = (Capture::new()?, Capture::new()?);
        let building = command.role == Role::Compiler;
        if building {
            // Both start at once, and the one for runs is ready when the build is.
            self.helper(true)?;
            self.warm_up();
        }
        let request = Request::Run(self.launch(command)?);
        let fds = [stdin.rewound()?.as_fd(), stdout.file().as_fd(), stderr.file().as_fd()];
        let report = self.ask(building, &request, &fds)?;
        Ok(Finished { outcome: report.outcomes[0], stdout, stderr })
    }

    /// Runs the two with each one's stdout as the other's stdin.
    pub fn interact(
        &mut self,
        solution: Command,
        interactor: Command,
        accept_code: i32,
    ) -> Result<Interaction> {
        let errors = [Capture::new()?, Capture::new()?];
        let (solution, interactor) = (self.launch(solution)?, self.launch(interactor)?);
        let request = Request::Interact { solution, interactor, accept_code };
        let report = self.ask(false, &request, &[errors[0].file().as_fd(), errors[1].file().as_fd()])?;
        let [solution_errors, interactor_errors] = errors;
        Ok(Interaction {
            solution: Finished {
                outcome: report.outcomes[0],
                stdout: Capture::new()?,
                stderr: solution_errors,
            },
            interactor: Finished {
                outcome: report.outcomes[1],
                stdout: Capture::new()?,
                stderr: interactor_errors,
            },
            transcript: Excerpt::tail(&report.transcript, report.transcript_size, 12),
            interactor_saw_end: report.interactor_saw_end,
        })
    }

    fn root(&mut self) -> Result<&Path> {
        let root = match self.scratch.take() {
            Some(root) => root,
            None => tempfile::Builder::new()
                .prefix("judge-")
                .permissions(Permissions::from_mode(0o700))
                .tempdir()
                .map_err(|error| {
                    Diagnostic::fault(format!("cannot make a scratch folder: {error}"))
                        .help("free some space, or set TMPDIR to a folder that can be written")
                })?,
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
        let Command { role, argv, mut env, dir, mut grants, limits, stack } = command;
        let scratch = self.dir(role)?.into_os_string();
        // Under another locale, Java cannot open a class with a Korean name.
        env.push(if cfg!(target_os = "macos") { "LC_ALL=en_US.UTF-8" } else { "LC_ALL=C.UTF-8" }.into());
        env.extend(["HOME", "TMPDIR"].map(|name| variable(name, &scratch)));
        grants.push(Grant { path: scratch.clone(), right: Right::Write });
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

    fn helper(&mut self, building: bool) -> Result<&mut Helper> {
        let helper = match self.helpers[usize::from(building)].take() {
            Some(helper) => helper,
            None => {
                let Sandbox { protections, portable } = self.sandbox;
                Helper::start(&Setup { protections, portable, building, scratch: self.root()?.into() })?
            }
        };
        Ok(self.helpers[usize::from(building)].insert(helper))
    }

    fn ask(&mut self, building: bool, request: &Request, fds: &[BorrowedFd<'_>]) -> Result<Report> {
        let cancel = self.cancel.clone();
        if cancel.is_set() {
            return Err(Diagnostic::interrupted());
        }
        match self.helper(building)?.ask(request, fds, &cancel) {
            Ok(reply) => reply.map_err(Diagnostic::fault),
            Err(error) => {
                self.helpers[usize::from(building)] = None;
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
        self.helpers.iter().flatten().for_each(Helper::dismiss);
        self.helpers = [None, None];
        if let Some(root) = self.scratch.take() {
            let _ = remove_entry(&root.keep());
        }
    }
}

/// Removes a file or a tree, even one that a program made unreadable.
fn remove_entry(path: &Path) -> io::Result<()> {
    if !path.symlink_metadata()?.is_dir() {
        return fs::remove_file(path);
    }
    fs::remove_dir_all(path).or_else(|_| {
        fs::set_permissions(path, Permissions::from_mode(0o700))?;
        fs::read_dir(path)?.try_for_each(|entry| remove_entry(&entry?.path()))?;
        fs::remove_dir(path)
    })
}

struct Helper {
    process: Child,
    channel: UnixStream,
    /// It has taken its setup. The channel carries one message at a time, so nothing is sent before that.
    is_ready: bool,
}

impl Helper {
    fn start(setup: &Setup) -> io::Result<Self> {
        let (channel, theirs) = UnixStream::pair()?;
        let process = std::process::Command::new(std::env::current_exe()?)
            .arg(HELPER_ARGUMENT)
            .env_clear()
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // A signal to the judge's group must leave the helper alive to clean up.
            .process_group(0)
            .spawn()?;
        let helper = Self { process, channel, is_ready: false };
        message::send(&helper.channel, setup, &[])?;

        Ok(helper)
    }

    fn dismiss(&self) {
        let _ = self.channel.shutdown(Shutdown::Write);
    }

    fn ask(&mut self, request: &Request, fds: &[BorrowedFd<'_>], cancel: &Cancel) -> io::Result<Reply> {
        if !std::mem::replace(&mut self.is_ready, true) {
            message::receive::<()>(&self.channel)?;
        }
        message::send(&self.channel, request, fds)?;
        let pause = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };
        while !poll(&mut [PollFd::new(&self.channel, PollFlags::IN)], Some(&pause))
            .is_ok_and(|ready| ready > 0)
        {
            if cancel.is_set() {
                return Err(io::ErrorKind::Interrupted.into());
            }
        }
        Ok(message::receive(&self.channel)?.0)
    }
}

impl Drop for Helper {
    /// Returns once the helper has killed its run and ended.
    fn drop(&mut self) {
        self.dismiss();
        let _ = self.process.wait();
    }
}
