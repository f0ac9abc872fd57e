//! Unpacking zip files, within limits and only inside the given folder.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::diagnostic::{Diagnostic, IoContext, Result, absolute, lower_extension, real_path};
use crate::model::{MIB, show_bytes};
use crate::sys;

const MAX_ENTRIES: usize = 50_000;

/// Unpacked sizes: of a zip of tests to add, and of a contest package.
pub const MAX_TESTS_BYTES: u64 = 256 * MIB;
pub const MAX_PACKAGE_BYTES: u64 = 2048 * MIB;

pub fn is_archive(path: &Path) -> bool {
    matches!(lower_extension(path).as_str(), "zip" | "kpp")
}

pub fn unpack(archive: &Path, into: &Path, limit: u64) -> Result<()> {
    let refuse = |message: String| Diagnostic::new(message).file(archive);
    let damaged = |error: &dyn std::fmt::Display| refuse(format!("cannot unpack it: {error}"));
    let too_large = || refuse(format!("the zip unpacks to more than the limit of {}", show_bytes(limit)));
    let file = io::BufReader::new(File::open(archive).cannot("read", archive)?);
    let mut zip = zip::ZipArchive::new(file).map_err(|error| damaged(&error))?;
    if zip.len() > MAX_ENTRIES {
        return Err(refuse(format!("the zip has more than the limit of {MAX_ENTRIES} entries")));
    }
    if zip.decompressed_size().is_some_and(|size| size > u128::from(limit)) {
        return Err(too_large());
    }
    let mut room = limit;
    let mut links = Vec::new();
    for index in 0..zip.len() {
        let mut entry = zip.by_index(index).map_err(|error| damaged(&error))?;
        let name = entry.name().map_err(|error| damaged(&error))?.replace('\\', "/");
        let outside = || refuse(format!("the entry `{name}` points outside the folder it is unpacked in"));
        let path = into.join(inner_path(&name).ok_or_else(outside)?);
        if name.ends_with('/') {
            continue;
        }
        fs::create_dir_all(path.parent().unwrap_or(into)).map_err(|error| damaged(&error))?;
        if entry.is_symlink() {
            let mut target = String::new();
            entry.take(4096).read_to_string(&mut target).map_err(|error| damaged(&error))?;
            let target = absolute(&path.with_file_name(target));
            links.push(if target.starts_with(into) { (path, target) } else { return Err(outside()) });
            continue;
        }
        // The sizes that a zip states may be false.
        let copy = File::create_new(&path)
            .and_then(|mut file| io::copy(&mut (&mut entry).take(room + 1), &mut file));
        room = room.checked_sub(copy.map_err(|error| damaged(&error))?).ok_or_else(too_large)?;
    }
    // Made last, and only to what is there, so that no link can lead outside.
    // One may lead to another, so go round until none is left.
    while !links.is_empty() {
        let waiting = links.len();
        links.retain(|(path, target)| link(path, target, into).is_err());
        if links.len() == waiting {
            let name = links[0].0.strip_prefix(into).unwrap_or(into).display();
            return Err(refuse(format!("the link `{name}` does not lead to anything in the zip")));
        }
    }
    Ok(())
}

fn link(path: &Path, target: &Path, root: &Path) -> io::Result<()> {
    if !target.is_dir() {
        return fs::hard_link(real_path(target)?, path);
    }
    // Relative, because the whole folder is moved afterwards.
    let inside = |path: &'_ Path| path.strip_prefix(root).map(Path::to_owned).map_err(io::Error::other);
    let upwards: PathBuf = inside(path)?.iter().skip(1).map(|_| "..").collect();
    sys::files::link_folder(&Path::new(".").join(upwards).join(inside(target)?), path)
}

/// The name as a relative path, unless it could lead out of its folder.
pub fn inner_path(name: &str) -> Option<PathBuf> {
    let stays_inside =
        Path::new(name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    let has_drive = matches!(name.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    (stays_inside && !has_drive && !name.contains(['\0', '\\'])).then(|| name.into())
}
