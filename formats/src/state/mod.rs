//! A match's state as a named tree, the paths into it, how two differ, and its checksum.

mod comparison;
mod difference;
mod fingerprint;
mod ignored;
#[cfg(feature = "read")]
mod json;
mod numbers;
pub(crate) mod path;
mod value;

use serde::{Deserialize, Serialize};

pub use comparison::{Comparison, Pair, differences};
pub use difference::{Difference, DifferenceKind, Differences};
pub use ignored::IgnoredPaths;
#[cfg(feature = "read")]
pub use json::Plain;
pub use path::{StatePath, Step};
pub use value::Value;

/// The rules by which a Rust game's states become checksums and stored values.
///
/// A replay follows its trace's. Checksums under different rules cannot be compared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum StateRules {
    /// The order of no map or set counts, and an integer past 64 bits is stored as text.
    #[default]
    Format1,
    /// Order counts in everything but a hash table.
    Format2,
}

impl StateRules {
    /// The rules of a new trace.
    pub const CURRENT: Self = Self::Format2;
}

/// A hash of one state. Equal states have equal checksums.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Checksum(pub u64);

impl std::fmt::Display for Checksum {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}
