//! The last ticks of the live match, for panels that show more than the present.

use std::collections::VecDeque;

use netinput_formats::devices::{DeviceFrame, LatchedEvent};
use netinput_formats::input::{Command, Inputs, Presence};
use netinput_formats::{PlayerId, PlayerSet, Tick};
use netinput_runner::live::Session;

/// Twenty seconds at the default rate.
const TICKS_KEPT: usize = 1200;

/// One tick of the live match.
#[derive(Clone, Debug)]
pub struct Played {
    /// The tick's number.
    pub tick: Tick,
    /// Who was in the match.
    pub players: PlayerSet,
    /// Each slot's input as it was sent.
    pub sent: Inputs,
    /// Each slot's input as the match read it.
    pub sanitized: Inputs,
    /// The players who joined or left on the tick.
    pub presence: Vec<Presence>,
    /// The commands that were sent on the tick.
    pub commands: Vec<Command>,
    latched: Vec<(PlayerId, DeviceFrame, Vec<LatchedEvent>)>,
}

impl Played {
    /// What the tick latched of a player's controls, and from which events.
    pub fn latched(&self, player: PlayerId) -> (DeviceFrame, &[LatchedEvent]) {
        let found = self.latched.iter().find(|latched| latched.0 == player);
        found.map_or_else(Default::default, |(_, frame, events)| (*frame, events.as_slice()))
    }
}

/// Adds the tick that has just run, and forgets the oldest.
pub(super) fn keep_last_tick(history: &mut VecDeque<Played>, session: &Session) {
    if history.len() == TICKS_KEPT {
        history.pop_front();
    }
    let running = session.running();
    let events = session.last_events();
    let latched = |player| (player, session.devices(player), session.latched(player).to_vec());
    history.push_back(Played {
        tick: running.next_tick() - 1,
        players: running.players(),
        sent: running.sent().clone(),
        sanitized: running.sanitized().clone(),
        presence: events.presence.to_vec(),
        commands: events.commands.to_vec(),
        latched: running.players().iter().map(latched).collect(),
    });
}
