//! Reads what a solution's Cargo package says: its edition, its dependencies and their files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::config::TomlFile;
use crate::diagnostic::{Result, absolute};
use crate::files::readable_below;

/// What a solution needs from Cargo.
#[derive(Default)]
pub struct Needs {
    pub edition: Option<String>,
    pub dependencies: Table,
    pub lock_file: Option<PathBuf>,
}

fn read_manifest(dir: &Path) -> Result<Table> {
    TomlFile::read(&dir.join("Cargo.toml"))?.parse()
}

/// The package that this source is a binary of.
pub fn package_of(source: &Path) -> Result<Option<Needs>> {
    let Some(dir) = source.ancestors().skip(1).find(|dir| dir.join("Cargo.toml").is_file()) else {
        return Ok(None);
    };
    let relative = source.strip_prefix(dir).unwrap_or(source);
    let is_usual = relative == Path::new("src/main.rs") || relative.starts_with("src/bin");
    let manifest = match read_manifest(dir) {
        Err(_) if !is_usual => return Ok(None),
        manifest => manifest?,
    };
    let binaries = manifest.get("bin").and_then(Value::as_array).into_iter().flatten();
    let is_listed = binaries
        .filter_map(|binary| binary.get("path")?.as_str())
        .any(|path| absolute(&dir.join(path)) == source);
    if !is_usual && !is_listed {
        return Ok(None);
    }
    let Some(package) = manifest.get("package") else { return Ok(None) };
    let edition = match package.get("edition") {
        Some(Value::Table(_)) => {
            workspace_of(dir).and_then(|(_, workspace)| workspace.get("package")?.get("edition").cloned())
        }
        other => other.cloned(),
    };
    let mut dependencies = dependencies_of(dir, &manifest);
    let has_library = manifest.contains_key("lib") || dir.join("src/lib.rs").is_file();
    if has_library && let Some(name) = package.get("name").and_then(Value::as_str) {
        dependencies.insert(
            name.into(),
            Table::from_iter([("path".to_owned(), dir.to_string_lossy().as_ref().into())]).into(),
        );
    }
    Ok(Some(Needs {
        edition: Some(edition.as_ref().and_then(Value::as_str).unwrap_or("2015").to_owned()),
        dependencies,
        lock_file: dir.ancestors().map(|dir| dir.join("Cargo.lock")).find(|file| file.is_file()),
    }))
}

fn workspace_of(dir: &Path) -> Option<(&Path, Value)> {
    dir.ancestors().find_map(|dir| Some((dir, read_manifest(dir).ok()?.remove("workspace")?)))
}

/// With absolute paths, and with what is inherited from the workspace filled in.
fn dependencies_of(dir: &Path, manifest: &Table) -> Table {
    let mut dependencies =
        manifest.get("dependencies").and_then(Value::as_table).cloned().unwrap_or_default();
    for (name, dependency) in dependencies.iter_mut() {
        let Some(own) = dependency.as_table_mut() else { continue };
        let mut base = dir;
        if own.remove("workspace").is_some()
            && let Some((root, workspace)) = workspace_of(dir)
        {
            base = root;
            let inherited = match workspace.get("dependencies").and_then(|all| all.get(name)).cloned() {
                Some(Value::Table(table)) => table,
                version => version.map(|version| ("version".to_owned(), version)).into_iter().collect(),
            };
            for (key, value) in inherited {
                match (own.get_mut(&key), value) {
                    (Some(Value::Array(features)), Value::Array(more)) => features.extend(more),
                    (_, value) => drop(own.insert(key, value)),
                }
            }
        }
        if let Some(Value::String(path)) = own.get_mut("path") {
            *path = absolute(&base.join(&path)).to_string_lossy().into_owned();
        }
    }
    dependencies
}

/// The folders of all dependencies given by path, and of theirs.
pub fn local_packages(dependencies: &Table) -> Result<BTreeSet<PathBuf>> {
    let paths = |table: &Table| -> Vec<PathBuf> {
        table.values().filter_map(|value| Some(value.get("path")?.as_str()?.into())).collect()
    };
    let (mut found, mut pending) = (BTreeSet::new(), paths(dependencies));
    while let Some(dir) = pending.pop() {
        if found.insert(dir.clone()) {
            pending.extend(paths(&dependencies_of(&dir, &read_manifest(&dir)?)));
        }
    }
    Ok(found)
}

/// What a package's library may be built from: not its binaries, which change with every edit.
pub fn library_files(dir: &Path) -> Vec<PathBuf> {
    let is_entered = |folder: &Path| {
        !["target", "src/bin", "tests", "testcases"].iter().any(|skipped| folder == dir.join(skipped))
    };
    let (mut files, _unreadable) = readable_below(dir, is_entered);
    files.retain(|file| *file != dir.join("src/main.rs"));
    files.retain(|file| {
        file.starts_with(dir.join("src"))
            || file.extension().is_some_and(|extension| extension == "rs" || extension == "toml")
    });
    files
}
