//! Splits a spec into indented lines of tokens.

use super::expr::MAX_MAGNITUDE;

const MAX_TOKENS_IN_A_LINE: usize = 1000;
const SYMBOLS: [&str; 27] = [
    "..", "<=", ">=", "==", "!=", "&&", "||", "<", ">", "=", "+", "-", "*", "/", "%", "^", "(", ")", "[",
    "]", "{", "}", ",", ":", "|", "~", "\\",
];

/// A message, and the offset that it is about.
pub type Fault = (usize, String);

#[derive(Clone, Debug, PartialEq)]
pub enum Kind<'a> {
    Number(i128),
    Word(&'a str),
    Text(String),
    Symbol(&'static str),
    End,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: Kind<'a>,
    pub at: usize,
}

pub struct Line<'a> {
    pub indent: usize,
    /// The last is [`Kind::End`].
    pub tokens: Vec<Token<'a>>,
}

pub fn lines(source: &str) -> Result<Vec<Line<'_>>, Fault> {
    let mut lines = Vec::new();
    let mut end = 0;
    for text in source.split_inclusive('\n') {
        end += text.len();
        let indent = text
            .chars()
            .take_while(|character| character.is_whitespace())
            .map(|character| if character == '\t' { 4 } else { 1 })
            .sum();
        let (mut rest, mut tokens) = (text, Vec::new());
        while !rest.trim_start().is_empty() && !rest.trim_start().starts_with('#') {
            rest = rest.trim_start();
            let at = end - rest.len();
            let (kind, length) = token(rest).map_err(|message| (at, message))?;
            tokens.push(Token { kind, at });
            rest = &rest[length..];
            if tokens.len() > MAX_TOKENS_IN_A_LINE {
                return Err((at, format!("a line may have at most {MAX_TOKENS_IN_A_LINE} tokens")));
            }
        }
        if !tokens.is_empty() {
            tokens.push(Token { kind: Kind::End, at: end - rest.len() });
            lines.push(Line { indent, tokens });
        }
    }
    Ok(lines)
}

fn token(text: &str) -> Result<(Kind<'_>, usize), String> {
    let word = &text[..text
        .find(|character: char| !character.is_alphanumeric() && character != '_')
        .unwrap_or(text.len())];
    if text.starts_with(|first: char| first.is_ascii_digit()) {
        if text[word.len()..].strip_prefix('.').is_some_and(|rest| !rest.starts_with('.')) {
            return Err(
                "numbers in a spec are whole, also the bounds of a field with `decimals`; write `15e4` for 1.5e5, and round other bounds outwards"
                    .into(),
            );
        }
        return Ok((Kind::Number(number(word)?), word.len()));
    }
    if !word.is_empty() {
        return Ok((Kind::Word(word), word.len()));
    }
    if let Some(rest) = text.strip_prefix('"') {
        return quoted(rest);
    }
    let symbol = SYMBOLS.into_iter().find(|symbol| text.starts_with(symbol));
    symbol.map(|symbol| (Kind::Symbol(symbol), symbol.len())).ok_or_else(|| match text.chars().next() {
        Some('\'' | '“' | '”' | '‘' | '’') => "text goes in straight double quotes".into(),
        other => format!("unexpected `{}`", other.unwrap_or_default()),
    })
}

fn number(word: &str) -> Result<i128, String> {
    let plain = word.replace('_', "");
    let (digits, exponent) = plain.split_once(['e', 'E']).unwrap_or((&plain, "0"));
    if [digits, exponent]
        .iter()
        .any(|part| part.is_empty() || !part.bytes().all(|byte| byte.is_ascii_digit()))
    {
        return Err(format!("`{word}` is not a number; write it like `200000` or `2e5`"));
    }
    let value = || digits.parse::<i128>().ok()?.checked_mul(10_i128.checked_pow(exponent.parse().ok()?)?);
    value()
        .filter(|value| *value <= MAX_MAGNITUDE)
        .ok_or_else(|| "numbers go up to 1e36; describe a longer one as a string of digits".into())
}

/// `rest` follows the opening quote.
fn quoted(rest: &str) -> Result<(Kind<'static>, usize), String> {
    let (mut text, mut characters) = (String::new(), rest.char_indices().peekable());
    while let Some((index, character)) = characters.next() {
        match character {
            '"' => return Ok((Kind::Text(text), index + 2)),
            '\\' => text.push(
                characters.next_if(|(_, next)| matches!(next, '"' | '\\')).map_or('\\', |(_, next)| next),
            ),
            other => text.push(other),
        }
    }
    Err("this quote is not closed".into())
}
