//! Parsing a settings file so that every error has a line and a likely fix.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use toml::Spanned;

use crate::diagnostic::{Diagnostic, Result, shown};
use crate::files::{MAX_SETTINGS_BYTES, read_text};

/// Where the keys go that people most often put elsewhere.
const HOMES: [(&[&str], &str); 4] = [
    (&["time", "memory"], "under [limits]"),
    (
        &["compare", "mode", "tolerance", "ignore_case"],
        "under [compare] in a problem.toml; without one, use flags such as --tolerance",
    ),
    (
        &["problems", "solutions", "exclude", "include", "readable", "template", "encoding"],
        "at the top of judge.toml, above the first [table]",
    ),
    (&["title", "aliases"], "at the top of a problem.toml, above the first [table]"),
];

pub struct TomlFile {
    path: PathBuf,
    text: String,
}

impl TomlFile {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::new(path, &read_text(path, MAX_SETTINGS_BYTES)?))
    }

    pub fn new(path: &Path, text: &str) -> Self {
        Self { path: path.to_owned(), text: text.to_owned() }
    }

    pub fn dir(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let line = self
                .text
                .get(..offset)
                .and_then(|before| self.text.lines().nth(before.matches('\n').count()));
            with_fix(error.message(), line.unwrap_or("")).file(&self.path).at(&self.text, offset)
        })
    }

    /// Writes what the file sets to the debug log.
    pub fn log_values(&self) {
        if log::log_enabled!(log::Level::Debug)
            && let Ok(values) = self.parse::<toml::Table>()
        {
            log::debug!("settings: {} sets {}", shown(&self.path), toml::Value::Table(values));
        }
    }

    /// The file with nothing but the line that sets this key.
    pub fn only_line(&self, key: &str) -> Self {
        let line = self.text.lines().find(|line| line.trim_start().starts_with(key));
        Self::new(&self.path, &line.unwrap_or("").replace('\u{a0}', " "))
    }

    /// Like `problem.toml:7`, for a fault that shows only later.
    pub fn place<T>(&self, value: &Spanned<T>) -> String {
        format!("{}:{}", shown(&self.path), self.text[..value.span().start].matches('\n').count() + 1)
    }

    /// An error about a value that parsed but is wrong.
    pub fn error<T>(&self, value: &Spanned<T>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).file(&self.path).at(&self.text, value.span().start)
    }
}

fn with_fix(message: &str, line: &str) -> Diagnostic {
    let mut quoted = message.split('`').skip(1).step_by(2);
    for (start, noun) in [("unknown field", "key"), ("unknown variant", "value")] {
        if let (true, Some(word)) = (message.starts_with(start), quoted.clone().next()) {
            quoted.next();
            let error = Diagnostic::new(format!("unknown {noun} `{word}`"));
            return match HOMES.iter().find(|(keys, _)| noun == "key" && keys.contains(&word)) {
                Some((_, home)) => error.help(format!("this key belongs {home}")),
                None => error.suggest(word, quoted),
            };
        }
    }
    if let Some((message, help)) = message.split_once("; help: ") {
        return Diagnostic::new(message).help(help);
    }
    if let (Some((found, _)), Some((key, _))) =
        (message.split_once(", expected struct "), line.split_once('='))
    {
        let help = format!("write `[{}]` on a line of its own, with its keys below it", key.trim());
        return Diagnostic::new(format!("{found}, expected a table")).help(help);
    }
    let diagnostic = Diagnostic::new(message);
    match line.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
        _ if line.contains(['“', '”', '‘', '’']) => diagnostic.help("use straight quotes, \" or '"),
        _ if line.contains('\u{a0}') => diagnostic.help("replace the no-break space with a plain one"),
        _ if message.contains("expected a sequence") && line.trim_start().starts_with('[') => {
            diagnostic.help(format!("write `[{}]`, once for each", line.trim()))
        }
        _ if message.contains("floating point") && message.contains("expected u") => {
            diagnostic.help("write it in digits alone, like 200000")
        }
        _ if message.contains("escape") => {
            diagnostic.help("write `/` in paths, or put the text in single quotes")
        }
        Some((key, value)) if message.contains("expected a sequence") => {
            diagnostic.help(format!("write `{key} = [{value}]`"))
        }
        Some((key, value))
            if !message.starts_with("invalid type") && value.starts_with(char::is_alphanumeric) =>
        {
            diagnostic.help(format!("text needs quotes: `{key} = \"{value}\"`"))
        }
        _ => diagnostic,
    }
}

pub fn read_yaml<T: DeserializeOwned + Default>(path: &Path, limit: u64) -> Result<T> {
    parse_yaml(&read_text(path, limit)?, path)
}

/// An empty file gives the default value.
pub fn parse_yaml<T: DeserializeOwned + Default>(text: &str, path: &Path) -> Result<T> {
    if text.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with('#') || line == "---") {
        return Ok(T::default());
    }
    serde_saphyr::from_str(text).map_err(|error| Diagnostic::new(error.to_string()).file(path))
}
