//! The search that is part of `judge run`.

use serde_json::Value;

use crate::statements::{READ, greatest, statement};
use crate::workspace::*;

fn plain(solution: &str) -> Workspace {
    greatest(&statement("All values are integers.", ""), solution)
}

fn failing(result: &Value) -> (&str, &str) {
    let tests = result["tests"].as_array().unwrap();
    let test = tests.iter().find(|test| test["verdict"] != "AC").unwrap_or_else(|| panic!("{result:#}"));
    (test["name"].as_str().unwrap(), test["evidence"]["input"]["text"].as_str().unwrap_or_default())
}

#[test]
fn a_run_finds_and_shrinks_what_the_sample_misses() {
    let workspace = plain("print(max(a[1:] or a))");
    for jobs in [1, 2, 2] {
        let result = workspace.expect(&format!("sol.py --reference brute.py -j{jobs}"), "WA");
        assert_eq!((failing(&result), &result["doubt"]), (("search", "2\n2 1\n"), &Value::Null));
    }
    workspace.judge("run sol.py --reference brute.py --no-search --no-large").exits(0).never_says("search");
    workspace
        .judge("run sol.py --reference brute.py")
        .says("judge stress sol.py --reference brute.py --save");
}

#[test]
fn a_search_that_finds_nothing_says_what_it_tried() {
    let workspace = plain("print(max(a))");
    workspace.judge("run sol.py --no-large").exits(0).says("no crash or endless loop in 400 small inputs");
    let result = workspace.result("sol.py --no-large --reference brute.py");
    assert_eq!(result["search"]["summary"], "a search found no failure in 400 small inputs");
}

#[test]
fn with_no_reference_it_finds_crashes_and_endless_loops() {
    assert_eq!(failing(&plain("print(max(a) + 0 * a[1])").expect("sol.py", "RE")), ("search", "1\n1\n"));
    let result = plain("while n == 2: pass\nprint(max(a))").expect("sol.py --time-limit 0.3s", "TLE");
    assert_eq!(failing(&result).0, "search");
}

#[test]
fn a_number_in_the_source_is_tried() {
    let workspace = plain("print(max(x for x in a + [0] if x != 452_001 - 1) if 452000 in a else max(a))");
    assert_eq!(failing(&workspace.expect("sol.py --reference brute.py", "WA")), ("search", "1\n452000\n"));
}

#[test]
fn a_large_test_keeps_its_name_and_is_shown_shrunk() {
    let workspace = plain("print(max(a) if sum(a) < 3 * 10**6 else 0)");
    let result = workspace.expect("sol.py --reference brute.py --no-search", "WA");
    let (name, input) = failing(&result);
    assert!(name.starts_with("large-") && input.len() < 100, "{result:#}");
}

#[test]
fn a_slow_brute_force_leaves_the_check_of_crashes() {
    let workspace = plain("assert n < 3000\nprint(max(a))")
        .with("brute.py", format!("{READ}while n > 1500: pass\nprint(max(a))"));
    let result = workspace.expect("sol.py --reference brute.py -t large-max --time-limit 0.3s", "RE");
    assert_eq!((failing(&result).0, &result["doubt"]), ("large-max", &Value::Null));
}

#[test]
fn a_reference_that_is_wrong_or_crashes_is_named() {
    for (reference, words) in [
        ("print(min(a))", "wrong answer on the test sample-1"),
        ("print(a[10**6])", "IndexError"),
        ("b = [0] * 10**10", "runs out of time or memory"),
    ] {
        let workspace = plain("print(max(a))").with("brute.py", format!("{READ}{reference}"));
        workspace.judge("run sol.py --reference brute.py").exits(3).says(words);
    }
    let workspace = plain("print(max(a))").with("brute.py", format!("{READ}print(max(a) + 0 * a[1])"));
    workspace.judge("run sol.py --reference brute.py --no-large").says("because the reference crashes");
}

#[test]
fn a_test_of_many_cases_is_cut_down_to_the_one_that_fails() {
    let each = |line: &str| format!("for _ in range(int(input())):\n    x = int(input())\n    print({line})");
    let workspace = Workspace::bare()
        .with("input.spec", "t in 1..10\nrepeat t as cases: x in 1..1000\n")
        .with("1.in", "4\n5\n6\n777\n8\n")
        .with("1.out", "5\n6\n777\n8\n")
        .with("sol.py", each("x * (x != 777)"))
        .with("brute.py", each("x"));
    assert_eq!(failing(&workspace.expect("sol.py --reference brute.py", "WA")), ("1", "1\n777\n"));
}

#[test]
fn large_tests_are_all_zeros_nested_and_opposed_where_the_spec_allows() {
    let failed = |spec: &str, sample: &str, check: &str| {
        let workspace = Workspace::bare().with("input.spec", spec).with("1.in", sample).with("1.out", "");
        let workspace = workspace.with("sol.py", format!("input()\ns = input()\nassert {check}"));
        failing(&workspace.expect("sol.py --no-search", "RE")).0.to_owned()
    };
    assert_eq!(failed("n in 1..999\na[n] in -9..9", "1\n1\n", "s.count('0') < 999"), "large-zeros");
    assert_eq!(
        failed("n in 1..998\ns[n] of \"a-z\"", "1\na\n", "s != 'a' * 499 + 'b' * 499"),
        "large-nested"
    );
    let two_lists = "n in 1..999\na[n] in 1..9\nb[n] in 1..9";
    assert_eq!(
        failed(two_lists, "1\n1\n1\n", "(s.count('1'), input().count('9')) != (999, 999)"),
        "large-opposed"
    );
}

#[test]
fn a_reference_names_its_language_as_a_solution_does() {
    let workspace =
        plain("print(max(a))").with("brute.txt", format!("# judge: language python\n{READ}print(max(a))"));
    workspace.judge("run sol.py --reference brute.txt -t large-min").exits(0);
}
