//! Says in a few words what a large input is like.

use super::Plan;
use super::profile::{Level, Pattern, Source};
use super::roles::{Role, SizeKind};
use crate::inputs::graph::Form;
use crate::inputs::syntax::{Field, Spec};

const MAX_NUMBERS: usize = 4;

/// `100,000`.
pub fn grouped(number: i128) -> String {
    let digits = number.unsigned_abs().to_string();
    let mut written = String::from(if number < 0 { "-" } else { "" });
    for (position, digit) in digits.chars().enumerate() {
        if position > 0 && (digits.len() - position).is_multiple_of(3) {
            written.push(',');
        }
        written.push(digit);
    }
    written
}

impl Plan {
    pub(super) fn description(&self, spec: &Spec) -> String {
        let is_many = self.profile.has_many_cases;
        let sizes = self.reached.iter().filter(|(at, _)| {
            let counts_cases = matches!(self.roles.sizes[at].kind, SizeKind::Cases(_));
            counts_cases || !is_many
        });
        let mut parts: Vec<String> =
            sizes.map(|(_, reach)| format!("{} = {}", reach.name, grouped(reach.value.into()))).collect();
        for (id, (code, _)) in &self.parameters {
            let field = &spec.fields[*id];
            if field.is_integer() {
                parts.push(format!("{} = {}", field.name, grouped(field.number(*code))));
            }
        }
        parts.truncate(MAX_NUMBERS);
        if is_many || self.profile.is_grown() {
            let phrase = match (self.profile.source, is_many) {
                (Source::SmallTest, true) => "the cases of a small test again and again",
                (Source::SmallTest, false) => "grown from a small test by repeating its parts",
                (Source::LeastSizes, _) => "many of the smallest cases",
                (Source::Bounds, _) => "many small cases",
            };
            parts.push(phrase.into());
            return parts.join(", ");
        }
        if let Some(first) = self.lowest_list() {
            parts.push(format!("{} all least and the rest all greatest", spec.fields[first].name));
            return parts.join(", ");
        }
        let has = |wanted: &dyn Fn(&Field, Role) -> bool| {
            spec.fields
                .iter()
                .zip(&self.roles.fields)
                .any(|(field, role)| !field.is_size && !field.joins_next && wanted(field, *role))
        };
        let is_string = |field: &Field| field.is_text() && field.length.is_some();
        let traits = [
            (self.roles.has_graph || has(&|_, role| role == Role::Parent), self.links()),
            (has(&|field, role| role == Role::Value && !is_string(field) && field.is_free()), self.numbers()),
            (has(&|field, _| !is_string(field) && field.order.is_distinct), self.distinct_numbers()),
            (has(&|field, _| is_string(field) && field.is_free()), self.strings()),
            (
                self.profile.has_wide_ranges && has(&|field, role| role == Role::End && field.is_column),
                "the widest ranges",
            ),
            (self.profile.builds_first && self.roles.has_kinds, "the first kind of line first"),
            (self.roles.has_cases() && has(&|_, role| role == Role::Parameter), self.parameters_in_cases()),
        ];
        for (_, phrase) in traits.into_iter().filter(|(applies, _)| *applies) {
            if !parts.iter().any(|part| part == phrase) {
                parts.push(phrase.into());
            }
        }
        if parts.is_empty() { self.profile.name.into() } else { parts.join(", ") }
    }

    fn links(&self) -> &'static str {
        match self.profile.form {
            Form::Any | Form::Random => "random pairs",
            Form::Path => "a path",
            Form::ReversedPath => "a path from its far end",
            Form::Star => "a star",
        }
    }

    fn numbers(&self) -> &'static str {
        match self.profile.values {
            Pattern::Uniform => "random values",
            Pattern::Highest => "all equal and greatest",
            Pattern::Lowest | Pattern::Nested => "all equal and least",
            Pattern::Rising => "ascending",
            Pattern::Falling => "descending",
            Pattern::Draining => "half random and half least",
            Pattern::NearZero => "values near zero",
            Pattern::Zero => "all equal and nearest to zero",
        }
    }

    fn distinct_numbers(&self) -> &'static str {
        match self.profile.values {
            Pattern::Highest => "the greatest distinct values",
            Pattern::Lowest | Pattern::NearZero | Pattern::Zero | Pattern::Nested => {
                "the least distinct values"
            }
            Pattern::Draining => "random values",
            _ => self.numbers(),
        }
    }

    fn strings(&self) -> &'static str {
        match self.profile.values {
            Pattern::Uniform | Pattern::NearZero => "random characters",
            Pattern::Highest | Pattern::Lowest | Pattern::Zero => "one character throughout",
            Pattern::Rising => "sorted characters",
            Pattern::Nested => "one character and then another",
            Pattern::Falling => "two characters in turn",
            Pattern::Draining => "one character up to the last",
        }
    }

    fn parameters_in_cases(&self) -> &'static str {
        match self.profile.parameters {
            Level::Lowest => "the least parameters",
            Level::Middle => "parameters in mid-range",
            Level::UpperHalf => "high parameters",
            Level::Highest => "the greatest parameters",
        }
    }
}
