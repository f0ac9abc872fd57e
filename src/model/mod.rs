//! Plain types that every layer shares. No I/O.

mod evidence;
mod expectation;
mod limits;
mod outcome;
mod problem;
mod results;
mod scoring;
pub mod text;
mod verdict;

pub use evidence::{Diff, DiffRow, Evidence, Excerpt, Segment, Side};
pub use expectation::{Expectation, Rule, TimeBound};
pub use limits::{Allowance, KIB, Limits, MIB, StatedLimits, show_bytes, show_duration, show_millis};
pub use outcome::{Ending, Outcome, Stop};
pub use problem::{
    Comparison, Convention, Data, Grading, Input, Jury, Layout, Leniency, NamedFiles, Naming, Problem,
    Solution, Source, Terms, Test, TestStore, TimeRule,
};
pub use results::{Exit, Location, Progress, Run, RunError, Shard, SolutionResult, TestResult};
pub use scoring::{Aggregation, Group, Member, OnReject, Scoring};
pub use verdict::Verdict;
