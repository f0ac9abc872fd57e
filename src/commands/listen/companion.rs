//! Turns what the Competitive Companion browser extension sends into a problem folder.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::{Table, Value};

use crate::commands::scaffold::problems_dir;
use crate::config::{TomlFile, units};
use crate::diagnostic::{Diagnostic, Result, lower_extension};
use crate::discover::Catalog;
use crate::files::{MAX_SETTINGS_BYTES, Transaction, read_limited, write_new};
use crate::model::{NamedFiles, text};

const MAX_TESTS: usize = 1000;
const MAX_NAME_CHARACTERS: usize = 50;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Payload {
    name: String,
    #[serde(default)]
    group: String,
    #[serde(default)]
    url: String,
    interactive: Option<bool>,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    tests: Vec<Sample>,
    input: Option<Stream>,
    output: Option<Stream>,
    batch: Option<Batch>,
}

#[derive(Deserialize)]
struct Sample {
    input: String,
    output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    #[serde(rename = "type")]
    kind: String,
    file_name: Option<String>,
}

#[derive(Deserialize)]
struct Batch {
    size: u64,
}

pub struct Received {
    pub dir: PathBuf,
    /// False when the problem was there already.
    pub is_new: bool,
    pub samples: usize,
    pub solution: Option<PathBuf>,
}

impl Payload {
    pub fn parse(body: &[u8]) -> Result<Self> {
        let payload: Self = serde_json::from_slice(body)
            .map_err(|error| Diagnostic::new(format!("the body is not a problem: {error}")))?;
        if payload.tests.len() > MAX_TESTS {
            return Err(Diagnostic::new(format!("a problem may have at most {MAX_TESTS} samples")));
        }
        Ok(payload)
    }

    /// A Baekjoon problem goes by its number, like its solutions.
    fn id(&self) -> String {
        let number =
            self.url.split_once("acmicpc.net/problem/").and_then(|(_, rest)| rest.parse::<u32>().ok());
        number
            .map(|number| number.to_string())
            .or_else(|| slug(&self.name))
            .unwrap_or_else(|| "problem".into())
    }

    fn settings(&self) -> String {
        let table = |entries: [(&str, Option<String>); 2]| -> Option<Value> {
            let table: Table = entries
                .into_iter()
                .filter_map(|(key, value)| Some((key.to_owned(), value?.into())))
                .collect();
            (!table.is_empty()).then(|| table.into())
        };
        let file = |stream: &Option<Stream>| {
            NamedFiles::checked_name(
                stream.as_ref().filter(|stream| stream.kind == "file")?.file_name.as_ref()?,
            )
            .ok()
        };
        let time = self
            .time_limit
            .and_then(|millis| units::seconds(millis / 1000.0))
            .map(|time| format!("{}ms", time.as_millis()));
        let memory = self
            .memory_limit
            .filter(|size| *size >= 1.0 && units::mebibytes(*size).is_some())
            .map(|size| format!("{size}MiB"));
        let entries = [
            ("title", Some(self.name.as_str().into())),
            ("source", Some(self.url.as_str().into())),
            ("interactive", self.interactive.filter(|flag| *flag).map(Value::from)),
            ("limits", table([("time", time), ("memory", memory)])),
            ("files", table([("input", file(&self.input)), ("output", file(&self.output))])),
        ];
        entries
            .into_iter()
            .filter_map(|(key, value)| Some((key.to_owned(), value?)))
            .collect::<Table>()
            .to_string()
    }

    /// Whether the folder holds this very problem, and not another of the same name.
    fn is_in(&self, dir: &Path) -> bool {
        let saved = TomlFile::read(&dir.join("problem.toml"))
            .and_then(|file| file.parse::<Table>())
            .unwrap_or_default();
        [("source", &self.url), ("title", &self.name)]
            .iter()
            .all(|(key, value)| saved.get(*key).and_then(Value::as_str) == Some(value))
    }

    pub fn save(&self, catalog: &Catalog, template: Option<&Path>) -> Result<Received> {
        let settings = &catalog.settings;
        let is_contest = self.batch.as_ref().is_some_and(|batch| batch.size > 1);
        let contest = if is_contest { slug(&self.group).unwrap_or_default() } else { String::new() };
        let mut id = self.id();
        let in_library = catalog.all().iter().any(|listing| listing.id == id && listing.is_from_library());
        // The samples then join the library's tests; a whole folder would hide them.
        let parent = if in_library { settings.own_problems() } else { problems_dir(settings).join(&contest) };
        let is_usable = |id: &String| {
            in_library
                || self.is_in(&parent.join(id))
                || (parent.join(id).symlink_metadata().is_err() && !catalog.knows(id))
        };
        id = [id.clone()]
            .into_iter()
            .chain((2..).map(|number| format!("{id}-copy{number}")))
            .find(is_usable)
            .unwrap_or(id);
        let dir = parent.join(&id);
        let is_new = !dir.exists();
        if is_new {
            let mut files = Transaction::new(&dir.join("tests"));
            for (sample, number) in self.tests.iter().zip(1_usize..) {
                for (extension, contents) in [("in", &sample.input), ("ans", &sample.output)] {
                    files.create(
                        &dir.join(format!("tests/sample-{number}.{extension}")),
                        contents.clone().into(),
                    );
                }
            }
            files.commit()?;
            if !in_library {
                let statement = format!("# {}\n\n{}\n", text::visible(&self.name), text::visible(&self.url));
                write_new(&dir.join("statement.md"), statement.as_bytes())?;
                write_new(&dir.join("problem.toml"), self.settings().as_bytes())?;
            }
        }
        let mut solution = None;
        if let Some(template) = template {
            let folder = settings.solutions.first().unwrap_or(&settings.root).join(contest);
            let path = folder.join(format!("{id}.{}", lower_extension(template)));
            write_new(&path, &read_limited(template, MAX_SETTINGS_BYTES)?)?;
            solution = Some(path);
        }
        Ok(Received { dir, is_new, samples: self.tests.len(), solution })
    }
}

/// Lower-case letters and digits of any script, with `-` between words.
fn slug(name: &str) -> Option<String> {
    let name = text::composed(name).to_lowercase();
    let words: Vec<&str> =
        name.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let slug: String = words.join("-").chars().take(MAX_NAME_CHARACTERS).collect();
    (!slug.is_empty()).then(|| slug.trim_end_matches('-').to_owned())
}
