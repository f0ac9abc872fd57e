//! The judge's own format: `problem.toml`, `tests/`, and programs known by their names.

mod groups;
mod listed_tests;
mod test_files;

use std::path::Path;

use groups::{GroupTable, add_groups};
use listed_tests::{TestTable, add_listed};
use serde::Deserialize;
pub use test_files::add_tests;
use toml::Spanned;

use super::nearby::{self, Surroundings};
use super::programs::{self, JURY, VALIDATOR, is_generator_name, is_program, near_misses, program};
use crate::config::units::{EncodingName, LimitsTable, Tolerance};
use crate::config::{Languages, TomlFile};
use crate::diagnostic::{Result, file_name, file_stem};
use crate::files::{MAX_SETTINGS_BYTES, children, read_text};
use crate::model::{
    Comparison, Convention, Grading, JuryProgram, Layout, NamedFiles, Naming, Problem, Source, TestFolder,
    text,
};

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
    any_output: bool,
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
    Cms,
    Boj,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct CompareTable {
    mode: Option<Spanned<Mode>>,
    ignore_case: bool,
    any_order: bool,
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

pub fn read(dir: &Path, languages: &Languages) -> Result<Problem> {
    let path = dir.join("problem.toml");
    let file =
        if path.symlink_metadata().is_ok() { TomlFile::read(&path)? } else { TomlFile::new(&path, "") };
    let parsed: ProblemFile = file.parse()?;
    file.log_values();
    let entries = children(dir);
    let convention = match parsed.convention {
        Some(ConventionName::Testlib) | None => Convention::Testlib,
        Some(ConventionName::Kattis) => Convention::Kattis,
        Some(ConventionName::Cms) => Convention::Cms,
        Some(ConventionName::Boj) => Convention::Boj,
    };
    let comparison = parsed.compare.checked(&file)?;
    let mut grading = Grading {
        comparison,
        takes_any_output: parsed.any_output,
        ..programs::grading(&entries, convention, languages)?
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
        // One that cannot be read, or is a folder, is left to its build.
        reference: program(&entries, "reference", languages)?
            .map(|own| super::reference_at(&own.path).unwrap_or(own)),
        generators: generators.map(Source::tool).collect(),
        graders: programs::graders(&entries, languages),
        validators: Vec::from_iter(
            program(&entries, "validator", languages)?
                .map(|source| JuryProgram { source, convention: convention.beyond_checkers() }),
        ),
        warnings: near_misses(&entries, &[JURY[0], JURY[1], VALIDATOR], languages),
        spec: Some(dir.join("input.spec")).filter(|spec| entries.contains(spec)),
        test_folder: TestFolder::folder(dir.join("tests"), Naming::Free),
        ..Problem::default()
    };
    add_tests(&mut problem, &dir.join("tests"), languages)?;
    if dir.join("tests").symlink_metadata().is_ok() {
        problem.warnings.extend(nearby::left_outside(dir, &entries));
    } else if let Some(beside) = Surroundings::look(dir, languages).tests_for_anyone() {
        (problem.tests, problem.test_folder) = (beside.tests, beside.test_folder);
        problem.secrets.extend(beside.secrets);
        problem.warnings.extend(beside.warnings);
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
            is_layout_stated: self.mode.is_some(),
            ignore_case: self.ignore_case,
            any_order: self.any_order,
            absolute_tolerance: self.absolute_tolerance.or(self.tolerance).map(|tolerance| tolerance.0),
            relative_tolerance: self.relative_tolerance.or(self.tolerance).map(|tolerance| tolerance.0),
            raw: layout == Layout::Exact,
            ..Comparison::default()
        };
        match &self.mode {
            Some(mode) if comparison.raw && comparison.has_tolerance() => Err(file
                .error(mode, "`exact` compares bytes, so it cannot have a tolerance")
                .help("use `lines` or `tokens`")),
            Some(mode) if comparison.raw && comparison.any_order => Err(file
                .error(mode, "`exact` compares bytes, so it cannot have `any_order`")
                .help("use `lines` or `tokens`")),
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
