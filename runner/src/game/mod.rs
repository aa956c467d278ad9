//! The boundary between netinput and a game. Everything above it is written once, against [`Game`].

#[cfg(feature = "lang")]
mod allowance;
#[cfg(feature = "lang")]
mod declared;
mod inputs_only;
mod load;
pub mod process;
pub mod rust;

use std::sync::Arc;

pub use inputs_only::InputsOnly;
pub use load::{
    LoadError, compile_copy, compile_declared, identify, is_source_file, load_bundled, load_declared,
    prefer_file,
};
pub(crate) use load::{bundled_version_of, read_declared};
use netinput_formats::devices::DeviceFrame;
use netinput_formats::game::{Interface, Shape, StatePart, SystemRun, Viewer};
use netinput_formats::input::{Command, Frame, Word};
use netinput_formats::state::StateRules;
use netinput_formats::trace::{GameIdentity, Start, StateError};
use netinput_formats::{Checksum, PlayerId, Tick, TickRate, Value};
pub use netinput_games as bundled;

use crate::IgnoredPaths;

/// Who wrote a declared game.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Author {
    /// The user named its file.
    User,
    /// It came in a trace.
    Stranger,
}

/// Where a game keeps one saved state. Ids are small, and are used again once forgotten.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SaveId(pub u32);

impl SaveId {
    /// The id as an index into a list.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A game that could not do what it was asked.
#[derive(Clone, Debug, thiserror::Error)]
pub enum GameError {
    /// It lacks an optional part, such as "save and load".
    #[error("the game cannot {0}")]
    Unsupported(&'static str),
    /// It stopped: a budget ran out, or its process died. The text is safe to print.
    #[error("{0}")]
    Failed(String),
}

impl From<StateError> for GameError {
    fn from(error: StateError) -> Self {
        Self::Failed(error.to_string())
    }
}

/// One running copy of a game: declared, in Rust, or in another process.
///
/// It is driven by three requests, [`step`](Game::step), [`save`](Game::save) and
/// [`load`](Game::load), usually through a [`Match`](crate::Match). A game may queue these and
/// their checksums, as a process does to work in batches; any call that returns an answer, and
/// [`flush`](Game::flush), runs the queue first and reports what failed in it.
pub trait Game: Send {
    /// What it takes from its players.
    fn interface(&self) -> &Interface;

    /// Makes its checksums and states follow a trace's rules, from the next start on. Only a Rust
    /// game's depend on them.
    fn follow(&mut self, _rules: StateRules) {}

    /// Begins a match, and forgets any earlier one with its saved states.
    fn start(&mut self, rate: TickRate, start: &Start) -> Result<(), GameError>;

    /// Says that a replay of this many ticks begins. The copy of a game in a trace is given its
    /// [limit](netinput_formats::limits::COPY_OPERATIONS) afresh, shared among them.
    fn expect_ticks(&mut self, _ticks: u64) {}

    /// Runs one tick.
    fn step(&mut self, frame: &Frame<'_>) -> Result<(), GameError>;

    /// Keeps the state under `id`, in place of whatever was there.
    fn save(&mut self, id: SaveId) -> Result<(), GameError>;

    /// Goes back to the state kept under `id`, which stays kept.
    fn load(&mut self, id: SaveId) -> Result<(), GameError>;

    /// Adds the current state's checksum to `out`: now, or in order by the next [`Game::flush`].
    fn checksum(&mut self, out: &mut Vec<Checksum>) -> Result<(), GameError>;

    /// The current state as a named tree.
    fn state(&mut self) -> Result<Value, GameError>;

    /// Runs whatever is queued, adding the checksums that are still owed to `out`.
    fn flush(&mut self, _out: &mut Vec<Checksum>) -> Result<(), GameError> {
        Ok(())
    }

    /// Frees the state kept under `id`.
    fn forget(&mut self, _id: SaveId) {}

    /// About how many bytes the state kept under `id` takes, where that is known.
    fn saved_bytes(&self, _id: SaveId) -> Option<usize> {
        None
    }

    /// The whole state, in the form that [`Game::start`] takes as `start.resume`.
    fn export(&mut self) -> Result<Value, GameError> {
        self.state()
    }

    /// What a declared game's state is made of.
    fn outline(&self) -> Vec<StatePart> {
        Vec::new()
    }

    /// The checksum that the version with this [outline](Game::outline) has if, new fields aside,
    /// it is in the same state. None where that cannot be told. The outline is the same in every call.
    fn checksum_as(&mut self, _other: &[StatePart]) -> Option<Checksum> {
        None
    }

    /// The game's own last step of the pipeline. It depends on the input alone.
    fn sanitize(&mut self, _input: &mut [Word]) -> Result<(), GameError> {
        Ok(())
    }

    /// Whether [`Game::step`] takes inputs that are only bounded, and sanitizes them itself.
    /// A process does, since each [`Game::sanitize`] would wait for its answer.
    fn sanitizes_in_step(&self) -> bool {
        false
    }

    /// Tells a game that [sanitizes in its step](Game::sanitizes_in_step) which bounded inputs
    /// [`Game::sanitize`] is about to be given, so that it can work them out in one batch.
    fn expect_to_sanitize(&mut self, _inputs: Vec<Vec<Word>>) -> Result<(), GameError> {
        Ok(())
    }

    /// Turns `input` from the defaults into what these devices mean, and adds any commands.
    fn sample(
        &mut self,
        _sampled: &Sampled<'_>,
        _input: &mut [Word],
        _commands: &mut Vec<Command>,
    ) -> Result<(), GameError> {
        Err(GameError::Unsupported("sample devices"))
    }

    /// This machine's local singletons, as a named tree.
    fn settings(&mut self) -> Value {
        Value::Map(Vec::new())
    }

    /// Sets one leaf of [`Game::settings`].
    fn set_setting(&mut self, _path: &str, _value: &Value) -> Result<(), GameError> {
        Err(GameError::Unsupported("change that setting"))
    }

    /// Adds a picture of the current state to `shapes`.
    fn draw(&mut self, _viewer: &Viewer, _shapes: &mut Vec<Shape>) -> Result<(), GameError> {
        Ok(())
    }

    /// Runs one tick as [`Game::step`] does, and tells what each system did.
    /// A game that cannot leaves the tick unrun.
    fn step_by_system(&mut self, _frame: &Frame<'_>) -> Result<Vec<SystemRun>, GameError> {
        Err(GameError::Unsupported("step system by system"))
    }
}

/// One player's devices on one tick, for [`Game::sample`].
#[derive(Clone, Copy, Debug)]
pub struct Sampled<'a> {
    /// The tick, which commands are stamped with.
    pub tick: Tick,
    /// The player, who is the sender of any commands.
    pub player: PlayerId,
    /// What the tick latched.
    pub devices: &'a DeviceFrame,
}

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

    /// The bytes that its open copies and their saved states may take together, if that is limited.
    fn memory_limit(&self) -> Option<u64> {
        None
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
