//! What nearly every command starts with: the settings, the cache, the problems, and workers.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::batch::DerivedLimit;
use crate::cache::Cache;
use crate::config::Settings;
use crate::diagnostic::{Diagnostic, IoContext, Result};
use crate::discover::{Catalog, Finder, Match};
use crate::exec::Sandbox;
use crate::judge::{Flags, Judge, Sources};
use crate::model::{Problem, ProblemKey, text};
use crate::statement::Statement;
use crate::store::{Overwrite, TestStore};
use crate::sys::Protections;
use crate::toolchain::Builder;
use crate::workers::{Observer, Workers};

pub struct Workspace {
    pub here: PathBuf,
    pub settings: Arc<Settings>,
    pub cache: Arc<Cache>,
    pub catalog: Catalog,
    /// What `--statement` gives.
    pub statement: Option<Arc<Statement>>,
}

impl Workspace {
    pub fn open(observer: &dyn Observer) -> Result<Self> {
        let here = std::env::current_dir().cannot("read", Path::new("."))?;
        let settings = Arc::new(Settings::load(&here)?);
        let cache = Arc::new(Cache::open(settings.cache_dir.as_deref(), settings.cache_size)?);
        cache.warning.iter().for_each(|warning| observer.warn(warning));
        Ok(Self {
            catalog: Catalog::new(settings.clone(), cache.clone()),
            here,
            settings,
            cache,
            statement: None,
        })
    }

    /// `problem` is what `--problem` names.
    pub fn finder(&self, problem: Option<&str>) -> Result<Finder<'_>> {
        let problem = problem.map(|name| self.catalog.named(name, &self.here)).transpose()?;
        Ok(Finder { problem, statement: self.statement.clone(), ..Finder::new(&self.catalog) })
    }

    /// By an id, an alias, a folder, a zip or a solution.
    pub fn problem(&self, name: &str) -> Result<Match> {
        self.finder(None)?.problem_named(name, &self.here)
    }
}

/// How much of the sandbox the user asks for.
#[derive(Clone, Copy)]
pub enum Containment {
    Off,
    WhatThereIs,
    Whole,
}

impl Containment {
    pub fn sandbox(self, observer: &dyn Observer) -> Result<Sandbox> {
        let sandbox = Sandbox::available();
        let Protections { files, signals, syscalls } = sandbox.protections;
        let protections = [
            (files, "reading and writing your files"),
            (syscalls, "using the network"),
            (signals, "signalling other processes"),
        ];
        let gaps =
            text::listed(protections.iter().filter(|(is_there, _)| !is_there).map(|(_, what)| what), 3);
        let message = format!("this system has no sandbox to keep a program from {gaps}");
        match self {
            Self::Off => return Ok(Sandbox { protections: Protections::default(), ..sandbox }),
            _ if gaps.is_empty() => {}
            Self::WhatThereIs => observer.warn(&format!("{message}; see `judge doctor`")),
            Self::Whole => {
                return Err(Diagnostic::new(message)
                    .help("all protections need Linux 6.12 or later, with Landlock enabled"));
            }
        }
        Ok(sandbox)
    }
}

/// A workspace with workers, for a command that runs programs. It stays on the command's own thread; what
/// the workers need of it is in each [`Judge`].
pub struct Context {
    pub workspace: Workspace,
    pub workers: Workers,
    pub flags: Flags,
    pub builder: Arc<Builder>,
    judges: RefCell<HashMap<ProblemKey, Vec<Arc<Judge>>>>,
    pub(super) derived_limits: RefCell<HashMap<ProblemKey, Result<DerivedLimit>>>,
}

impl Context {
    pub fn new(mut workspace: Workspace, workers: Workers, flags: Flags) -> Self {
        workspace.catalog.checker.clone_from(&flags.checker);
        let builder = Arc::new(Builder::new(workspace.settings.clone(), workspace.cache.clone()));
        Self {
            workspace,
            workers,
            flags,
            builder,
            judges: RefCell::default(),
            derived_limits: RefCell::default(),
        }
    }

    pub fn judge(&self, matched: &Match) -> Arc<Judge> {
        self.judge_with(&matched.problem, Sources::of(matched))
    }

    /// The same for every solution with these sources, so that their programs and inputs are made once.
    pub fn judge_with(&self, problem: &Arc<Problem>, sources: Sources) -> Arc<Judge> {
        let mut judges = self.judges.borrow_mut();
        let judges = judges.entry(problem.key()).or_default();
        if let Some(known) = judges.iter().find(|known| known.sources == sources) {
            return known.clone();
        }
        let judge = Arc::new(Judge::new(problem.clone(), sources, self.builder.clone(), &self.flags));
        // A spec that cannot be read is reported by whatever needs it.
        let warnings = judge.spec().into_iter().flatten().flat_map(|spec| &spec.warnings);
        warnings.for_each(|warning| self.workers.observer.warn(warning));
        judges.push(judge.clone());
        judge
    }

    /// For new tests that join those of `home`.
    pub fn store<'a>(
        &self,
        judge: &'a Judge,
        home: &'a Problem,
        overwrite: Overwrite,
    ) -> Result<TestStore<'a>> {
        let (store, settings) = (TestStore::open(judge, home, overwrite)?, &self.workspace.settings);
        let own = settings.own_problems();
        if !settings.has_file && store.dir().starts_with(&own) && !home.dir.starts_with(&own) {
            self.workers.observer.warn("new tests go into problems/ here, and count only when the judge runs in this folder; an empty judge.toml here makes them count in the folders below too");
        }
        Ok(store)
    }
}
