//! Running a compiled game.
//!
//! The generated code reads and writes components in place. The host owns the structure around
//! them: which entities there are, which table each is in, and the queue of changes to that.

mod by_system;
mod cost;
mod entities;
mod export;
mod fault;
mod host;
mod input;
mod outline;
mod pen;
mod picture;
mod queue;
mod sandbox;
mod slots;
mod snapshot;
mod tables;
mod words;
mod world;

pub use fault::Fault;
pub use outline::Projection;
pub use snapshot::Snapshot;
pub use world::World;
