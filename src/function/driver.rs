//! Writes the program that calls a function. It is built with the solution, as a grader is.
//!
//! The driver is a file of its own, so the solution's lines keep their numbers. It prints the result on a marked line,
//! which is how that is told from what the solution prints.

use serde_json::json;

use super::code::{Code, Definition, Dialect};
use super::types::{Leaf, Type};
use super::{Answer, Function};
use crate::statement::pattern;

/// The stems of the two files in a build.
pub const DRIVER: &str = "judge_driver";
pub const SOLUTION: &str = "judge_solution";

const MARK: &[u8] = b"\n\x1e";
const JAVA_IMPORTS: &str = "import java.util.*; import java.util.function.*; import java.util.stream.*; \
    import java.util.regex.*; import java.util.concurrent.atomic.*; import java.math.*; import java.text.*; ";

/// The two texts to build.
pub struct Joined {
    pub driver: String,
    pub extension: &'static str,
    pub solution: String,
}

/// What a driver said before it ended.
pub enum Ending {
    Returned(Vec<u8>),
    /// It cannot make the call here, for this reason.
    Refused(String),
    Nothing,
}

/// Takes the driver's line out of what a run printed.
pub fn split_output(printed: &mut Vec<u8>) -> Ending {
    let Some(start) = memchr::memmem::rfind(printed, MARK) else { return Ending::Nothing };
    let end = memchr::memchr(b'\n', &printed[start + 1..]).map_or(printed.len(), |length| start + length + 2);
    let line: Vec<u8> = printed.drain(start..end).skip(MARK.len()).collect();
    match line.strip_prefix(b"!") {
        Some(reason) => Ending::Refused(String::from_utf8_lossy(reason).trim().into()),
        None => Ending::Returned(line),
    }
}

impl Function {
    /// `others` is the code of the files that the solution includes, which may declare its nodes.
    pub fn join(&self, source: &str, others: &str) -> Joined {
        let (code, others) = (Code::read(source, self.dialect), Code::read(others, self.dialect));
        let lacks = |class: &str| code.has(&[class]) && !code.declares(class) && !others.declares(class);
        let (extension, driver, solution) = match self.dialect {
            Dialect::Python => {
                let call = format!("\nmain(json.loads({}))\n", json!(self.description()));
                ("py", include_str!("drivers/driver.py").to_owned() + &call, source.into())
            }
            Dialect::JavaScript => (
                "cjs",
                format!("{}\nmain({});\n", include_str!("drivers/driver.cjs"), self.description()),
                source.into(),
            ),
            Dialect::Java => ("java", self.java_driver(&lacks), self.java_solution(&code)),
            Dialect::Cpp => ("cpp", self.cpp_driver(source, &lacks), self.cpp_solution(&code)),
            Dialect::Rust => {
                // An included file can have no attributes of the crate.
                let solution = pattern!(r"(?m)^#!\[.*\]").replace_all(&without_main(&code), "").into_owned();
                // LeetCode's template for a class ends with a doc comment, which needs an item after it.
                let item = if solution.trim_end().ends_with("*/") { "const _: () = ();" } else { "" };
                ("rs", self.rust_driver(&code, &lacks), solution + item)
            }
        };
        Joined { driver, extension, solution }
    }

    fn answer_words(&self) -> (&'static str, usize) {
        match self.answer {
            _ if self.methods.is_some() => ("calls", 0),
            Answer::Returned => ("returned", 0),
            Answer::Argument(place) => ("argument", place),
            Answer::Either(place) => ("either", place),
            Answer::Prefix(place) => ("prefix", place),
        }
    }

    /// For a script's driver, in JSON.
    fn description(&self) -> String {
        let node = |kind: &Type| {
            kind.is_node().then(|| json!({ "is_tree": kind.leaf == Leaf::Tree, "depth": kind.depth }))
        };
        let signature = |own: &Definition| {
            let takes_node = own.parameters.iter().any(|parameter| parameter.kind.is_node());
            let gives_node = own.result.is_node()
                || (own.result.written.is_empty() && takes_node && self.methods.is_none());
            let node_depth = gives_node.then_some(own.result.depth);
            let nodes: Vec<_> = own.parameters.iter().map(|parameter| node(&parameter.kind)).collect();
            (
                own.name.clone(),
                json!({ "nodes": nodes, "node_depth": node_depth, "result": own.result.written }),
            )
        };
        let all = [&self.entry].into_iter().chain(self.methods.iter().flatten());
        let (answer, place) = self.answer_words();
        let description = json!({
            "file": SOLUTION,
            "class": self.entry.class,
            "name": self.entry.name,
            "signatures": serde_json::Map::from_iter(all.map(signature)),
            "answer": answer,
            "place": place,
            "gets_imports": self.gets_imports(),
        });
        description.to_string()
    }

    fn java_driver(&self, lacks: &dyn Fn(&str) -> bool) -> String {
        let (Definition { class, name, parameters, .. }, (answer, place)) =
            (&self.entry, self.answer_words());
        let main = format!(
            "public final class {DRIVER} {{ public static void main(String[] words) throws Throwable {{ \
             JudgeDriver.run({}.class, {name:?}, {}, {answer:?}, {place}); }} }}\n",
            class.as_deref().unwrap_or(super::CLASS),
            parameters.len(),
        );
        with_classes(include_str!("drivers/JudgeDriver.java"), lacks) + &main
    }

    fn java_solution(&self, code: &Code<'_>) -> String {
        let mut solution = code.source.to_owned();
        if let (true, Some(end)) = (code.text(0) == "package", code.position(0..code.tokens.len(), ";")) {
            let statement = code.tokens[0].span.start..code.tokens[end].span.end;
            solution
                .replace_range(statement.clone(), &"\n".repeat(code.source[statement].matches('\n').count()));
        }
        if self.gets_imports() { JAVA_IMPORTS.to_owned() + &solution } else { solution }
    }

    fn cpp_driver(&self, source: &str, lacks: &dyn Fn(&str) -> bool) -> String {
        // It comes first, where a precompiled copy can stand in for it.
        let library = if self.gets_imports() || source.contains("bits/stdc++.h") {
            "#include <bits/stdc++.h>\n"
        } else {
            ""
        };
        let names = if self.gets_imports() { "using namespace std;\n" } else { "" };
        let driver = with_classes(include_str!("drivers/driver.hpp"), lacks);
        format!("{library}{driver}{names}#include \"{SOLUTION}.cpp\"\n")
    }

    /// `main` needs the solution's own names for types, so it ends that file. It takes the number of the last line,
    /// where an unclosed brace is reported too.
    fn cpp_solution(&self, code: &Code<'_>) -> String {
        let types =
            |own: &Definition| Vec::from_iter(own.parameters.iter().map(|own| &*own.kind.written)).join(", ");
        let invoke = |own: &Definition, callee: &str, answer: &str| {
            format!(
                "::judge_driver::invoke<{}>([&](auto&... judge_a) {{ return {callee}(judge_a...); }}, ::judge_driver::{answer}{{}});",
                types(own)
            )
        };
        let Definition { class, name, .. } = &self.entry;
        let body = if let Some(methods) = &self.methods {
            let branch = |own: &Definition| {
                let answer = if own.result.leaf == Leaf::Void { "Null" } else { "Returned" };
                format!(
                    "if (judge_n == {:?}) {} else ",
                    own.name,
                    invoke(own, &format!("judge_o->{}", own.name), answer)
                )
            };
            format!(
                "{name}* judge_o = nullptr; ::judge_driver::drive([&] {{ {} }}, [&](const ::std::string& judge_n) {{ {}{{}} }});",
                invoke(&self.entry, &format!("judge_o = new {name}"), "Null"),
                methods.iter().map(branch).collect::<String>()
            )
        } else {
            let callee = class
                .as_ref()
                .map_or_else(|| format!("::{name}"), |class| format!("(new {class}())->{name}"));
            let answer = match self.answer {
                Answer::Returned if self.entry.result.leaf == Leaf::Void => "Null".into(),
                Answer::Returned => "Returned".into(),
                Answer::Argument(place) | Answer::Either(place) => format!("Argument<{place}>"),
                Answer::Prefix(place) => format!("Prefix<{place}>"),
            };
            invoke(&self.entry, &callee, &answer)
        };
        let solution = without_main(code);
        let last = solution.trim_end().lines().count().max(1);
        format!(
            "{solution}\n\n#line {last}\nsigned main() {{ ::judge_driver::start(); {body} ::judge_driver::finish(); }}\n"
        )
    }

    fn rust_driver(&self, code: &Code<'_>, lacks: &dyn Fn(&str) -> bool) -> String {
        // The statements that read the arguments, and the call.
        let invocation = |own: &Definition, callee: &str| {
            let (mut reads, mut arguments) = (String::new(), Vec::new());
            for (place, parameter) in own.parameters.iter().enumerate() {
                let written = &parameter.kind.written;
                let lent = pattern!(r"^&(?:mut\b)?").find(written).map_or("", |found| found.as_str());
                let owned = match written[lent.len()..].trim() {
                    "str" => "String".into(),
                    slice if slice.starts_with('[') && slice.ends_with(']') => {
                        format!("Vec<{}>", &slice[1..slice.len() - 1])
                    }
                    owned => owned.into(),
                };
                reads += &format!("let mut a{place}: {owned} = input.read(); ");
                arguments.push(format!("{lent} a{place}"));
            }
            (reads, format!("{callee}({})", arguments.join(", ")))
        };
        let Definition { class, name, .. } = &self.entry;
        let body = if let Some(methods) = &self.methods {
            let arm = |own: &Definition| {
                let (reads, call) = invocation(own, &format!("object.{}", own.name));
                format!("{:?} => {{ {reads}{call}.json() }}\n", super::plain_name(&own.name))
            };
            let (reads, call) = invocation(&self.entry, &format!("{name}::new"));
            let arms: String = methods.iter().map(arm).collect();
            format!(
                "input.drive(|input| {{ {reads}{call} }}, |object, name, input| match name {{\n{arms}_ => unreachable!() }})"
            )
        } else {
            let (reads, call) = invocation(
                &self.entry,
                &class.as_ref().map_or(name.clone(), |class| format!("{class}::{name}")),
            );
            match self.answer {
                Answer::Returned => format!("{reads}{call}.json()"),
                Answer::Argument(place) | Answer::Either(place) => format!("{reads}{call}; a{place}.json()"),
                Answer::Prefix(place) => format!(
                    "{reads}let length = {call}; a{place}.get(..length as usize).map_or(length.json(), |kept| kept.to_vec().json())"
                ),
            }
        };
        let is_wanted =
            |part: &str| part.strip_prefix("impl ").map_or_else(|| lacks(part), |class| code.has(&[class]));
        format!(
            "{}include!(\"{SOLUTION}.rs\");\nfn main() {{\nuse {DRIVER}::Json;\nlet input = &mut {DRIVER}::Input::new();\n\
             let result = {{ {body} }};\nprintln!(\"\\n\\x1e{{}}\", result);\n}}\n",
            with_classes(include_str!("drivers/driver.rs"), &is_wanted)
        )
    }
}

/// Each part of a driver that starts with `// Supplied: NAME` stays only if it is wanted.
fn with_classes(driver: &str, is_wanted: &dyn Fn(&str) -> bool) -> String {
    let mut parts = driver.split("// Supplied: ");
    let own = parts.next().unwrap_or_default().to_owned();
    let supplied = parts.filter_map(|part| part.split_once('\n')).filter(|(name, _)| is_wanted(name.trim()));
    own + &supplied.map(|(_, code)| code).collect::<String>()
}

/// The author's own `main` gets another name of the same length, so that no column moves.
fn without_main(code: &Code<'_>) -> String {
    let mut solution = code.source.to_owned();
    for token in code.tokens.iter().filter(|token| token.text == "main") {
        solution.replace_range(token.span.clone(), "m_in");
    }
    solution
}
