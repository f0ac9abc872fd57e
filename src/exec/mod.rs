//! Runs a command under limits, and gives back the facts. Each worker has a [`Runner`].

mod access;
mod cancel;
mod capture;
mod resident;
mod reuse;
mod runner;

pub use access::Access;
pub use cancel::Cancel;
pub use capture::Capture;
pub use reuse::Serving;
pub use runner::{Command, Finished, Role, Runner, Sandbox, log_start, variable};
