//! The `[[tests]]` of `problem.toml`: tests that are made when they are needed.

use std::collections::HashSet;
use std::path::PathBuf;

use serde::Deserialize;
use toml::Spanned;

use super::is_program;
use crate::config::{Languages, TomlFile};
use crate::diagnostic::{Result, file_name, file_stem};
use crate::files::{archive::inner_path, children};
use crate::model::{Draw, Edge, Input, Problem, Recipe, Source, Test, text};

const MAX_COUNT: u64 = 1000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TestTable {
    name: Option<Spanned<String>>,
    group: Option<Spanned<String>>,
    generator: Option<Spanned<String>>,
    args: Option<Spanned<Arguments>>,
    seed: Option<u64>,
    size: Option<Spanned<u64>>,
    edge: Option<Spanned<Edge>>,
    count: Option<Spanned<u64>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`args` is a list like [\"tree\", 1000], or one text like \"tree 1000\"")]
enum Arguments {
    Line(String),
    List(Vec<Argument>),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Argument {
    Text(String),
    Whole(i64),
    Decimal(f64),
}

/// Adds them after the tests on disk. `groups` are the names of the declared ones.
pub fn add_listed(
    problem: &mut Problem,
    tables: &[Spanned<TestTable>],
    groups: &[&str],
    file: &TomlFile,
    languages: &Languages,
) -> Result<()> {
    let mut taken: HashSet<String> = problem.tests.iter().map(|test| test.name.clone()).collect();
    for spanned in tables {
        let table = spanned.get_ref();
        let folder = table.folder(groups, file)?;
        let recipes = match &table.generator {
            Some(generator) => table.runs(&generator_named(generator, problem, file, languages)?, file)?,
            None if problem.spec.is_some() => table.draws(file)?,
            None => {
                let error = file.error(
                    spanned,
                    "this test has no `generator`, and there is no input.spec to draw it from",
                );
                return Err(
                    error.help("name a program, like `generator = \"generator.py\"`, or write input.spec")
                );
            }
        };
        let is_single = recipes.len() == 1;
        for (recipe, number) in recipes.into_iter().zip(1..) {
            let wanted = match &table.name {
                Some(name) if is_single => text::composed(name.get_ref()),
                Some(name) => format!("{}-{number}", text::composed(name.get_ref())),
                None => recipe.name(),
            };
            let wanted = text::visible(format!("{folder}{wanted}"));
            if let Some(name) = &table.name {
                if name.get_ref().is_empty() || inner_path(&wanted).is_none() {
                    return Err(file.error(name, "a test needs a plain name, like `max-n`"));
                }
                if taken.contains(&wanted) {
                    return Err(file
                        .error(name, format!("another test is named `{wanted}`"))
                        .help("rename one of them"));
                }
            }
            let mut names =
                [wanted.clone()].into_iter().chain((2..).map(|number| format!("{wanted}-{number}")));
            let name = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
            problem.tests.push(Test { name, input: Input::Listed(recipe), ..Test::default() });
        }
    }
    Ok(())
}

impl TestTable {
    /// With its slash, or empty.
    fn folder(&self, groups: &[&str], file: &TomlFile) -> Result<String> {
        let Some(group) = &self.group else { return Ok(String::new()) };
        let name = group.get_ref();
        if !groups.is_empty() && !groups.contains(&name.as_str()) {
            return Err(file
                .error(group, format!("no group is named `{name}`"))
                .suggest(name, groups.iter().copied()));
        }
        if name.is_empty() || inner_path(name).is_none() {
            return Err(file.error(group, "a group needs a plain name, like `large`"));
        }
        Ok(format!("{}/", text::composed(name)))
    }

    fn seeds(&self, file: &TomlFile) -> Result<impl Iterator<Item = u64>> {
        if let Some(count) = &self.count
            && !(1..=MAX_COUNT).contains(count.get_ref())
        {
            return Err(file.error(count, format!("`count` is a number from 1 to {MAX_COUNT}")));
        }
        let (first, count) =
            (self.seed.unwrap_or(1), self.count.as_ref().map_or(1, |count| *count.get_ref()));
        Ok((0..count).map(move |offset| first.wrapping_add(offset)))
    }

    fn draws(&self, file: &TomlFile) -> Result<Vec<Recipe>> {
        if let Some(args) = &self.args {
            return Err(file.error(args, "`args` are for a `generator`, and this test names none"));
        }
        let draw = match (&self.size, &self.edge) {
            (Some(size), Some(_)) => {
                return Err(file.error(size, "a test has a `size` or an `edge`, and not both"));
            }
            (_, Some(edge)) => Draw::Edge(*edge.get_ref()),
            (size, None) => Draw::Random { size: size.as_ref().map(|size| *size.get_ref()) },
        };
        Ok(self.seeds(file)?.map(|seed| Recipe::Spec { draw, seed }).collect())
    }

    /// The seed comes first, unless the test has arguments and says nothing of seeds.
    fn runs(&self, generator: &Source, file: &TomlFile) -> Result<Vec<Recipe>> {
        let misplaced = "`size` and `edge` are for the spec; give a generator its `args`";
        match (&self.size, &self.edge) {
            (Some(size), _) => return Err(file.error(size, misplaced)),
            (_, Some(edge)) => return Err(file.error(edge, misplaced)),
            (None, None) => {}
        }
        let words = match self.args.as_ref().map(|args| (args, args.get_ref())) {
            None => Vec::new(),
            Some((args, Arguments::Line(line))) => shlex::split(line)
                .ok_or_else(|| file.error(args, "a quote in these arguments is not closed"))?,
            Some((_, Arguments::List(list))) => list.iter().map(Argument::to_word).collect(),
        };
        let is_seeded = self.args.is_none() || self.seed.is_some() || self.count.is_some();
        let run = |seed: u64| {
            let args = is_seeded.then(|| seed.to_string()).into_iter().chain(words.clone()).collect();
            Recipe::Program { generator: generator.clone().into(), args }
        };
        Ok(self.seeds(file)?.map(run).collect())
    }
}

impl Argument {
    fn to_word(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Whole(number) => number.to_string(),
            Self::Decimal(number) => number.to_string(),
        }
    }
}

/// A program in the problem's folder or below it, with or without its extension.
fn generator_named(
    name: &Spanned<String>,
    problem: &Problem,
    file: &TomlFile,
    languages: &Languages,
) -> Result<Source> {
    let written = name.get_ref();
    let Some(path) = inner_path(written).map(|path| problem.dir.join(path)) else {
        return Err(file.error(name, "a generator must lie in the problem's folder"));
    };
    let mut programs: Vec<PathBuf> = children(path.parent().unwrap_or(&problem.dir));
    programs.retain(|program| is_program(program, languages) && *program != problem.dir.join("tests"));
    let found = programs.iter().find(|program| **program == path);
    match found.or_else(|| programs.iter().find(|program| file_stem(program) == file_name(&path))) {
        Some(program) => Ok(Source::tool(program)),
        None => {
            let names: Vec<String> = programs.iter().map(|program| file_name(program)).collect();
            let error = file.error(name, format!("there is no program `{written}` in the problem's folder"));
            Err(error.suggest(written, names.iter().map(String::as_str)))
        }
    }
}
