//! `judge listen`: receives problems from the Competitive Companion browser extension.

mod companion;
mod http;

use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use companion::Payload;
pub use companion::Received;

use super::Workspace;
use crate::diagnostic::{Diagnostic, Result};
use crate::discover::Catalog;
use crate::exec::Cancel;

/// The extension posts to all of these, so one is enough; any more would bring each problem twice.
const PORTS: [u16; 7] = [10043, 10045, 27121, 10042, 6174, 4244, 1327];
const MAX_CONNECTIONS: usize = 32;

type Request = (TcpStream, std::result::Result<Vec<u8>, http::Refusal>);

pub fn bind(port: Option<u16>) -> Result<TcpListener> {
    let ports = port.map_or(PORTS.to_vec(), |port| vec![port]);
    let addresses: Vec<SocketAddr> =
        ports.into_iter().map(|port| (Ipv4Addr::LOCALHOST, port).into()).collect();
    TcpListener::bind(&addresses[..]).map_err(|error| {
        Diagnostic::new(format!("cannot listen: {error}"))
            .help("choose a port with --port, and add it to the extension's custom ports")
    })
}

/// Tells `on_request` of each problem that is saved, or why a request is refused, until it is stopped.
pub fn serve(
    listener: TcpListener,
    workspace: &Workspace,
    template: Option<&Path>,
    stop: &Cancel,
    on_request: impl Fn(std::result::Result<Received, String>),
) {
    let requests = read_requests(listener);
    while !stop.is_set() {
        let Ok((stream, body)) = requests.recv_timeout(Duration::from_millis(100)) else { continue };
        let received = body.and_then(|body| receive(&body, workspace, template));
        let status = received.as_ref().map_or_else(|(status, _)| *status, |_| "200 OK");
        on_request(received.map_err(|(_, reason)| reason));
        http::respond(stream, status);
    }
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

fn receive(
    body: &[u8],
    workspace: &Workspace,
    template: Option<&Path>,
) -> std::result::Result<Received, http::Refusal> {
    let payload = Payload::parse(body).map_err(|error| ("400 Bad Request", error.to_string()))?;
    // A new one, because each request adds a problem.
    let catalog = Catalog::new(workspace.settings.clone(), workspace.cache.clone());
    payload.save(&catalog, template).map_err(|error| ("500 Internal Server Error", error.to_string()))
}
