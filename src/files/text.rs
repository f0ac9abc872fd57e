//! Text as people really save it.

use std::borrow::Cow;
use std::fs;
use std::path::Path;

use encoding_rs::{EUC_KR, UTF_8, UTF_16BE, UTF_16LE};

use crate::diagnostic::{Diagnostic, IoContext, Result};
use crate::model::{Encoding, MIB, show_bytes};

/// For settings, specs and other files that are parsed whole.
pub const MAX_SETTINGS_BYTES: u64 = MIB;

pub struct Decoded<'a> {
    pub text: Cow<'a, str>,
    pub encoding: Encoding,
    /// Nothing said what the encoding is, so it was taken to be CP949.
    pub is_assumed: bool,
    /// The text is unlikely to be what was meant, so the bytes are the safer thing to keep.
    pub is_doubtful: bool,
}

/// The one way from bytes to text. `stated` is the `encoding` setting, which applies to what is not Unicode.
///
/// Nothing detects that encoding, because a short test cannot show it: `한글` in CP949 is valid in most others.
pub fn decode(bytes: &[u8], stated: Option<Encoding>) -> Decoded<'_> {
    let assumed = match bytes {
        [1..0x80, 0, 1..0x80, 0, ..] => UTF_16LE,
        [0, 1..0x80, 0, 1..0x80, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => stated.unwrap_or(EUC_KR),
    };
    // A BOM overrides the assumption.
    let (text, encoding, has_errors) = assumed.decode(bytes);
    let is_assumed = stated.is_none() && encoding == EUC_KR;
    Decoded {
        text,
        encoding,
        is_assumed,
        is_doubtful: has_errors || (is_assumed && !has_common_korean(bytes)),
    }
}

/// Latin-1 is often valid CP949 too, but as Chinese characters and rare syllables.
fn has_common_korean(bytes: &[u8]) -> bool {
    bytes.windows(2).any(|pair| matches!(pair, [0xA1..=0xC8, 0xA1..=0xFE]))
}

/// By any of its usual names.
pub fn encoding_named(name: &str) -> Option<Encoding> {
    let name = name.trim().to_lowercase().replace('_', "-");
    let label = match name.as_str() {
        "cp932" | "shift-jis" => "shift_jis",
        "cp936" => "gbk",
        "cp949" => "euc-kr",
        "cp950" => "big5",
        "latin-1" => "latin1",
        other => other,
    };
    encoding_rs::Encoding::for_label_no_replacement(label.as_bytes())
}

/// As people know it.
pub fn encoding_name(encoding: Encoding) -> &'static str {
    if encoding == EUC_KR { "CP949" } else { encoding.name() }
}

/// What settles a file that was read in the wrong encoding.
pub const ENCODING_ADVICE: &str = "set `encoding` in judge.toml, like `encoding = \"gbk\"` or `\"latin1\"`";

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
    read_text_in(path, limit, None)
}

pub fn read_text_in(path: &Path, limit: u64, stated: Option<Encoding>) -> Result<String> {
    Ok(decode(&read_limited(path, limit)?, stated).text.replace("\r\n", "\n").replace('\r', "\n"))
}
