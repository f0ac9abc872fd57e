//! Writes several files below one folder, all or none, even if the judge is killed.
//!
//! The contents go to a staging folder first. Then a journal that lists their destinations appears there,
//! and they are moved into place. Whoever finds a staging folder that no judge holds finishes the moves if
//! it has a journal, and otherwise throws it away.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::is_litter;
use crate::diagnostic::{Diagnostic, IoContext, Result, absolute, real_path};
use crate::sys;

/// Holds the staging folders. It has a fixed name, so that looking for them costs one system call.
const PENDING: &str = ".judge-pending";
const JOURNAL: &str = "journal";

pub struct Transaction {
    dir: PathBuf,
    writes: Vec<Write>,
}

struct Write {
    path: PathBuf,
    contents: Vec<u8>,
    may_replace: bool,
}

impl Transaction {
    pub fn new(dir: &Path) -> Self {
        Self { dir: dir.to_owned(), writes: Vec::new() }
    }

    /// The commit fails if the file exists by then.
    pub fn create(&mut self, path: &Path, contents: Vec<u8>) {
        self.writes.push(Write { path: path.to_owned(), contents, may_replace: false });
    }

    pub fn replace(&mut self, path: &Path, contents: Vec<u8>) {
        self.writes.push(Write { path: path.to_owned(), contents, may_replace: true });
    }

    pub fn commit(self) -> Result<()> {
        if self.writes.is_empty() {
            return Ok(());
        }
        let folders = self
            .writes
            .iter()
            .flat_map(|write| write.path.ancestors().skip(1).take_while(|dir| !dir.exists()));
        let mut new_folders: Vec<&Path> = folders.collect();
        new_folders.sort_by_key(|dir| std::cmp::Reverse(*dir));
        let committed = self.stage_and_move();
        let _ = fs::remove_dir(self.dir.join(PENDING));
        if committed.is_err() {
            new_folders.into_iter().for_each(|dir| drop(fs::remove_dir(dir)));
        }
        committed
    }

    fn stage_and_move(&self) -> Result<()> {
        let pending = self.dir.join(PENDING);
        let staging = fs::create_dir_all(&pending)
            .and_then(|()| tempfile::tempdir_in(&pending))
            .cannot("write to", &self.dir)?;
        let staging = staging.path();
        let _held = sys::files::hold_folder(staging).cannot("write to", &self.dir)?;
        let mut journal = Vec::new();
        for (number, write) in self.writes.iter().enumerate() {
            fs::write(staged(staging, number), &write.contents).cannot("write", &write.path)?;
            journal.extend(
                write.path.strip_prefix(&self.dir).unwrap_or(&write.path).as_os_str().as_encoded_bytes(),
            );
            journal.push(0);
        }
        let draft = staging.join("draft");
        fs::write(&draft, journal)
            .and_then(|()| rename(&draft, staging.join(JOURNAL)))
            .cannot("write to", &self.dir)?;
        let moved = (0..self.writes.len()).try_for_each(|number| {
            self.move_into_place(staging, number).inspect_err(|_| self.take_back(staging, number))
        });
        let _ = fs::remove_file(staging.join(JOURNAL));
        let _ = fs::remove_dir_all(staging);
        moved
    }

    fn move_into_place(&self, staging: &Path, number: usize) -> Result<()> {
        let Write { path, may_replace, .. } = &self.writes[number];
        if path.is_dir() || (!may_replace && path.symlink_metadata().is_ok()) {
            return Err(Diagnostic::new("this exists already, and was left as it is").file(path));
        }
        if path.symlink_metadata().is_ok() {
            rename(path, backup(staging, number)).cannot("write", path)?;
        }
        put(&staged(staging, number), path).cannot("write", path)
    }

    /// Undoes the moves up to the one that failed. Each step leaves a state that the journal could finish.
    fn take_back(&self, staging: &Path, failed: usize) {
        for (number, write) in self.writes.iter().enumerate().take(failed + 1) {
            if number < failed {
                let _ = rename(&write.path, staged(staging, number));
            }
            let _ = rename(backup(staging, number), &write.path);
        }
    }
}

fn staged(staging: &Path, number: usize) -> PathBuf {
    staging.join(number.to_string())
}

fn backup(staging: &Path, number: usize) -> PathBuf {
    staging.join(format!("{number}.old"))
}

fn rename(from: impl AsRef<Path>, to: impl AsRef<Path>) -> io::Result<()> {
    sys::files::patiently(|| fs::rename(&from, &to))
}

fn put(staged: &Path, path: &Path) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    rename(staged, path)
}

/// Finishes or clears what a killed judge left in the folder. Call it before reading tests there.
pub fn recover(dir: &Path) {
    let pending = dir.join(PENDING);
    if !pending.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()) {
        return;
    }
    for staging in fs::read_dir(&pending).into_iter().flatten().flatten().map(|entry| entry.path()) {
        // Waiting for a live judge keeps half of its tests from being seen.
        if !staging.is_symlink() {
            sys::files::once_unheld(&staging, || {
                finish(dir, &staging).and_then(|()| fs::remove_dir_all(&staging))
            });
        }
    }
    let _ = fs::remove_dir(pending);
}

fn finish(dir: &Path, staging: &Path) -> io::Result<()> {
    let (journal, real_dir) = (fs::read(staging.join(JOURNAL)).unwrap_or_default(), real_path(dir)?);
    for (number, name) in journal.split(|byte| *byte == 0).enumerate() {
        let (staged, path) =
            (staged(staging, number), absolute(&dir.join(sys::files::path_from_bytes(name))));
        if could_be_test(&path, &real_dir)
            && staged.symlink_metadata().is_ok_and(|metadata| metadata.is_file())
        {
            put(&staged, &path)?;
        }
    }
    Ok(())
}

/// A journal may have come with someone else's repository, and name a file outside the folder or in `.git`.
fn could_be_test(path: &Path, real_dir: &Path) -> bool {
    let through = |above: &Path| Some(real_path(above).ok()?.join(path.strip_prefix(above).ok()?));
    let Some(real) = path.ancestors().skip(1).find_map(through) else { return false };
    real != real_dir && real.strip_prefix(real_dir).is_ok_and(|inner| !inner.iter().any(is_litter))
}
