//! Which files a program may touch.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::sys::{Grant, Right};

#[rustfmt::skip]
const SYSTEM: &[&str] = &[
    "/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/gnu/store", "/proc",
    "/sys/devices/system/cpu", "/sys/fs/cgroup", "/sys/kernel/mm", "/dev/zero", "/dev/random", "/dev/urandom",
    "/etc/ssl/openssl.cnf",
];

/// The entries of `/etc` that runtimes need, by the start of their names. The rest may hold secrets.
#[rustfmt::skip]
const SYSTEM_SETTINGS: &[&str] = &[
    "ld.so", "ld-musl", "localtime", "timezone", "locale", "passwd", "nsswitch", "os-release", "alternatives",
    "java", "python", "pypy", "crypto-policies", "mono",
];

/// A list of grants that steps round hidden paths.
///
/// Landlock can only allow. So a folder with something hidden below it is granted entry by entry.
#[derive(Clone, Debug, Default)]
pub struct Access {
    grants: Vec<Grant>,
    secrets: HashSet<PathBuf>,
    hidden: HashSet<PathBuf>,
    above_hidden: HashSet<PathBuf>,
}

impl Access {
    /// The system's own files. `secrets` are never granted. `private` paths are granted only when asked
    /// for by name, never as part of a folder above them: a workspace may itself sit under `/usr`.
    pub fn system(secrets: &[PathBuf], private: &[PathBuf]) -> Self {
        let mut access = Self { secrets: real_paths(secrets).collect(), ..Self::default() };
        let is_system = |path: &Path| {
            SYSTEM.iter().any(|system| {
                Path::new("/usr").join(&system[1..]) == path || Path::new(system).starts_with(path)
            })
        };
        access.hidden =
            real_paths(private).filter(|path| !is_system(path)).chain(access.secrets.clone()).collect();
        let parents: HashSet<&Path> = access.hidden.iter().filter_map(|path| path.parent()).collect();
        access.above_hidden = parents.into_iter().flat_map(Path::ancestors).map(Path::to_owned).collect();
        // Where `/lib` is a link into `/usr`, the grant of `/usr` covers it.
        for path in SYSTEM
            .iter()
            .map(Path::new)
            .filter(|path| !path.read_link().is_ok_and(|target| target.starts_with("usr")))
        {
            access.read_around_hidden(path);
        }
        for entry in fs::read_dir("/etc").into_iter().flatten().flatten() {
            if SYSTEM_SETTINGS
                .iter()
                .any(|start| entry.file_name().as_encoded_bytes().starts_with(start.as_bytes()))
            {
                access.push(&entry.path(), Right::Read);
            }
        }
        access.push(Path::new("/dev/null"), Right::Write);
        access
    }

    /// Allows reading a file or a folder, except what is hidden in it.
    pub fn read(&mut self, path: &Path) {
        if let Some(path) = path.canonicalize().ok().filter(|path| !self.is_secret(path)) {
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

    pub fn into_grants(self) -> Vec<Grant> {
        self.grants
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
fn real_paths(paths: &[PathBuf]) -> impl Iterator<Item = PathBuf> {
    let mut folders: HashMap<&Path, Option<PathBuf>> = HashMap::new();
    paths.iter().filter_map(move |path| match (path.parent(), path.file_name()) {
        (Some(dir), Some(name)) if !path.symlink_metadata().ok()?.is_symlink() => {
            Some(folders.entry(dir).or_insert_with(|| dir.canonicalize().ok()).as_ref()?.join(name))
        }
        _ => path.canonicalize().ok(),
    })
}
