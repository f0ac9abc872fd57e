//! Works out the format of a problem's input where no spec gives it. No I/O.
//!
//! A reader, `statement`, `validator` or `samples`, makes an `Outline`. It tries the `rules` that statements often have, and
//! `print` writes the result as a spec. An [`InputModel`] holds that, with what there is to doubt about it.

mod algebra;
mod arguments;
mod bounds;
mod model;
mod outline;
mod print;
mod rules;
mod samples;
mod statement;
mod validator;

pub use model::{Inferred, InputModel, Vouching};
pub use samples::{DraftBounds, draft, guess};
pub use statement::from_statement;
pub use validator::from_validator;

/// A larger input shows no more of the format, and takes longer to read again for each rule.
pub const MAX_SAMPLE_BYTES: u64 = 20_000;
pub const MAX_SAMPLES: usize = 30;
