//! How an output is compared with its answer.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub layout: Layout,
    pub ignore_case: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
    /// The answer is taken byte for byte, so a BOM is ordinary text and nothing is decoded.
    pub raw: bool,
    /// An error is measured in 64-bit floats, so one that is exactly the tolerance may round past it.
    pub rounds_to_binary: bool,
    /// The tolerance does not apply between two whole numbers.
    pub has_exact_integers: bool,
}

/// What flags allow on top of a problem's own comparison.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Leniency {
    pub tolerance: Option<f64>,
    pub ignore_case: bool,
    pub ignore_spacing: bool,
}

impl Comparison {
    pub const LINES: Self = Self {
        layout: Layout::Lines,
        ignore_case: false,
        absolute_tolerance: None,
        relative_tolerance: None,
        raw: false,
        rounds_to_binary: false,
        has_exact_integers: false,
    };

    /// The same, but a line break may not stand for a space.
    pub fn line_by_line(self) -> Self {
        if self.layout == Layout::Flowing { Self { layout: Layout::Lines, ..self } } else { self }
    }

    /// Without the leeway that a passing output gets a note for.
    pub fn strict(self) -> Self {
        let has_tolerance = self.absolute_tolerance.or(self.relative_tolerance).is_some();
        Self { has_exact_integers: has_tolerance, ..self.line_by_line() }
    }

    pub fn with(self, leniency: Leniency) -> Self {
        Self {
            layout: if leniency.ignore_spacing { Layout::Tokens } else { self.layout },
            ignore_case: self.ignore_case || leniency.ignore_case,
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
