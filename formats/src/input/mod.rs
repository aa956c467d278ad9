//! What a player sends each tick: a flat list of named scalars, and the commands beside it.

mod field;
mod frame;
mod schema;
mod spelling;

pub use field::{BadValue, Field, Kind, Word};
pub use frame::{Command, Frame, Inputs, Presence};
pub use schema::{CommandSchema, Lane, Schema, SchemaError};
pub use spelling::{NonFinite, Spelling};
