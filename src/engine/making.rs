//! Makes the inputs and answers that a problem does not store.

use std::time::Duration;

use super::trial::{Case, Panel};
use crate::cache::{Cache, Entry, Key, no_room};
use crate::diagnostic::{Diagnostic, Result};
use crate::exec::{Capture, Role, Runner};
use crate::files::MAX_HELD_BYTES;
use crate::model::{Data, Limits, MIB, Verdict};
use crate::toolchain::Program;

const GENERATOR_LIMITS: Limits =
    Limits { time: Duration::from_secs(10), memory: 2048 * MIB, output: MAX_HELD_BYTES };

pub fn generate(runner: &mut Runner, generator: &Program, args: &[String]) -> Result<Capture> {
    runner.fresh_dir(Role::Solution)?;
    let finished = runner.run(generator.command(Role::Solution, args, GENERATOR_LIMITS), &Capture::new()?)?;
    match finished.outcome.exit_code() {
        Some(0) => Ok(finished.stdout),
        _ => {
            Err(generator
                .fault(&format!("with the arguments [{}], the generator", args.join(" ")), &finished))
        }
    }
}

/// The reference gets more than the solution's `limits`, since a plain and slow one is a good one.
pub fn reference_answer(
    runner: &mut Runner,
    panel: &Panel<'_>,
    reference: &Program,
    case: &Case<'_>,
    limits: Limits,
) -> Result<Capture> {
    let limits = Limits {
        time: (limits.time * 3).max(Duration::from_secs(5)),
        memory: (limits.memory * 2).max(1024 * MIB),
        output: limits.output.max(MAX_HELD_BYTES),
    };
    let trial = panel.run(runner, reference, case, &panel.load(&case.input)?, limits)?;
    match (trial.result.verdict, trial.run.outcome.exit_code()) {
        (Verdict::Ac, _) => Ok(trial.run.stdout),
        (_, Some(0)) => {
            Err(Diagnostic::fault(format!("the reference {} {}", reference.path, trial.result.message)))
        }
        _ => Err(reference.fault("the reference", &trial.run)),
    }
}

/// What `make` gives, from the cache if it is there. The entry, if any, must outlive the data.
pub fn cached(
    cache: &Cache,
    key: &Key,
    make: impl FnOnce() -> Result<Capture>,
) -> Result<(Data, Option<Entry>)> {
    let entry = cache.get_or_make(key, |dir| make()?.save_as(&dir.join("data")).map_err(no_room))?;
    Ok((Data::File(entry.files().join("data")), entry.keep_if_private()))
}
