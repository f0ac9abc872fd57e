//! What each numbered case of a search is made from. That depends only on the seed and the number.

use std::ops::Range;

use super::marks::{Marks, of_any_scale};
use super::{BRIEF_CASES, Plan};
use crate::infer::InputModel;
use crate::inputs::{Aim, Edge, Profile, Random, Scale};
use crate::judge::Task;

/// Sizes grow over this many cases, since a small failure needs less shrinking.
const WARM_UP: u64 = 100;
/// The greatest size of an input in the shape of a large test.
const MIDDLING: i128 = 1000;
/// One draw in this many may break the rules that a draft has guessed.
const TURN_PAST_GUESSES: u64 = 5;

#[derive(Clone, Copy)]
pub enum CaseSource {
    /// By its place among the task's tests.
    Test(usize),
    Spec(Scale, Option<Aim>),
    /// One that was tried, with a few changes.
    Changed,
    /// In the shape of a large test, with sizes up to this.
    Middling(Profile, i128),
    PastGuesses(Scale),
    Large(Profile),
    /// By its place among the judge's generators.
    Generator {
        index: usize,
        seed: u64,
    },
}

impl CaseSource {
    /// From the problem's model.
    pub fn is_drawn(self) -> bool {
        !matches!(self, Self::Test(_) | Self::Generator { .. })
    }

    pub fn is_large(self) -> bool {
        match self {
            Self::Spec(Scale::Size(size), _) | Self::PastGuesses(Scale::Size(size)) => size > 100,
            Self::Spec(Scale::Edge(edge), _) => edge != Edge::Min,
            other => matches!(other, Self::Large(_) | Self::Middling(..)),
        }
    }
}

pub struct CaseSources<'a> {
    plan: &'a Plan,
    model: Option<&'a InputModel>,
    generators: u64,
    pub marks: Marks,
    /// The numbers below this are the problem's tests.
    pub tests: u64,
    /// The numbers of the edge cases.
    pub edges: Range<u64>,
    edge_sources: Vec<CaseSource>,
}

impl<'a> CaseSources<'a> {
    pub fn new(task: &Task, plan: &'a Plan, model: Option<&'a InputModel>) -> Self {
        let (judge, tests) = (&task.judge, if plan.uses_tests { task.tests().len() as u64 } else { 0 });
        let edge_sources: Vec<CaseSource> = match model.filter(|_| plan.max_size.is_none() && !plan.is_brief)
        {
            // The first is random, so it is drawn twice.
            Some(model) if !model.has_read_bounds() => {
                [Edge::OneHuge, Edge::Max, Edge::ManyTiny, Edge::OneHuge]
                    .map(|edge| CaseSource::Spec(Scale::Edge(edge), None))
                    .into()
            }
            Some(_) if plan.max_value.is_none() && judge.has_own_reference() => {
                Profile::all().filter(|profile| !profile.is_loose()).map(CaseSource::Large).collect()
            }
            _ => Vec::new(),
        };
        let count = edge_sources.len() as u64;
        // They follow what a brief search tries, and one of fewer cases gets to them too.
        let start = tests
            + plan
                .cases
                .map_or(BRIEF_CASES, |cases| cases.saturating_sub(tests + count).clamp(1, BRIEF_CASES));
        let generators = judge.sources.generators.len() as u64;
        Self {
            plan,
            model,
            generators,
            marks: Marks::of(task),
            tests,
            edges: start..start + count,
            edge_sources,
        }
    }

    /// Also gives the case's random numbers, to draw its input from.
    pub fn get(&self, number: u64) -> (CaseSource, Random) {
        let mut random = Random::new(self.plan.seed, number.saturating_sub(self.tests));
        let source = match number.checked_sub(self.tests) {
            None => CaseSource::Test(number as usize),
            _ if self.edges.contains(&number) => self.edge_sources[(number - self.edges.start) as usize],
            Some(draw) => self.draw(draw, &mut random),
        };
        (source, random)
    }

    /// The spec and each generator take turns.
    fn draw(&self, number: u64, random: &mut Random) -> CaseSource {
        let specs = u64::from(self.model.is_some());
        if let Some(index) = (number % (specs + self.generators)).checked_sub(specs) {
            // Counts from 1 for seed 1, and fits the `int` that generators read it into.
            let seed =
                self.plan.seed.wrapping_sub(1).wrapping_mul(1_000_003).wrapping_add(number + 1) % (1 << 31);
            return CaseSource::Generator { index: index as usize, seed };
        }
        let turn = number / (specs + self.generators);
        if turn == 0 {
            return CaseSource::Spec(Scale::Edge(Edge::Min), None);
        }
        // Most bugs show on small inputs, which are also far quicker to try.
        let size = match random.between(0, 63) {
            _ if turn < WARM_UP => 1 + turn / 10,
            0 if turn > BRIEF_CASES => random.magnitude(i128::from(turn).pow(2).min(1 << 20)) as u64,
            0..=12 => random.between(10, 100) as u64,
            _ => random.between(1, 12) as u64,
        };
        let scale = Scale::Size(size);
        let has_guesses = self.model.is_some_and(|model| model.past_guesses().is_some());
        if has_guesses && turn.is_multiple_of(TURN_PAST_GUESSES) {
            return CaseSource::PastGuesses(scale);
        }
        let near = |[first, second]: [i128; 2]| {
            CaseSource::Spec(scale, Some(Aim::Near([first, second, first + second])))
        };
        match STRATEGIES[turn as usize % STRATEGIES.len()] {
            Strategy::Least => {
                // Few enough inputs are this small that the draws soon have them all, and repeats cost no run.
                let size = random.magnitude(i128::from(turn / 20).min(7)) as u64 + 1;
                CaseSource::Spec(
                    Scale::Size(size),
                    Some(Aim::Least(random.magnitude(i128::from(turn / 6).min(100)))),
                )
            }
            Strategy::Marks => near([
                self.marks.number(random),
                [self.marks.number(random), random.magnitude(20)][turn as usize % 2],
            ]),
            Strategy::Scales => {
                let first = of_any_scale(random);
                near([first, [of_any_scale(random), random.between(0, first)][turn as usize % 2]])
            }
            Strategy::Changed if self.plan.max_value.is_none() => CaseSource::Changed,
            Strategy::Middling if turn > WARM_UP && self.plan.max_size.or(self.plan.max_value).is_none() => {
                let profiles = [&Profile::USUAL[..], &Profile::SPARE].concat();
                CaseSource::Middling(
                    profiles[random.between(0, profiles.len() as i128 - 1) as usize],
                    4 + random.magnitude(MIDDLING),
                )
            }
            _ => CaseSource::Spec(scale, None),
        }
    }
}

#[derive(Clone, Copy)]
enum Strategy {
    /// Each field in a style of its own: uniform, at its bounds, small, or of few values.
    Plain,
    Least,
    /// The numbers of the source and the statement.
    Marks,
    Scales,
    Changed,
    Middling,
}

/// They take turns. docs/strength.md has what each gains. The length is no multiple of [`TURN_PAST_GUESSES`], or of 2.
/// None follows coverage or time, since neither has been shown to find more bugs in the same time.
const STRATEGIES: [Strategy; 9] = {
    use Strategy::{Changed, Least, Marks, Middling, Plain, Scales};
    [Plain, Least, Changed, Marks, Plain, Scales, Changed, Least, Middling]
};
