//! System calls, and the only `unsafe` code.
//!
//! What differs between systems sits behind `host`: `linux/`, or `macos.rs`. Everything else is POSIX.
#![allow(unsafe_code)]

mod channel;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
mod process;

use std::ffi::OsString;
use std::time::Duration;

pub use channel::{receive, send};
pub use host::{
    FAST_LINKING, Footprint, SyscallFilter, anonymous_file, available_memory, build_ruleset, kill_strays,
    prepare_helper, protections, sample_processes, shared_memory, stack_size,
};
#[cfg(target_os = "linux")]
use linux as host;
#[cfg(target_os = "macos")]
use macos as host;
pub use process::{Spawn, kill_group, raise_open_file_limit, reap, seal_inherited_state, spawn};
use serde::{Deserialize, Serialize};

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
compile_error!("judge runs on Linux and macOS; on Windows, use WSL");

/// The protections that the kernel offers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Protections {
    pub files: bool,
    pub signals: bool,
    pub syscalls: bool,
}

/// Access to a file, or to everything below a folder.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Grant {
    pub path: OsString,
    pub right: Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Right {
    /// See names only.
    List,
    /// Read and execute.
    Read,
    Write,
}

/// One process of a run, at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub pid: i32,
    pub group: i32,
    /// With that of the children it has reaped.
    pub cpu: Duration,
    pub own_cpu: Duration,
    pub resident: u64,
    pub threads: usize,
    /// Some thread runs, or would if it had a core.
    pub active: bool,
}
