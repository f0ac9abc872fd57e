//! What one sentence claims of the input, and whether it says anything more than that.
//!
//! Each formula and each set phrase that is recognised is struck out. What is left then decides: in a constraint, any
//! word that is no filler may restrict the input; in a sentence that describes a line, only a telling word does.

use std::collections::BTreeSet;
use std::ops::Range;

use super::formula::{Chain, Name, Term};
use super::phrases::{self, Measure, Property, Quantity};
use super::prose::{counts, is_about_lines};
use super::sentence::{Formula, MARK, Section, Sentence, wording};
use super::words::{is_filler, is_telling, stem, words};
use super::{block, chains};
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
    /// "If this, then …"
    pub condition: Option<Box<Comparison>>,
}

#[derive(Clone, Debug, Default)]
pub struct Subject {
    /// None where the sentence has only words for it, like "the heights".
    pub names: Vec<Name>,
    /// The names go together, as in "the pairs (x, y) are distinct".
    pub is_tuple: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Constraint,
    Description,
    /// The story says what is given, as in "you are given a permutation".
    Given,
    /// Of the story: it may fill a gap, and is no promise.
    Hint,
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

/// What the rest of the statement says of how a sentence is meant.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The words that it has for what its lines hold.
    pub nouns: &'a BTreeSet<&'a str>,
    pub has_constraints: bool,
    /// The story has begun to list what an answer must satisfy, or to define a term.
    pub has_conditions: bool,
    /// Tells `k` the field from `k` the index.
    pub is_field: &'a dyn Fn(&Name) -> bool,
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
        Kind::Description => is_telling(left),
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

/// `None` for a sentence that says nothing of which inputs are allowed.
fn kind(sentence: &Sentence<'_>, context @ Context { has_constraints, .. }: Context<'_>) -> Option<Kind> {
    let words = &sentence.words;
    let is_promise = wording!(r"guarantee|answer is unique|(?:may|can|safely) (?:be )?assume|보장|경우만|입력(?:으로|은|에는)[^.]*(?:않|없|만 )|(?:만|[하되있]게|도록) 입력(?:으로|이)|입력으로 주어지는 [가-힣]+[은는] |가정(?:한다|해도|할 수)").is_match(words);
    let is_given = wording!(r"\b(?:you are|you're|is|are) given|^given|^there (?:is|are)|\bha(?:s|ve) |주어")
        .is_match(words);
    let has_shape = wording!(
        r"\b(?:tree|permutation|simple|connected|acyclic|sorted|polygon|bracket sequence)\b|트리|순열|다각형",
        r"|^(?:you are|you're) given .*\b(?:distinct|even|odd|primes?|triangle)\b"
    )
    .is_match(words);
    let explains = wording!(
        r"\b(?:means?|meaning|denot|represent|indicat|describ|description|correspond|numbered|otherwise|where|here|note|consider|respectively|may|might|can be|formats?\b|(?:the|this|following) forms?\b)",
        r"|^(?:if|in other words)|¤ ?번째|의미|나타[내낸냅]|뜻|수도? 있|번호|매겨|예를 들|형식|이면|라면|is the (?:number|length|size|index)|^¶|^§[은는]|케이스로|test cases|standard input|표준|빈 ?칸"
    );
    match sentence.section {
        Section::Input if block::terms_of(sentence.text).is_some() || words == "or:" => None,
        _ if wording!(r"(?:can be|we can|is easy to) (?:shown?|prove[dn]?)|증명").is_match(words) => None,
        // A subtask's bounds hold for only some of the inputs.
        _ if wording!(
            r"worth § points|§ ?% of (?:the )?(?:test|points|score)|subtask|의 § ?%|서브태스크"
        )
        .is_match(words) =>
        {
            None
        }
        Section::Story | Section::Output if has_constraints && words.contains("constraints") => None,
        // A task may speak of guarantees too.
        Section::Story | Section::Output
            if wording!(r"^(?:find|print|let|determine|for each .*, find)\b|\?$").is_match(words)
                && !words.contains("guaranteed that") =>
        {
            None
        }
        _ if is_promise => Some(Kind::Constraint),
        Section::Constraints => Some(Kind::Constraint),
        Section::Input if is_about_lines(words) || explains.is_match(words) => Some(Kind::Description),
        Section::Input => Some(Kind::Constraint),
        Section::Output
            if wording!("(?:답|결과|값)[은는이가].*(?:이하|넘지|작[다거]|범위|항상)|항상.*(?:있다|존재)")
                .is_match(words) =>
        {
            Some(Kind::Constraint)
        }
        Section::Output => None,
        // It defines a word.
        Section::Story
            if wording!(r"\bcalled\b|\bpermutation .*\bis (?:an )?(?:array|sequence)").is_match(words)
                && !words.contains("given") =>
        {
            None
        }
        Section::Story if !context.has_conditions && asserts(sentence, context.is_field) => {
            Some(Kind::Description)
        }
        Section::Story if is_given && has_shape => Some(Kind::Given),
        Section::Story if !has_constraints && wording!("경우는 없|^no § ").is_match(words) => {
            Some(Kind::Constraint)
        }
        Section::Story => (!has_constraints).then_some(Kind::Hint),
    }
}

/// Whether a sentence of the story plainly states a fact of the input: "N is even", or "all heights are different".
fn asserts(sentence: &Sentence<'_>, is_field: &dyn Fn(&Name) -> bool) -> bool {
    let fact = wording!(
        r"^(?:(?:here|also|moreover|note that|단|또한),? )?(?:(?:¤(?:, | and |[와과] |…)*)+(?: (?:is|are|has|have|contains|divides) |[은는] )|‡\.)",
        r"|^(?:all|no|none|not all|both|exactly one|at least one|there (?:is|are|will be) (?:no|at)) |\ball have (?:different|distinct)",
        r"|^(?:the|each|every|an?) .*\b(?:always|never|not|no|distinct|different|unique|connected|tree|polygon|order|at most|increasing)\b",
        r"|^(?:it is possible|there is|one can)\b.* (?:between|from) (?:any|every|each) ",
        r"|(?:where |\()¤ is (?:an? )?(?:even|odd|prime|multiple)|^모든 .*(?:있다|다르다)\.|[은는] 항상 .*(?:이|아니|있|없)다\."
    );
    let supposes = wording!(
        r"\b(?:if|when|whether|said|defined|initially|you|then|numbered|may|should)\b|[라이으다]면|경우|때|수 [있없]"
    );
    let is_of_fields = |fact: &str| sentence.terms_in(fact).iter().flat_map(Term::names).all(is_field);
    fact.find(&sentence.words).is_some_and(|fact| is_of_fields(fact.as_str()))
        && !supposes.is_match(&sentence.words)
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
            r"(?:(first|second|third|fourth)|(§)-?(?:st|nd|rd|th)) (?:kind|type|format)|types?[- ](§|¶)|format (¶)|(§) ?번 쿼리"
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
            self.claims.push(Claim::Comparison(Comparison {
                left,
                operator: Operator::Equal,
                right,
                is_implied: false,
                condition: None,
            }));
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
