//! The only code that prints: results on stdout, and messages and live progress on stderr.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use clap::ColorChoice;

use crate::diagnostic::Diagnostic;
use crate::engine::Observer;
use crate::model::{Exit, Progress, text};
use crate::report::{Paint, fit, github};

const REDRAW_EVERY: Duration = Duration::from_millis(40);

pub struct Console {
    colour: ColorChoice,
    /// A report has stdout to itself, so everything else goes to stderr.
    is_stdout_taken: bool,
    pub is_on_github: bool,
    shows_progress: bool,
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

impl Console {
    pub fn new(colour: ColorChoice) -> Self {
        Self {
            colour,
            is_stdout_taken: false,
            is_on_github: std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true"),
            shows_progress: io::stderr().is_terminal() && !is_dumb(),
            drawn: None,
            warned: HashSet::new(),
            stdout_error: None,
        }
    }

    pub fn reserve_stdout(&mut self) {
        self.is_stdout_taken = true;
    }

    pub fn hide_progress(&mut self) {
        self.shows_progress = false;
    }

    /// The columns of the terminal that results go to; `None` when they are piped.
    pub fn width(&self) -> Option<usize> {
        if self.is_stdout_taken { columns(io::stderr()) } else { columns(io::stdout()) }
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

    pub fn print(&mut self, text: &str) {
        let text = self.defused(text);
        self.print_verbatim(&text);
    }

    pub fn line(&mut self, text: &str) {
        self.print(&format!("{text}\n"));
    }

    /// For the judge's own workflow commands and screen controls.
    pub fn print_verbatim(&mut self, text: &str) {
        if self.is_stdout_taken { self.write_stderr(text) } else { self.data(text.as_bytes()) }
    }

    /// A report or a generated input, on stdout whatever else is.
    pub fn data(&mut self, bytes: &[u8]) {
        self.clear_progress();
        if self.stdout_error.is_none() {
            self.stdout_error = io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()).err();
        }
    }

    pub fn is_stdout_closed(&self) -> bool {
        self.stdout_error.is_some()
    }

    pub fn defused(&self, text: &str) -> String {
        if self.is_on_github { github::defused(text) } else { text.to_owned() }
    }

    /// A prompt or a remark, kept out of piped results.
    pub fn aside(&mut self, text: &str) {
        self.write_stderr(&self.defused(&format!("{text}\n")));
    }

    /// Takes back what the terminal has just echoed.
    pub fn rub_out(&mut self, columns: usize) {
        self.write_stderr(&"\x08 \x08".repeat(columns));
    }

    /// Each warning is said once.
    pub fn warn(&mut self, message: &str) {
        if self.warned.insert(message.to_owned()) {
            self.labelled(Paint::NOTICE, "warning:", &text::visible_lines(message));
        }
    }

    pub fn error(&mut self, error: &Diagnostic) {
        match error.exit() {
            Exit::Interrupted => self.aside("interrupted"),
            Exit::JudgeError => self.labelled(Paint::BAD, "error (JE):", &error.to_string()),
            _ => self.error_text(&error.to_string()),
        }
    }

    pub fn error_text(&mut self, message: &str) {
        self.labelled(Paint::BAD, "error:", message);
    }

    fn labelled(&mut self, style: anstyle::Style, label: &str, message: &str) {
        let label = self.paint_for(io::stderr().is_terminal()).with(style.bold(), label);
        self.aside(&format!("{label} {message}"));
    }

    fn write_stderr(&mut self, text: &str) {
        self.clear_progress();
        let _ = io::stderr().write_all(text.as_bytes());
    }

    fn clear_progress(&mut self) {
        if self.drawn.take().is_some() {
            let _ = io::stderr().write_all(b"\r\x1b[K");
        }
    }

    /// A reader that has seen enough is no error; a full disk is.
    pub fn finish(mut self) -> Exit {
        self.clear_progress();
        match self.stdout_error.take().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
            Some(error) => {
                self.error_text(&format!("cannot write to stdout: {error}"));
                Exit::BadInput
            }
            None => Exit::Success,
        }
    }
}

impl Observer for Console {
    fn progress(&mut self, progress: &Progress) {
        const BAR: usize = 20;
        if !self.shows_progress
            || progress.activity.is_empty()
            || self.drawn.is_some_and(|drawn| drawn.elapsed() < REDRAW_EVERY)
        {
            return;
        }
        let Progress { done, total, activity } = progress;
        let line = match (done * BAR).checked_div(*total) {
            Some(filled) => format!("[{:<BAR$}] {done}/{total}  {activity}", "=".repeat(filled.min(BAR))),
            None => format!("{done} {activity}"),
        };
        let line = fit(&line, columns(io::stderr()).unwrap_or(80) - 1);
        let _ = write!(io::stderr(), "\r{}\x1b[K", self.paint_for(true).with(Paint::FAINT, line));
        self.drawn = Some(Instant::now());
    }
}

fn columns(stream: impl IsTerminal + std::os::fd::AsFd) -> Option<usize> {
    let known = || {
        rustix::termios::tcgetwinsize(&stream)
            .ok()
            .map(|size| usize::from(size.ws_col))
            .filter(|columns| *columns > 0)
    };
    stream.is_terminal().then(|| known().unwrap_or(80))
}
