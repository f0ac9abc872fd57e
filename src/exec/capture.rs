//! A program's input or output. A running program has it as a nameless file, so there are no pipes to drain.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, Write};
use std::path::Path;

use crate::files::{Reader, copy_clean};
use crate::model::{Excerpt, SYSTEM, System};
use crate::sys;

#[derive(Debug)]
pub enum Capture {
    /// Making a file takes a good part of a small case's time.
    Bytes(Vec<u8>),
    File(File),
}

impl Capture {
    pub const EMPTY: Self = Self::Bytes(Vec::new());

    pub fn holding(bytes: &[u8]) -> Self {
        Self::Bytes(bytes.to_vec())
    }

    pub fn written(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<Self> {
        let mut file = sys::anonymous_file()?;
        write(&mut file)?;
        Ok(Self::File(file))
    }

    /// A file that a program wrote. A link is refused: it could lead to what the program may not read.
    pub fn left_by_program(path: &Path) -> Option<Self> {
        let file = sys::files::open_without_following(path).ok()?;
        if !file.metadata().ok()?.is_file() {
            return None;
        }
        Self::of_output(file).ok()
    }

    /// On Windows a program's `\n` comes out as CRLF. This gives what the same program prints elsewhere, in a
    /// copy, so no file of the program's stays open either.
    pub fn of_output(file: File) -> io::Result<Self> {
        let output = Self::File(file);
        if SYSTEM != System::Windows {
            return Ok(output);
        }
        Self::written(|copy| copy_clean(&mut output.reader()?, copy))
    }

    pub fn save_as(&self, path: &Path) -> io::Result<()> {
        io::copy(&mut self.to_file()?, &mut File::create(path)?).map(drop)
    }

    /// Positioned at its start.
    pub fn to_file(&self) -> io::Result<File> {
        let mut file = match self {
            Self::File(file) => file.try_clone()?,
            Self::Bytes(bytes) => {
                let mut file = sys::anonymous_file()?;
                file.write_all(bytes)?;
                file
            }
        };
        file.rewind()?;
        Ok(file)
    }

    /// Positioned at its start.
    pub fn reader(&self) -> io::Result<Box<dyn Reader + '_>> {
        let mut reader: Box<dyn Reader> = match self {
            Self::Bytes(bytes) => Box::new(Cursor::new(bytes)),
            Self::File(file) => Box::new(file),
        };
        reader.rewind()?;
        Ok(reader)
    }

    pub fn size(&self) -> u64 {
        match self {
            Self::Bytes(bytes) => bytes.len() as u64,
            Self::File(file) => file.metadata().map_or(0, |metadata| metadata.len()),
        }
    }

    pub fn bytes(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.reader()?.read_to_end(&mut bytes)?;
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
        let length = self.size().saturating_sub(offset).min(limit as u64) as usize;
        match self {
            Self::Bytes(bytes) => bytes[offset as usize..][..length].to_vec(),
            Self::File(file) => {
                let mut bytes = vec![0; length];
                sys::files::read_exact_at(file, &mut bytes, offset).map_or(Vec::new(), |()| bytes)
            }
        }
    }
}
