//! What `judge doctor` found.

use super::Paint;
use crate::commands::Workspace;
use crate::commands::doctor::{Protection, Toolchain};
use crate::diagnostic::shown;
use crate::model::{show_bytes, text};

pub fn workspace(Workspace { settings, cache, .. }: &Workspace) -> String {
    let file = if settings.has_file {
        shown(&settings.files[0])
    } else {
        "no judge.toml here or above; defaults apply".into()
    };
    format!(
        "judge {}\nworkspace  {file}\ncache      {} ({} of {})\n",
        env!("CARGO_PKG_VERSION"),
        shown(cache.root()),
        show_bytes(cache.size()),
        show_bytes(settings.cache_size)
    )
}

pub fn toolchains(toolchains: &[(String, Toolchain)], paint: Paint) -> String {
    let mut out = paint.with(Paint::STRONG, "\nLanguages") + "\n";
    for (language, toolchain) in toolchains {
        let state = match toolchain {
            Toolchain::NeedsNone => "needs no tool".into(),
            Toolchain::Found { version, path } => {
                format!("{}  ({})", text::visible(text::clip(version, 70)), shown(path))
            }
            Toolchain::Missing { tool, install } => {
                paint.with(Paint::NOTICE, text::visible(format!("`{tool}` is missing: {install}")))
            }
        };
        out += &format!("  {:<11} {state}\n", text::visible(language));
    }
    out
}

pub fn protections(protections: &[Protection], paint: Paint) -> String {
    let mut out = paint.with(Paint::STRONG, "\nSandbox, as tried by a contained program just now") + "\n";
    for Protection { against, means, holds } in protections {
        let state = if *holds {
            paint.with(Paint::GOOD, "blocked    ")
        } else {
            paint.with(Paint::BAD, "NOT blocked")
        };
        out += &format!("  {against:<35} {state}  ({means})\n");
    }
    out
}
