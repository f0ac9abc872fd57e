//! Puts a statement's comparisons into an outline: as bounds where it can, and else as conditions.

use super::claims::Comparison;
use super::formula::Term;
use super::reader::Reader;
use crate::infer::algebra::{binary, negated, parts, replaced, shifted, split};
use crate::infer::outline::{Domain, Origin, Piece, Range};
use crate::infer::rules::Rule;
use crate::inputs::{Expr, FieldId, Operator};
use crate::statement::Powers;

/// Where names are looked up.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    /// The form of a line.
    pub tag: Option<&'a str>,
    /// Which of its fields a name means, if it has several.
    pub choice: usize,
}

pub const ANYWHERE: Scope<'static> = Scope { tag: None, choice: 0 };

/// The most fields that one name is taken to stand for.
const MAX_CHOICES: usize = 16;

impl Reader<'_> {
    /// False if the outline may now allow an input that breaks it.
    pub(super) fn compare(&mut self, comparison: &Comparison, tag: Option<&str>) -> bool {
        if self.as_digits(comparison) || self.bound_digits(comparison) || self.bound_real(comparison) {
            return true;
        }
        let mut tags: Vec<Option<String>> =
            self.names.0.iter().map(|symbol| symbol.tag.clone()).filter(Option::is_some).collect();
        tags.dedup();
        if tags.iter().any(|known| known.as_deref() == tag) || tags.is_empty() {
            tags = vec![tag.map(str::to_owned)];
        }
        // A total also brings drawn values near to a sum that they must equal.
        if let (Term::Sum(each), Operator::AtMost | Operator::Equal) = (&comparison.left, comparison.operator)
            && let Some((each, total)) =
                self.expr(each, Scope { tag, choice: 0 }).zip(self.expr(&comparison.right, ANYWHERE))
            && self.limit_sum(each, total)
            && comparison.operator == Operator::AtMost
        {
            return true;
        }
        let (mut tried, mut is_kept) = (Vec::new(), true);
        for scope in
            tags.iter().flat_map(|tag| (0..MAX_CHOICES).map(|choice| Scope { tag: tag.as_deref(), choice }))
        {
            let Some(condition) =
                self.condition(comparison, scope).filter(|condition| !tried.contains(condition))
            else {
                continue;
            };
            let premise = comparison.condition.as_ref().and_then(|premise| self.condition(premise, scope));
            let widened = premise.as_ref().and_then(|premise| with_exception(&condition, premise));
            let when = premise.map(|premise| binary(Operator::Or, negated(premise), condition.clone()));
            is_kept &= match when {
                Some(when) if widened.as_ref().is_some_and(|widened| self.hold(widened, true)) => {
                    widened == Some(condition.clone()) || self.hold_anyhow(&when)
                }
                // To hold a bound everywhere is safe, and gives a range to draw from where there is none yet.
                Some(when)
                    if comparison.operator == Operator::AtMost
                        && (comparison.is_implied || !self.is_of_bounded(&condition)) =>
                {
                    self.hold(&condition, true) || self.hold_anyhow(&when)
                }
                Some(when) => self.hold_anyhow(&when),
                None if comparison.is_implied && self.has_such_bound(&condition) => true,
                None if comparison.is_implied => self.hold(&condition, true),
                None => self.hold_anyhow(&condition),
            };
            tried.push(condition);
        }
        let is_trivial = matches!((&comparison.left, &comparison.right), (Term::Number(..=1), Term::Sum(_)));
        comparison.is_implied || is_trivial || (is_kept && !tried.is_empty())
    }

    /// Whether it names only single values that have their bounds.
    fn is_of_bounded(&self, condition: &Expr) -> bool {
        let is_bounded =
            |id: FieldId| self.outline.is_parameter(id) && self.outline.fields[id].has_stated_bound();
        condition.names().into_iter().all(is_bounded)
    }

    /// `1 ≤ u < v ≤ N` does not raise the least N, since there may be no such pair at all.
    fn has_such_bound(&self, condition: &Expr) -> bool {
        let Expr::Binary(_, sides) = condition else { return false };
        let range = |side: &Expr| self.outline.fields[*side.names().first()?].range();
        match (sides[0].is_constant(), sides[1].is_constant()) {
            (true, _) => range(&sides[1]).is_some_and(|range| range.low_origin == Origin::Statement),
            (_, true) => range(&sides[0])
                .is_some_and(|range| range.high_origin == Origin::Statement && !range.is_tied()),
            _ => false,
        }
    }

    pub(super) fn condition(
        &self,
        Comparison { left, operator, right, .. }: &Comparison,
        scope: Scope<'_>,
    ) -> Option<Expr> {
        if let (Term::Tuple(left), Operator::Unequal, Term::Tuple(right)) = (left, operator, right) {
            let differ = left.iter().zip(right).map(|(left, right)| {
                Some(binary(Operator::Unequal, self.expr(left, scope)?, self.expr(right, scope)?))
            });
            return differ.reduce(|one, another| Some(binary(Operator::Or, one?, another?)))?;
        }
        let Some((mut left, right)) = self.expr(left, scope).zip(self.expr(right, scope)) else {
            let condition =
                Expr::binary(*operator, self.character(left, scope)?, self.character(right, scope)?);
            return (!condition.is_constant()).then_some(condition);
        };
        // A spec's division rounds down, which would let in one value too many below `N/2 ≤ M`.
        if let Expr::Binary(Operator::Divide, sides) = &left
            && let Expr::Number(divisor) = sides[1]
        {
            left = binary(Operator::Divide, shifted(sides[0].clone(), divisor - 1), Expr::Number(divisor));
        }
        let condition = Expr::binary(*operator, left, right);
        let last = condition.names().into_iter().chain(condition.lists()).max()?;
        let first = self.names.0.iter().find(|symbol| symbol.id == last).map_or(1, |symbol| symbol.first);
        Some(counted_from(condition, first))
    }

    pub(super) fn expr(&self, term: &Term, scope: Scope<'_>) -> Option<Expr> {
        let field = |term: &Term| match term {
            Term::Field(id) => Some(*id),
            _ => {
                let found = self.names.find(term.name()?, scope.tag);
                Some(found.get(scope.choice).or(found.last())?.id)
            }
        };
        match term {
            Term::Number(number) => Some(Expr::Number(self.unflattened(*number))),
            Term::Binary(operator, sides) => {
                Some(binary(*operator, self.expr(&sides[0], scope)?, self.expr(&sides[1], scope)?))
            }
            Term::Quoted(text) => text.parse::<i64>().ok().map(|number| Expr::Number(number.into())),
            Term::Sum(each) => self.sum(each, scope),
            Term::Bars(inner) => match field(inner).filter(|id| self.outline.fields[*id].is_text()) {
                Some(id) => Some(Expr::Name(id)),
                None => self.expr(inner, scope).map(|value| {
                    binary(Operator::Max, value.clone(), binary(Operator::Subtract, Expr::Number(0), value))
                }),
            },
            _ => match field(term) {
                Some(id) => (!self.outline.fields[id].is_text()).then_some(Expr::Name(id)),
                None if term.as_index() == Some("i") => Some(Expr::Index),
                None => match self.names.as_product(term.name()?) {
                    Some(product) => self.expr(&product, scope),
                    None => self
                        .element(term.name()?, scope)
                        .filter(|value| !self.outline.fields[value.lists()[0]].is_text()),
                },
            },
        }
    }

    /// In a copy, `105` is 10^5 and `231` is 2^31. `230` may be itself, even where other powers have been lost.
    fn unflattened(&self, number: i128) -> i128 {
        let (base, is_likely) = match number.abs() {
            102..=109 | 1010..=1018 => (10_i128, true),
            231 | 232 | 261..=264 => (2, true),
            220 | 230 | 260 => (2, false),
            _ => return number,
        };
        let is_power = match self.powers {
            Powers::Kept => false,
            Powers::Flat if is_likely => true,
            _ => !self.is_cautious,
        };
        if is_power { number.signum() * base.pow((number.abs() % 100) as u32) } else { number }
    }

    /// In the first way that a spec can say it.
    fn hold_anyhow(&mut self, condition: &Expr) -> bool {
        self.hold(condition, false)
            || self.aligned(condition).is_some_and(|aligned| self.hold(&aligned, false))
            || self.hold_throughout(condition)
    }

    /// With `only_as_bound`, it is not made a condition, which inputs are only tried against.
    fn hold(&mut self, condition: &Expr, only_as_bound: bool) -> bool {
        let Some(id) = condition.names().into_iter().max() else { return false };
        let Expr::Binary(operator, sides) = condition else { return false };
        let [left, right] = (**sides).clone();
        let at_most = |left: &Expr, right: &Expr| Expr::binary(Operator::AtMost, left.clone(), right.clone());
        let (lefts, rights) = (parts(&left, Operator::Max), parts(&right, Operator::Min));
        match operator {
            // Its values are a list, which a validator has accepted.
            _ if matches!(self.outline.fields[id].domain, Domain::Words(_)) && self.has_validator => {
                return true;
            }
            Operator::Equal
                if self.outline.fields[id].is_text() && left == Expr::Name(id) && !right.mentions(id) =>
            {
                return self.add(&[(id, Rule::Within(Range::exactly(right).by(Origin::Statement)))]);
            }
            Operator::Equal if parts(&left, Operator::Remainder).len() == 1 => {
                return self.hold(&at_most(&left, &right), only_as_bound)
                    & self.hold(&at_most(&right, &left), only_as_bound);
            }
            Operator::AtMost if lefts.len() * rights.len() > 1 => {
                let pairs = lefts.iter().flat_map(|left| rights.iter().map(|right| at_most(left, right)));
                return pairs.filter(|pair| !self.hold(pair, only_as_bound)).count() == 0;
            }
            _ => {}
        }
        // Under `N + M ≤ 100` or `H × W ≤ 100`, each is at most 100 too; and so is N under `N ≤ 2M`, with M to come.
        if *operator == Operator::AtMost
            && (split(&left).0.is_some_and(|whole| !matches!(whole, Expr::Name(_))) || right.mentions(id))
        {
            let right = match right.mentions(id) {
                true => self.outline.extremes(&right).map_or(right.clone(), |(_, most)| Expr::Number(most)),
                false => right.clone(),
            };
            for part in
                parts(&left, Operator::Add).into_iter().flat_map(|part| parts(part, Operator::Multiply))
            {
                let is_open = matches!(part, Expr::Name(id) if self.outline.fields[*id].range().is_some_and(|range| range.high.is_none()) && right.names().iter().all(|other| other < id));
                let _ = is_open && self.hold(&at_most(part, &right), true);
            }
        }
        // Sizes that share a budget stay a condition, so that large tests can split it in several ways.
        let shares_budget = self.outline.is_count(id) && right.is_constant() && left.names().len() > 1;
        let alone = if *operator == Operator::AtMost && !shares_budget {
            isolated(id, left, right)
        } else {
            condition.clone()
        };
        let mut outline = self.outline.clone();
        if outline.narrow(id, &alone, Origin::Statement).is_some() {
            // The bound is the statement's now, also where the validator had it already.
            let is_upper = matches!(&alone, Expr::Binary(_, sides) if sides[0].mentions(id));
            if let (Some(range), Operator::AtMost) = (outline.fields[id].range_mut(), operator) {
                *(if is_upper { &mut range.high_origin } else { &mut range.low_origin }) = Origin::Statement;
            }
            return self.keep(outline);
        }
        // A spec has conditions only on single values, so a list becomes rows within its line.
        outline.spread(id);
        !only_as_bound && self.keep(outline.with(&[(id, Rule::Holds(condition.clone()))], Origin::Statement))
    }

    fn limit_sum(&mut self, each: Expr, total: Expr) -> bool {
        if let Expr::Name(id) = each {
            return self.add(&[(id, Rule::Total(total))]);
        }
        // A spec cannot add up `n × m` over the cases, but it can hold each case to its share.
        let cases =
            self.outline.repeats.iter().find(|rows| rows.is_cases).and_then(|rows| rows.count.high.clone());
        cases.is_some_and(|cases| {
            self.hold(&Expr::binary(Operator::AtMost, binary(Operator::Multiply, cases, each), total), false)
        })
    }

    /// `0 < p` on a real number, which may still be less than 1.
    fn bound_real(&mut self, comparison: &Comparison) -> bool {
        let Some(Expr::Binary(_, sides)) =
            self.condition(comparison, ANYWHERE).filter(|_| comparison.is_strict)
        else {
            return false;
        };
        let (id, is_upper, bound) = match *sides {
            [Expr::Number(low), Expr::Name(id)] => (id, false, low - 1),
            [Expr::Name(id), Expr::Number(high)] => (id, true, high + 1),
            _ => return false,
        };
        let rule = if is_upper {
            Rule::at_most(Expr::Name(id), Expr::Number(bound))
        } else {
            Rule::at_least(id, bound)
        };
        let mut outline = self.outline.with(&[(id, rule)], Origin::Statement);
        let Domain::Numbers { range, decimals: 1.. } = &mut outline.fields[id].domain else { return false };
        let own = if is_upper { &range.high } else { &range.low };
        range.is_open[usize::from(is_upper)] |= *own == Some(Expr::Number(bound));
        self.keep(outline)
    }

    /// `0 ≤ a_i ≤ 1` on the characters of a string, or `1 ≤ X` on a number that is written as one.
    fn bound_digits(&mut self, comparison: &Comparison) -> bool {
        let is_upper = comparison.right.is_constant();
        let (own, other) = if is_upper {
            (&comparison.left, &comparison.right)
        } else {
            (&comparison.right, &comparison.left)
        };
        let found = own.name().map(|name| self.names.find(name, None)).unwrap_or_default();
        let ([symbol], Some(bound @ 0..=9), Operator::AtMost) =
            (&found[..], self.names.count(other).and_then(|bound| bound.constant()), comparison.operator)
        else {
            return false;
        };
        let field = &self.outline.fields[symbol.id];
        if !field.is_text() || own.name().is_some_and(|name| name.subscripts.is_empty()) {
            return field.is_text() && !is_upper && bound <= 1;
        }
        let digits = self
            .alphabets
            .entry(symbol.id)
            .or_insert_with(|| (0..=9).map(|digit| digit.to_string()).collect());
        digits
            .retain(|digit| if is_upper { *digit <= bound.to_string() } else { *digit >= bound.to_string() });
        true
    }

    /// A number up to 10^100 is a string of digits.
    fn as_digits(&mut self, comparison: &Comparison) -> bool {
        let power = match &comparison.right {
            Term::Binary(Operator::Subtract, sides) => &sides[0],
            other => other,
        };
        let Term::Binary(Operator::Power, sides) = power else { return false };
        let ([Term::Number(10), length], Some(name)) = (&**sides, comparison.left.name()) else {
            return false;
        };
        let Some(length @ 37..) = self.names.count(length).and_then(|length| length.constant()) else {
            return false;
        };
        let mut outline = self.outline.clone();
        for symbol in self.names.find(name, None) {
            let piece = |first: char, low, high| Piece {
                characters: Some((first..='9').collect()),
                length: Range::new(Some(Expr::Number(low)), Some(Expr::Number(high))).by(Origin::Statement),
            };
            let field = &mut outline.fields[symbol.id];
            (field.domain, field.rules) =
                (Domain::Text(vec![piece('1', 1, 1), piece('0', 0, length - 1)]), Vec::new());
        }
        self.keep(outline)
    }
}

/// For `x = -1 or 1 ≤ x`: the bound that takes in the exception too.
fn with_exception(bound: &Expr, premise: &Expr) -> Option<Expr> {
    let (Expr::Binary(Operator::AtMost, sides), Expr::Binary(Operator::Unequal, unequal)) = (bound, premise)
    else {
        return None;
    };
    let [own, exception] = (**unequal).clone();
    let [left, right] = match (**sides).clone() {
        [low, high] if high == own => [binary(Operator::Min, low, exception), high],
        [low, high] if low == own && high.is_constant() => [low, binary(Operator::Max, high, exception)],
        _ => return None,
    };
    Some(Expr::binary(Operator::AtMost, left, right))
}

/// `left <= right` with the field alone on its side, as far as adding and taking away can get it there.
fn isolated(id: FieldId, left: Expr, right: Expr) -> Expr {
    let is_upper = left.mentions(id);
    let (own, other) = if is_upper { (&left, &right) } else { (&right, &left) };
    let ordered = |own: &Expr, other: Expr, is_upper: bool| {
        if is_upper { isolated(id, own.clone(), other) } else { isolated(id, other, own.clone()) }
    };
    match own {
        Expr::Binary(operator @ (Operator::Add | Operator::Subtract), sides)
            if !other.mentions(id) && sides[0].mentions(id) != sides[1].mentions(id) =>
        {
            match (operator, sides[0].mentions(id)) {
                (Operator::Add, is_first) => ordered(
                    &sides[usize::from(!is_first)],
                    binary(Operator::Subtract, other.clone(), sides[usize::from(is_first)].clone()),
                    is_upper,
                ),
                (_, true) => {
                    ordered(&sides[0], binary(Operator::Add, other.clone(), sides[1].clone()), is_upper)
                }
                (_, false) => {
                    ordered(&sides[1], binary(Operator::Subtract, sides[0].clone(), other.clone()), !is_upper)
                }
            }
        }
        _ => Expr::binary(Operator::AtMost, left, right),
    }
}

/// A spec's `index` counts from 1, and the statement's `i` from `first`.
pub fn counted_from(expr: Expr, first: i128) -> Expr {
    replaced(&expr, &|operand| {
        if *operand == Expr::Index { shifted(Expr::Index, first - 1) } else { operand.clone() }
    })
}
