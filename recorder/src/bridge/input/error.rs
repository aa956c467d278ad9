//! Why an input type is refused.

use netinput_formats::input::SchemaError;

use crate::bridge::error::ValueError;

/// An input type that cannot be carried, or a rule that does not fit it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum InputError {
    /// A field that cannot be laid out as a fixed number of scalars.
    #[error(
        "the input's field `{field}` cannot be recorded, because {why}. An input is made of bools, \
         integers, floats, arrays, structs, `Option`s and enums in serde's default form: send anything \
         else as a command"
    )]
    Unsupported {
        /// The field's path.
        field: String,
        /// What it is.
        why: String,
    },
    /// The type's own serde code failed.
    #[error("the input type cannot be recorded: {0}")]
    Value(#[from] ValueError),
    /// Bits or bounds for a field that is missing or of another type.
    #[error("the input's rules do not fit its type: {0}")]
    Rules(#[from] SchemaError),
}

impl InputError {
    pub(super) fn unsupported(field: &str, why: impl ToString) -> Self {
        Self::Unsupported { field: field.into(), why: why.to_string() }
    }
}
