//! Just enough HTTP to take one POST from a browser extension, and to refuse everything else.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

const MAX_HEAD_BYTES: usize = 16 << 10;
const MAX_BODY_BYTES: usize = 8 << 20;
const PATIENCE: Duration = Duration::from_secs(3);
const EXTENSION_ORIGINS: [&str; 3] = ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

/// An HTTP status, and the reason for it.
pub type Refusal = (&'static str, String);

pub fn read_body(stream: &mut TcpStream) -> Result<Vec<u8>, Refusal> {
    let deadline = Instant::now() + PATIENCE;
    let mut received = Vec::new();
    let mut whole: Option<(usize, usize)> = None;
    loop {
        if let Some((head, length)) = whole.filter(|(head, length)| received.len() >= head + length) {
            return Ok(received[head..head + length].to_vec());
        }
        let mut chunk = [0; 1 << 16];
        let left = deadline.saturating_duration_since(Instant::now());
        match stream.set_read_timeout(Some(left)).and_then(|()| stream.read(&mut chunk)) {
            Ok(count @ 1..) => received.extend(&chunk[..count]),
            _ => return Err(("400 Bad Request", "the request ended early, or was too slow".into())),
        }
        if whole.is_none() {
            whole = check_head(&received)?;
        }
    }
}

/// The lengths of the head and of the body, once the whole head has come.
fn check_head(received: &[u8]) -> Result<Option<(usize, usize)>, Refusal> {
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut request = httparse::Request::new(&mut headers);
    let head = match request.parse(received) {
        Ok(httparse::Status::Complete(head)) => head,
        Ok(httparse::Status::Partial) if received.len() <= MAX_HEAD_BYTES => return Ok(None),
        _ => return Err(("400 Bad Request", "this is not an HTTP request".into())),
    };
    let header = |name: &str| {
        let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        found.map(|header| String::from_utf8_lossy(header.value).trim().to_lowercase())
    };
    // A page always sends its origin; and one that rebinds its own name to us still sends that as the host.
    let is_local = |host: String| {
        ["localhost", "127.0.0.1", "[::1]"]
            .iter()
            .any(|own| host.strip_prefix(own).is_some_and(|port| port.is_empty() || port.starts_with(':')))
    };
    if !header("origin").is_none_or(|origin| EXTENSION_ORIGINS.iter().any(|start| origin.starts_with(start)))
        || !header("host").is_none_or(is_local)
    {
        return Err(("403 Forbidden", "it comes from a web page".into()));
    }
    if request.method != Some("POST") {
        return Err(("405 Method Not Allowed", "only POST is accepted".into()));
    }
    if !header("content-type").is_some_and(|kind| kind.starts_with("application/json")) {
        return Err(("415 Unsupported Media Type", "its Content-Type is not application/json".into()));
    }
    match header("content-length").and_then(|length| length.parse().ok()) {
        Some(length @ ..=MAX_BODY_BYTES) => Ok(Some((head, length))),
        Some(_) => {
            Err(("413 Content Too Large", format!("its body is larger than {} MiB", MAX_BODY_BYTES >> 20)))
        }
        None => Err(("411 Length Required", "it has no Content-Length".into())),
    }
}

pub fn respond(mut stream: TcpStream, status: &str) {
    let _ = write!(stream, "HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    // Closing on unread data would reset the connection, and the sender would never see the status.
    let _ = stream
        .shutdown(std::net::Shutdown::Write)
        .and_then(|()| stream.set_read_timeout(Some(Duration::from_millis(100))));
    let deadline = Instant::now() + Duration::from_secs(1);
    while Instant::now() < deadline && stream.read(&mut [0; 1 << 16]).is_ok_and(|count| count > 0) {}
}
