//! What a repository's own files say about the paths in it. Git itself is not run.

use std::path::{Path, PathBuf};

use ignore::gitignore::Gitignore;

use crate::files::{MAX_SETTINGS_BYTES, read_text};

/// The folder, then each above it up to the repository's top.
fn folders_in_repository(dir: &Path) -> impl Iterator<Item = &Path> {
    let top = dir.ancestors().position(|above| above.join(".git").exists());
    dir.ancestors().take(top.map_or(usize::MAX, |depth| depth + 1))
}

/// Whether a `.gitignore` covers the file, or a folder of it below `top`.
pub fn is_ignored(file: &Path, top: &Path) -> bool {
    let rulings = folders_in_repository(file.parent().unwrap_or(file)).flat_map(|dir| {
        let rules = Gitignore::new(dir.join(".gitignore")).0;
        let parts = file.ancestors().take_while(move |part| *part != dir && *part != top);
        parts.map(move |part| rules.matched(part, part != file).map(drop))
    });
    rulings.into_iter().find(|ruling| !ruling.is_none()).is_some_and(|ruling| ruling.is_ignore())
}

/// The submodules at or below these folders that were never checked out.
pub fn empty_submodules(dirs: &[&PathBuf]) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for dir in dirs {
        for top in folders_in_repository(dir) {
            let text = read_text(&top.join(".gitmodules"), MAX_SETTINGS_BYTES).unwrap_or_default();
            let values =
                text.lines().filter_map(|line| line.split_once('=')).filter(|(key, _)| key.trim() == "path");
            let paths = values.map(|(_, value)| top.join(value.trim().trim_matches('"')));
            let is_empty = |path: &PathBuf| path.read_dir().is_ok_and(|mut entries| entries.next().is_none());
            found.extend(paths.filter(|path| path.starts_with(dir) && is_empty(path)));
        }
    }
    found.sort();
    found.dedup();
    found
}
