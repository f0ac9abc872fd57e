//! Narrows a spec by a group's constraints, like `n <= 1000`.
//!
//! The spec's text is edited and parsed again, so that whatever a spec knows of its bounds holds for the narrow
//! one too. A comparison of a name with what is read before it tightens that name's range, which generation then
//! draws within. Any other condition becomes a `require`.

use std::ops::Range;

use super::lexer::{self, Kind, Line, Token};
use super::syntax::{Domain, Field, Spec};
use crate::diagnostic::{Diagnostic, Result};
use crate::model::text;

const NOT_NAMES: [&str; 7] = ["and", "or", "not", "min", "max", "index", "len"];
/// What may follow the upper bound of a range of numbers.
const AFTER_RANGE: [&str; 9] =
    [",", "decimals", "distinct", "sorted", "increasing", "total", "once", "symmetric", "diagonal"];

/// Bytes of the spec's text, and what replaces them.
type Edit = (Range<usize>, String);

impl Spec {
    /// Accepts the inputs that this accepts and that keep the constraints: conditions with `and` or commas between.
    pub fn narrowed(&self, constraints: &str) -> Result<Self> {
        let constraints = constraints.replace('\n', ",");
        let lines = lexer::lines(&constraints).map_err(|(_, message)| Diagnostic::new(message))?;
        let conditions = lines.first().map(|line| conditions(&constraints, &line.tokens)).unwrap_or_default();
        if conditions.is_empty() {
            return Err(Diagnostic::new("expected a condition, like `n <= 1000`"));
        }
        let mut spec = Self::parse(&self.source, &self.name)?;
        for condition in conditions {
            spec = spec.with_condition(&condition)?;
        }
        Ok(spec)
    }

    fn with_condition(&self, condition: &str) -> Result<Self> {
        let unreadable = |(_, message): lexer::Fault| Diagnostic::new(message);
        let own = lexer::lines(condition).map_err(unreadable)?;
        let tokens = own.first().map_or(&[][..], |line| &line.tokens);
        if condition.contains('[') {
            return Err(Diagnostic::new("a condition takes no index")
                .help("an array's name stands for each of its values, as in `a <= 100`"));
        }
        let mut last: Option<&Field> = None;
        for name in names(tokens) {
            let Some(field) = self.fields.iter().find(|field| field.name == name) else {
                let known = self.fields.iter().map(|field| field.name.as_str());
                return Err(Diagnostic::new(format!("{} has no field named `{name}`", self.name))
                    .suggest(name, known));
            };
            last = last.into_iter().chain([field]).max_by_key(|field| field.at);
        }
        let Some(last) = last else {
            return Err(Diagnostic::new(format!(
                "`{}` names no field of {}",
                text::clip(condition, 60),
                self.name
            )));
        };
        let lines = lexer::lines(&self.source).map_err(unreadable)?;
        let (bound, mut source) = (Bound::on(&last.name, condition, tokens), self.source.clone());
        // The forms of a tagged line may each have a field of this name.
        for field in self.fields.iter().rev().filter(|field| field.name == last.name) {
            let Some(line) = lines.iter().rfind(|line| line.tokens[0].at <= field.at) else { continue };
            let edits = match bound.as_ref().and_then(|bound| bound.edit(&self.source, field, line)) {
                Some(edit) => vec![edit],
                None => requirement(condition, field, line)?,
            };
            edits.into_iter().for_each(|(span, new)| source.replace_range(span, &new));
        }
        Self::parse(&source, &self.name)
    }
}

fn symbol<'a>(token: &Token<'a>) -> &'a str {
    match token.kind {
        Kind::Word(text) | Kind::Symbol(text) => text,
        _ => "",
    }
}

fn names<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = &'a str> {
    tokens.iter().filter_map(|token| match token.kind {
        Kind::Word(word) if !NOT_NAMES.contains(&word) => Some(word),
        _ => None,
    })
}

/// The places of the wanted tokens that are inside no bracket.
fn outermost(tokens: &[Token<'_>], wanted: &[&str]) -> Vec<usize> {
    let (mut depth, mut places) = (0, Vec::new());
    for (place, token) in tokens.iter().enumerate() {
        if depth == 0 && (wanted.contains(&symbol(token)) || token.kind == Kind::End) {
            places.push(place);
        }
        match symbol(token) {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
    }
    places
}

/// The text between these tokens, and the token after each piece. The last is the end.
fn split<'a>(source: &'a str, tokens: &[Token<'_>], separators: &[&str]) -> Vec<(&'a str, usize)> {
    let mut ends = outermost(&tokens[..tokens.len() - 1], separators);
    ends.push(tokens.len() - 1);
    let starts = [0].into_iter().chain(ends.iter().map(|end| end + 1));
    starts.zip(&ends).map(|(start, end)| (source[tokens[start].at..tokens[*end].at].trim(), *end)).collect()
}

const COMPARISONS: [&str; 7] = ["<=", "<", ">=", ">", "==", "=", "!="];

/// The conditions that must all hold, with `1 <= n <= 9` as two.
fn conditions(source: &str, tokens: &[Token<'_>]) -> Vec<String> {
    let (mut found, mut start) = (Vec::new(), 0);
    let has_choice = !outermost(tokens, &["or", "||"]).iter().all(|place| tokens[*place].kind == Kind::End);
    for (whole, end) in split(source, tokens, if has_choice { &[","] } else { &[",", "and", "&&"] }) {
        let own = &tokens[start..=end];
        start = end + 1;
        let sides = split(source, own, &COMPARISONS);
        let is_chain =
            sides.len() > 2 && !own.iter().any(|token| matches!(symbol(token), "or" | "||" | "not"));
        if is_chain {
            found.extend(
                sides
                    .windows(2)
                    .map(|pair| format!("{} {} {}", pair[0].0, symbol(&own[pair[0].1]), pair[1].0)),
            );
        } else if !whole.is_empty() {
            found.push(whole.to_owned());
        }
    }
    found
}

/// A condition that holds one name, or the length of one string, at or between two expressions.
struct Bound {
    is_of_length: bool,
    is_strict: bool,
    low: Option<String>,
    high: Option<String>,
}

impl Bound {
    fn on(name: &str, condition: &str, tokens: &[Token<'_>]) -> Option<Self> {
        let [(left, place), (right, _)] = split(condition, tokens, &COMPARISONS)[..] else { return None };
        let is_plain = !tokens.iter().any(|token| matches!(symbol(token), "or" | "||" | "not"));
        if !is_plain
            || names(tokens).filter(|other| *other == name).count() > 1
            || left.is_empty()
            || right.is_empty()
        {
            return None;
        }
        let length = format!("len({name})");
        let is_subject = |side: &str| side == name || side.replace(' ', "") == length;
        let (subject, other) = if is_subject(left) { (left, right) } else { (right, left) };
        let (low, high) = match (symbol(&tokens[place]), subject == left) {
            ("<=", true) | (">=", false) => (None, Some(other.to_owned())),
            ("<", true) | (">", false) => (None, Some(format!("{other} - 1"))),
            (">=", true) | ("<=", false) => (Some(other.to_owned()), None),
            (">", true) | ("<", false) => (Some(format!("{other} + 1")), None),
            ("==" | "=", _) => (Some(other.to_owned()), Some(other.to_owned())),
            _ => return None,
        };
        let is_strict = matches!(symbol(&tokens[place]), "<" | ">");
        is_subject(subject).then_some(Self { is_of_length: subject != name, is_strict, low, high })
    }

    /// The field's range, tightened, if it has one.
    fn edit(&self, source: &str, field: &Field, line: &Line<'_>) -> Option<Edit> {
        let tokens = &line.tokens[line.tokens.iter().position(|token| token.at == field.at)?..];
        let range = match (self.is_of_length, field.is_text(), field.bounds()) {
            (true, true, _) if field.length.is_some() => &tokens[2..=outermost(tokens, &["of"])[0] - 1],
            // A range of decimals cannot leave out its end.
            _ if self.is_strict && matches!(field.domain, Domain::Numbers { decimals: 1.., .. }) => {
                return None;
            }
            (false, _, Some(_)) => {
                let rest = &tokens[outermost(tokens, &["in"])[0] + 1..];
                &rest[..=outermost(rest, &AFTER_RANGE)[0]]
            }
            _ => return None,
        };
        let [(low, _), (high, _)] = split(source, range, &[".."])[..] else { return None };
        let tightened = |function: &str, old: &str, new: &Option<String>| {
            new.as_ref().map_or_else(|| old.to_owned(), |new| format!("{function}({old}, {new})"))
        };
        let text = format!("{}..{} ", tightened("max", low, &self.low), tightened("min", high, &self.high));
        Some((range[0].at..range.last()?.at, text))
    }
}

/// Edits, the later first, that put a `require` after the field's line and in the same block.
fn requirement(condition: &str, field: &Field, line: &Line<'_>) -> Result<Vec<Edit>> {
    let (name, tokens) = (&field.name, &line.tokens);
    if tokens.iter().any(|token| symbol(token) == "|") {
        let error =
            Diagnostic::new(format!("`{name}` is in one form of a line, so only its range can be narrowed"));
        return Err(error.help(format!("write it like `{name} <= 100`")));
    }
    let end = tokens[tokens.len() - 1].at;
    let last_colon = tokens.iter().rfind(|token| symbol(token) == ":");
    let indent = " ".repeat(line.indent + usize::from(last_colon.is_some()));
    let mut edits = vec![(end..end, format!("\n{indent}require {condition}"))];
    if let Some(body) = last_colon.and_then(|colon| tokens.iter().find(|token| token.at > colon.at)) {
        edits.push((body.at..body.at, format!("\n{indent}")));
    }
    Ok(edits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::inputs::{Edge, Random, Scale};

    const SPEC: &str = "n in 1..2e5, k in 1..n  # sizes\na[n] in -9..9 sorted\ns[1..50] of \"ab\"\nrepeat k: l in 1..n, r in l..n\n";

    fn narrowed(constraints: &str) -> Result<Spec> {
        Spec::parse(SPEC, "input.spec")?.narrowed(constraints)
    }

    #[test]
    fn each_kind_of_condition_is_kept_and_drawn_within() {
        let input = "3 1\n-1 0 5\naab\n1 3\n";
        let conditions = [
            ("n <= 3", "n < 3"),
            ("2 <= n <= 3", "4 <= n <= 9"),
            ("n < 9 and k == 1", "n < 9, k = 2"),
            ("n < 9, a >= -1", "n < 9, 0 <= a"),
            ("n < 9, len(s) <= 3", "n < 9, len(s) <= 2"),
            ("n * k <= 3", "n * k <= 2"),
            ("n < 9, r - l <= 2", "n < 9, r - l <= 1"),
            ("n < 9, n == 3 or k == 2", "n < 9, n == 2 or k == 2"),
        ];
        for (kept, broken) in conditions {
            assert!(narrowed(kept).unwrap().validate(input.as_bytes()).is_ok(), "{kept}");
            let spec = narrowed(broken).unwrap();
            assert!(spec.validate(input.as_bytes()).is_err(), "{broken}");
            let drawn = spec.generate(&mut Random::new(1, 0), Scale::Edge(Edge::Max)).unwrap();
            assert!(spec.validate(&drawn).is_ok() && Spec::parse(SPEC, "").unwrap().validate(&drawn).is_ok());
        }
    }

    #[test]
    fn a_bound_is_reached_exactly() {
        let drawn = narrowed("n <= 1000").unwrap().generate(&mut Random::new(1, 0), Scale::Edge(Edge::Max));
        assert!(drawn.unwrap().starts_with(b"1000 1000\n"));
    }

    #[test]
    fn nonsense_is_an_error() {
        for constraints in [
            "",
            "m <= 5",
            "n <=",
            "n",
            "1 < 2",
            "n <= 0",
            "n <= (5",
            "n <= 5)",
            "a + a < 3",
            "s <= 3",
            "n <= 1.5",
            ",",
            "# n",
        ] {
            assert!(narrowed(constraints).is_err(), "{constraints}");
        }
    }
}
