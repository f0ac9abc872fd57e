//! `judge:` comments near the top of a solution.

use std::path::Path;

use crate::diagnostic::{Diagnostic, Result};
use crate::files::{MAX_HELD_BYTES, read_text};
use crate::model::{Expectation, Source, Verdict, text};

const LINES_READ: usize = 50;
const NAMES: [&str; 3] = ["expect", "problem", "language"];

#[derive(Debug, Default, PartialEq)]
pub struct Directives {
    pub expect: Option<Expectation>,
    pub problem: Option<String>,
    pub language: Option<String>,
    pub standard: Option<String>,
}

impl Directives {
    /// With `strict`, `expect` is not even read.
    pub fn parse(text: &str, path: &Path, strict: bool) -> Result<Self> {
        let mut directives = Self::default();
        if text.lines().next().is_some_and(|line| line.starts_with("#!") && line.contains("pypy")) {
            directives.language = Some("pypy".into());
        }
        let mut offset = 0;
        for line in text.split_inclusive('\n').take(LINES_READ) {
            let line_start = offset;
            offset += line.len();
            let Some((before, rest)) = line.split_once("judge:") else { continue };
            let is_comment = before.trim_end().ends_with(['/', '#', '*', '-', ';', '!', '%'])
                && !before.contains(['"', '\'']);
            let rest = rest.trim().trim_end_matches("*/").trim_end();
            let (name, value) =
                rest.split_once(char::is_whitespace).map_or((rest, ""), |(name, value)| (name, value.trim()));
            let error =
                |message: String| Diagnostic::new(message).file(path).at(text, line_start + before.len());
            match name.trim_end_matches(':').to_lowercase().as_str() {
                _ if !is_comment => {}
                "expect" if strict => {}
                "expect" => directives.expect = Some(expectation(value, error)?),
                "problem" | "language" if value.is_empty() => {
                    return Err(error(format!("`judge: {name}` needs a name after it")));
                }
                "problem" => directives.problem = Some(value.to_owned()),
                "language" => directives.language = Some(value.to_owned()),
                "standard" | "edition" => directives.standard = standard(value).or(directives.standard),
                // Other words are prose, such as `judge: Baekjoon`.
                other
                    if NAMES
                        .iter()
                        .any(|known| strsim::damerau_levenshtein(known, &text::clip(other, 20)) <= 2) =>
                {
                    return Err(error(format!("unknown comment `judge: {name}`")).suggest(name, NAMES));
                }
                _ => {}
            }
        }
        Ok(directives)
    }
}

/// A reference is built as its comments say, like any solution.
pub fn reference_at(path: &Path) -> Result<Source> {
    let Directives { language, standard, .. } =
        Directives::parse(&read_text(path, MAX_HELD_BYTES)?, path, true)?;
    Ok(Source { language, standard, ..Source::tool(path) })
}

/// Like `c++17` or `2024`. With no digit it is prose, such as `judge: standard input`.
fn standard(value: &str) -> Option<String> {
    let word = value.split_whitespace().next()?.to_lowercase();
    let is_plain = word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'+');
    (is_plain && word.contains(|character: char| character.is_ascii_digit())).then_some(word)
}

/// `WA|TLE`, `30 points`, or both, as in `TLE, 30 points`.
fn expectation(value: &str, error: impl Fn(String) -> Diagnostic) -> Result<Expectation> {
    let value = &with_bars(value);
    let (before, rest) =
        value.split_at(value.find(|next: char| next.is_ascii_digit()).unwrap_or(value.len()));
    let (number, after) =
        rest.split_at(rest.find(|next: char| !next.is_ascii_digit() && next != '.').unwrap_or(rest.len()));
    let unit = after.trim_start().split(|next: char| !next.is_alphabetic()).next().unwrap_or("");
    let is_points = ["points", "point", "pts"].contains(&unit.to_lowercase().as_str());
    let names = before.trim_end_matches([',', ' ', '(']);
    let are_only_verdicts = names.split('|').all(|name| name.trim().chars().all(char::is_alphabetic));
    let is_bare_number = are_only_verdicts
        && before.trim_end().ends_with(',')
        && rest.trim_end().chars().all(|next| next.is_ascii_digit() || next == '/');
    let points = match number.parse::<f64>() {
        Ok(points) if is_points && are_only_verdicts => points,
        _ if !rest.is_empty() && (before.is_empty() || is_bare_number) => {
            return Err(error(format!("`{}` is not a score to expect", text::clip(value, 40)))
                .help("write it like `judge: expect 30 points`"));
        }
        _ => return Ok(Expectation::of(&verdicts(value, error)?)),
    };
    // 33.33 stands for a third of 100.
    let slack = number.split_once('.').map_or(0.0, |(_, decimals)| 0.5 / 10_f64.powi(decimals.len() as i32));
    let mut expectation =
        Expectation::of_points(format!("expect {number} {unit}"), points - slack, points + slack);
    if !names.is_empty() {
        expectation.verdicts = verdicts(names, error)?;
    }
    Ok(expectation)
}

/// People also write `TLE, WA`, `TLE/WA` and `TLE or WA`.
fn with_bars(value: &str) -> String {
    let mut value = value.to_owned();
    for [first, second] in
        Verdict::EARNED.into_iter().flat_map(|first| Verdict::EARNED.map(|second| [first, second]))
    {
        for between in [", ", ",", "/", " / ", " or "] {
            value = value.replace(&format!("{first}{between}{second}"), &format!("{first}|{second}"));
        }
    }
    value
}

/// `WA|TLE`; words after it are the author's own.
fn verdicts(value: &str, error: impl Fn(String) -> Diagnostic) -> Result<Vec<Verdict>> {
    let mut verdicts = Vec::new();
    for part in value.split('|').map(str::trim) {
        let word = part.split(|character: char| !character.is_alphanumeric()).next().unwrap_or("");
        let name = if word.eq_ignore_ascii_case("RTE") { "RE" } else { word };
        let verdict = Verdict::EARNED.into_iter().find(|verdict| verdict.name().eq_ignore_ascii_case(name));
        verdicts.push(verdict.ok_or_else(|| {
            error(format!("`{word}` is not a verdict to expect"))
                .suggest(word, Verdict::EARNED.map(Verdict::name))
        })?);
        if word.len() < part.len() {
            break;
        }
    }
    Ok(verdicts)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn no_part_of_an_expectation_is_dropped() {
        let read = |value: &str| expectation(value, Diagnostic::new);
        for value in ["TLE, WA", "TLE/WA", "TLE or WA, too slow"] {
            assert_eq!(read(value).unwrap().verdicts, [Verdict::Tle, Verdict::Wa], "{value}");
        }
        for value in ["WA, 20 pts", "WA (20 points)"] {
            assert_eq!(read(value).unwrap().rules[0].score, Some((None, 20.0, 20.0)), "{value}");
        }
        assert!(read("WA, 20").is_err() && read("WA, 20/100").is_err() && read("WA, 3 is missed").is_ok());
    }

    fn parse(text: &str) -> Result<Directives> {
        Directives::parse(text, Path::new("a.rs"), false)
    }

    #[test]
    fn comments_are_read_and_code_is_not() {
        let read = parse("/* judge: problem 시계 맞추기 */\n# judge: expect wa | TLE (too slow)\nprint('# judge: expect RE')").unwrap();
        assert_eq!(read.problem.as_deref(), Some("시계 맞추기"));
        assert_eq!(read.expect, Some(Expectation::of(&[Verdict::Wa, Verdict::Tle])));
        assert_eq!(parse("// online judge: Baekjoon\n// judge: AtCoder").unwrap(), Directives::default());
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(500))]

        #[test]
        fn a_fault_of_the_judge_can_never_be_expected(value in "(WA|JE|SKIPPED|30|points|\\||가|\\*/| |\\PC){0,6}") {
            let expected = parse(&format!("// judge: expect {value}")).ok().and_then(|read| Some(read.expect?.verdicts));
            prop_assert!(expected.is_none_or(|verdicts| !verdicts.is_empty() && verdicts.iter().all(|verdict| Verdict::EARNED.contains(verdict))));
        }
    }
}
