//! The judge's own format: `problem.toml`, `tests/`, and programs known by their names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use crate::config::units::{LimitsTable, Tolerance};
use crate::config::{Languages, TomlFile};
use crate::diagnostic::{Diagnostic, Result, file_name, file_stem, lower_extension, shown};
use crate::files::{children, files_below};
use crate::model::{
    Aggregation, Comparison, Convention, Data, Grading, Group, Jury, Layout, Member, NamedFiles, Problem,
    Scoring, Source, Test, TestStore, text,
};

/// Files that share a program's name without being a program.
const NOT_PROGRAMS: &[&str] =
    &["", "h", "hpp", "md", "txt", "toml", "spec", "exe", "out", "o", "d", "class", "bak", "orig", "dsym"];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ProblemFile {
    title: Option<String>,
    aliases: Vec<Alias>,
    /// Where the problem comes from; for people to read.
    #[serde(rename = "source")]
    _source: Option<String>,
    interactive: Option<Spanned<bool>>,
    convention: Option<ConventionName>,
    limits: LimitsTable,
    compare: CompareTable,
    files: FilesTable,
    groups: Vec<GroupTable>,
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

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GroupTable {
    name: Spanned<String>,
    points: Spanned<f64>,
    #[serde(default)]
    scoring: GroupScoring,
    #[serde(default)]
    requires: Vec<Spanned<String>>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum GroupScoring {
    #[default]
    #[serde(alias = "all")]
    AllOrNothing,
    Min,
    Sum,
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
    ["reference", "validator", "checker", "interactor"].contains(&stem) || stem.starts_with("generator")
}

pub fn read(dir: &Path, languages: &Languages) -> Result<Problem> {
    let path = dir.join("problem.toml");
    let file =
        if path.symlink_metadata().is_ok() { TomlFile::read(&path)? } else { TomlFile::new(&path, "") };
    let parsed: ProblemFile = file.parse()?;
    let entries = children(dir);
    let convention = match parsed.convention {
        Some(ConventionName::Kattis) => Convention::Kattis,
        Some(ConventionName::Testlib) | None => Convention::Testlib,
    };
    let jury = |name| {
        Ok::<_, Diagnostic>(program(&entries, name, languages)?.map(|source| Jury { source, convention }))
    };
    let comparison = parsed.compare.checked(&file)?;
    let grading = Grading {
        comparison,
        checkers: Vec::from_iter(jury("checker")?),
        interactor: jury("interactor")?,
        ..Grading::default()
    };
    if let Some(flag) =
        parsed.interactive.as_ref().filter(|flag| *flag.get_ref() && grading.interactor.is_none())
    {
        let error = file.error(flag, "this problem is interactive, and has no interactor");
        return Err(error.help("write `interactor.EXT` in this folder, in any language"));
    }
    let generators =
        entries.iter().filter(|path| file_stem(path).starts_with("generator") && is_program(path, languages));
    let mut problem = Problem {
        id: file_name(dir),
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
        reference: program(&entries, "reference", languages)?,
        generators: generators.map(Source::tool).collect(),
        validators: Vec::from_iter(jury("validator")?),
        spec: Some(dir.join("input.spec")).filter(|spec| entries.contains(spec)),
        store: TestStore::folder(dir.join("tests")),
        ..Problem::default()
    };
    add_tests(&mut problem, &dir.join("tests"))?;
    if !parsed.groups.is_empty() {
        problem.scoring = Some(scoring(&parsed.groups, &mut problem.tests, &file)?);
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

/// Adds `NAME.in` with `NAME.ans` or `NAME.out`: samples first, then in natural order.
pub fn add_tests(problem: &mut Problem, dir: &Path) -> Result<()> {
    problem.secrets.push(dir.to_owned());
    if dir.symlink_metadata().is_err() {
        return Ok(());
    }
    let mut found: BTreeMap<String, [Option<PathBuf>; 3]> = BTreeMap::new();
    let mut ignored = Vec::new();
    for path in files_below(dir, |_| true)? {
        let name =
            text::composed(&path.strip_prefix(dir).unwrap_or(&path).with_extension("").to_string_lossy());
        match ["in", "ans", "out"].iter().position(|extension| lower_extension(&path) == *extension) {
            Some(role) => {
                if let Some(twin) = found.entry(name).or_default()[role].replace(path.clone()) {
                    return Err(Diagnostic::new(format!("this names the same test as {}", file_name(&twin)))
                        .file(&path)
                        .help("rename one of them"));
                }
            }
            None if lower_extension(&path) == "md" => {}
            None => ignored.push(file_name(&path)),
        }
    }
    let mut tests = Vec::with_capacity(found.len());
    for (name, [input, answer, output]) in found {
        let answer = answer.or(output);
        let Some(input) = input else {
            let error = Diagnostic::new("this answer has no input").file(&answer.unwrap_or_default());
            return Err(error.help(format!("add {name}.in beside it, or remove it")));
        };
        // A link may lead out of the folder.
        problem.secrets.extend(answer.iter().filter(|answer| answer.is_symlink()).cloned());
        tests.push(Test::new(text::visible(name), Data::File(input), answer.map(Data::File)));
    }
    if tests.is_empty() && !ignored.is_empty() {
        tests = super::nearby::tests_below(dir)?;
    } else if !ignored.is_empty() {
        let names = text::visible(text::listed(ignored, 5));
        problem.warnings.push(format!(
            "{}: not used, because a test is NAME.in with NAME.ans or NAME.out: {names}",
            shown(dir)
        ));
    }
    super::sort_tests(&mut tests);
    problem.tests.extend(tests);
    Ok(())
}

/// Puts the tests in the order of their groups, after those that have none.
fn scoring(tables: &[GroupTable], tests: &mut [Test], file: &TomlFile) -> Result<Scoring> {
    let group_of = |test: &Test| {
        tables.iter().position(|table| {
            let name = text::composed(table.name.get_ref());
            test.name.strip_prefix(&name).is_some_and(|rest| rest.starts_with('/'))
                || (name == "sample" && test.is_sample())
        })
    };
    tests.sort_by_cached_key(group_of);
    let members = |group| {
        tests.iter().filter(move |test| group_of(test) == group).map(|test| Member::Test(test.name.clone()))
    };
    let mut groups = vec![Group {
        members: members(None).collect(),
        always_accept: true,
        capped: true,
        ..Group::default()
    }];
    for (index, table) in tables.iter().enumerate() {
        let (name, points) = (table.name.get_ref(), *table.points.get_ref());
        let members: Vec<Member> = members(Some(index)).collect();
        if members.is_empty() {
            return Err(file
                .error(&table.name, format!("the group `{name}` has no tests of its own"))
                .help(format!("put them in tests/{name}/")));
        }
        if !(0.0..=1e9).contains(&points) {
            return Err(file.error(&table.points, "points are a number from 0 to 1e9"));
        }
        let earlier = || tables[..index].iter().map(|table| table.name.get_ref().as_str());
        let requires = table.requires.iter().map(|wanted| {
            earlier().position(|name| name == wanted.get_ref()).map(|position| position + 1).ok_or_else(
                || {
                    file.error(wanted, format!("no group above this one is named `{}`", wanted.get_ref()))
                        .suggest(wanted.get_ref(), earlier())
                },
            )
        });
        let (aggregation, test_points) = match table.scoring {
            GroupScoring::AllOrNothing => (Aggregation::AllOrNothing, points),
            GroupScoring::Min => (Aggregation::Min, points),
            GroupScoring::Sum => (Aggregation::Sum, points / members.len() as f64),
        };
        let requires = requires.collect::<Result<_>>()?;
        groups[0].members.push(Member::Group(index + 1));
        groups.push(Group {
            name: name.clone(),
            members,
            aggregation,
            test_points,
            requires,
            always_accept: true,
            capped: true,
            ..Group::default()
        });
    }
    Ok(Scoring { groups, max_score: Some(tables.iter().map(|table| table.points.get_ref()).sum()) })
}
