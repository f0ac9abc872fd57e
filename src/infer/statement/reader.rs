//! Adds a statement's claims to an outline. One is kept only if a spec can say it and every sample keeps it; otherwise
//! its sentence is unread.

use std::collections::{BTreeMap, BTreeSet};

use super::claims::{self, Claim, Claims, Comparison, Subject};
use super::formula::{Name, Term};
use super::kind::Context;
use super::names::{Names, Symbol};
use super::phrases::Property;
use super::sentence::{Section, Sentence, wording};
use super::words::{is_filler, stem, words};
use crate::infer::outline::{Origin, Outline};
use crate::infer::rules::Candidate;
use crate::inputs::{FieldId, Operator};
use crate::statement::Powers;

/// Each claim costs a parse of the spec and of every sample. Past this many, the rest are unread.
const MAX_CLAIMS: usize = 400;

/// Claims are applied in this order, since each stage builds on what the earlier ones have settled.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    /// What is a string.
    Kinds,
    Constants,
    Relations,
    /// Bounds in words, which go to the fields that are still without.
    Phrases,
    /// Orders and graphs.
    Shapes,
}

pub struct Reader<'a> {
    pub outline: Outline,
    pub names: Names,
    pub samples: &'a [&'a str],
    pub sentences: &'a [Sentence<'a>],
    pub powers: Powers,
    /// A number that may be a flattened power, and may not, is taken as it is written.
    pub is_cautious: bool,
    pub has_validator: bool,
    /// Of the rules that are being added.
    origin: Origin,
    /// The number of the sentence at hand.
    pub current: usize,
    pub alphabets: BTreeMap<FieldId, BTreeSet<String>>,
    /// The rest of an alphabet of which the statement allows a part.
    pub left_out_symbols: BTreeMap<FieldId, Vec<String>>,
    /// The fields whose symbols the statement gives.
    pub spelled: BTreeSet<FieldId>,
    /// Rules that need not hold in the samples, and so are added last.
    pub lists: Vec<Candidate>,
    /// Conditions on lists, each with its sentence.
    pub last_rules: Vec<(usize, Candidate)>,
    pub largest_answer: Option<i128>,
    pub unread: BTreeSet<usize>,
    claims: Vec<Claims>,
}

impl<'a> Reader<'a> {
    pub fn new(
        mut outline: Outline,
        mut names: Names,
        samples: &'a [&'a str],
        sentences: &'a [Sentence<'a>],
        powers: Powers,
    ) -> Self {
        names.adopt(sentences, &mut outline);
        let described = names.0.iter().filter_map(|symbol| sentences.get(symbol.sentence));
        let nouns: BTreeSet<&str> = described.flat_map(|sentence| words(&sentence.words)).map(stem).collect();
        let has_constraints = sentences.iter().any(|sentence| sentence.section == Section::Constraints);
        let is_field = |name: &Name| !names.find(name, None).is_empty();
        let mut context =
            Context { nouns: &nouns, has_constraints, has_conditions: false, is_field: &is_field };
        let claims_of = |sentence: &Sentence<'_>| {
            context.has_conditions |= sentence.section == Section::Story
                && wording!(r"following|follows|conditions?\b|:$|조건|다음[과의을]|아래")
                    .is_match(&sentence.words);
            claims::of(sentence, context)
        };
        let mut claims: Vec<Claims> = sentences.iter().map(claims_of).collect();
        let units = units_of_input(sentences);
        for (number, sentence) in sentences.iter().enumerate() {
            // Bounds in brackets after a full stop are about the same form of a line.
            if sentence.words.starts_with('(') && sentences[..number].last().is_some_and(Sentence::is_form) {
                claims[number].tag = claims[number - 1].tag.clone();
            }
            if has_other_unit(sentence, &units) {
                claims[number] = Claims { says_more: !claims[number].is_hint, ..Claims::default() };
            }
        }
        // A story's promise mostly repeats a constraint in other words, which then decides whether it is understood.
        let telling =
            |sentence: &'a Sentence<'a>| words(&sentence.words).filter(|word| !is_filler(word)).map(stem);
        let listed: BTreeSet<&str> = sentences
            .iter()
            .filter(|sentence| sentence.section == Section::Constraints)
            .flat_map(telling)
            .collect();
        for (claims, sentence) in
            claims.iter_mut().zip(sentences).filter(|(_, sentence)| sentence.section == Section::Story)
        {
            let (repeated, new): (Vec<_>, Vec<_>) = telling(sentence).partition(|word| listed.contains(word));
            claims.says_more &= repeated.len() <= 2 * new.len();
        }
        let mut count = 0;
        for claims in &mut claims {
            let own = claims.list.len() + claims.guesses.len();
            count += own;
            if count > MAX_CLAIMS && own > 0 {
                *claims = Claims { says_more: !claims.is_hint, ..Claims::default() };
            }
        }
        Self {
            unread: (0..claims.len()).filter(|number| claims[*number].says_more).collect(),
            outline,
            names,
            samples,
            sentences,
            powers,
            is_cautious: false,
            has_validator: false,
            origin: Origin::Statement,
            current: 0,
            alphabets: BTreeMap::new(),
            spelled: BTreeSet::new(),
            lists: Vec::new(),
            last_rules: Vec::new(),
            left_out_symbols: BTreeMap::new(),
            largest_answer: None,
            claims,
        }
    }

    pub fn read(&mut self, stage: Stage) {
        for number in 0..self.claims.len() {
            self.current = number;
            let Claims { list, is_hint, tag, .. } = self.claims[number].clone();
            for claim in list.iter().filter(|claim| stage_of(claim) == stage) {
                let is_kept = match claim {
                    _ if is_hint && !self.fills_gap(claim) => true,
                    Claim::Comparison(comparison) => self.compare(comparison, tag.as_deref()),
                    Claim::Count(comparison, quantity) => self.count_where(comparison, quantity),
                    Claim::About(subject, property) => self.apply(subject, property),
                    Claim::Unsayable => false,
                };
                // A description quotes all sorts of things, and an alphabet that is not found is a doubt of its own.
                let is_quote = matches!(claim, Claim::About(_, Property::OneOf(members)) if !members.is_empty())
                    && self.sentences[number].section != Section::Constraints;
                let is_due = !is_hint || claim.is_pattern();
                self.unread.extend((!is_kept && is_due && !is_quote).then_some(number));
            }
        }
    }

    /// Adds the rules that only some inputs are to keep.
    pub fn guess(&mut self) {
        self.origin = Origin::Samples;
        for number in 0..self.claims.len() {
            self.current = number;
            for claim in std::mem::take(&mut self.claims[number].guesses) {
                if let Claim::About(subject, property) = claim {
                    self.apply(&subject, &property);
                }
            }
        }
    }

    /// A story speaks of many things, so its bounds are believed only for a field that it names, and that has no upper one yet.
    fn fills_gap(&self, claim: &Claim) -> bool {
        let is_open = |name: &Name| {
            self.names.find(name, None).iter().any(|symbol| {
                self.outline.fields[symbol.id]
                    .range()
                    .is_some_and(|range| range.high_origin != Origin::Statement)
            })
        };
        match claim {
            Claim::Comparison(comparison) => {
                comparison.condition.is_none()
                    && [&comparison.left, &comparison.right].into_iter().filter_map(Term::name).any(is_open)
            }
            Claim::About(_, Property::Graph(_) | Property::Permutation) => true,
            Claim::About(subject, Property::AtLeast(..) | Property::AtMost(..)) => {
                subject.names.iter().any(is_open)
            }
            _ => claim.is_pattern(),
        }
    }

    /// The form of a line that the sentence at hand is about.
    pub(super) fn tag(&self) -> Option<String> {
        self.claims[self.current].tag.clone()
    }

    /// Whether a formula has the field as a number.
    pub(super) fn is_compared(&self, id: FieldId) -> bool {
        let comparisons = self
            .claims
            .iter()
            .flat_map(|claims| &claims.list)
            .filter_map(|claim| if let Claim::Comparison(found) = claim { Some(found) } else { None });
        let mut names = comparisons.flat_map(|found| [&found.left, &found.right]).filter_map(Term::name);
        names.any(|name| self.names.find(name, None).iter().any(|symbol| symbol.id == id))
    }

    pub(super) fn fits(&self, outline: &Outline) -> bool {
        outline.left_out() <= self.outline.left_out() && outline.spec_fitting(self.samples).is_some()
    }

    pub(super) fn keep(&mut self, outline: Outline) -> bool {
        let is_fit = self.fits(&outline);
        if is_fit {
            self.outline = outline;
        }
        is_fit
    }

    pub(super) fn add(&mut self, rules: &[Candidate]) -> bool {
        self.keep(self.outline.with(rules, self.origin))
    }

    /// The fields that it names. If none of those is `wanted`, the ones that are in the line that the sentence is about.
    pub(super) fn fields_of(
        &self,
        subject: &Subject,
        wanted: &dyn Fn(&Outline, FieldId) -> bool,
    ) -> Vec<FieldId> {
        let tag = self.claims[self.current].tag.as_deref();
        let named: Vec<FieldId> = subject
            .names
            .iter()
            .flat_map(|name| self.names.find(name, tag))
            .map(|symbol| symbol.id)
            .collect();
        let sentence = &self.sentences[self.current];
        if named.iter().any(|id| wanted(&self.outline, *id))
            || (!named.is_empty() && sentence.section == Section::Constraints)
        {
            return named.into_iter().filter(|id| wanted(&self.outline, *id)).collect();
        }
        let candidates: Vec<&Symbol> =
            self.names.0.iter().filter(|symbol| wanted(&self.outline, symbol.id)).collect();
        let nouns = |number: usize| {
            words(&self.sentences[number].words)
                .filter(|word| !is_filler(word))
                .map(stem)
                .collect::<BTreeSet<_>>()
        };
        // Its own line is the likeliest; then one that is described in the same words, and then the last before it.
        let merit = |symbol: &Symbol| {
            let shared = nouns(symbol.sentence).intersection(&nouns(self.current)).count();
            let is_before = symbol.sentence <= self.current;
            (
                symbol.sentence == self.current,
                is_before,
                shared,
                if shared == 0 && is_before { symbol.sentence } else { 0 },
            )
        };
        let best = candidates.iter().map(|symbol| merit(symbol)).max();
        let is_of_all =
            wording!(r"\ball (?:\w+ )?(?:values|numbers|integers)|(?:모든|주어지는) (?:수|정수|값)")
                .is_match(&sentence.words)
                && best.is_some_and(|(is_own, ..)| !is_own);
        candidates
            .into_iter()
            .filter(|symbol| is_of_all || Some(merit(symbol)) == best)
            .map(|symbol| symbol.id)
            .collect()
    }
}

const UNIT: &str = "(초|분|시간|[ck]?m|k?g)";

fn units_of_input<'a>(sentences: &'a [Sentence<'_>]) -> BTreeSet<&'a str> {
    let unit = |sentence: &'a Sentence<'_>| wording!(UNIT, " ?단위").captures(&sentence.words)?.get(1);
    sentences.iter().filter_map(unit).map(|unit| unit.as_str()).collect()
}

/// Whether it gives a bound in hours, say, where the input counts in minutes.
fn has_other_unit(sentence: &Sentence<'_>, units: &BTreeSet<&str>) -> bool {
    units.iter().any(|unit| {
        let bound = wording!("§ ?", UNIT, "(?: ?이[하상내다]|보다|[을를] 넘| 미만)");
        bound.captures_iter(&sentence.words).any(|bound| bound[1] != **unit)
    })
}

fn stage_of(claim: &Claim) -> Stage {
    match claim {
        // Characters are compared once the alphabets are known.
        Claim::Comparison(
            Comparison { right: Term::Quoted(_), .. }
            | Comparison { left: Term::Name(_), operator: Operator::Unequal, right: Term::Name(_), .. },
        ) => Stage::Shapes,
        Claim::Comparison(comparison) if comparison.left.is_constant() || comparison.right.is_constant() => {
            if comparison.left.names().len() + comparison.right.names().len() == 1 {
                Stage::Constants
            } else {
                Stage::Relations
            }
        }
        Claim::Comparison(_) | Claim::Unsayable => Stage::Relations,
        Claim::About(_, Property::Text | Property::Length(_)) => Stage::Kinds,
        Claim::About(subject, Property::AtLeast(bound, _) | Property::AtMost(bound, _))
            if !subject.names.is_empty() && bound.is_constant() =>
        {
            Stage::Constants
        }
        Claim::About(
            _,
            Property::AtLeast(..)
            | Property::AtMost(..)
            | Property::Letters(_)
            | Property::OneOf(_)
            | Property::LettersBetween(..)
            | Property::Decimals(_)
            | Property::Permutation
            | Property::SameLength,
        ) => Stage::Phrases,
        Claim::About(..) | Claim::Count(..) => Stage::Shapes,
    }
}
