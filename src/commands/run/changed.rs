//! `--changed REV`: which solutions a git change can affect.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::select::Selected;
use crate::commands::dependencies::problem_inputs;
use crate::config::Settings;
use crate::diagnostic::{Diagnostic, Result, file_name};
use crate::exec::log_start;
use crate::sys::files::path_from_bytes;
use crate::toolchain::inputs_of;

/// Files that change how everything in their folder and below is built.
const BUILD_SETTINGS: &[&str] = &[
    "judge.toml",
    "Cargo.toml",
    "Cargo.lock",
    "package.json",
    "rust-toolchain",
    "rust-toolchain.toml",
    ".python-version",
    ".tool-versions",
];

/// The files that differ from where this branch left REV, uncommitted and untracked ones included.
pub struct Changes(BTreeSet<PathBuf>);

fn git(dir: &Path, args: &[&str]) -> Result<Vec<u8>> {
    log_start(["git"].iter().chain(args));
    let output = Command::new("git").args(args).current_dir(dir).stdin(Stdio::null()).output();
    let output = output
        .map_err(|error| Diagnostic::new(format!("--changed needs git, which could not be run: {error}")))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let error =
        Diagnostic::new(format!("--changed: git says: {}", String::from_utf8_lossy(&output.stderr).trim()));
    Err(error.help(
        "give a commit or branch of this repository; in CI, fetch the whole history (`fetch-depth: 0`)",
    ))
}

impl Changes {
    pub fn since(revision: &str, here: &Path) -> Result<Self> {
        let line = |output: Vec<u8>| String::from_utf8_lossy(output.trim_ascii()).into_owned();
        let top = path_from_bytes(git(here, &["rev-parse", "--show-toplevel"])?.trim_ascii_end());
        let commit =
            git(&top, &["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")]);
        let commit = line(commit.map_err(|_| {
            Diagnostic::new(format!("--changed: git knows no commit `{revision}`"))
                .help("in CI, fetch the whole history (`fetch-depth: 0`)")
        })?);
        let base = git(&top, &["merge-base", &commit, "HEAD"]).map_or(commit, line);
        let names = [
            git(
                &top,
                &[
                    "diff",
                    "--name-only",
                    "--no-renames",
                    "--no-ext-diff",
                    "--ignore-submodules=none",
                    "-z",
                    &base,
                    "--",
                ],
            )?,
            git(&top, &["ls-files", "--others", "--exclude-standard", "-z"])?,
        ]
        .concat();
        Ok(Self(
            names
                .split(|byte| *byte == 0)
                .filter(|name| !name.is_empty())
                .map(|name| top.join(path_from_bytes(name)))
                .collect(),
        ))
    }

    /// A link counts with its target, and a submodule with what is in it.
    fn touch(&self, path: &Path) -> bool {
        let is_touched = |path: &Path| {
            self.0.range(path.to_owned()..).next().is_some_and(|changed| changed.starts_with(path))
                || path.ancestors().any(|above| self.0.contains(above))
        };
        is_touched(path) || path.canonicalize().is_ok_and(|real| is_touched(&real))
    }

    pub fn affect(&self, selected: &Selected, settings: &Settings) -> bool {
        let path = &selected.candidate.path;
        let is_setting = |changed: &PathBuf| {
            BUILD_SETTINGS.contains(&file_name(changed).as_str())
                && changed.parent().is_some_and(|dir| path.starts_with(dir))
        };
        let mut for_all = settings.readable.iter().chain(&settings.files[..1]);
        if self.touch(path) || for_all.any(|path| self.touch(path)) || self.0.iter().any(is_setting) {
            return true;
        }
        let Some(entry) = selected.submission() else {
            // Its problem may be what the change broke or removed.
            return settings
                .problems
                .iter()
                .map(PathBuf::as_path)
                .chain(path.parent())
                .any(|dir| self.touch(dir));
        };
        let problems = || [&*entry.matched.problem].into_iter().chain(entry.matched.nearby());
        // A test beside the solution is named by no list once it is gone.
        let is_lost_test = |changed: &PathBuf| {
            problems().any(|problem| changed.starts_with(&problem.dir))
                && settings.languages.of_file(changed).is_none()
                && !changed.exists()
        };
        let of_problems = problems().flat_map(|problem| problem_inputs(problem, path, settings));
        let mut inputs = inputs_of(&entry.solution.source, settings).into_iter().chain(of_problems);
        inputs.any(|path| self.touch(&path)) || self.0.iter().any(is_lost_test)
    }
}
