//! What the standard library offers only for one system: permissions, links and inodes.

use std::ffi::OsStr;
use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, FileTypeExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tempfile::{Builder, NamedTempFile, TempDir};

/// A path as another program printed it.
pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}

/// Leaves the file's position as it is.
pub fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(buffer, offset)
}

/// Fails on a link, and does not wait for the writer of a pipe.
pub fn open_without_following(path: &Path) -> io::Result<File> {
    File::options().read(true).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK).open(path)
}

pub fn link_folder(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.mode() & 0o111 != 0)
}

pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

/// A temporary folder that only its owner may use.
pub fn private_folder(builder: &mut Builder<'_, '_>) -> io::Result<TempDir> {
    builder.permissions(Permissions::from_mode(0o700)).tempdir()
}

/// A temporary file with the permissions that any new file gets.
pub fn ordinary_file(builder: &mut Builder<'_, '_>, dir: &Path) -> io::Result<NamedTempFile> {
    builder.permissions(Permissions::from_mode(0o666)).tempfile_in(dir)
}

/// Undoes what a program did to keep a folder of ours from being emptied.
pub fn unlock_folder(dir: &Path) -> io::Result<()> {
    fs::set_permissions(dir, Permissions::from_mode(0o700))
}

/// For moving or removing a file. Here no other program can stand in the way of that.
pub fn patiently<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    attempt()
}

/// Tells other judges that the folder is in use, for as long as the result lives.
pub fn hold_folder(dir: &Path) -> io::Result<File> {
    let folder = File::open(dir)?;
    // Where the file system has no locks, the folder is used all the same.
    let _ = folder.lock_shared();
    Ok(folder)
}

/// Does the work if no judge holds the folder.
pub fn if_unheld<T>(dir: &Path, work: impl FnOnce() -> T) -> Option<T> {
    let folder = File::open(dir).ok()?;
    (!matches!(folder.try_lock(), Err(fs::TryLockError::WouldBlock))).then(work)
}

/// Does the work once no judge holds the folder. Where that cannot be known, it is not done.
pub fn once_unheld<T>(dir: &Path, work: impl FnOnce() -> T) -> Option<T> {
    let folder = File::open(dir).ok()?;
    folder.lock().is_ok().then(work)
}

pub fn size_on_disk(metadata: &Metadata) -> u64 {
    metadata.blocks() * 512
}

pub fn check_writable(dir: &Path) -> io::Result<()> {
    Ok(rustix::fs::access(dir, rustix::fs::Access::WRITE_OK)?)
}

/// A device or a pipe, like `/dev/null`.
pub fn is_stream(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|metadata| metadata.file_type().is_char_device() || metadata.file_type().is_fifo())
}

/// The same for two names of one file, and another for a file that was saved by renaming.
pub fn identity(metadata: &Metadata) -> u64 {
    metadata.ino()
}

/// When the file last changed in any way. Unlike the time of modification, no program can set it back.
pub fn changed_at(metadata: &Metadata) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32)
}
