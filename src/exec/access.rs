//! Which files a program may touch.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::diagnostic::real_path;
use crate::sys::{Grant, Right, paths};

/// A list of grants that steps round hidden paths.
///
/// Landlock can only allow. So a folder with something hidden below it is granted entry by entry.
#[derive(Clone, Debug, Default)]
pub struct Access {
    grants: Vec<Grant>,
    secrets: Arc<HashSet<PathBuf>>,
    hidden: Arc<HashSet<PathBuf>>,
    above_hidden: Arc<HashSet<PathBuf>>,
}

impl Access {
    /// The system's own files. `secrets` are never granted. `private` paths are granted only when asked
    /// for by name, never as part of a folder above them: a workspace may itself sit under `/usr`.
    pub fn system(secrets: &[&PathBuf], private: &[PathBuf]) -> Self {
        let secrets: HashSet<PathBuf> = real_paths(secrets.iter().copied()).collect();
        let hidden: HashSet<PathBuf> = real_paths(private)
            .filter(|path| !paths::holds_system_files(path))
            .chain(secrets.clone())
            .collect();
        let parents: HashSet<&Path> = hidden.iter().filter_map(|path| path.parent()).collect();
        let above_hidden =
            Arc::new(parents.into_iter().flat_map(Path::ancestors).map(Path::to_owned).collect());
        let mut access =
            Self { grants: Vec::new(), secrets: secrets.into(), hidden: hidden.into(), above_hidden };
        paths::system_files().for_each(|path| access.read_around_hidden(path));
        paths::system_settings().iter().for_each(|path| access.push(path, Right::Read));
        access.push(Path::new(paths::NULL_DEVICE), Right::Write);
        access
    }

    /// Allows reading a file or a folder, except what is hidden in it.
    pub fn read(&mut self, path: &Path) {
        if let Some(path) = real_path(path).ok().filter(|path| !self.is_secret(path)) {
            self.read_around_hidden(&path);
        }
    }

    /// Whether this real path is, or lies in, a secret.
    pub fn is_secret(&self, path: &Path) -> bool {
        path.ancestors().any(|ancestor| self.secrets.contains(ancestor))
    }

    /// Allows seeing the names below a folder.
    pub fn list(&mut self, dir: &Path) {
        self.push(dir, Right::List);
    }

    pub fn write(&mut self, dir: &Path) {
        self.push(dir, Right::Write);
    }

    pub fn into_grants(self) -> Arc<[Grant]> {
        self.grants.into()
    }

    fn read_around_hidden(&mut self, path: &Path) {
        if !self.above_hidden.contains(path) {
            return self.push(path, Right::Read);
        }
        self.list(path);
        for entry in fs::read_dir(path).into_iter().flatten().flatten() {
            // A link would grant its target, and dot files hold credentials.
            let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
            let is_dot_file = entry.file_name().as_encoded_bytes().starts_with(b".");
            if !is_link && !is_dot_file && !self.hidden.contains(&entry.path()) {
                self.read_around_hidden(&entry.path());
            }
        }
    }

    fn push(&mut self, path: &Path, right: Right) {
        self.grants.push(Grant { path: path.into(), right });
    }
}

/// Resolves links, once for each folder, since there may be thousands of files in one.
fn real_paths<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> impl Iterator<Item = PathBuf> {
    let mut folders: HashMap<&Path, Option<PathBuf>> = HashMap::new();
    paths.into_iter().filter_map(move |path| match (path.parent(), path.file_name()) {
        (Some(dir), Some(name)) if !path.symlink_metadata().ok()?.is_symlink() => {
            Some(folders.entry(dir).or_insert_with(|| real_path(dir).ok()).as_ref()?.join(name))
        }
        _ => real_path(path).ok(),
    })
}
