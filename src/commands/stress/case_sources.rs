//! What each numbered case of a search is made from. That depends only on the seed and the number.

use super::Plan;
use crate::inputs::{Edge, Profile, Random, Scale};
use crate::judge::Task;

/// Small cases that come before the large edge cases, since a small failure needs less shrinking.
const WARM_UP: u64 = 100;
const EDGES: [Edge; 4] = [Edge::OneHuge, Edge::Max, Edge::ManyTiny, Edge::OneHuge];
const MAX_TESTS_AMONG_CASES: usize = 200;

#[derive(Clone, Copy)]
pub enum CaseSource {
    Spec(Scale),
    Large(Profile),
    /// By its place among the judge's generators.
    Generator {
        index: usize,
        seed: u64,
    },
    /// By its place among the task's tests.
    Test(usize),
}

pub struct CaseSources<'a> {
    plan: &'a Plan,
    has_spec: bool,
    generators: u64,
    /// The edge cases and then the problem's tests, which are made once each.
    fixed: Vec<CaseSource>,
    /// The number of the first of those.
    pub fixed_start: u64,
    /// The number after the last edge case. A search goes on to here even if its time is up.
    pub edges_end: u64,
}

impl<'a> CaseSources<'a> {
    pub fn new(task: &Task, plan: &'a Plan, has_spec: bool) -> Self {
        let mut fixed = Vec::new();
        let judge = &task.judge;
        if has_spec && plan.max_size.is_none() {
            if !judge.derives_spec() {
                fixed.extend(EDGES.map(|edge| CaseSource::Spec(Scale::Edge(edge))));
            } else if plan.max_value.is_none() && judge.sources.reference == judge.problem.reference {
                // A validator's bounds may be far past what the reference can take, which large tests allow for.
                fixed.extend(Profile::all().map(CaseSource::Large));
            }
        }
        let edges = fixed.len() as u64;
        if plan.uses_tests {
            let stored = task
                .tests()
                .iter()
                .enumerate()
                .filter(|(_, test)| test.stored_input().is_some() && test.files.is_none());
            // A short run is for generated cases; the problem's own tests must not crowd them out.
            let room = plan.cases.map_or(MAX_TESTS_AMONG_CASES, |cases| cases as usize / 4);
            fixed.extend(stored.take(room).map(|(index, _)| CaseSource::Test(index)));
        }
        let fixed_start =
            plan.cases.map_or(WARM_UP, |cases| cases.saturating_sub(fixed.len() as u64).clamp(1, WARM_UP));
        let generators = task.judge.sources.generators.len() as u64;
        Self { plan, has_spec, generators, fixed, fixed_start, edges_end: fixed_start + edges }
    }

    /// Also gives the case's random numbers, to draw its input from.
    pub fn get(&self, number: u64) -> (CaseSource, Random) {
        let mut random = Random::new(self.plan.seed, number);
        let fixed = number.checked_sub(self.fixed_start).and_then(|offset| self.fixed.get(offset as usize));
        (fixed.copied().unwrap_or_else(|| self.draw(number, &mut random)), random)
    }

    /// The spec and each generator take turns.
    fn draw(&self, number: u64, random: &mut Random) -> CaseSource {
        let specs = u64::from(self.has_spec);
        if let Some(index) = (number % (specs + self.generators)).checked_sub(specs) {
            // Counts from 1 for seed 1, and fits the `int` that generators read it into.
            let seed =
                self.plan.seed.wrapping_sub(1).wrapping_mul(1_000_003).wrapping_add(number + 1) % (1 << 31);
            return CaseSource::Generator { index: index as usize, seed };
        }
        if number == 0 {
            return CaseSource::Spec(Scale::Edge(Edge::Min));
        }
        // Most bugs show on small inputs, which are also far quicker to try.
        let size = match random.between(0, 63) {
            _ if number < WARM_UP => 1 + number / 8,
            0 => random.magnitude(i128::from(number).pow(2).min(1 << 20)) as u64,
            1..=12 => random.between(10, 100) as u64,
            _ => random.between(1, 12) as u64,
        };
        CaseSource::Spec(Scale::Size(size.min(self.plan.max_size.unwrap_or(size))))
    }
}
