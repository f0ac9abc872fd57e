//! Draws values that must be distinct or in order.

use std::collections::HashSet;

use super::{Drawn, Generator, MAX_ATTEMPTS, Setback};
use crate::inputs::draw::Style;
use crate::inputs::expr::FieldId;
use crate::inputs::syntax::{Field, Order};

/// The values of one array, or of one field down the rows of a repeat.
#[derive(Default)]
pub struct Column {
    /// Drawn all at once when the bounds are steady, and otherwise one by one.
    values: Vec<Vec<i128>>,
    seen: HashSet<Vec<i128>>,
}

impl Generator<'_> {
    /// The value at `position` of `count` that must be distinct or in order.
    pub(super) fn in_column(
        &mut self,
        id: FieldId,
        column: &mut Column,
        position: usize,
        count: usize,
    ) -> Drawn<Vec<i128>> {
        let field = &self.spec.fields[id];
        let is_string = field.is_column && field.length.is_some();
        if is_string || (field.is_steady && !field.is_size && (field.total.is_none() || field.is_text())) {
            if position == 0 || column.values.is_empty() {
                column.values =
                    if is_string { self.strings(id, count)? } else { self.steady_column(id, field, count)? };
            }
            // A row that is drawn again needs another value, which only a new start can give.
            return column.values.get(position).cloned().ok_or(Setback::Stuck(field.at));
        }
        for undone in column.values.drain(position.min(column.values.len())..) {
            column.seen.remove(&undone);
        }
        let least =
            column.values.last().map_or(i128::MIN / 2, |last| last[0] + i128::from(field.order.is_distinct));
        let to_come = (count - position - 1) as i128;
        let (sum, room) = (self.sums[id], self.room);
        for tries in 0..200 {
            let style = if tries == 0 { self.style(id) } else { Style::Uniform };
            let code = vec![self.element(
                id,
                style,
                field.order.is_sorted.then_some((least, to_come)),
                to_come.max(self.row.later),
            )?];
            if !field.order.is_distinct || column.seen.insert(code.clone()) {
                column.values.push(code.clone());
                return Ok(code);
            }
            (self.sums[id], self.room) = (sum, room);
            self.waste += 1;
        }
        Err(Setback::Stuck(field.at))
    }

    fn steady_column(&mut self, id: FieldId, field: &Field, count: usize) -> Drawn<Vec<Vec<i128>>> {
        self.spend(count as i128, field.at)?;
        let (low, high) =
            field.span(&self.values).filter(|(low, high)| low <= high).ok_or(Setback::Stuck(field.at))?;
        let (low, high) =
            self.within_reach(field, (low, high), if field.order.is_distinct { count as i128 } else { 0 });
        let style = self.style(id);
        let mut codes = match field.order.is_distinct {
            true => style.draw_distinct(self.random, low, high, count).ok_or(Setback::Stuck(field.at))?,
            false => (0..count).map(|_| style.draw(self.random, low, high)).collect(),
        };
        if field.order.is_sorted {
            codes.sort_unstable();
        }
        Ok(codes.into_iter().map(|code| vec![code]).collect())
    }

    fn strings(&mut self, id: FieldId, count: usize) -> Drawn<Vec<Vec<i128>>> {
        let (field, outer, row) = (&self.spec.fields[id], self.attempt, self.row);
        let (mut strings, mut seen) = (Vec::new(), HashSet::new());
        while strings.len() < count {
            let (sum, room) = (self.sums[id], self.room);
            self.row.later = row.later - strings.len() as i128;
            let string = self.value(id, Order::default())?;
            if !field.order.is_distinct || seen.insert(string.clone()) {
                strings.push(string);
                self.attempt -= (self.attempt - outer).min(1);
                continue;
            }
            // Short strings run out, so later attempts allow longer ones.
            (self.sums[id], self.room, self.waste) = (sum, room, self.waste + string.len() + 1);
            self.attempt += 2;
            if self.attempt - outer > MAX_ATTEMPTS {
                self.attempt = outer;
                return Err(Setback::Stuck(field.at));
            }
        }
        (self.attempt, self.row) = (outer, row);
        if field.order.is_sorted {
            strings.sort();
        }
        Ok(strings)
    }
}
