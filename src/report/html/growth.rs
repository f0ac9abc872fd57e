//! How the time of a slow solution grows: the runs that were timed, and where they lead.

use std::fmt::Write;

use super::scale::{Scale, time_label};
use crate::inputs::grouped;
use crate::model::{Growth, Point};
use crate::report::escape_html as escape;

// The edges of the plot, inside a drawing of 380 by 200.
const LEFT: f64 = 56.0;
const RIGHT: f64 = 365.0;
const TOP: f64 = 8.0;
const BOTTOM: f64 = 165.0;

pub fn write(page: &mut String, growth: &Growth, limit_ms: f64) {
    let (Some(first), Some(last), estimate) = (growth.timed.first(), growth.timed.last(), growth.estimate)
    else {
        return;
    };
    let sizes = Scale::new(first.size / 1.1, estimate.size * 1.1);
    let times = Scale::new(first.millis.min(limit_ms) / 2.0, estimate.millis.max(limit_ms) * 2.0);
    let x = |size: f64| LEFT + sizes.place(size) * (RIGHT - LEFT);
    let y = |millis: f64| BOTTOM - times.place(millis) * (BOTTOM - TOP);
    let at = |point: &Point| format!("{:.0} {:.0}", x(point.size), y(point.millis));
    let name = escape(&growth.size_name);
    let _ = write!(
        page,
        "<svg class=growth viewBox=\"0 0 380 200\" role=img aria-label=\"CPU time against {name}\">"
    );
    for tick in times.ticks(5) {
        let (y, label) = (y(tick), time_label(tick));
        let _ = write!(
            page,
            "<path class=rule d=\"M{LEFT} {y:.0}H{RIGHT}\"/><text x=50 y={:.0} text-anchor=end>{label}</text>",
            y + 4.0
        );
    }
    for (point, anchor) in [(first, "middle"), (&estimate, "end")] {
        let (x, label) = (x(point.size), grouped(point.size as i128));
        let _ = write!(
            page,
            "<path class=rule d=\"M{x:.0} {TOP}V{BOTTOM}\"/><text x={x:.0} y=179 text-anchor={anchor}>{label}</text>"
        );
    }
    let timed: Vec<String> = growth.timed.iter().map(at).collect();
    let _ = write!(
        page,
        "<path class=limit d=\"M{LEFT} {limit:.0}H{RIGHT}\"/><text x=62 y={:.0}>limit</text>\
         <path class=curve d=\"M{}\"/><path class=\"curve guessed\" d=\"M{}L{end}\"/><path class=\"dots TLE\" d=\"M{}h.01\"/>\
         <circle cx={:.0} cy={:.0} r=4 /><text x=210 y=195 text-anchor=middle>{name}; the dots were timed, and the ring is the estimate</text></svg>",
        y(limit_ms) - 4.0,
        timed.join("L"),
        at(last),
        timed.join("h.01M"),
        x(estimate.size),
        y(estimate.millis),
        limit = y(limit_ms),
        end = at(&estimate),
    );
}
