//! A problem's statement, from any form that people keep one in: its samples, its limits, and its sentences.
//!
//! `markup` and `copied` make plain blocks of a document, `sections` sorts those under the headings, and `notation`
//! writes every site's formulas alike. `terms` reads how a solution is judged. What the sentences say of the input
//! is for `infer` to read.

mod calls;
mod copied;
mod find;
mod markup;
mod notation;
mod pattern;
mod sections;
mod terms;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

pub use find::{in_folder, of_problem, places_in, why_unread};
pub use notation::plain;
pub use pattern::compiled;
pub(crate) use pattern::pattern;
use sections::{Block, Sections};
pub use terms::Terms;

use crate::diagnostic::{Diagnostic, Result, absolute, file_name, lower_extension, shown};
use crate::files::{decode, read_limited};
use crate::model::{Call, Data, Encoding, MIB, Test, show_bytes, text};

/// A saved page is mostly scripts and drawn formulas.
const MAX_FILE_BYTES: u64 = 8 * MIB;
/// Of the text outside the samples. The longest real statements have a tenth of this.
const MAX_TEXT_BYTES: usize = 200_000;
const NO_STATEMENT: &str = "it has no samples, and no sections of input and output, so it is no statement";
const PDF_ADVICE: &str = "copy its text into statement.txt, or paste that with `--statement -`";

#[derive(Debug, Default)]
pub struct Statement {
    /// `None` for a paste.
    pub path: Option<PathBuf>,
    /// The user gave it with `--statement`.
    pub is_named: bool,
    /// Only where BaekjoonHub saved it.
    pub title: Option<String>,
    pub number: Option<String>,
    /// All of it as plain text, to be shown.
    pub text: String,
    /// The sentences of each section, in one notation. Each line of a format block counts as one.
    pub story: Vec<String>,
    pub input: Vec<String>,
    pub constraints: Vec<String>,
    pub output: Vec<String>,
    pub samples: Vec<Sample>,
    /// `Some` where the samples are calls of a function.
    pub call: Option<Call>,
    pub terms: Terms,
    pub powers: Powers,
    pub warnings: Vec<String>,
}

impl PartialEq for Statement {
    fn eq(&self, other: &Self) -> bool {
        (&self.path, &self.text) == (&other.path, &other.text)
    }
}

#[derive(Debug, PartialEq)]
pub struct Sample {
    pub input: String,
    pub answer: String,
}

/// What `105` is, since copying from a browser turns 10^5 into that.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Powers {
    #[default]
    Kept,
    /// The text has no power at all, so it may have lost them.
    MayBeFlat,
    /// It has something like `2⋅105`, or `a1,a2,…,an`.
    Flat,
}

impl Statement {
    /// `None` for a document that is no statement.
    pub fn read(path: &Path, encoding: Option<Encoding>) -> Result<Option<Self>> {
        let statement = Self::parse(&read_limited(path, MAX_FILE_BYTES)?, &lower_extension(path), encoding);
        Ok(statement
            .map_err(|error| error.file(path))?
            .map(|read| Self { path: Some(path.to_owned()), ..read }))
    }

    pub fn parse(bytes: &[u8], extension: &str, encoding: Option<Encoding>) -> Result<Option<Self>> {
        if bytes.starts_with(b"%PDF") {
            return Err(Diagnostic::new("a PDF is not read").help(PDF_ADVICE));
        }
        check_size(bytes.len(), MAX_FILE_BYTES as usize, "the statement")?;
        let source = text::composed(&decode(bytes, encoding).text).replace("\r\n", "\n").replace('\r', "\n");
        let source = copied::with_whole_formulas(&source);
        // What comes before BaekjoonHub's first heading is about the submission, and its tags give the solution away.
        let saved = pattern!(r"^\s*# \[[^\]\n]*\](.*)-\s*(\d+)(?s:.*?)(### 문제 설명)").captures(&source);
        let start = saved.as_ref().and_then(|saved| saved.get(3)).map_or(0, |heading| heading.start());
        let marked = markup::blocks(&source[start..], extension);
        let is_copied = marked.is_none();
        let blocks = marked.unwrap_or_else(|| copied::blocks(&source));
        let prose = Block::prose(&blocks);
        check_size(prose.len(), MAX_TEXT_BYTES, "the statement's text")?;
        let mut sections = Sections::of(&blocks)?;
        // Samples are often typed under a heading with no fence, and Markdown would then change their signs.
        if sections.samples.is_empty() && !is_copied && extension == "md" {
            sections.samples = Sections::of(&copied::blocks(&source))?.samples;
        }
        let examples = calls::examples(&blocks, &source);
        if examples.is_some() {
            let lines =
                [&mut sections.story, &mut sections.input, &mut sections.constraints, &mut sections.output];
            lines.into_iter().flatten().for_each(|line| *line = calls::without_code(line));
        } else if saved.is_none()
            && sections.samples.is_empty()
            && (sections.input.is_empty() || sections.output.is_empty())
        {
            return Ok(None);
        }
        let [story, input, constraints, output] =
            [&sections.story, &sections.input, &sections.constraints, &sections.output]
                .map(|lines| notation::sentences(lines));
        let (mut terms, mut call) = (Terms::read(&prose, &[&story[..], &input].concat(), &output), None);
        // Kattis's TeX and page; and the set phrases of AtCoder, Codeforces and CSES.
        terms.site_ignores_case = pattern!(r"\\problemname|CPU Time limit").is_match(&source);
        terms.ignores_spacing = terms.site_ignores_case
            || pattern!("is given from Standard Input|time limit per test|CSES Problem Set")
                .is_match(&source);
        if let Some(examples) = examples {
            terms = Terms {
                limits: terms.limits,
                ..Terms::of_function(&Block::shown(&blocks), &examples.answers)
            };
            (call, sections.samples, sections.warnings) =
                (Some(examples.call), examples.samples, examples.warnings);
        }
        let part = |number: usize| saved.as_ref().map(|saved| saved[number].trim().to_owned());
        Ok(Some(Self {
            path: None,
            is_named: false,
            title: part(1),
            number: part(2),
            text: Block::shown(&blocks),
            powers: if is_copied {
                copied::powers(&[&sections.input[..], &sections.constraints].concat().join("\n"))
            } else {
                Powers::Kept
            },
            samples: if terms.is_interactive { Vec::new() } else { sections.samples },
            call,
            warnings: sections.warnings,
            story,
            input,
            constraints,
            output,
            terms,
        }))
    }

    pub fn name(&self) -> String {
        self.path.as_deref().map_or_else(|| "the pasted statement".into(), shown)
    }

    pub fn file_name(&self) -> String {
        self.path.as_deref().map_or_else(|| self.name(), file_name)
    }

    /// One that the user names, where `None` is a paste that `paste` reads.
    pub fn named(path: Option<&Path>, paste: impl FnOnce() -> Result<Vec<u8>>) -> Result<Self> {
        let read = match path {
            Some(path) => Self::read(&absolute(path), None)?,
            None => Self::parse(&paste()?, "", None)?,
        };
        let error = Diagnostic::new(NO_STATEMENT);
        let error = error.named(path.map_or_else(|| "the paste".into(), shown));
        let read =
            read.ok_or_else(|| error.help("copy the whole of the problem's page, with its headings"))?;
        Ok(Self { is_named: true, ..read })
    }

    /// The flag that gives it to another command, with a space before it.
    pub fn flag(&self) -> String {
        let word = self.path.as_deref().map_or_else(|| "-".into(), |path| text::shell_word(&shown(path)));
        if self.is_named { format!(" --statement {word}") } else { String::new() }
    }

    pub fn tests(&self) -> impl Iterator<Item = Test> {
        let data = |text: &String| Data::from(text.clone().into_bytes());
        self.samples.iter().zip(1..).map(move |(sample, number)| {
            Test::new(format!("sample-{number}"), data(&sample.input), Some(data(&sample.answer)))
        })
    }
}

fn check_size(size: usize, limit: usize, what: &str) -> Result<()> {
    let (shown_size, shown_limit) = (show_bytes(size as u64), show_bytes(limit as u64));
    if size > limit {
        return Err(Diagnostic::new(format!("{what} is {shown_size}, and the limit is {shown_limit}")));
    }
    Ok(())
}
