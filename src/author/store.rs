//! Writes new tests into a problem: input and answer together, and never over anything unasked.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Result};
use crate::files::{self, PendingFile, archive::inner_path, is_litter};
use crate::model::{Data, Naming, Problem, Test, TestStore, text};

pub enum Name {
    /// The user's own choice, which is used or refused.
    Exactly(String),
    /// Gets a number if it is taken.
    Like(String),
    /// `PREFIX-1`, or the first number that is free.
    Numbered(&'static str),
}

pub enum Saved {
    Added {
        name: String,
        path: PathBuf,
        is_answer_empty: bool,
    },
    /// The answer file of the test that has this input already.
    Answered(PathBuf),
    /// The test that has this input already.
    Duplicate(String),
}

/// Holds new tests back until [`Store::commit`], so that one bad test among many adds none.
pub struct Store<'a> {
    problem: &'a Problem,
    dir: &'a Path,
    patterns: [&'a str; 2],
    naming: Naming,
    stored: HashMap<&'a str, &'a Test>,
    /// The names of the tests that have each input.
    inputs: HashMap<blake3::Hash, Vec<String>>,

    taken: HashSet<PathBuf>,
    /// Each test's files, the answer first.
    pending: Vec<Vec<(PathBuf, Vec<u8>)>>,
    may_overwrite: bool,
}

/// The same for inputs that differ only in how they were saved or pasted.
pub fn fingerprint(input: &[u8]) -> blake3::Hash {
    blake3::hash(&files::tidy(input))
}

impl<'a> Store<'a> {
    pub fn open(problem: &'a Problem, may_overwrite: bool) -> Result<Self> {
        let (dir, patterns, naming) = match &problem.store {
            TestStore::Files { dir, input, answer, naming } => (dir, [input.as_str(), answer], *naming),
            TestStore::ReadOnly(help) => {
                return Err(Diagnostic::new(format!("tests cannot be added to `{}`", problem.id)).help(help));
            }
        };
        let mut inputs: HashMap<_, Vec<String>> = HashMap::new();
        for test in &problem.tests {
            if let Some(input) =
                test.stored_input().filter(|input| files::size(input) <= files::MAX_HELD_BYTES)
            {
                inputs.entry(fingerprint(&files::read(input)?)).or_default().push(test.name.clone());
            }
        }
        let stored = problem.tests.iter().map(|test| (test.name.as_str(), test)).collect();
        let (taken, pending) = Default::default();
        Ok(Self { problem, dir, patterns, naming, stored, inputs, taken, pending, may_overwrite })
    }

    pub fn dir(&self) -> &Path {
        self.dir
    }

    /// The name that the test has if it is free, or the start of it.
    pub fn wanted(&self, name: &Name) -> String {
        let name = match name {
            Name::Exactly(name) | Name::Like(name) => name.as_str(),
            Name::Numbered(prefix) => prefix,
        };
        match self.naming {
            Naming::Within(folders) if !folders.iter().any(|folder| name.starts_with(folder)) => {
                [folders[0], name].concat()
            }
            _ => name.to_owned(),
        }
    }

    /// Call it for every new test before adding any: nothing is a duplicate of a test that is about to go.
    pub fn expect(&mut self, name: &Name) {
        let wanted = self.wanted(name);
        let old = self.stored.get(wanted.as_str()).filter(|_| self.may_replace(name, &wanted));
        if let Some(Ok(input)) = old.and_then(|old| old.stored_input()).map(files::read) {
            self.inputs.entry(fingerprint(&input)).or_default().retain(|other| *other != wanted);
        }
    }

    /// The name of a test that has this input. Groups with points often repeat each other's tests.
    fn twin_name(&self, name: &Name, input: &[u8]) -> Option<&String> {
        let group = self.problem.group_of(&self.wanted(name));
        self.inputs
            .get(&fingerprint(input))?
            .iter()
            .find(|twin| group.is_none() || self.problem.group_of(twin) == group)
    }

    /// The stored test that has this input.
    pub fn twin(&self, name: &Name, input: &[u8]) -> Option<&'a Test> {
        self.stored.get(self.twin_name(name, input)?.as_str()).copied()
    }

    fn own_file(&self, data: Option<&'a Data>) -> Option<&'a Path> {
        data?.path().filter(|path| path.starts_with(self.dir))
    }

    /// `None` when the answer is in no file of ours.
    pub fn replace_answer(&mut self, test: &'a Test, answer: Vec<u8>) -> Option<Saved> {
        let path = self.own_file(test.answer.as_ref()).filter(|_| self.may_overwrite)?.to_owned();
        self.pending.push(vec![(path.clone(), answer)]);
        Some(Saved::Answered(path))
    }

    pub fn add(&mut self, name: &Name, input: Vec<u8>, answer: Vec<u8>) -> Result<Saved> {
        if let Name::Exactly(name) | Name::Like(name) = name {
            self.paths(name)?;
        }
        if let Some(twin) = self.twin_name(name, &input) {
            return Ok(Saved::Duplicate(twin.clone()));
        }
        let (name, [path, answer_path]) = self.place(name)?;
        self.inputs.entry(fingerprint(&input)).or_default().push(name.clone());
        self.taken.insert(path.clone());
        let is_answer_empty = answer.trim_ascii().is_empty();
        self.pending.push(vec![(answer_path, answer), (path.clone(), input)]);
        Ok(Saved::Added { name: text::visible(name), path, is_answer_empty })
    }

    fn may_replace(&self, name: &Name, test: &str) -> bool {
        self.may_overwrite && !matches!(name, Name::Numbered(_)) && self.wanted(name) == test
    }

    fn place(&self, name: &Name) -> Result<(String, [PathBuf; 2])> {
        let (wanted, is_numbered) = (self.wanted(name), self.naming == Naming::Numbered);
        let numbered = |start: u64| (start..).map(|number| format!("{wanted}-{number}"));
        let candidates: Box<dyn Iterator<Item = String>> = match name {
            Name::Exactly(_)
                if is_numbered && wanted.parse::<u64>().is_err() && !self.patterns[0].starts_with("{}.") =>
            {
                let example = self.patterns[0].replace("{}", "1");
                return Err(Diagnostic::new(format!("the tests here are numbered, like {example}"))
                    .help("give --name a number, or leave it out"));
            }
            Name::Exactly(_) => Box::new([wanted.clone()].into_iter()),
            _ if is_numbered => Box::new((1_u64..).map(|number| number.to_string())),
            Name::Like(_) => Box::new([wanted.clone()].into_iter().chain(numbered(2))),
            Name::Numbered(_) => Box::new(numbered(1)),
        };
        for candidate in candidates {
            let paths = self.paths(&candidate)?;
            let is_free = paths.iter().all(|path| path.symlink_metadata().is_err())
                && (is_numbered || !self.stored.contains_key(candidate.as_str()));
            if !self.taken.contains(&paths[0]) && (is_free || self.may_replace(name, &candidate)) {
                return Ok((candidate, paths));
            }
        }
        let error =
            Diagnostic::new(format!("a test named `{wanted}` exists already")).file(&self.paths(&wanted)?[0]);
        Err(error.help("choose another --name, or replace it with --force"))
    }

    fn paths(&self, name: &str) -> Result<[PathBuf; 2]> {
        let is_plain = !name.is_empty() && !name.ends_with('/') && !name.contains(char::is_control);
        let mut paths = self.patterns.map(|pattern| self.dir.join(pattern.replace("{}", name)));
        // A test that is replaced keeps its files' names, such as `1.out`, so that none is left stale.
        if let Some(old) = self.stored.get(name).filter(|_| self.naming != Naming::Numbered) {
            for (path, data) in paths.iter_mut().zip([old.stored_input(), old.answer.as_ref()]) {
                if let Some(own) = self.own_file(data) {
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
        for files in &self.pending {
            let written = files.iter().map(|(path, contents)| PendingFile::new(path, contents));
            let (written, answer_path) = (written.collect::<Result<Vec<_>>>()?, &files[0].0);
            let was_there = answer_path.exists();
            for (position, file) in written.into_iter().enumerate() {
                let put = if self.may_overwrite { file.replace() } else { file.create() };
                if put.is_err() && position > 0 && !was_there {
                    let _ = std::fs::remove_file(answer_path);
                }
                put?;
            }
        }
        Ok(())
    }
}
