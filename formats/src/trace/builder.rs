//! Building a trace tick by tick.

use super::body::Body;
use super::header::Header;
use crate::input::{Command, Inputs, Presence, Word};
use crate::{Checksum, PlayerId, Slot, Tick, Value};

/// The one way to put ticks into a [`Body`]. Whatever it is told belongs to its next tick, until
/// [`TraceBuilder::end_tick`] adds that tick.
#[derive(Clone, Debug)]
pub struct TraceBuilder {
    body: Body,
    /// Each slot's latest input, since a trace holds only the changes.
    held: Inputs,
}

impl TraceBuilder {
    /// A builder for the trace that has this header.
    pub fn new(header: &Header) -> Self {
        Self::continuing(header.start.first_tick, Inputs::filled(&header.input.defaults()))
    }

    /// A builder for the ticks that follow some others, which left each slot holding this input.
    pub fn continuing(next_tick: Tick, held: Inputs) -> Self {
        Self { body: Body::starting_at(next_tick), held }
    }

    /// The tick that is being built.
    #[inline]
    pub fn next_tick(&self) -> Tick {
        self.body.ticks.end
    }

    /// Gives a slot its input as it was sent, at most once in a tick. The slot holds it until the
    /// next. Returns whether it differs from the last.
    #[inline]
    pub fn input(&mut self, slot: Slot, input: &[Word]) -> bool {
        let differs = self.held[slot] != *input;
        if differs {
            self.body.inputs.push(self.body.ticks.end, slot, &self.held[slot], input);
            self.held[slot].copy_from_slice(input);
        }
        differs
    }

    /// Has a player join or leave.
    pub fn presence(&mut self, player: PlayerId, joined: bool) {
        self.body.presence.push(Presence { tick: self.next_tick(), player, joined });
    }

    /// Sends a command as a player. Its name is empty unless the game declares it.
    pub fn command(&mut self, player: PlayerId, name: impl Into<String>, value: Value) {
        self.body.commands.push(Command { tick: self.next_tick(), player, name: name.into(), value });
    }

    /// Gives the checksum of the state after the tick.
    #[inline]
    pub fn checksum(&mut self, checksum: Checksum) {
        self.body.checksums.push(self.body.ticks.end, checksum);
    }

    /// Adds the tick.
    #[inline]
    pub fn end_tick(&mut self) {
        self.body.ticks.end += 1;
    }

    /// Adds the tick, and every later one before `end` with nothing new in it.
    pub fn end_ticks_before(&mut self, end: Tick) {
        self.body.ticks.end = end.max(self.body.ticks.end);
    }

    /// What has been built and not taken.
    #[inline]
    pub fn body(&self) -> &Body {
        &self.body
    }

    /// The same, for what does not come in step with the ticks: states, markers, history and so on.
    #[inline]
    pub fn body_mut(&mut self) -> &mut Body {
        &mut self.body
    }

    /// Takes the ticks that have been added. The next tick's joins, leaves, commands and settings stay.
    pub fn take(&mut self) -> Body {
        let end = self.next_tick();
        let mut added = std::mem::replace(&mut self.body, Body::starting_at(end));
        self.body.presence.extend(added.presence.extract_if(.., |change| change.tick >= end));
        self.body.commands.extend(added.commands.extract_if(.., |command| command.tick >= end));
        self.body.settings.extend(added.settings.extract_if(.., |setting| setting.tick >= end));
        added
    }
}
