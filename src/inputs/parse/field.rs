//! One field: its name, length, domain and modifiers.

use super::{Parsed, Parser, not_empty};
use crate::inputs::MAX_VALUES;
use crate::inputs::expr::{Expr, FieldId};
use crate::inputs::grid::Grid;
use crate::inputs::lexer::Kind;
use crate::inputs::syntax::{Bounds, Domain, Field, Order};
use crate::inputs::validate::parse_number;

const MAX_DECIMALS: i128 = 18;
const MAX_EXACTLY: i128 = 20;
const MAX_CHARACTERS: usize = 20_000;
pub const KEYWORDS: [&str; 10] = ["in", "of", "index", "min", "max", "repeat", "require", "and", "or", "not"];

impl Parser<'_> {
    pub(super) fn field(&mut self) -> Parsed<FieldId> {
        let at = self.token().at;
        if matches!(self.token().kind, Kind::Number(_)) {
            return self.fail("expected a field; write numbers with no commas, and fixed text in quotes");
        }
        let name = self.word("a field, like `n in 1..100`, or text in quotes")?;
        if KEYWORDS.contains(&name) || self.visible.iter().any(|id| self.fields[*id].name == name) {
            return Err((at, format!("the name `{name}` is taken; choose another")));
        }
        let length = if self.take("[") {
            Some(self.size().and_then(|size| self.expect("]").map(|()| size))?)
        } else {
            None
        };
        self.is_in_array = length.is_some();
        let domain = self.domain()?;
        self.is_in_array = false;
        let is_text = matches!(domain, Domain::Characters { .. });
        if !is_text && length.as_ref().is_some_and(|length| !length.is_exact()) {
            return Err((
                at,
                "only a string may have a range of lengths; read the array's length into a name first".into(),
            ));
        }
        let (order, total, mut grid) = self.modifiers(&domain)?;
        let among = if self.take("among") { Some(self.recalled(&domain)?) } else { None };
        if among.is_some()
            && (length.is_none() || order.is_sorted || total.is_some() || grid != Grid::default())
        {
            return Err((
                at,
                "`among` needs a string with a length, and no other modifier but `distinct`".into(),
            ));
        }
        if grid != Grid::default() && (length.is_none() || order != Order::default() || total.is_some()) {
            return Err((
                at,
                "`once`, `exactly`, `symmetric` and `diagonal` need an array or a string with no other modifier".into(),
            ));
        }
        let row_start = self.enclosing.last().copied();
        let is_ragged = row_start.zip(length.as_ref()).is_some_and(|(first, length)| {
            !length.is_exact() || length.any(|bound| bound.varies_from(first))
        });
        grid.is_per_row = is_ragged && grid != Grid::default();
        let is_column = row_start.is_some_and(|first| {
            length.as_ref().is_none_or(|length| is_text && !length.any(|bound| bound.varies_from(first)))
        });
        if order != Order::default() && length.is_none() && !is_column {
            return Err((
                at,
                "`distinct`, `sorted` and `increasing` need an array, or a field inside a repeat".into(),
            ));
        }
        if among.is_some() && order.is_distinct && !is_column {
            return Err((at, "`distinct` and `among` go together only for one string in each row".into()));
        }
        let varies =
            |bounds: &Bounds| {
                bounds.any(|bound| {
                    if is_column { bound.varies_from(row_start.unwrap_or(0)) } else { bound.uses_index() }
                })
            };
        let is_steady = !matches!(&domain, Domain::Numbers { bounds, .. } if varies(bounds));
        if total.is_some() && matches!(domain, Domain::Words { numbers: None, .. }) {
            return Err((at, "`total` needs numbers, or a string whose lengths it adds up".into()));
        }
        if let Domain::Numbers { bounds, .. } = &domain {
            self.note_indices(
                &bounds.high,
                if length.is_some() { self.fields.len() } else { row_start.unwrap_or(0) },
            );
        }
        self.visible.push(self.fields.len());
        self.fields.push(Field {
            name: name.into(),
            at,
            length,
            domain,
            order,
            is_column,
            is_steady,
            total,
            grid,
            among,
            is_recalled: false,
            is_listed: false,
            joins_previous: false,
            joins_next: false,
            is_key: false,
            is_size: false,
            counts_cases: false,
            cap: None,
            conditions: Vec::new(),
        });
        Ok(self.fields.len() - 1)
    }

    /// A modest number that bounds many values, as `n` does in `repeat q: u in 1..n`, is a size: a solution
    /// keeps an array that long. Fields from `first` on are in the same row, so they bound only one value.
    fn note_indices(&mut self, high: &Expr, first: FieldId) {
        for id in high.names().into_iter().filter(|id| *id < first) {
            let most = self.fields[id].bounds().and_then(|bounds| bounds.high.constant());
            self.fields[id].is_size |= most.is_some_and(|most| most <= MAX_VALUES as i128);
        }
    }

    fn modifiers(&mut self, domain: &Domain) -> Parsed<(Order, Option<Expr>, Grid)> {
        let (mut order, mut total, mut grid) = (Order::default(), None, Grid::default());
        loop {
            if self.take("distinct") {
                order.is_distinct = true
            } else if self.take("sorted") {
                order.is_sorted = true
            } else if self.take("increasing") {
                order = Order { is_distinct: true, is_sorted: true }
            } else if self.take("total") {
                total = Some(self.expression()?)
            } else if self.take("once") {
                self.fixed_count(&mut grid, domain, 1)?
            } else if self.take("exactly") {
                let Kind::Number(count @ 1..=MAX_EXACTLY) = self.token().kind else {
                    return self
                        .fail(format!("expected a count from 1 to {MAX_EXACTLY}, as in `exactly 2 \"S\"`"));
                };
                self.position += 1;
                self.fixed_count(&mut grid, domain, count as usize)?
            } else if self.take("symmetric") {
                grid.is_symmetric = true
            } else if self.take("diagonal") {
                grid.diagonal = Some(self.member(domain)?)
            } else {
                return Ok((order, total, grid));
            }
        }
    }

    fn fixed_count(&mut self, grid: &mut Grid, domain: &Domain, count: usize) -> Parsed<()> {
        let code = self.member(domain)?;
        grid.once.retain(|other| *other != code);
        grid.once.extend(std::iter::repeat_n(code, count));
        Ok(())
    }

    /// The field that `among` names. Its block may have ended.
    fn recalled(&mut self, domain: &Domain) -> Parsed<FieldId> {
        let at = self.token().at;
        let name = self.word("the name of an earlier string")?;
        let is_alike = |field: &Field| match (&field.domain, domain) {
            (Domain::Characters { characters, .. }, Domain::Characters { characters: own, .. }) => {
                characters == own && field.length.is_some()
            }
            _ => false,
        };
        match self.fields.iter().rposition(|field| field.name == name) {
            Some(id) if is_alike(&self.fields[id]) => {
                self.fields[id].is_recalled = true;
                Ok(id)
            }
            _ => Err((at, format!("`{name}` must be an earlier string of the same characters"))),
        }
    }

    /// The code of one value of the domain: a whole number, or a word or a character in quotes.
    fn member(&mut self, domain: &Domain) -> Parsed<i128> {
        let at = self.token().at;
        let written = match self.text() {
            Some(text) => Some(text),
            None => self.expression()?.constant().map(|number| number.to_string()),
        };
        let code = written.and_then(|written| match domain {
            Domain::Numbers { decimals, .. } => parse_number(&written, *decimals),
            Domain::Words { words, .. } => Some(words.iter().position(|word| *word == written)? as i128),
            Domain::Characters { characters, .. } => {
                Some(characters.binary_search(&written.parse().ok()?).ok()? as i128)
            }
        });
        code.ok_or((at, "expected one of the field's own values, like `0` or `\"S\"`".into()))
    }

    fn domain(&mut self) -> Parsed<Domain> {
        if self.take("of") {
            let at = self.token().at;
            let written =
                self.text().map_or_else(|| self.fail("expected characters in quotes, like \"a-z\""), Ok)?;
            self.warnings.extend(other_notation(&written).map(|message| (at, message)));
            return characters(&written).map_err(|message| (at, message));
        }
        if !self.take("in") {
            return self.fail(match self.token().kind {
                Kind::Symbol(",") => "each name needs a range of its own, like `n in 1..9, m in 1..9`",
                Kind::Symbol("[") => "a grid is a repeat of rows, like `repeat n: row[m] in 0..1`",
                _ => "expected `in` with a range or a set, or `of` with characters",
            });
        }
        if self.take("{") {
            return self.set();
        }
        let at = self.token().at;
        let low = self.expression()?;
        self.expect("..")?;
        let bounds = not_empty(Bounds { low, high: self.expression()? }, at)?;
        let mut decimals = 0;
        if self.take("decimals") {
            let Kind::Number(count @ 0..=MAX_DECIMALS) = self.token().kind else {
                return self.fail(format!("expected a number of decimals, up to {MAX_DECIMALS}"));
            };
            self.position += 1;
            decimals = count as u32;
        }
        let is_open = ["above", "below"].map(|word| decimals > 0 && self.take(word));
        Ok(Domain::Numbers { bounds, decimals, is_open })
    }

    fn set(&mut self) -> Parsed<Domain> {
        let mut members: Vec<(Option<i128>, String)> = Vec::new();
        while members.is_empty() || self.take(",") {
            let sign = if self.take("-") { -1 } else { 1 };
            members.push(match &self.token().kind {
                Kind::Number(number) => (Some(sign * number), (sign * number).to_string()),
                Kind::Word(word) if sign > 0 => (None, (*word).to_owned()),
                Kind::Text(text) if sign > 0 && !text.is_empty() && !text.contains(char::is_whitespace) => {
                    (None, text.clone())
                }
                _ => return self.fail("expected a number, or one word in quotes"),
            });
            self.position += 1;
        }
        self.expect("}")?;
        let first = members[0].1.clone();
        let mut seen = std::collections::HashSet::new();
        members.retain(|(_, word)| seen.insert(word.clone()));
        members.sort();
        let (numbers, words): (Vec<_>, Vec<_>) = members.into_iter().unzip();
        let simplest = words.iter().position(|word| *word == first).unwrap_or(0) as i128;
        Ok(Domain::Words { words, numbers: numbers.into_iter().collect(), simplest })
    }
}

/// `a-z0-9_`. A `-` at either end stands for itself.
fn characters(written: &str) -> Result<Domain, String> {
    let written: Vec<char> = written.chars().collect();
    let (mut characters, mut rest) = (Vec::new(), &written[..]);
    while characters.len() <= MAX_CHARACTERS {
        rest = match rest {
            [low, '-', high, ..] if low > high => {
                return Err(format!("the range {low}-{high} is backwards; put a plain `-` last"));
            }
            [low, '-', high, after @ ..] => {
                characters.extend((*low..=*high).take(MAX_CHARACTERS + 1));
                after
            }
            [single, after @ ..] => {
                characters.push(*single);
                after
            }
            [] => break,
        };
    }
    if !(1..=MAX_CHARACTERS).contains(&characters.len()) {
        return Err(format!("list from 1 to {MAX_CHARACTERS} characters"));
    }
    let first = characters[0];
    if characters.iter().any(|character| matches!(character, '\n' | '\r')) {
        return Err("a string cannot hold a line break".into());
    }
    characters.sort_unstable();
    characters.dedup();
    Ok(Domain::Characters {
        simplest: characters.partition_point(|character| *character < first) as i128,
        characters,
    })
}

/// A warning for signs that other notations give a meaning, as in `a..z`, `[a-z]` and `a-z, A-Z`. Here they are
/// characters of the string.
fn other_notation(written: &str) -> Option<String> {
    let is_sign = |character: char| "[]., |~+*".contains(character);
    let is_word = |part: &str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || c == '-');
    let inner =
        written.trim_end_matches(['+', '*']).strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let ranged = inner.unwrap_or(written).replace("...", "-").replace("..", "-").replace('~', "-");
    let parts: Vec<&str> = ranged.split([',', '|', ' ']).filter(|part| !part.is_empty()).collect();
    let has_sign_within = written.trim_matches(is_sign).contains(is_sign);
    if parts.is_empty() || !parts.iter().all(|part| is_word(part)) || !(inner.is_some() || has_sign_within) {
        return None;
    }
    let (signs, plain): (String, String) = written.chars().partition(|character| is_sign(*character));
    let signs: String = std::collections::BTreeSet::from_iter(signs.chars()).into_iter().collect();
    Some(format!(
        "each of \"{signs}\" is read as a character of the string; write \"{}\" to leave them out, or \"{plain}{signs}\" to keep them",
        parts.concat()
    ))
}

impl Field {
    /// One whole number, which expressions may use.
    pub(in crate::inputs) fn is_integer(&self) -> bool {
        self.length.is_none()
            && matches!(
                self.domain,
                Domain::Numbers { decimals: 0, .. } | Domain::Words { numbers: Some(_), .. }
            )
    }

    pub(super) fn has_no_clear_end(&self) -> bool {
        let may_have_spaces =
            matches!(&self.domain, Domain::Characters { characters, .. } if characters.contains(&' '));
        self.length
            .as_ref()
            .is_some_and(|length| !length.is_exact() && (may_have_spaces || length.low.constant() == Some(0)))
    }

    pub(in crate::inputs) fn varies_in_size(&self) -> bool {
        self.is_size || self.length.as_ref().is_some_and(|length| !length.is_exact())
    }
}
