//! Listing folders, without the files that editors and systems leave about.

use std::cmp::Ordering;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use globset::GlobBuilder;

use crate::diagnostic::{Diagnostic, Result, absolute, file_name};
use crate::model::{SYSTEM, System};

const MAX_DEPTH: usize = 64;

pub fn is_litter(name: &OsStr) -> bool {
    let name = name.as_encoded_bytes();
    name.starts_with(b".")
        || name.ends_with(b"~")
        || matches!(name, b"__MACOSX" | b"__pycache__" | b"Thumbs.db")
}

/// `2` before `10`, folder by folder.
pub fn natural_order(left: &str, right: &str) -> Ordering {
    let parts = left.split('/').zip(right.split('/'));
    let mut orders =
        parts.map(|(left, right)| alphanumeric_sort::compare_str(left, right).then(left.cmp(right)));
    orders.find(|order| order.is_ne()).unwrap_or_else(|| left.len().cmp(&right.len()))
}

/// The entries of a folder in order of name; none when it cannot be read.
pub fn children(dir: &Path) -> Vec<PathBuf> {
    let entries = dir.read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<_> =
        entries.filter(|entry| !is_litter(&entry.file_name())).map(|entry| entry.path()).collect();
    paths.sort_unstable_by(|left, right| left.as_os_str().cmp(right.as_os_str()));
    paths
}

/// The files that paths on the command line mean. Windows' shells leave a name like `*.py` to the program.
pub fn named_files(paths: &[PathBuf]) -> Vec<PathBuf> {
    let matches = |path: &Path| -> Option<Vec<PathBuf>> {
        let name = file_name(path).replace('[', "[[]");
        if SYSTEM != System::Windows || !name.contains(['*', '?']) {
            return None;
        }
        let glob = GlobBuilder::new(&name).case_insensitive(true).build().ok()?.compile_matcher();
        let mut found = children(path.parent()?);
        found.retain(|child| glob.is_match(file_name(child)));
        (!found.is_empty()).then_some(found)
    };
    paths
        .iter()
        .map(|path| absolute(path))
        .flat_map(|path| matches(&path).unwrap_or_else(|| vec![path]))
        .collect()
}

/// Every file below the folder, following links. What cannot be read is an error, since passing over it
/// would hide a test.
pub fn files_below(dir: &Path, enter: impl FnMut(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let (files, unread) = readable_below(dir, enter);
    unread.into_iter().next().map_or(Ok(files), |(_, error)| Err(error))
}

/// Also gives each path that cannot be read. A link back to a folder above adds nothing, and is passed over.
pub fn readable_below(
    dir: &Path,
    mut enter: impl FnMut(&Path) -> bool,
) -> (Vec<PathBuf>, Vec<(PathBuf, Diagnostic)>) {
    let walk = walkdir::WalkDir::new(dir).follow_links(true).into_iter().filter_entry(|entry| {
        entry.depth() == 0
            || !is_litter(entry.file_name()) && (!entry.file_type().is_dir() || enter(entry.path()))
    });
    let (mut files, mut unread) = (Vec::new(), Vec::new());
    let mut refuse =
        |path: &Path, reason: String| unread.push((path.to_owned(), Diagnostic::new(reason).file(path)));
    for entry in walk {
        match entry {
            Ok(entry) if entry.depth() > MAX_DEPTH => {
                refuse(dir, format!("folders are nested more than {MAX_DEPTH} deep"));
                break;
            }
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => refuse(entry.path(), "this is not a regular file".into()),
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) if error.path().and_then(Path::file_name).is_some_and(is_litter) => {}
            Err(error) => {
                let reason = error.io_error().map(ToString::to_string).unwrap_or_default();
                refuse(error.path().unwrap_or(dir), format!("cannot read it: {reason}"));
            }
        }
    }
    files.sort_unstable_by(|left, right| left.as_os_str().cmp(right.as_os_str()));
    (files, unread)
}
