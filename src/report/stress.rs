//! What `judge stress` found, for the terminal and as JSON.

use serde_json::{Value, json};

use super::detail::{doubt_text, notes_text, test_text};
use super::{Paint, json};
use crate::commands::stress::{Counterexample, Finding, Stressed};
use crate::diagnostic::{Diagnostic, shown};
use crate::model::{DoubtKind, Doubts, Note, Verdict, text};
use crate::store::{Addition, Change};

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
            let next_step = stressed.next_step.filter(|_| *is_complete);
            let hint = next_step
                .map(|step| format!("  {} {step}\n", paint.with(Paint::FAINT, "next:")))
                .unwrap_or_default();
            format!(
                "{}  {names}  no failure in {cases} with seed {seed}\n{hint}",
                paint.with(style.bold(), word)
            )
        }
        Finding::Failure(found) => format!(
            "{}  {names}  {} after {cases}, from {}; {}{}\n\n{}{}{}  {} {repeat}\n",
            if found.result.doubt.is_some() {
                paint.with(Paint::NOTICE.bold(), "UNSURE")
            } else {
                paint.with(Paint::BAD.bold(), "FAIL")
            },
            found.result.verdict,
            found.origin,
            size(found),
            if *is_complete { "" } else { "; interrupted, so this is the best so far" },
            test_text(&found.result, paint),
            notes_text(&[found.notes.as_slice(), &task.notes].concat(), paint),
            doubt_text(found.result.doubt.as_ref(), paint),
            paint.with(Paint::FAINT, "repeat:"),
        ),
    }
}

/// No doubt about an input covers a stored test, so whoever saves one in doubt must know.
pub fn saved_in_doubt(found: &Counterexample, addition: &Addition) -> String {
    let (Some(doubt), Addition::Done(added)) = (&found.result.doubt, addition) else { return String::new() };
    let Some(added) = added.iter().find(|added| matches!(added.change, Change::Created(_))) else {
        return String::new();
    };
    let files = text::listed(added.files.iter().map(|file| shown(file)), 2);
    let counts = if doubt.kinds.contains(&DoubtKind::OtherAnswer) { "is a test" } else { "counts" };
    format!("this input {counts} from now on; if the statement rules it out, delete {files}\n")
}

fn size(found: &Counterexample) -> String {
    let tokens = text::tokens(&found.input).count();
    if tokens < found.original_tokens {
        format!("shrunk from {} to {tokens} tokens", found.original_tokens)
    } else {
        text::counted(tokens, "token")
    }
}

pub fn to_json(stressed: &Stressed) -> String {
    let counterexample =
        |verdict: Verdict, data: [&[u8]; 3], message: &str, notes: &[Note], doubt: Option<&Doubts>| {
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
                "doubt": doubt,
            })
        };
    let counterexample = match &stressed.finding {
        Finding::NoFailure => None,
        // Code that does not compile fails on any input, the empty one too.
        Finding::NotCompiled(error) => {
            Some(counterexample(Verdict::Ce, [b""; 3], &error.message, &error.notes, None))
        }
        Finding::Failure(found) => {
            let Counterexample { result, input, expected, actual, notes, .. } = &**found;
            Some(counterexample(
                result.verdict,
                [input, expected, actual],
                &result.message,
                notes,
                result.doubt.as_ref(),
            ))
        }
    };
    search_json(stressed.is_complete, stressed.seed, stressed.cases, counterexample, &stressed.warnings)
}

/// For a search that did not get to its end.
pub fn error_to_json(seed: u64, error: &Diagnostic) -> String {
    search_json(false, seed, 0, None, &[error.summary()])
}

fn search_json(complete: bool, seed: u64, cases: u64, found: Option<Value>, warnings: &[String]) -> String {
    json::render(&json!({
        "version": 1,
        "complete": complete,
        "seed": seed,
        "cases": cases,
        "counterexample": found,
        "warnings": warnings,
    }))
}
