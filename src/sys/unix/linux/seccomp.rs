//! The system calls that no program may make. The helper installs the filter on itself, once, and its
//! children inherit it: installing it for each run would cost a fifth of a small run.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::io;

use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
    TargetArch,
};

// Calls newer than the `libc` crate's tables have one number on every architecture.
const FCHMODAT2: i64 = 452;
const SETXATTRAT: i64 = 463;
const REMOVEXATTRAT: i64 = 466;
const FILE_SETATTR: i64 = 469;

#[rustfmt::skip]
const ALWAYS_DENIED: &[i64] = &[
    // The network, and ways round this filter.
    libc::SYS_socket, libc::SYS_io_uring_setup,
    // Leaving the process group, which is how a whole run is killed at once.
    libc::SYS_setsid,
    // Other processes.
    libc::SYS_ptrace, libc::SYS_process_vm_readv, libc::SYS_process_vm_writev, libc::SYS_setpriority,
    libc::SYS_ioprio_set, libc::SYS_sched_setscheduler, libc::SYS_sched_setparam, libc::SYS_sched_setattr,
    // State that would outlive the run.
    libc::SYS_shmget, libc::SYS_shmat, libc::SYS_shmctl, libc::SYS_msgget, libc::SYS_msgctl, libc::SYS_semget,
    libc::SYS_semctl, libc::SYS_mq_open, libc::SYS_add_key, libc::SYS_request_key, libc::SYS_keyctl,
    // Changes to files that Landlock does not see.
    libc::SYS_fchown, libc::SYS_fchownat, libc::SYS_setxattr, libc::SYS_lsetxattr, libc::SYS_fsetxattr,
    libc::SYS_removexattr, libc::SYS_lremovexattr, libc::SYS_fremovexattr, SETXATTRAT, REMOVEXATTRAT, FILE_SETATTR,
    libc::SYS_open_by_handle_at,
    // Parts of the kernel that no solution needs.
    libc::SYS_unshare, libc::SYS_setns, libc::SYS_bpf, libc::SYS_perf_event_open, libc::SYS_userfaultfd,
];

/// Linkers and build scripts need these.
const DENIED_UNLESS_BUILDING: &[i64] =
    &[libc::SYS_fchmod, libc::SYS_fchmodat, FCHMODAT2, libc::SYS_memfd_create];

/// Older forms of the calls above, always denied and denied unless building.
#[cfg(target_arch = "x86_64")]
const OLDER: [&[i64]; 2] = [
    &[libc::SYS_chown, libc::SYS_lchown],
    &[libc::SYS_chmod, libc::SYS_utime, libc::SYS_utimes, libc::SYS_futimesat],
];
#[cfg(not(target_arch = "x86_64"))]
const OLDER: [&[i64]; 2] = [&[], &[]];

pub struct SyscallFilter {
    building: bool,
    password: u64,
}

pub fn is_supported() -> bool {
    let action = libc::SECCOMP_RET_ERRNO;
    // SAFETY: the kernel only reads the action.
    let known = unsafe {
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_GET_ACTION_AVAIL, 0, &raw const action) == 0
    };
    known && TargetArch::try_from(std::env::consts::ARCH).is_ok()
}

impl SyscallFilter {
    pub fn new(building: bool) -> Self {
        Self { building, password: RandomState::new().hash_one(()) }
    }

    /// `setpgid` is allowed only with this in its unused third argument. So the helper's child can make
    /// its group, and nothing that it starts can leave.
    pub(super) fn password(&self) -> u64 {
        self.password
    }

    pub(super) fn install(&self) -> io::Result<()> {
        seccompiler::apply_filter(&self.compile().map_err(io::Error::other)?).map_err(io::Error::other)
    }

    fn compile(&self) -> Result<BpfProgram, seccompiler::BackendError> {
        let when = |argument, test, value| {
            let condition = SeccompCondition::new(argument, SeccompCmpArgLen::Qword, test, value)?;
            Ok(vec![SeccompRule::new(vec![condition])?])
        };
        let mut denied: BTreeMap<i64, Vec<SeccompRule>> =
            ALWAYS_DENIED.iter().chain(OLDER[0]).map(|call| (*call, Vec::new())).collect();
        denied.insert(libc::SYS_setpgid, when(2, SeccompCmpOp::Ne, self.password)?);
        denied.insert(libc::SYS_prlimit64, when(0, SeccompCmpOp::Ne, 0)?);
        denied.insert(libc::SYS_sched_setaffinity, when(0, SeccompCmpOp::Ne, 0)?);
        // A datagram socket can send to any path. The mask also covers SOCK_RAW, which means the same.
        denied
            .insert(libc::SYS_socketpair, when(1, SeccompCmpOp::MaskedEq(0b1110), libc::SOCK_DGRAM as u64)?);
        if !self.building {
            denied.extend(DENIED_UNLESS_BUILDING.iter().chain(OLDER[1]).map(|call| (*call, Vec::new())));
            // `touch` passes no path, only a file that it could open.
            denied.insert(libc::SYS_utimensat, when(1, SeccompCmpOp::Ne, 0)?);
        }
        if cfg!(target_arch = "x86_64") {
            const X32: i64 = 0x4000_0000;
            denied.extend(denied.clone().into_keys().map(|call| (call | X32, Vec::new())));
        }
        let refuse = SeccompAction::Errno(libc::EPERM as u32);
        SeccompFilter::new(denied, SeccompAction::Allow, refuse, std::env::consts::ARCH.try_into()?)?
            .try_into()
    }
}
