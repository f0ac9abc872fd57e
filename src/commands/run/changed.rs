//! `--changed REV`: a solution is judged unless every changed file is known not to reach it.
//!
//! Only a few kinds of file are known, and any other reaches every solution. A known one reaches those that
//! depend on it, those whose dependencies cannot all be told, and those whose tests it may decide.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::git::{Edit, Repository};

use super::select::Selected;
use crate::commands::dependencies::Dependencies;
use crate::config::Settings;
use crate::diagnostic::{Result, file_name, file_stem, lower_extension, real_path, shown};
use crate::discover::Submission;
use crate::formats::{Format, is_tool_name, settings_files};
use crate::model::Source;
use crate::toolchain::{HEADER_EXTENSIONS, inputs_of, inputs_with};

#[rustfmt::skip]
const DOCUMENTS: &[&str] = &["md", "rst", "tex", "pdf", "png", "jpg", "jpeg", "gif", "svg", "html", "xml", "json", "log"];
const DOCUMENT_NAMES: &[&str] = &["README", "LICENSE", "CODEOWNERS"];
const TEST_DATA: &[&str] = &["in", "inp", "out", "ans", "txt", "prob"];
const MANIFESTS: &[&str] = &["Cargo.toml", "Cargo.lock"];

/// Each costs a run of git. With more, every solution is judged.
const MAX_EARLIER_TEXTS: usize = 500;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Code,
    TestData,
    Document,
    /// Any other file of a problem.
    Setting,
}

#[derive(Clone)]
struct Change {
    edit: Edit,
    kind: Kind,
    /// The folder of the problem that it belongs to.
    problem: Option<PathBuf>,
}

pub struct Changes<'a> {
    settings: &'a Settings,
    top: PathBuf,
    tracked: BTreeMap<PathBuf, bool>,
    known: BTreeMap<PathBuf, Change>,
    reaches_all: bool,
    /// Files that a changed source included, and that may be solutions of their own now.
    uncovered: BTreeSet<PathBuf>,
}

impl<'a> Changes<'a> {
    /// What lies in `outputs` was written by the judge itself.
    pub fn since(revision: &str, here: &Path, settings: &'a Settings, outputs: &[&Path]) -> Result<Self> {
        let repository = Repository::open(revision, here)?;
        let (mut edits, tracked) = (repository.edits()?, repository.tracked()?);
        edits.retain(|path, edit| *edit != Edit::Added || !outputs.iter().any(|dir| path.starts_with(dir)));
        edits
            .extend(through_links(&edits, tracked.keys().filter(|path| tracked[*path] && path.is_symlink())));
        let mut changes = Self {
            settings,
            top: repository.top.clone(),
            tracked,
            known: BTreeMap::new(),
            reaches_all: edits.values().filter(|edit| **edit != Edit::Added).count() > MAX_EARLIER_TEXTS,
            uncovered: BTreeSet::new(),
        };
        for (path, edit) in edits {
            if changes.reaches_all {
                break;
            }
            let Some(change) = changes.classify(&path, edit, &repository) else {
                log::debug!("changed: {} may reach any solution", shown(&path));
                changes.reaches_all = true;
                break;
            };
            if change.kind == Kind::Code && edit != Edit::Added {
                changes.uncover(&path, repository.earlier(&path));
            }
            changes.known.insert(path, change);
        }
        Ok(changes)
    }

    /// `None` for a file that may reach any solution.
    fn classify(&self, path: &Path, edit: Edit, repository: &Repository) -> Option<Change> {
        let Settings { readable, files, problems, languages, .. } = self.settings;
        if edit == Edit::Redirected || readable.iter().chain(files).any(|shared| path.starts_with(shared)) {
            return None;
        }
        let is_listed = |dir: &Path| problems.iter().any(|root| dir.starts_with(root) && dir != root);
        let problem = path.ancestors().skip(1).take_while(|dir| dir.starts_with(&self.top)).find_map(|dir| {
            Some((dir, if is_listed(dir) { Format::of(dir) } else { Format::declared_in(dir) }?))
        });
        // With a problem or one of its names gone, a solution may now be for another.
        let has_lost_name = match problem {
            Some((dir, format)) => {
                edit != Edit::Added && format.has_lost_alias(dir, path, || repository.earlier(path))
            }
            None => edit == Edit::Deleted && is_listed(path) && languages.of_file(path).is_none(),
        };
        let (name, extension) = (file_name(path), lower_extension(path));
        let (name, extension) = (name.as_str(), extension.as_str());
        let is_settings =
            name == "package.json" || settings_files(Path::new("")).any(|file| file == Path::new(name));
        let kind = if has_lost_name {
            return None;
        } else if (DOCUMENTS.contains(&extension) || DOCUMENT_NAMES.contains(&name)) && !is_settings {
            Kind::Document
        } else if TEST_DATA.contains(&extension) {
            Kind::TestData
        } else if languages.of_file(path).is_some()
            || HEADER_EXTENSIONS.contains(&extension)
            || MANIFESTS.contains(&name)
        {
            Kind::Code
        } else {
            problem.map(|_| Kind::Setting)?
        };
        Some(Change { edit, kind, problem: problem.map(|(dir, _)| dir.to_owned()) })
    }

    fn uncover(&mut self, path: &Path, earlier: Option<String>) {
        // A header has no language, and is read as C++.
        let language = self.settings.languages.of_file(path).is_none().then(|| "cpp".to_owned());
        let source = Source { language, ..Source::new(path) };
        let now = inputs_of(&source, self.settings).files;
        self.uncovered.extend(inputs_with(&source, earlier, self.settings).files.difference(&now).cloned());
    }

    fn below<'s>(&'s self, path: &'s Path) -> impl Iterator<Item = (&'s PathBuf, &'s Change)> {
        self.known.range(path.to_owned()..).take_while(move |(changed, _)| changed.starts_with(path))
    }

    /// Its file, or one that it includes.
    pub fn reach(&self, program: &Source) -> bool {
        let inputs = inputs_of(program, self.settings);
        inputs.is_partial || self.touch(&program.path) || inputs.files.iter().any(|path| self.touch(path))
    }

    fn touch(&self, path: &Path) -> bool {
        self.below(path).next().is_some()
    }

    pub fn affect(&self, selected: &Selected) -> bool {
        let path = &selected.candidate.path;
        if self.reaches_all || self.uncovered.contains(path) || self.touch(path) {
            return true;
        }
        if self.is_ignored(path) {
            return true;
        }
        let Some(submission) = selected.submission() else {
            // Its problem may be what the change broke or removed.
            let is_loss = |change: &Change| change.edit == Edit::Deleted && change.kind == Kind::TestData;
            return self.known.values().any(|change| change.problem.is_some() || is_loss(change))
                || self.below(area_of(path)).any(|(_, change)| change.kind != Kind::Document);
        };
        let dependencies = Dependencies::of(submission, self.settings);
        // A document that is new, such as a report, was not what a program read before.
        let could_be_read = |change: &Change| (change.edit, change.kind) != (Edit::Added, Kind::Document);
        dependencies.paths.iter().any(|path| self.touch(path))
            || (dependencies.partly_known.iter().any(|program| program.starts_with(&self.top))
                && self.known.values().any(could_be_read))
            || self.changes_its_own_problem(submission)
            || self.changes_its_tests(submission)
    }

    /// Git cannot say whether such a file has changed.
    fn is_ignored(&self, path: &Path) -> bool {
        let is_followed = |path: &Path| self.tracked.contains_key(path);
        path.starts_with(&self.top) && path.is_file() && !path.ancestors().any(is_followed)
    }

    /// For a solution inside its problem's folder, where only the other solutions do not matter.
    fn changes_its_own_problem(&self, submission: &Submission) -> bool {
        let (path, dir) = (&submission.solution.source.path, &submission.matched.problem.dir);
        let (Some(format), true) = (Format::declared_in(dir), path.starts_with(dir)) else { return false };
        self.below(dir).any(|(changed, change)| {
            format.is_package() || change.kind != Kind::Code || is_tool_name(&file_stem(changed))
        })
    }

    /// Which tests are a solution's depends on the names around it. New tests are among its dependencies, so
    /// this is about those that it lost, and those that other solutions take from it or leave to it.
    fn changes_its_tests(&self, submission: &Submission) -> bool {
        let Submission { solution, matched, .. } = submission;
        let path = &solution.source.path;
        let has_loose_tests = matched.nearby().is_some() || Format::of(&matched.problem.dir).is_none();
        let stem = file_stem(path).to_lowercase();
        let is_elsewhere =
            |change: &Change| change.problem.as_ref().is_some_and(|dir| !path.starts_with(dir));
        let mut near = self.below(area_of(path)).chain(self.below(&matched.problem.dir));
        near.any(|(changed, change)| match (change.edit, change.kind) {
            _ if is_elsewhere(change) => false,
            (Edit::Modified, _) | (_, Kind::Document) => false,
            (Edit::Deleted, Kind::Code) if is_tool_name(&file_stem(changed)) => true,
            (_, Kind::Code) if !has_loose_tests || changed.parent() != path.parent() => false,
            (Edit::Deleted, _) => true,
            (_, kind) => {
                let other = file_stem(changed).to_lowercase();
                let has_like_name =
                    kind == Kind::Code && (other.starts_with(&stem) || stem.starts_with(&other));
                has_loose_tests && (has_like_name || !solution.expectation.is_plain_accept())
            }
        })
    }
}

/// The folder in and below which a solution's loose tests can lie.
fn area_of(solution: &Path) -> &Path {
    let dir = solution.parent().unwrap_or(solution);
    let depth = if dir.ends_with("src/bin") { 2 } else { usize::from(dir.ends_with("src")) };
    dir.ancestors().nth(depth).unwrap_or(dir)
}

/// The same edits under the names that links give the files.
fn through_links<'p>(
    edits: &BTreeMap<PathBuf, Edit>,
    links: impl Iterator<Item = &'p PathBuf>,
) -> Vec<(PathBuf, Edit)> {
    let mut aliases = Vec::new();
    for link in links {
        let Ok(target) = real_path(link) else {
            aliases.extend(
                edits.values().any(|edit| *edit == Edit::Deleted).then(|| (link.clone(), Edit::Redirected)),
            );
            continue;
        };
        let below = edits
            .range(target.clone()..)
            .map_while(|(path, edit)| Some((path.strip_prefix(&target).ok()?, *edit)));
        aliases.extend(below.map(|(rest, edit)| (link.iter().chain(rest).collect(), edit)));
    }
    aliases
}
