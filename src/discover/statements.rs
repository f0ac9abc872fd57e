//! Which statement a solution is judged by.

use std::path::Path;
use std::sync::Arc;

use super::naming::function_site;
use super::{Finder, Match};
use crate::config::{Language, Settings};
use crate::diagnostic::{Diagnostic, Result, lower_extension};
use crate::files::read_text_in;
use crate::function::{self, Refusal};
use crate::model::text;
use crate::statement::{self, Statement};
use crate::toolchain::MAX_SOURCE_BYTES;

/// With more tests than this, a problem has more than its statement's samples, whatever they are named.
const MAX_SAMPLES: usize = 10;

impl Finder<'_> {
    /// Gives the match its statement, unless the problem has a test set of its own, which then says all.
    pub(super) fn with_statement(&self, mut matched: Match, solution: Option<&Path>) -> Result<Match> {
        let (problem, settings) = (&matched.problem, &self.catalog.settings);
        let is_sure = matched.has_stand_in_tests();
        let may_be_function = || {
            solution.is_some_and(|path| {
                self.code(path).is_some_and(|(code, language)| !function::is_program(&code, language))
            })
        };
        if self.statement.is_some() || !(is_sure || problem.tests.len() <= MAX_SAMPLES || may_be_function()) {
            return Ok(Match { statement: self.statement.clone(), ..matched });
        }
        let is_for_it = |statement: &Arc<Statement>| {
            statement
                .number
                .as_ref()
                .is_none_or(|number| *number == problem.id || !text::is_number(&problem.id))
        };
        let found = match solution.map(|solution| self.statement_beside(solution)).transpose() {
            Ok(Some(Some(beside))) if is_for_it(&beside) => Ok(Some(beside)),
            Ok(_) if problem.found_beside.is_some() => Ok(None),
            Ok(_) => statement::of_problem(problem, settings.encoding).map(|own| own.map(Arc::new)),
            Err(error) => Err(error),
        };
        matched.statement = if is_sure { found? } else { found.unwrap_or_default() };
        let is_stand_in = matched.has_stand_in_tests();
        // No test says how a function is called.
        matched.statement.take_if(|statement| !is_stand_in && statement.call.is_none());
        Ok(matched)
    }

    /// One that several problems' solutions lie beside could be for any of them, unless it has a number.
    pub(super) fn statement_beside(&self, solution: &Path) -> Result<Option<Arc<Statement>>> {
        let dir = solution.parent().unwrap_or(solution);
        let is_shared = self.catalog.around(dir).has_several_problems(self.reference);
        let is_named = |statement: &Statement| {
            statement.number.as_ref().is_some_and(|number| {
                solution.file_name().is_some_and(|name| name.to_string_lossy().contains(number))
            })
        };
        Ok(self.catalog.statement_in(dir)?.filter(|statement| !is_shared || is_named(statement)))
    }

    fn code(&self, path: &Path) -> Option<(String, &Language)> {
        let Settings { languages, encoding, .. } = &*self.catalog.settings;
        Some((read_text_in(path, MAX_SOURCE_BYTES, *encoding).ok()?, languages.of_file(path)?))
    }

    /// For a function beside a statement that gives it no test.
    pub(super) fn lack_of_examples(&self, path: &Path, statement: &Statement) -> Option<Diagnostic> {
        let (code, language) = self.code(path)?;
        let error = match function::find(&code, language, statement.call.as_ref()) {
            Ok(None) if statement.call.is_none() => return None,
            Err(refusal @ Refusal::Unsupported(_)) => refusal.into(),
            _ => Diagnostic::new(format!("{} has no example that can be read", statement.name()))
                .help(statement.warnings.first().map_or("add one with `judge add FILE`", String::as_str)),
        };
        Some(error.file(path))
    }

    /// Why the judge cannot run this answer to a problem of Programmers or LeetCode.
    pub(super) fn why_unsupported(&self, path: &Path) -> Option<String> {
        let is_answer = || function_site(path).is_some() || path.with_file_name("README.md").is_file();
        if lower_extension(path) == "sql" {
            return is_answer().then(|| "SQL answers are not judged".into());
        }
        self.catalog.settings.languages.of_file(path).filter(|language| !language.hidden)?;
        let statement = self.statement.clone().or_else(|| self.statement_beside(path).ok()?);
        let call = statement.as_ref().and_then(|statement| statement.call.as_ref());
        let (code, language) = self.code(path).filter(|_| call.is_some() || is_answer())?;
        match function::find(&code, language, call) {
            Err(Refusal::Unsupported(reason)) => Some(reason),
            _ => None,
        }
    }

    /// Why a statement beside the solution is not used.
    pub(super) fn unused_statement(&self, solution: &Path) -> Option<String> {
        let dir = solution.parent()?;
        match self.catalog.statement_in(dir).ok()? {
            None => statement::why_unread(dir),
            Some(found) => (found.number.is_none() && self.catalog.around(dir).has_several_problems(self.reference)).then(|| {
                format!("{} is not used, because the solutions beside it are for several problems; give it with --statement", found.name())
            }),
        }
    }
}
