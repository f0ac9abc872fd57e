//! Builds a spec's expressions in their simplest form, and writes them.

use super::outline::Field;
use super::print::quoted;
use crate::inputs::{Expr, FieldId, Operator};

pub fn binary(operator: Operator, left: Expr, right: Expr) -> Expr {
    match (operator, &left, &right) {
        (Operator::Add, _, Expr::Number(offset)) => shifted(left, *offset),
        (Operator::Subtract, _, Expr::Number(offset)) => shifted(left, -offset),
        (Operator::Add, Expr::Number(offset), _) => shifted(right, *offset),
        (Operator::Multiply, Expr::Number(1), _) => right,
        (Operator::Multiply, _, Expr::Number(1)) => left,
        _ => {
            let whole = Expr::binary(operator, left, right);
            whole.constant().map_or(whole, Expr::Number)
        }
    }
}

/// An expression as a part that varies, if it has one, plus a number.
pub fn split(expr: &Expr) -> (Option<&Expr>, i128) {
    match expr {
        Expr::Number(number) => (None, *number),
        Expr::Binary(Operator::Add, sides) => match sides[1] {
            Expr::Number(offset) => (Some(&sides[0]), offset),
            _ => (Some(expr), 0),
        },
        _ => (Some(expr), 0),
    }
}

pub fn shifted(expr: Expr, by: i128) -> Expr {
    let (varying, offset) = split(&expr);
    match (varying.cloned(), offset.saturating_add(by).max(-i128::MAX)) {
        (None, sum) => Expr::Number(sum),
        (Some(varying), 0) => varying,
        (Some(varying), sum) => Expr::binary(Operator::Add, varying, Expr::Number(sum)),
    }
}

/// The opposite condition.
pub fn negated(condition: Expr) -> Expr {
    let Expr::Binary(operator, sides) = condition.clone() else {
        return binary(Operator::Equal, condition, Expr::Number(0));
    };
    let [left, right] = *sides;
    match operator {
        Operator::Less => binary(Operator::AtMost, right, left),
        Operator::AtMost => binary(Operator::Less, right, left),
        Operator::Equal => binary(Operator::Unequal, left, right),
        Operator::Unequal => binary(Operator::Equal, left, right),
        Operator::And => binary(Operator::Or, negated(left), negated(right)),
        Operator::Or => binary(Operator::And, negated(left), negated(right)),
        _ => binary(Operator::Equal, condition, Expr::Number(0)),
    }
}

/// The parts of a chain of `operator`, like the conditions that `and` joins.
pub fn parts(expr: &Expr, operator: Operator) -> Vec<&Expr> {
    match expr {
        Expr::Binary(joint, sides) if *joint == operator => {
            sides.iter().flat_map(|side| parts(side, operator)).collect()
        }
        _ => vec![expr],
    }
}

/// The same with each operand replaced.
pub fn replaced(expr: &Expr, replace: &dyn Fn(&Expr) -> Expr) -> Expr {
    match expr {
        Expr::Binary(operator, sides) => {
            binary(*operator, replaced(&sides[0], replace), replaced(&sides[1], replace))
        }
        leaf => replace(leaf),
    }
}

/// The least and the most that it can be, given the same for each field.
pub fn extremes(expr: &Expr, of_field: &dyn Fn(FieldId) -> Option<(i128, i128)>) -> Option<(i128, i128)> {
    match expr {
        Expr::Number(number) => Some((*number, *number)),
        Expr::Name(id) => of_field(*id),
        Expr::Index | Expr::At(..) | Expr::Sum(_) => None,
        Expr::Binary(operator, sides) => {
            let (left, right) = (extremes(&sides[0], of_field)?, extremes(&sides[1], of_field)?);
            let corners = [(left.0, right.0), (left.0, right.1), (left.1, right.0), (left.1, right.1)];
            let at_corner =
                |(left, right)| Expr::binary(*operator, Expr::Number(left), Expr::Number(right)).constant();
            let values: Vec<i128> = corners.into_iter().map(at_corner).collect::<Option<_>>()?;
            match operator {
                Operator::Remainder => Some((0, right.1 - 1)),
                Operator::Gcd => None,
                _ => Some((*values.iter().min()?, *values.iter().max()?)),
            }
        }
    }
}

const COMPARISON: u8 = 3;

/// With how tightly it binds.
fn symbol(operator: Operator) -> (&'static str, u8) {
    match operator {
        Operator::Or => (" or ", 1),
        Operator::And => (" and ", 2),
        Operator::Less => (" < ", COMPARISON),
        Operator::AtMost => (" <= ", COMPARISON),
        Operator::Equal => (" == ", COMPARISON),
        Operator::Unequal => (" != ", COMPARISON),
        Operator::Add => ("+", 4),
        Operator::Subtract => ("-", 4),
        Operator::Multiply => ("*", 5),
        Operator::Divide => ("/", 5),
        Operator::Remainder => ("%", 5),
        Operator::Power => ("^", 6),
        Operator::Min => ("min", 7),
        Operator::Max => ("max", 7),
        Operator::Gcd => ("gcd", 7),
    }
}

pub fn written(expr: &Expr, fields: &[Field]) -> String {
    written_within(expr, fields, false)
}

/// Within a sum, a list's name stands for each of its values.
fn written_within(expr: &Expr, fields: &[Field], is_in_sum: bool) -> String {
    let written = |part: &Expr| written_within(part, fields, is_in_sum);
    let (operator, [left, right]) = match expr {
        Expr::Number(number) => return short(*number),
        Expr::Name(id) if fields[*id].is_text() => return format!("len({})", fields[*id].name),
        Expr::Name(id) => return fields[*id].name.clone(),
        Expr::Index => return "index".into(),
        Expr::At(id, position) if is_in_sum && **position == Expr::Index => return fields[*id].name.clone(),
        Expr::At(id, position) => return format!("{}[{}]", fields[*id].name, written(position)),
        Expr::Sum(each) => {
            let shown = match each.parts() {
                [one, same] if each.is_condition() && one == same => one,
                _ => each,
            };
            let function = if each.is_condition() { "count" } else { "sum" };
            return format!("{function}({})", written_within(shown, fields, true));
        }
        Expr::Binary(operator, sides) => (*operator, &**sides),
    };
    let (symbol, level) = symbol(operator);
    let is_of_text =
        [left, right].iter().any(|side| matches!(side, Expr::At(id, _) if fields[*id].is_text()));
    let side = |side: &Expr, least: u8| match side {
        Expr::Binary(inner, _) if self::symbol(*inner).1 < least => format!("({})", written(side)),
        Expr::Number(..0) if operator == Operator::Power => format!("({})", written(side)),
        Expr::Number(code) if is_of_text => {
            quoted(&String::from_iter(u32::try_from(*code).ok().and_then(char::from_u32)))
        }
        _ => written(side),
    };
    match (operator, right) {
        (Operator::Min | Operator::Max | Operator::Gcd, _) => {
            format!("{symbol}({}, {})", side(left, 4), side(right, 4))
        }
        (Operator::Add, Expr::Number(offset @ ..0)) => format!("{}-{}", side(left, level), short(-offset)),
        _ if level == COMPARISON || operator == Operator::Power => {
            format!("{}{symbol}{}", side(left, level + 1), side(right, level + 1))
        }
        _ => format!("{}{symbol}{}", side(left, level), side(right, level + 1)),
    }
}

/// `2e5` for 200000.
fn short(number: i128) -> String {
    let whole = number.to_string();
    let digits = whole.trim_end_matches('0');
    let zeros = whole.len() - digits.len();
    if zeros >= 4 && digits.trim_start_matches('-').len() == 1 { format!("{digits}e{zeros}") } else { whole }
}
