//! The judge's own format: `problem.toml`, `tests/`, and programs known by their names.

mod groups;
mod listed_tests;
mod test_files;

use std::path::{Path, PathBuf};

use groups::{GroupTable, add_groups};
use listed_tests::{TestTable, add_listed};
use serde::Deserialize;
pub use test_files::add_tests;
use toml::Spanned;

use super::nearby::{Beside, Surroundings};
use crate::config::units::{EncodingName, LimitsTable, Tolerance};
use crate::config::{Languages, TomlFile};
use crate::diagnostic::{Diagnostic, Result, file_name, file_stem, lower_extension, shown};
use crate::files::{MAX_SETTINGS_BYTES, children, read_text};
use crate::model::{
    Comparison, Convention, Grading, JuryProgram, Layout, NamedFiles, Naming, Problem, Source, TestFolder,
    text,
};

/// Files that share a program's name without being a program.
const NOT_PROGRAMS: &[&str] =
    &["", "h", "hpp", "md", "txt", "toml", "spec", "exe", "out", "o", "d", "class", "bak", "orig", "dsym"];

/// What other tools call a problem's programs.
const NEAR_MISSES: [(&str, &str); 5] = [
    ("check", "checker"),
    ("chk", "checker"),
    ("val", "validator"),
    ("validate", "validator"),
    ("interact", "interactor"),
];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ProblemFile {
    title: Option<String>,
    aliases: Vec<Alias>,
    /// Where the problem comes from; for people to read.
    #[serde(rename = "source")]
    _source: Option<String>,
    interactive: Option<bool>,
    convention: Option<ConventionName>,
    encoding: Option<EncodingName>,
    limits: LimitsTable,
    compare: CompareTable,
    files: FilesTable,
    groups: Vec<GroupTable>,
    tests: Vec<Spanned<TestTable>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "an alias is a text, like \"14891\"")]
enum Alias {
    Text(String),
    Number(u64),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ConventionName {
    Testlib,
    Kattis,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct CompareTable {
    mode: Option<Spanned<Mode>>,
    ignore_case: bool,
    tolerance: Option<Tolerance>,
    absolute_tolerance: Option<Tolerance>,
    relative_tolerance: Option<Tolerance>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Mode {
    Lines,
    Tokens,
    Exact,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct FilesTable {
    input: Option<Spanned<String>>,
    output: Option<Spanned<String>>,
}

impl Alias {
    fn into_text(self) -> String {
        match self {
            Self::Text(text) => text::composed(&text),
            Self::Number(number) => number.to_string(),
        }
    }
}

/// Lenient, so that a solution still finds a problem whose file has a mistake, and the mistake is reported.
pub fn aliases(file: &TomlFile) -> Vec<String> {
    #[derive(Deserialize)]
    struct OnlyAliases {
        aliases: Vec<Alias>,
    }
    let parsed = file.parse::<OnlyAliases>().or_else(|_| file.only_line("aliases").parse());
    parsed.into_iter().flat_map(|file| file.aliases).map(Alias::into_text).collect()
}

/// Whether a file of this stem, in a problem's folder, is one of the problem's own programs.
pub fn is_tool_name(stem: &str) -> bool {
    let is_named = |name: &&str| stem.eq_ignore_ascii_case(name);
    ["reference", "validator", "checker", "interactor"].iter().any(is_named) || is_generator_name(stem)
}

fn is_generator_name(stem: &str) -> bool {
    stem.to_lowercase().starts_with("generator")
}

pub fn read(dir: &Path, languages: &Languages) -> Result<Problem> {
    let path = dir.join("problem.toml");
    let file =
        if path.symlink_metadata().is_ok() { TomlFile::read(&path)? } else { TomlFile::new(&path, "") };
    let parsed: ProblemFile = file.parse()?;
    file.log_values();
    let entries = children(dir);
    let convention = match parsed.convention {
        Some(ConventionName::Kattis) => Convention::Kattis,
        Some(ConventionName::Testlib) | None => Convention::Testlib,
    };
    let jury = |name| {
        Ok::<_, Diagnostic>(
            program(&entries, name, languages)?.map(|source| JuryProgram { source, convention }),
        )
    };
    let comparison = parsed.compare.checked(&file)?;
    let mut grading = Grading {
        comparison,
        checkers: Vec::from_iter(jury("checker")?),
        interactor: jury("interactor")?,
        ..Grading::default()
    };
    if parsed.interactive == Some(true) && grading.interactor.is_none() {
        grading.lacks_interactor = Some(path.clone());
    }
    let generators =
        entries.iter().filter(|path| is_generator_name(&file_stem(path)) && is_program(path, languages));
    let mut problem = Problem {
        id: file_name(dir),
        spec_place: Some(dir.join("input.spec")),
        title: parsed.title,
        aliases: parsed.aliases.into_iter().map(Alias::into_text).collect(),
        dir: dir.to_owned(),
        statements: entries
            .iter()
            .filter_map(|path| Some((statement_language(path)?, path.clone())))
            .collect(),
        limits: parsed.limits.into(),
        grading,
        files: NamedFiles {
            input: file_setting(parsed.files.input, &file)?,
            output: file_setting(parsed.files.output, &file)?,
        },
        raw_inputs: comparison.raw,
        encoding: parsed.encoding.map(|name| name.0),
        reference: program(&entries, "reference", languages)?,
        generators: generators.map(Source::tool).collect(),
        validators: Vec::from_iter(jury("validator")?),
        spec: Some(dir.join("input.spec")).filter(|spec| entries.contains(spec)),
        test_folder: TestFolder::folder(dir.join("tests"), Naming::Free),
        ..Problem::default()
    };
    for (stem, meant) in NEAR_MISSES {
        let is_there = |stem: &str| {
            entries.iter().find(|path| file_stem(path) == stem && languages.of_file(path).is_some())
        };
        if let (Some(path), None) = (is_there(stem), is_there(meant)) {
            problem.warnings.push(format!("{}: not used; if it is the {meant}, name it so", shown(path)));
        }
    }
    add_tests(&mut problem, &dir.join("tests"))?;
    // The tests that any solution in this folder would get.
    if dir.join("tests").symlink_metadata().is_err()
        && let Ok(Beside::Tests(beside)) = Surroundings::look(dir, languages).tests_for(&dir.join("-"))
    {
        // Its warnings are dropped: what is left out for "any solution" may well be used for a real one.
        (problem.tests, problem.test_folder) = (beside.tests, beside.test_folder);
        problem.secrets.extend(beside.secrets);
    }
    let group_names: Vec<&str> = parsed.groups.iter().map(GroupTable::name).collect();
    add_listed(&mut problem, &parsed.tests, &group_names, &file, languages)?;
    if !parsed.groups.is_empty() {
        // Any other might take the arguments for files to read.
        let expects_group = |jury: &JuryProgram| {
            read_text(&jury.source.path, MAX_SETTINGS_BYTES)
                .is_ok_and(|code| code.contains("testlib.h") || code.contains("--group"))
        };
        let tells_validators = problem.validators.iter().any(expects_group);
        add_groups(&mut problem, &parsed.groups, tells_validators, &file)?;
    }
    Ok(problem)
}

impl CompareTable {
    fn checked(&self, file: &TomlFile) -> Result<Comparison> {
        let layout = match self.mode.as_ref().map(Spanned::get_ref) {
            Some(Mode::Lines) | None => Layout::Lines,
            Some(Mode::Tokens) => Layout::Tokens,
            Some(Mode::Exact) => Layout::Exact,
        };
        let comparison = Comparison {
            layout,
            ignore_case: self.ignore_case,
            absolute_tolerance: self.absolute_tolerance.or(self.tolerance).map(|tolerance| tolerance.0),
            relative_tolerance: self.relative_tolerance.or(self.tolerance).map(|tolerance| tolerance.0),
            raw: layout == Layout::Exact,
            ..Comparison::default()
        };
        match &self.mode {
            Some(mode)
                if comparison.raw
                    && comparison.absolute_tolerance.or(comparison.relative_tolerance).is_some() =>
            {
                Err(file
                    .error(mode, "`exact` compares bytes, so it cannot have a tolerance")
                    .help("use `lines` or `tokens`"))
            }
            _ => Ok(comparison),
        }
    }
}

fn file_setting(name: Option<Spanned<String>>, file: &TomlFile) -> Result<Option<String>> {
    name.map(|name| NamedFiles::checked_name(name.get_ref()).map_err(|message| file.error(&name, message)))
        .transpose()
}

fn statement_language(path: &Path) -> Option<String> {
    let name = file_name(path).to_lowercase();
    match name.strip_prefix("statement")?.strip_suffix(".md")? {
        "" => Some("en".into()),
        language => language.strip_prefix('.').map(str::to_owned),
    }
}

/// A file in an unknown language counts too: passing over a checker would change verdicts.
fn is_program(path: &Path, languages: &Languages) -> bool {
    languages.of_file(path).is_some()
        || !NOT_PROGRAMS.contains(&lower_extension(path).as_str())
        || (path.is_dir() && path.extension().is_none() && !path.ends_with("generators"))
}

fn program(entries: &[PathBuf], name: &str, languages: &Languages) -> Result<Option<Source>> {
    let found: Vec<_> = entries
        .iter()
        .filter(|path| file_stem(path).eq_ignore_ascii_case(name) && is_program(path, languages))
        .collect();
    match found[..] {
        [] => Ok(None),
        [only] => Ok(Some(Source::tool(only))),
        [first, second, ..] => {
            Err(Diagnostic::new(format!("there is a second {name}, {}", file_name(second)))
                .file(first)
                .help("rename or remove one of them"))
        }
    }
}
