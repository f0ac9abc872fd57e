//! Crates for Rust solutions: those of the solution's Cargo package, or those listed in `judge.toml`.
//!
//! Cargo builds them once, for an empty package with the same dependencies. The solution itself is then
//! compiled by `rustc` like any single file.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::PoisonError;

use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::Builder;
use super::manifest::{Needs, library_files, local_packages, package_of};
use super::step::{LIMITS, run_build_step};
use super::tools::Tool;
use super::unit::Unit;
use crate::cache::{Entry, Key, digest_file, no_room};

use crate::diagnostic::{Diagnostic, Result, file_name};
use crate::exec::{Access, Runner, log_start, variable};
use crate::files::files_below;
use crate::model::{Excerpt, Limits, text};

const EMPTY_PACKAGE: &str = "judge_crates";

pub struct Crates {
    pub id: String,
    entry: Entry,
    externs: Externs,
}

/// Each crate's name in the code, and its file.
#[derive(Serialize, Deserialize)]
struct Externs(Vec<(String, String)>);

impl Crates {
    pub fn dir(&self) -> PathBuf {
        self.entry.files()
    }

    pub fn flags(&self) -> Vec<OsString> {
        let with_path =
            |start: String, path: PathBuf| [OsString::from(start), path.into()].into_iter().collect();
        let externs = self
            .externs
            .0
            .iter()
            .map(|(name, file)| with_path(format!("--extern={name}="), self.dir().join(file)));
        externs.chain([with_path("-Ldependency=".into(), self.dir())]).collect()
    }
}

impl Builder {
    /// The package's edition if the source is in one, and the crates if it needs any.
    pub(super) fn crates_for(
        &self,
        unit: &Unit,
        source: &Path,
        rustc: &Tool,
        access: &Access,
        runner: &mut Runner,
    ) -> Result<(Option<String>, Option<Crates>)> {
        let needs = package_of(source)?
            .unwrap_or_else(|| Needs { dependencies: unit.language.crates.clone(), ..Needs::default() });
        // A solution that names no crate should not wait for one, or fail because one cannot be fetched.
        let is_named = |name: &String| {
            unit.files
                .values()
                .any(|file| memchr::memmem::find(&file.adapted, name.replace('-', "_").as_bytes()).is_some())
        };
        if needs.dependencies.is_empty()
            || (needs.edition.is_none() && !needs.dependencies.keys().any(is_named))
        {
            return Ok((needs.edition, None));
        }
        let manifest = format!(
            "[package]\nname = \"{EMPTY_PACKAGE}\"\nedition = \"2021\"\n\n[lib]\npath = \"lib.rs\"\n\n[workspace]\n\n{}",
            Table::from_iter([("dependencies".to_owned(), Value::Table(needs.dependencies.clone()))])
        );
        let local = local_packages(&needs.dependencies)?;
        let mut key = Key::new("crates").with(&rustc.identity).with(&manifest);
        for file in local.iter().flat_map(|dir| library_files(dir)).chain(needs.lock_file.clone()) {
            key = key.with_path(&file).with(digest_file(&file).unwrap_or_default());
        }
        let _only_builder = self.building_crates.lock().unwrap_or_else(PoisonError::into_inner);
        let (entry, externs) = match self.cache.find(&key, |_: &Externs| true) {
            Some(hit) => hit,
            None => {
                let cargo =
                    self.tools.find("cargo", source.parent().unwrap_or(source), &unit.language.install)?;
                let mut access = access.clone();
                local.iter().for_each(|dir| access.read(dir));
                // A member reads what it inherits from its workspace.
                local
                    .iter()
                    .flat_map(|dir| dir.ancestors())
                    .for_each(|dir| access.read(&dir.join("Cargo.toml")));
                let (entry, externs) = self
                    .build_crates(&manifest, needs.lock_file.as_deref(), [&cargo, rustc], access, runner)
                    .map_err(|error| error.file(source))?;
                (self.cache.publish(&key, entry, &externs), externs)
            }
        };
        let id = key.with_all(externs.0.iter().map(|(_, file)| file)).name();
        Ok((needs.edition, Some(Crates { id, entry, externs })))
    }

    /// Fetches outside containment, which runs none of the crates' code, and then builds offline inside it.
    fn build_crates(
        &self,
        manifest: &str,
        lock_file: Option<&Path>,
        tools: [&Tool; 2],
        access: Access,
        runner: &mut Runner,
    ) -> Result<(Entry, Externs)> {
        let [cargo, rustc] = tools;
        let (work, entry) = (self.cache.begin()?, self.cache.begin()?);
        let dir = work.files();
        fs::write(dir.join("Cargo.toml"), manifest)
            .and_then(|()| fs::write(dir.join("lib.rs"), ""))
            .map_err(no_room)?;
        if let Some(lock) = lock_file.and_then(|file| fs::read(file).ok()) {
            fs::write(dir.join("Cargo.lock"), lock).map_err(no_room)?;
        }
        let fetch = |extra: &[&str]| {
            log_start([&*cargo.path.to_string_lossy(), "vendor"].iter().chain(extra));
            Command::new(&cargo.path)
                .arg("vendor")
                .args(extra)
                .env("RUSTC", &rustc.path)
                .current_dir(&dir)
                .stdin(Stdio::null())
                .output()
        };
        let respect = "--respect-source-config";
        let fetched = fetch(&[respect, "--offline"])
            .ok()
            .filter(|output| output.status.success())
            .map_or_else(|| fetch(&[respect]), Ok)?;
        let tail = |stderr: &[u8]| {
            let lines = stderr
                .split_inclusive(|byte| *byte == b'\n')
                .filter(|line| !line.trim_ascii_start().starts_with(b"Running"));
            let text = lines.collect::<Vec<_>>().concat();
            Excerpt::tail(&text, text.len() as u64, 20).text
        };
        if !fetched.status.success() {
            return Err(Diagnostic::new(format!(
                "its crates could not be fetched:\n{}",
                tail(&fetched.stderr)
            )));
        }
        // Cargo reads settings from every folder above its own, so it runs from the root.
        fs::create_dir(dir.join(".cargo"))
            .and_then(|()| fs::write(dir.join(".cargo/config.toml"), &fetched.stdout))
            .map_err(no_room)?;
        let mut argv: Vec<OsString> = vec![cargo.path.clone().into()];
        argv.extend(
            ["build", "--release", "--offline", "--verbose", "--jobs=4", "--manifest-path"].map(Into::into),
        );
        argv.extend([
            dir.join("Cargo.toml").into(),
            "--config".into(),
            dir.join(".cargo/config.toml").into(),
        ]);
        let env = vec![variable("RUSTC", &rustc.path)];
        // Cargo runs many compilers, each of which may need the time of one.
        let limits = Limits { time: LIMITS.time * 20, memory: LIMITS.memory * 4, ..LIMITS };
        let finished = run_build_step(
            argv,
            env,
            &tools,
            access,
            [dir.ancestors().last().unwrap_or(&dir), &dir],
            limits,
            runner,
        )?;
        let log = finished.stderr.tail(1 << 20);
        if finished.outcome.exit_code() != Some(0) {
            return Err(Diagnostic::new(format!("its crates could not be built:\n{}", tail(&log))));
        }
        for file in files_below(&dir.join("target"), |_| true)? {
            if file
                .extension()
                .is_some_and(|extension| ["rlib", "so", "dylib", "dll"].iter().any(|kept| extension == *kept))
            {
                fs::copy(&file, entry.files().join(file_name(&file))).map_err(no_room)?;
            }
        }
        Ok((entry, parse_externs(&String::from_utf8_lossy(&log))?))
    }
}

/// The `--extern` flags that Cargo gave the empty package, which settle renames and duplicate versions.
fn parse_externs(log: &str) -> Result<Externs> {
    let line = log.lines().find(|line| line.contains(&format!("--crate-name {EMPTY_PACKAGE}")));
    let line = line.ok_or_else(|| Diagnostic::fault("Cargo did not say which crates it built"))?;
    let words = text::words(line.trim_end().trim_end_matches('`')).unwrap_or_default();
    let values =
        words.windows(2).filter(|pair| pair[0] == "--extern").filter_map(|pair| pair[1].split_once('='));
    Ok(Externs(
        values
            .map(|(name, path)| (name.to_owned(), file_name(Path::new(path)).replace(".rmeta", ".rlib")))
            .collect(),
    ))
}
