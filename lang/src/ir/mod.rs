//! The flat list of scalar operations that a body is lowered to.
//!
//! Vectors and structs are gone by now. Control flow is WebAssembly's: a jump to a block leaves
//! it, and a jump to a loop starts it again.

mod builder;
mod code;
mod inline;
mod op;
mod prune;

pub(crate) use builder::Builder;
pub(crate) use code::{Address, Code, Inst, Label, Local, Operand};
pub(crate) use inline::inline_small_functions;
pub(crate) use op::{CANONICAL_NAN, Op, Scalar, WideOp};
