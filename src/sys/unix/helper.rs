//! The helper process: takes requests from its launcher and starts the programs.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::sync::Arc;

use signal_hook::consts::SIGCHLD;

use super::host::{self, Footprint, Ruleset, SyscallFilter};
use super::message::{self, Request};
use super::process::{self, Spawn};
use super::{Group, Waiter};
use crate::sys::relay::{Ends, Relay};
use crate::sys::supervise::{Party, TICK, watch};
use crate::sys::{Grant, Launch, Reply, Report, Right, Setup};

/// As the only argument, makes the binary a helper whose stdin is its channel.
pub(super) const HELPER_ARGUMENT: &str = "--internal-helper";

const MAX_RULESETS: usize = 16;

/// Says whether it went well, if this process was started as a helper.
pub fn serve_if_helper(first_argument: &str) -> Option<bool> {
    (first_argument == HELPER_ARGUMENT).then(|| serve().is_ok())
}

fn serve() -> io::Result<()> {
    let channel = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let (setup, _): (Setup, _) = message::receive(&channel)?;
    let scratch = setup.scratch.clone();
    let _ = message::send(&channel, &(), &[]);
    let result = serve_requests(&channel, setup);
    // Only a dead judge has stopped reading; a live one keeps the folder for its other helper.
    if message::send(&channel, &(), &[]).is_err() {
        let _ = std::fs::remove_dir_all(scratch);
    }
    result
}

fn serve_requests(channel: &UnixStream, setup: Setup) -> io::Result<()> {
    process::seal_inherited_state();
    let (child_ended, notifier) = UnixStream::pair()?;
    child_ended.set_nonblocking(true)?;
    signal_hook::low_level::pipe::register(SIGCHLD, notifier)?;
    // `pkill judge` reaches us too. We stay to kill the run, and leave when the channel closes.
    super::on_interrupt(&Arc::default())?;
    let filter = SyscallFilter::new(setup.building);
    let prepared = if setup.portable { Ok(()) } else { host::prepare_helper(setup.protections, &filter) };
    let footprint = (setup.is_measured && !setup.portable).then(Footprint::new);
    let waiter = Waiter { channel, child_ended };
    let mut starter = Starter { setup, filter, rulesets: Vec::new(), footprint, has_grown: true };
    let mut last_grants = Arc::default();
    loop {
        let (mut request, fds): (Request, _) = message::receive(channel)?;
        match &mut request {
            Request::Run(launch) => last_grants = launch.grants.clone(),
            Request::RunAgain(launch) => launch.grants = last_grants.clone(),
            Request::Interact { .. } => {}
        }
        let files: Vec<File> = fds.into_iter().map(File::from).collect();

        let reply: Reply = match &prepared {
            Ok(()) => {
                let report = handle(&request, &files, &mut starter, &waiter);
                host::kill_strays();
                report.map_err(|error| error.to_string())
            }
            Err(error) => Err(format!("cannot set up the sandbox: {error}; `--no-sandbox` runs without it")),
        };
        message::send(channel, &reply, &[])?;
        // Watching a long run uses code that a short run does not.
        starter.has_grown |= reply.is_ok_and(|report| report.outcomes[0].wall >= TICK);
    }
}

fn handle(
    request: &Request,
    files: &[File],
    starter: &mut Starter,
    waiter: &Waiter<'_>,
) -> io::Result<Report> {
    let is_build = starter.setup.building;
    match (request, files) {
        (Request::Run(launch) | Request::RunAgain(launch), [stdin, stdout, stderr]) => {
            let spawn = || starter.spawn(launch, [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()]);
            watch(&mut [Party::start(launch, Some(stdout), stderr, spawn)?], None, waiter, is_build)
        }
        (Request::Interact { solution, interactor, accept_code }, [solution_errors, interactor_errors]) => {
            let (mut relay, [solution_ends, interactor_ends]) = Relay::new(*accept_code)?;
            let mut start = |launch, (stdin, stdout): Ends, stderr| {
                Party::start(launch, None, stderr, || {
                    starter.spawn(launch, [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()])
                })
            };
            let interactor = start(interactor, interactor_ends, interactor_errors)?;
            let solution = start(solution, solution_ends, solution_errors)?;
            watch(&mut [solution, interactor], Some(&mut relay), waiter, is_build)
        }
        // The kernel drops the descriptors that it has no room to pass.
        _ => Err(io::Error::other("too many files are open")),
    }
}

/// A launch's grants, and its scratch folder.
type Allowed = (Arc<[Grant]>, OsString);

struct Starter {
    setup: Setup,
    filter: SyscallFilter,
    /// Making a ruleset opens every path in it; using one again costs nothing.
    rulesets: Vec<(Allowed, Ruleset)>,
    footprint: Option<Footprint>,
    /// The helper has used code that the next run will not need, and that would count as the program's memory.
    has_grown: bool,
}

impl Starter {
    fn spawn(&mut self, launch: &Launch, stdio: [BorrowedFd<'_>; 3]) -> io::Result<Group> {
        let key = (launch.grants.clone(), launch.scratch.clone());
        let mut place = self.rulesets.iter().position(|(known, _)| *known == key);
        if self.setup.protections.files && place.is_none() {
            // A compiler's grants are long, and never the same twice.
            if self.rulesets.len() >= MAX_RULESETS || self.setup.building {
                self.rulesets.clear();
            }
            let scratch = Grant { path: launch.scratch.clone(), right: Right::Write };
            (place, self.has_grown) = (Some(self.rulesets.len()), true);
            self.rulesets.push((key, host::build_ruleset(&[&launch.grants[..], &[scratch]].concat())?));
        }
        if let (true, Some(footprint)) = (std::mem::take(&mut self.has_grown), &self.footprint) {
            footprint.shrink();
        }
        let pid = process::spawn(&Spawn {
            argv: &launch.argv,
            env: &launch.env,
            dir: &launch.dir,
            stdio,
            stack: launch.stack,
            // One byte more, so that a file at the limit can be told from one past it.
            file_size: launch.file_allowance().saturating_add(1),
            cpu_seconds: launch.cpu_allowance().as_secs() + 3,
            ruleset: place.map(|place| self.rulesets[place].1.fd.as_fd()),
            filter: &self.filter,
            portable: self.setup.portable,
        })?;
        Ok(Group::new(pid, launch.limits.memory))
    }
}
