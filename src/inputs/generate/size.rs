//! Chooses sizes, and keeps them within the conditions and totals that come later.

use super::large::Balance;
use super::{Aim, Drawn, Edge, Generator, Scale, Setback};
use crate::inputs::expr::{Expr, FieldId, Values};
use crate::inputs::syntax::{Domain, Field};

const AIMED_CASES: i128 = 20;

impl Generator<'_> {
    /// `at` is the place in the spec of the field or the repeat that the size is for.
    pub(super) fn size(&mut self, (low, high): (i128, i128), counts_cases: bool, at: usize) -> Drawn<i128> {
        let width = high - low;
        if width < 0 {
            return Err(Setback::Stuck(at));
        }
        if let Some(large) = &mut self.large {
            return Ok(large.size(self.random, at, (low, high), self.attempt));
        }
        // A run costs the same however many cases it has, so an aimed input has many.
        let most = self.max_aimed_size.clamp(low, high);
        match (self.aim, self.attempt) {
            (Some(_), 0) if counts_cases => return Ok((low + AIMED_CASES).min(most)),
            (Some(Aim::Near([mark, ..])), 0)
                if (low..=most).contains(&mark) && self.random.between(0, 2) == 0 =>
            {
                return Ok((mark + self.random.between(-1, 1)).clamp(low, most));
            }
            _ => {}
        }
        let above = match (self.scale, counts_cases) {
            (Scale::Size(size), _) => {
                let size = i128::from(if counts_cases { size.min(10) } else { size });
                let most = width.min(size + self.random.magnitude((1 << (self.attempt / 16).min(20)) - 1));
                // Half of all first attempts are in the top quarter of the range.
                let least = if self.attempt == 0 { self.random.between(0, 1) * most * 3 / 4 } else { 0 };
                self.random.between(least, most)
            }
            (Scale::Edge(Edge::Min), _) | (Scale::Edge(Edge::OneHuge), true) => {
                self.random.between(0, width.min((self.attempt / 4).into()))
            }
            (Scale::Edge(Edge::ManyTiny), false) => {
                self.random.between(0, width.min(2 + i128::from(self.attempt / 4)))
            }
            _ if self.attempt == 0 => width,
            _ if self.attempt < 8 => width - self.random.between(0, width.min(self.attempt.into())),
            _ => self.random.magnitude(width),
        };
        Ok(low + above)
    }

    /// Lowers a size's `high` so that a condition like `n * m <= 1e5` can hold, leaving room for later names.
    pub(super) fn within_conditions(&mut self, id: FieldId, low: i128, high: i128) -> i128 {
        let fields = &self.spec.fields;
        if fields[id].conditions.is_empty() || fields[id].bounds().is_none() {
            return high;
        }
        let later: Vec<FieldId> =
            fields[id].conditions.iter().flat_map(Expr::names).filter(|other| *other > id).collect();
        let mut values = Values::new(self.values.fields.clone(), self.values.index);
        let balance = self.large.as_ref().map_or(Balance::First, |large| large.balance());
        let mut holds = |size: i128| {
            values.fields[id] = size;
            for other in &later {
                let (least, most) = fields[*other].span(&values).unwrap_or_default();
                let code = match balance {
                    Balance::Even if fields[*other].is_size => size.min(most).max(least),
                    Balance::Last if fields[*other].is_size && size > low => most,
                    _ => least,
                };
                values.fields[*other] = fields[*other].number(code);
            }
            fields[id].conditions.iter().all(|condition| condition.holds(&values))
        };
        let (mut allowed, mut refused) = (low, high + 1);
        if self.attempt > 0 || !holds(low) {
            return high;
        }
        while refused - allowed > 1 {
            let middle = if refused > high { high } else { allowed + (refused - allowed) / 2 };
            *(if holds(middle) { &mut allowed } else { &mut refused }) = middle;
        }
        // Taking it all would always leave the later sizes at their least.
        let shares =
            self.scale == Scale::Edge(Edge::OneHuge) && later.iter().any(|other| fields[*other].is_size);
        if shares { low + self.random.magnitude(allowed - low) } else { allowed }
    }

    /// The most that one value may take of its total, with `later` values to come. As a rule it may take all
    /// that they do not need; but distinct strings cannot leave the rest one letter each.
    pub(super) fn fair_share(&self, id: FieldId, later: i128) -> i128 {
        let field = &self.spec.fields[id];
        let must_share = field.is_text() && field.is_column && field.order.is_distinct;
        let shares = must_share || self.large.as_ref().is_some_and(|large| large.balance() == Balance::Even);
        match field.total_bound(&self.values) {
            Some(total) if shares => total.saturating_sub(self.sums[id]) / later.max(0).saturating_add(1),
            _ => i128::MAX,
        }
    }

    /// Narrows a range to the spec's reach, with room for `others` that must differ.
    pub(super) fn within_reach(
        &self,
        field: &Field,
        (low, high): (i128, i128),
        others: i128,
    ) -> (i128, i128) {
        let (Some(reach), Domain::Numbers { decimals, .. }, true) =
            (self.spec.reach, &field.domain, low <= high)
        else {
            return (low, high);
        };
        let (centre, reach) = (0.clamp(low, high), reach.saturating_mul(10_i128.pow(*decimals)).max(others));
        (low.max(centre.saturating_sub(reach)), high.min(centre.saturating_add(reach)))
    }

    /// Lowers `high` so that the field's total holds, with `later` values of `least` still to come.
    pub(super) fn within_total(&self, id: FieldId, high: i128, least: i128, later: i128) -> Drawn<i128> {
        let field = &self.spec.fields[id];
        let bound = field.total_bound(&self.values).ok_or(Setback::Stuck(field.at))?;
        // In `m in n-1..1e5`, a large `n` here says nothing of the rows to come.
        let each = if field.is_steady || field.is_text() || !field.is_column {
            least
        } else {
            least.min(self.lowest.fields[id])
        };
        let left = bound.saturating_sub(self.sums[id]).saturating_sub(each.max(0).saturating_mul(later));
        Ok(match &field.domain {
            Domain::Words { numbers: Some(numbers), .. } => {
                high.min(numbers.partition_point(|number| *number <= left) as i128 - 1)
            }
            _ => high.min(left.max(least - 1)),
        })
    }
}
