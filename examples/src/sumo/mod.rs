//! Two wrestlers shove each other out of a ring, over GGRS and a network that loses packets.

mod game;
mod network;
mod peer;

pub use game::{CHARGE, LEFT, RIGHT, Rules, Snapshot, Sumo, SumoConfig};
pub use network::{Network, Socket};
pub use peer::{Peer, bot, play};
