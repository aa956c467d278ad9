//! What plain memory holds: a checked copy of the game's tables, and the two ways of reading by it.
//!
//! An input or a set-up is a flat list of [`Scalars`]. A state is packed into bytes by a [`StateLayout`].

mod scalars;
mod shape;
mod state;
mod table;

pub use scalars::Scalars;
pub use state::StateLayout;
pub use table::read_type;
