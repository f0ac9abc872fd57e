//! Tries a problem's checker or interactor on outputs whose verdict is known. One that is called in a way that it does
//! not expect often accepts everything, and then an AC would mean nothing.

use std::sync::atomic::Ordering;

use crate::cache::Key;
use crate::diagnostic::{Diagnostic, Result};
use crate::exec::{Capture, Runner};
use crate::files;
use crate::judge::protocol::{Checker, Ruling};
use crate::judge::{Case, Judge};
use crate::model::{Exit, MIB, Reaction};

const WRONG_NUMBER: &str = "-123456789";
const NONSENSE: &str = "-123456789 nonsense\n";
/// One test may truly take any output, so a few are tried.
const MAX_TESTS: usize = 4;
/// A checker that reads the answer file changes its mind on one of these: it compares with them, or takes them for
/// the best value, or for "there is no solution".
const FALSE_ANSWERS: [&str; 8] = ["", NONSENSE, "999999999\n", "0\n", "-1\n", "NO\n", "No\n", "IMPOSSIBLE\n"];

impl Judge {
    /// A setting says that the problem's jury is right to accept nonsense.
    pub fn takes_any_output(&self) -> bool {
        self.problem.grading.takes_any_output || self.builder.settings.any_output.contains(&self.problem.id)
    }

    pub fn reaction(&self, runner: &mut Runner, case: &Case<'_>, output: &[u8]) -> Result<Reaction> {
        let output = Capture::holding(output);
        let ruling = self.rule_on_text(runner, case, &output);
        match ruling.and_then(|ruling| self.is_full_credit(runner, case, &ruling)) {
            Ok(true) => Ok(Reaction::Accepts),
            Ok(false) => Ok(Reaction::Rejects),
            Err(error) if error.exit() == Exit::JudgeError => Ok(Reaction::Crashes),
            Err(error) => Err(error),
        }
    }

    /// An interactor hears the text as a solution's side of the talk.
    fn rule_on_text(&self, runner: &mut Runner, case: &Case<'_>, text: &Capture) -> Result<Ruling> {
        let Some(jury) = &self.problem.grading.interactor else {
            return self.check_output(runner, case, text);
        };
        let interactor = Checker::new(self.program(runner, &jury.source)?, jury, &self.problem);
        let files = self.checker_files(runner, case)?;
        files.set_input(&self.load(&case.input)?)?;
        let finished = runner.run(interactor.command(&files, case.test), text)?;
        let ruling = interactor.ruling("the interactor", &files, &finished)?;
        if !ruling.accepted || self.problem.grading.checkers.is_empty() {
            return Ok(ruling);
        }
        self.ask_checkers(runner, &files, case.test, &files.interactor_output()?)
    }

    /// Also gives the nonsense. A crash on its word says little of a checker that reads numbers, so such a one gets
    /// the answer with every number made wrong.
    pub fn reaction_to_nonsense(&self, runner: &mut Runner, case: &Case<'_>) -> Result<(Reaction, String)> {
        let reaction = self.reaction(runner, case, NONSENSE.as_bytes())?;
        if let (Reaction::Crashes, Some(answer)) = (reaction, &case.answer)
            && files::size(answer) <= MIB
            && let Some(wrong) = with_wrong_numbers(&String::from_utf8_lossy(&self.read(answer)?))
            && self.reaction(runner, case, wrong.as_bytes())? == Reaction::Accepts
        {
            return Ok((Reaction::Accepts, wrong));
        }
        Ok((reaction, NONSENSE.to_owned()))
    }

    /// An error unless the jury has been seen not to accept nonsense. Call it before its acceptance on this case counts.
    pub fn try_jury(&self, runner: &mut Runner, case: &Case<'_>) -> Result<()> {
        // The first of several passes may only hand the output on.
        let is_exempt = self.takes_any_output() || self.problem.grading.passes.is_some();
        let Some(jury) = self.problem.jury().next().filter(|_| !is_exempt) else { return Ok(()) };
        let program = self.program(runner, &jury.source)?;
        if program.is_trusted.load(Ordering::Relaxed) {
            return Ok(());
        }
        let is_trusted = self.holds(runner, "refuses nonsense", |runner| {
            let others = self.problem.tests.iter().rev().filter(|test| test.name != case.test.name);
            let others = others
                .filter_map(Case::stored)
                .filter(|other| other.answer.is_some() == case.answer.is_some());
            for case in [case.clone()].into_iter().chain(others).take(MAX_TESTS) {
                if self.reaction_to_nonsense(runner, &case)?.0 != Reaction::Accepts {
                    return Ok(true);
                }
            }
            Ok(false)
        })?;
        if is_trusted {
            program.is_trusted.store(true, Ordering::Relaxed);
            return Ok(());
        }
        let (part, advice) = match self.problem.grading.interactor {
            Some(_) => {
                ("interactor", "it must reject by its exit code: 1, or 43 with `convention = \"kattis\"`")
            }
            None => (
                "checker",
                "if it prints a score as on CMS, or takes INPUT ANSWER OUTPUT as on Baekjoon, set `convention` to \"cms\" or \"boj\" in problem.toml",
            ),
        };
        Err(Diagnostic::new(format!("this {part} accepts nonsense as an output, so it would pass any solution"))
            .file(&jury.source.path)
            .help(format!(
                "{advice}. If it is no {part}, rename it. If any output is right, set `any_output = true` in problem.toml, or `any_output = [{:?}]` in judge.toml",
                self.problem.id
            )))
    }

    /// Whether the checkers can judge an input that has no answer: they accept the answers of stored tests as
    /// outputs, whatever they are told that the answer is.
    pub fn checks_without_answer(&self, runner: &mut Runner) -> Result<bool> {
        if self.problem.grading.checkers.is_empty() {
            return Ok(false);
        }
        // Each case with no answer asks, and the cache keeps only a yes.
        if let Some(known) = self.needs_no_answer.get() {
            return Ok(*known);
        }
        let holds = self.holds(runner, "needs no answer", |runner| {
            let samples =
                Vec::from_iter(self.sources.statement.iter().flat_map(|statement| statement.tests()));
            let stored = self.problem.tests.iter().chain(&samples).filter_map(Case::stored);
            let answered = stored.filter_map(|case| Some((case.answer.clone()?, case)));
            let small = answered.filter(|(answer, _)| (1..=MIB).contains(&files::size(answer)));
            let cases: Vec<_> = small.take(MAX_TESTS).collect();
            for (answer, case) in &cases {
                let output = self.read(answer)?;
                for false_answer in FALSE_ANSWERS {
                    let misled = Case { answer: Some(Vec::from(false_answer).into()), ..case.clone() };
                    if self.reaction(runner, &misled, &output)? != Reaction::Accepts {
                        return Ok(false);
                    }
                }
            }
            Ok(!cases.is_empty())
        })?;
        Ok(*self.needs_no_answer.get_or_init(|| holds))
    }

    /// Whether the trial shows this of the jury. Once it has, the cache remembers that until the jury changes.
    fn holds(
        &self,
        runner: &mut Runner,
        claim: &str,
        trial: impl FnOnce(&mut Runner) -> Result<bool>,
    ) -> Result<bool> {
        let (mut key, cache) = (Key::new("trial").about(claim).with(claim), &self.builder.cache);
        for jury in self.problem.jury() {
            key = key.with(&self.program(runner, &jury.source)?.id).with(format!("{:?}", jury.convention));
        }
        if cache.find(&key, |()| true).is_some() {
            return Ok(true);
        }
        let holds = trial(runner)?;
        if holds {
            cache.publish(&key, cache.begin()?, &());
        }
        Ok(holds)
    }
}

/// `None` when it has no numbers.
fn with_wrong_numbers(answer: &str) -> Option<String> {
    let pieces = answer.split_inclusive(char::is_whitespace).map(|piece| match piece.trim_end() {
        word if word.parse::<f64>().is_ok() => piece.replace(word, WRONG_NUMBER),
        _ => piece.to_owned(),
    });
    Some(pieces.collect()).filter(|wrong| wrong != answer)
}
