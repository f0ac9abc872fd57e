//! Where Windows keeps its own files, and how it names programs.

use std::env;
use std::ffi::OsString;
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use windows_sys::Win32::Storage::FileSystem::GetShortPathNameW;

use crate::diagnostic::lower_extension;

pub const NULL_DEVICE: &str = "NUL";

/// The names by which programs learn their scratch folder.
pub const SCRATCH_VARIABLES: [&str; 5] = ["HOME", "TMPDIR", "TMP", "TEMP", "USERPROFILE"];

/// Runtimes do not start without the first, and rustc finds Microsoft's linker by the others.
#[rustfmt::skip]
const PASSED_ON: [&str; 9] = [
    "SystemRoot", "SystemDrive", "ComSpec", "PATHEXT", "ProgramData", "ProgramFiles", "ProgramFiles(x86)",
    "PROCESSOR_ARCHITECTURE", "JAVA_HOME",
];

const PROGRAM_EXTENSIONS: [&str; 4] = ["exe", "com", "bat", "cmd"];

/// What every program needs in its environment.
pub fn environment() -> Vec<(&'static str, OsString)> {
    PASSED_ON.into_iter().filter_map(|name| Some((name, env::var_os(name)?))).collect()
}

/// Searched for programs after a toolchain's own folders. Tools lie anywhere here, and so do their DLLs.
pub fn program_folders() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect()
}

/// The files that a command's name may stand for.
pub fn program_files(path: PathBuf) -> Vec<PathBuf> {
    if PROGRAM_EXTENSIONS.contains(&lower_extension(&path).as_str()) {
        return vec![path];
    }
    let with = |extension: &str| {
        PathBuf::from(OsString::from_iter([path.as_os_str(), ".".as_ref(), extension.as_ref()]))
    };
    PROGRAM_EXTENSIONS.map(with).into()
}

/// The name by which every compiler can open a folder that exists. MinGW's tools disagree on the encoding of
/// a Korean user name, and its short form has none of those letters.
pub fn for_compilers(dir: PathBuf) -> PathBuf {
    if dir.as_os_str().is_ascii() {
        return dir;
    }
    let long: Vec<u16> = dir.as_os_str().encode_wide().chain([0]).collect();
    let mut short = [0; 1024];
    // SAFETY: the first string ends in 0, and the second has the room that we say.
    let length = unsafe { GetShortPathNameW(long.as_ptr(), short.as_mut_ptr(), short.len() as u32) };
    match short.get(..length as usize) {
        Some(name) if !name.is_empty() => OsString::from_wide(name).into(),
        _ => dir,
    }
}

/// With no sandbox, nothing needs to be granted.
pub fn system_files() -> impl Iterator<Item = &'static Path> {
    std::iter::empty()
}

pub fn system_settings() -> Vec<PathBuf> {
    Vec::new()
}

pub fn holds_system_files(_path: &Path) -> bool {
    false
}

/// A compiler's own headers, wherever it was unpacked.
pub fn is_packaged(path: &Path) -> bool {
    path.ancestors().any(|dir| {
        ["lib/gcc", "lib/clang", "include/c++"].iter().any(|end| dir.ends_with(end))
            || dir.as_os_str().as_encoded_bytes().ends_with(b"-w64-mingw32")
    })
}

/// It needs the `sh` of Git or MSYS2 on the path.
pub fn through_shell(script: &Path) -> Vec<OsString> {
    vec!["sh".into(), "-c".into(), r#"exec "$0" "$@""#.into(), script.into()]
}
