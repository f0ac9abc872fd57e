//! Names the law that some timings follow.

#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub size: f64,
    pub millis: f64,
}

/// The measured exponents that pass for each power, which leave room for a logarithm and for caches. One that
/// lies between two has no name.
const POWERS: [(f64, f64, f64, &str); 5] = [
    (0.8, 1.3, 1.0, ""),
    (1.4, 1.62, 1.5, "^1.5"),
    (1.78, 2.24, 2.0, "²"),
    (2.68, 3.38, 3.0, "³"),
    (3.7, 4.5, 4.0, "⁴"),
];
/// From here on a curve is too steep for a power.
const STEEP: f64 = 7.0;
/// How far, as a logarithm, a time may lie from the line.
const MAX_ERROR: f64 = 0.25;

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

/// The slope of the logarithm of the time against `measure`, if the points lie near a line.
fn slope(points: &[Point], measure: impl Fn(f64) -> f64) -> Option<f64> {
    let pairs: Vec<(f64, f64)> =
        points.iter().map(|point| (measure(point.size), point.millis.ln())).collect();
    let mean = |of: &dyn Fn(&(f64, f64)) -> f64| pairs.iter().map(of).sum::<f64>() / pairs.len() as f64;
    let (across, up) = (mean(&|pair| pair.0), mean(&|pair| pair.1));
    let slope = mean(&|(x, y)| (x - across) * (y - up)) / mean(&|(x, _)| (x - across).powi(2));
    pairs.iter().all(|(x, y)| (y - up - slope * (x - across)).abs() <= MAX_ERROR).then_some(slope)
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
    let is_near_one = |slope: f64| (0.85..1.2).contains(&slope);
    // A factorial leaves room for only two sizes between noise and the limit.
    let kind =
        if exponent > STEEP && anchor.size < 15.0 && slope(points, ln_factorial).is_some_and(is_near_one) {
            Kind::Factorial
        } else if points.len() < 3 {
            return None;
        } else if exponent > STEEP {
            Kind::Exponential { base: slope(points, |size| size)?.exp() }
        } else {
            let measured = slope(points, f64::ln)?;
            let (.., plain, mark) =
                POWERS.into_iter().find(|(low, high, ..)| (*low..*high).contains(&measured))?;
            Kind::Power { exponent: plain + (measured - plain).max(0.0) / 2.0, mark }
        };
    Some(Law { kind, anchor })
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
            // A factor of the size itself raises the base a little.
            Kind::Exponential { base } if (0.9..1.14).contains(&(base / base.round())) => {
                format!("{}^{size}", base.round())
            }
            Kind::Exponential { base } => format!("{base:.1}^{size}"),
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

    #[test]
    fn the_time_is_carried_on_from_the_largest_size() {
        let points = [1e3, 2e3, 4e3].map(|size| Point { size, millis: size * size / 1e5 });
        assert!((law(&points).unwrap().millis_at(2e5) / 4e5 - 1.0).abs() < 1e-6);
    }
}
