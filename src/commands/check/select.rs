//! The problems that `judge check` is to check, and the solutions to each.

use std::path::{Path, PathBuf};

use super::Target;
use crate::commands::Workspace;
use crate::diagnostic::{Result, absolute, shown};
use crate::discover::{Finder, Lookup, Match};
use crate::formats::Format;
use crate::model::RunError;

pub struct Selection {
    pub targets: Vec<Result<Target>>,
    /// What could not be read, and belongs to none of them.
    pub errors: Vec<RunError>,
}

/// With no names, it selects all of the workspace's own problems.
pub fn select(workspace: &Workspace, names: &[String]) -> Result<Selection> {
    let problems = if names.is_empty() {
        own_problems(workspace)
    } else {
        names.iter().flat_map(|name| named(workspace, name)).collect()
    };
    let target = |matched| Target { matched, solutions: Vec::new(), errors: Vec::new() };
    let mut selection = Selection {
        targets: problems.into_iter().map(|problem| problem.map(target)).collect(),
        errors: Vec::new(),
    };
    selection.add_solutions(workspace)?;
    if !names.is_empty() {
        selection.errors.clear();
    }
    Ok(selection)
}

/// A contest's folder stands for all the problems in it.
fn named(workspace: &Workspace, name: &str) -> Vec<Result<Match>> {
    match workspace.catalog.problems_in(&absolute(name.as_ref())) {
        contest if contest.len() > 1 => {
            contest.iter().map(|dir| workspace.catalog.at(dir).map(Match::of)).collect()
        }
        _ => vec![workspace.problem(name)],
    }
}

/// A library is someone else's to check, and the built-in problems matter only when there are no others.
fn own_problems(workspace: &Workspace) -> Vec<Result<Match>> {
    let catalog = &workspace.catalog;
    let listings = catalog.all().into_iter().filter(|listing| !listing.is_from_library());
    let (built_in, own): (Vec<_>, Vec<_>) = listings.partition(|listing| listing.is_built_in());
    if own.is_empty() && Format::of(&workspace.here).is_some() {
        return vec![catalog.at(&workspace.here).map(Match::of)];
    }
    let chosen = if own.is_empty() { built_in } else { own };
    chosen.into_iter().map(|listing| catalog.load(listing).map(Match::of)).collect()
}

impl Selection {
    fn target_in(&mut self, dir: &Path) -> Option<&mut Target> {
        self.targets.iter_mut().flatten().find(|target| target.matched.problem.dir == dir)
    }

    fn add_solutions(&mut self, workspace: &Workspace) -> Result<()> {
        let problems = self.targets.iter().flatten().map(|target| &target.matched.problem);
        let open_folders = problems.filter(|problem| problem.submissions.is_empty() && problem.dir.is_dir());
        let own_dirs: Vec<PathBuf> = open_folders.map(|problem| problem.dir.clone()).collect();
        let (finder, dirs) = (Finder::new(&workspace.catalog), workspace.settings.solution_dirs());
        let found = finder.find(&[dirs.as_slice(), &own_dirs].concat())?;
        self.errors = found.errors;
        for candidate in found.solutions {
            let path = &candidate.path;
            let is_listed = dirs.iter().any(|dir| path.starts_with(dir))
                || own_dirs.iter().any(|dir| path.starts_with(dir.join("solutions")));
            match finder.look_up(&candidate) {
                // Elsewhere in a problem's own folder, a script is a solution only if it says what it expects.
                Ok(Lookup::Matched(found)) if is_listed || !found.solution.expectation.is_plain_accept() => {
                    let problem = &found.matched.problem;
                    let is_packaged = problem.submissions.iter().any(|own| own.source.path == *path);
                    if !is_packaged && let Some(target) = self.target_in(&problem.dir) {
                        target.solutions.push(found);
                    }
                }
                Ok(_) => {}
                Err(error) => {
                    let (error, named) =
                        (error.about(shown(path)), workspace.catalog.for_path(path).ok().flatten());
                    match named.as_ref().and_then(|named| self.target_in(&named.problem.dir)) {
                        Some(target) => target.errors.push(error),
                        None if is_listed || named.is_some() => self.errors.push(error),
                        None => {}
                    }
                }
            }
        }
        Ok(())
    }
}
