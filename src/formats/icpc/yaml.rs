//! A YAML mapping that remembers its file, so that an error can point at a key.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Map, Value};

use crate::config::parse_yaml;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{MAX_SETTINGS_BYTES, read_text};
use crate::model::text::with_constants;

#[derive(Clone, Default)]
pub struct Yaml {
    pub path: PathBuf,
    source: Arc<str>,
    map: Map<String, Value>,
}

impl Yaml {
    /// A missing file is an empty mapping.
    pub fn read(path: &Path, constants: &BTreeMap<String, String>) -> Result<Self> {
        let source = if path.exists() { read_text(path, MAX_SETTINGS_BYTES)? } else { String::new() };
        let source = with_constants(source, constants);
        Ok(Self { path: path.to_owned(), map: parse_yaml(&source, path)?, source: source.into() })
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.map.get(key).filter(|value| !value.is_null())
    }

    pub fn entries(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.map.iter()
    }

    /// A missing one is empty.
    pub fn section(&self, key: &str) -> Result<Self> {
        let map = match self.get(key) {
            None => Map::new(),
            Some(Value::Object(map)) => map.clone(),
            Some(other) => {
                return Err(self.error(key, format!("`{key}` must hold keys with values, and it is {other}"))
                    .help("write each as `key: value` on an indented line, with a space after the colon and no dash"));
            }
        };
        Ok(Self { path: self.path.clone(), source: self.source.clone(), map })
    }

    /// A list as it is, or a text split at white space.
    pub fn words(&self, key: &str) -> Result<Vec<String>> {
        match self.get(key) {
            Some(Value::Object(_)) => Err(self.not_words(key)),
            Some(Value::Array(items)) if items.iter().any(|item| scalar(item).is_none()) => {
                Err(self.not_words(key))
            }
            value => Ok(words(value)),
        }
    }

    fn not_words(&self, key: &str) -> Diagnostic {
        self.error(key, format!("`{key}` must be words or a list of words, and it holds keys"))
            .help("remove the colons, as in `float_tolerance 1e-6`")
    }

    /// This mapping, with the keys that it lacks taken from `parent`.
    pub fn inheriting(mut self, parent: &Self) -> Self {
        if self.map.is_empty() {
            return parent.clone();
        }
        for (key, value) in &parent.map {
            self.map.entry(key).or_insert_with(|| value.clone());
        }
        self
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.get(key).and_then(scalar)
    }

    pub fn number<T>(&self, key: &str, check: impl Fn(f64) -> Option<T>) -> Result<Option<T>> {
        let parse = |value| {
            scalar(value)?.trim().parse().ok().filter(|number: &f64| number.is_finite()).and_then(&check)
        };
        let refuse = |value| {
            self.error(key, format!("`{key}` cannot be {value}")).help("write a plain number, with no unit")
        };
        self.get(key).map(|value| parse(value).ok_or_else(|| refuse(value))).transpose()
    }

    pub fn allow_only(&self, known: &[&str]) -> Result<()> {
        match self.map.keys().find(|key| !known.contains(&key.as_str())) {
            Some(key) => {
                Err(self.error(key, format!("unknown key `{key}`")).suggest(key, known.iter().copied()))
            }
            None => Ok(()),
        }
    }

    pub fn error(&self, key: &str, message: impl Into<String>) -> Diagnostic {
        let diagnostic = Diagnostic::new(message).file(&self.path);
        let starts_line = |offset: &usize| {
            self.source[..*offset].rsplit('\n').next().is_some_and(|before| before.trim().is_empty())
        };
        match self.source.match_indices(&format!("{key}:")).map(|(offset, _)| offset).find(starts_line) {
            Some(offset) => diagnostic.at(&*self.source, offset),
            None => diagnostic,
        }
    }
}

pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// A list as it is, or a text split at white space.
pub fn words(value: Option<&Value>) -> Vec<String> {
    match value {
        Some(Value::Array(items)) => items.iter().filter_map(scalar).collect(),
        other => other
            .and_then(scalar)
            .iter()
            .flat_map(|text| text.split_whitespace())
            .map(str::to_owned)
            .collect(),
    }
}
