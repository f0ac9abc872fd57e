//! Runs one step of a build, and reads what it printed when it fails.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use super::Renames;
use super::program::holds_any;
use super::tools::Tool;
use crate::cache::no_room;
use crate::config::Language;
use crate::diagnostic::{Diagnostic, Result};
use crate::exec::{Access, Capture, Command, Finished, Role, Runner};
use crate::model::{Ending, Limits, MIB, Stop, text};

pub const LIMITS: Limits = Limits { time: Duration::from_secs(60), memory: 2048 * MIB, output: 512 * MIB };
const MAX_MESSAGE_LINES: usize = 40;

/// What a system's placeholder for a tool prints, where the tool itself is not installed.
pub const PLACEHOLDER_WORDS: &[&str] = &[
    "Unable to locate a Java Runtime",
    "No Java runtime present",
    "o developer tools were found",
    "invalid active developer path",
    "Python was not found; run without arguments",
];

/// Runs one contained step of a build in the first folder; it may write to the second.
pub fn run_build_step(
    argv: Vec<OsString>,
    mut env: Vec<OsString>,
    tools: &[&Tool],
    mut access: Access,
    [dir, writable]: [&Path; 2],
    limits: Limits,
    runner: &mut Runner,
) -> Result<Finished> {
    env.extend(Tool::admit(tools, &mut access));
    access.write(writable);
    runner.fresh_dir(Role::Compiler)?;
    let grants = access.into_grants();
    let command = Command {
        role: Role::Compiler,
        argv,
        serving: None,
        env,
        dir: Some(dir.to_owned()),
        grants,
        limits,
        stack: 64 * MIB,
    };
    runner.run(command, &Capture::EMPTY)
}

fn printed(finished: &Finished) -> Vec<u8> {
    [finished.stdout.head(1 << 16), finished.stderr.head(1 << 18)].concat()
}

pub fn failed_with(finished: &Finished, complaints: &[&str]) -> bool {
    finished.outcome.exit_code() != Some(0) && holds_any(&printed(finished), complaints)
}

pub fn check_installed(finished: &Finished, language: &Language) -> Result<()> {
    // A real compiler may quote such words from the source, but never in its first line.
    let printed = printed(finished);
    let first_line = printed.split(|byte| *byte == b'\n').next().unwrap_or_default();
    if finished.outcome.exit_code() != Some(0) && holds_any(first_line, PLACEHOLDER_WORDS) {
        let message =
            format!("`{}` was not found: there is only the system's placeholder for it", language.compile[0]);
        return Err(Diagnostic::new(message).help(&language.install));
    }
    Ok(())
}

/// The message of a failed build. It is an error when the code is not to blame.
pub fn failure(finished: &Finished, renames: &Renames) -> Result<String> {
    let whole = text::visible_lines(renames.apply(&printed(finished)));
    let lines: Vec<&str> = whole.lines().collect();
    // Warnings must not push the first error out.
    let first_error = lines.iter().position(|line| line.contains("error")).unwrap_or(0);
    let lines =
        if lines.len() > MAX_MESSAGE_LINES { &lines[first_error.saturating_sub(2)..] } else { &lines };
    let mut shown: Vec<String> =
        lines.iter().take(MAX_MESSAGE_LINES).map(|line| text::clip(line, 300)).collect();
    if lines.len() > MAX_MESSAGE_LINES {
        shown.push(format!("… {} more lines", lines.len() - MAX_MESSAGE_LINES));
    }
    if finished.outcome.exit_code().is_none() || shown.is_empty() {
        shown.push(format!("the compiler {}", finished.outcome));
    }
    let message = shown.join("\n");
    if failed_with(finished, &["No space left on device", "Disk quota exceeded"]) {
        return Err(no_room("no space is left on the disk"));
    }
    if failed_with(finished, &["linker `cc` not found", "cannot execute 'cc1", "cannot execute ‘cc1"]) {
        return Err(Diagnostic::new(message).help(
            "install a C toolchain: `apt install build-essential`, or `xcode-select --install` on macOS",
        ));
    }
    if failed_with(finished, &["testlib.h: No such file", "'testlib.h' file not found"]) {
        return Err(Diagnostic::new("it includes testlib.h, which was not found")
            .help("get it from https://github.com/MikeMirzayanov/testlib, and put it beside the program or in a folder listed under `include` in judge.toml"));
    }
    match (finished.outcome.stop, finished.outcome.ending) {
        (Some(Stop::Starved), _) | (None, Ending::Signal(..) | Ending::Crash(..)) => {
            Err(Diagnostic::fault(message))
        }
        // These are a shell's codes for a command that it could not find or start.
        (None, Ending::Exit(126 | 127)) => Err(Diagnostic::new(format!(
            "the compiler could not be started:\n{message}"
        ))
        .help("if it needs files outside its own installation, list them under `readable` in judge.toml")),
        _ => Ok(message),
    }
}
