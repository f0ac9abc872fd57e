//! The problems that are built into the binary.

use std::fs;
use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry, include_dir};

use crate::cache::{Cache, Entry, Key, no_room};
use crate::config::{Settings, TomlFile};
use crate::diagnostic::{Result, file_name};
use crate::model::{Problem, TestFolder};

static PROBLEMS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/problems");
static SOLUTIONS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/solutions");

/// Each problem's id and aliases.
pub fn names() -> impl Iterator<Item = (String, Vec<String>)> {
    PROBLEMS.dirs().map(|dir| {
        let settings =
            PROBLEMS.get_file(dir.path().join("problem.toml")).and_then(|file| file.contents_utf8());
        (file_name(dir.path()), super::native::aliases(&TomlFile::new(dir.path(), settings.unwrap_or(""))))
    })
}

/// The problem's files last as long as the entry is held.
pub fn read(id: &str, settings: &Settings, cache: &Cache) -> Result<(Problem, Entry)> {
    let entry = unpack(id, cache)?;
    let test_folder =
        TestFolder::ReadOnly("it is built in; `judge init` writes a copy that you can edit".into());
    Ok((Problem { test_folder, ..super::native::read(&entry.files().join(id), &settings.languages)? }, entry))
}

/// Writes the problem to `ID/` in a cache entry, where it reads like any other.
fn unpack(id: &str, cache: &Cache) -> Result<Entry> {
    let files: Vec<_> = files(&PROBLEMS).into_iter().filter(|(path, _)| path.starts_with(id)).collect();
    let key = files
        .iter()
        .fold(Key::new("built-in").about(id), |key, (path, contents)| key.with_path(path).with(contents));
    cache.get_or_make(&key, |root| {
        files.iter().try_for_each(|(path, contents)| {
            let path = root.join(path);
            fs::create_dir_all(path.parent().unwrap_or(root))
                .and_then(|()| fs::write(&path, contents))
                .map_err(no_room)
        })
    })
}

/// The problems and example solutions of a new workspace, by their paths in it.
pub fn starter_files() -> Vec<(PathBuf, &'static [u8])> {
    let below = |name: &'static str, dir| {
        files(dir).into_iter().map(move |(path, contents)| (Path::new(name).join(path), contents))
    };
    below("problems", &PROBLEMS).chain(below("solutions", &SOLUTIONS)).collect()
}

fn files(dir: &'static Dir<'static>) -> Vec<(&'static Path, &'static [u8])> {
    let each = dir.entries().iter().map(|entry| match entry {
        DirEntry::Dir(inner) => files(inner),
        DirEntry::File(file) => vec![(file.path(), file.contents())],
    });
    each.flatten().collect()
}
