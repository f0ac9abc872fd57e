//! The one shape that every problem format is read into.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::{Allowance, Expectation, Scoring, StatedLimits};

#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub id: String,
    pub title: Option<String>,
    pub aliases: Vec<String>,
    pub dir: PathBuf,
    /// Statement files by language; `en` when the file's name gives none.
    pub statements: BTreeMap<String, PathBuf>,
    pub limits: StatedLimits,
    /// How the time limit relates to the running times of `submissions`.
    pub time_rule: Option<TimeRule>,
    /// By language, where the problem's home site gives some languages more.
    pub allowances: BTreeMap<String, Allowance>,
    /// In judging order.
    pub tests: Vec<Test>,
    pub grading: Grading,
    pub scoring: Option<Scoring>,
    pub files: NamedFiles,
    /// Inputs reach the solution byte for byte, with no cleaning of BOM or CRLF.
    pub raw_inputs: bool,
    pub reference: Option<Source>,
    pub generators: Vec<Source>,
    pub validators: Vec<Jury>,
    pub spec: Option<PathBuf>,
    /// Example solutions that come with the problem.
    pub submissions: Vec<Solution>,
    pub terms: Terms,
    pub store: TestStore,
    /// Files and folders of test data, which no compiler or solution may read.
    pub secrets: Vec<PathBuf>,
    /// Said whenever the problem is used.
    pub warnings: Vec<String>,
    /// Parts that matter only to `judge check`, and that it cannot run.
    pub not_checked: Vec<String>,
}

impl Problem {
    /// A new test with no data yet. It has the arguments and the comparison of the last test in the same
    /// folder, or else of the very last.
    pub fn new_test(&self, name: &str) -> Test {
        let folder = Some(folder_of(name)).filter(|folder| !folder.is_empty());
        let neighbour =
            folder.and_then(|folder| self.tests.iter().rfind(|test| folder_of(&test.name) == folder));
        let model = neighbour.or(self.tests.last()).cloned().unwrap_or_default();
        Test { name: name.into(), input: Input::default(), answer: None, files: None, ..model }
    }

    pub fn accepted_submissions(&self) -> impl Iterator<Item = &Solution> {
        self.submissions.iter().filter(|solution| solution.expectation.is_plain_accept())
    }

    /// The folder of the group that a test of this name earns points in.
    pub fn group_of(&self, test: &str) -> Option<&str> {
        let mut folders = self.scoring.iter().flat_map(|scoring| &scoring.folders);
        folders.find(|folder| Path::new(folder_of(test)).starts_with(folder)).map(String::as_str)
    }

    /// Points come from groups, and a test of this name would lie in none of them.
    pub fn is_outside_groups(&self, test: &str) -> bool {
        let has_groups = self.scoring.as_ref().is_some_and(|scoring| !scoring.folders.is_empty());
        has_groups && !test.starts_with("sample") && self.group_of(test).is_none()
    }

    /// Takes the other's tests, and its place for new ones, for its own.
    pub fn take_tests(&mut self, other: Self) {
        (self.tests, self.store) = (other.tests, other.store);
        self.secrets.extend(other.secrets);
        self.warnings.extend(other.warnings);
    }

    /// An interactor, or a validator that makes further passes, judges without an answer.
    pub fn needs_answers(&self) -> bool {
        self.grading.interactor.is_none() && self.grading.passes.is_none()
    }

    /// Programs judge an output, and not the comparison.
    pub fn has_jury(&self) -> bool {
        self.jury().next().is_some()
    }

    /// The problem's own programs that take part in judging a test.
    pub fn jury(&self) -> impl Iterator<Item = &Jury> {
        self.grading.checkers.iter().chain(&self.grading.interactor)
    }
}

fn folder_of(test: &str) -> &str {
    test.rsplit_once('/').map_or("", |(folder, _)| folder)
}

#[derive(Clone, Debug, Default)]
pub struct Test {
    pub name: String,
    pub input: Input,
    pub answer: Option<Data>,
    /// Replaces the problem's comparison.
    pub comparison: Option<Comparison>,
    /// The solution's arguments.
    pub args: Vec<String>,
    pub checker_args: Vec<String>,
    /// By the validator's name; the empty name stands for all others.
    pub validator_args: BTreeMap<String, Vec<String>>,
    /// A folder whose files are copied into the solution's working directory.
    pub files: Option<PathBuf>,
}

impl Test {
    pub fn new(name: impl Into<String>, input: Data, answer: Option<Data>) -> Self {
        Self { name: name.into(), input: Input::Stored(input), answer, ..Self::default() }
    }

    pub fn is_sample(&self) -> bool {
        self.name.starts_with("sample")
    }

    pub fn stored_input(&self) -> Option<&Data> {
        match &self.input {
            Input::Stored(data) => Some(data),
            Input::Generated { .. } => None,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Input {
    Stored(Data),
    Generated { generator: Box<Source>, args: Vec<String> },
}

impl Default for Input {
    fn default() -> Self {
        Self::Stored(Data::from(Vec::new()))
    }
}

/// Test data, which stays on disk until it is needed unless it never had a file.
#[derive(Clone, Debug)]
pub enum Data {
    File(PathBuf),
    Bytes(Arc<[u8]>),
}

impl Data {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Bytes(_) => None,
        }
    }
}

impl From<Vec<u8>> for Data {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Bytes(bytes.into())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Grading {
    pub comparison: Comparison,
    /// When there are any, all must accept, and `comparison` is not used.
    pub checkers: Vec<Jury>,
    pub interactor: Option<Jury>,
    /// The most passes of a multi-pass problem.
    pub passes: Option<u32>,
    pub jury_limits: StatedLimits,
    /// Checkers get the output and the answer with no blanks at line ends and no final line break.
    pub is_trimmed: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub layout: Layout,
    pub ignore_case: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
    /// A BOM is ordinary text, and UTF-16 is not decoded.
    pub raw: bool,
}

/// What flags allow on top of a problem's own comparison.
#[derive(Clone, Copy, Debug, Default)]
pub struct Leniency {
    pub tolerance: Option<f64>,
    pub ignore_case: bool,
    pub ignore_spacing: bool,
}

impl Comparison {
    pub fn with(self, leniency: Leniency) -> Self {
        Self {
            layout: if leniency.ignore_spacing { Layout::Tokens } else { self.layout },
            ignore_case: self.ignore_case || leniency.ignore_case,
            absolute_tolerance: leniency.tolerance.or(self.absolute_tolerance),
            relative_tolerance: leniency.tolerance.or(self.relative_tolerance),
            raw: self.raw,
        }
    }
}

/// How much of the white space between tokens must match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    #[default]
    Lines,
    /// Like `Lines`, but a line break may stand for a space.
    Flowing,
    Tokens,
    Exact,
}

/// A checker, interactor or validator.
#[derive(Clone, Debug)]
pub struct Jury {
    pub source: Source,
    pub convention: Convention,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Convention {
    #[default]
    Testlib,
    Kattis,
}

/// What a package lays down for the build of every solution.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Terms {
    /// Folders, by language or `default`, whose files are laid over the solution.
    pub overlays: BTreeMap<String, PathBuf>,
    /// Values for `{{name}}` in those files.
    pub constants: BTreeMap<String, String>,
    /// `None` allows all.
    pub languages: Option<Vec<String>>,
    pub max_code_bytes: Option<u64>,
    pub compiler_limits: StatedLimits,
}

/// A program to build: one file, or a folder of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Source {
    pub path: PathBuf,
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
    pub terms: Terms,
    /// A ready-made command, which needs no build.
    pub command: Option<Vec<String>>,
    /// It is one of the problem's own tools, so it may be built by `build` and `run` scripts.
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

/// Files that stand in for stdin and stdout.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NamedFiles {
    pub input: Option<String>,
    pub output: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeRule {
    /// The limit is at least this many times the slowest accepted run.
    pub accepted_factor: f64,
    /// A solution that must time out takes at least this many times the limit.
    pub too_slow_factor: f64,
    /// The limit is a multiple of this.
    pub resolution: Duration,
}

/// Where new tests are written.
#[derive(Clone, Debug)]
pub enum TestStore {
    /// Paths below `dir`, in which `{}` stands for the test's name.
    Files { dir: PathBuf, input: String, answer: String, naming: Naming },
    /// Nowhere; the text says what to do about it.
    ReadOnly(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    Free,
    Numbered,
    /// Every name starts with one of these folders, by default the first.
    Within(&'static [&'static str]),
}

impl TestStore {
    pub fn folder(dir: PathBuf, naming: Naming) -> Self {
        Self::Files { dir, input: "{}.in".into(), answer: "{}.ans".into(), naming }
    }
}

impl Default for TestStore {
    fn default() -> Self {
        Self::ReadOnly("make a problem folder with `judge new NAME`, and add the test there".into())
    }
}

impl NamedFiles {
    /// The file must lie in the solution's own folder.
    pub fn checked_name(name: &str) -> Result<String, String> {
        if matches!(name, "" | "." | "..") || name.contains(['/', '\0']) {
            return Err(format!("`{name}` is not a plain file name, like `input.txt`"));
        }
        Ok(name.to_owned())
    }
}
