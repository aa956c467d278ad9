//! Writing the confirmed match's trace as its ticks run.

use std::collections::VecDeque;

use netinput_formats::input::{Inputs, Schema};
use netinput_formats::trace::{Arrival, Body, Incident, Trouble};
use netinput_formats::{PerPlayer, PlayerId, PlayerSet, Slot, Tick, Value};

use super::Outcome;
use super::ledger::Ledger;
use super::machine::Machine;

pub(super) struct Record {
    players: PlayerSet,
    /// Each slot's input on the last tick, as it was used and as it was sent.
    used: Inputs,
    sent: Inputs,
    /// The place in the trace's incidents of each player's latest unused input, while it lasts.
    unused: PerPlayer<Option<usize>>,
    /// The places in the trace's arrivals of each player's inputs that are still on their way.
    awaited: PerPlayer<VecDeque<usize>>,
}

impl Record {
    pub fn new(schema: &Schema, players: PlayerSet) -> Self {
        let used = Inputs::filled(&schema.defaults());
        Self { players, sent: used.clone(), used, unused: Default::default(), awaited: Default::default() }
    }

    /// Adds the tick that the confirmed match has just run.
    pub fn tick(&mut self, outcome: &mut Outcome, machine: &Machine, script: &Ledger) {
        let Outcome { confirmed, sent: sent_tracks, .. } = outcome;
        let (body, schema) = (&mut confirmed.body, &confirmed.header.input);
        let tick = body.ticks.end;
        body.ticks.end += 1;
        body.presence.extend_from_slice(&machine.presence);
        body.commands.extend_from_slice(&machine.commands);
        for slot in self.players.iter().map(Slot::Player).chain([Slot::Server]) {
            let (used, sent) = (machine.ledger.track(slot).at(tick), script.track(slot).at(tick));
            let as_before = self.sent[slot] == *sent;
            if self.used[slot] != *used {
                body.inputs.push(tick, slot, &self.used[slot], used);
                self.used[slot].copy_from_slice(used);
            }
            if !as_before {
                sent_tracks.push(tick, slot, &self.sent[slot], sent);
                self.sent[slot].copy_from_slice(sent);
            }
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
    pub fn missed(&mut self, body: &mut Body, player: PlayerId, tick: Tick) {
        self.awaited[player.index()].push_back(body.arrivals.len());
        body.arrivals.push(Arrival { tick, player, late_by: None });
    }

    /// Notes that a player's inputs before `end` are everywhere by the clock's tick `now`.
    pub fn arrived(&mut self, body: &mut Body, player: PlayerId, end: Tick, now: Tick) {
        let awaited = &mut self.awaited[player.index()];
        while let Some(place) = awaited.pop_front_if(|&mut place| body.arrivals[place].tick < end) {
            let arrival = &mut body.arrivals[place];
            arrival.late_by = Some(u32::try_from(now - arrival.tick).unwrap_or(u32::MAX));
        }
    }
}
