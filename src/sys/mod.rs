//! Every call that differs between systems, and the only `unsafe` code. `unix/` and `windows/` export the same
//! names. The rules for limits and for an interaction are here, once for both.
#![allow(unsafe_code)]

mod launch;
mod relay;
mod supervise;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use launch::{Grant, Launch, Protections, Reply, Report, Right, Setup};
pub use os::{
    Duplex, Launcher, anonymous_file, available_memory, can_signal, files, on_interrupt, paths,
    prepare_process, protections, serve_if_helper, terminal,
};
#[cfg(unix)]
use unix as os;
#[cfg(windows)]
use windows as os;

/// The core that this thread is on. Only Linux lets a server follow it there.
pub fn current_core() -> usize {
    #[cfg(target_os = "linux")]
    return rustix::thread::sched_getcpu();
    #[cfg(not(target_os = "linux"))]
    0
}

#[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
compile_error!("judge runs on Linux, macOS and Windows");
