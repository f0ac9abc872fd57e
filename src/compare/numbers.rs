//! Whether two tokens are numbers within a tolerance of each other.

use rust_decimal::Decimal;

use crate::model::Comparison;

pub fn numbers_match(wanted: Option<&[u8]>, got: Option<&[u8]>, rules: &Comparison) -> bool {
    let (Some(wanted), Some(got)) = (wanted.and_then(Number::parse), got.and_then(Number::parse)) else {
        return false;
    };
    let is_exact = rules.has_exact_integers && wanted.is_whole() && got.is_whole();
    let is_within = |tolerance: Option<f64>, is_relative: bool| {
        let Some(tolerance) = tolerance.map(|tolerance| if is_exact { 0.0 } else { tolerance }) else {
            return false;
        };
        // Whole numbers may be too long for either of the types below.
        if tolerance == 0.0 && !rules.rounds_to_binary && wanted.is_whole() && got.is_whole() {
            return wanted.value == got.value && wanted.digits() == got.digits();
        }
        let error = (wanted.value - got.value).abs();
        let bound = if is_relative { tolerance * wanted.value.abs() } else { tolerance };
        let rounding = f64::EPSILON * (wanted.value.abs() + got.value.abs() + bound);
        // Floats decide all but the errors that are too near the bound for them to tell.
        if !rules.rounds_to_binary
            && (error - bound).abs() <= rounding
            && let Some(is_within) = is_within_in_decimal(&wanted, &got, tolerance, is_relative)
        {
            return is_within;
        }
        error <= bound
    };
    is_within(rules.absolute_tolerance, false) || is_within(rules.relative_tolerance, true)
}

/// `None` for numbers that need more than 28 digits.
fn is_within_in_decimal(
    wanted: &Number<'_>,
    got: &Number<'_>,
    tolerance: f64,
    is_relative: bool,
) -> Option<bool> {
    let (wanted, got, tolerance) =
        (decimal(wanted.text)?, decimal(got.text)?, decimal(&tolerance.to_string())?);
    let bound = if is_relative { tolerance.checked_mul(wanted.abs())? } else { tolerance };
    Some(wanted.checked_sub(got)?.abs() <= bound)
}

fn decimal(text: &str) -> Option<Decimal> {
    if text.contains(['e', 'E']) { Decimal::from_scientific(text).ok() } else { text.parse().ok() }
}

struct Number<'a> {
    text: &'a str,
    value: f64,
}

impl<'a> Number<'a> {
    /// Decimal digits with an optional sign, point and exponent: no hex, `inf` or `nan`.
    fn parse(token: &'a [u8]) -> Option<Self> {
        let text = str::from_utf8(token).ok()?;
        let value: f64 = text.parse().ok()?;
        value.is_finite().then_some(Self { text, value })
    }

    fn digits(&self) -> &str {
        self.text.trim_start_matches(['+', '-', '0'])
    }

    fn is_whole(&self) -> bool {
        !self.text.contains(['.', 'e', 'E'])
    }
}
