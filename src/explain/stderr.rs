//! Reads what went wrong, and where, from what a compiler, a runtime or a sanitizer printed.

use super::Explanation;
use crate::exec::Capture;
use crate::model::{Cause, Location, Note, text};
use crate::toolchain::Program;

/// What a runtime or a sanitizer prints, and what it means. The first that matches is used.
const FINDINGS: &[(&str, Cause, &str)] = &[
    ("with overflow", Cause::IntegerOverflow, "integer overflow"),
    ("signed integer overflow", Cause::IntegerOverflow, "integer overflow"),
    ("cannot be represented in type", Cause::IntegerOverflow, "integer overflow"),
    ("shift exponent", Cause::UndefinedBehaviour, "a shift by too many bits"),
    ("has overflowed its stack", Cause::StackOverflow, "stack overflow"),
    ("stack-overflow", Cause::StackOverflow, "stack overflow"),
    ("StackOverflowError", Cause::StackOverflow, "stack overflow"),
    ("Maximum call stack size exceeded", Cause::StackOverflow, "stack overflow"),
    ("goroutine stack exceeds", Cause::StackOverflow, "stack overflow"),
    ("RecursionError", Cause::StackOverflow, "stack overflow (RecursionError: see `sys.setrecursionlimit`)"),
    ("buffer-overflow", Cause::IndexOutOfBounds, "an index out of bounds"),
    ("buffer-underflow", Cause::IndexOutOfBounds, "an index out of bounds"),
    ("out of bounds for type", Cause::IndexOutOfBounds, "an index out of bounds"),
    ("index out of bounds", Cause::IndexOutOfBounds, "panic: an index out of bounds"),
    ("with out-of-bounds index", Cause::IndexOutOfBounds, "an index out of bounds"),
    ("element in an empty container", Cause::UndefinedBehaviour, "a use of an empty container"),
    ("__n < this->size()", Cause::IndexOutOfBounds, "an index out of bounds"),
    ("insufficient space for an object", Cause::IndexOutOfBounds, "an index out of bounds"),
    ("unsafe precondition", Cause::UndefinedBehaviour, "undefined behaviour in `unsafe` code"),
    ("use-after-free", Cause::BadMemoryAccess, "a use of freed memory"),
    ("runtime error: division by zero", Cause::DivisionByZero, "a division by zero"),
    ("divide by zero", Cause::DivisionByZero, "a division by zero"),
    ("null pointer", Cause::BadMemoryAccess, "a use of a null pointer"),
    (
        "without returning a value",
        Cause::UndefinedBehaviour,
        "a function that ends without returning a value",
    ),
    ("!this->empty()", Cause::UndefinedBehaviour, "a use of an empty container"),
    ("!empty()", Cause::UndefinedBehaviour, "a use of an empty container"),
    ("AddressSanitizer: SEGV", Cause::BadMemoryAccess, "a bad memory access"),
    ("Assertion ", Cause::FailedAssertion, "a failed assertion"),
];

/// One note like `integer overflow at mine.rs:14`, or none.
pub fn explain(stderr: &Capture, program: &Program) -> Explanation {
    let both_ends = if stderr.size() > 1 << 16 {
        [stderr.head(1 << 15), stderr.tail(1 << 15)].concat()
    } else {
        stderr.head(1 << 16)
    };
    let message = text::visible_lines(program.renames.apply(&both_ends));
    let known = FINDINGS.iter().find(|(sign, ..)| message.contains(sign));
    let known = known.map(|(_, cause, finding)| Note::new(*cause, *finding));
    let Some(mut note) = known.or_else(|| Some(Note::new(Cause::UncaughtError, error_name(&message)?)))
    else {
        return Explanation::default();
    };
    let location = location(&message, &program.renames.files);
    if let Some(Location { path, line }) = &location {
        note.text += &format!(" at {path}:{line}");
    }
    Explanation { notes: vec![note], location }
}

/// Whether it is of a panic, in Rust or Go, that is no overflow.
pub fn is_panic(found: &Explanation) -> bool {
    found.notes.iter().any(|note| note.text.starts_with("panic"))
}

fn error_name(message: &str) -> Option<String> {
    if message.contains("panicked at") || message.starts_with("panic: ") {
        return Some("panic".into());
    }
    if let Some((_, rest)) =
        message.split_once("runtime error: ").or_else(|| message.split_once("throwing an instance of "))
    {
        return rest.lines().next().map(|line| text::clip(line, 100));
    }
    // The library's debug mode, and Node, say what is wrong only after this word.
    if let Some((_, rest)) = format!("\n{message}").rsplit_once("\nError: ") {
        let sentence = rest.lines().take_while(|line| !line.is_empty() && !line.starts_with(' '));
        let sentence = sentence.map(str::trim).collect::<Vec<_>>().join(" ");
        return Some(format!("Error: {}", text::clip(sentence.trim_end_matches('.'), 100)));
    }
    let names = |line: &'_ str| -> Option<String> {
        let mut words = line.split(|character: char| !character.is_alphanumeric());
        words
            .find(|word| *word != "Exception" && (word.ends_with("Exception") || word.ends_with("Error")))
            .map(str::to_owned)
    };
    let mut unindented = message.lines().filter(|line| !line.starts_with([' ', '\t']));
    unindented.rfind(|line| names(line).is_some()).and_then(names)
}

/// The innermost place in the user's own files that a message names.
pub fn location(message: &str, files: &[String]) -> Option<Location> {
    let mentions = files
        .iter()
        .flat_map(|path| message.match_indices(path.as_str()).map(move |(start, _)| (start, path)));
    let places = mentions.filter_map(|(start, path)| {
        let is_part_of_a_longer_path = message[..start]
            .ends_with(|before: char| before.is_alphanumeric() || matches!(before, '/' | '_'));
        if is_part_of_a_longer_path {
            return None;
        }
        let rest = message[start + path.len()..].lines().next()?;
        // Python prints the innermost call last, and every other runtime prints it first.
        let (digits, depth) = match rest.strip_prefix("\", line ") {
            Some(digits) => (digits, usize::MAX - start),
            None => (rest.strip_prefix(':')?, start),
        };
        let line = digits.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()?;
        let is_aside = rest.contains(": warning") || rest.contains(": note");
        Some(((is_aside, depth), Location { path: path.clone(), line }))
    });
    places.min_by_key(|(rank, _)| *rank).map(|(_, location)| location)
}
