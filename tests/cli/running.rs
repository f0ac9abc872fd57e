//! Verdicts under limits and under load.

use rustix::process::Signal;

use crate::workspace::*;

const SLEEPER: &str = "fn main() { std::thread::sleep(std::time::Duration::from_secs(120)) }";

/// Burns as many milliseconds of CPU as its input says.
const BURNER: &str = "extern \"C\" { fn clock() -> i64; }
fn main() {
    let millis: i64 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    while unsafe { clock() } < millis * 1000 { for i in 0..100_000 { std::hint::black_box(i); } }
}";

fn burning(millis: &[u32]) -> Workspace {
    let workspace =
        Workspace::new().with("solutions/p.rs", BURNER).with("problems/p/problem.toml", "limits.time = '1s'");
    millis.iter().enumerate().fold(workspace, |workspace, (test, millis)| {
        workspace.with_test(&format!("p/tests/{test}"), millis.to_string(), "")
    })
}

fn misbehaving(runner: &str, exclude: &str) {
    let workspace = Workspace::ab()
        .with_test("ab/tests/1", format!("1 2{}", "\n".repeat(1_000_000)), "3\n")
        .with_copy("tests/fixtures/misbehaving", "solutions/ab")
        .with(
            "judge.toml",
            format!("exclude = [{exclude} {}]", if is_missing("javac") { "'*.java'" } else { "" }),
        )
        .with_env("JUDGE_RUNNER", runner);
    let report = workspace.judge("run --json -").exits(0).json();
    assert!(report["solutions"].as_array().unwrap().len() >= 18);
    assert!(
        workspace.is_scratch_clean()
            && workspace.running_programs().is_empty()
            && !workspace.has("stray_debug.txt")
    );
}

/// macOS allows a main thread only 64 MiB of stack.
const TOO_DEEP: &str = if cfg!(target_os = "macos") { "'rec_deep.rs'," } else { "" };

#[test]
fn every_misbehaving_program_gets_its_verdict() {
    misbehaving("", TOO_DEEP);
}

#[test]
fn the_portable_runner_gives_the_same_verdicts() {
    misbehaving("posix", TOO_DEEP);
}

#[test]
fn stderr_and_large_streams_do_no_harm() {
    let big = "0123456789 abcdef\n".repeat(240_000);
    let workspace =
        Workspace::new().with_test("echo/tests/1", &big, &big).with_test("deaf/tests/1", &big, "3");
    workspace.write("echo.rs", "fn main() { eprintln!(\"debug\"); std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }");
    workspace.expect("echo.rs", "AC");
    workspace.expect("--command 'echo 3' -p deaf", "AC");
}

#[test]
fn a_tiny_program_is_small_even_after_a_huge_test() {
    let big = format!("{}\n", "7".repeat(1023)).repeat(100 << 10);
    let workspace = Workspace::new().with_test("p/tests/1", &big, &big).with_test("p/tests/2", "1", "1");
    let result = workspace.expect("--command cat -p p -j 1 --time-limit 20s", "AC");
    assert!(result["tests"][1]["memory_kib"].as_u64().unwrap() < 8 << 10, "{result}");
}

#[test]
fn a_crash_shows_its_cause_and_the_end_of_stderr() {
    let workspace = Workspace::ab()
        .with("ab.sh", "seq 1000 >&2; exit 7")
        .with("ab.rs", "fn main() { std::process::abort() }");
    workspace.judge("run ab.sh").exits(1).says("exit code 7").says("    1000\n").never_says("    500\n");
    workspace.judge("run ab.rs --no-explain").exits(1).says("SIGABRT");
}

#[test]
fn a_timeout_skips_later_tests_however_many_jobs_run() {
    let workspace = burning(&[0, 5000, 0, 0]).with_test("p/tests/0", "0", "wrong");
    let verdicts = |flags: &str| {
        column(&workspace.result(&format!("--no-explain --time-limit 200ms {flags}"))["tests"], "verdict")
    };
    assert_eq!(verdicts("-j 1"), "WA TLE SKIPPED SKIPPED");
    assert_eq!(verdicts("-j 8"), "WA TLE SKIPPED SKIPPED");
    assert_eq!(verdicts("--all"), "WA TLE AC AC");
    assert_eq!(verdicts("--fail-fast -j 8"), "WA SKIPPED SKIPPED SKIPPED");
}

#[test]
fn a_starved_solution_is_not_a_slow_one() {
    let workspace = burning(&[400; 16]);
    let pin = if cfg!(target_os = "linux") && !is_missing("taskset") {
        "taskset -c $(awk '/Cpus_allowed_list/ {print $2 + 0}' /proc/self/status)"
    } else {
        ""
    };
    workspace.shell(&format!("{pin} judge -j 8")).exits(0).says("16/16");
}

#[test]
fn results_near_the_limit_are_told_apart() {
    let result = burning(&[500, 850, 1100]).expect("--no-explain", "TLE");
    assert_eq!(column(&result["tests"], "verdict"), "AC AC TLE");
    assert_eq!(
        (&result["tests"][0]["close"], &result["tests"][1]["close"]),
        (&serde_json::Value::Null, &true.into())
    );
    assert_note(&result, "close to the time limit");
    assert_note(&result, "computing");
}

#[test]
fn a_stated_output_limit_is_exact() {
    let workspace = Workspace::new()
        .with("judge.toml", "limits.output = '4B'")
        .with_test("p/tests/1", "123\n", "123")
        .with_test("p/tests/2", "1234\n", "1234");
    assert_eq!(column(&workspace.result("--command cat -p p")["tests"], "verdict"), "AC OLE");
}

fn ended_by(signal: Signal) -> (Workspace, Ran) {
    let workspace = Workspace::ab().with("solutions/ab.rs", SLEEPER);
    let judge =
        Background::start(&mut workspace.command("run --time-limit 100s --json out.json --junit out.xml"));
    wait_until(|| !workspace.running_programs().is_empty());
    let ran = judge.end_with(signal);
    (workspace, ran)
}

#[test]
fn ctrl_c_leaves_nothing_running_and_still_writes_reports() {
    let (workspace, ran) = ended_by(Signal::INT);
    ran.exits(130);
    assert!(workspace.running_programs().is_empty() && workspace.is_scratch_clean());
    assert!(
        workspace.read("out.json").contains("\"complete\": false")
            && workspace.read("out.xml").contains("incomplete")
    );
    workspace.judge("report out.json").exits(2).says("incomplete");
}

#[test]
fn killing_the_judge_kills_the_solution() {
    let (workspace, _) = ended_by(Signal::KILL);
    // The compiler's idle helper may clear the scratch folder before the other helper has killed the program.
    wait_until(|| workspace.is_scratch_clean() && workspace.running_programs().is_empty());
    workspace.judge("run --time-limit 100ms").exits(1).says("waiting");
}

#[test]
fn named_files_stand_in_for_the_streams() {
    let workspace = Workspace::ab().with("ab.sh", "read a b < in.txt; echo $((a + b)) > out.txt");
    workspace.expect("ab.sh --input-file in.txt --output-file out.txt", "AC");
    workspace.write("problems/ab/problem.toml", "[files]\ninput = 'in.txt'\noutput = 'out.txt'");
    workspace.expect("ab.sh", "AC");
    workspace.write("ab.sh", format!("ln -s {}/problems/ab/tests/1.ans out.txt", workspace.dir.display()));
    workspace.judge("run ab.sh").exits(1).says("did not write the file out.txt");
}

#[test]
fn one_input_can_be_tried_and_outputs_kept() {
    let workspace = Workspace::ab().with("ab.rs", SUM_RS).with("mine.txt", "20 22\n");
    workspace.judge("run ab.rs --input mine.txt").exits(2).says("    42\n");
    workspace.write("problems/ab/reference.rs", SUM_RS);
    workspace.judge_with_stdin("run ab.rs --input -", "20 22").exits(0).says("    42\n");
    workspace.judge("run ab.rs --keep-output kept").exits(0);
    assert_eq!(workspace.read("kept/ab.rs/1.out"), "3\n");
}

#[cfg(target_os = "linux")]
#[test]
fn children_that_nobody_waits_for_count_towards_the_time() {
    if !is_missing("gcc") {
        let source = "#include <signal.h>\n#include <stdio.h>\n#include <time.h>\n#include <unistd.h>\n#include <sys/wait.h>\nint main() { signal(SIGCHLD, SIG_IGN); for (int i = 0; i < 8; i++) { if (!fork()) { while (clock() < 200000); _exit(0); } wait(0); } puts(\"3\"); }";
        Workspace::ab().with("ab.c", source).expect("ab.c --time-limit 500ms --no-explain", "TLE");
    }
}

#[test]
fn a_solution_may_raise_its_own_stack_limit() {
    let workspace = Workspace::ab().with("ab.sh", "ulimit -Ss $(ulimit -Hs) && ulimit -Ss");
    workspace.write("problems/ab/tests/1.ans", workspace.shell("ulimit -Hs").stdout);
    workspace.expect("ab.sh --memory-limit 32MiB", "AC");
}

#[test]
fn the_debug_log_shows_the_match_the_settings_the_commands_and_the_cache() {
    let workspace = Workspace::ab().with("ab.rs", SUM_RS);
    assert_eq!(workspace.judge("run ab.rs").exits(0).stderr, "");
    workspace.judge("clean").exits(0);
    let workspace = workspace.with_env("JUDGE_LOG", "debug");
    let first = workspace.judge("run ab.rs --json -").exits(0);
    assert_eq!(first.json()["solutions"][0]["verdict"], "AC");
    first.says("ab.rs is for ab").says("judge.toml").says("problem.toml").says("rustc").says("miss");
    workspace.judge("run ab.rs").exits(0).says("hit");
}

#[test]
fn a_test_that_is_skipped_raises_no_error_however_many_jobs_run() {
    let workspace = Workspace::ab()
        .with_test("ab/tests/2", "5 5\n", "10\n")
        .with("ab.sh", "read a b; [ $a = 5 ] || sleep 1");
    // The output of the second test cannot be kept, because a folder is in its place.
    workspace.write("kept/ab.sh/2.out/in-the-way", "");
    for jobs in [1, 2] {
        workspace.judge(&format!("run ab.sh --fail-fast --keep-output kept -j {jobs}")).exits(1);
    }
}
