//! Sorts a statement's blocks under its headings, and pairs up its samples.

use std::collections::VecDeque;

use super::{Sample, pattern};
use crate::diagnostic::{Diagnostic, Result};

pub enum Block {
    /// An empty one ends a paragraph.
    Line(String),
    /// A sample or a format block, as it is written.
    Verbatim(String),
}

impl Block {
    pub fn prose(blocks: &[Self]) -> String {
        let lines = blocks
            .iter()
            .filter_map(|block| if let Self::Line(line) = block { Some(line.as_str()) } else { None });
        lines.collect::<Vec<_>>().join("\n")
    }

    pub fn shown(blocks: &[Self]) -> String {
        let mut lines: Vec<&str> =
            blocks.iter().map(|(Self::Line(text) | Self::Verbatim(text))| text.trim_end()).collect();
        lines.dedup_by(|next, previous| next.is_empty() && previous.is_empty());
        pattern!(r"([\^_])\((\w+)\)").replace_all(lines.join("\n").trim(), "$1$2").into_owned()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Heading {
    Story,
    Input,
    Constraints,
    Output,
    /// After this, "Input" and "Output" head the parts of samples.
    Examples,
    SampleInput,
    SampleOutput,
    BothSamples,
    /// They go on with the story, until they turn to the samples.
    Notes,
    Other,
}

impl Heading {
    /// By its words alone, since a copy keeps nothing else of a heading.
    pub fn of(line: &str, is_in_examples: bool) -> Option<Self> {
        if line.len() > 80 {
            return None;
        }
        let line = line.to_lowercase();
        let words = pattern!(r"[ \t#*|:.\d\[\]]|copy|복사").replace_all(&line, "");
        Some(match &*words {
            "problem" | "problemstatement" | "statement" | "description" | "문제" | "문제설명" => {
                Self::Story
            }
            // Codeforces names the streams above its story, each under "input" or "output".
            "standardinput" | "standardoutput" | "stdin" | "stdout" if !is_in_examples => Self::Story,
            "input" | "입력" if is_in_examples => Self::SampleInput,
            "output" | "출력" if is_in_examples => Self::SampleOutput,
            "input" | "inputformat" | "inputspecification" | "입력" | "입력형식" => Self::Input,
            "output" | "outputformat" | "outputspecification" | "출력" | "출력형식" => Self::Output,
            "constraints" | "constraint" | "limits" | "제한" | "제한사항" | "제한조건" | "제약조건" => {
                Self::Constraints
            }
            "example" | "examples" | "sample" | "samples" | "sampletests" | "예제" | "예시" | "입출력예"
            | "입출력예제" | "예제입출력" => Self::Examples,
            "sampleinput" | "exampleinput" | "inputexample" | "예제입력" | "입력예" | "입력예시" => {
                Self::SampleInput
            }
            "sampleoutput" | "exampleoutput" | "outputexample" | "예제출력" | "출력예" | "출력예시" => {
                Self::SampleOutput
            }
            "sampleinputsampleoutput" => Self::BothSamples,
            "note" | "notes" | "노트" => Self::Notes,
            "hint" | "explanation" | "scoring" | "subtasks" | "partialscore" | "interaction" | "solution"
            | "solutions" | "입출력예설명" | "editorial" | "approach" | "힌트" | "출처" | "서브태스크"
            | "알고리즘분류" | "풀이" => Self::Other,
            _ => return None,
        })
    }
}

pub fn is_heading(line: &str) -> bool {
    Heading::of(line, false).is_some()
}

/// The lines under each heading.
#[derive(Default)]
pub struct Sections {
    pub story: Vec<String>,
    pub input: Vec<String>,
    pub constraints: Vec<String>,
    pub output: Vec<String>,
    pub samples: Vec<Sample>,
    pub warnings: Vec<String>,
}

impl Sections {
    pub fn of(blocks: &[Block]) -> Result<Self> {
        let (mut sections, mut section, mut is_in_examples) = (Self::default(), Heading::Story, false);
        // The parts of samples that headings have announced, and those that have come.
        let (mut announced, mut inputs, mut answers, mut count) =
            (VecDeque::new(), Vec::new(), Vec::new(), 0);
        for block in blocks {
            let text = match block {
                Block::Line(line) => match Heading::of(line, is_in_examples) {
                    Some(Heading::Input) if !sections.input.is_empty() && !sections.output.is_empty() => {
                        return Err(Diagnostic::new(
                            "this has two sections of input, as if it held several statements",
                        )
                        .help("keep one statement, in one language, in a folder with its solution"));
                    }
                    Some(heading) => {
                        is_in_examples |= heading == Heading::Examples;
                        announced = VecDeque::from(match heading {
                            Heading::BothSamples => vec![Heading::SampleInput, Heading::SampleOutput],
                            Heading::SampleInput | Heading::SampleOutput => vec![heading],
                            _ => Vec::new(),
                        });
                        count += usize::from(announced.contains(&Heading::SampleInput));
                        section = heading;
                        continue;
                    }
                    None => line,
                },
                Block::Verbatim(text) => {
                    match announced.pop_front() {
                        Some(Heading::SampleInput) => inputs.push(with_last_line_ended(text)),
                        // A second output for one input shows another right answer.
                        Some(_) if answers.len() < inputs.len() => answers.push(with_last_line_ended(text)),
                        _ => {}
                    }
                    text
                }
            };
            // The story had an example of its own, and "Input" was the section after all.
            if (section, is_in_examples) == (Heading::SampleInput, true)
                && matches!(block, Block::Line(line) if !line.trim().is_empty())
                && sections.input.is_empty()
                && inputs.is_empty()
            {
                (section, is_in_examples, count) = (Heading::Input, false, 0);
                announced.clear();
            }
            if section == Heading::Notes
                && pattern!(r"(?i)(?:first|second|the|this) (?:example|sample|test)|예제").is_match(text)
            {
                section = Heading::Other;
            }
            let lines = match section {
                Heading::Story | Heading::Notes => &mut sections.story,
                Heading::Input => &mut sections.input,
                Heading::Constraints => &mut sections.constraints,
                Heading::Output => &mut sections.output,
                _ => continue,
            };
            // Each line of a format block stands alone.
            match block {
                Block::Line(_) if lines.is_empty() && text.trim().is_empty() => {}
                Block::Line(_) => lines.push(text.clone()),
                Block::Verbatim(_) => {
                    lines.extend(text.lines().flat_map(|line| ["", line, ""]).map(String::from))
                }
            }
        }
        // With a part missing, an input could get another's answer.
        if inputs.len() == answers.len() {
            sections.samples =
                inputs.into_iter().zip(answers).map(|(input, answer)| Sample { input, answer }).collect();
        }
        if sections.samples.len() < count {
            let read = sections.samples.len();
            sections.warnings.push(format!(
                "only {read} of its {count} samples could be read; add the rest with `judge add`"
            ));
        }
        Ok(sections)
    }
}

/// A page does not show blank lines at the end of a sample, so they are no part of it.
fn with_last_line_ended(text: &str) -> String {
    text.lines().flat_map(|line| [line, "\n"]).collect::<String>().trim_end().to_owned() + "\n"
}
