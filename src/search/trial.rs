//! Makes one case of a search, tries the solution on it, and says what that comes to.

use std::time::{Duration, Instant};

use super::answers::Reply;
use super::case_sources::CaseSource;
use super::tally::{Digest, PassedOver, REPEAT_OF_GENERATOR, TIMEOUT};
use super::tuning::Tuning;
use super::{Failure, Found, Search, Subject};
use crate::diagnostic::{Diagnostic, Result};
use crate::exec::Runner;
use crate::infer::{InputModel, MAX_SAMPLE_BYTES};
use crate::inputs::{Edge, Random, Scale};
use crate::judge::{Case, Unanswered, run_generator};
use crate::model::{Data, Excerpt, Exit, text};
use crate::weigh::Maker;
use crate::workers::lock;

/// For a reference that has run out of time once, so that each further try costs little.
const QUICK_REFERENCE: Duration = Duration::from_secs(1);
/// Sizes multiply, so an input of middling size is held to this many values.
const MIDDLING_VALUES: usize = 3000;
const REFUSED: &str = "the validator refuses what the spec allows";
const CRASHES: &str = "the reference crashes";
const KEEP_SMALL: &str =
    "if the reference is a brute force, keep the inputs small with --max-size or --max-value";

pub struct Trial<'a> {
    source: CaseSource,
    case: Case<'a>,
    digest: Digest,
    /// What made the input.
    origin: String,
    pub outcome: Outcome,
    /// A program that ran was not a fresh process.
    was_reused: bool,
}

pub enum Outcome {
    Passed,
    PassedOver(PassedOver),
    /// The reference ran out of time or memory on an input of this scale.
    Overrun(Scale, Diagnostic),
    Failed(Box<Failure>),
    /// One of the problem's programs failed.
    Fault(Diagnostic),
}

impl Trial<'_> {
    pub fn needs_decision(&self) -> bool {
        !matches!(self.outcome, Outcome::Passed | Outcome::PassedOver(_))
    }
}

impl<'a> Search<'a> {
    /// `None` if the number gives no input, or none that is worth a run.
    pub(super) fn try_number(&self, runner: &mut Runner, number: u64) -> Result<Option<Trial<'a>>> {
        let (source, mut random) = self.case_sources.get(number);
        let shortest = self.conclusive().map(|best| best.input.len());
        if shortest.is_some() && source.is_large() {
            return Ok(None);
        }
        // The problem's own tests are timed as `judge run` times them.
        let may_reuse = !matches!(source, CaseSource::Test(_) | CaseSource::Large(_));
        let Some((source, mut case, origin)) =
            runner.reusing(may_reuse, |runner| self.make(runner, number, source, &mut random))?
        else {
            lock(&self.tally).waste(1);
            return Ok(None);
        };
        let input = self.judge.read(&case.input)?;
        let (digest, mut tally) = (blake3::hash(&input), lock(&self.tally));
        let is_new = tally.is_new(digest, number) || matches!(source, CaseSource::Test(_));
        if !is_new || shortest.is_some_and(|shortest| input.len() >= shortest) {
            tally.waste(if matches!(source, CaseSource::Generator { .. }) { REPEAT_OF_GENERATOR } else { 1 });
            return Ok(None);
        }
        drop(tally);
        let before = runner.served();
        let outcome = runner.reusing(may_reuse, |runner| self.compare(runner, source, &mut case))?;
        Ok(Some(Trial { source, case, digest, origin, outcome, was_reused: runner.served() > before }))
    }

    /// The source as it is tuned, the case, and what made it.
    fn make(
        &self,
        runner: &mut Runner,
        number: u64,
        mut source: CaseSource,
        random: &mut Random,
    ) -> Result<Option<(CaseSource, Case<'a>, String)>> {
        let new = |input: Vec<u8>| Case::new(self.new_test, input);
        let (case, origin) = match &mut source {
            CaseSource::Test(index) => {
                let test = &self.subject.task.tests()[*index];
                let input = self.judge.input(runner, test)?;
                (Case { test, input, answer: test.answer.clone() }, format!("the test {}", test.name))
            }
            CaseSource::Generator { index, seed } => {
                let generator = self.judge.program(runner, &self.judge.sources.generators[*index])?;
                let origin = format!("{} with seed {seed}", generator.path);
                let known = self.answers.as_ref().and_then(|answers| answers.get(&origin));
                let to_keep_in = self.answers.as_ref().filter(|_| known.is_none());
                let mut input = match known {
                    Some(Reply::Text(text, _)) => text.unwrap_or_default().into_bytes(),
                    Some(Reply::None(_)) => return Ok(None),
                    None => run_generator(runner, &generator, &[seed.to_string()])?.bytes()?,
                };
                if let Some(answers) = to_keep_in {
                    if input.len() as u64 > MAX_SAMPLE_BYTES {
                        answers.keep(origin, Reply::None("it is large".into()));
                        return Ok(None);
                    }
                    answers.keep_text(origin.clone(), Some(&input), Duration::ZERO);
                }
                lock(&self.tally).note_output(*index, &input);
                if !input.is_empty() && self.judge.spec()?.is_some_and(|spec| spec.validate(&input).is_err())
                {
                    input = self.judge.accept_generated(runner, self.new_test, input, &origin)?;
                }
                (new(input), origin)
            }
            CaseSource::Large(profile) => {
                let made = self.judge.inputs().distinct_large_test(runner, *profile);
                let Some(Ok(large)) = made.as_deref() else { return Ok(None) };
                let Case { input, answer: answer @ Some(_), .. } =
                    self.judge.inputs().large_case(runner, large)?
                else {
                    return Ok(None);
                };
                let origin = format!("the derived test {} ({})", large.test.name, large.facts.description);
                (Case { test: self.new_test, input, answer }, origin)
            }
            CaseSource::Changed | CaseSource::Middling(..) => {
                let Some((model, tuning)) = self.model.zip(self.tuning.as_ref()) else { return Ok(None) };
                let input = match source {
                    // A reference that has given way would only do so again.
                    _ if tuning.has_narrowed_values() => None,
                    CaseSource::Middling(profile, cap)
                        if !tuning.has_given_way() && model.spec.suits(profile) =>
                    {
                        model.spec.large_within(profile, number, cap, MIDDLING_VALUES)
                    }
                    _ => self.parents.changed(&model.spec, &self.case_sources.marks, random),
                };
                let Some(input) = input else { return Ok(None) };
                (new(input), model.name().into())
            }
            CaseSource::Spec(scale, _) | CaseSource::PastGuesses(scale) => {
                let Some((model, tuning)) = self.model.zip(self.tuning.as_ref()) else { return Ok(None) };
                let Some(tuned) = tuning.scale(*scale) else { return Ok(None) };
                *scale = tuned;
                let drawn = match (source, model.past_guesses()) {
                    (CaseSource::Spec(_, aim), _) => {
                        tuning.draw(number - self.case_sources.tests, random, tuned, aim)
                    }
                    (_, loose) => loose.unwrap_or(&model.spec).generate(random, tuned),
                };
                match (drawn, tuned) {
                    (Ok(input), Scale::Edge(edge)) if edge != Edge::Min => {
                        (new(input), format!("the edge case {}", edge.name()))
                    }
                    (Ok(input), _) => (new(input), model.name().into()),
                    (Err(error), Scale::Size(_) | Scale::Edge(Edge::Min)) if model.is_exact() => {
                        return Err(error);
                    }
                    (Err(error), _) => {
                        let reason = format!("no input could be drawn: {}", error.summary());
                        lock(&self.tally).pass_over(number, PassedOver::because(reason));
                        return Ok(None);
                    }
                }
            }
        };
        Ok(Some((source, case, origin)))
    }

    /// An inferred format may give an input that the problem's programs are right to fail on.
    fn may_be_invalid(&self, source: CaseSource) -> bool {
        source.is_drawn() && !self.model.is_some_and(InputModel::is_exact)
    }

    /// Whether the solution is still run on an input that crashes the reference: nothing else speaks against the input.
    fn is_undoubted(&self, case: &Case<'_>) -> Result<bool> {
        let input = self.judge.read(&case.input)?;
        let has_no_doubt = self.model.is_some_and(|model| model.doubts(&input, false).is_empty());
        Ok(has_no_doubt && !input.is_empty() && !self.judge.has_library_reference())
    }

    fn compare(&self, runner: &mut Runner, source: CaseSource, case: &mut Case<'_>) -> Result<Outcome> {
        let unanswered = if case.answer.is_none() { self.answer(runner, source, case)? } else { None };
        let unfailed = match unanswered {
            Some(Outcome::PassedOver(why)) if why.reason == CRASHES && self.is_undoubted(case)? => {
                Outcome::PassedOver(why)
            }
            Some(outcome) => return Ok(outcome),
            None => Outcome::Passed,
        };
        let Subject { task, program } = self.subject;
        let graded = self.judge.grade(runner, program, case, &task.rules).and_then(|grade| {
            lock(&self.tally).solution.add(grade.run.outcome.cpu);
            self.subject.failure(case, grade)
        });
        match graded {
            Ok(failure) => Ok(failure.map_or(unfailed, |failure| Outcome::Failed(failure.into()))),
            Err(error) if error.exit() != Exit::JudgeError => Err(error),
            Err(_) if self.may_be_invalid(source) => {
                Ok(Outcome::PassedOver(PassedOver::because("the checker fails")))
            }
            Err(fault) => Ok(Outcome::Fault(fault)),
        }
    }

    /// Gives the case its answer, or else says what becomes of it.
    fn answer(
        &self,
        runner: &mut Runner,
        source: CaseSource,
        case: &mut Case<'_>,
    ) -> Result<Option<Outcome>> {
        let input = self.judge.read(&case.input)?;
        let question = blake3::hash(&input).to_hex()[..32].to_owned();
        match self.answers.as_ref().and_then(|answers| answers.get(&question)) {
            Some(Reply::Text(answer, time)) => {
                // It counts again, so that a second search ends where the first did.
                lock(&self.tally).reference.add(time);
                case.answer = answer.map(|answer| answer.into_bytes().into());
            }
            Some(Reply::None(reason)) => return Ok(Some(Outcome::PassedOver(PassedOver::because(reason)))),
            // A reference may hang on an invalid input, so it is not left to find out.
            None if self.may_be_invalid(source) && self.judge.validate(runner, case)?.is_err() => {
                self.answers
                    .iter()
                    .for_each(|answers| answers.keep(question.clone(), Reply::None(REFUSED.into())));
                return Ok(Some(Outcome::PassedOver(PassedOver::because(REFUSED))));
            }
            None => {
                let has_given_way = self.tuning.as_ref().is_some_and(Tuning::has_given_way)
                    || lock(&self.tally).has_timed_out();
                let limit = match has_given_way {
                    true => Some(QUICK_REFERENCE),
                    false => self.plan.is_brief.then_some(QUICK_REFERENCE.max(self.subject.task.rules.time)),
                };
                let limit = limit.filter(|_| source.is_drawn());
                let started = Instant::now();
                let (answer, time) = (self.judge.try_to_answer(runner, case, limit)?, started.elapsed());
                lock(&self.tally).reference.add(time);
                let answer = match answer {
                    Ok(answer) => answer,
                    Err(unanswered) => return Ok(Some(self.unanswered(source, &input, unanswered))),
                };
                self.answers
                    .iter()
                    .for_each(|answers| answers.keep_text(question.clone(), answer.as_deref(), time));
                case.answer = answer.map(Data::from);
            }
        }
        Ok(None)
    }

    fn unanswered(
        &self,
        source: CaseSource,
        input: &[u8],
        Unanswered { fault, is_overrun }: Unanswered,
    ) -> Outcome {
        // Not even a brute force is slow on a few numbers below 100, unless they break a rule.
        let is_tiny = input.len() < 64 && text::tokens(input).all(|token| token.len() <= 2);
        let is_excused = self.may_be_invalid(source) || input.is_empty();
        let has_other_reference = !self.judge.has_own_reference();
        match (source, is_overrun) {
            (CaseSource::Middling(_, cap), true) => {
                Outcome::Overrun(Scale::Size(cap as u64), fault.help(KEEP_SMALL))
            }
            (CaseSource::Changed, true) => Outcome::PassedOver(too_slow()),
            (CaseSource::Spec(scale, _), true) if !(is_excused && is_tiny) => {
                Outcome::Overrun(scale, fault.help(KEEP_SMALL))
            }
            (CaseSource::Test(_), true) if has_other_reference => Outcome::PassedOver(too_slow()),
            (_, true) if is_excused => Outcome::PassedOver(too_slow()),
            (_, true) => Outcome::Fault(fault.help(KEEP_SMALL)),
            (_, false) if is_excused => {
                let fault = Some(on_input(fault, input, "the spec"));
                Outcome::PassedOver(PassedOver { fault, ..PassedOver::because(CRASHES) })
            }
            (_, false) => Outcome::Fault(fault),
        }
    }

    /// What a trial comes to when it is tried alone, in fresh processes, on a valid input, and weighed.
    pub(super) fn confirmed(&self, runner: &mut Runner, mut trial: Trial<'a>) -> Result<Trial<'a>> {
        let Trial { source, case, origin, outcome, was_reused, .. } = &mut trial;
        let mut is_unsure =
            *was_reused || matches!(outcome, Outcome::Failed(failure) if failure.grade.is_near_timeout());
        // A validator costs a run, so it sees only the inputs that matter. A stored test counts as it is.
        if !matches!(source, CaseSource::Test(_)) && self.judge.validate(runner, case)?.is_err() {
            let input = self.judge.read(&case.input)?;
            if source.is_drawn() || input.is_empty() {
                *outcome = Outcome::PassedOver(PassedOver::because(REFUSED));
                return Ok(trial);
            }
            (*case, is_unsure) =
                (Case::new(case.test, self.judge.accept_generated(runner, case.test, input, origin)?), true);
        }
        if is_unsure {
            case.answer.take_if(|_| *was_reused);
            let first = std::mem::replace(outcome, self.compare(runner, *source, case)?);
            if let (Outcome::Failed(mut failure), Outcome::Passed) = (first, &outcome)
                && *was_reused
                && !failure.grade.is_near_timeout()
            {
                // If a server passes it too, it was not the server that made it fail.
                let before = runner.served();
                let again = runner.reusing(true, |runner| {
                    self.compare(runner, *source, &mut Case { answer: None, ..case.clone() })
                })?;
                failure.grade.is_unrepeated = true;
                *outcome = match again {
                    Outcome::Passed if runner.served() > before => Outcome::Failed(failure),
                    _ => Outcome::PassedOver(PassedOver::because(
                        "a failure did not repeat in a fresh process",
                    )),
                };
            }
        }
        let large = if let CaseSource::Large(profile) = source {
            Some(self.judge.inputs().large_test(runner, *profile))
        } else {
            None
        };
        let maker = match source {
            CaseSource::Test(_) => Maker::Test,
            CaseSource::Generator { .. } => Maker::Generator,
            _ => Maker::Model(large.as_deref().and_then(|made| made.as_ref().ok()).map(|large| &large.facts)),
        };
        *outcome = match std::mem::replace(outcome, Outcome::Passed) {
            Outcome::Fault(fault) => return Err(on_input(fault, &self.judge.read(&case.input)?, origin)),
            Outcome::Overrun(scale, fault) => {
                Outcome::Overrun(scale, on_input(fault, &self.judge.read(&case.input)?, origin))
            }
            Outcome::Failed(failure) => match self.subject.weighed(runner, *failure, maker) {
                Ok(failure) => Outcome::Failed(failure.into()),
                Err(reason) => Outcome::PassedOver(PassedOver::because(reason)),
            },
            other => other,
        };
        Ok(trial)
    }

    /// Counts a trial, and gives its failure.
    pub(super) fn record(
        &self,
        number: u64,
        Trial { source, case, digest, origin, outcome, .. }: Trial<'_>,
    ) -> Option<Found> {
        let (mut tally, digest) =
            (lock(&self.tally), (!matches!(source, CaseSource::Test(_))).then_some(digest));
        // A lower number may have come to the same input while this one ran.
        if digest.is_some_and(|digest| !tally.is_new(digest, number))
            && !matches!(outcome, Outcome::Failed(_))
        {
            return None;
        }
        if let (Outcome::Passed, Data::Bytes(input), Some(Data::Bytes(answer))) =
            (&outcome, &case.input, &case.answer)
            && input.len() as u64 <= MAX_SAMPLE_BYTES
        {
            tally.add_answered(number, input.to_vec(), answer[..answer.len().min(100)].to_vec());
        }
        match (outcome, &case.answer) {
            (Outcome::Passed, Some(Data::Bytes(answer))) if digest.is_some() => {
                tally.add_case(number, digest, Some(answer))
            }
            (Outcome::Passed, _) => tally.add_case(number, digest, None),
            (Outcome::PassedOver(why), _) => tally.pass_over(number, why),
            (Outcome::Overrun(..) | Outcome::Fault(_), _) => tally.pass_over(number, too_slow()),
            (Outcome::Failed(failure), _) => {
                tally.add_case(number, digest, None);
                return Some(Found { failure: *failure, origin });
            }
        }
        None
    }

    /// For a failure on a generator's input that the same seed does not give again.
    pub(super) fn seed_is_ignored(&self, runner: &mut Runner, trial: &Trial<'_>) -> bool {
        matches!((trial.source, &trial.outcome), (CaseSource::Generator { .. }, Outcome::Failed(_)))
            && matches!(self.make(runner, 0, trial.source, &mut Random::new(0, 0)),
                Ok(Some((_, again, _))) if self.judge.read(&again.input).is_ok_and(|input| blake3::hash(&input) != trial.digest))
    }
}

fn too_slow() -> PassedOver {
    let reason = "the reference runs out of time or memory";
    PassedOver { cost: TIMEOUT, fault: Some(Diagnostic::fault(reason)), reason: reason.into() }
}

fn on_input(error: Diagnostic, input: &[u8], origin: &str) -> Diagnostic {
    let with_input = Diagnostic::fault(format!(
        "{}\non this input from {origin}:\n{}",
        error.message(),
        shown_input(input)
    ));
    error.advice().into_iter().fold(with_input, Diagnostic::help)
}

/// The start of an input, for a message.
fn shown_input(input: &[u8]) -> String {
    text::clip(Excerpt::head(input, input.len() as u64, 10).text.trim_end(), 400)
}
