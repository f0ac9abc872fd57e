//! Decides when a run goes to a program's server, in place of a fresh process.
//!
//! Only a run that ends well, and far inside its limits, is taken from a server. Any other is made again in a
//! fresh process, so every crash and every timing comes from one.

use std::ffi::OsString;
use std::time::Duration;

use super::resident::{MAX_SERVED_BYTES, Resident};
use super::{Cancel, Capture, Command, Finished, Sandbox};
use crate::sys::Grant;

/// A solution, a reference, a validator and some generators.
const MAX_PROGRAMS: usize = 6;
/// With more time than this, starting the runtime is a small part of a run.
const MAX_PATIENCE: Duration = Duration::from_millis(500);
/// A server is started after this many fresh runs, so that a search that ends at once never waits for one.
const FRESH_RUNS: u32 = 2;

/// How to have a server make a [`Command`]'s run.
#[derive(Clone, Debug)]
pub struct Serving {
    pub argv: Vec<OsString>,
    pub grant: Option<Grant>,
    /// The program's own arguments.
    pub args: Vec<OsString>,
}

#[derive(Default)]
struct History {
    resident: Option<Resident>,
    fresh_runs: u32,
    served: u32,
    /// Servers that had to be ended. Each cost as much as a fresh run or two.
    losses: u32,
}

impl History {
    fn is_worth_a_server(&self) -> bool {
        self.fresh_runs >= FRESH_RUNS && self.losses <= 1 + self.served / 8
    }

    fn ask(&mut self, command: &Command, stdin: &Capture) -> Option<Finished> {
        let (resident, serving) = (self.resident.as_mut()?, command.serving.as_ref()?);
        if stdin.size() > MAX_SERVED_BYTES {
            return None;
        }
        match resident.run(&serving.args, stdin, patience(command)) {
            Ok(finished) => finished.filter(|finished| {
                finished.outcome.memory < command.limits.memory / 2
                    && finished.stdout.size() <= command.limits.output
            }),
            Err(error) => {
                log::debug!("a server was ended: {error}");
                (self.resident, self.losses) = (None, self.losses + 1);
                None
            }
        }
    }
}

/// The most recently used is last.
#[derive(Default)]
pub struct Servers(Vec<(Vec<OsString>, History)>);

impl Servers {
    pub fn run(&mut self, command: &Command, stdin: &Capture) -> Option<Finished> {
        let history = self.history(command.serving.as_ref()?);
        let finished = history.ask(command, stdin)?;
        history.served += 1;
        Some(finished)
    }

    /// Takes note of a fresh run. In time it starts a server, and keeps that if it prints the same on this input.
    pub fn learn(
        &mut self,
        sandbox: Sandbox,
        cancel: &Cancel,
        command: &Command,
        stdin: &Capture,
        fresh: &Finished,
    ) {
        let Some(serving) = &command.serving else { return };
        let history = self.history(serving);
        history.fresh_runs += 1;
        let is_quick = fresh.outcome.exit_code() == Some(0) && fresh.outcome.cpu < patience(command);
        if history.resident.is_some()
            || !history.is_worth_a_server()
            || !is_quick
            || stdin.size() > MAX_SERVED_BYTES
        {
            return;
        }
        let grants = command.grants.iter().chain(&serving.grant).cloned().collect();
        // Or else each forked copy would look up the functions of its shared libraries again.
        let env = [command.env.clone(), vec!["JUDGE_SERVER=1".into(), "LD_BIND_NOW=1".into()]].concat();
        let server = Command { argv: serving.argv.clone(), serving: None, grants, env, ..command.clone() };
        history.resident = Resident::start(sandbox, cancel, server).ok();
        let losses = history.losses;
        if history
            .ask(command, stdin)
            .is_none_or(|served| served.stdout.bytes().ok() != fresh.stdout.bytes().ok())
        {
            log::debug!("a server gave another result than a fresh process, and was ended");
            (history.resident, history.losses) = (None, losses + 1);
        }
    }

    fn history(&mut self, serving: &Serving) -> &mut History {
        let known =
            self.0.iter().position(|(argv, _)| *argv == serving.argv).map(|place| self.0.remove(place));
        if self.0.len() == MAX_PROGRAMS {
            self.0.remove(0);
        }
        self.0.push(known.unwrap_or_else(|| (serving.argv.clone(), History::default())));
        let last = self.0.len() - 1;
        &mut self.0[last].1
    }
}

/// A warm runtime is faster than a fresh one, so a run that takes a good part of its limit proves nothing.
fn patience(command: &Command) -> Duration {
    (command.limits.time / 4).min(MAX_PATIENCE)
}
