//! The bounds of numbers.

use super::{Draft, top};
use crate::inputs::guess::layout::{Formula, Length};
use crate::inputs::guess::roles::{Index, IndexKind, Rise};
use crate::inputs::guess::table::ColumnId;
use crate::inputs::guess::write::{Piece, number};
use crate::inputs::syntax::Shape;

impl Draft<'_> {
    pub(super) fn whole(&self, id: ColumnId) -> Piece {
        let (outline, role) = (self.outline, self.outline.roles[id]);
        let (column, name) = (&outline.table.columns[id], &outline.names[id]);
        let mut guesses = Vec::new();
        let (mut low, mut high) = match self.index(id) {
            _ if role.is_size => self.size_bounds(id),
            Some(index) => outline.index_bounds(index),
            None => {
                let (low, high) = self.value_bounds(id);
                (number(low), number(high))
            }
        };
        match self.index(id) {
            Some(index)
                if index.kind == IndexKind::Doubtful
                    || column.counts.is_empty() && column.array.is_none() =>
            {
                guesses.push(format!("{name} <= {high}"));
            }
            Some(_) => {}
            None if self.is_given(id) => guesses.push(format!("the least {name}")),
            None => guesses.push(format!("the bounds of {name}")),
        }
        if let Some(ceiling) = role.ceiling {
            high.clone_from(&outline.names[ceiling]);
            guesses.push(format!("{name} <= {high}"));
        }
        if let Some(floor) = role.floor {
            low.clone_from(&outline.names[floor]);
            guesses.push(format!("{low} <= {name}"));
        }
        if let (Some(value), Some(side)) = (role.diagonal, column.array) {
            let (side, range) = (outline.length(side), format!("{low}..{high}"));
            let text = format!(
                "{name}_left[index-1] in {range}, \"{value}\", {name}_right[{side}-index] in {range}"
            );
            guesses.push("the diagonal".into());
            return Piece { text, guesses };
        }
        if let Some(rise) = role.rise {
            let before = &outline.names[id - 1];
            low = if rise == Rise::Strict { format!("{before}+1") } else { before.clone() };
            guesses.push(format!("{before} {} {name}", if rise == Rise::Strict { "<" } else { "<=" }));
        }
        if self.index(id).is_some() && self.rise_after(id) == Some(Rise::Strict) {
            high += "-1";
        }
        let modifier = match (role.order.is_sorted, role.order.is_distinct) {
            (true, true) => " increasing",
            (true, false) => " sorted",
            (false, true) => " distinct",
            (false, false) => "",
        };
        guesses.extend(modifier.split_whitespace().map(String::from));
        let total = if role.is_size {
            self.total(id, column.numbers().fold(0, i128::saturating_add))
        } else {
            String::new()
        };
        Piece { text: format!("{} in {low}..{high}{modifier}{total}", outline.head(id)), guesses }
    }

    pub(super) fn decimal(&self, id: ColumnId) -> Piece {
        let tokens = self.outline.table.columns[id].tokens();
        let decimals =
            tokens.clone().filter_map(|token| Some(token.split_once('.')?.1.len())).max().unwrap_or(1);
        let values = tokens.filter_map(|token| token.parse::<f64>().ok());
        let least = values.clone().fold(f64::MAX, f64::min).floor() as i128;
        let most = values.map(f64::abs).fold(1.0, f64::max).ceil() as i128;
        // A code has 36 digits, and the decimals take some.
        let given = self.bounds.max_value.map(|given| given.min(10_i128.pow(18)));
        let high = if most == 1 { 1 } else { top(most, given) };
        let low = if least < 0 { -high } else { least.min(1) };
        Piece {
            text: format!(
                "{} in {}..{} decimals {decimals}",
                self.outline.head(id),
                number(low),
                number(high)
            ),
            guesses: vec![format!("the bounds of {}", self.outline.names[id])],
        }
    }

    /// A bound on values that the user gave outweighs a doubtful index.
    fn index(&self, id: ColumnId) -> Option<Index> {
        let index = self.outline.roles[id].index?;
        let is_outweighed = self.bounds.max_value.is_some() || self.is_category(id);
        (index.kind != IndexKind::Doubtful || !is_outweighed).then_some(index)
    }

    fn rise_after(&self, id: ColumnId) -> Option<Rise> {
        self.outline.roles.get(id + 1)?.rise
    }

    fn is_given(&self, id: ColumnId) -> bool {
        if self.outline.roles[id].is_size { self.max_size().is_some() } else { self.max_value(id).is_some() }
    }

    /// In an input that is only a number or two, they are its size as well.
    fn max_value(&self, id: ColumnId) -> Option<i128> {
        let has_size = self.outline.roles.iter().any(|role| role.is_size);
        match self.bounds.max_value {
            _ if self.is_category(id) => None,
            None if !has_size && self.outline.table.columns[id].counts.is_empty() => self.max_size(),
            given => given,
        }
    }

    /// Many values that are all among a few small ones, like the cells of a map.
    fn is_category(&self, id: ColumnId) -> bool {
        let column = &self.outline.table.columns[id];
        let (count, least, most) = (column.numbers().count(), column.numbers().min(), column.numbers().max());
        match (least.unwrap_or(0), most.unwrap_or(0)) {
            (0, 1) => count >= 4,
            (-1..=1, 1..=2) => count >= 8,
            (-1..=1, 3..=4) => count >= 20,
            _ => false,
        }
    }

    fn size_bounds(&self, id: ColumnId) -> (String, String) {
        let (low, high) = (self.size_floor(id), self.size_top(id));
        let Some((vertices, shape)) = self.graph_counted_by(id) else { return (number(low), number(high)) };
        let (name, high) = (&self.outline.names[vertices], number(high.max(self.size_top(vertices))));
        (
            if shape.is_connected { format!("{name}-1") } else { number(low.min(1)) },
            if shape.is_simple { format!("min({high}, {name}*({name}-1)/2)") } else { high },
        )
    }

    fn size_floor(&self, id: ColumnId) -> i128 {
        let (table, roles) = (self.outline.table, &self.outline.roles);
        let seen = table.columns[id].numbers().min().unwrap_or(0);
        let has_edges =
            roles.iter().any(|role| role.shape.is_some() && role.index.is_some_and(|index| index.size == id));
        let is_one_less = table
            .columns
            .iter()
            .filter_map(|column| column.list_length())
            .any(|length| length == Length::Of(table.columns[id].place, Formula::OneLess));
        let is_strict_range = roles
            .iter()
            .any(|role| role.rise == Some(Rise::Strict) && role.index.is_some_and(|index| index.size == id));
        // Samples like to show the least size, so several that do not are a sign.
        let sightings = table.columns[id].cells.len();
        match () {
            () if sightings > 2 && table.columns[id].numbers().filter(|size| *size == seen).count() > 1 => {
                seen
            }
            () if sightings > 2 || has_edges || is_one_less || is_strict_range => seen.min(2),
            () => seen.min(1),
        }
    }

    /// The size that counts the vertices, if this one counts a graph's edges.
    fn graph_counted_by(&self, id: ColumnId) -> Option<(ColumnId, Shape)> {
        self.outline.table.rows_of(id).find_map(|row| {
            let (role, length) = (self.outline.roles[row], self.outline.table.columns[row].list_length()?);
            let shape =
                role.shape.filter(|shape| !shape.is_tree && (shape.is_simple || shape.is_connected))?;
            (self.outline.table.size_of(length) == Some(id)).then_some((role.index?.size, shape))
        })
    }

    fn value_bounds(&self, id: ColumnId) -> (i128, i128) {
        let (table, role) = (self.outline.table, self.outline.roles[id]);
        let column = &table.columns[id];
        let (least, most) = (column.numbers().min().unwrap_or(0), column.numbers().max().unwrap_or(0));
        if self.is_category(id) {
            return (least, most);
        }
        let mut high = top(most.max(-least), self.max_value(id));
        if most <= 9 && least >= 0 && self.max_value(id).is_none() {
            high = 9;
        }
        let is_parameter = column.array.is_none() && !column.is_row && !column.is_tagged;
        // A lone -1 is a mark, and not the end of a range round zero.
        let low = match least {
            -1 if most > 3 => -1,
            ..0 => -high,
            // Years and heights are far from zero on purpose.
            20.. if column.numbers().count() > 2 && least * 2 > most => least,
            _ if is_parameter && least >= 1000 && column.cells.len() > 1 => 10_i128.pow(least.ilog10()),
            _ if is_parameter => least.min(2),
            _ => least.min(1),
        };
        if let Some(rise) = self.rise_after(id) {
            high = self.value_bounds(id + 1).1 - i128::from(rise == Rise::Strict);
        }
        if role.order.is_distinct {
            let longest = match column.list_length() {
                Some(Length::Of(place, formula)) => {
                    let size = table.column_at(place).map_or(0, |size| self.size_top(size));
                    if formula == Formula::Squared { size.saturating_mul(size) } else { 2 * size }
                }
                _ => column.numbers().count() as i128,
            };
            if self.max_value(id).is_none() || high - low < longest / 2 {
                high = top(high.max(low + longest - 1), None);
            }
        }
        let ceiling_of = self.outline.roles.iter().position(|role| role.ceiling == Some(id));
        (ceiling_of.map_or(low, |below| low.max(self.value_bounds(below).0)), high)
    }
}
