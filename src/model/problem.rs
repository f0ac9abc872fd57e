//! The one shape that every problem format is read into.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::{
    Allowance, BuildRules, Comparison, Constraints, Convention, Encoding, JuryProgram, Recipe, SYSTEM,
    Scoring, Solution, Source, StatedLimits, System, TestFolder,
};

/// Starts the name of a sample test.
const SAMPLE: &str = "sample";

/// What a reader found on disk. It is shared and never changed, which is why it cannot be cloned.
#[derive(Debug, Default)]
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
    /// By a group's folder: what its inputs keep besides the spec.
    pub constraints: BTreeMap<String, Constraints>,
    pub files: NamedFiles,
    /// Inputs reach the solution byte for byte, with no cleaning of BOM or CRLF.
    pub raw_inputs: bool,
    /// Even raw inputs lose their CRLF, because the site that ran them read them as text.
    pub drops_crlf: bool,
    /// Of test data that is not UTF-8.
    pub encoding: Option<Encoding>,
    pub reference: Option<Source>,
    pub generators: Vec<Source>,
    pub validators: Vec<JuryProgram>,
    pub spec: Option<PathBuf>,
    /// Where its format would look for one.
    pub spec_place: Option<PathBuf>,
    /// Example solutions that come with the problem.
    pub submissions: Vec<Solution>,
    pub build_rules: BuildRules,
    /// The files that are built together with a solution, in every language.
    pub graders: Vec<PathBuf>,
    /// The solution that these loose tests were found for.
    pub found_beside: Option<PathBuf>,
    /// Where new tests go.
    pub test_folder: TestFolder,
    /// Files and folders of test data, which no compiler or solution may read.
    pub secrets: Vec<PathBuf>,
    /// The same for the answers of all the solutions in one folder, which share the list.
    pub neighbours_secrets: Arc<[PathBuf]>,
    /// Its tests only stand in for official ones, so large tests are derived for it unasked.
    pub has_unofficial_tests: bool,
    /// It has several right answers, and nothing to tell them from wrong ones.
    pub lacks_checker: bool,
    /// Said whenever the problem is used.
    pub warnings: Vec<String>,
    /// Parts that matter only to `judge check`, and that it cannot run.
    pub not_checked: Vec<String>,
}

pub type ProblemKey = (PathBuf, String);

impl Problem {
    /// Tells problems apart. One folder can hold several, each with the tests named after one solution.
    pub fn key(&self) -> ProblemKey {
        (self.dir.clone(), self.id.clone())
    }

    /// It states no time limit, and its example solutions are to be timed for one.
    pub fn derives_time_limit(&self) -> bool {
        self.time_rule.is_some() && self.limits.time.is_none()
    }

    /// A new test with no data yet. It has the arguments and the comparison of the last test in the same
    /// folder, or else of the very last.
    pub fn new_test(&self, name: &str) -> Test {
        let folder = folder_of(name);
        let neighbour = self.tests.iter().rfind(|test| !folder.is_empty() && folder_of(&test.name) == folder);
        neighbour.or(self.tests.last()).unwrap_or(&Test::default()).without_data(name)
    }

    pub fn all_secrets(&self) -> impl Iterator<Item = &PathBuf> {
        self.secrets.iter().chain(&*self.neighbours_secrets)
    }

    /// Its submissions, or else its reference.
    pub fn example_solutions(&self) -> Vec<Solution> {
        let reference =
            self.reference.clone().filter(|_| self.submissions.is_empty()).map(Solution::accepted);
        self.submissions.iter().cloned().chain(reference).collect()
    }

    pub fn accepted_submissions(&self) -> impl Iterator<Item = &Solution> {
        self.submissions.iter().filter(|solution| solution.expectation.is_plain_accept())
    }

    /// A package's answer files may hold only what its checker needs, such as the best score.
    pub fn has_outputs_as_answers(&self) -> bool {
        self.submissions.is_empty()
    }

    /// The folder of the group that a test of this name earns points in.
    pub fn group_of(&self, test: &str) -> Option<&str> {
        let mut folders = self.scoring.iter().flat_map(|scoring| &scoring.folders);
        folders.find(|folder| Test::is_in_group(test, folder)).map(String::as_str)
    }

    /// Those of the group that a test of this name is in, with the group's folder.
    pub fn constraints_of(&self, test: &str) -> Option<(&String, &Constraints)> {
        self.constraints.get_key_value(self.group_of(test)?)
    }

    /// Some of the `[[tests]]` run it, perhaps with arguments that it cannot do without.
    pub fn lists_generator(&self, source: &Source) -> bool {
        let runs_it = |test: &Test| matches!(&test.input, Input::Listed(Recipe::Program { generator, .. }) if **generator == *source);
        self.tests.iter().any(runs_it)
    }

    /// Failing a test of this name can cost something: it is in a group, or points do not come from groups.
    pub fn earns_points(&self, test: &str) -> bool {
        self.scoring.as_ref().is_none_or(|scoring| scoring.folders.is_empty())
            || self.group_of(test).is_some()
    }

    /// It earns no points, and is no sample either.
    pub fn is_outside_groups(&self, test: &str) -> bool {
        !self.earns_points(test) && !test.starts_with(SAMPLE)
    }

    /// An interactor, a validator that makes further passes, and some checkers judge without an answer.
    pub fn needs_answers(&self) -> bool {
        let Grading { interactor, passes, checkers, .. } = &self.grading;
        let is_blind = |checker: &JuryProgram| checker.convention == Convention::WithoutAnswer;
        interactor.is_none() && passes.is_none() && !checkers.iter().any(is_blind)
    }

    /// Programs judge an output, and not the comparison.
    pub fn has_jury(&self) -> bool {
        self.jury().next().is_some()
    }

    /// The problem's own programs that take part in judging a test.
    pub fn jury(&self) -> impl Iterator<Item = &JuryProgram> {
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
    /// What a checker must give it, where that is less than its group is worth.
    pub points: Option<f64>,
    /// By the validator's name; the empty name stands for all others.
    pub validator_args: BTreeMap<String, Vec<String>>,
    /// A folder whose files are copied into the solution's working directory.
    pub files: Option<PathBuf>,
}

impl Test {
    pub fn new(name: impl Into<String>, input: Data, answer: Option<Data>) -> Self {
        Self { name: name.into(), input: Input::Stored(input), answer, ..Self::default() }
    }

    /// Another test with the same arguments and comparison.
    pub fn without_data(&self, name: &str) -> Self {
        Self {
            name: name.into(),
            input: Input::default(),
            answer: None,
            files: None,
            points: None,
            ..self.clone()
        }
    }

    pub fn is_sample(&self) -> bool {
        self.name.starts_with(SAMPLE)
    }

    /// A test is in the group of its folder. Samples need no folder to be in one of their name.
    pub fn is_in_group(name: &str, group: &str) -> bool {
        Path::new(folder_of(name)).starts_with(group) || (group == SAMPLE && name.starts_with(SAMPLE))
    }

    pub fn stored_input(&self) -> Option<&Data> {
        match &self.input {
            Input::Stored(data) => Some(data),
            Input::Generated { .. } | Input::Listed(_) => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    Stored(Data),
    /// A library's, which is taken as its generator prints it.
    Generated {
        generator: Box<Source>,
        args: Vec<String>,
    },
    /// One of the `[[tests]]`, which is validated when it is made.
    Listed(Recipe),
}

impl Default for Input {
    fn default() -> Self {
        Self::Stored(Data::from(Vec::new()))
    }
}

/// Test data, which stays on disk until it is needed unless it never had a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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
    pub checkers: Vec<JuryProgram>,
    pub interactor: Option<JuryProgram>,
    /// The file that calls the problem interactive, while it has no interactor to be judged with.
    pub lacks_interactor: Option<PathBuf>,
    /// The jury is right to accept nonsense.
    pub takes_any_output: bool,
    pub points: PointsRule,
    /// The most passes of a multi-pass problem.
    pub passes: Option<u32>,
    pub jury_limits: StatedLimits,
    /// Checkers get the output and the answer with no blanks at line ends and no final line break.
    pub is_trimmed: bool,
}

/// What the number in a testlib checker's `quitp` means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PointsRule {
    /// A share of the test's worth up to 1, and points above that.
    #[default]
    ShareOrPoints,
    Points,
    Percent,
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

impl NamedFiles {
    /// The file must lie in the solution's own folder.
    pub fn checked_name(name: &str) -> Result<String, String> {
        let separators: &[char] = if SYSTEM == System::Windows { &['/', '\\', ':'] } else { &['/'] };
        if matches!(name, "" | "." | "..") || name.contains(separators) || name.contains('\0') {
            return Err(format!("`{name}` is not a plain file name, like `input.txt`"));
        }
        Ok(name.to_owned())
    }
}
