//! Text that is not UTF-8, or whose lines do not end in LF.

use std::fs;

use crate::workspace::{Workspace, assert_note, is_missing};

const LATIN_1: &[u8] = b"Gr\xFC\xDFe\n";
/// `你好世界`, which is also valid CP949.
const GBK: &[u8] = b"\xC4\xE3\xBA\xC3\xCA\xC0\xBD\xE7\n";

#[test]
fn latin_1_is_added_as_its_bytes_or_as_the_right_text() {
    let workspace = Workspace::new().with("problems/echo/reference.sh", "cat");
    workspace.judge_with_stdin("add echo --name bytes", LATIN_1).exits(0);
    assert_eq!(fs::read(workspace.dir.join("problems/echo/tests/bytes.in")).unwrap(), LATIN_1);

    let workspace = Workspace::new().with("problems/echo/reference.sh", "cat");
    workspace.write("judge.toml", "encoding = \"latin1\"");
    workspace.judge_with_stdin("add echo --name text", LATIN_1).exits(0);
    assert_eq!(workspace.read("problems/echo/tests/text.in"), "Grüße\n");
}

#[test]
fn a_failure_on_assumed_cp949_names_the_setting_that_settles_it() {
    let workspace = Workspace::new().with_test("echo/tests/1", GBK, "你好世界\n").with("echo.sh", "cat");
    let result = workspace.expect("echo.sh", "WA");
    assert_note(&result, "CP949");
    assert_note(&result, "`encoding");
    assert!(result["causes"].as_array().unwrap().contains(&"encoding".into()), "{result:#}");

    workspace.write("judge.toml", "encoding = \"gbk\"");
    workspace.expect("echo.sh", "AC");
    workspace.write("judge.toml", "encoding = \"big5\"");
    workspace.write("problems/echo/problem.toml", "encoding = \"GBK\"");
    workspace.expect("echo.sh", "AC");
}

#[test]
fn an_unknown_encoding_is_refused_with_its_place() {
    let workspace = Workspace::ab().with("judge.toml", "\nencoding = \"klingon\"");
    workspace.judge("list").exits(2).says("judge.toml:2").says("klingon");
}

#[test]
fn a_latin_1_source_keeps_the_size_of_its_strings() {
    if is_missing("gcc") {
        return;
    }
    let source = b"#include <stdio.h>\nint main(void) { printf(\"%zu\\n\", sizeof \"Gr\xFC\xDFe\"); }\n";
    let workspace = Workspace::new().with_test("size/tests/1", "\n", "6\n").with("size.c", source);
    workspace.expect("size.c", "AC");
    workspace.write("judge.toml", "encoding = \"latin1\"");
    workspace.expect("size.c", "AC");
}

#[test]
fn lines_may_end_in_cr_alone() {
    let workspace = Workspace::new()
        .with_test("swap/tests/1", "1\r2\r", "2\r1\r")
        .with("swap.sh", "read a; read b; echo $b; echo $a");
    workspace.expect("swap.sh", "AC");
}

#[test]
fn a_failure_on_an_input_that_ends_in_blank_lines_says_so() {
    let each = "while read a b; do echo $((a + b)); done";
    for input in ["1 2\n\n", "1 2\r\n  \r\n"] {
        assert_note(
            &Workspace::ab().with_test("ab/tests/1", input, "3").with("ab.sh", each).expect("ab.sh", "WA"),
            "1.in ends in a blank line",
        );
    }
}

#[test]
fn a_wide_space_in_a_string_of_several_lines_is_data() {
    let sources = [
        ("g++", "ab.cpp", "#include <cstdio>\nint main() { std::puts(R\"(a\nb\u{3000}c\n)\"); }\n"),
        ("rustc", "ab.rs", "fn main() { println!(\"a\nb\u{3000}c\n\"); }\n"),
        ("node", "ab.js", "console.log(`a\nb\u{3000}c\n`);\n"),
        ("python3", "ab.py", "print('''a\\'\nb\u{3000}c\n'''.replace(chr(39), ''))\n"),
    ];
    for (_, name, source) in sources.into_iter().filter(|(tool, ..)| !is_missing(tool)) {
        Workspace::ab()
            .with_test("ab/tests/1", "1\n", "a\nb\u{3000}c\n")
            .with(name, source)
            .expect(name, "AC");
    }
}
