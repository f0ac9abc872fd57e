//! `judge show`

use super::{Console, Session};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{self, MAX_SETTINGS_BYTES, read_text};
use crate::model::{Excerpt, Exit, show_bytes, show_duration, text};
use crate::report::Paint;

const MAX_SAMPLE_LINES: usize = 100;

/// Print a problem's statement, limits and samples
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge show gears\n  judge show 14891 --lang ko")]
pub struct Args {
    /// An id, an alias or a folder
    problem: String,
    /// The statement's language, like ko [default: by your locale]
    #[arg(long, value_name = "CODE")]
    lang: Option<String>,
}

pub fn execute(args: &Args, console: &mut Console) -> Result<Exit> {
    let session = Session::open(console)?;
    let catalog = session.catalog();
    let problem = catalog.named(&args.problem, &session.here)?;
    let (statements, paint) = (&problem.statements, console.paint());
    let locale = ["LC_ALL", "LC_MESSAGES", "LANG"]
        .iter()
        .find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()));
    let statement = match &args.lang {
        Some(code) => Some(statements.get(code).ok_or_else(|| {
            Diagnostic::new(format!("`{}` has no statement in `{code}`", problem.id))
                .suggest(code, statements.keys().map(String::as_str))
        })?),
        None => locale
            .and_then(|locale| statements.get(locale.get(..2)?))
            .or(statements.get("en"))
            .or(statements.values().next()),
    };
    let limits = problem.limits.or(session.settings.limits).resolve(0);
    let time = if problem.time_rule.is_some() && problem.limits.time.is_none() {
        "derived time limit".into()
    } else {
        show_duration(limits.time)
    };
    let title = problem.title.as_ref().map(|title| format!(": {}", text::visible(title))).unwrap_or_default();
    console.line(&paint.with(Paint::STRONG, format_args!("{}{title}", problem.id)));
    console.line(&format!(
        "{time}, {}, {}\n",
        show_bytes(limits.memory),
        text::counted(problem.tests.len(), "test")
    ));
    match statement {
        Some(path) => {
            let statement =
                text::with_constants(read_text(path, MAX_SETTINGS_BYTES)?, &problem.terms.constants);
            console.line(text::visible_lines(statement).trim_end());
        }
        None => console.line("This problem has no statement."),
    }
    for test in problem.tests.iter().filter(|test| test.is_sample()) {
        for (label, data) in [("input", test.stored_input()), ("answer", test.answer.as_ref())] {
            let Some(bytes) = data.map(files::clean).transpose()? else { continue };
            let excerpt = Excerpt::head(&bytes, bytes.len() as u64, MAX_SAMPLE_LINES);
            let rest = if excerpt.omitted_bytes > 0 {
                format!("\n… {} more", show_bytes(excerpt.omitted_bytes))
            } else {
                String::new()
            };
            console.line(&format!(
                "\n{}\n{}{rest}",
                paint.with(Paint::STRONG, format_args!("{} {label}", test.name)),
                excerpt.text.trim_end_matches('\n')
            ));
        }
    }
    Ok(Exit::Success)
}
