//! After a TLE, times the solution on smaller inputs and says how far off it is.

mod fit;

use std::ops::Range;
use std::time::{Duration, Instant};

use fit::Point;

use crate::exec::Runner;
use crate::inputs::{LargeInput, Profile, Spec, grouped};
use crate::judge::{Case, Rules, Task};
use crate::model::{Cause, Note, SizeReached, Verdict};
use crate::toolchain::{Built, Mode, Program};

/// No run is started once the runs have used this much CPU, or on a busy machine after the longer time.
const BUDGET_MS: f64 = 6000.0;
const DEADLINE: Duration = Duration::from_secs(30);
const RUN_LIMIT: Duration = Duration::from_millis(1500);
/// Each run aims at this many times the time of the one before.
const STEP: f64 = 2.4;
/// In milliseconds beyond the program's start: less is noise, and more is enough.
const LEAST_MS: f64 = 15.0;
const ENOUGH_MS: f64 = 350.0;
const POINTS: usize = 4;
const FIRST_SIZE: f64 = 7.0;
/// An exponential goes from no time to far too much below this size.
const SMALL_SIZE: f64 = 50.0;

/// `profile` is the shape of the test that it failed. `None` unless the times follow a known law closely.
pub fn growth(runner: &mut Runner, task: &Task, profile: Profile) -> Option<Note> {
    let spec = task.judge.spec_for_large_tests(runner).ok()?;
    let whole = spec.large(profile, 0, i128::MAX)?;
    let size = whole.sizes.iter().rev().max_by_key(|size| size.value)?;
    let Ok(Built::Ready(program)) = task.build(runner, Mode::Plain) else { return None };
    let mut timer = Timer {
        runner,
        task,
        program: &program,
        spec,
        profile,
        has_sizes: whole.largest_size > 0,
        started: Instant::now(),
        spent_ms: 0.0,
    };
    let points = timer.points(size.value)?;
    // A size that stops growing between the timed inputs and the whole one bends the curve where it is not seen.
    let bends =
        |other: &SizeReached| (points[0].size..size.value as f64 / 2.0).contains(&(other.value as f64));
    if whole.sizes.iter().any(bends) {
        return None;
    }
    // Noise weighs most on the least time.
    let law = fit::law(&points).or_else(|| fit::law(&points[1..]))?;
    let seconds = law.millis_at(size.value as f64) / 1000.0;
    if seconds < task.rules.time.as_secs_f64() * 0.8 {
        return None;
    }
    let text = format!(
        "its time grows as about {}, so {} at {} = {}",
        law.name(&size.name),
        roughly(seconds),
        size.name,
        grouped(size.value.into())
    );
    Some(Note::new(Cause::Growth, text))
}

struct Timer<'a> {
    runner: &'a mut Runner,
    task: &'a Task,
    program: &'a Program,
    spec: &'a Spec,
    profile: Profile,
    /// Otherwise the input's own numbers are what grows.
    has_sizes: bool,
    started: Instant,
    spent_ms: f64,
}

impl Timer<'_> {
    /// In rising size, without the time that the program takes to start.
    fn points(&mut self, whole: i64) -> Option<Vec<Point>> {
        let start = self.least_time(1.0, 0.0..f64::MAX)??.millis;
        let floor = LEAST_MS.max(start * 0.7);
        let net = |timed: Point| Point { millis: timed.millis - start, ..timed };
        let (mut points, mut too_slow) = (Vec::<Point>::new(), whole as f64 + 1.0);
        let (mut too_quick, mut last, mut size) = (1.0, 1.0, FIRST_SIZE);
        while self.has_time() && last < size && size < too_slow {
            let Some(point) = self.least_time(size, start + floor..start + floor * 4.0)?.map(net) else {
                too_slow = size;
                size = (last * size).sqrt().round();
                continue;
            };
            // An earlier time that this one does not pass was noise.
            points.retain(|earlier| earlier.millis < point.millis);
            if point.millis >= floor {
                points.push(point);
            } else {
                too_quick = size;
            }
            if point.millis >= ENOUGH_MS.max(floor * 7.0) {
                break;
            }
            let next = (size * step_after(&points, size, whole)).round().max(size + 1.0);
            (last, size) = (size, if next < too_slow { next } else { (size * too_slow).sqrt().floor() });
        }
        // A steep curve can pass from noise to enough in a step or two, so the gap below is filled in.
        while points.len() < POINTS && self.has_time() {
            let size = (too_quick * points.first()?.size).sqrt().round().min(points[0].size - 1.0);
            if size <= too_quick {
                break;
            }
            match net(self.least_time(size, start + floor..start + floor * 4.0)??) {
                point if point.millis >= floor => points.insert(0, point),
                _ => too_quick = size,
            }
        }
        (!points.is_empty()).then_some(points)
    }

    /// A time that is in the `noisy` range is taken again, and the lesser counts.
    fn least_time(&mut self, size: f64, noisy: Range<f64>) -> Option<Option<Point>> {
        match self.time(size as i128)? {
            Some(first) if noisy.contains(&first.millis) => {
                let second = self.time(size as i128)??;
                Some(Some(Point { millis: first.millis.min(second.millis), ..first }))
            }
            other => Some(other),
        }
    }

    fn has_time(&self) -> bool {
        self.spent_ms < BUDGET_MS && self.started.elapsed() < DEADLINE
    }

    /// The outer `None` is for an input that tells nothing, and the inner for one that takes too long.
    fn time(&mut self, cap: i128) -> Option<Option<Point>> {
        let (input, judge) = (self.input(cap)?, &self.task.judge);
        let size = input.sizes.iter().map(|size| size.value).max()? as f64;
        let test = judge.problem.new_test("timing");
        let case = Case::new(&test, input.bytes);
        judge.validate(self.runner, &case).ok()?.ok()?;
        let rules = Rules { time: RUN_LIMIT, ..self.task.rules.clone() };
        let result = judge.grade(self.runner, self.program, &case, &rules).ok()?.result;
        self.spent_ms += result.cpu_ms;
        log::debug!("growth: {} at size {size}, in {} ms", result.verdict, result.cpu_ms);
        match result.verdict {
            Verdict::Unchecked => Some(Some(Point { size, millis: result.cpu_ms })),
            Verdict::Tle => Some(None),
            _ => None,
        }
    }

    fn input(&self, cap: i128) -> Option<LargeInput> {
        if self.has_sizes {
            return self.spec.large(self.profile, 0, cap);
        }
        self.spec.within(Some(cap as u64)).ok()?.large(self.profile, 0, i128::MAX)
    }
}

/// By how much to multiply the size, from how steeply the time has risen.
fn step_after(points: &[Point], size: f64, whole: i64) -> f64 {
    match points {
        [] if size < SMALL_SIZE && whole < 1000 => 1.3,
        [] => 2.7,
        [_] if size < SMALL_SIZE => 1.07,
        [_] => 1.5,
        [first, .., last] => {
            let slope = (last.millis / first.millis).ln() / (last.size / first.size).ln();
            STEP.powf(1.0 / slope.max(1.0))
        }
    }
}

fn roughly(seconds: f64) -> String {
    const UNITS: [(f64, &str); 4] =
        [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "hours"), (1.0, "s")];
    let (unit, name) = UNITS.into_iter().find(|(unit, _)| seconds >= unit * 2.0).unwrap_or((1.0, "s"));
    let count = seconds / unit;
    if count > 1e6 {
        return "over a million years".into();
    }
    let step = 10_f64.powf(count.log10().floor() - 1.0);
    match (count / step).round() * step {
        rounded if rounded < 10.0 => format!("about {rounded:.1} {name}"),
        rounded => format!("about {} {name}", grouped(rounded as i128)),
    }
}
