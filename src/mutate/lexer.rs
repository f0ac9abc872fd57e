//! Splits source text into tokens. Comments give none, and a string is one, so that neither is ever edited.

use std::ops::Range;

use super::Language;

/// The longer come first.
const SYMBOLS: [&str; 31] = [
    "<<=", ">>=", ">>>", "<=>", "..=", "...", "//=", "**=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||",
    "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "++", "--", "->", "=>", "::", "..", "//",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    /// A string or a character.
    Text,
    Symbol,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Range<usize>,
    /// From 1.
    pub line: usize,
}

pub fn tokens(source: &str, language: Language) -> Vec<Token<'_>> {
    let (mut tokens, mut offset, mut line) = (Vec::new(), 0, 1);
    while offset < source.len() {
        let rest = &source[offset..];
        let (kind, length) = next(rest, language);
        let (text, span) = (&rest[..length], offset..offset + length);
        tokens.extend(kind.map(|kind| Token { kind, text, span, line }));
        line += text.matches('\n').count();
        offset += length;
    }
    tokens
}

/// The kind and length of what starts `rest`. Blanks and comments have no kind.
fn next(rest: &str, language: Language) -> (Option<Kind>, usize) {
    let first = rest.chars().next().unwrap_or(' ');
    if first.is_whitespace() || first == '\u{feff}' {
        return (None, first.len_utf8());
    }
    if let Some(length) = comment(rest, language) {
        return (None, length);
    }
    if let Some(length) = text(rest, language) {
        return (Some(Kind::Text), length);
    }
    if first.is_ascii_digit() {
        return (Some(Kind::Number), number(rest, language));
    }
    if is_in_word(first) {
        return (Some(Kind::Word), word(rest));
    }
    let is_power = language == Language::Python && rest.starts_with("**") && !rest.starts_with("**=");
    let symbol = SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)).map(|symbol| symbol.len());
    (Some(Kind::Symbol), if is_power { 2 } else { symbol.unwrap_or(first.len_utf8()) })
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn word(rest: &str) -> usize {
    rest.find(|character| !is_in_word(character)).unwrap_or(rest.len())
}

fn comment(rest: &str, language: Language) -> Option<usize> {
    if rest.starts_with(if language == Language::Python { "#" } else { "//" }) {
        // In C, a backslash carries a comment on to the next line.
        let is_carried =
            |end: usize| language == Language::C && rest[..end].trim_end_matches('\r').ends_with('\\');
        return Some(
            rest.match_indices('\n').map(|(end, _)| end).find(|end| !is_carried(*end)).unwrap_or(rest.len()),
        );
    }
    if language == Language::Python || !rest.starts_with("/*") {
        return None;
    }
    let (bytes, mut depth, mut offset) = (rest.as_bytes(), 1, 2);
    while depth > 0 && offset < bytes.len() {
        match &bytes[offset..] {
            [b'*', b'/', ..] => (depth, offset) = (depth - 1, offset + 2),
            [b'/', b'*', ..] if language == Language::Rust => (depth, offset) = (depth + 1, offset + 2),
            _ => offset += 1,
        }
    }
    Some(offset)
}

fn text(rest: &str, language: Language) -> Option<usize> {
    let (prefix, after) = rest.split_at(word(rest));
    let through = |start: usize, closing: &str| {
        rest[start..].find(closing).map_or(rest.len(), |end| start + end + closing.len())
    };
    match (language, prefix) {
        (Language::Rust, "r" | "br" | "cr") => {
            let hashes = after.len() - after.trim_start_matches('#').len();
            let closing = format!("\"{}", &after[..hashes]);
            return after[hashes..].starts_with('"').then(|| through(prefix.len() + hashes + 1, &closing));
        }
        (Language::C, "R" | "LR" | "u8R") if after.starts_with('"') => {
            let (mark, _) = after[1..].split_once('(')?;
            return Some(through(prefix.len() + mark.len() + 2, &format!("){mark}\"")));
        }
        _ => {}
    }
    let is_prefix =
        prefix.len() <= 2 && prefix.chars().all(|letter| "rRbBfFuULc8".contains(letter)) && prefix != "8";
    let quotes: &[&str] = match language {
        Language::Python => &["\"\"\"", "'''", "\"", "'"],
        Language::Java => &["\"\"\"", "\"", "'"],
        Language::C | Language::Rust => &["\"", "'"],
    };
    let quote = *quotes.iter().find(|quote| is_prefix && after.starts_with(**quote))?;
    let body = &after[quote.len()..];
    let is_label = language == Language::Rust
        && quote == "'"
        && !body.starts_with('\\')
        && body.chars().nth(1) != Some('\'');
    if is_label {
        return Some(prefix.len() + 1 + word(body));
    }
    let may_span_lines = quote.len() == 3 || language == Language::Rust;
    let mut characters = body.char_indices();
    while let Some((offset, character)) = characters.next() {
        if body[offset..].starts_with(quote) {
            return Some(rest.len() - body.len() + offset + quote.len());
        }
        match character {
            '\\' => drop(characters.next()),
            '\n' if !may_span_lines => return Some(rest.len() - body.len() + offset),
            _ => {}
        }
    }
    Some(rest.len())
}

fn number(rest: &str, language: Language) -> usize {
    let bytes = rest.as_bytes();
    let is_digit_at = |offset: usize| bytes.get(offset).is_some_and(u8::is_ascii_digit);
    let belongs = |offset: usize| match bytes[offset] {
        b'.' => is_digit_at(offset + 1) || language != Language::Rust,
        b'\'' => language == Language::C && is_digit_at(offset + 1),
        b'+' | b'-' => {
            matches!(bytes[offset - 1], b'e' | b'E')
                && !rest.starts_with("0x")
                && is_digit_at(offset - 2)
                && is_digit_at(offset + 1)
        }
        byte => byte.is_ascii_alphanumeric() || byte == b'_',
    };
    (1..bytes.len()).find(|offset| !belongs(*offset)).unwrap_or(bytes.len())
}
