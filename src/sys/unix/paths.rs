//! Where the system keeps its own files.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

pub const NULL_DEVICE: &str = "/dev/null";

/// The names by which programs learn their scratch folder.
pub const SCRATCH_VARIABLES: [&str; 2] = ["HOME", "TMPDIR"];

/// What every program needs in its environment.
pub fn environment() -> Vec<(&'static str, OsString)> {
    // Under any other locale, Java cannot open a class with a Korean name.
    if cfg!(target_os = "linux") {
        return vec![("LC_ALL", "C.UTF-8".into())];
    }
    // Apple's stand-ins in /usr/bin find the real tools by these.
    let passed_on =
        ["JAVA_HOME", "DEVELOPER_DIR", "SDKROOT"].map(|name| Some((name, std::env::var_os(name)?)));
    passed_on.into_iter().flatten().chain([("LC_ALL", "en_US.UTF-8".into())]).collect()
}

/// Searched for programs after a toolchain's own folders. The last is NixOS's.
pub fn program_folders() -> Vec<PathBuf> {
    ["/usr/local/bin", "/usr/bin", "/bin", "/run/current-system/sw/bin"].map(PathBuf::from).into()
}

/// The files that a command's name may stand for.
pub fn program_files(path: PathBuf) -> Vec<PathBuf> {
    vec![path]
}

/// The name by which every compiler can open a folder that exists.
pub fn for_compilers(dir: PathBuf) -> PathBuf {
    dir
}

/// Where only a package manager writes.
const PACKAGED: &[&str] =
    &["/usr/include", "/usr/lib", "/Library/Developer", "/Applications/Xcode.app", "/nix/store", "/snap"];

#[rustfmt::skip]
const SYSTEM: &[&str] = &[
    "/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/gnu/store", "/proc",
    "/sys/devices/system/cpu", "/sys/fs/cgroup", "/sys/kernel/mm", "/dev/zero", "/dev/random", "/dev/urandom",
    "/etc/ssl/openssl.cnf", "/snap", "/var/lib/snapd/snap", "/run/current-system/sw",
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
