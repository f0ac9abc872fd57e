//! Gathers the excerpts that show why a trial failed.

use std::io::Read;

use super::trial::{Case, Panel, Trial};
use crate::compare;
use crate::diagnostic::{Result, shown};
use crate::files;
use crate::model::{Evidence, Excerpt, Verdict};
use crate::toolchain::Program;

const INPUT_LINES: usize = 20;
const OUTPUT_LINES: usize = 12;
const STDERR_LINES: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Excerpts,
    /// Also look for the cause, which reads the output several times more.
    Hints,
}

impl Trial {
    pub fn evidence(
        &self,
        panel: &Panel<'_>,
        program: &Program,
        case: &Case<'_>,
        detail: Detail,
    ) -> Result<Evidence> {
        let (output, rules) = (&self.run.stdout, &panel.comparison(case.test));
        let mut evidence = Evidence {
            input_path: case.test.stored_input().and_then(|data| data.path()).map(shown),
            input: input_excerpt(panel, case)?,
            stderr: program.stderr_excerpt(&self.run.stderr, STDERR_LINES),
            transcript: self.transcript.clone(),
            ..Evidence::default()
        };
        match &self.mismatch {
            Some(mismatch) => {
                let mut answer = panel.open_answer(case)?;
                evidence.diff = Some(compare::diff(&mut answer, &mut output.file(), mismatch, rules)?);
                if detail == Detail::Hints {
                    evidence.hints.extend(compare::near_miss(&mut answer, &mut output.file(), rules)?);
                }
            }
            None if output.size() > 0 || self.result.verdict == Verdict::Unchecked => {
                evidence.output =
                    Some(Excerpt::head(&output.head(Excerpt::MAX_BYTES), output.size(), OUTPUT_LINES));
            }
            None => {}
        }
        if detail == Detail::Hints {
            let (cause, location) = super::causes::of_run(self, program);
            evidence.hints.extend(cause);
            evidence.location = location;
            let is_comparable = !panel.problem.has_jury() && case.answer.is_some() && output.size() > 0;
            if self.result.verdict == Verdict::Re
                && self.run.outcome.exit_code().is_some()
                && self.run.stderr.size() == 0
                && is_comparable
                && panel.mismatch(case, output, rules)?.is_none()
            {
                evidence.hints.push(
                    "the output is right, but the exit code is not 0: end `main` with `return 0`".into(),
                );
            }
        }
        Ok(evidence)
    }
}

/// The input as the solution read it.
fn input_excerpt(panel: &Panel<'_>, case: &Case<'_>) -> Result<Excerpt> {
    const REACH: u64 = 4 * Excerpt::MAX_BYTES as u64;
    let mut start = Vec::new();
    files::open(&case.input)?.take(REACH).read_to_end(&mut start)?;
    let beyond = files::size(&case.input).saturating_sub(REACH);
    if !panel.problem.raw_inputs {
        start = files::clean(&start.into())?;
    }
    Ok(Excerpt::head(&start, start.len() as u64 + beyond, INPUT_LINES))
}
