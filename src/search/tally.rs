//! Counts a search's cases, which are the different inputs that it has compared.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use crate::diagnostic::{Diagnostic, Result};
use crate::model::text;

/// A search ends when it has spent this much, and this much more for each case so far, on draws that gave no new
/// case. A draw from a spec costs 1.
const PATIENCE: u64 = 5000;
const PATIENCE_PER_CASE: u64 = 50;
/// A program's run costs about this many draws, and one that times out this many.
pub const RUN: u64 = 25;
pub const TIMEOUT: u64 = 500;
/// A generator has one input, or few, when this many of its runs in a row gave no new one.
pub const REPEAT_OF_GENERATOR: u64 = PATIENCE / 100;
/// With fewer drawn cases than this, those that were passed over must be fewer still.
const ENOUGH_CASES: u64 = 20;

/// A program that fills a table before it reads would take minutes over a brief search, and gets this long.
const BRIEF_TIME: Duration = Duration::from_secs(2);

pub type Digest = blake3::Hash;

/// An input that was made, and is no case.
pub struct PassedOver {
    /// Reads on from "because".
    pub reason: String,
    pub cost: u64,
    /// Of one of the problem's programs.
    pub fault: Option<Diagnostic>,
}

impl PassedOver {
    pub fn because(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), cost: RUN, fault: None }
    }
}

/// How long a program's runs take.
#[derive(Default)]
pub struct Pace {
    runs: u32,
    total: Duration,
    least: Option<Duration>,
}

impl Pace {
    pub fn add(&mut self, time: Duration) {
        (self.runs, self.total) = (self.runs + 1, self.total + time);
        self.least = Some(self.least.map_or(time, |least| least.min(time)));
    }

    /// The quickest run tells that even on a busy machine. The total guards against one that is slow on most inputs.
    fn spent_on_starting(&self) -> Duration {
        (self.least.unwrap_or_default() * self.runs).max(self.total / 5)
    }
}

#[derive(Default)]
pub struct Tally {
    /// The lowest number at which each input was made.
    firsts: HashMap<Digest, u64>,
    /// By number, with a digest of the answer.
    cases: BTreeMap<u64, Option<Digest>>,
    passed_over: BTreeMap<u64, PassedOver>,
    spent_in_vain: u64,
    /// The inputs and answers that have not been taken yet, by number.
    answered: BTreeMap<u64, (Vec<u8>, Vec<u8>)>,
    pub solution: Pace,
    pub reference: Pace,
    /// By generator: how often it ran, and its output as long as that was always the same.
    pub generated: BTreeMap<usize, (u64, Option<Vec<u8>>)>,
}

impl Tally {
    /// False for an input that a lower number has had. A higher one may have come first, on another worker.
    pub fn is_new(&mut self, input: Digest, number: u64) -> bool {
        let first = self.firsts.entry(input).or_insert(number);
        if *first > number {
            self.cases.remove(first);
            self.passed_over.remove(first);
            *first = number;
        }
        *first == number
    }

    /// `input` is `None` for one of the problem's tests, which is a case even if another has the same input.
    pub fn add_case(&mut self, number: u64, input: Option<Digest>, answer: Option<&[u8]>) {
        // Answers of nothing but `-1` count as one, however many lines they have.
        let digest = |answer| {
            let mut tokens = text::tokens(answer);
            let first = tokens.next().unwrap_or_default();
            blake3::hash(if tokens.all(|token| token == first) { first } else { answer })
        };
        if input.is_none_or(|input| self.firsts.get(&input) == Some(&number)) {
            self.cases.insert(number, answer.map(digest));
            self.spent_in_vain = 0;
        }
    }

    pub fn add_answered(&mut self, number: u64, input: Vec<u8>, answer: Vec<u8>) {
        self.answered.insert(number, (input, answer));
    }

    pub fn take_answered(&mut self) -> impl Iterator<Item = (Vec<u8>, Vec<u8>)> + use<> {
        let mut answered = std::mem::take(&mut self.answered);
        answered.retain(|number, _| self.cases.contains_key(number));
        answered.into_values()
    }

    /// Whether a brief search should end early. The reference has longer, since its answers are cached.
    pub fn is_too_slow(&self) -> bool {
        let spent = self.solution.spent_on_starting().max(self.reference.spent_on_starting() / 3);
        spent > BRIEF_TIME && u64::from(self.solution.runs.max(self.reference.runs)) >= ENOUGH_CASES
    }

    pub fn pass_over(&mut self, number: u64, why: PassedOver) {
        self.waste(why.cost);
        self.passed_over.insert(number, why);
    }

    pub fn waste(&mut self, cost: u64) {
        self.spent_in_vain += cost;
    }

    pub fn note_output(&mut self, generator: usize, output: &[u8]) {
        let (runs, only) = self.generated.entry(generator).or_insert_with(|| (0, Some(output.to_vec())));
        *runs += 1;
        only.take_if(|only| only != output);
    }

    /// Forgets what other workers did past a stop, so that their number changes nothing.
    pub fn forget_from(&mut self, number: u64) {
        self.firsts.retain(|_, first| *first < number);
        self.cases.split_off(&number);
        self.passed_over.split_off(&number);
    }

    pub fn cases(&self) -> u64 {
        self.cases.len() as u64
    }

    pub fn has_timed_out(&self) -> bool {
        self.passed_over.values().any(|why| why.cost == TIMEOUT)
    }

    pub fn has_run_dry(&self) -> bool {
        self.spent_in_vain > PATIENCE + PATIENCE_PER_CASE * self.cases().min(PATIENCE)
    }

    /// How many of how many answers are the same, if nearly all are.
    pub fn monotony(&self) -> Option<(u64, u64)> {
        let mut counts: HashMap<&Digest, u64> = HashMap::new();
        self.cases.values().flatten().for_each(|answer| *counts.entry(answer).or_default() += 1);
        let (commonest, total) = (counts.values().max().copied()?, counts.values().sum::<u64>());
        (total >= 10 && commonest * 10 >= total * 9).then_some((commonest, total))
    }

    pub fn warnings(&self) -> Vec<String> {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        self.passed_over.values().for_each(|why| *counts.entry(&why.reason).or_default() += 1);
        let line =
            |(reason, count)| format!("passed over {}, because {reason}", text::counted(count, "input"));
        counts.into_iter().map(line).collect()
    }

    /// A search that found nothing is no pass if it compared few inputs, and passed over more. The numbers before
    /// `first_drawn` are the problem's tests, and `wanted` is how many cases were asked for.
    pub fn check_enough(&self, first_drawn: u64, wanted: Option<u64>) -> Result<()> {
        let (drawn, lost) =
            (self.cases.range(first_drawn..).count() as u64, self.passed_over.range(first_drawn..));
        let is_enough = match wanted {
            Some(wanted) if self.cases() >= wanted => true,
            Some(_) if self.has_run_dry() => false,
            _ => drawn >= ENOUGH_CASES,
        };
        let count = lost.clone().count();
        let Some((_, why)) =
            lost.min_by_key(|(_, why)| why.fault.is_none()).filter(|_| !is_enough && count as u64 > drawn)
        else {
            return Ok(());
        };
        let advice = "correct the spec, which `judge spec --write` saves if it is a draft";
        if let (0, Some(fault)) = (drawn, &why.fault) {
            return Err(fault
                .clone()
                .help(format!("it fails on every input that was drawn; if those are not valid, {advice}")));
        }
        let (drawn, lost) = (text::counted(drawn as usize, "drawn input"), text::counted(count, "input"));
        let message = format!(
            "too few inputs were compared: {drawn}, while the search passed over {lost}, because {}",
            why.reason
        );
        Err(Diagnostic::new(message).help(advice))
    }
}
