//! A game of which every copy is a fresh one.

use netinput_formats::trace::GameIdentity;
use netinput_runner::IgnoredPaths;
use netinput_runner::game::{Environment, Game, GameError, GameSource, Sandbox};

/// Gives a Rust game a process for each run, since invented play may hang it, abort it or leave
/// something in its statics.
pub(super) struct Fresh<'a>(pub &'a dyn GameSource);

impl GameSource for Fresh<'_> {
    fn identity(&self) -> &GameIdentity {
        self.0.identity()
    }

    fn open(&self) -> Result<Box<dyn Game>, GameError> {
        self.0.open_isolated()
    }

    fn open_in(&self, environment: Environment) -> Result<Box<dyn Game>, GameError> {
        self.0.open_in(environment)
    }

    fn take_printed_errors(&self) -> Vec<String> {
        self.0.take_printed_errors()
    }

    fn sandbox(&self) -> Option<Sandbox> {
        self.0.sandbox()
    }

    fn ignored(&self) -> &IgnoredPaths {
        self.0.ignored()
    }
}
