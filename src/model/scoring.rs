//! Groups of tests with points.

use std::collections::{BTreeSet, HashMap};

#[derive(Clone, Debug, Default)]
pub struct Scoring {
    /// A tree whose root is the first; a group comes before its subgroups, and after its prerequisites.
    pub groups: Vec<Group>,
    /// `None` when the score is unbounded.
    pub max_score: Option<f64>,
    /// The groups' folders, if a test earns points only by lying in one.
    pub folders: Vec<String>,
    /// Validators get `--group FOLDER`.
    pub tells_validators: bool,
}

impl Scoring {
    /// Those that the group requires, directly or through others.
    pub fn prerequisites(&self, group: usize) -> BTreeSet<usize> {
        let (mut found, mut pending) = (BTreeSet::new(), self.groups[group].requires.clone());
        while let Some(required) = pending.pop() {
            if found.insert(required) {
                pending.extend(&self.groups[required].requires);
            }
        }
        found
    }

    /// For the name of each test, the place in `groups` of the group that it is a member of.
    pub fn groups_by_test(&self) -> HashMap<String, usize> {
        let mut by_test = HashMap::new();
        for (index, group) in self.groups.iter().enumerate() {
            for member in &group.members {
                if let Member::Test(name) = member {
                    by_test.insert(name.clone(), index);
                }
            }
        }
        by_test
    }
}

/// Conditions that narrow the spec for one group, like `n <= 1000`.
#[derive(Clone, Debug)]
pub struct Constraints {
    pub text: String,
    /// Where they are written, like `problem.toml:7`.
    pub place: String,
}

#[derive(Clone, Debug, Default)]
pub struct Group {
    pub name: String,
    /// In judging order.
    pub members: Vec<Member>,
    pub aggregation: Aggregation,
    /// The points for one accepted test; for all-or-nothing, for the whole group.
    pub test_points: f64,
    /// A checker's own score must be given, and may exceed `test_points`.
    pub unbounded: bool,
    /// A checker's own score may not exceed `test_points`.
    pub capped: bool,
    pub reject_points: f64,
    pub on_reject: OnReject,
    /// Groups that must be accepted whole before this one is run.
    pub requires: Vec<usize>,
    /// It counts as accepted, and keeps its score, when any member is.
    pub accept_if_any: bool,
    /// It counts as accepted, and keeps its score, whatever its members get.
    pub always_accept: bool,
    /// It takes no part in its parent's verdict or score.
    pub ignored: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Member {
    Test(String),
    Group(usize),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Aggregation {
    #[default]
    Sum,
    Min,
    Max,
    Average,
    AllOrNothing,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OnReject {
    #[default]
    Continue,
    /// Members after the first rejected one do not count.
    Break,
}
