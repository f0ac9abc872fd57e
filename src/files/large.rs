//! Quick looks at a large file. Reading it takes as long as a fast program's run, so two threads share it.

use std::fs::File;
use std::ops::Range;
use std::path::Path;

use super::data::is_ascii;
use crate::model::MIB;
use crate::sys::files::read_exact_at;

const CHUNK: usize = 1 << 17;

/// `None` for a small file.
fn large_size(file: &File) -> Option<u64> {
    Some(file.metadata().ok()?.len()).filter(|size| *size > MIB)
}

/// Whether it is large, and ASCII with no CR and no NUL, which no setting would change.
pub fn is_large_and_clean(file: &File) -> bool {
    let is_clean = |[chunk]: [&[u8]; 1]| memchr::memchr2(b'\r', 0, chunk).is_none() && is_ascii(chunk);
    large_size(file).is_some_and(|size| all_chunks([file], size, is_clean))
}

/// Whether it is large, and the same byte for byte as the file at this path.
pub fn is_large_copy_of(file: &File, original: &Path) -> bool {
    let Some(size) = large_size(file) else { return false };
    File::open(original).is_ok_and(|original| {
        large_size(&original) == Some(size)
            && all_chunks([file, &original], size, |[left, right]| left == right)
    })
}

/// A read that fails counts as a no, and the usual path then reports it.
fn all_chunks<const COUNT: usize>(
    files: [&File; COUNT],
    size: u64,
    holds: impl Fn([&[u8]; COUNT]) -> bool + Sync,
) -> bool {
    let holds_in = |part: Range<u64>| {
        let mut buffers = files.map(|_| vec![0; CHUNK]);
        part.clone().step_by(CHUNK).all(|offset| {
            let length = (part.end - offset).min(CHUNK as u64) as usize;
            let mut reads = files.iter().zip(&mut buffers);
            reads.all(|(file, buffer)| read_exact_at(file, &mut buffer[..length], offset).is_ok())
                && holds(buffers.each_ref().map(|buffer| &buffer[..length]))
        })
    };
    std::thread::scope(|scope| {
        let second = std::thread::Builder::new().spawn_scoped(scope, || holds_in(size / 2..size));
        holds_in(0..size / 2) && second.is_ok_and(|thread| thread.join().unwrap_or(false))
    })
}
