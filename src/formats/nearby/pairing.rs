//! One rule for pairing inputs with answers: take the word for "input" or "answer" out of each path, and
//! what is left names the test. It covers `1.in`, `input/input0.txt`, `3/output.txt` and `a_input1.txt`.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use crate::diagnostic::{file_name, lower_extension, slashed};
use crate::model::{Data, Naming, Test, TestFolder, text};

const INPUT_WORDS: &[&str] = &["in", "inp", "input", "inputs"];
/// Where a test has several, the first is the answer: an `.out` beside an `.ans` is some program's output.
const ANSWER_WORDS: &[&str] = &["ans", "answer", "answers", "expected", "out", "output", "outputs"];
/// Of the answer to an input whose name has no such word, as with `case.txt` and `case.ans`, or `01` and `01.a`.
const ANSWER_EXTENSIONS: [&str; 3] = ["a", "ans", "out"];

pub struct Pair {
    /// Empty for a bare `input.txt`.
    pub key: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    pub other_answers: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Input,
    Answer(usize),
}

fn role_of(word: &str) -> Option<Role> {
    let position = |words: &[&str]| words.iter().position(|known| known.eq_ignore_ascii_case(word));
    position(INPUT_WORDS).map(|_| Role::Input).or_else(|| position(ANSWER_WORDS).map(Role::Answer))
}

pub fn is_role_word(word: &str) -> bool {
    role_of(word).is_some()
}

/// By its name alone.
pub fn is_input(path: &Path) -> bool {
    matches!(role_and_key(&text::composed(&file_name(path))), Some((Role::Input, _)))
}

fn role_and_key(relative: &str) -> Option<(Role, String)> {
    let relative = relative.replace("입력", "input").replace("출력", "output");
    let mut folders: Vec<&str> = relative.split('/').collect();
    let name = folders.pop()?;
    let folder_role = folders.iter().rev().find_map(|folder| role_of(folder));
    folders.retain(|folder| !is_role_word(folder));
    let name = name
        .rsplit_once('.')
        .filter(|(_, extension)| extension.eq_ignore_ascii_case("txt"))
        .map_or(name, |(stem, _)| stem);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let (role, rest) = if let Some(role) = role_of(extension) {
        (role, stem.to_owned())
    } else if extension.bytes().all(|byte| byte.is_ascii_digit()) {
        let words = name.split_inclusive(|character: char| !character.is_ascii_alphabetic());
        let starts = words.scan(0, |offset, word| {
            Some((
                std::mem::replace(offset, *offset + word.len()),
                word.trim_end_matches(|character: char| !character.is_ascii_alphabetic()),
            ))
        });
        match starts.filter_map(|(start, word)| Some((role_of(word)?, start, start + word.len()))).last() {
            Some((role, start, end)) => {
                (role, format!("{}{}", &name[..start], name[end..].trim_start_matches(['_', '-', '.', ' '])))
            }
            None => (folder_role?, name.to_owned()),
        }
    } else {
        return None;
    };
    folders.push(rest.trim_matches(['_', '-', '.', ' ']));
    Some((role, folders.join("/").trim_end_matches('/').to_owned()))
}

/// An answer with no input is left out, since `a.out` is more often a program.
pub fn pair(dir: &Path, files: Vec<PathBuf>) -> Vec<Pair> {
    let mut found: BTreeMap<String, Vec<(Role, PathBuf)>> = BTreeMap::new();
    for path in files {
        if let Some((role, key)) =
            path.strip_prefix(dir).ok().and_then(|relative| role_and_key(&text::composed(&slashed(relative))))
        {
            found.entry(key).or_default().push((role, path));
        }
    }
    let mut pairs = Vec::new();
    for (key, mut files) in found {
        files.sort();
        let (inputs, answers) = files.split_at(files.partition_point(|(role, _)| *role == Role::Input));
        for (number, (_, input)) in inputs.iter().enumerate() {
            // `1.in` and `input1.txt` have one key, and each goes with the answer that looks most like it.
            let is_its_own = |answer: &Path| is_named_after(answer, input);
            let is_anothers = |answer: &Path| inputs.iter().any(|(_, other)| is_named_after(answer, other));
            let is_alike = |answer: &&PathBuf| {
                inputs.len() == 1
                    || is_its_own(answer)
                    || (looks_alike(input, answer) && !is_anothers(answer))
            };
            let mut answers = answers.iter().map(|(_, path)| path).filter(is_alike).cloned();
            let key = if number == 0 { key.clone() } else { format!("{key} ({})", number + 1) };
            pairs.push(Pair {
                key,
                input: input.clone(),
                answer: answers.next(),
                other_answers: answers.collect(),
            });
        }
    }
    pairs
}

fn is_named_after(answer: &Path, input: &Path) -> bool {
    file_name(answer) == answer_name(&file_name(input))
}

/// Among these files, each input that has its answer, with that answer.
pub fn answers_among(files: &[PathBuf]) -> Vec<(PathBuf, PathBuf)> {
    let pairs = pair(Path::new("/"), files.to_vec()).into_iter();
    let by_words = pairs.filter_map(|pair| Some((pair.input, pair.answer?)));
    let present: HashSet<&PathBuf> = files.iter().collect();
    let by_stem = files.iter().filter(|file| !has_answer_extension(file)).filter_map(|input| {
        let mut answers = ANSWER_EXTENSIONS.into_iter().map(|extension| input.with_extension(extension));
        Some((input.clone(), answers.find(|answer| present.contains(answer))?))
    });
    by_words.chain(by_stem).collect()
}

pub fn has_answer_extension(path: &Path) -> bool {
    ANSWER_EXTENSIONS.contains(&lower_extension(path).as_str())
}

fn looks_alike(input: &Path, answer: &Path) -> bool {
    let has_role_extension = |path: &Path| is_role_word(&lower_extension(path));
    has_role_extension(input) == has_role_extension(answer)
}

impl Pair {
    pub fn test(&self) -> Test {
        let name = if self.key.is_empty() { "input".to_owned() } else { text::visible(&self.key) };
        Test::new(name, Data::File(self.input.clone()), self.answer.clone().map(Data::File))
    }

    /// Where to write new tests so that they look like this one.
    pub fn test_folder(&self, dir: &Path, keep_start: bool) -> TestFolder {
        let relative = |path: &Path| slashed(path.strip_prefix(dir).unwrap_or(path));
        let input = relative(&self.input);
        let answer = self.answer.as_deref().map_or_else(|| answer_name(&input), relative);
        let extensions = [&input, &answer].map(|path| {
            path.rsplit_once('.').map(|(_, extension)| extension).filter(|extension| is_role_word(extension))
        });
        let is_number = self.key.bytes().all(|byte| byte.is_ascii_digit());
        let (input, answer, naming) = match extensions {
            [Some(input), Some(answer)] if !keep_start && !is_number => {
                (format!("{{}}.{input}"), format!("{{}}.{answer}"), Naming::Free)
            }
            _ => (self.with_number_open(&input), self.with_number_open(&answer), Naming::Numbered),
        };
        TestFolder::Files { dir: dir.to_owned(), input, answer, naming }
    }

    /// The path with `{}` in place of the test's number, or before its extension when it has none.
    fn with_number_open(&self, path: &str) -> String {
        let label = self.key.trim_end_matches(|character: char| character.is_ascii_digit());
        let number = &self.key[label.len()..];
        let is_own_number = !number.is_empty() && (!label.is_empty() || number.len() < 4);
        match path.rfind(number) {
            Some(start) if is_own_number => {
                format!("{}{{}}{}", &path[..start], &path[start + number.len()..])
            }
            _ => {
                let (stem, extension) = path.split_at(path.rfind('.').unwrap_or(path.len()));
                format!("{stem}{}{{}}{extension}", if self.key.is_empty() { "" } else { "-" })
            }
        }
    }
}

fn answer_name(input: &str) -> String {
    match input.rsplit_once('.') {
        Some((stem, extension)) if is_role_word(extension) => format!("{stem}.out"),
        _ if input.contains("input") => input.replace("input", "output"),
        _ => input.rfind("in").map_or_else(
            || format!("{input}.out"),
            |start| format!("{}out{}", &input[..start], &input[start + 2..]),
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_tools_names_pair_up_and_new_tests_follow_them() {
        for (input, answer, key, next) in [
            ("sample-1.in", "sample-1.out", "sample-1", "{}.in"),
            ("7.INP", "7.OUT", "7", "{}.INP"),
            ("in-range.in", "in-range.ans", "in-range", "{}.in"),
            ("input/input0.txt", "output/output0.txt", "0", "input/input{}.txt"),
            ("3/input.txt", "3/output.txt", "3", "{}/input.txt"),
            ("a_input12.txt", "a_output12.txt", "a_12", "a_input{}.txt"),
            ("in/2.txt", "out/2.txt", "2", "in/{}.txt"),
            ("예제 입력 1.txt", "예제 출력 1.txt", "예제 1", "예제 입력 {}.txt"),
            ("input.txt", "output.txt", "", "input{}.txt"),
        ] {
            let dir = Path::new("/d");
            let pairs = pair(
                dir,
                [input, answer, "a.out", "notes.txt", "input.py"].map(|name| dir.join(name)).into(),
            );
            let [only] = &pairs[..] else { panic!("{input} gave {} pairs", pairs.len()) };
            assert_eq!((only.key.as_str(), only.answer.clone()), (key, Some(dir.join(answer))));
            assert!(
                matches!(only.test_folder(dir, false), TestFolder::Files { input, .. } if input == next),
                "{input}"
            );
        }
    }
}
