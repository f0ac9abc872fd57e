//! What `judge check` found, for the terminal.

use super::Paint;
use super::terminal::{Terminal, Verbosity};
use crate::commands::check::Checked;
use crate::model::{Exit, text};

/// The findings, and each solution's result.
pub fn body(checked: &Checked, paint: Paint, verbosity: Verbosity, width: Option<usize>) -> String {
    let Checked { problem, findings, run } = checked;
    let mut out = paint.with(Paint::STRONG, problem) + "\n";
    let lists = [
        ("ok:", Paint::GOOD, &findings.facts),
        ("updated:", Paint::NOTICE, &findings.updated),
        ("warning:", Paint::NOTICE, &findings.warnings),
        ("fault:", Paint::BAD, &findings.faults),
    ];
    for (label, style, lines) in lists {
        out.extend(lines.iter().map(|line| format!("  {} {line}\n", paint.with(style, label))));
    }
    let terminal = Terminal::for_run(paint, verbosity, width, run);
    for solution in &run.solutions {
        out += &terminal.solution(solution, false, None);
        let catchers = text::listed(solution.failures().map(|test| &test.name), 6);
        if solution.passed && !catchers.is_empty() && verbosity == Verbosity::Normal {
            out += &(paint.with(Paint::FAINT, format_args!("      caught by {catchers}")) + "\n");
        }
    }
    out
}

pub fn conclusion(checked: &Checked, paint: Paint) -> String {
    let (style, words) =
        if checked.exit() == Exit::Success { (Paint::GOOD, "is sound") } else { (Paint::BAD, "has faults") };
    paint.with(style.bold(), format_args!("{} {words}", checked.problem)) + "\n\n"
}
