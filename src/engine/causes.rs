//! Names the cause of a failure from what the compiler or the runtime printed.

use super::trial::Trial;
use crate::model::{Ending, Location, Stop, Verdict, show_bytes, text};
use crate::toolchain::Program;

const STACK_OVERFLOW: &str = "stack overflow";

/// What a runtime or a sanitizer prints, and what it means. The first that matches is used.
const FINDINGS: &[(&str, &str)] = &[
    ("with overflow", "integer overflow"),
    ("signed integer overflow", "integer overflow"),
    ("cannot be represented in type", "integer overflow"),
    ("shift exponent", "a shift by too many bits"),
    ("has overflowed its stack", STACK_OVERFLOW),
    ("stack-overflow", STACK_OVERFLOW),
    ("StackOverflowError", STACK_OVERFLOW),
    ("Maximum call stack size exceeded", STACK_OVERFLOW),
    ("goroutine stack exceeds", STACK_OVERFLOW),
    ("RecursionError", "stack overflow (RecursionError: see `sys.setrecursionlimit`)"),
    ("buffer-overflow", "an index out of bounds"),
    ("buffer-underflow", "an index out of bounds"),
    ("out of bounds for type", "an index out of bounds"),
    ("index out of bounds", "panic: an index out of bounds"),
    ("__n < this->size()", "an index out of bounds"),
    ("insufficient space for an object", "an index out of bounds"),
    ("unsafe precondition", "undefined behaviour in `unsafe` code"),
    ("use-after-free", "a use of freed memory"),
    ("runtime error: division by zero", "a division by zero"),
    ("divide by zero", "a division by zero"),
    ("null pointer", "a use of a null pointer"),
    ("without returning a value", "a function that ends without returning a value"),
    ("!this->empty()", "a use of an empty container"),
    ("!empty()", "a use of an empty container"),
    ("AddressSanitizer: SEGV", "a bad memory access"),
    ("Assertion ", "a failed assertion"),
];

/// A sign in the compiler's or the runtime's message, and the advice for it.
const ADVICE: &[(&[&str], &str)] = &[
    (
        &["Permission denied", "PermissionError", "PermissionDenied", "EACCES"],
        "programs and compilers are kept from test data and from your other files; `readable` in judge.toml allows more",
    ),
    (
        &["ModuleNotFoundError", "Cannot find module"],
        "if the module is yours and lies outside the solution's folder, list its folder under `readable` in judge.toml",
    ),
    (
        &[": No such file or directory\n", "' file not found"],
        "for a header outside the solution's folder, list its folder under `include` in judge.toml",
    ),
    (
        &["unlinked crate", "undeclared crate", "missing crate"],
        "list the crates that a single file uses under [languages.rust.crates] in judge.toml",
    ),
    (&["relocation truncated"], "the global arrays are too large: they take over 2 GiB"),
    (
        &["scanf_s", "printf_s", "gets_s", "strcpy_s"],
        "`scanf_s` and its kin exist only in Microsoft's compiler; use `scanf`",
    ),
    (
        &["Missing parentheses in call to 'print'", "'raw_input' is not defined", "'xrange' is not defined"],
        "this is Python 2 syntax, and it is run as Python 3: write `print(...)`, `input()` and `range()`",
    ),
];

#[rustfmt::skip]
const JAVA_IMPORTS: [(&str, &[&str]); 2] = [
    ("java.util", &[
        "Scanner", "StringTokenizer", "Arrays", "Collections", "List", "ArrayList", "LinkedList", "Queue", "Deque", "ArrayDeque",
        "PriorityQueue", "Stack", "Map", "HashMap", "TreeMap", "Set", "HashSet", "TreeSet", "Comparator",
    ]),
    ("java.io", &["BufferedReader", "BufferedWriter", "InputStreamReader", "OutputStreamWriter", "IOException", "PrintWriter"]),
];

/// Advice for a message that a compiler or a runtime gave.
pub fn advice(message: &str) -> Vec<String> {
    let known = ADVICE.iter().filter(|(signs, _)| signs.iter().any(|sign| message.contains(sign)));
    let mut notes: Vec<String> = known.map(|(_, note)| (*note).to_owned()).collect();
    let symbols: Vec<&str> = message
        .lines()
        .filter_map(|line| line.trim().strip_prefix("symbol:")?.split_whitespace().nth(1))
        .collect();
    for (package, classes) in JAVA_IMPORTS {
        if let Some(class) = symbols.iter().find(|symbol| classes.contains(symbol)) {
            notes.push(format!("`{class}` is not imported: add `import {package}.*;`"));
        }
    }
    notes
}

/// The input or output file that the code opens by name.
pub fn opened_file(code: &str) -> Option<&str> {
    let is_live = |line: &&str| !line.trim_start().starts_with(['/', '#', '*']);
    let opens = |line: &&str| {
        ["open", "File", "ifstream", "read_to_string", "Paths.get"].iter().any(|call| line.contains(call))
    };
    // Signs that the file is opened only on the author's own machine.
    let is_guarded = ["ONLINE_JUDGE", "LOCAL", "/dev/stdin", "platform", "exists", "isfile", "getProperty"]
        .iter()
        .any(|sign| code.contains(sign));
    let lines = code.lines().filter(|_| !is_guarded).filter(is_live).filter(opens);
    let mut literals = lines.flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2));
    literals.find(|name| {
        [".txt", ".in", ".inp", ".out"].iter().any(|extension| name.to_lowercase().ends_with(extension))
    })
}

/// The innermost place in the user's own files that a message names.
pub fn location(message: &str, files: &[String]) -> Option<Location> {
    let places = files
        .iter()
        .flat_map(|path| message.match_indices(path.as_str()).map(move |(start, _)| (start, path)));
    let places = places.filter_map(|(start, path)| {
        let is_whole = !message[..start]
            .ends_with(|before: char| before.is_alphanumeric() || matches!(before, '/' | '_'));
        let rest = &message[start + path.len()..];
        let (digits, is_python) = rest
            .strip_prefix("\", line ")
            .map(|digits| (digits, true))
            .or_else(|| Some((rest.strip_prefix(':')?, false)))?;
        let line = digits
            .split(|character: char| !character.is_ascii_digit())
            .next()?
            .parse()
            .ok()
            .filter(|_| is_whole)?;
        let is_aside = [": warning", ": note"]
            .iter()
            .any(|word| rest.lines().next().is_some_and(|line| line.contains(word)));
        // Python prints the innermost call last.
        Some((
            (is_aside, if is_python { usize::MAX - start } else { start }),
            Location { path: path.clone(), line },
        ))
    });
    places.min_by_key(|(rank, _)| *rank).map(|(_, location)| location)
}

/// What went wrong and where, as in `integer overflow at mine.rs:14`, if stderr says so.
pub fn of_stderr(trial: &Trial, program: &Program) -> Option<(String, Option<Location>)> {
    let stderr = &trial.run.stderr;
    let both_ends = if stderr.size() > 1 << 16 {
        [stderr.head(1 << 15), stderr.tail(1 << 15)].concat()
    } else {
        stderr.head(1 << 16)
    };
    let message = text::visible_lines(program.renames.apply(&both_ends));
    let finding =
        FINDINGS.iter().find(|(sign, _)| message.contains(sign)).map(|(_, finding)| (*finding).to_owned());
    let finding = finding.or_else(|| error_name(&message))?;
    let location = location(&message, &program.renames.files);
    let place =
        location.as_ref().map(|Location { path, line }| format!(" at {path}:{line}")).unwrap_or_default();
    Some((format!("{finding}{place}"), location))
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
    let names = |line: &'_ str| -> Option<String> {
        let mut words = line.split(|character: char| !character.is_alphanumeric());
        words
            .find(|word| *word != "Exception" && (word.ends_with("Exception") || word.ends_with("Error")))
            .map(str::to_owned)
    };
    let mut unindented = message.lines().filter(|line| !line.starts_with([' ', '\t']));
    unindented.rfind(|line| names(line).is_some()).and_then(names)
}

/// The cause of a run that did not end well.
pub fn of_run(trial: &Trial, program: &Program) -> (Option<String>, Option<Location>) {
    let outcome = &trial.run.outcome;
    // The stack may grow to the memory limit, so endless recursion uses all of it.
    let filled_stack = outcome.stack > outcome.memory / 2
        || (outcome.ending == Ending::Signal(libc::SIGSEGV) && outcome.memory > trial.limits.memory / 10 * 9);
    let has_died = outcome.ending == Ending::Signal(libc::SIGSEGV) || trial.result.verdict == Verdict::Mle;
    if let Some(bytes) = has_died
        .then(|| program.static_bytes())
        .flatten()
        .filter(|bytes| *bytes > trial.limits.memory && !filled_stack)
    {
        return (
            Some(format!(
                "its global arrays take {}, and the limit is {}",
                show_bytes(bytes),
                show_bytes(trial.limits.memory)
            )),
            None,
        );
    }
    let note = match (trial.result.verdict, outcome.stop) {
        (Verdict::Tle, Some(Stop::Idle)) if trial.transcript.is_some() => {
            "the solution was waiting, not computing; if the interactor is waiting too, one of the two does not flush its output after each line"
        }
        (Verdict::Tle, Some(Stop::Idle)) => {
            "the time went on waiting, not computing: it sleeps, or waits for something that never comes"
        }
        (Verdict::Tle, _) => "the time went on computing, not waiting: it is too slow, or loops for ever",
        (Verdict::Re | Verdict::Mle, _) if filled_stack => {
            "stack overflow: the recursion is too deep, or never ends"
        }
        (Verdict::Re, None) => {
            return of_stderr(trial, program).map_or((None, None), |(note, location)| (Some(note), location));
        }
        (Verdict::Mle, None) => {
            let overflow = of_stderr(trial, program).filter(|(note, _)| note.starts_with(STACK_OVERFLOW));
            return (overflow.map(|(note, _)| note), None);
        }
        _ => return (None, None),
    };
    (Some(note.to_owned()), None)
}
