//! `--shard`: deals the solutions out in turn.

use super::Request;
use super::select::Selected;
use crate::cache::{Key, digest_file};
use crate::commands::Context;
use crate::diagnostic::file_name;
use crate::model::{Leniency, Shard, text};

/// `order` is the solution's place in the whole selection.
pub fn includes(share: Option<(usize, usize)>, order: usize) -> bool {
    share.is_none_or(|(index, count)| order % count == index - 1)
}

/// Its digest differs when shards are of other files or versions of them, or are held to other tests or verdicts.
pub fn describe(
    (index, count): (usize, usize),
    context: &Context,
    request: &Request,
    selected: &[Selected],
) -> Shard {
    let Leniency { tolerance, ignore_case, ignore_spacing } = context.flags.leniency;
    let switches = [request.strict, ignore_case, ignore_spacing].map(u8::from);
    let mut key =
        Key::new("shard").with_all(&request.tests).with(switches).with_all(tolerance.map(f64::to_le_bytes));
    for path in selected.iter().map(|selected| &selected.candidate.path) {
        let inside = path.strip_prefix(&context.workspace.settings.root);
        let name = inside.map_or_else(|_| file_name(path), |path| text::composed(&path.to_string_lossy()));
        key = key.with(name).with(digest_file(path).unwrap_or_default());
    }
    Shard { index, count, selection: key.name() }
}
