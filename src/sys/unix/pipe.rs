//! The judge's ends of its channels to programs. Those of the relay never make it wait.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::io::{ioctl_fionbio, ioctl_fionread};

/// What a program writes to.
pub struct Source(pub(super) PipeReader);

impl Source {
    pub fn new(reader: PipeReader) -> io::Result<Self> {
        ioctl_fionbio(&reader, true)?;
        Ok(Self(reader))
    }

    /// Appends what has come, and gives its length: 0 at the end.
    pub fn read(&self, into: &mut Vec<u8>) -> io::Result<usize> {
        into.reserve(1 << 16);
        Ok(rustix::io::read(&self.0, rustix::buffer::spare_capacity(into))?)
    }
}

/// What a program reads from.
pub struct Sink {
    pub(super) writer: PipeWriter,
    far_end: Option<PipeReader>,
}

impl Sink {
    /// With a copy of the program's own end, what it left unread can be seen after it has gone.
    pub fn new(writer: PipeWriter, far_end: Option<PipeReader>) -> io::Result<Self> {
        ioctl_fionbio(&writer, true)?;
        Ok(Self { writer, far_end })
    }

    pub fn write(&self, bytes: &[u8]) -> io::Result<usize> {
        (&self.writer).write(bytes)
    }

    pub fn has_unread(&self) -> bool {
        let count = self.far_end.as_ref().map_or_else(|| ioctl_fionread(&self.writer), ioctl_fionread);
        count.is_ok_and(|count| count > 0)
    }

    /// The same, once the program has ended.
    pub fn was_left_unread(&self) -> bool {
        self.has_unread()
    }
}

/// The judge's end of a two-way channel, whose other end a program gets as one of its standard streams.
pub struct Duplex(UnixStream);

impl Duplex {
    pub fn pair() -> io::Result<(Self, File)> {
        let (own, far) = UnixStream::pair()?;
        Ok((Self(own), OwnedFd::from(far).into()))
    }

    /// After this long, a read fails.
    pub fn set_patience(&self, patience: Duration) -> io::Result<()> {
        self.0.set_read_timeout(Some(patience))
    }

    pub fn read_exact(&mut self, buffer: &mut [u8]) -> io::Result<()> {
        self.0.read_exact(buffer)
    }

    pub fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.write_all(bytes)
    }

    pub fn close(&self) {
        let _ = self.0.shutdown(Shutdown::Both);
    }
}
