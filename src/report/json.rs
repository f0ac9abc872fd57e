//! A result as JSON.

use serde::Serialize;

pub fn render(report: &impl Serialize) -> String {
    let json = serde_json::to_string_pretty(report).unwrap_or_default();
    // GitHub takes `##[` for a command anywhere in a line of its log.
    json.replace("##[", r"#\u0023[") + "\n"
}
