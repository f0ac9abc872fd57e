//! Takes a formula like `1 ≤ a < b ≤ n` apart into claims.

use super::claims::{Claim, Comparison, Subject};
use super::formula::{Chain, Name, Term};
use super::phrases::Property;
use crate::inputs::Operator;

/// Like `1 ≤ i ≤ N` or `i ≠ j`, which only says where another formula holds. To hold that one everywhere is safe: it
/// leaves out some inputs, and lets in none.
pub fn is_about_indices(chain: &Chain, is_field: &dyn Fn(&Name) -> bool) -> bool {
    let mut terms = chain.sides.iter().flatten();
    let Some(first) = terms.clone().find(|term| !term.is_constant()) else { return true };
    let is_index = |name: &&Name| Term::Name((*name).clone()).as_index().is_some() && !is_field(name);
    first.names().iter().all(is_index)
        && !terms.any(|term| term.name().is_some_and(|name| name.subscripts.contains(first)))
}

pub fn claims(chain: &Chain) -> Vec<Claim> {
    let Chain { mut sides, mut signs } = chain.clone();
    let mut claims = Vec::new();
    if signs.iter().any(|sign| "≥>".contains(*sign)) {
        sides.reverse();
        signs = signs
            .iter()
            .rev()
            .map(|sign| {
                [('≥', '≤'), ('>', '<'), ('≤', '?'), ('<', '?')]
                    .into_iter()
                    .find(|pair| pair.0 == *sign)
                    .map_or(*sign, |pair| pair.1)
            })
            .collect();
    }
    for side in sides.iter_mut().filter(|side| side.len() > 1 && side.contains(&Term::Dots)) {
        *side = side.iter().filter(|term| **term != Term::Dots).map(Term::for_all).collect();
        side.dedup();
    }
    // `A_1 < A_2 < … < A_N` is an order, and then one side.
    if let Some(dots @ 1..) = sides.iter().position(|side| *side == [Term::Dots]) {
        let all = sides[dots - 1][0].for_all();
        let is_part = |place: &usize| *place == dots || sides[*place][0].for_all() == all;
        let start = (0..dots).rev().take_while(is_part).last().unwrap_or(dots);
        let end = (dots..sides.len()).take_while(is_part).last().unwrap_or(dots);
        let rises = "≤<".contains(signs[start]) && chain.signs.iter().all(|sign| !"≥>".contains(*sign));
        claims.push(if rises {
            about(std::slice::from_ref(&all), Property::Sorted { is_strict: signs[start] == '<' })
        } else {
            Claim::Unsayable
        });
        // `0 = A_1 < …` fixes one value, and bounds the rest.
        let fixed = signs.iter().enumerate().filter(|(_, sign)| **sign == '=');
        claims.extend(fixed.filter_map(|(place, _)| pair(&sides[place][0], &['='], &sides[place + 1][0])));
        sides.splice(start..=end, [vec![all]]);
        signs.drain(start..end);
        signs.iter_mut().filter(|sign| **sign == '=').for_each(|sign| *sign = '≤');
    }
    for first in 0..signs.len() {
        for last in first + 1..sides.len() {
            let between = &signs[first..last];
            if between.len() > 1 && !between.iter().all(|sign| "≤<=".contains(*sign)) {
                break;
            }
            for (left, right) in
                sides[first].iter().flat_map(|left| sides[last].iter().map(move |right| (left, right)))
            {
                claims.extend(pair(left, between, right));
            }
        }
    }
    claims
}

fn about(terms: &[Term], property: Property) -> Claim {
    let names = terms.iter().flat_map(Term::names).cloned().collect();
    Claim::About(Subject { names, is_tuple: terms.len() > 1 }, property)
}

fn pair(left: &Term, signs: &[char], right: &Term) -> Option<Claim> {
    let is_implied = signs.len() > 1;
    if let Some(claim) = between_values_of_one_list(left, signs[0], right) {
        return (!is_implied).then_some(claim);
    }
    let gap = signs.iter().filter(|sign| **sign == '<').count() as i128;
    let operator = match (signs, right) {
        (['∈'], Term::Set(members)) => {
            return Some(about(std::slice::from_ref(left), Property::OneOf(members.clone())));
        }
        (['∈' | '?'], _) => return Some(Claim::Unsayable),
        (['≠'], _) => Operator::Unequal,
        _ if signs.iter().all(|sign| *sign == '=') => Operator::Equal,
        _ => Operator::AtMost,
    };
    let (left, right) = match (gap, left.is_constant()) {
        (0, _) => (left.clone(), right.clone()),
        (_, true) => (Term::binary(Operator::Add, left.clone(), Term::Number(gap)), right.clone()),
        (_, false) => (left.clone(), Term::binary(Operator::Subtract, right.clone(), Term::Number(gap))),
    };
    (!(left.is_constant() && right.is_constant())).then_some(Claim::Comparison(Comparison {
        left,
        operator,
        right,
        is_implied,
        is_strict: gap == 1,
        condition: None,
    }))
}

/// `A_i ≠ A_j`, `A_i < A_(i+1)`, `A_(i,j) = A_(j,i)`, and the same of pairs.
fn between_values_of_one_list(left: &Term, sign: char, right: &Term) -> Option<Claim> {
    let ([first, ..], [second, ..]) = (&left.names()[..], &right.names()[..]) else {
        let name = left.name().filter(|name| sign == '=' && name.is_on_diagonal())?;
        return Some(about(&[Term::Name(name.clone())], Property::Diagonal(right.clone())));
    };
    let indices = |name: &Name| {
        name.subscripts
            .iter()
            .flat_map(Term::names)
            .filter(|name| Term::Name((*name).clone()).as_index().is_some())
            .cloned()
            .collect::<Vec<_>>()
    };
    let (own, other) = (indices(first), indices(second));
    if first.subscripts == second.subscripts || own.is_empty() || other.is_empty() {
        return None;
    }
    if first.base != second.base
        || first
            .without_indices()
            .subscripts
            .first()
            .zip(second.without_indices().subscripts.first())
            .is_some_and(|(one, another)| one.is_constant() && another.is_constant())
    {
        // `(u_i, v_i) ≠ (v_j, u_j)`
        if matches!(&right.names()[..], [_, last] if sign == '≠' && last.base == first.base && own != other)
        {
            return Some(about(&[], Property::Graph("simple")));
        }
        // `A_i ≠ B_j` is about every two rows, and not about one.
        return (own[0] != other[0]).then_some(Claim::Unsayable);
    }
    let step = |from: &Name, to: &Name, operator| {
        from.subscripts.len() == 1
            && to.subscripts == [Term::binary(operator, from.subscripts[0].clone(), Term::Number(1))]
    };
    let is_next = step(first, second, Operator::Add) || step(second, first, Operator::Subtract);
    Some(match (left, sign) {
        (Term::Name(_), '≤' | '<') if is_next && right.name().is_some() => {
            about(&[left.for_all()], Property::Sorted { is_strict: sign == '<' })
        }
        (Term::Name(_), '=') if own.len() == 2 && own.iter().eq(other.iter().rev()) => {
            about(&[left.for_all()], Property::Symmetric)
        }
        (Term::Name(_), '≠') if own != other => about(std::slice::from_ref(left), Property::Distinct),
        (Term::Tuple(terms), '≠') if own != other => about(terms, Property::Distinct),
        (Term::Set(_), '≠') => about(&[], Property::Graph("simple")),
        // Neighbours, as in `A_i ≠ A_(i+1)`.
        _ if own == other && own.len() == 1 => return None,
        _ => Claim::Unsayable,
    })
}
