//! Turns what a validator ensures into bounds and totals where it can, and into conditions where it cannot.

use super::values::{MAX_TERMS, Value};
use super::{Stop, Walked, Walker};
use crate::derive::algebra::{self, binary, parts, shifted, split};
use crate::derive::outline::{Domain, Ending, Range};
use crate::inputs::{Expr, FieldId, Operator};

impl Walker {
    pub(super) fn check(&mut self, condition: Value) -> Walked<()> {
        match condition {
            Value::All(all) => return all.into_iter().try_for_each(|condition| self.check(condition)),
            Value::Number(condition) if !self.exemptions.is_empty() => {
                let exemptions = self.exemptions.iter().cloned();
                let exempt = exemptions.reduce(|left, right| binary(Operator::Or, left, right));
                self.require(match (exempt, condition) {
                    (Some(exempt), Expr::Number(0)) => exempt,
                    (Some(exempt), condition) if !condition.is_constant() => {
                        binary(Operator::Or, exempt, condition)
                    }
                    _ => return Ok(()),
                });
            }
            _ if !self.exemptions.is_empty() => {}
            Value::Number(Expr::Number(0)) if !self.forced.is_empty() => return Err(Stop::Refused),
            Value::Number(condition) => self.require(condition),
            Value::IsOneOf(id, words) if !words.is_empty() && !words.concat().contains('\n') => {
                self.outline.fields[id].domain = Domain::Words(words)
            }
            Value::SumAtMost(term, repeat, bound) => self.bound_sum(term, repeat, bound),
            _ => {}
        }
        Ok(())
    }

    pub(super) fn require(&mut self, condition: Expr) {
        for part in parts(&condition, Operator::And) {
            let Some(last) = part.names().into_iter().max() else { continue };
            // `index` is a row of the current repeat, of which a field outside it knows nothing.
            if !algebra::is_condition(part) || (part.uses_index() && self.origins[last].1 != self.repeat) {
                continue;
            }
            if self.narrow(last, part).is_none() && !self.outline.fields[last].conditions.contains(part) {
                self.outline.fields[last].conditions.push(part.clone());
            }
        }
    }

    /// Puts a comparison into the range of `id`, its last field, if that says the same.
    fn narrow(&mut self, id: FieldId, condition: &Expr) -> Option<()> {
        let Expr::Binary(operator, sides) = condition else { return None };
        if *operator == Operator::Or {
            return self.narrow_to_set(id, condition);
        }
        if sides.iter().all(|side| side.mentions(id)) {
            // As in `a[i] != a[j]`, which is about two values of one field.
            return (sides[0] == sides[1]).then_some(());
        }
        let is_left = sides[0].mentions(id);
        let (own, other) = (&sides[usize::from(!is_left)], &sides[usize::from(is_left)]);
        let (Some(Expr::Name(_)), offset) = split(own) else { return None };
        let is_real = matches!(self.outline.fields[id].domain, Domain::Numbers { decimals: 1.., .. });
        if is_real && !other.is_constant() {
            return None;
        }
        let limit = shifted(other.clone(), -offset - self.fixed_length(id)?);
        let gap = i128::from(*operator == Operator::Less);
        let Range { mut low, mut high } = self.outline.fields[id].range()?.clone();
        match operator {
            Operator::Equal => (low, high) = (Some(limit.clone()), Some(limit)),
            Operator::Unequal if low.as_ref() == Some(&limit) => low = Some(shifted(limit, 1)),
            Operator::Unequal if high.as_ref() == Some(&limit) => high = Some(shifted(limit, -1)),
            Operator::Less | Operator::AtMost if is_left => {
                high = Some(self.tighter(high, shifted(limit.clone(), -gap), Self::least));
                self.leave_room(id, low.clone().map(|low| shifted(low, gap)), Some(limit));
            }
            Operator::Less | Operator::AtMost => {
                low = Some(self.tighter(low, shifted(limit.clone(), gap), Self::most));
                self.leave_room(id, Some(limit), high.clone().map(|high| shifted(high, -gap)));
            }
            _ => return None,
        }
        if matches!(self.outline.fields[id].domain, Domain::Text(_)) {
            low = low
                .map(|low| if low.is_constant() { binary(Operator::Max, low, Expr::Number(0)) } else { low });
        }
        *self.outline.fields[id].range_mut()? = Range { low, high };
        Some(())
    }

    /// After `l < r`, narrows `l` so that `r`, which is `id`, always has a value left.
    fn leave_room(&mut self, id: FieldId, left: Option<Expr>, right: Option<Expr>) {
        let (Some(left), Some(right)) = (left, right) else { return };
        let condition = binary(Operator::AtMost, left, right);
        let Some(earlier) = condition.names().into_iter().max() else { return };
        // A number outside the rows may be too small for any row, and still be right when there are none.
        if earlier < id && self.origins[earlier].1 == self.origins[id].1 && self.depth < super::MAX_DEPTH {
            self.depth += 1;
            self.narrow(earlier, &condition);
            self.depth -= 1;
        }
    }

    /// `x == 1 or x == 5`
    fn narrow_to_set(&mut self, id: FieldId, condition: &Expr) -> Option<()> {
        let member = |part: &Expr| match part {
            Expr::Binary(Operator::Equal, sides) if sides[0] == Expr::Name(id) => {
                Some(sides[1].constant()?.to_string())
            }
            _ => None,
        };
        let words = parts(condition, Operator::Or).into_iter().map(member).collect::<Option<_>>()?;
        let domain = &mut self.outline.fields[id].domain;
        matches!(domain, Domain::Numbers { decimals: 0, .. }).then(|| *domain = Domain::Words(words))
    }

    /// How much of a string comes before its last piece, if that is fixed.
    fn fixed_length(&self, id: FieldId) -> Option<i128> {
        let Domain::Text(pieces) = &self.outline.fields[id].domain else { return Some(0) };
        let fixed =
            |length: &Range| if length.low == length.high { length.low.as_ref()?.constant() } else { None };
        pieces.iter().rev().skip(1).map(|piece| fixed(&piece.length)).sum()
    }

    fn bound_sum(&mut self, term: Expr, repeat: Option<usize>, bound: Expr) {
        if term == Expr::Number(1) {
            let rows = repeat.map(|repeat| &mut self.outline.repeats[repeat]);
            if let Some(rows) = rows.filter(|rows| rows.ending != Ending::Counted) {
                rows.count.high = Some(bound);
            }
            return;
        }
        // A sum of several fields is shared out evenly. Any other is at least bounded in each row.
        let terms = parts(&term, Operator::Add);
        let fields: Vec<FieldId> = terms
            .iter()
            .filter_map(|term| if let Expr::Name(id) = term { Some(*id) } else { None })
            .collect();
        if fields.len() < terms.len() {
            return self.require(binary(Operator::AtMost, term, bound));
        }
        let share = if fields.len() == 1 {
            bound
        } else {
            binary(Operator::Divide, bound, Expr::Number(fields.len() as i128))
        };
        fields.into_iter().for_each(|id| self.outline.fields[id].total = Some(share.clone()));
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
            Some(Expr::Name(id)) => self.outline.fields[*id].range().cloned().unwrap_or_default(),
            _ => Range::default(),
        };
        let is_within = |bound: Option<Expr>, other: Option<&Expr>, slack: &dyn Fn(i128) -> bool| {
            bound.is_some_and(|bound| split(&bound).0 == other && slack(split(&bound).1))
        };
        let extremes = self.outline.extremes(left).zip(self.outline.extremes(right));
        is_within(own_bound(left_part).high, right_part, &|offset| {
            offset.saturating_add(left_offset) <= right_offset
        }) || is_within(own_bound(right_part).low, left_part, &|offset| {
            left_offset <= offset.saturating_add(right_offset)
        }) || extremes.is_some_and(|(left, right)| left.1 <= right.0)
    }

    pub(super) fn least(&self, left: Expr, right: Expr) -> Expr {
        if self.is_at_most(&right, &left) {
            right
        } else if self.is_at_most(&left, &right) || left.size() + right.size() > MAX_TERMS {
            left
        } else {
            binary(Operator::Min, left, right)
        }
    }

    pub(super) fn most(&self, left: Expr, right: Expr) -> Expr {
        if self.is_at_most(&left, &right) {
            right
        } else if self.is_at_most(&right, &left) || left.size() + right.size() > MAX_TERMS {
            left
        } else {
            binary(Operator::Max, left, right)
        }
    }
}
