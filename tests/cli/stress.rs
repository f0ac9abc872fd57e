//! `judge stress`

use rustix::process::Signal;

use crate::workspace::*;

const ALONE: &str = "stress mine.rs --reference sum.rs --spec input.spec";

/// A solution that sums its input, after running `bug` with the numbers in `a`.
fn with_bug(bug: &str) -> Workspace {
    let read = "let a: Vec<i64> = std::io::read_to_string(std::io::stdin()).unwrap().split_whitespace().map(|w| w.parse().unwrap()).collect();";
    let mine = format!("fn main() {{ {read} {bug}; println!(\"{{}}\", a.iter().sum::<i64>()) }}");
    Workspace::bare()
        .with("mine.rs", mine)
        .with("sum.rs", SUM_RS)
        .with("input.spec", "n in 1..5000\na[n] in 0..1000")
}

#[test]
fn every_kind_of_failure_is_found_and_shrunk() {
    for (verdict, bug) in [
        ("WA", "return"),
        ("RE", "panic!()"),
        ("TLE", "loop {}"),
        ("MLE", "std::hint::black_box(vec![1_u8; 99 << 20]);"),
    ] {
        let workspace = with_bug(&format!("if a[1..].iter().any(|x| *x >= 3) {{ {bug} }}"));
        let report = workspace.judge(&format!("{ALONE} --cases 500 --shrink-time 5m --time-limit 300ms --memory-limit 40MiB --no-explain --json -")).exits(1).json();
        let found = &report["counterexample"];
        assert_eq!([&found["verdict"], &found["input"], &found["expected"]], [verdict, "1\n3\n", "4\n"]);
    }
}

#[test]
fn a_bug_only_at_the_maximum_size_is_found() {
    with_bug("assert!(a[0] < 5000)")
        .judge(&format!("{ALONE} --cases 20 --shrink-time 0 --no-explain"))
        .exits(1)
        .says("edge case");
}

#[test]
fn a_right_solution_passes_and_the_seed_decides_the_result() {
    let report = with_bug("").judge(&format!("{ALONE} --cases 30 --seed 9 --json -")).exits(0).json();
    assert_eq!(
        (&report["seed"], &report["cases"], report["counterexample"].is_null()),
        (&9.into(), &30.into(), true)
    );
    let workspace = with_bug("if a.iter().sum::<i64>() % 29 == 7 { return }");
    let found = |jobs| {
        workspace
            .judge(&format!("{ALONE} --cases 900 --shrink-time 5m --no-explain -j {jobs} --json -"))
            .exits(1)
            .stdout
    };
    assert_eq!(found(1), found(4));
}

#[test]
fn a_failing_reference_or_generator_is_a_judge_error() {
    let workspace = with_bug("").with("bad.sh", "echo broken >&2; exit 1");
    workspace
        .judge("stress mine.rs --reference bad.sh --spec input.spec")
        .exits(3)
        .says("the reference bad.sh")
        .says("broken");
    workspace
        .judge("stress mine.rs --reference sum.rs --generator bad.sh")
        .exits(3)
        .says("the generator bad.sh");
    workspace.judge("stress mine.rs --spec input.spec").exits(2).says("--reference");
    assert_eq!(
        workspace.with("mine.rs", "nope").judge(&format!("{ALONE} --json -")).exits(1).json()["counterexample"]
            ["verdict"],
        "CE"
    );
}

#[test]
fn the_stored_tests_come_first_whatever_makes_the_other_inputs() {
    let workspace = Workspace::bare()
        .with("1.in", "7777\n")
        .with("1.out", "7777\n")
        .with("sol.sh", "sed s/7777/0/")
        .with("same.sh", "cat")
        .with("gen.sh", "echo $1")
        .with("other.spec", "n in 1..99");
    for flag in ["--spec other.spec", "--generator gen.sh", "--max-size 3"] {
        let ran = workspace.judge(&format!("stress sol.sh --reference same.sh --cases 9 {flag}")).exits(1);
        assert!(ran.stdout.starts_with("FAIL"), "{}", ran.stdout);
        ran.says("after 1 case, from the test 1");
    }
}

#[test]
fn only_different_inputs_are_cases() {
    let stress = |flags: &str, generator: &str| {
        let workspace =
            Workspace::bare().with("sol.sh", "sed s/13/0/").with("same.sh", "cat").with("gen.sh", generator);
        workspace
            .with("small.spec", "n in 1..9")
            .judge(&format!("stress sol.sh --reference same.sh --cases 50 {flags}"))
    };
    stress("--spec small.spec", "").exits(0).says("no failure in 9 cases").says("no other input");
    stress("--generator gen.sh", "echo $(($1 / 3 * 100))").exits(1).says("after 14 cases");
    stress("--generator gen.sh", "echo 5").exits(2).says("gen.sh prints the same input for every seed");
    stress("--generator gen.sh", "").exits(2).says("gen.sh prints nothing");
    stress("--generator gen.sh", "echo 13").exits(1).says("FAIL");
}

#[test]
fn without_a_spec_or_validator_the_input_is_not_edited() {
    let workspace = with_bug("if a.len() > 3 { return }").with("gen.sh", "seq $((20 - $1 % 20))");
    let ran = workspace
        .judge("stress mine.rs --reference sum.rs --generator gen.sh --no-explain --json -")
        .exits(1)
        .says("not shrunk");
    let input = ran.json()["counterexample"]["input"].as_str().unwrap().to_owned();
    assert!(input.starts_with("1\n2\n3\n4\n") && input.len() < 45, "{input}");
}

#[test]
fn answers_that_hardly_vary_get_a_warning() {
    let workspace = Workspace::bare()
        .with_copy("solutions/clocksync/direct.rs", "clocksync.rs")
        .with_copy("problems/clocksync/input.spec", "uniform.spec");
    workspace.write("uniform.spec", "\"1\"\nhour[16] in {3, 6, 9}");
    workspace.judge("stress clocksync.rs --spec uniform.spec --cases 90").exits(0).says("hardly vary");
}

#[test]
fn the_learners_mistakes_shrink_and_can_be_saved() {
    let workspace = Workspace::bare();
    workspace.judge("init").exits(0);
    let shrunk = |solution: &str| {
        let report = workspace
            .judge(&format!("stress solutions/{solution}.rs --cases 2000 --no-explain --save --json -"))
            .exits(1)
            .says("repeat: judge stress")
            .json();
        report["counterexample"]["input"].as_str().unwrap().to_owned()
    };
    assert_eq!(shrunk("clocksync/cap_of_ten"), workspace.read("problems/clocksync/tests/stress-1.in"));
    assert!(workspace.read("problems/clocksync/tests/stress-1.in").starts_with("1\n"));
    for mistake in ["gears/smeared_tooth", "gears/moved_teeth"] {
        assert!(["1", "2"].contains(&shrunk(mistake).lines().nth(4).unwrap()));
    }
}

#[test]
fn ctrl_c_prints_the_best_so_far() {
    let workspace =
        with_bug("if a[0] > 4000 { std::thread::sleep(std::time::Duration::from_millis(700)); return }");
    let judge =
        Background::start(&mut workspace.command(&format!("{ALONE} --cases 5 -j 1 --shrink-time 5m")));
    // Each run of the solution is a new process; several slow ones mean that shrinking has begun.
    let mut slow_polls = 0;
    wait_until(|| {
        slow_polls += workspace.running_programs().len();
        slow_polls > 120
    });
    judge.end_with(Signal::INT).exits(130).says("best so far").says("counterexample");
}

#[test]
fn a_wide_range_is_also_tried_between_its_ends() {
    let workspace = Workspace::bare()
        .with("input.spec", "k in 0..1e15\n")
        .with("brute.sh", "echo $(cat)")
        .with("sol.sh", "read k; [ ${#k} = 10 ] && echo 0 || echo $k");
    workspace.judge("stress sol.sh --reference brute.sh --cases 300").exits(1).says("input:\n100");
}

#[test]
fn a_reference_may_use_the_named_files_or_the_streams() {
    let workspace = Workspace::bare()
        .with("input.spec", "n in 1..50")
        .with("right.sh", "read n < i.txt; echo $n > o.txt")
        .with("wrong.sh", "read n < i.txt; echo $((n % 7)) > o.txt")
        .with("files.sh", "cat i.txt > o.txt")
        .with("streams.sh", "cat");
    for reference in ["files.sh", "streams.sh"] {
        let flags = format!("--reference {reference} --input-file i.txt --output-file o.txt --cases 30");
        workspace.judge(&format!("stress right.sh {flags}")).exits(0);
        let report = workspace.judge(&format!("stress wrong.sh {flags} --json -")).exits(1).json();
        assert_eq!(report["counterexample"]["expected"], "7\n");
    }
}

#[test]
fn characters_in_another_notation_are_read_as_they_stand_with_a_warning() {
    let drawn = |characters: &str| {
        let workspace = Workspace::ab().with("problems/ab/input.spec", format!("s[30] of \"{characters}\""));
        workspace.judge("gen ab").exits(0)
    };
    for (written, meant, literal) in [
        ("a..z", "a-z", "az."),
        ("[a-z]", "a-z", "a-z[]"),
        ("[01]+", "01", "01+[]"),
        ("a-z, A-Z", "a-zA-Z", "a-zA-Z ,"),
        ("L|R", "LR", "LR|"),
    ] {
        drawn(written).says("input.spec:1").says(&format!("\"{meant}\" to leave them out, or \"{literal}\""));
        drawn(literal).never_says("warning");
    }
    for plain in ["a-z", "[]", "()[]", ".#", "S.E", " a-z", "0-9+*"] {
        drawn(plain).never_says("warning");
    }
}

#[test]
fn with_no_reference_a_crash_is_found_and_nothing_passes() {
    let workspace =
        Workspace::bare().with("1.in", "1\n").with("1.out", "1\n").with("input.spec", "n in 1..20");
    workspace.write("sol.sh", "read n; echo $n; test $n != 13");
    let found = workspace.judge("stress sol.sh --json -").exits(1).json();
    assert_eq!(found["counterexample"]["input"], "13\n");
    workspace.write("sol.sh", "cat");
    workspace.judge("stress sol.sh --cases 9").exits(2).says("no crash or endless loop was found in 9 cases");
}

#[test]
fn no_case_is_past_the_greatest_size() {
    let workspace = Workspace::bare()
        .with("input.spec", "t in 1..99\nrepeat t:\n  n in 1..999\n  a[n] in 1..9")
        .with("sol.sh", "awk 'NF > 4 || NR > 9 { print 40 }'")
        .with("none.sh", "true");
    workspace.judge("stress sol.sh --reference none.sh --spec input.spec --cases 300 --max-size 3").exits(0);
}
