//! Each language with its real toolchain; code as people save it; and the causes that notes name.

use crate::workspace::*;

const JAVA_SUM: &str = "public static void main(String[] a) { java.util.Scanner s = new java.util.Scanner(System.in); System.out.println(s.nextInt() + s.nextInt()); }";

fn judged(name: &str, source: impl AsRef<[u8]>, flags: &str, verdict: &str) -> serde_json::Value {
    let workspace = Workspace::ab().with(name, &source).with_env("LC_ALL", "C");
    let result = workspace.expect(&format!("'{name}' -p ab --time-limit 10s {flags}"), verdict);
    assert_eq!(std::fs::read(workspace.dir.join(name)).unwrap(), source.as_ref());
    result
}

/// `deep` recurses a million times and prints 3; `greedy` keeps allocating.
fn works(tool: &str, name: &str, flags: &str, deep: &str, greedy: &str) {
    if !is_missing(tool) {
        if cfg!(target_os = "linux") {
            // A frame of PyPy takes about a kibibyte.
            judged(name, deep, &format!("{flags} --memory-limit 1536MiB"), "AC");
        }
        judged(name, greedy, &format!("{flags} --memory-limit 64MiB --no-explain"), "MLE");
        judged(name, "this is ) not code", flags, "CE");
    }
}

#[test]
fn c() {
    let deep = "#include <stdio.h>\n#include <math.h>\nint f(int n) { volatile int x = n; return n ? f(n - 1) + x - n : 0; }\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", f(1000000) + (int) round(cbrt(a)) + b); }";
    works(
        "gcc",
        "a.c",
        "",
        deep,
        "volatile char v[1 << 28]; int main() { for (int i = 0; i < 1 << 28; i += 999) v[i] = 1; }",
    );
}

#[test]
fn cpp() {
    let deep = "#include <cstdio>\n#include <thread>\n#include <bit>\nint f(int n) { volatile int x = n; return n ? f(n - 1) + x - n : 0; }\nint main() { std::thread([] { printf(\"%d\", f(1000000) + std::popcount(3u) + ONLINE_JUDGE); }).join(); }";
    works(
        "g++",
        "a.cpp",
        "",
        deep,
        "#include <vector>\nint main(int n, char**) { std::vector<char> v(1 << 28, n); return v[n * 999] - 1; }",
    );
}

#[test]
fn java() {
    let deep = "public class Main { static int f(int n) { return n == 0 ? 3 : f(n - 1); } public static void main(String[] a) { System.out.println(f(1000000)); } }";
    works(
        "javac",
        "Main.java",
        "",
        deep,
        "class Main { public static void main(String[] a) { System.out.println(new long[1 << 24].length); } }",
    );
}

const PYTHON_DEEP: &str =
    "import sys\nsys.setrecursionlimit(10**7)\ndef f(n):\n    return f(n - 1) if n else 3\nprint(f(10**6))";

#[test]
fn python() {
    works("python3", "a.py", "", PYTHON_DEEP, "print(len([1] * (1 << 25)))");
}

#[test]
fn pypy() {
    works("pypy3", "a.py", "--language pypy", PYTHON_DEEP, "print(len([1] * (1 << 25)))");
}

#[test]
fn javascript() {
    let deep = "const [a, b] = require('fs').readFileSync('/dev/stdin', 'utf8').split(' ').map(Number);\nconst f = n => n ? f(n - 1) + 0 : a + b;\nconsole.log(f(1e6));";
    works(
        "node",
        "a.js",
        "",
        deep,
        "const v = []; for (let i = 0; i < 60; i++) v.push(new Array(1e6).fill(i));",
    );
}

#[test]
fn go() {
    let deep = "package main\nimport \"fmt\"\nfunc f(n int) int { if n == 0 { return 3 }; return f(n - 1) }\nfunc main() { fmt.Println(f(1000000)) }";
    let greedy = "package main\nfunc main() { v := make([]byte, 1 << 28); for i := range v { v[i] = 1 } }";
    works("go", "_1 풀이_test.go", "", deep, greedy);
}

#[test]
fn kotlin() {
    let deep = "package boj\nfun f(n: Int): Int = if (n == 0) readln().split(' ').sumOf { it.toInt() } else f(n - 1)\nfun main() = println(f(1000000))";
    works("kotlinc", "1 풀이.kt", "", deep, "fun main() = println(LongArray(1 shl 24).size)");
}

#[test]
fn javac_builds_the_same_with_and_without_its_class_archive() {
    if is_missing("javac") {
        return;
    }
    let message = |settings: &str| {
        let workspace =
            Workspace::ab().with("judge.toml", settings).with("ab.java", format!("class A {{ {JAVA_SUM} }}"));
        workspace.expect("ab.java", "AC");
        workspace.with("ab.java", "class A { int a = b; }").expect("ab.java", "CE")["message"].clone()
    };
    assert_eq!(message(""), message("[languages.java]\nclass_archive = false"));
}

#[test]
fn a_java_class_may_have_any_name_and_a_package() {
    if is_missing("javac") {
        return;
    }
    let result = judged(
        "1000. 두 수.java",
        format!("package boj.easy;\nclass Pair {{}}\npublic class 풀이 {{ {JAVA_SUM} }}"),
        "--memory-limit 64MiB",
        "AC",
    );
    assert_note(&result, "`Main`");
    assert_note(&result, "package boj.easy");
    judged("Other.java", format!("\u{feff}class Solution {{ {JAVA_SUM} }}\r\n"), "", "AC");
    let one_large_array = "public class Main { public static void main(String[] a) { System.out.println(new byte[48 << 20].length >> 24); } }";
    judged("Main.java", one_large_array, "--memory-limit 64MiB", "AC");
}

#[test]
fn how_a_file_was_saved_never_changes_the_verdict() {
    let sources = [
        ("rustc", "a.rs", "fn main() {\n~~println!(\"{}\", \"한\".len());\n}\n"),
        ("gcc", "a.c", "#include <stdio.h>\nint main() {\n~~printf(\"%d\",~(int) sizeof \"한\" - 1);\n}\n"),
        ("python3", "a.py", "# -*- coding: cp949 -*-\nif True:\n~~print(len('한'.encode()))\n"),
        ("node", "a.js", "~~console.log(Buffer.byteLength('한'));\n"),
        (
            "javac",
            "a.java",
            "class Main {\n~~public static void main(String[] a) { System.out.println(\"한\".length() + 2); }\n}\n",
        ),
    ];
    for (_, name, source) in sources.into_iter().filter(|(tool, ..)| !is_missing(tool)) {
        let plain = source.replace('~', " ");
        assert_note(&judged(name, encoding_rs::EUC_KR.encode(&plain).0, "", "AC"), "CP949");
        judged(name, utf16(&plain.replace('\n', "\r\n")), "", "AC");
        let pasted = format!("\u{feff}{}", source.replace('~', "\u{a0}").replace("cp949", "utf-8"));
        assert_note(&judged(name, pasted, "", "AC"), "no-break");
    }
}

#[test]
fn a_solution_can_use_the_files_that_it_names() {
    for (tool, main, source, helper, value) in [
        (
            "gcc",
            "ab/a.c",
            "// 한\n#include <stdio.h>\n#include \"../lib/v.h\"\nint main() { printf(\"%d\", V); }",
            "lib/v.h",
            "#define V ",
        ),
        ("python3", "ab/a.py", "from lib.v import V\nprint(V)", "ab/lib/v.py", "V = "),
        (
            "node",
            "ab/a.js",
            "'a/'.replace(/\\/*$/, '');\nconsole.log(require('./v')) /* it */",
            "ab/v.js",
            "module.exports = ",
        ),
    ] {
        if !is_missing(tool) {
            let workspace = Workspace::ab()
                .with(main, encoding_rs::EUC_KR.encode(source).0)
                .with(helper, format!("{value}3\n"));
            workspace.judge("run ab").exits(0).says("1 passed");
            workspace.write(helper, format!("{value}4\n"));
            workspace.expect("ab --no-explain", "WA");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_precompiled_header_changes_no_result() {
    if is_missing("g++") {
        return;
    }
    let workspace = Workspace::ab()
        .with("ab.cpp", "#include <bits/stdc++.h>\n#include <bits/stdc++.h>\nint main() { std::cout << 3; }");
    workspace.expect("ab.cpp", "AC");
    workspace.write(
        "ab.cpp",
        "#define NDEBUG\n#include <bits/stdc++.h>\nint main() { assert(false); std::cout << 3; }",
    );
    workspace.expect("ab.cpp", "AC");
    workspace.write("ab.cpp", "#include <bits/stdc++.h>\nint main() { nope; }");
    assert_eq!(workspace.expect("ab.cpp", "CE")["location"]["line"], 2);
}

#[test]
fn the_note_names_the_cause() {
    let read = "let n = std::io::read_to_string(std::io::stdin()).unwrap().len() as i32;";
    let overflow = format!("fn main() {{\n{read}\nprintln!(\"{{}}\", [i32::MAX, n].iter().sum::<i32>()) }}");
    let causes = [
        ("rustc", "a.rs", overflow.as_str(), "WA", "integer overflow at a.rs:3"),
        ("rustc", "a.rs", "fn main() {\nNone::<i32>.unwrap(); }", "RE", "panic at a.rs:2"),
        (
            "gcc",
            "a.c",
            "#include <stdio.h>\nint main() { int a; scanf(\"%d\", &a);\nprintf(\"%d\", a + 2147483647); }",
            "WA",
            "integer overflow at a.c:3",
        ),
        (
            "g++",
            "a.cpp",
            "#include <vector>\n#include <cstdio>\nint main() { std::vector<int> v(2); int a; scanf(\"%d\", &a);\nprintf(\"%d\", v[a + 1]); }",
            "WA",
            "at a.cpp:4",
        ),
        ("g++", "a.cpp", "#include <cstdio>\nint main() { int a; scanf_s(\"%d\", &a); }", "CE", "Microsoft"),
        (
            "gcc",
            "a.c",
            "#include <stdio.h>\nint main() { freopen(\"input.txt\", \"r\", stdin); puts(\"0\"); }",
            "WA",
            "opens `input.txt`",
        ),
        (
            "javac",
            "b.java",
            "public class Main { public static void main(String[] a) { new Scanner(System.in); } }",
            "CE",
            "import java.util.*;",
        ),
        (
            "javac",
            "b.java",
            "public class Main {\npublic static void main(String[] a) { a[0] = null; } }",
            "RE",
            "ArrayIndexOutOfBoundsException at b.java:2",
        ),
        ("gcc", "a.c", "#include <stdio.h>\nint main() { puts(\"3\"); return 1; }", "RE", "return 0"),
        ("g++", "a.cpp", "#include <atcoder/nothing>", "CE", "`include`"),
        ("rustc", "a.rs", "use proconio::input; fn main() {}", "CE", "languages.rust.crates"),
        ("python3", "a.py", "import my_library", "RE", "`readable`"),
        ("python3", "a.py", "print 3", "CE", "Python 2"),
        ("python3", "a.py", "print(raw_input())", "RE", "Python 2"),
        ("python3", "a.py", "def f():\n    return [][0]\nf()", "RE", "IndexError at a.py:2"),
        ("python3", "a.py", "def f():\n    f()\nf()", "RE", "stack overflow"),
        ("python3", "a.py", "import sys\nsys.stdin = open('input.txt')", "RE", "opens `input.txt`"),
        ("node", "a.js", "\nnull.x", "RE", "TypeError at a.js:2"),
    ];
    for (_, name, source, verdict, note) in causes.into_iter().filter(|(tool, ..)| !is_missing(tool)) {
        assert_note(&judged(name, source, "", verdict), note);
    }
    for (source, flags) in
        [(overflow.clone(), "--no-explain"), (format!("// judge: expect WA\n{overflow}"), "")]
    {
        assert_eq!(judged("a.rs", source, flags, "WA")["notes"], serde_json::json!([]));
    }
}

#[test]
fn python_files_are_solutions_unless_really_imported() {
    if is_missing("python3") {
        return;
    }
    let workspace = Workspace::ab()
        .with("ab/y.py", "\"\"\"\nimport x\n\"\"\"\nimport sys\nprint(3)")
        .with("ab/x.py", "")
        .with("ab/sys.py", "")
        .with("ab/__init__.py", "");
    workspace.judge("run ab").exits(1).says("1 passed, 2 failed");
    judged("a.py", "print(len(\"\"\"\n\u{3000}\"\"\".encode()) - 1)", "", "AC");
    judged("a.py", b"# coding: latin-1\nprint(ord('\xE9') - 230)", "", "AC");
}

#[test]
fn a_java_solution_can_import_from_another_package() {
    if !is_missing("javac") {
        let main = "package kim.boj; import kim.util.*; class A { public static void main(String[] a) { System.out.println(U.V); } }";
        let workspace = Workspace::ab()
            .with("src/kim/boj/ab.java", main)
            .with("src/kim/util/U.java", "package kim.util; public class U { public static int V = 3; }");
        workspace.judge("run src").exits(0).says("1 passed");
    }
}

#[test]
fn a_file_that_is_opened_only_at_home_gets_no_note() {
    if !is_missing("node") {
        let source = "require('fs').readFileSync(process.platform === 'linux' ? '/dev/stdin' : 'input.txt'); console.log(2)";
        assert_eq!(judged("a.js", source, "", "WA")["notes"], serde_json::json!([]));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn global_arrays_past_the_limit_are_named() {
    if !is_missing("gcc") {
        let source =
            "volatile char v[1 << 28]; int main() { for (int i = 0; i < 1 << 28; i += 999) v[i] = 1; }";
        assert_note(
            &judged("a.c", source, "--memory-limit 64MiB --no-explain", "MLE"),
            "global arrays take 25",
        );
    }
}

#[test]
fn settings_that_define_csharp_whole_inherit_nothing() {
    let workspace = Workspace::ab()
        .with("judge.toml", "[languages.csharp]\nextensions = ['cs']\nrun = 'sh {source}'\n")
        .with("ab.cs", SUM_SH);
    workspace.expect("ab.cs", "AC");
}

#[test]
fn a_python_integer_may_have_any_number_of_digits() {
    for (tool, flags) in [("python3", ""), ("pypy3", "--language pypy")] {
        if !is_missing(tool) {
            judged("a.py", "print(str(int('3' * 100000))[0])", flags, "AC");
        }
    }
}

#[test]
fn a_link_error_is_not_blamed_on_the_standard() {
    if !is_missing("g++") {
        assert_eq!(
            judged("a.cpp", "int f(); int main() { return f(); }", "", "CE")["notes"],
            serde_json::json!([])
        );
    }
}

#[test]
fn code_for_a_later_java_than_the_release_gets_a_note_on_that() {
    if is_missing("javac") {
        return;
    }
    let workspace = Workspace::ab().with("judge.toml", "[languages.java]\nflags = '--release 11'");
    workspace.write("ab.java", format!("class Main {{ record Pair(int a) {{}} {JAVA_SUM} }}"));
    assert_note(&workspace.expect("ab.java", "CE"), "raise any `--release`");
    workspace.with("ab.java", format!("class Main {{ {JAVA_SUM} }}")).expect("ab.java", "AC");
}

#[test]
fn a_problems_reference_is_built_as_its_comments_say() {
    let reference =
        "// judge: standard gnu++17\n#include <cstdio>\nint main() { printf(\"%ld\", __cplusplus); }";
    let workspace = Workspace::bare().with("p/tests/1.in", "1").with("p/reference.cpp", reference);
    workspace.with("a.py", "print(201703)").expect("a.py -p p", "AC");
}
