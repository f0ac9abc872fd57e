//! How an output is compared with its answer.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub layout: Layout,
    /// A setting chose it, so a statement does not.
    pub is_layout_stated: bool,
    pub ignore_case: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
    /// The answer is taken byte for byte, so a BOM is ordinary text and nothing is decoded.
    pub raw: bool,
    /// An error is measured in 64-bit floats, so one that is exactly the tolerance may round past it.
    pub rounds_to_binary: bool,
    /// The tolerance does not apply between two whole numbers.
    pub has_exact_integers: bool,
    /// Lines may come in any order; or tokens, if the answer has one line; or the items of a list.
    pub any_order: bool,
    /// So may the items of each list within that list.
    pub any_inner_order: bool,
    /// Both sides are JSON, as a function's result is.
    pub by_value: bool,
}

/// What flags allow on top of a problem's own comparison.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Leniency {
    pub tolerance: Option<f64>,
    pub ignore_case: bool,
    pub ignore_spacing: bool,
    pub any_order: bool,
    pub by_value: bool,
}

impl Comparison {
    /// LeetCode's, for a function that returns real numbers.
    pub const USUAL_TOLERANCE: f64 = 1e-5;

    pub fn has_tolerance(&self) -> bool {
        self.absolute_tolerance.or(self.relative_tolerance).is_some()
    }

    pub const LINES: Self = Self {
        layout: Layout::Lines,
        is_layout_stated: false,
        ignore_case: false,
        absolute_tolerance: None,
        relative_tolerance: None,
        raw: false,
        rounds_to_binary: false,
        has_exact_integers: false,
        any_order: false,
        any_inner_order: false,
        by_value: false,
    };

    /// The same, but a line break may not stand for a space.
    pub fn line_by_line(self) -> Self {
        if self.layout == Layout::Flowing { Self { layout: Layout::Lines, ..self } } else { self }
    }

    /// Without the leeway that a passing output gets a note for.
    pub fn strict(self) -> Self {
        let has_tolerance = self.has_tolerance();
        Self { has_exact_integers: has_tolerance, ..self.line_by_line() }
    }

    pub fn with(self, leniency: Leniency) -> Self {
        Self {
            layout: if leniency.ignore_spacing { Layout::Tokens } else { self.layout },
            ignore_case: self.ignore_case || leniency.ignore_case,
            any_order: self.any_order || leniency.any_order,
            by_value: self.by_value || leniency.by_value,
            absolute_tolerance: leniency.tolerance.or(self.absolute_tolerance),
            relative_tolerance: leniency.tolerance.or(self.relative_tolerance),
            ..self
        }
    }
}

/// How much of the white space between tokens must match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    #[default]
    Lines,
    /// Like `Lines`, but a line break may stand for a space.
    Flowing,
    Tokens,
    Exact,
}
