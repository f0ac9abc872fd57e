//! One self-contained page. It has no script: the filter and the folding are plain HTML and CSS.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::{
    escape_html as escape, peaks, score_phrase, show_kibibytes, show_millis, test_counts, totals,
    verdict_phrase,
};
use crate::model::{
    Diff, DiffRow, Excerpt, Exit, Run, Side, SolutionResult, TestResult, Verdict, show_bytes,
};

const STYLE: &str = include_str!("html.css");
const MAX_DETAILED_TESTS: usize = 3;

pub fn render(run: &Run) -> String {
    let totals = escape(&totals(run));
    let mut page = format!(
        "<!doctype html>\n<html lang=en><meta charset=utf-8><meta name=viewport content=\"width=device-width,initial-scale=1\">\n\
         <meta http-equiv=Content-Security-Policy content=\"default-src 'none';style-src 'unsafe-inline'\">\n\
         <title>Judge: {totals}</title><style>{STYLE}</style>\n<h1 class={}>{totals}</h1>\n",
        class(run.exit() == Exit::Success),
    );
    for warning in run.warnings.iter().chain(&super::trust_lines(run)) {
        let _ = writeln!(page, "<p class=note>{}</p>", escape(warning));
    }
    for error in &run.errors {
        let _ = writeln!(
            page,
            "<h3>{} was not judged</h3><pre>{}</pre>",
            escape(&error.path),
            escape(&error.message)
        );
    }
    page += &plot(&run.solutions);
    page += "<input type=checkbox id=only-failures><label for=only-failures>Show only failures</label>\n<span class=legend>";
    for verdict in [
        Verdict::Ac,
        Verdict::Wa,
        Verdict::Tle,
        Verdict::Mle,
        Verdict::Ole,
        Verdict::Re,
        Verdict::Je,
        Verdict::Skipped,
    ] {
        let _ = write!(page, "<i class={verdict}></i>{verdict} ");
    }
    page += "</span>\n";
    let mut by_problem: BTreeMap<&str, Vec<&SolutionResult>> = BTreeMap::new();
    run.solutions.iter().for_each(|solution| by_problem.entry(&solution.problem).or_default().push(solution));
    for (problem, solutions) in by_problem {
        let _ = writeln!(
            page,
            "<section class={}><h2>{}</h2>",
            class(solutions.iter().all(|solution| solution.passed)),
            escape(problem)
        );
        solutions.into_iter().for_each(|solution| write_solution(&mut page, solution));
        page += "</section>\n";
    }
    page + "</html>\n"
}

fn class(passed: bool) -> &'static str {
    if passed { "pass" } else { "fail" }
}

/// Each solution's slowest and largest run, as shares of its limits.
fn plot(solutions: &[SolutionResult]) -> String {
    const TOP: f64 = 1.25;
    let x = |share: f64| 60.0 + share.min(TOP) / TOP * 640.0;
    let y = |share: f64| 190.0 - share.min(TOP) / TOP * 175.0;
    let mut svg = String::from(
        "<svg viewBox=\"0 0 720 230\" role=img aria-label=\"Time and memory against the limits\">",
    );
    for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
        let (kind, label) =
            if share < 1.0 { ("rule", format!("{}%", share * 100.0)) } else { ("limit", "limit".into()) };
        let (x, y) = (x(share), y(share));
        let _ = write!(
            svg,
            "<path class={kind} d=\"M{x} 15V190M60 {y}H700\"/><text x={x} y=206>{label}</text><text x=40 y={}>{label}</text>",
            y + 4.0
        );
    }
    svg += "<text x=380 y=225>CPU time of the slowest test</text><text transform=\"rotate(-90)\" x=-102 y=12>Peak memory</text>";
    for solution in solutions.iter().filter(|solution| {
        solution.time_limit_ms > 0.0 && solution.memory_limit_kib > 0 && solution.message.is_none()
    }) {
        let (time, memory) = (solution.peak_cpu_ms(), solution.peak_memory_kib());
        let _ = write!(
            svg,
            "<circle class={} r=4 cx={:.1} cy={:.1}><title>{}: {} of {}, {} of {}</title></circle>",
            class(solution.passed),
            x(time / solution.time_limit_ms),
            y(memory as f64 / solution.memory_limit_kib as f64),
            escape(&solution.path),
            show_millis(time),
            show_millis(solution.time_limit_ms),
            show_kibibytes(memory),
            show_kibibytes(solution.memory_limit_kib),
        );
    }
    svg + "</svg>\n"
}

fn write_solution(page: &mut String, solution: &SolutionResult) {
    let (path, verdict) = (escape(&solution.path), escape(&verdict_phrase(solution)));
    let _ = write!(
        page,
        "<details class={}><summary><span class=path>{path}</span><b>{verdict}</b><span class=cells>",
        class(solution.passed)
    );
    for test in &solution.tests {
        let _ = write!(
            page,
            "<i class={0} title=\"{1}: {0}, {2}\"></i>",
            test.verdict,
            escape(&test.name),
            show_millis(test.cpu_ms)
        );
    }
    let counts = score_phrase(solution).unwrap_or_else(|| test_counts(solution));
    let [time, memory] = peaks(solution);
    let _ =
        write!(page, "</span><span>{counts}</span><span>{time}</span><span>{memory}</span></summary><div>");
    let (time, memory) = (show_millis(solution.time_limit_ms), show_kibibytes(solution.memory_limit_kib));
    let _ = write!(page, "<p>{}, with limits of {time} and {memory}</p>", escape(&solution.language));
    for note in &solution.notes {
        let _ = write!(page, "<p class=note>{}</p>", escape(&note.text));
    }
    if let Some(message) = &solution.message {
        let _ = write!(page, "<pre>{}</pre>", escape(message));
    }
    let mut notable =
        solution.tests.iter().filter(|test| test.verdict.is_failure() || test.evidence.is_some());
    notable.by_ref().take(MAX_DETAILED_TESTS).for_each(|test| write_test(page, test));
    if let more @ 1.. = notable.count() {
        let _ = write!(page, "<p>And {more} more.</p>");
    }
    *page += "</div></details>\n";
}

fn write_test(page: &mut String, test: &TestResult) {
    let _ = write!(
        page,
        "<h3>{} <b>{}</b></h3><p class=message>{}</p>",
        escape(&test.name),
        test.verdict,
        escape(&test.message)
    );
    let Some(evidence) = &test.evidence else { return };
    write_excerpt(page, "Input", &evidence.input);
    evidence.diff.iter().for_each(|diff| write_diff(page, diff));
    for (title, excerpt) in
        [("Output", &evidence.output), ("Last exchanges", &evidence.transcript), ("Stderr", &evidence.stderr)]
    {
        excerpt.iter().for_each(|excerpt| write_excerpt(page, title, excerpt));
    }
}

fn write_excerpt(page: &mut String, title: &str, excerpt: &Excerpt) {
    let omitted = if excerpt.omitted_bytes > 0 {
        format!(" ({} left out)", show_bytes(excerpt.omitted_bytes))
    } else {
        String::new()
    };
    // A parser drops the first line break in `pre`, so the text's own must not be it.
    let _ = write!(page, "<h4>{title}{omitted}</h4><pre>\n{}</pre>", escape(&excerpt.text));
}

fn write_diff(page: &mut String, diff: &Diff) {
    *page += "<table><tr><th><th>Expected<th><th>Got";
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
        let _ = write!(page, "<p>More lines that differ: {}</p>", diff.omitted_lines);
    }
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
