//! The error of every conversion to or from a game's own types.

use std::fmt::Display;

use netinput_formats::limits;
use serde::de::{Expected, Unexpected};

/// A value that could not be taken from a game's type, or turned into one.
// Boxed so that a `Result<(), _>` is one register: every field of every state returns one.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", netinput_formats::text::printable(&.0.to_string()))]
pub struct ValueError(Box<Fault>);

#[derive(Clone, Debug)]
struct Fault {
    path: String,
    cause: String,
    /// Whether a type asked to borrow text or bytes, which no tree lends.
    wants_to_borrow: bool,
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
    pub(super) fn new(cause: impl Display) -> Self {
        Self(Box::new(Fault { path: String::new(), cause: cause.to_string(), wants_to_borrow: false }))
    }

    pub(super) fn too_deep() -> Self {
        Self::new(format_args!("it nests deeper than the limit of {}", limits::NESTING))
    }

    pub(super) fn reads_too_much() -> Self {
        Self::new("it reads more than it writes")
    }

    pub(super) fn wants_to_borrow(&self) -> bool {
        self.0.wants_to_borrow
    }

    /// The same fault, seen from one level further out.
    pub(super) fn inside(mut self, step: impl Display) -> Self {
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

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let mut error = Self::new(format_args!("invalid type: {found}, expected {expected}"));
        // These are serde's words for `&str`, `&[u8]` and `&Path`.
        error.0.wants_to_borrow = expected.to_string().starts_with("a borrowed ");
        error
    }
}
