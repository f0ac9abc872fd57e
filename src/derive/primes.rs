//! A spec cannot say that a number is prime, so it lists primes from all over the number's range.

use std::collections::BTreeSet;

use super::outline::{Domain, Field};

/// Trial division is quick up to here.
const MAX_PRIME: i128 = 10_i128.pow(12);
const PRIMES_AT_THE_START: usize = 4;
const STEPS: i128 = 12;

/// `None` unless the field has a fixed range of whole numbers, and all that were `seen` are prime.
pub fn in_range_of(field: &Field, seen: &BTreeSet<String>) -> Option<Vec<String>> {
    let Domain::Numbers { range, decimals: 0 } = &field.domain else { return None };
    let (low, high) = (range.low.as_ref()?.constant()?.max(2), range.high.as_ref()?.constant()?);
    if high > MAX_PRIME || !seen.iter().all(|value| value.parse().is_ok_and(|number| is_prime(&number))) {
        return None;
    }
    let mut primes: BTreeSet<i128> = (low..=high).filter(is_prime).take(PRIMES_AT_THE_START).collect();
    primes.extend((1..=STEPS).filter_map(|step| (low..=low + (high - low) * step / STEPS).rfind(is_prime)));
    (!primes.is_empty()).then(|| primes.iter().map(i128::to_string).collect())
}

fn is_prime(number: &i128) -> bool {
    u64::try_from(*number).is_ok_and(|number| {
        number >= 2 && (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor))
    })
}
