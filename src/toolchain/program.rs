//! A built program: a solution, reference, checker, validator, generator or interactor.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use super::compile::BINARY;
use super::executable;
use super::servers::{Habits, Server};
use super::template::Values;
use super::tools::Tool;
use crate::cache::Entry;
use crate::config::Language;
use crate::diagnostic::{Diagnostic, shown, slashed};
use crate::exec::{Access, Capture, Command, Finished, Role, Serving};
use crate::function::{DRIVER, Function};
use crate::model::{Excerpt, KIB, Limits, MIB, Note};
use crate::sys::{Grant, Right};

pub struct Program {
    /// Differs whenever a built program's behaviour could. A ready-made command is known by its words alone.
    pub id: String,
    /// As messages name it.
    pub path: String,
    pub language: Arc<Language>,
    /// How the files were adapted, where a contest site would object.
    pub notes: Vec<Note>,
    pub renames: Renames,
    /// What its driver calls, if it is a function.
    pub function: Option<Arc<Function>>,
    /// Data files that come with it, by their paths in its working folder.
    pub working_files: Vec<(PathBuf, Vec<u8>)>,
    pub has_run: AtomicBool,
    /// As a checker or an interactor, it has refused nonsense.
    pub is_trusted: AtomicBool,
    pub habits: Habits,
    pub(super) server: OnceLock<Option<Server>>,
    pub(super) template: Vec<String>,
    pub(super) values: Values,
    pub(super) env: Vec<OsString>,
    pub(super) grants: Arc<[Grant]>,
    pub(super) dir: Option<PathBuf>,
    pub(super) entry: Option<Entry>,
}

impl Program {
    /// One that the judge did not compile.
    pub(super) fn of_command(
        id: String,
        path: String,
        language: Arc<Language>,
        argv: Vec<OsString>,
        tools: &[&Tool],
        mut access: Access,
    ) -> Self {
        Self {
            id,
            path,
            language,
            notes: Vec::new(),
            renames: Renames::default(),
            function: None,
            template: vec!["{command}".into()],
            values: Values::default().with_list("command", argv),
            env: Tool::admit(tools, &mut access),
            grants: access.into_grants(),
            has_run: false.into(),
            is_trusted: false.into(),
            habits: Habits::default(),
            server: OnceLock::new(),
            dir: None,
            working_files: Vec::new(),
            entry: None,
        }
    }

    /// The command's own limits include the room that the language's runtime needs.
    pub fn command(
        &self,
        role: Role,
        args: impl IntoIterator<Item = impl Into<OsString>>,
        limits: Limits,
    ) -> Command {
        // A runtime must notice the end of its stack before the kernel does, and the JVM takes at most 1 GiB.
        let stack = (limits.memory / 16 * 15).clamp(MIB, 1024 * MIB);
        let values = self
            .values
            .clone()
            .with("memory_kib", (limits.memory.max(8 * MIB) / KIB).to_string())
            .with("memory_mib", limits.memory.div_ceil(MIB).to_string())
            .with("stack_kib", (stack / KIB).to_string());
        let args: Vec<OsString> = args.into_iter().map(Into::into).collect();
        let serving = self.server.get().and_then(Option::as_ref).map(|server| {
            let values = server
                .placeholders
                .iter()
                .fold(values.clone(), |values, (name, value)| values.with(name, value));
            let arguments = server.arguments.clone().unwrap_or_else(|| vec![OsString::new(); args.len()]);
            Serving {
                argv: [values.fill(&self.template), arguments].concat(),
                grant: server.folder.clone().map(|folder| Grant { path: folder.into(), right: Right::Read }),
                args: args.clone(),
            }
        });
        Command {
            role,
            argv: [values.fill(&self.template), args].concat(),
            serving,
            env: self.env.clone(),
            dir: self.dir.clone(),
            grants: self.grants.clone(),
            limits: Limits { memory: limits.memory.saturating_add(self.language.memory_bonus), ..limits },
            stack: limits.memory.max(2 * MIB),
        }
    }

    /// What a compiled program takes before it starts.
    pub fn static_bytes(&self) -> Option<u64> {
        executable::static_bytes(&self.entry.as_ref()?.files().join(BINARY))
    }

    pub fn reports_out_of_memory(&self, stderr: &[u8]) -> bool {
        holds_any(stderr, &self.language.out_of_memory)
    }

    pub fn reports_uncaught_error(&self, stderr: &[u8]) -> bool {
        holds_any(stderr, &self.language.uncaught)
    }

    /// The end of what it wrote to stderr, with the user's own paths.
    pub fn stderr_excerpt(&self, stderr: &Capture, max_lines: usize) -> Option<Excerpt> {
        let end = stderr.tail(2 * Excerpt::MAX_BYTES);
        let renamed = self.renames.apply(&end);
        let size = stderr.size() - end.len() as u64 + renamed.len() as u64;
        (!end.is_empty()).then(|| Excerpt::tail(&renamed, size, max_lines))
    }

    /// A fault of one of the problem's own programs. `what` is its part, such as "the checker".
    pub fn fault(&self, what: &str, finished: &Finished) -> Diagnostic {
        let stderr = self.stderr_excerpt(&finished.stderr, 8).map(|end| format!("\n{}", end.text.trim_end()));
        Diagnostic::fault(format!("{what} {} {}{}", self.path, finished.outcome, stderr.unwrap_or_default()))
    }
}

pub fn holds_any(text: &[u8], signs: &[impl AsRef<[u8]>]) -> bool {
    signs.iter().any(|sign| memchr::memmem::find(text, sign.as_ref()).is_some())
}

/// Turns the paths that compilers and runtimes print back into the user's own.
#[derive(Clone, Debug, Default)]
pub struct Renames {
    pairs: Vec<(Vec<u8>, Vec<u8>)>,
    /// The user's files, as messages name them.
    pub files: Vec<String>,
}

impl Renames {
    pub(super) fn add(&mut self, printed: impl AsRef<[u8]>, meant: impl Into<Vec<u8>>) {
        self.pairs.push((printed.as_ref().to_vec(), meant.into()));
    }

    pub(super) fn add_file(&mut self, printed: &Path, origin: &Path) {
        self.add(printed.as_os_str().as_encoded_bytes(), shown(origin));
        // On Windows, some tools print a path with slashes.
        self.add(slashed(printed), shown(origin));
        self.files.push(shown(origin));
    }

    /// Also leaves out the frames of a function's driver, which is no file of the user's.
    pub fn apply(&self, text: &[u8]) -> Vec<u8> {
        let driver = [format!("{DRIVER}.")];
        let lines = text.split_inclusive(|byte| *byte == b'\n');
        let text =
            Vec::from_iter(lines.filter(|line| !holds_any(line, &driver) || holds_any(line, &["error"])))
                .concat();
        let mut renamed = Vec::with_capacity(text.len());
        let mut rest = &text[..];
        while let Some((&first, after_first)) = rest.split_first() {
            match self
                .pairs
                .iter()
                .filter(|(printed, _)| rest.starts_with(printed))
                .max_by_key(|(printed, _)| printed.len())
            {
                Some((printed, meant)) if !printed.is_empty() => {
                    renamed.extend(meant);
                    rest = &rest[printed.len()..];
                }
                _ => {
                    renamed.push(first);
                    rest = after_first;
                }
            }
        }
        renamed
    }
}
