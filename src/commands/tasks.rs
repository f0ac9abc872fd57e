//! Turns a solution and its problem into a task. That may take runs of the problem's own programs.

use std::sync::Arc;

use super::Context;
use crate::batch::{self, Options, StopAt, derive_time_limit};
use crate::diagnostic::{Diagnostic, Result, shown};
use crate::discover::{Match, Nearby, Submission};
use crate::judge::{Flags, Judge, REFERENCE_ROOM, Settled, Task};
use crate::model::{Cause, Note, Solution, StatedLimits, Test, Verdict, text};

impl Context {
    /// With a judge that may have other programs than the problem's own.
    pub fn task_for(&self, judge: &Arc<Judge>, submission: Submission) -> Result<Task> {
        let Submission { solution, matched, path, author, notes } = submission;
        let (flags, derivation) = self.flags_for(&matched)?;
        let mut task = Task::new(judge, solution, &flags)?;
        (task.path, task.author, task.notes) = (path, author, notes);
        task.settled = Settled::read(&Settled::file(&matched.problem, &self.workspace.settings))?;
        task.warnings.extend(derivation);
        let (samples, joining) = (matched.statement_tests(), self.vouched_tests(&matched)?);
        if let Some(statement) = &matched.statement {
            task.warnings
                .extend(statement.warnings.iter().map(|warning| format!("{}: {warning}", statement.name())));
            let found = format!("found {} in {}", text::counted(samples.len(), "sample"), statement.name());
            task.notes.extend((!samples.is_empty()).then(|| Note::new(Cause::TestsFound, found)));
        }
        if let Nearby::Instead(nearby) | Nearby::Also { tests: nearby, .. } = &matched.nearby {
            task.nearby = Some(nearby.clone());
            task.warnings.extend(nearby.warnings.iter().cloned());
        }
        if let Nearby::Also { tests: nearby, .. } = &matched.nearby {
            let place = shown(&nearby.dir);
            if joining.is_empty() {
                task.warnings.push(format!(
                    "{}: the tests in {place} were not used, because the reference fails them",
                    task.path
                ));
            } else {
                let found = format!("found {} more in {place}", text::counted(joining.len(), "test"));
                task.notes.push(Note::new(Cause::TestsFound, found));
            }
        }
        let has_only_its_own =
            samples.is_empty() && joining.is_empty() && !matches!(matched.nearby, Nearby::Instead(_));
        Ok(if has_only_its_own {
            task
        } else {
            task.with_tests([&samples, &joining, matched.own_tests()].concat())
        })
    }

    /// The user's flags, with a derived time limit if the problem needs one; and how that was derived.
    pub fn flags_for(&self, matched: &Match) -> Result<(Flags, Option<String>)> {
        let problem = &matched.problem;
        let needs_limit = problem.derives_time_limit() && self.flags.limits.time.is_none();
        let (true, Some(rule)) = (needs_limit, problem.time_rule) else {
            return Ok((self.flags.clone(), None));
        };
        let mut known = self.derived_limits.borrow_mut();
        let derived = known
            .entry(problem.key())
            .or_insert_with(|| derive_time_limit(&self.workers, &self.judge(matched), rule));
        let derived = derived.clone()?;
        let limits = StatedLimits { time: Some(derived.time), ..self.flags.limits };
        Ok((Flags { limits, ..self.flags.clone() }, Some(derived.explanation)))
    }

    /// The tests beside a numbered solution, unless that problem's reference fails them. Then either they
    /// are wrong or the number means something else, and only a path that names the site tells which.
    pub fn vouched_tests(&self, matched: &Match) -> Result<Vec<Test>> {
        let (problem, tests) = (&matched.problem, matched.joining_tests());
        let (Nearby::Also { tests: nearby, names_site }, Some(reference)) =
            (&matched.nearby, &problem.reference)
        else {
            return Ok(tests);
        };
        // A reference that is merely slow here says nothing against a test.
        let time_factor = Some(REFERENCE_ROOM as f64 * self.flags.time_factor.unwrap_or(1.0).max(1.0));
        let flags = Flags { time_factor, ..Flags::default() };
        let task = Task::new(&self.judge(matched), Solution::accepted(reference.clone()), &flags)?;
        let options = Options { stop_at: StopAt::AnyFailure, ..Options::default() };
        let judged = batch::judge_quietly(&self.workers, &options, &[task.with_only(tests.clone())])?;
        // A reference that does not compile says nothing about the tests.
        let mut failures = judged.iter().flatten().flat_map(|result| result.failures());
        let Some(failure) = failures.next() else { return Ok(tests) };
        if *names_site {
            return Ok(Vec::new());
        }
        let (id, dir) = (&problem.id, shown(&nearby.dir));
        let detail =
            if failure.verdict == Verdict::Wa { format!(" ({})", failure.message) } else { String::new() };
        let message = format!(
            "it is ambiguous which problem this is for: its path names {id}, whose reference gets {} on {}{detail} in {dir}",
            failure.verdict, failure.name
        );
        Err(Diagnostic::new(message).help(format!(
            "if it is {id}, correct that test or give `-p {}`; if it is not, give `-p {}`",
            text::shell_word(id),
            text::shell_word(&if dir.contains('/') || dir == "." { dir } else { format!("./{dir}") })
        )))
    }
}
