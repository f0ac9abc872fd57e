//! Where reports go: files, stdout, and GitHub Actions.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};

use super::Console;

use crate::diagnostic::{Diagnostic, IoContext, Result, absolute, file_name, lower_extension, shown};
use crate::files::PendingFile;
use crate::model::Run;
use crate::report::{github, html, json, junit, markdown};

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

#[derive(PartialEq)]
pub enum Destination {
    Stdout,
    File(PathBuf),
    /// A device or a pipe, like `/dev/null`, which must not be replaced.
    Stream(PathBuf),
}

impl Destination {
    /// Finds out now, before any judging, whether it can be written.
    pub fn open(path: &Path, extension: &str, console: &mut Console) -> Result<Self> {
        if path == Path::new("-") || path == Path::new("/dev/stdout") {
            console.reserve_stdout();
            return Ok(Self::Stdout);
        }
        if path
            .metadata()
            .is_ok_and(|metadata| metadata.file_type().is_char_device() || metadata.file_type().is_fifo())
        {
            return Ok(Self::Stream(path.to_owned()));
        }
        if !may_replace(path, extension) {
            return Err(Diagnostic::new("a report would overwrite this file")
                .file(path)
                .help("put the report's own file name, or `-`, after the flag"));
        }
        let path = path.canonicalize().unwrap_or_else(|_| absolute(path));
        PendingFile::new(&path, b"")?;
        Ok(Self::File(path))
    }

    pub fn write(&self, report: &str, console: &mut Console) -> Result<()> {
        match self {
            Self::Stdout => {
                console.data(console.defused(report).as_bytes());
                Ok(())
            }
            Self::File(path) => PendingFile::new(path, report.as_bytes())?.replace(),
            Self::Stream(path) => std::fs::write(path, report).cannot("write", path),
        }
    }
}

/// In `judge run --json mine.rs`, the report's name was forgotten. So a file is replaced only if it is
/// empty, starts like a report, or has the format's extension and is none of a problem's files.
fn may_replace(path: &Path, extension: &str) -> bool {
    const STARTS: [(&str, &str); 4] = [
        ("json", "{\n  \""),
        ("xml", "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites"),
        ("md", "## Judge"),
        ("html", "<!doctype html>"),
    ];
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(100).read_to_end(&mut start));
    let is_precious = ["statement", "problem", "readme"]
        .iter()
        .any(|name| file_name(path).to_lowercase().starts_with(name));
    start.is_empty()
        || STARTS.iter().any(|(format, known)| *format == extension && start.starts_with(known.as_bytes()))
        || (lower_extension(path) == extension && !is_precious)
}

type Render = fn(&Run) -> String;

pub struct Reports(Vec<(Destination, Render)>);

impl Reports {
    pub fn open(flags: &ReportFlags, console: &mut Console) -> Result<Self> {
        let formats: [(_, _, Render); 4] = [
            (&flags.json, "json", json::render),
            (&flags.junit, "xml", junit::render),
            (&flags.markdown, "md", |run| markdown::render(run, github::MAX_SUMMARY_BYTES)),
            (&flags.html, "html", html::render),
        ];
        let mut reports = Vec::new();
        for (path, extension, render) in formats {
            let Some(path) = path else { continue };
            let destination = Destination::open(path, extension, console)?;
            if !matches!(destination, Destination::Stream(_))
                && reports.iter().any(|(other, _)| *other == destination)
            {
                return Err(Diagnostic::new(format!("two reports would go to `{}`", shown(path)))
                    .help("give each its own file"));
            }
            reports.push((destination, render));
        }
        Ok(Self(reports))
    }

    pub fn write(&self, run: &Run, console: &mut Console) -> Result<()> {
        tell_github(run, console);
        // One that cannot be written does not cost the others.
        let written: Vec<Result<()>> =
            self.0.iter().map(|(destination, render)| destination.write(&render(run), console)).collect();
        written.into_iter().collect()
    }
}

/// See [`Run::folder`].
pub fn folder_in_checkout() -> String {
    let below = || {
        let checkout = Path::new(&std::env::var_os("GITHUB_WORKSPACE")?).canonicalize().ok()?;
        Some(absolute(Path::new(".")).strip_prefix(checkout).ok()?.join("").to_string_lossy().into_owned())
    };
    below().unwrap_or_default()
}

pub fn tell_github(run: &Run, console: &mut Console) {
    if !console.is_on_github {
        return;
    }
    console.print_verbatim(&github::annotations(run));
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else { return };
    let append = || {
        let mut file = File::options().append(true).create(true).open(&path)?;
        let room = github::MAX_SUMMARY_BYTES.saturating_sub(file.metadata()?.len() as usize + 1);
        let summary = Some(markdown::render(run, room)).filter(|summary| summary.len() <= room);
        summary.map_or(Ok(()), |summary| writeln!(file, "{summary}"))
    };
    if let Err(error) = append() {
        console.warn(&format!("cannot write the step summary: {error}"));
    }
}
