//! How a solution is judged where the statement says so, and no setting does.

use super::{Flags, Judge};
use crate::formats::baekjoon_allowance;
use crate::model::{Allowance, Comparison, Layout, StatedLimits};
use crate::statement::Terms;

impl Judge {
    /// A library has the site's own figures.
    fn terms(&self) -> Option<&Terms> {
        self.sources
            .statement
            .as_ref()
            .filter(|_| !self.problem.has_unofficial_tests)
            .map(|statement| &statement.terms)
    }

    /// Each layer that may state limits, the strongest first.
    pub(super) fn limits(&self, flags: &Flags) -> [(&'static str, StatedLimits); 4] {
        [
            ("the flags", flags.limits),
            ("the problem", self.problem.limits),
            ("judge.toml", self.builder.settings.limits),
            ("the statement", self.terms().map(|terms| terms.limits).unwrap_or_default()),
        ]
    }

    pub fn stated_limits(&self, flags: &Flags) -> StatedLimits {
        self.limits(flags).into_iter().fold(StatedLimits::default(), |stated, (_, layer)| stated.or(layer))
    }

    /// What the problem's site adds to the limits for a language.
    pub(super) fn allowance(&self, language: &str) -> Option<&Allowance> {
        let is_baekjoons = self.terms().is_some_and(|terms| terms.has_allowances);
        self.problem
            .allowances
            .get(language)
            .or_else(|| baekjoon_allowance(language).filter(|_| is_baekjoons))
    }

    pub(super) fn stated_comparison(&self, own: Comparison) -> Comparison {
        let Some(terms) = self.terms().filter(|_| !own.raw) else { return own };
        let frees_layout = terms.ignores_spacing && own.layout == Layout::Lines && !own.is_layout_stated;
        let own = Comparison {
            layout: if frees_layout { Layout::Tokens } else { own.layout },
            ignore_case: own.ignore_case || terms.ignores_case || (frees_layout && terms.site_ignores_case),
            any_order: own.any_order || terms.any_order,
            any_inner_order: terms.any_inner_order,
            ..own
        };
        if own.has_tolerance() {
            return own;
        }
        Comparison {
            absolute_tolerance: terms.absolute_tolerance,
            relative_tolerance: terms.relative_tolerance,
            ..own
        }
    }

    /// The other answers are the same in another order.
    pub fn frees_only_order(&self) -> bool {
        let sentence = self.terms().and_then(|terms| terms.other_answers.as_ref());
        sentence.is_some_and(|sentence| sentence.contains("order") || sentence.contains("순서"))
    }

    /// What is printed for an input that has no answer.
    pub fn no_answer(&self) -> Option<&str> {
        self.sources.statement.as_ref()?.terms.no_answer.as_deref()
    }

    /// Why an output that differs from the answer may be right all the same.
    pub fn other_answers(&self) -> Option<String> {
        let sentence =
            self.terms().and_then(|terms| terms.other_answers.as_ref()).filter(|_| !self.problem.has_jury());
        let stated =
            sentence.map(|sentence| format!("the statement says \"{sentence}\", and there is no checker"));
        stated.or_else(|| {
            self.problem.lacks_checker.then(|| "the problem has several right answers, and no checker".into())
        })
    }
}
