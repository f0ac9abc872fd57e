//! Turns what a validator ensures into bounds and totals where it can, and into conditions where it cannot.

use super::values::Value;
use super::{Stop, Walked, Walker};
use crate::infer::algebra::{binary, parts};
use crate::infer::outline::{Domain, Ending, Origin};
use crate::infer::rules::Rule;
use crate::inputs::{Expr, FieldId, Operator};

impl Walker {
    /// An `ensure`, which uses up a comment's admission.
    pub(super) fn ensure(&mut self, condition: Value) -> Walked<Value> {
        self.check(condition)?;
        self.origin = Origin::Validator;
        Ok(Value::Unknown)
    }

    fn check(&mut self, condition: Value) -> Walked<()> {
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
            if !part.is_condition() || (part.uses_index() && self.outline.fields[last].repeat != self.repeat)
            {
                continue;
            }
            self.outline.add(last, Rule::Holds(part.clone()), self.origin);
        }
    }

    fn bound_sum(&mut self, term: Expr, repeat: Option<usize>, bound: Expr) {
        if term == Expr::Number(1) {
            let rows = repeat.map(|repeat| &mut self.outline.repeats[repeat]);
            if let Some(rows) = rows.filter(|rows| rows.ending != Ending::Counted) {
                (rows.count.high, rows.count.high_origin) = (Some(bound), self.origin);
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
        fields.into_iter().for_each(|id| self.outline.add(id, Rule::Total(share.clone()), self.origin));
    }
}
