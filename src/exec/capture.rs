//! A nameless file that holds a program's input or output. With files there are no pipes to drain.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use crate::files::copy_clean;
use crate::model::{Excerpt, SYSTEM, System};
use crate::sys;

#[derive(Debug)]
pub struct Capture(File);

impl Capture {
    pub fn new() -> io::Result<Self> {
        sys::anonymous_file().map(Self)
    }

    pub fn holding(bytes: &[u8]) -> io::Result<Self> {
        Self::written(|file| file.write_all(bytes))
    }

    /// Filled by `write`, and ready to be read from its start.
    pub fn written(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<Self> {
        let mut capture = Self::new()?;
        write(&mut capture.0)?;
        capture.0.rewind()?;
        Ok(capture)
    }

    /// A file of the user's, to be read where it lies.
    pub fn in_place(path: &Path) -> io::Result<Self> {
        File::open(path).map(Self)
    }

    /// A file that a program wrote. A link is refused: it could lead to what the program may not read.
    pub fn left_by_program(path: &Path) -> Option<Self> {
        let file = sys::files::open_without_following(path).ok()?;
        if !file.metadata().ok()?.is_file() {
            return None;
        }
        Self(file).with_plain_line_ends().ok()
    }

    /// On Windows a program's `\n` comes out as CRLF. This gives what the same program prints elsewhere, in a
    /// copy, so no file of the program's stays open either.
    pub fn with_plain_line_ends(self) -> io::Result<Self> {
        if SYSTEM != System::Windows {
            return Ok(self);
        }
        Self::written(|copy| copy_clean(&mut self.rewound()?, copy))
    }

    pub fn save_as(&self, path: &Path) -> io::Result<()> {
        io::copy(&mut self.rewound()?, &mut File::create(path)?).map(drop)
    }

    pub fn file(&self) -> &File {
        &self.0
    }

    /// The file, positioned at its start.
    pub fn rewound(&self) -> io::Result<&File> {
        (&self.0).rewind()?;
        Ok(&self.0)
    }

    pub fn size(&self) -> u64 {
        self.0.metadata().map_or(0, |metadata| metadata.len())
    }

    pub fn bytes(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.rewound()?.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// The first lines.
    pub fn excerpt(&self, max_lines: usize) -> Excerpt {
        Excerpt::head(&self.head(Excerpt::MAX_BYTES), self.size(), max_lines)
    }

    pub fn head(&self, limit: usize) -> Vec<u8> {
        self.part(0, limit)
    }

    pub fn tail(&self, limit: usize) -> Vec<u8> {
        self.part(self.size().saturating_sub(limit as u64), limit)
    }

    fn part(&self, offset: u64, limit: usize) -> Vec<u8> {
        let mut bytes = vec![0; self.size().saturating_sub(offset).min(limit as u64) as usize];
        if sys::files::read_exact_at(&self.0, &mut bytes, offset).is_ok() { bytes } else { Vec::new() }
    }
}
