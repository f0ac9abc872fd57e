//! TOML and YAML to checked settings, and the built-in languages.

mod language;
mod parse;
mod settings;
pub mod units;

pub use language::{Language, Languages, Syntax};
pub use parse::{TomlFile, parse_yaml, read_yaml};
pub use settings::{SETTINGS_FILE, Settings};
