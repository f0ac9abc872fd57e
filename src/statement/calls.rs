//! The examples of a problem whose solution is a function: Programmers' table, and LeetCode's "Input:" and "Output:".

use regex::{Captures, Regex};
use serde_json::Value;

use super::sections::Block;
use super::{Sample, pattern};
use crate::model::{Call, text};

pub struct Examples {
    pub call: Call,
    /// The input of each has one JSON value on each line, and its answer is one.
    pub samples: Vec<Sample>,
    pub answers: Vec<Value>,
    pub warnings: Vec<String>,
}

/// The arguments and the answer, or the text that is no value.
type Example = Result<(Vec<Value>, Value), String>;

/// `None` for an ordinary problem.
pub fn examples(blocks: &[Block], source: &str) -> Option<Examples> {
    let plain = |block: &Block| match block {
        // Between quotes, `**` is part of a value and no emphasis.
        Block::Line(line) => {
            pattern!(r#"("[^"]*")|\*\*"#).replace_all(&line.replace('`', ""), "$1").into_owned()
        }
        Block::Verbatim(text) => text.replace("**Input:**", "Input:").replace("**Output:**", "Output:"),
    };
    let text = Vec::from_iter(blocks.iter().map(plain)).join("\n").replace('\u{200b}', "");
    let mut call = Call {
        is_in_place: pattern!(r"(?i)\bin[- ]place|not return anything").is_match(&text),
        has_rings: pattern!(r"(?i)\bcircular (?:singly |doubly )?linked list").is_match(&text),
        ..Call::default()
    };
    let (examples, lines) = match labelled(&text, &mut call) {
        Some(examples) => (examples, lines_of(pattern!(r"(?m)(?:^|[>*])Input\b"), source, 0)),
        None => {
            let examples = table(&text, &mut call)?;
            let start = pattern!(r"입출력 ?예|예제 입출력").find(source).map_or(0, |heading| heading.start());
            let rows = lines_of(pattern!(r"(?m)<tr\b|^\|? *[^-|\n<][^\n]*[|\t]"), source, start);
            (examples, rows.into_iter().skip(1).collect())
        }
    };
    let mut read = Examples { call, samples: Vec::new(), answers: Vec::new(), warnings: Vec::new() };
    for (place, example) in examples.into_iter().enumerate() {
        match example {
            Ok((arguments, answer)) => {
                let input = arguments.iter().map(|value| format!("{value}\n")).collect();
                read.samples.push(Sample { input, answer: format!("{answer}\n") });
                read.answers.push(answer);
            }
            Err(part) => read.warnings.push(format!(
                "example {}{} cannot be read at `{}`; correct it there, or add it with `judge add`",
                place + 1,
                lines.get(place).map(|line| format!(", on line {line},")).unwrap_or_default(),
                text::visible(text::clip(part.trim().lines().next().unwrap_or(""), 40))
            )),
        }
    }
    Some(read)
}

fn lines_of(mark: &Regex, source: &str, start: usize) -> Vec<usize> {
    let line = |offset: usize| memchr::memchr_iter(b'\n', &source.as_bytes()[..offset]).count() + 1;
    mark.find_iter(&source[start..]).take(100).map(|found| line(start + found.start())).collect()
}

/// The value that the text starts with, and what follows it.
fn value(text: &str) -> Result<(Value, String), String> {
    let read = |text: &str| {
        let mut values = serde_json::Deserializer::from_str(text).into_iter::<Value>();
        Some((values.next()?.ok()?, text[values.byte_offset()..].to_owned()))
    };
    let as_json = || {
        let lower = |found: &Captures<'_>| found[0].to_lowercase();
        pattern!(r"\b(?:True|False|TRUE|FALSE)\b")
            .replace_all(&text.replace(['\'', '“', '”', '‘', '’'], "\""), lower)
            .into_owned()
    };
    read(text).or_else(|| read(&as_json())).ok_or_else(|| text.to_owned())
}

fn labelled(text: &str, call: &mut Call) -> Option<Vec<Example>> {
    let bodies: Vec<&str> = pattern!(r"(?m)^ *Input *(?::|$)").split(text).skip(1).collect();
    let is_call = pattern!(r#"^\s*(?:\w+ *=|\[\s*"[A-Z])"#).is_match(bodies.first()?);
    // Older statements do not name a lone argument.
    let is_bare = pattern!(r#"^ *[-\["\d]"#).is_match(bodies[0])
        && pattern!(r"(?i)\breturn").is_match(text)
        && !pattern!(r"(?i)\bprint|standard (?:in|out)put|stdin").is_match(text);
    (is_call || is_bare).then(|| bodies.into_iter().map(|body| labelled_example(body, call)).collect())
}

fn labelled_example(body: &str, call: &mut Call) -> Example {
    let label = pattern!(r"(?m)^ *Output\b *:?").find(body).ok_or(body)?;
    let (mut rest, mut names, mut arguments) = (body[..label.start()].to_owned(), Vec::new(), Vec::new());
    while let Some(next) = pattern!(r"^[\s,]*(?:(\w+) *=\s*)?([^\s,](?s:.*))").captures(&rest) {
        names.extend(next.get(1).map(|name| name.as_str().to_owned()));
        let (argument, after) = value(&next[2])?;
        arguments.push(argument);
        rest = after;
    }
    let (mut answer, mut after) = value(&body[label.end()..])?;
    // `2, nums = [1,2,_]` is the part of an argument that is kept, after its length.
    if let Some(kept) = pattern!(r"^, *\w+ *= *\[([^\]_]*?)(?:,? *_)*\]").captures(&after) {
        (answer, call.returns_length) = (value(&format!("[{}]", &kept[1]))?.0, true);
        after.clear();
    }
    if !pattern!(r"^[ .]*(?:\n|$|//|Expla)").is_match(&after) {
        return Err(body[label.end()..].to_owned());
    }
    if let ([Value::Array(methods), Value::Array(_)], true) = (&arguments[..], names.is_empty()) {
        call.class = methods.first().and_then(Value::as_str).map(Into::into);
    }
    if call.names.is_empty() {
        call.names = names;
    }
    Ok((arguments, answer))
}

fn table(text: &str, call: &mut Call) -> Option<Vec<Example>> {
    let heading = pattern!(r"(?m)^[#\[ ]*(?:입출력 ?예[제시]?|예제 입출력)[\] ]*$").find(text)?;
    let lines = text[heading.end()..].lines().skip_while(|line| line.trim().is_empty());
    let mut rows = lines.map(cells).take_while(|cells| cells.len() > 1);
    let header = rows.next()?;
    call.names = header[..header.len() - 1].iter().map(|name| (*name).to_owned()).collect();
    let rows: Vec<Vec<&str>> = rows.collect();
    // Some tables have their strings without quotes. One that starts like a value is a broken value.
    let is_bare = |column: usize| {
        let mut cells = rows.iter().filter_map(|row| row.get(column));
        cells.clone().all(|cell| !cell.starts_with(['[', '"', '\'', '{']))
            && cells.any(|cell| cell_value(cell).is_err())
    };
    let is_sideways = !call.names.iter().all(|name| pattern!(r"^[A-Za-z_]").is_match(name));
    let bare: Vec<bool> = (0..header.len()).map(|column| is_bare(column) && !is_sideways).collect();
    let example = |row: &Vec<&str>| {
        if row.len() != header.len() {
            return Err(row.join(" | "));
        }
        let values = row
            .iter()
            .zip(&bare)
            .map(|(cell, is_bare)| if *is_bare { Ok((*cell).into()) } else { cell_value(cell) });
        let mut values = values.collect::<Result<Vec<Value>, _>>()?;
        let answer = values.pop().unwrap_or_default();
        Ok((values, answer))
    };
    Some(rows.iter().map(example).collect())
}

fn cell_value(cell: &str) -> Result<Value, String> {
    let is_grouped = pattern!(r"^-?\d{1,3}(?:,\d{3})+$").is_match(cell);
    match value(&if is_grouped { cell.replace(',', "") } else { cell.into() })? {
        (value, rest) if rest.trim().is_empty() => Ok(value),
        _ => Err(cell.into()),
    }
}

/// A page's table has bars between its cells, and a copy of one has tabs.
fn cells(row: &str) -> Vec<&str> {
    let (mut cells, mut start) = (Vec::new(), 0);
    for found in pattern!(r#""(?:[^"\\]|\\.)*"| \| |\t"#)
        .find_iter(row)
        .filter(|found| !found.as_str().starts_with('"'))
    {
        cells.push(row[std::mem::replace(&mut start, found.end())..found.start()].trim());
    }
    cells.push(row[start..].trim());
    cells
}

/// These sites write formulas and names as code. Only what is quoted, or is a sign alone, is a symbol of the input.
pub fn without_code(line: &str) -> String {
    let plain = |found: &Captures<'_>| match found[1]
        .contains(|next: char| next.is_alphanumeric() || "'\"".contains(next))
    {
        true => found[1].to_owned(),
        false => found[0].to_owned(),
    };
    pattern!("`([^`]*)`").replace_all(line, plain).replace("' '", "` `").replace("\" \"", "` `")
}
