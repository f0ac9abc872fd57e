//! Finds the problem folders below a folder, by names alone.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{Format, Kind};
use crate::diagnostic::real_path;
use crate::files::is_litter;
use crate::model::text::is_number;

const MAX_DEPTH: usize = 16;

pub fn problems_below(root: &Path) -> Vec<(PathBuf, Format)> {
    let mut found = Vec::new();
    match Format::declared_in(root) {
        Some(format) => found.push((root.to_owned(), format)),
        None => descend(root, 0, &mut HashSet::from_iter(real_path(root)), &mut found),
    }
    // A repository has a `tests/` of its own, so the root counts only when nothing is below it.
    if found.is_empty() {
        found.extend(Format::of(root).map(|format| (root.to_owned(), format)));
    }
    found
}

fn descend(dir: &Path, depth: usize, followed: &mut HashSet<PathBuf>, found: &mut Vec<(PathBuf, Format)>) {
    if depth >= MAX_DEPTH {
        return;
    }
    if is_library_repository(dir) {
        return descend(&dir.join("testcase"), depth + 1, followed, found);
    }
    // In the library's `boj`, every numbered folder is a problem, which saves a look at each of thousands.
    let is_library = dir.ends_with("testcase/boj");
    for entry in dir.read_dir().into_iter().flatten().flatten() {
        let (name, path) = (entry.file_name(), entry.path());
        let is_folder = entry.file_type().is_ok_and(|kind| {
            let is_new = |real: PathBuf| {
                real.is_dir()
                    && !real_path(dir).is_ok_and(|here| here.starts_with(&real))
                    && followed.insert(real)
            };
            kind.is_dir() || (kind.is_symlink() && real_path(&path).is_ok_and(is_new))
        });
        if !is_folder || is_litter(&name) {
            continue;
        }
        let format = if is_library && name.to_str().is_some_and(is_number) {
            Some(Format(Kind::Library))
        } else {
            Format::of(&path)
        };
        match format.filter(|format| !format.is_open_folder() || !is_library_repository(&path)) {
            Some(format) => found.push((path, format)),
            None => descend(&path, depth + 1, followed, found),
        }
    }
}

pub fn is_library_repository(dir: &Path) -> bool {
    dir.join("testcase/boj").is_dir()
}
