//! Applies one edit to an input's values, and repairs whatever depends on it.
//!
//! The result need not be valid: the shrinker reads it back before it tries it.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::expr::{Expr, FieldId, Values};
use super::graph;
use super::syntax::{Bounds, Field, Item, Repeat, Spec, Statement, Until, close_rows, end_line, separate};
use super::validate::Node;

/// Something with positions that can be removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// A number that sets lengths, counts or a range of indices.
    Size(FieldId),
    /// A string that may have any of several lengths.
    Text(FieldId),
    /// A repeat that runs until a closing line or the end.
    Rows(usize),
}

#[derive(Clone, Debug)]
pub enum Edit {
    /// Removes positions from the target's `instance`th occurrence. A row that refers to one is dropped
    /// if `drops_rows`, and otherwise refers to a neighbour instead.
    Remove { target: Target, instance: usize, positions: Range<i128>, drops_rows: bool },
    /// Sets these of the field's values, counted over the whole input; or only those that are `only`.
    Set { field: FieldId, elements: Range<usize>, only: Option<i128>, to: i128 },
}

/// A removal from a size, while its dependents are being repaired.
struct Cut {
    field: FieldId,
    positions: Range<i128>,
    drops_rows: bool,
    /// Where each removed vertex goes, by position.
    merged: HashMap<i128, i128>,
}

impl Cut {
    fn removed(&self) -> i128 {
        self.positions.end - self.positions.start
    }

    /// The new position of an old one.
    fn renumbered(&self, position: i128) -> i128 {
        let kept = match self.positions.contains(&position) {
            true => self.merged.get(&position).copied().unwrap_or(if self.positions.start > 0 {
                self.positions.start - 1
            } else {
                self.positions.end
            }),
            false => position,
        };
        if kept >= self.positions.end { kept - self.removed() } else { kept }
    }
}

struct Editor<'a> {
    spec: &'a Spec,
    edit: &'a Edit,
    values: Values,
    /// How many of the edit's instances or elements have gone by.
    passed: usize,
    cut: Option<Cut>,
    /// The row being rebuilt refers to a removed position.
    is_row_stale: bool,
    /// Counts that must follow their repeat's new number of rows.
    recounts: Vec<(FieldId, i128)>,
}

impl Spec {
    pub(super) fn edited(&self, nodes: &[Node], edit: &Edit) -> Option<Vec<Node>> {
        Editor {
            spec: self,
            edit,
            values: self.values(),
            passed: 0,
            cut: None,
            is_row_stale: false,
            recounts: Vec::new(),
        }
        .block(&self.body, nodes)
    }

    pub(super) fn write(&self, statements: &[Statement], nodes: &[Node], out: &mut String) {
        for pair in statements.iter().zip(nodes) {
            match pair {
                (Statement::Line(variants, _), Node::Line(variant, fields)) => {
                    let mut fields = fields.iter();
                    for item in &variants[*variant] {
                        match item {
                            Item::Field(id) => {
                                self.fields[*id].write(fields.next().map_or(&[], Vec::as_slice), out)
                            }
                            Item::Require(_) | Item::Continuation => {}
                            Item::Literal(text) if text.is_empty() => {}
                            Item::Literal(text) => {
                                separate(out);
                                *out += text;
                            }
                        }
                    }
                    end_line(&variants[*variant], out);
                }
                (Statement::Repeat(repeat), Node::Rows(rows)) => {
                    rows.iter().for_each(|row| self.write(&repeat.body, row, out));
                    if let Some(Until::Line(line)) = &repeat.until {
                        close_rows(line, out);
                    }
                }
                _ => {}
            }
        }
    }
}

/// Calls `visit` with each field's codes, and `visit_rows` with each repeat's number of rows, in order.
pub fn walk(
    statements: &[Statement],
    nodes: &[Node],
    visit: &mut dyn FnMut(FieldId, &[i128]),
    visit_rows: &mut dyn FnMut(&Repeat, usize),
) {
    for pair in statements.iter().zip(nodes) {
        match pair {
            (Statement::Line(variants, _), Node::Line(variant, fields)) => {
                variants[*variant]
                    .iter()
                    .filter_map(Item::field)
                    .zip(fields)
                    .for_each(|(id, codes)| visit(id, codes));
            }
            (Statement::Repeat(repeat), Node::Rows(rows)) => {
                visit_rows(repeat, rows.len());
                rows.iter().for_each(|row| walk(&repeat.body, row, visit, visit_rows));
            }
            _ => {}
        }
    }
}

fn ends_of(repeat: &Repeat, ends: [FieldId; 2], row: &[Node]) -> graph::Edge {
    let mut edge = [0; 2];
    walk(
        &repeat.body,
        row,
        &mut |id, codes| {
            ends.iter().position(|end| *end == id).into_iter().for_each(|side| edge[side] = codes[0])
        },
        &mut |_, _| {},
    );
    edge
}

impl Editor<'_> {
    /// The positions to remove, if this occurrence of the target is the edit's.
    fn aimed_at(&mut self, here: Target) -> Option<(Range<i128>, bool)> {
        let Edit::Remove { target, instance, positions, drops_rows } = self.edit else { return None };
        self.passed += usize::from(*target == here);
        (*target == here && self.passed == instance + 1).then(|| (positions.clone(), *drops_rows))
    }

    fn block(&mut self, statements: &[Statement], nodes: &[Node]) -> Option<Vec<Node>> {
        let had_cut = self.cut.is_some();
        let rebuilt = statements.iter().zip(nodes).map(|pair| match pair {
            (Statement::Line(variants, _), Node::Line(variant, fields)) => {
                let fields = variants[*variant]
                    .iter()
                    .filter_map(Item::field)
                    .zip(fields)
                    .map(|(id, codes)| self.field(id, codes));
                Some(Node::Line(*variant, fields.collect::<Option<_>>()?))
            }
            (Statement::Repeat(repeat), Node::Rows(rows)) => self.repeat(repeat, rows).map(Node::Rows),
            _ => Some(Node::Condition),
        });
        let mut rebuilt: Vec<Node> = rebuilt.collect::<Option<_>>()?;
        for pair in statements.iter().zip(&mut rebuilt) {
            let (Statement::Line(variants, _), Node::Line(variant, fields)) = pair else { continue };
            for (id, codes) in variants[*variant].iter().filter_map(Item::field).zip(fields) {
                self.recounts
                    .extract_if(.., |(field, _)| *field == id)
                    .for_each(|(_, count)| *codes = vec![count]);
            }
        }
        if !had_cut {
            self.cut = None;
        }
        Some(rebuilt)
    }

    /// Which of `length` items to remove so that `size` holds again: those of the cut, or else the last.
    fn surplus(&self, size: &Bounds, length: usize) -> Option<Range<usize>> {
        let (least, most) = size.value(&self.values)?;
        let kept = usize::try_from(most.min(length as i128)).ok().filter(|kept| *kept as i128 >= least)?;
        let start = match self.cut.as_ref().filter(|cut| size.high.mentions(cut.field)) {
            Some(cut) => {
                cut.positions.start.saturating_mul((length - kept) as i128 / cut.removed()).min(kept as i128)
                    as usize
            }
            None => kept,
        };
        Some(start..start + length - kept)
    }

    fn field(&mut self, id: FieldId, old: &[i128]) -> Option<Vec<i128>> {
        let field = &self.spec.fields[id];
        let mut codes = old.to_vec();
        match self.edit {
            Edit::Set { field, elements, only, to } if *field == id => {
                let chosen = codes.iter_mut().zip(self.passed..).filter(|(code, element)| {
                    elements.contains(element) && only.is_none_or(|only| only == **code)
                });
                chosen.for_each(|(code, _)| *code = *to);
                self.passed += old.len();
            }
            _ => {}
        }
        if let Some((positions, _)) = self.aimed_at(Target::Text(id)) {
            codes.drain(positions.start as usize..positions.end as usize);
        }
        if let Some(length) = &field.length {
            codes.drain(self.surplus(length, codes.len())?);
        }
        self.renumber(field, &mut codes)?;
        if let Some((positions, drops_rows)) = self.aimed_at(Target::Size(id)) {
            let cut = Cut { field: id, positions, drops_rows, merged: HashMap::new() };
            codes[0] -= cut.removed();
            if codes[0] < field.span(&self.values)?.0 {
                return None;
            }
            self.cut = Some(cut);
        }
        let outer_index = self.values.index;
        for (code, position) in codes.iter_mut().zip(1..) {
            self.values.index = if field.length.is_some() { position } else { outer_index };
            let (low, high) = field.span(&self.values)?;
            *code = (*code).min(high).max(low);
        }
        self.values.index = outer_index;
        self.values.set(id, field, &codes);
        Some(codes)
    }

    /// Keeps indices pointing at what they pointed at, and a permutation a permutation.
    fn renumber(&mut self, field: &Field, codes: &mut [i128]) -> Option<()> {
        let (Some(cut), Some(bounds)) = (&self.cut, field.bounds()) else { return Some(()) };
        let is_cut_too = field.length.as_ref().is_some_and(|length| length.high.mentions(cut.field));
        if field.is_size || !(bounds.high.mentions(cut.field) || (is_cut_too && bounds.high.uses_index())) {
            return Some(());
        }
        let first = self.first_position(bounds);
        if field.order.is_distinct && is_cut_too {
            let mut sorted = codes.to_vec();
            sorted.sort_unstable();
            codes
                .iter_mut()
                .for_each(|code| *code = first + sorted.partition_point(|other| other < code) as i128);
            return Some(());
        }
        for code in codes {
            self.is_row_stale |= cut.drops_rows && cut.positions.contains(&(*code - first));
            *code = first + cut.renumbered(*code - first);
        }
        Some(())
    }

    /// The index of position 0: in `l in 1..n, r in l..n` it is 1 for both.
    fn first_position(&self, bounds: &Bounds) -> i128 {
        let inherited = || {
            bounds
                .low
                .names()
                .first()
                .and_then(|id| self.spec.fields[*id].bounds())
                .map(|other| self.first_position(other))
        };
        bounds.low.constant().or_else(inherited).unwrap_or(1).clamp(0, 1)
    }

    fn repeat(&mut self, repeat: &Repeat, old: &[Vec<Node>]) -> Option<Vec<Vec<Node>>> {
        let vertex_bounds = repeat.shape.and_then(|shape| self.spec.fields[shape.ends[0]].bounds());
        let is_cut = |bounds: &&Bounds| self.cut.as_ref().is_some_and(|cut| bounds.high.mentions(cut.field));
        let contracted =
            repeat.shape.zip(vertex_bounds.filter(is_cut).map(|bounds| self.first_position(bounds)));
        let free_count = match repeat.count.high {
            Expr::Name(id)
                if self.spec.fields[id].bounds().is_some()
                    && self.cut.as_ref().is_none_or(|cut| cut.field != id) =>
            {
                Some(id)
            }
            _ => None,
        };
        let removed = match (self.aimed_at(Target::Rows(repeat.id)), contracted, &mut self.cut) {
            (Some((positions, _)), ..) => positions.start as usize..positions.end as usize,
            (None, Some((shape, first)), Some(cut)) => {
                let edges: Vec<_> =
                    old.iter().map(|row| ends_of(repeat, shape.ends, row).map(|end| end - first)).collect();
                cut.merged = graph::nearest_kept(&edges, |position| cut.positions.contains(&position));
                0..0
            }
            _ => self.surplus(&repeat.count, old.len())?,
        };
        let (outer_index, outer_staleness) = (self.values.index, self.is_row_stale);
        let (mut rows, mut edges) = (Vec::new(), HashSet::new());
        for row in old[..removed.start].iter().chain(&old[removed.end..]) {
            self.values.start_row(repeat, rows.len() as i128 + 1);
            self.is_row_stale = false;
            let rebuilt = self.block(&repeat.body, row)?;
            // Contracting leaves loops and doubled edges behind.
            let is_leftover = contracted.is_some_and(|(shape, first)| {
                let before = ends_of(repeat, shape.ends, row).map(|end| end - first);
                let Some(cut) = &self.cut else { return false };
                let ([from, to], has_moved) = (
                    before.map(|end| cut.renumbered(end)),
                    before.iter().any(|end| cut.positions.contains(end)),
                );
                let is_new = edges.insert([from.min(to), from.max(to)]);
                (has_moved && from == to) || (!is_new && (has_moved || shape.is_simple))
            });
            let may_drop = free_count.is_some() || repeat.until.is_some();
            if !(is_leftover || (self.is_row_stale && may_drop)) {
                rows.push(rebuilt);
            }
        }
        (self.values.index, self.is_row_stale) = (outer_index, outer_staleness);
        if let (Some(id), None) = (free_count, &repeat.until) {
            self.recounts.push((id, rows.len() as i128));
        }
        Some(rows)
    }
}
