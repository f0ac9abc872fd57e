//! How a test's input is made again.

use serde::Deserialize;

use super::Source;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Recipe {
    Program { generator: Box<Source>, args: Vec<String> },
    Spec { draw: Draw, seed: u64 },
}

impl Recipe {
    /// A name for its test.
    pub fn name(&self) -> String {
        match self {
            Self::Program { generator, args } => {
                let stem = generator.path.file_stem().unwrap_or_default().to_string_lossy();
                let words = args.iter().flat_map(|arg| arg.split(|letter: char| !letter.is_alphanumeric()));
                let words: Vec<&str> =
                    [&*stem].into_iter().chain(words).filter(|word| !word.is_empty()).collect();
                words.join("-").chars().take(60).collect()
            }
            Self::Spec { draw: Draw::Random { .. }, seed } => format!("random-{seed}"),
            Self::Spec { draw: Draw::Edge(edge), .. } => format!("edge-{}", edge.name()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Draw {
    /// Without a size, each seed picks its own.
    Random {
        size: Option<u64>,
    },
    Edge(Edge),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Edge {
    Min,
    Max,
    OneHuge,
    ManyTiny,
}

impl Edge {
    pub const ALL: [Self; 4] = [Self::Min, Self::Max, Self::OneHuge, Self::ManyTiny];

    pub fn name(self) -> &'static str {
        match self {
            Self::Min => "min",
            Self::Max => "max",
            Self::OneHuge => "one-huge",
            Self::ManyTiny => "many-tiny",
        }
    }
}
