//! Tests that run the real binary with real compilers. They are one program, so that it is linked once.

mod adding;
mod agreement;
mod bad_input;
mod building;
mod checking;
mod comparing;
mod containment;
mod docs;
mod encodings;
mod finding;
mod juries;
mod languages;
mod large;
mod layers;
mod layouts;
mod live;
mod packages;
mod problems;
mod promises;
mod reports;
mod running;
mod shrinking;
mod snapshots;
mod stress;
mod workspace;
