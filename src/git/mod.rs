//! Asks git which commit this is, and what has changed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::diagnostic::{Diagnostic, Result, file_name, slashed};
use crate::exec::log_start;
use crate::files::decode;
use crate::model::{Commit, text};
use crate::sys::files::path_from_bytes;

const LINK_MODE: &[u8] = b"120000";
const SUBMODULE_MODE: &[u8] = b"160000";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Added,
    Modified,
    Deleted,
    /// It is or was a link or a submodule, which stands for other files.
    Redirected,
}

/// A checkout, and the commit at which its branch left the revision.
pub struct Repository {
    pub top: PathBuf,
    base: String,
}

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

/// `None` where there is no repository, no commit or no git.
pub fn current_commit(here: &Path) -> Option<Commit> {
    let top = here.ancestors().find(|dir| dir.join(".git").exists())?;
    let line = git(top, &["log", "-1", "--no-show-signature", "--format=%H %s"]).ok()?;
    let line = text::visible(line.trim_ascii());
    let (id, subject) = line.split_once(' ').unwrap_or((&line, ""));
    let changes = git(top, &["--no-optional-locks", "status", "--porcelain", "--untracked-files=no"]).ok()?;
    Some(Commit {
        repository: text::visible(file_name(top)),
        id: id.to_owned(),
        subject: text::clip(subject, 100),
        has_changes: !changes.is_empty(),
    })
}

/// The subject of the commit that gave a file its present contents. `None` if no commit did.
pub fn subject_of(path: &Path) -> Option<String> {
    let (dir, name) = (path.parent()?, format!(":(literal){}", file_name(path)));
    let changes = git(dir, &["--no-optional-locks", "status", "--porcelain", "--", &name]).ok()?;
    let subject = git(dir, &["log", "-1", "--no-show-signature", "--format=%s", "--", &name]).ok()?;
    changes.is_empty().then(|| text::visible(subject.trim_ascii()))
}

fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|byte| *byte == 0).filter(|record| !record.is_empty())
}

impl Repository {
    pub fn open(revision: &str, here: &Path) -> Result<Self> {
        let line = |output: Vec<u8>| String::from_utf8_lossy(output.trim_ascii()).into_owned();
        let top = path_from_bytes(git(here, &["rev-parse", "--show-toplevel"])?.trim_ascii_end());
        let commit =
            git(&top, &["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")]);
        let commit = line(commit.map_err(|_| {
            Diagnostic::new(format!("--changed: git knows no commit `{revision}`"))
                .help("in CI, fetch the whole history (`fetch-depth: 0`)")
        })?);
        let base = git(&top, &["merge-base", &commit, "HEAD"]).map_or(commit, line);
        Ok(Self { top, base })
    }

    /// Uncommitted and untracked files are included.
    pub fn edits(&self) -> Result<BTreeMap<PathBuf, Edit>> {
        let flags = ["--raw", "--no-renames", "--no-ext-diff", "--ignore-submodules=none", "-z"];
        let diff = git(&self.top, &[&["diff"], &flags[..], &[&self.base, "--"]].concat())?;
        let mut edits = BTreeMap::new();
        // Each pair is like `:100644 100644 OLD NEW M`, then the path.
        for pair in records(&diff).collect::<Vec<_>>().chunks_exact(2) {
            let mut modes = pair[0][1..].split(|byte| *byte == b' ').take(2);
            let edit = match pair[0].last() {
                _ if modes.any(|mode| mode == LINK_MODE || mode == SUBMODULE_MODE) => Edit::Redirected,
                Some(b'A') => Edit::Added,
                Some(b'D') => Edit::Deleted,
                _ => Edit::Modified,
            };
            edits.insert(self.path(pair[1]), edit);
        }
        for name in records(&git(&self.top, &["ls-files", "--others", "--exclude-standard", "-z"])?) {
            let path = self.path(name);
            let edit = if path.is_symlink() || path.is_dir() { Edit::Redirected } else { Edit::Added };
            edits.entry(path).or_insert(edit);
        }
        Ok(edits)
    }

    /// Each file that git follows, and whether it is a link or a submodule.
    pub fn tracked(&self) -> Result<BTreeMap<PathBuf, bool>> {
        let listing = git(&self.top, &["ls-files", "--stage", "-z"])?;
        let entries = records(&listing).filter_map(|record| {
            let name = &record[memchr::memchr(b'\t', record)? + 1..];
            Some((self.path(name), record.starts_with(LINK_MODE) || record.starts_with(SUBMODULE_MODE)))
        });
        Ok(entries.collect())
    }

    /// The file's text before the changes.
    pub fn earlier(&self, path: &Path) -> Option<String> {
        let name = format!("{}:{}", self.base, slashed(path.strip_prefix(&self.top).ok()?));
        let bytes = git(&self.top, &["cat-file", "blob", &name]).ok()?;
        Some(decode(&bytes, None).text.replace("\r\n", "\n"))
    }

    fn path(&self, name: &[u8]) -> PathBuf {
        self.top.join(path_from_bytes(name))
    }
}
