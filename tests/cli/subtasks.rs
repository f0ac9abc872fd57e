//! Groups with constraints, scores to expect, listed tests, and what `check` says of weak tests and checkers.

use std::fs::File;

use rustix::process::Signal;

use crate::workspace::*;

const GROUPS: &str = "\
[[groups]]
name = \"small\"
points = 30
constraints = \"n <= 1000\"

[[groups]]
name = \"large\"
points = 70
";

const SMALL_C: &str =
    "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n > 1000 ? 0 : 2 * n); }";

/// The answer is twice n.
fn doubling(settings: &str) -> Workspace {
    Workspace::new()
        .with("problems/p/problem.toml", settings)
        .with("problems/p/input.spec", "n in 1..2e5\n")
        .with("problems/p/reference.sh", "read n; echo $((2 * n))")
}

fn filled() -> Workspace {
    let tests = [("small/1", 1), ("small/2", 1000), ("large/1", 1001), ("large/2", 200_000)];
    tests.iter().fold(doubling(GROUPS), |workspace, (name, n)| {
        workspace.with_test(&format!("p/tests/{name}"), format!("{n}\n"), format!("{}\n", 2 * n))
    })
}

#[test]
fn add_and_check_hold_a_test_to_the_constraints_of_its_group() {
    let workspace = filled();
    workspace.judge("check p").exits(0).says("p is sound");
    workspace
        .judge_with_stdin("add p --name small/3", "1001\n")
        .exits(2)
        .says("outside 1..1000")
        .says("`n <= 1000`, at problems/p/problem.toml:4");
    workspace.judge_with_stdin("add p --name large/3", "1002\n").exits(0);
    workspace
        .with_test("p/tests/small/3", "200000\n", "400000\n")
        .judge("check p")
        .exits(1)
        .says("tests/small/3.in:1:1");
}

#[test]
fn gen_draws_within_a_group_that_may_be_empty() {
    let workspace = doubling(GROUPS);
    assert_eq!(workspace.judge("gen p --group small --edge max").exits(0).stdout, "1000\n");
    workspace.judge("gen p --group small --large max").exits(2).says("`n <= 1000`");
    workspace.judge("gen p --group smal").exits(2).says("did you mean `small`");
    workspace.judge("gen p --group smal --save").exits(2).says("did you mean `small`");
    workspace.write("problems/p/generator.sh", "echo $(($1 * 600))");
    let drawn = workspace.judge("gen p --group small --count 5").exits(0).stdout;
    assert!(
        drawn.starts_with("600\n") && drawn.lines().all(|n| n.parse::<u32>().unwrap() <= 1000),
        "{drawn}"
    );
    workspace.judge("gen p --group small --edge all --save").exits(0).says("tests/small/edge-max.in");
    workspace.judge("check p").exits(0).says("`large` has no tests yet").never_says("is sound");
    workspace.write("right.sh", "read n; echo $((2 * n))");
    assert_eq!(workspace.result("right.sh -p p")["score"], 30.0);
}

#[test]
fn wrong_constraints_and_groups_are_errors_with_their_place() {
    for (wrong, message) in
        [("m <= 9", "no field named `m`"), ("n <=", "cannot be used"), ("n < 1", "is empty")]
    {
        let workspace = filled().with("problems/p/problem.toml", GROUPS.replace("n <= 1000", wrong));
        workspace.judge("check p").exits(2).says("problem.toml:4").says(message);
        workspace.judge("gen p --group small").exits(2).says(message);
    }
    filled()
        .with("problems/p/problem.toml", GROUPS.replace("large", "small"))
        .judge("check p")
        .exits(2)
        .says("of its own");
    Workspace::ab()
        .with("problems/ab/problem.toml", GROUPS)
        .judge("check ab")
        .exits(2)
        .says("this problem has none");
}

#[test]
fn a_solution_is_held_to_its_score() {
    let workspace = filled();
    let run = |expected: &str| {
        workspace.write("solutions/p/small.c", format!("// judge: expect {expected}\n{SMALL_C}"));
        workspace.judge("run solutions/p/small.c")
    };
    run("30 points").exits(0).says("30/100 points");
    run("WA, 30 points").exits(0);
    run("TLE 30 points").exits(1);
    run("thirty points").exits(2);
    run("30").exits(2).says("`judge: expect 30 points`");
    run("100 points").exits(1).says("the score is 30");
    workspace.judge("check p").exits(1).says("the score is 30");
}

#[test]
fn listed_tests_are_made_once_validated_and_scored() {
    let tests = "[[tests]]\ngroup = \"small\"\nedge = \"max\"\n[[tests]]\ngroup = \"small\"\nseed = 7\ncount = 2\n\
                 [[tests]]\ngroup = \"large\"\ngenerator = \"product\"\nargs = [400, \"500\"]\n";
    let workspace = doubling(&format!("{GROUPS}{tests}"))
        .with("problems/p/product.sh", "echo $(($1 * $2))")
        .with("echo.sh", "cat");
    let result = workspace.result("echo.sh -p p");
    assert_eq!(
        column(&result["tests"], "name"),
        "small/edge-max small/random-7 small/random-8 large/product-400-500"
    );
    let inputs =
        |number: usize| result["tests"][number]["evidence"]["input"]["text"].as_str().unwrap().to_owned();
    assert_eq!([inputs(0), inputs(3)], ["1000\n", "200000\n"]);
    assert_eq!(inputs(1), workspace.judge("gen p --group small --seed 7").stdout);
    workspace.judge("check p").exits(0).says("4 inputs valid").says("100/100 points");
    assert!(!workspace.has("problems/p/tests"));
    workspace
        .shell("JUDGE_LOG=debug judge check p")
        .says("cache hit: listed")
        .never_says("cache miss: listed");

    workspace.write("problems/p/input.spec", "n in 1..1e5\n");
    workspace.judge("check p").exits(1).says("large/product-400-500").says("outside 1..100000");
    workspace.judge("run echo.sh -p p").exits(2).says("outside 1..100000");
}

#[test]
fn a_wrong_listed_test_is_an_error_with_its_place() {
    let mistakes = [
        ("generator = \"nope.py\"", "there is no program"),
        ("generator = \"../p/reference.sh\"", "must lie in"),
        ("edge = \"huge\"", "one-huge"),
        ("edge = \"max\"\nsize = 3", "not both"),
        ("args = [1]", "names none"),
        ("group = \"tiny\"", "no group is named"),
        ("count = 1000000", "from 1 to 1000"),
        ("name = \"../x\"", "plain name"),
        ("name = \"1\"\ngroup = \"small\"", "another test is named"),
    ];
    let workspace = filled();
    for (table, message) in mistakes {
        workspace.write("problems/p/problem.toml", format!("{GROUPS}[[tests]]\n{table}\n"));
        workspace.judge("check p").exits(2).says("problem.toml:1").says(message);
    }
}

#[test]
fn a_constant_output_that_earns_a_group_or_most_tests_is_a_warning() {
    let workspace = filled().with("problems/p/reference.sh", "read n; echo $((n > 1001 ? 2 * n : -1))");
    workspace
        .judge("check p --update-answers")
        .exits(0)
        .says("the constant output `-1` passes every test of the group `small`")
        .says("the constant output `-1` passes 3 of the 4 tests")
        .never_says("`large`")
        .never_says("is sound");
}

#[test]
fn a_checker_is_tried_on_near_misses() {
    let check = |checker: &str| {
        let workspace = doubling("")
            .with("problems/p/reference.sh", "read n; echo 1 $n")
            .with("problems/p/checker.sh", checker);
        workspace.with_test("p/tests/1", "5\n", "1 5\n").judge("check p").exits(0)
    };
    check("read a b rest < $2; [ \"$a\" = 1 ] || exit 1; [ \"$b\" = x ] && kill -SEGV $$; [ \"$b\" = 5 ]")
        .says("the checker crashes on a mistyped answer on 1, like `1 x`")
        .says("the checker accepts an answer with a token too many")
        .never_says("cut short")
        .never_says("is sound");
    check("read a b < $2; [ \"$a\" = 1 ]").says("accepts an answer that is cut short");
    check("[ \"$(cat $2)\" = \"$(cat $3)\" ]").never_says("the checker").says("is sound");
}

#[test]
fn a_problem_with_no_validator_and_no_reference_is_not_called_sound() {
    Workspace::ab().judge("check ab").exits(0).says("in doubt").never_says("sound");
}

#[test]
fn a_test_that_groups_share_is_no_duplicate() {
    filled().with_test("p/tests/large/3", "1\n", "2\n").judge("check p").exits(0).never_says("duplicate");
    let package = Workspace::new()
        .with("problems/k/problem.yaml", "type: scoring\n")
        .with_test("k/data/secret/a/1", "1\n", "2\n")
        .with_test("k/data/secret/b/1", "1\n", "2\n")
        .with_test("k/data/secret/b/2", "1\n", "2\n");
    assert_eq!(
        package
            .judge("check k --time-limit 1s")
            .says("b/2 is a duplicate")
            .stdout
            .matches("duplicate")
            .count(),
        1
    );
}

#[test]
fn results_reach_a_pipe_as_they_come_and_outlast_an_interruption() {
    let workspace = filled().with("solutions/p/endless.c", "#include <unistd.h>\nint main() { sleep(100); }");
    let log = File::create(workspace.outside.join("log")).unwrap();
    let judge = Background::start(workspace.command("check p --time-limit 60s").stdout(log));
    wait_until(|| workspace.read("../log").contains("PASS  problems/p/reference.sh"));
    judge.end_with(Signal::INT).exits(130);
    assert!(workspace.read("../log").contains("the results so far"));
}

#[test]
fn check_knows_what_a_group_does_not_reach_and_what_only_a_sample_catches() {
    let workspace = doubling(GROUPS)
        .with_test("p/tests/sample-1", "7\n", "14\n")
        .with_test("p/tests/small/1", "4\n", "8\n")
        .with_test("p/tests/small/2", "5\n", "10\n")
        .with_test("p/tests/large/1", "2000\n", "4000\n")
        .with_test("p/tests/large/2", "3000\n", "6000\n");
    workspace.judge("check p").exits(0).says("upper bound, 1000, within the group `small`").says("is sound");
    let wrong = SMALL_C.replace("n > 1000", "n == 7");
    workspace.write("solutions/p.c", format!("// judge: expect WA\n{wrong}"));
    workspace.judge("check p").says("sample-1 catches it, and earns none").never_says("is sound");
}

#[test]
fn check_notices_a_generator_that_is_not_seeded() {
    let listing = |generator: &str| {
        doubling("[[tests]]\ngenerator = 'generator.sh'\n").with("problems/p/generator.sh", generator)
    };
    listing("echo $(($(date +%s%N) / 1000 % 199999 + 1))")
        .judge("check p")
        .says("each time")
        .never_says("is sound");
    listing("echo $1").judge("check p").exits(0).never_says("each time");
}

#[test]
fn a_partial_score_is_split_by_group() {
    let groups = format!("{GROUPS}[[groups]]\nname = 'odd'\npoints = 5\n");
    let workspace = doubling(&groups)
        .with_test("p/tests/small/1", "4\n", "8\n")
        .with_test("p/tests/large/1", "2000\n", "4000\n")
        .with_test("p/tests/odd/1", "3\n", "6\n")
        .with("p.c", SMALL_C);
    assert_note(&workspace.expect("p.c", "WA"), "points by group: small 30, large 0, odd 5");
}
