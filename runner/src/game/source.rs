//! A game before it runs: what it is, and how to open a copy of it.

use std::sync::Arc;

use netinput_formats::TickRate;
use netinput_formats::trace::GameIdentity;

use super::{Environment, Game, GameError};
use crate::IgnoredPaths;

/// A game that is ready to run, any number of times and on any thread.
pub trait GameSource: Send + Sync {
    /// What a trace of it records about it.
    fn identity(&self) -> &GameIdentity;

    /// A new copy, not yet started. It may share hidden global state with other copies.
    fn open(&self) -> Result<Box<dyn Game>, GameError>;

    /// A new copy that shares nothing with any other, for an experiment that decides a cause.
    fn open_isolated(&self) -> Result<Box<dyn Game>, GameError> {
        self.open()
    }

    /// A new copy in a process of its own, which is started as on another machine.
    fn open_in(&self, _environment: Environment) -> Result<Box<dyn Game>, GameError> {
        Err(GameError::Unsupported("be started in another environment"))
    }

    /// The errors that its copies have printed since the last call, a line each and safe to print.
    fn take_printed_errors(&self) -> Vec<String> {
        Vec::new()
    }

    /// The sandbox that it runs in, if it has one.
    fn sandbox(&self) -> Option<Sandbox> {
        None
    }

    /// The rate that it asks for in a new match.
    fn tick_rate(&self) -> Option<TickRate> {
        None
    }

    /// The most players that it says a match may have.
    fn max_players(&self) -> Option<usize> {
        None
    }

    /// False if it says nothing of its input, and takes whatever a trace has.
    fn declares_input(&self) -> bool {
        true
    }

    /// False if it is known that it cannot carry on from an [export](Game::export).
    fn may_resume(&self) -> bool {
        true
    }

    /// What its compiler warned of, ready to print.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// The parts of its state that every comparison of states leaves out.
    fn ignored(&self) -> &IgnoredPaths {
        IgnoredPaths::NONE
    }

    /// Whether it is a trace's own copy, standing in for a game that was not found. Such a game can
    /// show a desync, but gives no pass.
    fn is_fallback(&self) -> bool {
        false
    }
}

/// A game source that can be handed around.
pub type SharedGame = Arc<dyn GameSource>;

/// A game in a sandbox can read nothing but its inputs, and keeps nothing outside its saved state.
#[derive(Clone, Copy, Debug)]
pub struct Sandbox {
    /// The bytes that the game's open copies and their saved states may take together, if that is limited.
    pub memory_limit: Option<u64>,
}

/// Who wrote a declared game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Author {
    /// The user named the game's file.
    User,
    /// The game came in a trace.
    Stranger,
}
