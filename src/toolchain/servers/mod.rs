//! Servers, which run a program many times for one start of it or of its runtime.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::compile::Job;
use super::step::{LIMITS, run_build_step};
use super::{Builder, Built, Mode, Program};
use crate::cache::{Entry, Key, no_room};
use crate::config::Syntax;
use crate::diagnostic::Result;
use crate::exec::Runner;
use crate::model::{SYSTEM, Source, System};

pub const LINKED_SERVER: &str = include_str!("server.c");

/// A program with one of these words could leave something behind for its next run, or act otherwise in a server.
const NOT_IN_PYTHON: &[&str] = &[
    "fork",
    "subprocess",
    "multiprocessing",
    "concurrent",
    "system",
    "popen",
    "spawn",
    "ctypes",
    "getppid",
    "fcntl",
];
const NOT_IN_COMPILED: &[&str] = &["fork", "system(", "system (", "popen", "posix_spawn", "syscall"];
/// testlib.h has this word too.
const NOT_IN_RUST: &[&str] = &["Command"];
#[rustfmt::skip]
const NOT_IN_JAVA: &[&str] = &[
    "FileDescriptor", "dev/", "proc/", "Propert", "setDefault", "ShutdownHook", "setAccessible", "Unsafe",
    "ProcessBuilder", "exec(", "ClassLoader", "java.util.logging", "java.util.prefs", "Security", "parallel",
    "ForkJoin", "CompletableFuture", "Virtual", "ThreadGroup", "Management",
    // A fresh JVM does not wait for a daemon thread.
    "Daemon", "daemon", "Timer",
    // These take their order, and `IO.readln` its reader, once in a JVM's life.
    "Set.of", "Map.of", ">of", "Set.copyOf", "Map.copyOf", "Set.*", "Map.*", "toUnmodifiable", "readln",
];

/// What stands in a program's command, in place of the program. A compiled one has its server in it.
#[derive(Default)]
pub struct Server {
    pub placeholders: Vec<(&'static str, OsString)>,
    /// `None` for a compiled one, which is started with room for as many as its runs have.
    pub arguments: Option<Vec<OsString>>,
    /// It must be able to read this.
    pub folder: Option<PathBuf>,
    _held: Option<(Entry, Option<Built>)>,
}

pub struct ServerObject {
    pub entry: Entry,
    pub flags: Vec<String>,
}

fn is_compiled(syntax: Syntax) -> bool {
    matches!(syntax, Syntax::C | Syntax::Rust)
}

/// What a program's own files say of how it may be run.
#[derive(Clone, Copy, Default)]
pub struct Habits {
    pub may_be_served: bool,
    /// It has no modules of its own.
    pub is_one_file: bool,
    /// It never opens its stdin by a name.
    pub only_reads_stdin: bool,
}

impl Habits {
    pub fn of(job: &Job<'_>) -> Self {
        let unit = &job.unit;
        let lacks = |words: &[&str]| !words.iter().any(|word| unit.mentions(word));
        let is_known = !unit.language.is_customised && !unit.is_partial;
        // Windows cannot fork, and has no socket that could stand in for a program's stderr.
        let may_be_served = is_known
            && SYSTEM != System::Windows
            && match unit.language.syntax {
                Syntax::Python => lacks(NOT_IN_PYTHON),
                Syntax::Java => lacks(NOT_IN_JAVA),
                Syntax::Rust if !lacks(NOT_IN_RUST) => false,
                Syntax::C | Syntax::Rust => {
                    SYSTEM == System::Linux && !job.fast_flags().is_empty() && lacks(NOT_IN_COMPILED)
                }
                _ => false,
            };
        let only_reads_stdin = is_known && !unit.language.hidden && lacks(&["dev/", "proc/"]);
        Self { may_be_served, is_one_file: unit.user_files().count() == 1, only_reads_stdin }
    }
}

impl Builder {
    /// From now on the program's commands name a server, if it can have one. Without one it is only slower.
    pub fn offer_server(&self, program: &Program, runner: &mut Runner) {
        if program.habits.may_be_served {
            program.server.get_or_init(|| self.server(program, runner).unwrap_or_default());
        }
    }

    /// The object to link into a compiled program that may be served. `None` also if there is no `cc` to make it.
    pub(super) fn server_object(&self, job: &Job<'_>, runner: &mut Runner) -> Option<ServerObject> {
        let (syntax, text) = (job.unit.language.syntax, LINKED_SERVER);
        if !is_compiled(syntax) || !Habits::of(job).may_be_served {
            return None;
        }
        let compiler = self.tools.find("cc", job.source.path.parent()?, "").ok()?;
        let define = if syntax == Syntax::Rust { "-DRUST" } else { "-URUST" };
        let make = |dir: &Path| {
            fs::write(dir.join("server.c"), text).map_err(no_room)?;
            let flags =
                ["-c", "-O1", "-fPIC", "-fno-stack-protector", define, "server.c"].map(OsString::from);
            let argv = [compiler.path.clone().into()].into_iter().chain(flags).collect();
            run_build_step(argv, Vec::new(), &[&compiler], job.access.clone(), [dir, dir], LIMITS, runner)
                .map(drop)
        };
        let entry = self
            .cache
            .get_or_make(&Key::new("server").with(text).with(define).with(&compiler.identity), make)
            .ok()?;
        let path = entry.files().join("server.o");
        let flags = match (syntax, path.to_str().filter(|_| path.is_file())?) {
            (Syntax::Rust, path) => {
                vec![format!("-Clink-arg={path}"), "-Clink-arg=-Wl,--wrap=pthread_getattr_np".into()]
            }
            (_, path) => vec!["-Xlinker".into(), path.into()],
        };
        Some(ServerObject { entry, flags })
    }

    fn server(&self, program: &Program, runner: &mut Runner) -> Result<Option<Server>> {
        if is_compiled(program.language.syntax) {
            return Ok(Some(Server::default()));
        }
        let is_java = program.language.syntax == Syntax::Java;
        let (name, text) = if is_java {
            ("Server.java", include_str!("Server.java"))
        } else {
            ("server.py", include_str!("server.py"))
        };
        let key = Key::new("server").about(name).with(text);
        let entry = self.cache.get_or_make(&key, |dir| fs::write(dir.join(name), text).map_err(no_room))?;
        let (path, value) =
            (entry.files().join(name), |name: &str| program.values.fill(&[format!("{{{name}}}")]));
        if !is_java {
            let mut arguments = value("source");
            arguments.extend(program.habits.is_one_file.then(|| "alone".into()));
            let placeholders = vec![("source", path.into())];
            return Ok(Some(Server {
                placeholders,
                arguments: Some(arguments),
                folder: Some(entry.files()),
                _held: Some((entry, None)),
            }));
        }
        let source = Source { language: Some(program.language.name.clone()), ..Source::tool(path) };
        let built = self.build(&source, &[], Mode::Plain, runner)?;
        let Built::Ready(server) = &built else { return Ok(None) };
        let folder = PathBuf::from(server.values.fill(&["{out}".into()]).remove(0));
        Ok(Some(Server {
            placeholders: vec![("out", folder.clone().into()), ("class", "Server".into())],
            arguments: Some([value("out"), value("class")].concat()),
            folder: Some(folder),
            _held: Some((entry, Some(built))),
        }))
    }
}
