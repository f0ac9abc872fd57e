//! `judge gen`: inputs from a problem's spec and generators.

use crate::diagnostic::{Diagnostic, Result, file_stem};
use crate::engine::{self, Kit};
use crate::exec::Runner;
use crate::inputs::{Edge, Random, Scale};

const MAX_ATTEMPTS: u64 = 100;

#[derive(Clone, Copy)]
pub enum Request {
    /// `size` is for the spec; without one, each seed picks its own.
    Random {
        size: Option<u64>,
    },
    Edge(Edge),
}

/// The input for this seed, and a name for it as a test.
pub fn generate(
    kit: &Kit<'_>,
    runner: &mut Runner,
    request: Request,
    seed: u64,
) -> Result<(String, Vec<u8>)> {
    // A problem has a generator because its spec alone makes poor inputs.
    if matches!(request, Request::Random { size: None }) && !kit.generators.is_empty() {
        let generator = &kit.generators[(seed % kit.generators.len() as u64) as usize];
        let input = engine::generate(runner, generator, &[seed.to_string()])?.bytes()?;
        let name = format!("{}-{seed}", file_stem(generator.path.as_ref()));
        return Ok((
            name,
            kit.accept_generated(runner, input, &format!("{} with seed {seed}", generator.path))?,
        ));
    }
    let Some(spec) = &kit.spec else {
        let lack = if kit.generators.is_empty() {
            "no input.spec and no generator"
        } else {
            "no input.spec, which sizes and edge cases come from"
        };
        let error = Diagnostic::new(format!("`{}` has {lack}", kit.panel.problem.id));
        return Err(error.help("describe the input in input.spec, in the problem's folder"));
    };
    // A validator may ask for more than the spec can say.
    let mut stream = 0;
    loop {
        let random = &mut Random::new(seed, stream);
        let (name, scale) = match request {
            Request::Edge(edge) => (format!("edge-{}", edge.name()), Scale::Edge(edge)),
            Request::Random { size } => (
                format!("random-{seed}"),
                Scale::Size(size.unwrap_or_else(|| 3 + random.magnitude(127) as u64)),
            ),
        };
        let input = spec.generate(random, scale)?;
        stream += 1;
        match kit.validators_objection(runner, &input, &kit.new_test)? {
            None => return Ok((name, input)),
            Some(objection) if stream == MAX_ATTEMPTS => {
                let error = Diagnostic::new(format!("the spec makes no valid input for {name}: {objection}"));
                return Err(error.help("make input.spec as strict as the validator, or write a generator"));
            }
            Some(_) => {}
        }
    }
}
