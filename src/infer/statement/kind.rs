//! How far a sentence binds the input, going by its section and its wording.

use std::collections::BTreeSet;

use super::block;
use super::formula::{Name, Term};
use super::prose::is_about_lines;
use super::sentence::{Section, Sentence, wording};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Constraint,
    Description,
    /// The story says what is given, as in "you are given a permutation".
    Given,
    /// Of the story: it may fill a gap, and is no promise.
    Hint,
}

/// What the rest of the statement says of how a sentence is meant.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The words that it has for what its lines hold.
    pub nouns: &'a BTreeSet<&'a str>,
    pub has_constraints: bool,
    /// The story has begun to list what an answer must satisfy, or to define a term.
    pub has_conditions: bool,
    /// Tells `k` the field from `k` the index.
    pub is_field: &'a dyn Fn(&Name) -> bool,
}

/// `None` for a sentence that says nothing of which inputs are allowed.
pub fn kind(sentence: &Sentence<'_>, context @ Context { has_constraints, .. }: Context<'_>) -> Option<Kind> {
    let words = &sentence.words;
    let is_promise = wording!(r"guarantee|answer is unique|(?:may|can|safely) (?:be )?assume|보장|경우만|입력(?:으로|은|에는)[^.]*(?:않|없|만 )|(?:만|[하되있]게|도록) 입력(?:으로|이)|입력으로 주어지는 [가-힣]+[은는] |가정(?:한다|해도|할 수)").is_match(words);
    let is_given = wording!(r"\b(?:you are|you're|is|are) given|^given|^there (?:is|are)|\bha(?:s|ve) |주어")
        .is_match(words);
    let has_shape = wording!(
        r"\b(?:tree|permutation|simple|connected|acyclic|sorted|polygon|bracket sequence)\b|트리|순열|다각형",
        r"|^(?:you are|you're) given .*\b(?:distinct|even|odd|primes?|triangle)\b"
    )
    .is_match(words);
    let is_of_subtask =
        wording!(r"worth § points|§ ?% of (?:the )?(?:test|points|score)|subtask|의 § ?%|서브태스크")
            .is_match(words)
            && !wording!("(?:all|every|each) subtask|모든 서브태스크").is_match(words);
    let explains = wording!(
        r"\b(?:means?|meaning|denot|represent|indicat|describ|description|correspond|numbered|otherwise|where|here|note|consider|respectively|may|might|can be|formats?\b|(?:the|this|following) forms?\b)",
        r"|^(?:if|in other words)|¤ ?번째|의미|나타[내낸냅]|뜻|수도? 있|번호|매겨|예를 들|형식|이면|라면|is the (?:number|length|size|index)|^¶|^§[은는]|^§(?: ¤)* ?:|케이스로|test cases|standard input|표준|빈 ?칸"
    );
    match sentence.section {
        Section::Input if block::terms_of(sentence.text).is_some() || words == "or:" => None,
        _ if wording!(r"(?:can be|we can|is easy to) (?:shown?|prove[dn]?)|증명").is_match(words) => None,
        // Its bounds hold for only some of the inputs.
        _ if is_of_subtask => None,
        Section::Story | Section::Output if has_constraints && words.contains("constraints") => None,
        // A task may speak of guarantees too.
        Section::Story | Section::Output
            if wording!(r"^(?:find|print|let|determine|for each .*, find)\b|\?$").is_match(words)
                && !words.contains("guaranteed that") =>
        {
            None
        }
        _ if is_promise => Some(Kind::Constraint),
        Section::Constraints => Some(Kind::Constraint),
        Section::Input if is_about_lines(words) || explains.is_match(words) => Some(Kind::Description),
        Section::Input => Some(Kind::Constraint),
        Section::Output
            if wording!("(?:답|결과|값)[은는이가].*(?:이하|넘지|작[다거]|범위|항상)|항상.*(?:있다|존재)")
                .is_match(words) =>
        {
            Some(Kind::Constraint)
        }
        Section::Output => None,
        // It defines a word.
        Section::Story
            if wording!(r"\bcalled\b|\bpermutation .*\bis (?:an )?(?:array|sequence)").is_match(words)
                && !words.contains("given") =>
        {
            None
        }
        Section::Story if !context.has_conditions && asserts(sentence, context.is_field) => {
            Some(Kind::Description)
        }
        Section::Story if is_given && has_shape => Some(Kind::Given),
        Section::Story if !has_constraints && wording!("경우는 없|^no § ").is_match(words) => {
            Some(Kind::Constraint)
        }
        Section::Story => (!has_constraints).then_some(Kind::Hint),
    }
}

/// Whether a sentence of the story plainly states a fact of the input: "N is even", or "all heights are different".
fn asserts(sentence: &Sentence<'_>, is_field: &dyn Fn(&Name) -> bool) -> bool {
    let fact = wording!(
        r"^(?:(?:here|also|moreover|note that|단|또한),? )?(?:(?:¤(?:, | and |[와과] |…)*)+(?: (?:is|are|has|have|contains|divides) |[은는] )|‡\.)",
        r"|^(?:all|no|none|not all|both|exactly one|at least one|there (?:is|are|will be) (?:no|at)) |\ball have (?:different|distinct)",
        r"|^(?:the|each|every|an?) .*\b(?:always|never|not|no|distinct|different|unique|connected|tree|polygon|order|at most|increasing)\b",
        r"|^(?:it is possible|there is|one can)\b.* (?:between|from) (?:any|every|each) ",
        r"|(?:where |\()¤ is (?:an? )?(?:even|odd|prime|multiple)|^모든 .*(?:있다|다르다)\.|[은는] 항상 .*(?:이|아니|있|없)다\."
    );
    let supposes = wording!(
        r"\b(?:if|when|whether|said|defined|initially|you|then|numbered|may|should)\b|[라이으다]면|경우|때|수 [있없]"
    );
    let is_of_fields = |fact: &str| sentence.terms_in(fact).iter().flat_map(Term::names).all(is_field);
    fact.find(&sentence.words).is_some_and(|fact| is_of_fields(fact.as_str()))
        && !supposes.is_match(&sentence.words)
}
