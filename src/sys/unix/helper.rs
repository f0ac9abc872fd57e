//! The helper process: takes requests from its launcher and starts the programs.

use std::collections::HashMap;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::sync::Arc;

use signal_hook::consts::SIGCHLD;

use super::host::{self, Footprint, SyscallFilter};
use super::message::{self, Request};
use super::process::{self, Spawn};
use super::relay::Relay;
use super::supervise::{Party, Supervisor, TICK};
use crate::sys::{Grant, Launch, Reply, Report, Setup};

/// As the only argument, makes the binary a helper whose stdin is its channel.
pub const HELPER_ARGUMENT: &str = "--internal-helper";

const MAX_RULESETS: usize = 16;

pub fn serve() -> io::Result<()> {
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
    let prepared = if setup.portable {
        Ok(Footprint::default())
    } else {
        host::prepare_helper(setup.protections, &filter)
    };
    let supervisor = Supervisor { channel, child_ended, building: setup.building };
    let mut starter = Starter { setup, filter, rulesets: HashMap::new() };
    let mut has_grown = true;
    loop {
        if has_grown && let Ok(footprint) = &prepared {
            footprint.shrink();
        }
        let (request, fds): (Request, _) = message::receive(channel)?;
        let rulesets = starter.rulesets.len();
        let reply: Reply = match &prepared {
            Ok(_) => handle(&request, &fds, &mut starter, &supervisor).map_err(|error| error.to_string()),
            Err(error) => Err(format!("cannot set up the sandbox: {error}; `--no-sandbox` runs without it")),
        };
        message::send(channel, &reply, &[])?;
        // Making a ruleset and watching a long run both use code that a short run does not.
        has_grown =
            starter.rulesets.len() != rulesets || reply.is_ok_and(|report| report.outcomes[0].wall >= TICK);
    }
}

fn handle(
    request: &Request,
    fds: &[OwnedFd],
    starter: &mut Starter,
    supervisor: &Supervisor<'_>,
) -> io::Result<Report> {
    match (request, fds) {
        (Request::Run(launch), [stdin, stdout, stderr]) => {
            let party = starter.start(launch, [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()])?;
            supervisor.watch(&mut [party.with_files(Some(stdout.as_fd()), stderr.as_fd())], None)
        }
        (Request::Interact { solution, interactor, accept_code }, [solution_errors, interactor_errors]) => {
            let (mut relay, ends) = Relay::new(*accept_code)?;
            let mut start = |launch, (stdin, stdout): (OwnedFd, OwnedFd), stderr| {
                let party = starter.start(launch, [stdin.as_fd(), stdout.as_fd(), stderr])?;
                io::Result::Ok(party.with_files(None, stderr))
            };
            let [solution_ends, interactor_ends] = ends;
            let interactor = start(interactor, interactor_ends, interactor_errors.as_fd())?;
            let solution = start(solution, solution_ends, solution_errors.as_fd())?;
            supervisor.watch(&mut [solution, interactor], Some(&mut relay))
        }
        // The kernel drops the descriptors that it has no room to pass.
        _ => Err(io::Error::other("too many files are open")),
    }
}

struct Starter {
    setup: Setup,
    filter: SyscallFilter,
    /// Making a ruleset opens every path in it; using one again costs nothing.
    rulesets: HashMap<Vec<Grant>, OwnedFd>,
}

impl Starter {
    fn start<'a>(&mut self, launch: &'a Launch, stdio: [BorrowedFd<'_>; 3]) -> io::Result<Party<'a>> {
        if self.setup.protections.files && !self.rulesets.contains_key(&launch.grants) {
            // A compiler's grants are long, and never the same twice.
            if self.rulesets.len() >= MAX_RULESETS || self.setup.building {
                self.rulesets.clear();
            }
            self.rulesets.insert(launch.grants.clone(), host::build_ruleset(&launch.grants)?);
        }
        let started = std::time::Instant::now();
        let pid = process::spawn(&Spawn {
            argv: &launch.argv,
            env: &launch.env,
            dir: &launch.dir,
            stdio,
            stack: launch.stack,
            // One byte more, so that a file at the limit can be told from one past it.
            file_size: launch.file_allowance().saturating_add(1),
            cpu_seconds: launch.cpu_allowance().as_secs() + 3,
            ruleset: self.rulesets.get(&launch.grants).map(AsFd::as_fd),
            filter: &self.filter,
            portable: self.setup.portable,
        });
        let pid = pid.map_err(|error| {
            io::Error::other(format!("cannot start {}: {error}", launch.argv[0].to_string_lossy()))
        })?;
        Ok(Party::new(launch, pid, started))
    }
}
