//! The files that a verdict depends on, for `--changed` and `watch`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::config::{Settings, Syntax};
use crate::model::{Problem, Source, TestStore};
use crate::toolchain::{included_files, language_of};

/// The source and every file that it could include, whether or not that exists.
pub fn inputs_of(source: &Source, settings: &Settings) -> BTreeSet<PathBuf> {
    let language = language_of(source, &settings.languages).ok();
    let syntax = language.map(|language| language.syntax).unwrap_or_default();
    let mut roots = vec![source.path.clone()];
    // A Cargo package's binaries use its library without naming its file.
    let package = source.path.ancestors().find(|dir| {
        syntax == Syntax::Rust && dir.ends_with("src") && dir.with_file_name("Cargo.toml").is_file()
    });
    roots.extend(package.map(|src| src.join("lib.rs")));
    let flags = language.iter().flat_map(|language| &language.flags);
    let in_flags =
        flags.map(|flag| PathBuf::from(flag.trim_start_matches("-I"))).filter(|dir| dir.is_absolute());
    let search: Vec<PathBuf> =
        source.include.iter().chain(&settings.include).cloned().chain(in_flags).collect();
    let included: Vec<PathBuf> =
        roots.iter().flat_map(|root| included_files(root, syntax, &search)).collect();
    roots.into_iter().chain(included).chain(package.map(|src| src.with_file_name("Cargo.toml"))).collect()
}

/// The problem's files and folders. A folder that also holds the solution is not given whole, since the
/// other solutions in it do not matter.
pub fn problem_inputs(problem: &Problem, solution: &Path, settings: &Settings) -> BTreeSet<PathBuf> {
    let jury = problem.jury().chain(&problem.validators).map(|jury| &jury.source);
    let mut inputs: BTreeSet<PathBuf> = jury
        .chain(&problem.reference)
        .chain(&problem.generators)
        .flat_map(|tool| inputs_of(tool, settings))
        .collect();
    let store = if let TestStore::Files { dir, .. } = &problem.store { Some(dir.clone()) } else { None };
    let folders = [problem.dir.clone()].into_iter().chain(store).filter(|dir| !solution.starts_with(dir));
    let settings_files =
        ["problem.toml", "problem.yaml", "problem.xml", ".timelimit"].map(|name| problem.dir.join(name));
    inputs.extend(folders.chain(settings_files).chain(problem.secrets.iter().cloned()));
    if solution.starts_with(&problem.dir) {
        inputs.extend(problem.tests.iter().filter_map(|test| Some(test.stored_input()?.path()?.to_owned())));
    }
    inputs
}
