//! Puts what a set phrase says into an outline.

use std::collections::BTreeSet;

use super::claims::{Comparison, Subject};
use super::compare::ANYWHERE;
use super::formula::Term;
use super::phrases::{Measure, Property};
use super::reader::Reader;
use super::sentence::{Sentence, wording};
use crate::infer::algebra::{binary, shifted};
use crate::infer::outline::{Domain, Field, Origin, Outline, Part, Range};
use crate::infer::print::member;
use crate::infer::rules::Rule;
use crate::infer::samples::text_of;
use crate::inputs::{Expr, FieldId, Operator};

impl Reader<'_> {
    /// False if the outline may now allow an input that breaks it.
    pub(super) fn apply(&mut self, subject: &Subject, property: &Property) -> bool {
        let is_many = |outline: &Outline, id: FieldId| !outline.is_parameter(id);
        let is_text = |outline: &Outline, id: FieldId| outline.fields[id].is_text();
        let is_whole = |outline: &Outline, id: FieldId| outline.fields[id].is_whole();
        let modifier = |id: FieldId, text: &str| (id, Rule::Modifier(text.into()));
        let is_call = !self.outline.arguments.is_empty();
        match property {
            Property::Text if is_call => true,
            // A spec's order is within a row, and a statement's may be of the whole grid.
            Property::Distinct | Property::Sorted { .. } | Property::Permutation
                if is_call && !self.fields_of(subject, &is_grid).is_empty() =>
            {
                false
            }
            Property::AtLeast(bound, measure) => self.bound(subject, bound, *measure, false),
            Property::AtMost(bound, measure) => self.bound(subject, bound, *measure, true),
            Property::Text => {
                let may_be_text = |outline: &Outline, id: FieldId| {
                    let field = &outline.fields[id];
                    field.count.is_none()
                        && !outline.is_counted_by(id)
                        && (field.is_text() || field.is_whole())
                };
                // "The length n of the string" does not make n one, and it is bounded as a number.
                let mut ids = self.fields_of(subject, &may_be_text);
                ids.retain(|id| {
                    !self.outline.fields[*id].is_text() && !self.is_compared(*id) && !self.has_validator
                });
                let is_named = |id: FieldId| {
                    subject
                        .names
                        .iter()
                        .any(|name| self.names.find(name, None).iter().any(|symbol| symbol.id == id))
                };
                let is_own = |id: FieldId| {
                    self.names.0.iter().any(|symbol| symbol.id == id && symbol.sentence == self.current)
                };
                // "The size L, and then a string" is about the string that the sentence has already.
                let has_text =
                    (0..self.outline.fields.len()).any(|id| is_own(id) && self.outline.fields[id].is_text());
                let is_only = ids.len() == 1;
                ids.retain(|id| (is_named(*id) || (is_only && is_own(*id))) && !(has_text && is_own(*id)));
                ids.into_iter()
                    .for_each(|id| self.outline.fields[id].domain = text_of(&self.outline.fields[id]));
                true
            }
            Property::Length(length) => self.length(subject, length),
            Property::Letters(letters) => {
                // A field whose words the statement has quoted is not what a later "of letters" is about.
                let has_words = |reader: &Self, id| {
                    reader.alphabets.get(&id).is_some_and(|known| {
                        reader.outline.fields[id]
                            .seen
                            .iter()
                            .all(|word| word.len() > 1 && known.contains(word))
                    })
                };
                self.each(subject, &is_made_of_symbols, |reader, id| {
                    has_words(reader, id) || reader.allow(id, expanded(letters))
                })
            }
            Property::OneOf(members) => self.one_of(subject, members),
            Property::LettersBetween(first, last) => {
                self.each(subject, &|outline, id| outline.fields[id].is_text(), |reader, id| {
                    // Alphabets add up, so beside "lowercase letters" the rest must be taken out.
                    let part = expanded(&format!("{first}-{last}"));
                    let whole = ["a-z", "A-Z", "0-9"]
                        .map(expanded)
                        .into_iter()
                        .filter(|whole| whole.contains(&part[0]));
                    reader
                        .left_out_symbols
                        .entry(id)
                        .or_default()
                        .extend(whole.flatten().filter(|symbol| !part.contains(symbol)));
                    reader.allow(id, part)
                })
            }
            Property::Occurs(symbols, quantity) => self.count_symbols(subject, symbols, quantity),
            Property::NotOnly(symbols) => self.not_only(subject, symbols),
            Property::Lines(quantity) => self.count_lines(self.tag().as_deref(), quantity),
            Property::SameLength => match self.fields_of(subject, &is_text)[..] {
                [first, second] => self
                    .add(&[(second, Rule::Within(Range::exactly(Expr::Name(first)).by(Origin::Statement)))]),
                _ => false,
            },
            Property::Decimals(digits) => {
                let Term::Number(digits @ 0..=15) = *digits else { return false };
                let is_real = |outline: &Outline, id: FieldId| {
                    matches!(outline.fields[id].domain, Domain::Numbers { decimals: 1.., .. })
                };
                self.each(subject, &is_real, |reader, id| {
                    let mut outline = reader.outline.clone();
                    if let Domain::Numbers { decimals, .. } = &mut outline.fields[id].domain {
                        *decimals = digits as u32;
                    }
                    reader.keep(outline)
                })
            }
            Property::Remainder(divisor, left) => self.each(
                subject,
                &|outline, id| is_whole(outline, id) || is_text(outline, id),
                |reader, id| {
                    let left_over = Term::binary(Operator::Remainder, reader.measured(id), divisor.clone());
                    reader.compare_terms(left_over, Operator::Equal, Term::Number(*left))
                },
            ),
            Property::NonZero => self.each(subject, &is_whole, |reader, id| {
                reader.compare_terms(Term::Field(id), Operator::Unequal, Term::Number(0))
            }),
            Property::Prime => self.each(subject, &is_whole, |reader, id| {
                let mut candidates = reader.outline.candidates().into_iter();
                // The list has primes from all over the range, and so need not have the samples'.
                let primes = candidates.find(|(own, rule)| *own == id && matches!(rule, Rule::Primes(_)));
                reader.lists.extend(primes.clone());
                primes.is_some()
            }),
            Property::Distinct => self.distinct(subject),
            Property::Sorted { is_strict } => self.each(subject, &is_many, |reader, id| {
                reader.add(&[modifier(id, "sorted")])
                    && (!is_strict || reader.add(&[modifier(id, "distinct")]))
            }),
            Property::Permutation => self.each(
                subject,
                &|outline, id| is_many(outline, id) && is_whole(outline, id),
                |reader, id| {
                    let Some(count) = reader.outline.list_length(id).cloned() else { return false };
                    [1, 0].into_iter().any(|first| {
                        let range =
                            Range::new(Some(Expr::Number(first)), Some(shifted(count.clone(), first - 1)))
                                .by(Origin::Statement);
                        reader.add(&[(id, Rule::Within(range)), modifier(id, "distinct")])
                    })
                },
            ),
            Property::Symmetric => {
                self.each(subject, &is_many, |reader, id| reader.add(&[modifier(id, "symmetric")]))
            }
            Property::Diagonal(value) => self.each(subject, &is_many, |reader, id| {
                let symbol = value.written().map(|value| member(&value, &reader.outline.fields[id].domain));
                symbol.is_some_and(|symbol| reader.add(&[modifier(id, &format!("diagonal {symbol}"))]))
            }),
            Property::Graph(property) => self.graph(property),
        }
    }

    /// False also if the subject is no field that is `wanted`.
    pub(super) fn each(
        &mut self,
        subject: &Subject,
        wanted: &dyn Fn(&Outline, FieldId) -> bool,
        mut apply: impl FnMut(&mut Self, FieldId) -> bool,
    ) -> bool {
        let ids = self.fields_of(subject, wanted);
        ids.iter().fold(!ids.is_empty(), |is_kept, id| apply(self, *id) && is_kept)
    }

    /// Its number, or the length of its string.
    fn measured(&self, id: FieldId) -> Term {
        if self.outline.fields[id].is_text() { Term::Bars(Term::Field(id).into()) } else { Term::Field(id) }
    }

    fn compare_terms(&mut self, left: Term, operator: Operator, right: Term) -> bool {
        self.compare(&Comparison::new(left, operator, right), None)
    }

    fn bound(&mut self, subject: &Subject, bound: &Term, measure: Measure, is_upper: bool) -> bool {
        let value = self.expr(bound, ANYWHERE);
        if measure == Measure::Answer {
            self.largest_answer =
                value.as_ref().and_then(Expr::constant).filter(|_| is_upper).or(self.largest_answer);
            return self.largest_answer.is_some();
        }
        let is_named = subject.names.iter().any(|name| !self.names.find(name, None).is_empty());
        // No list of a function's arguments is this long, so the words count something else.
        let is_no_length = !self.outline.arguments.is_empty()
            && value.as_ref().and_then(Expr::constant).is_some_and(|most| most > 10_000_000);
        // Words alone are taken for what still lacks the bound. A validator's is not tightened on so little.
        let wanted = |outline: &Outline, id: FieldId| {
            let field = &outline.fields[id];
            let Some(range) = field.range() else { return false };
            let (known, origin) =
                if is_upper { (&range.high, range.high_origin) } else { (&range.low, range.low_origin) };
            let is_open = is_named
                || known.is_none()
                || *known == value
                || !matches!(origin, Origin::Statement | Origin::Validator)
                || (!is_upper && (field.is_text() || *known == Some(Expr::Number(1))));
            match measure {
                // "Non-negative" is said of the values, and an empty list takes more than that to allow.
                _ if (is_no_length || value == Some(Expr::Number(0)))
                    && !is_named
                    && outline.is_count(id) =>
                {
                    false
                }
                Measure::Sum => is_named || field.is_text(),
                Measure::Count => is_open && (is_named || outline.is_count(id)),
                Measure::Length => {
                    is_open
                        && (is_named
                            || field.is_text()
                            || !outline.is_parameter(id)
                            || outline.fields.iter().all(|field| !field.is_text()))
                }
                _ => is_open && !field.is_text(),
            }
        };
        let is_kept = self.each(subject, &wanted, |reader, id| {
            let own = match measure {
                Measure::Sum => Term::Sum(reader.measured(id).into()),
                Measure::Magnitude if is_upper || value.as_ref().and_then(Expr::constant) > Some(1) => {
                    Term::Bars(Term::Field(id).into())
                }
                _ => reader.measured(id),
            };
            let (left, right) = if is_upper { (own, bound.clone()) } else { (bound.clone(), own) };
            let is_strict = matches!(bound, Term::Binary(_, sides) if sides[1] == Term::Number(1));
            reader.compare(&Comparison { is_strict, ..Comparison::new(left, Operator::AtMost, right) }, None)
        });
        // "Positive integers" may be said of numbers that have a tighter bound already.
        let is_past = |least: i128| {
            let numbers = self.fields_of(subject, &|outline, id| !outline.fields[id].is_text());
            let mut lows =
                numbers.iter().filter_map(|id| self.outline.fields[*id].range()?.low.as_ref()?.constant());
            lows.all(|low| low >= least) && self.fields_of(subject, &wanted).is_empty()
        };
        is_kept
            || (!is_upper
                && !is_named
                && matches!(value, Some(Expr::Number(least @ (0 | 1))) if is_past(least)))
    }

    /// Of a string, of a list, or of a number that is then a string of digits.
    fn length(&mut self, subject: &Subject, length: &Term) -> bool {
        let count = self.expr(length, ANYWHERE);
        let mut ids = self.fields_of(subject, &|outline, id| {
            !outline.is_counted_by(id) && !count.as_ref().is_some_and(|count| count.mentions(id))
        });
        if subject.names.is_empty() && ids.iter().any(|id| self.outline.fields[*id].is_text()) {
            ids.retain(|id| self.outline.fields[*id].is_text());
        }
        ids.iter().fold(!ids.is_empty(), |is_kept, id| {
            let (before, field) = (self.outline.clone(), &self.outline.fields[*id]);
            if !field.is_text() && self.outline.list_length(*id) == count.as_ref() {
                return is_kept;
            }
            if field.is_integer() && !self.is_compared(*id) && self.outline.arguments.is_empty() {
                self.outline.fields[*id].domain = text_of(field);
            }
            let is_said = self.outline.fields[*id].is_text()
                && self.compare_terms(self.measured(*id), Operator::Equal, length.clone());
            if !is_said {
                self.outline = before;
            }
            is_said && is_kept
        })
    }

    /// Alphabets are gathered from every sentence, and are tried once all are in.
    fn allow(&mut self, id: FieldId, symbols: impl IntoIterator<Item = String>) -> bool {
        self.alphabets.entry(id).or_default().extend(symbols);
        true
    }

    fn one_of(&mut self, subject: &Subject, members: &[Term]) -> bool {
        // "Either A or B", with no quotes.
        let letter = |term: &Term| {
            term.name().filter(|name| self.names.find(name, None).is_empty()).map(|name| name.base.clone())
        };
        let Some(mut symbols) = members
            .iter()
            .map(|member| member.written().or_else(|| letter(member)))
            .collect::<Option<Vec<String>>>()
            .filter(|symbols| !symbols.is_empty())
        else {
            return false;
        };
        if self.sentences[self.current].words.contains('…') && symbols.iter().all(|symbol| symbol.len() == 1)
        {
            // "`1`, `2`, …, `9`" runs from the one before the last.
            let ends: Vec<&String> = symbols.iter().rev().take(2).rev().collect();
            symbols.extend(expanded(&format!("{}-{}", ends[0], ends[ends.len() - 1])));
        }
        symbols = symbols
            .into_iter()
            .flat_map(|symbol| {
                if ["a-z", "A-Z", "0-9"].contains(&&*symbol) { expanded(&symbol) } else { vec![symbol] }
            })
            .collect();
        let are_numbers = symbols.iter().all(|symbol| symbol.parse::<i64>().is_ok());
        let wanted = |outline: &Outline, id: FieldId| {
            let is_open = !subject.names.is_empty() || !outline.fields[id].has_stated_bound();
            is_made_of_symbols(outline, id) || (are_numbers && is_open && !outline.is_count(id))
        };
        self.each(subject, &wanted, |reader, id| reader.allow(id, symbols.clone()))
    }

    /// Gives each field the symbols that the statement lists for it, if the samples have no others.
    pub(super) fn settle_alphabets(&mut self) {
        for (id, mut symbols) in std::mem::take(&mut self.alphabets) {
            self.left_out_symbols.get(&id).into_iter().flatten().for_each(|symbol| {
                symbols.remove(symbol);
            });
            let mut outline = self.outline.clone();
            let are_letters = symbols.iter().all(|symbol| symbol.chars().count() == 1);
            let numbers: BTreeSet<i128> =
                symbols.iter().filter_map(|symbol| symbol.parse::<i64>().ok().map(i128::from)).collect();
            let field = &mut outline.fields[id];
            match (&mut field.domain, numbers.first().zip(numbers.last())) {
                (Domain::Text(_), _) if self.has_validator => continue,
                (Domain::Text(pieces), _) if are_letters => {
                    pieces[0].characters = Some(symbols.iter().flat_map(|symbol| symbol.chars()).collect())
                }
                (Domain::Numbers { range, .. }, Some((low, high)))
                    if high - low + 1 == symbols.len() as i128 =>
                {
                    *range =
                        Range::new(Some(Expr::Number(*low)), Some(Expr::Number(*high))).by(Origin::Statement);
                }
                (domain, _) => *domain = Domain::Words(symbols.into_iter().collect()),
            }
            field.rules.retain(|(rule, _)| !matches!(rule, Rule::Characters(_)));
            if self.keep(outline) {
                self.spelled.insert(id);
            }
        }
    }

    fn distinct(&mut self, subject: &Subject) -> bool {
        let named = self.fields_of(subject, &|_, _| true);
        let are_single = |outline: &Outline| {
            named.iter().all(|id| outline.is_parameter(*id) && outline.fields[*id].is_integer())
        };
        if subject.names.len() > 1 && are_single(&self.outline)
            || (named.len() > 1
                && named.len() <= 10
                && are_single(&self.outline)
                && !subject.names.is_empty())
        {
            let pairs = named.iter().flat_map(|first| {
                named.iter().filter(move |second| first < *second).map(move |second| (*first, *second))
            });
            return pairs.fold(true, |is_kept, (first, second)| {
                self.compare_terms(Term::Field(first), Operator::Unequal, Term::Field(second)) && is_kept
            });
        }
        // "The characters of S are distinct."
        let is_of_letters =
            wording!("characters|letters|문자[는가]").is_match(&self.sentences[self.current].words);
        let ids = self.fields_of(subject, &|outline, id| {
            !outline.is_parameter(id) || (is_of_letters && outline.fields[id].is_text())
        });
        let are_in_one_row = ids.iter().all(|id| {
            self.outline.fields[*id].count.is_none()
                && self.outline.fields[*id].repeat == self.outline.fields[ids[0]].repeat
        });
        match ids[..] {
            [] => false,
            [_, _, ..] if are_in_one_row => {
                // Of rows with no names, the first two numbers are what tells one from another, and that is the tighter rule.
                let keys = if subject.names.is_empty() { ids[..2].to_vec() } else { ids.clone() };
                let is_graph = self.edge_lists().first() == Some(&[ids[0], ids[1]])
                    && wording!("edges|roads|간선").is_match(&self.sentences[self.current].words);
                let rule = if is_graph { Rule::Edges(ids[0], "simple") } else { Rule::Keys(keys.clone()) };
                // "a and b are distinct" could also be within each row, or among all of them.
                self.add(&[(keys[keys.len() - 1], rule)]) && (subject.is_tuple || subject.names.is_empty())
            }
            _ => ids.iter().all(|id| self.add(&[(*id, Rule::Modifier("distinct".into()))])) && ids.len() == 1,
        }
    }

    /// Two neighbours in a row that both number the same things.
    fn edge_lists(&self) -> Vec<[FieldId; 2]> {
        let outline = &self.outline;
        let is_vertex = |id: &FieldId| {
            outline.fields[*id].is_integer() && outline.is_index(*id) && !outline.is_parameter(*id)
        };
        let pairs = outline.lines().into_iter().filter_map(|(_, ids)| {
            ids.windows(2).find(|pair| pair.iter().all(is_vertex)).map(|pair| [pair[0], pair[1]])
        });
        let lists: Vec<[FieldId; 2]> = pairs.collect();
        // Rows of another count are queries.
        lists
            .iter()
            .copied()
            .filter(|[from, _]| outline.list_length(*from) == outline.list_length(lists[0][0]))
            .collect()
    }

    fn graph(&mut self, property: &'static str) -> bool {
        let is_directed = |sentence: &Sentence<'_>| {
            wording!(r"\bdirected|one-way|one direction|unidirection").is_match(&sentence.words)
        };
        // Along one-way edges, being connected is not enough.
        if property == "reachable" && self.sentences.iter().any(is_directed) {
            return false;
        }
        // A simple directed graph may have an edge each way.
        let allows_both_ways = property == "simple"
            && wording!("simple|multi|parallel").is_match(&self.sentences[self.current].words)
            && self.sentences.iter().any(is_directed);
        let lists = self.edge_lists();
        let is_parent =
            |field: &Field| field.range().and_then(|range| range.high.as_ref()).is_some_and(Expr::uses_index);
        if self.outline.fields.iter().any(is_parent) && property != "no loops" {
            return true;
        }
        let mut is_kept = !lists.is_empty();
        for [from, to] in lists {
            let no_loops = (to, Rule::Holds(binary(Operator::Unequal, Expr::Name(from), Expr::Name(to))));
            let rules = match property {
                "no loops" => vec![no_loops],
                _ if allows_both_ways => vec![no_loops, (to, Rule::Keys(vec![from, to]))],
                "tree" | "reachable" => vec![(to, Rule::Edges(from, "connected"))],
                word => vec![(to, Rule::Edges(from, word))],
            };
            let is_tree = self.outline.has_edges_of_tree([from, to]);
            is_kept &= (property != "tree" || is_tree) && self.add(&rules);
        }
        is_kept
    }
}

fn is_grid(outline: &Outline, id: FieldId) -> bool {
    let is_outermost =
        |rows| outline.body.iter().any(|part| matches!(part, Part::Rows(own, _) if *own == rows));
    outline.fields[id].repeat.is_some_and(|rows| outline.fields[id].count.is_some() || !is_outermost(rows))
}

fn is_made_of_symbols(outline: &Outline, id: FieldId) -> bool {
    !matches!(outline.fields[id].domain, Domain::Numbers { .. })
}

/// `a-c` as `a`, `b` and `c`.
fn expanded(letters: &str) -> Vec<String> {
    let all: Vec<char> = letters.chars().collect();
    let ranges = all.windows(3).filter(|three| three[1] == '-').flat_map(|three| three[0]..=three[2]);
    ranges.chain(all.iter().copied().filter(|letter| *letter != '-')).map(String::from).collect()
}
