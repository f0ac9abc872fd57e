//! C++ source to tokens. Of the preprocessor, only a `#define` with no parameters is obeyed.

use std::collections::HashMap;

/// Macros that expand one another could otherwise make any number.
const MAX_TOKENS: usize = 100_000;

/// The longest first.
const SYMBOLS: [&str; 44] = [
    "<<=", ">>=", "::", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=",
    "/=", "%=", "&=", "|=", "^=", "(", ")", "[", "]", "{", "}", "<", ">", "=", "+", "-", "*", "/", "%", "&",
    "|", "^", "!", "~", "?", ":", ";",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Integer(i128),
    Real(f64),
    Text(String),
    Name(String),
    Symbol(&'static str),
}

impl Token {
    pub fn is(&self, wanted: &str) -> bool {
        match self {
            Self::Name(name) => name == wanted,
            Self::Symbol(symbol) => *symbol == wanted,
            _ => false,
        }
    }
}

pub fn tokens(source: &str) -> Vec<Token> {
    expanded(&source.replace("\\\n", " "), &mut HashMap::new())
}

fn expanded(mut rest: &str, macros: &mut HashMap<String, Vec<Token>>) -> Vec<Token> {
    let mut tokens = Vec::new();
    while tokens.len() < MAX_TOKENS {
        rest = rest.trim_start();
        let Some(first) = rest.chars().next() else { break };
        if let Some(comment) = rest.strip_prefix("/*") {
            rest = comment.split_once("*/").map_or("", |(_, after)| after);
        } else if first == '#' || rest.starts_with("//") {
            let line;
            (line, rest) = rest.split_once('\n').unwrap_or((rest, ""));
            let definition =
                line.strip_prefix("#define").and_then(|text| text.trim().split_once([' ', '\t']));
            if let Some((name, value)) =
                definition.filter(|(name, value)| !name.contains('(') && !value.contains('#'))
            {
                let value = expanded(value, macros);
                macros.insert(name.to_owned(), value);
            }
        } else {
            let (token, length) = token(rest, first);
            rest = &rest[length..];
            match (token, tokens.last_mut()) {
                (Token::Name(name), _) if macros.contains_key(&name) => {
                    tokens.extend_from_slice(&macros[&name])
                }
                (Token::Name(name), _) if name == "std" => rest = rest.trim_start().trim_start_matches("::"),
                (Token::Text(more), Some(Token::Text(text))) => text.push_str(&more),
                (token, _) => tokens.push(token),
            }
        }
    }
    tokens
}

/// The token at the start, and its length.
fn token(text: &str, first: char) -> (Token, usize) {
    if let Some((raw, _)) = text.strip_prefix("R\"(").and_then(|rest| rest.split_once(")\"")) {
        return (Token::Text(raw.into()), raw.len() + 5);
    }
    match first {
        '"' | '\'' => quoted(text, first),
        '0'..='9' => number(text),
        ',' => (Token::Symbol(","), 1),
        '.' => (Token::Symbol("."), 1),
        _ if first.is_alphabetic() || first == '_' => {
            let length = text.find(|next: char| !next.is_alphanumeric() && next != '_').unwrap_or(text.len());
            (Token::Name(text[..length].into()), length)
        }
        _ => match SYMBOLS.into_iter().find(|symbol| text.starts_with(symbol)) {
            Some(symbol) => (Token::Symbol(symbol), symbol.len()),
            None => (Token::Symbol("unknown"), first.len_utf8()),
        },
    }
}

fn quoted(text: &str, quote: char) -> (Token, usize) {
    let (mut value, mut characters) = (String::new(), text.char_indices().skip(1));
    while let Some((index, character)) = characters.next() {
        value.push(match character {
            _ if character == quote => return (Token::Text(value), index + 1),
            '\\' => match characters.next().map_or('\\', |(_, escaped)| escaped) {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                other => other,
            },
            other => other,
        });
    }
    (Token::Text(value), text.len())
}

fn number(text: &str) -> (Token, usize) {
    let mut previous = ' ';
    let is_past_end = |next: char| {
        let signs_exponent = matches!((previous, next), ('e' | 'E', '+' | '-'));
        previous = next;
        !(next.is_ascii_alphanumeric() || matches!(next, '.' | '\'') || signs_exponent)
    };
    let length = text.find(is_past_end).unwrap_or(text.len());
    let plain = text[..length].replace('\'', "").to_ascii_lowercase();
    let digits = plain.trim_end_matches(['u', 'l']);
    let integer = match digits.strip_prefix("0x") {
        Some(hexadecimal) => u64::from_str_radix(hexadecimal, 16),
        None => digits.parse(),
    };
    let token = match (integer, digits.trim_end_matches('f').parse::<f64>()) {
        (Ok(integer), _) => Token::Integer(integer.into()),
        (_, Ok(real)) if real.fract() == 0.0 && real < 1e19 => Token::Integer(real as i128),
        (_, Ok(real)) => Token::Real(real),
        _ => Token::Symbol("unknown"),
    };
    (token, length)
}
