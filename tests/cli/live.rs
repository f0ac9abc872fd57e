//! What waits for the user: `judge watch`, `judge listen`, and a paste on a terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::net::TcpStream;

use rustix::process::Signal;
use rustix::termios::LocalModes;

use crate::workspace::*;

fn logged(workspace: &Workspace, args: &str) -> Background {
    let log = File::create(workspace.outside.join("log")).unwrap();
    Background::start(workspace.command(args).stderr(log.try_clone().unwrap()).stdout(log))
}

#[test]
fn each_save_gives_one_run() {
    let workspace = Workspace::ab().with("ab.sh", "echo 3");
    let judge = logged(&workspace, "watch ab.sh --time-limit 60s");
    let after_round =
        |count: usize| wait_until(|| workspace.read("../log").matches("watching").count() == count);
    after_round(1);
    workspace.write(".ab.sh.swp", "echo 4");
    workspace.shell("mv ab.sh ab.sh~ && mv .ab.sh.swp ab.sh").exits(0);
    after_round(2);
    workspace.write("problems/ab/tests/1.ans", "4");
    after_round(3);
    workspace.write("judge.toml", "oops = 1");
    after_round(4);
    workspace.write("ab.sh", "echo started > $TMPDIR/mark; sleep 100");
    workspace.write("judge.toml", "");
    wait_until(|| !workspace.shell("ls ../tmp/*/run/mark").stdout.is_empty());
    workspace.write("ab.sh", "echo 4");
    wait_until(|| workspace.read("../log").matches("PASS").count() == 3);
    judge.end_with(Signal::INT).exits(130);
    let log = workspace.read("../log");
    let events: Vec<&str> = log
        .lines()
        .filter_map(|line| ["PASS", "FAIL"].into_iter().find(|word| line.starts_with(word)))
        .collect();
    assert_eq!(events, ["PASS", "FAIL", "PASS", "PASS"], "{log}");
}

const PAYLOAD: &str = r#"{"name": "G. Castle Defense", "group": "Codeforces - Round 40", "url": "https://codeforces.com/problemset/problem/954/G",
    "interactive": false, "memoryLimit": 256, "timeLimit": 1500, "tests": [{"input": "1 2\n", "output": "3\n"}], "testType": "single",
    "input": {"type": "stdin"}, "output": {"type": "stdout"}, "languages": {"java": {"mainClass": "Main", "taskClass": "GCastleDefense"}},
    "batch": {"id": "123e67c8-03c6-44a4-a3f9-5918533f9fb2", "size": 1}}"#;

#[test]
fn problems_are_received_from_the_extension_only() {
    let workspace =
        Workspace::new().with("template.rs", SUM_RS).with("judge.toml", "template = 'template.rs'");
    let judge = logged(&workspace, "listen --port 0");
    wait_until(|| workspace.read("../log").contains(';'));
    let address = workspace.read("../log").split([' ', ';']).nth(2).unwrap().to_owned();
    assert!(address.starts_with("127.0.0.1:"));
    let post = |headers: &str, body: &str| {
        let mut stream = TcpStream::connect(&address).unwrap();
        write!(
            stream,
            "POST / HTTP/1.1\r\n{headers}Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response[9..12].to_owned()
    };
    assert_eq!(post("Origin: https://example.com\r\n", PAYLOAD), "403");
    assert_eq!(post("Host: example.com\r\n", PAYLOAD), "403");
    assert_eq!(post("Content-Length: 999999999\r\n", PAYLOAD), "413");
    assert_eq!(post("", "{\"name\": 1}"), "400");
    assert!(!workspace.has("problems"));
    assert_eq!(post("Host: localhost:10043\r\nOrigin: chrome-extension://abc\r\n", PAYLOAD), "200");
    workspace.write("solutions/g-castle-defense.rs", format!("// mine\n{SUM_RS}"));
    assert_eq!(post("", PAYLOAD), "200");
    assert!(workspace.read("solutions/g-castle-defense.rs").starts_with("// mine"));
    for name in ["../../A. x", "B. 두 수", "G. Castle Defense"] {
        assert_eq!(
            post(
                "",
                &PAYLOAD
                    .replace("G. Castle Defense", name)
                    .replace("\"size\": 1", "\"size\": 3")
                    .replace("954", "955")
            ),
            "200"
        );
    }
    judge.end_with(Signal::INT).exits(130);
    assert!(workspace.has("problems/codeforces-round-40/a-x/tests/sample-1.in"));
    let report = workspace.judge("run --json -").exits(0).json();
    assert_eq!(
        column(&report["solutions"], "problem"),
        "a-x b-두-수 g-castle-defense-copy2 g-castle-defense"
    );
    assert_eq!(report["solutions"][0]["time_limit_ms"], 1500.0);
}

/// Runs the judge with a terminal as its stdin, and types each text once it has prompted for it.
fn typed(workspace: &Workspace, args: &str, texts: &[&str]) -> i32 {
    let (mut keyboard, terminal) = pseudo_terminal();
    let modes = || rustix::termios::tcgetattr(&terminal).unwrap().local_modes & LocalModes::ICANON;
    let log = File::create(workspace.outside.join("log")).unwrap();
    let mut echo = keyboard.try_clone().unwrap();
    std::thread::spawn(move || std::io::copy(&mut echo, &mut std::io::sink()));
    let mut judge = workspace.command(args).stdin(terminal.try_clone().unwrap()).stderr(log).spawn().unwrap();
    for (earlier, text) in texts.iter().enumerate() {
        wait_until(|| workspace.read("../log").matches("Paste").count() > earlier);
        keyboard.write_all(text.as_bytes()).unwrap();
    }
    let code = judge.wait().unwrap().code().unwrap();
    assert_eq!(modes(), LocalModes::ICANON);
    code
}

#[test]
fn a_paste_on_a_terminal_is_taken_whole() {
    let (workspace, long) = (Workspace::ab(), "12345 ".repeat(2000) + "6");
    assert_eq!(
        typed(
            &workspace,
            "add ab --name long",
            &[&format!("{long}\rno no\x157 oops\x17\x1a가\x7f\r\x04"), "8\x04"]
        ),
        0
    );
    assert_eq!(workspace.read("problems/ab/tests/long.in"), format!("{long}\n7\n"));
    assert_eq!(typed(&workspace, "add ab --name unknown", &["5\r\x04", "\x04"]), 2);
    assert_eq!(typed(&workspace, "add ab --name stopped", &["5\r\x03"]), 130);
    assert!(!workspace.has("problems/ab/tests/unknown.in") && !workspace.has("problems/ab/tests/stopped.in"));
}
