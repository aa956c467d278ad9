//! Sanitizing a trace's inputs ahead of time, for a game that is slow to ask about each one.

use netinput_formats::Tick;
use netinput_formats::input::Schema;
use netinput_formats::trace::{InputCursor, InputTracks};

use super::InputMap;
use crate::game::{Game, GameError};
use crate::pipeline::{self, Stage};

/// Words of input in one batch.
const BATCH_WORDS: usize = 1 << 14;

/// Runs ahead of a reader that sanitizes each input of some tracks in tick order.
pub struct SanitizeAhead<'t> {
    tracks: &'t InputTracks,
    cursor: InputCursor,
    map: InputMap,
    /// The first tick that the game has not been told of.
    next: Tick,
}

impl<'t> SanitizeAhead<'t> {
    /// Starts before the first change in tracks of the `recorded` schema.
    pub fn new(tracks: &'t InputTracks, recorded: &Schema, game: &mut dyn Game) -> Self {
        Self {
            tracks,
            cursor: InputCursor::new(tracks, &recorded.defaults()),
            map: InputMap::new(recorded, &game.interface().input),
            next: Tick(if game.batch_sanitizer().is_some() { 0 } else { u64::MAX }),
        }
    }

    /// Call before sanitizing a tick's inputs.
    pub fn reach(&mut self, game: &mut dyn Game, tick: Tick) -> Result<(), GameError> {
        if tick < self.next {
            return Ok(());
        }
        let schema = &game.interface().input;
        let mut inputs = Vec::new();
        self.next = tick;
        while inputs.len() * schema.fields().len() < BATCH_WORDS && self.next < Tick(u64::MAX) {
            for slot in self.cursor.seek(self.tracks, self.next).iter() {
                let mut input = self.map.convert(&self.cursor.inputs()[slot]).to_vec();
                pipeline::mend(schema, &mut input, Stage::Bounded);
                inputs.push(input);
            }
            self.next = self.cursor.next_change();
        }
        game.batch_sanitizer().map_or(Ok(()), |game| game.expect_to_sanitize(inputs))
    }
}
