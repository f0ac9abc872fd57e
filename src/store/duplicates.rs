//! Knows which test has an input already.

use std::collections::HashMap;

use crate::files;
use crate::judge::Judge;

/// The same for data that differs only in how it was saved or pasted, unless this problem counts that.
pub fn fingerprint(judge: &Judge, bytes: &[u8]) -> blake3::Hash {
    if judge.problem.raw_inputs {
        blake3::hash(bytes)
    } else {
        blake3::hash(&files::tidy(bytes, judge.encoding()))
    }
}

/// An input as a solution reads it.
#[derive(Clone, Copy)]
pub struct Digests {
    loose: blake3::Hash,
    exact: blake3::Hash,
}

impl Digests {
    pub fn of(judge: &Judge, input: &[u8]) -> Self {
        Self { loose: fingerprint(judge, input), exact: blake3::hash(input) }
    }
}

#[derive(Default)]
pub struct KnownInputs(HashMap<blake3::Hash, Vec<(blake3::Hash, String)>>);

impl KnownInputs {
    pub fn insert(&mut self, digests: Digests, test: &str) {
        self.0.entry(digests.loose).or_default().push((digests.exact, test.to_owned()));
    }

    /// The tests that have this input. With `is_exact`, even a trailing blank makes another input.
    pub fn tests_with(&self, digests: Digests, is_exact: bool) -> impl Iterator<Item = &str> {
        let alike = self.0.get(&digests.loose).into_iter().flatten();
        alike.filter(move |(exact, _)| !is_exact || *exact == digests.exact).map(|(_, test)| test.as_str())
    }
}
