//! Draws a valid input from the spec.

use super::{Case, Judge};
use crate::diagnostic::{Diagnostic, Result};
use crate::exec::Runner;
use crate::inputs::{Random, Scale};
use crate::model::{Draw, Recipe, Test};

const MAX_ATTEMPTS: u64 = 100;

impl Judge {
    /// The input for this seed. It is valid for a test like `test`, and so within the constraints of its group.
    pub fn draw(&self, runner: &mut Runner, test: &Test, draw: Draw, seed: u64) -> Result<Vec<u8>> {
        if let (Draw::Edge(edge), true) = (draw, self.derives_spec())
            && let Some(input) = self.derived_edge(runner, test, edge, seed)?
        {
            return Ok(input);
        }
        let narrowed = self.narrowed_spec(test)?;
        let Some(spec) = narrowed.as_ref().or(self.spec_to_draw_from(runner)?) else {
            let lack = if self.sources.generators.is_empty() {
                "no input.spec and no generator"
            } else {
                "no input.spec, which sizes and edge cases come from"
            };
            let error = Diagnostic::new(format!("`{}` has {lack}", self.problem.id));
            return Err(error.help("describe the input in input.spec, in the problem's folder; `judge spec PROBLEM --write` drafts one"));
        };
        // A validator may ask for more than the spec can say.
        let mut stream = 0;
        loop {
            let random = &mut Random::new(seed, stream);
            let scale = match draw {
                Draw::Random { size } => {
                    Scale::Size(size.unwrap_or_else(|| 3 + random.magnitude(127) as u64))
                }
                Draw::Edge(edge) => Scale::Edge(edge),
            };
            let input = spec.generate(random, scale)?;
            stream += 1;
            if self.sources.validators.is_empty() {
                return Ok(input);
            }
            match self.validate(runner, &Case::new(test, input.clone()))? {
                Ok(_) => return Ok(input),
                Err(objection) if stream == MAX_ATTEMPTS => {
                    let name = Recipe::Spec { draw, seed }.name();
                    let error =
                        Diagnostic::new(format!("the spec makes no valid input for {name}: {objection}"));
                    return Err(
                        error.help("make input.spec as strict as the validator, or write a generator")
                    );
                }
                Err(_) => {}
            }
        }
    }
}
