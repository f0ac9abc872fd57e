//! The words that show whether a sentence says more than was understood.

use super::sentence::wording;

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|next: char| !next.is_alphabetic()).filter(|word| !word.is_empty())
}

/// Whether what is left of a sentence has a word or a sign that rules some inputs out.
pub fn is_telling(left: &str) -> bool {
    let of_shape = wording!(
        r"[≤<≥>≠≡]|\\|\[picture|\b(?:unique(?:ly)?|sorted|chronological|lexicographic\w*|decreasing|descending|divis\w+|polygon|convex|(?:counter)?clockwise",
        r"|valid|correct|balanced|regular|coprime|powers? of|palindrom\w+|symmetric|date|hh|exclusive|summing|other than|without zeros?|square-free|fibonacci|lucky|triangle",
        r"|\w{3,}e(?:st|r)(?: one)?(?: comes| is given)? first|from (?:the )?\w+est to|ordered by|in order of|squares of)\b",
        "|시계 ?방향|(?:[작낮]은|큰|높은) [가-힣]+(?:부터|가 먼저)|(?:증가|감소)하는 순|팰린드롬|로 (?:시작한|끝난)다|유일|정렬[되된]|각 자[리릿]|차순|올바른|배수|다각형|삼각형의 [세각] 변|제곱수|거듭제곱|거나 §"
    );
    let of_rule = wording!(
        r"n't|\b(?:no|not|never|none|always|must|cannot|at (?:most|least)|exactly|once|twice|exceed\w*|(?:less|greater|more|smaller|larger) than",
        r"|multiple of|such that|satisf\w+|exists?|reachable|cycles?)\b",
        "|않|아니다|없[^는]|항상|반드시|이상|이하|미만|초과|보다|적어도|하나씩 (?:존재|있)|하나[만뿐]|만 주어|존재[한합]|서로|[가이] 다른|같[다고]"
    );
    // What follows a dash says what the values mean, and words like "no" are then about the story.
    of_shape.is_match(left) || of_rule.is_match(left.split('—').next().unwrap_or(left))
}

/// A word that a constraint can have without saying anything by it.
pub fn is_filler(word: &str) -> bool {
    wording!(
        "^(?:a|an|the|is|are|be|will|it|s|of|in|on|to|for|and|all|each|every|any|that|which|whose|where|with|also|both|only|one|either|there|these|those|them|they|its|their",
        "|you|may|can|assumed?|guaranteed|holds?|here|if|then|inputs?|given|values?|numbers?|integers?|numeric|numerical|real|elements?|pairs?|triples?|points|coordinates",
        "|consists?|consisting|composed|length|lengths|long|inclusive|respectively|english|latin|alphabets?|letters?|characters?|symbols?|digits?|kinds|has|have|does|do",
        "|sum|total|over|across|tests?|cases?|testcases|query|queries|operation|graph|undirected|directed|edges|forms?|absolute|value|answer|result|vertex|th|single|indeed|describes?|list|condition|array|sequence|arrays|operations|types?|grid",
        "|[은는이가을를의에와과도로인단즉수값각두총둘]|으?로만?|에는|전부|이[고며다]|입니다|이어야|한다|있다|있[고으]며?|있습니다|또한?|모[든두]|각각|항상|주어지는|주어[진집].*|입력.*|정수.*|수[는가이의]|값[은이]|길이.*",
        "|원소.*|쌍[은이의]|중|하나.*|알파벳.*|영어|영문|문자.*|이루어.*|구성.*|만족.*|보장.*|범위.*|절[댓대]값.*|합[은이]|테스트|케이스.*|대[한해]|정?답[은이]|결과[는가]|[임음]이|다|및|그리고|되어|되며|으?로서)$"
    )
    .is_match(word)
}

/// Without a plural's `s` or a particle.
pub fn stem(word: &str) -> &str {
    wording!("^(.+?)(?:s|들?(?:[은는이가을를의에와과도로]|으로|에는)|들)$")
        .captures(word)
        .and_then(|found| found.get(1))
        .map_or(word, |stem| stem.as_str())
}
