//! What `/proc` says about processes and memory.

use std::fs;
use std::ops::Range;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::sys::unix::Sample;
use crate::sys::unix::process::reap;

/// More than any run may have; bounds the time that one look takes.
const MAX_SAMPLES: usize = 2000;

/// Every process below this one. A parent is read before its children, so no CPU time counts twice.
pub fn sample_processes(_groups: &[i32]) -> Vec<Sample> {
    let mut samples = Vec::new();
    let mut pending = own_children();
    while samples.len() < MAX_SAMPLES
        && let Some(pid) = pending.pop()
    {
        let Some(stat) = Stat::read(&format!("/proc/{pid}/stat")) else { continue };
        let threads = stat.number(Stat::THREADS) as usize;
        let mut active = stat.is_active();
        let tasks = if threads > 1 { numbered_entries(&format!("/proc/{pid}/task")) } else { vec![pid] };
        for task in tasks.into_iter().take(MAX_SAMPLES) {
            active = active
                || Stat::read(&format!("/proc/{pid}/task/{task}/stat")).is_some_and(|stat| stat.is_active());
            pending.extend(children(pid, task));
        }
        let time = |fields: Range<usize>| {
            let ticks: u64 = fields.map(|field| stat.number(field)).sum();
            Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second())
        };
        samples.push(Sample {
            pid,
            group: stat.number(Stat::GROUP) as i32,
            cpu: time(Stat::TIMES),
            own_cpu: time(Stat::OWN_TIMES),
            resident: stat.number(Stat::RESIDENT_PAGES) * rustix::param::page_size() as u64,
            threads,
            active,
        });
    }
    samples
}

/// Kills and reaps adopted children until none is left. Only an uncontained run can leave its group.
pub fn kill_strays() {
    let has_children = || rustix::process::wait(rustix::process::WaitOptions::NOHANG).is_ok();
    while has_children() {
        let killed = own_children()
            .into_iter()
            .filter(|pid| Pid::from_raw(*pid).is_some_and(|pid| kill_process(pid, Signal::KILL).is_ok()));
        if killed.collect::<Vec<_>>().into_iter().filter_map(|pid| reap(pid, true)).count() == 0 {
            return;
        }
    }
}

/// The process's memory with shared pages divided among those who share them. Slow.
pub fn shared_memory(pid: i32) -> Option<u64> {
    kibibytes(&format!("/proc/{pid}/smaps_rollup"), "Pss:")
}

pub fn stack_size(pid: i32) -> Option<u64> {
    kibibytes(&format!("/proc/{pid}/status"), "VmStk:")
}

/// Free memory, within the container's limit if there is one.
pub fn available_memory() -> Option<u64> {
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let own = groups.lines().find_map(|line| line.strip_prefix("0::/")).unwrap_or("");
    let own = std::path::Path::new("/sys/fs/cgroup").join(own);
    let files = own.ancestors().map(|dir| dir.join("memory.max"));
    let limits = files
        .chain(["/sys/fs/cgroup/memory/memory.limit_in_bytes".into()])
        .filter_map(|file| fs::read_to_string(file).ok()?.trim().parse().ok());
    limits.chain(kibibytes("/proc/meminfo", "MemAvailable:")).min()
}

fn own_children() -> Vec<i32> {
    let me = std::process::id() as i32;
    children(me, me)
}

fn children(pid: i32, task: i32) -> Vec<i32> {
    match fs::read_to_string(format!("/proc/{pid}/task/{task}/children")) {
        Ok(list) => list.split_whitespace().filter_map(|child| child.parse().ok()).collect(),
        // Some kernels are built without that file.
        Err(_) if pid == task && fs::exists(format!("/proc/{pid}")).unwrap_or(false) => {
            let parent = |other: &i32| Some(Stat::read(&format!("/proc/{other}/stat"))?.number(Stat::PARENT));
            numbered_entries("/proc").into_iter().filter(|other| parent(other) == Some(pid as u64)).collect()
        }
        Err(_) => Vec::new(),
    }
}

fn numbered_entries(dir: &str) -> Vec<i32> {
    let entries = fs::read_dir(dir).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

fn kibibytes(file: &str, label: &str) -> Option<u64> {
    let text = fs::read(file).ok()?;
    let text = String::from_utf8_lossy(&text);
    let value = text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?;
    Some(value.parse::<u64>().ok()? * 1024)
}

/// The fields of a `stat` file after the program's name, which may itself hold spaces and brackets.
struct Stat(String);

impl Stat {
    const PARENT: usize = 1;
    const GROUP: usize = 2;
    const TIMES: Range<usize> = 11..15;
    const OWN_TIMES: Range<usize> = 11..13;
    const THREADS: usize = 17;
    const RESIDENT_PAGES: usize = 21;

    fn read(file: &str) -> Option<Self> {
        let bytes = fs::read(file).ok()?;
        let fields = bytes.get(memchr::memrchr(b')', &bytes)? + 2..)?;
        Some(Self(String::from_utf8_lossy(fields).into_owned()))
    }

    fn number(&self, field: usize) -> u64 {
        self.0.split(' ').nth(field).and_then(|value| value.parse().ok()).unwrap_or(0)
    }

    fn is_active(&self) -> bool {
        self.0.starts_with(['R', 'D'])
    }
}
