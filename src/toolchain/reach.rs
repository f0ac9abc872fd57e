//! Where a program's files are looked for, and which files can bear on what it does.

use std::env;
use std::path::PathBuf;

use super::includes::{Includes, included_by};
use super::language_of;
use super::manifest::{local_packages, package_of};
use crate::config::{Language, Settings, Syntax};
use crate::diagnostic::absolute;
use crate::files::files_below;
use crate::model::Source;
use crate::sys::paths::is_packaged;

/// Starts of flags that name no file, or a folder that is searched anyway.
const HARMLESS_FLAGS: &[&str] = &["-D", "-U", "-W", "-O", "-I", "-f", "-m", "-g", "-std", "-static", "-X"];

/// The folders of headers, or of a script's modules, besides the program's own.
pub fn search_folders(source: &Source, language: &Language, settings: &Settings) -> Vec<PathBuf> {
    let listed = match language.syntax {
        Syntax::C => [source.include.as_slice(), &settings.include, &language.include].concat(),
        Syntax::Python => settings.readable.clone(),
        _ => Vec::new(),
    };
    let variables = language.search_variables.iter().filter_map(env::var_os);
    let in_variables = variables.flat_map(|folders| env::split_paths(&folders).collect::<Vec<_>>());
    let in_variables = in_variables.filter(|dir| dir.is_dir() && !is_packaged(dir));
    listed.into_iter().chain(in_variables.map(|dir| absolute(&dir))).collect()
}

/// Whether the language's own commands or flags may read files that no source names.
pub fn has_unknown_reads(language: &Language) -> bool {
    let is_harmless = |flag: &String| {
        HARMLESS_FLAGS.iter().any(|start| flag.starts_with(start)) && !flag.starts_with("-Wl")
            || language.include.iter().any(|dir| dir.as_os_str() == flag.as_str())
            || !flag.contains(['/', '@'])
    };
    let is_read_as_it_is = language.syntax == Syntax::None && language.file_name.is_none();
    language.is_customised
        || (is_read_as_it_is && !language.compile.is_empty())
        || !language.flags.iter().all(is_harmless)
}

/// The source and every file or folder that its build could read, whether or not that exists.
pub fn inputs_of(source: &Source, settings: &Settings) -> Includes {
    inputs_with(source, None, settings)
}

/// `earlier` is a text that the source had before.
pub fn inputs_with(source: &Source, earlier: Option<String>, settings: &Settings) -> Includes {
    let Ok(language) = language_of(source, &settings.languages) else {
        return Includes {
            files: [source.path.clone()].into(),
            is_partial: source.command.is_some(),
            ..Includes::default()
        };
    };
    let search = search_folders(source, language, settings);
    let mut inputs = included_by(&source.path, earlier, language.syntax, &search);
    inputs.files.insert(source.path.clone());
    inputs.is_partial |= has_unknown_reads(language) || source.command.is_some();
    if source.path.is_dir() {
        for file in files_below(&source.path, |_| true).unwrap_or_default() {
            let more = included_by(&file, None, language.syntax, &search);
            inputs.is_partial |= more.is_partial;
            inputs.files.extend(more.files);
        }
    }
    if language.syntax == Syntax::Rust {
        add_crates(&mut inputs, source, language);
    }
    inputs
}

/// A binary uses its package's library, and crates given by path, without naming their files.
fn add_crates(inputs: &mut Includes, source: &Source, language: &Language) {
    let dependencies = package_of(&source.path)
        .map(|needs| needs.map_or(language.crates.clone(), |needs| needs.dependencies));
    let Ok(packages) = dependencies.and_then(|dependencies| local_packages(&dependencies)) else {
        inputs.is_partial = true;
        return;
    };
    // Whether it is in a package at all depends on these.
    for dir in source.path.ancestors().skip(1).chain(packages.iter().flat_map(|dir| dir.ancestors())) {
        inputs.files.extend(["Cargo.toml", "Cargo.lock"].map(|name| dir.join(name)));
        if dir.ends_with("src") {
            inputs.files.insert(dir.join("lib.rs"));
        }
    }
    for dir in packages {
        let library = included_by(&dir.join("src/lib.rs"), None, Syntax::Rust, &[]);
        let manifest = std::fs::read_to_string(dir.join("Cargo.toml")).unwrap_or_default();
        let has_own_rules = ["[lib", "build", "[target", "[patch"].iter().any(|key| manifest.contains(key));
        inputs.is_partial |= library.is_partial || has_own_rules || dir.join("build.rs").exists();
        inputs.files.extend(library.files.into_iter().chain([dir.join("src/lib.rs"), dir.join("build.rs")]));
    }
}
