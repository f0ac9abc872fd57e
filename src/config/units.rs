//! Durations and sizes as people write them: `2s`, `2 s`, `2000ms`, `256 MB`.

use std::time::Duration;

use serde::{Deserialize, Deserializer, de};

use crate::files::encoding_named;
use crate::model::{Encoding, KIB, MIB, StatedLimits};

const MAX_SECONDS: f64 = 86_400.0;
const MAX_BYTES: f64 = (1_u64 << 40) as f64;

/// The message, then the fix; settings files show them on two lines.
fn refusal(message: String, help: &str) -> String {
    format!("{message}; help: {help}")
}

fn split(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let end =
        text.find(|character: char| !character.is_ascii_digit() && character != '.').unwrap_or(text.len());
    Some((text[..end].parse().ok()?, text[end..].trim().to_lowercase()))
}

/// Zero is allowed, as for a bonus.
pub fn duration_or_zero(text: &str) -> Result<Duration, String> {
    let bad =
        || refusal(format!("`{text}` is not a duration"), "write it like \"2s\", \"1.5s\" or \"500ms\"");
    let (number, unit) = split(text).ok_or_else(bad)?;
    let seconds = match unit.as_str() {
        "" if number > 60.0 => {
            return Err(refusal(
                format!("`{text}` has no unit"),
                &format!("write \"{number}ms\" or \"{number}s\""),
            ));
        }
        "" | "s" | "sec" | "secs" | "second" | "seconds" | "초" => number,
        "ms" | "msec" | "millisecond" | "milliseconds" => number / 1000.0,
        "m" | "min" | "minute" | "minutes" => number * 60.0,
        "h" | "hour" | "hours" => number * 3600.0,
        _ => return Err(bad()),
    };
    if seconds > MAX_SECONDS {
        return Err(refusal(format!("`{text}` is too long"), "the most is \"24h\""));
    }
    Ok(Duration::from_secs_f64(seconds))
}

pub fn duration(text: &str) -> Result<Duration, String> {
    match duration_or_zero(text)? {
        duration if duration < Duration::from_millis(1) => {
            Err(refusal(format!("`{text}` is too short"), "the least is \"1ms\""))
        }
        duration => Ok(duration),
    }
}

/// A whole number as statements write it: `200000`, `200,000`, `2e5` or `10^9`.
pub fn count(text: &str) -> Result<u64, String> {
    let plain = text.trim().replace([',', '_'], "").to_lowercase().replace("*10^", "e").replace("10^", "1e");
    let (digits, exponent) = plain.split_once('e').unwrap_or((&plain, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let value = || {
        let zeros = exponent.parse::<u32>().ok()?.checked_sub(fraction.len() as u32)?;
        format!("{whole}{fraction}").parse::<u64>().ok()?.checked_mul(10_u64.checked_pow(zeros)?)
    };
    value().ok_or_else(|| {
        refusal(format!("`{text}` is not a whole number up to 1e19"), "write it like 200000 or 2e5")
    })
}

/// A limit that another format states as a number of seconds.
pub fn seconds(number: f64) -> Option<Duration> {
    (0.001..=MAX_SECONDS).contains(&number).then(|| Duration::from_secs_f64(number))
}

/// A limit that another format states as a number of mebibytes.
pub fn mebibytes(number: f64) -> Option<u64> {
    let bytes = number * MIB as f64;
    (1.0..=MAX_BYTES).contains(&bytes).then_some(bytes as u64)
}

/// `MB` means `MiB`, as it does on contest sites. Zero is allowed.
pub fn size_or_zero(text: &str) -> Result<u64, String> {
    let bad = || refusal(format!("`{text}` is not a size"), "write it like \"256MiB\" or \"1GiB\"");
    let (number, unit) = split(text).ok_or_else(bad)?;
    let unit = match unit.as_str() {
        "" if number > 16_384.0 => {
            return Err(refusal(
                format!("`{text}` has no unit"),
                &format!("write \"{number}KiB\" or \"{number}B\""),
            ));
        }
        "b" | "byte" | "bytes" => 1,
        "k" | "kb" | "kib" | "kilobytes" => KIB,
        "" | "m" | "mb" | "mib" | "megabytes" => MIB,
        "g" | "gb" | "gib" | "gigabytes" => 1024 * MIB,
        _ => return Err(bad()),
    };
    match number * unit as f64 {
        bytes if bytes > MAX_BYTES => {
            Err(refusal(format!("`{text}` is too large"), "the most is \"1024GiB\""))
        }
        bytes => Ok(bytes as u64),
    }
}

pub fn size(text: &str) -> Result<u64, String> {
    match size_or_zero(text)? {
        0 => Err(refusal(format!("`{text}` is too small"), "write a size above zero, like \"256MiB\"")),
        bytes => Ok(bytes),
    }
}

pub fn factor(text: &str) -> Result<f64, String> {
    let number = text.trim().trim_end_matches(['x', '×']).parse().ok();
    number
        .filter(|number| (0.01..=100.0).contains(number))
        .ok_or_else(|| refusal(format!("`{text}` is not a factor"), "write a number from 0.01 to 100"))
}

pub fn tolerance(text: &str) -> Result<f64, String> {
    match text.trim().parse::<f64>() {
        Ok(number) if (0.0..1.0).contains(&number) => Ok(number),
        Ok(number) if number > 1.0 && number.is_finite() => Err(refusal(
            format!("a tolerance of {number:e} would accept almost anything"),
            &format!("did you mean `{:.0e}`?", 1.0 / number),
        )),
        _ => Err(refusal(
            format!("`{text}` is not a tolerance"),
            "write a number from 0 to below 1, like `1e-6`",
        )),
    }
}

fn encoding(text: &str) -> Result<Encoding, String> {
    encoding_named(text).ok_or_else(|| {
        refusal(
            format!("`{text}` is not a known encoding"),
            "write a name like \"cp949\", \"gbk\", \"shift_jis\" or \"latin1\"",
        )
    })
}

/// Declares a setting that is written as text or as a bare number, and is checked as it is read.
macro_rules! setting {
    ($name:ident, $value:ty, $parse:expr) => {
        #[derive(Clone, Copy, Debug)]
        pub struct $name(pub $value);

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let text = match toml::Value::deserialize(deserializer)? {
                    toml::Value::String(text) => text,
                    other => other.to_string(),
                };
                $parse(&text).map(Self).map_err(de::Error::custom)
            }
        }
    };
}

setting!(Time, Duration, duration);
setting!(TimeBonus, Duration, duration_or_zero);
setting!(Size, u64, size);
setting!(SizeBonus, u64, size_or_zero);
setting!(Factor, f64, factor);
setting!(Tolerance, f64, tolerance);
setting!(EncodingName, Encoding, encoding);

/// The `[limits]` table.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LimitsTable {
    time: Option<Time>,
    memory: Option<Size>,
    output: Option<Size>,
}

impl From<LimitsTable> for StatedLimits {
    fn from(table: LimitsTable) -> Self {
        Self {
            time: table.time.map(|time| time.0),
            memory: table.memory.map(|size| size.0),
            output: table.output.map(|size| size.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn usual_spellings_mean_the_same() {
        for text in ["2s", "2 s", " 2S ", "2000ms", "2000 ms", "2", "2.0", "2 seconds", "2초", "2\u{a0}s"] {
            assert_eq!(duration(text), Ok(Duration::from_secs(2)), "{text}");
        }
        for text in ["256MiB", "256 MB", "256mb", "256", "262144 KB", "0.25GiB"] {
            assert_eq!(size(text), Ok(256 * MIB), "{text}");
        }
    }

    #[test]
    fn ambiguous_and_absurd_values_are_refused() {
        for text in ["2000", "0", "-1s", "1,5s", "fast", "", "nan", "1e9s", "99999999999999999999999h"] {
            assert!(duration(text).is_err(), "{text}");
        }
        for text in ["268435456", "0MB", "1TB", "99999999999GiB"] {
            assert!(size(text).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(512))]

        #[test]
        fn whatever_parses_is_within_bounds(text in "[0-9.]{0,24} ?(s|ms|h|MB|GiB|\\PC{0,2})") {
            prop_assert!(duration(&text).map_or(true, |time| !time.is_zero() && time.as_secs_f64() <= MAX_SECONDS));
            prop_assert!(size(&text).map_or(true, |bytes| bytes > 0 && bytes as f64 <= MAX_BYTES));
        }
    }
}
