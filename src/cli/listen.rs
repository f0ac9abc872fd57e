//! `judge listen`

use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;

use super::session::on_interrupt;
use super::{Console, Session, http};
use crate::author::companion::Payload;
use crate::diagnostic::{Diagnostic, IoContext, Result, absolute, shown};
use crate::model::{Exit, text};

/// The extension posts to all of these, so one is enough; any more would bring each problem twice.
const PORTS: [u16; 7] = [10043, 10045, 27121, 10042, 6174, 4244, 1327];
const MAX_CONNECTIONS: usize = 32;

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

type Request = (TcpStream, std::result::Result<Vec<u8>, http::Refusal>);

pub fn execute(args: &Args, console: &mut Console) -> Result<Exit> {
    let mut session = Session::open(console)?;
    if let Some(template) = &args.template {
        template.metadata().cannot("read", template)?;
        session.settings.template = Some(absolute(template));
    }
    let ports = args.port.map_or(PORTS.to_vec(), |port| vec![port]);
    let listener = TcpListener::bind(
        &ports.iter().map(|port| (Ipv4Addr::LOCALHOST, *port).into()).collect::<Vec<_>>()[..],
    );
    let listener = listener.map_err(|error| {
        Diagnostic::new(format!("cannot listen: {error}"))
            .help("choose a port with --port, and add it to the extension's custom ports")
    })?;
    let interrupt = on_interrupt()?;
    console.line(&format!(
        "listening on {}; press the extension's button on a problem or a contest. Ctrl-C ends",
        listener.local_addr()?
    ));
    if session.settings.template.is_none() {
        console.aside(
            "no solution files will be written; for those, set `template` in judge.toml or give --template",
        );
    }
    let requests = read_requests(listener);
    while !interrupt.is_set() {
        let Ok((stream, body)) = requests.recv_timeout(Duration::from_millis(100)) else { continue };
        let status = body.and_then(|body| receive(&body, &session, console)).map_or_else(
            |(status, reason)| {
                console.aside(&format!("refused a request: {reason}"));
                status
            },
            |()| "200 OK",
        );
        http::respond(stream, status);
    }
    Ok(Exit::Interrupted)
}

/// Reads on threads of their own, so that a slow sender holds up nobody.
fn read_requests(listener: TcpListener) -> mpsc::Receiver<Request> {
    let (sender, requests) = mpsc::sync_channel(0);
    let listener = std::sync::Arc::new(listener);
    for (listener, sender) in std::iter::repeat_n((listener, sender), MAX_CONNECTIONS) {
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let body = http::read_body(&mut stream);
                let _ = sender.send((stream, body));
            }
        });
    }
    requests
}

fn receive(body: &[u8], session: &Session, console: &mut Console) -> std::result::Result<(), http::Refusal> {
    let payload = Payload::parse(body).map_err(|error| ("400 Bad Request", error.to_string()))?;
    let received = payload
        .save(&session.settings, &session.catalog())
        .map_err(|error| ("500 Internal Server Error", error.to_string()))?;
    let solution =
        received.solution.map(|path| format!("; solve it in {}", shown(&path))).unwrap_or_default();
    console.line(&match received.is_new {
        true => format!(
            "wrote {} with {}{solution}",
            shown(&received.dir),
            text::counted(received.samples, "sample")
        ),
        false => format!("kept {}, which was there already{solution}", shown(&received.dir)),
    });
    Ok(())
}
