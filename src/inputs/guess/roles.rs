//! What each column is for, going by the rules that hold in all the samples.

use std::collections::HashSet;

use super::layout::{Count, Formula, Length};
use super::table::{Column, ColumnId, Table};
use crate::inputs::graph;
use crate::inputs::syntax::{Order, Shape};

/// A rule that samples would keep by chance more often than this is not believed.
const CHANCE: f64 = 0.05;

#[derive(Clone, Copy, Debug, Default)]
pub struct Role {
    /// It sets a length, a count or a number of vertices.
    pub is_size: bool,
    /// It is a string, and this column gives its length.
    pub text_length: Option<ColumnId>,
    pub index: Option<Index>,
    /// It is never below the column before it.
    pub rise: Option<Rise>,
    /// It is never above this earlier number.
    pub ceiling: Option<Limit>,
    /// It is never below this earlier number.
    pub floor: Option<Limit>,
    /// It is a square's rows, with this value all down the diagonal.
    pub diagonal: Option<i128>,
    pub order: Order,
    /// It and the next column are the ends of edges.
    pub shape: Option<Shape>,
    /// No two rows agree in both it and the next column.
    pub starts_key: bool,
    /// It is never equal to this number of its line.
    pub differs_from: Option<ColumnId>,
    /// What is left when it is divided by two.
    pub parity: Option<i128>,
    /// It is the number of its own row, as the number of a case is.
    pub is_serial: bool,
    /// It lists the parents of a tree's vertices, starting with this mark for the root.
    pub root: Option<i128>,
}

/// An earlier number, or the length of an earlier string, as a bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    pub column: ColumnId,
    /// The bound itself is left out.
    pub is_strict: bool,
}

impl Limit {
    pub fn at(column: ColumnId) -> Self {
        Self { column, is_strict: false }
    }

    pub fn gap(self) -> i128 {
        self.is_strict.into()
    }
}

/// It numbers the things that a size counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Index {
    pub size: ColumnId,
    /// 0 or 1.
    pub first: i128,
    pub kind: IndexKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IndexKind {
    /// It may as well be a value that is small in the samples.
    Doubtful,
    Position,
    Permutation,
    /// Each names an earlier position.
    Parent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rise {
    OrEqual,
    Strict,
}

/// Only what counts lines and characters.
pub fn sizes(table: &Table<'_>) -> Vec<Role> {
    let mut roles = vec![Role::default(); table.columns.len()];
    for column in &table.columns {
        let counts = column.counts.iter().filter_map(Count::length);
        for size in counts.chain(column.array).filter_map(|length| table.size_of(length)) {
            roles[size].is_size = true;
        }
    }
    for id in 0..roles.len() {
        if let Some(size) = text_length(table, &roles, id) {
            roles[id].text_length = Some(size);
            roles[size].is_size = true;
        }
    }
    roles
}

pub fn all(table: &Table<'_>) -> Vec<Role> {
    let mut roles = sizes(table);
    let is_value = |roles: &[Role], id: ColumnId| {
        table.columns[id].is_whole && !roles[id].is_size && roles[id].text_length.is_none()
    };
    for (id, column) in table.columns.iter().enumerate() {
        let starts_pair = id + 1 < column.line.end
            && [id, id + 1].iter().all(|end| is_value(&roles, *end) && table.columns[*end].is_number());
        if !starts_pair || roles[id].index.is_some() {
            continue;
        }
        if !column.counts.is_empty() {
            find_ends(table, &mut roles, id);
        } else if let Some(height) = (0..id).find(|size| roles[*size].is_size && roles[*size + 1].is_size) {
            find_cell(table, &mut roles, id, height);
        }
    }
    for (id, column) in table.columns.iter().enumerate() {
        if !is_value(&roles, id) || roles[id].index.is_some() {
            continue;
        }
        roles[id].index = index(table, &roles, id);
        if let Some(index) = roles[id].index {
            roles[index.size].is_size = true;
        } else if id > column.line.start && is_value(&roles, id - 1) && roles[id - 1].index.is_none() {
            roles[id].rise = rise(table, id, if column.counts.is_empty() { 2 } else { 3 });
            roles[id].ceiling = falls(table, id).then(|| Limit::at(id - 1));
        }
    }
    for (id, column) in table.columns.iter().enumerate() {
        let is_tied = |other: ColumnId| {
            let role = roles[other];
            role.rise.is_some()
                || role.ceiling.or(role.floor).is_some()
                || role.shape.is_some()
                || role.order.is_distinct
        };
        if let Some(value) = diagonal(column) {
            roles[id].diagonal = Some(value);
        } else if is_value(&roles, id) && !column.line.clone().any(is_tied) {
            roles[id].order = order(column, roles[id].index);
            find_choice(table, &mut roles, id);
        }
    }
    roles
}

/// Finds a list that picks some of the things that a size counts, each once.
fn find_choice(table: &Table<'_>, roles: &mut [Role], id: ColumnId) {
    let column = &table.columns[id];
    let (Some(index), Some(length @ Length::Of(_, Formula::Same))) = (roles[id].index, column.array) else {
        return;
    };
    let Some(count) = table.size_of(length) else { return };
    let counts_only_this = table.rows_of(count).next().is_none();
    if counts_only_this
        && table.columns[count].visible.contains(&index.size)
        && table.always(count, index.size, |count, size| count <= size)
        && column.cells.iter().all(|cell| is_distinct(&cell.numbers))
    {
        roles[count].ceiling = Some(Limit::at(index.size));
        roles[id].order.is_distinct = true;
        roles[id].index = Some(Index { kind: IndexKind::Position, ..index });
    }
}

fn text_length(table: &Table<'_>, roles: &[Role], id: ColumnId) -> Option<ColumnId> {
    let column = &table.columns[id];
    if column.array.is_some() || roles[id].is_size {
        return None;
    }
    let is_length = |size: &ColumnId| {
        let wanted = |line: usize| table.columns[*size].value_at(line);
        column.cells.iter().all(|cell| cell.tokens[0].chars().count() as i128 == wanted(cell.at.line))
    };
    let fitting = column.visible.iter().copied().filter(|size| roles[*size].text_length.is_none());
    // In a square sample, the width is the number that does not count the rows.
    let counts_rows = |size: ColumnId| column.is_counted_by(table.columns[size].place);
    let size = fitting.filter(is_length).min_by_key(|size| (roles[*size].is_size, counts_rows(*size)))?;
    let longest = column.tokens().map(str::len).max()?;
    let is_alone = column.line.len() == 1;
    let is_believed = if column.is_whole {
        // Two numbers of two digits are not a grid.
        let is_binary = column.tokens().all(|token| token.bytes().all(|digit| matches!(digit, b'0' | b'1')));
        let is_round = column.tokens().all(|token| token.trim_end_matches('0').len() == 1);
        is_alone
            && !is_round
            && column.numbers().all(|number| number >= 0)
            && longest >= if is_binary { 3 } else { 4 }
    } else {
        (is_alone || !roles[size].is_size) && longest > 1 && !column.is_decimal()
    };
    is_believed.then_some(size)
}

/// The first number, 0 or 1, if these columns could number the things that `size` counts.
fn first_index(table: &Table<'_>, ids: &[ColumnId], size: ColumnId) -> Option<i128> {
    [1, 0].into_iter().find(|first| {
        ids.iter().all(|id| table.always(*id, size, |number, size| (*first..size + first).contains(&number)))
    })
}

/// Finds edges, or ranges like `l <= r`, in a column and the next.
fn find_ends(table: &Table<'_>, roles: &mut [Role], id: ColumnId) {
    let column = &table.columns[id];
    let count = column.list_length();
    let counter = count.and_then(|length| table.size_of(length));
    let is_one_less = matches!(count, Some(Length::Of(_, Formula::OneLess)));
    let mut candidates: Vec<ColumnId> = column.visible.clone();
    candidates.retain(|size| {
        // A count of cases numbers nothing within a case.
        let counts_it = column.is_counted_by(table.columns[*size].place);
        let is_outside =
            *size < column.line.start && roles[*size].text_length.is_none() && roles[*size].index.is_none();
        is_outside
            && (counter == Some(*size) && (is_one_less || has_every_vertex(table, id, *size)) || !counts_it)
    });
    candidates.sort_by_key(|size| ((counter == Some(*size)) != is_one_less, !roles[*size].is_size));
    if candidates.iter().any(|size| counter != Some(*size + 1) && find_cell(table, roles, id, *size)) {
        return;
    }
    let found =
        candidates.into_iter().find_map(|size| Some((size, first_index(table, &[id, id + 1], size)?)));
    let Some((size, first)) = found else { return };
    // `1 i x` sets a value, though in the samples it is no more than n.
    let rises = rise(table, id + 1, 1);
    if column.is_tagged && rises.is_none() {
        return;
    }
    let is_plain_edge = column.is_row && id == column.line.start;
    let shape = if is_plain_edge { shape(table, id, size, first, is_one_less) } else { None };
    let is_tree = shape.is_some_and(|shape| shape.is_tree);
    // Ranges seldom happen to join every position.
    let is_network = column.cells.len() >= 3 && shape.is_some_and(|shape| shape.is_connected);
    let is_range = rises.is_some()
        && !is_tree
        && !is_network
        && (roles[size].is_size || rises == Some(Rise::OrEqual) || shape.is_none());
    if is_range {
        roles[id + 1].rise = if column.cells.len() > 2 { rises } else { Some(Rise::OrEqual) };
    } else if shape.is_some() {
        roles[id].shape = shape;
        roles[id + 1].rise = if column.cells.len() >= 3 { rises } else { None };
    }
    roles[size].is_size = true;
    for end in [id, id + 1] {
        roles[end].index = Some(Index { size, first, kind: IndexKind::Position });
    }
}

/// Finds a row and a column of a grid whose height and width stand side by side, or a rectangle's two corners.
fn find_cell(table: &Table<'_>, roles: &mut [Role], id: ColumnId, height: ColumnId) -> bool {
    let (column, width) = (&table.columns[id], height + 1);
    let is_beside = table.columns[height].line.contains(&width)
        && [height, width].iter().all(|size| column.visible.contains(size));
    let counts_rows = table.rows_of(width).next().is_some();
    if !is_beside
        || counts_rows
        || roles[width].text_length.is_some()
        || column.line.contains(&width) && !column.counts.is_empty()
    {
        return false;
    }
    let fits = |first: &i128| {
        [(id, height), (id + 1, width)].iter().all(|(id, size)| {
            table.always(*id, *size, |number, size| (*first..size + first).contains(&number))
        })
    };
    let Some(first) = [1, 0].into_iter().find(fits) else { return false };
    // With no grid in the input, `n k` and then pairs are likelier to be edges or ranges.
    let is_graph = first_index(table, &[id, id + 1], height).is_some()
        && table.always(id + 1, id, |to, from| to != from);
    if !roles[width].is_size && (is_graph || roles[height].is_size) {
        return false;
    }
    for (id, size) in [(id, height), (id + 1, width)] {
        roles[id].index = Some(Index { size, first, kind: IndexKind::Position });
        roles[size].is_size = true;
        let is_far_corner = id >= column.line.start + 2 && roles[id - 2].index == roles[id].index;
        roles[id].floor =
            (is_far_corner && table.always(id, id - 2, |far, near| near <= far)).then(|| Limit::at(id - 2));
    }
    true
}

/// The value all down the diagonal of a square, if that is no chance.
fn diagonal(column: &Column<'_>) -> Option<i128> {
    let is_square = column.is_row
        && column.line.len() == 1
        && column.array.is_some()
        && column.counts.last()?.length() == column.array;
    if !is_square || !column.is_whole || column.cells.len() < 3 {
        return None;
    }
    let value = *column.cells[0].numbers.first()?;
    let is_steady = column.cells.iter().all(|cell| cell.numbers.get(cell.at.index - 1) == Some(&value));
    (is_steady && column.numbers().any(|number| number != value)).then_some(value)
}

/// Whether n rows of pairs name each of 1..n, as n points seldom do.
fn has_every_vertex(table: &Table<'_>, id: ColumnId, size: ColumnId) -> bool {
    let named: HashSet<i128> = table.columns[id].numbers().chain(table.columns[id + 1].numbers()).collect();
    let most = table.columns[size].numbers().max().unwrap_or(0);
    most > 3 && named.len() as i128 == most && table.always(id + 1, id, |to, from| to != from)
}

/// The narrowest shape that the edges have in every sample, if they have no loop.
fn shape(table: &Table<'_>, id: ColumnId, size: ColumnId, first: i128, is_one_less: bool) -> Option<Shape> {
    let (from, to) = (&table.columns[id], &table.columns[id + 1]);
    if !table.always(id + 1, id, |to, from| to != from) {
        return None;
    }
    let has = |shape: Shape| {
        from.passes().all(|cells| {
            let edges: Vec<graph::Edge> =
                cells.iter().map(|cell| [cell.numbers[0], to.value_at(cell.at.line)]).collect();
            let vertices = table.columns[size].value_at(cells[0].at.line);
            graph::objection(shape, first..=vertices - 1 + first, &edges).is_none()
        })
    };
    let plain = Shape::default();
    let tree = Shape { is_tree: true, is_connected: true, ..plain };
    if is_one_less && has(tree) {
        return Some(tree);
    }
    // The count's bounds must name the vertices, to leave room for these.
    let counter = from.list_length().filter(|length| matches!(length, Length::Of(_, Formula::Same)));
    let counter = &table.columns[table.size_of(counter?)?];
    if counter.place == table.columns[size].place {
        let simple = Shape { is_simple: true, ..plain };
        return [Shape { is_connected: true, ..simple }, simple, plain].into_iter().find(|shape| has(*shape));
    }
    if !counter.visible.contains(&size) {
        return Some(plain);
    }
    let is_never_empty = counter.numbers().all(|edges| edges > 0);
    Some(Shape {
        is_simple: has(Shape { is_simple: true, ..plain }),
        is_connected: is_never_empty && has(Shape { is_connected: true, ..plain }),
        ..plain
    })
}

/// How a column stands to the one before it, if `least` rows show that it is never below it.
fn rise(table: &Table<'_>, id: ColumnId, least: usize) -> Option<Rise> {
    let (column, before) = (&table.columns[id], &table.columns[id - 1]);
    if !column.is_number() || !before.is_number() || !table.always(id, id - 1, |right, left| left <= right) {
        return None;
    }
    let strict = column.numbers().zip(before.numbers()).filter(|(right, left)| left < right).count();
    match strict {
        _ if strict < least => None,
        _ if strict == column.cells.len() => Some(Rise::Strict),
        _ => Some(Rise::OrEqual),
    }
}

/// Whether the samples show a number that is never above the one before it, like `k` in `n k`.
fn falls(table: &Table<'_>, id: ColumnId) -> bool {
    let (column, before) = (&table.columns[id], &table.columns[id - 1]);
    let evidence = if table.columns.len() == 2 && column.counts.is_empty() { 1 } else { 2 };
    column.is_number()
        && column.line.len() == 2
        && table.always(id, id - 1, |right, left| (0..=left).contains(&right))
        && column.numbers().zip(before.numbers()).filter(|(right, left)| right < left).count() >= evidence
}

fn index(table: &Table<'_>, roles: &[Role], id: ColumnId) -> Option<Index> {
    let column = &table.columns[id];
    let length = column.list_length();
    let counter = length.and_then(|length| table.size_of(length));
    let is_list = column.array.is_some() || column.is_row || column.is_tagged;
    // The rows of an adjacency list name one another.
    let is_adjacency =
        column.is_row && column.array.is_some() && column.line.len() > 1 && column.numbers().count() > 4;
    let counts_it = |size: ColumnId| !is_adjacency && column.is_counted_by(table.columns[size].place);
    let is_candidate = |size: &ColumnId| {
        let role = roles[*size];
        let is_header = is_list && *size == table.columns[*size].line.start && *size < column.line.start;
        let is_free = role.text_length.is_none() && role.index.is_none() && role.ceiling.is_none();
        is_free && (role.is_size || is_header) && (counter == Some(*size) || !counts_it(*size))
    };
    let mut sizes = column.visible.iter().copied().filter(is_candidate);
    let (size, first) = sizes.find_map(|size| Some((size, first_index(table, &[id], size)?)))?;
    let lists = column.lists();
    let longest = lists.iter().map(Vec::len).max()?;
    let is_parent = |list: &Vec<i128>| list.iter().zip(first..).all(|(parent, most)| *parent <= most);
    let kind = match length {
        Some(Length::Of(_, Formula::Same)) if counter == Some(size) => {
            let is_shuffled = lists.iter().any(|list| !list.is_sorted());
            let is_enough = longest > 3 || lists.iter().filter(|list| list.len() > 2).count() > 1;
            let is_single = column.line.len() == 1;
            match lists.iter().all(|list| is_distinct(list))
                && is_shuffled
                && is_enough
                && (is_single || column.array.is_none())
            {
                true => IndexKind::Permutation,
                // A few values that happen to be small.
                false if column.numbers().count() < 3 || !is_single || column.numbers().max() < Some(3) => {
                    return None;
                }
                false => IndexKind::Doubtful,
            }
        }
        Some(Length::Of(_, Formula::OneLess))
            if counter == Some(size)
                && longest > 2
                && column.numbers().max() > Some(1)
                && lists.iter().all(is_parent) =>
        {
            IndexKind::Parent
        }
        _ if counter == Some(size) => IndexKind::Doubtful,
        _ if column.array.is_some() && column.is_row || is_list && id > column.line.start => {
            IndexKind::Doubtful
        }
        _ => IndexKind::Position,
    };
    let is_cell = column.array.is_some() && column.is_row && column.line.len() == 1;
    (!is_cell).then_some(Index { size, first, kind })
}

fn is_distinct(list: &[i128]) -> bool {
    list.iter().collect::<HashSet<_>>().len() == list.len()
}

/// Equal values are what many bugs need, so an order is believed only on good evidence.
fn order(column: &Column<'_>, index: Option<Index>) -> Order {
    let lists = column.lists();
    match index.map(|index| index.kind) {
        Some(IndexKind::Permutation) => return Order { is_distinct: true, is_sorted: false },
        Some(IndexKind::Parent) => return Order::default(),
        _ if column.list_length().is_none() || column.array.is_some() && column.line.len() > 1 => {
            return Order::default();
        }
        _ => {}
    }
    let (mut sorted_by_chance, mut distinct_by_chance) = (1.0, 1.0);
    let width = column.numbers().max().unwrap_or(0) - column.numbers().min().unwrap_or(0) + 1;
    // People write 1 2 3 4 or 10 20 30 when any values will do.
    let is_counting = |list: &[i128]| list.windows(2).all(|pair| pair[1] - pair[0] == list[1] - list[0]);
    for list in lists.iter().filter(|list| !is_counting(list)) {
        let steps = list.windows(2).filter(|pair| pair[0] != pair[1]).count();
        sorted_by_chance /= (2..=steps.min(10) + 1).product::<usize>().max(1) as f64;
        distinct_by_chance *= (0..list.len()).map(|taken| 1.0 - taken as f64 / width as f64).product::<f64>();
    }
    let is_sorted = sorted_by_chance < CHANCE && lists.iter().all(|list| list.is_sorted());
    // Among several examples, a setter who allows equal values mostly shows some.
    let are_many = lists.iter().filter(|list| list.len() >= 3).count() >= 3 && column.numbers().count() >= 12;
    let is_likely_distinct = is_sorted || are_many || distinct_by_chance < CHANCE / 5.0;
    Order {
        is_sorted,
        is_distinct: index.is_none() && is_likely_distinct && lists.iter().all(|list| is_distinct(list)),
    }
}
