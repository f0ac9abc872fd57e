//! The modules and included files of a Rust file.

use std::path::Path;

use super::{Includes, after_word, plain_literal};
use crate::diagnostic::file_stem;

pub fn modules(text: &str, file: &Path) -> Includes {
    let (dir, mut named) = (file.parent().unwrap_or(file), Includes::default());
    for name in ["include", "include_str", "include_bytes"] {
        for rest in after_word(text, name) {
            let argument =
                rest.strip_prefix('!').map(|rest| rest.trim_start().trim_start_matches(['(', '[', '{']));
            match argument.map(|argument| plain_literal(argument.trim_start())) {
                Some(Some(path)) => drop(named.files.insert(dir.join(path))),
                Some(None) => named.is_partial = true,
                None => named.is_partial |= rest.starts_with("as "),
            }
        }
    }
    for attribute in
        text.split('#').skip(1).filter_map(|rest| rest.trim_start().strip_prefix('[')?.split(']').next())
    {
        for value in after_word(attribute, "path").filter_map(|rest| rest.strip_prefix('=')) {
            match plain_literal(value.trim_start()) {
                Some(path) => drop(named.files.insert(dir.join(path))),
                None => named.is_partial = true,
            }
        }
    }
    for rest in after_word(text, "mod") {
        let Some((name, _)) =
            rest.split_once([';', '{']).filter(|(name, _)| rest[name.len()..].starts_with(';'))
        else {
            continue;
        };
        // Inside braces it is in an inline module or a macro, and lies in a folder of another name.
        let before = &text[..text.len() - rest.len()];
        named.is_partial |= before.matches('{').count() != before.matches('}').count();
        let name = name.trim_end().trim_start_matches("r#");
        for folder in [dir.to_owned(), dir.join(file_stem(file))] {
            named.files.extend([folder.join(format!("{name}.rs")), folder.join(name).join("mod.rs")]);
        }
    }
    named
}
