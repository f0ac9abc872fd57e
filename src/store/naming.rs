//! Finds a free name for a new test, and the paths of its files.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::config::Languages;
use crate::diagnostic::{Diagnostic, Result, real_path};
use crate::files::{archive::inner_path, is_litter};
use crate::formats::nearby::would_join;
use crate::model::{Data, Naming, Problem, Test, TestFolder};

#[derive(Clone)]
pub enum Name {
    /// The user's own choice, which is used or refused.
    Exactly(String),
    /// Gets a number if it is taken.
    Like(String),
    /// `PREFIX-1`, or the first number that is free.
    Numbered(String),
}

pub struct Place {
    pub name: String,
    pub input: PathBuf,
    pub answer: PathBuf,
}

pub struct Namer<'a> {
    pub dir: &'a Path,
    pub stored: HashMap<&'a str, &'a Test>,
    problem: &'a Problem,
    languages: &'a Languages,
    /// Of the input and of the answer.
    patterns: [&'a str; 2],
    naming: Naming,
    /// The inputs of the tests that have been placed so far.
    taken: HashSet<PathBuf>,
    may_overwrite: bool,
}

impl<'a> Namer<'a> {
    pub fn new(problem: &'a Problem, languages: &'a Languages, may_overwrite: bool) -> Result<Self> {
        match &problem.test_folder {
            TestFolder::Files { dir, input, answer, naming } => Ok(Self {
                problem,
                languages,
                dir,
                stored: problem.tests.iter().map(|test| (test.name.as_str(), test)).collect(),
                patterns: [input, answer],
                naming: *naming,
                taken: HashSet::new(),
                may_overwrite,
            }),
            TestFolder::ReadOnly(help) => {
                Err(Diagnostic::new(format!("tests cannot be added to `{}`", problem.id)).help(help))
            }
        }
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
            // Where solutions share a folder, a test whose name starts with a general word is anyone's.
            Naming::Free | Naming::Numbered if self.takes_any_name() && !self.would_run(name) => {
                format!("case-{name}")
            }
            _ => name.to_owned(),
        }
    }

    fn takes_any_name(&self) -> bool {
        self.patterns[0].starts_with("{}.")
    }

    fn would_run(&self, name: &str) -> bool {
        let [input, answer] = self.patterns.map(|pattern| self.dir.join(pattern.replace("{}", name)));
        inner_path(name).is_none() || would_join(self.problem, [&input, &answer], self.languages)
    }

    /// Whether a new test of this name takes the place of the stored `test`.
    pub fn replaces(&self, name: &Name, test: &str) -> bool {
        self.may_overwrite && !matches!(name, Name::Numbered(_)) && self.wanted(name) == test
    }

    /// The stored test that a new one would replace only because its file has the same name.
    pub fn namesake(&self, name: &Name) -> Option<String> {
        let wanted = self.wanted(name);
        (matches!(name, Name::Like(_)) && self.stored.contains_key(wanted.as_str())).then_some(wanted)
    }

    /// Where the answer of a stored test that has none belongs.
    pub fn missing_answer_of(&self, test: &Test) -> Result<PathBuf> {
        let place = self.place_of(&test.name)?;
        if self.own_file(test.stored_input()) != Some(&place.input) {
            let message = format!("the test {} has this input already, but no answer", test.name);
            return Err(Diagnostic::new(message).help("save the answer beside its input"));
        }
        Ok(place.answer)
    }

    /// The data's file, if it lies in the folder that new tests go to.
    pub fn own_file(&self, data: Option<&'a Data>) -> Option<&'a Path> {
        data?.path().filter(|path| path.starts_with(self.dir))
    }

    pub fn check(&self, name: &Name) -> Result<()> {
        match name {
            Name::Exactly(name) | Name::Like(name) => self.place_of(name).map(drop),
            Name::Numbered(_) => Ok(()),
        }
    }

    pub fn take_place(&mut self, name: &Name) -> Result<Place> {
        for candidate in self.candidates(name)? {
            let place = self.place_of(&candidate)?;
            let has_files = [&place.input, &place.answer].iter().any(|path| path.symlink_metadata().is_ok());
            let is_named_already =
                self.naming != Naming::Numbered && self.stored.contains_key(candidate.as_str());
            let is_usable = !(has_files || is_named_already) || self.replaces(name, &candidate);
            if is_usable && !self.would_run(&candidate) {
                let message = format!(
                    "a test named `{candidate}` would be taken for another solution's, and never run"
                );
                return Err(Diagnostic::new(message)
                    .file(&place.input)
                    .help("choose another --name, such as a small number"));
            }
            if is_usable && self.taken.insert(place.input.clone()) {
                return Ok(place);
            }
        }
        let wanted = self.wanted(name);
        let error = Diagnostic::new(format!("a test named `{wanted}` exists already"))
            .file(&self.place_of(&wanted)?.input);
        Err(error.help("choose another --name, or replace it with --force"))
    }

    fn candidates(&self, name: &Name) -> Result<Box<dyn Iterator<Item = String>>> {
        let (wanted, is_numbered) = (self.wanted(name), self.naming == Naming::Numbered);
        let numbered = |prefix: String, start: u64| (start..).map(move |number| format!("{prefix}{number}"));
        Ok(match name {
            Name::Exactly(_) if is_numbered && wanted.parse::<u64>().is_err() && !self.takes_any_name() => {
                let example = self.patterns[0].replace("{}", "1");
                return Err(Diagnostic::new(format!("the tests here are numbered, like {example}"))
                    .help("give --name a number, or leave it out"));
            }
            Name::Exactly(_) => Box::new([wanted].into_iter()),
            _ if is_numbered => Box::new(numbered(String::new(), 1)),
            Name::Like(_) => Box::new([wanted.clone()].into_iter().chain(numbered(wanted + "-", 2))),
            Name::Numbered(_) => Box::new(numbered(wanted + "-", 1)),
        })
    }

    fn place_of(&self, name: &str) -> Result<Place> {
        let [mut input, mut answer] = self.patterns.map(|pattern| self.dir.join(pattern.replace("{}", name)));
        // A test that is replaced keeps its files' names, such as `1.out`, so that none is left stale.
        if self.naming != Naming::Numbered
            && let Some(old) = self.stored.get(name)
        {
            input = self.own_file(old.stored_input()).map_or(input, Path::to_owned);
            answer = self.own_file(old.answer.as_ref()).map_or(answer, Path::to_owned);
        }
        let is_plain = !name.is_empty() && !name.ends_with('/') && !name.contains(char::is_control);
        let is_visible = inner_path(name).is_some_and(|path| !path.iter().any(is_litter));
        if !is_plain || !is_visible || !self.holds(&input) || !self.holds(&answer) {
            let error = Diagnostic::new(format!(
                "the name `{name}` is hidden, or points outside the problem's tests"
            ));
            return Err(error.help("use a plain name, like `max-n` or `large/max-n`"));
        }
        Ok(Place { name: name.to_owned(), input, answer })
    }

    /// Goes by real paths, because a folder on the way may be a link.
    fn holds(&self, file: &Path) -> bool {
        let real = |path: &Path| path.ancestors().find_map(|above| real_path(above).ok());
        file.parent().and_then(real).zip(real(self.dir)).is_some_and(|(parent, dir)| parent.starts_with(dir))
    }
}
