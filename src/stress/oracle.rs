//! Shrinks a failure within a time budget. A candidate is kept only if it is valid, the reference is
//! healthy on it, and the solution fails it with the same verdict.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::{Failing, Rig, count_tokens, freehand};
use crate::engine::Observer;
use crate::exec::Runner;
use crate::files;
use crate::inputs::{Effort, Oracle, guess};
use crate::model::{Limits, Progress, Verdict};

/// An endless loop shows in this time as well as in the whole limit.
const QUICK_LIMIT: Duration = Duration::from_millis(100);

struct Shrinking<'a> {
    rig: &'a Rig<'a>,
    runner: &'a mut Runner,
    observer: &'a mut dyn Observer,
    verdict: Verdict,
    limits: Limits,
    deadline: Instant,
    refused: HashSet<blake3::Hash>,
    best: Option<Failing>,
}

pub fn shrink(
    rig: &Rig<'_>,
    runner: &mut Runner,
    failing: Failing,
    budget: Duration,
    warnings: &mut Vec<String>,
    observer: &mut dyn Observer,
) -> Failing {
    if rig.kit.spec.is_none() && !rig.kit.has_validators() {
        warnings.push("the input was not shrunk, because without a spec or a validator an edit could make it invalid; it is the smallest failing one that was generated".into());
        return failing;
    }
    let (verdict, started) = (failing.trial.result.verdict, Instant::now());
    let mut shrinking = Shrinking {
        rig,
        runner,
        observer,
        verdict,
        limits: rig.limits,
        deadline: started + budget,
        refused: HashSet::new(),
        best: None,
    };
    if verdict != Verdict::Tle || !shrinking.shrink_endless_loop(&failing.input, started + budget / 3) {
        shrinking.shrink(&failing.input);
    }
    if Instant::now() >= shrinking.deadline {
        warnings.push(
            "shrinking ran out of time, so a smaller input may exist; --shrink-time allows more".into(),
        );
    }
    shrinking.best.unwrap_or(failing)
}

impl Shrinking<'_> {
    /// Shrinks under a short limit, and says whether the result fails under the real one too.
    fn shrink_endless_loop(&mut self, input: &[u8], deadline: Instant) -> bool {
        let whole_deadline = std::mem::replace(&mut self.deadline, deadline);
        self.limits.time = self.rig.limits.time.min(QUICK_LIMIT.max(self.rig.limits.time / 10));
        self.shrink(input);
        (self.limits, self.deadline) = (self.rig.limits, whole_deadline);
        self.refused.clear();
        self.best.take().is_some_and(|quick| self.fails(&quick.input))
    }

    fn shrink(&mut self, input: &[u8]) {
        if let Some(spec) = self.rig.kit.spec.as_ref().filter(|spec| spec.validate(input).is_ok()) {
            spec.shrink(input, Effort::Everything, self);
            return;
        }
        let mut input = input.to_vec();
        let tidy = files::tidy(&input);
        if tidy != input && self.fails(&tidy) {
            input = tidy;
        }
        // The cheaper and likelier steps come first, and any progress starts them over.
        let mut step = 0;
        let mut seen = HashSet::from([input.clone()]);
        while step < 4 && !self.is_spent() {
            let shrunk = match step {
                0 => self.by_guess(&input, Effort::Structure),
                1 => self.by_guess(&input, Effort::Everything),
                2 => freehand::remove(&input, self),
                _ => freehand::lower(&input, self),
            };
            step = if seen.insert(shrunk.clone()) { 0 } else { step + 1 };
            input = shrunk;
        }
    }

    fn by_guess(&mut self, input: &[u8], effort: Effort) -> Vec<u8> {
        let guesses = guess(input);
        guesses
            .iter()
            .map(|spec| spec.shrink(input, effort, self))
            .find(|shrunk| shrunk != input)
            .unwrap_or_else(|| input.to_vec())
    }
}

impl Oracle for Shrinking<'_> {
    fn fails(&mut self, input: &[u8]) -> bool {
        let (kit, digest) = (&self.rig.kit, blake3::hash(input));
        if self.is_spent() || self.refused.contains(&digest) {
            return false;
        }
        let is_valid = matches!(kit.validators_objection(self.runner, input, &kit.new_test), Ok(None));
        let failing =
            is_valid.then(|| self.rig.attempt(self.runner, input.into(), self.limits).ok()?.1).flatten();
        match failing.filter(|failing| {
            failing.trial.result.verdict == self.verdict && !failing.trial.is_near_timeout()
        }) {
            Some(failing) => self.best = Some(failing),
            None => drop(self.refused.insert(digest)),
        }
        let size = self
            .best
            .as_ref()
            .map(|best| format!(", down to {} tokens", count_tokens(&best.input)))
            .unwrap_or_default();
        self.observer.progress(&Progress {
            done: self.refused.len(),
            total: 0,
            activity: format!("tries at shrinking the {}{size}", self.verdict),
        });
        !self.refused.contains(&digest)
    }

    fn is_spent(&self) -> bool {
        Instant::now() >= self.deadline || self.rig.context.cancel.is_set()
    }
}
