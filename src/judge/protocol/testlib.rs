//! testlib's exit codes.

use super::{Credit, Ruling};
use crate::model::PointsRule;

pub const OK: i32 = 0;
/// Wrong answer, presentation error, leftover output, and output that ends early.
const REJECTIONS: [i32; 4] = [1, 2, 4, 8];
const POINTS: i32 = 7;

/// `None` when the code is FAIL, or means nothing.
pub fn ruling(code: i32, message: String, rule: PointsRule) -> Option<Ruling> {
    let number_after = |start: &str| {
        let word = message.strip_prefix(start)?.split([' ', ')']).next()?;
        word.parse::<f64>().ok().filter(|number| number.is_finite() && *number >= 0.0)
    };
    // `_pc(n)` exits with n, which could pass for any other code.
    let credit = match number_after("partially correct (") {
        Some(percent) => Some(credit(percent, PointsRule::Percent)),
        None if code == POINTS => Some(credit(number_after("points ")?, rule)),
        None if code == OK || REJECTIONS.contains(&code) => None,
        None => return None,
    };
    Some(Ruling { accepted: code == OK || credit.is_some(), credit, message, next_pass: None })
}

fn credit(number: f64, rule: PointsRule) -> Credit {
    match rule {
        PointsRule::Percent => Credit::PartialShare((number / 100.0).min(1.0)),
        PointsRule::ShareOrPoints if number <= 1.0 => Credit::PartialShare(number),
        PointsRule::ShareOrPoints | PointsRule::Points => Credit::PartialPoints(number),
    }
}
