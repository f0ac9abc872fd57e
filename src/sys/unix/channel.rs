//! Length-prefixed messages with file descriptors, over a Unix socket.

use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags, recvmsg, sendmsg,
};

const CONTROL_SPACE: usize = rustix::cmsg_space!(ScmRights(8));

pub fn send(mut socket: &UnixStream, body: &[u8], fds: &[BorrowedFd<'_>]) -> io::Result<()> {
    let message = [&(body.len() as u32).to_le_bytes(), body].concat();
    let mut space = [MaybeUninit::uninit(); CONTROL_SPACE];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !fds.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(fds));
    }
    let sent =
        retry_on_intr(|| sendmsg(socket, &[IoSlice::new(&message)], &mut control, SendFlags::empty()))?;
    socket.write_all(&message[sent..])
}

/// The next message, or `None` once the other side has closed. The two sides take turns, so no read
/// runs into a following message.
pub fn receive(mut socket: &UnixStream) -> io::Result<Option<(Vec<u8>, Vec<OwnedFd>)>> {
    let mut buffer = [0; 4096];
    let mut space = [MaybeUninit::uninit(); CONTROL_SPACE];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let received = retry_on_intr(|| {
        recvmsg(socket, &mut [IoSliceMut::new(&mut buffer)], &mut control, RecvFlags::empty())
    })?;
    let Some((length, start)) = buffer[..received.bytes].split_first_chunk() else { return Ok(None) };
    let mut fds = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            fds.extend(rights);
        }
    }
    for fd in &fds {
        fcntl_setfd(fd, FdFlags::CLOEXEC)?;
    }
    let mut body = start.to_vec();
    body.resize((u32::from_le_bytes(*length) as usize).max(start.len()), 0);
    socket.read_exact(&mut body[start.len()..])?;
    Ok(Some((body, fds)))
}
