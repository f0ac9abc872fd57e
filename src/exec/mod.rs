//! Runs a command under limits, and gives back the facts.
//!
//! Each worker has a [`Runner`], which talks to long-lived helper processes: this same binary, kept small
//! and single-threaded. A child starts with its parent's peak memory and costs more to fork from a large
//! parent, so the judge never starts a program itself. A helper kills its run when its channel closes,
//! which covers Ctrl-C and `kill -9` alike.

mod access;
mod capture;
mod helper;
mod message;
mod relay;
mod runner;
mod supervise;

pub use access::Access;
pub use capture::Capture;
pub use helper::{HELPER_ARGUMENT, serve};
pub use runner::{Cancel, Command, Finished, Role, Runner, Sandbox, variable};
