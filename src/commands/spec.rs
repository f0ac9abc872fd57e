//! `judge spec`: a problem's input format, as an `input.spec`.

use super::Context;
use crate::diagnostic::{Diagnostic, Result};

/// The problem's own spec, or else the one that is derived from its validator.
pub fn text(context: &Context, problem: &str) -> Result<String> {
    let judge = context.judge(&context.workspace.problem(problem)?);
    let help = "describe the input in input.spec, in the problem's folder";
    let spec = judge.spec_to_draw_from(&mut context.workers.runner());
    let spec = if judge.derives_spec() { spec.map_err(|error| error.help(help))? } else { spec? };
    let lack =
        || Diagnostic::new(format!("`{}` has no input.spec and no testlib validator", judge.problem.id));
    Ok(spec.ok_or_else(|| lack().help(help))?.text().to_owned())
}
