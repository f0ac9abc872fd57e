//! Writes new tests into a problem: input and answer together, and never over anything unasked.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Result};
use crate::files::{self, PendingFile, archive::inner_path, is_litter};
use crate::model::{Data, Problem, Test, TestStore};

pub enum Name {
    /// The user's own choice, which is used or refused.
    Exactly(String),
    /// Gets a number if it is taken.
    Like(String),
    /// `PREFIX-1`, or the first number that is free.
    Numbered(&'static str),
}

pub enum Saved {
    Added(PathBuf),
    /// The test that has this input already.
    Duplicate(String),
}

/// Holds new tests back until [`Store::commit`], so that one bad test among many adds none.
pub struct Store<'a> {
    dir: &'a Path,
    patterns: [&'a str; 2],
    is_numbered: bool,
    tests: &'a [Test],
    inputs: HashMap<blake3::Hash, String>,
    taken: HashSet<PathBuf>,
    pending: Vec<([PathBuf; 2], [Vec<u8>; 2])>,
    may_overwrite: bool,
}

/// The same for inputs that differ only in how they were saved or pasted.
pub fn fingerprint(input: &[u8]) -> blake3::Hash {
    blake3::hash(&files::tidy(input))
}

impl<'a> Store<'a> {
    pub fn open(problem: &'a Problem, may_overwrite: bool) -> Result<Self> {
        let (dir, patterns, is_numbered) = match &problem.store {
            TestStore::Files { dir, input, answer, numbered } => (dir, [input.as_str(), answer], *numbered),
            TestStore::ReadOnly(help) => {
                return Err(Diagnostic::new(format!("tests cannot be added to `{}`", problem.id)).help(help));
            }
        };
        let mut inputs = HashMap::new();
        for test in problem.tests.iter().rev() {
            let input = test.stored_input().filter(|input| files::size(input) <= files::MAX_HELD_BYTES);
            inputs.extend(
                input.map(files::read).transpose()?.map(|input| (fingerprint(&input), test.name.clone())),
            );
        }
        Ok(Self {
            dir,
            patterns,
            is_numbered,
            tests: &problem.tests,
            inputs,
            taken: HashSet::new(),
            pending: Vec::new(),
            may_overwrite,
        })
    }

    /// The stored test that has this input.
    pub fn twin(&self, input: &[u8]) -> Option<&'a Test> {
        let name = self.inputs.get(&fingerprint(input))?;
        self.tests.iter().find(|test| test.name == *name)
    }

    pub fn add(&mut self, name: &Name, input: Vec<u8>, answer: Vec<u8>) -> Result<Saved> {
        if let Name::Exactly(name) | Name::Like(name) = name {
            self.paths(name)?;
        }
        let is_replacement = |twin: &String| {
            self.may_overwrite && matches!(name, Name::Exactly(name) | Name::Like(name) if name == twin)
        };
        if let Some(twin) = self.inputs.get(&fingerprint(&input)).filter(|twin| !is_replacement(twin)) {
            return Ok(Saved::Duplicate(twin.clone()));
        }
        let (name, paths) = self.place(name)?;
        self.inputs.insert(fingerprint(&input), name);
        self.taken.insert(paths[0].clone());
        self.pending.push((paths.clone(), [input, answer]));
        let [input_path, _] = paths;
        Ok(Saved::Added(input_path))
    }

    fn place(&self, name: &Name) -> Result<(String, [PathBuf; 2])> {
        let is_free = |name: &str, paths: &[PathBuf; 2]| {
            !self.taken.contains(&paths[0])
                && paths.iter().all(|path| path.symlink_metadata().is_err())
                && (self.is_numbered || self.tests.iter().all(|test| test.name != name))
        };
        let candidates: Box<dyn Iterator<Item = String>> = match name {
            Name::Exactly(name)
                if self.is_numbered
                    && name.parse::<u64>().is_err()
                    && !self.patterns[0].starts_with("{}.") =>
            {
                return Err(Diagnostic::new(format!(
                    "the tests here are numbered, like {}",
                    self.patterns[0].replace("{}", "1")
                ))
                .help("give --name a number, or leave it out"));
            }
            Name::Exactly(name) => {
                let paths = self.paths(name)?;
                if !self.may_overwrite && !is_free(name, &paths) {
                    return Err(Diagnostic::new(format!("a test named `{name}` exists already"))
                        .file(&paths[0])
                        .help("choose another --name, or replace it with --force"));
                }
                return Ok((name.clone(), paths));
            }
            _ if self.is_numbered => Box::new((1_u64..).map(|number| number.to_string())),
            Name::Like(name) => Box::new(
                [name.clone()].into_iter().chain((2_u64..).map(move |number| format!("{name}-{number}"))),
            ),
            Name::Numbered(prefix) => Box::new((1_u64..).map(move |number| format!("{prefix}-{number}"))),
        };
        let may_replace = |candidate: &str, paths: &[PathBuf; 2]| {
            self.may_overwrite
                && matches!(name, Name::Like(name) if name == candidate)
                && !self.taken.contains(&paths[0])
        };
        let mut placed = candidates.map(|candidate| self.paths(&candidate).map(|paths| (candidate, paths)));
        let found = placed.find(|placed| {
            placed.as_ref().map_or(true, |(name, paths)| is_free(name, paths) || may_replace(name, paths))
        });
        found.unwrap_or_else(|| Err(Diagnostic::new("no name is free for the test")))
    }

    fn paths(&self, name: &str) -> Result<[PathBuf; 2]> {
        let is_plain = !name.is_empty() && !name.ends_with('/') && !name.contains(char::is_control);
        let mut paths = self.patterns.map(|pattern| self.dir.join(pattern.replace("{}", name)));
        // A test that is replaced keeps its files' names, such as `1.out`, so that none is left stale.
        if let Some(old) = self.tests.iter().find(|test| test.name == name).filter(|_| !self.is_numbered) {
            for (path, data) in paths.iter_mut().zip([old.stored_input(), old.answer.as_ref()]) {
                if let Some(own) = data.and_then(Data::path).filter(|own| own.starts_with(self.dir)) {
                    own.clone_into(path);
                }
            }
        }
        // A folder on the way may be a link.
        let real = |path: &Path| path.ancestors().find_map(|above| above.canonicalize().ok());
        let stays_inside = |path: &PathBuf| {
            path.parent()
                .and_then(real)
                .zip(real(self.dir))
                .is_some_and(|(parent, dir)| parent.starts_with(dir))
        };
        if !is_plain
            || inner_path(name).is_none_or(|path| path.iter().any(is_litter))
            || !paths.iter().all(stays_inside)
        {
            let error = Diagnostic::new(format!(
                "the name `{name}` is hidden, or points outside the problem's tests"
            ));
            return Err(error.help("use a plain name, like `max-n` or `large/max-n`"));
        }
        Ok(paths)
    }

    pub fn commit(self) -> Result<()> {
        for ([input_path, answer_path], [input, answer]) in &self.pending {
            let (input, answer) =
                (PendingFile::new(input_path, input)?, PendingFile::new(answer_path, answer)?);
            let put = |file: PendingFile| if self.may_overwrite { file.replace() } else { file.create() };
            let was_there = answer_path.exists();
            put(answer)?;
            put(input).inspect_err(|_| {
                if !was_there {
                    let _ = std::fs::remove_file(answer_path);
                }
            })?;
        }
        Ok(())
    }
}
