//! Writes that happen whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, PersistError};

use crate::diagnostic::{Diagnostic, IoContext, Result};
use crate::sys::files::{ordinary_file, patiently};

/// Contents that wait beside their destination. Dropping this leaves the destination as it was.
pub struct PendingFile {
    temporary: NamedTempFile,
    destination: PathBuf,
}

impl PendingFile {
    pub fn new(destination: &Path, contents: &[u8]) -> Result<Self> {
        let write = || {
            if destination.is_dir() {
                return Err(io::ErrorKind::IsADirectory.into());
            }
            let dir = destination.parent().unwrap_or(Path::new("."));
            fs::create_dir_all(dir)?;
            let mut temporary = ordinary_file(tempfile::Builder::new().prefix(".judge-"), dir)?;
            temporary.write_all(contents)?;
            Ok(temporary)
        };
        Ok(Self { temporary: write().cannot("write", destination)?, destination: destination.to_owned() })
    }

    pub fn replace(self) -> Result<()> {
        let mut temporary = Some(self.temporary);
        let attempt = || match temporary.take().map(|file| file.persist(&self.destination)) {
            Some(Err(PersistError { error, file })) => {
                temporary = Some(file);
                Err(error)
            }
            _ => Ok(()),
        };
        patiently(attempt).cannot("write", &self.destination)
    }

    /// Fails if the destination exists.
    pub fn create(self) -> Result<()> {
        match self.temporary.persist_noclobber(&self.destination) {
            Err(error) if error.error.kind() == io::ErrorKind::AlreadyExists => {
                Err(Diagnostic::new("this exists already, and was left as it is").file(&self.destination))
            }
            result => result.map(drop).map_err(|error| error.error).cannot("write", &self.destination),
        }
    }
}

/// Writes the file unless something is there already, and says whether it did.
pub fn write_new(path: &Path, contents: &[u8]) -> Result<bool> {
    if path.symlink_metadata().is_ok() {
        return Ok(false);
    }
    PendingFile::new(path, contents)?.create().map(|()| true)
}
