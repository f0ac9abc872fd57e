//! Expressions and conditions.

use super::{Parsed, Parser};
use crate::inputs::expr::{Expr, FieldId, Operator};
use crate::inputs::lexer::Kind;
use crate::inputs::syntax::{Domain, Field};
use crate::model::text;

const MAX_DEPTH: usize = 32;

impl Parser<'_> {
    pub(super) fn condition(&mut self) -> Parsed<Expr> {
        let at = self.token().at;
        Some(self.either()?)
            .filter(Expr::is_condition)
            .ok_or((at, "expected a comparison, like `l <= r`".into()))
    }

    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        let at = self.token().at;
        let sum = self.sum()?;
        match (sum.is_constant(), sum.constant()) {
            (true, None) => Err((at, "this divides by zero, or goes past 1e36".into())),
            (_, constant) => Ok(constant.map_or(sum, Expr::Number)),
        }
    }

    fn chain(
        &mut self,
        operators: &[(&str, Operator)],
        operand: fn(&mut Self) -> Parsed<Expr>,
    ) -> Parsed<Expr> {
        let mut left = operand(self)?;
        while let Some((_, operator)) = operators.iter().find(|(symbol, _)| self.take(symbol)) {
            left = Expr::binary(*operator, left, operand(self)?);
        }
        Ok(left)
    }

    fn either(&mut self) -> Parsed<Expr> {
        self.chain(&[("or", Operator::Or), ("||", Operator::Or)], |parser| {
            parser.chain(&[("and", Operator::And), ("&&", Operator::And)], Self::comparison)
        })
    }

    /// `a < b <= c` means `a < b and b <= c`.
    fn comparison(&mut self) -> Parsed<Expr> {
        if self.take("not") {
            return Ok(Expr::binary(Operator::Equal, self.deeper(Self::comparison)?, Expr::Number(0)));
        }
        let (mut left, mut all) = (self.sum()?, None);
        while let Some(symbol) =
            ["<=", ">=", "<", ">", "==", "=", "!="].into_iter().find(|symbol| self.take(symbol))
        {
            let right = self.sum()?;
            let link = match symbol {
                "<" => Expr::binary(Operator::Less, left, right.clone()),
                ">" => Expr::binary(Operator::Less, right.clone(), left),
                "<=" => Expr::binary(Operator::AtMost, left, right.clone()),
                ">=" => Expr::binary(Operator::AtMost, right.clone(), left),
                "!=" => Expr::binary(Operator::Unequal, left, right.clone()),
                _ => Expr::binary(Operator::Equal, left, right.clone()),
            };
            // The middle of a chain is copied, so nesting chains would double the size each time.
            if link.size() > 4000 {
                return self.fail("this condition is too complex; split it into several `require` lines");
            }
            all = all
                .into_iter()
                .chain([link])
                .reduce(|so_far, link| Expr::binary(Operator::And, so_far, link));
            left = right;
        }
        Ok(all.unwrap_or(left))
    }

    fn sum(&mut self) -> Parsed<Expr> {
        self.chain(&[("+", Operator::Add), ("-", Operator::Subtract)], |parser| {
            parser.chain(
                &[("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)],
                Self::signed,
            )
        })
    }

    fn signed(&mut self) -> Parsed<Expr> {
        if self.take("-") {
            return Ok(Expr::binary(Operator::Subtract, Expr::Number(0), self.deeper(Self::signed)?));
        }
        let base = self.atom()?;
        Ok(if self.take("^") {
            Expr::binary(Operator::Power, base, self.deeper(Self::signed)?)
        } else {
            base
        })
    }

    fn deeper(&mut self, parse: fn(&mut Self) -> Parsed<Expr>) -> Parsed<Expr> {
        if self.depth == MAX_DEPTH {
            return self.fail(format!("expressions may be nested at most {MAX_DEPTH} deep"));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// What follows `len`.
    fn length_of_string(&mut self) -> Parsed<Expr> {
        self.expect("(")?;
        let (at, name) = (self.token().at, self.word("the name of a string")?);
        self.expect(")")?;
        let is_wanted = |field: &Field| field.name == name && field.is_text() && field.length.is_some();
        let found = self.visible.iter().find(|id| is_wanted(&self.fields[**id]));
        found
            .map(|id| Expr::Name(*id))
            .ok_or((at, format!("`{name}` is not a string that is read before this point")))
    }

    fn is_before(&self, symbol: &'static str) -> bool {
        self.lines[self.line]
            .tokens
            .get(self.position + 1)
            .is_some_and(|next| next.kind == Kind::Symbol(symbol))
    }

    /// What follows `sum` or `count`. To count a list by its name alone is to count all its values.
    fn over_lists(&mut self, at: usize, is_count: bool) -> Parsed<Expr> {
        if self.is_in_sum || self.is_in_array {
            return Err((
                at,
                "`sum` and `count` cannot be within one another, or in an array's bounds".into(),
            ));
        }
        self.expect("(")?;
        let at = self.token().at;
        self.is_in_sum = true;
        let each = self.deeper(Self::either)?;
        self.is_in_sum = false;
        self.expect(")")?;
        match each {
            _ if each.lists().is_empty() => {
                Err((at, "expected a list, as in `count(a == 0)` or `sum(a)`".into()))
            }
            Expr::At(..) if is_count => {
                Ok(Expr::Sum(Expr::binary(Operator::Equal, each.clone(), each).into()))
            }
            _ if is_count && !each.is_condition() => Err((at, "expected a comparison, like `a == 0`".into())),
            _ => Ok(Expr::Sum(each.into())),
        }
    }

    /// `a[i]`; or within a sum, `a` alone.
    fn element(&mut self, id: FieldId) -> Parsed<Expr> {
        let (field, depth) = (&self.fields[id], self.enclosing.iter().filter(|first| **first <= id).count());
        let name = field.name.clone();
        if field.is_integer() && self.visible.contains(&id) {
            return self.fail(format!("`{name}` is a single number here, and no list"));
        }
        if matches!(field.domain, Domain::Numbers { decimals: 1.., .. } | Domain::Words { numbers: None, .. })
        {
            return self.fail(format!(
                "`{name}` has neither whole numbers nor characters, so an expression cannot use it"
            ));
        }
        // It would be gone through again for each row.
        if self.is_in_sum && depth < self.enclosing.len() {
            return self.fail(format!("`{name}` is read outside this repeat, so write the condition there"));
        }
        if *self.listed.entry(id).or_insert(depth) != depth {
            return self.fail(format!(
                "`{name}` is used as a list both within its repeat and after it; keep one of the two"
            ));
        }
        self.fields[id].is_listed = true;
        self.position += 1;
        if !self.take("[") {
            return Ok(Expr::each(id));
        }
        let position = self.deeper(Self::sum)?;
        self.expect("]").map(|()| Expr::At(id, position.into()))
    }

    fn atom(&mut self) -> Parsed<Expr> {
        if self.take("(") {
            let inner = self.deeper(Self::either)?;
            return self.expect(")").map(|()| inner);
        }
        // A field may have the name of a function, unless that is a keyword.
        let (at, is_call) = (self.token().at, self.is_before("("));
        let functions = [("min", Operator::Min), ("max", Operator::Max), ("gcd", Operator::Gcd)];
        if let Some((_, operator)) =
            functions.into_iter().find(|(name, _)| (is_call || *name != "gcd") && self.take(name))
        {
            self.expect("(")?;
            let whole = self.chain(&[(",", operator)], |parser| parser.deeper(Self::sum))?;
            return self.expect(")").map(|()| whole);
        }
        match ["len", "sum", "count"].into_iter().find(|name| is_call && self.take(name)) {
            Some("len") => return self.length_of_string(),
            Some(name) => return self.over_lists(at, name == "count"),
            None => {}
        }
        if let Kind::Word(name) = self.token().kind
            && let Some(id) = self.fields.iter().rposition(|field| field.name == name)
            && (self.is_before("[")
                || self.is_in_sum && !(self.fields[id].is_integer() && self.visible.contains(&id)))
        {
            return self.element(id);
        }
        let atom = match self.token().kind {
            Kind::Number(number) => Expr::Number(number),
            Kind::Text(ref text) if text.chars().count() == 1 => {
                Expr::Number(text.chars().map(|character| i128::from(u32::from(character))).sum())
            }
            Kind::Word("index") if self.enclosing.is_empty() && !self.is_in_array && !self.is_in_sum => {
                return self.fail("`index` has a meaning only in an array or a repeat");
            }
            Kind::Word("index") => Expr::Index,
            Kind::Word(name) => match self.visible.iter().rev().find(|id| self.fields[**id].name == name) {
                Some(id) if self.fields[*id].is_integer() => Expr::Name(*id),
                Some(_) => {
                    return self.fail(format!(
                        "`{name}` is not a single whole number, so an expression cannot use it"
                    ));
                }
                None => {
                    let known = self
                        .visible
                        .iter()
                        .map(|id| &self.fields[*id])
                        .filter(|field| field.is_integer())
                        .map(|field| &field.name);
                    let known = text::listed(known, 10);
                    return self.fail(format!(
                        "unknown name `{name}`; the names read before this point are: {}",
                        if known.is_empty() { "none" } else { &known }
                    ));
                }
            },
            _ => return self.fail("expected a number or a name"),
        };
        self.position += 1;
        Ok(atom)
    }
}
