//! The one rule for failures, and how a doubt is settled.

use serde_json::Value;

use crate::large::{LIST, PROBLEM, library, outcomes, sum, sums};
use crate::workspace::*;

/// Also checks that the reason says `words`.
#[track_caller]
fn unsure(workspace: &Workspace, args: &str, words: &str) -> Value {
    let ran = workspace.judge(&format!("run {args} --json -")).exits(1);
    let result = ran.json()["solutions"][0].clone();
    assert!(result["doubt"]["reason"].as_str().is_some_and(|reason| reason.contains(words)), "{result:#}");
    assert_eq!(result["passed"], false);
    result
}

#[track_caller]
fn fails(workspace: &Workspace, args: &str) -> Value {
    let result = workspace.judge(&format!("run {args} --json -")).exits(1).json()["solutions"][0].clone();
    assert!(result["doubt"].is_null(), "{result:#}");
    result
}

fn follow(workspace: &Workspace, result: &Value, choice: &str) {
    workspace.shell(result["doubt"][choice].as_str().unwrap()).exits(0);
}

fn overflowing() -> Workspace {
    sums().with("9000.c", sum("int", ""))
}

/// The user's own problem with the same input.
fn own_sums(solution: &str) -> Workspace {
    Workspace::new()
        .with_test("sum/tests/1", "1\n2\n", "2\n")
        .with("problems/sum/input.spec", "n in 1..3000\nrepeat n: a in 1..1e6\n")
        .with("problems/sum/reference.c", sum("long", ""))
        .with("sum.c", solution)
}

#[test]
fn an_overflow_that_a_promise_might_rule_out_is_unsure_until_it_is_settled() {
    let workspace = overflowing();
    let result = unsure(&workspace, "9000.c --no-search", "past 32 bits, and no other test's does");
    assert_eq!(
        (&result["verdict"], &*outcomes(&result)),
        (&"WA".into(), "passed excused passed passed passed passed")
    );
    assert_note(&result, "integer overflow at 9000.c:4");
    assert_eq!(result["doubt"]["allow"], "judge settle 9000.c allow large-answer");
    workspace.judge("run 9000.c --allow-unsure").exits(0).says("UNSURE").says("0 failed, 1 unsure");

    follow(&workspace, &result, "allow");
    assert!(workspace.read("problems/9000/settled.toml").contains("allow = [\"large-answer\"]"));
    workspace.write("kim/9000.c", sum("int", ""));
    fails(&workspace, "kim/9000.c");
    workspace.judge("run 9000.c --allow-unsure").exits(1);

    follow(&workspace, &result, "forbid");
    workspace.judge("run 9000.c").exits(0).says("1 more dropped (`large-answer` is settled as forbidden)");
    workspace.judge("stress 9000.c --cases 130").exits(0).says("forbidden");
}

#[test]
fn a_test_with_such_an_answer_shows_that_there_is_no_promise() {
    let workspace = sums()
        .with(&format!("{PROBLEM}/sample_2.in"), format!("2500\n{}", "999999\n".repeat(2500)))
        .with("9000.c", sum("int", "if (n == 2500) return !puts(\"2499997500\")"));
    assert_eq!(outcomes(&fails(&workspace, "9000.c")), "passed failed");
}

#[test]
fn the_users_own_spec_is_the_truth_but_a_promise_can_be_added_to_it() {
    let workspace = own_sums(&sum("int", ""));
    assert_eq!(fails(&workspace, "sum.c --large")["verdict"], "WA");
    let stress = "stress sum.c --cases 30 --shrink-time 0";
    assert!(workspace.judge(stress).exits(1).stdout.starts_with("FAIL"));
    workspace.judge("settle sum forbid large-answer").exits(0).says("problems/sum/settled.toml");
    workspace.judge("run sum.c --large").exits(0);
    workspace.judge(stress).exits(0);
}

#[test]
fn a_reference_that_overflows_under_the_users_spec_casts_doubt_on_the_answer() {
    let workspace = own_sums(&sum("long", "")).with("problems/sum/reference.c", sum("int", ""));
    unsure(&workspace, "sum.c --large", "the reference has integer overflow");
}

#[test]
fn a_failure_that_counts_outranks_one_in_doubt() {
    let result = fails(&sums().with("9000.c", sum("int", "if (sum == 3000) return 7")), "9000.c --no-search");
    assert_eq!(
        (&result["verdict"], &*outcomes(&result)),
        (&"RE".into(), "passed excused passed passed failed")
    );
    assert_note(&result, "large-min is a derived test");
}

#[test]
fn a_failure_is_shrunk_out_of_doubt() {
    let workspace = library(&LIST.replace("RULE", "").replace("(1, 1000000", "(900000, 1000000"))
        .with(&format!("{PROBLEM}/sample_1.in"), "1\n900000\n")
        .with("9000.c", sum("long", "if (n > 150) sum++"));
    assert_note(&fails(&workspace, "9000.c --no-search"), "shown shrunk");
    assert!(workspace.judge("stress 9000.c --cases 120").exits(1).stdout.starts_with("FAIL"));
}

#[test]
fn a_comment_casts_doubt_only_on_the_bound_that_it_is_about() {
    let with = |commented: &str, bug: &str| {
        let body =
            LIST.replace("RULE", "").replace(commented, &format!("\n// a practical limit\n{commented}"));
        library(&body).with("9000.c", sum("long", bug))
    };
    let workspace = with("int n =", "if (n > 500) sum++");
    let result = unsure(&workspace, "9000.c", "made up its bound on N");
    follow(&workspace, &result, "allow");
    fails(&workspace, "9000.c");
    fails(&with("int a =", "if (n > 500) sum++"), "9000.c");
    fails(&with("inf.readEoln(); ; }", "if (n > 500) sum++"), "9000.c");
}

#[test]
fn each_promise_that_a_statement_may_make_has_its_doubt() {
    let with_reference = |last: &str| sums().with(&format!("{PROBLEM}/correct_a.c"), sum("long", last));
    unsure(&with_reference("if (sum == 3000) sum = -1"), "9000.c", "promises that an answer exists");
    let printing = |real: &str| format!("if (n > 9) return !puts(\"{real}\")");
    for (answer, output) in
        [("295978576159895094326969.000", "295978576159895030000000.000"), ("inf", "Infinity")]
    {
        let workspace = with_reference(&printing(answer)).with("9000.c", sum("long", &printing(output)));
        unsure(&workspace, "9000.c -t large-min", "see whether the statement promises");
    }
    let workspace = library(&LIST.replace("RULE", "").replace("\"N\"", "\"T\""))
        .with("9000.c", sum("long", "if (n > 100) for (volatile int i = 1; i;);"));
    assert_eq!(unsure(&workspace, "9000.c --no-explain --no-search", "3,000 cases")["verdict"], "TLE");
}

#[test]
fn another_answer_is_unsure_even_on_a_stored_test_but_a_crash_is_not() {
    let workspace = sums()
        .with(&format!("{PROBLEM}/metadata.yaml"), "timeLimitMs: 1000\nisSpecialJudge: true\n")
        .with("9000.c", sum("long", "sum++"));
    let result = unsure(&workspace, "9000.c", "several right answers");
    assert!(result["doubt"]["forbid"].is_null());
    workspace.judge("settle 9000 forbid other-answer").exits(2).says("checker");
    workspace.write(&format!("{PROBLEM}/sample_2.in"), "1\n4\n");
    workspace.write("9000.c", sum("long", "if (n == 1) return 7; sum++"));
    assert_eq!(fails(&workspace, "9000.c")["verdict"], "RE");
    let shown = workspace.judge("run 9000.c").stdout;
    assert!(
        shown.starts_with("FAIL") && shown.contains("sample_2  RE") && !shown.contains("unsure"),
        "{shown}"
    );
}

#[test]
fn an_overflow_with_no_reference_is_unsure_and_can_be_declared_as_meant() {
    let run = "sum.c --max-size 3000 --max-value 1e9 --no-explain";
    let drafted = || {
        Workspace::bare().with("1.in", "3\n50\n1\n27\n").with("1.out", "78\n").with("sum.c", sum("int", ""))
    };
    let workspace = drafted();
    let result = unsure(&workspace, run, "as in hashing");
    assert!(result["tests"][1]["message"].as_str().unwrap().contains("integer overflow at sum.c:4"));
    follow(&workspace, &result, "forbid");
    workspace.judge(&format!("run {run}")).exits(0).says("reached the bounds: n = 3,000");

    let workspace = drafted();
    follow(&workspace, &result, "allow");
    fails(&workspace, run);
    drafted().judge("run sum.c --max-size 3000 --max-value 60").exits(0);
}

#[test]
fn unsure_meets_no_expectation_and_every_report_shows_it() {
    let workspace = sums()
        .with("solutions/kim/9000.c", format!("// judge: expect WA\n{}", sum("int", "")))
        .with("solutions/lee/9000.c", sum("long", ""));
    let ran = workspace.judge("run --json run.json --junit r.xml --markdown r.md --html r.html").exits(1);
    ran.says("UNSURE").says("1 passed, 0 failed, 1 unsure").says("forbid large-answer");
    for (file, mark) in
        [("r.xml", "type=\"UNSURE\""), ("r.md", "| `kim` | ❓ UNSURE (WA) |"), ("r.html", "tag UNSURE")]
    {
        let report = workspace.read(file);
        assert!(report.contains(mark) && report.contains("past 32 bits"), "{report}");
    }
    workspace.judge("report run.json").exits(1).says("past 32 bits");
    let workspace = workspace.with_env("GITHUB_ACTIONS", "true");
    workspace.judge("report run.json --allow-unsure").exits(0).says("title=UNSURE (WA) on 9000");
}

#[test]
fn a_saved_input_counts_from_then_on() {
    let workspace = overflowing();
    let stress = "stress 9000.c --cases 130 --shrink-time 0 --no-explain";
    workspace.judge(&format!("{stress} --allow-unsure")).exits(0).says("UNSURE");
    workspace.judge(&format!("{stress} --save")).exits(1).says(
        "counts from now on; if the statement rules it out, delete problems/9000/tests/stress-1.in, problems/9000/tests/stress-1.ans",
    );
    workspace.judge("settle 9000 forbid large-answer").exits(0);
    fails(&workspace, "9000.c");
}

#[test]
fn a_wrong_name_or_a_broken_file_is_an_error() {
    let workspace = own_sums(&sum("long", ""));
    workspace.judge("settle sum allow large-anser").exits(2).says("large-answer");
    assert!(!workspace.has("problems/sum/settled.toml"));
    workspace.write("problems/sum/settled.toml", "alow = []\n");
    workspace.judge("run sum.c").exits(2).says("settled.toml:1");
    workspace.judge("settle sum allow overflow").exits(2);
    assert_eq!(workspace.read("problems/sum/settled.toml"), "alow = []\n");
}

#[test]
fn a_derived_test_changes_no_score() {
    let workspace = own_sums(&sum("int", ""))
        .with_test("sum/tests/all/1", "1\n3\n", "3\n")
        .with("problems/sum/problem.toml", "[[groups]]\nname = \"all\"\npoints = 100\n");
    assert_eq!(fails(&workspace, "sum.c --large")["score"], 100.0);
}

#[test]
fn a_file_that_the_site_accepted_is_not_failed_on_the_word_of_one_reference() {
    if is_missing("git") {
        return;
    }
    let wrong = sum("long", "if (n == 1) sum++");
    let workspace = sums().with("9000.c", &wrong);
    let is_sure = || workspace.expect("9000.c --no-large", "WA")["doubt"].is_null();
    workspace.shell(&COMMIT.replace("-qm t", "-qm 'Title: Sum -BaekjoonHub'")).exits(0);
    unsure(&workspace, "9000.c --no-large", "the library's only reference");
    workspace.write("9000.c", format!("{wrong}// Edited.\n"));
    assert!(is_sure());
    workspace.write("9000.c", &wrong);
    workspace.write(&format!("{PROBLEM}/correct_b.c"), sum("long", ""));
    assert!(is_sure());
}
