//! Competitive Programming Helper's `.cph/.FILENAME_HASH.prob`.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::config::units;
use crate::diagnostic::{Diagnostic, Result, file_name, file_stem, shown};
use crate::files::{MAX_HELD_BYTES, read_text};
use crate::model::{Problem, StatedLimits, Test, TestFolder, text};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Saved {
    name: Option<String>,
    src_path: Option<PathBuf>,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    #[serde(default)]
    interactive: bool,
    tests: Vec<Case>,
}

#[derive(Deserialize, PartialEq)]
struct Case {
    input: String,
    output: String,
}

pub fn read(solution: &Path) -> Result<Option<Problem>> {
    // The hash is of the solution's whole path, so it changes when the folder moves.
    let start = format!(".{}_", file_name(solution));
    let is_for_solution = |path: &PathBuf| {
        let name = file_name(path);
        name.strip_prefix(&start)
            .and_then(|rest| rest.strip_suffix(".prob"))
            .is_some_and(|hash| hash.bytes().all(|byte| byte.is_ascii_alphanumeric()))
    };
    let entries = solution.with_file_name(".cph").read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).filter(is_for_solution).collect();
    paths.sort();
    let parse = |path: PathBuf| {
        let saved = serde_json::from_str(&read_text(&path, MAX_HELD_BYTES)?)
            .map_err(|error| Diagnostic::new(error.to_string()).file(&path))?;
        Ok((path, saved))
    };
    let mut found: Vec<(PathBuf, Saved)> = paths.into_iter().map(parse).collect::<Result<_>>()?;
    if let Some(exact) = found.iter().position(|(_, saved)| saved.src_path.as_deref() == Some(solution)) {
        found = vec![found.swap_remove(exact)];
    }
    if found.iter().any(|(_, saved)| saved.tests != found[0].1.tests) {
        let candidates = text::listed(found.iter().map(|(path, _)| shown(path)), 8);
        return Err(Diagnostic::new(format!("its tests could be in any of: {candidates}"))
            .file(solution)
            .help("remove those that are out of date"));
    }
    let Some((path, saved)) = found.pop() else { return Ok(None) };
    if saved.interactive {
        return Err(Diagnostic::new("this problem is interactive, and CPH keeps no interactor").file(&path));
    }
    let tests = saved.tests.into_iter().zip(1..).map(|(case, number): (Case, usize)| {
        // CPH saves an answer that was never filled in as an empty one.
        let answer =
            Some(case.output).filter(|output| !output.is_empty()).map(|output| output.into_bytes().into());
        Test::new(number.to_string(), case.input.into_bytes().into(), answer)
    });
    Ok(Some(Problem {
        id: file_stem(solution),
        title: saved.name,
        limits: StatedLimits {
            time: saved.time_limit.and_then(|millis| units::seconds(millis / 1000.0)),
            memory: saved.memory_limit.and_then(units::mebibytes),
            output: None,
        },
        tests: tests.collect(),
        test_folder: TestFolder::ReadOnly("its tests are in CPH's own file; add the test in CPH".into()),
        secrets: vec![solution.with_file_name(".cph")],
        dir: path,
        ..Problem::default()
    }))
}
