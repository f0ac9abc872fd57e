//! Which problem names a file or folder name could hold.

use std::ops::Range;

#[rustfmt::skip]
const OTHER_SITES: &[&str] = &[
    "swea", "프로그래머스", "programmers", "pgs", "codeforces", "cf", "atcoder", "abc", "arc", "agc", "leetcode", "lc",
    "jungol", "정올", "codeup", "코드업", "codetree", "코드트리", "softeer", "소프티어", "goorm", "구름", "goormlevel", "cses",
    "usaco", "uva", "spoj", "hackerrank", "codechef", "luogu", "poj", "euler", "timus", "yukicoder",
];
const BAEKJOON: &[&str] = &["boj", "bj", "baekjoon", "백준", "acmicpc"];

/// A number after one of these counts something other than problems.
#[rustfmt::skip]
const COUNTERS: &[&str] = &["v", "ver", "version", "try", "take", "day", "week", "step", "lv", "level", "round", "ch", "chapter"];

/// A run of words that could be a problem's name.
#[derive(Debug, PartialEq)]
pub struct Phrase {
    pub key: String,
    pub words: Range<usize>,
}

struct Word {
    text: String,
    /// Nothing separates it from the word before.
    is_attached: bool,
}

impl Word {
    fn is_number(&self) -> bool {
        is_number(&self.text)
    }
}

pub fn is_number(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit())
}

/// Splits at separators, at changes between digits, Latin and other letters, and inside camelCase.
fn words(name: &str) -> Vec<Word> {
    let class = |character: char| (character.is_ascii_digit(), character.is_ascii());
    let mut words: Vec<Word> = Vec::new();
    let mut previous: Option<char> = None;
    for character in name.chars() {
        if !character.is_alphanumeric() {
            previous = None;
            continue;
        }
        let continues = previous.is_some_and(|previous| {
            class(previous) == class(character) && !(previous.is_lowercase() && character.is_uppercase())
        });
        match words.last_mut().filter(|_| continues) {
            Some(word) => word.text.extend(character.to_lowercase()),
            None => {
                words.push(Word { text: character.to_lowercase().collect(), is_attached: previous.is_some() })
            }
        }
        previous = Some(character);
    }
    words
}

fn join(words: &[Word]) -> String {
    let mut key = String::new();
    for (index, word) in words.iter().enumerate() {
        if index > 0 && word.is_number() && words[index - 1].is_number() {
            key.push('-');
        }
        key += &word.text;
    }
    key
}

/// The same for `ClockSync`, `clock_sync` and `clocksync`.
pub fn key(name: &str) -> String {
    if is_number(name) { name.to_owned() } else { join(&words(name)) }
}

fn names_one_of(name: &str, sites: &[&str]) -> bool {
    let words = words(name);
    (0..words.len()).any(|start| {
        (start + 1..=words.len().min(start + 3)).any(|end| sites.contains(&join(&words[start..end]).as_str()))
    })
}

/// `SWEA`, `프로그래머스`, `abc123` and the like, below which a number is not Baekjoon's.
pub fn names_other_site(name: &str) -> bool {
    (names_one_of(name, OTHER_SITES) || key(name) == "swexpertacademy") && !names_baekjoon(name)
}

pub fn names_baekjoon(name: &str) -> bool {
    names_one_of(name, BAEKJOON)
}

pub fn is_site_name(name: &str) -> bool {
    OTHER_SITES.iter().chain(BAEKJOON).any(|site| key(name) == *site)
}

/// The number and title of BaekjoonHub's `14891. 톱니바퀴`.
pub fn numbered_title(name: &str) -> Option<(&str, &str)> {
    let (number, title) = name.split_once('.')?;
    (is_number(number) && number.len() >= 4 && title.starts_with(char::is_whitespace))
        .then(|| (number, title.trim()))
}

/// Every phrase in the name. A lone number is left out where it is likely something else.
pub fn phrases(name: &str, is_folder: bool, allow_numbers: bool) -> Vec<Phrase> {
    const MAX_WORDS: usize = 10;
    if let Some((number, title)) = numbered_title(name) {
        // The title may hold numbers and names of its own, as in `12100. 2048 (Easy)`.
        let keys = [number.to_owned(), key(title)].into_iter().enumerate();
        let keys = keys.filter(|(index, key)| !is_number(key) || (*index == 0 && allow_numbers));
        return keys.map(|(index, key)| Phrase { key, words: index..index + 1 }).collect();
    }
    let words = words(name);
    let is_problem_number = |index: usize| {
        let before = index.checked_sub(1).map(|before| words[before].text.as_str());
        let has_suffix = words.get(index + 1).is_some_and(|next| {
            next.is_attached
                && ((next.text.is_ascii() && next.text.len() <= 2 && next.text != "v")
                    || next.text.starts_with(['년', '월', '일', '주']))
        });
        let is_year =
            is_folder && words[index].text.parse().is_ok_and(|year: u32| (1990..=2099).contains(&year));
        let is_marked = before.is_some_and(|before| BAEKJOON.contains(&before));
        is_marked
            || (allow_numbers
                && !has_suffix
                && !is_year
                && !before.is_some_and(|before| COUNTERS.contains(&before)))
    };
    let ranges = (0..words.len())
        .flat_map(|start| (start + 1..=words.len().min(start + MAX_WORDS)).map(move |end| start..end));
    let ranges = ranges
        .filter(|range| range.len() > 1 || !words[range.start].is_number() || is_problem_number(range.start));
    ranges.map(|range| Phrase { key: join(&words[range.clone()]), words: range }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbers(name: &str, is_folder: bool) -> Vec<String> {
        let phrases = phrases(name, is_folder, !names_other_site(name));
        phrases.into_iter().map(|phrase| phrase.key).filter(|key| is_number(key)).collect()
    }

    #[test]
    fn a_number_counts_only_where_it_names_a_problem() {
        for name in [
            "14891",
            "BOJ14891",
            "BOJ_14891_v2",
            "14891번",
            "Main_14891",
            "p14891",
            "14891v2",
            "14891gears",
            "14891.\u{2005}2048 (Easy)",
        ] {
            assert_eq!(numbers(name, false), ["14891"], "{name}");
        }
        for name in ["1753A", "1753b2x", "CF1753", "SWEA_1753", "abc123", "week1001"] {
            assert_eq!(numbers(name, false), [""; 0], "{name}");
        }
        assert_eq!(numbers("2025", true), [""; 0]);
        assert_eq!(numbers("2025", false), ["2025"]);
        assert_eq!(numbers("boj2025", true), ["2025"]);
    }
}
