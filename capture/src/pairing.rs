//! Which player each keyboard, mouse and gamepad belongs to.

use std::collections::BTreeMap;
use std::time::Instant;

use netinput_formats::devices::Control;
use netinput_formats::{PlayerId, PlayerSet, limits};

use super::event::CONNECTED;
use super::state::ControlState;
use super::{Captured, EventSource};

/// Hands each event to the player that its source is paired with.
///
/// The keyboard, the mouse and the first pad start as player 0's. Each new pad goes to the lowest
/// player without one, and an unplugged pad's player is kept for it. A player never sees a release
/// without its press, and is left holding nothing when a source is taken away.
///
/// ```
/// use std::time::Instant;
/// use netinput_formats::{PlayerId, devices::Control};
/// use netinput_capture::{Captured, Pairing, EventSource};
///
/// let mut pairing = Pairing::default();
/// let control = Control::named("keyboard.space");
/// let press = Captured { at: Instant::now(), source: EventSource::Keyboard, control, value: 1.0 };
/// pairing.push(press);
/// assert_eq!(pairing.drain().collect::<Vec<_>>(), [(PlayerId::FIRST, press)]);
/// ```
#[derive(Clone, Debug)]
pub struct Pairing {
    seats: BTreeMap<EventSource, PairedSource>,
    waiting: Option<PlayerId>,
    reserved: PlayerSet,
    muted: bool,
    routed: Vec<(PlayerId, Captured)>,
}

#[derive(Clone, Debug, Default)]
struct PairedSource {
    player: Option<PlayerId>,
    /// The state of the device's controls.
    actual: ControlState,
    /// The state that the events passed on to its player add up to.
    told: ControlState,
}

impl Default for Pairing {
    fn default() -> Self {
        let first =
            |source| (source, PairedSource { player: Some(PlayerId::FIRST), ..PairedSource::default() });
        Self {
            seats: [EventSource::Keyboard, EventSource::Mouse].map(first).into(),
            waiting: None,
            reserved: PlayerSet::EMPTY,
            muted: false,
            routed: Vec::new(),
        }
    }
}

impl Pairing {
    /// Takes an event from a back end.
    pub fn push(&mut self, event: Captured) {
        let Captured { at, source, control, value } = event;
        if !self.seat(source).actual.change(control, value) {
            return;
        }
        match self.waiting {
            // The press that pairs a device is not passed on to the game.
            Some(player) if event.is_press() => self.pair(source, Some(player), at),
            _ if self.muted && control != CONNECTED => {}
            _ => self.tell(source, control, value, at),
        }
    }

    /// The events since the last call, each with its player.
    pub fn drain(&mut self) -> impl Iterator<Item = (PlayerId, Captured)> + '_ {
        self.routed.drain(..)
    }

    /// Gives a source to a player, or to nobody. A player has one pad at most, so two pads may swap.
    pub fn pair(&mut self, source: EventSource, player: Option<PlayerId>, at: Instant) {
        self.waiting = None;
        let before = self.seat(source).player;
        if before == player {
            return;
        }
        let displaced = player.filter(|_| matches!(source, EventSource::Pad(_))).and_then(|p| self.pad_of(p));
        let moves = [Some((source, player)), displaced.map(|pad| (pad, before))];
        for (source, player) in moves.into_iter().flatten() {
            self.release(source, at);
            self.tell(source, CONNECTED, 0.0, at);
            let seat = self.seat(source);
            seat.player = player;
            seat.told = ControlState::default();
        }
        for (source, _) in moves.into_iter().flatten() {
            self.tell_levels(source, at);
        }
    }

    /// Gives `player` the next source on which a button goes down. `None` stops waiting.
    pub fn pair_next_press(&mut self, player: Option<PlayerId>) {
        self.waiting = player;
    }

    /// The player that the next press will pair.
    pub fn waiting(&self) -> Option<PlayerId> {
        self.waiting
    }

    /// Keeps new pads away from these players, such as bots.
    pub fn reserve(&mut self, players: PlayerSet) {
        self.reserved = players;
    }

    /// Muting releases what is held and holds events back, for a pause or a loss of focus.
    /// Afterwards sticks and positions catch up, and a button counts from its next press.
    pub fn set_muted(&mut self, muted: bool, at: Instant) {
        if std::mem::replace(&mut self.muted, muted) == muted {
            return;
        }
        for (source, _) in self.sources() {
            if muted { self.release(source, at) } else { self.tell_levels(source, at) }
        }
    }

    /// Tells a new match, whose devices are all at rest, where the sticks and the pointer are.
    pub fn restart(&mut self, at: Instant) {
        self.routed.clear();
        for (source, _) in self.sources() {
            self.seat(source).told = ControlState::default();
            self.tell_levels(source, at);
        }
    }

    /// Every source seen so far, with its player.
    pub fn sources(&self) -> Vec<(EventSource, Option<PlayerId>)> {
        self.seats.iter().map(|(&source, seat)| (source, seat.player)).collect()
    }

    /// The player that a source is paired with.
    pub fn player_of(&self, source: EventSource) -> Option<PlayerId> {
        self.seats.get(&source)?.player
    }

    /// The players that have a source, plugged in or not.
    pub fn players(&self) -> PlayerSet {
        self.seats.values().filter_map(|seat| seat.player).collect()
    }

    /// Whether a button is down or a stick is pushed on a source, whoever it is paired with.
    pub fn is_in_use(&self, source: EventSource) -> bool {
        let pushed =
            |seat: &PairedSource| seat.actual.held().iter().any(|&c| seat.actual.value(c).abs() > 0.5);
        self.seats.get(&source).is_some_and(pushed)
    }

    fn pad_of(&self, player: PlayerId) -> Option<EventSource> {
        let mut pads = self.seats.iter().filter(|(source, _)| matches!(source, EventSource::Pad(_)));
        pads.find(|(_, seat)| seat.player == Some(player)).map(|(&source, _)| source)
    }

    fn seat(&mut self, source: EventSource) -> &mut PairedSource {
        let free = |&player: &PlayerId| !self.reserved.contains(player) && self.pad_of(player).is_none();
        let mut players = PlayerId::all().take(limits::DECLARED_PLAYERS);
        let player = if self.seats.contains_key(&source) { None } else { players.find(free) };
        self.seats.entry(source).or_insert_with(|| PairedSource { player, ..PairedSource::default() })
    }

    fn tell(&mut self, source: EventSource, control: Control, value: f32, at: Instant) {
        let seat = self.seat(source);
        if let Some(player) = seat.player
            && seat.told.change(control, value)
        {
            self.routed.push((player, Captured { at, source, control, value }));
        }
    }

    fn release(&mut self, source: EventSource, at: Instant) {
        for control in self.seat(source).told.held() {
            self.tell(source, control, 0.0, at);
        }
    }

    fn tell_levels(&mut self, source: EventSource, at: Instant) {
        for (control, value) in self.seat(source).actual.levels() {
            if !self.muted || control == CONNECTED {
                self.tell(source, control, value, at);
            }
        }
    }
}
