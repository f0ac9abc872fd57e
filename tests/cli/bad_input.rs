//! Files as people really save them, and files that are simply wrong.

use std::os::unix::fs::symlink;

use crate::workspace::*;

#[test]
fn settings_and_specs_read_the_same_however_they_were_saved() {
    let ways: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{text}").into_bytes(),
        |text| text.replace('\n', "\r\n").into_bytes(),
        utf16,
        |text| encoding_rs::EUC_KR.encode(text).0.into_owned(),
    ];
    for saved in ways {
        let workspace = Workspace::new()
            .with("judge.toml", saved("# 설정\n[limits]\nmemory = \"100 MB\"\n"))
            .with("problems/p/problem.toml", saved("aliases = [\"합\", 77]\n[limits]\ntime = 3\n"))
            .with("problems/p/input.spec", saved("# 입력\nrepeat 2:\n\tn in 7..7\n"))
            .with("problems/p/tests/1.IN", "x")
            .with("problems/p/tests/1.OUT", "x");
        workspace.judge("show 합").exits(0).says("3 s, 100 MiB, 1 test");
        assert_eq!(workspace.judge("gen 77").stdout, "7\n7\n");
    }
}

#[test]
fn a_mistake_in_the_settings_gets_its_line_and_a_fix() {
    for (settings, place, fix) in [
        ("[limits]\ntmie = '2s'", "2:1", "did you mean `time`?"),
        ("[limits]\ntime = 'fast'", "2:8", "\"500ms\""),
        ("[limits]\ntime = 2000", "2:8", "\"2000ms\""),
        ("[limits]\ntime = 2s", "2:8", "time = \"2s\""),
        ("problems = 'problems'", "1:12", "problems = ['problems']"),
        ("problems = ['nowhere']", "1:13", "relative to this file"),
        ("exclude = ['a[']", "1:12", "bad glob"),
        ("[languages.rsut]\nflags = '-g'", "1:12", "did you mean `rust`?"),
        ("[languages.c]\nrun = '{binray}'", "2:7", "did you mean `binary`?"),
    ] {
        Workspace::bare()
            .with("judge.toml", settings)
            .judge("list")
            .exits(2)
            .says(&format!("judge.toml:{place}:"))
            .says(fix);
    }
    Workspace::ab()
        .with("problems/ab/problem.toml", "[compare]\nmode = 'token'")
        .judge("show ab")
        .exits(2)
        .says("problem.toml:2:8")
        .says("`tokens`");
    Workspace::ab()
        .with("problems/ab/problem.toml", "aliases = ['sum']\ntitle = A")
        .judge("show sum")
        .exits(2)
        .says("problem.toml:2:9");
}

#[test]
fn input_past_a_limit_is_refused() {
    let deep = |open: &str| open.repeat(100_000);
    for (file, contents) in [
        ("judge.toml", format!("a = {}", deep("["))),
        ("judge.toml", "#".repeat(2 << 20)),
        ("p/problem.yaml", format!("name: {}", deep("["))),
        (
            "p/problem.yaml",
            (1..30).fold("k0: &a0 [x]\n".to_owned(), |yaml, n| {
                format!("{yaml}k{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1)
            }),
        ),
        ("p/problem.xml", deep("<a>")),
        ("p/problem.xml", deep("<a b='/>'>x/>")),
    ] {
        Workspace::bare()
            .with("p/statement.md", "")
            .with(file, contents)
            .judge("show ./p")
            .exits(2)
            .says(file);
    }
    Workspace::bare().with("a.json", deep("[")).judge("report a.json").exits(2).says("a.json");
}

#[test]
fn loops_dangling_links_and_pipes_neither_hang_nor_pass() {
    let workspace = Workspace::ab().with("solutions/ab.rs", SUM_RS);
    for dir in ["solutions", "problems", "problems/ab/tests"] {
        symlink(".", workspace.dir.join(dir).join("loop")).unwrap();
    }
    workspace.judge("").exits(0).says("(1 test)");
    symlink("gone", workspace.dir.join("problems/ab/tests/2.in")).unwrap();
    workspace.judge("").exits(2).says("2.in");
    workspace.shell("cd problems/ab/tests && rm 2.in && mkfifo 2.in && judge").exits(2).says("2.in");
}

#[test]
fn a_closed_or_full_stdout_causes_no_panic() {
    let workspace = Workspace::ab().with("ab.sh", "echo 4");
    for (args, code) in
        [("run ab.sh --json out.json", 1), ("gen gears --count 9999", 0), ("completions bash", 0)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        Ran::from(workspace.command(args).stdout(writer).output().unwrap()).exits(code).never_says("panic");
    }
    assert!(workspace.has("out.json"));
    if workspace.has("/dev/full") {
        workspace.shell("judge list > /dev/full").exits(2).says("cannot write to stdout");
    }
}

#[test]
fn colour_is_for_terminals_unless_asked_for() {
    let workspace = Workspace::ab().with("ab.sh", "echo 4");
    workspace.judge("run ab.sh").never_says("\x1b");
    workspace.judge("--color always run ab.sh").says("\x1b[");
}

#[test]
fn every_command_has_examples_completions_and_a_manual() {
    let workspace = Workspace::bare();
    let [manual, completions] = ["man", "completions zsh"].map(|args| workspace.judge(args).exits(0).stdout);
    for command in
        "run list show init new add gen stress check watch listen report doctor clean completions man"
            .split(' ')
    {
        workspace.judge(&format!("{command} --help")).exits(0).says(&format!("Examples:\n  judge {command}"));
        assert!(
            manual.contains(&format!("JUDGE {}", command.to_uppercase()))
                && completions.contains(&format!("({command})"))
        );
    }
}
