//! A sentence with one character in place of each formula, so that patterns need speak only of its words.

use std::collections::BTreeSet;

use regex::Captures;

use super::formula::{Chain, Parser, Term};
use crate::statement::{Statement, pattern};

/// Longer than this, a sentence is not read. That also keeps each kind of mark within its range.
const MAX_BYTES: usize = 1000;
/// Marks are private-use characters, with a range for each kind.
const FIRST_MARK: u32 = 0xE000;
const MARKS_OF_KIND: u32 = 0x400;
const NUMBER_WORDS: [&str; 9] = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

/// As `pattern!`, where `¤` matches a name, `§` a name or any other term, `¶` a quoted text, and `‡` a comparison.
macro_rules! wording {
    ($($part:expr),+ $(,)?) => {
        $crate::statement::pattern!($crate::infer::statement::sentence::with_marks(&[$($part),+].concat()))
    };
}

pub(super) use wording;

pub fn with_marks(pattern: &str) -> String {
    let ranges = [('¤', "E000", "E3FF"), ('§', "E000", "E7FF"), ('¶', "E800", "EBFF"), ('‡', "EC00", "EFFF")];
    ranges.into_iter().fold(pattern.into(), |pattern, (mark, first, last)| {
        pattern.replace(mark, &format!(r"[\x{{{first}}}-\x{{{last}}}]"))
    })
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Section {
    Input,
    Constraints,
    Output,
    Story,
}

pub enum Formula {
    Term(Term),
    Chain(Chain),
}

pub struct Sentence<'a> {
    pub text: &'a str,
    pub section: Section,
    /// In lower case, with the marks.
    pub words: String,
    formulas: Vec<Formula>,
}

/// The story comes last, since it only fills the gaps that the other sections leave.
pub fn sentences(statement: &Statement) -> Vec<Sentence<'_>> {
    let Statement { input, constraints, output, story, .. } = statement;
    let compared =
        pattern!(r"[≤<≥>≠×] ?([A-Za-z]{2,})\b|\b([A-Za-z]{2,}) ?[≤<≥>≠×]|\b([A-Z]{2})(?: ?[-+/]|\))");
    let found = input.iter().chain(constraints).flat_map(|text| compared.captures_iter(text));
    let names: BTreeSet<String> =
        found.filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str().to_owned())).collect();
    let sections = [
        (input, Section::Input),
        (constraints, Section::Constraints),
        (output, Section::Output),
        (story, Section::Story),
    ];
    let texts =
        sections.into_iter().flat_map(|(texts, section)| texts.iter().map(move |text| (text, section)));
    // Some copies have the section of input within the story too.
    let own = texts.filter(|(text, section)| {
        *section != Section::Story || !(input.contains(text) || output.contains(text))
    });
    own.map(|(text, section)| Sentence::read_as(text, text, section, &names)).collect()
}

impl<'a> Sentence<'a> {
    /// `source` is the text, or the same in other words.
    pub fn read_as(text: &'a str, source: &str, section: Section, names: &BTreeSet<String>) -> Self {
        let mut sentence = Self { text, section, words: String::new(), formulas: Vec::new() };
        let source = without_articles(&reworded(source));
        let mut parser = Parser::new(&source, names);
        while let Some(next) = parser.rest.chars().next() {
            let may_start = text.len() <= MAX_BYTES && next != ' ' && !sentence.words.ends_with(['\'', '’']);
            // The dash of `A-size` or of a remark is no minus.
            let is_dash = next == '-'
                && (!sentence.words.ends_with([' ', '(']) && !sentence.words.is_empty()
                    || parser.rest.starts_with("- ")
                        && !sentence.words.trim_end().ends_with(['(', ',', ';'])
                        && !sentence.words.is_empty());
            let formula = (may_start && !is_dash)
                .then(|| parser.chain().map(Formula::Chain).or_else(|| parser.term().map(Formula::Term)));
            if let Some(formula) = formula.flatten() {
                sentence.push(formula);
                continue;
            }
            let length = pattern!(r"^(?:[A-Za-z]+|\d+\.\d+)")
                .find(parser.rest)
                .map_or(next.len_utf8(), |word| word.len());
            let (word, rest) = parser.rest.split_at(length);
            parser.rest = rest;
            match NUMBER_WORDS.iter().position(|number| word.eq_ignore_ascii_case(number)) {
                Some(place) => sentence.push(Formula::Term(Term::Number(place as i128 + 2))),
                None if (FIRST_MARK..FIRST_MARK + 4 * MARKS_OF_KIND).contains(&next.into()) => {
                    sentence.words.push('?')
                }
                None => sentence.words += &word.to_lowercase(),
            }
        }
        sentence
    }

    /// It starts with the form of a line, as "`1 x`: add x" does.
    pub fn is_form(&self) -> bool {
        pattern!(r"^`?\d(?: \w+)*`? ?:|^`\S+ [^`]+`").is_match(self.text)
    }

    fn push(&mut self, formula: Formula) {
        let kind = match formula {
            Formula::Term(Term::Dots) => return self.words.push('…'),
            Formula::Term(Term::Name(_)) => 0,
            Formula::Term(Term::Quoted(_)) => 2,
            Formula::Term(_) => 1,
            Formula::Chain(_) => 3,
        };
        self.words.extend(char::from_u32(FIRST_MARK + kind * MARKS_OF_KIND + self.formulas.len() as u32));
        self.formulas.push(formula);
    }

    /// The formulas that are marked in a part of `words`, each with its place in that part.
    pub fn formulas_in<'s>(&'s self, words: &'s str) -> impl Iterator<Item = (usize, &'s Formula)> {
        let number =
            |mark: char| u32::from(mark).checked_sub(FIRST_MARK).filter(|offset| *offset < 4 * MARKS_OF_KIND);
        words.char_indices().filter_map(move |(at, mark)| {
            Some((at, self.formulas.get((number(mark)? % MARKS_OF_KIND) as usize)?))
        })
    }

    pub fn terms_in(&self, words: &str) -> Vec<Term> {
        let term = |(_, formula): (_, &Formula)| {
            if let Formula::Term(term) = formula { Some(term.clone()) } else { None }
        };
        self.formulas_in(words).filter_map(term).collect()
    }
}

/// Says in one way what statements say in several.
fn reworded(text: &str) -> String {
    let rewrites = [
        (pattern!(r"\bi\.e\.|\be\.g\."), "that is"),
        (pattern!(r"`?\b(a-z|A-Z|0-9)\b`?"), "`$1`"),
        (
            pattern!(
                r"(\S+) is (-?\d+) or (?:an integer )?between (\S+) and ([^ ,.]+)(?:,? \(?inclusive\)?)?"
            ),
            "$1 = $2 or $3 ≤ $1 ≤ $4",
        ),
        (
            pattern!(r"(\w+) and (\w+) are (?:guaranteed to be )?(?:coprime|relatively prime)"),
            "gcd($1, $2) = 1",
        ),
        (pattern!(r"^(\w+) ?= ?(-?\d+(?:, ?-?\d+)+)\b"), "$1 ∈ {$2}"),
        (pattern!(r"(\w+) ?= ?(-?\d+) (?:또는|or) (-?\d+)([,;).]|$)"), "$1 ∈ {$2, $3}$4"),
        (pattern!(r"\(?(?:\{\})?the length of (\w+)\)? ≤"), "|$1| ≤"),
        (pattern!(r"(\w+) ?의 길이 ?([≤<])"), "|$1| $2"),
        (pattern!(r"[Tt]he length of (\w+) is at most (?:that|the length) of (\w+)"), "|$1| ≤ |$2|"),
        (pattern!(r"[Tt]he ([ij])-th character of (\w)_(\w) is (`.`)(\.?)$"), "${2}_{$3,$1} = $4$5"),
        (pattern!(r"^(\w) (?:starts|begins) with (`.`)\.?$"), "${1}_1 = $2"),
        (pattern!(r"^(\w) does not (?:start|begin) with (`.`)\.?$"), "${1}_1 ≠ $2"),
        (pattern!(r"^(\w) ends with (`.`)\.?$"), "${1}_{|$1|} = $2"),
        (pattern!(r"^(\w) does not end with (`.`)\.?$"), "${1}_{|$1|} ≠ $2"),
        (pattern!(r"^(?:Not|It is not the case that) all (?:of )?(.*) are "), "$1 are not all "),
        // "The sum of n × m", where a phrase would be about each name.
        (
            pattern!(
                r"sum of (\w ?× ?\w) (?:over|across|in|for) all (?:the )?test ?cases (?:does not exceed|doesn't exceed|is at most) "
            ),
            "Σ $1 ≤ ",
        ),
        (pattern!(r"(\w ?× ?\w) ?의 합은 ([\d^{}]+) ?(?:이하|[을를] 넘지 않)[가-힣]*"), "Σ $1 ≤ $2"),
        (pattern!(r"((?:^| )(?:두|세|네|다섯)) (정수|자연수)(.*주어)"), "$1 개의 $2$3"),
        (pattern!("(is )not zero|0이 아닌"), "${1}non-zero"),
        (pattern!(r"\balways (odd|even|prime|distinct)"), "$1"),
        // They are one field, where "coordinates" alone are a pair.
        (pattern!(r"\b([xyzXYZ])[- ]?(?:coordinates|좌표)([^,]*(?:distinct|different|다[르른]))"), "$1$2"),
        // A formula is often set off from its particle.
        (pattern!(r"([A-Za-z\d)}]) ([와과의은는가을를]|이[며고다]?)([ ,.]|$)"), "$1$2$3"),
    ];
    let text = rewrites.into_iter().fold(text.to_owned(), |text, (pattern, replacement)| {
        pattern.replace_all(&text, replacement).into_owned()
    });
    let counted = pattern!(r"(^| )(두|세|네|다섯|여섯|일곱|여덟|아홉) ?(개[의가씩]|자리)").replace_all(
        &text,
        |found: &Captures<'_>| {
            let place = "두 세 네 다섯 여섯 일곱 여덟 아홉".split(' ').position(|word| word == &found[2]);
            format!("{}{}{}", &found[1], place.unwrap_or(0) + 2, &found[3])
        },
    );
    match pattern!(r"≤ ?k ?< ?l ?≤").is_match(&counted) {
        true => counted.replace("_l", "_j").replace("< l", "< j").replace("<l", "<j"),
        false => counted.into_owned(),
    }
}

/// The article could be taken for a name.
fn without_articles(text: &str) -> String {
    let follows_name = pattern!(
        "^(?:and|or|is|are|to|of|in|if|has|will|must|does|with|such|for|consist.*|contains?|denot.*|means|satisf.*)$"
    );
    let article = pattern!(r"(^|[a-z,.;:—)] |\()[Aa] ([a-z]{2,}|\w+-[a-z]|[A-Z][A-Za-z]+ [a-z])");
    let without = |found: &Captures<'_>| {
        if follows_name.is_match(&found[2]) { found[0].to_owned() } else { found[1].to_owned() + &found[2] }
    };
    article.replace_all(text, without).into_owned()
}

/// The length of a mark, in bytes.
pub const MARK: usize = 3;
