//! What there is to say about one solution: its first failure, the cause, and any notes.

use std::fmt::Write;

use super::{Entry, growth};
use crate::model::{Diff, DiffRow, Doubts, Excerpt, Side, SolutionResult, TestResult, show_bytes, text};
use crate::report::{escape_html as escape, score_phrase, test_counts, verdict_phrase};

const MAX_NAMED_TESTS: usize = 8;

pub fn has_any(solution: &SolutionResult) -> bool {
    !solution.passed
        || !solution.notes.is_empty()
        || solution.message.is_some()
        || solution.shown_test().is_some()
}

pub fn write(page: &mut String, entry: &Entry<'_>) {
    let solution = entry.solution;
    let result = score_phrase(solution).unwrap_or_else(|| format!("{} tests passed", test_counts(solution)));
    let _ = write!(
        page,
        "<article id=s{} class={}><h3><span class=path>{}</span> <b>{}</b></h3><p class=faint>{} · {} · {result}</p>",
        entry.number,
        entry.class(),
        escape(&solution.path),
        escape(&verdict_phrase(solution)),
        escape(&solution.problem),
        escape(&solution.language),
    );
    let test = solution.shown_test();
    if let Some(TestResult { name, verdict, message, .. }) = test {
        let _ = write!(
            page,
            "<p class=message><strong>{verdict} on {}</strong> {}</p>",
            escape(name),
            escape(message)
        );
    }
    if let Some(Doubts { reason, allow, forbid, .. }) = &solution.doubt {
        let forbid =
            forbid.as_ref().map(|forbid| format!("<br>To leave them out: <code>{}</code>", escape(forbid)));
        let (reason, allow, forbid) = (escape(reason), escape(allow), forbid.unwrap_or_default());
        let _ = write!(
            page,
            "<p class=note><strong>Unsure:</strong> {reason}<br>To make such failures count: <code>{allow}</code>{forbid}</p>"
        );
    }
    for note in &solution.notes {
        let _ = write!(page, "<p class=note>{}</p>", escape(&note.text));
        note.growth.iter().for_each(|times| growth::write(page, times, solution.time_limit_ms));
    }
    if let Some(message) = &solution.message {
        let _ = write!(page, "<pre>{}</pre>", escape(message));
    }
    test.into_iter().for_each(|test| write_evidence(page, test));
    let others: Vec<&str> = solution.failures().skip(1).map(|test| test.name.as_str()).collect();
    if !others.is_empty() {
        let (count, names) =
            (text::counted(others.len(), "more test"), text::listed(others, MAX_NAMED_TESTS));
        let _ = write!(page, "<p class=faint>{count} failed too: {}</p>", escape(&names));
    }
    *page += "</article>\n";
}

fn write_evidence(page: &mut String, test: &TestResult) {
    let Some(evidence) = &test.evidence else { return };
    *page += "<div class=evidence>";
    if let Some(call) = &evidence.call {
        write_excerpt(page, "Call", &Excerpt { text: call.clone(), omitted_bytes: 0 });
    }
    write_excerpt(page, "Input", &evidence.input);
    evidence.diff.iter().for_each(|diff| write_diff(page, diff));
    for (title, excerpt) in [
        ("Output", &evidence.output),
        ("The test's answer", &evidence.answer),
        ("Last exchanges", &evidence.transcript),
        ("Stderr", &evidence.stderr),
    ] {
        excerpt.iter().for_each(|excerpt| write_excerpt(page, title, excerpt));
    }
    *page += "</div>";
}

fn write_excerpt(page: &mut String, title: &str, excerpt: &Excerpt) {
    let omitted = if excerpt.omitted_bytes > 0 {
        format!(" ({} left out)", show_bytes(excerpt.omitted_bytes))
    } else {
        String::new()
    };
    // A parser drops the first line break in `pre`, so the text's own must not be it.
    let _ = write!(page, "<div><h4>{title}{omitted}</h4><pre>\n{}</pre></div>", escape(&excerpt.text));
}

fn write_diff(page: &mut String, diff: &Diff) {
    *page += "<div><table class=diff><tr><th><th>Expected<th><th>Got";
    let mut rows = diff.rows.iter().peekable();
    while let Some(row) = rows.next() {
        let sides = match row.side {
            Side::Both => [Some(row), Some(row)],
            Side::Expected => [Some(row), rows.next_if(|next| next.side == Side::Actual)],
            Side::Actual => [None, Some(row)],
        };
        let _ = write!(page, "<tr>{}", sides.map(cells).concat());
    }
    *page += "</table>";
    if diff.omitted_lines > 0 {
        let _ = write!(page, "<p class=faint>More lines that differ: {}</p>", diff.omitted_lines);
    }
    *page += "</div>";
}

fn cells(row: Option<&DiffRow>) -> String {
    let Some(row) = row else { return "<th><td>".into() };
    let kind = match row.side {
        Side::Both => "same",
        Side::Expected => "expected",
        Side::Actual => "actual",
    };
    let segments = row.segments.iter().map(|segment| {
        if segment.differs {
            format!("<mark>{}</mark>", escape(&segment.text))
        } else {
            escape(&segment.text)
        }
    });
    format!("<th>{}<td class={kind}>{}", row.line, segments.collect::<String>())
}
