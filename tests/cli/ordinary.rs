//! Ordinary programs run in the sandbox, and a note's advice works when it is followed.

use crate::workspace::*;

const FROM_LIBRARY: &str = "#include <stdio.h>\n#include <atcoder/value>\nint main() { printf(\"%d\", V); }";

#[test]
fn a_temporary_file_can_be_made() {
    if is_missing("gcc") || is_missing("g++") || is_missing("javac") {
        return;
    }
    let source = "#include <stdio.h>\nint main() { FILE *f = tmpfile(); fputs(\"3\", f); rewind(f); putchar(getc(f)); }";
    let java = "class Main { public static void main(String[] a) throws Exception { \
        java.io.File.createTempFile(\"abc\", null); System.out.println(3); } }";
    for (name, source) in [("ab.c", source), ("ab.cpp", source), ("ab.java", java)] {
        Workspace::ab().with(name, source).expect(&format!("{name} --time-limit 10s"), "AC");
    }
}

#[test]
fn headers_are_found_through_flags_and_the_environment() {
    if is_missing("g++") {
        return;
    }
    let workspace =
        || Workspace::ab().with("deep/ab.cpp", FROM_LIBRARY).with("../acl/atcoder/value", "#define V 3");
    assert_note(&workspace().expect("deep/ab.cpp", "CE"), "ac-library");
    for settings in [
        "include = ['../acl']",
        "languages.cpp.flags = '-I ../acl'",
        "languages.cpp.flags = '-isystem../acl'",
    ] {
        workspace().with("judge.toml", settings).expect("deep/ab.cpp", "AC");
    }
    let workspace = workspace();
    let folder = workspace.outside.join("acl");
    let workspace = workspace.with_env("CPLUS_INCLUDE_PATH", format!(":{}", folder.display()));
    workspace.expect("deep/ab.cpp", "AC");
    workspace.with("../acl/atcoder/value", "#define V 4").expect("deep/ab.cpp --no-explain", "WA");
}

#[test]
fn a_searched_folder_does_not_open_the_answers() {
    if is_missing("gcc") || is_missing("python3") || has_no_sandbox() {
        return;
    }
    let workspace = Workspace::ab()
        .with("judge.toml", "readable = ['problems']\nlanguages.c.flags = '-I problems/ab/tests'")
        .with("ab.c", "#include <stdio.h>\nint main() { printf(\"%d\",\n#include <1.ans>\n); }")
        .with(
            "ab.py",
            "import os\nprint(open(os.path.dirname(__file__) + '/problems/ab/tests/1.ans').read())",
        );
    workspace.expect("ab.c", "CE");
    workspace.expect("ab.py", "RE");
}

#[test]
fn a_python_library_is_imported_once_it_is_readable() {
    if is_missing("python3") {
        return;
    }
    let root = "import sys, pathlib\nsys.path.append(str(pathlib.Path(__file__).parents[2]))\n";
    for start in [
        "from lib.m import V",
        "from m import V",
        "from lib import m\nV = m.V",
        &format!("{root}from lib.m import V"),
    ] {
        let workspace = Workspace::ab()
            .with("lib/m.py", "from lib.inner import V")
            .with("lib/inner.py", "V = 3")
            .with("verify/a/ab.py", format!("{start}\nprint(V)"));
        if !has_no_sandbox() {
            assert_note(&workspace.expect("verify/a/ab.py", "RE"), "`readable`");
        }
        workspace.with("judge.toml", "readable = ['lib']").expect("verify/a/ab.py", "AC");
    }
}

#[test]
fn a_program_can_load_the_libraries_of_its_compiler() {
    if is_missing("gcc") || cfg!(not(target_os = "linux")) {
        return;
    }
    let workspace = Workspace::ab().with("../kit/lib/value.c", "int value(void) { return 3; }");
    let kit = workspace.outside.join("kit");
    let kit = kit.display();
    workspace.write(
        "../kit/bin/kit-cc",
        format!("#!/bin/sh\nexec gcc \"$@\" -L{kit}/lib -lvalue -Wl,-rpath,{kit}/lib"),
    );
    workspace
        .shell("cd ../kit && chmod +x bin/* && gcc -shared -fPIC -o lib/libvalue.so lib/value.c")
        .exits(0);
    workspace
        .with("judge.toml", "languages.c.compile = '../kit/bin/kit-cc -o {binary} {source}'")
        .with("ab.c", "#include <stdio.h>\nint value(void);\nint main() { printf(\"%d\", value()); }")
        .expect("ab.c", "AC");
}

#[test]
fn a_compile_error_names_the_standard_that_the_code_compiles_under() {
    if is_missing("g++") {
        return;
    }
    let old =
        "#include <iostream>\nchar s[9];\nint main() { std::cin >> (s + 1); std::cout << s[1] - '0' + 2; }";
    let new = "#include <cstdio>\n#include <string>\nint main() { std::printf(\"%d\", std::string(\"a\").contains(\"a\") + 2); }";
    let rust = "fn main() { if let Some(x) = Some(3) && x > 0 { println!(\"{x}\") } }";
    for (name, source, language, key, value) in [
        ("ab.cpp", old, "cpp", "standard", "gnu++17"),
        ("ab.cpp", new, "cpp", "standard", "gnu++23"),
        ("ab.rs", rust, "rust", "edition", "2024"),
    ] {
        let (comment, setting) = (format!("// judge: {key} {value}"), format!("{key} = \"{value}\""));
        let workspace = Workspace::ab().with(name, source);
        let note = workspace.expect(name, "CE")["notes"][0].as_str().unwrap().to_owned();
        assert!(note.contains(&comment) && note.contains(&setting), "{note}");
        let workspace = workspace.with(name, format!("{comment}\n{source}"));
        workspace.expect(name, "AC");
        workspace
            .with(name, source)
            .with("judge.toml", format!("[languages.{language}]\n{setting}"))
            .expect(name, "AC");
    }
}

#[test]
fn a_note_names_the_true_cause() {
    if ["python3", "javac", "g++"].iter().any(|tool| is_missing(tool)) {
        return;
    }
    let java = "class Main { public static void main(String[] a) {\nnew Thread(() -> System.out.println(a[1])).start(); } }";
    let debug = "#define _GLIBCXX_DEBUG\n#include <set>\nint main() { std::set<int> s; return *s.end(); }";
    let mut cases = vec![
        (
            "ab.py",
            "import threading\ndef main():\n  print([][1])\nthreading.Thread(target=main).start()",
            "WA",
            "IndexError at ab.py:3",
        ),
        ("ab.java", java, "WA", "ArrayIndexOutOfBoundsException at ab.java:2"),
        ("ab.cpp", "#include <boost/no_such_part.hpp>\nint main() {}", "CE", "libboost-dev"),
    ];
    if cfg!(target_os = "linux") {
        cases.push(("ab.cpp", debug, "RE", "attempt to dereference a past-the-end iterator"));
        cases.push((
            "ab.py",
            "print(3, flush=True)\nopen('/dev/stdout', 'w').write('')",
            "WA",
            "opens `/dev/stdout` again",
        ));
    }
    for (name, source, verdict, note) in cases {
        let result = Workspace::ab()
            .with(name, source)
            .expect(&format!("{name} --time-limit 10s --no-explain"), verdict);
        assert_note(&result, note);
    }
}

#[test]
fn a_process_pool_is_told_why_it_fails() {
    if is_missing("python3") || has_no_sandbox() {
        return;
    }
    let workspace = Workspace::ab()
        .with("ab.py", "import multiprocessing\nprint(multiprocessing.Pool(1).map(abs, [-3])[0])");
    let result = workspace.expect("ab.py --time-limit 10s", "RE");
    assert_note(&result, "shared memory");
    assert!(!result["notes"].to_string().contains("readable"), "{result:#}");
    workspace.expect("ab.py --time-limit 10s --no-sandbox", "AC");
}

#[test]
fn a_java_main_may_be_inherited() {
    if is_missing("javac") {
        return;
    }
    let source = "class Base { public static void main(String[] a) { System.out.println(3); } }\npublic class Main extends Base {}";
    let result = Workspace::ab().with("ab.java", source).expect("ab.java --time-limit 10s", "AC");
    assert_eq!(result["notes"], serde_json::json!([]));
}

#[test]
fn a_solution_that_never_reads_is_not_told_to_flush() {
    let workspace =
        Workspace::ab().with("problems/ab/interactor.sh", "echo 5; read guess").with("ab.sh", "sleep 20");
    let result = workspace.expect("ab.sh --time-limit 100ms", "TLE");
    assert_note(&result, "never read");
    assert!(!result["notes"].to_string().contains("flush"), "{result:#}");
}
