//! Undoes how a source file was saved, so that only what the code does decides its verdict.

use std::collections::BTreeMap;

use crate::config::Syntax;
use crate::files::{Encoding, decode};
use crate::model::text::with_constants;

pub struct Adapted {
    pub text: String,
    /// A compiler can take the original file as it is.
    pub is_original_usable: bool,
    /// What a contest site might object to, as the rest of a sentence about the file.
    pub remarks: Vec<&'static str>,
}

pub fn adapt(bytes: &[u8], syntax: Syntax, constants: &BTreeMap<String, String>) -> Adapted {
    let (mut decoded, encoding) = decode(bytes);
    let is_guess = matches!(encoding, Encoding::Cp949 | Encoding::Unknown) && syntax == Syntax::Python;
    if let Some(declared) = is_guess
        .then(|| declared_encoding(&decoded))
        .flatten()
        .filter(|declared| *declared != encoding_rs::UTF_8)
    {
        decoded = declared.decode(bytes).0;
    }
    let mut remarks = Vec::from_iter(match encoding {
        Encoding::Utf8 | Encoding::Utf8WithBom => None,
        Encoding::Utf16 => {
            Some("is saved as UTF-16 and was built from a UTF-8 copy; save it as UTF-8 before you submit it")
        }
        Encoding::Cp949 => {
            Some("is saved as CP949 and was built from a UTF-8 copy; save it as UTF-8 before you submit it")
        }
        Encoding::Unknown => Some(
            "is not valid UTF-8 and was built from a repaired copy; save it as UTF-8 before you submit it",
        ),
    });
    let plain = decoded.replace("\r\n", "\n");
    let mut text = if plain.contains('\n') { plain.clone() } else { plain.replace('\r', "\n") };
    if syntax == Syntax::Python && encoding != Encoding::Utf8 {
        text = without_coding_line(&text);
    }
    if text.contains(is_odd_space) {
        let respaced: String = lines_with_long_strings(&text)
            .map(|(line, is_in_string)| if is_in_string { line.to_owned() } else { plain_spaces(line) })
            .collect();
        if respaced != text {
            remarks.push(
                "has no-break spaces, which were read as plain ones; replace them before you submit it",
            );
            text = respaced;
        }
    }
    text = with_constants(text, constants);
    // The compilers that have a syntax here all accept CRLF and a BOM.
    let is_as_saved =
        text.as_bytes() == bytes || (syntax != Syntax::None && text == plain && remarks.is_empty());
    Adapted { text, is_original_usable: is_as_saved, remarks }
}

/// Each line, and whether it starts inside a triple-quoted string.
pub fn lines_with_long_strings(text: &str) -> impl Iterator<Item = (&str, bool)> {
    text.split_inclusive('\n').scan(None, |open: &mut Option<&str>, line| {
        let starts_inside = open.is_some();
        let is_unbalanced = |quotes: &&str| line.matches(quotes).count() % 2 == 1;
        *open = match *open {
            Some(quotes) => Some(quotes).filter(|quotes| !is_unbalanced(quotes)),
            None if line.trim_start().starts_with(['#', '/']) => None,
            None => ["\"\"\"", "'''"]
                .into_iter()
                .find(|quotes| is_unbalanced(quotes) && !line.contains(r#"\""#) && !line.contains(r"\'")),
        };
        Some((line, starts_inside))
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

fn declared_encoding(text: &str) -> Option<&'static encoding_rs::Encoding> {
    let label = text
        .lines()
        .take(2)
        .find_map(|line| line.split_once("coding")?.1.strip_prefix([':', '='])?.split_whitespace().next())?;
    [label.to_owned(), label.replace('-', "")]
        .iter()
        .find_map(|label| encoding_rs::Encoding::for_label(label.as_bytes()))
}
