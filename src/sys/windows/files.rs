//! Files on Windows, where an open one may be neither moved nor removed.

use std::fs::{self, File, Metadata};
use std::io::{self, Seek, SeekFrom};
use std::os::windows::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use tempfile::{Builder, NamedTempFile, TempDir};
use windows_sys::Win32::Foundation::{ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_BACKUP_SEMANTICS, FILE_FLAG_OPEN_REPARSE_POINT, FILE_LIST_DIRECTORY, FILE_WRITE_ATTRIBUTES,
};

/// A path as another program printed it.
pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}

/// Leaves the file's position as it is.
pub fn read_exact_at(mut file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    // Each read names its own offset, so two threads may read at once.
    let (position, mut filled) = (file.stream_position()?, 0);
    while filled < buffer.len() {
        match file.seek_read(&mut buffer[filled..], offset + filled as u64)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            count => filled += count,
        }
    }
    file.seek(SeekFrom::Start(position)).map(drop)
}

/// A link is opened itself, and is then no regular file.
pub fn open_without_following(path: &Path) -> io::Result<File> {
    File::options().read(true).custom_flags(FILE_FLAG_OPEN_REPARSE_POINT).open(path)
}

/// It needs Developer Mode, or an administrator.
pub fn link_folder(target: &Path, link: &Path) -> io::Result<()> {
    std::os::windows::fs::symlink_dir(target, link)
}

/// The extension decides that here, and [`super::paths::program_files`] has chosen it.
pub fn is_executable(path: &Path) -> bool {
    path.is_file()
}

pub fn make_executable(_path: &Path) -> io::Result<()> {
    Ok(())
}

/// The temporary folder is the user's own.
pub fn private_folder(builder: &mut Builder<'_, '_>) -> io::Result<TempDir> {
    builder.tempdir_in(super::paths::for_compilers(std::env::temp_dir()))
}

pub fn ordinary_file(builder: &mut Builder<'_, '_>, dir: &Path) -> io::Result<NamedTempFile> {
    builder.tempfile_in(dir)
}

/// Undoes what a program did to keep a folder of ours from being emptied.
pub fn unlock_folder(dir: &Path) -> io::Result<()> {
    for entry in fs::read_dir(dir)? {
        let entry = entry?;
        let mut permissions = entry.metadata()?.permissions();
        #[expect(clippy::permissions_set_readonly_false, reason = "its warning is about Unix")]
        permissions.set_readonly(false);
        fs::set_permissions(entry.path(), permissions)?;
    }
    Ok(())
}

/// For moving or removing a file. A virus scanner or an indexer holds each new one open for a moment.
pub fn patiently<T>(attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    while_in_use(Duration::from_secs(1), attempt)
}

fn while_in_use<T>(patience: Duration, mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let is_in_use = |error: &io::Error| {
        error
            .raw_os_error()
            .is_some_and(|code| [ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION].contains(&(code as u32)))
    };
    let started = Instant::now();
    loop {
        match attempt() {
            Err(error) if is_in_use(&error) && started.elapsed() < patience => {
                std::thread::sleep(Duration::from_millis(10))
            }
            result => return result,
        }
    }
}

/// Tells other judges that the folder is in use, for as long as the result lives. A folder cannot be locked
/// here, but one that is open cannot be opened again without sharing.
pub fn hold_folder(dir: &Path) -> io::Result<File> {
    let access = FILE_LIST_DIRECTORY | FILE_WRITE_ATTRIBUTES;
    patiently(|| File::options().access_mode(access).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(dir))
}

fn check_unheld(dir: &Path) -> io::Result<()> {
    File::options().read(true).share_mode(0).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(dir).map(drop)
}

/// Does the work if no judge holds the folder.
pub fn if_unheld<T>(dir: &Path, work: impl FnOnce() -> T) -> Option<T> {
    check_unheld(dir).is_ok().then(work)
}

/// Does the work once no judge holds the folder. Another program may hold it for good, so the wait has an end.
pub fn once_unheld<T>(dir: &Path, work: impl FnOnce() -> T) -> Option<T> {
    while_in_use(Duration::from_secs(30), || check_unheld(dir)).is_ok().then(work)
}

pub fn size_on_disk(metadata: &Metadata) -> u64 {
    metadata.len()
}

pub fn check_writable(dir: &Path) -> io::Result<()> {
    tempfile::tempfile_in(dir).map(drop)
}

/// A device or a pipe, like `NUL`.
pub fn is_stream(path: &Path) -> bool {
    std::path::absolute(path).is_ok_and(|path| path.as_os_str().as_encoded_bytes().starts_with(br"\\.\"))
}

/// The same for two names of one file. The file's own number is not in its metadata here.
pub fn identity(metadata: &Metadata) -> u64 {
    metadata.creation_time() ^ metadata.file_size()
}

/// When the file was last written, or copied into place.
pub fn changed_at(metadata: &Metadata) -> SystemTime {
    metadata.modified().ok().max(metadata.created().ok()).unwrap_or(SystemTime::UNIX_EPOCH)
}
