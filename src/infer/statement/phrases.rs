//! The set phrases of statements, in English and Korean.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::formula::Term;
use super::sentence::{Sentence, with_marks, wording};
use crate::inputs::Operator;
use crate::statement::compiled;

#[derive(Clone, Debug, PartialEq)]
pub enum Property {
    AtLeast(Term, Measure),
    AtMost(Term, Measure),
    /// It is a string, even where it looks like a number.
    Text,
    /// As between the quotes of a spec's `of`.
    Letters(&'static str),
    OneOf(Vec<Term>),
    /// A part of an alphabet.
    LettersBetween(char, char),
    /// How often each of these symbols comes.
    Occurs(Vec<String>, Quantity),
    /// Some value is none of these; or if there are none, is not the same as the rest.
    NotOnly(Vec<String>),
    /// How many lines have the form that the sentence is about.
    Lines(Quantity),
    Length(Term),
    SameLength,
    Decimals(Term),
    /// The divisor, and what is left.
    Remainder(Term, i128),
    NonZero,
    Prime,
    Distinct,
    Sorted {
        is_strict: bool,
    },
    Permutation,
    Symmetric,
    Diagonal(Term),
    /// `tree`, `no loops`, `reachable`, or a word of a spec's `graph`.
    Graph(&'static str),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Quantity {
    pub low: Option<Term>,
    pub high: Option<Term>,
}

pub const QUANTITY: &str = "(?:(?:at least|at most|no more than|exactly|only) (?:one|§)|(?:one|§) or more)";

impl Quantity {
    pub const NONE: Self = Self { low: None, high: Some(Term::Number(0)) };

    /// The one in these words, or else "some".
    pub fn of(sentence: &Sentence<'_>, words: &str) -> Self {
        let number = wording!("(?:least|most|than|exactly|only) (§)|(§) or more").find(words);
        let number = number.and_then(|found| sentence.terms_in(found.as_str()).pop());
        let number = Some(number.unwrap_or(Term::Number(1 + i128::from(words.contains("twice")))));
        match wording!("exactly|only|정확히|만 |(at most|no more than)").captures(words) {
            Some(found) => Self { low: number.clone().filter(|_| found.get(1).is_none()), high: number },
            None => Self { low: number, high: None },
        }
    }
}

/// What a bound is on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    Value,
    Length,
    Magnitude,
    Sum,
    /// How many there are, as in "동전은 100개 이하".
    Count,
    Answer,
}

impl Property {
    /// By the words before and after the phrase.
    pub fn measure_by(&mut self, before: &str, after: &str) {
        let (Self::AtLeast(_, measure @ Measure::Value) | Self::AtMost(_, measure @ Measure::Value)) = self
        else {
            return;
        };
        *measure = if wording!(r"\b(?:answer|result)|답[은이]|결과[는가]|(?:방법|경우)의 수").is_match(before)
        {
            Measure::Answer
        } else if wording!(r"\b(?:sum|total)\b|합[은이]").is_match(before) {
            Measure::Sum
        } else if wording!("absolute|절[댓대]값").is_match(before)
            || wording!("^ (?:in|by) (?:the |their )?absolute").is_match(after)
        {
            Measure::Magnitude
        } else if wording!(r"lengths?\b|number of (?:characters|letters)|길이").is_match(before)
            || wording!(r"^ (?:[a-z-]+ ){0,3}?(?:characters|letters|digits|long|length)").is_match(after)
        {
            Measure::Length
        } else {
            Measure::Value
        };
    }

    pub fn is_of_sum(&self) -> bool {
        matches!(self, Self::AtMost(_, Measure::Sum))
    }
}

type Meaning = fn(Vec<Term>) -> Vec<Property>;

pub struct Phrase {
    /// The group `it`, if there is one, is the phrase, and the rest is what must be round it.
    pattern: Regex,
    meaning: Meaning,
}

impl Phrase {
    pub fn find(&self, sentence: &Sentence<'_>, words: &str) -> Option<(Range<usize>, Vec<Property>)> {
        let found = self.pattern.captures(words)?;
        let phrase = found.name("it").or(found.get(0))?;
        let mut properties = (self.meaning)(sentence.terms_in(phrase.as_str()));
        if let [Property::Occurs(_, quantity) | Property::Lines(quantity)] = &mut properties[..] {
            *quantity = Quantity::of(sentence, phrase.as_str());
        }
        let unit = [
            (wording!("§ ?(?:글자|자리|자[ 를이])"), Measure::Length),
            (wording!("§ ?[개명]"), Measure::Count),
        ];
        if let Some((_, unit)) = unit.into_iter().find(|(pattern, _)| pattern.is_match(phrase.as_str())) {
            for property in &mut properties {
                if let Property::AtLeast(_, measure) | Property::AtMost(_, measure) = property {
                    *measure = unit;
                }
            }
        }
        // What was struck out is a space for each byte, so a match may take only a part of a character.
        let is_boundary = |at: &usize| sentence.words.is_char_boundary(*at);
        let span =
            (0..=phrase.start()).rfind(is_boundary)?..(phrase.end()..=words.len()).find(is_boundary)?;
        Some((span, properties))
    }
}

fn at_least(bound: &Term, gap: i128) -> Property {
    Property::AtLeast(Term::binary(Operator::Add, bound.clone(), Term::Number(gap)), Measure::Value)
}

fn at_most(bound: &Term, gap: i128) -> Property {
    Property::AtMost(Term::binary(Operator::Subtract, bound.clone(), Term::Number(gap)), Measure::Value)
}

fn range(terms: Vec<Term>) -> Vec<Property> {
    match &terms[..] {
        [Term::Tuple(ends)] => range(ends.clone()),
        [low, high] => vec![at_least(low, 0), at_most(high, 0)],
        _ => vec![Property::OneOf(Vec::new())],
    }
}

fn length(terms: Vec<Term>) -> Vec<Property> {
    vec![Property::Length(terms[0].clone())]
}

fn fits(bits: i128) -> Vec<Property> {
    vec![Property::AtMost(Term::Number((1 << (bits.clamp(8, 64) - 1)) - 1), Measure::Value)]
}

fn quoted(terms: Vec<Term>) -> Vec<String> {
    terms
        .into_iter()
        .filter_map(|term| if let Term::Quoted(text) = term { Some(text) } else { None })
        .collect()
}

fn letter_range(terms: Vec<Term>) -> Vec<Property> {
    let mut ends = quoted(terms).into_iter().filter_map(|end| end.parse().ok());
    vec![
        ends.next()
            .zip(ends.next())
            .map_or(Property::OneOf(Vec::new()), |(first, last)| Property::LettersBetween(first, last)),
    ]
}

fn digits(terms: Vec<Term>) -> Vec<Property> {
    match terms[0] {
        Term::Number(count @ 2..=18) => {
            range([10_i128.pow(count as u32 - 1), 10_i128.pow(count as u32) - 1].map(Term::Number).into())
        }
        _ => vec![Property::OneOf(Vec::new())],
    }
}

fn not_only(terms: Vec<Term>) -> Vec<Property> {
    vec![Property::NotOnly(terms.iter().filter_map(Term::written).collect())]
}

/// The quantity is read from the phrase afterwards.
fn occurs(terms: Vec<Term>) -> Vec<Property> {
    vec![Property::Occurs(quoted(terms), Quantity::NONE)]
}

/// After an English bound. With any other word it counts something, as in "at most 5 red cells".
const END: &str = r"(?:$| *[,.;:()]|  | (?:and|inclusive|consisting|containing|in|by|over|across|each|where|that|which|for|(?:[a-z-]+ ){0,3}?(?:characters?|letters?|digits?))\b)";
const SYMBOLS: &str = "¶(?:(?:,| and|, and|[와과]) ¶)*";
/// Between a Korean number and its bound.
const UNIT: &str = " ?(?:[가-힣]{1,4}?|c?m|kg)? ?";

/// The first that matches a part of a sentence has it, so the narrower ones come first.
#[rustfmt::skip]
const TABLE: &[(&str, Meaning)] = &[
    // These allow something, or say how the input is written. Neither rules an input out.
    (r"\b(?:may|might|can|could)(?: also)? (?:not fit|exceed|coincide|connect|repeat|intersect|overlap|(?:contain|have) (?:multi|self|loops|equal|the same|leading|more|several|dup)|be (?:very|large|equal|the same|multi|several|more|negative|empty|no ))[^.]*", |_| vec![]),
    (r"(?:need not|not have to|not guaranteed)[^.,;(]*|[가-힣 ]*것은 아니[가-힣]*", |_| vec![]),
    (r"(?:satisf(?:ies|y|ying)|such that)   ", |_| vec![]),
    (r"\b(?:find|choose|pick|select) § \w+ \(?(?<it>(?:at|with) (?:distinct|different) (?:positions|indices))", |_| vec![]),
    (r"not necessarily [a-z]+|(?:only|single|same) line|(?:without|(?:ha(?:s|ve) )?no|not have) (?:any |the )?(?:extra )?(?:spaces|quotes|leading (?:zeroe?s|¶s?))|in (?:the|this|that|any|arbitrary) (?:given |following |same )?order", |_| vec![]),
    (r"(?:numbered|indexed|labell?ed|numerated)(?: [a-z]+){0,4}? (?:from )?§ (?:to|through) §|§번?부터 §번?까지 ?[가-힣]* 번호|§번부터 §번까지|\(§ (?:is|denotes) the length of[^)]*\)|(?:in|within) (?:each|one|the|single) (?:input|test)(?: file)?|for each input file|  for (?:each|every) (?:[a-z]+ ){1,2}¤\.$|with § rows and § columns", |_| vec![]),
    (r"(?:each|every) (?:of the given )?(?:query|queries|operation) is (?:in|of) (?:the +(?:or ¶)?|one of the (?:§ )?(?:formats|kinds|types)[^.]*)?|\((?:as )?defined[^)]*\)|in other words|(?:other than|except for) ¤(?:(?:,|,? and) ¤)*|§ kinds of", |_| vec![]),
    (r"(?<it>lengths? of) ¤(?: and|,) ¤", |_| vec![]),
    (r"are not all (?:the same|equal|[\x{E400}-\x{E7FF}]|¶)|contains at least one \w+ other than {SYMBOLS}", not_only),
    (r"(?<it>[대소]문자|(?:upper|lower)[- ]?case (?:english )?letter) ¶[^-]", |_| vec![]),
    (r"[가-힣 ]*(?:수도|있을 수) 있[가-힣]*|공백 ?없이|빈 ?칸 ?없이|§[으]?로 시작하지 않[가-힣]*|같은 형[식태]|와 같[이은]|과 같[이은]|(?:total )?number of (?:distinct|different)", |_| vec![]),
    (r"(?:(?:at most|up to|exactly|no more than|with) )+§ (?:decimal(?: place)?s|decimal digits|digits after (?:the )?(?:decimal )?point)|소[수숫]점 (?:아래 |이하 )?(?:최대 )?§ ?(?:째 )?자리", |terms| vec![Property::Decimals(terms[0].clone())]),
    (r"fits? (?:in|into|within) (?:an? |the )?(?:signed |standard )*§[- ]bit(?: signed| integer| type)*|§ ?비트 (?:부호 있는 )?정수[가-힣 ]*", |terms| fits(if let Term::Number(bits) = terms[0] { bits } else { 32 })),
    (r"int ?(?:형|자료형)? ?범위[가-힣 ]*", |_| fits(32)),
    (r"(?:(?:contains?|has|have|there (?:is|are)) )?(?:{QUANTITY}|all of) (?:characters? |letters? |occurrences? of )?{SYMBOLS}(?:'?s\b)?", occurs),
    (r"(?:each of )?{SYMBOLS} (?:each )?(?:appears?|occurs?) (?:exactly|at least|at most) (?:once|twice|§ times)(?: in| among)?", occurs),
    (r"{SYMBOLS}[이가은는] (?:최소 |적어도 |정확히 |반드시 |항상 )*(?:하나|한 개|한 번)(?: 이상|만|씩만) (?:포함|존재|등장|주어|있)[가-힣]*(?: 있[가-힣]*)?", occurs),
    (r"(?:there (?:is|are) )?{QUANTITY} +(?:quer(?:y|ies)|operations?)\b|  [은는가] 하나 이상 주어[가-힣]*", |_| vec![Property::Lines(Quantity::NONE)]),
    // A bound on one value is none on the rest.
    (r"적어도 하나의[^.,]*|at least one of [^.,]*", |_| vec![Property::OneOf(Vec::new())]),
    (r"(?<it>§-digit) (?:positive )?(?:integer|number)", digits),
    (r"(?<it>§자리) (?:수|자연수|정수|양의|소수)", digits),
    (r"(?:permutations?|rearrangement)(?: of (?:the |all )?(?:integers |numbers )?(?:(?:from )?§ (?:to|through) §|[\x{E400}-\x{E7FF}](?:, ?(?:§|…))*|length §))?|contains (?:each of )?§(?:, ?§)*, ?…, ?§ exactly once(?: each)?|순열(?:[^의]|$)|§부터 §까지[가-힣 ]*한 ?번씩 ?[가-힣]*", |_| vec![Property::Permutation]),
    (r"(?<it>(?:between|from) [\x{E400}-\x{E7FF}] (?:and|to|through) §(?: \(inclusive\))?){END}|range (?:of |is )?[\x{E400}-\x{E7FF}]|§ ?[≤<] ?[가-힣 ]+ ?≤ ?§", range),
    (r"(?<it>(?:at most|up to|(?:no|not) (?:more|longer|greater|larger) than|less than or equal to|(?:not|n't|never) (?:exceed(?:s|ing)?|be (?:more|greater) than)|maximum of) §){END}", |terms| vec![at_most(&terms[0], 0)]),
    (r"(?<it>(?:at least|(?:no|not) (?:less|smaller|shorter) than|greater than or equal to) §){END}", |terms| vec![at_least(&terms[0], 0)]),
    (r"(?<it>(?:strictly )?(?:less|smaller|fewer) than §){END}", |terms| vec![at_most(&terms[0], 1)]),
    (r"(?<it>(?:strictly )?(?:greater|larger|more) than §){END}", |terms| vec![at_least(&terms[0], 1)]),
    (r"§{UNIT}(?:부터|에서|~) ?§{UNIT}(?:사이|까지의|까지 (?:있|중)[가-힣]*|범위)|§ ?~ ?§", range),
    (r"§{UNIT}(?:이하|이내|보다는? ?(?:[작적짧]거나 ?같|같거나 ?[작적]|[크많길]지 ?않)[가-힣]*|[을를] ?(?:넘지|넘어가지|초과하지)는? ?않[가-힣]*)|(?:최대|많아야) §(?: ?(?:글자|자리|개|명))?", |terms| vec![at_most(&terms[0], 0)]),
    (r"§{UNIT}(?:이상|보다는? ?(?:[크많길]거나 ?같|같거나 ?[크큰]|작지 ?않)[가-힣]*)|최소 §", |terms| vec![at_least(&terms[0], 0)]),
    (r"§{UNIT}(?:미만|보다 ?[작적짧][가-힣]*)", |terms| vec![at_most(&terms[0], 1)]),
    (r"§{UNIT}(?:초과|보다 ?[크큰][가-힣]*)", |terms| vec![at_least(&terms[0], 1)]),
    (r"non-?negative|음이 아닌|(?:자연수|양의 정수) 또는 §|§ 또는 (?:자연수|양의 정수)", |_| vec![at_least(&Term::Number(0), 0)]),
    (r"\bpositive|\bnatural|자연수|양의|양수", |_| vec![at_least(&Term::Number(0), 1)]),
    (r"non-?zero", |_| vec![Property::NonZero]),
    (r"non-?empty", |_| vec![Property::AtLeast(Term::Number(1), Measure::Length)]),
    (r"are equal|(?:same|equal) length|길이[는가] 같[가-힣]*", |_| vec![Property::SameLength]),
    (r"lengths?(?: of | is | equal to | equals | exactly | |-)+(?<it>§)(?: consist| each| and| with| whose| where|[,.;]| *$|  | string| ?[—(])|길이[가는] §(?:[인의이]|입니다)|길이 §[인의]", length),
    (r"length of ¤ is (?<it>§)\.?$", length),
    (r"§-character", length),
    (r"(?<it>consist(?:s|ing)?) (?:only )?of ¶", |_| vec![Property::Text]),
    (r"(?:of|with|contains?|containing) (?:exactly )?(?<it>§) (?:[a-z-]+ ){0,3}?(?:characters|letters|digits)", length),
    (r"(?:upper|lower)[- ]?(?:case)?(?: english)?(?: letters)?,? (?:and|or) (?:upper|lower)[- ]?case|대소문자|대문자[와,] 소문자|소문자[와,] 대문자", |_| vec![Property::Letters("a-zA-Z")]),
    (r"lower[- ]?case|small (?:english|latin)|소문자", |_| vec![Property::Letters("a-z")]),
    (r"upper[- ]?case|capital|대문자", |_| vec![Property::Letters("A-Z")]),
    (r"(?:of|and|only|or) (?:decimal )?(?<it>digits)|숫자로만?|[와과,] 숫자", |_| vec![Property::Letters("0-9")]),
    (r"[은는] (?<it>숫자)[와,] ", |_| vec![Property::Letters("0-9")]),
    (r"(?:of|only) (?<it>(?:english|latin) letters)", |_| vec![Property::Letters("a-zA-Z")]),
    (r"[은는와과,] (?<it>알파벳|영문자)(?:으?로|[와과,])", |_| vec![Property::Letters("a-zA-Z")]),
    (r"(?:consist(?:s|ing)? (?:only )?of(?: only)?|each either) (?<it>§(?:, §)*,? (?:and|or) §)", |terms| vec![Property::OneOf(terms)]),
    (r"(?<it>§(?:, §)*(?:[와과,]| ?또는) §)으?로만? (?:이루|구성)", |terms| vec![Property::OneOf(terms)]),
    (r"binary string|zero(?:e?s)? and ones", |_| vec![Property::Letters("01")]),
    (r"only contains?|contains?(?: only|    )", |_| vec![]),
    (r"(?:between|from) ¶ (?:and|to|through) ¶", letter_range),
    (r"¶(?:(?:[, …]|and|or|또는|[와과]|'s)*(?:¶|…))*", |terms| vec![Property::OneOf(terms)]),
    (r"(?:is|are|either|be|of) (?<it>§(?:, §)*,? or §)|§(?:, §)* (?:또는|혹은) §|§(?:, §)+ 중", |terms| vec![Property::OneOf(terms)]),
    // A number's length is that of its digits.
    (r"¤(?<it>의) 길이는", |_| vec![Property::Text]),
    (r"length of ¤ (?<it>is)", |_| vec![Property::Text]),
    (r"\bstrings?\b|(?<it>문자열)(?:[^의]|$)", |_| vec![Property::Text]),
    (r"(?<it>\bodd)(?: number| integer|[,. ] |[,.;)]|$)|홀수", |_| vec![Property::Remainder(Term::Number(2), 1)]),
    (r"(?<it>\beven)(?: number| integer| length|[,. ] |[,.;)]|$)|짝수", |_| vec![Property::Remainder(Term::Number(2), 0)]),
    (r"(?:multiple of|divisible by) §|§의 배수|§ ?(?:원|분|초)? ?단위", |terms| vec![Property::Remainder(terms[0].clone(), 0)]),
    (r"\bprimes?\b|소수[이인가]", |_| vec![Property::Prime]),
    (r"(?<it>소수) ¤", |_| vec![Property::Prime]),
    (r"(?:(?:contains?|has|have|there is) no|no|not contain|n't contain|without|not have) (?:any )?(?:(?:self[- ]?)?loops,? (?:and|or|nor) (?:no )?)?(?:multi(?:ple|-| )? ?edges|parallel edges)(?:,? (?:and|or|nor) (?:no )?(?:self[- ]?)?loops)?|at most one (?:edge|road)[^.]*|each pair[^.]* at most once|no pair[^.]* twice|\bsimple\b|같은 간선[^.]*(?:않|없)[가-힣]*", |_| vec![Property::Graph("simple")]),
    (r"(?:no|not contain|without) (?:self[- ]?)?loops?", |_| vec![Property::Graph("no loops")]),
    (r"\btree\b|(?:^|[^터뜨])(?<it>트리)", |_| vec![Property::Graph("tree")]),
    (r"\bacyclic\b|\bdag\b", |_| vec![Property::Graph("dag")]),
    (r"(?:graph(?: §)? is| and|   ) +(?<it>connected)(?:[,.]|$| and)|\bconnected (?:[a-z]+ )?graph|연결 그래프", |_| vec![Property::Graph("connected")]),
    (r"(?:possible to|(?:one|you) can) (?:travel|get|go|move|reach) (?:between (?:any|every|all)|from (?:any|every|each) \w+ to (?:any|every)|(?:any|every) \w+ from (?:any|every))[^.]*|(?:any|every|each) (?:pair of|§) \w+ (?:can be reached from each other|are reachable)[^.]*|every \w+ (?:can be reached|is reachable) from (?:any|every) other[^.]*|there is (?:exactly one )?(?:path|route|way) between (?:any|each|every)[^.]*|모든 [가-힣]+[은는] (?:서로 )?연결되어 있[가-힣]*", |_| vec![Property::Graph("reachable")]),
    (r"strictly (?:increasing|ascending)(?: order)?", |_| vec![Property::Sorted { is_strict: true }]),
    (r"(?:sorted )?(?:in )?(?:non-?decreasing|increasing|ascending)(?: order)?|from (?:the )?(?:smallest|lowest|least) to (?:the )?\w+est|오름차순(?:으로 정렬(?:되어)?)?|비내림차순", |_| vec![Property::Sorted { is_strict: false }]),
    (r"(?:¤|(?:each|every) [a-z ]+) (?<it>is unique)", |_| vec![Property::Distinct]),
    (r"\b(?:pairwise |mutually )?(?:distinct|different)\b|are unique\b|서로 다[른르릅][가-힣]*|모두 다[르릅][가-힣]*|중복(?:되지|되어|해서|되는|이)?[가-힣 ]*(?:않|없)[가-힣]*|같은 [가-힣 ]*(?:여러|두) 번[가-힣 ]*(?:않|없)[가-힣]*|(?:위치|좌표)가 같은 [가-힣 ]*없[가-힣]*", |_| vec![Property::Distinct]),
];

pub static PHRASES: LazyLock<Vec<Phrase>> = LazyLock::new(|| {
    let whole = |pattern: &str| {
        with_marks(
            &[("{END}", END), ("{UNIT}", UNIT), ("{QUANTITY}", QUANTITY), ("{SYMBOLS}", SYMBOLS)]
                .into_iter()
                .fold(pattern.to_owned(), |pattern, (name, part)| pattern.replace(name, part)),
        )
    };
    TABLE
        .iter()
        .map(|(pattern, meaning)| Phrase { pattern: compiled(&whole(pattern)), meaning: *meaning })
        .collect()
});
