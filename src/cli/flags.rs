//! Flags that several commands share.

use std::time::Duration;

use crate::config::units;
use crate::engine::Options;
use crate::model::{Leniency, NamedFiles, StatedLimits};
use crate::report::terminal::Verbosity;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Workers")]
pub struct WorkerFlags {
    /// Programs to run at once [default: the number of cores]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub jobs: Option<u16>,
    /// Let programs touch your files and the network
    #[arg(long)]
    pub no_sandbox: bool,
    /// Refuse to run where a protection is missing
    #[arg(long, conflicts_with = "no_sandbox")]
    pub require_sandbox: bool,
}

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Judging")]
pub struct JudgingFlags {
    /// CPU time for one test, like 2s or 500ms
    #[arg(long, value_name = "TIME", value_parser = units::duration)]
    time_limit: Option<Duration>,
    /// Peak memory, like 256MiB
    #[arg(long, value_name = "SIZE", value_parser = units::size)]
    memory_limit: Option<u64>,
    /// Multiply every time limit, for a slow machine
    #[arg(long, value_name = "X", value_parser = units::factor)]
    time_factor: Option<f64>,
    /// Accept numbers within this absolute or relative error, like 1e-6
    #[arg(long, value_name = "X", value_parser = units::tolerance)]
    tolerance: Option<f64>,
    /// Accept upper case for lower, and the reverse
    #[arg(long)]
    ignore_case: bool,
    /// Accept any spaces and line breaks between tokens
    #[arg(long)]
    ignore_spacing: bool,
    /// The solution reads this file in place of stdin
    #[arg(long, value_name = "NAME", value_parser = NamedFiles::checked_name)]
    input_file: Option<String>,
    /// The solution writes this file in place of stdout
    #[arg(long, value_name = "NAME", value_parser = NamedFiles::checked_name)]
    output_file: Option<String>,
    /// Do not rebuild a failing solution with checks to find the cause
    #[arg(long)]
    no_explain: bool,
}

impl JudgingFlags {
    pub fn options(&self) -> Options {
        Options {
            limits: StatedLimits { time: self.time_limit, memory: self.memory_limit, output: None },
            time_factor: self.time_factor,
            files: NamedFiles { input: self.input_file.clone(), output: self.output_file.clone() },
            leniency: Leniency {
                tolerance: self.tolerance,
                ignore_case: self.ignore_case,
                ignore_spacing: self.ignore_spacing,
            },
            explain: !self.no_explain,
            ..Options::default()
        }
    }
}

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Output")]
pub struct VerbosityFlags {
    /// Show every test, and every failure in full
    #[arg(short, long)]
    verbose: bool,
    /// Show only what did not pass
    #[arg(short, long, conflicts_with = "verbose")]
    quiet: bool,
}

impl VerbosityFlags {
    pub fn level(&self) -> Verbosity {
        match (self.quiet, self.verbose) {
            (true, _) => Verbosity::Quiet,
            (_, true) => Verbosity::Verbose,
            _ => Verbosity::Normal,
        }
    }
}
