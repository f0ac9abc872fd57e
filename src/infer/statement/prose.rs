//! Reads the lines of an input from sentences like "Each of the next m lines contains two integers u and v".

use super::formula::{Name, Term};
use super::layout::{Cell, Row, Width, cells};
use super::sentence::{Formula, MARK, Section, Sentence, wording};
use super::{block, misread};
use crate::inputs::Operator;

/// With more values than this, a line that does not name them is a list.
const MAX_UNNAMED: i128 = 4;

/// The likelier first: with and without the lines after the first as cases, and then with cases that are not counted.
pub fn readings(sentences: &[Sentence<'_>]) -> Vec<Vec<Row>> {
    let mut rows = rows(sentences);
    let plain = readings_of(rows.clone(), sentences);
    // "Each of the next Q lines has a query", whose forms are listed elsewhere.
    let Some(Row::Repeat { body, .. }) = rows.last_mut() else { return plain };
    let Some(forms) = block::listed_forms(sentences) else { return plain };
    *body = vec![forms];
    [readings_of(rows, sentences), plain].concat()
}

pub fn loose_readings<'a>(sentences: &'a [Sentence<'_>]) -> impl Iterator<Item = Vec<Row>> + 'a {
    misread::readings(&rows(sentences)).flat_map(|rows| readings_of(rows, sentences))
}

fn rows(sentences: &[Sentence<'_>]) -> Vec<Row> {
    let mut prose = Prose { rows: Vec::new(), names: Vec::new() };
    for (number, sentence) in
        sentences.iter().enumerate().filter(|(_, sentence)| sentence.section == Section::Input)
    {
        let words = wording!(r"\([^()]*‡[^()]*\)").replace_all(&sentence.words, "");
        let next_line = wording!(
            r"(?:,|;| and|[고며데])(?: and)? ((?:the |in the |on the )?(?:second|third|fourth|next|last|following) (?:§ )?line|followed by|then",
            r"|(?:그 )?(?:[둘셋넷]째|[두세네] ?번째|다음|이어서?|이후|마지막) ?(?:§|줄))"
        );
        let mut start = 0;
        for end in next_line
            .captures_iter(&words)
            .filter_map(|found| Some(found.get(1)?.start()))
            .chain([words.len()])
        {
            prose.clause(sentence, &words[start..end], number);
            start = end;
        }
    }
    // The bounds may still name what the one line holds.
    prose.rows.extend(prose.rows.is_empty().then(|| Row::line(vec![Cell::UNKNOWN], 0)));
    prose.rows
}

fn readings_of(rows: Vec<Row>, sentences: &[Sentence<'_>]) -> Vec<Vec<Row>> {
    let repeats = wording!(
        r"(?:several|multiple|many|number of) (?:test|case|data)|여러 ?개의? ?(?:테스트|데이터)",
        r"|end of (?:the )?file|^each line|여러 줄|^각 줄|파일의 끝|입력의 (?:맨 |가장 )?마지막"
    );
    let may_repeat =
        sentences.iter().any(|one| one.section == Section::Input && repeats.is_match(&one.words));
    // The last row may be the line that closes the input.
    let closes = wording!(r"last line of (?:the )?input|terminat|입력의 (?:맨 |가장 )?마지막");
    let bodies = rows.split_last().filter(|_| may_repeat).map(|(last, rest)| match last {
        Row::Line(_, sentence) if closes.is_match(&sentences[*sentence].words) => [rest, &rows[..]],
        _ => [&rows[..], rest],
    });
    let uncounted: Vec<Vec<Row>> = bodies
        .into_iter()
        .flatten()
        .filter(|body| !body.is_empty())
        .map(|body| vec![Row::Repeat { count: Term::Dots, first: 1, is_cases: true, body: body.to_vec() }])
        .collect();
    [counted(rows, sentences), uncounted].concat()
}

fn counted(rows: Vec<Row>, sentences: &[Sentence<'_>]) -> Vec<Vec<Row>> {
    let [Row::Line(forms, sentence), rest @ ..] = &rows[..] else { return vec![rows] };
    let ([Cell { name, .. }], false) = (&forms[0].1[..], rest.is_empty()) else { return vec![rows] };
    let is_cases = wording!(r"tests?\b|cases|\bsets\b|테스트|케이스").is_match(&sentences[*sentence].words);
    let name = name.clone().unwrap_or_else(|| Name::bare(if is_cases { "T" } else { "N" }));
    let count = Term::Name(name.clone());
    let body = match rest {
        [Row::Repeat { count: own, body, .. }] if *own == count => body,
        // "The next 2t lines describe the cases" adds nothing to what follows.
        [Row::Repeat { count: own, .. }, rest @ ..] if own.names() == [&name] => rest,
        rest => rest,
    };
    let head = Row::line(vec![Cell { name: Some(name), width: Width::One }], *sentence);
    let cases = vec![head, Row::Repeat { count, first: 1, is_cases, body: body.to_vec() }];
    match is_cases {
        true => vec![cases, rows.clone()],
        false => vec![rows.clone(), cases],
    }
}

/// Whether the sentence says what a line of the input holds.
pub fn is_about_lines(words: &str) -> bool {
    wording!(r"\blines?\b|\b(?:input|test|case)s?(?: file)? (?:is given|is (?:single|one)|contains|consists|starts|begins|holds)|\bfollows?\b|줄|주어(?:진다|집니다)|입력된다").is_match(words)
}

struct Prose {
    rows: Vec<Row>,
    names: Vec<Name>,
}

impl Prose {
    fn clause(&mut self, sentence: &Sentence<'_>, words: &str, number: usize) {
        // It only announces them.
        if wording!(r"(?:consists? of|contains?|has|takes|there are) [\x{E400}-\x{E7FF}] lines(?: of input)?\.|§ ?개?의? ?줄로").is_match(words) {
            return;
        }
        let count = self.count_of_rows(sentence, words);
        let is_next_line = wording!(
            r"(?:first|second|third|fourth|fifth|next|last|following|only|single|one|final|with|follows|by) line",
            r"|(?:째|첫|다음|마지막|한) ?(?:줄|행)"
        )
        .is_match(&wording!("¤ ?번째 ?[줄행]").replace_all(words, ""));
        let mut found = self.cells(sentence, words);
        let is_open = |cells: &[Cell]| matches!(cells, [Cell { name: None, width: Width::Unknown }]);
        let last: Vec<Cell> =
            Row::lines(&self.rows).last().map(|(cells, _)| cells.to_vec()).unwrap_or_default();
        let is_named = found.iter().any(|cell| cell.name.is_some());
        let last_is_open = is_open(&last)
            || (is_named && last.len() == found.len() && last.iter().all(|cell| cell.name.is_none()));
        if let (
            [Cell { name: None, width: list @ Width::List(..) }],
            [only @ Cell { name: Some(_), .. }],
            None,
            false,
        ) = (&last[..], &mut found[..], &count, is_next_line)
        {
            only.width = list.clone();
        }
        let is_of_each = wording!(r"\beach\b|-?th\b|\bevery\b|각").is_match(words)
            && !wording!("first|second|첫|둘").is_match(words);
        let (is_said, line) = (!is_open(&found), Row::line(found, number));
        match (count, self.rows.last_mut()) {
            (Some(count), _) => self.rows.push(Row::repeat(count, vec![line.clone()])),
            // It says what the rows of the sentence before hold.
            (None, Some(Row::Repeat { body, .. }))
                if last_is_open && is_said && (is_of_each || !is_next_line) =>
            {
                *body = vec![line.clone()]
            }
            (None, Some(last @ Row::Line(..))) if last_is_open && is_said && !is_next_line => {
                *last = line.clone()
            }
            (None, last)
                if is_next_line
                    || (is_about_lines(words)
                        && (is_said || last.is_none() && !wording!("case|test|케이스").is_match(words))) =>
            {
                // "The last line holds 0" ends the input, and "the answer is on one line" is no line of it.
                if is_said
                    || wording!(r"contain|consist|holds?|give|\bis\b|describ|주어|입력|들어|나[온오]")
                        .is_match(words)
                {
                    self.rows.push(line.clone());
                }
            }
            _ => return,
        }
        self.names.extend(
            Row::lines(&[line]).iter().flat_map(|(cells, _)| *cells).filter_map(|cell| cell.name.clone()),
        );
    }

    fn is_known(&self, term: &Term) -> bool {
        let is_known =
            |name: &&Name| self.names.iter().any(|known| known.base.eq_ignore_ascii_case(&name.base));
        term.names().iter().all(is_known)
    }

    fn count_of_rows(&self, sentence: &Sentence<'_>, words: &str) -> Option<Term> {
        let term = |mark: &str| sentence.terms_in(mark).pop();
        let from_to = wording!(
            r"(?:([둘두셋세넷네]|§) ?번?째 ?줄? ?(?:부터|에서) ?(§) ?(?:번?째|줄까지)|lines (§) ?(?:\.\.|…|to|through) ?(§))"
        );
        let counted = wording!(
            r"(§) (?:(?:more|following|subsequent|next|further) )?(?:lines|rows)\b|(§) ?개?[의에]? ?(?:각 )?(?:줄|행(?:[에의은이]| ?§ ?열에 걸))"
        );
        if wording!("첫째 줄과 둘째 줄|first and (?:the )?second lines").is_match(words) {
            return Some(Term::Number(2));
        }
        // "From the second line to the N+1-th" is N lines.
        let count = match from_to.captures(words).map(|found| found.extract()) {
            Some((_, [first, last])) => {
                let ordinal = (2..).zip(["둘두", "셋세", "넷네"]).find(|(_, words)| words.contains(first));
                let ordinal = ordinal.map(|(number, _)| Term::Number(number));
                let between = Term::binary(Operator::Subtract, term(last)?, ordinal.or_else(|| term(first))?);
                Term::binary(Operator::Add, between, Term::Number(1))
            }
            None => term(counted.captures(words)?.extract::<1>().1[0])?,
        };
        (self.is_known(&count) && count.as_index().is_none_or(|letter| letter == "k")).then_some(count)
    }

    fn cells(&self, sentence: &Sentence<'_>, words: &str) -> Vec<Cell> {
        if let Some(cells) =
            block::terms_of(sentence.text).and_then(|terms| cells(&terms)).filter(|cells| !cells.is_empty())
        {
            return cells
                .into_iter()
                .map(|cell| Cell { name: cell.name.as_ref().map(Name::without_indices), ..cell })
                .collect();
        }
        let quantity = wording!(
            r"(§) (?:[a-z-]+,? ){0,3}?(?:integers?|numbers?|values|elements|strings|words|characters|letters|digits|symbols)\b|(§) ?[개명칸](?:의? ?[^줄행각 의]|[ .,]*$| 주어)"
        );
        let quantity = quantity.captures_iter(words).filter_map(|found| {
            let mark = found.iter().skip(1).flatten().next()?;
            let is_of_rows =
                wording!("^ (?:[a-z]+ )?(?:lines|rows)|^개?의? ?(?:각 )?줄").is_match(&words[mark.end()..]);
            let is_bound = wording!("(?:most|least|than|to|and|exceed|string of) $")
                .is_match(&words[..mark.start()])
                && !found[0].contains("integer");
            sentence.terms_in(mark.as_str()).pop().filter(|term| {
                self.is_known(term) && !is_of_rows && !is_bound && term.as_index() != Some("i")
            })
        });
        let quantity = quantity.min_by_key(Term::is_constant);
        let mut found = cells(&self.new_names(sentence, words, quantity.as_ref())).unwrap_or_default();
        found.iter_mut().for_each(|cell| cell.name = cell.name.as_ref().map(Name::without_indices));
        let has_list = found.iter().any(|cell| cell.width != Width::One);
        let unnamed = |width| Cell { name: None, width };
        match (quantity, &mut found[..]) {
            _ if has_list => {}
            (Some(Term::Number(count @ 1..=MAX_UNNAMED)), []) => {
                return vec![unnamed(Width::One); count as usize];
            }
            (Some(Term::Number(count)), [_, _, ..]) => found.truncate(count.clamp(2, 100) as usize),
            (Some(count), []) => return vec![unnamed(Width::List(count, 1))],
            (Some(count), [only]) if !count.is_constant() => only.width = Width::List(count, 1),
            (_, [only])
                if !wording!(r"(?:single|one|an|the|contains) (?:[a-z-]+ )?(?:integer|number)\b")
                    .is_match(words) =>
            {
                only.width = Width::Unknown
            }
            (_, []) => return vec![Cell::UNKNOWN],
            _ => {}
        }
        found
    }

    /// The names that the clause brings in, with any dots between them.
    fn new_names(&self, sentence: &Sentence<'_>, words: &str, quantity: Option<&Term>) -> Vec<Term> {
        let remark = wording!(
            r"[—:;]| - |, (?:where|which|the)\b|\b(?:denot|mean|represent|describ|indicat|giving|saying|specify|such that|satisf)"
        );
        let mut terms: Vec<Term> = Vec::new();
        // Where the list of names began, if its last name is the one just before.
        let (mut first_end, mut last_end) = (None, 0);
        for (at, formula) in sentence.formulas_in(words) {
            let (before, after) = (&words[..at], &words[at + MARK..]);
            let names: Vec<Name> = match formula {
                Formula::Term(term @ (Term::Name(_) | Term::Tuple(_))) => {
                    term.names().into_iter().cloned().collect()
                }
                Formula::Term(_) => continue,
                Formula::Chain(chain) => {
                    chain.sides.iter().flatten().filter_map(Term::name).cloned().collect()
                }
            };
            let gap = &words[last_end..at];
            let goes_on = first_end.is_some() && wording!("^(?:[, …]|and|[와과])*$").is_match(gap);
            let is_announced = wording!(r"\b(?:integers?|numbers?|string|word|character)[,:]? $")
                .is_match(before)
                || wording!(
                    "^(?:(?:[, 와과][가-힣 ]*)¤)*(?:[이가]| §개의 정수로) (?:공백[가-힣 ]* )?주어[진집]"
                )
                .is_match(after);
            let is_due = matches!(quantity, Some(Term::Number(count)) if *count == terms.len() as i128 + 1);
            let is_in_remark = first_end.is_some_and(|end| remark.is_match(&words[end..at]))
                && !(is_announced && gap.contains(" and ") || is_due && gap.ends_with(" and "));
            if is_in_remark
                || wording!("either (?:¤,? )*(?:or )?$").is_match(before)
                || wording!("^(?:-|th\\b|'s|(?:(?:,|[와과]) ¤)*의|에|[을를] 이루|번|행|열| ?째)")
                    .is_match(after)
            {
                continue;
            }
            let is_full = matches!(quantity, Some(Term::Number(count)) if terms.len() as i128 >= *count)
                && !terms.contains(&Term::Dots)
                && !goes_on;
            for name in names.into_iter().filter(|_| !is_full) {
                let is_index = matches!(Term::Name(name.clone()).as_index(), Some("i" | "j"))
                    && !goes_on
                    && !is_announced;
                let is_same = |known: &Name| known.without_indices() == name.without_indices();
                let is_old = self.names.iter().any(is_same)
                    || (counts(after) && self.is_known(&Term::Name(name.clone())));
                let is_listed_anew =
                    (is_announced || goes_on) && matches!(formula, Formula::Term(_)) && !counts(after);
                if is_index
                    || (is_old && !is_listed_anew)
                    || terms
                        .iter()
                        .filter_map(Term::name)
                        .any(|known| is_same(known) || (known.base == name.base && !goes_on))
                {
                    continue;
                }
                terms.extend(
                    (goes_on && gap.contains('…') && terms.last() != Some(&Term::Dots)).then_some(Term::Dots),
                );
                terms.push(Term::Name(name));
                last_end = at + MARK;
                first_end.get_or_insert(last_end);
            }
        }
        terms
    }
}

/// Whether what follows a name shows that it is a count here.
pub fn counts(after: &str) -> bool {
    wording!(r"^ (?:[a-z-]+,? ){0,3}?(?:lines|rows|integers|numbers|characters|letters|strings|words)\b|^ ?[개명줄]").is_match(after)
        && !wording!("^ (?:is|are|and|consists?|contains?|has) ").is_match(after)
}
