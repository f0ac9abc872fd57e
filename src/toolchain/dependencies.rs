//! The files that a build read, as the compiler listed them, and whether they have changed since.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::cache::digest_file;
use crate::diagnostic::real_path;
use crate::sys::{self, paths::is_packaged};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dependency {
    path: PathBuf,
    /// `None` for a file that would have been read, had it existed.
    state: Option<String>,
}

impl Dependency {
    pub fn new(path: PathBuf) -> Self {
        Self { state: state(&path), path }
    }

    pub fn is_unchanged(&self) -> bool {
        state(&self.path) == self.state
    }

    /// The real path, unless it is one of the system's.
    pub fn user_file(&self) -> Option<PathBuf> {
        if is_packaged(&self.path) { None } else { real_path(&self.path).ok() }
    }

    /// Whether the compiler may have read other contents than those now recorded.
    pub fn changed_since(&self, start: SystemTime) -> bool {
        self.path.metadata().is_ok_and(|metadata| sys::files::changed_at(&metadata) > start)
    }
}

/// Only a package manager changes the system's files, so their size and time tell enough.
fn state(path: &Path) -> Option<String> {
    if is_packaged(path) { stamp(path) } else { digest_file(path) }
}

pub fn stamp(path: &Path) -> Option<String> {
    let metadata = path.metadata().ok()?;
    let modified = metadata.modified().ok()?.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    Some(format!("{} {}.{}", metadata.len(), modified.as_secs(), modified.subsec_nanos()))
}

/// The prerequisites of the first rule in a Makefile, as `-MD` and `--emit=dep-info` write it.
pub fn parse_make_rule(rule: &[u8]) -> Vec<PathBuf> {
    let mut rest = memchr::memmem::find(rule, b": ").map_or(&[][..], |colon| &rule[colon + 2..]);
    let mut words = vec![Vec::new()];
    loop {
        let (byte, after) = match rest {
            [] | [b'\n', ..] | [b'\r', b'\n', ..] => break,
            [b'\\', b'\r', b'\n', after @ ..] => (None, after),
            [b'\\', b'\n', after @ ..] | [b' ', after @ ..] => (None, after),
            [b'\\', byte @ (b' ' | b'#' | b':'), after @ ..]
            | [b'$', byte @ b'$', after @ ..]
            | [byte, after @ ..] => (Some(*byte), after),
        };
        match (byte, words.last_mut()) {
            (Some(byte), Some(word)) => word.push(byte),
            _ => words.push(Vec::new()),
        }
        rest = after;
    }
    words.into_iter().filter(|word| !word.is_empty()).map(|word| sys::files::path_from_bytes(&word)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_continued_lines_are_undone() {
        let rule = b"/c/out: /a\\ b/it's.cpp \\\n /x/\\#1$$.h\n\n/other: /ignored\n";
        assert_eq!(parse_make_rule(rule), ["/a b/it's.cpp", "/x/#1$.h"].map(PathBuf::from));
        let rule = b"C:\\c\\out.exe: C:\\a\\ b\\a.cpp \\\r\n D\\:/x.h\r\n";
        assert_eq!(parse_make_rule(rule), [r"C:\a b\a.cpp", "D:/x.h"].map(PathBuf::from));
    }
}
