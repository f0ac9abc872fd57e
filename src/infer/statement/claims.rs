//! What one sentence claims of the input, and whether it says anything more than that.
//!
//! Each formula and each set phrase that is recognised is struck out. What is left then decides: in a constraint, any
//! word that is no filler may restrict the input; in a sentence that describes a line, only a telling word does.

use std::collections::BTreeSet;
use std::ops::Range;

use super::chains;
use super::formula::{Chain, Name, Term};
use super::kind::{Context, Kind, kind};
use super::phrases::{self, Measure, Property, Quantity};
use super::prose::counts;
use super::sentence::{Formula, MARK, Section, Sentence, wording};
use super::words::{is_filler, is_telling, stem, words};
use crate::inputs::Operator;

#[derive(Clone, Debug)]
pub enum Claim {
    Comparison(Comparison),
    About(Subject, Property),
    /// At how many positions of its lists it holds.
    Count(Comparison, Quantity),
    /// It was understood, and no spec can say it.
    Unsayable,
}

impl Claim {
    /// A few samples may keep it by chance.
    pub fn is_pattern(&self) -> bool {
        use Property::{Distinct, Prime, Remainder, Sorted};
        matches!(self, Self::About(_, Distinct | Sorted { .. } | Remainder(..) | Prime))
    }
}

/// `left <= right`, `left == right` or `left != right`.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub left: Term,
    pub operator: Operator,
    pub right: Term,
    /// It follows from the others, as `a ≤ c` does from `a ≤ b ≤ c`, so nothing is lost without it.
    pub is_implied: bool,
    /// It was `<`, and the side that is constant, or else the right one, has been moved by 1.
    pub is_strict: bool,
    /// "If this, then …"
    pub condition: Option<Box<Comparison>>,
}

impl Comparison {
    pub fn new(left: Term, operator: Operator, right: Term) -> Self {
        Self { left, operator, right, is_implied: false, is_strict: false, condition: None }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Subject {
    /// None where the sentence has only words for it, like "the heights".
    pub names: Vec<Name>,
    /// The names go together, as in "the pairs (x, y) are distinct".
    pub is_tuple: bool,
}

#[derive(Clone, Default)]
pub struct Claims {
    pub list: Vec<Claim>,
    /// These may be about something else, as in "at distinct positions" or "the greatest is odd".
    pub guesses: Vec<Claim>,
    /// What a spec cannot keep of it is no doubt.
    pub is_hint: bool,
    /// The form of a line that it is about, as in "for a query of type 2".
    pub tag: Option<String>,
    /// It may restrict the input in a way that the claims do not say.
    pub says_more: bool,
}

pub fn of(sentence: &Sentence<'_>, context: Context<'_>) -> Claims {
    let Context { nouns, has_constraints, is_field, .. } = context;
    let mut reading = Reading { sentence, left: sentence.words.clone(), claims: Vec::new() };
    let Some(kind) = kind(sentence, context) else {
        return Claims { is_hint: true, ..Claims::default() };
    };
    let tag = reading.tag();
    reading.read_counts();
    reading.read_chains(kind, is_field);
    reading.read_remainders();
    let unused_names = reading.read_phrases(is_field);
    let left = reading.left.as_str();
    let says_more = match kind {
        Kind::Hint => false,
        Kind::Given => wording!("polygon|triangle|bracket|sorted|다각형").is_match(left),
        Kind::Description => {
            // Among bounds in brackets, "n is …" is one more rule, unless it says what n stands for.
            let aside = wording!(r"\([^()]*‡[,;] ¤ (?:is|are) ([^()]*)").captures(&sentence.words);
            let aside = aside.and_then(|found| left.get(found.get(1)?.range())).unwrap_or_default();
            is_telling(left) || !(aside.starts_with("the ") || words(aside).all(is_filler))
        }
        Kind::Constraint => {
            let is_plain = |word: &str| {
                is_filler(word) || (sentence.section != Section::Constraints && nouns.contains(stem(word)))
            };
            let has_loose_ends = wording!("¶|[\u{E400}-\u{E7FF}]").is_match(left)
                || (unused_names && !wording!("integer|정수").is_match(left));
            has_loose_ends || is_telling(left) || !words(left).all(is_plain)
        }
    };
    // The story of a statement that lists its constraints only repeats them.
    let is_hint = kind == Kind::Hint || (kind == Kind::Given && has_constraints);
    // A story speaks of much that is distinct or even, besides the input.
    reading.claims.retain(|claim| kind != Kind::Hint || !claim.is_pattern());
    let (guesses, list) = reading.claims.into_iter().partition(|claim| match claim {
        Claim::About(_, Property::Permutation) => kind == Kind::Hint,
        Claim::About(_, Property::Distinct) if kind == Kind::Given => true,
        _ => says_more && claim.is_pattern(),
    });
    Claims { list, guesses, is_hint, tag, says_more }
}

struct Reading<'a> {
    sentence: &'a Sentence<'a>,
    /// Its words, with spaces for what has been read.
    left: String,
    claims: Vec<Claim>,
}

impl Reading<'_> {
    fn strike(&mut self, span: Range<usize>) {
        self.left.replace_range(span.clone(), &" ".repeat(span.len()));
    }

    fn tag(&mut self) -> Option<String> {
        let ordinals = ["first", "second", "third", "fourth"];
        let found = wording!(
            r"(?:(first|second|third|fourth)|(§)-?(?:st|nd|rd|th)) (?:kind|type|format)|types?[- ](§|¶)|format (¶)|(§) ?번 쿼리|^(§)(?: ¤)* ?:|^(¶)"
        )
        .captures(&self.sentence.words)?;
        // "Of types 1 and 2" is taken to be about all.
        if let Some(more) =
            wording!("^(?:(?:,|,? and|,? or) §)+").find(&self.sentence.words[found.get_match().end()..])
        {
            self.strike(found.get_match().start()..found.get_match().end() + more.len());
            return None;
        }
        let part = found.iter().skip(1).flatten().next()?.as_str();
        let tag = match (ordinals.iter().position(|word| *word == part), self.sentence.terms_in(part).pop()) {
            (Some(place), _) => (place + 1).to_string(),
            (_, Some(Term::Number(number))) => number.to_string(),
            // Alone, it is more likely a symbol that the sentence explains.
            (_, Some(Term::Quoted(_))) if found.get_match().as_str() == part && !self.sentence.is_form() => {
                return None;
            }
            (_, Some(Term::Quoted(form))) => form.split(' ').next()?.to_owned(),
            _ => return None,
        };
        self.strike(found.get(0)?.range());
        Some(tag)
    }

    /// "There are exactly two pairs (i, j) such that …", or "… for some i".
    fn read_counts(&mut self) {
        const THINGS: &str = "(?: (?:pairs?|squares?|cells?|ind(?:ex|ices)|vert(?:ex|ices)|quer(?:y|ies)|integers?|of|[§‡],?))+";
        let before = wording!(
            "(?:(?:there (?:is|are|exists?) )?",
            phrases::QUANTITY,
            "|there (?:exists?|is)(?: an?)?)",
            THINGS,
            r" (?:such that|satisf\w+|with|where) (‡)"
        );
        let after = wording!("(‡) for (?:", phrases::QUANTITY, "|some)", THINGS);
        let Some(found) =
            before.captures(&self.sentence.words).or_else(|| after.captures(&self.sentence.words))
        else {
            return;
        };
        let Some((_, Formula::Chain(chain))) = self.sentence.formulas_in(&found[1]).next() else { return };
        if let [Claim::Comparison(comparison)] = &chains::claims(chain)[..] {
            self.claims.push(Claim::Count(comparison.clone(), Quantity::of(self.sentence, &found[0])));
            self.strike(found.get_match().range());
        }
    }

    /// "A + B is odd", where a phrase would be about each name.
    fn read_remainders(&mut self) {
        for found in wording!("(?:(sum of )?(§)) is (?:an? )?(?:(odd)|even|multiple of (§))")
            .captures_iter(&self.sentence.words)
        {
            let term = match (self.sentence.terms_in(&found[2]).pop(), found.get(1)) {
                (Some(term), Some(_)) => Term::Sum(term.into()),
                (Some(term @ (Term::Binary(..) | Term::Sum(_))), None) => term,
                _ => continue,
            };
            let divisor = found.get(4).and_then(|divisor| self.sentence.terms_in(divisor.as_str()).pop());
            let left = Term::binary(Operator::Remainder, term, divisor.unwrap_or(Term::Number(2)));
            let right = Term::Number(found.get(3).is_some().into());
            self.claims.push(Claim::Comparison(Comparison::new(left, Operator::Equal, right)));
            self.strike(found.get_match().range());
        }
    }

    fn read_chains(&mut self, kind: Kind, is_field: &dyn Fn(&Name) -> bool) {
        let (sentence, words, left) = (self.sentence, &self.sentence.words, self.left.clone());
        let chains = sentence.formulas_in(&left).filter_map(|(at, formula)| {
            if let Formula::Chain(chain) = formula { Some((at, chain)) } else { None }
        });
        let is_condition = |at: usize| {
            wording!(r"\b(?:if|when|whenever) (?:‡ (?:and|or) )?$").is_match(&words[..at])
                || wording!("^ ?(?:⟹|[인일] ?(?:경우[^만]|때)|이?라?면|means)").is_match(&words[at + MARK..])
        };
        let chains: Vec<(usize, &Chain)> = chains.collect();
        chains.iter().for_each(|(at, _)| self.strike(*at..at + MARK));
        let (conditions, stated): (Vec<_>, Vec<_>) = chains
            .into_iter()
            .filter(|(_, chain)| !chains::is_about_indices(chain, is_field))
            .partition(|(at, _)| is_condition(*at));
        let mut stated = stated;
        let mut condition = match conditions[..] {
            [(_, chain)] => chains::claims(chain).pop().filter(|_| chain.signs.len() == 1),
            _ => None,
        };
        let value =
            |(_, chain): &(usize, &Chain)| match (&chain.signs[..], &chain.sides[0][..], &chain.sides[1][..])
            {
                (['='], [Term::Name(name)], [value]) if value.is_constant() => {
                    Some((name.clone(), value.clone()))
                }
                _ => None,
            };
        // `x = 0 or x = 1`
        if let (Some(values), Some(joint)) =
            (stated.iter().map(value).collect::<Option<Vec<_>>>(), wording!("‡,? (or) ‡").captures(words))
            && values.windows(2).all(|pair| pair[0].0 == pair[1].0)
        {
            let (mut names, values): (Vec<_>, Vec<_>) = values.into_iter().unzip();
            names.dedup();
            self.claims.push(Claim::About(Subject { names, is_tuple: false }, Property::OneOf(values)));
            return joint.get(1).into_iter().for_each(|word| self.strike(word.range()));
        }
        // "P or Q" is "Q unless P".
        if let ([(at, first), (next, _)], None) = (&stated[..], &condition)
            && let (Some(joint), ['=' | '≠']) =
                (wording!("^,? or $").find(&words[at + MARK..*next]), &first.signs[..])
        {
            let signs = vec![if first.signs == ['='] { '≠' } else { '=' }];
            condition = chains::claims(&Chain { signs, sides: first.sides.clone() }).pop();
            self.strike(at + MARK..at + MARK + joint.len());
            stated.remove(0);
        }
        for (at, chain) in stated {
            // In a description, `a_i = 0` explains a value, unless it stands among the bounds in brackets.
            let is_bracketed = words[..at].matches('(').count() > words[..at].matches(')').count();
            if chain.signs == ['='] && kind != Kind::Constraint && !is_bracketed {
                continue;
            }
            for mut claim in chains::claims(chain) {
                if let (Claim::Comparison(comparison), Some(Claim::Comparison(condition))) =
                    (&mut claim, &condition)
                {
                    comparison.condition = Some(condition.clone().into());
                }
                self.claims.push(claim);
            }
        }
    }

    /// Says whether a name was left that no phrase is about.
    fn read_phrases(&mut self, is_field: &dyn Fn(&Name) -> bool) -> bool {
        // `idle` has the places of the phrases that rule nothing out.
        let (mut found, mut idle) = (Vec::new(), Vec::new());
        for phrase in phrases::PHRASES.iter() {
            while let Some((span, properties)) = phrase.find(self.sentence, &self.left) {
                self.strike(span.clone());
                idle.extend(properties.is_empty().then_some(span.start));
                found.extend(properties.into_iter().map(|property| (span.clone(), property)));
            }
        }
        let (words, groups) = (&self.sentence.words, self.groups(is_field));
        let mut used: BTreeSet<usize> =
            idle.iter().filter_map(|start| groups.iter().rposition(|(at, _)| at.end <= *start)).collect();
        for (span, mut property) in found {
            // "distinct positive integers a and b", where the names come after.
            let is_adjacent = wording!(
                "^(?:[의인은]|integers?|numbers?|strings?|space-separated|elements|positive|distinct|정수|자연수|수열?|문자열|배열|[ ,])*$"
            );
            let next = groups.iter().position(|(at, _)| {
                at.start >= span.end
                    && is_adjacent.is_match(&words[span.end..at.start])
                    && !words[span.end..].starts_with(',')
                    && !(words[span.end..at.start].contains(',') && words[at.end..].starts_with(['은', '는']))
            });
            let previous = groups.iter().rposition(|(at, _)| at.end <= span.start);
            let clause = &words[..span.start];
            let clause = &clause[wording!("[고며],|[;—]|, and |그리고")
                .find_iter(clause)
                .last()
                .map_or(0, |joint| joint.end())..];
            property.measure_by(clause, &words[span.end..]);
            // "The sum of n and the sum of q" is about both.
            let chosen: Vec<usize> = match next.or(previous) {
                Some(last) if property.is_of_sum() => {
                    (0..=last).filter(|group| groups[*group].0.start >= span.start - clause.len()).collect()
                }
                group => Vec::from_iter(group),
            };
            let names: Vec<Name> = chosen.iter().flat_map(|group| groups[*group].1.names.clone()).collect();
            // A spec has one alphabet for a grid, so what is said of its diagonal would hold for any cell.
            self.claims.extend(names.iter().any(Name::is_on_diagonal).then_some(Claim::Unsayable));
            let is_tuple = chosen.iter().any(|group| groups[*group].1.is_tuple)
                || wording!("pairs|points|coordinates|edges|triples|쌍|좌표").is_match(words);
            used.extend(chosen);
            // A number of 100 digits is a string.
            if matches!(property, Property::AtMost(_, Measure::Length))
                && wording!("(?:최대 |most |exceeding )§ ?(?:자리|digits|in length)|§ ?자리 이하")
                    .is_match(words)
            {
                self.claims.push(Claim::About(Subject { names: names.clone(), is_tuple }, Property::Text));
            }
            self.claims.push(Claim::About(Subject { names, is_tuple }, property));
        }
        groups.iter().for_each(|(at, _)| self.strike(at.clone()));
        groups.iter().any(|(_, group)| used.iter().all(|other| groups[*other].1.names != group.names))
    }

    /// The lists of names that a phrase could be about.
    fn groups(&self, is_field: &dyn Fn(&Name) -> bool) -> Vec<(Range<usize>, Subject)> {
        let (words, mut groups) = (&self.sentence.words, Vec::<(Range<usize>, Subject)>::new());
        for (at, formula) in self.sentence.formulas_in(&self.left) {
            let Formula::Term(term) = formula else { continue };
            let names: Vec<Name> = term.names().into_iter().cloned().collect();
            let is_index = |name: &Name| Term::Name(name.clone()).as_index().is_some() && !is_field(name);
            let after = &words[at + MARK..];
            if names.is_empty()
                || matches!(term, Term::Binary(..))
                || counts(after)
                || wording!("^(?:-|th\\b|번)").is_match(after)
            {
                continue;
            }
            let mut subject = Subject {
                names: names.into_iter().filter(|name| !is_index(name)).collect(),
                is_tuple: matches!(term, Term::Tuple(terms) if !terms.contains(&Term::Dots)),
            };
            if matches!(term, Term::Tuple(_)) && !subject.is_tuple {
                subject.names.iter_mut().for_each(|name| name.subscripts.clear());
                subject.names.dedup();
            }
            match groups.last_mut() {
                _ if subject.names.is_empty() => {}
                Some((span, group))
                    if wording!(r"^(?:[, …()]|‡|and|[와과])*$").is_match(&words[span.end..at]) =>
                {
                    span.end = at + MARK;
                    group.names.extend(subject.names);
                    // `A_1, …, A_N` is all of A.
                    if words[span.clone()].contains('…') {
                        group.names.iter_mut().for_each(|name| name.subscripts.clear());
                        group.names.dedup();
                    }
                }
                _ => groups.push((at..at + MARK, subject)),
            }
        }
        groups
    }
}
