//! The format that a problem's statement gives.

use std::sync::Arc;

use super::Inputs;
use crate::files;
use crate::infer::{self, Inferred, MAX_SAMPLES};
use crate::judge::Judge;
use crate::model::Test;
use crate::statement::{self, Statement};

impl<'a> Inputs<'a> {
    /// A problem with a test set of its own has its statement read only here, when new inputs are asked for.
    pub fn statement(self) -> Option<&'a Statement> {
        let Judge { sources, problem, known, builder, .. } = self.judge;
        let own = || statement::of_problem(problem, builder.settings.encoding).ok()?.map(Arc::new);
        let found = known.statement.get_or_init(|| {
            sources.statement.clone().or_else(|| problem.found_beside.is_none().then(own)?)
        });
        found
            .as_deref()
            .filter(|statement| !statement.terms.is_interactive && problem.grading.interactor.is_none())
    }

    pub(super) fn read(self) -> Option<&'a Inferred> {
        self.layout().filter(|read| read.has_stated_bounds())
    }

    /// What the statement gives, with or without bounds.
    pub fn layout(self) -> Option<&'a Inferred> {
        let read = || {
            let (statement, samples) = (self.statement()?, self.given_samples());
            infer::from_statement(
                statement,
                &Vec::from_iter(samples.iter().map(String::as_str)),
                self.judge.sources.bounds,
            )
        };
        self.judge.known.read.get_or_init(read).as_ref()
    }

    /// The inputs that a reading of the statement must accept. A test that the user has typed may break a rule, so
    /// those serve only where there is no sample.
    pub(super) fn given_samples(self) -> Vec<String> {
        let (own, stated) = (
            &self.judge.problem.tests,
            Vec::from_iter(self.statement().into_iter().flat_map(Statement::tests)),
        );
        let choices = [
            stated.iter().collect(),
            own.iter().filter(|test| test.is_sample()).collect(),
            own.iter().collect(),
        ];
        let tests: Vec<&Test> =
            choices.into_iter().find(|tests: &Vec<_>| !tests.is_empty()).unwrap_or_default();
        let small = tests.into_iter().filter_map(|test| self.judge.read_small(test.stored_input()?));
        let tidied = small.filter_map(|input| String::from_utf8(files::tidy(&input, None)).ok());
        tidied.take(MAX_SAMPLES).collect()
    }
}
