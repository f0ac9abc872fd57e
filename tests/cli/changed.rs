//! `--changed` skips a solution only when no change can reach it.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::workspace::*;

#[test]
fn changed_judges_only_what_a_change_can_affect() {
    if is_missing("git") {
        return;
    }
    let workspace = Workspace::ab()
        .with_test("cd/tests/1", "1 2", "3")
        .with("solutions/ab.rs", "#[path = \"../lib/v.rs\"] mod v;\nfn main() { println!(\"{}\", v::V) }")
        .with("lib/v.rs", "pub const V: i32 = 3;")
        .with("solutions/cd.rs", SUM_RS);
    let commit = || workspace.shell(COMMIT).exits(0);
    for (file, contents, judged) in [
        ("README.md", "x", ""),
        ("lib/v.rs", "pub const V: i64 = 3;", "ab"),
        ("problems/cd/tests/1.ans", "3\n", "cd"),
        ("solutions/한 cd.rs", SUM_RS, "cd"),
        ("judge.toml", "# new", "ab cd cd"),
    ] {
        commit();
        workspace.write(file, contents);
        assert_eq!(
            column(&workspace.judge("run --changed HEAD --json -").exits(0).json()["solutions"], "problem"),
            judged,
            "{file}"
        );
    }
    workspace.judge("run --changed nope").exits(2).says("`nope`");
}

#[test]
fn changed_sees_what_no_include_names() {
    if is_missing("git") {
        return;
    }
    for change in ["echo 4 > common/value", "rm solutions/x/output.txt"] {
        let workspace = Workspace::new()
            .with("judge.toml", "readable = ['common']\nlanguages.sh.search = true")
            .with("common/value", "3")
            .with("solutions/x/input.txt", "")
            .with("solutions/x/output.txt", "3")
            .with("solutions/x/a.sh", "cat \"${0%/*}/../../common/value\"");
        workspace.shell(COMMIT).exits(0);
        workspace.judge("run").exits(0);
        workspace.shell(change).exits(0);
        assert_ne!(workspace.judge("run --changed HEAD").code, 0, "{change}");
    }
}

const SUM_PY: &str = "print(sum(map(int, input().split())))\n";

/// Green, with a solution for each way in which a verdict can depend on another file.
fn tangled() -> Workspace {
    let main = "#include <stdio.h>\nint main() { printf(\"%d\", V); }\n";
    let workspace = Workspace::ab()
        .with("README.md", "# Notes")
        .with("problems/ab/problem.toml", "aliases = ['sum']")
        .with("shared/2.in", "2 1\n")
        .with("problems/ab/tests/2.ans", "3\n")
        .with_test("any/tests/1", "1 2\n", "another\n")
        .with("problems/any/checker.py", "import sys, rule\nsys.exit(rule.code(open(sys.argv[2]).read()))\n")
        .with("problems/any/rule.py", "def code(text): return int(text.strip() != '3')\n")
        .with("lib/plain.h", "#define V 3\n")
        .with("lib/computed.h", "#define V 3\n")
        .with("solutions/kim/ab.c", format!("#include \"../../lib/plain.h\"\n{main}"))
        .with(
            "solutions/lee/ab.c",
            format!("#define NAME(x) #x\n#include NAME(../../lib/computed.h)\n{main}"),
        )
        .with("solutions/kim/sum.py", "import helper\nprint(helper.V)\n")
        .with("solutions/kim/helper.py", "V = 3\n")
        .with("solutions/lee/any.py", SUM_PY)
        .with("solutions/lee/ab_wrong.py", "# judge: expect WA\nprint(3 if input() == '1 2' else 0)\n")
        .with("solutions/loose/a.py", SUM_PY)
        .with("solutions/loose/a-1.in", "1 2\n")
        .with("solutions/loose/a-1.out", "3\n")
        .with("solutions/loose/b.py", "print(7)\n")
        .with("solutions/loose/b-1.in", "1 1\n")
        .with("solutions/loose/b-1.out", "7\n");
    workspace.shell("ln -s ../../../shared/2.in problems/ab/tests/2.in").exits(0);
    workspace.shell(COMMIT).exits(0);
    workspace
}

#[test]
fn after_any_change_it_ends_as_a_full_run_does() {
    if ["git", "gcc", "python3"].iter().any(|tool| is_missing(tool)) {
        return;
    }
    let workspace = tangled();
    workspace.judge("run").exits(0);
    let listing = workspace.shell("git ls-files").stdout;
    let file = || prop::sample::select(listing.lines().map(str::to_owned).collect::<Vec<_>>());
    let change = prop_oneof![
        (file(), prop::sample::select(&["s/3/4/", "s/1/5/", "1d", "s/sum/other/", "s/^/#/"][..]))
            .prop_map(|(file, edit)| format!("sed '{edit}' {file} > ../edited && cat ../edited > {file}")),
        file().prop_map(|file| format!("rm {file}")),
        file().prop_map(|file| format!("rm -r \"$(dirname {file})\"/*")),
        (file(), file()).prop_map(|(from, to)| format!("mv {from} \"$(dirname {to})\"")),
        (file(), file()).prop_map(|(from, to)| format!("mv {from} {to}")),
        (file(), file()).prop_map(|(from, to)| format!("rm {to} && ln -s \"$PWD\"/{from} {to}")),
    ];
    let cases = std::env::var("PROPTEST_CASES").map_or(40, |cases| cases.parse().unwrap());
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(14891),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    let failed = std::cell::Cell::new(0);
    let result = TestRunner::new(config).run(&change, |change| {
        workspace.shell(&format!("git reset -q --hard && git clean -qfd && {{ {change}; true; }}")).exits(0);
        let [whole, changed] =
            ["", "--changed HEAD"].map(|flag| workspace.judge(&format!("run --no-explain {flag}")));
        failed.set(failed.get() + u32::from(whole.code != 0));
        prop_assert_eq!(whole.code, changed.code, "{}{}", whole.stdout, whole.stderr);
        Ok(())
    });
    result.unwrap();
    assert!(failed.get() > cases / 3, "only {} changes broke anything", failed.get());
}

#[test]
fn it_still_skips_what_is_known_to_be_out_of_reach() {
    if ["git", "gcc", "python3"].iter().any(|tool| is_missing(tool)) {
        return;
    }
    let workspace = tangled();
    // The solution with a computed include is judged after any change but a new document.
    for (change, judged) in [
        ("echo '{}' > shard-1.json", ""),
        ("echo >> README.md", "lee/ab.c"),
        ("echo >> lib/plain.h", "kim/ab.c lee/ab.c"),
        ("echo >> solutions/loose/b-1.out", "lee/ab.c loose/b.py"),
        ("echo >> problems/any/rule.py", "lee/ab.c lee/any.py"),
        ("cp solutions/lee/any.py solutions/kim", "kim/any.py lee/ab.c"),
    ] {
        workspace.shell(&format!("git reset -q --hard && git clean -qfd && {change}")).exits(0);
        let run = workspace.judge("run --changed HEAD --json -").exits(0).json();
        assert_eq!(column(&run["solutions"], "path").replace("solutions/", ""), judged, "{change}");
    }
}

#[test]
fn a_crate_given_by_path_reaches_its_users() {
    if is_missing("git") {
        return;
    }
    let workspace = Workspace::ab()
        .with("value/Cargo.toml", "[package]\nname = 'value'\nedition = '2021'")
        .with("value/src/lib.rs", "mod inner;\npub use inner::V;")
        .with("value/src/inner.rs", "pub const V: i32 = 3;")
        .with(
            "solutions/Cargo.toml",
            "[package]\nname = 's'\nedition = '2021'\n[dependencies]\nvalue.path = '../value'",
        )
        .with("solutions/src/bin/ab.rs", "fn main() { println!(\"{}\", value::V) }");
    workspace.shell(COMMIT).exits(0);
    workspace.judge("run --changed HEAD").exits(0).says("nothing to judge");
    workspace.write("value/src/inner.rs", "pub const V: i32 = 4;");
    workspace.judge("run --changed HEAD").exits(1);
}

#[test]
fn a_java_helper_that_is_no_longer_one_reaches_its_users() {
    if is_missing("git") || is_missing("javac") {
        return;
    }
    let main = "import lib.Value;\nclass Main { public static void main(String[] a) { System.out.println(Value.V); } }";
    let workspace = Workspace::ab()
        .with("judge.toml", "exclude = ['lib']")
        .with("solutions/ab.java", main)
        .with("solutions/lib/Value.java", "package lib;\npublic class Value { public static int V = 3; }");
    workspace.shell(COMMIT).exits(0);
    workspace.judge("run --time-limit 10s").exits(0);
    for change in ["echo 'class Other {}' > solutions/lib/Value.java", "rm -r solutions/lib"] {
        workspace.shell(change).exits(0);
        workspace.judge("run --changed HEAD").exits(1);
    }
}

#[test]
fn a_named_reference_that_changed_reaches_every_solution() {
    if is_missing("git") {
        return;
    }
    let workspace = crate::statements::greatest(
        &crate::statements::statement("All values are integers.", ""),
        "print(max(a))",
    );
    let run = || workspace.judge("run sol.py --reference brute.py --changed HEAD --no-large --json -");
    workspace.shell(COMMIT).exits(0);
    assert_eq!(column(&run().exits(0).json()["solutions"], "verdict"), "");
    workspace.write("brute.py", workspace.read("brute.py").replace("max(a)", "max(a[:2])"));
    assert_eq!(column(&run().exits(1).json()["solutions"], "verdict"), "WA");
}
