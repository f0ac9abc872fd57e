//! The relay's ends of its pipes, which never make it wait.

use std::io::{self, PipeReader, PipeWriter, Write};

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
