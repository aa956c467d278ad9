//! A match's state as a named tree, and its checksum.

#[cfg(feature = "read")]
mod json;
mod value;

use serde::{Deserialize, Serialize};

#[cfg(feature = "read")]
pub use json::Plain;
pub use value::Value;

/// A hash of one state. Equal states have equal checksums.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Checksum(pub u64);

impl std::fmt::Display for Checksum {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}
