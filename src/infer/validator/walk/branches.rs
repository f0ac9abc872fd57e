//! Branches. One that reads by an earlier tag becomes the forms of a line; of any other, one side is followed.

use std::collections::BTreeSet;

use super::values::Value;
use super::{Flow, Stop, Walked, Walker};
use crate::infer::algebra::{negated, parts, shifted};
use crate::infer::outline::{Domain, Ending};
use crate::infer::validator::cpp::{Expression, Statement};
use crate::infer::validator::layout::{self, Event};
use crate::inputs::{Expr, FieldId, Operator, Values};

const MAX_FORMS: usize = 16;

impl Walker {
    pub(super) fn branch(&mut self, condition: &Expression, branches: &[Statement; 2]) -> Walked<Flow> {
        let test = self.value(condition)?;
        if let Some(constant) = test.constant() {
            return self.statement(&branches[usize::from(constant == 0)]);
        }
        let is_reading = self.repeat.is_some() && self.exemptions.is_empty() && !self.is_computing;
        let ends_rows = |branch: &Statement| match branch.last() {
            Statement::Return(_) => self.reads_of(branch).iter().any(|method| method == "readEof"),
            last => matches!(last, Statement::Break),
        };
        if let Some(side) = branches.iter().position(ends_rows)
            && is_reading
        {
            let closes = if side == 0 { test } else { test.negated() };
            self.note_closing_line(closes);
            return self.statement(&branches[1 - side]);
        }
        let reads = branches.each_ref().map(|branch| self.value_reads(branch));
        let spaces = branches.each_ref().map(|branch| self.reads_of(branch));
        let jumps = |side: usize| matches!(branches[side].last(), Statement::Continue | Statement::Return(_));
        if reads != [0, 0] || (0..2).any(|side| jumps(side) && !spaces[side].is_empty()) {
            let side = self.side_to_follow(&test, reads)?;
            return self.statement(&branches[side]);
        }
        self.white_space(spaces.map(|methods| methods.concat()));
        let may_jump = (0..2).any(|side| jumps(side) || matches!(branches[side].last(), Statement::Break));
        for (side, branch) in branches.iter().enumerate() {
            self.follow_checks(branch, if side == 0 { test.clone().negated() } else { test.clone() })?;
            self.unsettle(branch, |_| Value::Unknown);
        }
        // What follows a jump holds only if the jump is not taken. Where nothing is read, it can be passed over.
        Ok(if may_jump && self.is_computing { Flow::Return(Value::Unknown) } else { Flow::Next })
    }

    /// `test ? a : b`
    pub(super) fn choice(&mut self, [test, chosen, other]: &[Expression; 3]) -> Walked<Value> {
        let test = self.value(test)?;
        if let Some(constant) = test.constant() {
            return self.value(if constant == 0 { other } else { chosen });
        }
        let method = |side: &Expression| match side {
            Expression::Call { callee, .. } => match &**callee {
                Expression::Member(_, method) if method.starts_with("read") => method.clone(),
                _ => String::new(),
            },
            _ => String::new(),
        };
        let methods = [method(chosen), method(other)];
        if methods.iter().any(|method| !matches!(&**method, "" | "readSpace" | "readEoln")) {
            self.outline.is_partial = true;
            return self.value(other);
        }
        self.white_space(methods);
        Ok(Value::Unknown)
    }

    /// Whether it holds for the greatest values, in a row that is neither the first nor the last.
    fn holds_when_large(&self, condition: &Expr) -> bool {
        let most = |id| self.outline.extremes(&Expr::Name(id)).map_or(2, |(_, most)| most);
        condition.holds(&Values::new((0..self.outline.fields.len()).map(most).collect(), 3))
    }

    /// Each side of a branch calls these methods, which read only white space.
    fn white_space(&mut self, sides: [String; 2]) {
        if sides.iter().any(|methods| methods.contains("readSpace")) {
            self.events.push(Event::Space);
        }
        match sides.map(|methods| methods.contains("readEoln")) {
            [true, true] => self.events.push(Event::LineEnd),
            [false, false] => {}
            _ => self.events.push(Event::LineEndAtTimes),
        }
    }

    /// Notes the checks of a branch that reads no value, and is not taken when `exemption` holds.
    fn follow_checks(&mut self, branch: &Statement, exemption: Value) -> Walked<()> {
        let Value::Number(exemption) = exemption else { return Ok(()) };
        let (events, variables) = (self.events.len(), self.variables.clone());
        self.exemptions.push(exemption);
        let walked = self.statement(branch);
        self.exemptions.pop();
        self.events.truncate(events);
        self.variables = variables;
        walked.map(drop)
    }

    /// The rows end when `closes` holds. The line is only a first guess: the small inputs show all of it.
    fn note_closing_line(&mut self, closes: Value) {
        let words: Vec<String> = match &closes {
            Value::IsOneOf(_, words) => words.iter().take(1).cloned().collect(),
            Value::Number(condition) => {
                let value = |part: &Expr| match part {
                    Expr::Binary(Operator::Equal, sides) => Some(sides[1].constant()?.to_string()),
                    _ => None,
                };
                parts(condition, Operator::And).into_iter().filter_map(value).collect()
            }
            _ => Vec::new(),
        };
        if let Some(repeat) = self.repeat.map(|repeat| &mut self.outline.repeats[repeat]) {
            // A limit that is checked before the closing line is known counts that line too.
            if repeat.ending == Ending::EndOfInput {
                repeat.count.high = repeat.count.high.take().map(|limit| shifted(limit, -1));
            }
            repeat.ending = Ending::Line(words.join(" "));
        }
        if let Value::Number(closes) = closes {
            self.require(negated(closes));
        }
    }

    fn side_to_follow(&mut self, test: &Value, reads: [usize; 2]) -> Walked<usize> {
        let tested = match test {
            Value::Number(condition) => condition.names(),
            Value::IsOneOf(id, _) => vec![*id],
            _ => Vec::new(),
        };
        let is_tag = |id: &FieldId| {
            self.outline.fields[*id].repeat == self.repeat
                && !self.forced.contains_key(&self.sites[*id])
                && self.may_fork
                && self.has_few_values(*id)
        };
        if let Some(tag) = tested.into_iter().find(is_tag) {
            return Err(Stop::Fork(tag));
        }
        self.outline.is_partial = true;
        if let Value::Number(condition) = test {
            return Ok(usize::from(!self.holds_when_large(condition)));
        }
        Ok(usize::from(reads[1] > reads[0]))
    }

    fn has_few_values(&self, id: FieldId) -> bool {
        let field = &self.outline.fields[id];
        field.count.is_none()
            && (matches!(field.domain, Domain::Text(_)) || !self.listed_values(id).is_empty())
    }

    /// All the values of a field, if they are few.
    fn listed_values(&self, id: FieldId) -> Vec<String> {
        let values = match &self.outline.fields[id].domain {
            Domain::Words(words) => words.clone(),
            Domain::Numbers { range, decimals: 0 } => match (&range.low, &range.high) {
                (Some(Expr::Number(low)), Some(Expr::Number(high))) => {
                    (*low..=*high).take(MAX_FORMS + 1).map(|value| value.to_string()).collect()
                }
                _ => Vec::new(),
            },
            Domain::Text(pieces) => match &pieces[..] {
                [piece] if piece.length.high == Some(Expr::Number(1)) => {
                    piece.characters.iter().flatten().map(char::to_string).collect()
                }
                _ => Vec::new(),
            },
            Domain::Numbers { .. } => Vec::new(),
        };
        if values.len() <= MAX_FORMS { values } else { Vec::new() }
    }

    /// The values of a tag, in the order in which the body compares with them.
    fn tags(&self, id: FieldId, body: &Statement) -> Vec<String> {
        let mut compared = Vec::new();
        self.visit_deeply(body, &mut |expression| {
            if let Expression::Binary("==" | "!=", sides) = expression
                && let Expression::Text(word) = &sides[1]
                && !word.is_empty()
            {
                compared.push(word.clone());
            }
        });
        let listed = self.listed_values(id);
        if !listed.is_empty() {
            compared.retain(|word| listed.contains(word));
        }
        let mut seen = BTreeSet::new();
        compared.into_iter().chain(listed).filter(|word| seen.insert(word.clone())).take(MAX_FORMS).collect()
    }

    /// What a repeat's body, or the whole program, reads.
    pub(super) fn forms_of(&mut self, body: &Statement) -> Walked<Vec<Event>> {
        let outer = (std::mem::take(&mut self.events), self.may_fork);
        let walked = self.follow_forms(body);
        (self.events, self.may_fork) = outer;
        walked
    }

    fn follow_forms(&mut self, body: &Statement) -> Walked<Vec<Event>> {
        let variables = self.variables.clone();
        self.may_fork = true;
        let tag = match self.statement(body) {
            Err(Stop::Fork(tag)) => tag,
            walked => return walked.map(|_| std::mem::take(&mut self.events)),
        };
        let (site, mut forms) = (self.sites[tag], Vec::new());
        self.may_fork = false;
        for word in self.tags(tag, body) {
            self.variables.clone_from(&variables);
            self.events.clear();
            self.forced.insert(site, word.clone());
            let walked = self.statement(body);
            self.forced.remove(&site);
            match (walked, self.repeat) {
                (Ok(Flow::Break), Some(repeat)) => self.outline.repeats[repeat].ending = Ending::Line(word),
                (Ok(_), _) => forms.push(std::mem::take(&mut self.events)),
                (Err(Stop::Refused), _) => {}
                (Err(stop), _) => return Err(stop),
            }
        }
        if forms.len() > 1 && forms.iter().all(|form| layout::is_tagged_line(form)) {
            return Ok(vec![Event::Forms(forms)]);
        }
        self.outline.is_partial |= forms.len() > 1;
        forms
            .into_iter()
            .max_by_key(Vec::len)
            .ok_or(Stop::Lost("branches on a value in a way that could not be followed"))
    }
}
