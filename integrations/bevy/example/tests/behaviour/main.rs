//! Recording and replaying Bevy games, through their own programs.

mod faults;
mod fixed_update;
mod played;
mod sound_game;
