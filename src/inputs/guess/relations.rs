//! Rules between columns that statements often have, and that a draft keeps where no sample breaks them.
//!
//! A sample or two prove none of them. But a rule that is kept without need only leaves out some inputs, while
//! one that is missed spoils most.

use std::collections::HashSet;

use super::layout::{Formula, Length};
use super::names::counts_cases;
use super::roles::{IndexKind, Limit, Role};
use super::table::{ColumnId, Table};

/// The rules that hold at any size: what differs, what is even, and what numbers rows or parents.
pub fn add_conditions(table: &Table<'_>, roles: &mut [Role]) {
    for id in 0..roles.len() {
        roles[id].root = root(table, id);
        if table.columns[id].is_number() && roles[id].text_length.is_none() {
            if is_serial(table, roles, id) {
                roles[id] = Role { is_serial: true, ..Role::default() };
                // A row's number bounds nothing, though it is below or above its neighbour.
                (roles[id + 1].rise, roles[id + 1].ceiling) = (None, None);
                continue;
            }
            roles[id].parity = parity(table, roles, id);
            roles[id].differs_from = differs_from(table, roles, id);
            roles[id].starts_key = starts_key(table, roles, id);
            roles[id].floor = roles[id].floor.or_else(|| near_corner(table, roles, id));
        }
    }
}

/// Bounds of one column by another, like a weight by a capacity.
pub fn add_limits(table: &Table<'_>, roles: &mut [Role]) {
    for id in 0..roles.len() {
        if roles[id].text_length.is_none() && roles[id].ceiling.is_none() {
            roles[id].ceiling = ceiling(table, roles, id);
        }
        roles[id].floor = roles[id].floor.or_else(|| floor(table, roles, id));
    }
}

fn is_serial(table: &Table<'_>, roles: &[Role], id: ColumnId) -> bool {
    let column = &table.columns[id];
    id == column.line.start
        && column.line.len() > 1
        && !column.is_tagged
        && !roles[id].is_size
        && roles[id].shape.is_none()
        && roles[id].index.is_none_or(|index| index.kind != IndexKind::Position)
        && column.cells.iter().any(|cell| cell.at.index >= 3)
        && column.cells.iter().all(|cell| cell.numbers[0] == cell.at.index as i128)
}

/// The 0 or -1 that starts an array, if each later value is an earlier position.
fn root(table: &Table<'_>, id: ColumnId) -> Option<i128> {
    let column = &table.columns[id];
    let is_counted = matches!(column.array, Some(Length::Of(_, Formula::Same)));
    let mark =
        column.numbers().next().filter(|mark| is_counted && column.is_whole && matches!(mark, -1 | 0))?;
    let is_tree = |list: &Vec<i128>| {
        list.first() == Some(&mark)
            && list[1..].iter().zip(1..).all(|(parent, most)| (1..=most).contains(parent))
    };
    let lists = column.lists();
    (column.numbers().max() > Some(1) && lists.iter().all(is_tree)).then_some(mark)
}

fn parity(table: &Table<'_>, roles: &[Role], id: ColumnId) -> Option<i128> {
    let values: HashSet<i128> = table.columns[id].numbers().collect();
    let remainder = values.iter().next()? % 2;
    // People write round numbers when any will do.
    let telling = values.iter().filter(|value| *value % 5 != 0).count();
    let counts_pairs = roles[id].is_size && remainder == 0 && table.columns[id].cells.len() >= 4;
    let is_believed = telling >= 3 || counts_pairs;
    let is_free = roles[id].index.is_none() && !roles[id].order.is_distinct && !counts_cases(table, id);
    (is_free && is_believed && values.iter().all(|value| *value >= 0 && value % 2 == remainder))
        .then_some(remainder)
}

/// The start, if this is the goal.
fn differs_from(table: &Table<'_>, roles: &[Role], id: ColumnId) -> Option<ColumnId> {
    let (column, role) = (&table.columns[id], roles[id]);
    let before = id.checked_sub(1).filter(|before| column.line.contains(before))?;
    let is_pair = role.index.is_some()
        && roles[before].index.map(|index| index.size) == role.index.map(|index| index.size)
        && table.columns[before].is_number();
    let is_free = column.is_parameter() && role.rise.is_none();
    (is_pair && is_free && table.always(id, before, |this, that| this != that)).then_some(before)
}

/// Whether it and the next column are points, cells or ranges, of which no list has one twice.
fn starts_key(table: &Table<'_>, roles: &[Role], id: ColumnId) -> bool {
    let column = &table.columns[id];
    let is_value = |id: ColumnId| table.columns[id].is_number() && !roles[id].is_size;
    if !column.is_row
        || id != column.line.start
        || column.line.len() < 2
        || !is_value(id)
        || !is_value(id + 1)
    {
        return false;
    }
    let is_settled = roles[id].shape.is_some_and(|shape| shape.is_tree || shape.is_simple)
        || roles[id..id + 2]
            .iter()
            .any(|role| role.index.is_some_and(|index| index.kind == IndexKind::Permutation));
    let (firsts, seconds) = (column.lists(), table.columns[id + 1].lists());
    let differ = |(firsts, seconds): (&Vec<i128>, &Vec<i128>)| {
        firsts.iter().zip(seconds).collect::<HashSet<_>>().len() == firsts.len()
    };
    !is_settled
        && column.list_length().is_some()
        && firsts.iter().any(|list| list.len() >= 2)
        && firsts.iter().zip(&seconds).all(differ)
}

/// The `x1` of `x1 y1 x2 y2`, for the `x2`, and likewise for `y2`.
fn near_corner(table: &Table<'_>, roles: &[Role], id: ColumnId) -> Option<Limit> {
    let column = &table.columns[id];
    let start = column.line.start;
    if column.line.len() < 4 || !(start + 2..start + 4).contains(&id) || column.cells.len() < 2 {
        return None;
    }
    let is_plain =
        |id: ColumnId| table.columns[id].is_number() && !roles[id].is_size && roles[id].shape.is_none();
    let rises = |far: ColumnId| table.always(far, far - 2, |far, near| near <= far);
    if !(start..start + 4).all(is_plain) || !rises(start + 2) || !rises(start + 3) {
        return None;
    }
    let is_strict = roles[id].index.is_none() && table.always(id, id - 2, |far, near| near < far);
    Some(Limit { column: id - 2, is_strict })
}

/// The least of the earlier parameters and lengths that it never passes.
fn ceiling(table: &Table<'_>, roles: &[Role], id: ColumnId) -> Option<Limit> {
    let (column, role) = (&table.columns[id], roles[id]);
    let is_placed =
        role.index.is_some_and(|index| index.kind != IndexKind::Doubtful) && !column.is_parameter();
    let is_settled =
        is_placed || role.is_serial || role.order.is_distinct || role.diagonal.or(role.root).is_some();
    // A flag is below nearly anything.
    let is_flag = !column.is_parameter() && column.measures().max() <= Some(1);
    if is_settled || is_flag || !column.is_whole && !column.is_string() {
        return None;
    }
    let could_bound = |other: &ColumnId| {
        let earlier = &table.columns[*other];
        let is_length = earlier.is_string() && roles[*other].text_length.is_none();
        // Sizes that bound a list's values make it an index, which `roles` has found.
        let is_capacity = earlier.is_whole
            && !roles[*other].is_size
            && column.is_whole
            && !role.is_size
            && !column.is_parameter();
        (is_length || is_capacity)
            && column.follows(earlier)
            && table.always(id, *other, |value, bound| value <= bound)
    };
    (0..id).filter(could_bound).min_by_key(|other| table.columns[*other].measures().max()).map(Limit::at)
}

/// The number before a string, if it could be a position in it.
fn floor(table: &Table<'_>, roles: &[Role], id: ColumnId) -> Option<Limit> {
    let (column, before) = (&table.columns[id], id.checked_sub(1)?);
    let earlier = &table.columns[before];
    let is_string = column.is_string() && column.is_parameter() && roles[id].text_length.is_none();
    let is_number = earlier.is_number() && earlier.is_parameter() && roles[before].text_length.is_none();
    (is_string
        && is_number
        && earlier.counts == column.counts
        && table.always(id, before, |length, position| length >= position))
    .then(|| Limit::at(before))
}
