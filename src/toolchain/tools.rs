//! Finds the real compiler or runtime behind a command name, without starting it.

use std::collections::HashMap;
use std::env;
use std::ffi::OsString;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};

use super::dependencies::stamp;
use crate::cache::{Cache, Key, digest_file};
use crate::diagnostic::{Diagnostic, Result, absolute, file_name};
use crate::exec::{Access, log_start, variable};
use crate::sys::{self, paths::PROGRAM_FOLDERS};

/// Files, in a project or in the home folder, that tell a version manager which version to use.
#[rustfmt::skip]
const VERSION_FILES: &[&str] = &[
    "rust-toolchain", "rust-toolchain.toml", ".python-version", ".node-version", ".java-version", ".go-version",
    ".tool-versions", "mise.toml", ".mise.toml", ".pyenv/version", ".nodenv/version", ".jenv/version", ".goenv/version",
    ".config/mise/config.toml",
];

/// Starts of the environment variables that do the same.
const VERSION_VARIABLES: &[&str] =
    &["RUSTUP_", "PYENV_", "NODENV_", "JENV_", "GOENV_", "ASDF_", "MISE_", "VOLTA_"];

#[derive(Debug)]
pub struct Tool {
    pub path: PathBuf,
    /// Changes when the tool does.
    pub identity: String,
    roots: Vec<PathBuf>,
    search_path: Vec<PathBuf>,
    env: Vec<OsString>,
}

impl Tool {
    /// Lets the tools read their own installations, and gives the environment that they need.
    pub fn admit(tools: &[&Self], access: &mut Access) -> Vec<OsString> {
        tools.iter().flat_map(|tool| &tool.roots).for_each(|root| access.read(root));
        let dirs = tools.iter().flat_map(|tool| &tool.search_path).map(PathBuf::as_path);
        let system = PROGRAM_FOLDERS.map(Path::new);
        // A folder with the separator in its name cannot be listed.
        let search_path = env::join_paths(dirs.chain(system)).or_else(|_| env::join_paths(system));
        let search_path = variable("PATH", search_path.unwrap_or_default());
        tools.iter().flat_map(|tool| tool.env.clone()).chain([search_path]).collect()
    }

    /// Lets a program load the shared libraries of the compiler that built it, if that is not the system's.
    pub fn admit_libraries(&self, access: &mut Access) -> Option<OsString> {
        let roots = self.roots.iter().filter(|root| root.is_dir());
        let dirs: Vec<PathBuf> =
            roots.flat_map(|root| ["lib64", "lib"].map(|name| root.join(name))).collect();
        dirs.iter().for_each(|dir| access.read(dir));
        let with_runtime: Vec<&PathBuf> =
            dirs.iter().filter(|dir| dir.join("libgcc_s.so.1").exists()).collect();
        let list = env::join_paths(with_runtime).ok().filter(|list| !list.is_empty())?;
        Some(variable("LD_LIBRARY_PATH", list))
    }
}

pub struct Tools {
    cache: Arc<Cache>,
    home: Option<PathBuf>,
    found: Mutex<HashMap<(String, PathBuf), Arc<Tool>>>,
}

impl Tools {
    pub fn new(cache: Arc<Cache>, home: Option<PathBuf>) -> Self {
        Self { cache, home, found: Mutex::default() }
    }

    /// The tool that `name` means in `dir`. `install` says how to get it.
    pub fn find(&self, name: &str, dir: &Path, install: &str) -> Result<Arc<Tool>> {
        let mut found = self.found.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (name.to_owned(), dir.to_owned());
        if let Some(tool) = found.get(&key) {
            return Ok(tool.clone());
        }
        let mut candidates = on_path(name).filter_map(|path| self.resolve_shim(path, dir));
        let Some(path) = candidates.next() else {
            let help = if install.is_empty() { "install it, or put its folder on PATH" } else { install };
            return Err(Diagnostic::new(format!("`{name}` was not found")).help(help));
        };
        let tool = Arc::new(self.describe(name, path, dir));
        found.insert(key, tool.clone());
        Ok(tool)
    }

    fn describe(&self, name: &str, path: PathBuf, dir: &Path) -> Tool {
        let real = path.canonicalize().unwrap_or_else(|_| path.clone());
        // A virtualenv works only by its own path, and names the installation that it was made from.
        let environment =
            path.ancestors().nth(2).and_then(|root| fs::read_to_string(root.join("pyvenv.cfg")).ok());
        let base = environment.and_then(|text| {
            Some(Path::new(text.lines().find_map(|line| line.strip_prefix("home = "))?).join(name))
        });
        let mut roots = vec![real.clone()];
        for program in [&path, &real].into_iter().chain(&base) {
            roots.extend(
                program
                    .parent()
                    .filter(|bin| bin.ends_with("bin"))
                    .and_then(Path::parent)
                    .map(Path::to_owned),
            );
        }
        let is_personal = |root: &Path| {
            self.home.as_ref().is_some_and(|home| home.starts_with(root) || home.join(".local") == root)
        };
        roots.retain(|root| !is_personal(root) && !dir.starts_with(root) && root != Path::new("/usr"));
        let mut identity = Key::new("tool").with_path(&real).with(stamp(&real).unwrap_or_default());
        let mut search_path = Vec::from_iter(path.parent().map(Path::to_owned));
        // Conda's launch scripts count on their environment being active.
        let conda = path.ancestors().nth(2).filter(|root| root.join("conda-meta").is_dir());
        let mut variables = Vec::from_iter(conda.map(|root| variable("CONDA_PREFIX", root)));
        if is_script(&real) && !name.contains('/') {
            // A wrapper may start any tool of that name, through a version manager too.
            identity = identity.with(digest_file(&real).unwrap_or_default());
            for other in on_path(name).filter(|other| *other != path) {
                roots.extend(other.canonicalize());
                if let Some(wrapped) = self.resolve_shim(other, dir).filter(|wrapped| !is_script(wrapped)) {
                    let wrapped = self.describe(name, wrapped, dir);
                    identity = identity.with(wrapped.identity);
                    roots.extend(wrapped.roots);
                    search_path.extend(wrapped.search_path);
                }
            }
            if ["rustc", "cargo"].contains(&name)
                && let Some(rustup) = self.rustup_home()
            {
                variables.push(variable("RUSTUP_HOME", &rustup));
                roots.push(rustup);
            }
        }
        Tool { path, identity: identity.name(), roots, search_path, env: variables }
    }

    fn rustup_home(&self) -> Option<PathBuf> {
        env::var_os("RUSTUP_HOME").map(PathBuf::from).or_else(|| Some(self.home.as_ref()?.join(".rustup")))
    }

    /// Asks a version manager which program its shim would start, so that the shim's own start-up is not
    /// charged to every run. The answer is kept until something that could change it does.
    fn resolve_shim(&self, path: PathBuf, dir: &Path) -> Option<PathBuf> {
        let Some(manager) = manager_of(&path) else { return Some(path) };
        let mut variables: Vec<_> = env::vars_os()
            .filter(|(name, _)| {
                name == "PATH"
                    || VERSION_VARIABLES.iter().any(|start| name.to_string_lossy().starts_with(start))
            })
            .map(|(name, value)| format!("{name:?}={value:?}"))
            .collect();
        variables.sort();
        let mut key = Key::new("shim").about(&file_name(&path)).with_path(&path).with_all(variables);
        let files = dir
            .ancestors()
            .chain(self.home.as_deref())
            .flat_map(|dir| VERSION_FILES.iter().map(|name| dir.join(name)));
        let manager_root = path.ancestors().nth(2).map(|root| root.join("version"));
        for file in files.chain(manager_root).chain(self.rustup_home().map(|home| home.join("settings.toml")))
        {
            if let Ok(text) = fs::read_to_string(&file) {
                let has_overrides =
                    text.split_once("[overrides]").is_some_and(|(_, rest)| rest.contains('='));
                key = key.with_path(&file).with(text).with_path(if has_overrides {
                    dir
                } else {
                    Path::new("")
                });
            }
        }
        if let Some((_, real)) = self.cache.find(&key, |real: &PathBuf| real.is_file()) {
            return Some(real);
        }
        log_start([manager.as_os_str(), "which".as_ref(), path.file_name()?]);
        let mut question = Command::new(manager);
        let answer = question
            .arg("which")
            .arg(path.file_name()?)
            .current_dir(dir)
            .stdin(Stdio::null())
            .output()
            .ok()?;
        let real = PathBuf::from(String::from_utf8(answer.stdout).ok()?.trim_end());
        if !answer.status.success() || !real.is_file() {
            return None;
        }
        if let Ok(entry) = self.cache.begin() {
            self.cache.publish(&key, entry, &real);
        }
        Some(real)
    }
}

fn on_path(name: &str) -> impl Iterator<Item = PathBuf> {
    let dirs: Vec<PathBuf> = if name.contains('/') {
        vec![PathBuf::new()]
    } else {
        env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect()
    };
    dirs.into_iter().map(move |dir| absolute(&dir.join(name))).filter(|path| sys::files::is_executable(path))
}

fn is_script(path: &Path) -> bool {
    let mut start = [0; 2];
    fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"#!"
}

/// The version manager that this program is a shim of.
fn manager_of(path: &Path) -> Option<PathBuf> {
    let dir = path.parent()?;
    let real = path.canonicalize().ok()?;
    let inode = |path: &Path| path.metadata().ok().map(|metadata| sys::files::identity(&metadata));
    if dir.ends_with("shims") {
        let root = dir.parent()?;
        let name = file_name(root).trim_start_matches('.').to_owned();
        let manager = root.join("bin").join(&name);
        return if manager.is_file() { Some(manager) } else { on_path(&name).next() };
    }
    if real.ends_with("volta-shim") {
        return on_path("volta").next();
    }
    [dir.join("rustup"), real.with_file_name("rustup")]
        .into_iter()
        .find(|rustup| inode(rustup) == inode(path))
}
