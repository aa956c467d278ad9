//! What a player sends each tick: a flat list of named scalars, and the commands beside it.

mod field;
mod frame;
mod schema;

pub use field::{BadValue, Field, Kind, Word};
pub use frame::{Command, Frame, Inputs, Presence};
pub use schema::{CommandSchema, Lane, Schema, SchemaError};
