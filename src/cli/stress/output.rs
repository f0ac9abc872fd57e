//! What `judge stress` found, for the terminal and as JSON.

use serde_json::json;

use crate::cli::Console;
use crate::engine::Entry;
use crate::model::{TestResult, text};
use crate::report::terminal::{notes_text, test_text};
use crate::report::{Paint, json};
use crate::stress::{Counterexample, Report, count_tokens};

pub fn print(seed: u64, entry: &Entry, report: &Report, is_complete: bool, console: &mut Console) {
    let (paint, cases) = (console.paint(), text::counted(report.cases as usize, "case"));
    report.warnings.iter().for_each(|warning| console.warn(warning));
    let names = format!("{}  {}", entry.path, entry.problem.id);
    let Some(found) = &report.counterexample else {
        let word = if is_complete {
            paint.with(Paint::GOOD.bold(), "PASS")
        } else {
            paint.with(Paint::NOTICE.bold(), "STOP")
        };
        return console.line(&format!("{word}  {names}  no failure in {cases} with seed {seed}"));
    };
    let Counterexample { result, origin, original_tokens, .. } = found;
    let tokens = count_tokens(&found.input);
    let size = if tokens < *original_tokens {
        format!("shrunk from {original_tokens} to {tokens} tokens")
    } else {
        text::counted(tokens, "token")
    };
    let stopped = if is_complete { "" } else { "; interrupted, so this is the best so far" };
    console.line(&format!(
        "{}  {names}  {} after {cases}, from {origin}; {size}{stopped}\n",
        paint.with(Paint::BAD.bold(), "FAIL"),
        result.verdict
    ));
    console.print(&test_text(&TestResult { name: "counterexample".into(), ..result.clone() }, paint));
    console.print(&notes_text(&[found.notes.clone(), entry.notes.clone()].concat(), paint));
    console.line(&format!(
        "  {} {}",
        paint.with(Paint::FAINT, "repeat:"),
        command_to_repeat(seed, report.cases)
    ));
}

/// This command line with its seed, and without what only says where results go or when to stop.
fn command_to_repeat(seed: u64, cases: u64) -> String {
    let mut words = vec!["judge".to_owned()];
    let mut arguments =
        std::env::args_os().skip(1).map(|argument| text::visible(argument.as_encoded_bytes()));
    while let Some(argument) = arguments.next() {
        match argument.split('=').next() {
            Some("--seed" | "--json" | "--time") if !argument.contains('=') => drop(arguments.next()),
            Some("--seed" | "--json" | "--time" | "--save") => {}
            _ => words.push(text::shell_word(&argument)),
        }
    }
    // A case that took long to reach must not be cut off by the default time.
    let limit = if cases > 1000 && !words.iter().any(|word| word.starts_with("--cases")) {
        format!(" --cases {cases}")
    } else {
        String::new()
    };
    format!("{} --seed {seed}{limit}", words.join(" "))
}

pub fn to_json(seed: u64, report: &Report, is_complete: bool) -> String {
    let counterexample = report.counterexample.as_ref().map(|found| {
        let [input, expected, actual] =
            [&found.input, &found.expected, &found.actual].map(|bytes| String::from_utf8_lossy(bytes));
        json!({
            "verdict": found.result.verdict,
            "input": input,
            "expected": expected,
            "actual": actual,
            "message": found.result.message,
            "notes": found.notes,
        })
    });
    json::render(&json!({
        "version": 1,
        "complete": is_complete,
        "seed": seed,
        "cases": report.cases,
        "counterexample": counterexample,
        "warnings": report.warnings,
    }))
}
