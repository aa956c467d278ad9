//! A chosen game, with what the choice means for a verdict.

use std::sync::Arc;

use netinput_formats::TickRate;
use netinput_formats::trace::GameIdentity;

use crate::IgnoredPaths;
use crate::game::{Environment, Game, GameError, GameSource, Sandbox, SharedGame};

/// A game that carries its ignored paths, and its being a fallback, to every search that runs it.
pub(super) struct Qualified {
    pub game: SharedGame,
    pub ignored: IgnoredPaths,
    pub is_fallback: bool,
}

/// The same game, with these parts of its state left out of every comparison.
pub fn ignoring(game: SharedGame, ignored: IgnoredPaths) -> SharedGame {
    Arc::new(Qualified { is_fallback: game.is_fallback(), game, ignored })
}

impl GameSource for Qualified {
    fn identity(&self) -> &GameIdentity {
        self.game.identity()
    }

    fn open(&self) -> Result<Box<dyn Game>, GameError> {
        self.game.open()
    }

    fn open_isolated(&self) -> Result<Box<dyn Game>, GameError> {
        self.game.open_isolated()
    }

    fn open_in(&self, environment: Environment) -> Result<Box<dyn Game>, GameError> {
        self.game.open_in(environment)
    }

    fn take_printed_errors(&self) -> Vec<String> {
        self.game.take_printed_errors()
    }

    fn sandbox(&self) -> Option<Sandbox> {
        self.game.sandbox()
    }

    fn tick_rate(&self) -> Option<TickRate> {
        self.game.tick_rate()
    }

    fn max_players(&self) -> Option<usize> {
        self.game.max_players()
    }

    fn declares_input(&self) -> bool {
        self.game.declares_input()
    }

    fn warnings(&self) -> Vec<String> {
        self.game.warnings()
    }

    fn ignored(&self) -> &IgnoredPaths {
        &self.ignored
    }

    fn is_fallback(&self) -> bool {
        self.is_fallback
    }
}
