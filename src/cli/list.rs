//! `judge list`

use unicode_width::UnicodeWidthStr;

use super::{Console, Session};
use crate::diagnostic::Result;
use crate::model::{Exit, show_bytes, show_duration, text};
use crate::report::{Paint, padded};

/// List the problems
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge list\n  judge list | grep 톱니")]
pub struct Args {}

pub fn execute(console: &mut Console) -> Result<Exit> {
    let session = Session::open(console)?;
    let catalog = session.catalog();
    let mut rows = vec![["ID", "TITLE", "TESTS", "TIME", "MEMORY", "ALIASES"].map(String::from)];
    let mut errors = Vec::new();
    for listing in catalog.all() {
        match catalog.load(listing) {
            Ok(problem) => {
                let limits = problem.limits.or(session.settings.limits).resolve(0);
                let is_derived = problem.time_rule.is_some() && problem.limits.time.is_none();
                rows.push([
                    problem.id.clone(),
                    text::visible(text::clip(problem.title.as_deref().unwrap_or(""), 40)),
                    problem.tests.len().to_string(),
                    if is_derived { "derived".into() } else { show_duration(limits.time) },
                    show_bytes(limits.memory),
                    text::visible(problem.aliases.join(", ")),
                ]);
            }
            Err(error) => errors.push(error),
        }
    }
    let widths: [usize; 6] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let lines = rows.iter().map(|row| {
        row.iter()
            .zip(widths)
            .map(|(cell, width)| padded(cell, width + 2))
            .collect::<String>()
            .trim_end()
            .to_owned()
    });
    let paint = console.paint();
    let table: Vec<String> = lines
        .enumerate()
        .map(|(row, line)| if row == 0 { paint.with(Paint::FAINT, line) } else { line })
        .collect();
    console.line(&table.join("\n"));
    errors.iter().for_each(|error| console.error(error));
    Ok(errors.iter().map(|error| error.exit()).max().unwrap_or(Exit::Success))
}
