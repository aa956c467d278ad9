//! Pieces that any panel can use. Each is a function of what it is given.

mod button;
mod notice;
mod picture;
mod players;

pub use button::{Button, keycap};
pub use notice::{empty, notice, source_error};
pub use picture::{paint_ghost, paint_match, play_area};
pub use players::{player_chip, player_picker};
