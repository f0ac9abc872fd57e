//! How an output is compared with its answer.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub layout: Layout,
    pub ignore_case: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
    /// The answer is taken byte for byte, so a BOM is ordinary text and nothing is decoded.
    pub raw: bool,
}

/// What flags allow on top of a problem's own comparison.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Leniency {
    pub tolerance: Option<f64>,
    pub ignore_case: bool,
    pub ignore_spacing: bool,
}

impl Comparison {
    /// The same, but a line break may not stand for a space.
    pub fn line_by_line(self) -> Self {
        if self.layout == Layout::Flowing { Self { layout: Layout::Lines, ..self } } else { self }
    }

    pub fn with(self, leniency: Leniency) -> Self {
        Self {
            layout: if leniency.ignore_spacing { Layout::Tokens } else { self.layout },
            ignore_case: self.ignore_case || leniency.ignore_case,
            absolute_tolerance: leniency.tolerance.or(self.absolute_tolerance),
            relative_tolerance: leniency.tolerance.or(self.relative_tolerance),
            raw: self.raw,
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
