//! All the problems that a workspace can name. A problem's files are read only when it is used.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::index::{Index, Listing, Names};
use super::nearby::{Beside, Surroundings};
use super::{Format, builtin, naming};
use crate::cache::{Cache, Entry, Key, digest};
use crate::config::Settings;
use crate::diagnostic::{Diagnostic, IoContext, Result, absolute, file_name, file_stem};
use crate::files::{archive, children, natural_order};
use crate::model::{Problem, TestStore, text};

/// The problem that a solution's path names.
pub struct PathMatch {
    pub problem: Arc<Problem>,
    pub by_number: bool,
    /// The file or folder whose name holds it.
    pub part: PathBuf,
}

pub struct Catalog<'a> {
    settings: &'a Settings,
    cache: &'a Cache,
    index: OnceCell<Index>,
    loaded: RefCell<HashMap<PathBuf, Result<Arc<Problem>>>>,
    surroundings: RefCell<HashMap<PathBuf, Surroundings>>,
    unpacked: RefCell<Vec<Entry>>,
}

impl<'a> Catalog<'a> {
    pub fn new(settings: &'a Settings, cache: &'a Cache) -> Self {
        Self {
            settings,
            cache,
            index: OnceCell::new(),
            loaded: RefCell::default(),
            surroundings: RefCell::default(),
            unpacked: RefCell::default(),
        }
    }

    /// Every problem that is not hidden by another of its name, in natural order.
    pub fn all(&self) -> Vec<&Listing> {
        let Index { listings, names, .. } = self.index();
        let is_hidden = |listing: &Listing| {
            names[&naming::key(&listing.id)]
                .iter()
                .any(|other| listings[*other].rank < listing.rank && listings[*other].id == listing.id)
        };
        let mut all: Vec<_> = listings.iter().filter(|listing| !is_hidden(listing)).collect();
        all.sort_by(|left, right| natural_order(&left.id, &right.id));
        all
    }

    /// By id, alias, folder or zip. A relative path starts from `base`.
    pub fn named(&self, name: &str, base: &Path) -> Result<Arc<Problem>> {
        let path = absolute(&base.join(name));
        let is_path = name.contains('/') || name.starts_with('.') || archive::is_archive(&path);
        if is_path && path.exists() {
            return self.at(&path);
        }
        let (index, name) = (self.index(), text::composed(name));
        let lookup =
            |names: &Names| Some(index.best(names.get(&naming::key(&name))?, |listing| listing.id == name));
        let found = lookup(&index.names).or_else(|| lookup(index.all_names())).unwrap_or_default();
        match found.iter().map(|number| &index.listings[*number]).collect::<Vec<_>>()[..] {
            [only] if only.place.is_some() || Format::of(&path).is_none() => self.load(only),
            [_, _, ..] => Err(index.ambiguity(&name, &found)),
            _ if path.exists() && !name.is_empty() => self.at(&path),
            _ => Err(Diagnostic::new(format!("unknown problem `{name}`"))
                .suggest(&name, self.all().iter().map(|listing| listing.id.as_str()))),
        }
    }

    /// The problem folders in a folder such as a contest's, in order of name.
    pub fn problems_in(&self, dir: &Path) -> Vec<PathBuf> {
        let mut found: Vec<PathBuf> =
            super::search::problems_below(dir).into_iter().map(|(dir, _)| dir).collect();
        found.sort();
        found
    }

    pub fn knows(&self, name: &str) -> bool {
        self.index().names.contains_key(&naming::key(name))
    }

    /// The problem that the nearest part of the solution's path names.
    pub fn for_path(&self, solution: &Path) -> Result<Option<PathMatch>> {
        let Settings { root, has_file, .. } = self.settings;
        // Without a judge.toml, the current folder may itself be the problem's.
        let is_inside = |part: &&Path| {
            !root.starts_with(part) || (!has_file && part == root && solution.starts_with(root))
        };
        let parts: Vec<&Path> = solution.ancestors().take_while(is_inside).collect();
        let index = self.index();
        let found = match index.match_parts(&index.names, &parts)? {
            None if !index.unread.is_empty() => index.match_parts(index.all_names(), &parts)?,
            found => found,
        };
        found
            .map(|(number, by_number, part)| {
                Ok(PathMatch { problem: self.load(&index.listings[number])?, by_number, part })
            })
            .transpose()
    }

    /// The tests that another tool left beside the solution.
    pub fn beside(&self, solution: &Path) -> Result<Beside> {
        let dir = solution.parent().unwrap_or(solution);
        let mut known = self.surroundings.borrow_mut();
        known
            .entry(dir.to_owned())
            .or_insert_with(|| Surroundings::look(dir, &self.settings.languages))
            .tests_for(solution)
    }

    /// In a problem's folder that has no `tests/`, a solution also gets the tests that are named after it.
    pub fn for_solution(&self, problem: Arc<Problem>, solution: &Path) -> Result<Arc<Problem>> {
        let dir = &problem.dir;
        if solution.parent() != Some(dir)
            || dir.join("tests").exists()
            || Format::of(dir) != Some(Format::Native)
        {
            return Ok(problem);
        }
        let Beside::Tests(beside) = self.beside(solution)? else { return Ok(problem) };
        let mut problem = Problem::clone(&problem);
        problem.take_tests(*beside);
        Ok(Arc::new(problem))
    }

    pub fn has_library(&self) -> bool {
        self.index().listings.iter().any(Listing::is_from_library)
    }

    pub fn load(&self, listing: &Listing) -> Result<Arc<Problem>> {
        match &listing.place {
            Some((dir, format)) => self.once(dir, || format.read(dir, self.settings)),
            None => self.once(Path::new(&listing.id), || {
                let mut problem = Format::Native.read(
                    &self.hold(builtin::unpack(&listing.id, self.cache)?).join(&listing.id),
                    self.settings,
                )?;
                problem.store = TestStore::ReadOnly(
                    "it is built in; `judge init` writes a copy that you can edit".into(),
                );
                Ok(problem)
            }),
        }
    }

    /// The problem in a folder or a zip, or the tests beside a solution.
    pub fn at(&self, path: &Path) -> Result<Arc<Problem>> {
        self.once(path, || {
            if archive::is_archive(path) && path.is_file() {
                return self.read_archive(path);
            }
            let beside = match Format::of(path) {
                Some(format) => return format.read(path, self.settings),
                None if path.is_dir() => super::nearby::plain_folder(path)?,
                None => match self.beside(path)? {
                    Beside::Tests(problem) => Some(*problem),
                    Beside::Nothing => None,
                    Beside::Others(error) | Beside::Unclear(error) => return Err(error),
                },
            };
            beside.ok_or_else(|| {
                Diagnostic::new("this is not a problem, and has no tests")
                    .file(path)
                    .help("a problem folder holds problem.toml, statement.md, tests/ or reference.*")
            })
        })
    }

    fn read_archive(&self, path: &Path) -> Result<Problem> {
        let key = Key::new("zip").with(File::open(path).and_then(digest).cannot("read", path)?);
        let root = self.hold(
            self.cache.get_or_make(&key, |into| archive::unpack(path, into, archive::MAX_PACKAGE_BYTES))?,
        );
        let dir = match &children(&root)[..] {
            [only] if Format::of(&root).is_none() => only.clone(),
            _ => root.clone(),
        };
        let format = Format::of(&dir).ok_or_else(|| {
            Diagnostic::new("this zip holds no problem.yaml, problem.xml or problem.toml").file(path)
        })?;
        let mut problem = format.read(&dir, self.settings)?;
        if problem.id == file_name(&root) {
            problem.id = file_stem(path);
        }
        problem.store = TestStore::ReadOnly("it is in a zip; unpack it first".into());
        Ok(problem)
    }

    fn hold(&self, entry: Entry) -> PathBuf {
        let files = entry.files();
        self.unpacked.borrow_mut().push(entry);
        files
    }

    fn once(&self, key: &Path, read: impl FnOnce() -> Result<Problem>) -> Result<Arc<Problem>> {
        if let Some(known) = self.loaded.borrow().get(key) {
            return known.clone();
        }
        let problem = read().map(|problem| Arc::new(Problem { id: text::visible(&problem.id), ..problem }));
        self.loaded.borrow_mut().insert(key.to_owned(), problem.clone());
        problem
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::build(&self.settings.problems, &self.settings.own_problems()))
    }
}
