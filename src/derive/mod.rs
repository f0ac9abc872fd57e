//! A spec for a problem that has none, from its testlib validator and its small inputs. No I/O.
//!
//! `cpp` parses the source, `walk` follows what it reads, and `layout` arranges that as an `Outline`. The small
//! inputs `complete` it and suggest `guesses`, which the running validator settles. `write` makes it a spec.

mod algebra;
mod complete;
mod cpp;
mod guesses;
mod layout;
mod outline;
mod pattern;
mod primes;
mod walk;
mod write;

use std::collections::HashMap;

use guesses::Tightened;
use outline::{Domain, Field, Outline};

use crate::inputs::{FieldId, Spec};
use crate::model::SizeReached;

/// A larger input shows no more of the format, and takes longer to read again for each guess.
pub const MAX_SMALL_INPUT_BYTES: usize = 20_000;
/// What validators say when they set a bound that the statement does not.
const ADMISSIONS: [&str; 7] = [
    "practical",
    "not specified",
    "unspecified",
    "no explicit",
    "not given",
    "not stated",
    "does not specify",
];

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Derived {
    /// An `input.spec`.
    pub text: String,
    /// The same, but with the validator's own ranges for the fields in `listed` and their like.
    pub unlisted_text: String,
    pub listed: Vec<ListedString>,
    /// The fields and counts that the validator gives no bound for, or none that could be followed.
    pub unbounded: Vec<String>,
    /// The validator says that it made up a bound.
    pub has_made_up_bound: bool,
}

/// A string of varying length for which the spec has only a list of values from the small inputs.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct ListedString {
    name: String,
    words: Vec<String>,
    /// The validator's bound on its length.
    most: i128,
}

impl ListedString {
    fn of(id: FieldId, tight: &Field, unlisted: &Outline, source: &str) -> Option<Self> {
        let (Domain::Words(words), false) = (&tight.domain, tight.is_guessed) else { return None };
        // If the validator spells out every word, the list is its own, and it would refuse a longer string.
        if words.iter().all(|word| source.contains(&format!("\"{word}\""))) {
            return None;
        }
        let most = unlisted.fields[id].longest(unlisted)?;
        Some(Self { name: tight.name.clone(), words: words.clone(), most })
    }

    /// How long it gets in an input that was drawn from the spec.
    pub fn reach(&self, input: &[u8]) -> SizeReached {
        let is_apart =
            |at: Option<usize>| at.and_then(|at| input.get(at)).is_none_or(u8::is_ascii_whitespace);
        let is_there = |word: &&String| {
            memchr::memmem::find_iter(input, word.as_bytes())
                .any(|at| is_apart(at.checked_sub(1)) && is_apart(Some(at + word.len())))
        };
        let longest = self.words.iter().filter(is_there).map(String::len).max().unwrap_or(0);
        SizeReached::new(&format!("|{}|", self.name), longest as i128, self.most)
    }
}

/// `small` are valid inputs, and `accepts` runs the validator. The error completes "the validator ...".
pub fn from_validator(
    source: &str,
    small: &[Vec<u8>],
    accepts: &mut dyn FnMut(&[u8]) -> bool,
) -> Result<Derived, String> {
    let small: Vec<&str> = small.iter().filter_map(|input| str::from_utf8(input).ok()).collect();
    let mut outline = walk::outline(&cpp::parse(source))?;
    let seen = complete::complete(&mut outline, &small);
    // Most guesses leave most probes as they were.
    let mut verdicts: HashMap<Vec<u8>, bool> = HashMap::new();
    let mut accepts = |input: &[u8]| *verdicts.entry(input.to_vec()).or_insert_with(|| accepts(input));
    let Tightened { outline, unlisted } = guesses::tighten(&outline, &small, &seen, &mut accepts);
    let text = write::text(&outline);
    Spec::parse(&text, "its spec")
        .map_err(|error| format!("has a format that a spec cannot say ({error})"))?;
    let fields = outline.used_fields().into_iter().map(|id| &outline.fields[id]);
    let mut unbounded: Vec<String> =
        fields.filter(|field| field.is_guessed).map(|field| field.name.clone()).collect();
    if outline
        .lines()
        .iter()
        .any(|(repeat, _)| repeat.is_some_and(|repeat| outline.repeats[repeat].is_guessed))
    {
        unbounded.push("the number of rows".into());
    }
    let listed = |id: FieldId| ListedString::of(id, &outline.fields[id], &unlisted, source);
    let lowered = source.to_lowercase();
    Ok(Derived {
        text,
        unlisted_text: write::text(&unlisted),
        listed: outline.used_fields().into_iter().filter_map(listed).collect(),
        unbounded,
        has_made_up_bound: ADMISSIONS.iter().any(|words| lowered.contains(words)),
    })
}

#[cfg(test)]
mod tests;
