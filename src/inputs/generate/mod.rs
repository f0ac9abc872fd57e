//! Draws an input. Constraints are built directly; only what cannot be, like `require`, is drawn again.

mod column;
mod large;
mod rows;
mod size;

use column::Column;
pub use large::{CASES, LargeInput, Profile, ROWS, Template, grouped};

use super::MAX_VALUES;
use super::draw::{Random, Style};
use super::expr::{Expr, FieldId, Values};
use super::grid::{Grid, Placement};
use super::parse::too_large;
use super::syntax::{Item, Order, Spec, Statement, end_line, separate};
use crate::diagnostic::Result;
use crate::files::MAX_HELD_BYTES;
pub use crate::model::Edge;
use crate::model::show_bytes;

/// How often one row is drawn again, and how much may be thrown away in all.
const MAX_ATTEMPTS: u32 = 2000;
const MAX_WASTE: usize = MAX_VALUES / 4;
const MAX_BYTES: usize = MAX_HELD_BYTES as usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// Each size is at most this far above its lower bound.
    Size(u64),
    Edge(Edge),
}

const MAX_AIMED_SIZE: i128 = 1000;

/// Where a search wants the values to fall. A seed of `judge gen` is never aimed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// All within this of zero, or of their bound that is nearest to it.
    Least(i128),
    /// At these numbers and next to them, in every field alike, so that values meet. One may be a size too.
    Near([i128; 3]),
}

/// Each has the place in the spec that caused it.
enum Setback {
    /// The values drawn so far allow no way on.
    Stuck(usize),
    TooLarge(usize),
}

type Drawn<T> = std::result::Result<T, Setback>;

impl Spec {
    /// A copy whose generated numbers stay within this of zero, or of the bound that is nearest to zero.
    pub fn within(&self, reach: Option<u64>) -> Result<Self> {
        Ok(Self { reach: reach.map(i128::from), ..Self::parse(&self.source, &self.name)? })
    }

    fn lowest_values(&self) -> Values {
        let mut values = Values { index: 1, ..self.values() };
        for (id, field) in self.fields.iter().enumerate() {
            values.fields[id] = field.span(&values).map_or(0, |(low, _)| field.number(low));
        }
        values
    }

    pub fn generate(&self, random: &mut Random, scale: Scale) -> Result<Vec<u8>> {
        self.aimed(random, scale, None, None)
    }

    /// An aim may choose sizes past the scale, though not past `max_size`.
    pub fn aimed(
        &self,
        random: &mut Random,
        mut scale: Scale,
        mut aim: Option<Aim>,
        max_size: Option<u64>,
    ) -> Result<Vec<u8>> {
        loop {
            // Sizes multiply, so a modest one could still make a huge input.
            let room = match scale {
                Scale::Size(size @ 1..) => {
                    (size.saturating_mul(16).saturating_add(4000)).min(MAX_VALUES as u64) as usize
                }
                _ => MAX_VALUES,
            };
            let mut generator = Generator::new(self, random, scale, room);
            generator.max_aimed_size =
                max_size.map_or(MAX_AIMED_SIZE, |most| MAX_AIMED_SIZE.min(most.into()));
            aim.into_iter().for_each(|aim| generator.take_aim(aim));
            match (generator.retried(|generator| generator.block(&self.body)), scale) {
                (Ok(()), _) => return Ok(self.as_input(generator.out.into_bytes())),
                (Err(_), _) if aim.take().is_some() => {}
                (Err(Setback::TooLarge(_)), Scale::Size(size @ 1..)) | (Err(_), Scale::Size(size @ 16..)) => {
                    scale = Scale::Size(size / 4)
                }
                (Err(Setback::TooLarge(at)), _) => {
                    return Err(self.error(at, format!("{} or {}", too_large(), show_bytes(MAX_HELD_BYTES))));
                }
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
    /// Two fields whose values are settled before the row is drawn: the ends of an edge, or two keys.
    pinned: Option<([FieldId; 2], [i128; 2])>,
}

impl Row {
    fn place(self) -> Place {
        Place { position: self.number, length: self.count }
    }
}

/// Where a value is: in its array or string, or for a single value, among the rows.
#[derive(Clone, Copy, Default)]
struct Place {
    position: usize,
    length: usize,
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
    placements: Vec<Placement>,
    row: Row,
    place: Place,
    /// How many more values the input may have.
    room: usize,
    /// How many values have been drawn and thrown away.
    waste: usize,
    /// How often the current row has been drawn again. Above 0, styles and edge cases give way to whatever works.
    attempt: u32,
    /// For a large test, this has the last word on sizes and values.
    large: Option<large::Plan>,
    /// The lists of a large test keep to its pattern, until that breaks a condition on one.
    keeps_pattern: bool,
    aim: Option<Aim>,
    max_aimed_size: i128,
}

impl<'a> Generator<'a> {
    fn new(spec: &'a Spec, random: &'a mut Random, scale: Scale, room: usize) -> Self {
        Self {
            spec,
            styles: spec.fields.iter().map(|_| Style::any(random)).collect(),
            random,
            scale,
            out: String::new(),
            values: spec.values(),
            sums: vec![0; spec.fields.len()],
            lowest: spec.lowest_values(),
            columns: spec.fields.iter().map(|_| Column::default()).collect(),
            placements: spec.fields.iter().map(|_| Placement::default()).collect(),
            row: Row { number: 0, count: 1, later: 0, pinned: None },
            place: Place::default(),
            room,
            waste: 0,
            attempt: 0,
            large: None,
            keeps_pattern: true,
            aim: None,
            max_aimed_size: 0,
        }
    }

    fn take_aim(&mut self, aim: Aim) {
        self.aim = Some(aim);
        for (style, field) in self.styles.iter_mut().zip(&self.spec.fields) {
            match aim {
                Aim::Least(reach) => *style = Style::Small(reach),
                // A field that keeps its own style now and then gives the others something to meet.
                Aim::Near(marks) if field.bounds().is_some() && self.random.between(0, 4) > 0 => {
                    *style = Style::Near(marks)
                }
                Aim::Near(_) => {}
            }
        }
    }

    /// Calls `draw`, and whenever it gets stuck, undoes what it did and calls it again.
    fn retried(&mut self, mut draw: impl FnMut(&mut Self) -> Drawn<()>) -> Drawn<()> {
        let (length, room, sums, index, row, outer) =
            (self.out.len(), self.room, self.sums.clone(), self.values.index, self.row, self.attempt);
        let listed: Vec<(FieldId, usize)> =
            self.spec.listed.iter().map(|id| (*id, self.values.lists[*id].len())).collect();
        loop {
            let result = draw(self);
            let is_stuck = matches!(result, Err(Setback::Stuck(_)));
            if !is_stuck || !self.may_waste(room - self.room) || self.attempt - outer == MAX_ATTEMPTS {
                self.attempt = outer;
                return result;
            }
            self.out.truncate(length);
            (self.room, self.values.index, self.row) = (room, index, row);
            self.sums.clone_from(&sums);
            listed.iter().for_each(|(id, length)| self.values.lists[*id].truncate(*length));
            self.attempt += 1;
        }
    }

    /// Counts values that are thrown away, and says whether to go on trying.
    fn may_waste(&mut self, values: usize) -> bool {
        if self.large.is_some() {
            // Patience grows with what has been written, so a spec that nothing satisfies is given up quickly.
            self.waste += values + 1;
            return self.waste <= MAX_WASTE.min(20_000 + self.out.len() * 10);
        }
        self.waste += values + 50;
        self.waste <= MAX_WASTE + self.out.len() * 200
    }

    fn require(&mut self, condition: &Expr, at: usize) -> Drawn<()> {
        if condition.holds(&self.values) {
            return Ok(());
        }
        self.keeps_pattern &= condition.lists().is_empty();
        Err(Setback::Stuck(at))
    }

    fn block(&mut self, statements: &[Statement]) -> Drawn<()> {
        statements.iter().try_for_each(|statement| match statement {
            Statement::Line(variants, at) => {
                let last = variants.len() as i128 - 1;
                let variant = match &mut self.large {
                    Some(large) if self.attempt == 0 => large.kind(self.random, *at, self.row, (0, last)),
                    _ => self.random.between(0, last),
                } as usize;
                variants[variant].iter().try_for_each(|item| self.item(item, *at))?;
                end_line(&variants[variant], &mut self.out);
                Ok(())
            }
            Statement::Repeat(repeat) => self.repeat(repeat),
            Statement::Require { condition, at } => self.require(condition, *at),
        })
    }

    fn item(&mut self, item: &Item, at: usize) -> Drawn<()> {
        match item {
            Item::Field(id) => {
                let field = &self.spec.fields[*id];
                if field.length.is_none() {
                    let code = self.scalar(*id)?;
                    self.values.set(*id, field, &[code]);
                    field.write_element(0, code, &mut self.out);
                } else {
                    self.sequence(*id)?;
                }
            }
            Item::Require(condition) => self.require(condition, at)?,
            Item::Continuation => {}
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
            _ if count > self.room as i128 || self.out.len() > MAX_BYTES => Err(Setback::TooLarge(at)),
            _ => Ok(count as usize),
        }
    }

    fn style(&mut self, id: FieldId) -> Style {
        // An edge case stays as near to its bound as it can, for a while.
        let reach = 1 + i128::from(self.attempt / 32);
        let is_early = (1..MAX_ATTEMPTS / 8).contains(&self.attempt) && !self.spec.fields[id].is_text();
        if let Some(large) = &self.large {
            return if self.attempt == 0 { large.style() } else { Style::Uniform };
        }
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
            _ if self.spec.fields[id].is_text() && self.aim.is_none() && self.random.between(0, 1) == 0 => {
                Style::Uniform
            }
            _ => self.styles[id],
        }
    }

    fn scalar(&mut self, id: FieldId) -> Drawn<i128> {
        if self.spec.fields[id].order == Order::default() {
            let style = self.style(id);
            self.place = self.row.place();
            return self.element(id, style, None, self.row.later);
        }
        let mut column = std::mem::take(&mut self.columns[id]);
        let drawn = self.in_column(id, &mut column, self.row.number, self.row.count);
        self.columns[id] = column;
        drawn
    }

    /// Draws and writes an array or a string.
    fn sequence(&mut self, id: FieldId) -> Drawn<()> {
        let field = &self.spec.fields[id];
        let is_ordered = field.order != Order::default();
        if !is_ordered
            && field.grid == Grid::default()
            && field.among.is_none()
            && !field.is_recalled
            && !field.is_listed
        {
            // Writing each element at once spares a copy of what may be millions.
            return self
                .elements(id, field.order, |out, position, code| field.write_element(position, code, out));
        }
        let mut codes = if let Some(source) = field.among {
            self.recall(id, source)?
        } else if is_ordered && field.is_column {
            let mut column = std::mem::take(&mut self.columns[id]);
            let drawn = self.string_in_column(id, &mut column);
            self.columns[id] = column;
            drawn?
        } else {
            self.collected(id, field.order)?
        };
        if field.grid != Grid::default() && !self.large.as_ref().is_some_and(|large| large.keeps(&field.grid))
        {
            let span = field.span(&self.values).ok_or(Setback::Stuck(field.at))?;
            let (placement, row) = (&mut self.placements[id], (self.row.number, self.row.count));
            field
                .grid
                .impose(&mut codes, span, row, placement, self.random)
                .ok_or(Setback::Stuck(field.at))?;
        }
        if field.is_recalled {
            self.remember(id, &codes);
        }
        self.values.set(id, field, &codes);
        field.write(&codes, &mut self.out);
        Ok(())
    }

    fn collected(&mut self, id: FieldId, order: Order) -> Drawn<Vec<i128>> {
        let mut codes = Vec::new();
        self.elements(id, order, |_, _, code| codes.push(code))?;
        Ok(codes)
    }

    /// Draws the elements of an array or a string, with `order` among them. `take` gets the output, and each
    /// position and code.
    fn elements(
        &mut self,
        id: FieldId,
        order: Order,
        mut take: impl FnMut(&mut String, usize, i128),
    ) -> Drawn<()> {
        let (mut style, outer_index) = (self.style(id), self.values.index);
        let length = self.length(id)?;
        if self.row.count > 1
            && self.large.is_none()
            && !matches!(style, Style::Lowest | Style::Highest)
            && self.random.between(0, 3) == 0
        {
            style = Style::any(self.random);
        }
        let mut column = Column::default();
        for position in 0..length {
            self.values.index = position as i128 + 1;
            self.place = Place { position, length };
            let code = if order == Order::default() {
                let later = ((length - position - 1) as i128).saturating_add(self.row.later);
                self.element(id, style, None, later)?
            } else {
                self.in_column(id, &mut column, position, length)?
            };
            let before = self.out.len();
            take(&mut self.out, position, code);
            // Where every element is the same, the second shows how long the whole will be.
            let is_constant =
                position == 1 && order == Order::default() && matches!(style, Style::Highest | Style::Lowest);
            let to_come = if is_constant { (self.out.len() - before) * (length - 2) } else { 0 };
            if self.out.len() + to_come > MAX_BYTES {
                return Err(Setback::TooLarge(self.spec.fields[id].at));
            }
        }
        self.values.index = outer_index;
        Ok(())
    }

    fn length(&mut self, id: FieldId) -> Drawn<usize> {
        let field = &self.spec.fields[id];
        let bounds = field.length.as_ref().and_then(|length| length.value(&self.values));
        let (least, mut most) = bounds.ok_or(Setback::Stuck(field.at))?;
        if field.is_text() {
            most = self.within_total(id, most, least, self.row.later)?;
            most = most.min(self.fair_share(id, self.row.later).max(least));
        }
        let length = self.size((least, most), false, field.at)?;
        let length = self.within_room(length, field.at)?;
        self.sums[id] += if field.is_text() { length as i128 } else { 0 };
        self.values.fields[id] = length as i128;
        Ok(length)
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
        if let Some((ids, codes)) = self.row.pinned
            && ids.contains(&id)
        {
            let code = codes[usize::from(ids[1] == id)];
            return (low..=high).contains(&code).then_some(code).ok_or_else(stuck);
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
            high = high.min(self.fair_share(id, later).max(low));
        }
        if let (Some(cap), Some(_)) = (field.cap, field.bounds()) {
            high = high.min(cap);
        }
        let code = if low > high {
            return Err(stuck());
        } else if field.is_size {
            let high = self.within_conditions(id, low, high).min(self.capacity(id).max(low));
            self.size((low, high), field.counts_cases, field.at)?
        } else if self.large.is_some() {
            self.large_value(id, (low, high))
        } else {
            style.draw(self.random, low, high)
        };
        self.sums[id] = self.sums[id].saturating_add(if has_total { field.number(code) } else { 0 });
        Ok(code)
    }
}
