//! The rules that statements often have, and that a spec can say.
//!
//! Every reader takes its candidates from here, and keeps only those that all the samples keep. That proves none
//! of them. But a rule that is kept without need only leaves out some inputs, while one that is missed spoils most.

use std::collections::BTreeSet;

use super::algebra::{binary, shifted};
use super::outline::{Domain, Field, Origin, Outline, Piece, Range};
use super::print::member;
use crate::inputs::{Expr, FieldId, Operator};

/// The most values in a list.
const MAX_WORDS: usize = 60;
/// A grid with more different values than this has no special cells.
const MAX_SYMBOLS: usize = 16;
/// Trial division is quick up to here.
const MAX_PRIME: i128 = 10_i128.pow(12);

#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    /// It replaces the range of a number, or of a string's length.
    Within(Range),
    Holds(Expr),
    /// A condition on whole lists, which comes after their rows have ended.
    Overall(Expr),
    Total(Expr),
    /// `distinct`, `sorted`, `once "S"` and the like, as a spec writes it.
    Modifier(String),
    /// The rows are edges from this field, and the graph is `simple`, `connected` or a `dag`.
    Edges(FieldId, &'static str),
    /// No two rows agree in all of these.
    Keys(Vec<FieldId>),
    /// It has only values of this earlier string.
    Among(FieldId),
    Characters(BTreeSet<char>),
    /// A name: this capital, and then small letters. With one capital for all, the rest can be distinct or among others.
    Capitalised(char),
    /// A spec cannot say that a number is prime, so these are the first primes of its range, and some from all over it.
    Primes(Vec<String>),
    /// Only the values that the samples have. It gives up the field's bounds, so it is the last resort.
    Values(Vec<String>),
}

/// A rule, with the last field that it is about.
pub type Candidate = (FieldId, Rule);

impl Rule {
    pub fn is_list(&self) -> bool {
        matches!(self, Self::Primes(_) | Self::Values(_))
    }

    /// It picks some of the valid inputs, which need not include the samples.
    pub fn is_choice(&self) -> bool {
        self.is_list() || matches!(self, Self::Among(_) | Self::Capitalised(_))
    }

    pub fn at_least(id: FieldId, least: i128) -> Self {
        Self::at_most(Expr::Number(least), Expr::Name(id))
    }

    pub fn at_most(left: Expr, right: Expr) -> Self {
        Self::Holds(binary(Operator::AtMost, left, right))
    }
}

impl Outline {
    pub fn add(&mut self, id: FieldId, rule: Rule, origin: Origin) {
        if matches!(&rule, Rule::Holds(condition) if self.narrow(id, condition, origin).is_some()) {
            return;
        }
        let field = &mut self.fields[id];
        match (&rule, &mut field.domain) {
            (Rule::Within(range), _) => {
                return field.range_mut().into_iter().for_each(|own| *own = range.clone());
            }
            (Rule::Characters(characters), Domain::Text(pieces)) => {
                pieces[0].characters = Some(characters.clone())
            }
            (Rule::Capitalised(capital), Domain::Text(pieces)) => {
                let Range { low, high, .. } = pieces[0].length.clone();
                let [low, high] = [low, high].map(|bound| Some(shifted(bound?, -1)));
                let piece = |characters, length| Piece { characters: Some(characters), length };
                *pieces = vec![
                    piece([*capital].into(), Range::exactly(Expr::Number(1))),
                    piece(('a'..='z').collect(), Range { low, high, ..pieces[0].length }),
                ];
            }
            (Rule::Primes(values) | Rule::Values(values), domain) => {
                *domain = Domain::Words(values.clone());
                field.rules.retain(|(rule, _)| !matches!(rule, Rule::Total(_)));
            }
            _ => {}
        }
        if field.rules.iter().all(|(known, _)| *known != rule) {
            field.rules.push((rule, origin));
        }
    }

    pub fn with<'a>(&self, rules: impl IntoIterator<Item = &'a Candidate>, origin: Origin) -> Self {
        let mut outline = self.clone();
        rules.into_iter().for_each(|(id, rule)| outline.add(*id, rule.clone(), origin));
        outline
    }

    /// A single value of the whole input, or of a case.
    pub fn is_parameter(&self, id: FieldId) -> bool {
        let field = &self.fields[id];
        field.count.is_none() && field.repeat.is_none_or(|repeat| self.repeats[repeat].is_cases)
    }

    /// Those that narrow the inputs least come first.
    pub fn candidates(&self) -> Vec<Candidate> {
        let (mut of_rows, mut of_fields, mut of_values) = (Vec::new(), Vec::new(), Vec::new());
        let mut strings: Vec<FieldId> = Vec::new();
        for (repeat, mut ids) in self.lines() {
            ids.retain(|id| !self.fields[*id].seen.is_empty());
            let is_case = repeat.is_some_and(|repeat| self.repeats[repeat].is_cases);
            let is_in_rows = repeat.is_some() && !is_case;
            if is_in_rows {
                of_rows.extend(self.rules_of_rows(&ids));
            }
            for id in ids {
                let (field, values) = (&self.fields[id], self.fields[id].values_seen());
                if field.is_text() {
                    let sources = strings.iter().filter(|source| {
                        values.len() <= 3 * values.intersection(&self.fields[**source].values_seen()).count()
                    });
                    of_fields.extend(sources.map(|source| (id, Rule::Among(*source))));
                    strings.push(id);
                }
                let mut modifiers = modifiers(field, &values, is_in_rows);
                // An order would be among the cases, which have nothing to do with each other.
                if is_case && field.is_text() && !field.range().is_some_and(Range::is_tied) {
                    modifiers.retain(|modifier| modifier.starts_with("once"));
                }
                of_fields.extend(modifiers.into_iter().map(|text| (id, Rule::Modifier(text))));
                if matches!(&field.domain, Domain::Text(pieces) if pieces.len() == 1) {
                    of_values.push((id, Rule::Characters(field.characters_seen())));
                    of_values.extend(capital(&values).map(|capital| (id, Rule::Capitalised(capital))));
                }
                if self.is_count(id) {
                    continue;
                }
                of_values.extend(primes(field).map(|list| (id, Rule::Primes(list))));
                let is_symbol = (is_in_rows || field.count.is_some()) && values.len() <= MAX_SYMBOLS;
                if !field.range().is_some_and(Range::is_tied) && (field.is_text() || is_symbol) {
                    // The longest stays, since its length is a size to reach.
                    let mut list: BTreeSet<&String> = values.iter().take(MAX_WORDS - 1).collect();
                    list.extend(values.iter().max_by_key(|value| value.len()));
                    of_values.push((id, Rule::Values(list.into_iter().cloned().collect())));
                }
            }
        }
        [of_rows, of_fields, of_values].concat()
    }

    fn rules_of_rows(&self, ids: &[FieldId]) -> Vec<Candidate> {
        let integers: Vec<FieldId> = ids.iter().copied().filter(|id| self.fields[*id].is_integer()).collect();
        let is_index = |id: &FieldId| self.fields[*id].range().is_some_and(Range::is_tied);
        let mut rules = Vec::new();
        if let Some(&[from, to]) = integers.windows(2).find(|pair| pair.iter().all(is_index)) {
            rules.extend(["simple", "connected", "dag"].map(|property| (to, Rule::Edges(from, property))));
        }
        if let [_, _, .., last] = integers[..] {
            rules.push((last, Rule::Keys(integers.clone())));
        }
        if let [first, second, ..] = integers[..] {
            rules.push((second, Rule::Keys(vec![first, second])));
        }
        rules
    }
}

fn modifiers(field: &Field, values: &BTreeSet<String>, is_in_rows: bool) -> Vec<String> {
    let (is_text, mut modifiers) = (field.is_text(), Vec::new());
    if is_text || field.count.is_some() {
        let characters = || field.characters_seen().iter().map(char::to_string).collect();
        let symbols: BTreeSet<String> = if is_text { characters() } else { values.clone() };
        let with_word = |word: &str, symbol: &String| format!("{word} {}", member(symbol, &field.domain));
        if symbols.len() <= MAX_SYMBOLS {
            modifiers.extend(symbols.iter().map(|symbol| with_word("once", symbol)));
        }
        let is_ragged = matches!(&field.domain, Domain::Text(pieces) if pieces.iter().any(|piece| piece.length.low != piece.length.high));
        if is_in_rows && !is_ragged {
            let diagonal =
                symbols.iter().filter(|symbol| is_text || ["0", "1", "-1"].contains(&symbol.as_str()));
            modifiers.extend(diagonal.take(MAX_SYMBOLS).map(|symbol| with_word("diagonal", symbol)));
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

/// `None` unless every value starts with a capital, and some go on in small letters.
fn capital(values: &BTreeSet<String>) -> Option<char> {
    let is_name =
        |value: &&String| value.len() > 1 && value.bytes().skip(1).all(|letter| letter.is_ascii_lowercase());
    let are_capitalised =
        values.iter().all(|value| value.starts_with(|first: char| first.is_ascii_uppercase()));
    values.iter().find(is_name).filter(|_| are_capitalised)?.chars().next()
}

/// `None` unless the field has a fixed range of whole numbers, and all that were seen are prime.
fn primes(field: &Field) -> Option<Vec<String>> {
    const STEPS: i128 = 30;
    let is_prime = |number: &i128| {
        *number >= 2 && (2..=number.isqrt()).all(|divisor| !(*number as u64).is_multiple_of(divisor as u64))
    };
    let range = field.range().filter(|_| field.is_whole())?;
    let (low, high) = (range.low.as_ref()?.constant()?.max(2), range.high.as_ref()?.constant()?);
    if high > MAX_PRIME || !field.measures().all(|number| number <= high && is_prime(&number)) {
        return None;
    }
    let mut primes: BTreeSet<i128> = (low..=high).filter(is_prime).take(STEPS as usize).collect();
    primes.extend((1..=STEPS).filter_map(|step| (low..=low + (high - low) * step / STEPS).rfind(is_prime)));
    (!primes.is_empty()).then(|| primes.iter().map(i128::to_string).collect())
}
