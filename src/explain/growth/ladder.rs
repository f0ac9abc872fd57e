//! Chooses the sizes to time, and takes the noise out of their times.

use super::fit::{self, Law};
use crate::model::Point;

/// No run is started once the runs have used this much CPU.
const BUDGET_MS: f64 = 10_000.0;
pub const RUN_LIMIT_MS: f64 = 2500.0;
/// In milliseconds beyond the program's start. Less is noise.
const LEAST_MS: f64 = 15.0;
/// What the longest run aims at, and what will do. Shorter runs show the caches more than the algorithm.
const TOP_MS: f64 = 1300.0;
const ENOUGH_MS: f64 = 850.0;
/// Each run aims at this many times the time of the one before, and a wider gap than `MAX_GAP` is filled.
const STEP: f64 = 2.4;
const MAX_GAP: f64 = 3.2;
/// A size is timed until its two least times are within this factor, or this often.
const AGREEMENT: f64 = 1.08;
const MAX_RUNS: usize = 4;
const FIRST_SIZE: f64 = 7.0;
/// An exponential goes from no time to far too much below this size.
const SMALL_SIZE: f64 = 50.0;

pub enum Timing {
    /// With the size that the input has, which a spec may keep from the one that was asked for.
    Took(Point),
    TooSlow,
}

pub trait Clock {
    /// `None` for a run that tells nothing, such as a crash.
    fn time(&mut self, size: f64) -> Option<Timing>;
    /// Whether the user has waited long enough, whatever the runs have cost.
    fn is_late(&self) -> bool;
}

/// A size that has been timed.
struct Rung {
    asked: f64,
    size: f64,
    /// The least first. Other work on the machine only ever adds time, so that one counts.
    millis: Vec<f64>,
}

impl Rung {
    fn is_settled(&self) -> bool {
        matches!(self.millis[..], [least, next, ..] if next <= least * AGREEMENT + 1.0)
    }
}

struct Ladder<'a, C> {
    clock: &'a mut C,
    /// In rising size.
    rungs: Vec<Rung>,
    /// The least size that ran out of time.
    too_slow: Option<f64>,
    spent_ms: f64,
}

/// The law that the times follow below the `whole` size, and the times that it rests on.
pub fn measure(clock: &mut impl Clock, whole: f64) -> Option<(Law, Vec<Point>)> {
    let mut ladder = Ladder { clock, rungs: Vec::new(), too_slow: None, spent_ms: 0.0 };
    ladder.time(1.0)?;
    // The run that seemed long enough may turn out to have been a slow one, and then the climb goes on.
    for _ in 0..2 {
        ladder.climb(whole)?;
        ladder.fill()?;
        ladder.settle()?;
    }
    let points = ladder.points();
    let law = fit::law(&points)?;
    // A run that the law would have let finish shows a cliff, of which the law knows nothing.
    let explains = |size: f64| ladder.start() + law.millis_at(size) > RUN_LIMIT_MS / 2.0;
    ladder.too_slow.is_none_or(explains).then_some((law, points))
}

impl<C: Clock> Ladder<'_, C> {
    /// Goes up in size until a run is long enough.
    fn climb(&mut self, whole: f64) -> Option<()> {
        while self.has_time() {
            let (last, points) = (self.rungs.last()?.asked, self.points());
            let wanted =
                (last * step_after(&points, last, whole)).round().max(last + 1.0).max(FIRST_SIZE).min(whole);
            let size = match self.too_slow {
                Some(too_slow) if wanted >= too_slow => (last * too_slow).sqrt().floor(),
                _ => wanted,
            };
            if size <= last || points.last().is_some_and(|point| point.millis >= ENOUGH_MS) {
                break;
            }
            self.time(size)?;
        }
        Some(())
    }

    /// A steep curve passes from noise to enough in a step or two, which leaves too few points.
    fn fill(&mut self) -> Option<()> {
        while self.has_time() {
            let net = |rung: &Rung| (rung.millis[0] - self.start()).max(self.floor());
            let is_gap = |pair: &&[Rung]| {
                pair[1].asked - pair[0].asked > 1.0 && net(&pair[1]) > net(&pair[0]) * MAX_GAP
            };
            let Some(gap) = self.rungs.windows(2).rfind(is_gap) else { break };
            let size = (gap[0].asked * gap[1].asked).sqrt().round();
            self.time(size)?;
            if self.too_slow == Some(size) {
                return None;
            }
        }
        Some(())
    }

    /// Times the sizes again by turns, so that a busy moment does not spoil every run of one.
    fn settle(&mut self) -> Option<()> {
        for _ in 1..MAX_RUNS {
            // Two runs may agree because the machine was busy for both.
            let is_unclear = fit::law(&self.points()).is_none();
            for position in 0..self.rungs.len() {
                let rung = &self.rungs[position];
                let counts = position == 0 || rung.millis[0] - self.start() >= self.floor();
                if counts
                    && rung.millis.len() < MAX_RUNS
                    && (is_unclear || !rung.is_settled())
                    && self.has_time()
                {
                    self.time(rung.asked)?;
                }
            }
        }
        Some(())
    }

    fn time(&mut self, asked: f64) -> Option<()> {
        let Timing::Took(Point { size, millis }) = self.clock.time(asked)? else {
            self.spent_ms += RUN_LIMIT_MS;
            self.too_slow = Some(self.too_slow.map_or(asked, |size| size.min(asked)));
            return Some(());
        };
        self.spent_ms += millis;
        match self.rungs.binary_search_by(|rung| rung.asked.total_cmp(&asked)) {
            Ok(position) => {
                self.rungs[position].millis.push(millis);
                self.rungs[position].millis.sort_by(f64::total_cmp);
            }
            Err(position) => self.rungs.insert(position, Rung { asked, size, millis: vec![millis] }),
        }
        Some(())
    }

    fn has_time(&self) -> bool {
        self.spent_ms < BUDGET_MS && !self.clock.is_late()
    }

    /// What the program takes to start, which is the least of all its runs.
    fn start(&self) -> f64 {
        self.rungs.iter().map(|rung| rung.millis[0]).fold(f64::MAX, f64::min)
    }

    /// The start varies too, so a slow one hides more.
    fn floor(&self) -> f64 {
        LEAST_MS.max(self.start() * 0.7)
    }

    /// The times that stand out from the start, without it. One that a larger size does not pass was noise.
    fn points(&self) -> Vec<Point> {
        let mut points: Vec<Point> = Vec::new();
        for rung in &self.rungs {
            let point = Point { size: rung.size, millis: rung.millis[0] - self.start() };
            points.retain(|earlier| earlier.millis < point.millis && earlier.size < point.size);
            points.extend((point.millis >= self.floor()).then_some(point));
        }
        points
    }
}

/// By how much to multiply the size, from how steeply the time has risen.
fn step_after(points: &[Point], size: f64, whole: f64) -> f64 {
    match points {
        [] if size < SMALL_SIZE && whole < 1000.0 => 1.3,
        [] => 2.7,
        [_] if size < SMALL_SIZE => 1.07,
        [_] => 1.5,
        [first, .., last] => {
            let slope = (last.millis / first.millis).ln() / (last.size / first.size).ln();
            let left = TOP_MS / last.millis;
            // Even steps, of which the last ends at the top.
            let steps = left.log(STEP).round().max(1.0);
            left.powf(1.0 / steps / slope.max(1.0))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A program that takes 100 ms to start. `millis` gets the size and the number of the run.
    struct Simulated<F> {
        millis: F,
        runs: u32,
        spent_ms: f64,
    }

    impl<F: Fn(f64, u32) -> f64> Clock for Simulated<F> {
        fn time(&mut self, size: f64) -> Option<Timing> {
            self.runs += 1;
            let millis = 100.0 + (self.millis)(size, self.runs);
            self.spent_ms += millis.min(RUN_LIMIT_MS);
            Some(if millis > RUN_LIMIT_MS { Timing::TooSlow } else { Timing::Took(Point { size, millis }) })
        }

        fn is_late(&self) -> bool {
            false
        }
    }

    fn named(whole: f64, millis: impl Fn(f64, u32) -> f64) -> Option<String> {
        let mut clock = Simulated { millis, runs: 0, spent_ms: 0.0 };
        let law = measure(&mut clock, whole);
        assert!(clock.spent_ms <= BUDGET_MS + RUN_LIMIT_MS);
        law.map(|(law, _)| law.name("n"))
    }

    #[test]
    fn gentle_and_steep_curves_get_enough_points() {
        assert_eq!(named(1e6, |n, _| n / 100.0).as_deref(), Some("n or n log n"));
        assert_eq!(named(500.0, |n, _| n.powi(4) / 1e6).as_deref(), Some("n⁴"));
        assert_eq!(named(40.0, |n, _| n.exp2() / 1e5).as_deref(), Some("2^n"));
        assert_eq!(
            named(12.0, |n, _| (1..=n as u32).map(f64::from).product::<f64>() / 4e3).as_deref(),
            Some("n!")
        );
    }

    #[test]
    fn a_busy_moment_changes_nothing_whenever_it_comes() {
        for busy in 1..20 {
            let millis = |n: f64, run| n * n / 1e4 + if run == busy { 60.0 + n * n / 1.5e4 } else { 0.0 };
            assert_eq!(named(2e5, millis).as_deref(), Some("n²"), "run {busy}");
        }
    }

    #[test]
    fn a_cliff_above_the_timed_sizes_leaves_the_law_unnamed() {
        assert_eq!(named(1e6, |n, _| if n < 2e4 { n / 30.0 } else { 9e3 }), None);
    }
}
