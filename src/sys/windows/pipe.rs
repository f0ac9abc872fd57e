//! The relay's ends of its pipes. An anonymous pipe cannot be polled, so a thread waits on each for the relay.

use std::fs::File;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::ptr::{null, null_mut};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, TrySendError, sync_channel};
use std::thread;
use std::time::Duration;

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::Storage::FileSystem::FlushFileBuffers;
use windows_sys::Win32::System::Pipes::PeekNamedPipe;
use windows_sys::Win32::System::Threading::{CreateEventW, SetEvent};

use super::owned;

const CHUNK: usize = 1 << 16;

/// Wakes the relay once.
#[derive(Clone)]
pub(super) struct Event(Arc<OwnedHandle>);

impl Event {
    fn new() -> io::Result<Self> {
        // SAFETY: both pointers may be null, and the handle is new.
        Ok(Self(Arc::new(unsafe { owned(CreateEventW(null(), 0, 0, null())) }?)))
    }

    pub(super) fn handle(&self) -> HANDLE {
        self.0.as_raw_handle()
    }

    fn set(&self) {
        // SAFETY: the handle is open.
        unsafe { SetEvent(self.handle()) };
    }
}

/// What a program writes to.
pub struct Source {
    chunks: Receiver<Vec<u8>>,
    pub(super) event: Event,
}

impl Source {
    pub fn new(mut reader: PipeReader) -> io::Result<Self> {
        let ((sender, chunks), event) = (sync_channel(1), Event::new()?);
        let has_news = event.clone();
        thread::Builder::new().spawn(move || {
            let mut buffer = vec![0; CHUNK];
            while let Ok(count @ 1..) = reader.read(&mut buffer)
                && sender.send(buffer[..count].to_vec()).is_ok()
            {
                has_news.set();
            }
            drop(sender);
            has_news.set();
        })?;
        Ok(Self { chunks, event })
    }

    /// Appends what has come, and gives its length: 0 at the end.
    pub fn read(&self, into: &mut Vec<u8>) -> io::Result<usize> {
        match self.chunks.try_recv() {
            Ok(chunk) => {
                into.extend(&chunk);
                Ok(chunk.len())
            }
            Err(TryRecvError::Empty) => Err(ErrorKind::WouldBlock.into()),
            Err(TryRecvError::Disconnected) => Ok(0),
        }
    }
}

/// What a program reads from.
pub struct Sink {
    chunks: SyncSender<Vec<u8>>,
    /// Chunks that are not yet in the pipe, and those that are not yet read from it.
    unwritten: Arc<AtomicUsize>,
    unread: Arc<AtomicUsize>,
    far_end: Option<PipeReader>,
    pub(super) event: Event,
}

impl Sink {
    /// With a copy of the program's own end, what it left unread can be seen after it has gone.
    pub fn new(mut writer: PipeWriter, far_end: Option<PipeReader>) -> io::Result<Self> {
        let (chunks, receiver) = sync_channel::<Vec<u8>>(1);
        let sink =
            Self { chunks, unwritten: Arc::default(), unread: Arc::default(), far_end, event: Event::new()? };
        let (unwritten, unread, has_room) = (sink.unwritten.clone(), sink.unread.clone(), sink.event.clone());
        thread::Builder::new().spawn(move || {
            for chunk in receiver {
                has_room.set();
                // Counted first, since the program may read it and end before the write returns.
                unwritten.fetch_sub(1, Ordering::AcqRel);
                if writer.write_all(&chunk).is_err() {
                    break;
                }
                // On a pipe, this returns when everything has been read.
                // SAFETY: the handle is open.
                unsafe { FlushFileBuffers(writer.as_raw_handle()) };
                unread.fetch_sub(1, Ordering::AcqRel);
            }
        })?;
        Ok(sink)
    }

    pub fn write(&self, bytes: &[u8]) -> io::Result<usize> {
        let (chunk, counts) = (&bytes[..bytes.len().min(CHUNK)], [&self.unwritten, &self.unread]);
        counts.iter().for_each(|count| _ = count.fetch_add(1, Ordering::AcqRel));
        let Err(error) = self.chunks.try_send(chunk.to_vec()) else { return Ok(chunk.len()) };
        counts.iter().for_each(|count| _ = count.fetch_sub(1, Ordering::AcqRel));
        Err(match error {
            TrySendError::Full(_) => ErrorKind::WouldBlock.into(),
            TrySendError::Disconnected(_) => ErrorKind::BrokenPipe.into(),
        })
    }

    pub fn has_unread(&self) -> bool {
        self.unread.load(Ordering::Acquire) > 0
    }

    /// The same, with no lag, once the program has ended. Before that, a look into the pipe would wait behind
    /// the program's own read.
    pub fn was_left_unread(&self) -> bool {
        let Some(far_end) = &self.far_end else { return self.has_unread() };
        let (is_on_its_way, mut count) = (self.unwritten.load(Ordering::Acquire) > 0, 0);
        // SAFETY: the handle is open, and the only pointer that is not null is to a local.
        unsafe { PeekNamedPipe(far_end.as_raw_handle(), null_mut(), 0, null_mut(), &mut count, null_mut()) };
        is_on_its_way || count > 0
    }
}

/// A two-way channel that a program gets as one of its standard streams. Anonymous pipes run one way, so there
/// is none, and no program is reused.
pub enum Duplex {}

impl Duplex {
    pub fn pair() -> io::Result<(Self, File)> {
        Err(ErrorKind::Unsupported.into())
    }

    pub fn set_patience(&self, _patience: Duration) -> io::Result<()> {
        match *self {}
    }

    pub fn read_exact(&mut self, _buffer: &mut [u8]) -> io::Result<()> {
        match *self {}
    }

    pub fn write_all(&mut self, _bytes: &[u8]) -> io::Result<()> {
        match *self {}
    }

    pub fn close(&self) {}
}
