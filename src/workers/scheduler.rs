//! Decides which job starts next. A pure state machine: it runs nothing and knows no clock.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub type JobId = usize;

struct Job {
    waiting_for: usize,
    dependents: Vec<JobId>,
    memory: u64,
    alone: bool,
}

/// Jobs start in the order they were added, as soon as what they need is done and memory allows.
pub struct Scheduler {
    jobs: Vec<Job>,
    ready: BinaryHeap<Reverse<JobId>>,
    running: usize,
    is_held_alone: bool,
    memory_left: u64,
    memory_budget: u64,
    unfinished: usize,
}

impl Scheduler {
    pub fn new(memory_budget: u64) -> Self {
        Self {
            jobs: Vec::new(),
            ready: BinaryHeap::new(),
            running: 0,
            is_held_alone: false,
            memory_left: memory_budget,
            memory_budget,
            unfinished: 0,
        }
    }

    /// Every job is added before any starts. One that needs more than the budget gets all of it.
    pub fn add(&mut self, needs: &[JobId], memory: u64) -> JobId {
        let id = self.jobs.len();
        needs.iter().for_each(|need| self.jobs[*need].dependents.push(id));
        self.jobs.push(Job {
            waiting_for: needs.len(),
            dependents: Vec::new(),
            memory: memory.min(self.memory_budget),
            alone: false,
        });
        self.ready.extend(needs.is_empty().then_some(Reverse(id)));
        self.unfinished += 1;
        id
    }

    /// The next job, and whether it has the machine to itself. A job that must wait holds up those behind
    /// it, so that it cannot starve.
    pub fn start(&mut self) -> Option<(JobId, bool)> {
        let Reverse(id) = *self.ready.peek()?;
        let Job { memory, alone, .. } = self.jobs[id];
        if self.is_held_alone || (alone && self.running > 0) || memory > self.memory_left {
            return None;
        }
        self.ready.pop();
        self.running += 1;
        self.memory_left -= memory;
        self.is_held_alone = alone;
        Some((id, alone))
    }

    pub fn finish(&mut self, id: JobId) {
        self.release(id);
        self.unfinished -= 1;
        for dependent in std::mem::take(&mut self.jobs[id].dependents) {
            self.jobs[dependent].waiting_for -= 1;
            self.ready.extend((self.jobs[dependent].waiting_for == 0).then_some(Reverse(dependent)));
        }
    }

    /// Puts a running job back, to run again with nothing beside it.
    pub fn repeat_alone(&mut self, id: JobId) {
        self.release(id);
        self.jobs[id].alone = true;
        self.ready.push(Reverse(id));
    }

    pub fn is_done(&self) -> bool {
        self.unfinished == 0
    }

    fn release(&mut self, id: JobId) {
        self.running -= 1;
        self.memory_left += self.jobs[id].memory;
        self.is_held_alone = false;
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::Index;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases(300))]

        #[test]
        fn any_finishing_order_ends_and_keeps_every_rule(
            plan in vec((vec(any::<Index>(), 0..3), 0..130_u64, proptest::bool::weighted(0.2)), 1..40),
            picks in vec(any::<Index>(), 80),
            workers in 1..6_usize,
        ) {
            let mut scheduler = Scheduler::new(100);
            let needs = |id: usize| plan[id].0.iter().filter(|_| id > 0).map(|pick| pick.index(id)).collect::<Vec<_>>();
            for (id, job) in plan.iter().enumerate() {
                scheduler.add(&needs(id), job.1);
            }
            let (mut running, mut finished, mut picks) = (Vec::new(), Vec::new(), picks.iter());
            while !scheduler.is_done() {
                while running.len() < workers && let Some((id, alone)) = scheduler.start() {
                    prop_assert!(needs(id).iter().all(|need| finished.contains(need)));
                    running.push((id, alone));
                }
                prop_assert!(!running.is_empty(), "stuck");
                prop_assert!(running.len() == 1 || running.iter().all(|(_, alone)| !alone));
                prop_assert!(running.iter().map(|(id, _)| plan[*id].1.min(100)).sum::<u64>() <= 100);
                match running.swap_remove(picks.next().unwrap().index(running.len())) {
                    (id, false) if plan[id].2 => scheduler.repeat_alone(id),
                    (id, _) => {
                        scheduler.finish(id);
                        finished.push(id);
                    }
                }
            }
            finished.sort_unstable();
            prop_assert_eq!(finished, (0..plan.len()).collect::<Vec<_>>());
        }
    }
}
