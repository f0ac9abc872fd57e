//! From paths to solutions, and from each solution to its problem. No program is run here.

mod catalog;
mod index;
mod matching;
mod naming;
mod solutions;
mod statements;
mod submission;
mod version_control;

use std::path::Path;
use std::sync::Arc;

pub use catalog::Catalog;
pub use solutions::{Candidate, Found};
pub use submission::{Lookup, Match, Nearby, Submission};

use crate::model::Problem;
use crate::statement::Statement;

/// Finds solutions and their problems as the flags ask.
pub struct Finder<'a> {
    pub catalog: &'a Catalog,
    /// The problem of every solution, whatever its path says.
    pub problem: Option<Arc<Problem>>,
    /// Likewise its statement.
    pub statement: Option<Arc<Statement>>,
    /// What `--reference` names.
    pub reference: Option<&'a Path>,
    pub language: Option<String>,
    /// Ignore `judge: expect` comments.
    pub strict: bool,
}

impl<'a> Finder<'a> {
    pub fn new(catalog: &'a Catalog) -> Self {
        Self { catalog, problem: None, statement: None, reference: None, language: None, strict: false }
    }
}
