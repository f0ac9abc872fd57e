//! Turns a condition into bounds where it can, since values are drawn within a range but only tried against a
//! `require`.

use super::algebra::{binary, shifted, split};
use super::outline::{Domain, Origin, Outline, Range};
use crate::inputs::{Expr, FieldId, Operator};

/// A larger expression is of no use. A few steps could otherwise double one again and again.
pub const MAX_TERMS: usize = 60;
/// How far back a chain like `a < b < c` is followed.
const MAX_CHAIN: usize = 50;

impl Outline {
    /// Puts a comparison into the range of `id`, its last field, if that says the same.
    pub fn narrow(&mut self, id: FieldId, condition: &Expr, origin: Origin) -> Option<()> {
        let mut next = self.narrow_one(id, condition, origin)?;
        for _ in 0..MAX_CHAIN {
            let Some((earlier, condition)) = next else { break };
            next = self.narrow_one(earlier, &condition, origin).flatten();
        }
        Some(())
    }

    /// After `l < r`, also gives the condition on `l` that leaves `r` a value.
    fn narrow_one(
        &mut self,
        id: FieldId,
        condition: &Expr,
        origin: Origin,
    ) -> Option<Option<(FieldId, Expr)>> {
        let Expr::Binary(operator, sides) = condition else { return None };
        if sides.iter().all(|side| side.mentions(id)) {
            // As in `a[i] != a[j]`, which is about two values of one field.
            return (sides[0] == sides[1]).then_some(None);
        }
        let is_left = sides[0].mentions(id);
        let (own, other) = (&sides[usize::from(!is_left)], &sides[usize::from(is_left)]);
        let (Some(Expr::Name(_)), offset) = split(own) else { return None };
        let is_real = matches!(self.fields[id].domain, Domain::Numbers { decimals: 1.., .. });
        if is_real && !other.is_constant() {
            return None;
        }
        let limit = shifted(other.clone(), -offset - self.fixed_length(id)?);
        let gap = i128::from(*operator == Operator::Less);
        let Range { mut low, mut high, .. } = self.fields[id].range()?.clone();
        let mut room = None;
        match operator {
            Operator::Equal => (low, high) = (Some(limit.clone()), Some(limit)),
            Operator::Unequal if low.as_ref() == Some(&limit) => low = Some(shifted(limit, 1)),
            Operator::Unequal if high.as_ref() == Some(&limit) => high = Some(shifted(limit, -1)),
            Operator::Less | Operator::AtMost if is_left => {
                high = Some(self.tighter(high, shifted(limit.clone(), -gap), Self::least));
                room = low.clone().map(|low| binary(Operator::AtMost, shifted(low, gap), limit));
            }
            Operator::Less | Operator::AtMost => {
                low = Some(self.tighter(low, shifted(limit.clone(), gap), Self::most));
                room = high.clone().map(|high| binary(Operator::AtMost, limit, shifted(high, -gap)));
            }
            _ => return None,
        }
        if matches!(self.fields[id].domain, Domain::Text(_)) {
            low = low
                .map(|low| if low.is_constant() { binary(Operator::Max, low, Expr::Number(0)) } else { low });
        }
        let range = self.fields[id].range_mut()?;
        if range.low != low {
            (range.low, range.low_origin, range.is_open[0]) = (low, origin, false);
        }
        if range.high != high {
            (range.high, range.high_origin, range.is_open[1]) = (high, origin, false);
        }
        // A number outside the rows may be too small for any row, and still be right when there are none.
        let is_beside =
            |earlier: &FieldId| *earlier < id && self.fields[*earlier].repeat == self.fields[id].repeat;
        Some(room.and_then(|room| Some((room.names().into_iter().max().filter(is_beside)?, room))))
    }

    /// How much of a string comes before its last piece, if that is fixed.
    fn fixed_length(&self, id: FieldId) -> Option<i128> {
        let Domain::Text(pieces) = &self.fields[id].domain else { return Some(0) };
        let fixed =
            |length: &Range| if length.low == length.high { length.low.as_ref()?.constant() } else { None };
        pieces.iter().rev().skip(1).map(|piece| fixed(&piece.length)).sum()
    }

    fn tighter(&self, old: Option<Expr>, new: Expr, pick: fn(&Self, Expr, Expr) -> Expr) -> Expr {
        match old {
            Some(old) => pick(self, old, new),
            None => new,
        }
    }

    fn is_at_most(&self, left: &Expr, right: &Expr) -> bool {
        let ((left_part, left_offset), (right_part, right_offset)) = (split(left), split(right));
        if left_part == right_part {
            return left_offset <= right_offset;
        }
        let own_bound = |part: Option<&Expr>| match part {
            Some(Expr::Name(id)) => self.fields[*id].range().cloned().unwrap_or_default(),
            _ => Range::default(),
        };
        let is_within = |bound: Option<Expr>, other: Option<&Expr>, slack: &dyn Fn(i128) -> bool| {
            bound.is_some_and(|bound| split(&bound).0 == other && slack(split(&bound).1))
        };
        let extremes = self.extremes(left).zip(self.extremes(right));
        is_within(own_bound(left_part).high, right_part, &|offset| {
            offset.saturating_add(left_offset) <= right_offset
        }) || is_within(own_bound(right_part).low, left_part, &|offset| {
            left_offset <= offset.saturating_add(right_offset)
        }) || extremes.is_some_and(|(left, right)| left.1 <= right.0)
    }

    pub fn least(&self, left: Expr, right: Expr) -> Expr {
        if self.is_at_most(&right, &left) {
            right
        } else if self.is_at_most(&left, &right) || left.size() + right.size() > MAX_TERMS {
            left
        } else {
            binary(Operator::Min, left, right)
        }
    }

    pub fn most(&self, left: Expr, right: Expr) -> Expr {
        if self.is_at_most(&left, &right) {
            right
        } else if self.is_at_most(&right, &left) || left.size() + right.size() > MAX_TERMS {
            left
        } else {
            binary(Operator::Max, left, right)
        }
    }
}
