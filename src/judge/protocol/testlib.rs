//! testlib's exit codes.

use super::{Credit, Ruling};

pub const OK: i32 = 0;
/// Wrong answer, presentation error, leftover output, and output that ends early.
const REJECTIONS: [i32; 4] = [1, 2, 4, 8];
const POINTS: i32 = 7;

/// `None` when the code is FAIL, or means nothing.
pub fn ruling(code: i32, message: String) -> Option<Ruling> {
    let number_after = |start: &str| {
        let word = message.strip_prefix(start)?.split([' ', ')']).next()?;
        word.parse::<f64>().ok().filter(|number| number.is_finite() && *number >= 0.0)
    };
    // `_pc(n)` exits with n, which could pass for any other code.
    let credit = match number_after("partially correct (") {
        Some(percent) => Some((percent / 100.0).min(1.0)),
        None if code == POINTS => Some(number_after("points ")?),
        None if code == OK || REJECTIONS.contains(&code) => None,
        None => return None,
    };
    Some(Ruling {
        accepted: code == OK || credit.is_some(),
        credit: credit.map(Credit::Partial),
        message,
        next_pass: None,
    })
}
