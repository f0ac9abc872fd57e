//! Linux and macOS. What differs between the two sits behind `host`, and everything else is POSIX.
//!
//! A [`Launcher`] talks to a long-lived helper process: this same binary, kept small and single-threaded. A
//! child starts with its parent's peak memory and costs more to fork from a large parent, so the judge never
//! starts a program itself. A helper kills its run when its channel closes, which covers Ctrl-C and
//! `kill -9` alike.

mod channel;
pub mod files;
mod group;
mod helper;
mod launcher;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
mod message;
pub mod paths;
mod pipe;
mod process;
mod signals;
pub mod terminal;

use std::time::Duration;

pub use group::{Group, Waiter};
pub use helper::serve_if_helper;
pub use host::{anonymous_file, available_memory, protections};
pub use launcher::Launcher;
#[cfg(target_os = "linux")]
use linux as host;
#[cfg(target_os = "macos")]
use macos as host;
pub use pipe::{Duplex, Sink, Source};
pub use process::prepare_process;
pub use signals::{can_signal, on_interrupt};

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
