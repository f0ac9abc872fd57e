//! A local judge for competitive programming.
//!
//! The command line and the file formats are the interface; this library exports only its entry point.
//! docs/architecture.md gives the layers that the modules form.

mod batch;
mod cache;
mod cli;
mod commands;
mod compare;
mod config;
mod diagnostic;
mod discover;
mod exec;
mod explain;
mod files;
mod formats;
mod function;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod git;
mod infer;
mod inputs;
mod judge;
mod model;
mod mutate;
mod report;
mod search;
mod statement;
mod store;
mod sys;
mod toolchain;
mod weigh;
mod workers;

pub use cli::main;

/// Property tests try the same cases in every run. `PROPTEST_CASES` asks for more, to fuzz.
#[cfg(test)]
fn seeded_cases(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(14891),
        failure_persistence: None,
        ..Default::default()
    }
}
