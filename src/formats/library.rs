//! A problem of the testcase.ac repository, which stands in for Baekjoon's hidden tests. It is only read.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::sites;
use crate::config::{Settings, read_yaml, units};
use crate::diagnostic::{Result, file_name, file_stem, shown, slashed};
use crate::files::{MAX_SETTINGS_BYTES, children};
use crate::model::{
    BuildRules, Convention, Data, Expectation, Grading, Input, JuryProgram, Naming, Problem, Solution,
    Source, StatedLimits, Test, TestFolder, Verdict, text,
};

/// Shared among the problem's generators, each of which counts its seeds from 1.
const GENERATED_TESTS: usize = 20;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Metadata {
    title: Option<String>,
    time_limit_ms: f64,
    memory_limit_mb: f64,
    is_special_judge: bool,
    output_only: bool,
    codes: BTreeMap<String, String>,
}

/// The folder's name; but `koi/2019/2/high/3` and the like, where only the whole path tells problems apart.
pub fn id(dir: &Path) -> String {
    if is_baekjoon(dir) {
        return file_name(dir);
    }
    let top = dir.ancestors().find(|above| above.ends_with("testcase"));
    top.and_then(|top| dir.strip_prefix(top).ok()).map_or_else(|| file_name(dir), slashed)
}

/// Other tools write a `metadata.yaml` too, so that alone makes no problem.
pub fn has_problem(dir: &Path) -> bool {
    let is_part = |path: &PathBuf| {
        ["correct", "validator", "generator", "sample"].iter().any(|start| file_name(path).starts_with(start))
    };
    is_within_library(dir) || children(dir).iter().any(is_part)
}

pub fn is_within_library(dir: &Path) -> bool {
    dir.iter().any(|part| part == "testcase")
}

/// Of the folder in which the user keeps their own tests for the problem with this id.
pub fn own_folder_name(id: &str) -> String {
    id.replace('/', "-")
}

fn is_baekjoon(dir: &Path) -> bool {
    dir.parent().is_some_and(|parent| parent.ends_with("boj"))
}

pub fn read(dir: &Path, settings: &Settings) -> Result<Problem> {
    let path = dir.join("metadata.yaml");
    let metadata: Metadata =
        if path.exists() { read_yaml(&path, MAX_SETTINGS_BYTES)? } else { Metadata::default() };
    let entries = children(dir);
    let include = Vec::from_iter(
        dir.ancestors().map(|above| above.join("third_party/testlib")).find(|folder| folder.is_dir()),
    );
    // A folder that was copied out of the library is taken for one of Baekjoon's.
    let site = if id(dir).contains('/') { sites::TESTCASE_AC } else { sites::BAEKJOON };
    let build_rules = BuildRules { defines: site.defines, ..BuildRules::default() };
    let programs = |start: &str| -> Vec<Source> {
        let known = entries
            .iter()
            .filter(|path| file_name(path).starts_with(start) && settings.languages.of_file(path).is_some());
        let sources = known.map(|path| source(path, metadata.codes.get(&file_name(path)), &include));
        let build_rules = BuildRules { is_kept_cheap: true, ..build_rules.clone() };
        sources.map(|source| Source { build_rules: build_rules.clone(), ..source }).collect()
    };
    let jury = |name| {
        programs(name)
            .into_iter()
            .map(|source| JuryProgram { source, convention: Convention::Testlib })
            .collect()
    };
    let solutions = |start, verdicts: &[Verdict]| -> Vec<Solution> {
        programs(start)
            .into_iter()
            .map(|source| Solution { source, expectation: Expectation::of(verdicts) })
            .collect()
    };
    let id = id(dir);
    let own_tests = settings.own_problems().join(own_folder_name(&id)).join("tests");
    let mut problem = Problem {
        title: metadata.title.clone(),
        dir: dir.to_owned(),
        statements: entries
            .iter()
            .filter(|path| path.ends_with("description.md"))
            .map(|path| ("en".into(), path.clone()))
            .collect(),
        limits: StatedLimits {
            time: units::seconds(metadata.time_limit_ms / 1000.0),
            memory: units::mebibytes(metadata.memory_limit_mb),
            output: None,
        },
        allowances: site
            .allowances
            .iter()
            .map(|(language, allowance)| ((*language).to_owned(), *allowance))
            .collect(),
        tests: fixed_tests(&entries),
        grading: Grading {
            comparison: site.comparison,
            checkers: jury("checker."),
            // As on testcase.ac, where some checkers count on it.
            is_trimmed: true,
            ..Grading::default()
        },
        reference: super::first_runnable(programs("correct"), &settings.languages),
        generators: programs("generator"),
        validators: jury("validator."),
        submissions: [solutions("correct", &[Verdict::Ac]), solutions("rejected", &Verdict::REJECTIONS)]
            .concat(),
        secrets: entries.iter().filter(|path| file_name(path).contains(".out")).cloned().collect(),
        test_folder: TestFolder::folder(own_tests.clone(), Naming::Free),
        has_unofficial_tests: true,
        build_rules: build_rules.clone(),
        id,
        ..Problem::default()
    };
    problem.lacks_checker = metadata.is_special_judge && problem.grading.checkers.is_empty();
    if problem.lacks_checker {
        problem.warnings.push(format!(
            "problem {} has several right answers but no checker, so a WA may be wrong",
            problem.id
        ));
    }
    if let Some(other) =
        entries.iter().find(|path| problem.reference.is_none() && file_name(path).starts_with("correct"))
    {
        problem.warnings.push(format!(
            "{} could answer the tests, if [languages] in judge.toml defined its language",
            shown(other)
        ));
    }
    if metadata.output_only {
        problem.tests.push(Test::new("no-input", Data::from(Vec::new()), None));
    }
    super::native::add_tests(&mut problem, &own_tests, &settings.languages)?;
    let seeds = GENERATED_TESTS.div_ceil(problem.generators.len().max(1));
    for generator in &problem.generators {
        problem.tests.extend((1..=seeds).map(|seed| Test {
            name: format!("{}-{seed}", file_stem(&generator.path)),
            input: Input::Generated { generator: generator.clone().into(), args: vec![seed.to_string()] },
            ..Test::default()
        }));
    }
    problem.tests.extend(programs("singlegen").into_iter().map(|generator| {
        Test {
            name: file_stem(&generator.path),
            answer: Some(dir.join(format!("{}.out", file_name(&generator.path))))
                .filter(|path| path.is_file())
                .map(Data::File),
            input: Input::Generated { generator: generator.into(), args: Vec::new() },
            ..Test::default()
        }
    }));
    Ok(problem)
}

fn source(path: &Path, tag: Option<&String>, include: &[PathBuf]) -> Source {
    let tag = tag.map_or(
        if path.extension().is_some_and(|extension| extension == "cpp") { "cpp23" } else { "" },
        String::as_str,
    );
    let standard = match (tag.strip_prefix("cpp"), tag) {
        (Some(year), _) => Some(format!("gnu++{year}")),
        (None, "c99") => Some("gnu99".into()),
        _ => None,
    };
    Source {
        standard,
        language: (tag == "pypy3").then(|| "pypy".into()),
        include: include.to_vec(),
        ..Source::tool(path)
    }
}

fn fixed_tests(entries: &[PathBuf]) -> Vec<Test> {
    let mut tests = Vec::new();
    for path in entries {
        let name = file_name(path);
        if (name.starts_with("testcase") || name.contains(".in")) && !name.contains(".out") {
            let answer = Some(path.with_file_name(name.replacen(".in", ".out", 1)))
                .filter(|answer| answer != path && entries.contains(answer));
            let name = name.trim_end_matches(".txt").trim_end_matches(".in");
            tests.push(Test::new(text::visible(name), Data::File(path.clone()), answer.map(Data::File)));
        }
    }
    super::sort_tests(&mut tests);
    tests
}
