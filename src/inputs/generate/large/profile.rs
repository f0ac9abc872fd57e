//! The kinds of large input. Each is aimed at other mistakes, so they differ in every column.

use crate::inputs::graph::Form;
use crate::model::Edge;

/// How many values follow one another, in an array or down the rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    Uniform,
    Highest,
    Lowest,
    Rising,
    Falling,
    /// Uniform, and then the lowest: a heap or a stack fills up, and drains.
    Draining,
    NearZero,
    /// Zero, or the value that is nearest to it.
    Zero,
    /// A string of one character and then of another, like brackets that nest. Numbers are the lowest.
    Nested,
}

/// Where a single number that is no size falls in its range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Lowest,
    Middle,
    UpperHalf,
    Highest,
}

/// Who gets a budget that sizes share, like `n * m <= 1e6` or a `total`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Balance {
    First,
    Even,
    Last,
}

/// What the sizes and values start from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Bounds,
    /// Each of many cases is as small as it can be.
    LeastSizes,
    /// One of the problem's own inputs, whose parts are repeated.
    SmallTest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Profile {
    pub name: &'static str,
    pub(super) values: Pattern,
    /// The first of several lists has the lowest values instead.
    pub(super) is_opposed: bool,
    pub(super) form: Form,
    pub(super) parameters: Level,
    pub(super) balance: Balance,
    /// Ranges in rows span nearly everything.
    pub(super) has_wide_ranges: bool,
    /// The first half of the rows are of the first kind, which builds what the other kinds then ask about.
    pub(super) builds_first: bool,
    /// The most cases, each tiny, where the others have the fewest, each huge.
    pub(super) has_many_cases: bool,
    pub(super) source: Source,
}

const RANDOM: Profile = Profile {
    name: "random",
    values: Pattern::Uniform,
    is_opposed: false,
    form: Form::Random,
    parameters: Level::UpperHalf,
    balance: Balance::Even,
    has_wide_ranges: false,
    builds_first: false,
    has_many_cases: false,
    source: Source::Bounds,
};

const MAX: Profile = Profile {
    name: "max",
    values: Pattern::Highest,
    form: Form::Star,
    parameters: Level::Highest,
    balance: Balance::First,
    has_wide_ranges: true,
    ..RANDOM
};

const DESCENDING: Profile = Profile {
    name: "descending",
    values: Pattern::Falling,
    form: Form::ReversedPath,
    parameters: Level::Middle,
    balance: Balance::Last,
    builds_first: true,
    ..RANDOM
};

const MANY: Profile = Profile { name: "many", has_many_cases: true, ..RANDOM };

impl Profile {
    pub const RANDOM: Self = RANDOM;

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Self::USUAL.into_iter().chain(Self::SPARE).chain(Self::LAST_RESORTS).chain(Self::LOOSE)
    }

    /// All of them, with the one first that is most like this edge case.
    pub fn nearest_to(edge: Edge) -> Vec<Self> {
        let nearest = match edge {
            Edge::Max => MAX,
            Edge::ManyTiny => MANY,
            Edge::Min | Edge::OneHuge => RANDOM,
        };
        [nearest]
            .into_iter()
            .chain(Self::USUAL.into_iter().chain(Self::SPARE).filter(|other| *other != nearest))
            .collect()
    }

    /// The profiles that come before this one.
    pub fn earlier(self) -> impl Iterator<Item = Self> {
        Self::all().take_while(move |other| *other != self)
    }

    pub fn test_name(self) -> String {
        format!("large-{}", self.name)
    }

    /// Why a format has no test of this profile.
    pub fn need(self) -> &'static str {
        match self {
            _ if self.is_loose() => "only a draft with guessed rules has one",
            _ if self.has_many_cases => "the input has no cases",
            _ if self.is_opposed => "the input has no two lists of free values",
            _ if self.values == Pattern::Nested => "the input has no string",
            _ => "the input has no lengths or counts",
        }
    }

    /// It is drawn without the rules that were guessed.
    pub fn is_loose(self) -> bool {
        Self::LOOSE.contains(&self)
    }

    /// It needs a [`super::Template`].
    pub fn is_grown(self) -> bool {
        self.source == Source::SmallTest
    }

    pub const USUAL: [Self; 7] = [
        RANDOM,
        MAX,
        Self {
            name: "ascending",
            values: Pattern::Rising,
            form: Form::Path,
            parameters: Level::Middle,
            has_wide_ranges: true,
            builds_first: true,
            ..RANDOM
        },
        DESCENDING,
        Self {
            name: "min",
            values: Pattern::Lowest,
            form: Form::Path,
            parameters: Level::Highest,
            has_wide_ranges: true,
            ..RANDOM
        },
        Self {
            name: "halves",
            values: Pattern::Draining,
            parameters: Level::Lowest,
            builds_first: true,
            ..RANDOM
        },
        MANY,
    ];

    /// For when few of the usual ones are valid, as under a bound on the answer, or the spec calls for one.
    pub const SPARE: [Self; 4] = [
        Self {
            name: "small-values",
            values: Pattern::NearZero,
            has_wide_ranges: true,
            builds_first: true,
            ..RANDOM
        },
        Self { name: "zeros", values: Pattern::Zero, parameters: Level::Lowest, ..RANDOM },
        Self { name: "nested", values: Pattern::Nested, ..RANDOM },
        // Nothing that is looked up is found, and everything is worth more than it costs.
        Self { name: "opposed", is_opposed: true, form: Form::Random, ..MAX },
    ];

    /// For a size that no other test has brought to its bound.
    pub const LAST_RESORTS: [Self; 3] = [
        Self {
            name: "many-tiny",
            values: Pattern::NearZero,
            has_many_cases: true,
            source: Source::LeastSizes,
            ..RANDOM
        },
        Self { name: "many-grown", has_many_cases: true, source: Source::SmallTest, ..RANDOM },
        Self { name: "grown", source: Source::SmallTest, ..RANDOM },
    ];

    /// A sample that is sorted or distinct by chance must not hide the worst case.
    const LOOSE: [Self; 3] = [
        Self { name: "loose-random", ..RANDOM },
        Self { name: "loose-max", ..MAX },
        Self { name: "loose-descending", ..DESCENDING },
    ];
}
