//! Rules about the values of a list together: `A_1 = 0`, `A_i ≤ B_i`, "the sum of A is odd", "at least one `#`".
//!
//! A spec only tries inputs against most of these. So they are added last, and one by one, while inputs can still be drawn.

use super::claims::{Comparison, Subject};
use super::compare::{ANYWHERE, Scope, counted_from};
use super::formula::{Name, Term};
use super::names::Symbol;
use super::phrases::Quantity;
use super::reader::Reader;
use crate::infer::algebra::{binary, negated, replaced, shifted};
use crate::infer::outline::{Domain, Origin, Outline};
use crate::infer::print::member;
use crate::infer::rules::{Candidate, Rule};
use crate::inputs::{Expr, FieldId, Operator};

impl Outline {
    /// The number of its rows, if it has any, and then its own length. Nothing for a single number or character.
    pub(in crate::infer) fn dimensions(&self, id: FieldId) -> Vec<Expr> {
        let field = &self.fields[id];
        let rows = field.repeat.map(|rows| &self.repeats[rows]).filter(|rows| !rows.is_cases);
        let length = field.range().filter(|_| field.is_text()).map(|length| match &length.high {
            Some(exact) if length.low == length.high => exact.clone(),
            _ => Expr::Name(id),
        });
        let length = field.count.clone().or(length.filter(|length| *length != Expr::Number(1)));
        rows.and_then(|rows| rows.count.high.clone()).into_iter().chain(length).collect()
    }

    /// The same with each list's name standing for its value at `index`. `None` unless the lists are alike in shape.
    fn lifted(&self, expr: &Expr, except: &dyn Fn(FieldId) -> bool) -> Option<Expr> {
        let is_list = |id: FieldId| !self.fields[id].is_text() && !self.is_parameter(id);
        let lifted = replaced(expr, &|operand| match operand {
            Expr::Name(id) if is_list(*id) && !except(*id) => Expr::each(*id),
            other => other.clone(),
        });
        let mut ids = expr.names();
        ids.retain(|id| is_list(*id));
        ids.extend(expr.lists().into_iter().filter(|id| expr.has(&|part| *part == Expr::each(*id))));
        ids.iter().all(|id| self.dimensions(*id) == self.dimensions(ids[0])).then_some(lifted)
    }
}

impl Reader<'_> {
    /// The list that a name like `A_N` is one value of.
    fn list(&self, name: &Name, scope: Scope<'_>) -> Option<&Symbol> {
        let [symbol] = self.names.find(&Name::bare(&name.base), scope.tag)[..] else { return None };
        Some(symbol)
    }

    /// `A_N`, `A_(i+1)` or `S_(X,Y)`.
    pub(super) fn element(&self, name: &Name, scope: Scope<'_>) -> Option<Expr> {
        let &Symbol { id, first, .. } = self.list(name, scope)?;
        let position =
            |subscript: &Term| Some(shifted(counted_from(self.expr(subscript, scope)?, first), 1 - first));
        let position = match (&name.subscripts[..], &self.outline.dimensions(id)[..]) {
            ([place], [_]) => position(place)?,
            ([row, column], [_, width]) if *width != Expr::Name(id) => {
                let (row, column) = (position(row)?, position(column)?);
                (!row.uses_index() && !column.uses_index()).then_some(())?;
                binary(Operator::Add, binary(Operator::Multiply, shifted(row, -1), width.clone()), column)
            }
            _ => return None,
        };
        Some(Expr::At(id, position.into()))
    }

    /// A side of a comparison of characters.
    pub(super) fn character(&self, term: &Term, scope: Scope<'_>) -> Option<Expr> {
        let Term::Name(name) = term else { return code(&term.written()?) };
        let found = self.names.find(name, scope.tag);
        let value = match found.first().map(|symbol| (symbol.id, self.outline.dimensions(symbol.id).len())) {
            Some((id, 0)) => Expr::At(id, Expr::Number(1).into()),
            Some((id, dimensions)) if dimensions == name.subscripts.len() => Expr::each(id),
            Some(_) => return None,
            None => self.element(name, scope)?,
        };
        self.outline.fields[value.lists()[0]].is_text().then_some(value)
    }

    /// One sign before a grid may be a sum over each row, which a spec cannot say.
    pub(super) fn sum(&self, term: &Term, scope: Scope<'_>) -> Option<Expr> {
        let (each, signs) = if let Term::Sum(inner) = term { (&**inner, 2) } else { (term, 1) };
        let each = self.outline.lifted(&self.expr(each, scope)?, &|_| false)?;
        (self.outline.dimensions(*each.lists().first()?).len() == signs).then(|| Expr::Sum(each.into()))
    }

    /// `A_i ≤ B_i`, as a condition on each value of the list that comes last.
    pub(super) fn aligned(&self, condition: &Expr) -> Option<Expr> {
        let fields = &self.outline.fields;
        let last =
            condition.names().into_iter().max().filter(|id| self.outline.dimensions(*id).len() == 1)?;
        let is_beside = |id: FieldId| {
            id == last || fields[id].count.is_none() && fields[id].repeat == fields[last].repeat
        };
        self.outline.lifted(condition, &is_beside).filter(|aligned| aligned != condition)
    }

    /// A condition that holds at every position of its lists.
    pub(super) fn hold_throughout(&mut self, condition: &Expr) -> bool {
        match self.outline.lifted(condition, &|_| false) {
            Some(each) if each.uses_index() => self.count(negated(each), &Quantity::NONE),
            whole => whole.is_some_and(|whole| self.hold_last(Rule::Overall, whole)),
        }
    }

    fn hold_last(&mut self, rule: fn(Expr) -> Rule, condition: Expr) -> bool {
        let is_in = |id: &FieldId| {
            condition.has(&|part| matches!(part, Expr::Name(own) | Expr::At(own, _) if own == id))
        };
        let Some(last) =
            (0..self.outline.fields.len()).rfind(is_in).filter(|_| !condition.lists().is_empty())
        else {
            return false;
        };
        let candidate = [(last, rule(condition))];
        let is_fit = self.fits(&self.outline.with(&candidate, Origin::Statement));
        self.last_rules.extend(candidate.into_iter().filter(|_| is_fit).map(|rule| (self.current, rule)));
        is_fit
    }

    pub(super) fn add_last_rules(&mut self) {
        for (sentence, rule) in std::mem::take(&mut self.last_rules) {
            let outline = self.outline.with(&[rule], Origin::Statement);
            if !(outline.can_be_drawn() && self.keep(outline)) {
                self.unread.insert(sentence);
            }
        }
    }

    fn within(&self, each: Expr, Quantity { low, high }: &Quantity) -> Option<Expr> {
        let count = Expr::Sum(each.into());
        let bound = |bound: &Term| self.expr(bound, ANYWHERE);
        Some(match (low, high) {
            (Some(low), None) => binary(Operator::AtMost, bound(low)?, count),
            (None, Some(high)) if *high != Term::Number(0) => binary(Operator::AtMost, count, bound(high)?),
            _ => binary(Operator::Equal, count, bound(high.as_ref()?)?),
        })
    }

    fn count(&mut self, each: Expr, quantity: &Quantity) -> bool {
        // A spec places a fixed few, also in a large input.
        if let (Expr::Binary(Operator::Equal, sides), Some(Term::Number(count @ 1..))) =
            (&each, &quantity.low)
            && let [Expr::At(id, _), Expr::Number(value)] = &**sides
            && quantity.low == quantity.high
            && self.add(&[self.fixed_count(*id, *value, *count)])
        {
            return true;
        }
        self.within(each, quantity).is_some_and(|condition| self.hold_last(Rule::Overall, condition))
    }

    fn fixed_count(&self, id: FieldId, value: i128, count: i128) -> Candidate {
        let domain = &self.outline.fields[id].domain;
        let character = char::from_u32(value as u32).filter(|_| matches!(domain, Domain::Text(_)));
        let symbol = member(&character.map_or_else(|| value.to_string(), String::from), domain);
        (
            id,
            Rule::Modifier(if count == 1 {
                format!("once {symbol}")
            } else {
                format!("exactly {count} {symbol}")
            }),
        )
    }

    /// "There are at most 10 vertices with `t_i = 2`."
    pub(super) fn count_where(&mut self, comparison: &Comparison, quantity: &Quantity) -> bool {
        let each =
            self.condition(comparison, ANYWHERE).and_then(|each| self.outline.lifted(&each, &|_| false));
        each.is_some_and(|each| self.count(each, quantity))
    }

    /// "S contains at least one `x`." Of rows, that may be said of each or of all, so the stricter is tried first.
    pub(super) fn count_symbols(
        &mut self,
        subject: &Subject,
        symbols: &[String],
        quantity: &Quantity,
    ) -> bool {
        let is_list =
            |outline: &Outline, id: FieldId| !outline.dimensions(id).is_empty() && !outline.is_count(id);
        self.each(subject, &is_list, |reader, id| {
            symbols.iter().all(|symbol| {
                let is_text = reader.outline.fields[id].is_text();
                let value = if is_text { code(symbol) } else { symbol.parse().ok().map(Expr::Number) };
                let Some(each) = value.map(|value| binary(Operator::Equal, Expr::each(id), value)) else {
                    return false;
                };
                let in_each_row = |reader: &mut Self| {
                    reader
                        .within(each.clone(), quantity)
                        .is_some_and(|condition| reader.hold_last(Rule::Holds, condition))
                };
                let has_rows = reader.outline.dimensions(id).len() == 2;
                (has_rows && quantity.high.is_none() && in_each_row(reader))
                    || reader.count(each.clone(), quantity)
                    || (has_rows && quantity.low.is_some() && in_each_row(reader))
            })
        })
    }

    /// "Not all of A are 0." With no symbols, "not all of A are the same".
    pub(super) fn not_only(&mut self, subject: &Subject, symbols: &[String]) -> bool {
        let ids = self.fields_of(subject, &|_, _| true);
        let is_list = |id: &FieldId| !self.outline.dimensions(*id).is_empty();
        let (Some(&first), true) = (ids.first(), ids.len() == 1 || !ids.iter().any(is_list)) else {
            return false;
        };
        let (is_text, is_list) = (self.outline.fields[first].is_text(), is_list(&first));
        let value =
            |symbol: &String| if is_text { code(symbol) } else { symbol.parse().ok().map(Expr::Number) };
        let own = if is_list { Expr::At(first, Expr::Number(1).into()) } else { Expr::Name(first) };
        let Some(mut values) = symbols.iter().map(value).collect::<Option<Vec<_>>>() else { return false };
        values.extend(symbols.is_empty().then_some(own));
        let is_other = |id: &FieldId| {
            let each = if is_list { Expr::each(*id) } else { Expr::Name(*id) };
            let unequal = values.iter().map(|value| binary(Operator::Unequal, each.clone(), value.clone()));
            unequal.reduce(|one, other| binary(Operator::And, one, other))
        };
        let others = &ids[usize::from(symbols.is_empty() && !is_list)..];
        let some = others.iter().filter_map(is_other).reduce(|one, other| binary(Operator::Or, one, other));
        some.is_some_and(|some| match is_list {
            true => self.count(some, &Quantity { low: Some(Term::Number(1)), high: None }),
            false => !is_text && self.add(&[(ids[ids.len() - 1], Rule::Holds(some))]),
        })
    }

    /// "There is at least one query of type 2."
    pub(super) fn count_lines(&mut self, tag: Option<&str>, quantity: &Quantity) -> bool {
        let of_form = self.names.0.iter().find(|symbol| tag.is_some() && symbol.tag.as_deref() == tag);
        let each =
            of_form.map(|symbol| Expr::binary(Operator::Equal, Expr::each(symbol.id), Expr::each(symbol.id)));
        each.is_some_and(|each| self.count(each, quantity))
    }
}

fn code(symbol: &str) -> Option<Expr> {
    Some(Expr::Number(u32::from(symbol.parse::<char>().ok()?).into()))
}
