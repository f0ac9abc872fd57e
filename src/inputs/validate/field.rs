//! Reads one field, and checks its range and its modifiers.

use super::{Column, Reader, parse_number};
use crate::diagnostic::Result;
use crate::inputs::coverage::Bound;
use crate::inputs::expr::FieldId;
use crate::inputs::grid::Grid;
use crate::inputs::syntax::{Domain, Field, Order};
use crate::model::text;

impl Reader<'_> {
    pub(super) fn field(&mut self, id: FieldId) -> Result<Vec<i128>> {
        let field = &self.spec.fields[id];
        let (least, most) = field
            .length
            .as_ref()
            .map_or(Ok((1, 1)), |length| self.computed(length.value(&self.values), field.at))?;
        if most < 0 {
            return self.fail(
                self.offset,
                field.at,
                format!("the length of `{}` comes to {most}", field.name),
            );
        }
        let start = self.offset + usize::from(self.rest().starts_with(' '));
        let codes = match &field.domain {
            Domain::Characters { characters, .. } => self.string(field, characters, (least, most))?,
            _ => self.numbers(field, most)?,
        };
        if field.order != Order::default() {
            let mut own = Column::default();
            let objection = match field.is_column {
                true => self.columns[id].objection(field.order, &codes).map(|objection| (0, objection)),
                false => codes
                    .iter()
                    .enumerate()
                    .find_map(|(position, code)| Some((position, own.objection(field.order, &[*code])?))),
            };
            if let Some((position, objection)) = objection {
                let is_step = |(_, character): &(usize, char)| field.is_text() || *character == ' ';
                let step = position
                    .checked_sub(1)
                    .and_then(|before| self.text[start..].char_indices().filter(is_step).nth(before));
                return self.fail(
                    start + step.map_or(0, |(offset, character)| offset + character.len_utf8()),
                    field.at,
                    format!("`{}` {objection}", field.name),
                );
            }
        }
        if let Some(source) = field.among.filter(|source| !self.columns[*source].recalled.contains(&codes)) {
            let message = format!(
                "`{}` is none of the earlier values of `{}`",
                field.name, self.spec.fields[source].name
            );
            return self.fail(start, field.at, message);
        }
        if field.is_recalled {
            self.columns[id].recalled.insert(codes.clone());
        }
        if field.total.is_some() {
            let added = if field.is_text() {
                codes.len() as i128
            } else {
                codes.iter().fold(0_i128, |sum, code| sum.saturating_add(field.number(*code)))
            };
            self.sums[id] = self.sums[id].saturating_add(added);
            let bound = self.computed(field.total_bound(&self.values), field.at)?;
            if self.sums[id] > bound {
                return self.fail(
                    start,
                    field.at,
                    format!("the total of `{}` over the whole input goes past its bound here", field.name),
                );
            }
            self.coverage.reach(field.at, Bound::Total, self.sums[id] == bound);
        }
        if field.grid != Grid::default() {
            self.columns[id].rows.push(codes.clone());
        }
        self.values.set(id, field, &codes);
        Ok(codes)
    }

    fn numbers(&mut self, field: &Field, length: i128) -> Result<Vec<i128>> {
        let (outer_index, mut codes) = (self.values.index, Vec::new());
        let label = |position: i128| {
            if field.length.is_some() {
                format!("value {position} of `{}`", field.name)
            } else {
                format!("`{}`", field.name)
            }
        };
        for position in 1..=length {
            self.spend(field.at)?;
            self.separator(|| label(position), field.at)?;
            if field.length.is_some() {
                self.values.index = position;
            }
            let (token, (low, high)) =
                (self.next_token(), self.computed(field.span(&self.values), field.at)?);
            let code = match &field.domain {
                Domain::Numbers { bounds, decimals, is_open } => {
                    let Some(code) = parse_number(token, *decimals) else {
                        let kind = if *decimals == 0 {
                            "a plain whole number".into()
                        } else {
                            format!("a number with at most {decimals} decimals")
                        };
                        return self.unexpected(&format!("{}, {kind}", label(position)), field.at);
                    };
                    if !(low..=high).contains(&code) {
                        let (low, high) = bounds.value(&self.values).unwrap_or_default();
                        let [above, below] = is_open.map(|is_open| if is_open { "<" } else { "" });
                        return self.fail(
                            self.offset,
                            field.at,
                            format!(
                                "{} is {}, outside {low}{above}..{below}{high}",
                                label(position),
                                text::clip(token, 40)
                            ),
                        );
                    }
                    self.coverage.reach(field.at, Bound::Lowest, code == low);
                    self.coverage.reach(field.at, Bound::Highest, code == high);
                    code
                }
                Domain::Words { words, .. } => {
                    let Some(rank) = words.iter().position(|word| word == token) else {
                        return self.unexpected(
                            &format!("{}, one of {}", label(position), text::listed(words, 10)),
                            field.at,
                        );
                    };
                    self.coverage.reach(field.at, Bound::Member(rank), true);
                    rank as i128
                }
                Domain::Characters { .. } => 0,
            };
            self.offset += token.len();
            codes.push(code);
        }
        self.values.index = outer_index;
        Ok(codes)
    }

    fn string(
        &mut self,
        field: &Field,
        characters: &[char],
        (least, most): (i128, i128),
    ) -> Result<Vec<i128>> {
        let (name, before) = (&field.name, self.offset);
        if most == 0 || (least <= 0 && self.rest().starts_with('\n')) {
            self.coverage.reach(field.at, Bound::Shortest, true);
            return Ok(Vec::new());
        }
        if !field.joins_previous {
            self.separator(|| format!("`{name}`"), field.at)?;
        }
        let start = self.offset;
        let may_have_spaces = characters.contains(&' ');
        let mut codes = Vec::new();
        for character in self.rest().chars() {
            match characters.binary_search(&character) {
                Ok(_) if (may_have_spaces || field.joins_next) && codes.len() as i128 == most => break,
                Ok(rank) => codes.push(rank as i128),
                Err(_) if field.joins_next || matches!(character, ' ' | '\n' | '\r') => break,
                Err(_) => {
                    return self.fail(
                        self.offset,
                        field.at,
                        format!("`{name}` may not hold the character `{character}`"),
                    );
                }
            }
            self.offset += character.len_utf8();
            self.spend(field.at)?;
        }
        let length = codes.len() as i128;
        if length == 0 && least > 0 {
            return self.unexpected(&format!("`{name}`"), field.at);
        }
        if !(least..=most).contains(&length) {
            let wanted = if least == most { most.to_string() } else { format!("{least}..{most}") };
            return self.fail(
                start,
                field.at,
                format!("the length of `{name}` is {length}, but must be {wanted}"),
            );
        }
        if length == 0 {
            self.offset = before;
        }
        self.coverage.reach(field.at, Bound::Shortest, length == least);
        self.coverage.reach(field.at, Bound::Longest, length == most);
        Ok(codes)
    }
}
