//! Every call that differs between systems, and the only `unsafe` code. A new system is a sibling of `unix/`
//! that exports the same names.
#![allow(unsafe_code)]

mod launch;
#[cfg(unix)]
mod unix;

pub use launch::{Grant, Launch, Protections, Reply, Report, Right, Setup};
#[cfg(unix)]
pub use unix::{
    FAST_LINKING, HELPER_ARGUMENT, Launcher, anonymous_file, available_memory, can_signal, files,
    on_interrupt, paths, protections, raise_open_file_limit, serve, terminal,
};

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
compile_error!("judge runs on Linux and macOS; on Windows, use WSL");
