//! Folds the points of tests into those of their groups.

use std::collections::{BTreeSet, HashMap};

use crate::diagnostic::{Diagnostic, Result};
use crate::model::{Aggregation, Group, Member, OnReject, Scoring, Test, TestResult, Verdict};
use crate::protocol::Credit;

const SLACK: f64 = 1e-9;

/// Where each test and group sits in the tree.
pub struct GroupIndex<'a> {
    pub scoring: &'a Scoring,
    group_of_test: Vec<Option<usize>>,
    parents: Vec<Option<usize>>,
    prerequisites: Vec<BTreeSet<usize>>,
}

impl<'a> GroupIndex<'a> {
    pub fn new(scoring: &'a Scoring, tests: &[Test]) -> Self {
        let (mut by_name, mut parents) = (HashMap::new(), vec![None; scoring.groups.len()]);
        let mut prerequisites: Vec<BTreeSet<usize>> = Vec::new();
        for (index, group) in scoring.groups.iter().enumerate() {
            for member in &group.members {
                match member {
                    Member::Test(name) => drop(by_name.insert(name.as_str(), index)),
                    Member::Group(inner) => parents[*inner] = Some(index),
                }
            }
            let all = group
                .requires
                .iter()
                .flat_map(|required| prerequisites[*required].iter().chain([required]))
                .copied()
                .collect();
            prerequisites.push(all);
        }
        Self {
            scoring,
            group_of_test: tests.iter().map(|test| by_name.get(test.name.as_str()).copied()).collect(),
            parents,
            prerequisites,
        }
    }

    pub fn group_of(&self, test: usize) -> Option<&'a Group> {
        self.group_of_test[test].map(|index| &self.scoring.groups[index])
    }

    /// The test's group, then each one above it.
    pub fn enclosing(&self, test: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.group_of_test[test], |group| self.parents[*group])
    }

    pub fn prerequisites(&self, group: usize) -> impl Iterator<Item = usize> {
        self.prerequisites[group].iter().copied()
    }
}

/// Gives the result its points. Partial credit from a testlib checker makes it a WA.
pub fn award(result: &mut TestResult, credit: Option<Credit>, group: Option<&Group>) -> Result<()> {
    let fault = |message: &str| Err(Diagnostic::fault(format!("the checker {message}")));
    let worth = group.map_or(1.0, |group| group.test_points);
    let points = match (credit, group) {
        (Some(Credit::Points(_) | Credit::Fraction(_)), Some(group))
            if result.verdict == Verdict::Wa && (group.capped || group.unbounded) =>
        {
            return fault("rejects the output, yet gives it a score");
        }
        _ if result.verdict != Verdict::Ac => group.map_or(0.0, |group| group.reject_points),
        (Some(Credit::Partial(number)), None) if number > 1.0 => {
            return fault("gives points, but the problem has no groups");
        }
        (Some(Credit::Partial(number)), _) => {
            let points = if number > 1.0 { number } else { number * worth };
            if number < 1.0 || points < worth - SLACK {
                result.verdict = Verdict::Wa;
            }
            points
        }
        (Some(_), Some(group)) if group.capped && group.aggregation == Aggregation::AllOrNothing => {
            return fault("gives a score in a pass-fail group");
        }
        (Some(Credit::Points(points)), _) => points,
        (_, Some(group)) if group.unbounded => {
            return fault("wrote no score.txt, which an unbounded score needs");
        }
        (Some(Credit::Fraction(fraction)), _) => fraction * worth,
        (None, _) => worth,
    };
    if group.is_some_and(|group| group.capped && !(0.0..=worth + SLACK).contains(&points)) {
        return fault(&format!("gives {points} points for a test that is worth {worth}"));
    }
    result.score = group.map(|_| points);
    Ok(())
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub score: f64,
    pub is_accepted: bool,
    is_flawless: bool,
}

/// Each group's tally, the whole problem's first. A test that did not run earns nothing.
pub fn tally(scoring: &Scoring, results: &[TestResult]) -> Vec<Tally> {
    let by_name: HashMap<&str, &TestResult> =
        results.iter().map(|result| (result.name.as_str(), result)).collect();
    let mut tallies = vec![Tally::default(); scoring.groups.len()];
    for (index, group) in scoring.groups.iter().enumerate().rev() {
        let members = group.members.iter().filter_map(|member| match member {
            Member::Group(inner) => (!scoring.groups[*inner].ignored).then_some(tallies[*inner]),
            Member::Test(name) => Some(by_name.get(name.as_str()).map_or(Tally::default(), |result| {
                let is_accepted = result.verdict == Verdict::Ac;
                Tally { score: result.score.unwrap_or(0.0), is_accepted, is_flawless: is_accepted }
            })),
        });
        tallies[index] = fold(group, members.collect());
    }
    tallies
}

fn fold(group: &Group, mut members: Vec<Tally>) -> Tally {
    if let Some(first) =
        members.iter().position(|member| !member.is_accepted).filter(|_| group.on_reject == OnReject::Break)
    {
        members.truncate(first + 1);
    }
    let is_flawless = members.iter().all(|member| member.is_flawless);
    let is_accepted = group.always_accept
        || members.iter().all(|member| member.is_accepted)
        || (group.accept_if_any && members.iter().any(|member| member.is_accepted));
    let scores = members.iter().map(|member| member.score);
    let score = match group.aggregation {
        _ if !is_accepted => 0.0,
        Aggregation::Sum => scores.sum(),
        Aggregation::Average => scores.sum::<f64>() / members.len().max(1) as f64,
        Aggregation::Min => scores.reduce(f64::min).unwrap_or(0.0),
        Aggregation::Max => scores.reduce(f64::max).unwrap_or(0.0),
        Aggregation::AllOrNothing => {
            if is_flawless {
                group.test_points
            } else {
                0.0
            }
        }
    };
    // Thirds must add up to a whole; and an empty sum is minus zero.
    Tally { score: (score * 1e9).round() / 1e9 + 0.0, is_accepted, is_flawless }
}
