//! `judge add`: from files, folders, zips and stdin to the store.

mod files;

use std::path::{Path, PathBuf};

use super::Context;
use crate::diagnostic::{Diagnostic, Result, absolute, shown};
use crate::files::{MAX_HELD_BYTES, read_limited};
use crate::judge::Judge;
use crate::store::{Addition, Name, NewTest, Overwrite};

pub struct Request<'a> {
    pub problem: &'a str,
    /// None, or `-`, means stdin.
    pub inputs: &'a [PathBuf],
    pub answer: Option<&'a Path>,
    pub name: Option<&'a str>,
    pub is_raw: bool,
    pub is_forced: bool,
}

pub trait Stdin {
    /// `what` names it in a prompt.
    fn read(&self, what: &str) -> Result<Vec<u8>>;

    /// Someone is there who can be asked for more.
    fn is_interactive(&self) -> bool;
}

/// Also gives the reference, if it was one choice among several.
pub fn add(
    context: &Context,
    request: &Request<'_>,
    stdin: &dyn Stdin,
) -> Result<(Addition, Option<String>)> {
    let matched = context.workspace.problem(request.problem)?;
    // An ambiguous number must not put a test into the wrong problem.
    context.vouched_tests(&matched)?;
    let judge = context.judge(&matched);
    let mut store = context.store(&judge, matched.home(), Overwrite::Nothing)?;
    let tests = read_tests(context, &judge, request, stdin)?;
    if request.is_forced {
        let is_correction = request.name.is_none() && tests.len() == 1;
        store = context.store(
            &judge,
            matched.home(),
            if is_correction { Overwrite::NamesAndAnswers } else { Overwrite::Names },
        )?;
    }
    let had_choice = matched.problem.accepted_submissions().count() > 1;
    let reference = if had_choice { judge.reference().map(|source| shown(&source.path)) } else { None };
    Ok((store.add(&context.workers, tests)?, reference))
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdin")
}

fn read_tests(
    context: &Context,
    judge: &Judge,
    request: &Request<'_>,
    stdin: &dyn Stdin,
) -> Result<Vec<NewTest>> {
    let paths: Vec<PathBuf> =
        request.inputs.iter().filter(|path| !is_stdin(path)).map(|path| absolute(path)).collect();
    let mut tests = files::gather(&paths, context)?;
    let reads_stdin = paths.len() < request.inputs.len() || paths.is_empty();
    if reads_stdin {
        tests.push(from_stdin(judge, request, stdin)?);
    }
    if let Some(path) = request.answer {
        let is_stdin_spent = is_stdin(path) && reads_stdin && !stdin.is_interactive();
        let ([only], false) = (&mut tests[..], is_stdin_spent) else {
            return Err(Diagnostic::new(
                "--answer goes with exactly one input, and only one of the two can come from stdin",
            ));
        };
        only.answer =
            Some(if is_stdin(path) { stdin.read("answer")? } else { read_limited(path, MAX_HELD_BYTES)? });
    }
    let is_single = tests.len() == 1;
    for (test, number) in tests.iter_mut().zip(1..) {
        test.is_raw = request.is_raw;
        match request.name {
            Some(name) if is_single => test.name = Name::Exactly(name.trim_end_matches(".in").to_owned()),
            Some(name) => test.name = Name::Exactly(format!("{name}-{number}")),
            None => {}
        }
    }
    Ok(tests)
}

fn from_stdin(judge: &Judge, request: &Request<'_>, stdin: &dyn Stdin) -> Result<NewTest> {
    let input = stdin.read("input")?;
    let lacks_answer = request.answer.is_none() && !judge.can_answer();
    let answer = if lacks_answer && stdin.is_interactive() { Some(stdin.read("answer")?) } else { None };
    // Pasting nothing means that the answer is not known.
    let answer = answer.filter(|answer| request.is_raw || !answer.trim_ascii().is_empty());
    Ok(NewTest {
        origin: "stdin".into(),
        name: Name::Numbered("added".into()),
        input,
        answer,
        is_raw: request.is_raw,
    })
}
