//! Verdicts and commands on every system, Windows too, with nothing but Python and g++.

use std::io::{BufRead, BufReader};

use crate::workspace::{Background, Workspace, assert_note, column, is_missing, wait_until};

pub const SUM_PY: &str = "print(sum(map(int, input().split())))\n";

pub fn cpp(body: &str) -> String {
    format!("#include <bits/stdc++.h>\nusing namespace std;\n{body}\n")
}

pub const SUM_MAIN: &str = "int main() { long long a, b; cin >> a >> b; cout << a + b << endl; }";

#[test]
fn python_earns_each_verdict() {
    let workspace = Workspace::ab();
    for (verdict, flags, code) in [
        ("AC", "", SUM_PY),
        ("AC", "", "print(sum(map(int, open('/dev/stdin').read().split())))"),
        ("AC", "", "import sys\nif __name__ == '__main__':\n    print(3)\n    sys.exit(0)"),
        (
            "AC",
            "",
            "import threading\nthreading.stack_size(1 << 28)\nthreading.Thread(target=lambda: print(3)).start()",
        ),
        ("WA", "", "print(4)"),
        ("RE", "", "print(3)\nraise SystemExit(7)"),
        ("CE", "", "print(3"),
        ("TLE", "--time-limit 300ms", "while True: pass"),
        ("TLE", "--time-limit 300ms", "import time\ntime.sleep(30)"),
        ("MLE", "--memory-limit 64MiB", "import time\nheld = b'x' * (200 << 20)\ntime.sleep(1)"),
        ("OLE", "--time-limit 10s", "for _ in range(100): print('x' * (1 << 20))"),
    ] {
        workspace.write("a.py", code);
        workspace.expect(&format!("a.py -p ab {flags}"), verdict);
    }
}

#[test]
fn a_traceback_gives_the_line_in_a_korean_file() {
    let path = "백준/1000. A＋B/풀이 1.py";
    let workspace = Workspace::ab().with(path, "a = []\nprint('값', a[0])\n");
    let result = workspace.expect(&format!("'{path}' -p ab"), "RE");
    assert_eq!(result["path"], path);
    assert_note(&result, &format!("IndexError at {path}:2"));
    assert!(!result.to_string().contains("\\\\r"), "{result:#}");
}

#[test]
fn korean_text_and_exact_line_ends_are_the_same_on_every_system() {
    let workspace = Workspace::new()
        .with_test("echo/tests/묶음/하나", "안녕\n", "안녕\n2\n")
        .with("problems/echo/problem.toml", "[compare]\nmode = \"exact\"\n")
        .with("a.py", "word = input()\nprint(word)\nprint(len(word))\n");
    assert_eq!(column(&workspace.expect("a.py -p echo", "AC")["tests"], "name"), "묶음/하나");
}

#[test]
fn cpp_is_built_from_a_korean_folder_and_again_when_its_header_changes() {
    if is_missing("g++") {
        return;
    }
    let workspace = Workspace::ab()
        .with(
            "내 풀이/합.cpp",
            "#include \"sum.h\"\n#include <cstdio>\nint main() { printf(\"%d\\n\", SUM); }",
        )
        .with("내 풀이/sum.h", "#define SUM 3\n")
        .with_env("JUDGE_LOG", "debug");
    workspace.judge("run '내 풀이/합.cpp' -p ab").exits(0).says("cache miss: build");
    workspace.judge("run '내 풀이/합.cpp' -p ab").exits(0).says("cache hit: build");
    workspace.write("내 풀이/sum.h", "#define SUM 4\n");
    workspace.expect("'내 풀이/합.cpp' -p ab", "WA");
    workspace.write("내 풀이/합.cpp", "\nint main() { return missing; }");
    let result = workspace.expect("'내 풀이/합.cpp' -p ab", "CE");
    assert_eq!(result["location"], serde_json::json!({"path": "내 풀이/합.cpp", "line": 2}));
    assert!(workspace.is_scratch_clean());
}

#[test]
fn cpp_has_a_deep_stack_and_its_failures_have_causes() {
    if is_missing("g++") {
        return;
    }
    let workspace = Workspace::ab();
    let recursion = |depth: &str| {
        format!(
            "#include <cstdio>\nint go(long long n) {{ volatile char pad[256]; pad[0] = 0; return n ? go(n - 1) + pad[0] : 3; }}\nint main() {{ printf(\"%d\", go({depth})); }}"
        )
    };
    workspace.write("a.cpp", recursion("400000"));
    workspace.expect("a.cpp -p ab", "AC");
    workspace.write("a.cpp", recursion("-1"));
    assert_note(&workspace.result("a.cpp -p ab --memory-limit 64MiB"), "stack overflow");
    workspace.write(
        "a.cpp",
        "#include <cstdio>\nint main() { int a; scanf(\"%d\", &a);\nprintf(\"%d\", a + 2147483647); }",
    );
    assert_note(&workspace.expect("a.cpp -p ab", "WA"), "integer overflow at a.cpp:3");
    workspace.write("a.cpp", "int *volatile nowhere;\nint main() { return *nowhere; }");
    assert!(workspace.expect("a.cpp -p ab", "RE")["causes"].to_string().contains("bad-memory-access"));
}

const INTERACTOR: &str = "\
import sys
secret = int(open(sys.argv[1]).read())
for _ in range(12):
    guess = sys.stdin.readline()
    if not guess.strip(): sys.exit(1)
    print('=' if int(guess) == secret else '<' if secret < int(guess) else '>', flush=True)
    if int(guess) == secret: sys.exit(0)
sys.exit(1)
";

#[test]
fn an_interactor_rules_on_a_solution() {
    let workspace = Workspace::new()
        .with("problems/guess/problem.toml", "[limits]\ntime = \"2s\"\n")
        .with("problems/guess/interactor.py", INTERACTOR)
        .with("problems/guess/tests/1.in", "700\n");
    let bisect = "low, high = 1, 1000\nwhile True:\n    mid = (low + high) // 2\n    print(mid, flush=True)\n    reply = input()\n    if reply == '=': break\n    low, high = (low, mid - 1) if reply == '<' else (mid + 1, high)\n";
    for (verdict, code) in [
        ("AC", bisect),
        ("WA", "while True:\n    print(1, flush=True)\n    input()\n"),
        ("RE", "print(1, flush=True)\ninput()\n1 / 0\n"),
        ("TLE", "import sys\nsys.stdout.write('1\\n')\nsys.stdin.readline()\n"),
    ] {
        workspace.write("a.py", code);
        workspace.expect("a.py -p guess", verdict);
    }
}

#[test]
fn a_program_may_write_the_same_named_file_on_each_test() {
    let workspace = Workspace::ab().with_test("ab/tests/2", "2 2\n", "4\n").with(
        "a.py",
        "open('out.txt', 'w').write(str(sum(map(int, open('in.txt').read().split()))) + '\\n')",
    );
    workspace.expect("a.py -p ab -j 1 --input-file in.txt --output-file out.txt", "AC");
}

#[test]
fn a_setter_goes_from_init_to_a_checked_problem() {
    if is_missing("g++") {
        return;
    }
    let workspace = Workspace::bare();
    workspace.judge("init").exits(0);
    workspace.judge("show gears").exits(0);
    workspace.write("problems/ab/problem.toml", "");
    workspace.write("problems/ab/input.spec", "a in 1..100, b in 1..100\n");
    workspace.write("problems/ab/reference.cpp", cpp(SUM_MAIN));
    workspace.write("wrong.py", "a, b = map(int, input().split())\nprint(a + b if a < 50 else 0)\n");
    workspace.judge_with_stdin("add ab", "1 2\r\n").exits(0);
    workspace.judge("gen ab --seed 1 --save").exits(0);
    workspace.judge("stress wrong.py -p ab --time 60s --save").exits(1).says("50 1");
    workspace.judge("list").exits(0).says("ab");
    workspace.judge("check ab").exits(0);
    workspace.judge("run wrong.py -p ab --json run.json --junit run.xml").exits(1);
    workspace.judge("report run.json --html run.html").exits(1);
    assert!(workspace.read("run.html").contains("wrong.py"));
    let tests = std::fs::read_dir(workspace.dir.join("problems/ab/tests")).unwrap();
    let tests: Vec<Vec<u8>> = tests.map(|entry| std::fs::read(entry.unwrap().path()).unwrap()).collect();
    assert!(tests.len() == 6 && tests.iter().all(|bytes| !bytes.contains(&b'\r')), "{tests:?}");
    workspace.judge("doctor").exits(0).says("Python 3");
    workspace.judge("clean").exits(0);
}

#[test]
fn watch_judges_again_after_a_save() {
    let workspace = Workspace::ab().with("a.py", "print(4)");
    let mut watch = Background::start(&mut workspace.command("watch a.py -p ab"));
    let mut lines =
        BufReader::new(watch.0.as_mut().unwrap().stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.starts_with("FAIL")));
    workspace.write("a.py", SUM_PY);
    assert!(lines.any(|line| line.starts_with("PASS")));
}

/// A solution whose child holds a port for a minute, and writes its number down.
fn with_lingering_child(then: &str) -> Workspace {
    let workspace = Workspace::ab();
    let child = format!(
        "import os, socket, time\nport = socket.create_server(('127.0.0.1', 0))\npath = {:?}\nopen(path + '~', 'w').write(str(port.getsockname()[1]))\nos.rename(path + '~', path)\ntime.sleep(90)",
        workspace.dir.join("port")
    );
    let parent = format!(
        "import os, subprocess, sys, time\nsubprocess.Popen([sys.executable, '-c', {child:?}])\nwhile not os.path.exists({:?}): time.sleep(0.01)\n{then}\n",
        workspace.dir.join("port")
    );
    workspace.with("a.py", parent)
}

fn is_child_gone(workspace: &Workspace) -> bool {
    std::net::TcpStream::connect(format!("127.0.0.1:{}", workspace.read("port"))).is_err()
}

#[test]
fn no_process_outlives_its_run_or_a_killed_judge() {
    let workspace = with_lingering_child("print(3)");
    workspace.expect("a.py -p ab --no-sandbox --time-limit 30s", "AC");
    assert!(is_child_gone(&workspace));

    let workspace = with_lingering_child("time.sleep(90)");
    let judge = Background::start(&mut workspace.command("run a.py -p ab --no-sandbox --time-limit 60s"));
    wait_until(|| workspace.has("port"));
    assert!(!is_child_gone(&workspace));
    drop(judge);
    wait_until(|| is_child_gone(&workspace));
}
