//! Guesses specs that fit one input, so that it can be shrunk with only a validator to say what is valid.
//!
//! A number early in the input that equals a later length or count is taken for its size. A wrong guess
//! costs only time: the validator rejects what it makes.

use std::collections::{BTreeMap, BTreeSet};

use super::syntax::Spec;
use super::validate::parse_number;

const MAX_GUESSES: usize = 6;
const MAX_STEPS: usize = 400;
const MAX_STATEMENTS: usize = 24;
/// A line with more tokens than this is an array or nothing.
const MAX_COLUMNS: usize = 8;
const ANY_NUMBER: &str = "-1e30..1e30";

/// The likeliest first.
pub fn guess(input: &[u8]) -> Vec<Spec> {
    let Ok(text) = str::from_utf8(input) else { return Vec::new() };
    let lines: Vec<Vec<&str>> = text.lines().map(|line| line.split_ascii_whitespace().collect()).collect();
    let characters: BTreeSet<char> =
        text.chars().filter(|character| !character.is_ascii_whitespace()).collect();
    let mut found: Vec<Spec> = Vec::new();
    let has_cases = matches!(lines.first().map(Vec::as_slice), Some([count]) if integer(count).is_some_and(|count| count > 1));
    for (in_cases, finds_indices) in [(true, true), (true, false), (false, true), (false, false)] {
        let mut search = Search {
            input,
            lines: &lines,
            characters: &characters,
            in_cases,
            finds_indices,
            steps: 0,
            found: Vec::new(),
        };
        if has_cases || !in_cases {
            search.extend(usize::from(in_cases), &Draft::default());
        }
        search.found.retain(|spec| found.iter().all(|known| known.source != spec.source));
        found.append(&mut search.found);
    }
    found
}

fn integer(token: &str) -> Option<i128> {
    parse_number(token, 0).filter(|_| token.len() < 30)
}

#[derive(Clone, Default)]
struct Draft {
    statements: Vec<String>,
    /// The numbers that could be sizes, and whether each has been used as one.
    sizes: Vec<(i128, bool)>,
}

impl Draft {
    /// Ways to write a length: which size it uses, and the expression. Unused sizes come first.
    fn lengths(&self) -> Vec<(usize, String, usize)> {
        let mut ways = Vec::new();
        for (less, is_used) in [(0, false), (1, false), (0, true), (1, true)] {
            for (id, (value, _)) in self.sizes.iter().enumerate().filter(|(_, size)| size.1 == is_used) {
                let written = if less == 0 { format!("n{id}") } else { format!("n{id}-1") };
                ways.extend(usize::try_from(value - less).ok().map(|length| (id, written, length)));
            }
        }
        ways
    }

    fn with(&self, statement: String, used: &[usize]) -> Self {
        let mut draft = self.clone();
        draft.statements.push(statement.replace('@', &format!("f{}_", self.statements.len())));
        used.iter().for_each(|id| draft.sizes[*id].1 = true);
        draft
    }
}

struct Search<'a> {
    input: &'a [u8],
    lines: &'a [Vec<&'a str>],
    characters: &'a BTreeSet<char>,
    /// The first line counts cases, and the draft describes one of them.
    in_cases: bool,
    finds_indices: bool,
    steps: usize,
    found: Vec<Spec>,
}

impl Search<'_> {
    fn extend(&mut self, position: usize, draft: &Draft) {
        self.steps += 1;
        if self.steps > MAX_STEPS
            || self.found.len() >= MAX_GUESSES
            || draft.statements.len() > MAX_STATEMENTS
        {
            return;
        }
        if !draft.statements.is_empty() && (self.in_cases || position == self.lines.len()) {
            let body = draft.statements.join("\n");
            let source = if self.in_cases {
                format!("t in 0..1e30\nrepeat t:\n  {}", body.replace('\n', "\n  "))
            } else {
                body
            };
            let source = source.replace("CHARACTERS", &self.character_set());
            self.found.extend(Spec::parse(&source, "").ok().filter(|spec| spec.validate(self.input).is_ok()));
        }
        let Some(line) = self.lines.get(position) else { return };
        for (fields, used) in self.sized_lines(std::slice::from_ref(line), draft) {
            self.extend(position + 1, &draft.with(fields, &used));
        }
        for (id, count, length) in draft.lengths().into_iter().filter(|(.., length)| *length > 0) {
            let Some(rows) = self.lines.get(position..position.saturating_add(length)) else { continue };
            for (body, used) in self.repeated(rows, &count, draft) {
                self.extend(
                    position + length,
                    &draft.with(format!("repeat {count}{body}"), &[used, vec![id]].concat()),
                );
            }
        }
        if line.len() <= MAX_COLUMNS {
            self.extend(position + 1, &self.with_header(line, draft));
        }
    }

    /// Any number on a line by itself may be the size of something later.
    fn with_header(&self, line: &[&str], draft: &Draft) -> Draft {
        let mut draft = draft.clone();
        let mut field = |(column, token): (usize, &&str)| match integer(token) {
            Some(value) => {
                draft.sizes.push((value, false));
                format!("n{} in {ANY_NUMBER}", draft.sizes.len() - 1)
            }
            None => format!("@{column}[1..1e7] of CHARACTERS"),
        };
        let fields: Vec<String> = line.iter().enumerate().map(&mut field).collect();
        draft.with(if fields.is_empty() { "\"\"".into() } else { fields.join(", ") }, &[])
    }

    /// Ways to read each of these lines as one array or string.
    fn sized_lines(&self, rows: &[Vec<&str>], draft: &Draft) -> Vec<(String, Vec<usize>)> {
        let mut ways = Vec::new();
        let numbers = || rows.iter().flatten().map(|token| integer(token)).collect::<Option<Vec<i128>>>();
        for (id, written, length) in draft.lengths() {
            if length > 1
                && rows.iter().all(|row| matches!(row[..], [only] if only.chars().count() == length))
            {
                ways.push((format!("@s[{written}] of CHARACTERS"), vec![id]));
            } else if rows.iter().all(|row| row.len() == length) {
                let domain = match numbers() {
                    Some(numbers) => self.range(&numbers, draft).map_or(ANY_NUMBER.into(), |range| {
                        let is_permutation = numbers.iter().collect::<BTreeSet<_>>().len() == numbers.len()
                            && numbers.len() > 2;
                        if is_permutation { format!("{range} distinct") } else { range }
                    }),
                    None => format!(
                        "{{{}}}",
                        rows.iter()
                            .flatten()
                            .collect::<BTreeSet<_>>()
                            .iter()
                            .take(400)
                            .map(|word| quoted(word))
                            .collect::<Vec<_>>()
                            .join(", ")
                    ),
                };
                ways.push((format!("@a[{written}] in {domain}"), vec![id]));
            }
        }
        let is_counted =
            |row: &Vec<&str>| row.first().and_then(|first| integer(first)) == Some(row.len() as i128 - 1);
        if rows.iter().all(is_counted) && rows.iter().any(|row| row.len() > 2) {
            ways.push((format!("@k in 0..1e30, @a[@k] in {ANY_NUMBER}"), Vec::new()));
        }
        ways
    }

    /// Ways to read these lines as the rows of a repeat: what follows its count.
    fn repeated(&self, rows: &[Vec<&str>], count: &str, draft: &Draft) -> Vec<(String, Vec<usize>)> {
        let mut ways: Vec<_> = self
            .sized_lines(rows, draft)
            .into_iter()
            .map(|(fields, used)| (format!(": {fields}"), used))
            .collect();
        let all: Vec<&[&str]> = rows.iter().map(Vec::as_slice).collect();
        if let Some(columns) = self.columns(&all, draft).filter(|columns| !columns.is_empty()) {
            let is_edge = columns.len() >= 2
                && columns[..2].iter().all(|column| column.contains("..n"))
                && columns[0][2..] == columns[1][2..];
            let shapes = [
                (is_edge && count.ends_with("-1"), " as tree(@0, @1)"),
                (is_edge, " as graph(@0, @1)"),
                (!is_edge, ""),
            ];
            let shapes = shapes.into_iter().filter(|(applies, _)| *applies);
            ways.splice(
                ..0,
                shapes.map(|(_, shape)| (format!("{shape}: {}", columns.join(", ")), Vec::new())),
            );
            return ways;
        }
        let mut by_tag: BTreeMap<&str, Vec<&[&str]>> = BTreeMap::new();
        all.iter()
            .filter_map(|row| row.split_first())
            .for_each(|(tag, rest)| by_tag.entry(tag).or_default().push(rest));
        let variants = by_tag.iter().map(|(tag, rows)| {
            Some(format!("\n  | {}", [vec![quoted(tag)], self.columns(rows, draft)?].concat().join(", ")))
        });
        ways.extend(
            (by_tag.len() <= MAX_COLUMNS)
                .then(|| variants.collect::<Option<String>>())
                .flatten()
                .map(|variants| (format!(":{variants}"), Vec::new())),
        );
        ways
    }

    /// A field for each column, if all rows have the same few.
    fn columns(&self, rows: &[&[&str]], draft: &Draft) -> Option<Vec<String>> {
        let width = Some(rows[0].len())
            .filter(|width| *width <= MAX_COLUMNS && rows.iter().all(|row| row.len() == *width))?;
        let numbers: Vec<Option<Vec<i128>>> =
            (0..width).map(|column| rows.iter().map(|row| integer(row[column])).collect()).collect();
        // The two ends of an edge share one range, though only one of them may show a 0.
        let both_ends = match &numbers[..] {
            [Some(from), Some(to), ..] => self.range(&[from.as_slice(), to].concat(), draft),
            _ => None,
        };
        let fields = numbers.iter().enumerate().map(|(column, numbers)| match numbers {
            Some(numbers) => format!(
                "@{column} in {}",
                both_ends
                    .clone()
                    .filter(|_| column < 2)
                    .or_else(|| self.range(numbers, draft))
                    .unwrap_or(ANY_NUMBER.into())
            ),
            None => format!("@{column}[1..1e7] of CHARACTERS"),
        });
        Some(fields.collect())
    }

    /// The range of indices, if the numbers could be indices below an earlier size.
    fn range(&self, numbers: &[i128], draft: &Draft) -> Option<String> {
        let (least, most) = (*numbers.iter().min().filter(|_| self.finds_indices)?, *numbers.iter().max()?);
        draft.sizes.iter().enumerate().find_map(|(id, (size, _))| match least {
            1.. if most <= *size => Some(format!("1..n{id}")),
            0 if most < *size => Some(format!("0..n{id}-1")),
            _ => None,
        })
    }

    /// Letters first, since they are the likeliest to be allowed; `-` last, where it is no range.
    fn character_set(&self) -> String {
        let mut characters: Vec<char> = self.characters.iter().copied().collect();
        let has_words = self
            .lines
            .iter()
            .flatten()
            .any(|token| !token.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-'));
        characters.sort_by_key(|character| (*character == '-', has_words && character.is_ascii_digit()));
        quoted(&characters.into_iter().collect::<String>())
    }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
