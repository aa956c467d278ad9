//! Lowered bodies to a WebAssembly module.
//!
//! A module imports the world's memory and two functions, and exports one: `run(routine)`. So the
//! views can be a module of their own, which is not compiled unless something is drawn.

mod engine;
mod function;
mod locals;
mod module;

pub(crate) use engine::compile;
pub(crate) use module::{ALL, Part, encode};
