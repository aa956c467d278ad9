//! How a game's own JSON wrote an input, so that the game is given it back the same way.

use serde::{Deserialize, Serialize};

/// How a log wrote the values of a float field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Spelling {
    /// A whole number is written as `1`, and not as `1.0`.
    pub integers: bool,
    /// How NaN and the infinities are written, if the game was given any. They are then not repaired.
    pub non_finite: Option<NonFinite>,
}

impl Spelling {
    /// The end of the name of a field that says, tick by tick, whether another is `1` or `1.0`.
    pub const NUMBER: &str = "?number";
    /// The end of the name of a field that says, tick by tick, in what order an object's keys are.
    pub const ORDER: &str = "?order";

    /// Whether the field with this name only says how other fields were written.
    pub fn is_held_by(field: &str) -> bool {
        field.ends_with(Self::NUMBER) || field.ends_with(Self::ORDER)
    }
}

/// A way to write the floats that JSON has no number for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum NonFinite {
    /// The strings `"NaN"`, `"inf"` and `"-inf"`.
    Quoted,
    /// `NaN`, `Infinity` and `-Infinity`, as Python writes them.
    Word,
    /// `1e99999` and `-1e99999`, as Godot writes them, and `NaN`.
    Overflow,
}
