//! The facts of one run, with no judgement in them.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exit(i32),
    /// The system's number for it, and what that means.
    Signal(i32, Signal),
    /// The status that Windows gives an unhandled exception, and what that means.
    Crash(u32, Signal),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Signal {
    Segv,
    Bus,
    Abrt,
    Fpe,
    Ill,
    Trap,
    Kill,
    Term,
    Pipe,
    Alrm,
    /// A file grew past its limit.
    Xfsz,
    /// Only Windows tells these two apart from other endings.
    StackOverflow,
    MissingLibrary,
    Other,
}

/// The limit that a run went past.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    /// It slept, or waited for input that never came.
    Idle,
    /// It was ready to run, but the machine gave it too little CPU to finish.
    Starved,
    Memory,
    Output,
    ErrorOutput,
    Scratch,
    /// Too many processes or threads.
    Tasks,
    /// The interactor had already ended without accepting.
    Rejected,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub ending: Ending,
    pub stop: Option<Stop>,
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    /// Bytes of main stack when it was stopped for memory; otherwise 0.
    pub stack: u64,
}

impl Outcome {
    pub fn was_killed_by(&self, signal: Signal) -> bool {
        matches!(self.ending, Ending::Signal(_, own) | Ending::Crash(_, own) if own == signal)
    }

    /// The exit code of a program that ended by itself within its limits.
    pub fn exit_code(&self) -> Option<i32> {
        match (self.stop, self.ending) {
            (None, Ending::Exit(code)) => Some(code),
            _ => None,
        }
    }
}

impl fmt::Display for Outcome {
    /// How the run ended, as the rest of a sentence about the program.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match (self.stop, self.ending) {
            (None, Ending::Exit(code)) => return write!(formatter, "ended with exit code {code}"),
            (None, Ending::Signal(number, signal)) => {
                return write!(formatter, "was killed by signal {number}{}", signal_meaning(signal));
            }
            (None, Ending::Crash(status, signal)) => {
                let meaning = signal.crash_meaning().map(|meaning| format!(" ({meaning})"));
                return write!(
                    formatter,
                    "crashed with the code 0x{status:08X}{}",
                    meaning.unwrap_or_default()
                );
            }
            (Some(Stop::Cpu), _) => "ran out of time",
            (Some(Stop::Idle), _) => "waited until it ran out of time",
            (Some(Stop::Starved), _) => "could not be timed, because the machine is overloaded",
            (Some(Stop::Memory), _) => "ran out of memory",
            (Some(Stop::Output), _) => "wrote too much output",
            (Some(Stop::ErrorOutput), _) => "wrote too much to stderr",
            (Some(Stop::Scratch), _) => "wrote too much to files",
            (Some(Stop::Tasks), _) => "started too many processes or threads",
            (Some(Stop::Rejected), _) => "was stopped after the interactor ended",
        };
        formatter.write_str(text)
    }
}

fn signal_meaning(signal: Signal) -> &'static str {
    match signal {
        Signal::Segv => " (SIGSEGV, a bad memory access)",
        Signal::Bus => " (SIGBUS, a bad memory access)",
        Signal::Abrt => " (SIGABRT, an abort or a failed assertion)",
        Signal::Fpe => " (SIGFPE, often a division by zero)",
        Signal::Ill => " (SIGILL, an illegal instruction)",
        Signal::Trap => " (SIGTRAP)",
        Signal::Kill => " (SIGKILL)",
        Signal::Term => " (SIGTERM)",
        Signal::Pipe => " (SIGPIPE)",
        Signal::Alrm => " (SIGALRM)",
        Signal::Xfsz | Signal::StackOverflow | Signal::MissingLibrary | Signal::Other => "",
    }
}

impl Signal {
    fn crash_meaning(self) -> Option<&'static str> {
        match self {
            Self::Segv => Some("a bad memory access"),
            Self::StackOverflow => Some("a stack overflow"),
            Self::Fpe => Some("often a division by zero"),
            Self::Ill => Some("an illegal instruction"),
            Self::Abrt => Some("an abort or a failed assertion"),
            Self::MissingLibrary => Some("a DLL that it needs is missing"),
            _ => None,
        }
    }
}
