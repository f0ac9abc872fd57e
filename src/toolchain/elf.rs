//! Reads one fact from a 64-bit, little-endian ELF program.

use std::fs::File;
use std::io::Read;
use std::path::Path;

const LOADED_SEGMENT: u64 = 1;

/// The memory that its code and its global variables take. `None` for any other kind of file.
pub fn static_bytes(program: &Path) -> Option<u64> {
    let mut head = Vec::new();
    File::open(program).ok()?.take(4096).read_to_end(&mut head).ok()?;
    let number = |offset: u64, width: usize| {
        let bytes = head.get(usize::try_from(offset).ok()?..)?.get(..width)?;
        Some(bytes.iter().rev().fold(0, |number, byte| number << 8 | u64::from(*byte)))
    };
    let (table, entry_size, entries) = (number(32, 8)?.min(4096), number(54, 2)?, number(56, 2)?);
    let segments = (0..entries)
        .map(|entry| table + entry * entry_size)
        .filter(|start| number(*start, 4) == Some(LOADED_SEGMENT));
    head.starts_with(b"\x7FELF\x02\x01")
        .then(|| segments.filter_map(|start| number(start + 40, 8)).fold(0, u64::saturating_add))
}
