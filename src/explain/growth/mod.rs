//! After a TLE, times the solution on smaller inputs and says how far off it is.

mod fit;

use std::time::{Duration, Instant};

use fit::Point;

use crate::exec::Runner;
use crate::inputs::{LargeInput, Profile, Spec, grouped};
use crate::judge::{Case, Rules, Task};
use crate::model::{Cause, Note, SizeReached, Verdict};
use crate::toolchain::{Built, Mode, Program};

/// No run is started after this.
const BUDGET: Duration = Duration::from_secs(6);
const RUN_LIMIT: Duration = Duration::from_secs(1);
/// Each run aims at this many times the time of the one before.
const STEP: f64 = 2.4;
/// In milliseconds beyond the program's start: less is noise, and more is enough.
const LEAST_MS: f64 = 12.0;
const ENOUGH_MS: f64 = 280.0;
const POINTS: usize = 4;

/// `profile` is the shape of the test that it failed. `None` unless the times follow a known law closely.
pub fn growth(runner: &mut Runner, task: &Task, profile: Profile) -> Option<Note> {
    let spec = task.judge.spec_for_large_tests(runner).ok()?;
    let whole = spec.large(profile, 0, i128::MAX)?;
    let size = whole.sizes.iter().rev().max_by_key(|size| size.value)?;
    let Ok(Built::Ready(program)) = task.build(runner, Mode::Plain) else { return None };
    let mut timer =
        Timer { runner, task, program: &program, spec, profile, has_sizes: whole.largest_size > 0 };
    let points = timer.points(size.value)?;
    // A size that stops growing between the timed inputs and the whole one bends the curve where it is not seen.
    let bends =
        |other: &SizeReached| (points[0].size..size.value as f64 / 2.0).contains(&(other.value as f64));
    if whole.sizes.iter().any(bends) {
        return None;
    }
    let law = fit::law(&points)?;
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
}

impl Timer<'_> {
    /// In rising size, without the time that the program takes to start.
    fn points(&mut self, whole: i64) -> Option<Vec<Point>> {
        let started = Instant::now();
        let start = self.time(1)??.millis.min(self.time(1)??.millis);
        let (mut points, mut too_slow) = (Vec::<Point>::new(), whole as f64 + 1.0);
        let (mut last, mut size) = (Point { size: 1.0, millis: 0.0 }, 4.0_f64);
        while started.elapsed() < BUDGET && size > last.size && size < too_slow {
            let Some(timed) = self.time(size as i128)? else {
                too_slow = size;
                size = (last.size * size).sqrt().round();
                continue;
            };
            let point = Point { size: timed.size, millis: (timed.millis - start).max(0.0) };
            if point.millis >= LEAST_MS.max(start / 3.0) {
                points.push(point);
            }
            if point.millis >= ENOUGH_MS || point.size <= last.size && size > 64.0 * last.size {
                break;
            }
            let halfway = (size * too_slow).sqrt().round();
            let next = (size * step_after(last, point)).round().max(size + 1.0);
            (last, size) = (Point { size, ..point }, if next < too_slow { next } else { halfway });
        }
        // A steep curve can pass from noise to enough in a step or two, so the gap below is filled in.
        let mut below = last.size.min(points.first()?.size / 2.0);
        while points.len() < POINTS && started.elapsed() < BUDGET {
            let size = (below * points[0].size).sqrt().round().min(points[0].size - 1.0);
            if size <= below {
                break;
            }
            let timed = self.time(size as i128)??;
            match timed.millis - start {
                millis if millis >= LEAST_MS.max(start / 3.0) => points.insert(0, Point { millis, ..timed }),
                _ => below = size,
            }
        }
        Some(points)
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

/// By how much to multiply the size, from how steeply the time rose up to `point`.
fn step_after(last: Point, point: Point) -> f64 {
    if point.millis < 2.0 {
        // An exponential goes from no time to far too much between 16 and 32.
        return if point.size < 40.0 { 1.3 } else { 2.0 };
    }
    let slope = (point.millis / last.millis.max(0.5)).ln() / (point.size / last.size).ln();
    STEP.powf(1.0 / slope.max(1.0))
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
