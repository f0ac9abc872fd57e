//! Reads a source file for the other files that it names.
//!
//! This errs towards too many, and needs no compiler. It decides which files to adapt, which are not
//! solutions, and what a change affects. The cache also checks the compiler's own list.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::adapt::lines_with_long_strings;
use super::{MAX_SOURCE_BYTES, java, language_of};
use crate::config::{Settings, Syntax};
use crate::diagnostic::{absolute, file_stem};
use crate::files::read_text;
use crate::model::Source;

const MAX_FILES: usize = 2000;

/// The source and every file that it could include, whether or not that exists.
pub fn inputs_of(source: &Source, settings: &Settings) -> BTreeSet<PathBuf> {
    let language = language_of(source, &settings.languages).ok();
    let syntax = language.map(|language| language.syntax).unwrap_or_default();
    let mut roots = vec![source.path.clone()];
    // A Cargo package's binaries use its library without naming its file.
    let package = source.path.ancestors().find(|dir| {
        syntax == Syntax::Rust && dir.ends_with("src") && dir.with_file_name("Cargo.toml").is_file()
    });
    roots.extend(package.map(|src| src.join("lib.rs")));
    let flags = language.iter().flat_map(|language| &language.flags);
    let in_flags =
        flags.map(|flag| PathBuf::from(flag.trim_start_matches("-I"))).filter(|dir| dir.is_absolute());
    let search: Vec<PathBuf> =
        source.include.iter().chain(&settings.include).cloned().chain(in_flags).collect();
    let included: Vec<PathBuf> =
        roots.iter().flat_map(|root| included_files(root, syntax, &search)).collect();
    roots.into_iter().chain(included).chain(package.map(|src| src.with_file_name("Cargo.toml"))).collect()
}

/// Every path that `main` or a file it includes could mean, whether or not it exists.
pub fn included_files(main: &Path, syntax: Syntax, search: &[PathBuf]) -> BTreeSet<PathBuf> {
    let mut found = BTreeSet::new();
    let mut pending = vec![main.to_owned()];
    while syntax != Syntax::None
        && found.len() < MAX_FILES
        && let Some(file) = pending.pop()
    {
        let (Ok(text), Some(dir)) = (read_text(&file, MAX_SOURCE_BYTES), file.parent()) else { continue };
        let named = match syntax {
            Syntax::C => c_headers(&without_comments(&text), dir, search),
            Syntax::Rust => rust_modules(&without_comments(&text), dir, &file_stem(&file)),
            Syntax::Python => python_modules(&text, dir, main.parent().unwrap_or(dir)),
            Syntax::JavaScript => javascript_modules(&without_comments(&text), dir),
            Syntax::Java => java::helper_files(&text, dir),
            Syntax::None => Vec::new(),
        };
        for path in named.iter().map(|path| absolute(path)).filter(|path| path != main) {
            if found.insert(path.clone()) {
                pending.push(path);
            }
        }
    }
    found
}

/// An include that is commented out must not make another solution pass for a header.
pub fn without_comments(mut text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    while let Some(start) = text.find(['/', '"', '\'', '`']) {
        let (before, rest) = text.split_at(start);

        // In a regular expression, a slash follows a backslash or a bracket.
        let may_start = !before.ends_with(['\\', '[', '^']);
        let (length, is_comment) = match rest.as_bytes() {
            [b'/', b'/', ..] if may_start => (rest.find('\n').unwrap_or(rest.len()), true),
            [b'/', b'*', ..] if may_start => match rest[2..].find("*/") {
                Some(end) => (end + 4, true),
                None => break,
            },
            [b'/', ..] => (1, false),
            _ => (rest[1..].find([char::from(rest.as_bytes()[0]), '\n']).map_or(1, |end| end + 2), false),
        };
        kept.extend([before, if is_comment { " " } else { &rest[..length] }]);
        text = &rest[length..];
    }
    kept + text
}

fn between(text: &str, open: char, close: char) -> Option<&str> {
    Some(text.split_once(open)?.1.split_once(close)?.0)
}

/// What follows `#include` on each line that has one.
pub fn c_directives(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| {
        Some(line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?.trim_start())
    })
}

fn c_headers(text: &str, dir: &Path, search: &[PathBuf]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for directive in c_directives(text) {
        let quoted = if directive.starts_with('"') { between(directive, '"', '"') } else { None };
        let Some(name) = quoted.or_else(|| between(directive, '<', '>')) else { continue };
        for folder in quoted.map(|_| dir).into_iter().chain(search.iter().map(PathBuf::as_path)) {
            paths.push(folder.join(name));
            if folder.join(name).is_file() {
                break;
            }
        }
    }
    paths
}

fn rust_modules(text: &str, dir: &Path, stem: &str) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for line in text.lines() {
        for marker in ["#[path", "include!", "include_str!", "include_bytes!"] {
            paths.extend(
                line.split(marker)
                    .skip(1)
                    .filter_map(|rest| between(rest, '"', '"'))
                    .map(|name| dir.join(name)),
            );
        }
        for statement in line.split_inclusive(';').filter_map(|statement| statement.strip_suffix(';')) {
            if let [.., keyword, name] = statement.split_whitespace().collect::<Vec<_>>()[..]
                && (keyword == "mod" || keyword.ends_with("]mod"))
            {
                for folder in [dir.to_owned(), dir.join(stem)] {
                    paths.extend([folder.join(format!("{name}.rs")), folder.join(name).join("mod.rs")]);
                }
            }
        }
    }
    paths
}

fn python_modules(text: &str, dir: &Path, root: &Path) -> Vec<PathBuf> {
    // These are built into the interpreter, and no file can stand in for them.
    const BUILT_IN: [&str; 3] = ["sys", "time", "itertools"];
    let text: String = lines_with_long_strings(text)
        .filter(|(_, is_in_string)| !is_in_string)
        .map(|(line, _)| line)
        .collect();
    let mut paths = Vec::new();
    let mut add = |module: &str| {
        if BUILT_IN.iter().any(|built_in| module.split('.').next() == Some(built_in)) {
            return;
        }
        let name = module.trim_start_matches('.');
        let mut folder = match module.len() - name.len() {
            0 => root,
            dots => dir.ancestors().nth(dots - 1).unwrap_or(dir),
        }
        .to_owned();
        for part in name.split('.').filter(|part| !part.is_empty() && !part.contains('/')) {
            folder.push(part);
            paths.extend([folder.with_extension("py"), folder.join("__init__.py")]);
        }
    };
    let names = |list: &str| -> Vec<String> {
        let items = list
            .split(',')
            .filter_map(|item| item.split(['(', ')', ' ', '\t', '\n', '\\']).find(|word| !word.is_empty()));
        items.map(str::to_owned).collect()
    };
    for (start, _) in text.match_indices("import ") {
        let before = text[..start].rsplit(['\n', ';', ':']).next().unwrap_or("").trim();
        let after = text[start + "import ".len()..].trim_start_matches(' ');
        let list = if after.starts_with('(') {
            after.split(')').next()
        } else {
            after.split(['\n', ';', '#']).next()
        };
        let imported = names(list.unwrap_or(""));
        if before.is_empty() {
            imported.iter().for_each(|module| add(module));
        } else if let Some(package) = before.strip_prefix("from ").map(str::trim) {
            let separator = if package.ends_with('.') { "" } else { "." };
            imported.iter().for_each(|name| add(&format!("{package}{separator}{name}")));
        }
    }
    paths
}

fn javascript_modules(text: &str, dir: &Path) -> Vec<PathBuf> {
    let after_keywords =
        ["require", "from", "import"].into_iter().flat_map(|keyword| text.split(keyword).skip(1));
    let names = after_keywords.filter_map(|rest| {
        rest.trim_start_matches([' ', '(']).strip_prefix(['"', '\'', '`'])?.split(['"', '\'', '`']).next()
    });
    let relative = names.filter(|name| name.starts_with("./") || name.starts_with("../"));
    relative
        .flat_map(|name| ["", ".js", ".json", "/index.js"].map(|ending| dir.join(format!("{name}{ending}"))))
        .collect()
}
