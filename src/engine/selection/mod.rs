//! The solutions that the user means, and the problem that each is for.

mod choice;
mod search;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use choice::Choice;
use choice::noting_where_found;
pub use search::Found;

use super::Entry;
use crate::config::Settings;
use crate::diagnostic::{Diagnostic, Result, file_name};
use crate::files::read_text;
use crate::formats::{Beside, Catalog, Directives, Format, baekjoon_number, first_tests, is_site_name};
use crate::model::{Expectation, Problem, Solution, Source, Verdict, text};
use crate::toolchain::{MAX_SOURCE_BYTES, language_of};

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
        let entry = |problem: Arc<Problem>, part| {
            let problem = self.catalog.for_solution(problem, path)?;
            Ok::<_, Diagnostic>(Entry {
                author: self.author(selected, part),
                ..Entry::new(solution.clone(), &problem)
            })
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
            return Ok(Choice::Certain(entry(problem, None)?));
        }
        if let Some(found) = self.catalog.for_path(path)? {
            let entry = entry(found.problem, Some(&found.part))?;
            let may_be_another = found.by_number && !path.starts_with(&entry.problem.dir);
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
            return Ok(Choice::Certain(entry(self.catalog.at(dir)?, None)?));
        }
        let own = || entry(Arc::new(first_tests(path)), None);
        Ok(match self.catalog.beside(path)? {
            Beside::Tests(problem) => Choice::Certain(noting_where_found(entry(Arc::new(*problem), None)?)),
            Beside::Nothing => Choice::Unmatched(self.no_match(path), own()?),
            Beside::Others(error) | Beside::Unclear(error) => Choice::Unmatched(error, own()?),
        })
    }

    fn no_match(&self, path: &Path) -> Diagnostic {
        let known = text::listed(self.catalog.all().iter().map(|listing| &listing.id), 6);
        let usual =
            format!("name one with `-p PROBLEM` or a comment `judge: problem NAME`; there are {known}");
        let (reason, help) = match baekjoon_number(path) {
            Some(number) if self.catalog.has_library() => {
                (format!("the library has no problem {number}"), usual)
            }
            Some(number) => (
                format!("there is no problem {number}"),
                format!(
                    "{usual}. For Baekjoon's, list a clone of testcase-ac/testcase-ac under `problems` in judge.toml"
                ),
            ),
            None => ("its path names none".to_owned(), usual),
        };
        let message = format!("no problem matches: {reason}, and no tests like 1.in and 1.out lie beside it");
        Diagnostic::new(message).file(path).help(help)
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
