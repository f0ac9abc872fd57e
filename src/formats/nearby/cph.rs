//! Competitive Programming Helper's `.cph/.FILENAME_HASH.prob`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::config::units;
use crate::diagnostic::{Diagnostic, Result, absolute, file_name, file_stem, shown};
use crate::files::{MAX_HELD_BYTES, read_text};
use crate::model::{Convention, Grading, JuryProgram, Problem, Source, StatedLimits, Test, TestFolder, text};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Saved {
    name: Option<String>,
    src_path: Option<PathBuf>,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    #[serde(default)]
    interactive: bool,
    custom_checker_path: Option<String>,
    tests: Vec<Case>,
}

#[derive(Deserialize, PartialEq)]
struct Case {
    input: String,
    output: String,
}

/// A folder's saved files, by the name of the solution. The hash is of the solution's whole path, so it changes
/// when the folder moves.
pub struct Listing(HashMap<String, Vec<PathBuf>>);

impl Listing {
    pub fn of(dir: &Path) -> Self {
        let mut by_solution: HashMap<String, Vec<PathBuf>> = HashMap::new();
        for path in dir.join(".cph").read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
            let name = file_name(&path);
            let parts = name.strip_prefix('.').and_then(|rest| rest.strip_suffix(".prob")?.rsplit_once('_'));
            if let Some((solution, _)) =
                parts.filter(|(_, hash)| hash.bytes().all(|byte| byte.is_ascii_alphanumeric()))
            {
                by_solution.entry(solution.to_owned()).or_default().push(path);
            }
        }
        Self(by_solution)
    }

    pub fn read(&self, solution: &Path) -> Result<Option<Problem>> {
        self.0.get(&file_name(solution)).map_or(Ok(None), |paths| read(solution, paths.clone()))
    }
}

fn read(solution: &Path, mut paths: Vec<PathBuf>) -> Result<Option<Problem>> {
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
    let checkers = Vec::from_iter(checker(&saved, solution).map_err(|error| error.file(&path))?);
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
        grading: Grading { checkers, ..Grading::default() },
        test_folder: TestFolder::ReadOnly("its tests are in CPH's own file; add the test in CPH".into()),
        secrets: vec![solution.with_file_name(".cph")],
        dir: path,
        ..Problem::default()
    }))
}

/// CPH saves whole paths of the machine that it ran on, so the checker is looked for from the solution first.
fn checker(saved: &Saved, solution: &Path) -> Result<Option<JuryProgram>> {
    let written = saved.custom_checker_path.as_deref().unwrap_or("").trim();
    if written.is_empty() {
        return Ok(None);
    }
    let with_slashes = |path: &str| PathBuf::from(path.replace('\\', "/"));
    let (path, old) =
        (with_slashes(written), saved.src_path.as_ref().map(|path| with_slashes(&path.to_string_lossy())));
    let folders = old.iter().flat_map(|old| old.ancestors().zip(solution.ancestors()).skip(1));
    let moved = folders.filter_map(|(old, new)| Some(new.join(path.strip_prefix(old).ok()?)));
    let as_written = solution.ancestors().skip(1).map(|dir| dir.join(&path));
    let beside = solution.with_file_name(file_name(&path));
    let Some(found) = moved.chain(as_written).chain([beside]).find(|path| path.is_file()) else {
        return Err(Diagnostic::new(format!("its checker {} was not found", text::visible(written)))
            .help("put the checker beside the solution, or correct its path in CPH"));
    };
    let source = Source { language: Some("python".into()), ..Source::tool(absolute(&found)) };
    Ok(Some(JuryProgram { source, convention: Convention::WithoutAnswer }))
}
