//! A search starts Python and Java once. Nothing passes from one case to the next, and fresh processes decide.

use crate::everywhere::SUM_PY;
use crate::workspace::{Background, Workspace, has_no_sandbox, is_missing};

const CASES: usize = 60;

fn workspace() -> Workspace {
    Workspace::ab()
        .with("problems/ab/problem.toml", "[limits]\ntime = \"2s\"\n")
        .with("problems/ab/input.spec", "a in 1..1000, b in 1..1000\n")
        .with("problems/ab/reference.py", SUM_PY)
        .with_env("JUDGE_LOG", "debug")
}

/// Stresses a right solution, and gives how often a command that has this word was started.
fn starts(workspace: &Workspace, file: &str, word: &str) -> usize {
    let ran = workspace.judge(&format!("stress {file} -p ab --cases {CASES} -j 1")).exits(0);
    ran.stderr.lines().filter(|line| line.contains("starting") && line.contains(word)).count()
}

#[test]
fn python_is_started_once_however_it_reads_and_ends() {
    let workspace = workspace();
    for code in [
        "print(sum(map(int, open(0).read().split())))",
        "import os\nos.write(1, b'%d' % sum(map(int, os.read(0, os.fstat(0).st_size).split())))",
        "out = open(1, 'w')\nout.write(str(sum(map(int, open('/dev/stdin').read().split()))))",
        "import sys\nif __name__ == '__main__':\n    print(eval(input().replace(' ', '+')), file=sys.stdout)\n    sys.exit()\nprint('never')",
        "import threading\nthreading.Thread(target=lambda: print(sum(map(int, input().split())))).start()",
        "import atexit, sys\nprint('debug', file=sys.stderr)\natexit.register(print, sum(map(int, input().split())))",
        "import math\nmath.runs = getattr(math, 'runs', 0) + 1\nprint(sum(map(int, input().split())) * math.runs)",
    ] {
        workspace.write("a.py", code);
        assert!(starts(&workspace, "a.py", "a.py") < CASES / 2, "{code}");
    }
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn a_compiled_generator_is_started_once_and_gets_each_seed() {
    let generator =
        "#include <stdio.h>\nint main(int n, char **words) { printf(\"%s %d\\n\", words[1], n); }";
    let workspace = Workspace::bare()
        .with_env("JUDGE_LOG", "debug")
        .with("a.py", "a, b = map(int, input().split())\nprint(a + b + ((a, b) == (150, 2)))")
        .with("brute.py", SUM_PY)
        .with("gen.c", generator);
    let ran = workspace.judge("stress a.py --reference brute.py --generator gen.c --seed 1 --cases 200 -j 1");
    let ran = ran.exits(1).says("with seed 150");
    assert!(ran.stderr.matches("debug: starting").count() < CASES, "{}", ran.stderr);
}

#[test]
fn a_validator_is_started_once_and_still_refuses() {
    // It sees every input of a draft.
    let workspace = Workspace::ab()
        .with_env("JUDGE_LOG", "debug")
        .with("problems/ab/reference.py", SUM_PY)
        .with("problems/ab/tests/wide.in", "1000 1000\n")
        .with("problems/ab/validator.py", "a, b = map(int, input().split())\nassert a % 16 != 11")
        .with("a.py", "a, b = map(int, input().split())\nprint(a + b + (a % 16 == 11))");
    assert!(starts(&workspace, "a.py", "validator.py") < CASES / 2);
}

#[test]
fn a_program_that_leaves_a_file_or_a_process_is_started_afresh() {
    let workspace = workspace();
    for code in [
        "import os\nprint(0 if os.path.exists('mark') else sum(map(int, input().split())))\nopen('mark', 'w')",
        "import os\nif os.fork():\n    print(sum(map(int, input().split())))",
    ] {
        workspace.write("a.py", code);
        assert!(starts(&workspace, "a.py", "a.py") >= CASES, "{code}");
    }
}

#[test]
fn failures_that_come_late_are_found_with_their_own_verdicts() {
    let workspace = workspace();
    for (fault, verdict) in [("print(0)", "WA"), ("raise SystemExit(3)", "RE"), ("while True: pass", "TLE")] {
        workspace.write(
            "a.py",
            format!("a, b = map(int, input().split())\nif a % 16 == 11:\n    {fault}\nprint(a + b)"),
        );
        let ran = workspace
            .judge("stress a.py -p ab --cases 2000 --time-limit 600ms --shrink-time 2s --json -")
            .exits(1);
        let found = &ran.json()["counterexample"];
        let first: u32 = found["input"].as_str().unwrap().split(' ').next().unwrap().parse().unwrap();
        assert!(found["verdict"] == verdict && first % 16 == 11, "{found}");
    }
}

#[test]
fn each_run_draws_other_random_numbers() {
    // With one state for all runs, a server would give the same wrong answer every time, or never.
    let code = "import random\na, b = map(int, input().split())\nprint(a + b + (a % 16 == 11 and random.random() < 0.3))";
    workspace().with("a.py", code).judge("stress a.py -p ab --cases 5000 --shrink-time 1s").exits(1);
}

#[test]
fn a_failure_that_only_a_server_gives_is_none() {
    let code = "import sys\na, b = map(int, input().split())\nprint(a + b + (a % 8 == 3 and sys._getframe().f_back is not None))";
    let workspace = workspace().with("a.py", code);
    workspace.judge("stress a.py -p ab --cases 100 -j 1").exits(0).says("a failure did not repeat");
}

#[test]
fn a_generator_that_ignores_its_seed_still_finds_the_failure() {
    let workspace = Workspace::bare()
        .with("a.py", "a, b = map(int, input().split())\nprint(a + b + (a == 50))")
        .with("brute.py", SUM_PY)
        .with("gen.sh", "echo $((RANDOM % 60)) $RANDOM$RANDOM | sed 's/ / 1/'");
    let ran = workspace.judge("stress a.py --reference brute.py --generator gen.sh --cases 1500");
    ran.exits(1).says("the generator ignores the seed");
}

#[test]
fn a_served_program_is_contained() {
    if has_no_sandbox() {
        return;
    }
    let workspace = workspace();
    let answer = workspace.dir.join("problems/ab/tests/1.ans");
    workspace.write("a.py", format!("try:\n    open({answer:?})\nexcept PermissionError:\n    {SUM_PY}"));
    assert!(starts(&workspace, "a.py", "a.py") < CASES / 2);
    assert!(workspace.is_scratch_clean());
}

#[test]
fn java_is_started_once_and_keeps_no_static_state() {
    if is_missing("javac") {
        return;
    }
    let workspace = workspace();
    let write = |body: &str| {
        let sum = "static long total; static void sum() { Scanner in = new Scanner(System.in); total += in.nextLong() + in.nextLong(); in.close(); }";
        let main = format!("public static void main(String[] args) {{ {body} }}");
        workspace.write("Main.java", format!("import java.util.*;\npublic class Main {{ {sum}\n{main} }}"));
    };
    write(
        "new Thread(null, () -> { sum(); System.out.println(total); System.out.close(); }, \"\", 1 << 26).start();",
    );
    assert!(starts(&workspace, "Main.java", "-Xss") < CASES / 2);
    write("sum(); System.out.println(total); if (total % 8 == 0) Runtime.getRuntime().exit(0);");
    starts(&workspace, "Main.java", "-Xss");
    // A double takes two places in the constant pool that the server rewrites.
    write(
        "sum(); System.out.println(total + (long) Math.floor(0.5)); try { System.exit(0); } finally { System.out.println(0); }",
    );
    assert!(starts(&workspace, "Main.java", "-Xss") < CASES / 2);
    write("sum(); System.out.println(total); System.exit(total % 16 == 11 ? 3 : 0);");
    workspace.judge("stress Main.java -p ab --cases 2000").exits(1).says("RE").says("exit code 3");
    write("sum(); System.out.println(total % 16 == 11 ? 0 : total);");
    workspace.judge("stress Main.java -p ab --cases 2000").exits(1).says("WA");
}

#[test]
fn a_failure_on_a_sample_is_shown_while_other_tests_are_being_made() {
    let workspace = Workspace::ab()
        .with("problems/ab/reference.sh", "sleep 4; echo 3")
        .with("problems/ab/tests/2.in", "2 1\n")
        .with("a.sh", "echo 4");
    let mut judge = Background::start(&mut workspace.command("run a.sh -p ab -j 1"));
    let stderr = std::io::BufReader::new(judge.0.as_mut().unwrap().stderr.take().unwrap());
    assert!(std::io::BufRead::lines(stderr).any(|line| line.unwrap().contains("a.sh has failed the test")));
}

#[test]
fn a_large_output_that_differs_in_one_byte_is_wrong() {
    let workspace = Workspace::new().with_test("big/tests/1", "", "1\n".repeat(1 << 20));
    for line in [0, (1 << 19) - 1, 1 << 19, (1 << 20) - 1] {
        workspace.write(
            "a.py",
            format!("print('1\\n' * {line} + '2\\n' + '1\\n' * {}, end='')", (1 << 20) - 1 - line),
        );
        workspace.judge("run a.py -p big").exits(1).says(&format!("line {}: expected 1, got 2", line + 1));
    }
}

#[test]
fn a_large_input_is_the_same_whether_it_is_copied_or_not() {
    let workspace = Workspace::new().with_test("big/tests/lf", "1\n".repeat(1 << 20), "2097152\n").with_test(
        "big/tests/crlf-at-the-end",
        "1\n".repeat((1 << 20) - 1) + "1\r\n",
        "2097152\n",
    );
    for code in ["print(len(open(0, 'rb').read()))", "print(len(open('/dev/stdin', 'r+b').read()))"] {
        workspace.write("a.py", code);
        workspace.expect("a.py -p big", "AC");
    }
    workspace.write("a.py", "open('/de' + 'v/stdin', 'w').write('lost')");
    workspace.judge("run a.py -p big").exits(1);
    assert_eq!(workspace.read("problems/big/tests/lf.in").len(), 2 << 20);
}

#[test]
fn java_that_a_server_would_flatter_is_started_afresh() {
    if is_missing("javac") {
        return;
    }
    for body in [
        "Set.of(1, 2, 3).iterator();",
        "Map.of(1, 2, 3, 4).keySet();",
        "Thread late = new Thread(); late.setDaemon(true);",
    ] {
        let sum = "Scanner in = new Scanner(System.in); System.out.println(in.nextInt() + in.nextInt());";
        let code = format!(
            "import java.util.*; class Main {{ public static void main(String[] a) {{ {body} {sum} }} }}"
        );
        let ran = workspace().with("Main.java", code).judge("stress Main.java -p ab --cases 6 -j 1").exits(0);
        ran.says("-Xss").never_says("Server");
    }
}

#[test]
fn the_newest_java_reads_each_input_anew() {
    let Some(workspace) = workspace().with_newest() else { return };
    let code = "public class Main { public static void main(String[] a) { String[] n = IO.readln().split(\" \"); \
        IO.println(Integer.parseInt(n[0]) + Integer.parseInt(n[1])); } }";
    workspace.write("Main.java", code);
    workspace
        .judge("stress Main.java -p ab --cases 8 -j 1")
        .exits(0)
        .never_says("Server")
        .never_says("did not repeat");
    workspace
        .with("Main.java", "void main() { IO.println(List.of(3).getFirst()); }")
        .expect("Main.java -p ab", "AC");
}
