//! Finds the rules that a validator checks with loops and containers, which are not followed: a tree, distinct values.
//!
//! Every rule that all the samples keep is assumed. Then each is dropped again if the validator accepts just as
//! much without it, unless the samples could hardly have kept it by chance.

use crate::infer::outline::{Origin, Outline};
use crate::infer::rules::{Candidate, Rule};
use crate::inputs::{Profile, Spec};

/// These bound the runs of the validator. Counts keep the result the same on every machine, as a clock would not.
const MAX_RULES: usize = 24;
const MAX_CANDIDATES: usize = 300;
/// Fewer samples than this may keep a rule by chance.
const CONVINCING_SAMPLES: usize = 10;
/// The sizes of the random probes. Small ones are dense, so they repeat an edge or close a cycle.
const RANDOM_PROBES: [i128; 6] = [3, 4, 5, 6, 8, 40];
const PROBE_SIZE: i128 = 12;
/// When the validator accepts this many probes, no field is cut down to a list for the sake of the others.
const ENOUGH_PROBES: usize = 2;

struct Trial<'a> {
    outline: &'a Outline,
    /// The outline with no further rule.
    loose: Spec,
    /// The samples that it fits.
    fitting: Vec<&'a str>,
    accepts: &'a mut dyn FnMut(&[u8]) -> bool,
    kept: Vec<Candidate>,
    /// Those that are kept although the validator does not need them.
    evident: Vec<Candidate>,
}

/// `accepts` runs the validator.
pub fn needed_rules(
    outline: &Outline,
    samples: &[&str],
    accepts: &mut dyn FnMut(&[u8]) -> bool,
) -> Vec<(Candidate, Origin)> {
    let Some(loose) = outline.spec_fitting(&[]) else { return Vec::new() };
    let fitting = samples.iter().copied().filter(|input| loose.validate(input.as_bytes()).is_ok()).collect();
    let mut trial = Trial { outline, loose, fitting, accepts, kept: Vec::new(), evident: Vec::new() };
    let mut untried = outline.candidates();
    untried.truncate(MAX_CANDIDATES);
    let (accepted, all) = trial.score();
    if accepted == all {
        untried.retain(|rule| trial.is_evident(rule));
        trial.evident.clone_from(&untried);
        trial.assume(untried);
    } else {
        // Some rules cannot be written together, so those that were in each other's way get a second round.
        for _ in 0..2 {
            let settled = trial.kept.len();
            untried = trial.assume(untried);
            if trial.prune(settled) == all {
                break;
            }
        }
    }
    let origin =
        |rule: &Candidate| if trial.evident.contains(rule) { Origin::Samples } else { Origin::Validator };
    trial.kept.iter().map(|rule| (rule.clone(), origin(rule))).collect()
}

impl Trial<'_> {
    fn spec<'r>(&self, rules: impl IntoIterator<Item = &'r Candidate>, samples: &[&str]) -> Option<Spec> {
        self.outline.with(rules, Origin::Validator).spec_fitting(samples)
    }

    /// Adds each rule that the samples keep, and gives back the rest.
    fn assume(&mut self, rules: Vec<Candidate>) -> Vec<Candidate> {
        let mut left = Vec::new();
        for rule in rules {
            self.kept.push(rule);
            let promised = self.kept.iter().filter(|(_, rule)| !rule.is_choice());
            if self.kept.len() > MAX_RULES
                || self.spec(&self.kept, &[]).is_none()
                || self.spec(promised, &self.fitting).is_none()
            {
                left.extend(self.kept.pop());
            }
        }
        left
    }

    /// Drops the rules after the first `settled` that are not needed, and gives the score of the rest.
    fn prune(&mut self, settled: usize) -> usize {
        let (mut best, is_last_resort) =
            (self.score().0, |(_, rule): &Candidate| matches!(rule, Rule::Values(_)));
        for position in (settled..self.kept.len()).rev() {
            let rule = self.kept.remove(position);
            let without = self.score().0;
            if without == best && self.is_evident(&rule) {
                self.evident.push(rule.clone());
            } else if without >= if is_last_resort(&rule) { best.min(ENOUGH_PROBES) } else { best } {
                best = without;
                continue;
            }
            self.kept.insert(position, rule);
        }
        best
    }

    /// How many probes the validator accepts, and how many there are. They are small inputs of every profile.
    fn score(&mut self) -> (usize, usize) {
        let Some(spec) = self.spec(&self.kept, &[]) else { return (0, 0) };
        let patterned = Profile::USUAL.into_iter().filter(|profile| spec.suits(*profile));
        let patterned = patterned.map(|profile| spec.large(profile, 0, PROBE_SIZE));
        let random =
            RANDOM_PROBES.into_iter().zip(1..).map(|(size, seed)| spec.large(Profile::RANDOM, seed, size));
        let probes: Vec<_> = patterned.chain(random).collect();
        (probes.iter().flatten().filter(|probe| (self.accepts)(&probe.bytes)).count(), probes.len())
    }

    /// Whether it is a rule of order or of structure that many samples keep and random inputs seldom do. The
    /// statement then most likely promises it, even if the validator does not check it.
    fn is_evident(&self, rule: &Candidate) -> bool {
        const DRAWS: u64 = 12;
        if !matches!(rule.1, Rule::Edges(..) | Rule::Modifier(_) | Rule::Among(_))
            || self.fitting.len() < CONVINCING_SAMPLES
        {
            return false;
        }
        let Some(tight) = self.spec([rule], &self.fitting) else { return false };
        let inputs: Vec<_> =
            (0..DRAWS).filter_map(|seed| self.loose.large(Profile::RANDOM, seed, 6)).collect();
        inputs.iter().filter(|input| tight.validate(&input.bytes).is_ok()).count() * 3 < inputs.len()
    }
}
