//! `judge gen`: inputs from a problem's spec and generators.

use std::ops::ControlFlow;

use super::Context;
use crate::diagnostic::{Diagnostic, Result, file_stem};
use crate::exec::Runner;
use crate::inputs::{Edge, Profile, Random, Scale};
use crate::judge::{Case, Judge, Part, run_generator};
use crate::model::{Exit, Test};
use crate::store::{Addition, Name, NewTest, Overwrite};

const MAX_ATTEMPTS: u64 = 100;

pub struct Request {
    pub problem: String,
    pub seed: u64,
    pub wanted: Wanted,
}

pub enum Wanted {
    /// `size` is for the spec; without one, each seed picks its own.
    Random {
        count: u64,
        size: Option<u64>,
    },
    Edges(Vec<Edge>),
    /// Each edge case that can be made.
    AllEdges,
    /// The input of a large test of `judge run`.
    Large(Profile),
}

#[derive(Clone, Copy)]
pub enum Recipe {
    Random { size: Option<u64> },
    Edge(Edge),
}

pub struct Generated {
    /// A name for it as a test.
    pub name: String,
    pub input: Vec<u8>,
}

/// Hands each input to `take`, until that has had enough.
pub fn inputs(
    context: &Context,
    request: &Request,
    take: impl FnMut(Generated) -> ControlFlow<()>,
) -> Result<()> {
    let judge = context.judge(&context.workspace.problem(&request.problem)?);
    generate_all(context, &judge, &judge.problem.new_test("generated"), request, take)
}

/// Adds the inputs as tests, in the folder `group` if there is one.
pub fn save(context: &Context, request: &Request, group: Option<&str>) -> Result<Addition> {
    let matched = context.workspace.problem(&request.problem)?;
    let judge = context.judge(&matched);
    let store = context.store(&judge, matched.home(), Overwrite::Nothing)?;
    if !judge.can_answer() {
        let error = Diagnostic::new("there is no reference to answer the new tests").file(&judge.problem.dir);
        return Err(error.help("write one as reference.EXT, in any language"));
    }
    let named = |name: &str| match group {
        Some(group) => Name::Like(format!("{}/{name}", group.trim_end_matches('/'))),
        None => Name::Like(name.to_owned()),
    };
    let mut tests = Vec::new();
    generate_all(
        context,
        &judge,
        &store.test_for(&named("generated")),
        request,
        |Generated { name, input }| {
            tests.push(NewTest { name: named(&name), origin: name, input, answer: None, is_raw: true });
            ControlFlow::Continue(())
        },
    )?;
    store.add(&context.workers, tests)
}

fn generate_all(
    context: &Context,
    judge: &Judge,
    test: &Test,
    request: &Request,
    mut take: impl FnMut(Generated) -> ControlFlow<()>,
) -> Result<()> {
    let (workers, seed) = (&context.workers, request.seed);
    let of_edges = |edges: &[Edge]| edges.iter().map(|edge| (Recipe::Edge(*edge), seed)).collect();
    let recipes: Vec<(Recipe, u64)> = match &request.wanted {
        Wanted::Random { count, size } => {
            (0..*count).map(|offset| (Recipe::Random { size: *size }, seed.wrapping_add(offset))).collect()
        }
        Wanted::Edges(edges) => of_edges(edges),
        Wanted::AllEdges => of_edges(&Edge::ALL),
        Wanted::Large(profile) => {
            let input = judge.large_input(&mut workers.runner(), *profile)?;
            let _ = take(Generated { name: profile.test_name(), input });
            return Ok(());
        }
    };
    let uses_generators = matches!(request.wanted, Wanted::Random { size: None, .. });
    judge.prepare(
        workers,
        if uses_generators { &[Part::Generators, Part::Validators] } else { &[Part::Validators] },
    )?;
    // At least one must be made.
    let mut may_leave_out =
        if matches!(request.wanted, Wanted::AllEdges) && (judge.spec()?.is_some() || judge.derives_spec()) {
            recipes.len() - 1
        } else {
            0
        };
    for (recipe, seed) in recipes {
        workers.cancel.check()?;
        let generated = generate(judge, &mut workers.runner(), test, recipe, seed);
        match generated {
            Err(error) if error.exit() == Exit::BadInput && may_leave_out > 0 => {
                may_leave_out -= 1;
                workers.observer.warn(&format!("an edge case was left out: {error}"));
            }
            generated => {
                if take(generated?).is_break() {
                    break;
                }
            }
        }
    }
    Ok(())
}

/// The input for this seed. It is valid for a test like `test`.
pub fn generate(
    judge: &Judge,
    runner: &mut Runner,
    test: &Test,
    recipe: Recipe,
    seed: u64,
) -> Result<Generated> {
    let generators = &judge.sources.generators;
    // A problem has a generator because its spec alone makes poor inputs.
    if matches!(recipe, Recipe::Random { size: None }) && !generators.is_empty() {
        let source = &generators[(seed % generators.len() as u64) as usize];
        let generator = judge.program(runner, source)?;
        let input = run_generator(runner, &generator, &[seed.to_string()])?.bytes()?;
        let input =
            judge.accept_generated(runner, test, input, &format!("{} with seed {seed}", generator.path))?;
        return Ok(Generated { name: format!("{}-{seed}", file_stem(&source.path)), input });
    }
    if let (Recipe::Edge(edge), true) = (recipe, judge.derives_spec())
        && let Some(input) = judge.derived_edge(runner, test, edge, seed)?
    {
        return Ok(Generated { name: format!("edge-{}", edge.name()), input });
    }
    let Some(spec) = judge.spec_to_draw_from(runner)? else {
        let lack = if generators.is_empty() {
            "no input.spec and no generator"
        } else {
            "no input.spec, which sizes and edge cases come from"
        };
        let error = Diagnostic::new(format!("`{}` has {lack}", judge.problem.id));
        return Err(error.help("describe the input in input.spec, in the problem's folder"));
    };
    // A validator may ask for more than the spec can say.
    let mut stream = 0;
    loop {
        let random = &mut Random::new(seed, stream);
        let (name, scale) = match recipe {
            Recipe::Edge(edge) => (format!("edge-{}", edge.name()), Scale::Edge(edge)),
            Recipe::Random { size } => (
                format!("random-{seed}"),
                Scale::Size(size.unwrap_or_else(|| 3 + random.magnitude(127) as u64)),
            ),
        };
        let input = spec.generate(random, scale)?;
        stream += 1;
        if judge.sources.validators.is_empty() {
            return Ok(Generated { name, input });
        }
        match judge.validate(runner, &Case::new(test, input.clone()))? {
            Ok(_) => return Ok(Generated { name, input }),
            Err(objection) if stream == MAX_ATTEMPTS => {
                let error = Diagnostic::new(format!("the spec makes no valid input for {name}: {objection}"));
                return Err(error.help("make input.spec as strict as the validator, or write a generator"));
            }
            Err(_) => {}
        }
    }
}
