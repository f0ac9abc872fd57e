//! `judge check`

use crate::workspace::*;

fn sound() -> Workspace {
    Workspace::ab()
        .with_test("ab/tests/2", "2 2\n", "4\n")
        .with("problems/ab/reference.rs", SUM_RS)
        .with("problems/ab/input.spec", "a in 1..2, b in 2..9")
        .with("solutions/ab/three.rs", "// judge: expect WA\nfn main() { println!(\"3\") }")
}

#[test]
fn it_says_what_catches_what_and_what_is_thin() {
    let ran = sound().with_test("ab/tests/3", "1 2\r\n", "3\n").judge("check").exits(0);
    ran.says("caught by 2")
        .says("3 is a duplicate of 1")
        .says("`b` reach its upper bound, 9")
        .never_says("`a` reach");
}

#[test]
fn each_fault_fails_the_check() {
    sound().with_test("ab/tests/3", "3 3\n", "6\n").judge("check").exits(1).says("tests/3.in:1:1");
    sound()
        .with_test("ab/tests/2", "2 2\n", "3\n")
        .judge("check ab")
        .exits(1)
        .says("expected 3, got 4")
        .says("no test catches it");
    let slow = SUM_RS.replace(
        "fn main() {",
        "extern \"C\" { fn clock() -> i64; }\nfn main() { while unsafe { clock() } < 600_000 {}",
    );
    sound()
        .with("problems/ab/reference.rs", slow)
        .judge("check")
        .exits(1)
        .says("too close to the time limit");
}

#[test]
fn answers_are_updated_only_by_a_working_reference() {
    let workspace = sound()
        .with("problems/ab/tests/2.ans", "5\n")
        .with("problems/ab/reference.rs", "fn main() { panic!() }");
    workspace.judge("check --update-answers").exits(3);
    assert_eq!(workspace.read("problems/ab/tests/2.ans"), "5\n");
    workspace.write("problems/ab/reference.rs", SUM_RS);
    workspace
        .judge("check --update-answers")
        .exits(0)
        .says("updated: problems/ab/tests/2.ans")
        .never_says("1.ans");
    assert_eq!(workspace.read("problems/ab/tests/2.ans"), "4\n");
}

#[test]
fn no_solution_of_the_problem_is_passed_over() {
    sound()
        .with("problems/ab/wrong.rs", format!("// judge: expect WA\n{SUM_RS}"))
        .judge("check ab")
        .exits(1)
        .says("wrong.rs");
    sound().with("solutions/ab/typo.rs", "// judge: expect WRONG").judge("check ab").exits(2).says("typo.rs");
}
