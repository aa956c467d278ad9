//! How netinput reads and writes RON that holds a [`Value`](crate::Value).

use crate::limits;

/// ron counts up to four levels for each level of a `Value` when it writes one.
const WRITTEN_LEVELS: usize = 4 * limits::NESTING + 32;

/// Options that write any value within [`limits::NESTING`].
pub fn writing() -> ron::Options {
    ron::Options::default().with_recursion_limit(WRITTEN_LEVELS)
}

/// Options that read whatever [`writing`] wrote. ron counts more levels when it reads.
pub fn reading() -> ron::Options {
    ron::Options::default().with_recursion_limit(2 * WRITTEN_LEVELS)
}

/// What is wrong with some RON, in words for whoever wrote the file.
pub fn fault(error: &ron::Error) -> String {
    match error {
        ron::Error::ExceededRecursionLimit => "it is nested deeper than the limit".into(),
        other => other.to_string(),
    }
}
