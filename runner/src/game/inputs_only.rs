//! A stand-in for a game that is not at hand.

use netinput_formats::game::Interface;
use netinput_formats::input::Frame;
use netinput_formats::trace::Header;
use netinput_formats::{Checksum, Value};

use super::{Game, GameError, Playable, SaveId};

/// A game with an input and no match, so that a trace's inputs can be repaired, bounded and sent
/// over a link without the game that it came from. It has no `Sanitize`, checksum or state.
#[derive(Clone, Debug)]
pub struct InputsOnly(pub Interface);

impl Game for InputsOnly {
    fn interface(&self) -> &Interface {
        &self.0
    }

    fn start(&mut self, _: &Header) -> Result<(), GameError> {
        Ok(())
    }

    fn step(&mut self, _: &Frame<'_>) -> Result<(), GameError> {
        Ok(())
    }

    fn save(&mut self, _: SaveId) -> Result<(), GameError> {
        Ok(())
    }

    fn load(&mut self, _: SaveId) -> Result<(), GameError> {
        Ok(())
    }

    fn checksum(&mut self, _: &mut Vec<Checksum>) -> Result<(), GameError> {
        Err(GameError::Unsupported("give a checksum, because it is not at hand"))
    }

    fn state(&mut self) -> Result<Value, GameError> {
        Err(GameError::Unsupported("show its state, because it is not at hand"))
    }
}

impl Playable for InputsOnly {}
