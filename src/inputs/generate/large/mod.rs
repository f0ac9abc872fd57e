//! Large inputs, as a setter would write them: the sizes at their bounds, and the values in a pattern.

mod describe;
mod profile;
mod roles;
mod template;
mod values;

use std::collections::BTreeMap;

pub use describe::grouped;
pub use profile::{Balance, Profile};
use profile::{Pattern, Source};
use roles::{Keyed, Role, Roles, Size, SizeKind};
pub use template::Template;

use super::{Edge, Generator, Scale, Setback};
use crate::inputs::draw::Random;
use crate::inputs::edit::walk;
use crate::inputs::expr::FieldId;
use crate::inputs::graph;
use crate::inputs::grid::Grid;
use crate::inputs::syntax::Spec;
use crate::model::SizeReached;

/// Enough for ten million numbers, the most that statements ask a solution to read.
const MAX_LARGE_VALUES: usize = 10_500_000;
/// Many cases are there for what a solution does once in each, which takes no more than this to show.
const MAX_VALUES_IN_MANY_CASES: usize = 3_200_000;
/// Long enough that a million strings of letters can differ.
const SHORT_STRING: i128 = 5;
/// How often a spec may get stuck, and be tried with smaller sizes.
const MAX_SETBACKS: usize = 4;
/// The names of the counts that no field holds.
pub const CASES: &str = "cases";
pub const ROWS: &str = "rows";

pub struct LargeInput {
    pub bytes: Vec<u8>,
    /// Like "N = 100,000, all equal".
    pub description: String,
    /// Its lengths and counts; or if it has none, its single numbers.
    pub sizes: Vec<SizeReached>,
    /// The greatest length or count, which a lower `cap` would reduce.
    pub largest_size: i128,
}

/// A profile, applied to one spec.
pub struct Plan {
    profile: Profile,
    roles: Roles,
    template: Option<Template>,
    /// No size goes above this, unless its lower bound does.
    cap: i128,
    /// Strings are short, so that more of them fit.
    has_short_strings: bool,
    /// An earlier draw of this profile was not valid.
    is_second_try: bool,
    /// The largest of each size, by its place in the spec.
    reached: BTreeMap<usize, SizeReached>,
    /// The last code of each parameter, and the highest that it could have had.
    parameters: BTreeMap<FieldId, (i128, i128)>,
}

impl Spec {
    pub fn suits(&self, profile: Profile) -> bool {
        let roles = Roles::of(self);
        (!profile.has_many_cases || roles.has_cases())
            && (!profile.is_grown() || !roles.sizes.is_empty())
            && (!(profile.values == Pattern::Nested || profile.is_opposed) || self.calls_for(profile))
    }

    /// Whether a spare profile has a worst case here that no usual one has.
    pub fn calls_for(&self, profile: Profile) -> bool {
        let mut fields = self.fields.iter().filter(|field| !field.order.is_distinct);
        match profile.values {
            _ if profile.is_opposed => Roles::of(self).free_lists.len() > 1,
            Pattern::Nested => {
                fields.any(|field| field.is_text() && field.length.is_some() && !field.is_column)
            }
            // Sums of values of both signs meet most often when all are zero.
            Pattern::Zero => fields.any(|field| {
                (field.is_column || field.length.is_some())
                    && field.bounds().is_some_and(|bounds| bounds.low.constant().is_some_and(|low| low < 0))
            }),
            _ => false,
        }
    }

    /// Whether the profile sets out to reach the bound of the size with this name.
    pub fn aims_at(&self, profile: Profile, name: &str) -> bool {
        let mut sizes = Roles::of(self).sizes.into_values();
        profile.has_many_cases
            == sizes.any(|size| size.label == name && matches!(size.kind, SizeKind::Cases(_)))
    }

    /// By name, the greatest number or length that each field has in an input; and the most [`CASES`] and [`ROWS`].
    pub fn greatest(&self, input: &[u8]) -> BTreeMap<String, i128> {
        let (Ok((nodes, _)), roles) = (self.read(input, true), Roles::of(self)) else {
            return BTreeMap::new();
        };
        let (mut of_fields, mut cases, mut rows) = (vec![0; self.fields.len()], 0, 0);
        let mut visit = |id: FieldId, codes: &[i128]| {
            let field = &self.fields[id];
            let numbers = codes.iter().map(|code| field.number(*code).abs());
            of_fields[id] = if field.is_text() {
                of_fields[id].max(codes.len() as i128)
            } else {
                numbers.fold(of_fields[id], i128::max)
            };
        };
        walk(&self.body, &nodes, &mut visit, &mut |repeat, count| {
            let most = if roles.repeats_of_cases.contains(&repeat.id) { &mut cases } else { &mut rows };
            *most = (count as i128).max(*most);
        });
        let names = self.fields.iter().map(|field| field.name.clone());
        names.zip(of_fields).chain([(CASES.into(), cases), (ROWS.into(), rows)]).collect()
    }

    /// The same spec, profile and seed give the same bytes. No size is above `cap`, and sizes are lowered until
    /// the input fits. `None` if no values were found that satisfy the spec, or the profile needs a template.
    pub fn large(&self, profile: Profile, seed: u64, cap: i128) -> Option<LargeInput> {
        if profile.is_grown() { None } else { self.large_from(None, profile, seed, cap) }
    }

    /// The same with at most this many values, and with other random ones for each seed.
    pub fn large_within(&self, profile: Profile, seed: u64, cap: i128, values: usize) -> Option<Vec<u8>> {
        Some(self.drawn_large(None, profile, seed, cap, values)?.bytes)
    }

    /// As [`Spec::large`], with the values of one of this spec's [`Spec::templates`] if there is one.
    pub fn large_from(
        &self,
        template: Option<&Template>,
        profile: Profile,
        seed: u64,
        cap: i128,
    ) -> Option<LargeInput> {
        self.drawn_large(template, profile, seed, cap, MAX_LARGE_VALUES)
    }

    fn drawn_large(
        &self,
        template: Option<&Template>,
        profile: Profile,
        seed: u64,
        mut cap: i128,
        values: usize,
    ) -> Option<LargeInput> {
        let (mut setbacks, mut has_short_strings) = (0, false);
        while setbacks <= MAX_SETBACKS {
            let roles = Roles::of(self);
            let is_lean = profile.has_many_cases && profile.source == Source::Bounds;
            let room = if is_lean { MAX_VALUES_IN_MANY_CASES.min(values) } else { values };
            // Each profile has random numbers of its own, so that together they reach more bounds.
            let is_own = seed > 0 || roles.sizes.is_empty();
            let stream = if is_own { profile.earlier().count() } else { 0 };
            let mut random = Random::new(seed, stream as u64);
            let mut generator = Generator::new(self, &mut random, Scale::Edge(Edge::Max), room);
            generator.large = Some(Plan {
                profile,
                roles,
                template: template.cloned(),
                cap,
                has_short_strings,
                is_second_try: seed > 0,
                reached: BTreeMap::new(),
                parameters: BTreeMap::new(),
            });
            let drawn = generator.retried(|generator| generator.block(&self.body));
            let plan = generator.large?;
            let largest = plan.largest_size().min(cap);
            cap = match drawn {
                // Padding repeats the last row and column, which may hold a value that comes once.
                Ok(())
                    if self
                        .fields
                        .iter()
                        .any(|field| !field.grid.once.is_empty() && plan.keeps(&field.grid))
                        && self.read_plain(generator.out.as_bytes(), false).is_err() =>
                {
                    return None;
                }
                Ok(()) => return Some(plan.finish(self, generator.out)),
                // Fewer of the smallest cases would show nothing that `large-many` does not.
                Err(_) if largest <= 1 || (profile.has_many_cases && !is_lean) => return None,
                Err(Setback::TooLarge(_)) if !has_short_strings && plan.may_shorten_strings() => {
                    has_short_strings = true;
                    cap
                }
                Err(Setback::TooLarge(_)) => (largest * 2 / 3).min(room as i128),
                Err(Setback::Stuck(_)) => {
                    setbacks += 1;
                    largest / 4
                }
            };
        }
        None
    }
}

impl Plan {
    fn finish(self, spec: &Spec, text: String) -> LargeInput {
        LargeInput {
            bytes: spec.as_input(text.into_bytes()),
            description: self.description(spec),
            largest_size: self.largest_size(),
            sizes: if self.reached.is_empty() {
                self.parameters_reached(spec)
            } else {
                self.reached.into_values().collect()
            },
        }
    }

    /// When not all fits, some profiles keep the counts, and the others the lengths.
    fn may_shorten_strings(&self) -> bool {
        let is_length = |size: &&Size| size.is_length;
        let (lengths, counts): (Vec<_>, Vec<_>) = self.roles.sizes.values().partition(is_length);
        self.profile.balance == Balance::Even
            && !self.profile.has_many_cases
            && self.template.is_none()
            && !lengths.is_empty()
            && !counts.is_empty()
    }

    fn largest_size(&self) -> i128 {
        self.reached.values().map(|size| size.value).max().unwrap_or(0).into()
    }

    /// Where an input has no lengths or counts, its numbers are what a solution's time depends on.
    fn parameters_reached(&self, spec: &Spec) -> Vec<SizeReached> {
        let of_field = |(id, (code, high)): (&FieldId, &(i128, i128))| {
            let field = &spec.fields[*id];
            let is_wanted = field.is_integer() && self.roles.fields[*id] != Role::Start;
            is_wanted.then(|| SizeReached::new(&field.name, field.number(*code), field.number(*high)))
        };
        self.parameters.iter().filter_map(of_field).collect()
    }

    pub fn balance(&self) -> Balance {
        self.profile.balance
    }

    /// Padding a map leaves its start and its goal where they were, and so within its walls.
    pub fn keeps(&self, grid: &Grid) -> bool {
        self.template.as_ref().is_some_and(Template::pads) && !grid.is_symmetric && grid.diagonal.is_none()
    }

    pub fn form(&self) -> graph::Form {
        self.profile.form
    }

    /// The size for the field or the repeat at this place in the spec.
    pub fn size(&mut self, random: &mut Random, at: usize, (low, high): (i128, i128), attempt: u32) -> i128 {
        let Some(size) = self.roles.sizes.get(&at) else { return low };
        let wanted = match size.kind {
            SizeKind::Cases(few) if !self.profile.has_many_cases => few,
            SizeKind::Cases(_) => high,
            _ if self.profile.source == Source::LeastSizes => low,
            _ if self.has_short_strings && size.is_length => SHORT_STRING,
            SizeKind::InCase | SizeKind::Needle if self.template.is_some() => high,
            SizeKind::InCase | SizeKind::Needle if self.profile.has_many_cases => low + random.between(0, 4),
            // Searching for half of a text of one letter is the slowest.
            SizeKind::Needle if matches!(self.profile.values, Pattern::Lowest | Pattern::Draining) => {
                high / 2
            }
            SizeKind::Needle if self.profile.values == Pattern::Nested => 2,
            _ => high,
        };
        let (wanted, is_many) = (wanted.min(self.cap), self.profile.has_many_cases);
        let repeated = self.template.as_mut().and_then(|template| template.size(at, size, wanted, is_many));
        let most = repeated.unwrap_or(wanted).clamp(low, high);
        // When a `require` has refused the row, the fault may be with another field, so the bound comes up again.
        let value = match attempt {
            0..200 if attempt.is_multiple_of(2) => most,
            0..200 => (most - random.between(0, attempt.into())).max(low),
            _ if attempt.is_multiple_of(2) => random.between(low, most),
            _ => low + random.magnitude(most - low),
        };
        // A row that is drawn again takes back the sizes that it had.
        if attempt > 0 || self.reached.get(&at).is_none_or(|best| i128::from(best.value) < value) {
            // One of many cases has only its share of a total, which is not the bound that a single case has.
            let is_share = is_many && !matches!(size.kind, SizeKind::Cases(_));
            let bound = if is_share { size.most.unwrap_or(high) } else { high };
            self.reached.insert(at, SizeReached::new(&size.label, value, bound));
        }
        value
    }
}

impl Generator<'_> {
    /// The most rows that the size `id` can count in a large input, if its rows must differ.
    pub(super) fn capacity(&self, id: FieldId) -> i128 {
        let Some(large) = &self.large else { return i128::MAX };
        let width = |key: &FieldId| {
            let is_known = !self.spec.fields[*key].bounds()?.any(|bound| bound.varies_from(id));
            let (low, high) = self.steady_span(*key)?;
            is_known.then_some(high - low + 1)
        };
        let capacity = |keyed: &Keyed| match keyed {
            Keyed::SimpleGraph(end) => width(end).map(graph::pairs),
            Keyed::Keys(keys) => {
                let all = keys.iter().try_fold(1_i128, |all, key| all.checked_mul(width(key)?))?;
                // A condition on the keys is nearly always that they differ.
                let has_condition = !self.spec.fields[keys[0]].conditions.is_empty();
                Some(if has_condition { all - width(&keys[0])? } else { all })
            }
        };
        let counted = large.roles.keyed.iter().filter(|(count, _)| *count == id);
        counted.filter_map(|(_, keyed)| capacity(keyed)).min().unwrap_or(i128::MAX)
    }
}
