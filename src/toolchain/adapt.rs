//! Undoes how a source file was saved, so that only what the code does decides its verdict.

use std::collections::BTreeMap;

use encoding_rs::UTF_8;

use crate::config::Syntax;
use crate::files::{Decoded, ENCODING_ADVICE, decode, encoding_name, encoding_named};
use crate::model::text::with_constants;
use crate::model::{Cause, Encoding, Note, SYSTEM, System};

pub struct Adapted {
    pub bytes: Vec<u8>,
    /// A compiler can take the original file as it is.
    pub is_original_usable: bool,
    /// Each text is the rest of a sentence about the file.
    pub notes: Vec<Note>,
}

/// `stated` is the `encoding` setting.
pub fn adapt(
    bytes: &[u8],
    syntax: Syntax,
    stated: Option<Encoding>,
    constants: &BTreeMap<String, String>,
) -> Adapted {
    let declared = if syntax == Syntax::Python { declared_encoding(bytes) } else { None };
    let stated = declared.or(stated);
    let decoded = decode(bytes, stated);
    // A C string is its bytes, so converting one that has a byte for each letter would change its length.
    if syntax == Syntax::C && (decoded.is_doubtful || decoded.encoding.is_single_byte()) {
        let text = format!(
            "is not UTF-8 and was built from its bytes as they are; if it is in a multi-byte encoding, {ENCODING_ADVICE}"
        );
        let notes = if decoded.is_doubtful { vec![Note::new(Cause::Encoding, text)] } else { Vec::new() };
        return Adapted { bytes: bytes.to_vec(), is_original_usable: true, notes };
    }
    let mut notes = Vec::from_iter(encoding_note(&decoded));
    let is_converted = decoded.text.as_bytes() != bytes;
    let plain = decoded.text.replace("\r\n", "\n");
    let mut text = if plain.contains('\n') { plain.clone() } else { plain.replace('\r', "\n") };
    if syntax == Syntax::Python && is_converted {
        text = without_coding_line(&text);
    }
    if text.contains(is_odd_space) {
        let respaced: String = lines_with_long_strings(&text, syntax)
            .map(|(line, is_in_string)| if is_in_string { line.to_owned() } else { plain_spaces(line) })
            .collect();
        if respaced != text {
            let advice =
                "has no-break spaces, which were read as plain ones; replace them before you submit it";
            notes.push(Note::new(Cause::SiteRule, advice));
            text = respaced;
        }
    }
    if SYSTEM == System::Windows && matches!(syntax, Syntax::Python | Syntax::JavaScript) {
        // Windows has no such file, and both languages take a descriptor in place of a name.
        text = text.replace("'/dev/stdin'", "0").replace("\"/dev/stdin\"", "0");
    }
    text = with_constants(text, constants);
    // These compilers all accept CRLF and a BOM, but for `javac`, which is always given a copy.
    let is_as_saved =
        text.as_bytes() == bytes || (syntax != Syntax::None && text == plain && notes.is_empty());
    Adapted { bytes: text.into_bytes(), is_original_usable: is_as_saved, notes }
}

fn encoding_note(decoded: &Decoded<'_>) -> Option<Note> {
    if decoded.encoding == UTF_8 && !decoded.is_doubtful {
        return None;
    }
    let mut text = format!(
        "was read as {} and built from a UTF-8 copy; save it as UTF-8 before you submit it",
        encoding_name(decoded.encoding)
    );
    if decoded.is_doubtful || decoded.is_assumed {
        text += &format!(". If it is in another encoding, {ENCODING_ADVICE}");
    }
    Some(Note::new(Cause::Encoding, text))
}

/// Each line, and whether it starts inside a string.
pub fn lines_with_long_strings(text: &str, syntax: Syntax) -> impl Iterator<Item = (&str, bool)> {
    let quotes: &[[&str; 2]] = match syntax {
        Syntax::C => &[["R\"(", ")\""]],
        Syntax::Rust => &[["\""; 2]],
        Syntax::JavaScript => &[["`"; 2]],
        Syntax::Python | Syntax::Java | Syntax::None => &[["\"\"\""; 2], ["'''"; 2]],
    };
    text.split_inclusive('\n').scan(None, move |awaited: &mut Option<&str>, line| {
        let starts_inside = awaited.is_some();
        let is_comment = !starts_inside && line.trim_start().starts_with(['#', '/']);
        let unescaped = line.replace("\\\\", "").replace("\\\"", "").replace("\\'", "");
        let mut rest = if is_comment { "" } else { unescaped.as_str() };
        loop {
            let next = match *awaited {
                Some(close) => rest.find(close).map(|at| (at, close.len(), None)),
                None => quotes
                    .iter()
                    .filter_map(|[open, close]| Some((rest.find(open)?, open.len(), Some(*close))))
                    .min(),
            };
            let Some((at, length, then)) = next else { return Some((line, starts_inside)) };
            (rest, *awaited) = (&rest[at + length..], then);
        }
    })
}

fn is_odd_space(character: char) -> bool {
    matches!(character, '\u{a0}' | '\u{2002}'..='\u{200b}' | '\u{202f}' | '\u{3000}')
}

/// Spaces inside quotes are the program's data, and stay.
fn plain_spaces(line: &str) -> String {
    let mut respaced = String::with_capacity(line.len());
    let mut quote = None;
    let mut is_escaped = false;
    for (index, character) in line.char_indices() {
        match quote {
            Some(open) if character == open && !is_escaped => quote = None,
            None if matches!(character, '"' | '\'' | '`') && line[index + 1..].contains(character) => {
                quote = Some(character)
            }
            None if is_odd_space(character) => {
                respaced.extend((character != '\u{200b}').then_some(' '));
                continue;
            }
            _ => {}
        }
        is_escaped = !is_escaped && character == '\\';
        respaced.push(character);
    }
    respaced
}

/// Python would decode the UTF-8 copy by the encoding that the first two lines declare.
fn without_coding_line(text: &str) -> String {
    let declares = |line: &str| {
        line.trim_start().starts_with('#') && (line.contains("coding:") || line.contains("coding="))
    };
    text.split_inclusive('\n')
        .enumerate()
        .map(|(index, line)| if index < 2 && declares(line) { "#\n" } else { line })
        .collect()
}

/// What a Python file says of itself. Editors leave `utf-8` there however they save it, so that says nothing.
fn declared_encoding(bytes: &[u8]) -> Option<Encoding> {
    let name = bytes.split(|byte| *byte == b'\n').take(2).find_map(|line| {
        let line = String::from_utf8_lossy(line);
        let value = line.split_once("coding")?.1.strip_prefix([':', '='])?;
        Some(value.split_whitespace().next()?.to_owned())
    })?;
    encoding_named(&name).filter(|declared| *declared != UTF_8)
}
