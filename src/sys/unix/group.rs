//! The process group of one run, and waiting for something to happen in it.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::{Sample, host, process};
use crate::model::Outcome;
use crate::sys::relay::Relay;
use crate::sys::supervise::Usage;

/// Dropping it kills every process in it.
pub struct Group {
    /// Of the main process, and of the group.
    pid: i32,
    memory_limit: u64,
    reaped_cpu: Duration,
    /// What each process had used when last seen. A child that nobody waits for leaves no other trace.
    seen_cpu: BTreeMap<i32, Duration>,
    has_ended: bool,
}

impl Group {
    pub(super) fn new(pid: i32, memory_limit: u64) -> Self {
        Self { pid, memory_limit, reaped_cpu: Duration::ZERO, seen_cpu: BTreeMap::new(), has_ended: false }
    }

    pub fn kill(&self) {
        process::kill_group(self.pid);
    }

    /// Reaps what has ended, and says whether the main process has. Then the rest is killed and waited for.
    pub fn reap(&mut self, outcome: &mut Outcome) -> bool {
        while let Some(reaped) = process::reap(-self.pid, self.has_ended) {
            self.reaped_cpu += reaped.cpu;
            outcome.cpu = outcome.cpu.max(self.reaped_cpu);
            outcome.memory = outcome.memory.max(reaped.memory);
            if reaped.pid == self.pid {
                (self.has_ended, outcome.ending) = (true, reaped.ending);
                self.kill();
            }
        }
        self.has_ended
    }

    pub fn stack_size(&self) -> u64 {
        host::stack_size(self.pid).unwrap_or(0)
    }

    /// The solution's group is first.
    pub fn usages(groups: Vec<&mut Self>) -> Vec<Usage> {
        let ids: Vec<i32> = groups.iter().map(|group| group.pid).collect();
        let samples = host::sample_processes(&ids);
        // A process that left its group counts against the solution.
        let owner = |sample: &Sample| ids.iter().position(|id| *id == sample.group).unwrap_or(0);
        let own = |index| samples.iter().filter(|sample| owner(sample) == index).collect::<Vec<_>>();
        groups.into_iter().enumerate().map(|(index, group)| group.usage(&own(index))).collect()
    }

    fn usage(&mut self, processes: &[&Sample]) -> Usage {
        let live_cpu: Duration = processes.iter().map(|process| process.cpu).sum();
        self.seen_cpu.extend(processes.iter().map(|process| (process.pid, process.own_cpu)));
        let mut memory: u64 = processes.iter().map(|process| process.resident).sum();
        if memory > self.memory_limit && processes.len() > 1 {
            // Forked processes share pages, which must not count twice.
            memory = processes
                .iter()
                .map(|process| host::shared_memory(process.pid).unwrap_or(process.resident))
                .sum();
        }
        Usage {
            cpu: (self.reaped_cpu + live_cpu).max(self.seen_cpu.values().sum()),
            memory,
            processes: processes.len(),
            threads: processes.iter().map(|process| process.threads).sum(),
            is_active: processes.iter().any(|process| process.active),
        }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        if !self.has_ended {
            self.kill();
            while process::reap(-self.pid, true).is_some() {}
        }
    }
}

pub struct Waiter<'a> {
    /// Readable once the judge has cancelled the run, or has gone.
    pub(super) channel: &'a UnixStream,
    /// Readable after SIGCHLD.
    pub(super) child_ended: UnixStream,
}

impl Waiter<'_> {
    /// Sleeps until something happens, and says whether a child has ended.
    pub fn wait<'g>(
        &self,
        timeout: Duration,
        _running: impl Iterator<Item = &'g Group>,
        relay: Option<&Relay>,
    ) -> io::Result<bool> {
        let mut fds =
            vec![PollFd::new(self.channel, PollFlags::IN), PollFd::new(&self.child_ended, PollFlags::IN)];
        if let Some(relay) = relay {
            fds.extend(relay.sources_with_room().map(|source| PollFd::new(&source.0, PollFlags::IN)));
            fds.extend(relay.sinks_with_backlog().map(|sink| PollFd::new(&sink.writer, PollFlags::OUT)));
        }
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
