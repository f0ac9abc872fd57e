//! `input.spec`: one description of an input that validates, generates and shrinks. No I/O.

mod constraint;
mod coverage;
mod draw;
mod edit;
mod expr;
mod generate;
mod graph;
mod grid;
mod guess;
mod lexer;
mod parse;
mod shrink;
mod syntax;
mod validate;

pub use coverage::Coverage;
pub use draw::Random;
pub use expr::{Expr, FieldId, Operator, Values};
pub use generate::{Edge, LargeInput, Profile, Scale, Template, grouped};
pub use guess::{DraftBounds, Drafted, NO_LAYOUT, draft, guess};
pub use shrink::{Effort, Oracle, removable_ranges};
pub use syntax::Spec;
pub use validate::parse_number;

/// The most values, counting each character of a string as one, that an input may have.
pub const MAX_VALUES: usize = 20_000_000;

#[cfg(test)]
mod tests;
