//! Why a failure may not be the solution's fault, and so is UNSURE.

use serde::{Deserialize, Serialize};

/// Users store these names with `judge settle`, so none is ever changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DoubtKind {
    /// The whole format is a guess from the samples.
    Draft,
    /// The input breaks a rule that every sample keeps.
    GuessedRule,
    /// The statement has a rule that was not understood, or lacks one that every problem has.
    Unread,
    /// The input is within one reading of a bound, and not within another.
    GuessedBound,
    /// The statement gives no limit, and the default one was passed.
    DefaultLimit,
    /// The field of this name is high, under a bound that the validator made up.
    High(String),
    ManyCases,
    LargeSizes,
    LargeAnswer,
    NoAnswer,
    OtherAnswer,
    ReferenceAnswer,
    /// The site accepted the solution, and a library's only reference answers otherwise.
    LoneReference,
    /// The same input passed when it was tried again.
    Chance,
    Overflow,
    UndefinedBehaviour,
}

impl DoubtKind {
    /// Those that any problem can have, and that `judge settle` takes.
    pub const GENERAL: [Self; 13] = [
        Self::Unread,
        Self::GuessedBound,
        Self::DefaultLimit,
        Self::LargeAnswer,
        Self::NoAnswer,
        Self::ManyCases,
        Self::LargeSizes,
        Self::OtherAnswer,
        Self::ReferenceAnswer,
        Self::LoneReference,
        Self::Chance,
        Self::Overflow,
        Self::UndefinedBehaviour,
    ];

    pub fn name(&self) -> String {
        String::from(match self {
            Self::Draft => "draft",
            Self::GuessedRule => "guessed-rule",
            Self::Unread => "unread",
            Self::GuessedBound => "guessed-bound",
            Self::DefaultLimit => "default-limit",
            Self::High(field) => return format!("high-{field}"),
            Self::ManyCases => "many-cases",
            Self::LargeSizes => "large-sizes",
            Self::LargeAnswer => "large-answer",
            Self::NoAnswer => "no-answer",
            Self::OtherAnswer => "other-answer",
            Self::ReferenceAnswer => "reference-answer",
            Self::LoneReference => "lone-reference",
            Self::Chance => "chance",
            Self::Overflow => "overflow",
            Self::UndefinedBehaviour => "undefined-behaviour",
        })
    }

    /// Saving the draft settles these two, and not `judge settle`.
    pub fn is_of_draft(&self) -> bool {
        matches!(self, Self::Draft | Self::GuessedRule)
    }

    pub fn is_of_statement(&self) -> bool {
        matches!(self, Self::Unread | Self::GuessedBound | Self::DefaultLimit)
    }

    /// A smaller input may be free of it.
    pub fn is_of_large_input(&self) -> bool {
        matches!(
            self,
            Self::High(_)
                | Self::GuessedBound
                | Self::ManyCases
                | Self::LargeSizes
                | Self::LargeAnswer
                | Self::NoAnswer
        )
    }

    /// Leaving out every wrong answer would pass any solution.
    pub fn can_be_forbidden(&self) -> bool {
        !matches!(self, Self::Draft | Self::Unread | Self::OtherAnswer | Self::LoneReference)
    }
}

#[derive(Clone, Debug)]
pub struct Doubt {
    pub kind: DoubtKind,
    /// What is odd, and what to look for in the statement.
    pub reason: String,
}

impl Doubt {
    pub fn new(kind: DoubtKind, reason: impl Into<String>) -> Self {
        Self { kind, reason: reason.into() }
    }
}

/// The doubts about one failure that the user has not settled, as reports give them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Doubts {
    pub reason: String,
    /// The command that makes such failures count.
    pub allow: String,
    /// The command that leaves such inputs out.
    pub forbid: Option<String>,
    #[serde(skip)]
    pub kinds: Vec<DoubtKind>,
}
