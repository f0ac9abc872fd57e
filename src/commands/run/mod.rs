//! `judge run`: many cases through a judge, for each solution.

mod changed;
mod filter;
mod select;
mod shard;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use changed::Changes;
use filter::TestFilter;
use select::Selected;

use super::{Context, faster, spec, stress};
use crate::batch::{Judged, Options};
use crate::diagnostic::{Diagnostic, Result, shown};
use crate::discover::{Finder, Lookup, Match, Submission};
use crate::infer::DraftBounds;
use crate::inputs::Profile;
use crate::judge::{Judge, Large, NO_FORMAT, Part, Sources, Task};
use crate::model::{Data, Exit, Expectation, Input, LeftOut, Run, RunError, Source, Test, text};

pub struct Request {
    /// Absolute. With none, the workspace's folders of solutions are searched.
    pub paths: Vec<PathBuf>,
    pub problem: Option<String>,
    /// Globs of the tests to run; none means all.
    pub tests: Vec<String>,
    /// One input and its name, in place of the tests.
    pub input: Option<(String, Data)>,
    pub command: Option<String>,
    pub language: Option<String>,
    /// Whether to add large tests. `None` leaves it to each problem.
    pub large: Option<bool>,
    pub no_search: bool,
    /// In place of the problem's own. It asks for derived tests on any problem.
    pub reference: Option<PathBuf>,
    /// The flags that bear on a verdict, as words for `judge stress`.
    pub stress_flags: Vec<String>,
    /// For the large tests of a problem that states no bounds.
    pub draft: DraftBounds,
    pub strict: bool,
    pub skip_unmatched: bool,
    /// Which share, from 1, and of how many.
    pub shard: Option<(usize, usize)>,
    /// A git revision.
    pub changed: Option<String>,
    pub options: Options,
}

impl Request {
    fn may_want_derived_tests(&self, matched: &Match) -> bool {
        self.large == Some(true) || self.reference.is_some() || matched.has_stand_in_tests()
    }
}

pub struct Plan {
    /// In rising `order`.
    pub tasks: Vec<Task>,
    /// With the errors and warnings so far.
    pub run: Run,
    /// The `order` of each solution that was named on the command line.
    pub named: Vec<usize>,
}

pub fn plan(context: &Context, request: &Request) -> Result<Plan> {
    let workspace = &context.workspace;
    let mut plan = Plan { tasks: Vec::new(), run: Run::new(), named: Vec::new() };
    let finder = Finder {
        language: request.language.clone(),
        strict: request.strict,
        reference: request.reference.as_deref(),
        ..workspace.finder(request.problem.as_deref())?
    };
    let mut selected = select::solutions(workspace, &finder, request, &mut plan.run)?;
    // In a folder of solutions, the reference is not one more.
    let is_reference = |selected: &Selected| {
        request.reference.as_ref() == Some(&selected.candidate.path) && !selected.candidate.is_named
    };
    selected.retain(|selected| !is_reference(selected));
    // These checks are of the whole selection, so that every shard of it ends as one run would.
    let filter = TestFilter::new(&request.tests)?;
    filter.check(&selected, request)?;
    let is_skipped = |selected: &Selected| {
        request.skip_unmatched
            && request.input.is_none()
            && matches!(selected.lookup, Ok(Lookup::Unmatched { .. }))
    };
    if selected.iter().all(is_skipped) && plan.run.errors.is_empty() {
        return Err(Diagnostic::new("nothing to judge: no file matches a problem that has such tests"));
    }
    // GitHub gives zeros as the commit before a branch's first push.
    if let Some(revision) = &request.changed
        && *revision != "0".repeat(40)
    {
        let outputs: Vec<&Path> =
            [workspace.cache.root()].into_iter().chain(request.options.keep_output.as_deref()).collect();
        let changes = Changes::since(revision, &workspace.here, &workspace.settings, &outputs)?;
        let is_new_reference =
            request.reference.as_ref().is_some_and(|path| changes.reach(&Source::tool(path.clone())));
        selected.retain(|selected| is_new_reference || changes.affect(selected));
    }
    plan.run.shard = request.shard.map(|share| shard::describe(share, context, request, &selected));
    for (order, selected) in selected.into_iter().enumerate() {
        if shard::includes(request.shard, order) {
            let outcome = task_of(context, request, &filter, &selected);
            plan.add(order, &selected, outcome)?;
        }
    }
    Ok(plan)
}

impl Plan {
    /// `task` is `None` for a file that `--skip-unmatched` passes over.
    fn add(&mut self, order: usize, selected: &Selected, task: Result<Option<Task>>) -> Result<()> {
        let (path, owner) = (shown(&selected.candidate.path), selected.owner.clone());
        if let Ok(Lookup::Unmatched { remark, .. }) = &selected.lookup {
            self.run.warn(remark.clone());
        }
        match task {
            Ok(None) => {
                self.run.skipped.push(path.clone());
                self.run.leave_out(LeftOut { path, reason: LeftOut::UNMATCHED.into(), owner });
            }
            Ok(Some(task))
                if task.tests().is_empty() && task.large_profiles().is_empty() && !task.is_searched =>
            {
                let reason = format!("no test of {} matches the filter", task.problem().id);
                self.run.leave_out(LeftOut { path: task.path, reason, owner });
            }
            Ok(Some(mut task)) => {
                task.order = order;
                self.run.warn(task.warnings.iter().cloned());
                self.named.extend(selected.candidate.is_named.then_some(order));
                self.tasks.push(task);
            }
            Err(error) if error.exit() == Exit::Interrupted => return Err(error),
            Err(error) => self.run.errors.push(RunError { owner, ..error.about(path) }),
        }
        Ok(())
    }
}

fn task_of(
    context: &Context,
    request: &Request,
    filter: &TestFilter,
    selected: &Selected,
) -> Result<Option<Task>> {
    let submission = match &selected.lookup {
        Ok(Lookup::Matched(submission)) => submission,
        Ok(Lookup::Unmatched { alone, .. }) if request.input.is_some() || request.reference.is_some() => {
            alone
        }
        Ok(Lookup::Unmatched { .. }) if request.skip_unmatched => return Ok(None),
        Ok(Lookup::Unmatched { reason, .. }) | Err(reason) => return Err(reason.clone()),
    };
    task(context, request, filter, submission.clone()).map(Some)
}

/// With the tests that `--input` and `--test` leave.
fn task(
    context: &Context,
    request: &Request,
    filter: &TestFilter,
    mut submission: Submission,
) -> Result<Task> {
    if let Some((name, input)) = &request.input {
        submission.solution.expectation = Expectation::accepted();
        let test = Test { input: Input::Stored(input.clone()), ..submission.matched.problem.new_test(name) };
        let judge = with_reference(context, request, context.judge(&submission.matched), &submission)?;
        return Ok(context.task_for(&judge, submission)?.with_only(vec![test]));
    }
    if submission.matched.test_names().is_empty()
        && request.large != Some(true)
        && (request.reference.is_none() || request.no_search && request.large == Some(false))
    {
        return Err(Diagnostic::new("this problem has no tests")
            .file(&submission.matched.problem.dir)
            .help("add one with `judge add`"));
    }
    let mut judge = spec::judge_within(context, &submission.matched, request.draft)?;
    let (has_format, is_interactive) = (judge.inputs().has_format(), !judge.problem.needs_answers());
    if request.large == Some(true) && !has_format && !is_interactive {
        let message = format!("large tests need bounds, and `{}` has {NO_FORMAT}", judge.problem.id);
        return Err(Diagnostic::new(message)
            .help("give those of the statement, like `--max-size 2e5 --max-value 1e9`"));
    }
    // A statement that cannot be read must not leave a reference unused, and the result green.
    let has_idle_reference =
        judge.sources.has_stand_in_tests && judge.sources.statement.is_some() && judge.reference().is_some();
    if (request.reference.is_some() || has_idle_reference)
        && !request.no_search
        && !judge.inputs().can_be_made()
    {
        match spec::judge_with_draft(context, &judge, &submission.matched) {
            Err(_) if request.reference.is_none() => {}
            drafted => judge = drafted?,
        }
    }
    let judge = with_reference(context, request, judge, &submission)?;
    let mut task = context.task_for(&judge, submission)?.named(request.problem.clone());
    let words = [&[text::operand(&task.path)], &request.stress_flags[..]].concat();
    let words = text::command_line(&words) + &request.draft.flags();
    let can_stress = judge.can_answer() && judge.inputs().can_be_made() && request.command.is_none();
    task.stress_command = can_stress.then(|| format!("judge stress {words}"));
    task.warnings.extend(request.draft.lack().filter(|_| has_format && judge.sources.draft.is_some()));
    let wants_derived = judge.sources.has_stand_in_tests || request.reference.is_some();
    task.is_searched = wants_derived && !request.no_search && judge.inputs().can_be_made();
    // Where a library or a statement is at hand, the result says so if it gives no large tests.
    let is_due = wants_derived
        && (has_format || judge.problem.has_unofficial_tests || judge.sources.statement.is_some());
    if request.large.unwrap_or(is_due) {
        task.large = Large::Wanted(Profile::all().collect());
    } else if is_due {
        task.large = Large::Declined;
    }
    Ok(filter.apply(task))
}

/// It is built at once, so that a fault in it is not taken for the lack of one.
fn with_reference(
    context: &Context,
    request: &Request,
    judge: Arc<Judge>,
    submission: &Submission,
) -> Result<Arc<Judge>> {
    let Some(path) = &request.reference else { return Ok(judge) };
    let reference = Some(stress::named_reference(path, &submission.solution.source.path)?);
    let judge = context.judge_with(&judge.problem, Sources { reference, ..judge.sources.clone() });
    judge.prepare(&context.workers, &[Part::Reference])?;
    Ok(judge)
}

/// Adds the tasks' results to the run. `on_result` gets each as soon as it and those before it are done.
pub fn judge(
    context: &Context,
    options: &Options,
    tasks: &[Task],
    run: &mut Run,
    on_result: impl FnMut(&Task, &Judged),
) {
    faster::judge(context, options, tasks, on_result).into_iter().for_each(|judged| run.add(judged));
    run.settle();
    run.complete = !context.workers.cancel.is_set();
}
