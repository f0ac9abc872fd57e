//! Paths as messages name them. Inside the judge every path is absolute.

use std::io;
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use crate::model::text;

/// The path from the current folder when it lies below it, and safe to print.
pub fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    match path.strip_prefix(here).unwrap_or(path) {
        path if path.as_os_str().is_empty() => ".".to_owned(),
        path => {
            let bytes = path.as_os_str().as_encoded_bytes().iter();
            text::visible(Vec::from_iter(
                bytes.map(|byte| if char::from(*byte) == MAIN_SEPARATOR { b'/' } else { *byte }),
            ))
        }
    }
}

/// With `/` between folders, so that names are the same on every system.
pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// Whether a name has a folder in it.
pub fn has_folder(name: &str) -> bool {
    name.contains(std::path::is_separator)
}

/// With every link resolved. On Windows the standard library's gives a form that compilers cannot open.
pub fn real_path(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    dunce::canonicalize(path)
}

/// The absolute form, without `.` or `..`. Links are kept, except where `..` steps out of one.
pub fn absolute(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
        if component == Component::ParentDir {
            if result.is_symlink() {
                result = real_path(&result).unwrap_or(result);
            }
            result.pop();
        } else {
            result.push(component);
        }
    }
    result
}

pub fn file_name(path: &Path) -> String {
    text::composed(&path.file_name().unwrap_or_default().to_string_lossy())
}

pub fn file_stem(path: &Path) -> String {
    text::composed(&path.file_stem().unwrap_or_default().to_string_lossy())
}

pub fn lower_extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
