//! The ICPC package format's exit codes and feedback files.

use std::path::Path;

use super::{Credit, Ruling, one_line};
use crate::diagnostic::{Diagnostic, Result};
use crate::exec::Capture;

pub const ACCEPT: i32 = 42;
const REJECT: i32 = 43;

/// `None` when the code means nothing, as 0 does.
pub fn ruling(code: i32, feedback: &Path, said: String) -> Result<Option<Ruling>> {
    if code != ACCEPT && code != REJECT {
        return Ok(None);
    }
    let file = |name: &str| Capture::left_by_program(&feedback.join(name));
    let number = |name: &str| {
        let parse = |file: Capture| one_line(&file).parse::<f64>().ok().filter(|number| number.is_finite());
        file(name)
            .map(|file| {
                parse(file)
                    .ok_or_else(|| Diagnostic::fault(format!("the validator's {name} holds no number")))
            })
            .transpose()
    };
    let credit = match (number("score.txt")?, number("score_multiplier.txt")?) {
        (None, None) => None,
        (Some(points), None) => Some(Credit::Points(points)),
        (None, Some(fraction)) if (0.0..=1.0).contains(&fraction) => Some(Credit::Fraction(fraction)),
        (None, Some(_)) => {
            return Err(Diagnostic::fault("the validator's score_multiplier.txt is not from 0 to 1"));
        }
        (Some(_), Some(_)) => {
            return Err(Diagnostic::fault("the validator wrote both score.txt and score_multiplier.txt"));
        }
    };
    let next_pass = file("nextpass.in");
    if next_pass.is_some() {
        std::fs::remove_file(feedback.join("nextpass.in"))?;
        if code != ACCEPT {
            return Err(Diagnostic::fault("the validator rejected the output, yet wrote nextpass.in"));
        }
    }
    let messages =
        ["judgemessage.txt", "teammessage.txt"].into_iter().filter_map(file).map(|file| one_line(&file));
    let message = messages.into_iter().find(|message| !message.is_empty()).unwrap_or(said);
    Ok(Some(Ruling { accepted: code == ACCEPT, message, credit, next_pass }))
}
