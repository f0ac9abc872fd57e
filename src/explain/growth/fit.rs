//! Names the law that some timings follow.

use crate::model::Point;

/// The measured exponents that pass for each power, which leave room for a logarithm and for caches. One that
/// lies between two has no name.
const POWERS: [(f64, f64, f64, &str); 5] = [
    (0.8, 1.3, 1.0, ""),
    (1.4, 1.64, 1.5, "^1.5"),
    (1.8, 2.42, 2.0, "²"),
    (2.62, 3.38, 3.0, "³"),
    (3.7, 4.5, 4.0, "⁴"),
];
/// From here on a curve is too steep for a power.
const STEEP: f64 = 7.0;
/// A power is fitted to the longest times, over at least this factor. Shorter ones bend as the input leaves
/// each cache, and as terms of a lower order fade.
const SPAN: f64 = 6.0;
/// The greatest standard error of an exponent, as a share of it.
const MAX_POWER_ERROR: f64 = 0.1;
/// The greatest standard errors of a base's logarithm, to name a usual base and to name any other.
const MAX_BASE_ERROR: f64 = 0.09;
const MAX_DECIMAL_ERROR: f64 = 0.02;

#[derive(Debug)]
pub struct Law {
    kind: Kind,
    /// The largest that was timed.
    anchor: Point,
}

#[derive(Debug, PartialEq)]
enum Kind {
    Power { exponent: f64, mark: &'static str },
    Exponential { base: f64 },
    Factorial,
}

/// The straight line that lies nearest to the logarithms of some times.
struct Line {
    slope: f64,
    /// The slope's standard error, which is not a number for two points.
    error: f64,
}

fn line(points: &[Point], measure: impl Fn(f64) -> f64) -> Line {
    let pairs: Vec<(f64, f64)> =
        points.iter().map(|point| (measure(point.size), point.millis.ln())).collect();
    let mean = |of: &dyn Fn(&(f64, f64)) -> f64| pairs.iter().map(of).sum::<f64>() / pairs.len() as f64;
    let (across, up) = (mean(&|pair| pair.0), mean(&|pair| pair.1));
    let spread = mean(&|(x, _)| (x - across).powi(2));
    let slope = mean(&|(x, y)| (x - across) * (y - up)) / spread;
    let scatter = mean(&|(x, y)| (y - up - slope * (x - across)).powi(2));
    Line { slope, error: (scatter / spread / (pairs.len() as f64 - 2.0)).sqrt() }
}

/// Stirling's formula.
fn ln_factorial(size: f64) -> f64 {
    size * size.ln() - size + (std::f64::consts::TAU * size).ln() / 2.0
}

/// `points` rise in size.
pub fn law(points: &[Point]) -> Option<Law> {
    let (first, anchor) = (points.first()?, *points.last()?);
    if anchor.millis < first.millis * 4.0 {
        return None;
    }
    let exponent = (anchor.millis / first.millis).ln() / (anchor.size / first.size).ln();
    // A factorial leaves room for only two sizes between noise and the limit.
    let kind = if exponent <= STEEP {
        power(points)?
    } else if anchor.size < 15.0 && (0.85..1.2).contains(&line(points, ln_factorial).slope) {
        Kind::Factorial
    } else {
        exponential(points)?
    };
    Some(Law { kind, anchor })
}

fn power(points: &[Point]) -> Option<Kind> {
    let longest = points.last()?.millis;
    let start =
        points[..points.len().checked_sub(2)?].iter().rposition(|point| point.millis * SPAN <= longest)?;
    let named = |slope: f64| POWERS.into_iter().find(|(low, high, ..)| (*low..*high).contains(&slope));
    let Line { slope, error } = line(&points[start..], f64::ln);
    let (.., plain, mark) = named(slope)?;
    // Neither the error nor the shorter times may point to another power.
    let rivals = [slope - 2.0 * error, slope + 2.0 * error, line(points, f64::ln).slope];
    let is_clear = rivals.into_iter().filter_map(named).all(|(.., other)| other == mark);
    (is_clear && error <= slope * MAX_POWER_ERROR)
        .then_some(Kind::Power { exponent: plain + (slope - plain).max(0.0) / 2.0, mark })
}

/// A compiler unrolls some levels of a recursion, so its times rise by uneven steps. Many points make up for it.
fn exponential(points: &[Point]) -> Option<Kind> {
    let Line { slope, error } = line(points, |size| size);
    let is_usual = usual_base(slope.exp()).is_some();
    (points.len() > 2 && error <= if is_usual { MAX_BASE_ERROR } else { MAX_DECIMAL_ERROR })
        .then_some(Kind::Exponential { base: slope.exp() })
}

/// A whole number, or the base of Fibonacci's numbers. A factor of the size itself raises it a little.
fn usual_base(base: f64) -> Option<f64> {
    let is_near = |usual: &f64| (0.9..1.17).contains(&base.log(*usual));
    [1.6, base.round()].into_iter().find(is_near)
}

impl Law {
    pub fn millis_at(&self, size: f64) -> f64 {
        let Point { size: timed, millis } = self.anchor;
        millis
            * match self.kind {
                Kind::Power { exponent, .. } => (size / timed).powf(exponent),
                Kind::Exponential { base } => base.powf(size - timed),
                Kind::Factorial => (ln_factorial(size) - ln_factorial(timed)).exp(),
            }
    }

    pub fn name(&self, size: &str) -> String {
        match self.kind {
            Kind::Power { mark: "", .. } => format!("{size} or {size} log {size}"),
            Kind::Power { mark, .. } => format!("{size}{mark}"),
            Kind::Exponential { base } => match usual_base(base) {
                Some(usual) => format!("{usual}^{size}"),
                None => format!("{base:.1}^{size}"),
            },
            Kind::Factorial => format!("{size}!"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(sizes: &[f64], time: impl Fn(f64) -> f64) -> Option<String> {
        let points: Vec<Point> =
            sizes.iter().map(|size| Point { size: *size, millis: time(*size) }).collect();
        law(&points).map(|law| law.name("n"))
    }

    #[test]
    fn each_law_is_named_and_a_poor_fit_is_not() {
        let sizes = [1e3, 2e3, 4e3, 8e3];
        assert_eq!(named(&sizes, |n| n * n.ln()).as_deref(), Some("n or n log n"));
        assert_eq!(named(&sizes, |n| n * n.sqrt()).as_deref(), Some("n^1.5"));
        assert_eq!(named(&sizes, |n| n * n * n.ln()).as_deref(), Some("n²"));
        assert_eq!(named(&sizes, |n| n.powi(3)).as_deref(), Some("n³"));
        assert_eq!(named(&[20.0, 22.0, 24.0], |n| n * n.exp2()).as_deref(), Some("2^n"));
        assert_eq!(named(&[30.0, 32.0, 34.0], |n| 1.618_f64.powf(n)).as_deref(), Some("1.6^n"));
        assert_eq!(named(&[9.0, 10.0], |n| (1..=n as u32).map(f64::from).product()).as_deref(), Some("n!"));
        assert_eq!(named(&sizes, |n| n.powf(2.5)), None);
        assert_eq!(named(&sizes, |n| if n < 3e3 { 20.0 } else { 900.0 }), None);
        assert_eq!(named(&sizes, |_| 50.0), None);
    }

    /// The times are those of the sizes from `first` on, each `next` of the one before.
    fn named_from(first: f64, next: impl Fn(f64) -> f64, times: &[f64]) -> Option<String> {
        let sizes = std::iter::successors(Some(first), |size| Some(next(*size)));
        let points: Vec<Point> =
            sizes.zip(times).map(|(size, millis)| Point { size, millis: *millis }).collect();
        law(&points).map(|law| law.name("n"))
    }

    #[test]
    fn a_power_is_read_from_the_longest_times_unless_the_others_show_another() {
        let doubling = |times| named_from(1e3, |size| size * 2.0, times);
        assert_eq!(doubling(&[16.0, 50.0, 140.0, 290.0, 600.0, 1240.0]).as_deref(), Some("n or n log n"));
        assert_eq!(doubling(&[20.0, 40.0, 80.0, 160.0, 320.0, 900.0, 2400.0]), None);
    }

    #[test]
    fn uneven_steps_name_a_base_only_when_there_are_many() {
        let stepping = |times| named_from(20.0, |size| size + 1.0, times);
        assert_eq!(stepping(&[39.0, 48.0, 81.0, 262.0, 320.0, 1265.0]).as_deref(), Some("2^n"));
        assert_eq!(stepping(&[17.0, 122.0, 446.0, 1157.0]), None);
    }

    #[test]
    fn the_time_is_carried_on_from_the_largest_size() {
        let points = [1e3, 2e3, 4e3].map(|size| Point { size, millis: size * size / 1e5 });
        assert!((law(&points).unwrap().millis_at(2e5) / 4e5 - 1.0).abs() < 1e-6);
    }
}
