//! Holds an output against its answer: by the comparison, or by the checkers.

mod trial;

use std::io;

use super::protocol::{Checker, CheckerFiles, Ruling};
use super::{Case, Judge};
use crate::compare::{self, Mismatch};
use crate::diagnostic::Result;
use crate::exec::{Capture, Runner};
use crate::files::{self, Reader, Saved};
use crate::model::{Cause, Comparison, Data, Diff, Leniency, Note, Test};

/// Where an output first differs from its answer, with what is needed to read both again.
pub struct Difference {
    pub mismatch: Mismatch,
    comparison: Comparison,
}

impl Judge {
    pub fn comparison(&self, test: &Test, leniency: Leniency) -> Comparison {
        let own = test.comparison.unwrap_or(self.problem.grading.comparison);
        self.stated_comparison(Comparison { by_value: self.calls_functions(), ..own }).with(leniency)
    }

    pub fn difference(
        &self,
        case: &Case<'_>,
        output: &Capture,
        comparison: &Comparison,
    ) -> Result<Option<Difference>> {
        if let (Capture::File(file), Some(Data::File(answer))) = (output, &case.answer)
            && files::is_large_copy_of(file, answer)
        {
            return Ok(None);
        }
        let [mut answer, mut output] = self.open_both(case, output, comparison)?;
        let mismatch = compare::compare(&mut answer, &mut output, comparison)?;
        Ok(mismatch.map(|mismatch| Difference { mismatch, comparison: *comparison }))
    }

    /// Why an output passes this comparison, and not its strict form.
    pub(super) fn leeway(&self, case: &Case<'_>, output: &Capture, comparison: Comparison) -> Result<Note> {
        let name = &case.test.name;
        Ok(
            match self.difference(
                case,
                output,
                &Comparison { layout: comparison.layout, ..comparison.strict() },
            )? {
                Some(Difference { mismatch, .. }) => Note::new(
                    Cause::Precision,
                    format!(
                        "on {name}, a whole number passes only by the tolerance ({}); check whether the statement wants it exact",
                        mismatch.message
                    ),
                ),
                None => Note::new(
                    Cause::Spacing,
                    format!(
                        "{name} passes only because this problem takes a space and a line break alike; check the layout against the statement"
                    ),
                ),
            },
        )
    }

    /// The lines round the difference.
    pub fn diff(&self, case: &Case<'_>, output: &Capture, difference: &Difference) -> Result<Diff> {
        let [mut answer, mut output] = self.open_both(case, output, &difference.comparison)?;
        Ok(compare::diff(&mut answer, &mut output, &difference.mismatch, &difference.comparison)?)
    }

    /// In what way the output is nearly right, if it is. This reads it several times more.
    pub fn near_miss(
        &self,
        case: &Case<'_>,
        output: &Capture,
        difference: &Difference,
    ) -> Result<Option<Note>> {
        let [mut answer, mut output] = self.open_both(case, output, &difference.comparison)?;
        Ok(compare::near_miss(&mut answer, &mut output, &difference.comparison)?)
    }

    /// The answer and the output. An output is read the way its answer was saved, since the program that
    /// wrote the one may write the other.
    fn open_both<'a>(
        &self,
        case: &Case<'_>,
        output: &'a Capture,
        comparison: &Comparison,
    ) -> Result<[Box<dyn Reader + 'a>; 2]> {
        let (answer, saved): (Box<dyn Reader>, _) = match &case.answer {
            Some(answer) if comparison.raw => (files::open(answer)?, Saved::Plain),
            Some(answer) => files::open_text(answer, self.encoding())?,
            None => (Box::new(io::empty()), Saved::Plain),
        };
        Ok(match saved {
            Saved::Converted(encoding) => {
                [answer, files::open_text(&Data::from(output.bytes()?), Some(encoding))?.0]
            }
            Saved::Plain | Saved::Unknown => [answer, output.reader()?],
        })
    }

    /// Has the checkers rule on an output that no run made.
    pub(super) fn check_output(
        &self,
        runner: &mut Runner,
        case: &Case<'_>,
        output: &Capture,
    ) -> Result<Ruling> {
        let files = self.checker_files(runner, case)?;
        files.set_input(&self.load(&case.input)?)?;
        self.ask_checkers(runner, &files, case.test, output)
    }

    pub(super) fn checker_files(&self, runner: &mut Runner, case: &Case<'_>) -> Result<CheckerFiles> {
        let answer = match &case.answer {
            Some(answer) => self.load(answer)?,
            None => Capture::EMPTY,
        };
        CheckerFiles::new(runner, self.trimmed(&answer)?.as_ref().unwrap_or(&answer))
    }

    /// The ruling of the first checker that rejects the output, or else of the last.
    pub(super) fn ask_checkers(
        &self,
        runner: &mut Runner,
        files: &CheckerFiles,
        test: &Test,
        output: &Capture,
    ) -> Result<Ruling> {
        let trimmed = self.trimmed(output)?;
        let mut ruling = Ruling { accepted: true, ..Ruling::default() };
        for jury in &self.problem.grading.checkers {
            let checker = Checker::new(self.program(runner, &jury.source)?, jury, &self.problem);
            let own = checker.check(runner, files, test, trimmed.as_ref().unwrap_or(output))?;
            ruling = Ruling { credit: own.credit.or(ruling.credit), ..own };
            if !ruling.accepted {
                break;
            }
        }
        Ok(ruling)
    }

    /// `None` when checkers get it as it is.
    fn trimmed(&self, output: &Capture) -> Result<Option<Capture>> {
        if !self.problem.grading.is_trimmed {
            return Ok(None);
        }
        let bytes = output.bytes()?;
        let lines: Vec<&[u8]> =
            bytes.trim_ascii_end().split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii_end).collect();
        Ok(Some(Capture::holding(&lines.join(&b'\n'))))
    }
}
