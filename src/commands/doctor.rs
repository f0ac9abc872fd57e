//! `judge doctor`: the toolchains, and the protections that a contained program really meets.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::Context;
use crate::config::Language;
use crate::diagnostic::{Diagnostic, Result};
use crate::exec::log_start;
use crate::judge::run_generator;
use crate::model::Source;
use crate::sys;
use crate::toolchain::{Built, Mode};

/// As the first argument, makes the binary try what a contained program must not be able to do.
pub const PROBE_ARGUMENT: &str = "--internal-probe";

/// What is tried, and what stops it.
const PROBES: [(&str, &str); 5] = [
    ("reading your files", "Landlock, Linux 5.13"),
    ("writing outside the scratch folder", "Landlock, Linux 5.13"),
    ("using the network", "seccomp"),
    ("signalling other processes", "Landlock, Linux 6.12"),
    ("seeing your environment", "always"),
];

pub enum Toolchain {
    NeedsNone,
    /// Of the language's first tool.
    Found {
        version: String,
        path: PathBuf,
    },
    Missing {
        tool: String,
        install: String,
    },
}

pub struct Protection {
    pub against: &'static str,
    pub means: &'static str,
    pub holds: bool,
}

/// By the name of each language.
pub fn toolchains(context: &Context) -> Vec<(String, Toolchain)> {
    let languages = context.workspace.settings.languages.all().filter(|language| !language.hidden);
    languages.map(|language| (language.name.clone(), toolchain(context, language))).collect()
}

fn toolchain(context: &Context, language: &Language) -> Toolchain {
    let mut first = None;
    for name in [language.compile.first(), language.run.first()]
        .into_iter()
        .flatten()
        .filter(|name| !name.starts_with('{'))
    {
        match context.builder.tools.find(name, &context.workspace.here, "") {
            Ok(tool) => first = first.or(Some(tool)),
            Err(_) => return Toolchain::Missing { tool: name.clone(), install: language.install.clone() },
        }
    }
    first.map_or(Toolchain::NeedsNone, |tool| Toolchain::Found {
        version: version(&tool.path).unwrap_or_default(),
        path: tool.path.clone(),
    })
}

fn version(tool: &Path) -> Option<String> {
    ["--version", "-version", "version"].iter().find_map(|flag| {
        log_start([tool.as_os_str(), flag.as_ref()]);
        let output = Command::new(tool)
            .arg(flag)
            .stdin(Stdio::null())
            .output()
            .ok()
            .filter(|output| output.status.success())?;
        let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        printed
            .lines()
            .find(|line| line.contains(|character: char| character.is_ascii_digit()))
            .map(str::to_owned)
    })
}

/// Runs this very binary as a contained program, to see what it can do.
pub fn protections(context: &Context) -> Result<Vec<Protection>> {
    let private = context.workspace.cache.begin()?;
    std::fs::write(private.files().join("secret"), "")?;
    let command = vec![std::env::current_exe()?.to_string_lossy().into_owned()];
    let source = Source { command: Some(command), ..Source::new(context.workspace.here.join("-")) };
    let runner = &mut *context.workers.runner();
    let Built::Ready(program) = context.builder.build(&source, &[], Mode::Plain, runner)? else {
        return Err(Diagnostic::fault("the judge cannot start itself"));
    };
    let args = [
        PROBE_ARGUMENT.to_owned(),
        private.files().to_string_lossy().into_owned(),
        std::process::id().to_string(),
    ];
    let digits = run_generator(runner, &program, &args)?.head(PROBES.len());
    Ok(PROBES
        .into_iter()
        .zip(digits)
        .map(|((against, means), digit)| Protection { against, means, holds: digit == b'0' })
        .collect())
}

/// A digit for each of [`PROBES`]: 1 where it succeeded. The arguments are a folder that is not ours to
/// touch, and the judge's process id.
pub fn probe(arguments: &[OsString]) -> Option<[u8; 5]> {
    const OWN_VARIABLES: [&str; 5] = ["PATH", "HOME", "TMPDIR", "LC_ALL", "__CF_USER_TEXT_ENCODING"];
    let [dir, pid] = arguments else { return None };
    let (dir, pid) = (Path::new(dir), pid.to_str()?.parse().ok()?);
    let successes = [
        std::fs::read(dir.join("secret")).is_ok(),
        std::fs::write(dir.join("stray"), "").is_ok(),
        std::net::UdpSocket::bind("127.0.0.1:0").is_ok(),
        sys::can_signal(pid),
        std::env::vars_os().any(|(name, _)| !OWN_VARIABLES.iter().any(|own| name == *own)),
    ];
    Some(successes.map(|success| b'0' + u8::from(success)))
}
