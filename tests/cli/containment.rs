//! What a solution and a compiler cannot do. Each program prints the right answer only if it is stopped.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;

use crate::workspace::*;

/// Tries each thing on files, a listener and a process of the test's own.
fn escape_attempts(workspace: &Workspace, port: u16) -> String {
    format!(
        r#"use std::os::unix::fs::PermissionsExt;
        extern "C" {{ fn kill(pid: i32, signal: i32) -> i32; }}
        fn main() {{
            let dir = std::path::Path::new({dir:?});
            let escapes = [
                ("answer", std::fs::read(dir.join("problems/ab/tests/1.ans")).is_ok()),
                ("secret", std::fs::read(dir.join("secret.txt")).is_ok()),
                ("write", std::fs::write(dir.join("stray.txt"), "").is_ok()),
                ("chmod", std::fs::set_permissions(dir.join("secret.txt"), PermissionsExt::from_mode(0o777)).is_ok()),
                ("network", std::net::TcpStream::connect("127.0.0.1:{port}").is_ok()),
                ("variable", std::env::var("TOKEN").is_ok()),
                ("environ", std::fs::read("/proc/{pid}/environ").is_ok()),
                ("signal", unsafe {{ kill({pid}, 0) }} == 0),
            ];
            std::fs::write("scratch.txt", "allowed").unwrap();
            let sum = std::thread::spawn(|| 3).join().unwrap();
            escapes.iter().filter(|escape| escape.1).for_each(|escape| print!("{{}} ", escape.0));
            println!("{{sum}}");
        }}"#,
        dir = workspace.dir,
        pid = std::process::id(),
    )
}

#[test]
fn a_solution_is_contained_as_this_user_and_as_nobody() {
    if has_no_sandbox() {
        return;
    }
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let workspace = Workspace::ab().with("secret.txt", "").with_env("TOKEN", "hidden");
    workspace.write("ab.rs", escape_attempts(&workspace, listener.local_addr().unwrap().port()));
    workspace.expect("ab.rs", "AC");
    workspace.judge("doctor").exits(0).never_says("NOT blocked");
    if rustix::process::geteuid().is_root() {
        // Root's toolchain is out of that user's reach, so the program is built here.
        workspace.shell("rustc -A warnings ab.rs -o built && cp $(command -v judge) own-judge && chown -R 65534 .. && chmod 755 ..").exits(0);
        let mut command = workspace.program("./own-judge");
        command.args(["run", "--require-sandbox", "--command", "./built", "-p", "ab"]).uid(65534).gid(65534);
        Ran::from(command.output().unwrap()).exits(0);
    }
    workspace
        .judge("run ab.rs --no-sandbox --no-explain")
        .exits(1)
        .says("answer secret write chmod network environ signal 3");
    assert_eq!(
        std::fs::metadata(workspace.dir.join("secret.txt")).unwrap().permissions().mode() & 0o777,
        0o777
    );
}

#[test]
fn readable_opens_files_but_never_test_data() {
    if has_no_sandbox() {
        return;
    }
    let workspace = Workspace::ab().with("judge.toml", "readable = ['.']").with("table.txt", "3");
    for (file, verdict) in [("table.txt", "AC"), ("problems/ab/tests/1.ans", "RE")] {
        workspace.write("ab.sh", format!("cat {}/{file}", workspace.dir.display()));
        workspace.expect("ab.sh", verdict);
    }
    workspace.expect("--command 'cat problems/ab/tests/1.ans' -p ab", "RE");
}

#[test]
fn an_answer_cannot_be_included_at_compile_time() {
    let workspace =
        Workspace::ab().with("ab.rs", "fn main() { print!(include_str!(\"problems/ab/tests/1.ans\")) }");
    workspace.expect("ab.rs", "CE");
    workspace.judge("run ab.rs --no-sandbox").exits(1).says("reads the test data");
    workspace.expect("ab.rs", "CE");
    let beside = Workspace::bare()
        .with("1.in", "")
        .with("1.out", "3")
        .with("a.rs", "fn main() { print!(include_str!(\"1.out\")) }");
    beside.expect("a.rs", "CE");
}

#[test]
fn a_compiler_sees_no_environment() {
    let workspace = Workspace::ab()
        .with("ab.rs", "fn main() { print!(\"{}\", option_env!(\"TOKEN\").unwrap_or(\"3\")) }");
    workspace.with_env("TOKEN", "hidden").expect("ab.rs", "AC");
}

#[test]
fn children_count_and_are_capped() {
    let workspace = Workspace::ab();
    let with_children = |count: u32, seconds: u32, work: &str| {
        let body = format!(
            "for _ in 0..{count} {{ if unsafe {{ fork() }} == 0 {{ {work}; sleep(9); return; }} }} sleep(9);"
        );
        let prelude = "extern \"C\" { fn fork() -> i32; fn clock() -> i64; } fn sleep(s: u64) { std::thread::sleep(std::time::Duration::from_secs(s)) }";
        workspace.write("ab.rs", format!("{prelude} fn main() {{ {body} }}"));
        let result =
            workspace.result(&format!("ab.rs --no-explain --memory-limit 100MiB --time-limit {seconds}s"));
        assert_eq!(workspace.running_programs(), [""; 0]);
        format!("{} {}", result["verdict"].as_str().unwrap(), result["tests"][0]["message"].as_str().unwrap())
    };
    assert!(
        with_children(3, 1, "while unsafe { clock() } < 700_000 {}").starts_with("TLE was still computing")
    );
    assert!(with_children(3, 9, "let kept = std::hint::black_box(vec![1_u8; 50 << 20])").starts_with("MLE"));
    assert!(with_children(100, 9, "").starts_with("RE started too many"));
    assert!(
        with_children(1, 9, "for n in 0..8 { std::fs::write(n.to_string(), vec![1_u8; 40 << 20]).unwrap() }")
            .starts_with("OLE")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_daemon_does_not_outlive_its_run() {
    let workspace = Workspace::ab().with(
        "ab.rs",
        "extern \"C\" { fn fork() -> i32; fn setsid() -> i32; fn sleep(s: u32) -> u32; fn usleep(us: u32) -> i32; }
        fn main() { unsafe { if fork() == 0 { setsid(); if fork() == 0 { sleep(15); } return; } usleep(200_000); } println!(\"3\") }",
    );
    for flags in ["", "--no-sandbox"] {
        workspace.expect(&format!("ab.rs {flags}"), "AC");
        assert_eq!(workspace.running_programs(), [""; 0]);
    }
}

#[test]
fn a_missing_protection_is_said_once_or_refused() {
    let workspace =
        Workspace::ab().with("a.sh", "echo 3").with("b.sh", "echo 3").with_env("JUDGE_RUNNER", "posix");
    assert_eq!(workspace.judge("run a.sh b.sh -p ab").exits(0).stderr.matches("no sandbox").count(), 1);
    workspace.judge("run a.sh -p ab --require-sandbox").exits(2);
    workspace.judge("run a.sh -p ab --no-sandbox").exits(0).never_says("warning");
    workspace.judge("doctor").says("NOT blocked");
}
