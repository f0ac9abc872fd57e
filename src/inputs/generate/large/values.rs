//! Each value of a large input, from its role, its place and the profile.

use std::collections::HashSet;

use super::Plan;
use super::profile::{Level, Pattern};
use super::roles::Role;
use crate::inputs::draw::{Random, Style};
use crate::inputs::expr::FieldId;
use crate::inputs::generate::{Generator, Place, Row};
use crate::inputs::graph::Form;
use crate::inputs::syntax::{Domain, Field, Order, Spec};

type Span = (i128, i128);

/// For how many draws a number stays at its bound, while the others look for values that allow it.
const TURN_ATTEMPTS: u32 = 40;

impl Generator<'_> {
    pub(in crate::inputs::generate) fn large_value(&mut self, id: FieldId, span: Span) -> i128 {
        let (field, (low, high)) = (&self.spec.fields[id], span);
        let Some(plan) = &mut self.large else { return low };
        if self.attempt == 0
            && let Some(code) = plan.repeated(id, field, self.place)
        {
            return code.clamp(low, high);
        }
        let (random, role, pattern) = (&mut *self.random, plan.roles.fields[id], plan.pattern(id));
        // Numbers that are all of an input, and cannot all be at their bounds, take turns there.
        let is_whole_input = plan.roles.sizes.is_empty() && !field.is_column;
        let code = if field.is_listed && !self.keeps_pattern {
            random.between(low, high)
        } else if field.is_text() && field.length.is_some() {
            pattern.character(random, field, self.place, self.row, self.out.ends_with(' '))
        } else if field.order != Order::default() {
            random.between(low, high)
        } else if is_whole_input && (1..TURN_ATTEMPTS).contains(&self.attempt) && plan.has_turn(self.spec, id)
        {
            high
        } else if is_whole_input && (self.attempt > 0 || plan.is_second_try) && random.between(0, 2) > 0 {
            if random.between(0, 2) > 0 { high } else { low }
        } else if self.attempt > 0 && field.length.is_none() {
            // The pattern broke a `require`. Small values satisfy those that uniform ones seldom do.
            if self.attempt.is_multiple_of(4) {
                low + random.magnitude(high - low)
            } else {
                random.between(low, high)
            }
        } else {
            // The cells of a grid of numbers are one long run.
            let place = match field.length {
                Some(_) => Place {
                    position: self.row.number * self.place.length + self.place.position,
                    length: self.row.count * self.place.length,
                },
                None => self.place,
            };
            plan.number(random, role, pattern, place, span)
        };
        if matches!(role, Role::Parameter | Role::Start | Role::End) && !field.is_column {
            plan.parameters.insert(id, (code, high));
        }
        code
    }
}

impl Plan {
    /// The list that an opposed profile sets against the others.
    pub(super) fn lowest_list(&self) -> Option<FieldId> {
        self.roles.free_lists.first().copied().filter(|_| self.profile.is_opposed)
    }

    fn pattern(&self, id: FieldId) -> Pattern {
        if self.lowest_list() == Some(id) { Pattern::Lowest } else { self.profile.values }
    }

    /// Each profile has one number at its bound, and with it those that the bound depends on.
    fn has_turn(&self, spec: &Spec, id: FieldId) -> bool {
        let turn = self.profile.earlier().count() % spec.fields.len();
        turn == id || spec.fields[turn].bounds().is_some_and(|bounds| bounds.high.mentions(id))
    }

    /// The template's next value. Values that must differ cannot come again, but in another case.
    fn repeated(&mut self, id: FieldId, field: &Field, place: Place) -> Option<i128> {
        let may_repeat = !field.order.is_distinct || self.profile.has_many_cases;
        if may_repeat { self.template.as_mut()?.code(id, field, place) } else { None }
    }

    /// The template's next `length` values, if they are as distinct as the field wants.
    pub fn repeated_column(
        &mut self,
        id: FieldId,
        field: &Field,
        length: usize,
        (low, high): Span,
    ) -> Option<Vec<i128>> {
        let code = |position| Some(self.repeated(id, field, Place { position, length })?.clamp(low, high));
        let codes: Vec<i128> = (0..length).map(code).collect::<Option<_>>()?;
        (!field.order.is_distinct || codes.iter().collect::<HashSet<_>>().len() == length).then_some(codes)
    }

    /// For values that are drawn all at once, because they must be distinct or sorted.
    pub fn style(&self) -> Style {
        match self.profile.values {
            Pattern::Highest => Style::Highest,
            Pattern::Lowest | Pattern::Nested => Style::Lowest,
            Pattern::NearZero | Pattern::Zero => Style::Small(10),
            _ => Style::Uniform,
        }
    }

    /// Puts distinct values in the order of the pattern.
    pub fn arrange(&self, codes: &mut [i128]) {
        match self.profile.values {
            Pattern::Rising | Pattern::Nested => codes.sort_unstable(),
            Pattern::Falling => codes.sort_unstable_by(|left, right| right.cmp(left)),
            _ => {}
        }
    }

    /// Which form the line at this place in the spec has.
    pub(in crate::inputs::generate) fn kind(
        &mut self,
        random: &mut Random,
        at: usize,
        row: Row,
        span: Span,
    ) -> i128 {
        let repeated = self.template.as_mut().and_then(|template| template.form(at));
        repeated.map_or_else(|| self.kind_at(random, row.place(), span), |form| form as i128)
    }

    fn kind_at(&self, random: &mut Random, place: Place, (first, last): Span) -> i128 {
        match self.profile.builds_first && first < last {
            true if place.is_in_first_half() => first,
            true => random.between(first + 1, last),
            false => random.between(first, last),
        }
    }

    fn number(&self, random: &mut Random, role: Role, pattern: Pattern, place: Place, span: Span) -> i128 {
        let (low, high) = span;
        // Some play at each end keeps a solution from answering all the questions from memory.
        let play = (high - low).min(place.length as i128) / 100;
        let form = self.profile.form;
        let is_asking = self.roles.has_kinds && self.profile.builds_first && !place.is_in_first_half();
        match role {
            _ if self.profile.has_many_cases => pattern.draw(random, place, span),
            Role::Parameter => match self.profile.parameters {
                Level::Lowest => low,
                Level::Middle => low + (high - low) / 2,
                Level::UpperHalf => random.between(low + (high - low) / 2, high),
                Level::Highest => high,
            },
            Role::Kind => self.kind_at(random, place, span),
            Role::Start if self.profile.has_wide_ranges => low + random.between(0, play),
            Role::End if self.profile.has_wide_ranges => high - random.between(0, play),
            // Short ranges, of which many fit side by side.
            Role::End if pattern == Pattern::Falling => low + random.between(0, play.min(3)),
            Role::End => random.between(low, high),
            Role::Link(_) | Role::Question(_) | Role::Parent if form == Form::Random => {
                random.between(low, high)
            }
            Role::Link(side) if !is_asking => {
                low + form.edge(high - low + 1, place.position as i128).map_or(0, |edge| edge[side])
            }
            Role::Link(0) | Role::Question(0) => low + random.between(0, play),
            Role::Link(_) | Role::Question(_) => high - random.between(0, play),
            Role::Parent if form == Form::Star => low,
            Role::Parent => high,
            Role::Value | Role::Start => pattern.draw(random, place, span),
        }
    }
}

impl Pattern {
    /// A space is never first, last or doubled: few statements allow that, though many validators do.
    fn character(
        self,
        random: &mut Random,
        field: &Field,
        place: Place,
        row: Row,
        follows_space: bool,
    ) -> i128 {
        let Domain::Characters { characters, simplest } = &field.domain else { return 0 };
        let last = characters.len() as i128 - 1;
        let first = i128::from(characters[0] == ' ').min(last);
        let usual = (*simplest).max(first);
        let other = if usual < last { usual + 1 } else { first };
        let is_end = place.position + 1 == place.length;
        let is_inside = place.position > 0 && !is_end && !follows_space;
        match self {
            _ if field.order.is_distinct => random.between(first, last),
            Self::Uniform | Self::NearZero => random.between(if is_inside { 0 } else { first }, last),
            Self::Highest => last,
            Self::Rising => Self::Rising.draw(random, place, (first, last)),
            Self::Falling if (place.position + row.number) % 2 == 1 => other,
            Self::Draining if is_end => other,
            // The least characters, which a second string of two distinct ones has too.
            Self::Nested => (first + i128::from(!place.is_in_first_half())).min(last),
            Self::Lowest | Self::Zero | Self::Falling | Self::Draining => usual,
        }
    }

    fn draw(self, random: &mut Random, place: Place, (low, high): Span) -> i128 {
        let (position, length, width) = (place.position as i128, place.length.max(1) as i128, high - low + 1);
        // `width * position / length`, which could overflow if it were written so.
        let step = || width / length * position + width % length * position / length;
        match self {
            Self::Draining if !place.is_in_first_half() => low,
            Self::Uniform | Self::Draining => random.between(low, high),
            Self::Highest => high,
            Self::Lowest | Self::Nested => low,
            Self::Zero => 0.clamp(low, high),
            Self::Rising => low + step(),
            Self::Falling => high - step(),
            Self::NearZero => Style::Small(10).draw(random, low, high),
        }
    }
}

impl Place {
    fn is_in_first_half(self) -> bool {
        self.position < self.length / 2
    }
}
