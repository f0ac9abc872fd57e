//! A package's submissions. Each is judged as the package will judge it, and goes to the folder of its verdict.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::data::tests_in;
use super::{Package, plain_name};
use crate::batch::{self, Options};
use crate::config::Syntax;
use crate::diagnostic::{Diagnostic, Result, file_stem, shown};
use crate::discover::Submission;
use crate::judge::{Flags, Judge, Task};
use crate::model::{Aggregation, Layout, Member, NamedFiles, Scoring, SolutionResult, Verdict};
use crate::toolchain::Standalone;

#[derive(Default)]
pub struct Submitted {
    pub count: usize,
    /// Of those that are accepted.
    pub slowest_ms: f64,
}

pub fn add(package: &mut Package<'_>, judge: &Arc<Judge>, solutions: Vec<Submission>) -> Result<Submitted> {
    let (problem, workers) = (&judge.problem, &package.context.workers);
    let mut all = problem.example_solutions();
    all.extend(solutions.into_iter().map(|submission| submission.solution));
    let mut flags = Flags::default();
    flags.leniency.ignore_spacing = problem.grading.comparison.layout != Layout::Exact;
    let mut tasks = Vec::new();
    for solution in all {
        let path = shown(&solution.source.path);
        match Task::new(judge, solution, &flags) {
            Ok(task) => tasks.push(task),
            Err(error) => package.warn(format!("{path} is left out: {}", error.message())),
        }
    }
    tasks.iter_mut().for_each(|task| task.rules.files = NamedFiles::default());
    let results = batch::judge_quietly(workers, &Options::default(), &tasks)?;
    let (mut submitted, mut mixed) = (Submitted::default(), BTreeSet::new());
    for (task, judged) in tasks.iter().zip(results) {
        let placed =
            judged.map_err(|error| error.message).and_then(|result| Ok((folder(task, &result)?, result)));
        let is_reference =
            problem.reference.as_ref().is_some_and(|own| own.path == task.solution.source.path);
        let (folder, result) = match placed {
            Ok(placed) => placed,
            Err(reason) if is_reference && problem.files == NamedFiles::default() => {
                let error =
                    Diagnostic::new(format!("the reference does not pass: {reason}")).named(&task.path);
                return Err(error.help("`judge check` shows why"));
            }
            Err(reason) => {
                package.warn(format!("{} is left out: {reason}", task.path));
                continue;
            }
        };
        add_files(package, folder, task)?;
        submitted.count += 1;
        if result.failures().any(|test| test.score > Some(0.0)) {
            package.warn("the format calls an output that earns part of a test's points AC, and not WA");
        }
        if folder == "accepted" {
            submitted.slowest_ms = submitted.slowest_ms.max(result.peak_cpu_ms());
        } else if folder != "partially_accepted"
            && result.tests.iter().any(|test| ![Verdict::Ac, result.verdict].contains(&test.verdict))
        {
            mixed.insert(folder);
        }
    }
    if !package.files.keys().any(|path| path.starts_with("submissions/accepted/")) {
        package.warn("the format needs an accepted submission, and there is none; write reference.EXT");
    }
    // By itself a folder permits no other failure than its own, on any test.
    let rules: String =
        mixed.iter().map(|folder| format!("{folder}:\n  permitted: [AC, WA, TLE, RTE]\n")).collect();
    if !rules.is_empty() {
        package.add("submissions/submissions.yaml", rules);
    }
    Ok(submitted)
}

/// The error is why it has none.
fn folder(task: &Task, result: &SolutionResult) -> std::result::Result<&'static str, String> {
    let verdict = result.verdict;
    if !result.passed {
        let place = result.failures().next().map(|test| format!(" on {}", test.name)).unwrap_or_default();
        return Err(format!("it gets {verdict}{place}, which is not what is expected of it"));
    }
    if task.language.hidden {
        return Err(format!("the format has no submissions in {}", task.language.name));
    }
    let has_best_score = result.score.zip(result.max_score).is_some_and(|(score, best)| score >= best);
    let earns = |scoring| result.score > Some(0.0) || is_accepted(scoring, 0, task, result);
    match verdict {
        Verdict::Ac if has_best_score || result.score.is_none() => Ok("accepted"),
        _ if has_best_score => {
            Err("it fails a test and gets every point, which the format calls accepted".into())
        }
        _ if task.scoring().is_some_and(earns) => Ok("partially_accepted"),
        Verdict::Wa => Ok("wrong_answer"),
        Verdict::Tle => Ok("time_limit_exceeded"),
        Verdict::Re | Verdict::Mle | Verdict::Ole => Ok("run_time_error"),
        _ => Err(format!("the format has no folder for {verdict}")),
    }
}

/// Whether the format's grader accepts the group, which it may do for no points.
fn is_accepted(scoring: &Scoring, index: usize, task: &Task, result: &SolutionResult) -> bool {
    let passes =
        |name: &str| result.tests.iter().any(|test| test.name == name && test.verdict == Verdict::Ac);
    let (group, tests) = (&scoring.groups[index], tests_in(scoring, index));
    if group.aggregation != Aggregation::Sum {
        return !tests.is_empty() && tests.into_iter().all(passes);
    }
    let mut ungrouped = tests.iter().filter(|name| task.problem().is_outside_groups(name)).peekable();
    (index == 0 && ungrouped.peek().is_some() && ungrouped.all(|name| passes(name)))
        || group.members.iter().any(|member| match member {
            Member::Test(name) => index > 0 && passes(name),
            Member::Group(inner) => is_accepted(scoring, *inner, task, result),
        })
}

/// One file if it can be, and else a folder. Java's file must keep the name of its class.
fn add_files(package: &mut Package<'_>, folder: &str, task: &Task) -> Result<()> {
    let source = &task.solution.source;
    let Standalone { mut files, class, language, warnings, .. } =
        Standalone::of(source, &package.judge.builder.settings)?;
    let extension = Path::new(&files[0].0).extension().unwrap_or_default().to_string_lossy().into_owned();
    let stem = Some(plain_name(&file_stem(&source.path)))
        .filter(|stem| !stem.is_empty())
        .unwrap_or("solution".into());
    let is_taken = |name: &String| {
        let start = format!("submissions/{folder}/{name}");
        package
            .files
            .keys()
            .filter_map(|path| path.strip_prefix(&start))
            .any(|rest| rest.starts_with(['.', '/']))
    };
    let mut names = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
    let place = format!("submissions/{folder}/{}", names.find(|name| !is_taken(name)).unwrap_or_default());
    if language.syntax == Syntax::Java {
        // With no public class, any name will do, and the format starts the class of the file's name.
        if file_stem(files[0].0.as_ref()) == "Main" && !class.contains(['.', '$']) {
            files[0].0 = format!("{class}.java");
        }
    } else {
        warnings.iter().for_each(|warning| package.warn(warning));
        if let [(_, text)] = &mut files[..] {
            package.add(format!("{place}.{extension}"), std::mem::take(text));
            return Ok(());
        }
        files[0].0 = format!("main.{extension}");
    }
    files.into_iter().for_each(|(name, text)| package.add(format!("{place}/{name}"), text));
    Ok(())
}
