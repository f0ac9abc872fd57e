//! What finding a solution's problem comes to.

use std::path::PathBuf;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, shown};
use crate::model::{Note, Owner, Problem, Solution, Test};

/// A problem, with what lies beside the solution that it was found for.
#[derive(Clone)]
pub struct Match {
    pub problem: Arc<Problem>,
    pub nearby: Nearby,
    /// The problem's own; or, if it has no way to make inputs, the `input.spec` beside the solution.
    pub spec: Option<PathBuf>,
}

/// Tests beside the solution that are not the problem's own.
#[derive(Clone)]
pub enum Nearby {
    None,
    /// The problem's folder has no `tests/`, and these are the ones there for this solution.
    Instead(Arc<Problem>),
    /// A number in the path names the problem, and these lie beside the solution too. Unless the path also
    /// names the site, the number may mean something else.
    Also {
        tests: Arc<Problem>,
        names_site: bool,
    },
}

impl Match {
    pub fn of(problem: Arc<Problem>) -> Self {
        Self { spec: problem.spec.clone(), problem, nearby: Nearby::None }
    }

    pub fn nearby(&self) -> Option<&Problem> {
        match &self.nearby {
            Nearby::None => None,
            Nearby::Instead(tests) | Nearby::Also { tests, .. } => Some(tests),
        }
    }

    /// Has the tests that `judge add` adds to.
    pub fn home(&self) -> &Problem {
        self.nearby().unwrap_or(&self.problem)
    }

    /// The tests that join the problem's own, named so that they cannot clash with them.
    pub fn joining_tests(&self) -> Vec<Test> {
        let Nearby::Also { tests, .. } = &self.nearby else { return Vec::new() };
        let renamed = |test: &Test| Test { name: format!("beside/{}", test.name), ..test.clone() };
        tests.tests.iter().filter(|test| test.answer.is_some()).map(renamed).collect()
    }

    /// Every test that the solution could be judged on.
    pub fn test_names(&self) -> Vec<String> {
        let own = if let Nearby::Instead(tests) = &self.nearby { tests } else { &self.problem };
        self.joining_tests().iter().chain(&own.tests).map(|test| test.name.clone()).collect()
    }
}

/// A solution with its problem.
#[derive(Clone)]
pub struct Submission {
    pub solution: Solution,
    pub matched: Match,
    /// As reports name it.
    pub path: String,
    pub author: Option<String>,
    pub notes: Vec<Note>,
}

impl Submission {
    pub fn new(solution: Solution, matched: Match) -> Self {
        Self { path: shown(&solution.source.path), solution, matched, author: None, notes: Vec::new() }
    }

    pub fn owner(&self) -> Owner {
        Owner { author: self.author.clone(), problem: Some(self.matched.problem.id.clone()) }
    }
}

pub enum Lookup {
    Matched(Submission),
    /// `alone` has a problem with no tests, for work that needs none.
    Unmatched {
        reason: Diagnostic,
        alone: Submission,
        /// Holds for many such files, and is to be said once.
        remark: Option<String>,
    },
}

impl Lookup {
    pub fn matched(&self) -> Option<&Submission> {
        match self {
            Self::Matched(submission) => Some(submission),
            Self::Unmatched { .. } => None,
        }
    }
}
