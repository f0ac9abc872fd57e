//! Holds a group's inputs to its constraints.

use super::Judge;
use super::validate::Validity;
use crate::diagnostic::{Diagnostic, Result};
use crate::exec::Runner;
use crate::inputs::{Coverage, Spec};
use crate::model::Test;

impl Judge {
    /// The spec within the constraints of the test's group, if that has any.
    pub fn narrowed_spec(&self, test: &Test) -> Result<Option<Spec>> {
        let Some((group, constraints)) = self.problem.constraints_of(&test.name) else { return Ok(None) };
        // Another spec than the problem's own need not have the names that they use.
        let (Some(spec), true) = (self.spec()?, self.sources.spec == self.problem.spec) else {
            return Ok(None);
        };
        spec.narrowed(&constraints.text).map(Some).map_err(|error| {
            let message = format!(
                "the constraints `{}` of the group `{group}` cannot be used: {}",
                constraints.text,
                error.message()
            );
            let help = "write conditions on the names in input.spec, like `n <= 1000 and k == 1`";
            Diagnostic::new(message).named(&constraints.place).help(error.advice().unwrap_or(help))
        })
    }

    /// A line for each bound that a group's constraints make, and that neither its tests nor `more` reach.
    pub fn unreached_in_group(
        &self,
        runner: &mut Runner,
        group: &str,
        more: &[&[u8]],
    ) -> Result<Vec<String>> {
        let narrowed = self.narrowed_spec(&self.problem.new_test(&format!("{group}/new")))?;
        let (Some(spec), Some(narrowed)) = (self.spec()?, narrowed) else { return Ok(Vec::new()) };
        let mut coverage = Coverage::default();
        for test in self.problem.tests.iter().filter(|test| self.problem.group_of(&test.name) == Some(group))
        {
            coverage.add(narrowed.validate(&self.read(&self.input(runner, test)?)?).unwrap_or_default());
        }
        more.iter().for_each(|input| coverage.add(narrowed.validate(input).unwrap_or_default()));
        let common = spec.unreached(&Coverage::default());
        Ok(narrowed.unreached(&coverage).into_iter().filter(|bound| !common.contains(bound)).collect())
    }

    pub fn check_constraints(&self, test: &Test, input: &[u8]) -> Result<Validity<()>> {
        let (Some(spec), Some((group, constraints))) =
            (self.narrowed_spec(test)?, self.problem.constraints_of(&test.name))
        else {
            return Ok(Ok(()));
        };
        let help = || {
            format!(
                "the group `{group}` has the constraints `{}`, at {}",
                constraints.text, constraints.place
            )
        };
        Ok(spec.validate(input).map(drop).map_err(|objection| objection.help(help())))
    }
}
