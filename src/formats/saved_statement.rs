//! The statement that the BaekjoonHub extension saves as README.md beside a solution: Markdown headings, with
//! the site's own HTML under them.

use std::path::Path;

use crate::diagnostic::Result;
use crate::files::{MAX_SETTINGS_BYTES, read_text};
use crate::model::text;

/// What comes before this heading is about the submission, and its tags give the solution away.
const FIRST_HEADING: &str = "### 문제 설명";
/// MathJax draws each formula twice, and then gives it as text.
const HIDDEN: [&str; 4] = ["mjx-math", "mjx-assistive-mml", "script", "style"];

pub struct SavedStatement {
    pub title: String,
    pub number: String,
    pub text: String,
}

pub fn saved_statement(dir: &Path) -> Result<Option<SavedStatement>> {
    let path = dir.join("README.md");
    if !path.is_file() {
        return Ok(None);
    }
    Ok(parse(&text::composed(&read_text(&path, MAX_SETTINGS_BYTES)?)))
}

/// The first line is like `# [Gold IV] 최단경로 - 1753`.
fn parse(readme: &str) -> Option<SavedStatement> {
    let (_, heading) = readme.trim_start().lines().next()?.strip_prefix("# [")?.split_once(']')?;
    let (title, number) = heading.rsplit_once('-')?;
    let html = &readme[readme.find(FIRST_HEADING)?..];
    Some(SavedStatement {
        title: title.trim().into(),
        number: number.trim().into(),
        text: tidied(&without_tags(html)),
    })
}

fn without_tags(mut html: &str) -> String {
    let (mut plain, mut hidden_depth, mut is_in_block) = (String::new(), 0_usize, false);
    while !html.is_empty() {
        let (text, tag, rest) = next_tag(html);
        html = rest;
        if hidden_depth == 0 {
            let text = html_escape::decode_html_entities(text).replace('\u{a0}', " ");
            // Outside `pre`, the tabs and line breaks between tags only indent the source.
            plain += &if is_in_block { text } else { unindented(&text) };
        }
        let is_end = tag.starts_with('/');
        let name =
            tag.trim_start_matches('/').split(|letter: char| letter.is_whitespace() || letter == '/').next();
        match (name.unwrap_or("").to_ascii_lowercase().as_str(), is_end) {
            (name, false) if HIDDEN.contains(&name) => hidden_depth += 1,
            (name, true) if HIDDEN.contains(&name) => hidden_depth = hidden_depth.saturating_sub(1),
            _ if hidden_depth > 0 => {}
            ("pre", _) => (plain, is_in_block) = (plain + "\n", !is_end),
            ("p" | "ul" | "ol" | "table" | "div" | "blockquote", true) => plain += "\n\n",
            ("br" | "tr", false) => plain += "\n",
            ("li", false) => plain += "\n- ",
            ("td" | "th", true) => plain += " | ",
            ("sup", false) => plain += &raised("^", rest),
            ("sub", false) => plain += &raised("_", rest),
            ("sup" | "sub", true) if !is_one_word(text) => plain += ")",
            ("img", false) => plain += &format!("[image: {}]", attribute(tag, "src").unwrap_or("")),
            _ => {}
        }
    }
    plain
}

/// The text before the next tag, what is inside its brackets, and what follows. In `a < b` there is none.
fn next_tag(html: &str) -> (&str, &str, &str) {
    let opens = |start: &usize| {
        html[start + 1..].starts_with(|next: char| next.is_ascii_alphabetic() || matches!(next, '/' | '!'))
    };
    let start = html.match_indices('<').map(|(start, _)| start).find(opens);
    let parts = start.and_then(|start| Some((&html[..start], html[start + 1..].split_once('>')?)));
    parts.map_or((html, "", ""), |(text, (tag, rest))| (text, tag, rest))
}

fn unindented(text: &str) -> String {
    if text.trim().is_empty() && text.contains('\n') { String::new() } else { text.replace('\t', "") }
}

fn is_one_word(text: &str) -> bool {
    text.chars().all(char::is_alphanumeric)
}

/// So that 2<sup>n-1</sup> reads as 2^(n-1).
fn raised(sign: &str, rest: &str) -> String {
    if is_one_word(next_tag(rest).0) { sign.into() } else { format!("{sign}(") }
}

fn attribute<'a>(tag: &'a str, name: &str) -> Option<&'a str> {
    tag.split_once(&format!("{name}=\""))?.1.split('"').next().filter(|value| !value.starts_with("data:"))
}

/// With at most one blank line in a row.
fn tidied(text: &str) -> String {
    let mut lines: Vec<&str> = text.lines().map(|line| line.trim_end().trim_end_matches(" |")).collect();
    lines.dedup_by(|next, previous| next.is_empty() && previous.is_empty());
    lines.join("\n").trim().to_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn powers_formulas_lists_and_tables_stay_readable() {
        let html = "<p>1 ≤ A<sub>i</sub> &lt; 2<sup>n-1</sup>,&nbsp;a < b, 10<sup>9</sup></p>\n\n<ul>\n\t<li>x</li>\n\t<li>\
            <mjx-container><mjx-assistive-mml><mi>N</mi></mjx-assistive-mml><span>$N$</span></mjx-container></li></ul>\
            <table><tr><td>1</td><td>2</td></tr></table><pre> *\n***</pre><img alt=\"\" src=\"a.png\">";
        let plain = "1 ≤ A_i < 2^(n-1), a < b, 10^9\n\n- x\n- $N$\n\n1 | 2\n\n *\n***\n[image: a.png]";
        assert_eq!(tidied(&without_tags(html)), plain);
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(500))]

        #[test]
        fn no_whole_tag_is_left(html in r#"(<p>|</p>|<sup>|</sup>|<pre>|<img src="|<script>|</script>|[<>"가 &;\n]){0,30}"#) {
            prop_assert!(html.contains("<img") || !without_tags(&html).contains("</p>"));
        }
    }
}
