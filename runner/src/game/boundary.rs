//! What every running game can do.

use netinput_formats::game::{Interface, Suspect};
use netinput_formats::input::{Frame, Word};
use netinput_formats::trace::Header;
use netinput_formats::{Checksum, Value};

use super::{BatchSanitizer, Debuggable, Declared, GameError, Playable, Probed};

/// Where a game keeps one saved state. Ids are small, and are used again once forgotten.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SaveId(pub u32);

impl SaveId {
    /// The id as an index into a list.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// One running copy of a game: declared, in Rust, or in another process.
///
/// It is driven by three requests, [`step`](Game::step), [`save`](Game::save) and
/// [`load`](Game::load), usually through a [`Match`](crate::Match). A game may queue these and
/// their checksums, as a process does to work in batches; any call that returns an answer, and
/// [`flush`](Game::flush), runs the queue first and reports what failed in it.
pub trait Game: Playable + Send {
    /// What it takes from its players.
    fn interface(&self) -> &Interface;

    /// Begins a match with a header's tick rate, start and state rules, and forgets any earlier one
    /// with its saved states.
    fn start(&mut self, header: &Header) -> Result<(), GameError>;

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

    /// Adds the current state to `out`: now, or in order by the next [`Game::flush_states`].
    fn request_state(&mut self, out: &mut Vec<Value>) -> Result<(), GameError> {
        self.state().map(|state| out.push(state))
    }

    /// Runs whatever is queued, adding the states that are still owed to `out`.
    fn flush_states(&mut self, _out: &mut Vec<Value>) -> Result<(), GameError> {
        Ok(())
    }

    /// Whether each checksum of this match so far has been a hash of all that its state shows.
    fn hashes_whole_state(&mut self) -> Result<bool, GameError> {
        Ok(false)
    }

    /// Frees the state kept under `id`.
    fn forget(&mut self, _id: SaveId) {}

    /// About how many bytes the state kept under `id` takes, where that is known.
    fn saved_bytes(&self, _id: SaveId) -> Option<usize> {
        None
    }

    /// The whole state, in the form that [`Game::start`] takes as `header.start.resume`.
    fn export(&mut self) -> Result<Value, GameError> {
        self.state()
    }

    /// The game's own last step of the pipeline. It depends on the input alone.
    fn sanitize(&mut self, _input: &mut [Word]) -> Result<(), GameError> {
        Ok(())
    }

    /// The faults of its engine's own that the match may have, going by the ticks that have run.
    fn suspects(&mut self) -> Result<Vec<Suspect>, GameError> {
        Err(GameError::Unsupported("say what may be wrong with it"))
    }

    /// Runs with a suspect's [variation](Suspect::variation) from now on, or with none if it is empty.
    fn vary(&mut self, _variation: &str) -> Result<(), GameError> {
        Err(GameError::Unsupported("say what may be wrong with it"))
    }

    /// The game as a declared one, if it is written in the game language.
    fn declared(&mut self) -> Option<&mut dyn Declared> {
        None
    }

    /// The game as one that has probes, if it can have any.
    fn probed(&mut self) -> Option<&mut dyn Probed> {
        None
    }

    /// The game as one that a debugger can stop, if it is not in a sandbox.
    fn debuggable(&mut self) -> Option<&mut dyn Debuggable> {
        None
    }

    /// The game as one that sanitizes in batches and in its own step, if it does.
    fn batch_sanitizer(&mut self) -> Option<&mut dyn BatchSanitizer> {
        None
    }
}
