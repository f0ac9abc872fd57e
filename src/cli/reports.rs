//! The flags that ask for reports, and handing those to the console.

use std::path::PathBuf;

use super::Console;
use crate::diagnostic::Result;
use crate::model::Run;
use crate::report::destination::{Format, Reports};
use crate::report::github;
use crate::workers::Observer;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Reports (FILE may be - for stdout)")]
pub struct ReportFlags {
    /// Save the run as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write a Markdown report
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Write a self-contained HTML report
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl ReportFlags {
    pub fn open(&self, console: &Console) -> Result<Reports> {
        let flags = [
            (Format::Json, &self.json),
            (Format::Junit, &self.junit),
            (Format::Markdown, &self.markdown),
            (Format::Html, &self.html),
        ];
        let wanted: Vec<_> =
            flags.into_iter().filter_map(|(format, path)| Some((format, path.as_deref()?))).collect();
        let reports = Reports::open(&wanted)?;
        if reports.uses_stdout() {
            console.reserve_stdout();
        }
        Ok(reports)
    }
}

pub fn write(reports: &Reports, run: &Run, console: &Console) -> Result<()> {
    tell_github(run, console);
    reports.write(run, &|report| console.report(report))
}

pub fn tell_github(run: &Run, console: &Console) {
    if console.is_on_github {
        console.print_verbatim(&github::annotations(run));
        if let Err(error) = github::append_step_summary(run) {
            console.warn(&format!("cannot write the step summary: {error}"));
        }
    }
}
