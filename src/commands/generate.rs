//! `judge gen`: inputs from a problem's spec and generators.

use std::ops::ControlFlow;

use super::{Context, spec};
use crate::diagnostic::{Diagnostic, Result, file_stem};
use crate::exec::Runner;
use crate::files;
use crate::infer::DraftBounds;
use crate::inputs::Profile;
use crate::judge::{Judge, Part, run_generator};
use crate::model::{Draw, Edge, Exit, Problem, Recipe, Test, text};
use crate::store::{Addition, Name, NewTest, Overwrite};

pub struct Request {
    pub problem: String,
    pub seed: u64,
    pub wanted: Wanted,
    /// The inputs keep its constraints, and are saved in its folder.
    pub group: Option<String>,
    /// With any of these, a problem that states no format gets a draft.
    pub draft: DraftBounds,
}

impl Request {
    fn test_name(&self, name: &str) -> String {
        match &self.group {
            Some(group) => format!("{}/{name}", text::composed(group.trim_end_matches('/'))),
            None => name.to_owned(),
        }
    }

    /// Any folder will do for a problem with no groups.
    fn check_group(&self, problem: &Problem) -> Result<()> {
        let (Some(group), Some(scoring)) = (&self.group, &problem.scoring) else { return Ok(()) };
        if !problem.is_outside_groups(&self.test_name("generated")) {
            return Ok(());
        }
        let error = Diagnostic::new(format!("`{}` has no group named `{group}`", problem.id));
        Err(error.suggest(group, scoring.folders.iter().map(String::as_str)))
    }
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
    let judge = spec::judge_within(context, &context.workspace.problem(&request.problem)?, request.draft)?;
    generate_all(context, &judge, &judge.problem.new_test(&request.test_name("generated")), request, take)
}

/// Adds the inputs as tests.
pub fn save(context: &Context, request: &Request) -> Result<Addition> {
    let matched = context.workspace.problem(&request.problem)?;
    let judge = context.judge(&matched);
    let store = context.store(&judge, matched.home(), Overwrite::Nothing)?;
    if !judge.can_judge_new_input(&mut context.workers.runner())? {
        let error = Diagnostic::new("there is no reference to answer the new tests").file(&judge.problem.dir);
        return Err(error.help("write one as reference.EXT, in any language"));
    }
    let named = |name: &str| Name::Like(request.test_name(name));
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
    request.check_group(&judge.problem)?;
    let (workers, seed) = (&context.workers, request.seed);
    let of_edges = |edges: &[Edge]| edges.iter().map(|edge| (Draw::Edge(*edge), seed)).collect();
    let draws: Vec<(Draw, u64)> = match &request.wanted {
        Wanted::Random { count, size } => {
            (0..*count).map(|offset| (Draw::Random { size: *size }, seed.wrapping_add(offset))).collect()
        }
        Wanted::Edges(edges) => of_edges(edges),
        Wanted::AllEdges => of_edges(&Edge::ALL),
        Wanted::Large(profile) => {
            let input = judge.inputs().large_input(&mut workers.runner(), *profile)?;
            judge.check_constraints(test, &input)??;
            let _ = take(Generated { name: profile.test_name(), input });
            return Ok(());
        }
    };
    let uses_generators = matches!(request.wanted, Wanted::Random { size: None, .. });
    judge.prepare(
        workers,
        if uses_generators { &[Part::Generators, Part::Validators] } else { &[Part::Validators] },
    )?;
    judge.narrowed_spec(test)?;
    // At least one must be made.
    let mut may_leave_out = if matches!(request.wanted, Wanted::AllEdges) && judge.inputs().has_format() {
        draws.len() - 1
    } else {
        0
    };
    for (draw, seed) in draws {
        workers.cancel.check()?;
        let generated = generate(judge, &mut workers.runner(), test, draw, seed);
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
pub fn generate(judge: &Judge, runner: &mut Runner, test: &Test, draw: Draw, seed: u64) -> Result<Generated> {
    let generators = &judge.sources.generators;
    // A problem has a generator because its spec alone makes poor inputs.
    if matches!(draw, Draw::Random { size: None }) && !generators.is_empty() {
        let source = &generators[(seed % generators.len() as u64) as usize];
        let generator = judge.program(runner, source)?;
        let input = run_generator(runner, &generator, &[seed.to_string()])?.bytes()?;
        // A generator knows nothing of groups, so the spec steps in where it strays from one.
        let is_narrowed = judge.problem.constraints_of(&test.name).is_some();
        if !is_narrowed || judge.check_constraints(test, &files::tidy(&input, judge.encoding()))?.is_ok() {
            let input = judge.accept_generated(
                runner,
                test,
                input,
                &format!("{} with seed {seed}", generator.path),
            )?;
            return Ok(Generated { name: format!("{}-{seed}", file_stem(&source.path)), input });
        }
    }
    Ok(Generated {
        name: Recipe::Spec { draw, seed }.name(),
        input: judge.inputs().draw(runner, test, draw, seed)?,
    })
}
