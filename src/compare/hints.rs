//! Finds out whether a wrong output is nearly right, and in what way.

use std::io::{self, Read};

use super::compare;
use crate::files::Reader;
use crate::model::{Cause, Comparison, Layout, Leniency, Note};

/// Larger outputs are not searched for debug text.
const MAX_SEARCHED: u64 = 1 << 20;

pub fn near_miss(
    answer: &mut dyn Reader,
    output: &mut dyn Reader,
    rules: &Comparison,
) -> io::Result<Option<Note>> {
    let mut passes = |rules: Comparison| compare(answer, output, &rules).map(|mismatch| mismatch.is_none());
    let loose = Comparison { layout: Layout::Tokens, raw: false, ..*rules };
    if passes(loose)? {
        return Ok(Some(lenient(Cause::Spacing, "only the spacing differs", "--ignore-spacing")));
    }
    let within = |tolerance| Leniency { tolerance: Some(tolerance), ..Leniency::default() };
    let mut kinds = vec![
        (
            Leniency { ignore_case: true, ..Leniency::default() },
            "only the letter case differs".to_owned(),
            "--ignore-case".to_owned(),
        ),
        (
            within(0.0),
            "the numbers are right, but are written with another precision or format".into(),
            "--tolerance 0".into(),
        ),
    ];
    kinds.extend([9, 6, 4, 2].map(|digits| {
        (
            within(10_f64.powi(-digits)),
            format!("only the float precision differs, by at most 1e-{digits}"),
            format!("--tolerance 1e-{digits}"),
        )
    }));
    for (leniency, finding, flag) in kinds {
        // A relative error would call any large integer that is a little off a matter of precision.
        let with = |rules: &Comparison| Comparison {
            relative_tolerance: rules.relative_tolerance,
            rounds_to_binary: false,
            ..rules.with(leniency)
        };
        if passes(with(&loose))? {
            let spacing = if passes(with(rules))? { "" } else { " --ignore-spacing" };
            let is_whole = |text: Option<String>| text.is_some_and(|text| !text.contains(['.', 'e', 'E']));
            if leniency.tolerance.is_some() && is_whole(small_text(answer)?) && is_whole(small_text(output)?)
            {
                let text = "the numbers are right, but a leading zero or a sign is not as in the answer";
                return Ok(Some(Note::new(Cause::Precision, text)));
            }
            let cause = if leniency.ignore_case { Cause::LetterCase } else { Cause::Precision };
            return Ok(Some(lenient(cause, &finding, &(flag + spacing))));
        }
    }
    let (Some(wanted), Some(got)) = (small_text(answer)?, small_text(output)?) else { return Ok(None) };
    Ok(if compare(answer, output, &Comparison { any_order: true, ..*rules })?.is_none() {
        Some(lenient(Cause::Order, "only the order differs", "--any-order"))
    } else if rules.by_value {
        None
    } else if got.trim().is_empty() {
        Some(Note::new(Cause::NoOutput, "the program printed nothing"))
    } else if wanted.trim().is_empty() {
        Some(Note::new(Cause::EmptyAnswer, "the answer is empty; was it ever filled in?"))
    } else if holds_among_other_text(&wanted, &got) {
        let text = "the output holds the right answer among extra text: remove debug output and prompts, or print them to stderr";
        Some(Note::new(Cause::ExtraOutput, text))
    } else {
        None
    })
}

fn lenient(cause: Cause, finding: &str, flag: &str) -> Note {
    Note::new(cause, format!("{finding}; if the statement allows that, give `{flag}`"))
}

fn small_text(reader: &mut dyn Reader) -> io::Result<Option<String>> {
    reader.rewind()?;
    let mut bytes = Vec::new();
    let is_whole = (reader.take(MAX_SEARCHED).read_to_end(&mut bytes)? as u64) < MAX_SEARCHED;
    Ok(is_whole.then(|| String::from_utf8_lossy(&bytes).into_owned()))
}

/// The answer's lines all appear in order, whole or after a label such as `answer: `.
fn holds_among_other_text(wanted: &str, got: &str) -> bool {
    let mut lines = got.lines().map(str::trim);
    let is_label = |label: &str| {
        label.is_empty() || (label.contains(char::is_alphabetic) && label.ends_with([' ', ':', '=', '>']))
    };
    let mut wanted = wanted.lines().map(str::trim).filter(|line| !line.is_empty()).peekable();
    wanted.peek().is_some()
        && wanted.all(|wanted| lines.any(|line| line.strip_suffix(wanted).is_some_and(is_label)))
}
