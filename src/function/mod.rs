//! Solutions that are functions, as on Programmers and LeetCode. No I/O.
//!
//! `code` lists what a source defines, and [`find`] picks what the site would call. `driver` writes the program that
//! makes the call. That reads one JSON value from each line of stdin, and prints the result as one.

mod arguments;
mod code;
mod driver;
mod scripts;
mod types;

pub use arguments::{check_answer, check_input};
use code::{Code, Definition, Dialect};
pub use driver::{DRIVER, Ending, SOLUTION, split_output};
use types::{Leaf, Type};

use crate::config::Language;
use crate::diagnostic::Diagnostic;
use crate::model::{Call, text};
use crate::statement::pattern;

/// What Programmers calls, and the class of LeetCode's.
const ENTRY: &str = "solution";
const CLASS: &str = "Solution";

#[derive(Debug)]
pub struct Function {
    dialect: Dialect,
    /// For a class that is driven by a list of calls, this is its constructor.
    entry: Definition,
    /// `Some` for such a class.
    methods: Option<Vec<Definition>>,
    answer: Answer,
    /// For each parameter, its line of the input. Empty where they are in the same order.
    order: Vec<usize>,
}

/// What a call is judged by.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Answer {
    Returned,
    /// This argument, which it changes.
    Argument(usize),
    /// The same, unless it returns something. Only a script can leave that open.
    Either(usize),
    /// As much of this argument as the number that it returns.
    Prefix(usize),
}

pub enum Refusal {
    /// The judge cannot make this call, and the user can do nothing about it. Reads on from "because".
    Unsupported(String),
    Unclear(Diagnostic),
}

impl From<Refusal> for Diagnostic {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Unsupported(reason) => Self::new(format!("it cannot be judged, because {reason}")),
            Refusal::Unclear(error) => error,
        }
    }
}

/// Whether it has a `main` of its own or reads stdin, and so needs nobody to call it.
pub fn is_program(source: &str, language: &Language) -> bool {
    match Dialect::of(language) {
        Some(dialect) => {
            let code = Code::read(source, dialect);
            code.has_main() || (dialect.is_script() && code.reads_stdin())
        }
        None => language.hidden || pattern!(r"(?i)\b(?:main|gets)\b|stdin|readline").is_match(source),
    }
}

/// `None` for an ordinary program. `stated` is there when the statement has examples of a call.
pub fn find(source: &str, language: &Language, stated: Option<&Call>) -> Result<Option<Function>, Refusal> {
    let comment = pattern!(r"(?m)^[^\x22'\n]*[/#*] *judge: *function\b:? *([\w$]*)").captures(source);
    let named = comment.as_ref().and_then(|found| found.get(1));
    let is_meant = stated.is_some() || named.is_some();
    let has_entry = || pattern!(r"\bsolution *[(=]|\bSolution\b").is_match(source);
    let Some(dialect) = Dialect::of(language) else {
        let is_function = is_meant || (!language.compile.is_empty() && has_entry());
        return match is_function && !is_program(source, language) {
            true => Err(Refusal::Unsupported(format!(
                "functions are called only in Python, Java, C++, JavaScript and Rust, and not in {}",
                language.name
            ))),
            false => Ok(None),
        };
    };
    if source.contains("pd.DataFrame") && !is_program(source, language) {
        return Err(Refusal::Unsupported("answers in pandas are not judged".into()));
    }
    // LeetCode's template for a class has this comment.
    let driven = pattern!(r"Your (\w+) object will be instantiated").captures(source);
    if !(is_meant || has_entry() || driven.is_some() || source.contains("@param")) {
        return Ok(None);
    }
    let code = Code::read(source, dialect);
    // Beside examples of a call, a `main` that reads nothing can only be the author's own trial of the function.
    let is_ordinary = match (dialect.is_script(), stated) {
        (true, Some(_)) => code.reads_stdin(),
        (false, Some(_)) => code.has_main() && code.reads_stdin(),
        (is_script, None) => code.has_main() || (is_script && code.reads_stdin()),
    };
    if is_ordinary && named.is_none() {
        return Ok(None);
    }
    let name = named.map(|name| name.as_str());
    let driven = driven.as_ref().map(|found| &found[1]).filter(|_| stated.is_none());
    let class = [name, stated.and_then(|call| call.class.as_deref()), driven];
    let (entry, methods) = match class.into_iter().flatten().find_map(|class| code.class(class)) {
        Some((constructor, methods)) => (constructor, Some(methods)),
        None => match (entry(&code, name, stated).map_err(Refusal::Unclear)?, named) {
            (Some(entry), _) => (entry, None),
            (None, Some(name)) => {
                let error = Diagnostic::new(format!("it defines no function `{}`", name.as_str()));
                let names = code.definitions.iter().map(|found| found.name.as_str());
                return Err(Refusal::Unclear(error.at(source, name.start()).suggest(name.as_str(), names)));
            }
            (None, None) if stated.is_none() || code.has_main() => return Ok(None),
            (None, None) => return Err(Refusal::Unclear(no_entry(stated))),
        },
    };
    let function = Function::new(&code, entry, methods, stated);
    function.obstacle(&code, stated).map_or(Ok(Some(function)), |reason| Err(Refusal::Unsupported(reason)))
}

fn no_entry(stated: Option<&Call>) -> Diagnostic {
    let wanted = match stated.and_then(|call| call.class.as_ref()) {
        Some(class) => format!("class `{class}`"),
        None => format!("function `{ENTRY}`, and no method in a class `{CLASS}`"),
    };
    Diagnostic::new(format!("the statement's examples are calls, and it has no {wanted}"))
        .help("name what is to be called in a comment, like `judge: function twoSum`")
}

fn entry(
    code: &Code<'_>,
    named: Option<&str>,
    stated: Option<&Call>,
) -> Result<Option<Definition>, Diagnostic> {
    let names = stated.map(|call| &call.names[..]);
    let is_in_class = |found: &Definition| found.class.as_deref() == Some(CLASS);
    let is_callable =
        |found: &&Definition| (found.class.is_none() || is_in_class(found)) && !found.is_constructor();
    let mut candidates: Vec<&Definition> = code.definitions.iter().filter(is_callable).collect();
    match named.or(candidates.iter().any(|found| found.name == ENTRY).then_some(ENTRY)) {
        Some(name) => candidates.retain(|found| found.name == name),
        None if stated.is_some_and(|call| call.class.is_some()) => candidates.clear(),
        None => candidates.retain(|found| {
            (is_in_class(found) || code.dialect == Dialect::JavaScript) && found.name != "main"
        }),
    }
    // A script's later definition replaces its earlier one.
    if code.dialect.is_script() {
        let all = candidates.clone();
        candidates
            .retain(|found| all.iter().all(|other| other.name != found.name || other.line <= found.line));
    }
    let signs: [&dyn Fn(&Definition) -> bool; 5] = [
        &|found| found.is_public,
        &|found| names.is_some_and(|names| found.takes(names.len())),
        &|found| !code.is_called(found),
        &|found| {
            let own = found.parameters.iter().map(|parameter| plain_name(&parameter.name));
            names.is_some_and(|names| own.eq(names.iter().map(|name| plain_name(name))))
        },
        // The site's template declares the types, and helpers seldom do.
        &|found| !found.result.written.is_empty(),
    ];
    for sign in signs {
        if candidates.iter().any(|found| sign(found)) {
            candidates.retain(|found| sign(found));
        }
    }
    if let [first, _, ..] = candidates[..] {
        let names = text::listed(candidates.iter().map(|found| format!("`{}`", found.name)), 5);
        return Err(Diagnostic::new(format!("any of {names} could be the function to call"))
            .help(format!("name it in a comment, like `judge: function {}`", first.name)));
    }
    Ok(candidates.pop().cloned())
}

/// The same for `getMin` and Rust's `get_min`.
fn plain_name(name: &str) -> String {
    name.to_lowercase().replace('_', "")
}

impl Function {
    fn new(
        code: &Code<'_>,
        mut entry: Definition,
        methods: Option<Vec<Definition>>,
        stated: Option<&Call>,
    ) -> Self {
        let given = stated.map_or(0, |call| call.names.len());
        while entry.parameters.len() > given && entry.parameters.pop_if(|last| last.is_optional).is_some() {}
        let can_change = |kind: &Type| kind.depth > 0 || kind.is_node() || kind.leaf == Leaf::Any;
        let changed = entry.parameters.iter().position(|parameter| can_change(&parameter.kind));
        let is_undeclared = code.dialect.is_script() && entry.result.written.is_empty();
        let answer = match changed.filter(|_| methods.is_none()) {
            Some(place) if stated.is_some_and(|call| call.returns_length) => Answer::Prefix(place),
            Some(place) if entry.result.leaf == Leaf::Void => Answer::Argument(place),
            Some(place) if is_undeclared && stated.is_some_and(|call| call.is_in_place) => {
                Answer::Either(place)
            }
            _ => Answer::Returned,
        };
        // A table of examples may have its columns in another order than the site's own template.
        let names = stated.map_or(&[][..], |call| &call.names);
        let columns =
            entry.parameters.iter().map(|parameter| names.iter().position(|name| *name == parameter.name));
        let order = columns
            .collect::<Option<Vec<usize>>>()
            .filter(|order| entry.name == ENTRY && order.len() == given && !order.is_sorted());
        Self { dialect: code.dialect, entry, methods, answer, order: order.unwrap_or_default() }
    }

    /// LeetCode puts imports before a solution. Programmers does not, so code that lacks one fails there.
    fn gets_imports(&self) -> bool {
        self.entry.name != ENTRY
    }

    fn obstacle(&self, code: &Code<'_>, stated: Option<&Call>) -> Option<String> {
        let takes_list =
            self.entry.parameters.iter().any(|parameter| parameter.kind.leaf == Leaf::LinkedList);
        if takes_list && stated.is_some_and(|call| call.has_rings) {
            return Some("the judge makes no circular linked lists".into());
        }
        if self.dialect == Dialect::JavaScript
            && code.has(&["_", "."])
            && !code.has(&["_", "="])
            && self.gets_imports()
        {
            return Some("it uses Lodash, which the judge does not supply".into());
        }
        // LeetCode's template says so in a comment, or has the class extend one of the site's.
        let base = pattern!(r"class Solution (?:extends|: *public) (\w+)").captures(code.source);
        if pattern!(r"\bAPI\b.{0,30}\bdefined|Forward declaration of \w+ API|@param \{[Ff]unction\}")
            .is_match(code.source)
            || base.is_some_and(|base| !code.declares(&base[1]))
        {
            return Some("it calls an API that only the site has".into());
        }
        let kinds = self.entry.parameters.iter().map(|parameter| &parameter.kind).chain([&self.entry.result]);
        let other = kinds.filter(|_| self.gets_imports()).find(|kind| kind.leaf == Leaf::Other)?;
        Some(format!(
            "the judge has no values of the type `{}`",
            text::visible(text::clip(&other.written, 60))
        ))
    }

    /// `None` where the type is not declared.
    pub fn returns_text(&self) -> Option<bool> {
        Some(self.entry.result.leaf).filter(|leaf| *leaf != Leaf::Any).map(|leaf| leaf == Leaf::Text)
    }

    /// How far from zero its result can be.
    pub fn largest_result(&self) -> Option<i128> {
        match self.entry.result.leaf {
            Leaf::Integer(bits) if !self.dialect.is_script() => Some((1 << (bits - 1)) - 1),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::LazyLock;

    use proptest::prelude::*;

    use super::*;
    use crate::config::Languages;

    static LANGUAGES: LazyLock<Languages> = LazyLock::new(|| Languages::built_in().unwrap());
    const WORDS: &str = "class Solution solution impl fn def function lambda prototype int self print main public const \
        vector<int> ListNode ( ) { } [ ] < > , : :: ; . = => -> # @ * \n \n\t /**@param{number}a*/ \" ' 가";

    proptest! {
        #![proptest_config(crate::seeded_cases(500))]

        #[test]
        fn code_that_does_not_compile_keeps_its_lines(
            start in prop::sample::select(&["", "def solution(", "class Solution {", "impl Solution { fn f(", "int solution(int a) {"]),
            words in prop::collection::vec(prop::sample::select(Vec::from_iter(WORDS.split(' '))), 0..30),
        ) {
            let source = format!("{start} {}", words.join(" "));
            for file in ["a.py", "a.js", "a.java", "a.cpp", "a.rs"] {
                let language = LANGUAGES.of_file(file.as_ref()).unwrap();
                if let Ok(Some(function)) = find(&source, language, None) {
                    prop_assert!(function.join(&source, "").solution.lines().count() >= source.lines().count());
                }
            }
        }
    }
}
