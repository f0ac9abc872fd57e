//! Large tests that are derived from a validator, and the guards that keep them from failing a right solution.

use serde_json::Value;

use crate::workspace::*;

/// As much of testlib as these validators use.
const TESTLIB: &str = r#"
#include <stdio.h>
#include <stdlib.h>
#define ensuref(holds, ...) ((holds) ? 0 : (fprintf(stderr, __VA_ARGS__), exit(3), 0))
struct {
    int readInt(long low, long high, const char* name) {
        long value;
        ensuref(scanf("%ld", &value) == 1 && low <= value && value <= high, "bad %s", name);
        return value;
    }
    void readSpace() { ensuref(getchar() == ' ', "no space"); }
    void readEoln() { ensuref(getchar() == '\n', "no line break"); }
    void readEof() { ensuref(getchar() == EOF, "no end"); }
} inf;
void registerValidation(int, char**) {}
"#;

pub const PROBLEM: &str = "../library/testcase/boj/9000";
/// A count, and that many numbers on lines of their own. `RULE` is checked after each.
pub const LIST: &str = r#"int n = inf.readInt(1, 3000, "N"); inf.readEoln();
    static bool seen[1000001]; long sum = 0;
    for (int i = 0; i < n; i++) { int a = inf.readInt(1, 1000000, "A"); inf.readEoln(); RULE; }"#;

fn validator(body: &str) -> String {
    format!(
        "#include \"testlib.h\"\nint main(int argc, char** argv) {{ registerValidation(argc, argv);\n{body}\ninf.readEof(); }}\n"
    )
}

/// Adds up the list in a variable of this type, and then does `last`. The addition is on line 4.
pub fn sum(kind: &str, last: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(void) {{\n  int n, a; {kind} sum = 0; scanf(\"%d\", &n);\n  \
         for (int i = 0; i < n; i++) {{ scanf(\"%d\", &a); sum += a; }}\n  {last};\n  printf(\"%ld\\n\", (long)sum);\n}}\n"
    )
}

pub fn library(body: &str) -> Workspace {
    Workspace::bare()
        .with("judge.toml", "problems = ['../library']")
        .with("../library/third_party/testlib/testlib.h", TESTLIB)
        .with(&format!("{PROBLEM}/metadata.yaml"), "timeLimitMs: 1000\nmemoryLimitMb: 256\n")
        .with(&format!("{PROBLEM}/validator.cpp"), validator(body))
        .with(&format!("{PROBLEM}/correct_a.c"), sum("long", ""))
        .with(&format!("{PROBLEM}/sample_1.in"), "3\n5\n1\n2\n")
        .with("9000.c", sum("long", ""))
}

pub fn sums() -> Workspace {
    library(&LIST.replace("RULE", ""))
}

pub fn outcomes(result: &Value) -> String {
    column(&result["large"]["tests"], "outcome")
}

#[test]
fn a_library_problem_gets_large_tests_and_says_that_they_reach_the_bounds() {
    let workspace = sums();
    let ran = workspace.judge("run 9000.c").exits(0).never_says("warning");
    assert_eq!(ran.stdout.lines().last(), Some("6 large tests reached the bounds: N = 3,000"));
    let result = workspace.expect("9000.c", "AC");
    let names = "sample_1 large-random large-max large-ascending large-descending large-min large-halves";
    assert_eq!(column(&result["tests"], "name"), names);
    assert_eq!(result["large"]["bounds"], "all");
    assert_eq!(result["large"]["sizes"], serde_json::json!([{"name": "N", "value": 3000, "bound": 3000}]));

    workspace.judge("run 9000.c --no-large").exits(0).says("(1 test)").says("an AC says little about speed");
    assert_eq!(
        column(&workspace.expect("9000.c -t 'large-m*'", "AC")["tests"], "name"),
        "large-max large-min"
    );
    assert_eq!(workspace.expect("9000.c -t sample_1", "AC")["large"], Value::Null);

    let workspace = workspace.with_env("JUDGE_LOG", "debug");
    workspace.judge("run 9000.c").says("cache hit: large test").never_says("cache miss");
}

#[test]
fn a_failure_describes_its_test_and_gives_a_command_that_writes_it() {
    let workspace = sums().with("9000.c", sum("long", "if (sum == 3000) return 7"));
    let result = workspace.expect("9000.c --no-search", "RE");
    assert_eq!(outcomes(&result), "passed passed passed passed failed");
    assert_note(&result, "large-min is a derived test: N = 3,000, all equal and least; the reference takes");
    let note = result["notes"].as_array().unwrap().last().unwrap().as_str().unwrap();
    workspace.shell(note.split_once("to get it: ").unwrap().1).exits(0);
    assert_eq!(workspace.read("large-min.txt"), format!("3000\n{}", "1\n".repeat(3000)));
    workspace.judge("run 9000.c --input large-min.txt").exits(1).says("RE");
}

#[test]
fn a_solution_that_fails_a_small_test_does_not_wait_for_the_validator() {
    let workspace = sums().with("9000.c", sum("long", "sum++")).with_env("JUDGE_LOG", "debug");
    workspace
        .judge("run 9000.c --no-explain")
        .exits(1)
        .says("WA")
        .never_says("validator.cpp")
        .never_says("large-");
}

#[test]
fn a_test_is_dropped_when_the_references_disagree_or_overflow() {
    let workspace = sums().with(&format!("{PROBLEM}/correct_a.c"), sum("int", ""));
    let result = workspace.expect("9000.c", "AC");
    assert!(
        result["large"]["summary"]
            .as_str()
            .unwrap()
            .contains("1 more dropped (the reference has integer overflow")
    );

    let workspace = workspace
        .with(&format!("{PROBLEM}/correct_a.c"), sum("long", "if (n > 9) sum = 0"))
        .with(&format!("{PROBLEM}/correct_b.c"), sum("long", ""));
    let result = workspace.expect("9000.c", "AC");
    assert_eq!(result["large"]["bounds"], "none");
    assert!(result["large"]["summary"].as_str().unwrap().contains("the references disagree"));
}

#[test]
fn a_test_is_dropped_when_the_references_answer_depends_on_the_standard() {
    let reference = sum("long", "if (n > 9 && __STDC_VERSION__ == 201112L) sum = 0");
    let result = sums().with(&format!("{PROBLEM}/correct_a.c"), reference).expect("9000.c", "AC");
    assert!(result["large"]["summary"].as_str().unwrap().contains("correct_a.c under gnu2x gets WA"));
}

#[test]
fn a_test_that_the_reference_cannot_take_is_made_smaller_and_the_closing_line_says_so() {
    let workspace = sums().with(&format!("{PROBLEM}/correct_a.c"), sum("long", "if (n > 2000) return 1"));
    workspace
        .judge("run 9000.c")
        .exits(0)
        .says("6 large tests fell short of the bounds: N reached 1,500 of 3,000 (at the bounds, the reference crashes)");
}

#[test]
fn a_small_test_is_grown_when_no_drawn_input_keeps_a_rule() {
    let cycle = "ensuref(a == (i % 3 == 0 ? 5 : i % 3), \"out of turn\")";
    let workspace =
        library(&LIST.replace("RULE", cycle)).with(&format!("{PROBLEM}/sample_2.in"), "4\n5\n1\n2\n5\n");
    workspace.judge("run 9000.c").exits(0).says("reached the bounds: N = 3,000");
    workspace.write("9000.c", sum("long", "if (n > 2000) return 7"));
    assert_note(
        &workspace.expect("9000.c", "RE"),
        "large-grown is a derived test: N = 3,000, grown from a small test",
    );

    let workspace = library(&LIST.replace("RULE", cycle).replace("\"N\"", "\"T\""))
        .with("9000.c", sum("long", "if (n > 2000) return 7"));
    workspace.judge("run 9000.c").exits(1).says("large-many-grown  RE");
}

#[test]
fn the_most_cases_are_made_tiny_when_the_reference_cannot_take_them() {
    let workspace = library(&LIST.replace("RULE", "").replace("\"N\"", "\"T\""))
        .with(&format!("{PROBLEM}/correct_a.c"), sum("long", "if (sum > 1000000000) return 1"));
    let large = &workspace.expect("9000.c", "AC")["large"];
    assert_eq!(large["bounds"], "all");
    assert!(column(&large["tests"], "name").ends_with("large-many large-many-tiny"));
}

// A shift hides a rule from the derivation, here and below.
#[test]
fn a_size_is_lowered_by_one_for_a_rule_that_holds_only_at_its_bound() {
    library(&LIST.replace("RULE", "ensuref(n >> 0 < 3000 || a >> 0 == 77, \"special\")"))
        .judge("run 9000.c")
        .says("6 large tests reached the bounds: N = 2,999");
}

#[test]
fn a_fault_of_the_validator_is_not_taken_for_slowness_and_is_not_cached() {
    let workspace = library(&LIST.replace("RULE", "ensuref(n >> 0 < 3000, \"\\nImportError\")"));
    let workspace = workspace.with_env("JUDGE_LOG", "debug");
    for _ in 0..2 {
        workspace
            .judge("run 9000.c -t large-max")
            .says("cache miss: large test")
            .says("no large test was run")
            .never_says("does not finish");
    }
}

#[test]
fn without_a_reference_only_a_crash_or_a_limit_counts() {
    let workspace = sums().with(&format!("{PROBLEM}/sample_1.out"), "8\n");
    std::fs::remove_file(workspace.dir.join(PROBLEM).join("correct_a.c")).unwrap();
    workspace.judge("run 9000.c").exits(0).says("with no reference, they show only time, memory and crashes");
    workspace.write("9000.c", sum("long", "if (n > 9) return 7"));
    workspace.expect("9000.c", "RE");
}

#[test]
fn a_fault_in_deriving_is_no_judge_error() {
    for (body, reason) in [
        ("nonsense", "does not compile"),
        ("for (int i = 1; i < 9; i *= 2) inf.readInt(0, 9, \"A\");", "has a loop"),
    ] {
        library(body).judge("run 9000.c").exits(0).says("no large test was run").says(reason);
    }
}

#[test]
fn other_problems_get_large_tests_only_when_asked() {
    let workspace = Workspace::new()
        .with_test("sum/tests/1", "1\n2\n", "2\n")
        .with("problems/sum/input.spec", "n in 1..500\nrepeat n: a in 1..9\n")
        .with("problems/sum/reference.c", sum("long", ""))
        .with("sum.c", sum("long", "if (n > 400) sum = 0"));
    workspace.judge("run sum.c -p sum").exits(0).never_says("large");
    workspace
        .judge("run sum.c -p sum --large")
        .exits(1)
        .says("judge gen sum --large random > large-random.txt");
    workspace.judge("spec sum").exits(0).says("repeat n: a in 1..9");
    Workspace::ab()
        .with("ab.sh", SUM_SH)
        .judge("run ab.sh --large")
        .exits(2)
        .says("no input.spec, no testlib validator");
    Workspace::ab().judge("spec ab").exits(0).says("Drafted");
}

#[test]
fn a_validator_is_read_as_its_compiler_reads_it() {
    let body = r#"
#ifndef SMALL
#define MOST 2000
#else
#define MOST 100
#endif
#define rep(i, n) for (int i = 0; i < (n); i++)
        int n = inf.readInt(1, MOST, "N"); inf.readEoln();
        rep(i, n) { inf.readInt(1, 9, "A"); inf.readEoln(); }"#;
    library(body).judge("run 9000.c").exits(0).says("reached the bounds: N = 2,000");
}

#[test]
fn spec_gen_and_stress_use_what_is_derived() {
    let workspace = library(&LIST.replace("RULE", "ensuref(!seen[a], \"twice\"); seen[a] = true"));
    assert_eq!(
        workspace.judge("spec 9000").exits(0).stdout,
        "N in 1..3000\nrepeat N:\n  A in 1..1e6 distinct\n"
    );
    assert!(workspace.judge("gen 9000 --edge max").exits(0).stdout.starts_with("3000\n1000000\n999999\n"));
    workspace.write("9000.c", sum("long", "if (n > 3) sum++"));
    let stressed = workspace.judge("stress 9000.c --no-explain --json -").exits(1);
    let input = stressed.json()["counterexample"]["input"].as_str().unwrap().to_owned();
    assert_eq!(input.lines().count(), 5, "{input}");
}

#[test]
fn the_command_that_writes_a_test_works_after_a_run_of_a_command() {
    let workspace = sums().with("9000.sh", "read n; [ $n = 3 ] && echo 8");
    let result = workspace.expect("--command 'sh 9000.sh' --no-search", "RE");
    let note = result["notes"].as_array().unwrap().last().unwrap().as_str().unwrap();
    workspace.shell(note.split_once("to get it: ").unwrap().1).exits(0);
    assert!(workspace.read("large-random.txt").starts_with("3000\n"));
}

#[test]
fn shrinking_does_not_end_on_an_input_that_the_statement_may_rule_out() {
    let reference = sum("long", "if (n < 3) sum = -1");
    let workspace = sums()
        .with(&format!("{PROBLEM}/correct_a.c"), reference)
        .with("9000.c", sum("long", "if (sum != 8) sum++"));
    let found = workspace.judge("stress 9000.c --seed 1 --json -").exits(1).json();
    assert_eq!(found["counterexample"]["input"], "3\n1\n1\n1\n");
}

#[test]
fn a_reference_whose_buffer_lacks_room_for_the_end_of_a_string_fails_no_right_solution() {
    let reference = "#include <cstring>\n#include <iostream>\nchar s[6];\n\
        int main() { std::cin >> s; std::cout << strlen(s) << '\\n'; }";
    let workspace = library("inf.readInt(1, 999999, \"N\"); inf.readEoln();")
        .with(&format!("{PROBLEM}/correct_a.cpp"), reference)
        .with(&format!("{PROBLEM}/sample_1.in"), "12\n")
        .with("9000.sh", "read n; echo ${#n}");
    workspace.shell(&format!("rm {PROBLEM}/correct_a.c")).exits(0);
    workspace.judge("run 9000.sh --no-search").exits(0).says("the reference has an index out of bounds");
}

#[test]
fn an_answer_that_a_library_made_with_an_overflow_is_in_doubt() {
    let workspace = sums()
        .with(&format!("{PROBLEM}/correct_a.c"), sum("int", ""))
        .with(&format!("{PROBLEM}/additional_1.in"), format!("3000\n{}", "1000000\n".repeat(3000)));
    let flags = "--no-search --no-large";
    workspace
        .judge(&format!("run 9000.c {flags}"))
        .exits(1)
        .says("UNSURE")
        .says("the reference has integer overflow");
    workspace.judge("settle 9000.c forbid reference-answer").exits(0);
    workspace.judge(&format!("run 9000.c {flags}")).exits(0).says("PASS").says("1/2");
    workspace.write("9000.c", sum("long", "sum++"));
    workspace.judge(&format!("run 9000.c {flags}")).exits(1).says("FAIL").never_says("UNSURE");
}
