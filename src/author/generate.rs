//! `judge gen`: inputs from a problem's spec and generators.

use crate::diagnostic::{Diagnostic, Result, file_stem};
use crate::engine::{self, Kit};
use crate::exec::Runner;
use crate::spec::{Edge, Random, Scale};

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
    for stream in 0..100 {
        let random = &mut Random::new(seed, stream);
        let (name, scale) = match request {
            Request::Edge(edge) => (format!("edge-{}", edge.name()), Scale::Edge(edge)),
            Request::Random { size } => (
                format!("random-{seed}"),
                Scale::Size(size.unwrap_or_else(|| 3 + random.magnitude(127) as u64)),
            ),
        };
        let input = spec.generate(random, scale)?;
        if kit.validators_objection(runner, &input, &kit.new_test)?.is_none() {
            return Ok((name, input));
        }
    }
    Err(Diagnostic::new("the validator rejects every input that the spec makes")
        .help("make input.spec as strict as the validator, or write a generator"))
}
