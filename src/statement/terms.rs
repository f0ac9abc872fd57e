//! What a statement says of how a solution is judged: its limits, and which outputs count.

use regex::Regex;
use serde_json::Value;

use super::pattern;
use crate::config::units;
use crate::model::{Comparison, StatedLimits};

#[derive(Debug, Default, PartialEq)]
pub struct Terms {
    pub limits: StatedLimits,
    /// The limits are Baekjoon's, which gives slower languages more.
    pub has_allowances: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
    pub ignores_case: bool,
    /// It is from a site that compares tokens.
    pub ignores_spacing: bool,
    /// So does letter case, unless the problem has rules of its own.
    pub site_ignores_case: bool,
    /// Of the list that a function returns, and of the lists within that.
    pub any_order: bool,
    pub any_inner_order: bool,
    /// The sentence that allows other outputs than the answer, in a way that only a checker could judge.
    pub other_answers: Option<String>,
    /// The word to print where there is no answer.
    pub no_answer: Option<String>,
    pub is_interactive: bool,
}

impl Terms {
    pub(super) fn read(prose: &str, rest: &[String], output: &[String]) -> Self {
        let prose = prose.to_lowercase().replace(['$', '*'], "");
        let prose = pattern!(r"(\d)(?:,|\\,|\{,\})(\d{3})\b").replace_all(&prose, "$1$2");
        let prose = pattern!(r"(\d),(\d s)").replace_all(&prose, "$1.$2");
        let time = pattern!(r"(?:time limit|시간 제한)[^0-9.]{0,80}?(\d+(?:\.\d+)?) ?(ms|millisec|min|s|초)")
            .captures(&prose);
        let memory = pattern!(
            r"(?:memory limit|메모리 제한)(?s:.){0,120}?(\d+(?:\.\d+)?) ?([kmg])(?:i?b|ilob|egab|igab)"
        )
        .captures(&prose);
        let mut terms = Self {
            limits: StatedLimits {
                time: time.as_ref().and_then(|found| {
                    let number = found[1].parse::<f64>().ok()?;
                    units::seconds(match &found[2] {
                        "min" => number * 60.0,
                        "s" | "초" => number,
                        _ => number / 1000.0,
                    })
                }),
                memory: memory.and_then(|found| {
                    units::size(&format!("{}{}iB", &found[1], found[2].to_uppercase())).ok()
                }),
                output: None,
            },
            has_allowances: time.is_some_and(|found| &found[2] == "초") && !prose.contains("추가 시간 없음"),
            is_interactive: pattern!(
                r"is an? interactive (?:problem|task)|(?:problem|task) is interactive|인터랙티브"
            )
            .is_match(&prose),
            ..Self::default()
        };
        for (sentence, is_of_output) in
            output.iter().map(|one| (one, true)).chain(rest.iter().map(|one| (one, false)))
        {
            terms.read_sentence(sentence, is_of_output);
        }
        if prose.contains("스페셜 저지") && terms.absolute_tolerance.or(terms.relative_tolerance).is_none()
        {
            terms.other_answers.get_or_insert_with(|| "스페셜 저지".into());
        }
        terms
    }

    /// For a problem whose solution is a function. `answers` are those of its examples.
    pub(super) fn of_function(text: &str, answers: &[Value]) -> Self {
        // Some copies go on with solutions, whose words are not the statement's.
        let text = text.split("### Solutions").next().unwrap_or(text).replace('`', "");
        let sentences = |words: &'static Regex| {
            let all = text.lines().flat_map(|line| line.split_inclusive(". "));
            all.filter(|sentence| words.is_match(&sentence.to_lowercase()))
                .map(|sentence| sentence.trim().to_owned())
        };
        let sentence = |words| sentences(words).next();
        let is_said = |words| sentence(words).is_some();
        // LeetCode takes "all the ways" in any order, also where it does not say so.
        let wants_all = is_said(pattern!(r"\b(?:return|generate|find) (?:[a-z]+ ){0,4}all\b"))
            && !is_said(pattern!(r"\border|\bsorted|lexicograph|answer\[|\bquer|i\^th"))
            && !is_said(pattern!(r"\b(?:after|once|when|of applying) (?:[a-z]+ )?all\b"));
        let any_order = answers.iter().any(Value::is_array)
            && (is_said(pattern!(
                r"\b(?:return|answer|output|result|list|appear).*\b(?:any|arbitrary) order|\border\b.*(?:not|n't) matter",
                r"|order of the elements may be changed|순서는 (?:상관|관계) ?없"
            )) || wants_all);
        // Where the answer is one number, "also valid" is said of a way to reach it.
        let is_compound = answers.iter().any(|answer| answer.is_array() || answer.is_string());
        let frees_answer = pattern!(
            r"\breturn(?:ing)? (?:the \w+ (?:of|to) )?(?:any|an arbitrary|either)\b",
            r"|\bany (?:\w+ ){0,4}(?:is|will be) (?:accepted|considered|fine)",
            r"|\brandom(?:ly)? (?:pick|return|element|shuffl|point|node's|ind|integ)",
            r"|(?:multiple|several|many|more than one) (?:\w+ )?(?:answers?|solutions?).*\bany\b|아무 ?(?:거나|것이나)"
        );
        let names_another = pattern!(
            r"\b(?:also|other|another) (?:be |an? )?(?:valid|correct|accept|possible (?:answer|solution))",
            r"|\b(?:find|return|construct)\b.*\bany (?:valid |such )?\w+ .*\b(?:satisf|fulfil|meet)"
        );
        let symbols = |list: &str| {
            let mut symbols: Vec<char> = list.chars().filter(|symbol| symbol.is_alphanumeric()).collect();
            symbols.sort_unstable();
            symbols
        };
        // Where the order is free, the other answer may only be an example's in another order.
        let has_new_list = |sentence: &str| {
            let is_new =
                |list: &str| answers.iter().all(|answer| symbols(&answer.to_string()) != symbols(list));
            pattern!(r"\[+[^\[\]]*(?:\], ?\[[^\[\]]*)*\]\]|\[[^\[\]]*\]")
                .find_iter(sentence)
                .any(|list| is_new(list.as_str()))
        };
        let other_answers = sentence(frees_answer).or_else(|| {
            sentences(names_another).find(|sentence| is_compound && (!any_order || has_new_list(sentence)))
        });
        let stated = sentence(pattern!(r"within 10\^?[({]?-\d|오차")).map(|sentence| {
            let mut terms = Self::default();
            terms.read_tolerance(&sentence, &sentence);
            terms.absolute_tolerance.or(terms.relative_tolerance)
        });
        let has_reals = answers.iter().any(|answer| {
            answer.is_f64() || answer.as_array().is_some_and(|items| items.iter().any(Value::is_f64))
        });
        let tolerance = stated.flatten().or(has_reals.then_some(Comparison::USUAL_TOLERANCE));
        Self {
            absolute_tolerance: tolerance,
            relative_tolerance: tolerance,
            any_order,
            any_inner_order: any_order
                && is_said(pattern!(
                    r"\b(?:subsets|combinations|triplets|quadruplets|anagrams|groups|connections)\b"
                )),
            other_answers,
            ..Self::default()
        }
    }

    fn read_sentence(&mut self, sentence: &str, is_of_output: bool) {
        let text = sentence.to_lowercase();
        let any_case = pattern!(
            r"\b(?:print|output|letters?|answers?|words?)\b.*\bin (?:any|arbitrary|either) (?:letter )?(?:case|register)(?:[.,]| ?\(|$| you)",
            r"|\b(?:print|output)\b.*\b(?:in either|may|can) .*\b(?:upper|lower)[- ]?(?:case)? (?:or|and) (?:in )?(?:upper|lower)[- ]?case\b|case[- ]insensitive|ignores (?:letter )?case|대소문자[를는]? 구분하지"
        );
        let any_answer = pattern!(
            r"\b(?:print|output|report|display) (?:one of them|one such|such an? \S+[.,]|any\b|an arbitrary|whichever|whatever|either (?:one|of))|\bany of them|\bany (?:\w+ ){0,4}(?:is|will be) (?:accepted|considered|judged|fine)",
            r"|(?:print|output).* in (?:any|arbitrary) order|order .*does ?n.t matter|(?:multiple|several|many) (?:possible |valid |correct )?(?:answers|solutions).*(?:any|accept)",
            r"|print an example|\bprint one \w+ (?:\w )?such that|\barbitrarily\b|\bfind any\b|(?:multiple|several) (?:answers|solutions) may|all (?:correct|valid) (?:answers|solutions) (?:are|will)",
            r"|어[떤느] ?[가-힣]+ 출력해도|아무 ?(?:거나|것이나|것|순서|방법|경우|답)|임의의 (?:하나|순서|답)|순서는 (?:상관|관계) ?없|여러 ?(?:가지|개).*(?:하나|한 가지)[를만]? ?출력",
        );
        // "Find one way to …" asks for any, wherever it stands.
        let asks_for_one = pattern!(
            r"\b(?:print|output|find|construct|show) (?:one (?:such|way|arrangement|example|solution)|any one|a solution)\b",
            r"|(?:^|, )construct (?:an?|any) .*\b(?:that|which|satisfying|with)\b"
        );
        self.ignores_case |= is_of_output && any_case.is_match(&text);
        let no_answer = pattern!(
            r"(?:(?:[Pp]rint|[Oo]utput)(?: (?:the|a|single|only|just|integer|number|word|string))* `?(-1|No|NO|(?i:impossible))\b",
            r"|(-1|No|NO|(?i:impossible))`?[을를] 출력)"
        );
        if let Some(found) = no_answer.captures(sentence).filter(|_| is_of_output) {
            self.no_answer.get_or_insert_with(|| found.extract::<1>().1[0].into());
        }
        // A quoted "error" is a word to print.
        let of_rounding = pattern!(
            r#"(?:^|[^`"'“‘])\berrors?\b|\bprecision|\baccura|오차"#,
            r"|(?:within|differ|차이).*(?:0\.0|10\^.? ?-|e-\d)|at least \w+ (?:correct |significant )?(?:decimal|digits after)|자리(?:까지 정확| 이상)"
        );
        if of_rounding.is_match(&text)
            && !pattern!(r"(?:print|output) error").is_match(&text)
            && (is_of_output || text.contains("absolute"))
        {
            self.read_tolerance(sentence, &text);
        } else if asks_for_one.is_match(&text)
            || any_answer.is_match(&any_case.replace(&text, ""))
                && (is_of_output || pattern!("print|output|accept|출력").is_match(&text))
        {
            self.other_answers.get_or_insert_with(|| sentence.into());
        }
    }

    fn read_tolerance(&mut self, sentence: &str, text: &str) {
        let power = pattern!(r"(?:(\d(?:\.\d+)?) ?[×·*] ?10|10|(\d(?:\.\d+)?)e)\^?[({]? ?- ?(\d{1,2})")
            .captures(text)
            .map(|found| {
                format!(
                    "{}e-{}",
                    found.get(1).or(found.get(2)).map_or("1", |factor| factor.as_str()),
                    &found[3]
                )
            });
        let decimals = pattern!(r"\b0\.\d+\b%?").find_iter(text).map(|found| found.as_str().to_owned());
        // Any larger number in the sentence is about the answer. A percentage is not read.
        let tolerance =
            power.into_iter().chain(decimals).filter_map(|number| number.parse().ok()).reduce(f64::min);
        match (tolerance, pattern!("absolute|절대").is_match(text), pattern!("relative|상대").is_match(text))
        {
            _ if self.absolute_tolerance.or(self.relative_tolerance).is_some() => {}
            (None, ..) => drop(self.other_answers.get_or_insert_with(|| sentence.into())),
            (_, is_absolute, is_relative) => {
                self.absolute_tolerance = tolerance.filter(|_| is_absolute || !is_relative);
                self.relative_tolerance = tolerance.filter(|_| is_relative);
            }
        }
    }
}
