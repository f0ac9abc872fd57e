//! Shrinks a failure within a time budget. A candidate is kept only if it is valid, the reference is
//! healthy on it, and the solution fails it with the same verdict.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::{Failure, Subject, count_tokens, line_edits};
use crate::exec::Runner;
use crate::files;
use crate::inputs::{Effort, Oracle, guess};
use crate::judge::{Case, Rules};
use crate::model::{Progress, Test, Verdict};
use crate::workers::Workers;

/// An endless loop shows in this time as well as in the whole limit.
const QUICK_LIMIT: Duration = Duration::from_millis(100);

type Step = fn(&mut Shrinking<'_>, &[u8]) -> Vec<u8>;

/// Ways to shrink an input that no spec describes, the cheaper and likelier first.
const STEPS: [Step; 4] = [
    |shrinking, input| shrinking.by_guess(input, Effort::Structure),
    |shrinking, input| shrinking.by_guess(input, Effort::Everything),
    |shrinking, input| line_edits::remove(input, shrinking),
    |shrinking, input| line_edits::lower(input, shrinking),
];

struct Shrinking<'a> {
    workers: &'a Workers,
    runner: &'a mut Runner,
    subject: Subject<'a>,
    test: Test,
    verdict: Verdict,
    rules: Rules,
    deadline: Instant,
    refused: HashSet<blake3::Hash>,
    best: Option<Failure>,
    may_reuse: bool,
    /// Each candidate must also stand up to the checks on a derived input.
    is_wary: bool,
}

pub fn shrink(
    workers: &Workers,
    runner: &mut Runner,
    subject: Subject<'_>,
    failure: Failure,
    budget: Duration,
    warnings: &mut Vec<String>,
) -> Failure {
    if !subject.task.judge.can_validate() && subject.task.judge.sources.draft.is_none() {
        warnings.push("the input was not shrunk, because without a spec or a validator an edit could make it invalid; it is the smallest failing one that was generated".into());
        return failure;
    }
    let (verdict, started) = (failure.grade.result.verdict, Instant::now());
    let mut shrinking = Shrinking {
        workers,
        runner,
        subject,
        // A smaller input need not be worth the points of the test that it came from.
        test: Test { files: failure.test.files.clone(), ..failure.test.without_data("generated") },
        verdict,
        rules: subject.task.rules.clone(),
        deadline: started + budget,
        refused: HashSet::new(),
        best: None,
        may_reuse: false,
        is_wary: false,
    };
    let is_shrunk = if verdict == Verdict::Tle {
        shrinking.shrink_endless_loop(&failure.input, started + budget / 3)
    } else {
        shrinking.shrink_with_reuse(&failure.input)
    };
    if !is_shrunk {
        shrinking.shrink(&failure.input);
    }
    if subject.task.judge.derives_spec() {
        shrinking.leave_doubtful_input(&failure);
    }
    if Instant::now() >= shrinking.deadline {
        warnings.push(
            "shrinking ran out of time, so a smaller input may exist; --shrink-time allows more".into(),
        );
    }
    shrinking.best.unwrap_or(failure)
}

impl Shrinking<'_> {
    /// A validator may accept a small input that the statement rules out, such as one with no answer. The checks
    /// for that are slow, so they go into a second shrinking only when the first has ended on such an input.
    fn leave_doubtful_input(&mut self, original: &Failure) {
        let Some(best) = self.best.take() else { return };
        if !self.is_in_doubt(&best) || self.is_in_doubt(original) {
            self.best = Some(best);
            return;
        }
        self.is_wary = true;
        self.shrink(&original.input);
    }

    fn is_in_doubt(&mut self, failure: &Failure) -> bool {
        matches!(self.subject.doubt(self.runner, failure, None), Ok(Some(_)))
    }

    /// Shrinks with programs reused, and says whether fresh processes fail on the result too.
    fn shrink_with_reuse(&mut self, input: &[u8]) -> bool {
        let before = self.runner.served();
        self.may_reuse = true;
        self.shrink(input);
        self.may_reuse = false;
        if self.runner.served() == before {
            return true;
        }
        let Some(best) = self.best.take() else { return true };
        self.best = self.failure_on(&best.input);
        self.best.is_some()
    }

    /// Shrinks under a short limit, and says whether the result fails under the real one too.
    fn shrink_endless_loop(&mut self, input: &[u8], deadline: Instant) -> bool {
        let (whole_time, whole_deadline) = (self.rules.time, self.deadline);
        (self.rules.time, self.deadline) = (whole_time.min(QUICK_LIMIT.max(whole_time / 10)), deadline);
        self.shrink(input);
        (self.rules.time, self.deadline) = (whole_time, whole_deadline);
        self.refused.clear();
        self.best.take().is_some_and(|quick| self.fails(&quick.input))
    }

    fn shrink(&mut self, input: &[u8]) {
        let judge = &self.subject.task.judge;
        if let Ok(Some(spec)) = judge.spec()
            && spec.validate(input).is_ok()
        {
            spec.shrink(input, Effort::Everything, self);
            return;
        }
        let tidy = files::tidy(input, judge.encoding());
        let mut input = if tidy != input && self.fails(&tidy) { tidy } else { input.to_vec() };
        // A derived spec may miss a rule or a form of input, so the steps go on from where it ends.
        if let Ok(Some(spec)) = judge.spec_to_draw_from(self.runner) {
            input = spec.shrink(&input, Effort::Everything, self);
        }
        // Only a validator can vouch for an edit that leaves the draft.
        if !judge.can_validate() {
            return;
        }
        let mut seen = HashSet::from([input.clone()]);
        let mut step = 0;
        while step < STEPS.len() && !self.is_spent() {
            input = STEPS[step](self, &input);
            // Any progress starts the steps over.
            step = if seen.insert(input.clone()) { 0 } else { step + 1 };
        }
    }

    /// `None` unless the input is valid, the reference answers it, and the solution fails it as before.
    fn failure_on(&mut self, input: &[u8]) -> Option<Failure> {
        let mut case = Case::new(&self.test, input.to_vec());
        let failure = self.runner.reusing(self.may_reuse, |runner| {
            self.subject.task.judge.validate(runner, &case).ok()?.ok()?;
            self.subject.attempt(runner, &mut case, &self.rules).ok()?
        })?;
        (failure.is_surely(self.verdict) && !(self.is_wary && self.is_in_doubt(&failure))).then_some(failure)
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
        let digest = blake3::hash(input);
        if self.is_spent() || self.refused.contains(&digest) {
            return false;
        }
        match self.failure_on(input) {
            Some(failure) => self.best = Some(failure),
            None => drop(self.refused.insert(digest)),
        }
        let size = self
            .best
            .as_ref()
            .map(|best| format!(", down to {} tokens", count_tokens(&best.input)))
            .unwrap_or_default();
        self.workers.observer.progress(&Progress {
            done: self.refused.len(),
            total: 0,
            activity: format!("tries at shrinking the {}{size}", self.verdict),
        });
        !self.refused.contains(&digest)
    }

    fn is_spent(&self) -> bool {
        Instant::now() >= self.deadline || self.workers.cancel.is_set()
    }
}
