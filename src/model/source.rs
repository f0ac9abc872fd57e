//! Programs before they are built.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Expectation, StatedLimits};

/// A checker, interactor or validator, and how it is called.
#[derive(Clone, Debug, PartialEq)]
pub struct JuryProgram {
    pub source: Source,
    pub convention: Convention,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Convention {
    #[default]
    Testlib,
    Kattis,
    /// It gets the input and the output, and any exit code but 0 rejects.
    WithoutAnswer,
    /// The Contest Management System's: it prints a score.
    Cms,
    /// Baekjoon's: it rejects by a failed assertion.
    Boj,
}

impl Convention {
    /// For a problem's validator and interactor, since CMS and Baekjoon lay down only how a checker is called.
    pub fn beyond_checkers(self) -> Self {
        if matches!(self, Self::Cms | Self::Boj) { Self::Testlib } else { self }
    }
}

/// What a problem asks of the build of every solution.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct BuildRules {
    /// Folders, by language or `default`, whose files are laid over the solution.
    pub overlays: BTreeMap<String, PathBuf>,
    /// Values for `{{name}}` in those files.
    pub constants: BTreeMap<String, String>,
    /// Macros and properties that the site defines.
    pub defines: &'static [&'static str],
    /// `None` allows all.
    pub languages: Option<Vec<String>>,
    pub max_code_bytes: Option<u64>,
    pub compiler_limits: StatedLimits,
    /// A small and quick build matters more than its speed, so it is not linked statically, and testlib is optimised less.
    pub is_kept_cheap: bool,
}

/// What may be built round a solution, to call it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Harness {
    /// Those of every language, with their headers.
    pub graders: Vec<PathBuf>,
    /// The problem's id, by which a grader may import the solution.
    pub problem: String,
    pub call: Option<Call>,
}

/// What the examples of a statement say of the function that solves it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Call {
    /// Of its arguments.
    pub names: Vec<String>,
    /// Where the examples are lists of calls on an object.
    pub class: Option<String>,
    /// The statement speaks of changing an argument.
    pub is_in_place: bool,
    /// Its linked lists are rings, which the examples do not show.
    pub has_rings: bool,
    /// It returns how much of its argument is the answer.
    pub returns_length: bool,
}

/// A program to build: one file, or a folder of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Source {
    pub path: PathBuf,
    /// Stands in for the contents of the file, which is left as it is.
    pub text: Option<Arc<str>>,
    /// Overrides the language that the extension implies.
    pub language: Option<String>,
    /// Overrides the language's standard or edition.
    pub standard: Option<String>,
    /// The file or class to start, when there are several.
    pub entry: Option<String>,
    /// Searched for headers after the program's own folder.
    pub include: Vec<PathBuf>,
    /// Values for `{{name}}` in its text.
    pub constants: BTreeMap<String, String>,
    pub build_rules: BuildRules,
    /// `None` for a program that is built as it stands.
    pub harness: Option<Harness>,
    /// A ready-made command, which needs no build.
    pub command: Option<Vec<String>>,
    /// It comes with the problem and is built as it stands, so it may be built by `build` and `run` scripts.
    pub is_tool: bool,
    /// It is a package's example solution, which nobody is about to submit.
    pub is_example: bool,
}

impl Source {
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    pub fn tool(path: impl Into<PathBuf>) -> Self {
        Self { is_tool: true, ..Self::new(path) }
    }
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub source: Source,
    pub expectation: Expectation,
}

impl Solution {
    /// One that is expected to be accepted.
    pub fn accepted(source: Source) -> Self {
        Self { source, expectation: Expectation::accepted() }
    }
}
