//! What is read from a statement.

use serde_json::Value;

use crate::large::{LIST, library, sum};
use crate::workspace::*;

pub const READ: &str = "n = int(input())\na = list(map(int, input().split()))\n";
/// Right on the sample, and wrong where the greatest comes first.
const SKIPS_FIRST: &str = "print(max(a[1:] or a))";

/// The greatest of a list, with one more constraint and one more sentence on the output.
pub fn statement(constraint: &str, output: &str) -> String {
    format!(
        "Time Limit: 1 sec / Memory Limit: 300 MB\n\n## Constraints\n\n- $1 \\le N \\le 3000$\n- $1 \\le A_i \\le 10^6$\n- {constraint}\n\n\
         ## Input\n\n```\nN\nA_1 A_2 ... A_N\n```\n\n## Output\n\nPrint the greatest. {output}\n\n\
         ## Sample Input 1\n\n```\n3\n1 5 2\n```\n\n## Sample Output 1\n\n```\n5\n```\n"
    )
}

/// `solution` is the end of `sol.py`.
pub fn greatest(statement: &str, solution: &str) -> Workspace {
    Workspace::bare()
        .with("statement.md", statement)
        .with("sol.py", format!("{READ}{solution}"))
        .with("brute.py", format!("{READ}print(max(a))"))
}

fn plain(solution: &str) -> Workspace {
    greatest(&statement("All values are integers.", ""), solution)
}

fn stress(workspace: &Workspace, flags: &str) -> Value {
    let ran = workspace.judge(&format!("stress sol.py --reference brute.py --cases 60 --json - {flags}"));
    ran.exits(1).json()["counterexample"].clone()
}

fn reason(result: &Value) -> &str {
    result["doubt"]["reason"].as_str().unwrap_or_default()
}

#[test]
fn a_solution_and_its_statement_are_enough() {
    let workspace = plain("print(max(a))");
    workspace
        .judge("run sol.py")
        .exits(0)
        .says("found 1 sample in statement.md")
        .says("reached the bounds: N = 3,000");
    let result = workspace.result("sol.py");
    assert_eq!(
        (&result["time_limit_ms"], &result["memory_limit_kib"]),
        (&1000.0.into(), &(300 * 1024).into())
    );
    let spec = "# Read from statement.md.\nN in 1..3000  # from the statement\nA[N] in 1..1e6  # from the statement\n";
    assert_eq!(workspace.judge("spec sol.py").exits(0).stdout, spec);

    workspace.write("sol.py", format!("{READ}assert n < 3000\nprint(max(a))"));
    let result = workspace.expect("sol.py", "RE");
    assert!(result["doubt"].is_null(), "{result:#}");
    workspace.write("sol.py", format!("{READ}{SKIPS_FIRST}"));
    let found = stress(&workspace, "");
    assert_eq!((&found["input"], &found["doubt"]), (&"2\n2 1\n".into(), &Value::Null));
}

#[test]
fn spacing_counts_unless_the_site_compares_tokens() {
    let text = statement("All values are integers.", "").replace("```\n5\n", "```\n5 3\n");
    let workspace = greatest(&text, "print(max(a))\nprint(n)");
    workspace.expect("sol.py", "WA");
    let text = text.replace("## Input\n", "## Input\n\nThe input is given from Standard Input as follows:\n");
    workspace.write("statement.md", text);
    workspace.expect("sol.py --no-large --no-search", "AC");
    workspace.write("problem.toml", "[compare]\nmode = 'lines'\n");
    workspace.expect("sol.py", "WA");
}

#[test]
fn letter_case_counts_unless_the_site_is_kattis() {
    let text = statement("All values are integers.", "").replace("```\n5\n", "```\nyes\n");
    greatest(&text, "print('Yes')").expect("sol.py", "WA");
    greatest(&text.replace("Time Limit", "CPU Time limit"), "print('Yes')")
        .expect("sol.py --no-large --no-search", "AC");
}

#[test]
fn a_reference_is_used_where_no_bound_can_be_read() {
    let text = statement("", "").replace("$1 \\le N \\le 3000$", "").replace("$1 \\le A_i \\le 10^6$", "");
    let workspace = Workspace::bare()
        .with("p/statement.md", text)
        .with("p/tests/sample.in", "3\n1 5 2\n")
        .with("p/tests/sample.out", "5\n")
        .with("p/reference.py", format!("{READ}print(max(a))"))
        .with("sol.py", format!("{READ}{SKIPS_FIRST}"));
    assert!(reason(&workspace.expect("sol.py -p p", "WA")).contains("from a draft"));
}

#[test]
fn another_right_output_is_no_sample() {
    let other = "\n```output1\n+5\n```\n\n```input2\n1\n7\n```\n\n```output2\n7\n```\n";
    let workspace = greatest(&(statement("All values are integers.", "") + other), "print(max(a))");
    workspace.judge("run sol.py --no-large --no-search").exits(0).says("found 2 samples");
}

#[test]
fn a_statement_does_not_hide_a_broken_problem() {
    let workspace = Workspace::bare()
        .with("p/statement.md", statement("All values are integers.", ""))
        .with("p/problem.toml", "time_limit = 2");
    workspace.judge("spec p").exits(2).says("unknown key `time_limit`");
}

#[test]
fn settings_and_flags_beat_the_statement() {
    let workspace = plain("print(max(a))").with("judge.toml", "[limits]\ntime = '3s'");
    assert_eq!(workspace.result("sol.py --no-large")["time_limit_ms"], 3000.0);
    assert_eq!(workspace.result("sol.py --no-large --time-limit 4s")["time_limit_ms"], 4000.0);
    workspace.judge("run sol.py --max-size 50").exits(0).says("N = 50");
    workspace.write("input.spec", "n in 1..70\na[n] in 1..9\n");
    workspace.judge("run sol.py").exits(0).says("n = 70");
}

#[test]
fn a_rule_that_was_not_understood_makes_a_failure_unsure_and_is_quoted() {
    let workspace = greatest(&statement("The greatest is \x1b[31m<b>never</b> first.", ""), SKIPS_FIRST);
    let found = stress(&workspace, "");
    assert!(
        reason(&found).contains("says \"The greatest is \\x1B[31mnever first.\", which was not understood"),
        "{found:#}"
    );
    workspace.judge("spec sol.py").exits(0).says("# Unread: The greatest is \\x1B");
    workspace.judge("settle sol.py forbid unread").exits(2).says("spec --write");
    workspace.shell(found["doubt"]["allow"].as_str().unwrap()).exits(0);
    assert!(stress(&workspace, "")["doubt"].is_null());
}

#[test]
fn a_promise_on_the_answer_leaves_out_the_inputs_that_break_it() {
    let workspace = greatest(&statement("The answer is at most 1000.", ""), "print(min(max(a), 1000))");
    workspace
        .judge("stress sol.py --reference brute.py --cases 40")
        .exits(0)
        .says("larger than the statement promises");
}

#[test]
fn a_tolerance_and_several_answers_are_read() {
    let near =
        |output: &str| greatest(&statement("", output), "print(max(a) + 1e-7)").result("sol.py --no-large");
    assert_eq!(near("An absolute error of $10^{-6}$ is allowed.")["verdict"], "AC");
    let (exact, any) = (near(""), near("If there are several, print any of them."));
    assert_eq!((&exact["verdict"], &exact["doubt"]), (&"WA".into(), &Value::Null));
    assert!(reason(&any).contains("print any of them"), "{any:#}");
    let unordered = greatest(&statement("", "Print them in any order."), "print(0)");
    assert!(unordered.expect("sol.py --any-order", "WA")["doubt"].is_null());
}

#[test]
fn whether_an_answer_exists_is_no_matter_of_choice() {
    let doubt = |output: &str, code: &str| {
        greatest(&statement("", output), code).expect("sol.py", "WA")["doubt"].clone()
    };
    let any = "Print any of them. If there is none, print `-1`.";
    assert!(doubt(any, "print(-1)").is_null());
    assert!(!doubt(any, "print(-2)").is_null());
    assert!(!doubt("Print any integer between -1 and 9.", "print(-1)").is_null());
}

#[test]
fn precision_and_free_choice_are_known_by_many_wordings() {
    let near = |text: &str| greatest(text, "print(max(a) + 1e-5)").result("sol.py --no-large --no-search");
    for tolerance in
        ["Answers within 0.0001 of ours are accepted.", "정답과의 차이가 0.0001 이하이면 정답이다."]
    {
        assert_eq!(near(&statement("", tolerance))["verdict"], "AC", "{tolerance}");
    }
    let notes = "## Notes\n\nAn absolute error of $10^{-4}$ is allowed.\n\n## Constraints";
    assert_eq!(near(&statement("", "").replace("## Constraints", notes))["verdict"], "AC");
    for free in [
        "Print at least four correct decimals.",
        "It must be correct to within 0.01%.",
        "Ties may be broken arbitrarily.",
        "어떤 것을 출력해도 된다.",
    ] {
        assert!(reason(&near(&statement("", free))).contains(free), "{free}");
    }
}

#[test]
fn a_reference_that_crashes_takes_no_check_away() {
    let with = |solution: &str, guard: &str| {
        let workspace = plain(solution).with("brute.py", format!("{READ}assert {guard}\nprint(max(a))"));
        workspace.expect("sol.py --reference brute.py --no-explain", "RE")
    };
    assert!(with("assert n < 2000\nprint(max(a))", "n < 1500")["doubt"].is_null());
    assert!(reason(&with("a[1]\nprint(max(a))", "n > 1")).contains("the reference crashes on it too"));
}

#[test]
fn an_input_in_doubt_that_crashes_both_programs_is_left_out() {
    let both = "assert len(a) < 9\nprint(max(a))";
    let workspace =
        greatest(&statement("A is a good sequence.", ""), both).with("brute.py", format!("{READ}{both}"));
    workspace.judge("run sol.py --reference brute.py").exits(0).says("the reference crashes");
}

#[test]
fn a_reference_that_fails_a_sample_or_prints_nothing_is_doubted() {
    for (brute, doubt) in
        [("print(1)", "wrong answer on the test sample-1"), ("n > 9 or print(max(a))", "prints nothing")]
    {
        let workspace = plain("print(max(a))").with("brute.py", format!("{READ}{brute}"));
        let result = workspace.expect("sol.py --reference brute.py --no-search --no-explain", "WA");
        assert!(reason(&result).contains(doubt), "{result:#}");
    }
}

#[test]
fn a_failure_that_comes_by_chance_is_not_green() {
    let workspace = plain("import random\nprint(max(a) + (a != [1, 5, 2] and random.random() < 0.05))");
    workspace.expect("sol.py --reference brute.py --no-large --no-explain", "WA");
}

#[test]
fn the_search_runs_for_a_command_and_alone_and_by_a_checker() {
    let workspace = plain(SKIPS_FIRST).with("ok.py", format!("{READ}print(max(a))"));
    let ran = workspace.judge("run --command 'python3 sol.py' -p . --reference brute.py --no-large");
    ran.exits(1).says("a search found").never_says("judge stress");
    workspace.judge("run ok.py --reference brute.py -t search").exits(0);
    let checker = "import sys\n_, *a = open(sys.argv[1]).read().split()\nsys.exit(open(sys.argv[2]).read().split() != [max(a, key=int)])";
    workspace.with("check.py", checker).expect("sol.py --checker check.py --no-large", "WA");
}

#[test]
fn a_reference_named_like_another_problem_shares_the_statement() {
    let workspace = Workspace::bare()
        .with("statement.md", statement("", ""))
        .with("a.py", format!("{READ}{SKIPS_FIRST}"))
        .with("b.py", format!("{READ}print(max(a))"));
    assert!(workspace.expect("a.py --reference b.py --no-large", "WA")["doubt"].is_null());
}

#[test]
fn a_statements_limits_are_shown_and_a_misspelt_settlement_is_refused() {
    let workspace = plain("print(max(a))");
    workspace.judge("show sol.py").exits(0).says("1 s, 300 MiB");
    workspace
        .with("settled.toml", "forbid = ['overfow']")
        .judge("run sol.py")
        .exits(2)
        .says("did you mean `overflow`");
}

#[test]
fn a_copy_that_may_have_lost_a_power_is_a_doubt_only_past_the_plain_reading() {
    let copy = "Input\nThe first line contains n (1≤n≤103).\nThe second line contains n integers x (1≤x≤9).\nOutput\nThe greatest.\nExample\nInput\n3\n1 5 2\nOutput\n5\n";
    let run = |limit: u32| {
        let workspace = Workspace::bare().with("sol.py", format!("{READ}assert n < {limit}\nprint(max(a))"));
        workspace.judge_with_stdin("run sol.py --statement - --json -", copy).exits(1).json()["solutions"][0]
            .clone()
    };
    assert!(reason(&run(500)).contains("copying may have turned a power"));
    assert!(run(50)["doubt"].is_null());
}

#[test]
fn a_timeout_is_unsure_where_no_limit_is_known() {
    let text = statement("", "").replace("Time Limit: 1 sec", "");
    let workspace = greatest(&text, "while n > 2000: pass\nprint(max(a))");
    assert!(
        reason(&workspace.expect("sol.py --no-explain --time-factor 0.2 -t large-max", "TLE"))
            .contains("gives no such limit")
    );
    assert!(workspace.expect("sol.py --no-explain --time-limit 0.4s -t large-max", "TLE")["doubt"].is_null());
}

#[test]
fn a_statement_is_found_or_named_and_anything_else_is_passed_over() {
    let workspace =
        Workspace::bare().with("sol.py", format!("{READ}print(max(a))")).with("README.md", "# Mine\n");
    workspace.judge("run sol.py").exits(2).says("no problem matches");
    workspace.judge("run sol.py --statement README.md").exits(2).says("README.md").says("it is no statement");
    workspace.write("statement.txt", "");
    workspace.judge("run sol.py").exits(2).says("statement.txt is not used: it has no samples");
    workspace.write("statement.pdf", "%PDF-1.4");
    workspace.judge("run sol.py").exits(2).says("--statement -");
    workspace.judge("run sol.py --statement statement.pdf").exits(2).says("a PDF is not read");
    workspace.write("big.html", "x".repeat(9 << 20));
    workspace.judge("run sol.py --statement big.html").exits(2).says("the limit is 8 MiB");

    workspace.write("saved/page.md", utf16(&statement("", "").replace('\n', "\r\n")));
    workspace.judge("run sol.py --statement saved/page.md").exits(0).says("N = 3,000");
    assert_eq!(workspace.judge("gen --statement saved/page.md --edge min").exits(0).stdout, "1\n1\n");
    workspace.write("README.md", statement("", ""));
    workspace.judge("run sol.py").exits(0).says("in README.md");
    // It could be for either of these.
    ["a.py", "b.py"].iter().for_each(|name| workspace.write(name, "print(5)"));
    workspace.judge("run a.py").exits(2).says("are for several problems");
}

#[test]
fn adding_a_test_keeps_the_derived_ones_and_a_test_set_has_none() {
    let workspace = plain("print(max(a))").with("answer", "7\n");
    workspace.judge_with_stdin("add sol.py --answer answer", "1\n7\n").exits(0);
    workspace.judge("run sol.py brute.py").exits(0).says("N = 3,000");
    assert_eq!(column(&workspace.result("brute.py --no-large --no-search")["tests"], "name"), "sample-1 1");

    workspace.write("problems/most/statement.md", statement("", ""));
    workspace.write("problems/most/tests/1.in", "3\n1 5 2\n");
    workspace.write("problems/most/tests/1.ans", "5\n");
    workspace.write("mine/most.py", workspace.read("sol.py"));
    workspace.judge_with_stdin("add most --answer answer", "1\n7\n").exits(0);
    workspace.judge("run mine/most.py").exits(0).says("N = 3,000");
    workspace.shell("rm problems/most/tests/.derived-tests").exits(0);
    workspace.judge("run mine/most.py").exits(0).never_says("large test");
    assert_eq!(workspace.result("mine/most.py")["time_limit_ms"], 2000.0);
    workspace.judge("run mine/most.py --large").exits(0).says("N = 3,000");
}

#[test]
fn a_statement_tightens_a_validator_and_settles_its_doubts() {
    let workspace = library(&LIST.replace("RULE", "")).with("boj/9000/sum.c", sum("int", ""));
    let run = |input: &str, output: &str| {
        let readme = format!(
            "# [Bronze] 합 - 9000\n\n### 문제 설명\n\n### 입력\n\n<p>{input}</p>\n\n### 출력\n\n<p>{output}</p>\n"
        );
        workspace.write("boj/9000/README.md", readme);
        workspace.result("boj/9000/sum.c --no-explain")
    };
    let lines = "첫째 줄에 N이 주어진다. (1 ≤ N ≤ 3,000) 둘째 줄부터 N개의 줄에 수 A가 주어진다.";
    let bounded = format!("{lines} (1 ≤ A ≤ 1,000,000)");
    let silent = run(&bounded, "합을 출력한다.");
    assert_eq!((&silent["verdict"], &silent["doubt"]), (&"WA".into(), &Value::Null));
    // A saved copy may lack its section of limits.
    assert!(reason(&run(lines, "합을 출력한다.")).contains("past 32 bits"));
    assert_eq!(run(&bounded, "정답은 2<sup>31</sup>보다 작다.")["verdict"], "AC");
    assert_eq!(run(&format!("{lines} (1 ≤ A ≤ 1,000)"), "합을 출력한다.")["verdict"], "AC");
    workspace.judge("spec boj/9000/sum.c").exits(0).says("A in 1..1000  # from the statement");
}

#[test]
fn a_changed_statement_or_settlement_reaches_its_solutions() {
    if is_missing("git") {
        return;
    }
    let text = statement("", "");
    let solution = format!("{READ}print(max(a))");
    let workspace = Workspace::bare().with("one/README.md", &text).with("one/x.py", &solution);
    let workspace = workspace.with("two/README.md", &text).with("two/y.py", &solution);
    let judged = |flags: &str| {
        workspace.judge(&format!("run . --no-large --no-search --json - {flags}")).exits(0).json()
    };
    for (file, contents) in
        [("one/README.md", text.replace("3000", "30")), ("one/settled.toml", "allow = ['unread']".into())]
    {
        workspace.shell(COMMIT).exits(0);
        let before = judged("--shard 1/2")["shard"]["selection"].clone();
        workspace.write(file, contents);
        assert!(column(&judged("--changed HEAD")["solutions"], "path").starts_with("one/x.py"), "{file}");
        assert_ne!(judged("--shard 1/2")["shard"]["selection"], before, "{file}");
    }
    workspace.shell(COMMIT).exits(0);
    workspace.write("two/README.md", text.replace("3000", "30"));
    assert_eq!(column(&judged("--changed HEAD")["solutions"], "path"), "two/y.py");
}

#[test]
fn an_output_past_a_promise_may_be_right_where_the_reference_caps_it() {
    let promise = statement("The answer is at most $10^6$.", "").replace("```\n5\n```", "```\n8\n```");
    let workspace =
        greatest(&promise, "print(sum(a))").with("brute.py", format!("{READ}print(min(sum(a), 10**6))"));
    assert!(
        reason(&workspace.expect("sol.py --reference brute.py", "WA"))
            .contains("larger than the statement promises")
    );
}

#[test]
fn nothing_more_is_tried_once_an_unread_rule_covers_every_failure() {
    let workspace = greatest(&statement("The list is a zigzag.", ""), SKIPS_FIRST);
    let result = workspace.expect("sol.py --reference brute.py", "WA");
    assert!(reason(&result).contains("zigzag"));
    assert_eq!(result["tests"].as_array().unwrap().last().unwrap()["name"], "search");
}

#[test]
fn show_counts_and_prints_the_samples_that_run_uses() {
    plain("").judge("show sol.py").exits(0).says("1 test").says("sample-1 input");
}

#[test]
fn leading_zeros_get_no_advice_to_allow_them() {
    let ran = plain("print('0', max(a), sep='')").judge("run sol.py").exits(1).says("a leading zero");
    assert!(!ran.stdout.contains("--tolerance"), "{}", ran.stdout);
}
