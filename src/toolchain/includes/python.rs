//! The modules of a Python file.

use std::path::{Path, PathBuf};

use super::Includes;
use crate::config::Syntax;
use crate::files::read_text;
use crate::toolchain::MAX_SOURCE_BYTES;
use crate::toolchain::adapt::lines_with_long_strings;

/// These are built into the interpreter, and no file can stand in for them.
const BUILT_IN: &[&str] = &["sys", "time", "itertools"];

/// Standard modules that solutions import, and whose names a problem can have too.
#[rustfmt::skip]
const STANDARD: &[&str] = &[
    "array", "bisect", "calendar", "cmath", "code", "collections", "copy", "datetime", "decimal", "enum", "fractions",
    "functools", "heapq", "io", "json", "math", "numbers", "operator", "os", "queue", "random", "re", "statistics",
    "string", "struct", "threading", "token", "types", "typing",
];

const READS_INPUT: &[&str] = &["input(", "stdin", "open(0"];
const UNFOLLOWED: &[&str] = &["importlib", "__import__", "sys.path", "runpy", "__file__"];

/// `root` is the script's folder. A module is also looked for in each of `libraries`, by a name that starts in
/// that folder or a little above it: `m` or `lib.m`.
pub fn modules(text: &str, dir: &Path, root: &Path, libraries: &[PathBuf]) -> Includes {
    let lines = lines_with_long_strings(text, Syntax::Python).filter(|(_, is_in_string)| !is_in_string);
    let text = lines.map(|(line, _)| line).collect::<String>().replace("\\\n", " ").replace('\t', " ");
    let mut named =
        Includes { is_partial: UNFOLLOWED.iter().any(|form| text.contains(form)), ..Includes::default() };
    for module in imports(&text) {
        let name = module.trim_start_matches('.');
        let first = name.split('.').next().unwrap_or(name);
        let is_standard = STANDARD.contains(&first);
        if let Some(above) = (module.len() - name.len()).checked_sub(1) {
            named.files.extend(files_of(name, dir.ancestors().nth(above).unwrap_or(dir)));
        } else if is_standard && is_solution(&root.join(format!("{first}.py"))) {
            named.is_shadowed = true;
            named.passed_over.extend(files_of(name, root));
        } else if !BUILT_IN.contains(&first) {
            named.files.extend(files_of(name, root));
            for library in libraries.iter().take(if is_standard { 0 } else { usize::MAX }) {
                add_from_library(&mut named, name, library);
            }
        }
    }
    named
}

fn add_from_library(named: &mut Includes, name: &str, library: &Path) {
    for start in library.ancestors().take(4) {
        let files = files_of(name, start);
        if files.iter().any(|file| file.starts_with(library) && file.is_file()) {
            named.import_roots.insert(start.to_owned());
            named.files.extend(files);
        } else {
            named.passed_over.extend(files);
        }
    }
}

fn is_solution(file: &Path) -> bool {
    read_text(file, MAX_SOURCE_BYTES).is_ok_and(|text| READS_INPUT.iter().any(|sign| text.contains(sign)))
}

fn files_of(name: &str, start: &Path) -> Vec<PathBuf> {
    let (mut folder, mut files) = (start.to_owned(), Vec::new());
    for part in name.split('.').filter(|part| !part.is_empty() && !part.contains('/')) {
        folder.push(part);
        files.extend([folder.with_extension("py"), folder.join("__init__.py")]);
    }
    files
}

/// The dotted name of each thing that is imported.
fn imports(text: &str) -> Vec<String> {
    let mut modules = Vec::new();
    for after in super::after_word(text, "import") {
        let start = text[..text.len() - after.len()].trim_end().len() - "import".len();
        let before = text[..start].rsplit(['\n', ';', ':']).next().unwrap_or("").trim();
        let list = if after.starts_with('(') {
            after.split(')').next()
        } else {
            after.split(['\n', ';', '#']).next()
        };
        let names = list.unwrap_or("").split(',');
        let names = names.filter_map(|item| item.split(['(', ')', ' ', '\n']).find(|word| !word.is_empty()));
        if before.is_empty() {
            modules.extend(names.map(str::to_owned));
        } else if let Some(package) = before.strip_prefix("from").map(str::trim) {
            let separator = if package.ends_with('.') { "" } else { "." };
            modules.extend(names.map(|name| format!("{package}{separator}{name}")));
        }
    }
    modules
}
