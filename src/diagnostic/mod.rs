//! A message with a file, a place in it and a way to fix it.

mod paths;

use std::fmt;
use std::io;
use std::path::Path;

pub use paths::{absolute, file_name, file_stem, has_folder, lower_extension, real_path, shown, slashed};

use crate::model::{Exit, Owner, RunError, text};

pub type Result<T> = std::result::Result<T, Diagnostic>;

#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Parts>);

#[derive(Clone, Debug)]
struct Parts {
    exit: Exit,
    message: String,
    file: Option<String>,
    place: Option<Place>,
    help: Option<String>,
    is_timeout: bool,
}

#[derive(Clone, Debug)]
struct Place {
    line: usize,
    column: usize,
    before: String,
    after: String,
}

impl Diagnostic {
    /// Wrong usage, settings or problem data.
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Parts {
            exit: Exit::BadInput,
            message: message.into(),
            file: None,
            place: None,
            help: None,
            is_timeout: false,
        }))
    }

    /// A fault of the judge or of a problem's own programs.
    pub fn fault(message: impl Into<String>) -> Self {
        let mut diagnostic = Self::new(message);
        diagnostic.0.exit = Exit::JudgeError;
        diagnostic
    }

    /// The work was cancelled; there is nothing to report.
    pub fn interrupted() -> Self {
        let mut diagnostic = Self::new("interrupted");
        diagnostic.0.exit = Exit::Interrupted;
        diagnostic
    }

    /// Says whether the fault is that a program used up its time, which it would do again on the same input.
    pub fn timed_out(mut self, is_timeout: bool) -> Self {
        self.0.is_timeout = is_timeout;
        self
    }

    pub fn file(self, path: &Path) -> Self {
        self.named(shown(path))
    }

    /// Names the file that led to this, unless another is named already.
    pub fn within(self, path: &Path) -> Self {
        if self.0.file.is_some() { self } else { self.file(path) }
    }

    /// Names the text that a user's mistake is in, unless a file is named already. A fault is not the text's.
    pub fn within_text(self, name: &str) -> Self {
        if self.0.file.is_some() || self.exit() != Exit::BadInput { self } else { self.named(name) }
    }

    /// Names a source of text that has no path.
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.0.file = Some(name.into());
        self
    }

    /// Points at a byte of the file's text.
    pub fn at(mut self, source: impl AsRef<[u8]>, offset: usize) -> Self {
        const REACH: usize = 60;
        let source = source.as_ref();
        let (before, after) = source.split_at(offset.min(source.len()));
        let line = memchr::memchr_iter(b'\n', before).count() + 1;
        let before = &before[memchr::memrchr(b'\n', before).map_or(0, |end| end + 1)..];
        let after = &after[..memchr::memchr(b'\n', after).unwrap_or(after.len())];
        let after = after.strip_suffix(b"\r").unwrap_or(after);
        self.0.place = Some(Place {
            line,
            column: before.iter().filter(|byte| **byte & 0xC0 != 0x80).count() + 1,
            before: text::visible(text::whole_characters(&before[before.len().saturating_sub(REACH)..])),
            after: text::visible(text::whole_characters(&after[..after.len().min(REACH)])),
        });
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Helps with the likeliest meant candidate, or else lists them.
    pub fn suggest<'a>(self, word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        let candidates: Vec<&str> = candidates.into_iter().collect();
        let word = text::clip(word, 100).to_lowercase();
        let likeness = |candidate: &&str| strsim::jaro_winkler(&word, &candidate.to_lowercase());
        match candidates.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
            Some(best) if likeness(best) > 0.8 => self.help(format!("did you mean `{best}`?")),
            Some(_) => self.help(format!("choose from {}", text::listed(candidates, 16))),
            None => self,
        }
    }

    /// As the reason why the solution at `path` was not judged.
    pub fn about(&self, path: String) -> RunError {
        RunError {
            path,
            message: self.to_string(),
            judge_error: self.exit() == Exit::JudgeError,
            owner: Owner::default(),
        }
    }

    /// As the reason why a whole run did not start.
    pub fn about_its_file(&self) -> RunError {
        self.about(self.0.file.clone().unwrap_or_else(|| "the run".into()))
    }

    /// Its first line, to be part of another message.
    pub fn summary(&self) -> String {
        self.to_string().lines().next().unwrap_or("").to_owned()
    }

    /// With no file, place or help, to go into another message.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn advice(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    pub fn is_timeout(&self) -> bool {
        self.0.is_timeout
    }

    pub fn exit(&self) -> Exit {
        self.0.exit
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Parts { message, file, place, help, .. } = &*self.0;
        match (file, place) {
            (Some(file), Some(place)) => write!(formatter, "{file}:{}:{}: ", place.line, place.column)?,
            (Some(file), None) => write!(formatter, "{file}: ")?,
            (None, Some(place)) => write!(formatter, "line {}, column {}: ", place.line, place.column)?,
            (None, None) => {}
        }
        write!(formatter, "{}", text::visible_lines(text::clip(message, 8000)))?;
        if let Some(Place { line, before, after, .. }) = place {
            let indent = unicode_width::UnicodeWidthStr::width(before.as_str());
            write!(formatter, "\n{line:>5} | {before}{after}\n      | {:indent$}^", "")?;
        }
        match help {
            Some(help) => write!(formatter, "\n  help: {}", text::visible_lines(text::clip(help, 2000))),
            None => Ok(()),
        }
    }
}

/// An I/O error with no file of the user's behind it is the judge's own.
impl From<io::Error> for Diagnostic {
    fn from(error: io::Error) -> Self {
        Self::fault(format!("the judge could not do its work: {error}"))
    }
}

pub trait IoContext<T> {
    /// Turns an I/O error into "PATH: cannot VERB it: REASON".
    fn cannot(self, verb: &str, path: &Path) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn cannot(self, verb: &str, path: &Path) -> Result<T> {
        self.map_err(|error| Diagnostic::new(format!("cannot {verb} it: {error}")).file(path))
    }
}
