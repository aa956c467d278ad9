//! What the players send, and when: the match as it would be with no lag.

use netinput_formats::input::Inputs;
use netinput_formats::trace::Header;
use netinput_formats::wire::{Envelope, Message};
use netinput_formats::{PlayerId, PlayerSet, Slot, Tick};
use netinput_runner::TickEvents;

use super::known_ticks::KnownTicks;
use super::{Settings, Stretch};

pub(super) struct Script {
    pub known_ticks: KnownTicks,
    /// The first tick that has not been pushed. Delayed inputs and commands may be stored past it.
    pub end: Tick,
    pub finished: bool,
    players: PlayerSet,
    delay: u64,
    away: Vec<Stretch>,
    /// Who would be in the match if nobody were away, and who is.
    wanted: PlayerSet,
    present: PlayerSet,
}

impl Script {
    pub fn new(header: &Header, players: PlayerSet, settings: &Settings) -> Self {
        let first = header.start.first_tick;
        let mut known_ticks = KnownTicks::new(&header.input.defaults(), first, players);
        for player in players.iter() {
            (0..settings.input_delay).for_each(|_| known_ticks.track_mut(player).repeat());
        }
        let wanted = header.start.players();
        let present = header.start.players();
        let delay = settings.input_delay.into();
        let away = settings.away.clone();
        Self { known_ticks, end: first, finished: false, players, delay, away, wanted, present }
    }

    /// Adds what was sampled on the next tick. Input delay moves inputs and commands, not joins or leaves.
    pub fn push(&mut self, inputs: &Inputs, events: TickEvents<'_>) {
        let tick = self.end;
        let delayed = self.end + self.delay;
        self.end += 1;
        self.known_ticks.track_mut(Slot::Server).push(&inputs[Slot::Server]);
        for player in self.players.iter() {
            match Stretch::any_holds(&self.away, player, delayed) {
                true => self.known_ticks.track_mut(player).repeat(),
                false => self.known_ticks.track_mut(player).push(&inputs[player]),
            }
        }
        for (order, command) in (0..).zip(events.commands) {
            if !Stretch::any_holds(&self.away, command.player, delayed) {
                let message = Message::Command(command.name.clone(), command.value.clone());
                self.known_ticks.add(delayed, Envelope { player: command.player, order, message });
            }
        }
        let mut order = 0;
        for change in events.presence {
            self.wanted.set(change.player, change.joined);
            if self.away.iter().all(|away| away.player != change.player) {
                self.set_present(tick, change.player, change.joined, &mut order);
            }
        }
        for index in 0..self.away.len() {
            let player = self.away[index].player;
            let joined = self.wanted.contains(player) && !Stretch::any_holds(&self.away, player, tick);
            if joined != self.present.contains(player) {
                self.set_present(tick, player, joined, &mut order);
            }
        }
    }

    /// Ends the match, after the ticks that the last delayed inputs are for.
    pub fn finish(&mut self) {
        if !std::mem::replace(&mut self.finished, true) {
            self.end += self.delay;
        }
    }

    /// Applies a tick's joins and leaves to a set of players.
    pub fn apply_presence(&self, tick: Tick, players: &mut PlayerSet) {
        for Envelope { player, message, .. } in self.known_ticks.messages(tick) {
            if !matches!(message, Message::Command(..)) {
                players.set(*player, *message == Message::Join);
            }
        }
    }

    fn set_present(&mut self, tick: Tick, player: PlayerId, joined: bool, order: &mut u32) {
        self.present.set(player, joined);
        let message = if joined { Message::Join } else { Message::Leave };
        self.known_ticks.add(tick, Envelope { player, order: *order, message });
        *order += 1;
    }
}
