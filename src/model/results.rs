//! The result model. Every report is drawn from it, and `--json` saves it as it is.

use serde::{Deserialize, Serialize};

use super::{DoubtKind, Doubts, Evidence, LargeResult, Note, Verdict};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub version: u32,
    /// False when the run was interrupted.
    #[serde(default = "yes")]
    pub complete: bool,
    #[serde(default)]
    pub shard: Option<Shard>,
    pub solutions: Vec<SolutionResult>,
    /// What could not be judged, and why.
    #[serde(default)]
    pub errors: Vec<RunError>,
    #[serde(default)]
    pub warnings: Vec<String>,
    /// The files that `--skip-unmatched` passed over.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<String>,
    /// Every file that could be a solution and was not judged, without that being an error. Each has a warning too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<LeftOut>,
    /// On GitHub: leads from the repository's root to the folder that the paths start from.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub folder: String,
    /// `None` outside a git repository.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<Commit>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Commit {
    /// The name of the checkout's folder.
    pub repository: String,
    pub id: String,
    pub subject: String,
    /// A file that git follows differs from it.
    pub has_changes: bool,
}

fn yes() -> bool {
    true
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub index: usize,
    pub count: usize,
    /// A digest of the whole selection, the same in all shards of one run.
    pub selection: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunError {
    pub path: String,
    pub message: String,
    /// The judge or one of the problem's programs is at fault, and not the user's input.
    #[serde(default)]
    pub judge_error: bool,
    #[serde(flatten)]
    pub owner: Owner,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LeftOut {
    pub path: String,
    /// Reads on from "skipped, because".
    pub reason: String,
    #[serde(flatten)]
    pub owner: Owner,
}

impl LeftOut {
    pub const UNMATCHED: &str = "it matches no problem";

    pub fn warning(&self) -> String {
        format!("{}: skipped, because {}", self.path, self.reason)
    }
}

/// Whose a file is and what it is for, as far as that is known.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Owner {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SolutionResult {
    pub path: String,
    pub problem: String,
    pub language: String,
    pub verdict: Verdict,
    pub expected: Vec<Verdict>,
    pub passed: bool,
    #[serde(default)]
    pub score: Option<f64>,
    #[serde(default)]
    pub max_score: Option<f64>,
    #[serde(flatten, with = "super::note")]
    pub notes: Vec<Note>,
    /// The compiler's message, or the fault that kept every test from running.
    #[serde(default)]
    pub message: Option<String>,
    #[serde(default)]
    pub location: Option<Location>,
    /// The folder that names whose solution this is.
    #[serde(default)]
    pub author: Option<String>,
    /// The place in the whole selection, which puts merged shards back in order.
    #[serde(default)]
    pub order: usize,
    #[serde(default)]
    pub time_limit_ms: f64,
    #[serde(default)]
    pub memory_limit_kib: u64,
    pub tests: Vec<TestResult>,
    /// `None` unless a search was due, and found nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub search: Option<SearchReport>,
    /// `None` when large tests were not due, or the solution failed before them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub large: Option<LargeResult>,
    /// It is UNSURE: every failure is in doubt, and these are the doubts about the one that gives the verdict.
    #[serde(default)]
    pub doubt: Option<Doubts>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    pub path: String,
    pub line: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
    pub name: String,
    pub verdict: Verdict,
    #[serde(default)]
    pub cpu_ms: f64,
    #[serde(default)]
    pub wall_ms: f64,
    #[serde(default)]
    pub memory_kib: u64,
    #[serde(default)]
    pub message: String,
    /// It passed with little time to spare.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub close: bool,
    /// How it passed only by a leeway of the comparison that the statement may not give.
    #[serde(skip)]
    pub leeway: Option<Note>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<Doubts>,
}

impl TestResult {
    /// A result with no run behind it.
    pub fn without_run(name: &str, verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            name: name.to_owned(),
            verdict,
            cpu_ms: 0.0,
            wall_ms: 0.0,
            memory_kib: 0,
            message: message.into(),
            close: false,
            leeway: None,
            score: None,
            evidence: None,
            doubt: None,
        }
    }

    /// Of two failures, the one with fewer doubts is the one to report.
    pub fn doubts(&self) -> usize {
        self.doubt.as_ref().map_or(0, |doubt| doubt.kinds.len().max(1))
    }

    /// No other input could fail with fewer doubts, since that of a draft, of a rule that was not read, or of having
    /// no reference covers all that is drawn.
    pub fn is_conclusive(&self) -> bool {
        let is_inherent = |kind: &DoubtKind| {
            matches!(
                kind,
                DoubtKind::Draft | DoubtKind::Unread | DoubtKind::Overflow | DoubtKind::UndefinedBehaviour
            )
        };
        self.verdict.is_failure()
            && self.doubt.as_ref().is_none_or(|doubt| doubt.kinds.iter().all(is_inherent))
    }
}

impl SolutionResult {
    pub fn count(&self, verdict: Verdict) -> usize {
        self.tests.iter().filter(|test| test.verdict == verdict).count()
    }

    /// The first is the one that gives the verdict.
    pub fn failures(&self) -> impl Iterator<Item = &TestResult> {
        let mut failures: Vec<&TestResult> =
            self.tests.iter().filter(|test| test.verdict.is_failure()).collect();
        failures.sort_by_key(|test| (test.doubt.is_some(), test.doubt != self.doubt));
        failures.into_iter()
    }

    /// For a report with room for one. With `--input` no test fails, and the output is what was asked for.
    pub fn shown_test(&self) -> Option<&TestResult> {
        let is_telling = |test: &&TestResult| test.verdict == Verdict::Unchecked || test.evidence.is_some();
        self.failures().next().or_else(|| self.tests.iter().find(is_telling))
    }

    pub fn has_failed_as_expected(&self) -> bool {
        self.passed && self.verdict != Verdict::Ac
    }

    pub fn is_unsure(&self) -> bool {
        self.doubt.is_some()
    }

    /// Nothing went wrong, but some test had no answer to compare with.
    pub fn is_unchecked(&self) -> bool {
        self.verdict == Verdict::Unchecked
    }

    pub fn peak_cpu_ms(&self) -> f64 {
        self.tests.iter().map(|test| test.cpu_ms).fold(0.0, f64::max)
    }

    pub fn peak_memory_kib(&self) -> u64 {
        self.tests.iter().map(|test| test.memory_kib).max().unwrap_or(0)
    }

    fn exit(&self, allows_unsure: bool) -> Exit {
        let has = |verdict| self.verdict == verdict || self.count(verdict) > 0;
        if has(Verdict::Je) {
            Exit::JudgeError
        } else if has(Verdict::Unchecked) {
            Exit::BadInput
        } else if self.passed || (allows_unsure && self.is_unsure()) {
            Exit::Success
        } else {
            Exit::Failure
        }
    }
}

impl Run {
    pub const VERSION: u32 = 1;

    pub fn new() -> Self {
        Self {
            version: Self::VERSION,
            complete: true,
            shard: None,
            solutions: Vec::new(),
            errors: Vec::new(),
            warnings: Vec::new(),
            skipped: Vec::new(),
            left_out: Vec::new(),
            folder: String::new(),
            commit: None,
        }
    }

    /// A run that this error kept from starting.
    pub fn failed(error: RunError) -> Self {
        Self { errors: vec![error], ..Self::new() }
    }

    /// Each warning is kept once.
    pub fn warn(&mut self, warnings: impl IntoIterator<Item = String>) {
        for warning in warnings {
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
    }

    pub fn leave_out(&mut self, file: LeftOut) {
        self.warnings.push(file.warning());
        self.left_out.push(file);
    }

    /// Gives the lists one order and no repeats, so that merged shards equal one run.
    pub fn settle(&mut self) {
        self.errors.sort_by(|left, right| (&left.path, &left.message).cmp(&(&right.path, &right.message)));
        self.errors.dedup();
        self.left_out.sort_by(|left, right| left.path.cmp(&right.path));
        self.left_out.dedup();
        for list in [&mut self.warnings, &mut self.skipped] {
            list.sort();
            list.dedup();
        }
    }

    pub fn add(&mut self, judged: Result<SolutionResult, RunError>) {
        match judged {
            Ok(solution) => self.solutions.push(solution),
            Err(error) => self.errors.push(error),
        }
    }

    pub fn exit(&self) -> Exit {
        self.exit_allowing(false)
    }

    pub fn exit_allowing(&self, unsure: bool) -> Exit {
        let errors =
            self.errors.iter().map(|error| if error.judge_error { Exit::JudgeError } else { Exit::BadInput });
        let own = if self.complete { errors.max().unwrap_or(Exit::Success) } else { Exit::Interrupted };
        self.solutions.iter().map(|solution| solution.exit(unsure)).fold(own, Exit::max)
    }
}

/// Exit codes, in rising order: the highest that applies wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Success = 0,
    Failure = 1,
    BadInput = 2,
    JudgeError = 3,
    Interrupted = 130,
}

/// How far a run has come.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
    /// What is being worked on, or the first failure seen in it.
    pub activity: String,
}

/// A solution's first failure, ahead of its result.
pub struct EarlyFailure {
    pub path: String,
    pub test: TestResult,
    pub notes: Vec<Note>,
}

/// What a search tried.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SearchReport {
    pub cases: u64,
    pub summary: String,
}
