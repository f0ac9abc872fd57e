//! How a search adapts its inputs to the reference: smaller when that is too slow, and with fewer different
//! values when its answers hardly vary.

use super::Plan;
use crate::diagnostic::Result;
use crate::inputs::{Aim, Edge, Random, Scale, Spec};
use crate::model::text;

/// How near to zero the numbers of each narrower spec stay.
const REACHES: [u64; 4] = [1000, 100, 10, 3];
/// Past this, a reference that gave way once is not asked again.
const MODEST_SIZE: u64 = 100;
/// An input this small can be slow only for its values.
const TINY_SIZE: u64 = 3;

pub struct Tuning {
    /// The spec, and then the same with each reach that is less than the user's.
    specs: Vec<(Option<u64>, Spec)>,
    /// The first of those that may be drawn from.
    widest: usize,
    /// What the user allows.
    allowed_size: Option<u64>,
    /// What the reference has been found to take.
    max_size: Option<u64>,
    /// Draws take any of the specs by turns.
    mixes_values: bool,
}

impl Tuning {
    pub fn new(spec: &Spec, &Plan { max_size: allowed_size, max_value, .. }: &Plan) -> Result<Self> {
        let narrower = REACHES.into_iter().filter(|reach| max_value.is_none_or(|most| *reach < most));
        let reaches = [max_value].into_iter().chain(narrower.map(Some));
        let specs = reaches.map(|reach| Ok((reach, spec.within(reach)?))).collect::<Result<_>>()?;
        Ok(Self { specs, widest: 0, allowed_size, max_size: None, mixes_values: false })
    }

    pub fn has_narrowed_values(&self) -> bool {
        self.widest > 0
    }

    pub fn has_given_way(&self) -> bool {
        self.max_size.is_some() || self.has_narrowed_values()
    }

    fn most(&self) -> Option<u64> {
        self.max_size.into_iter().chain(self.allowed_size).min()
    }

    /// `None` for a large edge case, once the reference has given way.
    pub fn scale(&self, scale: Scale) -> Option<Scale> {
        match (scale, self.most()) {
            (Scale::Size(size), Some(most)) => Some(Scale::Size(size.min(most))),
            (Scale::Edge(edge), Some(_)) if edge != Edge::Min => None,
            _ => Some(scale),
        }
    }

    pub fn draw(&self, number: u64, random: &mut Random, scale: Scale, aim: Option<Aim>) -> Result<Vec<u8>> {
        let usable = &self.specs[self.widest..];
        let narrower =
            (self.mixes_values && aim.is_none()).then(|| &usable[number as usize % usable.len()].1);
        if let (Some(spec), Scale::Size(_)) = (narrower, scale)
            // Narrow values may not satisfy the spec's conditions.
            && let Ok(input) = spec.generate(random, scale)
        {
            return Ok(input);
        }
        usable[0].1.aimed(random, scale, aim, self.most())
    }

    /// After the reference ran out of time or memory at this scale. False when nothing is left to lower.
    pub fn lower(&mut self, scale: Scale) -> bool {
        match scale {
            Scale::Size(size) if size > TINY_SIZE => self.max_size = Some((size * 2 / 3).min(MODEST_SIZE)),
            Scale::Edge(edge) if edge != Edge::Min => self.max_size = Some(MODEST_SIZE),
            _ if self.has_wide_values() && self.widest + 1 < self.specs.len() => {
                (self.widest, self.max_size) = (self.widest + 1, Some(MODEST_SIZE));
            }
            Scale::Size(size @ 1..) => self.max_size = Some(size - 1),
            _ => return false,
        }
        true
    }

    pub fn mix_values(&mut self) {
        self.mixes_values = self.has_wide_values();
    }

    /// Whether narrowing would change what is drawn.
    fn has_wide_values(&self) -> bool {
        let usable = &self.specs[self.widest..];
        usable.last().is_some_and(|(_, narrowest)| !draw_alike(&usable[0].1, narrowest))
    }

    /// What it did, for the user.
    pub fn remarks(&self, is_brief: bool) -> Vec<String> {
        let mut remarks = Vec::new();
        if self.has_given_way() {
            let size = self.max_size.map(|size| format!("sizes were lowered, as by --max-size {size}"));
            let reach = if self.widest > 0 { self.specs[self.widest].0 } else { None };
            let values = reach.map(|reach| format!("values were narrowed, as by --max-value {reach}"));
            let done: Vec<String> = size.into_iter().chain(values).collect();
            remarks.push(format!(
                "the reference ran out of time or memory, so {}; no larger input was tried",
                done.join(", and ")
            ));
        }
        if self.mixes_values && !is_brief {
            let reaches =
                self.specs[self.widest + 1..].iter().filter_map(|(reach, _)| Some((*reach)?.to_string()));
            remarks.push(format!(
                "the first answers were nearly all the same, so values were narrowed: later cases keep them within {} of zero by turns",
                text::listed(reaches, REACHES.len())
            ));
        }
        remarks
    }
}

fn draw_alike(first: &Spec, second: &Spec) -> bool {
    let draw = |spec: &Spec, seed| spec.generate(&mut Random::new(seed, 0), Scale::Size(TINY_SIZE)).ok();
    (0..8).all(|seed| draw(first, seed) == draw(second, seed))
}
