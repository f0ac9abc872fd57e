//! What became of the tests that were offered to a problem.

use super::Paint;
use super::detail::diff_text;
use crate::diagnostic::{Diagnostic, shown};
use crate::store::{Added, Change, Dispute};

pub fn line(added: &Added) -> String {
    match &added.change {
        Change::Created(path) => format!("added {}", shown(path)),
        Change::Replaced(path) => format!("replaced {}", shown(path)),
        Change::Duplicate(twin) => {
            format!("{} is a duplicate of the test {twin}, and was not added", added.origin)
        }
    }
}

/// The diff of the two answers, and the error to end with.
pub fn dispute(dispute: &Dispute, paint: Paint) -> (String, Diagnostic) {
    let diff =
        dispute.diff.as_ref().map(|diff| diff_text(diff, "- the known answer, + the given one:", paint));
    let error =
        Diagnostic::new(format!("{} disagrees with the given answer, so nothing was added", dispute.by));
    (diff.unwrap_or_default(), error.named(&dispute.origin))
}
