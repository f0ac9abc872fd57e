//! Signals: those that stop the judge, and what those that end a program mean.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use crate::model::Signal;

/// From now on Ctrl-C sets the flag, in place of ending the process.
pub fn on_interrupt(flag: &Arc<AtomicBool>) -> io::Result<()> {
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        signal_hook::flag::register(signal, flag.clone())?;
    }
    Ok(())
}

/// Only asks whether a signal could be sent to the process.
pub fn can_signal(pid: i32) -> bool {
    rustix::process::Pid::from_raw(pid).is_some_and(|pid| rustix::process::test_kill_process(pid).is_ok())
}

pub fn meaning(number: i32) -> Signal {
    match number {
        libc::SIGSEGV => Signal::Segv,
        libc::SIGBUS => Signal::Bus,
        libc::SIGABRT => Signal::Abrt,
        libc::SIGFPE => Signal::Fpe,
        libc::SIGILL => Signal::Ill,
        libc::SIGTRAP => Signal::Trap,
        libc::SIGKILL => Signal::Kill,
        libc::SIGTERM => Signal::Term,
        libc::SIGPIPE => Signal::Pipe,
        libc::SIGALRM => Signal::Alrm,
        libc::SIGXFSZ => Signal::Xfsz,
        _ => Signal::Other,
    }
}
