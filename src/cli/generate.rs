//! `judge gen`

use clap::builder::PossibleValuesParser;

use super::add::{announce, open_store};
use super::flags::WorkerFlags;
use super::session::on_interrupt;
use super::{Console, Session};
use crate::author::generate::{Request, generate};
use crate::author::store::{Name, Store};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Kit, Options, Parts};
use crate::inputs::Edge;
use crate::model::{Exit, text};

const EXAMPLES: &str = "\
Examples:
  judge gen gears --seed 7
  judge gen gears --edge max > big.in
  judge gen gears --count 20 --save
  judge gen gears --edge all --save";

/// Print generated inputs, or save them as tests
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// An id, an alias or a folder
    problem: String,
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
    /// Add them as tests, with the reference's answers
    #[arg(long)]
    save: bool,
    /// The group's folder to save them in
    #[arg(long, value_name = "NAME", requires = "save")]
    group: Option<String>,
    #[command(flatten)]
    workers: WorkerFlags,
}

pub fn execute(args: &Args, console: &mut Console) -> Result<Exit> {
    let session = Session::open(console)?;
    let catalog = session.catalog();
    let problem = catalog.named(&args.problem, &session.here)?;
    let mut store = args.save.then(|| open_store(&problem, false, &session, console)).transpose()?;
    if args.save && problem.reference.is_none() && problem.needs_answers() {
        return Err(Diagnostic::new("there is no reference to answer the new tests")
            .file(&problem.dir)
            .help("write one as reference.EXT, in any language"));
    }
    let context = session.context(&args.workers, &on_interrupt()?, console)?;
    let parts = Parts { judging: args.save, generators: args.edge.is_empty() && args.size.is_none() };
    let mut kit = Kit::build(&context, &Options::default(), &problem, parts, console)?;
    let named = |name: &str| match &args.group {
        Some(group) => Name::Like(format!("{}/{name}", group.trim_end_matches('/'))),
        None => Name::Like(name.to_owned()),
    };
    if let Some(store) = &store {
        kit.new_test = problem.new_test(&store.wanted(&named("generated")));
    }
    let edges = Edge::ALL
        .into_iter()
        .filter(|edge| args.edge.iter().any(|name| name == "all" || name == edge.name()));
    let random = (0..args.count)
        .filter(|_| args.edge.is_empty())
        .map(|offset| (Request::Random { size: args.size }, args.seed.wrapping_add(offset)));
    let may_leave_out = kit.spec.is_some() && args.edge.iter().any(|name| name == "all");
    let (mut saved, mut left_out) = (Vec::new(), 0);
    for (request, seed) in edges.map(|edge| (Request::Edge(edge), args.seed)).chain(random) {
        if context.cancel.is_set() {
            return Err(Diagnostic::interrupted());
        }
        let (name, input) = match generate(&kit, &mut context.runner(), request, seed) {
            Err(error)
                if error.exit() == Exit::BadInput && may_leave_out && left_out + 1 < Edge::ALL.len() =>
            {
                left_out += 1;
                console.warn(&format!("an edge case was left out: {error}"));
                continue;
            }
            made => made?,
        };
        match &mut store {
            Some(store) => {
                let answer = kit
                    .answer(&mut context.runner(), &kit.new_test, &input.clone().into())?
                    .unwrap_or_default();
                saved.push((name.clone(), store.add(&named(&name), input, answer)?));
            }
            None if console.is_stdout_closed() => break,
            None if console.width().is_some() => console.print(&text::visible_lines(input)),
            None => console.data(&input),
        }
    }
    store.map(Store::commit).transpose()?;
    saved.iter().for_each(|(name, outcome)| announce(&problem, name, outcome, console));
    Ok(Exit::Success)
}
