//! `settled.toml`: the doubts about a problem that its user has looked up in the statement.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::config::{Settings, TomlFile};
use crate::diagnostic::{Diagnostic, Result, file_name};
use crate::formats::own_folder_name;
use crate::model::{DoubtKind, Problem, TestFolder};

const FILE: &str = "settled.toml";

/// By the names of doubts.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settled {
    /// Failures with these doubts count.
    pub allow: BTreeSet<String>,
    /// Inputs with these doubts are left out.
    pub forbid: BTreeSet<String>,
}

impl Settled {
    /// In the problem's folder if that is the user's, and else where their own tests for it would go.
    pub fn file(problem: &Problem, settings: &Settings) -> PathBuf {
        match (&problem.test_folder, &problem.found_beside) {
            // One folder may hold the tests of several problems, each named after its solution.
            (_, Some(solution)) if solution.parent().is_some_and(|dir| file_name(dir) != problem.id) => {
                solution.with_file_name(format!("{}.{FILE}", problem.id))
            }
            (_, Some(solution)) => solution.with_file_name(FILE),
            (TestFolder::Files { dir, .. }, _) if dir.starts_with(&problem.dir) => problem.dir.join(FILE),
            _ => settings.own_problems().join(own_folder_name(&problem.id)).join(FILE),
        }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let settled: Self = if path.exists() { TomlFile::read(path)?.parse()? } else { Self::default() };
        let known = DoubtKind::GENERAL.map(|kind| kind.name());
        let is_known =
            |name: &String| known.contains(name) || name.starts_with(&DoubtKind::High(String::new()).name());
        if let Some(name) = settled.allow.union(&settled.forbid).find(|name| !is_known(name)) {
            let error = Diagnostic::new(format!("no doubt is named `{name}`")).file(path);
            return Err(error.suggest(name, known.iter().map(String::as_str)));
        }
        match settled.allow.intersection(&settled.forbid).next() {
            Some(name) => Err(Diagnostic::new(format!("`{name}` is both allowed and forbidden"))
                .file(path)
                .help("remove one of the two")),
            None => Ok(settled),
        }
    }
}
