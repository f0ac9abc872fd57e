//! A folder to a [`Problem`], with one reader for each format. Nothing after this layer knows the format.

mod builtin;
mod catalog;
mod directives;
mod icpc;
mod index;
mod library;
mod naming;
mod native;
mod nearby;
mod polygon;
mod search;

use std::path::{Path, PathBuf};

pub use builtin::starter_files;
pub use catalog::Catalog;
pub use directives::Directives;
pub use naming::{baekjoon_number, is_site_name, names_baekjoon};
pub use native::is_tool_name;
pub use nearby::{Beside, answers_among, first_tests, tests_below};

use crate::config::Settings;
use crate::diagnostic::{Result, file_stem};
use crate::files::{children, natural_order};
use crate::model::{Problem, Test};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Native,
    Icpc,
    Polygon,
    /// The testcase.ac repository.
    Library,
}

impl Format {
    /// By a file that only a problem has.
    pub fn declared_in(dir: &Path) -> Option<Self> {
        let has = |name: &str| dir.join(name).symlink_metadata().is_ok();
        [
            ("problem.toml", Self::Native),
            ("metadata.yaml", Self::Library),
            ("problem.yaml", Self::Icpc),
            ("problem.xml", Self::Polygon),
        ]
        .into_iter()
        .find(|(name, _)| has(name))
        .map(|(_, format)| format)
    }

    /// Looks only at names, and opens no file.
    pub fn of(dir: &Path) -> Option<Self> {
        Self::declared_in(dir).or_else(|| {
            if dir.join("data/secret").is_dir() {
                return Some(Self::Icpc);
            }
            (dir.join("tests").is_dir() || dir.join("statement.md").is_file() || Self::has_own_programs(dir))
                .then_some(Self::Native)
        })
    }

    /// Whether the folder has a reference, checker or interactor, which its tests must be judged with.
    pub fn has_own_programs(dir: &Path) -> bool {
        let is_own = |path: &PathBuf| match file_stem(path).as_str() {
            "reference" => path.is_file(),
            "checker" | "interactor" => dir.join("tests").is_dir(),
            _ => false,
        };
        children(dir).iter().any(is_own)
    }

    fn read(self, dir: &Path, settings: &Settings) -> Result<Problem> {
        match self {
            Self::Native => native::read(dir, &settings.languages),
            Self::Icpc => icpc::read(dir, &settings.languages),
            Self::Polygon => polygon::read(dir, &settings.languages),
            Self::Library => library::read(dir, settings),
        }
    }
}

/// Samples first, then in natural order.
fn sort_tests(tests: &mut [Test]) {
    tests.sort_by(|left, right| {
        right.is_sample().cmp(&left.is_sample()).then_with(|| natural_order(&left.name, &right.name))
    });
}
