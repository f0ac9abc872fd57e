//! Every solution on a line, with the time of each test against its limit.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::Entry;
use super::scale::{Scale, time_label};
use crate::model::{SolutionResult, Verdict, show_millis};
use crate::report::{
    escape_html as escape, peaks, score_phrase, show_kibibytes, test_counts, verdict_phrase,
};

/// Of a line's own drawing, which is stretched to fit.
const WIDTH: f64 = 400.0;

pub fn write(page: &mut String, entries: &[Entry<'_>]) {
    if entries.is_empty() {
        return;
    }
    let longest = entries.iter().map(|entry| entry.solution.time_limit_ms.max(entry.solution.peak_cpu_ms()));
    let scale = Scale::new(0.3, longest.fold(1000.0, f64::max) * 2.5);
    let labels: String = scale
        .ticks(6)
        .map(|tick| format!("<span style=left:{:.1}%>{}</span>", scale.place(tick) * 100.0, time_label(tick)))
        .collect();
    let rules: String =
        scale.ticks(6).map(|tick| format!("M{:.0} 0v20", scale.place(tick) * WIDTH)).collect();
    let _ = writeln!(
        page,
        "<section class=times><h2>Time against the limit</h2><p class=faint>Each dot is the CPU time of a test, and the \
         shaded part lies past the limit. Each step to the right is ten times as long.</p>\n\
         <div class=\"line head\"><span>Solution</span><span>Verdict</span><span>Slowest</span><span>Memory</span><span class=axis>{labels}</span></div>"
    );
    for entry in entries {
        let (solution, [time, memory]) = (entry.solution, peaks(entry.solution));
        let _ = writeln!(
            page,
            "<div class=\"line {}\"><span class=path>{}</span><span><b>{}</b> <small>{}</small></span>\
             <span>{time} <small>of {}</small></span><span title=\"of {}\">{memory}</span>\
             <svg viewBox=\"0 0 {WIDTH} 20\" preserveAspectRatio=none aria-hidden=true><path class=rule d=\"{rules}\"/>{}</svg></div>",
            entry.class(),
            entry.link(&escape(&solution.path)),
            escape(&verdict_phrase(solution)),
            score_phrase(solution).unwrap_or_else(|| test_counts(solution)),
            show_millis(solution.time_limit_ms),
            show_kibibytes(solution.memory_limit_kib),
            marks(solution, &scale),
        );
    }
    *page += "</section>\n";
}

/// Tests that would land on one spot share a dot, and failures are drawn last.
fn marks(solution: &SolutionResult, scale: &Scale) -> String {
    let x = |millis: f64| (scale.place(millis) * (WIDTH - 3.0)).max(3.0) as u32;
    let mut marks = String::new();
    if solution.time_limit_ms > 0.0 {
        let limit = (scale.place(solution.time_limit_ms) * WIDTH) as u32;
        let _ = write!(
            marks,
            "<path class=past d=\"M{limit} 0H{WIDTH}v20H{limit}\"/><path class=limit d=\"M{limit} 0v20\"/>"
        );
    }
    let ran = solution
        .tests
        .iter()
        .filter(|test| test.verdict != Verdict::Skipped && test.wall_ms + test.cpu_ms > 0.0);
    let dots: BTreeSet<(Verdict, u32)> = ran.map(|test| (test.verdict, x(test.cpu_ms))).collect();
    for alike in Vec::from_iter(dots).chunk_by(|left, right| left.0 == right.0) {
        let path: String = alike.iter().map(|(_, x)| format!("M{x} 10h.01")).collect();
        let _ = write!(marks, "<path class=\"dots {}\" d=\"{path}\"/>", alike[0].0);
    }
    marks
}
