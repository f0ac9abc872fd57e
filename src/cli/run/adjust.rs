//! `--test` and `--input`: which tests a problem is judged on.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use globset::{Glob, GlobSet};

use super::JudgeArgs;
use crate::cli::Console;
use crate::cli::paste::paste;
use crate::diagnostic::{Diagnostic, Result, absolute, file_name};
use crate::engine::{Choice, Context, Entry, with_time_limit};
use crate::files;
use crate::model::{Data, Expectation, Problem, Test, text};

/// The test that `--input` gives.
pub fn own_input(args: &JudgeArgs, console: &mut Console) -> Result<Option<Test>> {
    let test = |path: &PathBuf| match path.to_str() {
        Some("-") => Ok(Test::new("stdin", paste("input", console)?.into(), None)),
        _ => {
            let input = Data::File(absolute(path));
            files::read(&input)?;
            Ok(Test::new(text::visible(file_name(path)), input, None))
        }
    };
    args.input.as_ref().map(test).transpose()
}

/// Applies `--test` and `--input` to each problem, once, and gives it a time limit.
pub struct Adjuster<'a> {
    args: &'a JudgeArgs,
    context: &'a Context<'a>,
    filter: GlobSet,
    input: Option<Test>,
    /// Keeps each original alive, so that its address stays its own.
    done: HashMap<*const Problem, (Arc<Problem>, Result<Arc<Problem>>)>,
}

impl<'a> Adjuster<'a> {
    pub fn new(args: &'a JudgeArgs, context: &'a Context<'a>, input: Option<Test>) -> Result<Self> {
        Ok(Self { args, context, filter: filter(&args.tests)?, input, done: HashMap::new() })
    }

    /// Looks at every shard's problems, since one shard alone may rightly have no such test.
    pub fn check_filter<'c>(&self, choices: impl Iterator<Item = &'c Choice>) -> Result<()> {
        let mut matched = choices.filter(|choice| choice.entry().is_some()).peekable();
        if self.filter.is_empty()
            || matched.peek().is_none()
            || matched.flat_map(Choice::test_names).any(|name| self.filter.is_match(name))
        {
            return Ok(());
        }
        Err(Diagnostic::new(format!("no test matches `{}`", self.args.tests.join("`, `")))
            .help("`judge run -v` lists the tests' names"))
    }
    pub fn adjusted(&mut self, entry: Entry, console: &mut Console) -> Result<Entry> {
        let key = Arc::as_ptr(&entry.problem);
        if !self.done.contains_key(&key) {
            self.done.insert(key, (entry.problem.clone(), self.adjust(&entry.problem, console)));
        }
        let mut entry = Entry { problem: self.done[&key].1.clone()?, ..entry };
        if self.input.is_some() {
            entry.solution.expectation = Expectation::accepted();
        }
        Ok(entry)
    }

    fn adjust(&self, problem: &Arc<Problem>, console: &mut Console) -> Result<Arc<Problem>> {
        if problem.tests.is_empty() && self.input.is_none() {
            return Err(Diagnostic::new("this problem has no tests")
                .file(&problem.dir)
                .help("add one with `judge add`"));
        }
        let mut problem = with_time_limit(self.context, &self.args.options(), problem, console)?;
        if self.input.is_some() || !self.filter.is_empty() {
            let problem = Arc::make_mut(&mut problem);
            // A score needs every test.
            problem.scoring = None;
            match &self.input {
                Some(input) => {
                    problem.tests = vec![Test { input: input.input.clone(), ..problem.new_test(&input.name) }]
                }
                None => problem.tests.retain(|test| self.filter.is_match(&test.name)),
            }
        }
        Ok(problem)
    }
}

fn filter(patterns: &[String]) -> Result<GlobSet> {
    let bad = |error: globset::Error| Diagnostic::new(format!("--test: {error}"));
    let mut set = GlobSet::builder();
    for pattern in
        patterns.iter().map(|pattern| text::composed(pattern.trim_end_matches(".in").trim_end_matches('/')))
    {
        // A group's name stands for its tests, and a test's own name needs no group.
        for variant in [format!("{pattern}/**"), format!("**/{pattern}"), pattern] {
            set.add(Glob::new(&variant).map_err(bad)?);
        }
    }
    set.build().map_err(bad)
}
