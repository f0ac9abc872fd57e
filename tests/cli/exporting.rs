//! `judge export`

use std::collections::BTreeMap;

use serde_json::Value;

use crate::workspace::*;

/// Each solution's verdict and score, by the name of its file.
fn verdicts(workspace: &Workspace, problem: &str) -> BTreeMap<String, (Value, Value)> {
    let checked = workspace.judge(&format!("check {problem} --json")).exits(0).json();
    let solutions = checked["problems"][0]["solutions"].as_array().unwrap().iter();
    let name = |solution: &Value| solution["path"].as_str().unwrap().rsplit('/').next().unwrap().to_owned();
    solutions
        .map(|solution| (name(solution), (solution["verdict"].clone(), solution["score"].clone())))
        .collect()
}

/// The statements are left out, since they need LaTeX.
fn verify(workspace: &Workspace, package: &str) {
    if !is_missing("verifyproblem") {
        let parts = "config validators graders data submissions";
        workspace.shell(&format!("verifyproblem {package} -p {parts}")).exits(0).says("0 errors");
    }
}

#[test]
fn each_kind_of_problem_keeps_its_verdicts() {
    let workspace = Workspace::bare().with_copy("examples", ".");
    for id in ["guess", "pairs", "split", "taller"] {
        workspace.judge(&format!("export {id} out/{id}")).exits(0);
        assert_eq!(verdicts(&workspace, &format!("out/{id}")), verdicts(&workspace, id));
        verify(&workspace, &format!("out/{id}"));
    }
    assert!(workspace.has("out/pairs/submissions/partially_accepted/narrow.rs"));
    let validator = "python3 out/pairs/input_validators/spec.py";
    workspace.shell(&format!("echo 101 | {validator}")).exits(42);
    workspace.shell(&format!("echo 101 | {validator} --group 1-small")).exits(43).says("n cannot be '101'");
}

#[test]
fn programs_with_headers_partial_points_and_listed_tests_are_exported() {
    let checker = "#include <stdio.h>\n#include \"share.h\"\nint main(int count, char **names) { int got, wanted;\n\
        if (fscanf(fopen(names[2], \"r\"), \"%d\", &got) != 1) return 2;\nfscanf(fopen(names[3], \"r\"), \"%d\", &wanted);\n\
        if (got == -wanted) { fputs(HALF, stderr); return 7; }\nreturn got != wanted; }\n";
    let settings = "[[groups]]\nname = '작은'\npoints = 40\n[[groups]]\nname = 'rest'\npoints = 60\nscoring = 'sum'\nrequires = ['작은']\n\
        [[tests]]\nname = 'rest/made'\ngenerator = 'generator.py'\n";
    let validator =
        "import sys\nn = int(input())\nassert 0 < n < (10 if sys.argv[1:] == ['--group', '작은'] else 100)\n";
    let workspace = Workspace::new()
        .with("problems/same/problem.toml", settings)
        .with("problems/same/statement.md", "\u{feff}# Say \"it\"\r\n\r\n![](<my pictures/a.png>)\r\n")
        .with("problems/same/my pictures/a.png", "picture")
        .with("problems/same/checker.c", checker)
        .with("problems/same/share.h", "#define HALF \"points 0.5\"\n")
        .with("problems/same/validator.py", validator)
        .with("problems/same/generator.py", "print(77)")
        .with("problems/same/reference.py", "print(input())")
        .with_test("same/tests/작은/하나", "\u{feff}1\r\n", "1\r\n")
        .with_test("same/tests/rest/2", "20\n", "20\n")
        .with(
            "solutions/same/half.py",
            "# judge: expect 70 points\nn = int(input())\nprint(n if n < 10 else -n)",
        )
        .with("solutions/same/late.py", "# judge: expect WA\nn = int(input())\nprint(n if n > 9 else 0)");
    workspace
        .judge("export same out/same")
        .exits(0)
        .says("part of a test's points")
        .says("repeats the tests");
    let mut expected = verdicts(&workspace, "same");
    assert_eq!(
        expected.insert("half.py".into(), ("AC".into(), 70.0.into())),
        Some(("WA".into(), 70.0.into()))
    );
    assert_eq!(verdicts(&workspace, "out/same"), expected);
    verify(&workspace, "out/same");
    assert_eq!(workspace.read("out/same/data/secret/1/1.in"), "1\n");
    workspace.shell("cat out/same/data/secret/2-rest/2-own/*made.ans").says("77");
    workspace
        .shell("cd out/same/statement && cat $(sed -n 's/.*<\\(.*\\)>.*/\\1/p' problem.en.md)")
        .says("picture");
    workspace.shell("echo 50 | out/same/input_validators/adapter/run --group 1-").exits(43);
    workspace.shell("echo 50 | out/same/input_validators/adapter/run --group 2-rest").exits(42);
}

#[test]
fn it_overwrites_nothing_and_says_what_it_leaves_out() {
    let workspace = Workspace::ab()
        .with_test("ab/tests/2", "2 2\n", "4\n")
        .with("problems/ab/reference.py", "print(sum(map(int, input().split())))")
        .with("solutions/kim/ab.py", "print(0)")
        .with("solutions/lee/ab.py", "# judge: expect WA\nassert input() == '1 2'\nprint(0)")
        .with("taken/notes.txt", "mine");
    workspace.judge("export ab taken").exits(2).says("exists already");
    workspace.judge("export ab taken/notes.txt").exits(2);
    assert_eq!(workspace.shell("cat taken/*").stdout, "mine");
    let ran = workspace.judge("export ab A-B").exits(0).says("solutions/kim/ab.py is left out: it gets WA");
    ran.says("no statement")
        .says("no input.spec")
        .says("only a-z and 0-9")
        .says("a space and a line break alike");
    workspace.judge("check ./A-B").exits(0).says("wrong_answer/ab.py");
    workspace.judge("export ./A-B again").exits(2).says("an ICPC package already");
    workspace.write("problems/ab/input.spec", "a in 1..1, b in 1..9");
    workspace.judge("export ab again").exits(2).says("tests/2.in:1:1");
    workspace.write("problems/ab/input.spec", "a in 1..9, b in 1..9");
    workspace.write("problems/ab/reference.py", "print(3)");
    workspace.judge("export ab again").exits(2).says("the reference does not pass");
    assert!(!workspace.has("again"));
}

/// Between them they have every part of the language.
const SPECS: [&str; 9] = [
    "t in 1..5\nrepeat t as cases:\n  n in 1..9 total 12, k in 1..n\n  p[n] in 1..n distinct\n  s[n] of \"a-c\" sorted",
    "n in 2..9, m in 0..9\nrepeat n-1 as tree(u, v): u in 1..n-1, v in u+1..n\nrepeat m as graph(a, b, dag): a in 1..n, b in 1..n",
    "n in 2..6, m in n-1..n*(n-1)/2\nrepeat m as graph(u, v, simple, connected): u in 0..n-1, v in 0..n-1",
    "repeat 1..9 until end: x in -2..2 decimals 1 above below increasing, kind in {\"up\", 0}, name[0..3] of \"가-다 \"",
    "n in 2..4\nrepeat n: row[n] of \".S\" once \"S\"\nrepeat n: d[n] in 0..2 symmetric diagonal 0\nc[3] in {0, 2, 7} total 9",
    "repeat 2:\n  a[3] in 1..4\n  b[3] in a[index]..4\n  require gcd(sum(b), a[1]) == 1\nrepeat 2: s[3] of \"abP\" exactly 2 \"P\"\nrequire count(s[index] == s[index+1]) <= 2 and count(s == \"a\") >= 1",
    "repeat 1..4 until \"0 0\":\n  | \"add\", s[1..2] of \"ab\" distinct\n  | \"ask\", t[1..2] of \"ab\" among s\n  | \"-\", i in 1..9, require i % 2 == 0 or i > 2^3",
    "n in 1..4\nrepeat n as distinct(x, y): x in 1..2, y in 1..index+1\nfirst of \"A-B\" ~ rest[0..2] of \"a-b\"\n\"\"\nz in -len(rest)..7/n",
    "n in 1..4\nrepeat n:\n  t in 1..9 \\\n  repeat 0..n until \"-1\": v in 1..n \\\nrepeat 1..9 until \"\": word[1..3] of \"ab\" \\",
];

/// Prints the inputs that the validator rejects. One process tries them all, since starting one takes longer.
const TRY_ALL: &str = "import glob, io, sys
script = compile(open('out/input_validators/spec.py', encoding='utf-8').read(), 'spec.py', 'exec')
for path in sorted(glob.glob('problems/p/tests/*.in')):
    sys.stdin = io.TextIOWrapper(open(path, 'rb'))
    try:
        exec(script, {})
    except SystemExit as end:
        assert end.code in (42, 43)
        print(path + '\\n' if end.code == 43 else '', end='')
";

#[test]
fn the_exported_validator_agrees_with_the_judge() {
    let mut state = 1_u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % bound
    };
    for spec in SPECS {
        let workspace =
            Workspace::new().with("problems/p/input.spec", spec).with("problems/p/problem.toml", "");
        let valid = Vec::from_iter(
            (1..=8).map(|seed| workspace.judge(&format!("gen p --size 3 --seed {seed}")).exits(0).stdout),
        );
        let workspace = workspace.with_test("p/tests/000", &valid[0], "").with("try.py", TRY_ALL);
        workspace.judge("export p out").exits(0);
        for number in 1..300 {
            let mut input = Vec::from_iter(valid[number % valid.len()].chars());
            if number > valid.len() {
                let pieces = [
                    '0',
                    '1',
                    '2',
                    '-',
                    ' ',
                    '\n',
                    '.',
                    input[below(input.len())],
                    input[below(input.len())],
                ];
                let (place, removed, added) = (below(input.len()), below(4).min(1), below(6).min(1));
                input.splice(place..place + removed, vec![pieces[below(pieces.len())]; added]);
            }
            workspace.write(&format!("problems/p/tests/{number:03}.in"), String::from_iter(input));
        }
        let checked = workspace.judge("check p --json").json();
        let faults =
            checked["problems"][0]["faults"].as_array().unwrap().iter().map(|fault| fault.as_str().unwrap());
        let rejected = Vec::from_iter(
            faults.filter_map(|fault| fault.split(':').next().filter(|path| path.ends_with(".in"))),
        );
        assert!((100..290).contains(&rejected.len()), "{spec}: {}", rejected.len());
        assert_eq!(
            Vec::from_iter(workspace.shell("python3 try.py").exits(0).stdout.lines()),
            rejected,
            "{spec}"
        );
    }
}

#[test]
fn answers_in_any_order_are_refused() {
    let workspace = Workspace::ab().with("problems/ab/problem.toml", "[compare]\nany_order = true");
    workspace.judge("export ab out").exits(2).says("cannot compare outputs").says("checker.EXT");
    assert!(!workspace.has("out"));
}

#[test]
fn a_comparison_that_is_written_out_is_exported() {
    let workspace = Workspace::new()
        .with("problems/same/problem.toml", "[compare]\nmode = 'lines'\n")
        .with("problems/same/reference.py", "print(input())")
        .with_test("same/tests/1", "1\n", "1\n");
    workspace.judge("export same out/same").exits(0);
}
