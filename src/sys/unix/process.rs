//! Starting, reaping and killing the processes of a run. Only the single-threaded helper calls these.

use std::ffi::{CString, OsStr, OsString, c_char};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::host::{self, SyscallFilter};
use super::signals;
use crate::model::Ending;

pub struct Spawn<'a> {
    pub argv: &'a [OsString],
    pub env: &'a [OsString],
    pub dir: &'a OsStr,
    pub stdio: [BorrowedFd<'a>; 3],
    pub stack: u64,
    pub file_size: u64,
    /// A backstop, in case the helper itself dies.
    pub cpu_seconds: u64,
    pub ruleset: Option<BorrowedFd<'a>>,
    pub filter: &'a SyscallFilter,
    /// Use POSIX calls only.
    pub portable: bool,
}

/// Everything the child needs, made beforehand because it may not allocate.
pub(super) struct Child<'a> {
    pub spawn: &'a Spawn<'a>,
    argv: Vec<*const c_char>,
    env: Vec<*const c_char>,
    dir: CString,
    limits: [(Resource, Rlimit); 4],
}

/// Starts a program in a process group of its own, and gives its id.
pub fn spawn(spawn: &Spawn<'_>) -> io::Result<i32> {
    let strings = |items: &[OsString]| -> io::Result<Vec<CString>> {
        items.iter().map(|item| Ok(CString::new(item.as_bytes())?)).collect()
    };
    let pointers =
        |items: &[CString]| items.iter().map(|item| item.as_ptr()).chain([std::ptr::null()]).collect();
    let (argv, env) = (strings(spawn.argv)?, strings(spawn.env)?);
    let capped = |resource, wanted: u64| {
        let value = Some(getrlimit(resource).maximum.map_or(wanted, |maximum| maximum.min(wanted)));
        (resource, Rlimit { current: value, maximum: value })
    };
    // macOS wants whole pages.
    let (_, stack) = capped(Resource::Stack, spawn.stack.next_multiple_of(1 << 16));
    let child = Child {
        spawn,
        argv: pointers(&argv),
        env: pointers(&env),
        dir: CString::new(spawn.dir.as_bytes())?,
        limits: [
            // Python solutions often raise this themselves, which is harmless: memory is watched anyway.
            (Resource::Stack, Rlimit { current: stack.current, ..getrlimit(Resource::Stack) }),
            capped(Resource::Fsize, spawn.file_size),
            capped(Resource::Cpu, spawn.cpu_seconds),
            capped(Resource::Core, 0),
        ],
    };
    if spawn.portable { fork_child(&child) } else { host::start_child(&child) }
}

impl Child<'_> {
    /// Becomes the program. Returns only on failure, with the error number.
    pub(super) fn exec(&self) -> i32 {
        let errno = || io::Error::last_os_error().raw_os_error().unwrap_or(libc::EINVAL);
        for (resource, limit) in self.limits {
            if let Err(error) = setrlimit(resource, limit) {
                return error.raw_os_error();
            }
        }
        // SAFETY: these calls are async-signal-safe, and every pointer is to a NUL-terminated string, or a
        // null-terminated array of them, that `spawn` keeps alive.
        unsafe {
            for (target, fd) in (0..).zip(self.spawn.stdio) {
                if libc::dup2(fd.as_raw_fd(), target) < 0 {
                    return errno();
                }
            }
            libc::signal(libc::SIGPIPE, libc::SIG_DFL);
            if libc::chdir(self.dir.as_ptr()) == 0 && host::confine_child(self.spawn) {
                libc::execve(self.argv[0], self.argv.as_ptr(), self.env.as_ptr());
            }
        }
        errno()
    }
}

pub(super) fn fork_child(child: &Child<'_>) -> io::Result<i32> {
    let (mut errors, report) = io::pipe()?;
    // SAFETY: the helper has one thread, so the child may go on until it executes or exits.
    let pid = unsafe { libc::fork() };
    if pid < 0 {
        return Err(io::Error::last_os_error());
    }
    if pid == 0 {
        let _ = rustix::io::write(&report, &child.exec().to_le_bytes());
        // SAFETY: `_exit` runs none of the parent's clean-up.
        unsafe { libc::_exit(127) }
    }
    drop(report);
    let mut errno = [0; 4];
    match io::Read::read_exact(&mut errors, &mut errno) {
        Ok(()) => Err(failed_start(pid, i32::from_le_bytes(errno))),
        Err(_) => Ok(pid),
    }
}

pub(super) fn failed_start(pid: i32, errno: i32) -> io::Error {
    reap(pid, true);
    io::Error::from_raw_os_error(errno)
}

pub struct Reaped {
    pub pid: i32,
    pub ending: Ending,
    pub cpu: Duration,
    pub memory: u64,
}

/// Reaps one child. `target` is as for `waitpid`: an id, a negated group, or -1 for any.
pub fn reap(target: i32, block: bool) -> Option<Reaped> {
    let mut status = 0;
    // SAFETY: `rusage` is plain data, for which zero is a valid value.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    let pid = loop {
        // SAFETY: both pointers are to live locals.
        match unsafe { libc::wait4(target, &mut status, if block { 0 } else { libc::WNOHANG }, &mut usage) } {
            -1 if io::Error::last_os_error().kind() == io::ErrorKind::Interrupted => {}
            ..=0 => return None,
            pid => break pid,
        }
    };
    let duration = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    Some(Reaped {
        pid,
        ending: if libc::WIFSIGNALED(status) {
            let number = libc::WTERMSIG(status);
            Ending::Signal(number, signals::meaning(number))
        } else {
            Ending::Exit(libc::WEXITSTATUS(status))
        },
        cpu: duration(usage.ru_utime) + duration(usage.ru_stime),
        memory: usage.ru_maxrss as u64 * host::MAX_RSS_UNIT,
    })
}

pub fn kill_group(group: i32) {
    if let Some(group) = rustix::process::Pid::from_raw(group) {
        let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
    }
}

/// Keeps what the user's shell left behind, open files and ignored signals, from reaching a program.
pub fn seal_inherited_state() {
    let entries = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    for fd in entries.filter_map(|entry| entry.file_name().to_str()?.parse::<i32>().ok()).filter(|fd| *fd > 2)
    {
        // SAFETY: setting a descriptor's flag touches no memory.
        unsafe { libc::fcntl(fd, libc::F_SETFD, libc::FD_CLOEXEC) };
    }
    for signal in [libc::SIGQUIT, libc::SIGALRM, libc::SIGXFSZ, libc::SIGXCPU] {
        // SAFETY: the default action needs no handler.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
}

/// Raises the limit on open files. Every cache entry in use holds one, and macOS starts with room for only 256.
pub fn prepare_process() {
    let limit = getrlimit(Resource::Nofile);
    let wanted = limit.maximum.map_or(10_240, |maximum| maximum.min(10_240));
    if limit.current.is_some_and(|current| current < wanted) {
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), ..limit });
    }
}
