//! Integer expressions, with checked arithmetic.

/// Far enough inside 128 bits that the width of any range fits too.
pub const MAX_MAGNITUDE: i128 = 10_i128.pow(36);

/// A field's position in [`super::Spec::fields`].
pub type FieldId = usize;

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Number(i128),
    Name(FieldId),
    Index,
    /// The value of a list at this position, from 1. A list is an array, a string, or a field of rows that have ended.
    At(FieldId, Box<Expr>),
    /// Over each position that its lists have, which is the `Index` within it.
    Sum(Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Gcd,
    Less,
    AtMost,
    Equal,
    Unequal,
    And,
    Or,
}

/// The latest value of each field, and the position in the innermost array or repeat, from 1.
#[derive(Clone, Debug)]
pub struct Values {
    pub fields: Vec<i128>,
    pub index: i128,
    /// By field, all the values so far of those that an expression uses as lists.
    pub lists: Vec<Vec<i128>>,
}

impl Values {
    pub fn new(fields: Vec<i128>, index: i128) -> Self {
        Self { lists: vec![Vec::new(); fields.len()], fields, index }
    }

    pub fn of(&self, fields: &[FieldId]) -> Vec<i128> {
        fields.iter().map(|id| self.fields[*id]).collect()
    }
}

impl Expr {
    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new([left, right]))
    }

    /// The value of a list at the position at hand.
    pub fn each(list: FieldId) -> Self {
        Self::At(list, Self::Index.into())
    }

    /// `None` on overflow, division by zero, or a position outside its list. A condition is 1 or 0.
    pub fn value(&self, values: &Values) -> Option<i128> {
        self.value_at(values, values.index)
    }

    fn value_at(&self, values: &Values, index: i128) -> Option<i128> {
        let (operator, [left, right]) = match self {
            Self::Number(number) => return Some(*number),
            Self::Name(field) => return values.fields.get(*field).copied(),
            Self::Index => return Some(index),
            Self::At(list, position) => {
                let position = usize::try_from(position.value_at(values, index)? - 1).ok()?;
                return values.lists.get(*list)?.get(position).copied();
            }
            Self::Sum(each) => {
                let length =
                    each.lists().into_iter().filter_map(|id| values.lists.get(id)).map(Vec::len).max()?;
                let mut terms = (1..=length as i128).filter_map(|index| each.value_at(values, index));
                return terms.try_fold(0, |sum, term| within_range(sum + term));
            }
            Self::Binary(operator, operands) => (operator, &**operands),
        };
        let left = left.value_at(values, index)?;
        match (operator, left != 0) {
            (Operator::And, false) => return Some(0),
            (Operator::Or, true) => return Some(1),
            _ => {}
        }
        let right = right.value_at(values, index)?;
        let result = match operator {
            Operator::Add => left + right,
            Operator::Subtract => left - right,
            Operator::Multiply => left.checked_mul(right)?,
            Operator::Divide => left.checked_div(right)?,
            Operator::Remainder => left.checked_rem_euclid(right)?,
            Operator::Power => left.checked_pow(right.try_into().ok()?)?,
            Operator::Min => left.min(right),
            Operator::Max => left.max(right),
            Operator::Gcd => gcd(left.abs(), right.abs()),
            Operator::Less => (left < right).into(),
            Operator::AtMost => (left <= right).into(),
            Operator::Equal => (left == right).into(),
            Operator::Unequal => (left != right).into(),
            Operator::And | Operator::Or => (right != 0).into(),
        };
        within_range(result)
    }

    /// Whether the condition is true, and can be computed.
    pub fn holds(&self, values: &Values) -> bool {
        self.value(values).is_some_and(|value| value != 0)
    }

    pub fn is_condition(&self) -> bool {
        use Operator::{And, AtMost, Equal, Less, Or, Unequal};
        matches!(self, Self::Binary(Less | AtMost | Equal | Unequal | And | Or, _))
    }

    pub fn constant(&self) -> Option<i128> {
        self.is_constant().then(|| self.value(&Values::new(Vec::new(), 0)))?
    }

    pub fn is_constant(&self) -> bool {
        !self.has(&|leaf| !matches!(leaf, Self::Number(_)))
    }

    pub fn mentions(&self, field: FieldId) -> bool {
        match self {
            Self::Binary(_, operands) => operands.iter().any(|operand| operand.mentions(field)),
            other => *other == Self::Name(field),
        }
    }

    pub fn uses_index(&self) -> bool {
        matches!(self, Self::Index)
            || (!matches!(self, Self::Sum(_)) && self.parts().iter().any(Self::uses_index))
    }

    /// Whether it changes from row to row of a repeat whose first field is `first`.
    pub fn varies_from(&self, first: FieldId) -> bool {
        self.uses_index()
            || self.has(&|leaf| matches!(leaf, Self::Name(field) | Self::At(field, _) if *field >= first))
    }

    /// The single values that it works with, but not those in a position or a sum.
    pub fn names(&self) -> Vec<FieldId> {
        match self {
            Self::Name(field) => vec![*field],
            Self::Binary(_, operands) => operands.iter().flat_map(Self::names).collect(),
            _ => Vec::new(),
        }
    }

    pub fn lists(&self) -> Vec<FieldId> {
        let own = if let Self::At(list, _) = self { Some(*list) } else { None };
        own.into_iter().chain(self.parts().iter().flat_map(Self::lists)).collect()
    }

    pub fn size(&self) -> usize {
        1 + self.parts().iter().map(Self::size).sum::<usize>()
    }

    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Binary(_, operands) => &**operands,
            Self::At(_, inner) | Self::Sum(inner) => std::slice::from_ref(inner),
            _ => &[],
        }
    }

    /// Whether any part of it that is no operator is wanted.
    pub fn has(&self, is_wanted: &dyn Fn(&Self) -> bool) -> bool {
        (!matches!(self, Self::Binary(..)) && is_wanted(self))
            || self.parts().iter().any(|part| part.has(is_wanted))
    }
}

fn within_range(number: i128) -> Option<i128> {
    (-MAX_MAGNITUDE..=MAX_MAGNITUDE).contains(&number).then_some(number)
}

fn gcd(left: i128, right: i128) -> i128 {
    if right == 0 { left } else { gcd(right, left % right) }
}
