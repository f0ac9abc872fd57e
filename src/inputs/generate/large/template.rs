//! Grows a small valid input by repeating its parts.
//!
//! That often keeps a rule which no spec can say: brackets match, counts balance, a wall goes round a map.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::Profile;
use super::roles::{Roles, Size, SizeKind};
use crate::inputs::expr::FieldId;
use crate::inputs::generate::Place;
use crate::inputs::syntax::{Field, Item, Spec, Statement};
use crate::inputs::validate::Node;
use crate::model::SizeReached;

/// Of one small input, the pieces of a string that are tried: how long each is at most, and how many there are.
const MAX_PIECE_LENGTH: usize = 6;
const MAX_PIECES: usize = 30;
/// A trial input has this many more copies of each part.
const TRIAL_COPIES: i128 = 3;

/// A small input, and one way to grow it.
#[derive(Clone)]
pub struct Template {
    recording: Rc<Recording>,
    fill: Fill,
    /// It grows only a little, which shows cheaply whether the result is valid.
    is_trial: bool,
    /// How many entries have been used, of each place in the spec.
    sizes_used: BTreeMap<usize, usize>,
    forms_used: BTreeMap<usize, usize>,
    values_used: Vec<usize>,
}

#[derive(Clone, PartialEq)]
enum Fill {
    /// Every list and string starts again at its end.
    Cycle,
    /// Every list goes on with its last value or row. A string of free length stays as it is.
    Pad,
    /// As `Cycle`, but of a string only these positions are repeated.
    Piece(Range<usize>),
}

/// What a small input has, in the order in which it comes.
#[derive(Default)]
struct Recording {
    /// By the place in the spec of a field, a repeat or a line.
    sizes: BTreeMap<usize, Vec<i128>>,
    forms: BTreeMap<usize, Vec<usize>>,
    /// Each field's codes, every time that it has any.
    values: BTreeMap<FieldId, Vec<Vec<i128>>>,
    longest_string: usize,
}

impl Spec {
    /// The ways to grow these inputs for a profile, the simplest first.
    pub fn templates(&self, profile: Profile, small: &[Vec<u8>]) -> Vec<Template> {
        let mut small: Vec<&Vec<u8>> = small.iter().collect();
        small.sort_by_key(|input| input.len());
        let roles = Roles::of(self);
        let record = |input: &Vec<u8>| {
            let mut recording = Recording::default();
            let first_case_only = (!profile.has_many_cases).then_some(&roles);
            recording.add(self, &self.body, &self.read(input, true).ok()?.0, first_case_only);
            Some(Rc::new(recording))
        };
        let recordings: Vec<Rc<Recording>> = small.into_iter().filter_map(record).collect();
        let template = |recording: &Rc<Recording>, fill| Template {
            recording: recording.clone(),
            fill,
            is_trial: false,
            sizes_used: BTreeMap::new(),
            forms_used: BTreeMap::new(),
            values_used: vec![0; self.fields.len()],
        };
        let mut templates: Vec<Template> = recordings.iter().map(|one| template(one, Fill::Cycle)).collect();
        if !profile.has_many_cases {
            templates.extend(recordings.iter().map(|one| template(one, Fill::Pad)));
            for one in &recordings {
                templates.extend(pieces(one.longest_string).map(|piece| template(one, Fill::Piece(piece))));
            }
        }
        templates
    }
}

fn pieces(length: usize) -> impl Iterator<Item = Range<usize>> {
    let from = move |start| (1..=MAX_PIECE_LENGTH).map(move |width| start..start + width);
    (0..length)
        .flat_map(from)
        .filter(move |piece| piece.end <= length && piece.len() < length)
        .take(MAX_PIECES)
}

impl Recording {
    /// With `roles`, only the first of several cases is recorded.
    fn add(&mut self, spec: &Spec, statements: &[Statement], nodes: &[Node], roles: Option<&Roles>) {
        for pair in statements.iter().zip(nodes) {
            match pair {
                (Statement::Line(forms, at), Node::Line(form, fields)) => {
                    self.forms.entry(*at).or_default().push(*form);
                    for (id, codes) in forms[*form].iter().filter_map(Item::field).zip(fields) {
                        self.add_field(id, &spec.fields[id], codes);
                    }
                }
                (Statement::Repeat(repeat), Node::Rows(rows)) => {
                    self.sizes.entry(repeat.at).or_default().push(rows.len() as i128);
                    let is_cut = roles.is_some_and(|roles| roles.repeats_of_cases.contains(&repeat.id));
                    for row in rows.iter().take(if is_cut { 1 } else { usize::MAX }) {
                        self.add(spec, &repeat.body, row, roles);
                    }
                }
                _ => {}
            }
        }
    }

    fn add_field(&mut self, id: FieldId, field: &Field, codes: &[i128]) {
        let size = if field.length.is_some() { codes.len() as i128 } else { codes[0] };
        self.sizes.entry(field.at).or_default().push(size);
        if !codes.is_empty() {
            self.values.entry(id).or_default().push(codes.to_vec());
        }
        if field.is_text() {
            self.longest_string = self.longest_string.max(codes.len());
        }
    }
}

impl Fill {
    /// Entry `number` of a list that goes on for ever.
    fn entry<'a, T>(&self, list: &'a [T], number: usize) -> &'a T {
        &list[if *self == Self::Pad { number.min(list.len() - 1) } else { number % list.len() }]
    }
}

fn next(used: &mut usize) -> usize {
    *used += 1;
    *used - 1
}

impl Template {
    pub fn trial(&self) -> Self {
        Self { is_trial: true, ..self.clone() }
    }

    pub(super) fn pads(&self) -> bool {
        self.fill == Fill::Pad
    }

    /// The size at this place in the spec, of at most `most`. In one of many cases, it stays as it was.
    pub(super) fn size(&mut self, at: usize, role: &Size, most: i128, stays: bool) -> Option<i128> {
        let seen =
            *self.fill.entry(self.recording.sizes.get(&at)?, next(self.sizes_used.entry(at).or_default()));
        let step = match &self.fill {
            _ if stays && !matches!(role.kind, SizeKind::Cases(_)) => return Some(seen.min(most)),
            Fill::Pad if role.is_length => return Some(seen.min(most)),
            Fill::Piece(piece) if role.is_length => piece.len() as i128,
            Fill::Pad => 1,
            Fill::Cycle | Fill::Piece(_) => seen.max(1),
        };
        let most = if self.is_trial { most.min(seen + step * TRIAL_COPIES) } else { most };
        // Whole copies are the likeliest to be valid, but only a string is nearly sure to need them.
        let whole = most - (most - seen).max(0) % step;
        Some(if role.is_length || SizeReached::new("", whole, most).is_at_bound() { whole } else { most })
    }

    pub(super) fn form(&mut self, at: usize) -> Option<usize> {
        Some(*self.fill.entry(self.recording.forms.get(&at)?, next(self.forms_used.entry(at).or_default())))
    }

    /// The next single value of a field, or the one at this place in its array or string.
    pub(super) fn code(&mut self, id: FieldId, field: &Field, place: Place) -> Option<i128> {
        let Place { position, length } = if field.length.is_some() { place } else { Place::default() };
        self.values_used[id] += usize::from(position == 0);
        let codes = self.fill.entry(self.recording.values.get(&id)?, self.values_used[id].checked_sub(1)?);
        Some(match &self.fill {
            Fill::Piece(piece) if field.is_text() && piece.end <= codes.len() && codes.len() <= length => {
                let added = length - codes.len();
                match position {
                    _ if position < piece.start => codes[position],
                    _ if position < piece.end + added => {
                        codes[piece.start + (position - piece.start) % piece.len()]
                    }
                    _ => codes[position - added],
                }
            }
            fill => *fill.entry(codes, position),
        })
    }
}
