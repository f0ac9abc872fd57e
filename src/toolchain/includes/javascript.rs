//! The modules of a JavaScript file.

use std::path::Path;

use super::{Includes, after_word, plain_literal};

const UNFOLLOWED: &[&str] = &["__dirname", "__filename", "import.meta", "createRequire"];
const ENDINGS: [&str; 5] = ["", ".js", ".json", "/index.js", "/package.json"];

pub fn modules(text: &str, dir: &Path) -> Includes {
    let mut named =
        Includes { is_partial: UNFOLLOWED.iter().any(|form| text.contains(form)), ..Includes::default() };
    for keyword in ["require", "from", "import"] {
        for rest in after_word(text, keyword) {
            let call = rest.strip_prefix('(').map(str::trim_start);
            let name = plain_literal(call.unwrap_or(rest));
            if let (Some(call), "require" | "import") = (call, keyword) {
                let is_whole_argument = |name: &str| call[name.len() + 2..].trim_start().starts_with(')');
                named.is_partial |= !name.is_some_and(is_whole_argument);
            }
            if let Some(name) = name.filter(|name| name.starts_with("./") || name.starts_with("../")) {
                named.files.extend(ENDINGS.map(|ending| dir.join(format!("{name}{ending}"))));
            }
        }
    }
    named
}
