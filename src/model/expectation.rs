//! What a solution is expected to get.

use std::collections::BTreeSet;

use super::{TestResult, Verdict};

#[derive(Clone, Debug, PartialEq)]
pub struct Expectation {
    /// The solution's verdict must be one of these.
    pub verdicts: Vec<Verdict>,
    /// Conditions on single tests.
    pub rules: Vec<Rule>,
    /// The rules need the tests after a timeout too.
    pub runs_every_test: bool,
    /// The score must be below the best possible.
    pub partial: bool,
    /// It is enough that the groups accept it, which they may do despite a failing test. The text names the
    /// setting that lets them.
    pub by_groups: Option<&'static str>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rule {
    /// Where the rule was stated.
    pub origin: String,
    /// `None` stands for all tests.
    pub tests: Option<BTreeSet<String>>,
    /// Every test gets one of these; empty allows anything.
    pub permitted: Vec<Verdict>,
    /// Some test gets one of these; empty asks nothing.
    pub required: Vec<Verdict>,
    /// The group that the score belongs to (`None` is the whole problem), and its inclusive range.
    pub score: Option<(Option<String>, f64, f64)>,
    /// Some test's message holds this.
    pub message: Option<String>,
    pub time_bound: Option<TimeBound>,
}

/// Which way the rule's running times bound the problem's time limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeBound {
    Lower,
    Upper,
    Neither,
}

impl Expectation {
    pub fn of(verdicts: &[Verdict]) -> Self {
        Self {
            verdicts: verdicts.to_vec(),
            rules: Vec::new(),
            runs_every_test: false,
            partial: false,
            by_groups: None,
        }
    }

    /// A score in this range, with any verdict that a program which runs can get.
    pub fn of_points(origin: String, low: f64, high: f64) -> Self {
        Self {
            rules: vec![Rule { origin, score: Some((None, low, high)), ..Rule::default() }],
            ..Self::of(&Verdict::OF_A_RUN)
        }
    }

    pub fn accepted() -> Self {
        Self::of(&[Verdict::Ac])
    }

    pub fn is_plain_accept(&self) -> bool {
        self.verdicts == [Verdict::Ac] && !self.partial
    }
}

impl Rule {
    pub fn covers(&self, test: &str) -> bool {
        self.tests.as_ref().is_none_or(|tests| tests.contains(test))
    }

    /// Why these results break the rule, if they do. `score_of` gives a group's score.
    pub fn breach(
        &self,
        results: &[TestResult],
        score_of: impl Fn(Option<&str>) -> Option<f64>,
    ) -> Option<String> {
        let origin = &self.origin;
        let covered =
            || results.iter().filter(|test| self.covers(&test.name) && test.verdict != Verdict::Skipped);
        covered().next()?;
        if !self.permitted.is_empty()
            && let Some(test) = covered().find(|test| !self.permitted.contains(&test.verdict))
        {
            let permitted = Verdict::join(&self.permitted);
            return Some(format!(
                "{} got {}, but `{origin}` permits only {permitted}",
                test.name, test.verdict
            ));
        }
        if !self.required.is_empty() && !covered().any(|test| self.required.contains(&test.verdict)) {
            return Some(format!("no test got {}, which `{origin}` requires", Verdict::join(&self.required)));
        }
        if let Some(message) = &self.message
            && !covered().any(|test| test.message.contains(message))
        {
            return Some(format!("no judge message holds `{message}`, which `{origin}` requires"));
        }
        let (group, low, high) = self.score.as_ref()?;
        match score_of(group.as_deref()) {
            Some(score) if (low - 1e-6..=high + 1e-6).contains(&score) => None,
            Some(score) if low == high => {
                Some(format!("the score is {score}, but `{origin}` asks for {low}"))
            }
            Some(score) => Some(format!("the score is {score}, but `{origin}` asks for {low} to {high}")),
            None => Some(format!("`{origin}` asks for a score, but these tests have none")),
        }
    }
}
