//! What only some games can do.

use netinput_formats::devices::DeviceFrame;
use netinput_formats::game::{Shape, StatePart, SystemRun, Viewer};
use netinput_formats::input::{Command, Frame, Word};
use netinput_formats::{Checksum, PlayerId, Tick, Value};

use super::GameError;

/// What a game does on a player's own machine, outside the match. Each part is optional.
pub trait Playable {
    /// Turns `input` from the defaults into what these devices mean, and adds any commands.
    fn sample(
        &mut self,
        _sampled: &Sampled<'_>,
        _input: &mut [Word],
        _commands: &mut Vec<Command>,
    ) -> Result<(), GameError> {
        Err(GameError::Unsupported("sample devices"))
    }

    /// Whether [`Playable::sample`] depends on the devices and the settings alone, so that it can be
    /// run again without the match. A declared game's does not if its views feed the input.
    fn sample_is_repeatable(&self) -> bool {
        true
    }

    /// This machine's local singletons, as a named tree.
    fn settings(&mut self) -> Value {
        Value::Map(Vec::new())
    }

    /// Sets one leaf of [`Playable::settings`].
    fn set_setting(&mut self, _path: &str, _value: &Value) -> Result<(), GameError> {
        Err(GameError::Unsupported("change that setting"))
    }

    /// Adds a picture of the current state to `shapes`.
    fn draw(&mut self, _viewer: &Viewer, _shapes: &mut Vec<Shape>) -> Result<(), GameError> {
        Ok(())
    }
}

/// One player's devices on one tick, for [`Playable::sample`].
#[derive(Clone, Copy, Debug)]
pub struct Sampled<'a> {
    /// The tick, which commands are stamped with.
    pub tick: Tick,
    /// The player, who is the sender of any commands.
    pub player: PlayerId,
    /// What the tick latched.
    pub devices: &'a DeviceFrame,
}

/// What the game language knows of a game, because it compiled it.
pub trait Declared {
    /// Says that a replay of this many ticks begins. The copy of a game in a trace is given its
    /// [limit](netinput_formats::limits::COPY_OPERATIONS) afresh, shared among them.
    fn expect_ticks(&mut self, ticks: u64);

    /// What the game's state is made of.
    fn outline(&self) -> Vec<StatePart>;

    /// The checksum that the version with this [outline](Self::outline) has if, new fields aside,
    /// it is in the same state. None where that cannot be told. The outline is the same in every call.
    fn checksum_as(&mut self, other: &[StatePart]) -> Option<Checksum>;

    /// Runs one tick, and tells what each system did.
    fn step_by_system(&mut self, frame: &Frame<'_>) -> Result<Vec<SystemRun>, GameError>;
}

/// A game that is slow to ask about each input, as a process is. Its step takes inputs that are
/// only bounded, and sanitizes them itself.
pub trait BatchSanitizer {
    /// Works out, in one batch, the bounded inputs that the game is about to be asked to sanitize.
    fn expect_to_sanitize(&mut self, inputs: Vec<Vec<Word>>) -> Result<(), GameError>;
}
