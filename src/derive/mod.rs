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
mod walk;
mod write;

use std::collections::HashMap;

use crate::inputs::Spec;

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
    /// The fields and counts that the validator gives no bound for, or none that could be followed.
    pub unbounded: Vec<String>,
    /// The validator says that it made up a bound.
    pub has_made_up_bound: bool,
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
    let outline = guesses::tighten(&outline, &small, &seen, &mut accepts);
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
    let source = source.to_lowercase();
    Ok(Derived { text, unbounded, has_made_up_bound: ADMISSIONS.iter().any(|words| source.contains(words)) })
}

#[cfg(test)]
mod tests;
