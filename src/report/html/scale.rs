//! A logarithmic axis, on which both a millisecond and a second can be read.

use crate::model::show_millis;

pub struct Scale {
    low: f64,
    high: f64,
}

impl Scale {
    pub fn new(low: f64, high: f64) -> Self {
        let low = low.max(1e-3).log10();
        Self { low, high: high.log10().max(low + 0.1).min(300.0) }
    }

    /// From 0 to 1. What lies outside is put at the edge.
    pub fn place(&self, value: f64) -> f64 {
        ((value.max(f64::MIN_POSITIVE).log10() - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// Powers of ten, and at most this many.
    pub fn ticks(&self, most: usize) -> impl Iterator<Item = f64> + use<> {
        let powers = self.low.ceil() as i32..=self.high.floor() as i32;
        let step = powers.clone().count().div_ceil(most).max(1);
        powers.step_by(step).map(|power| 10_f64.powi(power))
    }
}

pub fn time_label(millis: f64) -> String {
    if millis < 1e8 { show_millis(millis) } else { format!("{:.0e} s", millis / 1000.0) }
}
