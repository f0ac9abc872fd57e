//! What follows `as` in a repeat: what its rows are, taken together.

use super::{Parsed, Parser};
use crate::inputs::expr::FieldId;
use crate::inputs::syntax::{Field, Order, Shape};

/// A field's name and its place in the spec. The field itself comes later, in the repeat's body.
type Mention<'a> = (usize, &'a str);

#[derive(Default)]
pub struct Clauses<'a> {
    pub shape: Option<(Shape, [Mention<'a>; 2])>,
    pub keys: Vec<Mention<'a>>,
    pub is_cases: bool,
}

impl<'a> Parser<'a> {
    pub(super) fn clauses(&mut self) -> Parsed<Clauses<'a>> {
        let mut clauses = Clauses::default();
        loop {
            if self.take("cases") {
                clauses.is_cases = true
            } else if clauses.keys.is_empty() && self.take("distinct") {
                clauses.keys = self.keys()?
            } else if clauses.shape.is_none() && self.take("tree") {
                clauses.shape = Some(self.shape(true)?)
            } else if clauses.shape.is_none() && self.take("graph") {
                clauses.shape = Some(self.shape(false)?)
            } else {
                return self.fail("expected `tree`, `graph`, `distinct` or `cases`, each at most once");
            }
            if !self.take(",") {
                return Ok(clauses);
            }
        }
    }

    fn mention(&mut self, after: &str) -> Parsed<Mention<'a>> {
        self.expect(after)?;
        Ok((self.token().at, self.word("the name of a field")?))
    }

    fn keys(&mut self) -> Parsed<Vec<Mention<'a>>> {
        let mut keys = vec![self.mention("(")?];
        while !self.take(")") {
            keys.push(self.mention(",")?);
        }
        Ok(keys)
    }

    fn shape(&mut self, is_tree: bool) -> Parsed<(Shape, [Mention<'a>; 2])> {
        let mut shape = Shape { is_tree, is_connected: is_tree, ..Shape::default() };
        let ends = [self.mention("(")?, self.mention(",")?];
        while !is_tree && self.take(",") {
            if self.take("simple") {
                shape.is_simple = true
            } else if self.take("connected") {
                shape.is_connected = true
            } else if self.take("dag") {
                shape.is_acyclic = true
            } else {
                return self.fail("expected `simple`, `connected` or `dag`");
            }
        }
        self.expect(")")?;
        Ok((shape, ends))
    }

    /// `outer` is how many of the visible fields are from outside the repeat.
    pub(super) fn key(&self, (at, name): Mention<'_>, outer: usize) -> Parsed<FieldId> {
        let is_wanted = |field: &Field| field.name == name && field.is_integer() && field.bounds().is_some();
        let found = self.visible[outer..].iter().find(|id| is_wanted(&self.fields[**id]));
        found.copied().ok_or_else(|| (at, format!("this repeat needs a field like `{name} in 1..n`")))
    }

    fn end(&self, (at, name): Mention<'_>, outer: usize) -> Parsed<FieldId> {
        match self.key((at, name), outer) {
            Ok(id) if self.fields[id].order == Order::default() && self.fields[id].total.is_none() => Ok(id),
            _ => Err((at, format!("this repeat needs a field like `{name} in 1..n`, with no modifiers"))),
        }
    }

    pub(super) fn with_ends(&mut self, shape: Shape, names: [Mention<'_>; 2], outer: usize) -> Parsed<Shape> {
        let ends = [self.end(names[0], outer)?, self.end(names[1], outer)?];
        if ends[0] == ends[1] {
            return Err((names[1].0, "the two ends of an edge need two names".into()));
        }
        let vertex_counts: Vec<FieldId> = ends
            .iter()
            .filter_map(|end| self.fields[*end].bounds())
            .flat_map(|bounds| bounds.high.names())
            .filter(|id| !ends.contains(id))
            .collect();
        vertex_counts.into_iter().for_each(|id| self.note_size(id));
        Ok(Shape { ends, ..shape })
    }
}
