//! Source text to a syntax tree.

pub(crate) mod ast;
mod declarations;
mod expressions;
mod literals;
mod parser;
mod statements;
mod token;

pub(crate) use declarations::parse;
