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
}

impl Values {
    pub fn of(&self, fields: &[FieldId]) -> Vec<i128> {
        fields.iter().map(|id| self.fields[*id]).collect()
    }
}

impl Expr {
    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new([left, right]))
    }

    /// `None` on overflow or division by zero. A condition is 1 or 0.
    pub fn value(&self, values: &Values) -> Option<i128> {
        let (operator, [left, right]) = match self {
            Self::Number(number) => return Some(*number),
            Self::Name(field) => return values.fields.get(*field).copied(),
            Self::Index => return Some(values.index),
            Self::Binary(operator, operands) => (operator, &**operands),
        };
        let left = left.value(values)?;
        match (operator, left != 0) {
            (Operator::And, false) => return Some(0),
            (Operator::Or, true) => return Some(1),
            _ => {}
        }
        let right = right.value(values)?;
        let result = match operator {
            Operator::Add => left + right,
            Operator::Subtract => left - right,
            Operator::Multiply => left.checked_mul(right)?,
            Operator::Divide => left.checked_div(right)?,
            Operator::Remainder => left.checked_rem_euclid(right)?,
            Operator::Power => left.checked_pow(right.try_into().ok()?)?,
            Operator::Min => left.min(right),
            Operator::Max => left.max(right),
            Operator::Less => (left < right).into(),
            Operator::AtMost => (left <= right).into(),
            Operator::Equal => (left == right).into(),
            Operator::Unequal => (left != right).into(),
            Operator::And | Operator::Or => (right != 0).into(),
        };
        (-MAX_MAGNITUDE..=MAX_MAGNITUDE).contains(&result).then_some(result)
    }

    /// Whether the condition is true, and can be computed.
    pub fn holds(&self, values: &Values) -> bool {
        self.value(values).is_some_and(|value| value != 0)
    }

    pub fn constant(&self) -> Option<i128> {
        self.is_constant().then(|| self.value(&Values { fields: Vec::new(), index: 0 }))?
    }

    pub fn is_constant(&self) -> bool {
        !self.has(&|leaf| !matches!(leaf, Self::Number(_)))
    }

    pub fn mentions(&self, field: FieldId) -> bool {
        self.has(&|leaf| *leaf == Self::Name(field))
    }

    pub fn uses_index(&self) -> bool {
        self.has(&|leaf| *leaf == Self::Index)
    }

    /// Whether it changes from row to row of a repeat whose first field is `first`.
    pub fn varies_from(&self, first: FieldId) -> bool {
        self.uses_index() || self.has(&|leaf| matches!(leaf, Self::Name(field) if *field >= first))
    }

    pub fn names(&self) -> Vec<FieldId> {
        match self {
            Self::Name(field) => vec![*field],
            Self::Binary(_, operands) => operands.iter().flat_map(Self::names).collect(),
            Self::Number(_) | Self::Index => Vec::new(),
        }
    }

    pub fn size(&self) -> usize {
        if let Self::Binary(_, operands) = self { 1 + operands[0].size() + operands[1].size() } else { 1 }
    }

    fn has(&self, is_wanted: &dyn Fn(&Self) -> bool) -> bool {
        match self {
            Self::Binary(_, operands) => operands.iter().any(|operand| operand.has(is_wanted)),
            leaf => is_wanted(leaf),
        }
    }
}
