//! For whoever keeps the problems: adding, generating and checking tests, and writing new problems.

pub mod add;
pub mod check;
pub mod companion;
pub mod generate;
pub mod scaffold;
pub mod store;
