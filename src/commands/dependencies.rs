//! The files that a verdict depends on, for `--changed` and `watch`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::config::Settings;
use crate::formats::settings_files;
use crate::model::{Problem, TestFolder};
use crate::toolchain::inputs_of;

/// The problem's files and folders. A folder that also holds the solution is not given whole, since the
/// other solutions in it do not matter.
pub fn problem_inputs(problem: &Problem, solution: &Path, settings: &Settings) -> BTreeSet<PathBuf> {
    let jury = problem.jury().chain(&problem.validators).map(|jury| &jury.source);
    let mut inputs: BTreeSet<PathBuf> = jury
        .chain(&problem.reference)
        .chain(&problem.generators)
        .flat_map(|tool| inputs_of(tool, settings))
        .collect();
    let store =
        if let TestFolder::Files { dir, .. } = &problem.test_folder { Some(dir.clone()) } else { None };
    let folders = [problem.dir.clone()].into_iter().chain(store).filter(|dir| !solution.starts_with(dir));
    inputs.extend(folders.chain(settings_files(&problem.dir)).chain(problem.secrets.iter().cloned()));
    if solution.starts_with(&problem.dir) {
        inputs.extend(problem.tests.iter().filter_map(|test| Some(test.stored_input()?.path()?.to_owned())));
    }
    inputs
}
