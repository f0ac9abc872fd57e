//! Checks that each line that a `\` leaves open is ended, and that a reader can tell where.

use super::Parsed;
use crate::inputs::syntax::{Statement, Until, is_continued};

pub(super) fn check(body: &[Statement]) -> Parsed<()> {
    left_open(body, None)?.map_or(Ok(()), |at| {
        Err((at, "nothing ends the line that this `\\` leaves open; add `\"\"` after it".into()))
    })
}

/// The place of the statement that has left a line open, after these statements and before them.
fn left_open(statements: &[Statement], before: Option<usize>) -> Parsed<Option<usize>> {
    statements.iter().try_fold(before, |open, statement| match statement {
        Statement::Require { .. } => Ok(open),
        Statement::Line(forms, at) => {
            let goes_on = is_continued(&forms[0]);
            if forms.iter().any(|items| is_continued(items) != goes_on) {
                return Err((*at, "either all forms of a line end with `\\`, or none does".into()));
            }
            Ok(goes_on.then_some(*at))
        }
        Statement::Repeat(repeat) => {
            let after = left_open(&repeat.body, open)?;
            match (&repeat.until, after) {
                (Some(Until::End), Some(_)) => Err((
                    repeat.at,
                    "rows within a line end with it; write `until \"\"` for the end of the line".into(),
                )),
                (Some(Until::Line(_)), _) => Ok(None),
                // With no rows, the line is as it was before.
                _ => Ok(after.or(open)),
            }
        }
    })
}
