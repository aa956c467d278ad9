//! Between a game's own serde types and what a trace holds.
//!
//! | A game's | Becomes | With |
//! |---|---|---|
//! | Input type | A [`Schema`](netinput_formats::input::Schema) | [`InputRules::schema`] |
//! | Input | Words, and back | [`to_words`], [`from_words`] |
//! | State, set-up or command | A [`Value`](netinput_formats::Value), and back | [`to_value`], [`from_value`] |
//! | State | A [`Checksum`](netinput_formats::Checksum) | [`checksum`], [`StateHasher`] |
//!
//! Equal states give equal values and checksums. The order of a map or a set does not count, nor
//! do a NaN's bits. The order of a list does, and so does the sign of a zero.
//!
//! ```
//! use std::collections::HashSet;
//! use netinput_recorder::bridge::checksum;
//!
//! assert_eq!(checksum(&HashSet::from([1, 2, 3]))?, checksum(&HashSet::from([3, 2, 1]))?);
//! assert_ne!(checksum(&vec![1, 2, 3])?, checksum(&vec![3, 2, 1])?);
//! # Ok::<(), netinput_recorder::bridge::ValueError>(())
//! ```

mod from_value;
mod hasher;
mod schema;
mod snapshot;
mod to_value;
mod tokens;
mod words;

use std::fmt::Display;

pub use from_value::from_value;
pub use hasher::{StateHasher, checksum, own_checksum};
pub use schema::{InputError, InputRules, InputType};
pub(crate) use snapshot::{Camera, Snapshot};
pub use to_value::to_value;
pub(crate) use words::for_each_word;
pub use words::{from_words, to_words};

/// A value that could not be taken from a game's type, or turned into one.
// Boxed so that a `Result<(), _>` is one register: every field of every state returns one.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", netinput_formats::text::printable(&.0.to_string()))]
pub struct ValueError(Box<Fault>);

#[derive(Clone, Debug)]
struct Fault {
    path: String,
    cause: String,
}

impl Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.path.trim_start_matches('.') {
            "" => f.write_str(&self.cause),
            path => write!(f, "at `{path}`: {}", self.cause),
        }
    }
}

impl ValueError {
    #[cold]
    fn new(cause: impl Display) -> Self {
        Self(Box::new(Fault { path: String::new(), cause: cause.to_string() }))
    }

    /// The same fault, seen from one level further out.
    fn inside(mut self, step: impl Display) -> Self {
        self.0.path.insert_str(0, &step.to_string());
        self
    }
}

impl serde::ser::Error for ValueError {
    fn custom<T: Display>(cause: T) -> Self {
        Self::new(cause)
    }
}

impl serde::de::Error for ValueError {
    fn custom<T: Display>(cause: T) -> Self {
        Self::new(cause)
    }
}
