//! Comets: two ships drift in a gusty wind and throw comets at each other.

pub mod game;
pub mod orbit;
pub mod peers;
