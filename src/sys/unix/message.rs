//! What the judge and a helper say to each other.

use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::channel;
use crate::sys::Launch;

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Comes with stdin, stdout and stderr.
    Run(Launch),
    /// The same, with the grants of the last `Run` left out. Sending them costs a tenth of a small run.
    RunAgain(Launch),
    /// Comes with the two programs' stderr.
    Interact { solution: Launch, interactor: Launch, accept_code: i32 },
}

pub fn send(socket: &UnixStream, message: &impl Serialize, fds: &[BorrowedFd<'_>]) -> io::Result<()> {
    channel::send(socket, &postcard::to_stdvec(message).map_err(io::Error::other)?, fds)
}

pub fn receive<T: DeserializeOwned>(socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let (body, fds) = channel::receive(socket)?.ok_or(io::ErrorKind::UnexpectedEof)?;
    Ok((postcard::from_bytes(&body).map_err(io::Error::other)?, fds))
}
