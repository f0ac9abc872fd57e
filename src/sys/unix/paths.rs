//! Where the system keeps its own files.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

/// Searched for programs after a toolchain's own folders.
pub const PROGRAM_FOLDERS: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
pub const NULL_DEVICE: &str = "/dev/null";
/// Under any other locale, Java cannot open a class with a Korean name.
pub const UTF8_LOCALE: &str = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };

/// Where only a package manager writes.
const PACKAGED: &[&str] =
    &["/usr/include", "/usr/lib", "/Library/Developer", "/Applications/Xcode.app", "/nix/store"];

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

/// What every program may read. Where `/lib` is a link into `/usr`, the latter covers it.
pub fn system_files() -> impl Iterator<Item = &'static Path> {
    SYSTEM
        .iter()
        .map(Path::new)
        .filter(|path| !path.read_link().is_ok_and(|target| target.starts_with("usr")))
}

pub fn system_settings() -> Vec<PathBuf> {
    let is_needed = |entry: &fs::DirEntry| {
        let name = entry.file_name();
        SYSTEM_SETTINGS.iter().any(|start| name.as_encoded_bytes().starts_with(start.as_bytes()))
    };
    fs::read_dir("/etc").into_iter().flatten().flatten().filter(is_needed).map(|entry| entry.path()).collect()
}

/// Whether hiding this real path would hide one of the system's own folders.
pub fn holds_system_files(path: &Path) -> bool {
    SYSTEM
        .iter()
        .any(|system| Path::new("/usr").join(&system[1..]) == path || Path::new(system).starts_with(path))
}

pub fn is_packaged(path: &Path) -> bool {
    PACKAGED.iter().any(|folder| path.starts_with(folder))
}

/// The shell runs a script that has no `#!` line, and hands any other to the system.
pub fn through_shell(script: &Path) -> Vec<OsString> {
    vec!["/bin/sh".into(), "-c".into(), r#"exec "$0" "$@""#.into(), script.into()]
}
