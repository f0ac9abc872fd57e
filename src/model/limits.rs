//! Limits on one run of a program.

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub const KIB: u64 = 1 << 10;
pub const MIB: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time of all threads and children.
    pub time: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    /// Bytes on stdout.
    pub output: u64,
}

/// Limits as one source states them; what it leaves out comes from the next source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct StatedLimits {
    pub time: Option<Duration>,
    pub memory: Option<u64>,
    pub output: Option<u64>,
}

impl StatedLimits {
    pub fn or(self, fallback: Self) -> Self {
        Self {
            time: self.time.or(fallback.time),
            memory: self.memory.or(fallback.memory),
            output: self.output.or(fallback.output),
        }
    }

    /// Fills the gaps with defaults. The default output limit leaves room for twice the answer.
    pub fn resolve(self, answer_size: u64) -> Limits {
        Limits {
            time: self.time.unwrap_or(Duration::from_secs(2)),
            memory: self.memory.unwrap_or(256 * MIB),
            output: self.output.unwrap_or(answer_size.saturating_mul(2).max(64 * MIB)),
        }
    }
}

/// The extra time and memory that a contest site gives a slower language.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Allowance {
    pub time_factor: f64,
    pub time_bonus: Duration,
    pub memory_factor: u64,
    pub memory_bonus: u64,
}

impl Allowance {
    pub const NONE: Self =
        Self { time_factor: 1.0, time_bonus: Duration::ZERO, memory_factor: 1, memory_bonus: 0 };

    pub fn time(&self, limit: Duration) -> Duration {
        limit.mul_f64(self.time_factor) + self.time_bonus
    }

    pub fn memory(&self, limit: u64) -> u64 {
        limit * self.memory_factor + self.memory_bonus
    }
}

pub fn show_duration(duration: Duration) -> String {
    let millis = duration.as_secs_f64() * 1000.0;
    if millis < 999.5 {
        format!("{} ms", rounded(millis, usize::from(millis < 10.0)))
    } else {
        format!("{} s", rounded(millis / 1000.0, 2))
    }
}

pub fn show_millis(millis: f64) -> String {
    show_duration(Duration::try_from_secs_f64(millis / 1000.0).unwrap_or_default())
}

pub fn show_bytes(bytes: u64) -> String {
    match bytes {
        0..KIB => format!("{bytes} B"),
        KIB..MIB => format!("{} KiB", rounded(bytes as f64 / KIB as f64, 0)),
        _ => format!("{} MiB", rounded(bytes as f64 / MIB as f64, usize::from(bytes < 100 * MIB))),
    }
}

fn rounded(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').to_owned() }
}
