//! Reading test data.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, Write};

use super::{Encoding, decode, read_limited};
use crate::diagnostic::{Diagnostic, IoContext, Result};
use crate::model::{Data, MIB, show_bytes};

/// The most test data that is held in memory whole: to validate, shrink, add or decode it.
pub const MAX_HELD_BYTES: u64 = 256 * MIB;

const CHUNK: u64 = 1 << 16;
const BOM: &[u8] = b"\xEF\xBB\xBF";

pub trait Reader: Read + Seek {}
impl<T: Read + Seek> Reader for T {}

pub fn open(data: &Data) -> Result<Box<dyn Reader>> {
    Ok(match data {
        Data::File(path) => Box::new(File::open(path).cannot("read", path)?),
        Data::Bytes(bytes) => Box::new(Cursor::new(bytes.clone())),
    })
}

/// Like [`open`], but UTF-16 with a BOM, and Korean in CP949, come out as UTF-8.
pub fn open_decoded(data: &Data) -> Result<Box<dyn Reader>> {
    let (mut reader, mut chunk) = (open(data)?, Vec::with_capacity(4096));
    let mut is_whole = true;
    while (&mut reader).take(CHUNK).read_to_end(&mut chunk)? as u64 == CHUNK && chunk.is_ascii() {
        is_whole = false;
        chunk.clear();
    }
    let is_whole = is_whole && (chunk.len() as u64) < CHUNK;
    let is_utf16 = matches!(chunk[..], [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
    let is_other = str::from_utf8(&chunk).is_err_and(|error| error.error_len().is_some());
    if is_utf16 || (is_other && size(data) <= MAX_HELD_BYTES) {
        let bytes = read(data)?;
        let (text, encoding) = decode(&bytes);
        if encoding == Encoding::Utf16 || (encoding == Encoding::Cp949 && is_korean(&bytes, &text)) {
            return Ok(Box::new(Cursor::new(text.into_owned().into_bytes())));
        }
    }
    if is_whole {
        return Ok(Box::new(Cursor::new(chunk)));
    }
    reader.rewind()?;
    Ok(reader)
}

/// Latin-1 can pass for CP949 too, but only for its rare syllables, whose second byte is a plain letter.
fn is_korean(bytes: &[u8], text: &str) -> bool {
    let wide = text.chars().filter(|character| !character.is_ascii()).count();
    text.contains(|character| ('가'..='힣').contains(&character))
        && bytes.iter().filter(|byte| !byte.is_ascii()).count() * 2 > wide * 3
}

pub fn read(data: &Data) -> Result<Vec<u8>> {
    match data {
        Data::File(path) => read_limited(path, MAX_HELD_BYTES),
        Data::Bytes(bytes) => Ok(bytes.to_vec()),
    }
}

pub fn read_stdin() -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::stdin().take(MAX_HELD_BYTES + 1).read_to_end(&mut bytes).cannot("read", "stdin".as_ref())?;
    if bytes.len() as u64 > MAX_HELD_BYTES {
        return Err(Diagnostic::new(format!(
            "stdin is longer than the limit of {}",
            show_bytes(MAX_HELD_BYTES)
        )));
    }
    Ok(bytes)
}

pub fn size(data: &Data) -> u64 {
    match data {
        Data::File(path) => path.metadata().map_or(0, |metadata| metadata.len()),
        Data::Bytes(bytes) => bytes.len() as u64,
    }
}

/// Copies without the BOM, and without the CR of each CRLF.
pub fn copy_clean(from: &mut dyn Read, to: &mut dyn Write) -> io::Result<()> {
    let mut buffer = Vec::with_capacity(4096);
    let mut is_first = true;
    loop {
        let is_last = (from.take(CHUNK).read_to_end(&mut buffer)? as u64) < CHUNK;
        if std::mem::take(&mut is_first) && buffer.starts_with(BOM) {
            buffer.drain(..BOM.len());
        }
        // Whether this CR is part of a CRLF shows in the next chunk.
        let held = if is_last { None } else { buffer.pop_if(|byte| *byte == b'\r') };
        if memchr::memchr(b'\r', &buffer).is_some() {
            let is_kept = |index: &usize| !buffer[*index..].starts_with(b"\r\n");
            buffer = (0..buffer.len()).filter(is_kept).map(|index| buffer[index]).collect();
        }
        to.write_all(&buffer)?;
        if is_last {
            return Ok(());
        }
        buffer.clear();
        buffer.extend(held);
    }
}

/// The data as a solution reads it: UTF-8, with no BOM and no CRLF.
pub fn clean(data: &Data) -> Result<Vec<u8>> {
    let mut cleaned = Vec::new();
    copy_clean(&mut open_decoded(&Data::from(read(data)?))?, &mut cleaned)?;
    Ok(cleaned)
}

/// Undoes what pasting does: BOM, CRLF, no-break spaces, trailing blanks, and a missing final newline.
pub fn tidy(bytes: &[u8]) -> Vec<u8> {
    let (text, encoding) = decode(bytes);
    if encoding == Encoding::Unknown {
        return bytes.to_vec();
    }
    let text = text
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace(['\u{a0}', '\u{202f}'], " ")
        .replace('\u{200b}', "");
    let lines = text.trim_end_matches([' ', '\t', '\n']).lines();
    lines.flat_map(|line| [line.trim_end_matches([' ', '\t']), "\n"]).collect::<String>().into_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn crlf_is_cleaned_across_a_chunk_boundary() {
        for length in 65_533..65_539 {
            let line = "x".repeat(length);
            let cleaned = clean(&Data::from(format!("{line}\r\n\r\r\na\r").into_bytes())).unwrap();
            assert!(cleaned == format!("{line}\n\r\na\r").into_bytes(), "length {length}");
        }
    }

    #[test]
    fn tidying_keeps_leading_blanks_and_inner_blank_lines() {
        assert_eq!(tidy("\u{feff} 1\u{a0}2 \r\n\r\n3\t\n\n".as_bytes()), b" 1 2\n\n3\n");
    }
}
