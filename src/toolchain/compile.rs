//! Compiles a unit, or finds it in the cache.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::attempt::Attempt;
use super::crates::Crates;
use super::dependencies::{Dependency, parse_make_rule};
use super::executable::enlarge_stack;
use super::launch::program;
use super::reach::search_folders;
use super::servers::LINKED_SERVER;
use super::step::{LIMITS, check_installed, failure, run_build_step};
use super::template::Values;
use super::tools::Tool;
use super::unit::{Unit, language_of};
use super::{Builder, Built, CompileError, Mode, dotnet, supplied};
use crate::cache::{Entry, Key, no_room};
use crate::config::Syntax;
use crate::diagnostic::{Diagnostic, Result, real_path, shown};
use crate::exec::{Access, Finished, Runner};
use crate::files::is_litter;
use crate::model::{Limits, SYSTEM, Source, System};

/// In a build's folder.
pub const BINARY: &str = if matches!(SYSTEM, System::Windows) { r"out\program.exe" } else { "out/program" };
/// Before glibc 2.34, a static program crashes when it uses threads.
const UNSAFE_WHEN_STATIC: &[&str] = &["thread", "async", "dlopen"];

/// What the cache remembers about a build.
#[derive(Default, Serialize, Deserialize)]
pub struct Facts {
    pub dependencies: Vec<Dependency>,
    /// Where it was built, which its own messages may name.
    pub built_in: PathBuf,
}

/// What a compiler may read of the user's files.
#[derive(Clone, Copy, PartialEq)]
pub enum CompilerAccess {
    OwnFiles,
    /// Round test data these are granted file by file, which is slow in a large folder.
    SourceTrees,
}

/// Everything that one compilation needs.
pub struct Job<'a> {
    pub source: &'a Source,
    pub unit: Unit,
    pub mode: Mode,
    pub search: Vec<PathBuf>,
    pub standard: String,
    /// The system's, the user's, and the checks if this is a checked build.
    pub flags: Vec<String>,
    pub compiler: Option<Arc<Tool>>,
    pub runtime: Option<Arc<Tool>>,
    pub access: Access,
    pub crates: Option<Crates>,
}

impl Job<'_> {
    /// Covers how the compiler is run, but not what it is run on.
    pub fn key(&self, kind: &str) -> Key {
        let language = &self.unit.language;
        Key::new(kind)
            .with_all(self.compiler.iter().map(|tool| &tool.identity))
            .with_all(&language.compile)
            .with_all(&language.compile_env)
            .with_all(&self.flags)
            .with(&self.standard)
            .with_all(self.defines())
            .with_all(self.search.iter().map(|dir| dir.as_os_str().as_encoded_bytes()))
    }

    pub fn values(&self, root: &Path) -> Values {
        let unit = &self.unit;
        let compiled = unit.files.iter().filter(|(_, file)| file.is_compiled);
        Values::default()
            .with("source", unit.place(&unit.main, root))
            .with_list("sources", compiled.map(|(path, _)| unit.place(path, root)))
            .with("binary", root.join(BINARY))
            .with("out", root.join("out"))
            .with("deps", root.join("deps.d"))
            .with("standard", &self.standard)
            .with("class", &unit.class)
            .with_list("flags", &self.flags)
            .with_list("defines", self.defines())
    }

    fn defines(&self) -> Vec<String> {
        let is_debug = self.mode == Mode::Debug;
        let names = self.source.build_rules.defines.iter().chain(is_debug.then_some(&"LOCAL"));
        // Only the JVM takes them when it starts, and its checks are its assertions.
        let is_jvm = self.unit.language.run.iter().any(|word| word == "{defines}");
        names.map(|name| format!("-D{name}=1")).chain((is_debug && is_jvm).then(|| "-ea".into())).collect()
    }

    fn error(self, message: String) -> CompileError {
        CompileError {
            message,
            files: self.unit.user_files().map(|(_, file)| shown(&file.origin)).collect(),
            notes: self.unit.notes,
        }
    }

    pub fn fast_flags(&self) -> Vec<String> {
        let (language, text) = (&self.unit.language, self.unit.main_text());
        let is_risky =
            language.syntax == Syntax::C && UNSAFE_WHEN_STATIC.iter().any(|word| self.unit.mentions(word));
        let has_sanitizer = self.flags.iter().any(|flag| flag.contains("sanitize"));
        if self.mode != Mode::Plain || is_risky || has_sanitizer {
            return Vec::new();
        }
        let uses_testlib = self.source.is_tool && self.source.path.is_file() && text.contains("testlib.h");
        let flags = if uses_testlib { &language.testlib_flags } else { &language.fast_flags };
        let cheaper = |flag: &String| match flag.as_str() {
            _ if !self.source.build_rules.is_kept_cheap => Some(flag.clone()),
            "-static" => None,
            "-O1" => Some("-Og".into()),
            _ => Some(flag.clone()),
        };
        flags.iter().filter_map(cheaper).collect()
    }
}

impl Builder {
    pub(super) fn compile(
        &self,
        source: &Source,
        access: Access,
        mode: Mode,
        runner: &mut Runner,
    ) -> Result<Built> {
        let job = self.plan(source, access, mode, runner)?;
        if let Some(limit) = source.build_rules.max_code_bytes.filter(|limit| job.unit.code_bytes > *limit) {
            let message =
                format!("the code is {} bytes long, and this problem allows {limit}", job.unit.code_bytes);
            return Ok(Built::Failed(job.error(message)));
        }
        let mut key = job
            .key("build")
            .about(&shown(&source.path))
            .with_all(job.fast_flags())
            .with(LINKED_SERVER)
            .with(&job.unit.class)
            .with([u8::from(job.unit.is_copied)])
            .with_all(job.crates.iter().map(|crates| &crates.id));
        for (path, file) in &job.unit.files {
            key = key.with_path(path).with(&file.saved).with(&file.adapted);
        }
        let still_holds = |facts: &Facts| facts.dependencies.iter().all(Dependency::is_unchanged);
        let (entry, facts) = match self.cache.find(&key, still_holds) {
            Some(hit) => hit,
            None => match self.build_anew(&job, &key, runner)? {
                Ok(built) => built,
                Err(message) => return Ok(Built::Failed(job.error(message))),
            },
        };
        if let Some(secret) = facts
            .dependencies
            .iter()
            .filter_map(Dependency::user_file)
            .find(|file| job.access.is_secret(file))
        {
            let message = format!("the build was refused, because it reads the test data {}", shown(&secret));
            return Ok(Built::Failed(job.error(message)));
        }
        let id = key.with(serde_json::to_vec(&facts.dependencies).unwrap_or_default());
        Ok(Built::Ready(program(job, id, entry, &facts).into()))
    }

    fn plan<'a>(
        &self,
        source: &'a Source,
        access: Access,
        mode: Mode,
        runner: &mut Runner,
    ) -> Result<Job<'a>> {
        let search = search_folders(source, language_of(source, &self.settings.languages)?, &self.settings);
        let trees: Vec<PathBuf> =
            self.source_trees(source, &search).filter_map(|tree| real_path(tree).ok()).collect();
        let may_read = |real: &Path, is_code: bool| {
            let is_near = trees
                .iter()
                .filter_map(|tree| real.strip_prefix(tree).ok())
                .any(|rest| !rest.iter().any(is_litter));
            !access.is_secret(real)
                && (is_near || (is_code && real.extension().is_none_or(|extension| extension != "json")))
        };
        let unit = Unit::gather(source, &self.settings, &search, may_read)?;
        let language = unit.language.clone();
        if let Some(allowed) = &source.build_rules.languages
            && !allowed.iter().any(|name| name == language.package_name())
        {
            let error =
                Diagnostic::new(format!("this problem does not allow {}", language.name)).file(&source.path);
            return Err(error.help(format!("its `languages` are {}", allowed.join(", "))));
        }
        let dir = source.path.parent().unwrap_or(&source.path);
        let tool = |command: &[String]| {
            let name = command.first().filter(|name| !name.starts_with('{'));
            name.map(|name| {
                self.tools.find(name, dir, &language.install).map_err(|error| error.file(&source.path))
            })
            .transpose()
        };
        let (compiler, runtime) = (tool(&language.compile)?, tool(&language.run)?);
        let mut flags = [&language.system_flags[..], &language.flags].concat();
        match mode {
            Mode::Checked => flags.extend(language.check_flags.clone()),
            Mode::Debug => flags.extend([&language.check_flags[..], &language.debug_flags].concat()),
            Mode::Trial if language.syntax == Syntax::C => flags.push("-fsyntax-only".into()),
            Mode::Trial | Mode::Plain => {}
        }
        let (edition, crates) = match (language.syntax, &compiler) {
            (Syntax::Rust, Some(rustc)) => self.crates_for(&unit, &source.path, rustc, &access, runner)?,
            _ => (None, None),
        };
        let edition = edition.or_else(|| unit.needs_cpp23().then(|| "gnu++23".into()));
        let standard = source.standard.clone().or(edition).unwrap_or_else(|| language.standard.clone());
        let search = if language.syntax == Syntax::C { search } else { Vec::new() };
        Ok(Job { source, unit, mode, search, standard, flags, compiler, runtime, access, crates })
    }

    /// The folders whose files a compiler may read, test data and dot files apart.
    fn source_trees<'a>(
        &'a self,
        source: &'a Source,
        search: &'a [PathBuf],
    ) -> impl Iterator<Item = &'a Path> {
        let workspace = self.settings.has_file.then_some(self.settings.root.as_path());
        let listed = search.iter().chain(&self.settings.include).chain(&self.settings.readable);
        source.path.parent().into_iter().chain(workspace).chain(listed.map(PathBuf::as_path))
    }

    /// The inner error is the compiler's message.
    fn build_anew(
        &self,
        job: &Job<'_>,
        key: &Key,
        runner: &mut Runner,
    ) -> Result<std::result::Result<(Entry, Facts), String>> {
        let started = SystemTime::now();
        let entry = self.cache.begin()?;
        let root = entry.files();
        fs::create_dir(root.join("out")).map_err(no_room)?;
        job.unit.write_copies(&root)?;
        let mut facts = Facts { dependencies: Vec::new(), built_in: root.clone() };
        let mut is_reusable = true;
        if job.compiler.is_some() {
            let header = self.precompiled_header(job, runner)?;
            let mut readable: Vec<PathBuf> = job.crates.iter().map(Crates::dir).collect();
            let mut flags: Vec<OsString> = job.crates.iter().flat_map(Crates::flags).collect();
            if let Some((header, header_facts)) = &header {
                readable.push(header.files());
                flags.extend(["-I".into(), header.files().join("out").into()]);
                facts.dependencies.extend(header_facts.dependencies.clone());
            }
            let archive = self.class_archive(job, runner)?;
            if let Some(archive) = &archive {
                readable.push(archive.path());
                flags.extend(archive.flags());
            }
            flags.extend(include_flags(job, &root));
            let finished = self.try_compiler(job, &flags, &root, &readable, runner)?;
            if finished.outcome.exit_code() != Some(0) {
                return failure(&finished, &job.unit.renames([&root, &root]))
                    .map(Err)
                    .map_err(|error| error.file(&job.source.path));
            }
            enlarge_stack(&root.join(BINARY)).map_err(no_room)?;
            let own_files =
                |path: &PathBuf| path.starts_with(&root) || readable.iter().any(|dir| path.starts_with(dir));
            for path in listed_dependencies(&root)
                .into_iter()
                .filter(|path| !own_files(path) && !job.unit.files.contains_key(path))
            {
                is_reusable &= path.exists();
                facts.dependencies.push(Dependency::new(path));
            }
        }
        // A file saved during the build may or may not be in it, so such a build serves this run only.
        is_reusable &= !facts.dependencies.iter().any(|dependency| dependency.changed_since(started));
        is_reusable &=
            job.unit.user_files().all(|(_, file)| fs::read(&file.origin).is_ok_and(|now| now == file.saved));
        Ok(Ok((if is_reusable { self.cache.publish(key, entry, &facts) } else { entry }, facts)))
    }

    /// Gives the last of the tries.
    fn try_compiler(
        &self,
        job: &Job<'_>,
        flags: &[OsString],
        root: &Path,
        readable: &[PathBuf],
        runner: &mut Runner,
    ) -> Result<Finished> {
        let (mut attempt, mut readable) = (Attempt::first(job), readable.to_vec());
        let server = self.server_object(job, runner);
        if let Some(server) = &server {
            readable.push(server.entry.files());
            attempt.fast_flags.extend(server.flags.clone());
        }
        loop {
            let values = job
                .values(root)
                .with("standard", &attempt.standard)
                .with("source", job.unit.place(job.unit.checked(), root));
            let (mut flags, mut sources) = (flags.to_vec(), values.fill(&["{sources}".into()]));
            for supply in &attempt.supplies {
                supply.add(root, &mut flags, &mut sources)?;
            }
            flags.extend(attempt.fast_flags.iter().chain(&job.flags).map(OsString::from));
            let values = values.with_list("flags", flags).with_list("sources", sources);
            let finished = self.run_compiler(job, &values, root, &readable, attempt.reach, runner)?;
            if !attempt.amend(job, &finished) {
                let _ = fs::remove_dir_all(root.join(supplied::FOLDER));
                check_installed(&finished, &job.unit.language)
                    .and_then(|()| job.unit.check_compiler(&finished))
                    .map_err(|error| error.file(&job.source.path))?;
                return Ok(finished);
            }
        }
    }

    pub(super) fn run_compiler(
        &self,
        job: &Job<'_>,
        values: &Values,
        root: &Path,
        readable: &[PathBuf],
        reach: CompilerAccess,
        runner: &mut Runner,
    ) -> Result<Finished> {
        let language = &job.unit.language;
        let mut access = job.access.clone();
        readable.iter().for_each(|path| access.read(path));
        if reach == CompilerAccess::SourceTrees {
            self.source_trees(job.source, &job.search).for_each(|path| access.read(path));
        }
        job.unit.admit_manifests(&mut access);
        job.unit.user_files().for_each(|(_, file)| access.read(&file.origin));
        let mut values = values.clone();
        let has_own_cache =
            language.compile.iter().chain(&language.compile_env).any(|word| word.contains("{shared}"));
        let shared = has_own_cache.then(|| self.cache.shared(&language.name)).transpose()?;
        if let Some(dir) = shared.as_ref().map(Entry::files) {
            access.write(&dir);
            values = values.with("shared", dir);
        }
        let mut template = language.compile.clone();
        if !template.iter().chain(&language.run).any(|word| word == "{flags}") {
            template.insert(1, "{flags}".into());
        }
        let tools: Vec<&Tool> = job.compiler.iter().chain(&job.runtime).map(Arc::as_ref).collect();
        if template.iter().any(|word| word == "{csc}") {
            values = values.with_list("csc", dotnet::compiler(&tools[0].path, root)?);
        }
        let mut argv = values.fill(&template);
        argv[0] = tools[0].path.clone().into();
        let stated = job.source.build_rules.compiler_limits;
        let limits = Limits {
            time: stated.time.unwrap_or(LIMITS.time),
            memory: stated.memory.unwrap_or(LIMITS.memory),
            ..LIMITS
        };
        run_build_step(argv, values.fill(&language.compile_env), &tools, access, [root, root], limits, runner)
    }
}

/// Reads and removes the list that the compiler left in `root`.
pub fn listed_dependencies(root: &Path) -> Vec<PathBuf> {
    let list = root.join("deps.d");
    let paths = fs::read(&list).map(|rule| parse_make_rule(&rule)).unwrap_or_default();
    let _ = fs::remove_file(list);
    paths.into_iter().map(|path| root.join(path)).collect()
}

pub fn include_flags(job: &Job<'_>, root: &Path) -> Vec<OsString> {
    let mut flags = Vec::new();
    if job.unit.is_copied && job.unit.language.syntax == Syntax::C {
        // For an include that only the preprocessor can work out.
        flags.extend(["-iquote".into(), job.source.path.parent().unwrap_or(root).into()]);
        flags.extend(job.search.iter().flat_map(|dir| ["-I".into(), job.unit.place(dir, root).into()]));
    }
    flags.extend(job.search.iter().flat_map(|dir| ["-I".into(), dir.into()]));
    flags
}
