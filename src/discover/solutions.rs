//! Finds the solutions in files, folders and packages.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::{Finder, Match, Submission};
use crate::diagnostic::{Diagnostic, Result, file_name, file_stem, lower_extension, shown};
use crate::files::{archive, children, natural_order, readable_below};
use crate::formats::{Format, is_library_repository, is_tool_name};
use crate::model::{Expectation, RunError, Solution, Source, text};
use crate::toolchain::inputs_of;

/// Folders that hold other people's code, or what a build made.
const NEVER_SEARCHED: &[&str] = &["target", "node_modules", "venv", "third_party"];

/// Files that only hold a project together.
const NEVER_SOLUTIONS: &[&str] = &["__init__.py", "module-info.java", "package-info.java"];

/// The extensions of languages that contest sites take and that are not built in.
#[rustfmt::skip]
const OTHER_LANGUAGES: &[&str] = &["cs", "swift", "rb", "ts", "php", "scala", "hs", "ml", "pas", "lua", "nim", "zig", "dart", "fs", "jl"];

/// A solution before its problem is known.
pub struct Candidate {
    pub path: PathBuf,
    /// The user named this very file.
    pub is_named: bool,
    /// The folder in which it was found.
    pub(super) top: Option<PathBuf>,
    /// A package says what its own submissions are for.
    pub(super) packaged: Option<Submission>,
}

impl Candidate {
    pub fn named(path: PathBuf) -> Self {
        Self { path, is_named: true, top: None, packaged: None }
    }
}

#[derive(Default)]
pub struct Found {
    pub solutions: Vec<Candidate>,
    /// Name the files that look like solutions, and were passed over.
    pub warnings: Vec<String>,
    /// What could not be read, and may hide solutions.
    pub errors: Vec<RunError>,
}

impl Finder<'_> {
    /// The solutions in these files and folders, each once.
    pub fn find(&self, paths: &[PathBuf]) -> Result<Found> {
        let mut found = Found::default();
        for path in paths {
            if !path.exists() {
                let siblings: Vec<String> = path
                    .parent()
                    .map(children)
                    .unwrap_or_default()
                    .iter()
                    .map(|path| file_name(path))
                    .collect();
                return Err(Diagnostic::new("there is no such file or folder")
                    .file(path)
                    .suggest(&file_name(path), siblings.iter().map(String::as_str)));
            }
            match self.package_around(path) {
                Some(package) => found.solutions.extend(self.submissions(path, package)),
                None if path.is_dir() => self.search(path, &mut found),
                None => found.solutions.push(Candidate::named(path.clone())),
            }
        }
        let mut seen = HashSet::new();
        found.solutions.retain(|candidate| seen.insert(candidate.path.clone()));
        Ok(found)
    }

    /// The package or zip that the path is, or lies in.
    pub(super) fn package_around<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        if archive::is_archive(path) {
            return Some(path);
        }
        if self.problem.is_some() {
            return None;
        }
        path.ancestors().find(|dir| Format::declared_in(dir).is_some_and(Format::is_package))
    }

    /// The package's own submissions at or below the path; or else the path, as one more solution to it.
    fn submissions(&self, path: &Path, package: &Path) -> Vec<Candidate> {
        // A broken package is reported when its turn comes, and does not stop the others.
        let Ok(package) = &self.catalog.at(package) else { return vec![Candidate::named(path.to_owned())] };
        let is_meant = |solution: &&Solution| {
            archive::is_archive(path)
                || solution.source.path.starts_with(path)
                || path.starts_with(&solution.source.path)
        };
        let candidate = package.submissions.iter().filter(is_meant).map(|solution| {
            let expectation =
                if self.strict { Expectation::accepted() } else { solution.expectation.clone() };
            let mut submission =
                Submission::new(Solution { expectation, ..solution.clone() }, Match::of(package.clone()));
            if archive::is_archive(path)
                && let Ok(inner) = solution.source.path.strip_prefix(&package.dir)
            {
                submission.path = shown(&path.join(inner));
            }
            Candidate {
                path: solution.source.path.clone(),
                is_named: solution.source.path == path,
                top: None,
                packaged: Some(submission),
            }
        });
        let mut candidate: Vec<Candidate> = candidate.collect();
        if candidate.is_empty() && path.is_file() && !archive::is_archive(path) {
            candidate.push(Candidate::named(path.to_owned()));
        }
        candidate
    }

    fn search(&self, top: &Path, all: &mut Found) {
        let settings = &self.catalog.settings;
        let mut packages = Vec::new();
        let (mut files, unread) = readable_below(top, |dir| {
            let is_library = (settings.problems.iter().any(|root| root == dir) && is_library_repository(dir))
                || settings.include.iter().any(|root| root == dir);
            let is_wanted = !is_library
                && !settings.excludes(dir)
                && !NEVER_SEARCHED.iter().any(|name| dir.ends_with(name));
            if !is_wanted {
                return false;
            }
            let Some(format) = Format::declared_in(dir) else { return true };
            if format.is_package() {
                packages.push(dir.to_owned());
            }
            format.is_open_folder()
        });
        let unread = unread.iter().filter(|(path, _)| !settings.excludes(path));
        all.errors.extend(unread.map(|(path, error)| error.about(shown(path))));
        let in_other_languages = files.iter().filter(|file| {
            OTHER_LANGUAGES.contains(&lower_extension(file).as_str())
                && settings.languages.of_file(file).is_none()
                && !settings.excludes(file)
                && !is_tool_name(&file_stem(file))
        });
        let names = text::listed(in_other_languages.map(|file| shown(file)), 5);
        all.warnings.extend((!names.is_empty()).then(|| {
            format!("not judged, because [languages] in judge.toml defines no language for them: {names}")
        }));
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
        let mut found: Vec<Candidate> = files
            .map(|path| Candidate { path, is_named: false, top: Some(top.to_owned()), packaged: None })
            .collect();
        found.extend(packages.iter().flat_map(|package| self.submissions(package, package)));
        found.sort_by(|left, right| {
            natural_order(&left.path.to_string_lossy(), &right.path.to_string_lossy())
        });
        all.solutions.extend(found);
    }

    fn included_by_others(&self, files: &[PathBuf]) -> HashSet<PathBuf> {
        let inputs: HashMap<&PathBuf, _> =
            files.iter().map(|file| (file, inputs_of(&Source::new(file), &self.catalog.settings))).collect();
        // Two files that include each other must not both vanish.
        let is_mutual =
            |file: &PathBuf, input: &PathBuf| inputs.get(input).is_some_and(|theirs| theirs.contains(file));
        inputs
            .iter()
            .flat_map(|(file, own)| own.iter().filter(|input| !is_mutual(file, input)))
            .cloned()
            .collect()
    }
}
