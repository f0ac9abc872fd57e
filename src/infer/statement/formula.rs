//! Parses the formulas within a sentence, such as `1 ≤ L_i ≤ R_i ≤ |S|`. Nothing marks where one starts or ends, so
//! each function takes as much as it can, and leaves the position as it was if it can take nothing.

use std::collections::BTreeSet;

use crate::inputs::{FieldId, Operator};

const MAX_DEPTH: usize = 8;
/// Brackets that are never closed make the parser go back, so its work is counted.
const MAX_STEPS: usize = 50_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    pub base: String,
    pub subscripts: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Number(i128),
    Name(Name),
    /// What a phrase is about, where the statement gives it no name.
    Field(FieldId),
    Quoted(String),
    Dots,
    /// A length, or an absolute value.
    Bars(Box<Term>),
    Sum(Box<Term>),
    Binary(Operator, Box<[Term; 2]>),
    Tuple(Vec<Term>),
    Set(Vec<Term>),
}

/// Like `1 ≤ a, b < n`: one more side than signs.
#[derive(Clone, Debug)]
pub struct Chain {
    pub sides: Vec<Vec<Term>>,
    pub signs: Vec<char>,
}

impl Name {
    pub fn bare(base: &str) -> Self {
        Self { base: base.into(), subscripts: Vec::new() }
    }

    /// `A_(i,i)`
    pub fn is_on_diagonal(&self) -> bool {
        matches!(&self.subscripts[..], [row, column] if row == column && row.as_index().is_some())
    }

    /// Without the subscripts that run over a list: `x_i` is `x`, while `x_1` and `s_x` stay.
    pub fn without_indices(&self) -> Self {
        let subscripts = self.subscripts.iter().filter(|subscript| subscript.as_index().is_none());
        Self { base: self.base.clone(), subscripts: subscripts.cloned().collect() }
    }
}

impl Term {
    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new([left, right]))
    }

    pub fn name(&self) -> Option<&Name> {
        if let Self::Name(name) = self { Some(name) } else { None }
    }

    /// As an input would have it.
    pub fn written(&self) -> Option<String> {
        match self {
            Self::Number(number) => Some(number.to_string()),
            Self::Quoted(text) => Some(text.clone()),
            _ => None,
        }
    }

    /// The letter, if it is one that statements count with.
    pub fn as_index(&self) -> Option<&str> {
        self.name()
            .filter(|name| name.subscripts.is_empty() && matches!(&*name.base, "i" | "j" | "k"))
            .map(|name| &*name.base)
    }

    /// Not those in subscripts.
    pub fn names(&self) -> Vec<&Name> {
        match self {
            Self::Name(name) => vec![name],
            Self::Bars(inner) | Self::Sum(inner) => inner.names(),
            Self::Binary(_, sides) => sides.iter().flat_map(Self::names).collect(),
            Self::Tuple(terms) | Self::Set(terms) => terms.iter().flat_map(Self::names).collect(),
            _ => Vec::new(),
        }
    }

    pub fn is_constant(&self) -> bool {
        self.names().is_empty() && *self != Self::Dots
    }

    /// `A_1` stands for every `A` in `A_1 + … + A_N`.
    pub fn for_all(&self) -> Self {
        match self {
            Self::Name(name) => Self::Name(Name::bare(&name.base)),
            Self::Bars(inner) => Self::Bars(inner.for_all().into()),
            other => other.clone(),
        }
    }
}

pub struct Parser<'a> {
    pub rest: &'a str,
    /// The words of several letters that are names here, like `cnt`.
    words: &'a BTreeSet<String>,
    depth: usize,
    steps: usize,
    is_in_subscript: bool,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, words: &'a BTreeSet<String>) -> Self {
        Self { rest: text, words, depth: 0, steps: 0, is_in_subscript: false }
    }

    fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (before, was_in_subscript) = (self.rest, self.is_in_subscript);
        self.steps += 1;
        let parsed = if self.steps > MAX_STEPS { None } else { parse(self) };
        self.is_in_subscript = was_in_subscript;
        if parsed.is_none() {
            self.rest = before;
        }
        parsed
    }

    /// One of these characters, after any spaces.
    fn sign(&mut self, signs: &str) -> Option<char> {
        let text = self.rest.trim_start();
        let sign = text.chars().next().filter(|next| signs.contains(*next))?;
        self.rest = &text[sign.len_utf8()..];
        Some(sign)
    }

    fn run(&mut self, is_part: impl Fn(char) -> bool) -> &'a str {
        let (run, rest) =
            self.rest.split_at(self.rest.find(|next| !is_part(next)).unwrap_or(self.rest.len()));
        self.rest = rest;
        run
    }

    pub fn chain(&mut self) -> Option<Chain> {
        const SIGNS: &str = "≤<≥>=≠∈";
        self.attempt(|parser| {
            let mut chain = Chain { sides: vec![parser.list()?], signs: Vec::new() };
            // In "an integer n, 1 ≤ n", the formula starts after the comma.
            if chain.sides[0].len() > 1 && chain.sides[0].iter().any(Term::is_constant) {
                return None;
            }
            while let Some((sign, side)) =
                parser.attempt(|parser| Some((parser.sign(SIGNS)?, parser.side(&chain)?)))
            {
                chain.signs.push(sign);
                chain.sides.push(side);
            }
            (!chain.signs.is_empty()).then_some(chain)
        })
    }

    /// A comma may part two names, as in `1 ≤ a, b ≤ n`, or two formulas, as in `1 ≤ a ≤ n, a ≠ b`.
    fn side(&mut self, before: &Chain) -> Option<Vec<Term>> {
        let is_second = before.sides.len() == 1;
        let several = self.attempt(|parser| {
            let terms = parser.list()?;
            let are_names =
                !terms.iter().any(Term::is_constant) && !parser.rest.trim_start().starts_with(['≠', '=']);
            (is_second && (are_names || terms.contains(&Term::Dots))).then_some(terms)
        });
        several.or_else(|| Some(vec![self.term()?]))
    }

    fn list(&mut self) -> Option<Vec<Term>> {
        let mut terms = vec![self.term()?];
        while let Some(term) = self.attempt(|parser| {
            // The commas round dots are often left out.
            let is_parted = parser.sign(",").is_some() || terms.last() == Some(&Term::Dots);
            parser.term().filter(|term| is_parted || *term == Term::Dots)
        }) {
            terms.push(term);
        }
        Some(terms)
    }

    pub fn term(&mut self) -> Option<Term> {
        self.attempt(|parser| {
            let is_negative = parser.sign("-+") == Some('-');
            let first = parser.product()?;
            let mut whole = match (is_negative, &first) {
                (true, Term::Number(number)) => Term::Number(-number),
                (true, _) => Term::binary(Operator::Subtract, Term::Number(0), first.clone()),
                _ => first.clone(),
            };
            let mut has_dots = false;
            while let Some((sign, next)) =
                parser.attempt(|parser| Some((parser.sign("+-")?, parser.product()?)))
            {
                has_dots |= next == Term::Dots;
                whole =
                    Term::binary(if sign == '+' { Operator::Add } else { Operator::Subtract }, whole, next);
            }
            Some(if has_dots { Term::Sum(first.for_all().into()) } else { whole })
        })
    }

    fn product(&mut self) -> Option<Term> {
        let mut whole = self.power()?;
        while let Some((operator, next)) = self.attempt(|parser| match parser.sign("×/") {
            Some(sign) => {
                Some((if sign == '×' { Operator::Multiply } else { Operator::Divide }, parser.power()?))
            }
            // `2N` and `N(N-1)`, but not `1000 (10^3)` or `N (M)`.
            None => {
                let is_close = parser.rest.starts_with(|next: char| next.is_ascii_alphabetic());
                let is_bracket = parser.rest.trim_start().starts_with('(');
                let next = (is_close || is_bracket).then(|| parser.power())??;
                let is_factor = if is_close {
                    next.name().is_some() || !next.is_constant()
                } else {
                    matches!(next, Term::Binary(..)) && !next.is_constant()
                };
                (is_factor && !matches!(whole, Term::Dots | Term::Quoted(_)))
                    .then_some((Operator::Multiply, next))
            }
        }) {
            whole = Term::binary(operator, whole, next);
        }
        Some(whole)
    }

    fn power(&mut self) -> Option<Term> {
        let base = self.atom()?;
        match self.attempt(|parser| parser.sign("^").and_then(|_| parser.atom())) {
            Some(exponent) => Some(Term::binary(Operator::Power, base, exponent)),
            None => Some(base),
        }
    }

    pub fn atom(&mut self) -> Option<Term> {
        self.attempt(|parser| {
            parser.rest = parser.rest.trim_start();
            match parser.sign("`…|Σ") {
                Some('`') => {
                    let (quoted, rest) = parser.rest.split_once('`')?;
                    parser.rest = rest;
                    Some(Term::Quoted(quoted.into()))
                }
                Some('…') => Some(Term::Dots),
                Some('|') => parser
                    .nested(Self::term)
                    .filter(|_| parser.sign("|").is_some())
                    .map(|inner| Term::Bars(inner.into())),
                Some(_) => {
                    while parser.sign("_^").is_some() {
                        if parser.sign("{(").is_some() {
                            parser.rest = parser.rest.split_once(['}', ')'])?.1;
                        } else {
                            parser.run(|next| next.is_ascii_alphanumeric());
                        }
                    }
                    parser.nested(Self::product).map(|inner| Term::Sum(inner.into()))
                }
                None if parser.rest.starts_with(|next: char| next.is_ascii_digit()) => parser.number(),
                None if parser.rest.starts_with(|next: char| next.is_ascii_alphabetic()) => parser.named(),
                None => {
                    let (bracket, mut terms) = parser.bracketed()?;
                    Some(match (terms.len(), bracket) {
                        (1, _) => terms.remove(0),
                        (_, '{') => Term::Set(terms),
                        _ => Term::Tuple(terms),
                    })
                }
            }
        })
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let parsed = if self.depth > MAX_DEPTH { None } else { parse(self) };
        self.depth -= 1;
        parsed
    }

    fn bracketed(&mut self) -> Option<(char, Vec<Term>)> {
        let bracket = self.sign("({[")?;
        let terms = self.nested(Self::list)?;
        self.sign(match bracket {
            '(' => ")",
            '{' => "}",
            _ => "]",
        })?;
        Some((bracket, terms))
    }

    /// A spec's bounds are whole, so `0.5` is no number.
    fn number(&mut self) -> Option<Term> {
        let number = self.run(|next| next.is_ascii_digit()).parse().ok()?;
        let is_real = self
            .rest
            .strip_prefix('.')
            .is_some_and(|rest| rest.starts_with(|next: char| next.is_ascii_digit()));
        (!is_real && number <= 10_i128.pow(30)).then_some(Term::Number(number))
    }

    fn named(&mut self) -> Option<Term> {
        let word = self.run(|next| next.is_ascii_alphabetic());
        if let Some(operator) = [("min", Operator::Min), ("max", Operator::Max), ("gcd", Operator::Gcd)]
            .into_iter()
            .find(|(name, _)| *name == word)
            && let Some((_, terms)) = self.attempt(Self::bracketed)
        {
            return terms.into_iter().reduce(|left, right| Term::binary(operator.1, left, right));
        }
        let mut name = Name::bare(word);
        while let Some(subscripts) = self.attempt(Self::subscripts) {
            name.subscripts.extend(subscripts);
        }
        let is_name = word.len() == 1
            || !name.subscripts.is_empty()
            || self.is_in_subscript
            || self.words.contains(word);
        is_name.then_some(Term::Name(name))
    }

    fn subscripts(&mut self) -> Option<Vec<Term>> {
        self.is_in_subscript = true;
        if !self.rest.starts_with('[') {
            self.rest = self.rest.strip_prefix('_')?;
        }
        let terms = if self.rest.starts_with(['(', '{', '[']) {
            self.bracketed()?.1
        } else if self.rest.starts_with(|next: char| next.is_ascii_digit()) {
            vec![self.number()?]
        } else {
            let letters = self.rest.find(|next: char| !next.is_ascii_alphabetic()).unwrap_or(self.rest.len());
            // In `a_ix_i`, the `x` starts the next name.
            let (word, rest) = self
                .rest
                .split_at(letters - usize::from(letters > 1 && self.rest[letters..].starts_with('_')));
            self.rest = rest;
            vec![Term::Name(Name::bare(Some(word).filter(|word| !word.is_empty())?))]
        };
        let pair = || ["i", "j"].map(|letter| Term::Name(Name::bare(letter))).into();
        Some(if terms == [Term::Name(Name::bare("ij"))] { pair() } else { terms })
    }
}
