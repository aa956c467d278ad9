//! A game's input type as flat fields, and an input as one word for each.
//!
//! An `Option` or an enum has one field that says which case it is, followed by the fields of every
//! case. Those of the cases that it is not hold their defaults.

mod discover;
mod error;
mod layout;
mod leaves;
mod probe;
mod reader;
mod rules;
mod steps;
mod writer;

pub use error::InputError;
pub use layout::{InputLayout, InputType};
pub use rules::InputRules;
