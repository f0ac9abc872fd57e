//! macOS: the POSIX runner with no containment, and `libproc` to watch a run.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::time::Duration;

use super::Sample;
use super::process::Spawn;
pub(super) use super::process::fork_child as start_child;
use crate::sys::{Grant, Protections};

pub(super) const MAX_RSS_UNIT: u64 = 1;

pub struct SyscallFilter;

impl SyscallFilter {
    pub fn new(_building: bool) -> Self {
        Self
    }
}

pub fn protections() -> Protections {
    Protections::default()
}

pub fn anonymous_file() -> io::Result<File> {
    tempfile::tempfile()
}

pub fn prepare_helper(_protections: Protections, _filter: &SyscallFilter) -> io::Result<()> {
    Ok(())
}

/// A new program does not start with its parent's peak memory here.
pub struct Footprint;

impl Footprint {
    pub fn new() -> Self {
        Self
    }

    pub fn shrink(&self) {}
}

pub struct Ruleset {
    pub fd: OwnedFd,
}

pub fn build_ruleset(_grants: &[Grant]) -> io::Result<Ruleset> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(super) fn confine_child(spawn: &Spawn<'_>) -> bool {
    let (SyscallFilter, None) = (spawn.filter, spawn.ruleset) else { return false };
    rustix::process::setpgid(None, None).is_ok()
}

/// Every process in these groups.
pub fn sample_processes(groups: &[i32]) -> Vec<Sample> {
    let mut samples = Vec::new();
    for &group in groups {
        let mut pids = [0; 1024];
        // SAFETY: the buffer is as large as we say.
        unsafe { libc::proc_listpgrppids(group, pids.as_mut_ptr().cast(), size_of_val(&pids) as i32) };
        samples.extend(pids.into_iter().take_while(|pid| *pid > 0).filter_map(|pid| sample(pid, group)));
    }
    samples
}

fn sample(pid: i32, group: i32) -> Option<Sample> {
    unsafe extern "C" {
        fn mach_timebase_info(ratio: *mut [u32; 2]) -> i32;
    }
    let size = size_of::<libc::proc_taskinfo>() as i32;
    let mut ratio = [1, 1];
    // SAFETY: zero is a valid `proc_taskinfo`, and both calls write only within what they are given.
    let (info, written) = unsafe {
        let mut info: libc::proc_taskinfo = std::mem::zeroed();
        mach_timebase_info(&mut ratio);
        let written = libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, (&raw mut info).cast(), size);
        (info, written)
    };
    let ticks = info.pti_total_user + info.pti_total_system;
    let cpu = Duration::from_nanos(ticks * u64::from(ratio[0]) / u64::from(ratio[1]));
    (written == size).then_some(Sample {
        pid,
        group,
        cpu,
        own_cpu: cpu,
        resident: info.pti_resident_size,
        threads: info.pti_threadnum as usize,
        active: info.pti_numrunning > 0,
    })
}

/// Orphans go to `launchd`, so there are none to find.
pub fn kill_strays() {}

pub fn shared_memory(_pid: i32) -> Option<u64> {
    None
}

pub fn stack_size(_pid: i32) -> Option<u64> {
    None
}

/// Half of the machine's memory, since macOS keeps little of it free.
pub fn available_memory() -> Option<u64> {
    // SAFETY: `sysconf` takes no pointers.
    let pages = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) };
    Some(u64::try_from(pages).ok()? * rustix::param::page_size() as u64 / 2)
}
