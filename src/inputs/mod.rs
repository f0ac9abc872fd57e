//! `input.spec`: one description of an input that validates, generates and shrinks. No I/O.

mod arguments;
mod constraint;
mod coverage;
mod draw;
mod edit;
mod expr;
mod generate;
mod graph;
mod grid;
mod lexer;
mod parse;
mod shrink;
mod standalone;
mod syntax;
mod validate;

pub use coverage::Coverage;
pub use draw::Random;
pub use expr::{Expr, FieldId, Operator, Values};
pub use generate::{Aim, CASES, Edge, LargeInput, Profile, ROWS, Scale, Template, grouped};
pub use parse::KEYWORDS;
pub use shrink::Oracle;
pub use standalone::python_validator;
pub use syntax::Spec;
pub use validate::parse_number;

/// The most values, counting each character of a string as one, that an input may have.
pub const MAX_VALUES: usize = 20_000_000;

#[cfg(test)]
mod tests;
