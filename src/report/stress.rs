//! What `judge stress` found, for the terminal and as JSON.

use serde_json::json;

use super::detail::{notes_text, test_text};
use super::{Paint, json};
use crate::commands::stress::{Counterexample, Finding, Stressed, count_tokens};
use crate::diagnostic::Diagnostic;
use crate::model::{Note, Verdict, text};

/// `repeat` is the command that finds the same failure.
pub fn terminal(stressed: &Stressed, repeat: &str, paint: Paint) -> String {
    let Stressed { task, seed, is_complete, .. } = stressed;
    let (names, cases) =
        (format!("{}  {}", task.path, task.problem().id), text::counted(stressed.cases as usize, "case"));
    match &stressed.finding {
        Finding::NotCompiled(error) => {
            format!("FAIL  {}  CE\n{}\n{}", task.path, error.message, notes_text(&error.notes, paint))
        }
        Finding::NoFailure => {
            let (style, word) = if *is_complete { (Paint::GOOD, "PASS") } else { (Paint::NOTICE, "STOP") };
            let keeps_values_small =
                task.judge.sources.draft.as_ref().is_some_and(|draft| draft.bounds.max_value.is_none());
            let hint = if keeps_values_small && *is_complete {
                format!(
                    "  {} values stayed near the samples'; `--max-value 1e9` tries large ones\n",
                    paint.with(Paint::FAINT, "next:")
                )
            } else {
                String::new()
            };
            format!(
                "{}  {names}  no failure in {cases} with seed {seed}\n{hint}",
                paint.with(style.bold(), word)
            )
        }
        Finding::Failure(found) => format!(
            "{}  {names}  {} after {cases}, from {}; {}{}\n\n{}{}  {} {repeat}\n",
            paint.with(Paint::BAD.bold(), "FAIL"),
            found.result.verdict,
            found.origin,
            size(found),
            if *is_complete { "" } else { "; interrupted, so this is the best so far" },
            test_text(&found.result, paint),
            notes_text(&[found.notes.as_slice(), &task.notes].concat(), paint),
            paint.with(Paint::FAINT, "repeat:"),
        ),
    }
}

fn size(found: &Counterexample) -> String {
    let tokens = count_tokens(&found.input);
    if tokens < found.original_tokens {
        format!("shrunk from {} to {tokens} tokens", found.original_tokens)
    } else {
        text::counted(tokens, "token")
    }
}

pub fn to_json(stressed: &Stressed) -> String {
    let counterexample = |verdict: Verdict, data: [&[u8]; 3], message: &str, notes: &[Note]| {
        let [input, expected, actual] = data.map(String::from_utf8_lossy);
        let (notes, causes): (Vec<_>, Vec<_>) = notes.iter().map(|note| (&note.text, note.cause)).unzip();
        json!({
            "verdict": verdict,
            "input": input,
            "expected": expected,
            "actual": actual,
            "message": message,
            "notes": notes,
            "causes": causes,
        })
    };
    let counterexample = match &stressed.finding {
        Finding::NoFailure => None,
        // Code that does not compile fails on any input, the empty one too.
        Finding::NotCompiled(error) => {
            Some(counterexample(Verdict::Ce, [b""; 3], &error.message, &error.notes))
        }
        Finding::Failure(found) => {
            let Counterexample { result, input, expected, actual, notes, .. } = &**found;
            Some(counterexample(result.verdict, [input, expected, actual], &result.message, notes))
        }
    };
    json::render(&json!({
        "version": 1,
        "complete": stressed.is_complete,
        "seed": stressed.seed,
        "cases": stressed.cases,
        "counterexample": counterexample,
        "warnings": stressed.warnings,
    }))
}

/// For a search that did not get to its end.
pub fn error_to_json(seed: u64, error: &Diagnostic) -> String {
    json::render(&json!({
        "version": 1,
        "complete": false,
        "seed": seed,
        "cases": 0,
        "counterexample": null,
        "warnings": [error.summary()],
    }))
}
