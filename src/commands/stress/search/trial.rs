//! Makes one case of a search, and decides what its outcome means.

use std::sync::atomic::Ordering;
use std::time::Duration;

use super::{Found, Search, SearchEnd};
use crate::commands::stress::Failure;
use crate::commands::stress::case_sources::CaseSource;
use crate::commands::stress::cautions::shown_input;
use crate::commands::stress::tuning::Tuning;
use crate::diagnostic::{Diagnostic, Result};
use crate::exec::Runner;
use crate::inputs::{Edge, Random, Scale};
use crate::judge::{Case, Unanswered, run_generator};
use crate::model::{Data, Exit, text};
use crate::workers::lock;

/// For a reference that has run out of time once, so that each further try costs little.
const QUICK_REFERENCE: Duration = Duration::from_secs(1);
const KEEP_SMALL: &str =
    "if the reference is a brute force, keep the inputs small with --max-size or --max-value";

impl Search<'_> {
    /// The case and what made it; `None` for an edge case that cannot be made.
    pub(super) fn make(
        &self,
        runner: &mut Runner,
        number: u64,
        source: CaseSource,
        random: &mut Random,
    ) -> Result<Option<(Case<'_>, String)>> {
        let (input, origin) = match source {
            CaseSource::Test(index) => {
                lock(&self.tried_tests).insert(index);
                let test = &self.subject.task.tests()[index];
                let mut case = Case::new(test, self.judge.input(runner, test)?);
                // With another reference than the problem's, the question is whether the solution agrees with that.
                if self.judge.sources.reference == self.judge.problem.reference {
                    case.answer.clone_from(&test.answer);
                }
                return Ok(Some((case, format!("the test {}", test.name))));
            }
            CaseSource::Generator { index, seed } => {
                let generator = self.judge.program(runner, &self.judge.sources.generators[index])?;
                let origin = format!("{} with seed {seed}", generator.path);
                let mut input = run_generator(runner, &generator, &[seed.to_string()])?.bytes()?;
                if self.judge.spec()?.is_some_and(|spec| spec.validate(&input).is_err()) {
                    input = self.judge.accept_generated(runner, &self.new_test, input, &origin)?;
                }
                (input, origin)
            }
            CaseSource::Large(profile) => {
                let made = self.judge.distinct_large_test(runner, profile);
                let Some(Ok(large)) = made.as_deref() else { return Ok(None) };
                let Case { input, answer, .. } = large.case();
                let origin = format!("the derived test {} ({})", large.test.name, large.facts.description);
                return Ok(Some((Case { test: &self.new_test, input, answer }, origin)));
            }
            CaseSource::Spec(scale) if self.judge.derives_spec() => {
                let Some(Ok(input)) = self.tuning.as_ref().map(|tuning| tuning.draw(number, random, scale))
                else {
                    return Ok(None);
                };
                // Such a spec is often looser than its validator, and a reference may hang on an invalid input.
                if self.judge.validate(runner, &Case::new(&self.new_test, input.clone()))?.is_err() {
                    return Ok(None);
                }
                (input, "the spec that is derived from the validator".into())
            }
            CaseSource::Spec(scale) => {
                let (Some(tuning), is_draft) = (&self.tuning, self.judge.sources.draft.is_some()) else {
                    return Ok(None);
                };
                match (tuning.draw(number, random, scale), scale) {
                    (Ok(input), _) if is_draft => (input, "the draft".into()),
                    (Err(_), _) if is_draft => return Ok(None),
                    (drawn, Scale::Size(_) | Scale::Edge(Edge::Min)) => (drawn?, "the spec".into()),
                    (Ok(input), Scale::Edge(edge)) => (input, format!("the edge case {}", edge.name())),
                    (Err(error), Scale::Edge(edge)) => {
                        let reason = error.summary();
                        lock(&self.warnings)
                            .insert(format!("the edge case {} was not tried: {reason}", edge.name()));
                        return Ok(None);
                    }
                }
            }
        };
        Ok(Some((Case::new(&self.new_test, input), origin)))
    }

    /// `None` for a case that tuning has ruled out.
    pub(super) fn tuned(&self, source: CaseSource) -> Option<CaseSource> {
        match (source, &self.tuning) {
            (CaseSource::Spec(scale), Some(tuning)) => tuning.scale(scale).map(CaseSource::Spec),
            _ => Some(source),
        }
    }

    /// The input is made only once, since a generator may ignore its seed.
    pub(super) fn make_and_judge(
        &self,
        runner: &mut Runner,
        number: u64,
        source: CaseSource,
        random: &mut Random,
    ) -> Result<Option<SearchEnd>> {
        // The problem's own tests are timed as `judge run` times them.
        let may_reuse = !matches!(source, CaseSource::Test(_) | CaseSource::Large(_));
        let made = runner.reusing(may_reuse, |runner| self.make(runner, number, source, random))?;
        let Some((case, origin)) = made else { return Ok(None) };
        let before = runner.served();
        let mut judged =
            runner.reusing(may_reuse, |runner| self.judge_case(runner, source, case.clone(), origin.clone()));
        // Whatever would end the search counts only if fresh processes repeat it.
        if !matches!(judged, Ok(None)) && runner.served() > before {
            judged = self.judge_case(runner, source, case.clone(), origin);
            if matches!(judged, Ok(None)) {
                lock(&self.first_unrepeated).get_or_insert(shown_input(&self.judge.read(&case.input)?));
            }
        }
        if let (Ok(Some(SearchEnd::Failure(_))), CaseSource::Generator { .. }) = (&judged, source)
            && let Ok(Some((again, _))) = self.make(runner, number, source, random)
            && self.judge.read(&again.input)? != self.judge.read(&case.input)?
        {
            lock(&self.warnings).insert("the generator ignores the seed in its first argument, so --seed cannot repeat this search; --save keeps the input".into());
        }
        judged
    }

    pub(super) fn judge_case<'c>(
        &'c self,
        runner: &mut Runner,
        source: CaseSource,
        mut case: Case<'c>,
        origin: String,
    ) -> Result<Option<SearchEnd>> {
        let can_shrink = matches!(source, CaseSource::Spec(_));
        let has_given_way = self.tuning.as_ref().is_some_and(Tuning::has_given_way);
        let limit = (can_shrink && has_given_way).then_some(QUICK_REFERENCE);
        let answered =
            if case.answer.is_some() { Ok(None) } else { self.judge.try_to_answer(runner, &case, limit)? };
        let unanswered = match answered {
            Ok(answer) => {
                case.answer = case.answer.or(answer.map(Data::from));
                let attempt = self.subject.attempt(runner, &mut case, &self.subject.task.rules);
                return Ok(self
                    .weigh(runner, source, case, origin, attempt)?
                    .map(|found| SearchEnd::Failure(found.into())));
            }
            Err(unanswered) => unanswered,
        };
        let is_own_reference = self.judge.sources.reference == self.judge.problem.reference;
        let explained = |fault| Ok::<_, Diagnostic>(on_input(fault, &self.judge.read(&case.input)?, &origin));
        match (source, unanswered) {
            (CaseSource::Spec(scale), Unanswered { is_overrun: true, fault })
                if self.judge.validate(runner, &case)?.is_ok() =>
            {
                return Ok(Some(SearchEnd::Overrun(scale, explained(fault)?.help(KEEP_SMALL))));
            }
            (CaseSource::Spec(_), Unanswered { fault, .. }) if self.judge.sources.draft.is_some() => {
                lock(&self.crashes).push(explained(fault)?);
            }
            (CaseSource::Test(_), Unanswered { is_overrun: true, .. }) if !is_own_reference => {
                lock(&self.warnings)
                    .insert(format!("{origin} was passed over, because it is too large for the reference"));
            }
            (_, Unanswered { fault, is_overrun }) => {
                let found = self.weigh(runner, source, case, origin, Err(fault));
                let found = found.map_err(|error| if is_overrun { error.help(KEEP_SMALL) } else { error })?;
                return Ok(found.map(|found| SearchEnd::Failure(found.into())));
            }
        }
        Ok(None)
    }

    /// Whether what an attempt gave counts as a failure.
    fn weigh<'c>(
        &'c self,
        runner: &mut Runner,
        source: CaseSource,
        mut case: Case<'c>,
        origin: String,
        mut attempt: Result<Option<Failure>>,
    ) -> Result<Option<Found>> {
        let rules = &self.subject.task.rules;
        if let Ok(None) = attempt {
            self.drawn_and_judged
                .fetch_add(u64::from(matches!(source, CaseSource::Spec(_))), Ordering::Relaxed);
            if let Some(Data::Bytes(answer)) = &case.answer {
                self.count_answer(answer);
            }
            return Ok(None);
        }
        let is_passed_over = match &attempt {
            Ok(Some(failure)) => self.is_in_doubt(runner, source, failure)?,
            Err(error) if error.exit() == Exit::JudgeError && self.is_derived(source) => {
                lock(&self.first_doubt).get_or_insert("the problem's own programs fail on it".into());
                true
            }
            Ok(None) | Err(_) => false,
        };
        if is_passed_over {
            return Ok(None);
        }
        // A validator costs a run, so it sees only the inputs that matter. A stored test counts as it is.
        if !matches!(source, CaseSource::Test(_)) && self.judge.validate(runner, &case)?.is_err() {
            if let CaseSource::Spec(_) = source {
                lock(&self.warnings).insert(
                    "the spec allows inputs that the validator rejects; those were passed over".into(),
                );
                return Ok(None);
            }
            let tidied =
                self.judge.accept_generated(runner, case.test, self.judge.read(&case.input)?, &origin)?;
            case = Case::new(case.test, tidied);
            attempt = self.subject.attempt(runner, &mut case, rules);
        }
        match attempt {
            Ok(failure) => Ok(failure.map(|failure| Found {
                failure,
                origin,
                is_test: matches!(source, CaseSource::Test(_)),
            })),
            Err(error) => Err(on_input(error, &self.judge.read(&case.input)?, &origin)),
        }
    }

    fn is_derived(&self, source: CaseSource) -> bool {
        matches!(source, CaseSource::Large(_))
            || matches!(source, CaseSource::Spec(_)) && self.judge.derives_spec()
    }

    /// A derived input may break a promise of the statement, so a failure on one must stand up to more checks.
    pub(super) fn is_in_doubt(
        &self,
        runner: &mut Runner,
        source: CaseSource,
        failure: &Failure,
    ) -> Result<bool> {
        if !self.is_derived(source) {
            return Ok(false);
        }
        let made = if let CaseSource::Large(profile) = source {
            Some(self.judge.large_test(runner, profile))
        } else {
            None
        };
        let facts = made.as_deref().and_then(|made| made.as_ref().ok()).map(|large| &large.facts);
        let Some(doubt) = self.subject.doubt(runner, failure, facts)? else { return Ok(false) };
        lock(&self.first_doubt).get_or_insert(doubt.reason());
        Ok(true)
    }

    /// Answers of nothing but `-1` count as one, however many lines they have.
    fn count_answer(&self, answer: &[u8]) {
        let mut tokens = text::tokens(answer);
        let first = tokens.next().unwrap_or_default();
        let digest = blake3::hash(if tokens.all(|token| token == first) { first } else { answer });
        let mut answers = lock(&self.answers);
        if answers.len() < 100_000 {
            *answers.entry(digest).or_default() += 1;
        }
    }
}

fn on_input(error: Diagnostic, input: &[u8], origin: &str) -> Diagnostic {
    if error.exit() != Exit::JudgeError {
        return error;
    }
    Diagnostic::fault(format!("{error}\non this input from {origin}:\n{}", shown_input(input)))
}
