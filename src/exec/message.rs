//! What a runner and its helper say to each other.

use std::ffi::OsString;
use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::model::{Limits, MIB, Outcome};
use crate::sys::{self, Grant, Protections};

/// The first message to a helper.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub protections: Protections,
    pub portable: bool,
    pub building: bool,
    /// Removed by the helper if the judge dies first.
    pub scratch: OsString,
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Comes with stdin, stdout and stderr.
    Run(Launch),
    /// Comes with the two programs' stderr.
    Interact { solution: Launch, interactor: Launch, accept_code: i32 },
}

#[derive(Serialize, Deserialize)]
pub struct Launch {
    pub argv: Vec<OsString>,
    pub env: Vec<OsString>,
    pub dir: OsString,
    pub scratch: OsString,
    pub grants: Vec<Grant>,
    pub limits: Limits,
    pub stack: u64,
}

impl Launch {
    /// A run may go a little past its limit, so that a near miss can be told from a hopeless case.
    pub fn cpu_allowance(&self) -> Duration {
        self.limits.time + (self.limits.time / 2).min(Duration::from_secs(1))
    }

    /// The time it may spend computing and waiting together. Waiting for a core does not count.
    pub fn patience(&self) -> Duration {
        self.limits.time * 2 + Duration::from_millis(500)
    }

    /// The size of any one file, stderr included.
    pub fn file_allowance(&self) -> u64 {
        self.limits.output.max(64 * MIB)
    }
}

/// The error is why a program could not be started.
pub type Reply = Result<Report, String>;

#[derive(Serialize, Deserialize)]
pub struct Report {
    /// The solution's comes first.
    pub outcomes: Vec<Outcome>,
    pub transcript: Vec<u8>,
    pub transcript_size: u64,
    /// The interactor was told that the solution would write no more.
    pub interactor_saw_end: bool,
}

pub fn send(socket: &UnixStream, message: &impl Serialize, fds: &[BorrowedFd<'_>]) -> io::Result<()> {
    sys::send(socket, &postcard::to_stdvec(message).map_err(io::Error::other)?, fds)
}

pub fn receive<T: DeserializeOwned>(socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let (body, fds) = sys::receive(socket)?.ok_or(io::ErrorKind::UnexpectedEof)?;
    Ok((postcard::from_bytes(&body).map_err(io::Error::other)?, fds))
}
