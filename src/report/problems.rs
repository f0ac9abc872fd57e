//! Problems as `judge list`, `judge show` and `judge listen` tell of them.

use serde::Serialize;
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::{Paint, padded};
use crate::commands::describe::{Description, Summary};
use crate::commands::listen::Received;
use crate::diagnostic::{Result, shown};
use crate::model::{KIB, Problem, Run, RunError, show_bytes, show_duration, text};

pub fn table<'a>(summaries: impl Iterator<Item = &'a Summary>, paint: Paint) -> String {
    let mut rows = vec![["ID", "TITLE", "TESTS", "TIME", "MEMORY", "ALIASES"].map(String::from)];
    rows.extend(summaries.map(|Summary { problem, time, memory }| {
        [
            problem.id.clone(),
            text::visible(text::clip(problem.title.as_deref().unwrap_or(""), 40)),
            test_count(problem),
            time.map_or_else(|| "derived".into(), show_duration),
            show_bytes(*memory),
            text::visible(problem.aliases.join(", ")),
        ]
    }));
    let widths: [usize; 6] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let line = |row: &[String; 6]| {
        let cells: String = row.iter().zip(widths).map(|(cell, width)| padded(cell, width + 2)).collect();
        cells.trim_end().to_owned()
    };
    let header = paint.with(Paint::FAINT, line(&rows[0]));
    [header].into_iter().chain(rows[1..].iter().map(line)).map(|line| line + "\n").collect()
}

pub fn to_json(summaries: &[Result<Summary>]) -> String {
    #[derive(Serialize)]
    struct List {
        version: u32,
        complete: bool,
        problems: Vec<Value>,
        errors: Vec<RunError>,
    }
    let problems = summaries.iter().flatten().map(|Summary { problem, time, memory }| {
        json!({
            "id": problem.id,
            "title": problem.title.as_ref().map(text::visible),
            "aliases": Vec::from_iter(problem.aliases.iter().map(text::visible)),
            "path": shown(&problem.dir),
            "tests": problem.tests.len(),
            "time_limit_ms": time.map(|time| time.as_secs_f64() * 1000.0),
            "memory_limit_kib": memory / KIB,
        })
    });
    let errors = summaries.iter().filter_map(|summary| Some(summary.as_ref().err()?.about_its_file()));
    let (problems, errors) = (problems.collect(), errors.collect());
    super::json::render(&List { version: Run::VERSION, complete: true, problems, errors })
}

/// With no reference, a test that has no answer file cannot be checked.
fn test_count(problem: &Problem) -> String {
    let (all, answered) =
        (problem.tests.len(), problem.tests.iter().filter(|test| test.answer.is_some()).count());
    let lacks_reference = problem.reference.is_none() && problem.needs_answers();
    if lacks_reference && (answered < all || problem.has_unofficial_tests) {
        format!("{answered} of {all}, no reference")
    } else {
        all.to_string()
    }
}

pub fn description(description: &Description, paint: Paint) -> String {
    let Summary { problem, time, memory } = &description.summary;
    let title =
        description.title.as_ref().map(|title| format!(": {}", text::visible(title))).unwrap_or_default();
    let mut out = format!(
        "{}\n{}, {}, {}\n\n{}\n",
        paint.with(Paint::STRONG, format_args!("{}{title}", problem.id)),
        time.map_or_else(|| "derived time limit".into(), show_duration),
        show_bytes(*memory),
        text::counted(description.tests, "test"),
        text::visible_lines(description.statement.as_deref().unwrap_or("This problem has no statement."))
            .trim_end()
    );
    for (label, excerpt) in &description.samples {
        out += &format!("\n{}\n{}\n", paint.with(Paint::STRONG, label), excerpt.text.trim_end_matches('\n'));
        if excerpt.omitted_bytes > 0 {
            out += &format!("… {} more\n", show_bytes(excerpt.omitted_bytes));
        }
    }
    out
}

pub fn received(received: &Received) -> String {
    let solution =
        received.solution.as_ref().map(|path| format!("; solve it in {}", shown(path))).unwrap_or_default();
    let dir = shown(&received.dir);
    if received.is_new {
        format!("wrote {dir} with {}{solution}", text::counted(received.samples, "sample"))
    } else {
        format!("kept {dir}, which was there already{solution}")
    }
}
