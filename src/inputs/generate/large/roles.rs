//! What each field is likely to mean to a solution, told from its place and its bounds.

use std::collections::BTreeMap;

use super::{CASES, ROWS};
use crate::inputs::expr::{Expr, FieldId, Operator};
use crate::inputs::syntax::{Field, Item, Repeat, Spec, Statement};

/// A row's first field with at most this many values says what kind of row it is.
const MAX_KINDS: i128 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// One of many.
    Value,
    /// A single number for the whole input or case.
    Parameter,
    Kind,
    /// The two ends of a range.
    Start,
    End,
    /// The first or the second of two indices that link things: an edge, or a union.
    Link(usize),
    /// The same, after the links have been made: a question about two things.
    Question(usize),
    /// An index below its own position.
    Parent,
}

/// A length or a count that the generator chooses.
#[derive(Clone, Debug)]
pub struct Size {
    pub label: String,
    pub kind: SizeKind,
    /// It is the length of a string.
    pub is_length: bool,
    /// Its bound before any `total` is shared among cases, if that is a fixed number.
    pub most: Option<i128>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SizeKind {
    Plain,
    /// It counts cases. Large inputs have this few, but for the one with many.
    Cases(i128),
    /// The length of a string after another, which may be searched for in the first.
    Needle,
    /// A size in each case that no `total` limits.
    InCase,
}

pub struct Roles {
    pub fields: Vec<Role>,
    /// The arrays, strings and columns that may be all of one value.
    pub free_lists: Vec<FieldId>,
    /// By the place in the spec of the field or the repeat.
    pub sizes: BTreeMap<usize, Size>,
    /// Fields whose rows must differ: a count, and the fields that tell its rows apart.
    pub keyed: Vec<(FieldId, Keyed)>,
    /// By their ids.
    pub repeats_of_cases: Vec<usize>,
    pub has_graph: bool,
    pub has_kinds: bool,
    /// Whether the walk has passed any links, or a string of free length outside rows.
    has_links: bool,
    has_string: bool,
}

#[derive(Clone, Debug)]
pub enum Keyed {
    SimpleGraph(FieldId),
    Keys(Vec<FieldId>),
}

#[derive(Clone, Copy, PartialEq)]
enum Level {
    Top,
    Case,
    /// The first field of the rows.
    Rows(FieldId),
}

impl Roles {
    pub fn of(spec: &Spec) -> Self {
        let mut roles = Self {
            fields: vec![Role::Value; spec.fields.len()],
            free_lists: Vec::new(),
            sizes: BTreeMap::new(),
            keyed: Vec::new(),
            repeats_of_cases: Vec::new(),
            has_graph: false,
            has_kinds: false,
            has_links: false,
            has_string: false,
        };
        roles.block(spec, &spec.body, Level::Top);
        let is_free_list = |id: &FieldId| {
            let field = &spec.fields[*id];
            roles.fields[*id] == Role::Value
                && (field.is_column || field.length.is_some())
                && field.is_free()
                && !(field.is_size || field.joins_next)
        };
        roles.free_lists = (0..spec.fields.len()).filter(is_free_list).collect();
        roles
    }

    pub fn has_cases(&self) -> bool {
        !self.repeats_of_cases.is_empty()
    }

    fn block(&mut self, spec: &Spec, statements: &[Statement], level: Level) {
        for statement in statements {
            match statement {
                Statement::Line(variants, _) => {
                    self.has_kinds |= variants.len() > 1;
                    for items in variants {
                        let ids: Vec<FieldId> = items.iter().filter_map(Item::field).collect();
                        ids.iter().for_each(|id| self.field(spec, *id, level));
                        if let Level::Rows(first) = level {
                            self.row(spec, &ids, first, variants.len() == 1);
                        }
                    }
                }
                Statement::Repeat(repeat) => self.repeat(spec, repeat, level),
                Statement::Require { .. } => {}
            }
        }
    }

    fn repeat(&mut self, spec: &Spec, repeat: &Repeat, level: Level) {
        let inner = &spec.fields[repeat.fields.clone()];
        let count = if let Expr::Name(id) = repeat.count.high { Some(id) } else { None };
        // With no mark, cases are rows with sizes of their own, and nothing outside them but their count.
        let stands_alone =
            level == Level::Top && spec.fields.len() - inner.len() == usize::from(count.is_some());
        // A case knows nothing of how many there are, while a list of neighbours is bounded by that.
        let names_count = |field: &Field| {
            field.bounds().zip(count).is_some_and(|(bounds, count)| bounds.any(|bound| bound.mentions(count)))
        };
        let may_be_cases = stands_alone && !inner.iter().any(names_count);
        let is_cases = repeat.is_cases || (may_be_cases && inner.iter().any(|field| field.is_size));
        let few = if inner.iter().any(|field| field.is_size) { 1 } else { 3 };
        let kind = if is_cases { SizeKind::Cases(few) } else { SizeKind::Plain };
        if !repeat.count.is_exact() {
            let label = if is_cases { CASES } else { ROWS }.into();
            self.sizes.insert(
                repeat.at,
                Size { label, kind, is_length: false, most: repeat.count.high.constant() },
            );
        } else if let Some(size) = count.and_then(|id| self.sizes.get_mut(&spec.fields[id].at))
            && is_cases
        {
            size.kind = kind;
        }
        if is_cases {
            self.repeats_of_cases.push(repeat.id);
        }
        self.block(spec, &repeat.body, if is_cases { Level::Case } else { Level::Rows(repeat.fields.start) });
        if let Some(shape) = repeat.shape {
            (self.has_graph, self.has_links) = (true, true);
            if shape.is_simple {
                self.keyed.extend(count.map(|count| (count, Keyed::SimpleGraph(shape.ends[0]))));
            }
        }
        if !repeat.keys.is_empty() {
            self.keyed.extend(count.map(|count| (count, Keyed::Keys(repeat.keys.clone()))));
        }
    }

    fn field(&mut self, spec: &Spec, id: FieldId, level: Level) {
        let field = &spec.fields[id];
        let is_in_rows = matches!(level, Level::Rows(_));
        let has_free_length = field.length.as_ref().is_some_and(|length| !length.is_exact());
        if field.is_size || has_free_length {
            let kind = if has_free_length && !is_in_rows && self.has_string && !field.joins_previous {
                SizeKind::Needle
            } else if self.has_cases() && field.total.is_none() {
                SizeKind::InCase
            } else {
                SizeKind::Plain
            };
            let label = if has_free_length { format!("|{}|", field.name) } else { field.name.clone() };
            let high = field.length.as_ref().or(field.bounds()).and_then(|bounds| bounds.high.constant());
            let most = high.into_iter().chain(field.total.as_ref().and_then(Expr::constant)).min();
            self.sizes.insert(field.at, Size { label, kind, is_length: has_free_length, most });
            self.has_string |= has_free_length && !is_in_rows;
        }
        if field.bounds().is_some_and(|bounds| bounds.high.uses_index()) {
            self.fields[id] = Role::Parent;
        } else if field.length.is_none() && !is_in_rows && !field.is_text() {
            self.fields[id] = Role::Parameter;
        }
        let first = if let Level::Rows(first) = level { first } else { 0 };
        if let Some(start) = start_of_range(spec, id).filter(|start| *start >= first) {
            (self.fields[start], self.fields[id]) = (Role::Start, Role::End);
        }
    }

    /// One line of a repeat whose fields start at `first`.
    fn row(&mut self, spec: &Spec, ids: &[FieldId], first: FieldId, is_only_form: bool) {
        let is_free = |roles: &Self, id: FieldId| {
            roles.fields[id] == Role::Value && spec.fields[id].is_integer() && !spec.fields[id].is_size
        };
        if let [kind, _, ..] = *ids
            && is_only_form
            && kind == first
            && self.fields[kind] == Role::Value
            && has_few_values(spec, &spec.fields[kind])
        {
            (self.fields[kind], self.has_kinds) = (Role::Kind, true);
        }
        let are_indices = |pair: &&[FieldId]| {
            let [from, to] = [pair[0], pair[1]].map(|id| spec.fields[id].bounds());
            let is_same_range =
                from.zip(to).is_some_and(|(from, to)| from.high == to.high && !to.high.is_constant());
            is_same_range && pair.iter().all(|id| is_free(self, *id))
        };
        if let Some(pair) = ids.windows(2).find(are_indices) {
            let role = if self.has_links { Role::Question } else { Role::Link };
            (self.fields[pair[0]], self.fields[pair[1]]) = (role(0), role(1));
            (self.has_links, self.has_graph) = (true, true);
        }
    }
}

impl Field {
    /// No rule keeps its values from being all the same.
    pub(super) fn is_free(&self) -> bool {
        !self.order.is_distinct && self.conditions.is_empty() && !self.is_key
    }
}

fn has_few_values(spec: &Spec, field: &Field) -> bool {
    let is_fixed = field.bounds().is_none_or(|bounds| !bounds.any(|bound| !bound.is_constant()));
    let is_few = field.span(&spec.values()).is_some_and(|(low, high)| high - low < MAX_KINDS);
    field.length.is_none() && !field.is_size && is_fixed && is_few
}

/// The `l` of `r in l..n`, or of `require l <= r`, for the field `r`.
fn start_of_range(spec: &Spec, end: FieldId) -> Option<FieldId> {
    let field = &spec.fields[end];
    let compared = field.conditions.iter().filter_map(|condition| match condition {
        Expr::Binary(Operator::Less | Operator::AtMost, sides) if sides[1] == Expr::Name(end) => {
            Some(&sides[0])
        }
        _ => None,
    });
    let mut starts = [&field.bounds()?.low].into_iter().chain(compared).flat_map(Expr::names);
    let is_single = |id: FieldId| spec.fields[id].length.is_none() && !spec.fields[id].is_size;
    starts.find(|start| *start < end && is_single(*start) && is_single(end))
}
