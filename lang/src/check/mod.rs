//! Checks a game's declarations: names, types, parameters, order and who may use what.
//!
//! It generates no code. `lower` asks it what each name in a body means.

mod checker;
mod collections;
mod functions;
mod interface;
mod local_state;
mod names;
mod order;
mod parameters;
mod passes;
mod realms;
mod records;
mod subset;
mod symbols;

pub(crate) use checker::{Checked, Checker, Phase, Reported, all};
pub(crate) use parameters::{Parameters, Source, Taken};
pub(crate) use symbols::{Lock, Need, Signature, Symbol, Uses};

pub(crate) const PRELUDE: &str = include_str!("prelude.purr");
pub(crate) const ROOMS: &str = include_str!("rooms.purr");
