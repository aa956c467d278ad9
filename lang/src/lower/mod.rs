//! Lowers constants and bodies to scalar operations, working out each expression's type on the way.
//!
//! An error ends the statement that it is in. The code is then thrown away, so nothing is undone.

mod access;
mod actions;
mod body;
mod calls;
mod constants;
mod conversions;
mod expressions;
mod functions;
mod math;
mod members;
mod operators;
mod places;
mod routines;
mod rows;
mod statements;

use crate::check::Checker;

/// Adds the values and the code to a game whose declarations have been checked.
pub(crate) fn lower(checker: &mut Checker<'_>) {
    constants::constants(checker);
    functions::functions(checker);
    routines::routines(checker);
}
