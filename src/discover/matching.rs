//! The rules for which problem a solution is for, in their order.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::catalog::PathMatch;
use super::naming::{
    Site, baekjoon_number, describes_something_else, function_site, is_site_name, names_baekjoon, names_of,
};
use super::{Candidate, Finder, Lookup, Match, Nearby, Submission};
use crate::diagnostic::{Diagnostic, Result, absolute, file_name, file_stem, shown};
use crate::files::read_text_in;
use crate::formats::Directives;
use crate::formats::Format;
use crate::formats::nearby::{Beside, first_shared_tests, first_tests};
use crate::model::{Cause, Expectation, Note, Problem, Solution, Source, text};
use crate::toolchain::{MAX_SOURCE_BYTES, language_of};

impl Finder<'_> {
    /// For a command that takes a problem: an id, an alias, a folder, a zip, or a solution that stands for its
    /// problem. One that has none stands for the tests that it is yet to get.
    pub fn problem_named(&self, name: &str, here: &Path) -> Result<Match> {
        let path = absolute(&here.join(name));
        if !path.is_file() || self.catalog.settings.languages.of_file(&path).is_none() {
            let problem = match self.catalog.named(name, here) {
                // A statement is a problem by itself.
                Err(_)
                    if path.is_dir()
                        && !self.catalog.problems_in(&path).contains(&path)
                        && (self.statement.is_some() || self.catalog.statement_in(&path)?.is_some()) =>
                {
                    return self
                        .with_surroundings(first_shared_tests(&path.join("-")).into(), &path.join("-"));
                }
                named => named?,
            };
            return self.with_statement(Match::of(problem), None);
        }
        match self.look_up(&Candidate::named(path.clone()))? {
            Lookup::Unmatched { reason, .. } if matches!(self.catalog.beside(&path)?, Beside::Unclear(_)) => {
                Err(reason)
            }
            Lookup::Matched(submission) | Lookup::Unmatched { alone: submission, .. } => {
                Ok(submission.matched)
            }
        }
    }

    pub fn look_up(&self, candidate: &Candidate) -> Result<Lookup> {
        let (path, settings) = (&candidate.path, &self.catalog.settings);
        if let Some(submission) = &candidate.packaged {
            log_match(path, &submission.matched.problem, "its package lists it");
            let matched = self.with_statement(submission.matched.clone(), None)?;
            return Ok(Lookup::Matched(Submission { matched, ..submission.clone() }));
        }
        // Reports the fault of a broken package, before its folder is mistaken for a source file.
        self.package_around(path).map(|package| self.catalog.at(package)).transpose()?;
        let directives =
            Directives::parse(&read_text_in(path, MAX_SOURCE_BYTES, settings.encoding)?, path, self.strict)?;
        let source = Source {
            language: self.language.clone().or(directives.language),
            standard: directives.standard,
            ..Source::new(path)
        };
        language_of(&source, &settings.languages)?;
        let expectation = directives.expect.unwrap_or_else(Expectation::accepted);
        self.look_up_as(candidate, Solution { source, expectation }, directives.problem.as_deref())
    }

    /// `commented` is the problem that a comment in the solution names.
    pub fn look_up_as(
        &self,
        candidate: &Candidate,
        solution: Solution,
        commented: Option<&str>,
    ) -> Result<Lookup> {
        let path = &candidate.path;
        let submit = |problem: Arc<Problem>, naming_part: Option<&Path>| -> Result<Submission> {
            let author = self.author(candidate, naming_part);
            let matched = self.with_surroundings(problem, path)?;
            let unused = (matched.statement.is_none() && matched.has_stand_in_tests())
                .then(|| self.unused_statement(path));
            let notes = unused_jury(&matched)
                .into_iter()
                .chain(unused.flatten().map(|text| Note::new(Cause::TestsFound, text)));
            Ok(Submission { author, notes: notes.collect(), ..Submission::new(solution.clone(), matched) })
        };
        if let Some((problem, why)) = self.stated_problem(path, commented)? {
            log_match(path, &problem, why);
            return submit(problem, None).map(Lookup::Matched);
        }
        let (found, doubt) = match self.catalog.for_path(path)? {
            Some(found) if is_doubtful(&found, path) => (None, Some(found)),
            found => (found, None),
        };
        if let Some(found) = found {
            log_match(
                path,
                &found.problem,
                &format!("the name `{}` holds its id or an alias", file_name(&found.part)),
            );
            let mut submission = submit(found.problem, Some(&found.part))?;
            if found.by_number && !path.starts_with(&submission.matched.problem.dir) {
                submission.matched.nearby = self.tests_beside_a_number(path, &mut submission.notes)?;
                submission.notes.extend(unused_jury(&submission.matched));
            }
            return Ok(Lookup::Matched(submission));
        }
        if let Some(dir) = self.problem_folder_around(path) {
            let problem = self.catalog.at(dir)?;
            log_match(path, &problem, "it lies in that problem's folder");
            return submit(problem, None).map(Lookup::Matched);
        }
        let reason = match self.catalog.beside(path)? {
            Beside::Tests(problem) => {
                log_match(
                    path,
                    &problem,
                    "no part of its path names a problem, and these tests lie beside it",
                );
                let text = format!(
                    "found {} in {}",
                    text::counted(problem.tests.len(), "test"),
                    shown(&problem.dir)
                );
                let mut submission = submit(self.catalog.shared(*problem), None)?;
                submission.notes.insert(0, Note::new(Cause::TestsFound, text));
                return Ok(Lookup::Matched(submission));
            }
            Beside::Nothing => doubt.map_or_else(|| self.no_match(path), |found| doubted(&found, path)),
            Beside::Others(error) | Beside::Unclear(error) => error,
        };
        let is_beside = self.statement.is_none() && self.statement_beside(path)?.is_some();
        let is_bare = matches!(self.catalog.beside(path)?, Beside::Nothing);
        let alone = submit(
            self.catalog.shared(if is_beside && is_bare {
                first_shared_tests(path)
            } else {
                first_tests(path)
            }),
            None,
        )?;
        if !alone.matched.statement_tests().is_empty() {
            log_match(path, &alone.matched.problem, "its statement has samples");
            return Ok(Lookup::Matched(alone));
        }
        log::debug!("match: {} has no problem", shown(path));
        let lack =
            alone.matched.statement.as_ref().and_then(|statement| self.lack_of_examples(path, statement));
        let reason =
            lack.unwrap_or_else(|| self.unused_statement(path).into_iter().fold(reason, Diagnostic::help));
        let remark = function_site(path).map(|dir| {
            format!(
                "some function-style solutions below {} have no examples: save the statement beside each as README.md, add a test with `judge add FILE`, or give --skip-unmatched",
                shown(dir)
            )
        });
        Ok(Lookup::Unmatched { reason, alone, remark })
    }

    /// Also says what stated it.
    fn stated_problem(
        &self,
        path: &Path,
        commented: Option<&str>,
    ) -> Result<Option<(Arc<Problem>, &'static str)>> {
        if let Some(problem) = &self.problem {
            return Ok(Some((problem.clone(), "--problem names it")));
        }
        if let Some(name) = commented {
            let problem = self
                .catalog
                .named(name, path.parent().unwrap_or(path))
                .map_err(|error| error.within(path))?;
            return Ok(Some((problem, "a `judge: problem` comment names it")));
        }
        self.package_around(path)
            .map(|package| Ok((self.catalog.at(package)?, "it lies in that package")))
            .transpose()
    }

    fn with_surroundings(&self, problem: Arc<Problem>, solution: &Path) -> Result<Match> {
        let mut matched = Match::of(problem.clone());
        let (dir, spec) = (&problem.dir, solution.with_file_name("input.spec"));
        if problem.spec.is_none() && problem.generators.is_empty() && spec.is_file() {
            matched.spec = Some(spec);
        }
        let has_loose_tests = solution.parent() == Some(dir)
            && !dir.join("tests").exists()
            && self.catalog.around(dir).format.is_some_and(Format::is_open_folder);
        if has_loose_tests && let Beside::Tests(tests) = self.catalog.beside(solution)? {
            matched.nearby = Nearby::Instead(tests.into());
        }
        self.with_statement(matched, Some(solution))
    }

    /// A problem's folder just above the solution, although no list of problems holds it.
    fn problem_folder_around<'p>(&self, solution: &'p Path) -> Option<&'p Path> {
        let declared = solution.ancestors().skip(1).take(3).find(|dir| Format::declared_in(dir).is_some());
        declared.or_else(|| solution.parent().filter(|dir| self.catalog.around(dir).has_own_programs))
    }

    /// Only tests with answers join the problem's own, since only those can show that they are for it.
    fn tests_beside_a_number(&self, solution: &Path, notes: &mut Vec<Note>) -> Result<Nearby> {
        let Beside::Tests(tests) = self.catalog.beside(solution)? else { return Ok(Nearby::None) };
        // Many keep a scratch `input.txt` beside each solution.
        let unanswered = tests.tests.iter().filter(|test| test.answer.is_none() && test.name != "input");
        let names = text::listed(unanswered.filter_map(|test| test.stored_input()?.path()).map(shown), 5);
        if !names.is_empty() {
            notes.push(Note::new(
                Cause::TestsFound,
                format!("not used, because they have no answer: {names}"),
            ));
        }
        if tests.tests.iter().all(|test| test.answer.is_none()) {
            return Ok(Nearby::None);
        }
        Ok(Nearby::Also { tests: tests.into(), names_site: is_below_baekjoon(solution) })
    }

    fn no_match(&self, path: &Path) -> Diagnostic {
        if function_site(path).is_some() {
            return Diagnostic::new("no problem matches, and no statement with examples lies beside it")
                .file(path);
        }
        let names = names_of(&self.catalog.naming_parts(path));
        if Site::of(&names) == Site::Other {
            let message =
                "no problem matches: it is for another site, and no tests like 1.in and 1.out lie beside it";
            return Diagnostic::new(message)
                .file(path)
                .help("add a test with `judge add FILE`, or name a problem with `-p PROBLEM`");
        }
        let known = text::listed(self.catalog.all().iter().map(|listing| &listing.id), 6);
        let usual =
            format!("name one with `-p PROBLEM` or a comment `judge: problem NAME`; there are {known}");
        let (reason, help) = match baekjoon_number(&names) {
            Some(number) if self.catalog.has_library() => (
                format!("the library has no problem {number}"),
                "paste a sample with `judge add FILE`, or pass over such files with --skip-unmatched".into(),
            ),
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
    pub fn author(&self, candidate: &Candidate, naming_part: Option<&Path>) -> Option<String> {
        let listed = self.catalog.settings.solutions.iter().find(|top| candidate.path.starts_with(top));
        let top = listed.or(candidate.top.as_ref())?;
        let folder = candidate.path.ancestors().skip(1).find(|dir| dir.parent() == Some(top))?;
        let name = file_name(folder);
        let names_problem = || naming_part == Some(folder) || self.catalog.knows(&name);
        (!is_site_name(&name) && !names_problem()).then(|| text::visible(&name))
    }
}

fn is_below_baekjoon(solution: &Path) -> bool {
    solution.iter().any(|part| names_baekjoon(&text::composed(&part.to_string_lossy())))
}

/// A library has a problem for nearly every number, so there a number alone is weak evidence.
fn is_doubtful(found: &PathMatch, solution: &Path) -> bool {
    let is_folder = found.part != solution;
    let name = if is_folder { file_name(&found.part) } else { file_stem(solution) };
    found.by_number
        && found.problem.has_unofficial_tests
        && !is_below_baekjoon(solution)
        && describes_something_else(&name, is_folder, found.problem.title.as_deref())
}

fn doubted(found: &PathMatch, solution: &Path) -> Diagnostic {
    let (name, id) = (text::visible(file_name(&found.part)), &found.problem.id);
    Diagnostic::new(format!(
        "no problem matches: `{name}` holds the number {id}, but its other words may mean something else"
    ))
    .file(solution)
    .help(format!("if it is Baekjoon's {id}, give `-p {id}`, or put `boj` in the name of a folder above it"))
}

/// Tests beside a solution that join a problem are judged by that problem's programs.
fn unused_jury(matched: &Match) -> Vec<Note> {
    let beside = matched.nearby().into_iter().flat_map(Problem::jury).map(|jury| &jury.source.path);
    let unused = beside.filter(|path| matched.problem.jury().all(|jury| jury.source.path != **path));
    let note = |path: &PathBuf| {
        let text =
            format!("{} is not used, because it is not in the folder of {}", shown(path), matched.problem.id);
        Note::new(Cause::TestsFound, text)
    };
    unused.map(note).collect()
}

fn log_match(solution: &Path, problem: &Problem, why: &str) {
    log::debug!("match: {} is for {} ({}), because {why}", shown(solution), problem.id, shown(&problem.dir));
}
