//! `judge settle`: stores what the statement says of a doubt.

use std::path::PathBuf;

use super::Context;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::PendingFile;
use crate::judge::Settled;
use crate::model::{DoubtKind, text};

const HEADING: &str = "# Written by `judge settle`. Failures with an allowed doubt count; inputs with a forbidden one are left out.\n";

/// Gives the file that it wrote.
pub fn settle(context: &Context, problem: &str, is_allowed: bool, names: &[String]) -> Result<PathBuf> {
    let matched = context.workspace.problem(problem)?;
    let path = Settled::file(&matched.problem, &context.workspace.settings);
    let (judge, mut settled) = (context.judge(&matched), Settled::read(&path)?);
    let mut kinds = Vec::from(DoubtKind::GENERAL);
    // The model may take a build of the validator.
    if names.iter().any(|name| kinds.iter().all(|kind| kind.name() != *name)) {
        kinds.extend(
            judge
                .inputs()
                .model(&mut context.workers.runner())
                .into_iter()
                .flat_map(|model| model.own_doubts()),
        );
    }
    for name in names {
        let Some(kind) = kinds.iter().find(|kind| kind.name() == *name) else {
            let known = text::listed(kinds.iter().map(DoubtKind::name), kinds.len());
            let error = Diagnostic::new(format!("`{}` has no doubt named `{name}`", matched.problem.id));
            return Err(
                error.help(format!("there are {known}; for a draft, `judge spec --write` settles it"))
            );
        };
        if !is_allowed && !kind.can_be_forbidden() {
            return Err(Diagnostic::new(format!(
                "`{name}` cannot be forbidden, since every wrong answer would pass"
            ))
            .help(match kind {
                DoubtKind::OtherAnswer => "give the problem a checker",
                DoubtKind::LoneReference => "name another reference with --reference",
                _ => "add the rule to the spec that `judge spec --write` saves",
            }));
        }
        let Settled { allow, forbid } = &mut settled;
        let (chosen, other) = if is_allowed { (allow, forbid) } else { (forbid, allow) };
        other.remove(name);
        chosen.insert(name.clone());
    }
    let text = toml::to_string(&settled).map_err(|error| Diagnostic::fault(error.to_string()))?;
    PendingFile::new(&path, (HEADING.to_owned() + &text).as_bytes())?.replace()?;
    Ok(path)
}
