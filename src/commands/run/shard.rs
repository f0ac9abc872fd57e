//! `--shard`: deals the solutions out in turn.

use std::collections::{BTreeSet, HashSet};

use super::Request;
use super::select::Selected;
use crate::cache::{Key, digest_file};
use crate::commands::Context;
use crate::commands::dependencies::Dependencies;
use crate::diagnostic::{file_name, slashed};
use crate::files::files_below;
use crate::judge::Flags;
use crate::model::{Data, Problem, Shard, text};
use crate::sys::paths::is_packaged;

/// `order` is the solution's place in the whole selection.
pub fn includes(share: Option<(usize, usize)>, order: usize) -> bool {
    share.is_none_or(|(index, count)| order % count == index - 1)
}

/// Its digest differs between shards that were made from other files, tests or flags. It holds no whole path and
/// no `--time-factor`, since those belong to the machine.
pub fn describe(
    (index, count): (usize, usize),
    context: &Context,
    request: &Request,
    selected: &[Selected],
) -> Shard {
    let settings = &context.workspace.settings;
    let Request {
        tests,
        strict,
        language,
        skip_unmatched,
        options,
        input,
        large,
        draft,
        no_search,
        reference,
        ..
    } = request;
    let flags = Flags { time_factor: None, checker: None, ..context.flags.clone() };
    let how = format!(
        "{:?}",
        (tests, strict, language, skip_unmatched, options.stop_at, large, draft, no_search, flags)
    );
    let mut key = Key::new("shard").with(how).with_all(input.iter().map(|(_, data)| digest(data)));
    key = key.with_all(reference.iter().filter_map(|path| digest_file(path)));
    let (mut dependencies, mut problems) = (Dependencies::default(), HashSet::new());
    for selected in selected {
        let path = &selected.candidate.path;
        let inside = path.strip_prefix(&settings.root);
        key = key.with(inside.map_or_else(|_| file_name(path), |path| text::composed(&slashed(path))));
        key = key.with(digest_file(path).unwrap_or_default());
        let Some(submission) = selected.submission() else { continue };
        dependencies.add_program(&submission.solution.source, settings);
        dependencies.paths.extend(submission.matched.spec.clone());
        key = key.with_all(submission.matched.statement.iter().map(|statement| &statement.text));
        for problem in [&*submission.matched.problem].into_iter().chain(submission.matched.nearby()) {
            if problems.insert((problem.key(), problem.tests.len())) {
                dependencies.add_problem_files(problem, settings);
                key = with_tests(key, problem);
            }
        }
    }
    let paths =
        dependencies.paths.into_iter().chain([settings.files[0].clone()]).filter(|path| !is_packaged(path));
    let files = paths.flat_map(|path| {
        if path.is_dir() { files_below(&path, |_| true).unwrap_or_default() } else { vec![path] }
    });
    let contents: BTreeSet<_> =
        files.filter_map(|file| Some((text::composed(&file_name(&file)), digest_file(&file)?))).collect();
    let selection = contents.into_iter().fold(key, |key, (name, digest)| key.with(name).with(digest)).name();
    Shard { index, count, selection }
}

/// The tests' names, and the data that has no file of its own.
fn with_tests(key: Key, problem: &Problem) -> Key {
    problem.tests.iter().fold(key, |key, test| {
        let data = test.stored_input().into_iter().chain(&test.answer).filter(|data| data.path().is_none());
        key.with(format!("{:?}", (&test.name, &test.args, &test.checker_args, test.comparison)))
            .with_all(data.map(digest))
    })
}

fn digest(data: &Data) -> String {
    match data {
        Data::File(path) => digest_file(path).unwrap_or_default(),
        Data::Bytes(bytes) => Key::new("data").with(bytes).name(),
    }
}
