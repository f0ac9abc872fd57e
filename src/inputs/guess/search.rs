//! Finds the cheapest layouts that describe every sample, by growing layouts a part at a time, cheapest first.
//!
//! A repeat of several lines takes the rest of the input. Its body is grown on its first row, and each
//! stage is tried on all the rows.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::cost::{self, Cost};
use super::layout::{
    Count, Cursor, Form, Formula, Length, LineId, Part, Place, Samples, Sighting, Sightings, integer,
};

const MAX_STEPS: usize = 3000;
/// How many lines may be read in all, so that a large input takes bounded time.
const MAX_WORK: usize = 4_000_000;
const MAX_LINES: usize = 24;
/// How many layouts go on from one point of the samples.
const MAX_RIVALS: usize = 6;
/// A line with more tokens than this is an array or free text.
const MAX_COLUMNS: usize = 8;
/// How much dearer than the best a layout may be.
const MARGIN: Cost = 300;

/// The cheapest first. There may be none.
pub fn layouts(samples: &Samples<'_>) -> Vec<(Cost, Vec<Part>)> {
    let mut search = Search { samples, queue: BTreeMap::new(), queued: 0, work: 0 };
    search.push(Stage { cursors: samples.cursors(), ..Stage::default() });
    let mut found: Vec<(Cost, Vec<Part>)> = Vec::new();
    let mut visits: HashMap<_, usize> = HashMap::new();
    for _ in 0..MAX_STEPS {
        let Some((_, stage)) = search.queue.pop_first() else { break };
        if search.work > MAX_WORK || found.iter().any(|(best, _)| stage.cost > best + MARGIN) {
            break;
        }
        found.extend(search.finished(&stage));
        let positions: Vec<usize> = stage.cursors.iter().map(|cursor| cursor.rest.start).collect();
        let rivals = visits.entry((positions, stage.block.as_ref().map(|block| block.id))).or_default();
        *rivals += 1;
        if *rivals <= MAX_RIVALS && stage.lines < MAX_LINES {
            search.grow(&stage);
        }
    }
    found.sort_by_key(|(cost, _)| *cost);
    found
}

/// The start of a layout.
#[derive(Clone, Default)]
struct Stage {
    cost: Cost,
    parts: Vec<Part>,
    block: Option<Block>,
    cursors: Vec<Cursor>,
    /// The numbers that could count something.
    sizes: Vec<Size>,
    lines: LineId,
}

/// The repeat that takes the rest of the input.
#[derive(Clone)]
struct Block {
    id: usize,
    count: Count,
    body: Vec<Part>,
}

#[derive(Clone, Copy)]
struct Size {
    place: Place,
    /// It is all of its line.
    is_alone: bool,
    is_used: bool,
}

impl Stage {
    fn lengths(&self, formulas: &[Formula]) -> Vec<Length> {
        let of =
            |size: &Size| formulas.iter().map(|formula| Length::Of(size.place, *formula)).collect::<Vec<_>>();
        self.sizes.iter().flat_map(of).collect()
    }

    /// Between equal numbers, an array or a grid takes the first, and a list of edges or queries the second.
    fn count_with(&mut self, length: Length, prefers_second: bool) {
        let Some(position) = self.sizes.iter().position(|size| Some(size.place) == length.place()) else {
            return;
        };
        let rank = if prefers_second && position < 2 { 1 - position } else { position };
        self.cost += rank as Cost;
        if std::mem::replace(&mut self.sizes[position].is_used, true) {
            self.cost += cost::REUSE;
        }
    }

    /// A number that is the length of the string just read has its use, though no layout names it.
    fn count_characters(&mut self, samples: &Samples<'_>) {
        let is_length = |size: &&mut Size| {
            self.cursors.iter().all(|cursor| {
                let last = cursor.rest.start.checked_sub(1).map(|line| &samples.lines[line].tokens[..]);
                let length = cursor.length(samples, Length::Of(size.place, Formula::Same), 1);
                matches!(last, Some([text]) if length == Some(text.len()) && (text.len() > 3 || integer(text).is_none()))
            })
        };
        if let Some(size) = self.sizes.iter_mut().filter(|size| !size.is_used).find(is_length) {
            size.is_used = true;
        }
    }

    fn count_in(&mut self, part: &Part) {
        match part {
            Part::Line(_, Form::Values(_, Some(length))) => self.count_with(*length, false),
            Part::Line(..) => {}
            Part::Repeat(count, body) => {
                if matches!(count, Count::Exactly(Length::Fixed(_))) && !self.sizes.is_empty() {
                    self.cost += cost::UNCOUNTED_ROWS;
                }
                if let Count::Exactly(length) = count {
                    let is_list = matches!(body[..], [Part::Line(_, Form::Tagged | Form::Values(2.., None))]);
                    self.count_with(*length, is_list);
                }
                body.iter().for_each(|part| self.count_in(part));
            }
        }
    }
}

struct Search<'a> {
    samples: &'a Samples<'a>,
    /// By cost, and then by age.
    queue: BTreeMap<(Cost, usize), Stage>,
    queued: usize,
    work: usize,
}

impl Search<'_> {
    fn push(&mut self, stage: Stage) {
        self.queued += 1;
        self.queue.insert((stage.cost, self.queued), stage);
    }

    /// The stage as a whole layout, if it is one.
    fn finished(&mut self, stage: &Stage) -> Option<(Cost, Vec<Part>)> {
        let (mut cost, mut layout) = (stage.cost, stage.parts.clone());
        match &stage.block {
            None if layout.is_empty() || stage.cursors.iter().any(|cursor| !cursor.rest.is_empty()) => {
                return None;
            }
            None => {}
            Some(block) if block.body.is_empty() => return None,
            // `grow` has offered this as a repeat of one line.
            Some(block) if matches!(block.body[..], [Part::Line(..)]) && block.count != Count::UntilEnd => {
                return None;
            }
            Some(block) => {
                layout.push(Part::Repeat(block.count.clone(), block.body.clone()));
                self.work += self.samples.lines.len() / 8;
                cost += cost::of_body(&block.count, &block.body);
                cost += cost::of_evidence(self.samples, layout.last()?, &self.samples.read(&layout)?)?;
            }
        }
        // A first line of 1 is one case, and not a list of one row with more after it.
        let is_one = |lines: &Range<usize>| {
            self.samples.lines[lines.clone()].first().is_some_and(|line| line.text == "1")
        };
        if layout.len() > 2 && self.samples.ranges.iter().all(is_one) {
            cost += cost::UNSEEN_CASE;
        }
        for size in stage.sizes.iter().filter(|size| size.is_alone && !size.is_used) {
            match size.place.line {
                0 => cost += cost::IDLE_HEADER,
                line if line + 1 < stage.lines => cost += cost::IDLE_LINE,
                _ => {}
            }
        }
        Some((cost, layout))
    }

    fn grow(&mut self, stage: &Stage) {
        // The longest sample is the likeliest to have a row of every repeat.
        let unfinished = stage.cursors.iter().filter(|cursor| !cursor.rest.is_empty());
        let Some(cursor) = unfinished.max_by_key(|cursor| cursor.rest.len()) else { return };
        let width = self.samples.lines[cursor.rest.start].tokens.len();
        let fitting = |is_row| {
            let mut forms = forms(stage, width, is_row);
            forms.retain(|form| cursor.fits(self.samples, stage.lines, *form));
            forms
        };
        let (lines, rows) = (fitting(false), fitting(true));
        for form in lines {
            self.add(stage, Part::Line(stage.lines, form));
        }
        for count in self.counts(stage, cursor) {
            for form in &rows {
                self.add(stage, Part::Repeat(count.clone(), vec![Part::Line(stage.lines, *form)]));
            }
        }
        if stage.block.is_none() {
            let last = self.samples.lines[cursor.rest.end - 1].text;
            let mut counts: Vec<Count> =
                stage.lengths(&[Formula::Same]).into_iter().map(Count::Exactly).collect();
            counts.extend(is_closing(last).then(|| Count::Until(last.into())));
            counts.push(Count::UntilEnd);
            counts.into_iter().for_each(|count| self.open(stage, count));
        }
    }

    /// What may count the rows that start at the cursor.
    fn counts(&self, stage: &Stage, cursor: &Cursor) -> Vec<Count> {
        use Formula::{OneLess, OneMore, Same, Squared, Twice};
        let rest = &self.samples.lines[cursor.rest.clone()];
        let mut lengths = stage.lengths(&[Same, OneLess, OneMore, Twice, Squared]);
        lengths.retain(|length| {
            cursor.length(self.samples, *length, 1).is_some_and(|rows| (1..=rest.len()).contains(&rows))
        });
        let alike = rest.iter().take_while(|line| line.tokens.len() == rest[0].tokens.len()).count();
        if alike > 5 {
            lengths.push(Length::Fixed(alike));
        }
        let closing = rest.iter().skip(1).find(|line| is_closing(line.text));
        let until = closing.map(|line| Count::Until(line.text.into()));
        lengths.into_iter().map(Count::Exactly).chain(until).collect()
    }

    fn open(&mut self, stage: &Stage, count: Count) {
        let mut next = stage.clone();
        next.cost += cost::of_count(&count);
        if let Count::Exactly(length) = count {
            next.count_with(length, false);
            let rows = |cursor: &Cursor| cursor.length(self.samples, length, 1);
            if next.cursors.iter().any(|cursor| rows(cursor).is_none_or(|rows| rows > cursor.rest.len())) {
                return;
            }
            next.cursors.retain(|cursor| rows(cursor) > Some(0));
            // The count of cases is no size within a case.
            if stage.sizes.len() == 1 {
                next.sizes.clear();
            }
        }
        let is_closed = |cursor: &Cursor| matches!(count, Count::Until(_)) && cursor.rest.len() == 1;
        next.cursors.retain(|cursor| !cursor.rest.is_empty() && !is_closed(cursor));
        next.block = Some(Block { id: self.queued, count, body: Vec::new() });
        self.push(next);
    }

    fn add(&mut self, stage: &Stage, part: Part) {
        let (mut cursors, mut seen) = (Vec::new(), Sightings::new());
        let fits = stage.cursors.iter().all(|cursor| {
            let mut cursor = cursor.clone();
            let fits = cursor.read(self.samples, std::slice::from_ref(&part), &mut seen).is_some();
            cursors.push(cursor);
            fits
        });
        self.work += seen.iter().map(Vec::len).sum::<usize>();
        if !fits {
            return;
        }
        // The first row of a block is too little to go by; `finished` weighs them all.
        let evidence =
            if stage.block.is_some() { Some(0) } else { cost::of_evidence(self.samples, &part, &seen) };
        let Some(evidence) = evidence else { return };
        let mut next = Stage { cursors, lines: stage.lines + 1, ..stage.clone() };
        next.cost += cost::of_part(&part) + evidence;
        if let Part::Line(line, Form::Values(singles, array)) = part {
            let is_count = |column: &usize| {
                let token = |sighting: &Sighting| self.samples.lines[sighting.line].tokens[*column];
                seen[line].iter().all(|sighting| integer(token(sighting)) >= Some(0))
            };
            let sizes = (0..singles).filter(is_count).map(|column| Place { line, column });
            let is_alone = singles == 1 && array.is_none();
            next.sizes.extend(sizes.map(|place| Size { place, is_alone, is_used: false }));
        }
        next.count_in(&part);
        next.count_characters(self.samples);
        match &mut next.block {
            Some(block) => block.body.push(part),
            None => next.parts.push(part),
        }
        self.push(next);
    }
}

/// The forms to try for a line, or for the rows of a repeat, whose first has this many tokens.
fn forms(stage: &Stage, width: usize, is_row: bool) -> Vec<Form> {
    use Formula::{
        OneLess, OneMore, Pairs, RowsAfter, RowsLeft, Same, Squared, Twice, TwiceLessOne, TwicePlusOne,
        TwoLess,
    };
    let mut lengths = stage.lengths(&[Same, OneLess, OneMore, Twice, Squared]);
    if width > 4 {
        lengths.extend(stage.lengths(&[TwoLess, TwiceLessOne, TwicePlusOne, Pairs]));
    }
    if is_row {
        lengths.extend(stage.lengths(&[RowsAfter, RowsLeft]));
        lengths.push(Length::Index);
    }
    if width > 4 {
        lengths.push(Length::Fixed(width));
    }
    let mut forms: Vec<Form> = lengths.into_iter().map(|length| Form::Values(0, Some(length))).collect();
    for singles in 1..=width.min(4) {
        for column in 0..singles {
            let own = |formula| Some(Length::Of(Place { line: stage.lines, column }, formula));
            forms.extend([Form::Values(singles, own(Same)), Form::Values(singles, own(Twice))]);
        }
    }
    if width > 2 {
        forms.extend(stage.lengths(&[Same]).into_iter().map(|length| Form::Values(1, Some(length))));
    }
    if width <= MAX_COLUMNS {
        forms.push(Form::Values(width, None));
    }
    if is_row {
        forms.push(Form::Tagged);
    }
    forms.push(Form::Free);
    forms
}

/// Whether a line looks like one that ends the cases.
fn is_closing(line: &str) -> bool {
    const WORDS: [&str; 7] = ["end", "endofinput", "eoi", "exit", "quit", "stop", "#"];
    let is_null = |token: &str| matches!(token, "0" | "-1" | "0.0" | "-1.0" | "#" | "*" | "." | "$" | "***");
    line.split(' ').all(is_null) || WORDS.contains(&line.to_ascii_lowercase().as_str())
}
