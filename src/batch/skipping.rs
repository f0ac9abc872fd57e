//! Which tests a failure makes pointless.
//!
//! While tests run in parallel this saves work. Afterwards it is applied afresh in test order, so the
//! report is the same however many ran at once.

use super::StopAt;
use super::groups::GroupIndex;
use crate::model::{Aggregation, OnReject, Verdict};

pub struct Skipping<'a> {
    groups: Option<&'a GroupIndex<'a>>,
    stop_at: StopAt,
    /// Every test after this one is skipped.
    last: usize,
    /// For each group: its last test to run, and whether any of its tests has failed.
    by_group: Vec<(usize, bool)>,
}

impl<'a> Skipping<'a> {
    pub fn new(groups: Option<&'a GroupIndex<'a>>, stop_at: StopAt) -> Self {
        let count = groups.map_or(0, |groups| groups.scoring.groups.len());
        Self { groups, stop_at, last: usize::MAX, by_group: vec![(usize::MAX, false); count] }
    }

    pub fn record(&mut self, test: usize, verdict: Verdict) {
        if !verdict.is_failure() {
            return;
        }
        let is_timeout = verdict == Verdict::Tle && self.stop_at == StopAt::Timeout;
        if verdict == Verdict::Je
            || self.stop_at == StopAt::AnyFailure
            || (is_timeout && self.groups.is_none())
        {
            self.last = self.last.min(test);
        }
        // With points at stake, a timeout ends only a group that can earn nothing more.
        let Some(groups) = self.groups else { return };
        for (depth, index) in groups.enclosing(test).enumerate() {
            let group = &groups.scoring.groups[index];
            let is_lost = matches!(group.aggregation, Aggregation::AllOrNothing | Aggregation::Min)
                || group.on_reject == OnReject::Break;
            let (last, has_failed) = &mut self.by_group[index];
            *has_failed = true;
            if is_timeout && is_lost && depth == 0 {
                *last = test.min(*last);
            }
        }
    }

    pub fn skips(&self, test: usize) -> bool {
        test > self.last
            || self.groups.is_some_and(|groups| {
                groups
                    .enclosing(test)
                    .any(|group| test > self.by_group[group].0 || self.is_blocked(groups, group))
            })
    }

    /// Some prerequisite of the group, direct or not, has failed.
    fn is_blocked(&self, groups: &GroupIndex<'_>, group: usize) -> bool {
        groups.prerequisites(group).any(|required| self.by_group[required].1)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::{Group, Member, Scoring, Test};

    proptest! {
        #![proptest_config(crate::seeded_cases(300))]

        #[test]
        fn no_order_of_running_skips_a_test_that_the_report_needs(
            verdicts in proptest::collection::vec(proptest::sample::select(&[Verdict::Ac, Verdict::Ac, Verdict::Ac, Verdict::Wa, Verdict::Tle]), 9),
            order in Just((0..9).collect::<Vec<usize>>()).prop_shuffle(),
            is_scored: bool,
        ) {
            let tests: Vec<Test> = (0..9).map(|number| Test { name: number.to_string(), ..Test::default() }).collect();
            let group = |index: usize| Group {
                members: tests[index * 3..][..3].iter().map(|test| Member::Test(test.name.clone())).collect(),
                aggregation: Aggregation::Min,
                requires: Vec::from_iter((index > 0).then_some(index)),
                ..Group::default()
            };
            let root = Group { members: (1..4).map(Member::Group).collect(), ..Group::default() };
            let scoring = Scoring { groups: vec![root, group(0), group(1), group(2)], ..Scoring::default() };
            let index = GroupIndex::new(&scoring, &tests);
            let run_in = |order: &[usize]| {
                let mut skipping = Skipping::new(is_scored.then_some(&index), StopAt::Timeout);
                let mut ran = order.to_vec();
                ran.retain(|test| !skipping.skips(*test) && { skipping.record(*test, verdicts[*test]); true });
                ran
            };
            let shuffled = run_in(&order);
            prop_assert!(run_in(&(0..9).collect::<Vec<_>>()).iter().all(|test| shuffled.contains(test)));
        }
    }
}
