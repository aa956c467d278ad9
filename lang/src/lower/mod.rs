//! Lowers constants and bodies to scalar operations, working out each expression's type on the way.
//!
//! An error ends the statement that it is in. The code is then thrown away, so nothing is undone.

mod access;
mod actions;
mod body;
mod calls;
mod collections;
mod constants;
mod conversions;
mod devices;
mod drawing;
mod expressions;
mod formulas;
mod functions;
mod iteration;
mod longs;
mod math;
mod members;
mod operators;
mod places;
mod quaternions;
mod random;
mod routines;
mod rows;
mod settings;
mod statements;
mod text;

use crate::check::Checker;

/// Adds the values and the code to a game whose declarations have been checked.
pub(crate) fn lower(checker: &mut Checker<'_>) {
    constants::constants(checker);
    settings::settings(checker);
    functions::functions(checker);
    routines::routines(checker);
}
