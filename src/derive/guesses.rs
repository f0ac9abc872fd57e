//! Rules that a validator checks with loops and containers, which are not followed: a tree, distinct values.
//!
//! Every rule that all the small inputs keep is assumed. Then each is dropped again if the validator accepts
//! just as much without it, unless the small inputs could hardly have kept it by chance.

use std::collections::BTreeSet;

use super::complete::{Seen, characters_of};
use super::outline::{Domain, Field, Item, Outline};
use super::{primes, write};
use crate::inputs::{Expr, FieldId, Profile, Spec};

/// These bound the runs of the validator. Counts keep the result the same on every machine, as a clock would not.
const MAX_GUESSES: usize = 24;
const MAX_CANDIDATES: usize = 300;
const MAX_WORDS: usize = 60;
/// A grid with more different values than this has no special cells.
const MAX_SYMBOLS: usize = 16;
/// Fewer small inputs than this may keep a rule by chance.
const CONVINCING_INPUTS: usize = 10;
/// The sizes of the random probes. Small ones are dense, so they repeat an edge or close a cycle.
const RANDOM_PROBES: [i128; 6] = [3, 4, 5, 6, 8, 40];
const PROBE_SIZE: i128 = 12;
/// When the validator accepts this many probes, no field is cut down to a list for the sake of the others.
const ENOUGH_PROBES: usize = 2;

#[derive(Clone, Debug)]
enum Guess {
    /// A repeat, the two ends of its edges, and `simple`, `connected` or `dag`.
    Graph(usize, [FieldId; 2], &'static str),
    Keys(usize, Vec<FieldId>),
    /// As it is written in a spec.
    Modifier(FieldId, String),
    /// A string, and the earlier one whose values it has.
    Among(FieldId, FieldId),
    /// Only the characters that the small inputs have.
    Characters(FieldId, BTreeSet<char>),
    /// Primes from all over the field's range.
    Primes(FieldId, Vec<String>),
    /// Only the values that the small inputs have. It gives up the field's bounds, so it is the last resort.
    Values(FieldId, Vec<String>),
}

impl Guess {
    fn is_list(&self) -> bool {
        matches!(self, Self::Primes(..) | Self::Values(..))
    }

    fn is_last_resort(&self) -> bool {
        matches!(self, Self::Values(..))
    }

    fn apply(&self, outline: &mut Outline) {
        match self {
            Self::Graph(repeat, ends, property) => {
                outline.repeats[*repeat].graph.get_or_insert((*ends, BTreeSet::new())).1.insert(property);
            }
            Self::Keys(repeat, keys) => outline.repeats[*repeat].keys.clone_from(keys),
            Self::Modifier(id, modifier) => outline.fields[*id].modifiers.push(modifier.clone()),
            Self::Among(id, source) => outline.fields[*id].among = Some(*source),
            Self::Characters(id, characters) => {
                if let Domain::Text(pieces) = &mut outline.fields[*id].domain {
                    pieces[0].characters = Some(characters.clone());
                }
            }
            Self::Primes(id, values) | Self::Values(id, values) => {
                let field = &mut outline.fields[*id];
                (field.domain, field.total) = (Domain::Words(values.clone()), None);
            }
        }
    }
}

fn with(outline: &Outline, guesses: &[Guess]) -> Outline {
    let mut outline = outline.clone();
    guesses.iter().for_each(|guess| guess.apply(&mut outline));
    outline
}

fn spec(outline: &Outline, guesses: &[Guess]) -> Option<Spec> {
    Spec::parse(&write::text(&with(outline, guesses)), "").ok()
}

struct Trial<'a> {
    outline: &'a Outline,
    /// The outline with no guess.
    loose: Spec,
    /// The small inputs that it fits.
    fitting: Vec<&'a [u8]>,
    accepts: &'a mut dyn FnMut(&[u8]) -> bool,
    kept: Vec<Guess>,
}

pub struct Tightened {
    pub outline: Outline,
    /// The same, but that no field is cut down to the values of the small inputs.
    pub unlisted: Outline,
}

/// `accepts` runs the validator.
pub fn tighten(
    outline: &Outline,
    small: &[&str],
    seen: &Seen,
    accepts: &mut dyn FnMut(&[u8]) -> bool,
) -> Tightened {
    let mut kept = needed(outline, small, seen, accepts);
    let tight = with(outline, &kept);
    kept.retain(|guess| !guess.is_list());
    Tightened { outline: tight, unlisted: with(outline, &kept) }
}

fn needed(
    outline: &Outline,
    small: &[&str],
    seen: &Seen,
    accepts: &mut dyn FnMut(&[u8]) -> bool,
) -> Vec<Guess> {
    let Some(loose) = spec(outline, &[]) else { return Vec::new() };
    let fitting =
        small.iter().map(|input| input.as_bytes()).filter(|input| loose.validate(input).is_ok()).collect();
    let mut trial = Trial { outline, loose, fitting, accepts, kept: Vec::new() };
    let mut untried = candidates(outline, seen);
    untried.truncate(MAX_CANDIDATES);
    let (accepted, all) = trial.score();
    if accepted == all {
        untried.retain(|guess| trial.is_evident(guess));
        trial.assume(untried);
        return trial.kept;
    }
    let lists: Vec<Guess> = untried.iter().filter(|guess| guess.is_list()).cloned().collect();
    let mut accepted = 0;
    // Some guesses cannot be written together, so those that were in each other's way get a second round.
    for _ in 0..2 {
        let settled = trial.kept.len();
        untried = trial.assume(untried);
        accepted = trial.prune(settled);
        if accepted == all {
            break;
        }
    }
    // Lists that only work together may still have been in different rounds.
    if accepted == 0 {
        let settled = trial.kept.len();
        trial.assume(lists);
        trial.prune(settled);
    }
    trial.kept
}

impl Trial<'_> {
    fn holds(&self, guesses: &[Guess]) -> bool {
        // A list of values comes from the small inputs, though it may leave some out.
        let rules: Vec<Guess> = guesses.iter().filter(|guess| !guess.is_list()).cloned().collect();
        let fits = |spec: Spec| self.fitting.iter().all(|input| spec.validate(input).is_ok());
        spec(self.outline, guesses).is_some() && spec(self.outline, &rules).is_some_and(fits)
    }

    /// Adds each guess that the small inputs keep, and gives back the rest.
    fn assume(&mut self, guesses: Vec<Guess>) -> Vec<Guess> {
        let mut left = Vec::new();
        for guess in guesses {
            self.kept.push(guess);
            if self.kept.len() > MAX_GUESSES || !self.holds(&self.kept) {
                left.extend(self.kept.pop());
            }
        }
        left
    }

    /// Drops the guesses after the first `settled` that are not needed, and gives the score of the rest.
    fn prune(&mut self, settled: usize) -> usize {
        let mut best = self.score().0;
        // Two fields that must agree seem each to need a list only because the other has one.
        let (lists, rules): (Vec<_>, Vec<_>) =
            self.kept[settled..].iter().cloned().partition(Guess::is_last_resort);
        if lists.len() > 1 {
            let all = self.kept.clone();
            self.kept.splice(settled.., rules);
            match self.score().0 {
                without if without >= ENOUGH_PROBES => best = without,
                _ => self.kept = all,
            }
        }
        for position in (settled..self.kept.len()).rev() {
            let guess = self.kept.remove(position);
            let without = self.score().0;
            let is_needed = if guess.is_last_resort() {
                without < best.min(ENOUGH_PROBES)
            } else {
                without < best || (without == best && self.is_evident(&guess))
            };
            if is_needed { self.kept.insert(position, guess) } else { best = without }
        }
        best
    }

    /// How many probes the validator accepts, and how many there are.
    fn score(&mut self) -> (usize, usize) {
        let probes = spec(self.outline, &self.kept).map(|spec| probes(&spec)).unwrap_or_default();
        (probes.iter().flatten().filter(|probe| (self.accepts)(probe)).count(), probes.len())
    }

    /// Whether it is a rule of order or of structure that many small inputs keep and random ones seldom do.
    /// The statement then most likely promises it, even if the validator does not check it.
    fn is_evident(&self, guess: &Guess) -> bool {
        const DRAWS: u64 = 12;
        let alone = std::slice::from_ref(guess);
        let is_structural = matches!(guess, Guess::Graph(..) | Guess::Modifier(..) | Guess::Among(..));
        if !is_structural || self.fitting.len() < CONVINCING_INPUTS || !self.holds(alone) {
            return false;
        }
        let Some(tight) = spec(self.outline, alone) else { return false };
        let inputs: Vec<_> =
            (0..DRAWS).filter_map(|seed| self.loose.large(Profile::RANDOM, seed, 6)).collect();
        let kept = inputs.iter().filter(|input| tight.validate(&input.bytes).is_ok()).count();
        kept * 3 < inputs.len()
    }
}

/// Small inputs of every profile. `None` is one that could not be drawn.
fn probes(spec: &Spec) -> Vec<Option<Vec<u8>>> {
    let patterned = Profile::USUAL.into_iter().filter(|profile| spec.suits(*profile));
    let patterned = patterned.map(|profile| spec.large(profile, 0, PROBE_SIZE));
    let random =
        RANDOM_PROBES.into_iter().zip(1..).map(|(size, seed)| spec.large(Profile::RANDOM, seed, size));
    patterned.chain(random).map(|input| Some(input?.bytes)).collect()
}

/// Those that narrow the inputs least come first, and are dropped last.
fn candidates(outline: &Outline, seen: &Seen) -> Vec<Guess> {
    let (mut of_rows, mut of_fields, mut of_values) = (Vec::new(), Vec::new(), Vec::new());
    let mut strings: Vec<FieldId> = Vec::new();
    for (repeat, items) in outline.lines() {
        let is_case = repeat.is_some_and(|repeat| outline.repeats[repeat].is_cases);
        let repeat = if is_case { None } else { repeat };
        let ids: Vec<FieldId> =
            items.iter().filter_map(Item::field).filter(|id| seen.contains_key(id)).collect();
        if let Some(repeat) = repeat {
            of_rows.extend(rules_of_rows(outline, repeat, &ids));
        }
        for id in ids {
            let (field, values) = (&outline.fields[id], &seen[&id]);
            let is_text = matches!(field.domain, Domain::Text(_));
            if is_text {
                let sources = strings.iter().filter(|source| values.is_subset(&seen[source]));
                of_fields.extend(sources.map(|source| Guess::Among(id, *source)));
                strings.push(id);
            }
            let mut rules = modifiers(field, values, repeat.is_some());
            // An order would be among the cases, which have nothing to do with each other.
            if is_case
                && is_text
                && field.range().is_some_and(|length| length.high.as_ref().is_none_or(Expr::is_constant))
            {
                rules.retain(|rule| rule.starts_with("once"));
            }
            of_fields.extend(rules.into_iter().map(|text| Guess::Modifier(id, text)));
            if matches!(&field.domain, Domain::Text(pieces) if pieces.len() == 1) {
                of_values.push(Guess::Characters(id, characters_of(values)));
            }
            let is_one_of_many = repeat.is_some() || field.count.is_some();
            let is_tied =
                field.range().and_then(|range| range.high.as_ref()).is_some_and(|high| !high.is_constant());
            if !outline.is_count(id) {
                of_values.extend(primes::in_range_of(field, values).map(|list| Guess::Primes(id, list)));
            }
            if !is_tied
                && !outline.is_count(id)
                && (is_text || (is_one_of_many && values.len() <= MAX_SYMBOLS))
            {
                of_values.push(Guess::Values(id, listed(values)));
            }
        }
    }
    [of_rows, of_fields, of_values].concat()
}

/// If there are too many, the longest is among those that stay, since its length is a size to reach.
fn listed(values: &BTreeSet<String>) -> Vec<String> {
    let mut list: BTreeSet<&String> = values.iter().take(MAX_WORDS - 1).collect();
    list.extend(values.iter().max_by_key(|value| value.len()));
    list.into_iter().cloned().collect()
}

fn rules_of_rows(outline: &Outline, repeat: usize, ids: &[FieldId]) -> Vec<Guess> {
    let integers: Vec<FieldId> = ids.iter().copied().filter(|id| outline.fields[*id].is_integer()).collect();
    let names_size = |id: FieldId| {
        let high = outline.fields[id].range().and_then(|range| range.high.as_ref());
        high.is_some_and(|high| !high.is_constant())
    };
    let mut guesses = Vec::new();
    if let Some(&[from, to]) = integers.windows(2).find(|pair| pair.iter().all(|id| names_size(*id))) {
        guesses.extend(
            ["simple", "connected", "dag"].map(|property| Guess::Graph(repeat, [from, to], property)),
        );
    }
    // A later guess at the keys replaces an earlier one, until it is dropped.
    if integers.len() > 2 {
        guesses.push(Guess::Keys(repeat, integers.clone()));
    }
    if integers.len() >= 2 {
        guesses.push(Guess::Keys(repeat, integers[..2].to_vec()));
    }
    guesses
}

fn modifiers(field: &Field, values: &BTreeSet<String>, is_in_rows: bool) -> Vec<String> {
    let is_text = matches!(field.domain, Domain::Text(_));
    let mut modifiers = Vec::new();
    if is_text || field.count.is_some() {
        let symbols: BTreeSet<String> = if is_text {
            characters_of(values).iter().map(char::to_string).collect()
        } else {
            values.clone()
        };
        if symbols.len() <= MAX_SYMBOLS {
            modifiers.extend(
                symbols.iter().map(|symbol| format!("once {}", write::member(symbol, &field.domain))),
            );
        }
        let is_ragged = matches!(&field.domain, Domain::Text(pieces) if pieces.iter().any(|piece| piece.length.low != piece.length.high));
        if is_in_rows && !is_ragged {
            let diagonal =
                symbols.iter().filter(|symbol| is_text || ["0", "1", "-1"].contains(&symbol.as_str()));
            modifiers.extend(
                diagonal
                    .take(MAX_SYMBOLS)
                    .map(|symbol| format!("diagonal {}", write::member(symbol, &field.domain))),
            );
            modifiers.push("symmetric".into());
        }
    }
    if is_in_rows || is_text || field.count.is_some() {
        // The rows of a map are often distinct by chance; a permutation has each number once by its nature.
        let position = if is_text { modifiers.len() } else { 0 };
        modifiers.splice(position..position, ["distinct".into(), "sorted".into()]);
    }
    modifiers
}
