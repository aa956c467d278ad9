//! A game in another process.

mod launch;

pub use launch::{BadTimeout, Launch, Timeout};
use netinput_formats::trace::Header;

use super::{GameError, SharedGame};

/// A program that has been started and has said hello.
#[derive(Clone)]
pub struct Program(SharedGame);

impl Program {
    /// Starts the program.
    pub fn start(_launch: Launch) -> Result<Self, GameError> {
        Err(GameError::Unsupported("run in another process"))
    }

    /// Its game.
    pub fn source(&self, _header: Option<&Header>) -> SharedGame {
        self.0.clone()
    }
}
