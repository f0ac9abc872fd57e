//! A folder to a [`Problem`], with one reader for each format. Later layers ask what a format does, not which it is.

pub mod builtin;
mod directives;
mod icpc;
mod library;
mod native;
pub mod nearby;
mod polygon;
mod programs;
mod search;
mod sites;
pub mod zipped;

use std::path::{Path, PathBuf};

pub use directives::{Directives, reference_at};
pub use library::{is_within_library, own_folder_name};
pub use programs::is_tool_name;
pub use search::{is_library_repository, problems_below};
pub use sites::baekjoon_allowance;

use crate::config::{Languages, Settings, TomlFile};
use crate::diagnostic::{Result, file_name, file_stem, lower_extension, shown};
use crate::files::{children, natural_order};
use crate::model::{Problem, Source, Test};

/// Other layers may ask what a format does, but not which it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format(Kind);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Native,
    Icpc,
    Polygon,
    /// The testcase.ac repository.
    Library,
}

const SETTINGS_FILES: [(&str, Kind); 4] = [
    ("problem.toml", Kind::Native),
    ("problem.yaml", Kind::Icpc),
    ("problem.xml", Kind::Polygon),
    ("metadata.yaml", Kind::Library),
];

/// The files in a problem's folder that could hold its settings, whether they exist or not.
pub fn settings_files(dir: &Path) -> impl Iterator<Item = PathBuf> {
    SETTINGS_FILES.into_iter().map(|(name, _)| name).chain([".timelimit"]).map(|name| dir.join(name))
}

impl Format {
    /// By a file that only a problem has.
    pub fn declared_in(dir: &Path) -> Option<Self> {
        SETTINGS_FILES
            .into_iter()
            .find(|(name, _)| dir.join(name).symlink_metadata().is_ok())
            .filter(|(_, kind)| *kind != Kind::Library || library::has_problem(dir))
            .map(|(_, kind)| Self(kind))
    }

    /// Looks only at names, and opens no file.
    pub fn of(dir: &Path) -> Option<Self> {
        Self::declared_in(dir).or_else(|| {
            if dir.join("data/secret").is_dir() {
                return Some(Self(Kind::Icpc));
            }
            (dir.join("tests").is_dir() || dir.join("statement.md").is_file() || Self::has_own_programs(dir))
                .then_some(Self(Kind::Native))
        })
    }

    /// Whether the folder has a reference, checker or interactor, which its tests must be judged with.
    pub fn has_own_programs(dir: &Path) -> bool {
        let is_own = |path: &PathBuf| match file_stem(path).as_str() {
            "reference" => path.is_file() && lower_extension(path) != "md",
            "checker" | "interactor" | "grader" => dir.join("tests").is_dir(),
            _ => false,
        };
        children(dir).iter().any(is_own)
    }

    /// It says itself which of its files are solutions, and what each is expected to get.
    pub fn is_package(self) -> bool {
        matches!(self.0, Kind::Icpc | Kind::Polygon)
    }

    /// It is one of thousands that someone else keeps, and is only read.
    pub fn is_library(self) -> bool {
        self.0 == Kind::Library
    }

    /// The user's solutions, and their own tests, may lie in its folder.
    pub fn is_open_folder(self) -> bool {
        self.0 == Kind::Native
    }

    pub fn id(self, dir: &Path) -> String {
        if self.is_library() { library::id(dir) } else { file_name(dir) }
    }

    pub fn aliases(self, dir: &Path) -> Vec<String> {
        match self.0 {
            Kind::Native => TomlFile::read(&dir.join("problem.toml"))
                .map(|file| native::aliases(&file))
                .unwrap_or_default(),
            Kind::Icpc | Kind::Polygon | Kind::Library => Vec::new(),
        }
    }

    /// Whether this file of the problem gave it an alias that it has no longer.
    pub fn has_lost_alias(self, dir: &Path, file: &Path, earlier: impl FnOnce() -> Option<String>) -> bool {
        if file != dir.join("problem.toml") {
            return false;
        }
        let (Some(earlier), now) = (earlier(), self.aliases(dir)) else { return true };
        native::aliases(&TomlFile::new(file, &earlier)).iter().any(|alias| !now.contains(alias))
    }

    pub fn read(self, dir: &Path, settings: &Settings) -> Result<Problem> {
        log::debug!("reading {} as a problem of the kind {:?}", shown(dir), self.0);
        match self.0 {
            Kind::Native => native::read(dir, &settings.languages),
            Kind::Icpc => icpc::read(dir, &settings.languages),
            Kind::Polygon => polygon::read(dir, &settings.languages),
            Kind::Library => library::read(dir, settings),
        }
    }
}

/// Samples first, then in natural order.
fn sort_tests(tests: &mut [Test]) {
    tests.sort_by(|left, right| {
        right.is_sample().cmp(&left.is_sample()).then_with(|| natural_order(&left.name, &right.name))
    });
}

/// Of several right solutions, the first whose compiler is installed; or else the first, whose build says what is
/// missing.
fn first_runnable(mut sources: Vec<Source>, languages: &Languages) -> Option<Source> {
    let is_runnable = |source: &Source| {
        let stated = source.language.as_ref().and_then(|name| languages.named(name).ok());
        let language = stated.or_else(|| languages.of_file(&source.path));
        language.is_none_or(|language| languages.preferred(language).is_installed())
    };
    let place = if sources.len() > 1 { sources.iter().position(is_runnable).unwrap_or(0) } else { 0 };
    sources.drain(..).nth(place)
}
