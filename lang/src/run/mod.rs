//! Running a compiled game.
//!
//! The generated code reads and writes components in place. The host owns the structure around
//! them: which entities there are, which table each is in, and the queue of changes to that. It
//! also keeps every string, list, map and grid, of which the code has only a handle.

mod by_system;
mod collections;
mod cost;
mod entities;
mod export;
mod fault;
mod generators;
mod heap;
mod host;
mod input;
mod local_state;
mod outline;
mod pen;
mod picture;
mod queue;
mod sandbox;
mod sealing;
mod slots;
mod snapshot;
mod tables;
mod text;
mod values;
mod words;
mod world;

pub use fault::Fault;
pub use outline::Projection;
pub use snapshot::Snapshot;
pub use world::World;
