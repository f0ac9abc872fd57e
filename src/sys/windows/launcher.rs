//! Starts programs, and watches them on the calling thread.

use std::fs::File;
use std::io;
use std::process::Stdio;

use super::{Group, Waiter};
use crate::sys::relay::{Ends, Relay};
use crate::sys::supervise::{Party, watch};
use crate::sys::{Launch, Reply, Report, Setup};

pub struct Launcher {
    building: bool,
}

impl Launcher {
    pub fn start(setup: &Setup) -> io::Result<Self> {
        Ok(Self { building: setup.building })
    }

    /// `stdio` is stdin, stdout and stderr.
    pub fn run(
        &mut self,
        launch: Launch,
        stdio: [&File; 3],
        is_cancelled: &dyn Fn() -> bool,
    ) -> io::Result<Reply> {
        let [stdin, stdout, stderr] = stdio;
        reply(is_cancelled, |waiter| {
            let spawn = || Group::spawn(&launch, [copy(stdin)?, copy(stdout)?, copy(stderr)?]);
            watch(&mut [Party::start(&launch, Some(stdout), stderr, spawn)?], None, waiter, self.building)
        })
    }

    /// In both arrays the solution comes before the interactor.
    pub fn interact(
        &mut self,
        [solution, interactor]: [Launch; 2],
        [solution_errors, interactor_errors]: [&File; 2],
        accept_code: i32,
        is_cancelled: &dyn Fn() -> bool,
    ) -> io::Result<Reply> {
        reply(is_cancelled, |waiter| {
            let (mut relay, [solution_ends, interactor_ends]) = Relay::new(accept_code)?;
            let start = |launch, (stdin, stdout): Ends, stderr| {
                Party::start(launch, None, stderr, || {
                    Group::spawn(launch, [stdin.into(), stdout.into(), copy(stderr)?])
                })
            };
            let interactor = start(&interactor, interactor_ends, interactor_errors)?;
            let solution = start(&solution, solution_ends, solution_errors)?;
            watch(&mut [solution, interactor], Some(&mut relay), waiter, self.building)
        })
    }

    /// There is no helper to end.
    pub fn dismiss(&self) {}
}

fn copy(file: &File) -> io::Result<Stdio> {
    file.try_clone().map(Stdio::from)
}

/// Ctrl-Break also reaches the program, whose death is then no result.
fn reply(
    is_cancelled: &dyn Fn() -> bool,
    run: impl FnOnce(&Waiter<'_>) -> io::Result<Report>,
) -> io::Result<Reply> {
    let report = run(&Waiter { is_cancelled });
    if is_cancelled() {
        return Err(io::ErrorKind::Interrupted.into());
    }
    Ok(report.map_err(|error| error.to_string()))
}
