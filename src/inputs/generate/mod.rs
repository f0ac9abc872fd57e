//! Draws an input. Constraints are built directly; only what cannot be, like `require`, is drawn again.

mod column;
mod size;

use column::Column;

use super::MAX_VALUES;
use super::draw::{Random, Style};
use super::expr::{FieldId, Values};
use super::graph;
use super::parse::too_large;
use super::syntax::{Field, Item, Order, Repeat, Shape, Spec, Statement, Until, separate};
use crate::diagnostic::Result;

/// How often one row is drawn again, and how much may be thrown away in all.
const MAX_ATTEMPTS: u32 = 2000;
const MAX_WASTE: usize = MAX_VALUES / 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    Min,
    Max,
    OneHuge,
    ManyTiny,
}

impl Edge {
    pub const ALL: [Self; 4] = [Self::Min, Self::Max, Self::OneHuge, Self::ManyTiny];

    pub fn name(self) -> &'static str {
        match self {
            Self::Min => "min",
            Self::Max => "max",
            Self::OneHuge => "one-huge",
            Self::ManyTiny => "many-tiny",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// Each size is at most this far above its lower bound.
    Size(u64),
    Edge(Edge),
}

/// Each has the place in the spec that caused it.
enum Setback {
    /// The values drawn so far allow no way on.
    Stuck(usize),
    TooLarge(usize),
}

type Drawn<T> = std::result::Result<T, Setback>;

impl Spec {
    /// From now on, generated numbers stay within this of zero, or of the bound that is nearest to zero.
    pub fn keep_numbers_within(&mut self, reach: u64) {
        self.reach = Some(reach.into());
    }

    fn lowest_values(&self) -> Values {
        let mut values = Values { index: 1, ..self.values() };
        for (id, field) in self.fields.iter().enumerate() {
            values.fields[id] = field.span(&values).map_or(0, |(low, _)| field.number(low));
        }
        values
    }

    pub fn generate(&self, random: &mut Random, mut scale: Scale) -> Result<Vec<u8>> {
        loop {
            // Sizes multiply, so a modest one could still make a huge input.
            let room = match scale {
                Scale::Size(size @ 1..) => {
                    (size.saturating_mul(16).saturating_add(4000)).min(MAX_VALUES as u64) as usize
                }
                _ => MAX_VALUES,
            };
            let styles = self.fields.iter().map(|_| Style::any(random)).collect();
            let mut generator = Generator {
                spec: self,
                random,
                scale,
                out: String::new(),
                values: self.values(),
                styles,
                sums: vec![0; self.fields.len()],
                lowest: self.lowest_values(),
                columns: self.fields.iter().map(|_| Column::default()).collect(),
                row: Row { number: 0, count: 1, later: 0, edge: None },
                room,
                waste: 0,
                attempt: 0,
            };
            match (generator.retried(&self.body, None), scale) {
                (Ok(()), _) => return Ok(generator.out.into_bytes()),
                (Err(Setback::TooLarge(_)), Scale::Size(size @ 1..)) | (Err(_), Scale::Size(size @ 16..)) => {
                    scale = Scale::Size(size / 4)
                }
                (Err(Setback::TooLarge(at)), _) => return Err(self.error(at, too_large())),
                (Err(Setback::Stuck(at)), _) => {
                    let error = self.error(at, "no values were found that satisfy this");
                    return Err(error.help(
                        "tighten the ranges before it so that it can hold, or write a generator program",
                    ));
                }
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Row {
    /// From 0.
    number: usize,
    count: usize,
    /// About how many rows of this repeat are still to come in the whole input.
    later: i128,
    edge: Option<([FieldId; 2], graph::Edge)>,
}

struct Generator<'a> {
    spec: &'a Spec,
    random: &'a mut Random,
    scale: Scale,
    out: String,
    values: Values,
    styles: Vec<Style>,
    sums: Vec<i128>,
    /// Each field at its lowest, with the ones before it at theirs.
    lowest: Values,
    columns: Vec<Column>,
    row: Row,
    room: usize,
    waste: usize,
    /// Above 0, styles and edge cases give way to whatever can work.
    attempt: u32,
}

impl Generator<'_> {
    /// Draws the statements, again if need be. They must not start with the closing line.
    fn retried(&mut self, statements: &[Statement], closing: Option<(&str, usize)>) -> Drawn<()> {
        let (length, room, sums, index, row, outer) =
            (self.out.len(), self.room, self.sums.clone(), self.values.index, self.row, self.attempt);
        loop {
            let setback = match (self.block(statements), closing) {
                (Ok(()), Some((line, at))) if self.out[length..].lines().next() == Some(line) => {
                    Setback::Stuck(at)
                }
                (Err(Setback::Stuck(at)), _) => Setback::Stuck(at),
                (result, _) => {
                    self.attempt = outer;
                    return result;
                }
            };
            self.waste += room - self.room + 50;
            if self.attempt - outer == MAX_ATTEMPTS || self.waste > MAX_WASTE + self.out.len() * 200 {
                self.attempt = outer;
                return Err(setback);
            }
            self.out.truncate(length);
            (self.room, self.values.index, self.row) = (room, index, row);
            self.sums.clone_from(&sums);
            self.attempt += 1;
        }
    }

    fn block(&mut self, statements: &[Statement]) -> Drawn<()> {
        statements.iter().try_for_each(|statement| match statement {
            Statement::Line(variants, at) => {
                let variant = self.random.between(0, variants.len() as i128 - 1) as usize;
                variants[variant].iter().try_for_each(|item| self.item(item, *at))?;
                self.out.push('\n');
                Ok(())
            }
            Statement::Repeat(repeat) => self.repeat(repeat),
            Statement::Require { condition, at } => {
                condition.value(&self.values).filter(|holds| *holds != 0).map(drop).ok_or(Setback::Stuck(*at))
            }
        })
    }

    fn item(&mut self, item: &Item, at: usize) -> Drawn<()> {
        match item {
            Item::Field(id) => {
                let (field, codes) = (&self.spec.fields[*id], self.field(*id)?);
                if let [code] = codes[..] {
                    self.values.fields[*id] = field.number(code);
                }
                field.write(&codes, &mut self.out);
            }
            Item::Literal(text) => {
                self.spend(1, at)?;
                if !text.is_empty() {
                    separate(&mut self.out);
                    self.out += text;
                }
            }
        }
        Ok(())
    }

    fn spend(&mut self, count: i128, at: usize) -> Drawn<usize> {
        let count = self.within_room(count, at)?;
        self.room -= count;
        Ok(count)
    }

    fn within_room(&self, count: i128, at: usize) -> Drawn<usize> {
        match count {
            ..0 => Err(Setback::Stuck(at)),
            _ if count > self.room as i128 => Err(Setback::TooLarge(at)),
            _ => Ok(count as usize),
        }
    }

    fn style(&mut self, id: FieldId) -> Style {
        // An edge case stays as near to its bound as it can, for a while.
        let reach = 1 + i128::from(self.attempt / 32);
        let is_early = (1..MAX_ATTEMPTS / 8).contains(&self.attempt) && !self.spec.fields[id].is_text();
        match self.scale {
            Scale::Edge(Edge::Min) if is_early => Style::NearLowest(reach),
            Scale::Edge(Edge::Max) if is_early => Style::NearHighest(reach),
            _ if self.attempt > 0 => {
                if self.attempt % 2 == 1 {
                    Style::Uniform
                } else {
                    Style::any(self.random)
                }
            }
            Scale::Edge(Edge::Min) => Style::Lowest,
            Scale::Edge(Edge::Max) => Style::Highest,
            // A string is a value of its own, so each gets a style.
            _ if self.spec.fields[id].is_text() && self.random.between(0, 1) == 0 => Style::Uniform,
            _ => self.styles[id],
        }
    }

    fn field(&mut self, id: FieldId) -> Drawn<Vec<i128>> {
        let field = &self.spec.fields[id];
        if !field.is_column || field.order == Order::default() {
            return self.value(id, field.order);
        }
        let mut column = std::mem::take(&mut self.columns[id]);
        let drawn = self.in_column(id, &mut column, self.row.number, self.row.count);
        self.columns[id] = column;
        drawn
    }

    /// One scalar, array or string; `order` is among its elements.
    fn value(&mut self, id: FieldId, order: Order) -> Drawn<Vec<i128>> {
        let field = &self.spec.fields[id];
        let (mut style, outer_index) = (self.style(id), self.values.index);
        let Some(length) = &field.length else {
            return Ok(vec![self.element(id, style, None, self.row.later)?]);
        };
        let (least, mut most) = length.value(&self.values).ok_or(Setback::Stuck(field.at))?;
        if field.is_text() {
            most = self.within_total(id, most, least, self.row.later)?;
            most = most.min(self.fair_share(id).max(least));
        }
        let length = self.size((least, most), false, field.at)?;
        let length = self.within_room(length, field.at)?;
        self.sums[id] += if field.is_text() { length as i128 } else { 0 };
        let (mut codes, mut column) = (Vec::with_capacity(length), Column::default());
        if self.row.count > 1
            && !matches!(style, Style::Lowest | Style::Highest)
            && self.random.between(0, 3) == 0
        {
            style = Style::any(self.random);
        }
        for position in 0..length {
            self.values.index = position as i128 + 1;
            codes.push(if order == Order::default() {
                self.element(
                    id,
                    style,
                    None,
                    ((length - position - 1) as i128).saturating_add(self.row.later),
                )?
            } else {
                self.in_column(id, &mut column, position, length)?[0]
            });
        }
        self.values.index = outer_index;
        Ok(codes)
    }

    /// One code. `after` is the least that the column allows, with how many values are still to come in it.
    fn element(
        &mut self,
        id: FieldId,
        style: Style,
        after: Option<(i128, i128)>,
        later: i128,
    ) -> Drawn<i128> {
        let field = &self.spec.fields[id];
        let stuck = || Setback::Stuck(field.at);
        self.spend(1, field.at)?;
        let (mut low, mut high) = field.span(&self.values).ok_or_else(stuck)?;
        if let Some((ends, edge)) = self.row.edge.filter(|(ends, _)| ends.contains(&id)) {
            let end = edge[usize::from(ends[1] == id)];
            return (low..=high).contains(&end).then_some(end).ok_or_else(stuck);
        }
        if let Some((least, to_come)) = after {
            low = low.max(least);
            high = high.min(low + (high - low).max(0) / (to_come + 1));
        }
        (low, high) = self.within_reach(
            field,
            (low, high),
            if field.order.is_distinct { self.row.count as i128 + later } else { 0 },
        );
        let has_total = field.total.is_some() && !field.is_text();
        if has_total && low <= high {
            high = self.within_total(id, high, field.number(low), later)?;
        }
        high = high.min(field.cap.filter(|_| field.bounds().is_some()).unwrap_or(high));
        let code = match () {
            () if low > high => return Err(stuck()),
            () if field.is_size => {
                let high = self.within_conditions(id, low, high);
                self.size((low, high), field.counts_cases, field.at)?
            }
            () => style.draw(self.random, low, high),
        };
        self.sums[id] = self.sums[id].saturating_add(if has_total { field.number(code) } else { 0 });
        Ok(code)
    }

    fn repeat(&mut self, repeat: &Repeat) -> Drawn<()> {
        let stuck = || Setback::Stuck(repeat.at);
        let inner = &self.spec.fields[repeat.fields.clone()];
        let bounds = repeat.count.value(&self.values).ok_or_else(stuck)?;
        let count = self.size(bounds, inner.iter().any(Field::varies_in_size), repeat.at)?;
        let count = self.within_room(count, repeat.at)?;
        let edges =
            repeat.shape.map(|shape| self.edges(repeat, shape, count).ok_or_else(stuck)).transpose()?;
        repeat.fields.clone().for_each(|id| self.columns[id] = Column::default());
        let closing =
            if let Some(Until::Line(line)) = &repeat.until { Some((line.as_str(), repeat.at)) } else { None };
        let may_be_redrawn = closing.is_some()
            || repeat.body.iter().any(|statement| matches!(statement, Statement::Require { .. }))
            || inner.iter().any(|field| !field.is_steady);
        let (outer, outer_index, room) = (self.row, self.values.index, self.room);
        for number in 0..count {
            let later =
                ((count - number - 1) as i128).saturating_add(outer.later.saturating_mul(count as i128));
            let edge = repeat.shape.zip(edges.as_ref()).map(|(shape, edges)| (shape.ends, edges[number]));
            (self.row, self.values.index) = (Row { number, count, later, edge }, number as i128 + 1);
            let before = self.room;
            if may_be_redrawn {
                self.retried(&repeat.body, closing)?
            } else {
                self.block(&repeat.body)?
            }
            self.spend((before == self.room).into(), repeat.at)?;
            // At the largest size all rows are alike, so the first tells whether they fit.
            let is_typical = number == 0
                && self.scale == Scale::Edge(Edge::Max)
                && inner.iter().all(|field| field.total.is_none() && field.order == Order::default());
            if is_typical && (room - self.room).saturating_mul(count) > room {
                return Err(Setback::TooLarge(repeat.at));
            }
        }
        (self.row, self.values.index) = (outer, outer_index);
        self.out.extend(closing.into_iter().flat_map(|(line, _)| [line, "\n"]));
        Ok(())
    }

    fn edges(&mut self, repeat: &Repeat, shape: Shape, count: usize) -> Option<Vec<graph::Edge>> {
        let vertices = graph::vertices(self.spec, shape, &self.values, count as i128)?;
        let [from, to] = shape.ends.map(|end| self.spec.fields[end].bounds());
        let (from, to) = (from?, to?);
        // Bounds like `v in u+1..n` fix which end is the lower.
        let rises =
            to.low.mentions(shape.ends[0]) || from.high.mentions(shape.ends[1]) || from.high.uses_index();
        let falls = !rises
            && (to.high.mentions(shape.ends[0]) || from.low.mentions(shape.ends[1]) || to.high.uses_index());
        let is_compared = repeat.body.iter().any(|statement| matches!(statement, Statement::Require { condition, .. } if shape.ends.iter().all(|end| condition.mentions(*end))));
        let mut edges = graph::draw(self.random, shape, vertices, count, rises || falls || is_compared)?;
        if falls || (is_compared && !rises && self.attempt % 2 == 1) {
            edges.iter_mut().for_each(|edge| edge.reverse());
        }
        Some(edges)
    }
}
