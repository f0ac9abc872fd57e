//! `judge listen`

use std::path::PathBuf;

use super::Console;
use crate::commands::{Workspace, listen};
use crate::diagnostic::{IoContext, Result, absolute};
use crate::exec::Cancel;
use crate::model::Exit;
use crate::report;

/// Receive problems from the Competitive Companion browser extension
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge listen\n  judge listen --template ~/cp/template.cpp")]
pub struct Args {
    /// The port on 127.0.0.1 [default: the first free one that the extension posts to]
    #[arg(long)]
    port: Option<u16>,
    /// Copied as each new problem's solution [default: `template` in judge.toml]
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
}

pub fn execute(args: &Args, console: &Console) -> Result<Exit> {
    let workspace = Workspace::open(console)?;
    if let Some(template) = &args.template {
        template.metadata().cannot("read", template)?;
    }
    let template = args.template.as_deref().map(absolute).or_else(|| workspace.settings.template.clone());
    let (listener, interrupt) = (listen::bind(args.port)?, Cancel::on_interrupt()?);
    let address = listener.local_addr()?;
    console.line(&format!(
        "listening on {address}; press the extension's button on a problem or a contest. Ctrl-C ends"
    ));
    if template.is_none() {
        console.aside(
            "no solution files will be written; for those, set `template` in judge.toml or give --template",
        );
    }
    listen::serve(listener, &workspace, template.as_deref(), &interrupt, |request| match request {
        Ok(received) => console.line(&report::problems::received(&received)),
        Err(reason) => console.aside(&format!("refused a request: {reason}")),
    });
    Ok(Exit::Interrupted)
}
