//! Which field each of a statement's names means.

use super::chains::is_about_indices;
use super::formula::{Name, Term};
use super::layout::{Row, Width};
use super::sentence::{Formula, Section, Sentence};
use crate::infer::algebra::binary;
use crate::infer::outline::Outline;
use crate::inputs::{Expr, FieldId, Operator};

#[derive(Clone, Debug)]
pub struct Symbol {
    pub id: FieldId,
    /// With only the subscripts that are part of it, as in `s_x`.
    pub name: Option<Name>,
    /// The index of its first value, if it has many.
    pub first: i128,
    /// Of the form of a line that it is in.
    pub tag: Option<String>,
    /// The one that gives its line.
    pub sentence: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Names(pub Vec<Symbol>);

impl Symbol {
    /// A name for it in a spec.
    pub fn label(&self) -> String {
        let Some(name) = &self.name else { return "x".into() };
        let subscripts = name.subscripts.iter().filter_map(|subscript| match subscript {
            Term::Number(number) => Some(number.to_string()),
            other => Some(other.name()?.base.clone()),
        });
        [name.base.clone()].into_iter().chain(subscripts).collect::<Vec<_>>().join("_")
    }
}

impl Names {
    /// Several where forms of a line share a name, or where `x_i` stands for `x_1` and `x_2`. None for one value of a
    /// list, like `A_N`, since a spec cannot speak of that.
    pub fn find(&self, name: &Name, tag: Option<&str>) -> Vec<&Symbol> {
        let wanted = name.without_indices();
        let among = |is_wanted: &dyn Fn(&Name) -> bool| -> Vec<&Symbol> {
            let visible = self
                .0
                .iter()
                .filter(|symbol| symbol.tag.is_none() || tag.is_none() || symbol.tag.as_deref() == tag);
            visible.filter(|symbol| symbol.name.as_ref().is_some_and(is_wanted)).collect()
        };
        let is_kin = |own: &Name| own.subscripts == wanted.subscripts || wanted.subscripts.is_empty();
        let has_base = !among(&|own| own.base == wanted.base).is_empty();
        // Authors slip between `N` and `n`.
        let is_other_case = |own: &Name| {
            !has_base
                && Term::Name(name.clone()).as_index().is_none()
                && own.base.eq_ignore_ascii_case(&wanted.base)
        };
        // As the `q` of `l_q`, any letter that names nothing runs over a list.
        let is_running = |subscript: &Term| {
            subscript.name().is_some_and(|letter| {
                letter.base.len() == 1 && among(&|own| own.base == letter.base).is_empty()
            })
        };
        let tries: [&dyn Fn(&Name) -> bool; 4] = [
            &|own| *own == wanted,
            &|own| own.base == wanted.base && is_kin(own),
            &|own| is_other_case(own) && is_kin(own),
            &|own| *own == Name::bare(&wanted.base) && wanted.subscripts.iter().all(is_running),
        ];
        tries.into_iter().map(among).find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// `NM` as N times M.
    pub fn as_product(&self, name: &Name) -> Option<Term> {
        let letters = name.base.split_inclusive(|_| true).map(|letter| Term::Name(Name::bare(letter)));
        let is_product =
            name.base.len() > 1 && name.subscripts.is_empty() && self.find(name, None).is_empty();
        letters.reduce(|left, right| Term::binary(Operator::Multiply, left, right)).filter(|_| is_product)
    }

    /// A number of rows or of values, where `L_N` is the `L` of the row at hand.
    pub fn count(&self, term: &Term) -> Option<Expr> {
        match term {
            Term::Number(number) => Some(Expr::Number(*number)),
            Term::Binary(operator, sides) => {
                Some(binary(*operator, self.count(&sides[0])?, self.count(&sides[1])?))
            }
            Term::Name(name) => match self.as_product(name) {
                Some(product) => self.count(&product),
                None => [name, &Name::bare(&name.base)]
                    .into_iter()
                    .find_map(|name| Some(Expr::Name(self.find(name, None).last()?.id))),
            },
            _ => None,
        }
    }

    /// A line may get its names only from the bounds that follow it: "the second line has the heights (1 ≤ H_i ≤ 9)".
    pub fn adopt(&mut self, sentences: &[Sentence<'_>], outline: &mut Outline) {
        for (number, sentence) in
            sentences.iter().enumerate().filter(|(_, sentence)| sentence.section == Section::Input)
        {
            let mut new: Vec<Name> = Vec::new();
            for (_, formula) in sentence.formulas_in(&sentence.words) {
                let Formula::Chain(chain) = formula else { continue };
                if is_about_indices(chain, &|_| false) {
                    continue;
                }
                for name in chain
                    .sides
                    .iter()
                    .flatten()
                    .filter(|term| term.as_index().is_none())
                    .flat_map(Term::names)
                {
                    let name = name.without_indices();
                    new.extend((self.find(&name, None).is_empty() && !new.contains(&name)).then_some(name));
                }
            }
            let line = self.0.iter().map(|symbol| symbol.sentence).filter(|line| *line <= number).max();
            let unnamed: Vec<&mut Symbol> = self
                .0
                .iter_mut()
                .filter(|symbol| Some(symbol.sentence) == line && symbol.name.is_none())
                .collect();
            if unnamed.len() == new.len() {
                for (symbol, name) in unnamed.into_iter().zip(new) {
                    symbol.name = Some(name);
                    outline.fields[symbol.id].name = symbol.label();
                }
            }
        }
        outline.settle_names();
    }

    /// For an outline that another reader made. Its lines are matched with the statement's, as far as they agree.
    pub fn by_place(outline: &Outline, rows: &[Row]) -> Self {
        let mut symbols = Vec::new();
        let lines = outline.lines().into_iter().map(|(_, ids)| ids).filter(|ids| !ids.is_empty());
        for (ids, (cells, sentence)) in lines.zip(Row::lines(rows)) {
            let is_open = matches!(cells, [cell] if cell.width == Width::Unknown);
            if cells.len() != ids.len() && !is_open {
                break;
            }
            let name = |place: usize| {
                cells.get(place).filter(|_| cells.len() == ids.len()).and_then(|cell| cell.name.clone())
            };
            symbols.extend(ids.iter().enumerate().map(|(place, id)| Symbol {
                id: *id,
                name: name(place),
                first: 1,
                tag: None,
                sentence,
            }));
        }
        Self(symbols)
    }

    /// A validator's author has mostly kept the statement's names, so those serve for the fields that were not matched.
    pub fn with_own_names(mut self, outline: &Outline) -> Self {
        for id in outline.used_fields() {
            let own = Name::bare(outline.fields[id].name.split('_').next().unwrap_or_default());
            if self.0.iter().all(|symbol| symbol.id != id) {
                let name = self.find(&own, None).is_empty().then_some(own);
                self.0.push(Symbol {
                    id,
                    name,
                    first: 1,
                    tag: None,
                    sentence: self.0.last().map_or(0, |last| last.sentence),
                });
            }
        }
        self
    }
}
