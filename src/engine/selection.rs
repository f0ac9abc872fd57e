//! Finds the solutions that the user means, and the problem that each is for.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Context, Entry, Observer, OnlyProgress, Options, StopAt, inputs_of, judge};
use crate::build::{MAX_SOURCE_BYTES, language_of};
use crate::config::Settings;
use crate::diagnostic::{Diagnostic, Result, file_name, file_stem, shown};
use crate::files::{archive, files_below, natural_order, read_text};
use crate::layout::{Beside, Catalog, Directives, Format, is_site_name, is_tool_name, names_baekjoon};
use crate::model::{Expectation, Problem, Solution, Source, Test, Verdict, text};

/// Folders that hold other people's code, or what a build made.
const NEVER_SEARCHED: &[&str] = &["target", "node_modules", "venv", "third_party"];

/// Files that only hold a project together.
const NEVER_SOLUTIONS: &[&str] = &["__init__.py", "module-info.java", "package-info.java"];

/// A solution before its problem is known.
pub struct Selected {
    pub path: PathBuf,
    /// The user named this very file.
    pub is_named: bool,
    /// The folder in which it was found.
    top: Option<PathBuf>,
    /// A package says what its own submissions are for.
    packaged: Option<Entry>,
}

pub enum Choice {
    Certain(Entry),
    /// A number in its path names one problem, and these tests lie beside it too.
    Both(Entry, Box<Problem>),
    Unmatched(Diagnostic),
}

pub struct Selector<'a> {
    pub settings: &'a Settings,
    pub catalog: &'a Catalog<'a>,
    pub problem: Option<Arc<Problem>>,
    pub language: Option<String>,
    /// Ignore `judge: expect` comments.
    pub strict: bool,
}

impl Selected {
    pub fn named(path: PathBuf) -> Self {
        Self { path, is_named: true, top: None, packaged: None }
    }
}

impl Selector<'_> {
    /// The solutions in these files and folders, each once.
    pub fn find(&self, paths: &[PathBuf]) -> Result<Vec<Selected>> {
        let mut found = Vec::new();
        for path in paths {
            if !path.exists() {
                let siblings: Vec<String> = path
                    .parent()
                    .map(crate::files::children)
                    .unwrap_or_default()
                    .iter()
                    .map(|path| file_name(path))
                    .collect();
                return Err(Diagnostic::new("there is no such file or folder")
                    .file(path)
                    .suggest(&file_name(path), siblings.iter().map(String::as_str)));
            }
            match self.package_around(path) {
                Some(package) => found.extend(self.submissions(path, package)),
                None if path.is_dir() => found.extend(self.search(path)?),
                None => found.push(Selected::named(path.clone())),
            }
        }
        let mut seen = HashSet::new();
        found.retain(|selected| seen.insert(selected.path.clone()));
        Ok(found)
    }

    /// The package or zip that the path is, or lies in.
    fn package_around<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        let is_package =
            |dir: &&Path| matches!(Format::declared_in(dir), Some(Format::Icpc | Format::Polygon));
        if archive::is_archive(path) {
            Some(path)
        } else {
            path.ancestors().find(is_package).filter(|_| self.problem.is_none())
        }
    }

    /// The package's own submissions at or below the path; or else the path, as one more solution to it.
    fn submissions(&self, path: &Path, package: &Path) -> Vec<Selected> {
        // A broken package is reported when its turn comes, and does not stop the others.
        let Ok(package) = &self.catalog.at(package) else { return vec![Selected::named(path.to_owned())] };
        let is_meant = |solution: &&Solution| {
            archive::is_archive(path)
                || solution.source.path.starts_with(path)
                || path.starts_with(&solution.source.path)
        };
        let selected = package.submissions.iter().filter(is_meant).map(|solution| {
            let expectation =
                if self.strict { Expectation::accepted() } else { solution.expectation.clone() };
            let mut entry = Entry::new(Solution { expectation, ..solution.clone() }, package);
            if let Some(inner) =
                solution.source.path.strip_prefix(&package.dir).ok().filter(|_| archive::is_archive(path))
            {
                entry.path = shown(&path.join(inner));
            }
            Selected {
                path: solution.source.path.clone(),
                is_named: solution.source.path == path,
                top: None,
                packaged: Some(entry),
            }
        });
        let mut selected: Vec<Selected> = selected.collect();
        if selected.is_empty() && path.is_file() && !archive::is_archive(path) {
            selected.push(Selected::named(path.to_owned()));
        }
        selected
    }

    fn search(&self, top: &Path) -> Result<Vec<Selected>> {
        let settings = self.settings;
        let mut packages = Vec::new();
        let mut files = files_below(top, |dir| {
            let is_library = (settings.problems.iter().any(|root| root == dir)
                && dir.join("testcase").is_dir())
                || settings.include.iter().any(|root| root == dir);
            let is_wanted = !is_library
                && !settings.excludes(dir)
                && !NEVER_SEARCHED.iter().any(|name| dir.ends_with(name));
            match Format::declared_in(dir).filter(|_| is_wanted) {
                Some(Format::Icpc | Format::Polygon) => packages.push(dir.to_owned()),
                Some(Format::Library) => {}
                Some(Format::Native) | None => return is_wanted,
            }
            false
        })?;
        files.retain(|file| {
            let is_tool = || is_tool_name(&file_stem(file)) && file.parent().and_then(Format::of).is_some();
            let is_cargos = || {
                (file.ends_with("src/lib.rs") || file.ends_with("build.rs"))
                    && file.ancestors().take(3).any(|dir| dir.join("Cargo.toml").is_file())
            };
            settings.languages.of_file(file).is_some_and(|language| !language.hidden)
                && !settings.excludes(file)
                && settings.template.as_ref() != Some(file)
                && !NEVER_SOLUTIONS.iter().any(|name| file.ends_with(name))
                && !is_tool()
                && !is_cargos()
        });
        let included = self.included_by_others(&files);
        let files = files.into_iter().filter(|file| !included.contains(file));
        let mut found: Vec<Selected> = files
            .map(|path| Selected { path, is_named: false, top: Some(top.to_owned()), packaged: None })
            .collect();
        found.extend(packages.iter().flat_map(|package| self.submissions(package, package)));
        found.sort_by(|left, right| {
            natural_order(&left.path.to_string_lossy(), &right.path.to_string_lossy())
        });
        Ok(found)
    }

    fn included_by_others(&self, files: &[PathBuf]) -> HashSet<PathBuf> {
        let inputs: HashMap<&PathBuf, _> =
            files.iter().map(|file| (file, inputs_of(&Source::new(file), self.settings))).collect();
        // Two files that include each other must not both vanish.
        let is_mutual =
            |file: &PathBuf, input: &PathBuf| inputs.get(input).is_some_and(|theirs| theirs.contains(file));
        inputs
            .iter()
            .flat_map(|(file, own)| own.iter().filter(|input| !is_mutual(file, input)))
            .cloned()
            .collect()
    }

    pub fn choose(&self, selected: &Selected) -> Result<Choice> {
        if let Some(entry) = &selected.packaged {
            return Ok(Choice::Certain(entry.clone()));
        }
        let path = &selected.path;
        // Reports the fault of a broken package, before its folder is mistaken for a source file.
        self.package_around(path).map(|package| self.catalog.at(package)).transpose()?;
        let directives = Directives::parse(&read_text(path, MAX_SOURCE_BYTES)?, path, self.strict)?;
        let source = Source { language: self.language.clone().or(directives.language), ..Source::new(path) };
        language_of(&source, &self.settings.languages)?;
        let solution = Solution {
            source,
            expectation: Expectation::of(directives.expect.as_deref().unwrap_or(&[Verdict::Ac])),
        };
        self.choose_for(selected, solution, directives.problem.as_deref())
    }

    /// `commented` is the problem that a comment in the solution names.
    pub fn choose_for(
        &self,
        selected: &Selected,
        solution: Solution,
        commented: Option<&str>,
    ) -> Result<Choice> {
        let path = &selected.path;
        let package = self.package_around(path).map(|package| self.catalog.at(package)).transpose()?;
        let entry = |problem: &Arc<Problem>, part| Entry {
            author: self.author(selected, part),
            ..Entry::new(solution.clone(), problem)
        };
        let stated = match (&self.problem, commented) {
            (None, Some(name)) => Some(
                self.catalog
                    .named(name, path.parent().unwrap_or(path))
                    .map_err(|error| error.within(path))?,
            ),
            (flag, _) => flag.clone().or(package),
        };
        if let Some(problem) = stated {
            return Ok(Choice::Certain(entry(&problem, None)));
        }
        if let Some(found) = self.catalog.for_path(path)? {
            let entry = entry(&found.problem, Some(&found.part));
            let may_be_another = found.by_number && !path.starts_with(&found.problem.dir);
            return Ok(match may_be_another.then(|| self.catalog.beside(path)).transpose()? {
                Some(Beside::Tests(beside)) if beside.tests.iter().any(|test| test.answer.is_some()) => {
                    Choice::Both(entry, beside)
                }
                _ => Choice::Certain(entry),
            });
        }
        if let Some(dir) = path
            .ancestors()
            .skip(1)
            .take(3)
            .find(|dir| Format::declared_in(dir).is_some())
            .or_else(|| path.parent().filter(|dir| Format::has_own_programs(dir)))
        {
            return Ok(Choice::Certain(entry(&self.catalog.at(dir)?, None)));
        }
        let unmatched = |reason: &str| {
            let known = text::listed(self.catalog.all().iter().map(|listing| &listing.id), 6);
            let help =
                format!("name one with `-p PROBLEM` or a comment `judge: problem NAME`; there are {known}");
            Choice::Unmatched(
                Diagnostic::new(format!("no problem matches: its path names none, and {reason}"))
                    .file(path)
                    .help(help),
            )
        };
        Ok(match self.catalog.beside(path)? {
            Beside::Tests(problem) => Choice::Certain(with_tests_beside(entry(&Arc::new(*problem), None))),
            Beside::Nothing => unmatched("no tests lie beside it"),
            Beside::Unclear(error) => Choice::Unmatched(error),
        })
    }

    /// The first folder below the top, unless that names the problem or a site.
    fn author(&self, selected: &Selected, naming_part: Option<&Path>) -> Option<String> {
        let top = self
            .settings
            .solutions
            .iter()
            .find(|top| selected.path.starts_with(top))
            .or(selected.top.as_ref())?;
        let folder = selected.path.ancestors().skip(1).find(|dir| dir.parent() == Some(top))?;
        let name = file_name(folder);
        let names_problem = || naming_part == Some(folder) || self.catalog.knows(&name);
        (!is_site_name(&name) && !names_problem()).then(|| text::visible(&name))
    }
}

fn with_tests_beside(mut entry: Entry) -> Entry {
    entry.notes.push(format!(
        "found {} in {}",
        text::counted(entry.problem.tests.len(), "test"),
        shown(&entry.problem.dir)
    ));
    entry
}

impl Choice {
    pub fn entry(&self) -> Option<&Entry> {
        match self {
            Self::Certain(entry) | Self::Both(entry, _) => Some(entry),
            Self::Unmatched(_) => None,
        }
    }
    /// Tests beside the solution join the numbered problem's, unless its reference fails them: then the
    /// number meant something else, or, in a path that names Baekjoon, those tests are wrong.
    pub fn settle(self, context: &Context<'_>, observer: &mut dyn Observer) -> Result<Entry> {
        let (mut entry, mut beside) = match self {
            Self::Certain(entry) => return Ok(entry),
            Self::Unmatched(error) => return Err(error),
            Self::Both(entry, beside) => (entry, *beside),
        };
        let renamed = |test: &Test| Test { name: format!("beside/{}", test.name), ..test.clone() };
        let added: Vec<Test> =
            beside.tests.iter().filter(|test| test.answer.is_some()).map(renamed).collect();
        let mut both = Problem::clone(&entry.problem);
        both.secrets.extend(beside.secrets.clone());
        if let Some(reference) = both.reference.clone() {
            let probe = Arc::new(Problem { tests: added.clone(), scoring: None, ..both.clone() });
            let probe =
                Entry::new(Solution { source: reference, expectation: Expectation::accepted() }, &probe);
            let options = Options { stop_at: StopAt::AnyFailure, ..Options::default() };
            let is_surely_baekjoon = entry
                .solution
                .source
                .path
                .iter()
                .any(|part| names_baekjoon(&text::composed(&part.to_string_lossy())));
            let judged = judge(context, &options, &[probe], &mut OnlyProgress(observer)).pop();
            if judged.is_some_and(|judged| {
                judged.is_ok_and(|result| result.verdict.is_failure() && result.verdict != Verdict::Ce)
            }) {
                if is_surely_baekjoon {
                    entry.notes.push(format!(
                        "the tests in {} were not used, because the reference fails them",
                        shown(&beside.dir)
                    ));
                    return Ok(entry);
                }
                entry.notes.push(format!("the reference of problem {} fails the tests beside it, so that number was taken to mean something else", both.id));
                beside.id = file_name(&entry.solution.source.path);
                return Ok(with_tests_beside(Entry { problem: Arc::new(beside), ..entry }));
            }
        }
        entry.notes.push(format!(
            "found {} more in {}",
            text::counted(added.len(), "test"),
            shown(&beside.dir)
        ));
        both.tests.splice(..0, added);
        Ok(Entry { problem: Arc::new(both), ..entry })
    }
}
