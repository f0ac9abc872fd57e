//! Guesses the format from inputs: to draft an `input.spec` from samples, and to shrink an input with only a
//! validator to say what is valid.
//!
//! `search` finds the cheapest layouts, and `fields` makes an outline of one. `structure` finds which numbers count
//! or index others, `ranges` gives the rest their bounds, and `guesses` adds the rules that may hold by chance.

mod cost;
mod fields;
mod guesses;
mod layout;
mod ranges;
mod search;
mod structure;
#[cfg(test)]
mod tests;
mod wary;

pub(super) use fields::{set_domain, text_of};
use layout::Samples;
pub use ranges::DraftBounds;

use super::outline::{Origin, Outline};
use super::rules::Candidate;
use super::{Inferred, arguments};
use crate::diagnostic::{Diagnostic, Result};
use crate::files;
use crate::inputs::Spec;

const MAX_LAYOUTS: usize = 4;
const HEADING: &str = "# Drafted from the samples. Compare what is guessed with the statement.\n";

/// An outline, and the samples that it must go on fitting.
struct Fit<'a> {
    outline: Outline,
    samples: &'a [&'a str],
}

impl Fit<'_> {
    /// Adds the rules if the samples keep them all.
    fn try_rules(&mut self, rules: &[Candidate]) -> bool {
        let outline = self.outline.with(rules, Origin::Samples);
        outline.spec_fitting(self.samples).map(|_| self.outline = outline).is_some()
    }
}

/// The likeliest first, with no bounds yet.
fn fits<'a>(texts: &'a [&'a str]) -> impl Iterator<Item = Fit<'a>> {
    let samples = Samples::new(texts);
    let layouts = search::layouts(&samples).into_iter();
    let outlines = layouts.filter_map(move |layout| fields::outline(&samples, &layout));
    outlines
        .filter(|outline| outline.spec_fitting(texts).is_some())
        .take(MAX_LAYOUTS)
        .map(|outline| Fit { outline, samples: texts })
}

/// For a reader that has names and bounds to put into them.
pub(super) fn layouts<'a>(samples: &'a [&'a str]) -> impl Iterator<Item = Outline> {
    fits(samples).map(|mut fit| {
        fields::name(&mut fit.outline);
        fit.outline
    })
}

/// With a bound for each field that has none.
pub(super) fn with_guessed_bounds(outline: Outline, samples: &[&str], bounds: DraftBounds) -> Outline {
    let mut fit = Fit { outline, samples };
    fit.find_lengths();
    fit.find_indices(bounds);
    fit.set_ranges(bounds);
    fit.outline
}

/// `is_wary` where the statement has no list of constraints, and so may have lost or hidden any rule.
pub(super) fn with_guessed_rules(
    outline: Outline,
    samples: &[&str],
    bounds: DraftBounds,
    is_wary: bool,
) -> Outline {
    let mut fit = Fit { outline, samples };
    if is_wary {
        fit.guess_vertices();
    }
    fit.add_guesses(bounds);
    if is_wary {
        fit.add_wary_guesses();
    }
    fit.outline
}

/// Specs that fit the input, the likeliest first. A wrong one costs only time: the validator rejects what it makes.
pub fn guess(input: &[u8]) -> Vec<Spec> {
    let Ok(text) = str::from_utf8(input) else { return Vec::new() };
    let mut found: Vec<Spec> = Vec::new();
    for mut fit in fits(&[text]) {
        fit.find_lengths();
        let plain = fit.outline.clone();
        fit.find_indices(DraftBounds::default());
        fit.find_permutations();
        for spec in [&fit.outline, &plain].into_iter().filter_map(|outline| outline.spec_fitting(&[])) {
            found.extend(found.iter().all(|known| known.text() != spec.text()).then_some(spec));
        }
    }
    found
}

/// A spec that accepts every sample, once it is tidied as pasted input is.
pub fn draft(samples: &[impl AsRef<[u8]>], bounds: DraftBounds) -> Result<Inferred> {
    let tidied: Vec<Vec<u8>> = samples.iter().map(|sample| files::tidy(sample.as_ref(), None)).collect();
    let Ok(texts) =
        tidied.iter().map(|sample| str::from_utf8(sample)).collect::<std::result::Result<Vec<_>, _>>()
    else {
        return Err(Diagnostic::new("a sample input is not text, so no input.spec can be drafted from it"));
    };
    if texts.iter().all(|text| text.is_empty()) {
        return Err(Diagnostic::new("there is no sample input to draft an input.spec from"));
    }
    let call = arguments::outline(&texts).filter(|outline| outline.spec_fitting(&texts).is_some());
    let layouts = std::iter::once_with(|| fits(&texts)).flatten();
    let drafted = call.map(|outline| Fit { outline, samples: &texts }).into_iter().chain(layouts).find_map(
        |mut fit| {
            fit.find_lengths();
            fit.find_indices(bounds);
            fields::name(&mut fit.outline);
            fit.set_ranges(bounds);
            let loose = fit.outline.clone();
            fit.add_guesses(bounds);
            let is_fit =
                |outline: &&Outline| outline.spec_fitting(&texts).is_some() && outline.can_be_drawn();
            Some(Inferred::new([&fit.outline, &loose].into_iter().find(is_fit)?, &loose, &texts))
        },
    );
    let drafted =
        drafted.ok_or_else(|| Diagnostic::new("the samples show no layout to draft an input.spec from"))?;
    Ok(drafted.headed(HEADING))
}
