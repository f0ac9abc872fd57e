//! `judge run`: many cases through a judge, for each solution.

mod changed;
mod filter;
mod select;
mod shard;

use std::path::PathBuf;

use changed::Changes;
use filter::TestFilter;
use select::Selected;

use super::Context;
use crate::batch::{self, Judged, Options};
use crate::diagnostic::{Diagnostic, Result, shown};
use crate::discover::{Finder, Lookup, Submission};
use crate::inputs::Profile;
use crate::judge::{Large, Task};
use crate::model::{Data, Exit, Expectation, Input, Problem, Run, Test};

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
    pub strict: bool,
    pub skip_unmatched: bool,
    /// Which share, from 1, and of how many.
    pub shard: Option<(usize, usize)>,
    /// A git revision.
    pub changed: Option<String>,
    pub options: Options,
}

impl Request {
    fn wants_large(&self, problem: &Problem) -> bool {
        self.large.unwrap_or(problem.has_unofficial_tests)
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
        ..workspace.finder(request.problem.as_deref())?
    };
    let mut selected = select::solutions(workspace, &finder, request, &mut plan.run)?;
    if let Some(revision) = &request.changed {
        let changes = Changes::since(revision, &workspace.here)?;
        selected.retain(|selected| changes.affect(selected, &workspace.settings));
    }
    plan.run.shard = request.shard.map(|share| shard::describe(share, context, request, &selected));
    let filter = TestFilter::new(&request.tests)?;
    filter.check(&selected, request)?;
    let mut filtered_out = Vec::new();
    for (order, Selected { candidate, lookup }) in selected.into_iter().enumerate() {
        if !shard::includes(request.shard, order) {
            continue;
        }
        let path = shown(&candidate.path);
        let submission = match lookup {
            Ok(Lookup::Matched(submission)) => Ok(submission),
            Ok(Lookup::Unmatched { alone, .. }) if request.input.is_some() => Ok(alone),
            Ok(Lookup::Unmatched { .. }) if request.skip_unmatched => {
                plan.run.warnings.push(format!("{path}: skipped, because it matches no problem"));
                plan.run.skipped.push(path);
                continue;
            }
            Ok(Lookup::Unmatched { reason, .. }) | Err(reason) => Err(reason),
        };
        match submission.and_then(|submission| task(context, request, &filter, submission)) {
            Ok(task) if task.tests().is_empty() && task.large_profiles().is_empty() => {
                filtered_out.push(format!(
                    "{}: skipped, because no test of {} matches the filter",
                    task.path,
                    task.problem().id
                ));
            }
            Ok(mut task) => {
                task.order = order;
                plan.run.warn(task.warnings.iter().cloned());
                plan.named.extend(candidate.is_named.then_some(order));
                plan.tasks.push(task);
            }
            Err(error) if error.exit() == Exit::Interrupted => return Err(error),
            Err(error) => plan.run.errors.push(error.about(path)),
        }
    }
    let is_whole = request.shard.is_none() && request.changed.is_none();
    if is_whole && plan.tasks.is_empty() && plan.run.errors.is_empty() {
        return Err(Diagnostic::new("nothing to judge: no file matches a problem that has such tests"));
    }
    plan.run.warnings.extend(filtered_out);
    Ok(plan)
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
        return Ok(context.task(submission)?.with_only(vec![test]));
    }
    if submission.matched.test_names().is_empty() && request.large != Some(true) {
        return Err(Diagnostic::new("this problem has no tests")
            .file(&submission.matched.problem.dir)
            .help("add one with `judge add`"));
    }
    let mut task = context.task(submission)?;
    if request.wants_large(task.problem()) {
        let problem = request.problem.clone().unwrap_or_else(|| task.path.clone());
        task.large = Large::Wanted { profiles: Profile::all().collect(), problem };
    } else if task.problem().has_unofficial_tests {
        task.large = Large::Declined;
    }
    Ok(filter.apply(task))
}

/// Adds the tasks' results to the run. `on_result` gets each as soon as it and those before it are done.
pub fn judge(
    context: &Context,
    options: &Options,
    tasks: &[Task],
    run: &mut Run,
    on_result: impl FnMut(&Task, &Judged),
) {
    batch::judge(&context.workers, options, tasks, on_result).into_iter().for_each(|judged| run.add(judged));
    run.complete = !context.workers.cancel.is_set();
}
