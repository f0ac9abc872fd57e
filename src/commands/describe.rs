//! `judge list` and `judge show`: what there is to say about a problem.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::Workspace;
use crate::diagnostic::{Diagnostic, Result, absolute};
use crate::discover::Match;
use crate::files::{self, MAX_SETTINGS_BYTES, read_text_in};
use crate::model::{Excerpt, Problem, StatedLimits, text};

const MAX_SAMPLE_LINES: usize = 100;

pub struct Summary {
    pub problem: Arc<Problem>,
    /// `None` when it is derived on each run.
    pub time: Option<Duration>,
    pub memory: u64,
}

pub struct Description {
    pub summary: Summary,
    pub title: Option<String>,
    pub statement: Option<String>,
    pub tests: usize,
    /// Each sample's input and answer, under a label.
    pub samples: Vec<(String, Excerpt)>,
}

fn summary(workspace: &Workspace, problem: Arc<Problem>, stated: StatedLimits) -> Summary {
    let limits = problem.limits.or(workspace.settings.limits).or(stated).resolve(0);
    Summary { time: (!problem.derives_time_limit()).then_some(limits.time), memory: limits.memory, problem }
}

pub fn list(workspace: &Workspace) -> Vec<Result<Summary>> {
    let catalog = &workspace.catalog;
    catalog
        .all()
        .into_iter()
        .map(|listing| Ok(summary(workspace, catalog.load(listing)?, StatedLimits::default())))
        .collect()
}

/// With no `language`, the statement is in the locale's or else in English.
pub fn show(workspace: &Workspace, name: &str, language: Option<&str>) -> Result<Description> {
    let matched = workspace.problem(name)?;
    let tests = [&matched.statement_tests(), matched.own_tests()].concat();
    let Match { problem, statement: saved, .. } = matched;
    let stated = saved
        .as_ref()
        .filter(|_| !problem.has_unofficial_tests)
        .map(|saved| saved.terms.limits)
        .unwrap_or_default();
    let (statements, encoding) = (&problem.statements, problem.encoding.or(workspace.settings.encoding));
    // A problem with a test set of its own is not judged by the statement beside a solution, but is described by it.
    let beside = || workspace.catalog.statement_in(absolute(Path::new(name)).parent()?).ok()?;
    let saved = saved.or_else(|| beside().filter(|beside| beside.number.as_ref() == Some(&problem.id)));
    let saved = saved.filter(|_| statements.is_empty());
    let path = match language {
        Some("ko") if saved.is_some() => None,
        Some(code) => Some(statements.get(code).ok_or_else(|| {
            Diagnostic::new(format!("`{}` has no statement in `{code}`", problem.id))
                .suggest(code, statements.keys().map(String::as_str))
        })?),
        None => locale()
            .and_then(|code| statements.get(&code))
            .or(statements.get("en"))
            .or(statements.values().next()),
    };
    let statement = path.map(|path| read_text_in(path, MAX_SETTINGS_BYTES, encoding)).transpose()?;
    let statement =
        statement.map(|statement| text::with_constants(statement, &problem.build_rules.constants));
    let mut samples = Vec::new();
    for test in tests.iter().filter(|test| test.is_sample()) {
        for (label, data) in [("input", test.stored_input()), ("answer", test.answer.as_ref())] {
            let Some(data) = data else { continue };
            let bytes = files::clean(data, encoding)?;
            samples.push((
                format!("{} {label}", test.name),
                Excerpt::head(&bytes, bytes.len() as u64, MAX_SAMPLE_LINES),
            ));
        }
    }
    let title = problem.title.clone().or_else(|| saved.as_ref()?.title.clone());
    let statement = statement.or_else(|| Some(saved?.text.clone()));
    Ok(Description {
        summary: summary(workspace, problem, stated),
        title,
        statement,
        tests: tests.len(),
        samples,
    })
}

/// The code of the user's language, like `ko`.
fn locale() -> Option<String> {
    let mut values =
        ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().filter_map(|name| std::env::var(name).ok());
    Some(values.find(|value| !value.is_empty())?.get(..2)?.to_owned())
}
