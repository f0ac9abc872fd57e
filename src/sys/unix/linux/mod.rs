//! What only Linux has: cheap spawning, Landlock, seccomp and `/proc`.

mod footprint;
mod landlock;
mod procfs;
mod seccomp;

use std::ffi::c_void;
use std::fs::File;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::AsRawFd;

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::thread::{CapabilitySet, CapabilitySets, capabilities, set_capabilities, set_no_new_privs};

pub use self::footprint::Footprint;
pub use self::landlock::{Ruleset, build_ruleset};
pub use self::procfs::{available_memory, kill_strays, sample_processes, shared_memory, stack_size};
pub use self::seccomp::SyscallFilter;
use super::process::{Child, Spawn, failed_start};
use crate::sys::Protections;

pub(super) const MAX_RSS_UNIT: u64 = 1024;

pub fn protections() -> Protections {
    let abi = landlock::abi();
    Protections { files: abi >= 1, signals: abi >= 6, syscalls: seccomp::is_supported() }
}

/// A file with no name, which a contained program can still reopen as `/dev/stdin` or `/dev/stdout`.
pub fn anonymous_file() -> io::Result<File> {
    memfd_create("judge", MemfdFlags::CLOEXEC).map(File::from).or_else(|_| tempfile::tempfile())
}

/// Readies this process to start programs. Called once, with everything else already set up.
pub fn prepare_helper(protections: Protections, filter: &SyscallFilter) -> io::Result<()> {
    // Orphans become our children, so that none can outlive its run.
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    if protections != Protections::default() {
        set_no_new_privs(true)?;
        // Root keeps only the power to read other users' files; Landlock still decides which.
        let kept = capabilities(None)?.permitted & CapabilitySet::DAC_READ_SEARCH;
        set_capabilities(
            None,
            CapabilitySets { effective: kept, permitted: kept, inheritable: CapabilitySet::empty() },
        )?;
    }
    if protections.syscalls {
        filter.install()?;
    }
    Ok(())
}

/// Starts the child on our own memory, as `vfork` does, which saves copying page tables.
pub(super) fn start_child(child: &Child<'_>) -> io::Result<i32> {
    struct Shared<'a> {
        child: &'a Child<'a>,
        errno: i32,
    }
    extern "C" fn entry(shared: *mut c_void) -> i32 {
        // SAFETY: this is the `Shared` below, and its owner is suspended until we execute or exit.
        let shared = unsafe { &mut *shared.cast::<Shared<'_>>() };
        shared.errno = shared.child.exec();
        127
    }
    let mut shared = Shared { child, errno: 0 };
    let mut stack = [MaybeUninit::<u128>::uninit(); 2048];
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: the stack is aligned and outlives the child's use of it, since CLONE_VFORK suspends us until
    // then. The child neither allocates nor unwinds.
    let pid =
        unsafe { libc::clone(entry, stack.as_mut_ptr_range().end.cast(), flags, (&raw mut shared).cast()) };
    match (pid, shared.errno) {
        (..0, _) => Err(io::Error::last_os_error()),
        (_, 0) => Ok(pid),
        (_, errno) => Err(failed_start(pid, errno)),
    }
}

/// Runs in the child just before it executes. False leaves the reason in `errno`.
pub(super) fn confine_child(spawn: &Spawn<'_>) -> bool {
    // SAFETY: these system calls take no pointers.
    unsafe {
        libc::syscall(libc::SYS_setpgid, 0, 0, spawn.filter.password()) == 0
            && (spawn.portable || libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL) == 0)
            && spawn
                .ruleset
                .is_none_or(|fd| libc::syscall(libc::SYS_landlock_restrict_self, fd.as_raw_fd(), 0) == 0)
    }
}
