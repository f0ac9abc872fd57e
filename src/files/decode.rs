//! Text as people really save it.

use std::borrow::Cow;
use std::fs;
use std::path::Path;

use crate::diagnostic::{Diagnostic, IoContext, Result};
use crate::model::{MIB, show_bytes};

/// For settings, specs and other files that are parsed whole.
pub const MAX_SETTINGS_BYTES: u64 = MIB;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf8WithBom,
    Utf16,
    Cp949,
    /// Bytes that are not UTF-8 were replaced.
    Unknown,
}

pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, Encoding) {
    if let Some((encoding, length)) = encoding_rs::Encoding::for_bom(bytes) {
        let kind = if encoding == encoding_rs::UTF_8 { Encoding::Utf8WithBom } else { Encoding::Utf16 };
        return (encoding.decode_without_bom_handling(&bytes[length..]).0, kind);
    }
    match bytes {
        [1..0x80, 0, 1..0x80, 0, ..] => return (encoding_rs::UTF_16LE.decode(bytes).0, Encoding::Utf16),
        [0, 1..0x80, 0, 1..0x80, ..] => return (encoding_rs::UTF_16BE.decode(bytes).0, Encoding::Utf16),
        _ => {}
    }
    if let Ok(text) = str::from_utf8(bytes) {
        return (text.into(), Encoding::Utf8);
    }
    match encoding_rs::EUC_KR.decode_without_bom_handling_and_without_replacement(bytes) {
        Some(text) => (text, Encoding::Cp949),
        None => (String::from_utf8_lossy(bytes), Encoding::Unknown),
    }
}

/// Refuses anything but a regular file within the limit, before reading any of it.
pub fn read_limited(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path).cannot("read", path)?;
    if !metadata.is_file() {
        return Err(Diagnostic::new("this is not a regular file").file(path));
    }
    if metadata.len() > limit {
        let message =
            format!("the file is {}, and the limit is {}", show_bytes(metadata.len()), show_bytes(limit));
        return Err(Diagnostic::new(message).file(path));
    }
    fs::read(path).cannot("read", path)
}

/// Decoded, with LF line ends.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    Ok(decode(&read_limited(path, limit)?).0.replace("\r\n", "\n").replace('\r', "\n"))
}
