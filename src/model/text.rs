//! Makes any bytes safe to show, so that they stay text wherever they are printed.

use std::collections::BTreeMap;
use std::fmt::Write;

use unicode_normalization::UnicodeNormalization;

use super::{SYSTEM, System};

/// One line: control characters, invisible marks and invalid bytes become escapes.
pub fn visible(bytes: impl AsRef<[u8]>) -> String {
    escape(bytes.as_ref(), &[])
}

/// Like [`visible`], but keeps line breaks and tabs.
pub fn visible_lines(bytes: impl AsRef<[u8]>) -> String {
    escape(bytes.as_ref(), &['\n', '\t'])
}

fn escape(bytes: &[u8], kept: &[char]) -> String {
    let mut shown = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            let _ = match character {
                _ if kept.contains(&character) => shown.write_char(character),
                '\n' | '\r' | '\t' => write!(shown, "{}", character.escape_default()),
                _ if character.is_ascii_control() => write!(shown, "\\x{:02X}", character as u32),
                _ if is_hidden(character) => write!(shown, "{}", character.escape_unicode()),
                _ => shown.write_char(character),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(shown, "\\x{byte:02X}");
        }
    }
    shown
}

/// Characters that move the cursor, reorder text, pass for a space or nothing, or are not allowed in XML.
fn is_hidden(character: char) -> bool {
    matches!(character, '\u{80}'..='\u{a0}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}'
        | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Drops the halves of characters that cutting left at either end.
pub fn whole_characters(mut bytes: &[u8]) -> &[u8] {
    let is_continuation = |byte: &&u8| **byte & 0xC0 == 0x80;
    bytes = &bytes[bytes.iter().take(3).take_while(is_continuation).count()..];
    let trailing = bytes.iter().rev().take(3).take_while(is_continuation).count();
    match bytes.len().checked_sub(trailing + 1) {
        Some(last) if bytes[last].leading_ones() as usize > trailing + 1 => &bytes[..last],
        _ => bytes,
    }
}

/// At most `limit` characters, with `…` where the rest was.
pub fn clip(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The composed form; macOS saves Korean file names decomposed.
pub fn composed(text: &str) -> String {
    if text.is_ascii() { text.to_owned() } else { text.nfc().collect() }
}

/// Replaces each `{{name}}` that has a value, and leaves any other as it is.
pub fn with_constants(text: String, constants: &BTreeMap<String, String>) -> String {
    constants.iter().fold(text, |text, (name, value)| text.replace(&format!("{{{{{name}}}}}"), value))
}

pub fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
}

/// With a space after each comma of a list.
pub fn json(value: &serde_json::Value) -> String {
    match value.as_array() {
        Some(items) => format!("[{}]", Vec::from_iter(items.iter().map(json)).join(", ")),
        None => value.to_string(),
    }
}

pub fn is_number(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit())
}

/// A path as no command takes it for a flag.
pub fn operand(path: &str) -> String {
    if path.starts_with('-') { format!("./{path}") } else { path.into() }
}

/// `1 test`, `2 tests`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few items, and how many more there are.
pub fn listed(items: impl IntoIterator<Item = impl AsRef<str>>, limit: usize) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items.by_ref().take(limit).map(|item| item.as_ref().to_owned()).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// A word that this system's shell reads back as it is.
pub fn shell_word(word: &str) -> String {
    if SYSTEM == System::Windows { powershell_word(word) } else { posix_word(word) }
}

fn is_plain(word: &str, allowed: &str) -> bool {
    !word.is_empty()
        && word.chars().all(|character| character.is_alphanumeric() || allowed.contains(character))
}

fn posix_word(word: &str) -> String {
    if is_plain(word, "_-./:=+,@") { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

fn powershell_word(word: &str) -> String {
    // PowerShell cuts `-pa.b` in two at the dot.
    let is_cut = word.starts_with('-') && !word.starts_with("--") && word.contains(['.', ':']);
    if is_plain(word, r"_-./\:=+") && !is_cut {
        return word.to_owned();
    }
    let doubled = |text: String, quote: char| text.replace(quote, &format!("{quote}{quote}"));
    format!("'{}'", ['\'', '‘', '’', '‚', '‛'].into_iter().fold(word.to_owned(), doubled))
}

/// Splits a command at spaces, minding quotes; `None` if one is not closed. On Windows a backslash is part of
/// a path, and escapes nothing.
pub fn words(command: &str) -> Option<Vec<String>> {
    if SYSTEM != System::Windows {
        return shlex::split(command);
    }
    let words = shlex::split(&command.replace('\\', "\0"))?;
    Some(words.into_iter().map(|word| word.replace('\0', "\\")).collect())
}

/// A command that a shell reads back as these words.
pub fn command_line(words: &[String]) -> String {
    words.iter().map(|word| shell_word(&visible(word))).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_quoted_for_powershell() {
        let words = [r"C:\풀이\a.py", "it's $1", "a,b", "@x", "-pa.b", "--seed=1.5", "a’b", ""];
        let quoted =
            [r"C:\풀이\a.py", "'it''s $1'", "'a,b'", "'@x'", "'-pa.b'", "--seed=1.5", "'a’’b'", "''"];
        assert_eq!(words.map(powershell_word), quoted);
    }
}
