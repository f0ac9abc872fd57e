//! Every solution and every test is judged, or is listed with the reason.

use crate::workspace::*;

const SEARCH_SH: &str = "languages.sh.search = true";

/// The terminal and every report format hold the text.
#[track_caller]
fn assert_in_every_report(workspace: &Workspace, args: &str, code: i32, text: &str) {
    let reports = "--json r.json --junit r.xml --markdown r.md --html r.html";
    workspace.judge(&format!("run {args} {reports}")).exits(code).says(text);
    for report in ["r.json", "r.xml", "r.md", "r.html"] {
        assert!(workspace.read(report).contains(text), "no {text:?} in {}", workspace.read(report));
    }
}

#[test]
fn a_test_that_is_left_out_shows_in_every_report() {
    let workspace = Workspace::ab().with("problems/ab/tests/extra.txt", "1").with("ab.sh", SUM_SH);
    assert_in_every_report(&workspace, "ab.sh", 0, "extra.txt");
}

#[test]
fn two_answers_that_differ_are_both_named() {
    let workspace = Workspace::ab().with("problems/ab/tests/1.out", "3 \r\n").with("ab.sh", SUM_SH);
    workspace.judge("run ab.sh").exits(0).never_says("1.out");
    workspace.write("problems/ab/tests/1.out", "4\n");
    workspace.judge("run ab.sh").exits(0).says("1.ans and problems/ab/tests/1.out differ");
    let loose =
        Workspace::bare().with("a.sh", SUM_SH).with("1.in", "1 2").with("1.ans", "3").with("1.out", "4");
    loose.judge("run a.sh").exits(0).says("1.ans and 1.out differ");
}

#[test]
fn a_file_that_matches_a_problem_is_judged_or_listed() {
    if is_missing("python3") {
        return;
    }
    let workspace = ["math", "heapq", "target"]
        .iter()
        .fold(Workspace::ab(), |workspace, id| workspace.with_test(&format!("{id}/tests/1"), "1 2", "3"))
        .with(
            "solutions/ab.py",
            "import math, heapq, value\nprint(heapq.nlargest(1, [math.isqrt(value.V)])[0])",
        )
        .with("solutions/value.py", "V = 9")
        .with("solutions/math.py", "print(4)")
        .with("solutions/heapq.py", "input()\nprint(3)")
        .with("solutions/target/a.py", "print(5)")
        .with("solutions/kim/ab/main.py", "from util import V\nprint(V)")
        .with("solutions/kim/ab/util.py", "V = 3")
        .with("solutions/kim/ab/run.sh", "python3 main.py");
    let run = workspace.judge("run --json -").exits(1).json();
    assert_eq!(column(&run["solutions"], "problem"), "ab heapq ab math target");
    assert_eq!(column(&run["solutions"], "verdict"), "AC AC AC WA WA");
    assert_eq!(column(&run["left_out"], "path"), "solutions/kim/ab/run.sh solutions/kim/ab/util.py");
    assert_in_every_report(&workspace, "", 1, "solutions/kim/ab/main.py includes it");
}

#[test]
fn the_table_of_people_has_what_was_not_judged() {
    let workspace = Workspace::ab()
        .with("judge.toml", SEARCH_SH)
        .with("solutions/kim/ab.sh", SUM_SH)
        .with("solutions/lee/unknown.sh", SUM_SH)
        .with("solutions/park/ab.sh", "# judge: expect XY");
    workspace.judge("run --markdown -").exits(2).says("| `lee` |  | ❌ not judged |").says("| `park` |");
    workspace.judge("run --markdown - --skip-unmatched").exits(2).says("| `lee` |  | skipped |");
}

#[test]
fn an_ignored_file_is_passed_over_only_if_it_matches_nothing() {
    let workspace = Workspace::ab()
        .with("judge.toml", SEARCH_SH)
        .with(".gitignore", "scratch*\ntmp/\n!scratch_kept.sh\n")
        .with("solutions/ab.sh", SUM_SH)
        .with("solutions/scratch.sh", "")
        .with("solutions/tmp/try.sh", "");
    assert_in_every_report(&workspace, "", 0, "solutions/tmp/try.sh");
    workspace.judge("run solutions/scratch.sh").exits(2);
    workspace.write("solutions/tmp/ab.sh", "echo 4");
    workspace.judge("run").exits(1);
    workspace.with("solutions/scratch_kept.sh", "").judge("run").exits(2).says("scratch_kept.sh");
}

#[test]
fn a_submodule_that_was_never_checked_out_is_named() {
    let workspace = Workspace::ab()
        .with("solutions/ab.rs", SUM_RS)
        .with(".gitmodules", "[submodule \"lee\"]\n\tpath = solutions/lee\n\turl = ../lee.git\n");
    workspace.shell("mkdir solutions/lee").exits(0);
    assert_in_every_report(&workspace, "", 0, "solutions/lee: skipped, because it is a submodule");
}

#[test]
fn a_file_with_a_number_of_its_own_is_not_judged_as_its_folders() {
    let workspace = Workspace::new().with_test("1000/tests/1", "1 2", "3");
    for name in ["15552", "BOJ_15552_v2", "15552/main"] {
        workspace.write(&format!("1000/{name}.sh"), SUM_SH);
        workspace.judge(&format!("run 1000/{name}.sh")).exits(2).says("no problem 15552");
    }
    for name in ["kim1234", "81234567", "try_0412", "2024"] {
        workspace.write(&format!("1000/{name}.sh"), SUM_SH);
        workspace.judge(&format!("run 1000/{name}.sh")).exits(0);
    }
}

#[test]
fn whatever_add_stores_run_runs() {
    for (others, folder) in [(&[][..], ""), (&[][..], "test/"), (&["b"][..], ""), (&["b"][..], "test/")] {
        let mut workspace = Workspace::bare().with("a.sh", SUM_SH).with("nine", "9\n");
        for name in ["sample-1"].iter().chain(others) {
            workspace = workspace
                .with(&format!("{folder}{name}.in"), "1 2")
                .with(&format!("{folder}{name}.out"), "3");
        }
        others.iter().for_each(|other| workspace.write(&format!("{other}.sh"), SUM_SH));
        for (count, name) in (2..).zip(["e2", "b2", "edge", "1234", "a-big"]) {
            workspace.judge_with_stdin(
                &format!("add a.sh --name {name} --answer nine"),
                format!("{count} {}", 9 - count),
            );
            let is_stored = workspace.shell(&format!("ls {folder}*{name}.in")).code == 0;
            assert!(is_stored || name == "a-big", "{name} beside {others:?} in {folder:?}");
            let stored = workspace.shell(&format!("ls {folder}*.in")).stdout.lines().count() - others.len();
            workspace.judge("run a.sh").exits(0).says(&format!("{stored}/{stored}"));
        }
    }
}

#[test]
fn merged_shards_equal_one_run_or_are_refused() {
    let workspace = Workspace::ab().with("judge.toml", SEARCH_SH).with("problems/ab/tests/extra.txt", "");
    for name in ["kim/ab", "kim/x", "lee/ab", "lee/y", "lee/z"] {
        workspace.write(&format!("solutions/{name}.sh"), SUM_SH);
    }
    let shard = |index: usize, flags: &str| {
        workspace.judge(&format!("run {flags} --shard {index}/2 --json {index}.json"))
    };
    for flags in ["", "--skip-unmatched", "--skip-unmatched solutions/lee/y.sh"] {
        let whole = workspace.judge(&format!("run {flags} --json -"));
        let _ = (shard(1, flags), shard(2, flags));
        let merged = workspace.judge("report 2.json 1.json --json -").exits(whole.code).json();
        for list in ["errors", "warnings", "skipped", "left_out"] {
            assert_eq!(merged[list], whole.json()[list], "{flags}");
        }
    }
    for change in [
        "echo 5 5 > problems/ab/tests/2.in; echo 10 > problems/ab/tests/2.ans",
        "echo 11 > problems/ab/tests/2.ans",
        "echo 'exit 0' > problems/ab/checker.sh",
        "echo 'memory = \"64MiB\"' >> problems/ab/problem.toml",
    ] {
        shard(2, "");
        workspace.shell(change).exits(0);
        shard(1, "");
        workspace.judge("report 1.json 2.json").exits(2).says("not a shard of the same run");
    }
}

#[test]
fn function_style_problems_of_another_site_are_explained_once() {
    let workspace = Workspace::ab().with("judge.toml", SEARCH_SH).with_test("1000/tests/1", "1 2", "3");
    for name in ["1/12906. 같은 숫자/a", "2/42586. 기능개발/a"] {
        workspace.write(&format!("solutions/프로그래머스/{name}.sh"), "");
    }
    let ran = workspace.judge("run").exits(2).says("42586").never_says("1000");
    assert_eq!(ran.stderr.matches("function-style").count(), 1, "{}", ran.stderr);
}

#[test]
fn an_interactive_problem_with_no_interactor_is_listed_but_not_judged() {
    let workspace =
        Workspace::ab().with("problems/ab/problem.toml", "interactive = true").with("ab.sh", SUM_SH);
    workspace.judge("list").exits(0).says("ab ");
    workspace.judge("show ab").exits(0);
    for command in ["run ab.sh", "check ab"] {
        assert_ne!(workspace.judge(command).says("has no interactor").code, 0);
    }
}
