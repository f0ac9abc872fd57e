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
    codes: Vec<i128>,
    seen: HashSet<i128>,
    /// In place of `codes`, when each row has a string.
    strings: Vec<Vec<i128>>,
    /// Each string that has been written, with its row, if a later field is among them.
    recalled: Vec<(usize, Vec<i128>)>,
}

impl Generator<'_> {
    /// The string of the current row, among strings that must be distinct or in order.
    pub(super) fn string_in_column(&mut self, id: FieldId, column: &mut Column) -> Drawn<Vec<i128>> {
        if self.row.number == 0 || column.strings.is_empty() {
            column.strings = self.strings(id, self.row.count)?;
        }
        column.strings.get(self.row.number).cloned().ok_or(Setback::Stuck(self.spec.fields[id].at))
    }

    /// Keeps a string for the fields that are among its own. A row that is drawn again takes back what it had.
    pub(super) fn remember(&mut self, id: FieldId, codes: &[i128]) {
        let recalled = &mut self.columns[id].recalled;
        recalled.truncate(recalled.partition_point(|(row, _)| *row < self.row.number));
        recalled.push((self.row.number, codes.to_vec()));
    }

    /// One of the strings of the field `source`.
    pub(super) fn recall(&mut self, id: FieldId, source: FieldId) -> Drawn<Vec<i128>> {
        let (field, known) = (&self.spec.fields[id], self.columns[source].recalled.len());
        let stuck = || Setback::Stuck(field.at);
        let pick = if known < if field.order.is_distinct { self.row.count } else { 1 } {
            return Err(stuck());
        } else if field.order.is_distinct {
            if self.row.number == 0 || self.columns[id].codes.is_empty() {
                self.columns[id].codes = self.random.distinct(0, known as i128 - 1, self.row.count);
            }
            self.columns[id].codes[self.row.number]
        } else {
            self.style(id).draw(self.random, 0, known as i128 - 1)
        };
        let codes = self.columns[source].recalled[pick as usize].1.clone();
        let (least, most) =
            field.length.as_ref().and_then(|length| length.value(&self.values)).ok_or_else(stuck)?;
        self.spend(codes.len() as i128, field.at)?;
        (least..=most).contains(&(codes.len() as i128)).then_some(codes).ok_or_else(stuck)
    }

    /// The value at `position` of `count` that must be distinct or in order.
    pub(super) fn in_column(
        &mut self,
        id: FieldId,
        column: &mut Column,
        position: usize,
        count: usize,
    ) -> Drawn<i128> {
        let field = &self.spec.fields[id];
        if field.is_steady && !field.is_size && (field.total.is_none() || field.is_text()) {
            if position == 0 || column.codes.is_empty() {
                column.codes = self.steady_column(id, field, count)?;
            }
            // A row that is drawn again gets the same value. Only drawing the first row again changes it.
            return column.codes.get(position).copied().ok_or(Setback::Stuck(field.at));
        }
        for undone in column.codes.drain(position.min(column.codes.len())..) {
            column.seen.remove(&undone);
        }
        let least =
            column.codes.last().map_or(i128::MIN / 2, |last| last + i128::from(field.order.is_distinct));
        let to_come = (count - position - 1) as i128;
        let (sum, room) = (self.sums[id], self.room);
        for tries in 0..200 {
            let style = if tries == 0 { self.style(id) } else { Style::Uniform };
            let code = self.element(
                id,
                style,
                field.order.is_sorted.then_some((least, to_come)),
                to_come.max(self.row.later),
            )?;
            if !field.order.is_distinct || column.seen.insert(code) {
                column.codes.push(code);
                return Ok(code);
            }
            (self.sums[id], self.room) = (sum, room);
            self.waste += 1;
        }
        Err(Setback::Stuck(field.at))
    }

    fn steady_column(&mut self, id: FieldId, field: &Field, count: usize) -> Drawn<Vec<i128>> {
        self.spend(count as i128, field.at)?;
        let (low, high) =
            field.span(&self.values).filter(|(low, high)| low <= high).ok_or(Setback::Stuck(field.at))?;
        let (low, high) =
            self.within_reach(field, (low, high), if field.order.is_distinct { count as i128 } else { 0 });
        let style = self.style(id);
        let repeated =
            self.large.as_mut().and_then(|large| large.repeated_column(id, field, count, (low, high)));
        let mut codes = match (repeated, field.order.is_distinct) {
            (Some(codes), _) => codes,
            (None, true) => {
                style.draw_distinct(self.random, low, high, count).ok_or(Setback::Stuck(field.at))?
            }
            (None, false) => (0..count).map(|_| style.draw(self.random, low, high)).collect(),
        };
        if field.order.is_sorted {
            codes.sort_unstable();
        } else if let Some(large) = &self.large {
            large.arrange(&mut codes);
        }
        Ok(codes)
    }

    fn strings(&mut self, id: FieldId, count: usize) -> Drawn<Vec<Vec<i128>>> {
        let (field, outer, row) = (&self.spec.fields[id], self.attempt, self.row);
        let (mut strings, mut seen) = (Vec::new(), HashSet::new());
        while strings.len() < count {
            let (sum, room) = (self.sums[id], self.room);
            self.row.later = row.later - strings.len() as i128;
            let string = self.collected(id, Order::default())?;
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
