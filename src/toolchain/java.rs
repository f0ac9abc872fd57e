//! Reads just enough Java to name a file after its public class and to find the class with `main`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::MAX_SOURCE_BYTES;
use crate::diagnostic::file_stem;
use crate::files::read_text;
use crate::model::{Cause, Note};

#[derive(Debug, Default, PartialEq)]
pub struct Outline {
    pub package: Option<String>,
    pub public_class: Option<String>,
    /// With its package, and with `$` before a nested class.
    pub main_class: Option<String>,
    declared: Vec<String>,
}

impl Outline {
    /// What contest sites would object to, if this is the file that starts the program.
    pub fn site_notes(&self) -> Vec<Note> {
        let Some(main_class) = &self.main_class else { return Vec::new() };
        let mut texts = Vec::new();
        if let Some(package) = &self.package {
            texts.push(format!("it has the line `package {package};`, which most contest sites reject"));
        }
        let class = main_class.rsplit('.').next().unwrap_or(main_class);
        if class != "Main" {
            texts.push(format!("its class is `{class}`; Baekjoon and AtCoder want it named `Main`"));
        }
        texts.into_iter().map(|text| Note::new(Cause::SiteRule, text)).collect()
    }
}

/// `java Main` also runs a `main` that the class inherits.
fn is_ancestor_of_main(class: &str, words: &[&str]) -> bool {
    let parent = |child: &&str| {
        words.windows(4).find(|words| words[..3] == ["class", child, "extends"]).map(|words| words[3])
    };
    std::iter::successors(Some("Main"), parent).take(16).any(|ancestor| ancestor == class)
}

pub fn outline(text: &str) -> Outline {
    let words = words(text);
    let mut outline = Outline::default();
    // For each open brace, the class that it belongs to.
    let mut scopes: Vec<Option<&str>> = Vec::new();
    let mut opening = None;
    let (mut statement_start, mut brackets) = (0, 0);
    let mut mains = Vec::new();
    for (index, word) in words.iter().enumerate() {
        // Outside any class, braces within brackets are an annotation's.
        brackets +=
            i32::from(*word == "(" && scopes.is_empty()) - i32::from(*word == ")" && scopes.is_empty());
        if brackets > 0 {
            continue;
        }
        let statement = &words[statement_start..index];
        let next = words.get(index + 1).copied().unwrap_or("");
        match *word {
            "{" => scopes.push(opening.take()),
            "}" => drop(scopes.pop()),
            ";" if statement.first() == Some(&"package") => outline.package = Some(statement[1..].concat()),
            "class" | "interface" | "enum" | "record"
                if statement.last() != Some(&".") && next.starts_with(is_letter) =>
            {
                opening = Some(next);
                outline.declared.push(next.to_owned());
                if scopes.is_empty() && statement.contains(&"public") {
                    outline.public_class.get_or_insert_with(|| next.to_owned());
                }
            }
            "main" if statement.last() == Some(&"void") && next == "(" => {
                let class = scopes.iter().copied().collect::<Option<Vec<_>>>().map(|names| names.join("$"));
                let is_entry = statement.contains(&"static")
                    && words[index..].iter().take(6).any(|word| *word == "String");
                mains.extend(class.filter(|class| !class.is_empty()).map(|class| (is_entry, class)));
            }
            _ => {}
        }
        if matches!(*word, "{" | "}" | ";") {
            statement_start = index + 1;
        }
    }
    let rank = |(is_entry, class): &(bool, String)| {
        (!is_entry, class != "Main", Some(class) != outline.public_class.as_ref())
    };
    let main = mains.into_iter().min_by_key(rank).map(|(_, class)| class);
    let main = main.map(|class| if is_ancestor_of_main(&class, &words) { "Main".into() } else { class });
    outline.main_class = main
        .map(|class| outline.package.as_ref().map_or(class.clone(), |package| format!("{package}.{class}")));
    outline
}

/// Files beside the source, or in a package that it imports, that define a class it uses.
/// One with its own `main` is another solution.
/// The second set has the files of those names that are missing, or are no helpers.
pub fn helper_files(text: &str, dir: &Path) -> (BTreeSet<PathBuf>, BTreeSet<PathBuf>) {
    let Outline { declared, package, .. } = outline(text);
    let mut names = words(text);
    let root = dir.ancestors().nth(package.map_or(0, |package| package.split('.').count())).unwrap_or(dir);
    let imports =
        names.split(|word| *word == ";").filter_map(|statement| statement.strip_prefix(&["import"]));
    let mut dirs: BTreeSet<PathBuf> = imports
        .map(|path| {
            let parts = path.iter().filter(|word| !matches!(**word, "." | "static"));
            parts
                .take_while(|word| word.starts_with(char::is_lowercase))
                .fold(root.to_owned(), |dir, part| dir.join(part))
        })
        .filter(|imported| !imported.starts_with(root.join("java")) || imported.is_dir())
        .collect();
    dirs.insert(dir.to_owned());
    names.retain(|word| word.starts_with(char::is_uppercase) && !declared.iter().any(|name| name == word));
    names.sort_unstable();
    names.dedup();
    let is_helper = |path: &PathBuf| {
        read_text(path, MAX_SOURCE_BYTES).is_ok_and(|text| {
            let outline = outline(&text);
            outline.main_class.is_none() && outline.declared.contains(&file_stem(path))
        })
    };
    names
        .into_iter()
        .flat_map(|name| dirs.iter().map(move |dir| dir.join(format!("{name}.java"))))
        .partition(is_helper)
}

fn is_letter(character: char) -> bool {
    character.is_alphanumeric()
        || matches!(character, '_' | '$')
        || (!character.is_ascii() && !character.is_whitespace())
}

/// Identifiers and punctuation, without comments and literals.
fn words(mut text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while let Some(first) = text.chars().next() {
        let through = |open: &str, close: &str| {
            let body = text.strip_prefix(open)?;
            Some(body.find(close).map_or(text.len(), |end| open.len() + end + close.len()))
        };
        let skipped =
            through("//", "\n").or_else(|| through("/*", "*/")).or_else(|| through("\"\"\"", "\"\"\""));
        let length = match (skipped, first) {
            (Some(length), _) => length,
            (None, '"' | '\'') => literal_length(text, first),
            (None, _) if first.is_whitespace() => first.len_utf8(),
            (None, _) => {
                let length =
                    text.find(|character| !is_letter(character)).unwrap_or(text.len()).max(first.len_utf8());
                words.push(&text[..length]);
                length
            }
        };
        text = &text[length..];
    }
    words
}

fn literal_length(text: &str, quote: char) -> usize {
    let mut is_escaped = false;
    let end = text.char_indices().skip(1).find(|(_, character)| {
        let ends = !is_escaped && (*character == quote || *character == '\n');
        is_escaped = !is_escaped && *character == '\\';
        ends
    });
    end.map_or(text.len(), |(index, _)| index + 1)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn comments_literals_and_helper_classes_do_not_mislead() {
        let outline = outline(
            r#"package boj.gold; // public class Old {
            class Pair { char c = '{'; String s = "class X { \" static void main("; Object o = Pair.class; }
            public @SuppressWarnings({"a"}) final class 톱니바퀴 { static class Run { public static void main(String[] a) {} } }"#,
        );
        assert_eq!(outline.public_class.as_deref(), Some("톱니바퀴"));
        assert_eq!(outline.main_class.as_deref(), Some("boj.gold.톱니바퀴$Run"));
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(500))]

        #[test]
        fn a_public_class_is_always_a_name_from_the_text(text in r#"(public |class |가|A|[{};."'\\/*\n ]|void main\(){0,30}"#) {
            prop_assert!(outline(&text).public_class.is_none_or(|name| text.contains(&name) && !name.contains(['/', '.'])));
        }
    }
}
