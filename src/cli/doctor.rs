//! `judge doctor`: the toolchains, and the protections that a contained program really meets.

use std::ffi::OsString;
use std::io::Write;
use std::process::{Command, ExitCode, Stdio};

use super::flags::WorkerFlags;
use super::session::on_interrupt;
use super::{Console, Session};
use crate::config::Language;
use crate::diagnostic::{Result, shown};
use crate::engine::generate;
use crate::model::{Exit, Source, show_bytes, text};
use crate::report::Paint;
use crate::toolchain::Toolchains;

/// As the first argument, makes the binary try what a contained program must not be able to do.
pub const PROBE_ARGUMENT: &str = "--internal-probe";

const PROBES: [(&str, &str); 5] = [
    ("reading your files", "Landlock, Linux 5.13"),
    ("writing outside the scratch folder", "Landlock, Linux 5.13"),
    ("using the network", "seccomp"),
    ("signalling other processes", "Landlock, Linux 6.12"),
    ("seeing your environment", "always"),
];

/// Show the toolchains that were found and the protections in force
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge doctor")]
pub struct Args {}

pub fn execute(console: &mut Console) -> Result<Exit> {
    let session = Session::open(console)?;
    let (Session { settings, cache, .. }, paint) = (&session, console.paint());
    let workspace = if settings.has_file {
        shown(&settings.files[0])
    } else {
        "no judge.toml here or above; defaults apply".into()
    };
    console.line(&format!("judge {}\nworkspace  {workspace}", env!("CARGO_PKG_VERSION")));
    console.line(&format!(
        "cache      {} ({} of {})",
        shown(cache.root()),
        show_bytes(cache.size()),
        show_bytes(settings.cache_size)
    ));
    console.line(&paint.with(Paint::STRONG, "\nLanguages"));
    let toolchains = Toolchains::new(cache, settings.home.clone());
    for language in settings.languages.all().filter(|language| !language.hidden) {
        let state = toolchain(language, &toolchains, &session).unwrap_or_else(|name| {
            paint.with(Paint::NOTICE, format_args!("`{name}` is missing: {}", language.install))
        });
        console.line(&format!("  {:<11} {state}", text::visible(&language.name)));
    }
    console.line(&paint.with(Paint::STRONG, "\nSandbox, as tried by a contained program just now"));
    for ((what, means), answer) in PROBES.into_iter().zip(run_probe(&session, console)?) {
        let state = if answer == b'0' {
            paint.with(Paint::GOOD, "blocked    ")
        } else {
            paint.with(Paint::BAD, "NOT blocked")
        };
        console.line(&format!("  {what:<35} {state}  ({means})"));
    }
    Ok(Exit::Success)
}

/// The version and path of the first tool. The error is the name of a tool that is missing.
fn toolchain(
    language: &Language,
    toolchains: &Toolchains<'_>,
    session: &Session,
) -> std::result::Result<String, String> {
    let names = [language.compile.first(), language.run.first()]
        .into_iter()
        .flatten()
        .filter(|name| !name.starts_with('{'));
    let tools = names
        .map(|name| toolchains.find(name, &session.here, "").map_err(|_| text::visible(name)))
        .collect::<std::result::Result<Vec<_>, _>>()?;
    let Some(tool) = tools.first() else { return Ok("needs no tool".into()) };
    let version = ["--version", "-version", "version"].iter().find_map(|flag| {
        let output = Command::new(&tool.path)
            .arg(flag)
            .stdin(Stdio::null())
            .output()
            .ok()
            .filter(|output| output.status.success())?;
        let printed = [output.stdout, output.stderr].concat();
        String::from_utf8_lossy(&printed)
            .lines()
            .find(|line| line.contains(|character: char| character.is_ascii_digit()))
            .map(str::to_owned)
    });
    Ok(format!("{}  ({})", text::visible(text::clip(&version.unwrap_or_default(), 70)), shown(&tool.path)))
}

/// A digit for each of [`PROBES`]: 1 where the program succeeded.
fn run_probe(session: &Session, console: &mut Console) -> Result<Vec<u8>> {
    let context = session.context(
        &WorkerFlags { jobs: Some(1), ..WorkerFlags::default() },
        &on_interrupt()?,
        console,
    )?;
    let private = session.cache.begin()?;
    std::fs::write(private.files().join("secret"), "")?;
    let program = Source {
        command: Some(vec![std::env::current_exe()?.to_string_lossy().into_owned()]),
        ..Source::new(session.here.join("-"))
    };
    let args = [
        PROBE_ARGUMENT.to_owned(),
        private.files().to_string_lossy().into_owned(),
        std::process::id().to_string(),
    ];
    let built = context.build_all(&[&program], &[], console)?;
    Ok(generate(&mut context.runner(), &built[0], &args)?.head(PROBES.len()))
}

/// The arguments are a folder that is not ours to touch, and the judge's process id.
pub fn probe(arguments: &[OsString]) -> ExitCode {
    let [dir, pid] = arguments else { return ExitCode::FAILURE };
    let dir = std::path::Path::new(dir);
    let judge = pid.to_str().and_then(|pid| rustix::process::Pid::from_raw(pid.parse().ok()?));
    let successes = [
        std::fs::read(dir.join("secret")).is_ok(),
        std::fs::write(dir.join("stray"), "").is_ok(),
        std::net::UdpSocket::bind("127.0.0.1:0").is_ok(),
        // Signal 0 only asks whether one could be sent.
        judge.is_some_and(|judge| rustix::process::test_kill_process(judge).is_ok()),
        std::env::vars_os().any(|(name, _)| {
            !["PATH", "HOME", "TMPDIR", "LC_ALL", "__CF_USER_TEXT_ENCODING"].iter().any(|own| name == *own)
        }),
    ];
    std::io::stdout()
        .write_all(&successes.map(|success| b'0' + u8::from(success)))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
