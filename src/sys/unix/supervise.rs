//! Watches a running program, or a solution and its interactor, and enforces their limits.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::os::fd::BorrowedFd;
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use walkdir::os::unix::MetadataExt;

use super::relay::Relay;
use super::{Sample, host, process};
use crate::model::{Ending, Outcome, Signal, Stop};
use crate::sys::{Launch, Report};

pub const TICK: Duration = Duration::from_millis(10);
const BUILD_TICK: Duration = Duration::from_millis(50);
const MAX_PROCESSES: usize = 64;
const MAX_THREADS: usize = 512;
const MAX_SCRATCH_FILES: usize = 10_000;

/// One program with everything that it starts. Dropping it kills them all.
pub struct Party<'a> {
    launch: &'a Launch,
    pid: i32,
    stdout: Option<BorrowedFd<'a>>,
    stderr: Option<BorrowedFd<'a>>,
    started: Instant,
    reaped_cpu: Duration,
    /// What each process had used when last seen. A child that nobody waits for leaves no other trace.
    seen_cpu: BTreeMap<i32, Duration>,
    /// Some thread was ready to run at the last look.
    active: bool,
    ended: bool,
    outcome: Outcome,
}

impl<'a> Party<'a> {
    pub fn new(launch: &'a Launch, pid: i32, started: Instant) -> Self {
        let zero = Duration::ZERO;
        let outcome =
            Outcome { ending: Ending::Exit(0), stop: None, cpu: zero, wall: zero, memory: 0, stack: 0 };
        Self {
            launch,
            pid,
            stdout: None,
            stderr: None,
            started,
            reaped_cpu: zero,
            seen_cpu: BTreeMap::new(),
            active: true,
            ended: false,
            outcome,
        }
    }

    pub fn with_files(mut self, stdout: Option<BorrowedFd<'a>>, stderr: BorrowedFd<'a>) -> Self {
        (self.stdout, self.stderr) = (stdout, Some(stderr));
        self
    }

    pub fn has_ended(&self) -> bool {
        self.ended
    }

    pub fn is_waiting(&self) -> bool {
        !self.active
    }

    pub fn ended_with(&self, code: i32) -> bool {
        self.ended && self.outcome.exit_code() == Some(code)
    }

    pub fn output_limit(&self) -> u64 {
        self.launch.limits.output
    }

    pub fn stop(&mut self, reason: Stop) {
        if !self.ended {
            self.outcome.stop.get_or_insert(reason);
            process::kill_group(self.pid);
        }
    }

    /// Records a limit that turned out to be passed, even after the program's end.
    pub fn blame(&mut self, reason: Stop) {
        self.outcome.stop.get_or_insert(reason);
        self.stop(reason);
    }

    /// Reaps what has ended. Once the main process has, the rest is killed and waited for.
    fn reap(&mut self) {
        let was_running = !self.ended;
        while was_running && let Some(reaped) = process::reap(-self.pid, self.ended) {
            self.reaped_cpu += reaped.cpu;
            self.outcome.cpu = self.outcome.cpu.max(self.reaped_cpu);
            self.outcome.memory = self.outcome.memory.max(reaped.memory);
            if reaped.pid == self.pid {
                (self.ended, self.active) = (true, false);
                self.outcome.ending = reaped.ending;
                self.outcome.wall = self.started.elapsed();
                process::kill_group(self.pid);
            }
        }
    }

    fn inspect(&mut self, processes: &[&Sample]) {
        let limits = self.launch.limits;
        self.active = processes.iter().any(|process| process.active);
        let live_cpu: Duration = processes.iter().map(|process| process.cpu).sum();
        self.seen_cpu.extend(processes.iter().map(|process| (process.pid, process.own_cpu)));
        self.outcome.cpu = self.outcome.cpu.max(self.reaped_cpu + live_cpu).max(self.seen_cpu.values().sum());
        let mut memory: u64 = processes.iter().map(|process| process.resident).sum();
        if memory > limits.memory && processes.len() > 1 {
            // Forked processes share pages, which must not count twice.
            memory = processes
                .iter()
                .map(|process| host::shared_memory(process.pid).unwrap_or(process.resident))
                .sum();
        }
        self.outcome.memory = self.outcome.memory.max(memory);
        let threads: usize = processes.iter().map(|process| process.threads).sum();
        if processes.len() > MAX_PROCESSES || threads > MAX_THREADS {
            self.stop(Stop::Tasks);
        } else if memory > limits.memory {
            self.outcome.stack = self.outcome.stack.max(host::stack_size(self.pid).unwrap_or(0));
            self.stop(Stop::Memory);
        } else if self.outcome.cpu > self.launch.cpu_allowance() {
            self.stop(Stop::Cpu);
        } else if let Some(reason) = self.overfull_stream().or_else(|| self.overfull_scratch()) {
            self.stop(reason);
        }
    }

    fn overfull_stream(&self) -> Option<Stop> {
        let size = |fd: Option<BorrowedFd<'_>>| {
            fd.and_then(|fd| rustix::fs::fstat(fd).ok()).map_or(0, |stat| stat.st_size as u64)
        };
        if size(self.stdout) > self.launch.limits.output {
            Some(Stop::Output)
        } else {
            (size(self.stderr) > self.launch.file_allowance()).then_some(Stop::ErrorOutput)
        }
    }

    fn overfull_scratch(&self) -> Option<Stop> {
        let mut room = self.launch.file_allowance().saturating_mul(4);
        for (count, entry) in walkdir::WalkDir::new(&self.launch.scratch).into_iter().flatten().enumerate() {
            let used = entry.metadata().map_or(0, |metadata| metadata.blocks() * 512);
            if used > room || count > MAX_SCRATCH_FILES {
                return Some(Stop::Scratch);
            }
            room -= used;
        }
        None
    }

    fn final_outcome(&self) -> Outcome {
        let by_signal = self.outcome.was_killed_by(Signal::Xfsz).then_some(Stop::Scratch);
        Outcome { stop: self.outcome.stop.or_else(|| self.overfull_stream()).or(by_signal), ..self.outcome }
    }
}

impl Drop for Party<'_> {
    fn drop(&mut self) {
        if !self.ended {
            process::kill_group(self.pid);
            while process::reap(-self.pid, true).is_some() {}
        }
    }
}

pub struct Supervisor<'a> {
    pub channel: &'a UnixStream,
    /// Readable after SIGCHLD.
    pub child_ended: UnixStream,
    pub building: bool,
}

impl Supervisor<'_> {
    /// Returns when every party has ended, or with an error when the judge has gone. The solution is first.
    pub fn watch(&self, parties: &mut [Party<'_>], relay: Option<&mut Relay>) -> io::Result<Report> {
        let report = self.watch_until_ended(parties, relay);
        // Only an error leaves any running, and then no one reads the reason.
        for party in parties.iter_mut() {
            party.stop(Stop::Rejected);
        }
        host::kill_strays();
        report
    }

    fn watch_until_ended(
        &self,
        parties: &mut [Party<'_>],
        mut relay: Option<&mut Relay>,
    ) -> io::Result<Report> {
        let tick = if self.building { BUILD_TICK } else { TICK };
        let mut last_look = Instant::now();
        let mut idle = Duration::ZERO;
        while !parties.iter().all(Party::has_ended) {
            if self.wait(tick.saturating_sub(last_look.elapsed()), relay.as_deref())? {
                parties.iter_mut().for_each(Party::reap);
            }
            let mut is_quiet = false;
            if last_look.elapsed() >= tick && !parties.iter().all(Party::has_ended) {
                inspect(parties);
                let had_traffic = relay.as_deref_mut().is_some_and(Relay::take_traffic);
                is_quiet = !had_traffic && parties.iter().all(Party::is_waiting);
                if is_quiet {
                    // A late look says little about the time since the one before.
                    idle += last_look.elapsed().min(tick * 5);
                }
                last_look = Instant::now();
                enforce_patience(parties, idle);
            }
            if let (Some(relay), [solution, interactor]) = (relay.as_deref_mut(), &mut *parties) {
                relay.advance(solution, interactor, is_quiet);
            }
        }
        let outcomes = parties.iter().map(Party::final_outcome).collect();
        Ok(Report { outcomes, ..relay.map(Relay::finish).unwrap_or_default() })
    }

    /// Sleeps until something happens, and says whether a child has ended.
    fn wait(&self, timeout: Duration, relay: Option<&Relay>) -> io::Result<bool> {
        let mut fds =
            vec![PollFd::new(self.channel, PollFlags::IN), PollFd::new(&self.child_ended, PollFlags::IN)];
        fds.extend(relay.into_iter().flat_map(Relay::interests));
        let timeout = Timespec { tv_sec: 0, tv_nsec: timeout.subsec_nanos() as _ };
        let notified = match poll(&mut fds, Some(&timeout)) {
            Ok(_) if !fds[0].revents().is_empty() => return Err(io::Error::other("cancelled")),
            Ok(_) => !fds[1].revents().is_empty(),
            Err(rustix::io::Errno::INTR) => true,
            Err(error) => return Err(error.into()),
        };
        Ok(notified && (&self.child_ended).read(&mut [0; 64]).is_ok())
    }
}

fn inspect(parties: &mut [Party<'_>]) {
    let groups: Vec<i32> = parties.iter().map(|party| party.pid).collect();
    let samples = host::sample_processes(&groups);
    for (index, party) in parties.iter_mut().enumerate().filter(|(_, party)| !party.ended) {
        // A process that left its group counts against the solution.
        let owner = |sample: &Sample| groups.iter().position(|group| *group == sample.group).unwrap_or(0);
        party.inspect(&samples.iter().filter(|sample| owner(sample) == index).collect::<Vec<_>>());
    }
}

/// Stops the first party still running if it has waited too long. Time counts as waiting only when
/// nothing was ready to run, which tells a sleeper from a program that a busy machine starves.
fn enforce_patience(parties: &mut [Party<'_>], idle: Duration) {
    let patience = parties[0].launch.patience();
    // An interactor gets as long again after the solution was stopped.
    let Some((turn, party)) = (1..).zip(parties.iter_mut()).find(|(_, party)| !party.ended) else { return };
    let own_cpu = if turn == 1 { party.outcome.cpu } else { Duration::ZERO };
    if idle + own_cpu > patience * turn {
        party.stop(Stop::Idle);
    } else if party.started.elapsed() > (patience * 20 + Duration::from_secs(30)) * turn {
        party.stop(Stop::Starved);
    }
}
