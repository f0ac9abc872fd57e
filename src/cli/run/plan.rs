//! From the arguments of `judge run` to the entries to judge.

use std::path::{Path, PathBuf};

use std::time::Instant;

use super::adjust::Adjuster;
use super::{JudgeArgs, ShareFlags};
use crate::cache::{Key, digest_file};
use crate::cli::changed::Changes;
use crate::cli::{Console, Session};
use crate::diagnostic::{Diagnostic, Result, absolute, file_name, shown};
use crate::engine::{Choice, Context, Entry, Found, Selected, Selector};

use crate::formats::Catalog;
use crate::model::{Exit, Expectation, Leniency, Run, Shard, Solution, Source, Test, text};

pub struct Planned {
    /// In rising `order`.
    pub entries: Vec<Entry>,
    /// With the errors and warnings so far.
    pub run: Run,
    /// The `order` of each solution that was named on the command line.
    pub named: Vec<usize>,
    pub started: Instant,
}

pub fn plan(
    args: &JudgeArgs,
    share: &ShareFlags,
    input: Option<Test>,
    session: &Session,
    catalog: &Catalog<'_>,
    context: &Context<'_>,
    console: &mut Console,
) -> Result<Planned> {
    let mut planned =
        Planned { entries: Vec::new(), run: Run::new(), named: Vec::new(), started: Instant::now() };
    let problem = args.problem.as_ref().map(|name| catalog.named(name, &session.here)).transpose()?;
    let selector = Selector {
        problem,
        language: args.language.clone(),
        strict: args.strict,
        ..session.selector(catalog)
    };
    let mut chosen = choose(args, &selector, session, &mut planned.run)?;
    if let Some(revision) = &share.changed {
        let changes = Changes::since(revision, &session.here)?;
        chosen.retain(|(selected, choice)| changes.affect(selected, choice, &session.settings));
    }
    planned.run.shard = share.shard.map(|(index, count)| Shard {
        index,
        count,
        selection: selection_digest(args, &chosen, &session.settings.root),
    });
    let mut adjuster = Adjuster::new(args, context, input)?;
    adjuster.check_filter(chosen.iter().filter_map(|(_, choice)| choice.as_ref().ok()))?;
    let mut filtered_out = Vec::new();
    let is_in_shard = |order: &usize| share.shard.is_none_or(|(index, count)| order % count == index - 1);
    for (order, (selected, choice)) in chosen.into_iter().enumerate().filter(|(order, _)| is_in_shard(order))
    {
        let choice = match choice {
            Ok(Choice::Unmatched(_, alone)) if args.input.is_some() => Ok(Choice::Certain(alone)),
            Ok(Choice::Unmatched(..)) if args.skip_unmatched => {
                planned.run.skipped.push(shown(&selected.path));
                planned
                    .run
                    .warnings
                    .push(format!("{}: skipped, because it matches no problem", shown(&selected.path)));

                continue;
            }
            other => other,
        };
        match choice
            .and_then(|choice| choice.settle(context, console))
            .and_then(|entry| adjuster.adjusted(entry, console))
        {
            Ok(entry) if entry.problem.tests.is_empty() => filtered_out.push(entry),
            Ok(entry) => {
                planned.run.warn(entry.problem.warnings.iter().cloned());
                planned.named.extend(selected.is_named.then_some(order));
                planned.entries.push(Entry { order, ..entry });
            }
            Err(error) if error.exit() == Exit::Interrupted => return Err(error),
            Err(error) => planned.run.errors.push(error.about(shown(&selected.path))),
        }
    }
    if planned.entries.is_empty()
        && planned.run.errors.is_empty()
        && share.shard.is_none()
        && share.changed.is_none()
    {
        return Err(Diagnostic::new("nothing to judge: no file matches a problem that has such tests"));
    }
    planned.run.warnings.extend(filtered_out.iter().map(|entry| {
        format!("{}: skipped, because no test of {} matches the filter", entry.path, entry.problem.id)
    }));
    Ok(planned)
}

/// Differs when shards are of other files or versions of them, or are held to other tests or verdicts.
fn selection_digest(args: &JudgeArgs, chosen: &[(Selected, Result<Choice>)], root: &Path) -> String {
    let Leniency { tolerance, ignore_case, ignore_spacing } = args.options().leniency;
    let switches = [args.strict, ignore_case, ignore_spacing].map(u8::from);
    let mut key =
        Key::new("shard").with_all(&args.tests).with(switches).with_all(tolerance.map(f64::to_le_bytes));
    for (Selected { path, .. }, _) in chosen {
        let name = path
            .strip_prefix(root)
            .map_or_else(|_| file_name(path), |path| text::composed(&path.to_string_lossy()));
        key = key.with(name).with(digest_file(path).unwrap_or_default());
    }
    key.name()
}

fn choose(
    args: &JudgeArgs,
    selector: &Selector<'_>,
    session: &Session,
    run: &mut Run,
) -> Result<Vec<(Selected, Result<Choice>)>> {
    let paths: Vec<PathBuf> = args.paths.iter().map(|path| absolute(path)).collect();
    if let Some(command) = &args.command {
        return Ok(vec![ready_made(command, &paths, selector, &session.here)?]);
    }
    let dirs = if paths.is_empty() { session.solution_dirs() } else { paths };
    let Found { solutions: mut found, warnings, errors } = selector.find(&dirs)?;
    run.warn(warnings);
    run.errors.extend(errors);
    if args.paths.is_empty()
        && let Some(problem) = &selector.problem
    {
        // With no path, `-p` picks out that problem's solutions.
        let unguided = Selector { problem: None, ..session.selector(selector.catalog) };
        found.retain(|selected| {
            unguided
                .choose(selected)
                .is_ok_and(|choice| choice.entry().is_some_and(|entry| entry.problem.dir == problem.dir))
        });
    }
    if found.is_empty() && run.errors.is_empty() {
        let place = if dirs.is_empty() {
            "solutions/".to_owned()
        } else {
            text::listed(dirs.iter().map(|dir| shown(dir)), 4)
        };
        let error = Diagnostic::new(format!(
            "nothing to judge: there are no solutions in {place}, apart from any that `exclude` covers"
        ));
        return Err(error
            .help("name a file, as in `judge run my.rs -p gears`, or make a workspace with `judge init`"));
    }
    Ok(found
        .into_iter()
        .map(|selected| {
            let choice = selector.choose(&selected);
            (selected, choice)
        })
        .collect())
}

/// The problem comes from `-p`, or from a source file in the arguments, or from the tests that lie here.
fn ready_made(
    command: &str,
    paths: &[PathBuf],
    selector: &Selector<'_>,
    here: &Path,
) -> Result<(Selected, Result<Choice>)> {
    let words = shlex::split(command)
        .filter(|words| !words.is_empty())
        .ok_or_else(|| Diagnostic::new("--command is empty, or a quote in it is not closed"))?;
    if let Some(operator) =
        words.iter().find(|word| ["|", "&&", "||", ";", "<", ">", "2>"].contains(&word.as_str()))
    {
        return Err(Diagnostic::new(format!(
            "--command is not run by a shell, so `{operator}` means nothing in it"
        ))
        .help("put the commands in a script, and give that"));
    }
    if paths.len() > 1 {
        return Err(Diagnostic::new(
            "--command judges one program, and takes at most one path, to find its problem by",
        ));
    }
    let named_file = words
        .iter()
        .rev()
        .map(|word| absolute(Path::new(word)))
        .find(|path| path.is_file() && path.starts_with(here));
    let path = paths.first().cloned().or(named_file).unwrap_or_else(|| here.join("-"));
    let solution = Solution {
        source: Source { command: Some(words), ..Source::new(&path) },
        expectation: Expectation::accepted(),
    };
    let selected = Selected::named(path);
    let choice = selector.choose_for(&selected, solution, None).map(|mut choice| {
        if let Choice::Certain(entry) | Choice::Both(entry, _) = &mut choice {
            entry.path = text::visible(command);
        }
        choice
    });
    Ok((selected, choice))
}
