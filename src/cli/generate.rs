//! `judge gen`

use std::ops::ControlFlow;
use std::sync::Arc;

use clap::builder::PossibleValuesParser;

use super::Console;
use super::flags::{DraftFlags, StatementFlags, WorkerFlags};
use crate::commands::generate::{self, Request, Wanted};
use crate::diagnostic::Result;
use crate::inputs::Profile;
use crate::judge::Flags;
use crate::model::{Edge, Exit};

const EXAMPLES: &str = "\
Examples:
  judge gen gears --seed 7
  judge gen gears --edge max > big.in
  judge gen gears --count 20 --save
  judge gen gears --edge all --save
  judge gen pairs --group small --edge max";

/// Print generated inputs, or save them as tests
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// An id, an alias, a folder, or a solution
    #[arg(required_unless_present = "statement")]
    problem: Option<String>,
    #[command(flatten)]
    statement: StatementFlags,
    /// The first input's seed; each further input takes the next
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How many inputs
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..=100_000))]
    count: u64,
    /// Use the spec, with each size at most this far above its lower bound
    #[arg(long, value_name = "N")]
    size: Option<u64>,
    /// An edge case of the spec; may be repeated
    #[arg(long, value_name = "NAME", conflicts_with_all = ["size", "count"])]
    #[arg(value_parser = PossibleValuesParser::new(Edge::ALL.map(Edge::name).into_iter().chain(["all"])))]
    edge: Vec<String>,
    /// The input of one of `judge run`'s large tests
    #[arg(long, value_name = "NAME", conflicts_with_all = ["size", "count", "edge", "seed"])]
    #[arg(value_parser = PossibleValuesParser::new(Profile::all().map(|profile| profile.name)))]
    large: Option<String>,
    /// Add them as tests, with the reference's answers
    #[arg(long, conflicts_with_all = ["max_size", "max_value"])]
    save: bool,
    /// Keep to this group's constraints, and save in its folder
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    #[command(flatten)]
    draft: DraftFlags,
    #[command(flatten)]
    workers: WorkerFlags,
}

impl Args {
    fn request(&self) -> Request {
        let is_named = |name: &str| self.edge.iter().any(|edge| edge == name);
        let large = Profile::all().find(|profile| Some(profile.name) == self.large.as_deref());
        let wanted = if let Some(profile) = large {
            Wanted::Large(profile)
        } else if self.edge.is_empty() {
            Wanted::Random { count: self.count, size: self.size }
        } else if is_named("all") {
            Wanted::AllEdges
        } else {
            Wanted::Edges(Edge::ALL.into_iter().filter(|edge| is_named(edge.name())).collect())
        };
        Request {
            problem: self.problem.clone().unwrap_or_else(|| ".".into()),
            seed: self.seed,
            wanted,
            group: self.group.clone(),
            draft: self.draft.bounds(),
        }
    }
}

pub fn execute(args: &Args, console: &Arc<Console>) -> Result<Exit> {
    let context = args.statement.given_to(args.workers.context(Flags::default(), console)?, console)?;
    if args.save {
        let addition = generate::save(&context, &args.request())?;
        console.addition(&addition, "correct the reference, or the answer of that test")?;
        return Ok(Exit::Success);
    }
    generate::inputs(&context, &args.request(), |generated| {
        console.file(&generated.input);
        if console.is_stdout_closed() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    Ok(Exit::Success)
}
