//! Guesses a spec from inputs: to shrink one with only a validator to say what is valid, and to draft an
//! `input.spec` from samples.
//!
//! `search` finds layouts, `table` sorts the samples' tokens into one, `roles` and `relations` find the rules
//! that they keep, and `write` makes the text, with the bounds of `loose` or of `draft`.

mod cost;
mod draft;
mod layout;
mod loose;
mod names;
mod relations;
mod roles;
mod search;
mod table;
#[cfg(test)]
mod tests;
mod write;

use std::collections::BTreeSet;

use self::cost::Cost;
use self::draft::Draft;
use self::layout::{Part, Samples};
use self::loose::Loose;
use self::roles::{IndexKind, Rise, Role};
use self::table::Table;
use self::write::{Outline, character_set, number};
use super::expr::MAX_MAGNITUDE;
use super::syntax::{Order, Shape};
use super::{Random, Scale, Spec};
use crate::diagnostic::{Diagnostic, Result};
use crate::files;

/// How many layouts are weighed by their values, and how many of those are tried.
const MAX_WEIGHED: usize = 8;
const MAX_LAYOUTS: usize = 4;

const HEADING: &str = "# Drafted from the samples. Compare what is guessed with the statement.\n";

/// Starts a draft that is not worth drawing inputs from.
pub const NO_LAYOUT: &str =
    "# The samples show no layout, so this is only their characters. Write it from the statement.\n";

/// What the statement says, where the user has told us.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DraftBounds {
    /// The greatest count or length.
    pub max_size: Option<u64>,
    /// The greatest value, and the least if a sample has a negative one.
    pub max_value: Option<i128>,
}

pub struct Drafted {
    pub text: String,
    /// The same layout, without the rules that the samples may keep by chance.
    pub wider: Option<String>,
}

/// Specs that fit the input, the likeliest first. A wrong one costs only time: the validator rejects what it
/// makes.
pub fn guess(input: &[u8]) -> Vec<Spec> {
    let Ok(text) = str::from_utf8(input) else { return Vec::new() };
    let samples = Samples::new(&[text]);
    let mut found: Vec<Spec> = Vec::new();
    for (table, roles) in readings(&samples) {
        for roles in [roles, roles::sizes(&table)] {
            let outline = Outline::new(&table, roles);
            let source = outline.write(&Loose(&outline));
            if found.iter().all(|known| known.source != source) {
                found.extend(fitting(&source, &[text]));
            }
        }
    }
    found
}

/// A spec that accepts every sample, once it is tidied as pasted input is.
pub fn draft(samples: &[impl AsRef<[u8]>], bounds: DraftBounds) -> Result<Drafted> {
    let tidied: Vec<Vec<u8>> = samples.iter().map(|sample| files::tidy(sample.as_ref(), None)).collect();
    let Ok(texts) =
        tidied.iter().map(|sample| str::from_utf8(sample)).collect::<std::result::Result<Vec<_>, _>>()
    else {
        return Err(Diagnostic::new("a sample input is not text, so no input.spec can be drafted from it"));
    };
    if texts.iter().all(|text| text.is_empty()) {
        return Err(Diagnostic::new("there is no sample input to draft an input.spec from"));
    }
    let bounds =
        DraftBounds { max_value: bounds.max_value.map(|most| most.clamp(1, MAX_MAGNITUDE)), ..bounds };
    let samples = Samples::new(&texts);
    let is_usable = |source: &str| fitting(source, &texts).is_some_and(|spec| can_be_drawn(&spec));
    for (table, roles) in readings(&samples) {
        for roles in roles_to_try(&table, roles, bounds) {
            let outline = Outline::new(&table, roles);
            let source = format!("{HEADING}{}", outline.write(&Draft::new(&outline, bounds)));
            if is_usable(&source) {
                let outline = Outline::new(&table, without_guesses(&table, outline.roles));
                let wider = outline.write(&Draft::new(&outline, bounds).down_to_one());
                return Ok(Drafted { wider: is_usable(&wider).then_some(wider), text: source });
            }
        }
    }
    let source = any_text(&samples);
    match fitting(&source, &texts) {
        Some(_) => Ok(Drafted { text: source, wider: None }),
        None => Err(Diagnostic::new("the samples are too large to draft an input.spec from")),
    }
}

/// The ways to read the samples, the likeliest first.
fn readings<'a>(samples: &'a Samples<'a>) -> Vec<(Table<'a>, Vec<Role>)> {
    let read = |(cost, layout): (Cost, Vec<Part>)| {
        let table = Table::new(samples, &layout)?;
        let roles = roles::all(&table);
        Some((cost.saturating_sub(cost::credit(&table, &roles)), table, roles))
    };
    let mut readings: Vec<_> =
        search::layouts(samples).into_iter().take(MAX_WEIGHED).filter_map(read).collect();
    readings.sort_by_key(|(cost, ..)| *cost);
    readings.into_iter().take(MAX_LAYOUTS).map(|(_, table, roles)| (table, roles)).collect()
}

/// From the most rules to the fewest, since rules that each hold may together leave nothing to draw.
fn roles_to_try(table: &Table<'_>, mut roles: Vec<Role>, bounds: DraftBounds) -> Vec<Vec<Role>> {
    let mut stages = vec![roles::sizes(table), roles.clone()];
    relations::add_conditions(table, &mut roles);
    stages.push(roles.clone());
    // Bounds that the user gave outweigh those that the samples suggest.
    if bounds == DraftBounds::default() {
        relations::add_limits(table, &mut roles);
        stages.push(roles);
    }
    stages.reverse();
    stages
}

/// Keeps what makes an input well formed: indices, ranges, permutations, trees and simple graphs.
fn without_guesses(table: &Table<'_>, roles: Vec<Role>) -> Vec<Role> {
    let loosened = |(id, role): (usize, &Role)| {
        let is_edge = id > table.columns[id].line.start && roles[id - 1].shape.is_some();
        let is_index = role.index.is_some_and(|index| index.kind != IndexKind::Doubtful);
        Role {
            order: if is_index { Order { is_sorted: false, ..role.order } } else { Order::default() },
            rise: if is_index && !is_edge { role.rise.map(|_| Rise::OrEqual) } else { None },
            ceiling: if role.is_size { role.ceiling } else { None },
            shape: role.shape.map(|shape| Shape { is_connected: shape.is_tree, ..shape }),
            starts_key: false,
            differs_from: None,
            parity: None,
            ..*role
        }
    };
    roles.iter().enumerate().map(loosened).collect()
}

fn fitting(source: &str, texts: &[&str]) -> Option<Spec> {
    Spec::parse(source, "")
        .ok()
        .filter(|spec| texts.iter().all(|text| spec.validate(text.as_bytes()).is_ok()))
}

fn can_be_drawn(spec: &Spec) -> bool {
    (0..4).all(|seed| spec.generate(&mut Random::new(seed, 0), Scale::Size(1 + 3 * seed)).is_ok())
}

/// The last resort: any lines of the samples' characters.
fn any_text(samples: &Samples<'_>) -> String {
    let characters: BTreeSet<char> = samples.lines.iter().flat_map(|line| line.text.chars()).collect();
    let rows = samples.ranges.iter().map(|range| range.len() as i128);
    let longest = samples.lines.iter().map(|line| line.text.chars().count()).max().unwrap_or(0);
    format!(
        "{NO_LAYOUT}\
         repeat {}..{} until end: line[0..{}] of {}  # guessed: all of it\n",
        number(rows.clone().min().unwrap_or(0)),
        number(rows.max().unwrap_or(0)),
        number(longest as i128),
        character_set(&characters)
    )
}
