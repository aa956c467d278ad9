//! Play as a list of moves, and the way between that and a trace.

use std::ops::Range;

use netinput_formats::input::{Command, Presence, Schema, Word};
use netinput_formats::trace::{Header, InputCursor, Trace, TraceBuilder, in_ticks};
use netinput_formats::{Slot, SlotSet, Tick};
use netinput_runner::TickEvents;
use netinput_runner::playback::InputMap;

use super::habit::Habit;

/// The state is read after each move, so no move has more ticks than this.
pub(super) const LONGEST_MOVE: u64 = 8;

/// A few ticks, of which only the first is given anything new.
#[derive(Clone, Debug, Default)]
pub(super) struct Move {
    pub ticks: Range<Tick>,
    pub inputs: Vec<(Slot, Vec<Word>)>,
    pub presence: Vec<Presence>,
    pub commands: Vec<Command>,
    /// How its inputs were invented, if they were.
    pub habit: Option<Habit>,
}

impl Move {
    /// Ticks on which everyone holds their input.
    pub fn idle(ticks: Range<Tick>) -> Self {
        Self { ticks, ..Self::default() }
    }

    /// The joins, leaves and commands of one of its ticks.
    pub fn events(&self, tick: Tick) -> TickEvents<'_> {
        match tick == self.ticks.start {
            true => TickEvents { presence: &self.presence, commands: &self.commands, ..Default::default() },
            false => TickEvents::default(),
        }
    }
}

/// A trace's play, with its inputs in the fields of `input`. The first tick is a move of its own.
pub(super) fn moves_of(trace: &Trace, input: &Schema) -> Vec<Move> {
    let body = &trace.body;
    let mut map = InputMap::new(&trace.header.input, input);
    let mut cursor = InputCursor::new(&body.inputs, &trace.header.input.defaults());
    let mut due = SlotSet::from(trace.header.start.players());
    let mut moves: Vec<Move> = Vec::new();
    for tick in Tick::each(trace.ticks()) {
        let ticks = tick..tick + 1;
        let presence = in_ticks(&body.presence, &ticks, |change| change.tick).to_vec();
        let commands = in_ticks(&body.commands, &ticks, |command| command.tick).to_vec();
        let joined = presence.iter().filter(|change| change.joined).map(|change| change.player.into());
        let slots = cursor.seek(&body.inputs, tick) | std::mem::take(&mut due) | joined.collect();
        let is_quiet = slots.is_empty() && presence.is_empty() && commands.is_empty();
        match &mut moves[..] {
            [_, .., last] if is_quiet && tick - last.ticks.start < LONGEST_MOVE => last.ticks.end += 1,
            _ => {
                let inputs = slots.iter().map(|slot| (slot, map.convert(&cursor.inputs()[slot]).to_vec()));
                moves.push(Move { ticks, inputs: inputs.collect(), presence, commands, habit: None });
            }
        }
    }
    moves
}

/// The trace of a match's moves from its start. It has no checksums.
pub(super) fn trace_of<'a>(header: &Header, moves: impl IntoIterator<Item = &'a Move>) -> Trace {
    let mut builder = TraceBuilder::new(header);
    for played in moves {
        for (slot, input) in &played.inputs {
            builder.input(*slot, input);
        }
        builder.body_mut().presence.extend(&played.presence);
        builder.body_mut().commands.extend_from_slice(&played.commands);
        builder.end_ticks_before(played.ticks.end);
    }
    Trace { header: header.clone(), body: builder.take(), complete: true }
}
