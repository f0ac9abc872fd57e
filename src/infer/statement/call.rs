//! Writes the constraints on a function's arguments as those of an ordinary input, for the same reader.
//!
//! `nums.length`, `nums[i]` and `nums의 원소` become the marks of fields. Lengths that the statement says are equal become
//! one field, so that drawing and shrinking keep them so.

use std::collections::{BTreeMap, BTreeSet};

use regex::{Captures, NoExpand, Regex};

use super::formula::{Name, Parser};
use super::layout::Laid;
use super::names::{Names, Symbol};
use super::sentence::{Section, Sentence};
use crate::infer::arguments::{self, Argument, LENGTHS, Layout, VALUE, WIDTH};
use crate::inputs::FieldId;
use crate::model::Call;
use crate::statement::{self, Statement, compiled, pattern};

/// A sentence as the statement has it, and as it is read.
type Line<'a> = (&'a str, String);

pub fn laid<'a>(
    statement: &'a Statement,
    call: &Call,
    samples: &[&str],
) -> Option<(Laid, Vec<Sentence<'a>>)> {
    let names: Vec<String> = call.names.iter().map(|name| statement::plain(name)).collect();
    let mut arguments = arguments::of_samples(samples, &names).filter(|_| call.class.is_none())?;
    let all: Vec<&String> =
        statement.constraints.iter().chain(&statement.input).chain(&statement.story).collect();
    let says = |words: &Regex| all.iter().any(|sentence| words.is_match(sentence));
    let has_nodes = says(pattern!(r"[Nn]ode\.val"));
    let is_tree = has_nodes && says(pattern!(r"\b(?:trees?|BST)\b")) && !says(pattern!("linked list"));
    let mut lines: Vec<Line<'a>> = rules(statement, &names, is_tree)
        .into_iter()
        .map(|(text, said)| (text, in_one_notation(said)))
        .collect();
    for argument in &mut arguments {
        argument.is_tree |= is_tree && argument.depth() == 1 && argument.is_number();
        let width = compiled(&format!(
            r"\b{}\[\w\]\.length(?: = ({})\b)?",
            regex::escape(&argument.name),
            argument.members
        ));
        if lines.iter().flat_map(|(_, line)| width.captures_iter(line)).any(|found| found.get(1).is_none()) {
            argument.members = 0;
        }
    }
    let members = member_names(&arguments, &all);
    let marker = Marker::new(&arguments, has_nodes);
    lines.iter_mut().for_each(|(_, line)| *line = marker.marked(line));
    let (sizes, ties) = tie_lengths(&arguments, &mut lines);

    let mut words: BTreeSet<String> = members.iter().map(|(name, _)| name.base.clone()).collect();
    words.extend(
        lines
            .iter()
            .flat_map(|(_, line)| pattern!(r"\bQ[a-z]{2}").find_iter(line))
            .map(|mark| mark.as_str().into()),
    );
    words.extend(sizes.iter().cloned());
    let tied = |mark: &str, marks: &BTreeMap<String, FieldId>| {
        let words = marks.keys().cloned().collect();
        names_of(marks, &[]).count(&Parser::new(ties.get(mark)?, &words).term()?)
    };
    let Layout { outline, marks } = Layout::new(&arguments, &sizes, &tied)?;
    outline.spec_fitting(samples)?;
    // Every field is from the first sentence, which is empty, so that no phrase without a name favours one.
    let sentences = [("", String::new())]
        .iter()
        .chain(&lines)
        .map(|(text, line)| {
            let explains = pattern!(r"의미|나타[내낸냅]|뜻[하합]|담겨|(?:형[식태]|배열|번호|점수|수)입니다")
                .is_match(line)
                && !pattern!(r"[≤<]|합[은이]|\d ?입니다").is_match(line);
            Sentence::read_as(
                text,
                line,
                if explains { Section::Input } else { Section::Constraints },
                &words,
            )
        })
        .collect();
    let samples = samples.iter().map(|sample| (*sample).to_owned()).collect();
    Some((Laid { outline, names: names_of(&marks, &members), samples, is_ambiguous: false }, sentences))
}

fn names_of(marks: &BTreeMap<String, FieldId>, members: &[(Name, String)]) -> Names {
    let own = marks.iter().map(|(mark, id)| (Name::bare(mark), *id));
    let all = own.chain(members.iter().filter_map(|(name, mark)| Some((name.clone(), *marks.get(mark)?))));
    Names(all.map(|(name, id)| Symbol { id, name: Some(name), first: 0, tag: None, sentence: 0 }).collect())
}

/// The sentences that may restrict the arguments, each with the part of it that does. The story counts where it makes a
/// promise, or describes an argument by a word that the constraints do not have.
fn rules<'a>(statement: &'a Statement, names: &[String], is_tree: bool) -> Vec<(&'a str, &'a str)> {
    let listed = || {
        statement.constraints.iter().chain(&statement.input).take_while(|line| !line.starts_with("Follow"))
    };
    let is_no_rule = |line: &&String| {
        pattern!("return|반환|리턴|^예를 ?들어").is_match(line)
            && !pattern!("[≤<]|주어|입력|guarantee|generated").is_match(line)
    };
    let mut rules: Vec<(&str, &str)> =
        listed().filter(|line| !is_no_rule(line)).map(|line| (&**line, &**line)).collect();
    let shapes = [
        pattern!(r"sorted|ascending|descending|creasing order|정렬[된되]|차순으로 (?:담|주어|들어)"),
        pattern!(r"distinct|unique|permutation|서로 다른|중복"),
        pattern!(
            r"\b(?:valid|search tree|BST|complete|perfect|full|rotated|balanced|acyclic|connected|except|exactly)\b|올바른|연결"
        ),
        pattern!(r"strings \w+,? (?:all |each )?(?:of|have|with) (?:the )?(?:same|equal) length"),
        if is_tree { pattern!("linked list") } else { pattern!(r"\btree\b|트리") },
    ];
    for sentence in &statement.story {
        let given = pattern!(r"(?i),? ?\b(?:return|find|determine|write)\b|주어[질졌집]")
            .split(sentence)
            .next()
            .unwrap_or_default();
        let is_new = |shape: &&Regex| shape.is_match(given) && !listed().any(|line| shape.is_match(line));
        if pattern!(r"(?i)guarantee|\bassume|are generated|보장|가정합|경우만|경우는 (?:없|주어지지)")
            .is_match(sentence)
        {
            rules.push((sentence, sentence));
        } else if pattern!(r"(?i)\bgiven\b|there (?:is|are|exists)|주어").is_match(sentence)
            && shapes.iter().any(is_new)
        {
            rules.push((sentence, given));
        }
        // "An array nums of length n" names a size.
        let size = pattern!(r"\b(\w+) of (?:length|size) [a-z]\b(?:[,.]| [a-w]|$)").captures(sentence);
        let size = size.filter(|found| names.iter().any(|name| *name == found[1]));
        let size = size.filter(|_| !listed().any(|line| line.contains(" = "))).and_then(|found| found.get(0));
        rules.extend(size.map(|found| (&**sentence, found.as_str())));
    }
    rules
}

/// LeetCode's: `a.length`, `a[i]` and `Node.val`.
fn in_one_notation(sentence: &str) -> String {
    let rewrites = [
        (pattern!(r"([A-Za-z\d]) 배열([의은에])"), "$1$2"),
        (pattern!(r"^[가-힣 ]*(?:수|길이|크기) ([A-Za-z]\w*[은는] )"), "$1"),
        (pattern!(r"^(\w+)[은는] 길이[가는]? (\d+ ?이상,? \d+ ?이하인) (?:배열|문자열)"), "$1.length는 $2 "),
        (pattern!("원소의 값|모든 수"), "원소"),
        (
            pattern!(r"^(?:Each node has a unique value|All the values (?:of|in) the tree are unique)"),
            "Node.val are distinct",
        ),
        (pattern!(r"^(\w+) of (?:length|size) ([a-z])\b.{0,2}$"), "$2 = $1.length"),
        (
            pattern!(r"([\w\]])의? ?(?:(?:원소|행)의? ?(?:개수|수)|(?:행|세로)의? ?(?:길이|크기))"),
            "$1.length",
        ),
        (pattern!(r"([\w\]])의? ?(?:열|가로)의? ?(?:길이|개수|크기)"), "$1[i].length"),
        (pattern!(r"([\w\]])의 (?:각 |모든 )?(?:원소들?|행)|([\w\]]) ?원소들?"), "$1$2[i]"),
        (pattern!(r"(\])의 (?:각 |모든 )?원소들?"), "$1[j]"),
        (pattern!(r"([\w\]])(?:\(문자열\))?(?:의? ?(?:길이|크기)|\.(?:length|size)\(\))"), "$1.length"),
        (pattern!(r"(?:[Tt]he )?length of ([\w\[\]]+)"), "$1.length"),
        (
            pattern!(
                r"(?:[Tt]he )?number of (?:the )?nodes (?:in|of) (?:the |each |both )?(?:given |binary |linked )*(?:tree|list)s?"
            ),
            "Node.length",
        ),
        (pattern!(r"^Node\.length is ([a-z]+)\.$"), "$1 = Node.length"),
        (pattern!(r"(?:[Tt]he )?(?:input|test ?cases) (?:is|are) generated (?:such|so) that"), "guaranteed"),
        (pattern!(r"(?:represents?|forms?) an? (?:valid )?tree"), "tree"),
        (pattern!(r"\bunique\b"), "distinct"),
        (pattern!(r"(?:[Aa]ll )?(?:[Tt]he )?(?:values|elements|integers|numbers|strings) (?:of|in) "), ""),
        // The names of a row's values have been taken from it.
        (
            pattern!(r"^\w+\[i\] = \[[^\]]*\]\.?$|(?:정수 |문자열 )?배열 |[가-힣 ]*(?:매개변수|입력된 수,) "),
            "",
        ),
        (pattern!(r"영(소|대)문자"), "${1}문자"),
    ];
    rewrites.into_iter().fold(sentence.into(), |text, (pattern, replacement)| {
        pattern.replace_all(&text, replacement).into_owned()
    })
}

/// From `edges[i] = [u_i, v_i]`, each name with the mark of its field.
fn member_names(arguments: &[Argument], sentences: &[&String]) -> Vec<(Name, String)> {
    let of = |argument: &Argument| {
        let name = regex::escape(&argument.name);
        let row = compiled(&format!(
            r"\b{name}\b(?:\[\w\])?[^\[]{{0,60}}\[((?:[A-Za-z][\w()]*, ?){{{}}}[A-Za-z][\w()]*)\]",
            argument.members.checked_sub(1)?
        ));
        let found = sentences.iter().find_map(|sentence| row.captures(sentence))?;
        let words = pattern!("[A-Za-z]+").find_iter(&found[1]).map(|word| word.as_str().into()).collect();
        let names =
            found[1].split(',').map(|name| Some(Parser::new(name, &words).atom()?.name()?.without_indices()));
        names
            .zip(argument.value_parts())
            .map(|(name, part)| Some((name?, argument.mark(*part))))
            .collect::<Option<Vec<_>>>()
    };
    arguments.iter().filter_map(of).flatten().collect()
}

struct Marker<'a> {
    arguments: &'a [Argument],
    has_nodes: bool,
    reference: Regex,
}

impl<'a> Marker<'a> {
    fn new(arguments: &'a [Argument], has_nodes: bool) -> Self {
        let names = Vec::from_iter(arguments.iter().map(|argument| regex::escape(&argument.name))).join("|");
        let reference =
            compiled(&format!(r"`[^`]*`|'s\b|\b({names}|[Nn]ode)\b((?:\[[^\[\]]*\])*)(\.length|\.val)?"));
        Self { arguments, has_nodes, reference }
    }

    fn marked(&self, sentence: &str) -> String {
        let mark = |found: &Captures<'_>| {
            let name = found.get(1)?.as_str();
            let is_of_nodes = name.eq_ignore_ascii_case("node") && self.has_nodes && found.get(3).is_some();
            let meant = self.arguments.iter().filter(|own| {
                if is_of_nodes { own.depth() == 1 && own.is_number() } else { own.name == name }
            });
            let indices: Vec<&str> = found[2].split(['[', ']']).filter(|index| !index.is_empty()).collect();
            let marks = meant
                .map(|own| reference(own, &indices, found[0].ends_with(".length")))
                .collect::<Option<Vec<_>>>()?;
            (!marks.is_empty()).then(|| marks.join(", "))
        };
        self.reference
            .replace_all(sentence, |found: &Captures<'_>| mark(found).unwrap_or_else(|| found[0].into()))
            .into_owned()
    }
}

/// `None` for what a spec cannot speak of, such as the first value of a list.
fn reference(argument: &Argument, indices: &[&str], is_length: bool) -> Option<String> {
    let (depth, parts) = (argument.depth(), argument.value_parts());
    if is_length {
        return match indices.len() {
            1 if argument.members > 0 => Some(argument.members.to_string()),
            level if level < depth => Some(argument.mark(LENGTHS[level])),
            level => (level == depth && argument.is_text()).then(|| argument.mark(WIDTH)),
        };
    }
    let subscript = |index: &&str| match *index {
        running if pattern!(r"^[ijk](?: ?[-+] ?1)?$").is_match(running) => Some(running.to_owned()),
        other => pattern!("^[a-z]+$").is_match(other).then(|| "i".into()),
    };
    if argument.members > 0 {
        let row = indices.first().map_or(Some("i".into()), subscript)?;
        let marks: Vec<String> =
            parts.iter().map(|part| format!("{}_{{{row}}}", argument.mark(*part))).collect();
        return match indices.get(1).map(|column| column.parse::<usize>()) {
            Some(Ok(column)) => marks.get(column).cloned(),
            Some(Err(_)) => Some(marks.join(", ")),
            None => Some(format!("({})", marks.join(", "))),
        };
    }
    let subscripts = indices.iter().map(subscript).collect::<Option<Vec<_>>>()?.join(",");
    Some(
        argument.mark(VALUE) + &if indices.is_empty() { String::new() } else { format!("_{{{subscripts}}}") },
    )
}

/// Follows each `n = a.length = b.length` and `a.length = n - 1`. Gives the marks of the lengths that stay fields, and the
/// formula for each that does not.
fn tie_lengths(arguments: &[Argument], lines: &mut [Line<'_>]) -> (Vec<String>, BTreeMap<String, String>) {
    let marks = |parts: &dyn Fn(&Argument) -> Vec<char>| -> Vec<String> {
        arguments.iter().flat_map(|own| parts(own).into_iter().map(|part| own.mark(part))).collect()
    };
    let mut sizes = marks(&Argument::sizes);
    let widths = marks(&|own| {
        Vec::from_iter((own.is_text() && own.has_one_width && own.members == 0).then_some(WIDTH))
    });
    let numbers = marks(&|own| Vec::from_iter((own.depth() == 0 && own.is_number()).then_some(VALUE)));
    let mut ties = BTreeMap::<String, String>::new();
    // A second round ties what needs a name that a later sentence gives.
    for number in (0..lines.len()).chain(0..lines.len()) {
        let line = lines[number].1.clone();
        for run in line.split(['≤', '<', '≥', '>', ',']).filter(|run| run.contains('=')) {
            let sides: Vec<&str> = run
                .split('=')
                .map(|side| side.trim().trim_end_matches('.').trim_end_matches("입니다"))
                .collect();
            let is_length = |side: &&str| sizes.iter().chain(&widths).any(|mark| mark == side);
            let is_formula = |side: &&str| {
                let mut names = pattern!("[A-Za-z]+").find_iter(side).map(|name| name.as_str().to_owned());
                pattern!(r"^[\w ()+×/^-]+$").is_match(side)
                    && names.all(|name| {
                        numbers.contains(&name) || (sizes.contains(&name) && !sides.contains(&&*name))
                    })
            };
            let Some(first) = sides.iter().copied().filter(is_length).min() else { continue };
            let formula = sides.iter().copied().find(is_formula);
            let target = formula.map_or(first.into(), |text| {
                if text.contains(' ') { format!("({text})") } else { text.to_owned() }
            });
            let is_alias = |side: &&str| pattern!("^(?:[a-hk-z]|[a-z]{2,})$").is_match(side);
            let others: Vec<&str> = sides
                .iter()
                .copied()
                .filter(|side| *side != target && (is_length(side) || is_alias(side)))
                .collect();
            sizes.extend(
                (formula.is_none() && !sizes.iter().any(|size| size == first)).then(|| first.to_owned()),
            );
            for other in others {
                let word = compiled(&format!(r"\b{other}\b"));
                for text in lines.iter_mut().map(|(_, line)| line).chain(ties.values_mut()) {
                    *text = word.replace_all(text, NoExpand(&target)).into_owned();
                }
                sizes.retain(|size| size != other);
                ties.insert(other.into(), target.clone());
            }
        }
    }
    for argument in arguments.iter().filter(|own| own.is_text() && !sizes.contains(&own.mark(WIDTH))) {
        for (_, line) in lines.iter_mut() {
            let is_formula = line.contains(['≤', '<', '≥', '>', '=']);
            let lengths = argument.value_parts().iter().map(|part| argument.mark(*part));
            let word = if pattern!("[가-힣]").is_match(line) { "길이" } else { "length" };
            let lengths =
                lengths.map(|mark| if is_formula { format!("|{mark}|") } else { format!("{mark} {word}") });
            *line = line.replace(&argument.mark(WIDTH), &Vec::from_iter(lengths).join(", "));
        }
    }
    (sizes, ties)
}
