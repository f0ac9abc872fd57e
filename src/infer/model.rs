//! A problem's format: what inputs are drawn from, and why one of them might not be allowed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::DraftBounds;
use super::outline::{Origin, Outline};
use crate::diagnostic::Result;
use crate::inputs::{CASES, Profile, ROWS, Spec, grouped};
use crate::model::{Doubt, DoubtKind, SizeReached, text};
use crate::statement::Statement;

/// No statement that leaves a size open is thought to rule out this much.
const MODEST_SIZE: i128 = 10;

/// What a reader found, in a form that can be cached.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Inferred {
    /// An `input.spec`.
    pub text: String,
    /// The same without the guesses that leave out the most, if it has any.
    pub loose_text: Option<String>,
    /// The strings for which `text` has only the samples' values: each name, the values, and the longest allowed.
    listed: Vec<(String, Vec<String>, i128)>,
    unbounded: Vec<String>,
    made_up: Vec<String>,
    /// The statement bounds the number of cases, or there is a bound on the sum of their sizes.
    allows_many_cases: bool,
    /// The most that the samples have of each thing that [`Spec::greatest`] measures.
    usual: BTreeMap<String, i128>,
    reading: Reading,
}

/// How far a statement was understood.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Reading {
    pub has_bounds: bool,
    /// The sentences that may restrict the input, and that the spec does not hold to.
    pub unread: Vec<String>,
    /// What the statement was not found to say, each as a clause.
    pub gaps: Vec<String>,
    /// Specs for the narrower reading of what has two, each with the doubt about an input that is outside it.
    pub cautious: Vec<(String, String)>,
    /// No answer is promised to be further than this from zero.
    pub largest_answer: Option<i128>,
    /// The statement can be taken to promise nothing about answers, since it was read whole and bounds every field.
    pub is_silent_on_answers: bool,
}

impl Reading {
    pub fn is_whole(&self) -> bool {
        self.unread.is_empty() && self.gaps.is_empty()
    }
}

impl Inferred {
    pub(super) fn new(outline: &Outline, loose: &Outline, samples: &[&str]) -> Self {
        let fields = || outline.used_fields().into_iter().map(|id| &outline.fields[id]);
        let with_origin = |origin| {
            let of_fields = fields().filter_map(|field| Some((field.name.as_str(), field.range()?)));
            let rows = outline.lines().into_iter().filter_map(|(repeat, _)| Some(&outline.repeats[repeat?]));
            let ranges =
                of_fields.chain(rows.map(|rows| (if rows.is_cases { CASES } else { ROWS }, &rows.count)));
            let ranges = ranges.filter(|(_, range)| range.high_origin == origin && !range.is_tied());
            let mut names: Vec<String> = ranges.map(|(name, _)| name.to_owned()).collect();
            names.dedup();
            names
        };
        let (text, mut usual) = (outline.text(), BTreeMap::new());
        if let Some(spec) = loose.spec_fitting(&[]) {
            for (name, most) in samples.iter().flat_map(|sample| spec.greatest(sample.as_bytes())) {
                usual.entry(name).and_modify(|known: &mut i128| *known = most.max(*known)).or_insert(most);
            }
        }
        Self {
            loose_text: Some(loose.text()).filter(|loose| *loose != text),
            text,
            listed: Vec::new(),
            unbounded: with_origin(Origin::Samples),
            made_up: with_origin(Origin::MadeUp),
            allows_many_cases: fields()
                .any(|field| matches!(field.total(), Some((_, Origin::Validator | Origin::Statement))))
                || (0..outline.fields.len())
                    .any(|id| outline.counts_cases(id) && outline.fields[id].has_stated_bound()),
            reading: Reading::default(),
            usual,
        }
    }

    /// What was not read goes into the spec as comments, for a person to finish it by.
    pub(super) fn with_reading(self, reading: Reading, statement: &Statement) -> Self {
        let mut remarks = vec![format!("Read from {}.", statement.file_name())];
        remarks.extend(reading.gaps.iter().map(|gap| format!("Unsure: {gap}.")));
        remarks.extend(reading.unread.iter().map(|sentence| format!("Unread: {sentence}")));
        let heading: String = remarks.iter().map(|remark| format!("# {}\n", text::visible(remark))).collect();
        Self { reading, ..self.headed(&heading) }
    }

    pub(super) fn headed(mut self, heading: &str) -> Self {
        [&mut self.text].into_iter().chain(&mut self.loose_text).for_each(|text| text.insert_str(0, heading));
        self
    }

    /// A statement with none gives no more than a draft.
    pub fn has_stated_bounds(&self) -> bool {
        self.reading.has_bounds
    }

    /// For choosing between readings of a statement: the least is the one that explains most of it.
    pub(super) fn shortfall(&self) -> (bool, usize) {
        (!self.reading.has_bounds, if self.reading.has_bounds { self.reading.unread.len() } else { 0 })
    }

    pub(super) fn with_listed(self, listed: Vec<(String, Vec<String>, i128)>) -> Self {
        Self { listed, ..self }
    }

    /// Shows it, as what inputs are drawn from. `problem` names the problem and its bounds in a command.
    pub fn introduction(&self, problem: &str) -> String {
        let lines = text::visible_lines(&self.text);
        let lines: String = lines.lines().skip(1).flat_map(|line| ["\n    ", line]).collect();
        let command = format!("judge spec {problem} --write");
        format!(
            "inputs are drawn from this draft of the input format; `{command}` saves it, to be corrected:{lines}"
        )
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Basis {
    Spec,
    Validator,
    Statement,
    Samples(DraftBounds),
}

/// Who says that a drawn input is valid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Vouching {
    /// The user's own spec or validator, which is the truth.
    User,
    /// A validator of someone else's, which is often looser than the statement.
    Library,
    Nobody,
}

pub struct InputModel {
    pub spec: Spec,
    loose: Option<Spec>,
    basis: Basis,
    vouching: Vouching,
    facts: Inferred,
}

impl InputModel {
    pub fn stated(spec: Spec) -> Self {
        Self { spec, loose: None, basis: Basis::Spec, vouching: Vouching::User, facts: Inferred::default() }
    }

    pub fn derived(facts: Inferred, vouching: Vouching) -> Result<Self> {
        Self::inferred(facts, Basis::Validator, vouching)
    }

    pub fn read(facts: Inferred, vouching: Vouching) -> Result<Self> {
        Self::inferred(facts, Basis::Statement, vouching)
    }

    pub fn drafted(facts: Inferred, bounds: DraftBounds, vouching: Vouching) -> Result<Self> {
        Self::inferred(facts, Basis::Samples(bounds), vouching)
    }

    fn inferred(facts: Inferred, basis: Basis, vouching: Vouching) -> Result<Self> {
        let name = "the inferred spec";
        let loose = facts.loose_text.as_ref().and_then(|text| Spec::parse(text, name).ok());
        Ok(Self { spec: Spec::parse(&facts.text, name)?, loose, basis, vouching, facts })
    }

    /// For saying where an input came from.
    pub fn name(&self) -> &'static str {
        match self.basis {
            Basis::Spec => "the spec",
            Basis::Validator => "the spec that is derived from the validator",
            Basis::Statement => "the spec that is read from the statement",
            Basis::Samples(_) => "the draft",
        }
    }

    /// True only for a written spec. An inferred one may draw inputs on which the problem's programs rightly fail.
    pub fn is_exact(&self) -> bool {
        self.basis == Basis::Spec
    }

    /// Its bounds may be far past what the reference can take, which only the large tests allow for.
    pub fn has_read_bounds(&self) -> bool {
        matches!(self.basis, Basis::Validator | Basis::Statement)
    }

    /// For the inputs that break a rule which the samples may keep by chance.
    pub fn past_guesses(&self) -> Option<&Spec> {
        self.loose.as_ref().filter(|_| self.basis != Basis::Validator)
    }

    /// What a large test is drawn from. `None` if the profile does not suit the format.
    pub fn spec_for(&self, profile: Profile) -> Option<&Spec> {
        let spec = match profile {
            _ if profile.is_loose() => self.past_guesses()?,
            // A string that is grown must be free to get longer than any in the samples.
            _ if profile.is_grown() => self.loose.as_ref().unwrap_or(&self.spec),
            _ => &self.spec,
        };
        spec.suits(profile).then_some(spec)
    }

    /// The lengths of listed strings in an input, which the spec does not know to be sizes.
    pub fn listed_lengths(&self, input: &[u8]) -> Vec<SizeReached> {
        let reached = |(name, words, most): &(String, Vec<String>, i128)| {
            let values = text::tokens(input).chain(input.split(|byte| *byte == b'\n'));
            let listed = values.filter(|value| words.iter().any(|word| word.as_bytes() == *value));
            SizeReached::new(&format!("|{name}|"), listed.map(<[u8]>::len).max().unwrap_or(0) as i128, *most)
        };
        self.facts.listed.iter().map(reached).collect()
    }

    /// The names for which large tests should have a bound, and have none.
    pub fn unbounded(&self) -> &[String] {
        if self.has_read_bounds() { &self.facts.unbounded } else { &[] }
    }

    /// The doubts that only this format has, and that `judge settle` takes.
    pub fn own_doubts(&self) -> impl Iterator<Item = DoubtKind> {
        self.facts.made_up.iter().cloned().map(DoubtKind::High)
    }

    /// What to try when a search has found nothing.
    pub fn next_step(&self) -> Option<&'static str> {
        matches!(self.basis, Basis::Samples(DraftBounds { max_value: None, .. }))
            .then_some("values stayed near the samples'; `--max-value 1e9` tries large ones")
    }

    /// Whether such a doubt makes a failure on one of its inputs UNSURE. A doubt that does not can still be forbidden.
    pub fn is_open_to(&self, kind: &DoubtKind) -> bool {
        match self.vouching {
            Vouching::User => false,
            _ if *kind == DoubtKind::DefaultLimit => self.basis == Basis::Statement,
            _ if kind.is_of_statement() => true,
            Vouching::Library => {
                !(kind.is_of_draft() || self.facts.reading.is_silent_on_answers && kind.is_of_large_input())
            }
            Vouching::Nobody => kind.is_of_draft(),
        }
    }

    /// No spec or validator of the user's says that a drawn input is valid.
    pub fn is_unvouched(&self) -> bool {
        self.vouching != Vouching::User
    }

    pub fn largest_answer(&self) -> Option<i128> {
        self.facts.reading.largest_answer
    }

    fn doubts_of_reading(&self, input: &[u8]) -> Vec<Doubt> {
        let Reading { unread, gaps, cautious, .. } = &self.facts.reading;
        let quoted = (!unread.is_empty()).then(|| {
            let sentences = text::listed(unread.iter().map(|sentence| format!("\"{sentence}\"")), 3);
            format!(
                "the statement says {sentences}, which was not understood: see whether the input keeps that, and if not, add the rule to the spec that `judge spec --write` saves"
            )
        });
        let gaps = (!gaps.is_empty())
            .then(|| format!("in the statement, {}: see whether it allows this input", gaps.join(", and ")));
        let whole = quoted.into_iter().chain(gaps).reduce(|quoted, gaps| format!("{quoted}; and {gaps}"));
        let is_outside = |(spec, _): &&(String, String)| {
            Spec::parse(spec, "").is_ok_and(|spec| spec.validate(input).is_err())
        };
        let bound =
            cautious.iter().find(is_outside).map(|(_, reason)| Doubt::new(DoubtKind::GuessedBound, reason));
        whole.map(|reason| Doubt::new(DoubtKind::Unread, reason)).into_iter().chain(bound).collect()
    }

    /// Why the statement might rule out this input, going by the input alone.
    pub fn doubts(&self, input: &[u8], is_wrong_answer: bool) -> Vec<Doubt> {
        let mut doubts = self.doubts_of_reading(input);
        if let Basis::Samples(_) = self.basis {
            let reason = "the input came from a draft, and may break a rule of the statement: see whether the statement allows it";
            doubts.push(Doubt::new(DoubtKind::Draft, reason));
        }
        let greatest = self.loose.as_ref().unwrap_or(&self.spec).greatest(input);
        if let Some(objection) = self.past_guesses().and_then(|_| self.spec.validate(input).err()) {
            let reason = format!(
                "the input breaks a guess from the samples ({}): see whether the statement has that rule",
                objection.message()
            );
            doubts.push(Doubt::new(DoubtKind::GuessedRule, reason));
        }
        let unusual = |name: &str| {
            let usual = self.facts.usual.get(name).map_or(MODEST_SIZE, |usual| MODEST_SIZE.max(*usual));
            greatest.get(name).copied().filter(|most| *most > usual)
        };
        // Many cases make a solution slow, or fill an array. They seldom make an answer wrong.
        let cases = unusual(CASES).filter(|_| !is_wrong_answer && !self.facts.allows_many_cases);
        doubts.extend(cases.map(|cases| {
            let reason = format!(
                "the input has {} cases, a limit that the validator may have made up: see whether the statement allows this many",
                grouped(cases)
            );
            Doubt::new(DoubtKind::ManyCases, reason)
        }));
        for name in &self.facts.made_up {
            let Some(most) = unusual(name).filter(|most| Some(*most) != cases) else { continue };
            let reason = format!(
                "the validator says that it made up its bound on {name}: see whether the statement allows {}",
                grouped(most)
            );
            doubts.push(Doubt::new(DoubtKind::High(name.clone()), reason));
        }
        doubts
    }
}
