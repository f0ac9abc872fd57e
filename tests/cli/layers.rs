//! The source tree is what docs/architecture.md says it is.

use std::fs;
use std::path::{Path, PathBuf};

use crate::workspace::REPOSITORY;

fn page() -> String {
    fs::read_to_string(Path::new(REPOSITORY).join("docs/architecture.md")).unwrap()
}

/// The first column of the page's first table.
fn layers() -> Vec<String> {
    let page = page();
    let rows = page.lines().skip_while(|line| !line.starts_with("| `")).take_while(|line| !line.is_empty());
    rows.map(|row| row.split('`').nth(1).unwrap().to_owned()).collect()
}

fn sources(module: &str) -> Vec<(PathBuf, String)> {
    walkdir::WalkDir::new(Path::new(REPOSITORY).join("src").join(module))
        .into_iter()
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "rs"))
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

#[test]
fn a_module_uses_only_those_above_it() {
    let layers = layers();
    let root = fs::read_to_string(Path::new(REPOSITORY).join("src/lib.rs")).unwrap();
    let modules: Vec<&str> =
        root.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    let mut listed = layers.clone();
    listed.sort();
    assert_eq!(listed, modules);
    for (place, layer) in layers.iter().enumerate() {
        for (path, source) in sources(layer) {
            for below in &layers[place + 1..] {
                let uses = [format!("crate::{below}::"), format!("crate::{below};")];
                assert!(!uses.iter().any(|path| source.contains(path)), "{path:?} uses {below}");
            }
        }
    }
}

#[test]
fn only_sys_knows_the_system() {
    for layer in layers().iter().filter(|layer| *layer != "sys") {
        for (path, source) in sources(layer) {
            for name in [
                "os::unix",
                "os::fd",
                "os::windows",
                "libc::",
                "rustix::",
                "windows_sys",
                "signal_hook",
                "cfg(windows",
                "cfg(unix",
                "cfg(target",
                "\"/proc",
            ] {
                assert!(!source.contains(name), "{path:?} names {name}");
            }
            let may_name_one = path.ends_with("model/system.rs");
            assert!(may_name_one || !source.contains("target_os"), "{path:?} names a system");
        }
    }
}

#[test]
fn every_file_that_the_page_names_is_there() {
    let page = page();
    let paths: Vec<&str> =
        page.split('`').skip(1).step_by(2).filter(|word| word.contains('/') && !word.contains(' ')).collect();
    assert!(paths.len() > 20, "{paths:?}");
    for path in paths {
        let is_there = ["", "src"].iter().any(|top| Path::new(REPOSITORY).join(top).join(path).exists());
        assert!(is_there, "{path}");
    }
}
