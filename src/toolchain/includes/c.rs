//! The headers of a C or C++ file.

use std::path::{Path, PathBuf};

use super::{Includes, after_word, without_comments};

/// Other ways to read a file, and forms that can hide a directive from a reader of lines.
const UNFOLLOWED: &[&str] = &["__has_embed", "incbin", ".include", "%:", "??=", "R\"(", "GCC dependency"];

/// What follows `#include` on each line that has one.
pub fn directives(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| Some(directive(line)?.strip_prefix("include")?.trim_start()))
}

fn directive(line: &str) -> Option<&str> {
    Some(line.trim_start().strip_prefix('#')?.trim_start())
}

pub fn headers(text: &str, dir: &Path, search: &[PathBuf]) -> Includes {
    let text = without_comments(&text.replace("\\\n", ""));
    let is_partial = UNFOLLOWED.iter().any(|form| text.contains(form))
        || text
            .lines()
            .filter_map(directive)
            .any(|rest| rest.starts_with("import") || rest.starts_with("embed"));
    let mut named = Includes { is_partial, ..Includes::default() };
    let probes =
        after_word(&text, "__has_include").filter_map(|rest| Some(rest.strip_prefix('(')?.trim_start()));
    for directive in directives(&text).chain(probes) {
        let between = |open, close| Some(directive.strip_prefix(open)?.split_once(close)?.0);
        let quoted = between('"', '"');
        let Some(name) = quoted.or_else(|| between('<', '>')) else {
            named.is_partial = true;
            continue;
        };
        for folder in quoted.map(|_| dir).into_iter().chain(search.iter().map(PathBuf::as_path)) {
            named.files.insert(folder.join(name));
            if folder.join(name).is_file() {
                break;
            }
        }
    }
    named
}
