//! The only code that prints: results on stdout, and messages and live progress on stderr.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use clap::ColorChoice;

use crate::diagnostic::{Diagnostic, Result};
use crate::model::{EarlyFailure, Exit, Progress, text};
use crate::report::early::{self, ShownEarly};
use crate::report::{Paint, added, fit, github};
use crate::store::Addition;
use crate::sys::terminal::columns;
use crate::workers::{Observer, lock};

const REDRAW_EVERY: Duration = Duration::from_millis(40);

pub struct Console {
    colour: ColorChoice,
    pub is_on_github: bool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// A report has stdout to itself, so everything else goes to stderr.
    is_stdout_taken: bool,
    shows_progress: bool,
    shows_early_failures: bool,
    /// A failure that was shown ahead of the result that is printed next.
    shown_early: Option<ShownEarly>,
    /// When the progress line was last drawn, if it is on the screen.
    drawn: Option<Instant>,
    warned: HashSet<String>,
    stdout_error: Option<io::Error>,
}

fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}

fn is_dumb() -> bool {
    std::env::var_os("TERM").is_some_and(|term| term == "dumb")
}

/// `JUDGE_LOG=debug` turns it on.
fn start_log() {
    let mut logger = env_logger::Builder::from_env("JUDGE_LOG");
    logger.format(|out, record| {
        writeln!(out, "debug: {}", github::defused(&text::visible(record.args().to_string())))
    });
    let _ = logger.try_init();
}

impl Console {
    pub fn new(colour: ColorChoice) -> Self {
        let is_on_github = std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true");
        start_log();
        // The log's lines would land in the middle of the progress line.
        let shows_progress =
            io::stderr().is_terminal() && !is_dumb() && !log::log_enabled!(log::Level::Debug);
        Self { colour, is_on_github, state: Mutex::new(State { shows_progress, ..State::default() }) }
    }

    pub fn reserve_stdout(&self) {
        lock(&self.state).is_stdout_taken = true;
    }

    pub fn is_stdout_reserved(&self) -> bool {
        lock(&self.state).is_stdout_taken
    }

    pub fn show_early_failures(&self) {
        lock(&self.state).shows_early_failures = true;
    }

    pub fn hide_progress(&self) {
        lock(&self.state).shows_progress = false;
    }

    /// The columns of the terminal that results go to; `None` when they are piped.
    pub fn width(&self) -> Option<usize> {
        if lock(&self.state).is_stdout_taken { columns(io::stderr()) } else { columns(io::stdout()) }
    }

    pub fn paint(&self) -> Paint {
        self.paint_for(self.width().is_some())
    }

    fn paint_for(&self, is_terminal: bool) -> Paint {
        let is_coloured = match self.colour {
            ColorChoice::Auto => is_terminal && !is_set("NO_COLOR") && !is_dumb(),
            choice => choice == ColorChoice::Always,
        };
        Paint { is_coloured }
    }

    pub fn print(&self, text: &str) {
        let shown = lock(&self.state).shown_early.take();
        let rest = shown.map(|shown| shown.left_out_of(text));
        self.print_verbatim(&self.defused(rest.as_deref().unwrap_or(text)));
    }

    pub fn line(&self, text: &str) {
        self.print(&format!("{text}\n"));
    }

    /// For the judge's own workflow commands and screen controls.
    pub fn print_verbatim(&self, text: &str) {
        if lock(&self.state).is_stdout_taken { self.write_stderr(text) } else { self.data(text.as_bytes()) }
    }

    /// As it is, unless it goes to a terminal.
    pub fn file(&self, bytes: &[u8]) {
        match self.width() {
            Some(_) => self.print(&text::visible_lines(bytes)),
            None => self.data(bytes),
        }
    }

    /// A report or a generated input, on stdout whatever else is.
    pub fn data(&self, bytes: &[u8]) {
        self.clear_progress();
        let error = &mut lock(&self.state).stdout_error;
        if error.is_none() {
            *error = io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()).err();
        }
    }

    pub fn report(&self, report: &str) {
        self.data(self.defused(report).as_bytes());
    }

    pub fn is_stdout_closed(&self) -> bool {
        lock(&self.state).stdout_error.is_some()
    }

    fn defused(&self, text: &str) -> String {
        if self.is_on_github { github::defused(text) } else { text.to_owned() }
    }

    /// A prompt or a remark, kept out of piped results.
    pub fn aside(&self, text: &str) {
        self.write_stderr(&self.defused(&format!("{text}\n")));
    }

    /// Takes back what the terminal has just echoed.
    pub fn rub_out(&self, columns: usize) {
        self.write_stderr(&"\x08 \x08".repeat(columns));
    }

    pub fn error(&self, error: &Diagnostic) {
        match error.exit() {
            Exit::Interrupted => self.aside("interrupted"),
            Exit::JudgeError => self.labelled(Paint::BAD, "error (JE):", &error.to_string()),
            _ => self.error_text(&error.to_string()),
        }
    }

    pub fn error_text(&self, message: &str) {
        self.labelled(Paint::BAD, "error:", message);
    }

    fn labelled(&self, style: anstyle::Style, label: &str, message: &str) {
        let label = self.paint_for(io::stderr().is_terminal()).with(style.bold(), label);
        self.aside(&format!("{label} {message}"));
    }

    fn write_stderr(&self, text: &str) {
        self.clear_progress();
        let _ = io::stderr().write_all(text.as_bytes());
    }

    fn clear_progress(&self) {
        if lock(&self.state).drawn.take().is_some() {
            let _ = io::stderr().write_all(b"\r\x1b[K");
        }
    }

    /// Says what became of each test. `advice` is for a disputed answer, which is an error.
    pub fn addition(&self, addition: &Addition, advice: &str) -> Result<()> {
        match addition {
            Addition::Done(tests) => {
                for test in tests {
                    self.line(&added::line(test));
                    test.warnings.iter().for_each(|warning| self.warn(warning));
                }
                Ok(())
            }
            Addition::Disputed(dispute) => {
                let (diff, error) = added::dispute(dispute, self.paint());
                self.print(&diff);
                Err(error.help(advice))
            }
        }
    }

    /// A reader that has seen enough is no error; a full disk is.
    pub fn finish(&self) -> Exit {
        self.clear_progress();
        let error = lock(&self.state).stdout_error.take();
        match error.filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
            Some(error) => {
                self.error_text(&format!("cannot write to stdout: {error}"));
                Exit::BadInput
            }
            None => Exit::Success,
        }
    }
}

impl Observer for Console {
    /// Each warning is said once.
    fn warn(&self, message: &str) {
        if lock(&self.state).warned.insert(message.to_owned()) {
            self.labelled(Paint::NOTICE, "warning:", &text::visible_lines(message));
        }
    }

    /// On stderr, so that piped results do not depend on timing. Those will have the evidence, so it is shown
    /// here only if they go to the same terminal.
    fn early_failure(&self, failure: &EarlyFailure) {
        if !lock(&self.state).shows_early_failures {
            return;
        }
        self.aside(&early::notice(failure, self.paint_for(io::stderr().is_terminal())));
        if io::stderr().is_terminal() && self.width().is_some() {
            let shown = ShownEarly::new(failure, self.paint());
            self.aside(&shown.text());
            lock(&self.state).shown_early = Some(shown);
        }
    }

    fn progress(&self, progress: &Progress) {
        const BAR: usize = 20;
        let mut state = lock(&self.state);
        let is_fresh = state.drawn.is_some_and(|drawn| drawn.elapsed() < REDRAW_EVERY);
        if !state.shows_progress || progress.activity.is_empty() || is_fresh {
            return;
        }
        let Progress { done, total, activity } = progress;
        let line = match (done * BAR).checked_div(*total) {
            Some(filled) => format!("[{:<BAR$}] {done}/{total}  {activity}", "=".repeat(filled.min(BAR))),
            None => format!("{done} {activity}"),
        };
        let line = fit(&line, columns(io::stderr()).unwrap_or(80) - 1);
        let _ = write!(io::stderr(), "\r{}\x1b[K", self.paint_for(true).with(Paint::FAINT, line));
        state.drawn = Some(Instant::now());
    }
}
