//! Keeps the helper small, so that the memory reported for a small program is that program's.

use std::fs;
use std::ops::Range;

/// The helper's own memory. A child starts with its parent's peak as its own, so the helper keeps that low
/// by dropping the pages of its files, most of which only its start-up needed.
pub struct Footprint(Vec<Range<usize>>);

impl Footprint {
    pub fn new() -> Self {
        // One fault may map 2 MiB of a file, but never past its mapping. Advice on every other piece splits it.
        const PIECE: usize = 16 << 10;
        let maps = fs::read_to_string("/proc/self/maps").unwrap_or_default();
        let ranges: Vec<_> = maps.lines().filter_map(unwritten_file_pages).collect();
        for range in &ranges {
            for start in range.clone().step_by(2 * PIECE) {
                advise(&(start..range.end.min(start + PIECE)), libc::MADV_RANDOM);
            }
        }
        Self(ranges)
    }

    pub fn shrink(&self) {
        self.0.iter().for_each(|range| advise(range, libc::MADV_DONTNEED));
        let _ = fs::write("/proc/self/clear_refs", "5");
    }
}

fn advise(range: &Range<usize>, advice: i32) {
    // SAFETY: the pages are mapped from a file and never written, so they are read back on demand.
    unsafe { libc::madvise(range.start as *mut libc::c_void, range.len(), advice) };
}

/// Code, or the constants at the start of a file. Other read-only pages were written by the loader.
fn unwritten_file_pages(mapping: &str) -> Option<Range<usize>> {
    let [range, rights, offset, _, _, path, ..] = mapping.split_whitespace().collect::<Vec<_>>()[..] else {
        return None;
    };
    let is_unwritten =
        path.starts_with('/') && (rights == "r-xp" || (rights == "r--p" && offset == "00000000"));
    if !is_unwritten {
        return None;
    }
    let (start, end) = range.split_once('-')?;
    Some(usize::from_str_radix(start, 16).ok()?..usize::from_str_radix(end, 16).ok()?)
}
