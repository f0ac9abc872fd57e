//! Cuts a section into sentences, and writes their formulas in one way: `$1 \le N \le 2 \cdot 10^{5}$` and
//! `1 <= N <= 200,000` both become `1 ≤ N ≤ …`, and whatever is quoted goes between backticks.

use regex::Captures;
use unicode_normalization::UnicodeNormalization;

use super::pattern;

pub fn sentences(lines: &[String]) -> Vec<String> {
    paragraphs(lines).iter().flat_map(|paragraph| split(&plain(paragraph))).collect()
}

/// Joins the lines that only wrapping, or the copying of a formula, has parted.
fn paragraphs(lines: &[String]) -> Vec<String> {
    let has_words = |line: &str| pattern!(r"(?:^|[ (])[A-Za-z][a-z]+ |[가-힣]|[≤≥<]").is_match(line);
    let mut paragraphs: Vec<String> = Vec::new();
    for line in lines {
        match paragraphs.last_mut() {
            Some(last)
                if (line.starts_with([' ', ')', ',', '.']) || line.starts_with("-th "))
                    && !last.is_empty()
                    && !pattern!("^ *[-*] ").is_match(line) =>
            {
                *last += line
            }
            Some(last)
                if pattern!(r"[a-z가-힣,\d] ?$|\$ $").is_match(last)
                    && has_words(last)
                    && has_words(line)
                    && !pattern!(r"^(?:[-*•A-Z\d]|. ?[≤<≠])").is_match(line) =>
            {
                last.extend([" ", line])
            }
            _ => paragraphs.push(line.clone()),
        }
    }
    paragraphs
}

pub fn plain(paragraph: &str) -> String {
    let mut text = pattern!("[⁰¹²³⁴-⁹⁻ⁿ]+|([₀-₉ᵢⱼₙₘₖ]+)")
        .replace_all(paragraph, |found: &Captures<'_>| {
            format!("{}{{{}}}", if found.get(1).is_some() { '_' } else { '^' }, &found[0])
        })
        .into_owned();
    // TeX groups digits with thin spaces. In Korean, `1~100` is a range.
    text = pattern!(r"\d(?:(?: ?\\[,; ] ?|[\x{2009}\x{202f}]|\{,\})\d{3}\b|~0\d\d\b)+")
        .replace_all(&text, |found: &Captures<'_>| found[0].replace(|next: char| !next.is_ascii_digit(), ""))
        .into_owned();
    text =
        text.nfkc().filter(|character| !matches!(character, '\u{200b}' | '\u{2061}'..='\u{2064}')).collect();
    let quotes = [
        // Some copies are escaped twice.
        (pattern!("&(?:amp;)?lt;"), "<"),
        (pattern!("&(?:amp;)?gt;"), ">"),
        (pattern!(r"^\s*(?:[-*•]|\d\.) +|\*\*"), ""),
        (pattern!(r"\\(?:texttt|t|mathtt)\{([^{}]*)\}|\{\\tt ([^{}]*)\}"), "`$1$2`"),
        (pattern!(r#"`{1,4}([^`' ]+)`?['’]{1,2}`?|["'“‘«]`([^`]*)`["'”’»]"#), "`$1$2`"),
        (pattern!(r#"(^|[ (,])["'“‘«]([^ `]{1,20}?)["'”’»]"#), "$1`$2`"),
    ];
    for (pattern, replacement) in quotes {
        text = pattern.replace_all(&text, replacement).into_owned();
    }
    // A copy has nothing round the symbols of "consisting of . and #", or of "is . or #".
    let bare = pattern!(
        r"((?:consist(?:s|ing)(?: only)? of|letters,? and|is one of)(?: the)?(?: characters?)? |(?:is|either) )",
        r"((?:[^ `$]|[^ `$](?:, [^ `$])*,? (?:and|or) [^ `$]))(\.?$|[.,] | with| of)"
    );
    let quoted =
        |found: &Captures<'_>| match found[1].len() > "either ".len() || found[2].contains(['.', '#', '?']) {
            true => {
                found[1].to_owned()
                    + &pattern!(r"(^| )([^ ])(,|$| and| or)").replace_all(&found[2], "$1`$2`$3")
                    + &found[3]
            }
            false => found[0].to_owned(),
        };
    text = bare.replace_all(&text, quoted).into_owned();
    let parts = text.split('`').enumerate().map(|(place, part)| match place % 2 {
        0 => numbers(&symbols(part)),
        _ => pattern!(r"\\([#&%_$])|\$(.+?)\$").replace_all(part, "$1$2").into_owned(),
    });
    parts.collect::<Vec<_>>().join("`").split_whitespace().collect::<Vec<_>>().join(" ")
}

fn symbols(text: &str) -> String {
    let fraction =
        pattern!(r"\\[dt]?frac ?\{((?:[^{}]|\{[^{}]*\})*)\} ?(?:\{((?:[^{}]|\{[^{}]*\})*)\}|(\w))");
    let text = fraction.replace_all(text, "(($1)/($2$3))");
    let text = pattern!(r"\\(?:dots[bc]\b|[lcd]?dots)|\. ?\. ?\.|⋯|···").replace_all(&text, "…");
    let text = pattern!(r"\\(?:[hv]space|(?:text)?color)\*?\{[^}]*\}|\[image: [^\]]*\]").replace_all(
        &text,
        |found: &Captures<'_>| {
            // An old statement has its formulas as pictures.
            if found[0].starts_with('[') { "[picture]" } else { "" }
        },
    );
    let text = pattern!(r"\\not ?=|\\([a-zA-Z]+|.)|<=|>=|!=|=>|==|---?|[$~*·⋅∗−–⩽⩾≦≧∣∑⇒]").replace_all(
        &text,
        |found: &Captures<'_>| {
            let sign = found.get(1).map_or(&found[0], |command| command.as_str());
            String::from(match sign {
                "le" | "leq" | "leqq" | "leqslant" | "<=" | "⩽" | "≦" => "≤",
                "ge" | "geq" | "geqq" | "geqslant" | ">=" | "⩾" | "≧" => "≥",
                "ne" | "neq" | "!=" | "\\not=" | "\\not =" => "≠",
                "lt" => "<",
                "gt" => ">",
                "==" => "=",
                "in" => "∈",
                "times" | "cdot" | "*" | "·" | "⋅" | "∗" => "×",
                "−" | "–" => "-",
                "--" | "---" => "—",
                "vdots" => "⋮",
                "implies" | "Rightarrow" | "Longrightarrow" | "=>" | "⇒" => "⟹",
                "sum" | "∑" => "Σ",
                "lvert" | "rvert" | "vert" | "mid" | "∣" => "|",
                "lbrace" | "{" => "{",
                "rbrace" | "}" => "}",
                "lbrack" => "[",
                "rbrack" => "]",
                "lfloor" => "(",
                "rfloor" => ")",
                "ell" => "l",
                "min" | "max" | "gcd" | "%" | "#" | "&" | "_" => sign,
                "~" if !text.contains('$') => "~",
                "," | ";" | ":" | " " | "!" | "quad" | "qquad" | "~" => " ",
                "$" | "(" | ")" | "[" | "]" | "left" | "right" | "displaystyle" | "limits" | "rm" | "it"
                | "bf" | "em" | "noindent" => "",
                _ if pattern!("^(?:math|text|operatorname|emph|mbox|[bB]ig)").is_match(sign) => "",
                _ => &found[0],
            })
        },
    );
    let mut text = text.into_owned();
    let rewrites = [
        // What `\mathrm{case}` and `x_{\rm s}` leave.
        (pattern!(r"\{ *([A-Za-z]{2,}(?: [a-z]+)*|\d+) *\}([^\w]|$)"), "$1$2"),
        (pattern!(r"\{ *([A-Za-z]{2,}) *\} *_"), "${1}_"),
        (pattern!(r" *([_^]) *"), "$1"),
        // A copy, and many an author, writes `ai` and `x1` for a_i and x_1.
        (pattern!(r"\b([A-Za-z])(?:(\d{1,2}|[ij])\b|\(([ij])\))"), "${1}_$2$3"),
        (pattern!(r"([_^])\((\d+|[A-Za-z])\)([^\w]|$)"), "$1$2$3"),
        (pattern!(r"(…,? ?[A-Za-z])(\d?[a-eg-npquvwNMK](?:[-+]1)?)\b"), "${1}_{$2}"),
    ];
    for (pattern, replacement) in rewrites {
        text = pattern.replace_all(&text, replacement).into_owned();
    }
    // `ai<ai+1` compares neighbours.
    let neighbours = pattern!(r"\b(\w)_i( ?- ?1)?( ?[<≤>≥≠] ?)(\w)_i( ?\+ ?1)?\b");
    let with_steps = |found: &Captures<'_>| {
        let step = |group| found.get(group).map_or("", |step| step.as_str());
        match found[1] == found[4] {
            true => format!("{0}_{{i{1}}}{2}{0}_{{i{3}}}", &found[1], step(2), &found[3], step(5)),
            false => found[0].to_owned(),
        }
    };
    neighbours.replace_all(&text, with_steps).into_owned()
}

/// Writes each whole number in digits, or as a power.
fn numbers(text: &str) -> String {
    let grouped = pattern!(r"([≤<] ?)?\b(\d{1,3}(?:,\d{3}|,? 0\d\d)+)\b( ?[≤<])?");
    let text = grouped.replace_all(text, |found: &Captures<'_>| {
        // In `1≤n≤100,100≤m≤999` the comma parts two bounds.
        let is_two = found.get(1).is_some() && found.get(3).is_some() && !found[2].contains(",0");
        if is_two {
            found[0].to_owned()
        } else {
            found[0].replace(&found[2], &found[2].replace([',', ' '], ""))
        }
    });
    // A copy may part a power from its 10, or join the two, and no other reading of these makes sense.
    let text = pattern!(r"(?:([≤<×] ?)10 |(\d\.\d+ ?× ?)10)(\d{1,2})\b|([≤<] ?)10(1000?)\b")
        .replace_all(&text, "$1$2${4}10^$3$5");
    let text = pattern!(r"(\d) (thousand|million|billion)\b").replace_all(&text, |found: &Captures<'_>| {
        let place = ["thousand", "million"].iter().position(|word| *word == &found[2]).unwrap_or(2);
        format!("{}e{}", &found[1], 3 * place + 3)
    });
    let scaled = pattern!(r"\b(\d+)(?:\.(\d+))?(?:e| ?× ?10\^[({]?)(\d{1,2})\b([)}]?)");
    let text = scaled.replace_all(&text, |found: &Captures<'_>| {
        let decimals = found.get(2).map_or("", |digits| digits.as_str());
        let zeros = found[3].parse::<usize>().ok().and_then(|power| power.checked_sub(decimals.len()));
        let bracket = if found[0].contains(['(', '{']) { "" } else { &found[4] };
        zeros.map_or_else(
            || found[0].to_owned(),
            |zeros| format!("{}{decimals}{}{bracket}", &found[1], "0".repeat(zeros)),
        )
    });
    korean_numbers(&text)
}

/// `10만`, `1.5억`, `2만 5천` and `백만`.
fn korean_numbers(text: &str) -> String {
    let number = pattern!(
        r"([≤<] ?|최[대소] ?| |^|\b)((?:\d+(?:\.\d+)? ?)?(?:[십백천]?[만억조]|천)(?: ?\d+(?:[십백천]?만|[천백]))*)",
        r"( ?(?:이[하상내]|보다|[을를] 넘|미만|개|자|까지|[≤<~]))?(큼)?"
    );
    let value = |part: Captures<'_>| {
        let zeros =
            |unit| "십백천만   억   조".chars().position(|known| known == unit).map_or(0, |at| at + 1);
        let zeros: usize = part[2].chars().map(zeros).sum();
        format!("{}e{zeros}", part.get(1).map_or("1", |digits| digits.as_str())).parse::<f64>().unwrap_or(0.0)
    };
    let in_digits = |found: &Captures<'_>| {
        let [before, after] = [1, 3].map(|group| found.get(group).map_or("", |words| words.as_str()));
        // Alone, 만 also means "only", as in "0과 1만", and the other units start many a word.
        let is_number = match found[2].starts_with(|first: char| first.is_ascii_digit()) {
            true => {
                !pattern!(r"^\d ?만$|\d [^만억]").is_match(&found[2])
                    || !before.trim().is_empty()
                    || !after.is_empty()
            }
            false => {
                pattern!("^[십백천][만억]").is_match(&found[2])
                    || !after.is_empty() && !found[2].starts_with(['조', '억'])
            }
        };
        let parts = pattern!(r"([\d.]+)? ?([십백천만억조]+)").captures_iter(&found[2]);
        match is_number && found.get(4).is_none() {
            true => format!("{before}{}{after}", parts.map(value).sum::<f64>()),
            false => found[0].to_owned(),
        }
    };
    number.replace_all(text, in_digits).into_owned()
}

/// Not within brackets or quotes.
fn split(paragraph: &str) -> Vec<String> {
    let (mut sentences, mut start, mut depth, mut is_quoted) = (Vec::new(), 0, 0_usize, false);
    for (at, character) in paragraph.char_indices() {
        match character {
            '`' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        let is_end = match character {
            '.' => !["i.e", "e.g"].iter().any(|short| paragraph[..at].ends_with(short)),
            // Korean puts bounds in brackets after the full stop, and goes straight on.
            ')' => {
                pattern!(r"^ \([^()]*[≤<][^()]*$").is_match(&paragraph[start..at])
                    && pattern!("^ [가-힣]{2}").is_match(&paragraph[at + 1..])
            }
            _ => false,
        };
        if is_end && depth == 0 && !is_quoted && paragraph[at + 1..].starts_with(' ') {
            sentences.push(paragraph[start..=at].trim().to_owned());
            start = at + 1;
        }
    }
    sentences.push(paragraph[start..].trim().to_owned());
    sentences.retain(|sentence| !sentence.is_empty() && !sentence.starts_with("###"));
    sentences
}
