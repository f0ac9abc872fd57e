//! A spec that was guessed from a problem's samples, for this command alone.

use super::Judge;
use crate::diagnostic::Result;
use crate::inputs::{DraftBounds, Spec};
use crate::model::{Cause, Note, text};

#[derive(Clone)]
pub struct Draft {
    pub text: String,
    /// The same without its guessed rules.
    pub wider: Option<String>,
    pub bounds: DraftBounds,
}

impl Draft {
    /// Shows it, as what `inputs` are drawn from.
    pub fn introduction(&self, inputs: &str, solution: &str) -> String {
        let lines = text::visible_lines(&self.text);
        let lines: String = lines
            .lines()
            .filter(|line| !line.starts_with("# Drafted"))
            .map(|line| format!("\n    {line}"))
            .collect();
        format!(
            "{inputs} are drawn from this draft of the input format; `{}` saves it, to be corrected:{lines}",
            self.command_to_save(solution)
        )
    }

    /// The command that saves it for the problem of this name.
    pub fn command_to_save(&self, problem: &str) -> String {
        let size = self.bounds.max_size.map(|size| format!(" --max-size {size}")).unwrap_or_default();
        let value = self.bounds.max_value.map(|value| format!(" --max-value {value}")).unwrap_or_default();
        format!("judge spec {}{size}{value} --write", text::shell_word(problem))
    }

    /// For a failure on one of its inputs.
    pub fn caution() -> Note {
        Note::new(
            Cause::Draft,
            "the input came from a draft, and may break a rule of the statement; check it against that",
        )
    }
}

impl Judge {
    pub(super) fn drafted_spec(&self) -> Result<Option<&Spec>> {
        let Some(draft) = &self.sources.draft else { return Ok(None) };
        self.draft
            .get_or_init(|| Spec::parse(&draft.text, "the draft"))
            .as_ref()
            .map(Some)
            .map_err(Clone::clone)
    }
}
