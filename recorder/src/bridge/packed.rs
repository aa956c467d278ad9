//! A state that comes as bytes with no padding, from a game that has no serde types.

use std::fmt::Debug;

use netinput_formats::{Checksum, Value};
use xxhash_rust::xxh3::xxh3_64;

/// Knows what a packed state's bytes mean. It is asked only when a state is stored or shown.
pub trait PackedLayout: Debug + Send + Sync {
    /// The state as a named tree.
    fn value(&self, packed: &[u8]) -> Value;

    /// About how many names and numbers that tree has, besides one for every four bytes.
    fn parts(&self) -> usize;
}

/// The checksum of a packed state.
#[inline]
pub fn checksum(packed: &[u8]) -> Checksum {
    Checksum(xxh3_64(packed))
}
