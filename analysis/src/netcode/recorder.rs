//! Writing the confirmed match's trace as its ticks run.

use std::collections::VecDeque;
use std::ops::Range;

use netinput_formats::trace::{Arrival, Body, Header, Incident, TraceBuilder, Trouble};
use netinput_formats::{PerPlayer, PlayerId, PlayerSet, Slot, Tick, Value};

use super::Outcome;
use super::known_ticks::KnownTicks;
use super::machine::Machine;

pub(super) struct MatchRecorder {
    players: PlayerSet,
    /// The confirmed ticks that the outcome does not have yet.
    confirmed: TraceBuilder,
    /// The same ticks' inputs as they were sent.
    sent: TraceBuilder,
    /// The place in the trace's incidents of each player's latest unused input, while it lasts.
    unused: PerPlayer<Option<usize>>,
    /// Each player's latest run of late ticks that no machine guessed.
    waited: PerPlayer<Option<Range<Tick>>>,
    /// Each player's inputs that are still on their way.
    awaited: PerPlayer<VecDeque<Awaited>>,
}

/// An input that has missed its tick.
struct Awaited {
    tick: Tick,
    /// Its place in the trace's arrivals.
    place: usize,
    /// Whether some machine has run its tick without it.
    is_guessed: bool,
}

impl MatchRecorder {
    pub fn new(header: &Header, players: PlayerSet) -> Self {
        let confirmed = TraceBuilder::new(header);
        Self {
            players,
            sent: confirmed.clone(),
            confirmed,
            unused: Default::default(),
            waited: Default::default(),
            awaited: Default::default(),
        }
    }

    /// Moves the ticks that have been added into the outcome.
    pub fn publish(&mut self, outcome: &mut Outcome) {
        outcome.confirmed.body.append(self.confirmed.take());
        outcome.sent.append(&self.sent.take().inputs);
    }

    /// Adds the tick that the confirmed match has just run. Its incidents go straight into the outcome.
    pub fn tick(&mut self, outcome: &mut Outcome, machine: &Machine, script: &KnownTicks) {
        let body = &mut outcome.confirmed.body;
        let schema = &outcome.confirmed.header.input;
        let tick = self.confirmed.next_tick();
        for change in &machine.presence {
            self.confirmed.presence(change.player, change.joined);
        }
        for command in &machine.commands {
            self.confirmed.command(command.player, &command.name, command.value.clone());
        }
        for slot in self.players.iter().map(Slot::Player).chain([Slot::Server]) {
            let used = machine.known_ticks.track(slot).at(tick);
            let sent = script.track(slot).at(tick);
            self.confirmed.input(slot, used);
            let as_before = !self.sent.input(slot, sent);
            let Some(player) = slot.player() else { continue };
            let lasting = &mut self.unused[player.index()];
            match lasting.map(|place| &mut body.incidents[place].trouble) {
                _ if used == sent => *lasting = None,
                Some(Trouble::Unused { ticks, .. }) if as_before => *ticks += 1,
                _ => {
                    let fields = schema.fields().iter().zip(sent.iter().zip(used));
                    let differing = fields.filter(|(_, (sent, used))| sent != used);
                    let entries =
                        differing.map(|(it, (&word, _))| (it.name.as_str().into(), it.kind.value(word)));
                    let trouble = Trouble::Unused { ticks: 1, sent: Value::Map(entries.collect()) };
                    let incident = Incident { tick, player, trouble };
                    let place = self.incident(body, incident);
                    self.unused[player.index()] = Some(place);
                }
            }
        }
        self.confirmed.end_tick();
        self.sent.end_tick();
    }

    /// Adds an incident in tick order, and returns its place.
    pub fn incident(&mut self, body: &mut Body, incident: Incident) -> usize {
        let place = body.incidents.partition_point(|earlier| earlier.tick <= incident.tick);
        body.incidents.insert(place, incident);
        self.unused[..self.players.extent()]
            .iter_mut()
            .flatten()
            .for_each(|moved| *moved += usize::from(*moved >= place));
        place
    }

    /// Notes that a player's input was not everywhere that it was needed when its tick came.
    pub fn missed(&mut self, body: &mut Body, player: PlayerId, tick: Tick, is_guessed: bool) {
        self.awaited[player.index()].push_back(Awaited { tick, place: body.arrivals.len(), is_guessed });
        body.arrivals.push(Arrival { tick, player, late_by: None });
    }

    /// Notes that a machine has run some ticks without a player's input.
    pub fn guessed(&mut self, player: PlayerId, ticks: Range<Tick>) {
        let awaited = self.awaited[player.index()].iter_mut().rev().skip_while(|it| it.tick >= ticks.end);
        awaited.take_while(|it| it.tick >= ticks.start).for_each(|it| it.is_guessed = true);
    }

    /// Notes that a player's inputs before `end` are everywhere by the clock's tick `now`.
    pub fn arrived(&mut self, body: &mut Body, player: PlayerId, end: Tick, now: Tick) {
        while let Some(awaited) = self.awaited[player.index()].pop_front_if(|it| it.tick < end) {
            let late_by = u32::try_from(now - awaited.tick).unwrap_or(u32::MAX);
            body.arrivals[awaited.place].late_by = Some(late_by);
            if !awaited.is_guessed {
                self.waited_for(body, player, awaited.tick);
            }
        }
    }

    /// Notes that no machine guessed a late input, as part of the run of such ticks that it follows.
    fn waited_for(&mut self, body: &mut Body, player: PlayerId, tick: Tick) {
        let run = self.waited[player.index()].take().filter(|run| run.end == tick);
        let first = run.map_or(tick, |run| run.start);
        self.waited[player.index()] = Some(first..tick + 1);
        let place = body.incidents.partition_point(|earlier| earlier.tick < first);
        let there = body.incidents[place..].iter_mut().take_while(|it| it.tick == first);
        let mut own = there.filter(|it| it.player == player).map(|it| &mut it.trouble);
        match own.find(|trouble| matches!(trouble, Trouble::WaitedFor { .. })) {
            Some(Trouble::WaitedFor { ticks }) => *ticks += 1,
            _ => {
                self.incident(body, Incident { tick, player, trouble: Trouble::WaitedFor { ticks: 1 } });
            }
        }
    }
}
