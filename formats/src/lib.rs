//! The data that netinput's parts share: controls, input schemas, state trees, traces and scripts.

pub mod devices;
pub mod game;
pub mod input;
pub mod limits;
pub mod log;
pub mod output;
mod players;
#[cfg(feature = "report")]
pub mod report;
pub mod script;
pub mod state;
pub mod text;
pub mod trace;
mod units;
pub mod wire;

pub use players::{BadPlayer, PlayerId, PlayerSet, Slot};
pub use state::{Checksum, Value};
pub use units::{BadTickRate, Micros, Tick, TickRate};
