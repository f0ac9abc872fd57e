//! What nearly every command starts with: the settings, the cache, and workers.

use std::path::{Path, PathBuf};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::Console;
use super::flags::WorkerFlags;
use crate::cache::Cache;
use crate::config::Settings;
use crate::diagnostic::{Diagnostic, IoContext, Result};
use crate::engine::{Context, Selector};
use crate::exec::{Cancel, Sandbox};
use crate::formats::Catalog;
use crate::model::text;
use crate::sys::{self, Protections};

pub struct Session {
    pub here: PathBuf,
    pub settings: Settings,
    pub cache: Cache,
}

/// From now on Ctrl-C asks the work to stop, in place of ending the process.
pub fn on_interrupt() -> Result<Cancel> {
    let cancel = Cancel::default();
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        signal_hook::flag::register(signal, cancel.flag())?;
    }
    Ok(cancel)
}

/// What this system offers. `JUDGE_RUNNER=posix` picks the runner that macOS uses.
pub fn available_sandbox() -> Sandbox {
    let portable = std::env::var_os("JUDGE_RUNNER").is_some_and(|runner| runner == "posix");
    Sandbox { protections: if portable { Protections::default() } else { sys::protections() }, portable }
}

impl Session {
    pub fn open(console: &mut Console) -> Result<Self> {
        let here = std::env::current_dir().cannot("read", Path::new("."))?;
        let settings = Settings::load(&here)?;
        let cache = Cache::open(settings.cache_dir.as_deref(), settings.cache_size)?;
        cache.warning.iter().for_each(|warning| console.warn(warning));
        Ok(Self { here, settings, cache })
    }

    pub fn catalog(&self) -> Catalog<'_> {
        Catalog::new(&self.settings, &self.cache)
    }

    pub fn selector<'a>(&'a self, catalog: &'a Catalog<'a>) -> Selector<'a> {
        Selector { settings: &self.settings, catalog, problem: None, language: None, strict: false }
    }

    /// The folders of solutions that exist.
    pub fn solution_dirs(&self) -> Vec<PathBuf> {
        self.settings.solutions.iter().filter(|dir| dir.exists()).cloned().collect()
    }

    pub fn context(
        &self,
        flags: &WorkerFlags,
        cancel: &Cancel,
        console: &mut Console,
    ) -> Result<Context<'_>> {
        let mut sandbox = available_sandbox();
        let Protections { files, signals, syscalls } = sandbox.protections;
        let gaps = [
            (files, "reading and writing your files"),
            (syscalls, "using the network"),
            (signals, "signalling other processes"),
        ];
        let gaps = text::listed(gaps.iter().filter(|(is_there, _)| !is_there).map(|(_, what)| what), 3);
        if flags.no_sandbox {
            sandbox.protections = Protections::default();
        } else if !gaps.is_empty() {
            let message = format!("this system has no sandbox to keep a program from {gaps}");
            if flags.require_sandbox {
                return Err(Diagnostic::new(message)
                    .help("all protections need Linux 6.12 or later, with Landlock enabled"));
            }
            console.warn(&format!("{message}; see `judge doctor`"));
        }
        let jobs = flags
            .jobs
            .map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from);
        Context::new(&self.settings, &self.cache, sandbox, jobs, cancel)
    }
}
