//! Folds the points of tests into those of their groups.

use std::collections::{BTreeSet, HashMap};

use crate::model::{Aggregation, Group, Member, OnReject, Scoring, Test, TestResult, Verdict};

/// Where each test and group sits in the tree.
pub struct GroupIndex<'a> {
    pub scoring: &'a Scoring,
    group_of_test: Vec<Option<usize>>,
    parents: Vec<Option<usize>>,
    prerequisites: Vec<BTreeSet<usize>>,
}

impl<'a> GroupIndex<'a> {
    pub fn new(scoring: &'a Scoring, tests: &[Test]) -> Self {
        let (by_name, mut parents) = (scoring.groups_by_test(), vec![None; scoring.groups.len()]);
        for (index, group) in scoring.groups.iter().enumerate() {
            for member in &group.members {
                if let Member::Group(inner) = member {
                    parents[*inner] = Some(index);
                }
            }
        }
        Self {
            scoring,
            group_of_test: tests.iter().map(|test| by_name.get(test.name.as_str()).copied()).collect(),
            parents,
            prerequisites: (0..scoring.groups.len()).map(|group| scoring.prerequisites(group)).collect(),
        }
    }

    /// The test's group, then each one above it.
    pub fn enclosing(&self, test: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.group_of_test[test], |group| self.parents[*group])
    }

    pub fn prerequisites(&self, group: usize) -> impl Iterator<Item = usize> {
        self.prerequisites[group].iter().copied()
    }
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
    if group.on_reject == OnReject::Break
        && let Some(first) = members.iter().position(|member| !member.is_accepted)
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
    // Rounding lets three thirds make a whole. Adding zero turns the -0 of an empty sum into 0.
    Tally { score: (score * 1e9).round() / 1e9 + 0.0, is_accepted, is_flawless }
}
