//! A match as a list of things that can be taken out of it.

use std::ops::Range;

use netinput_formats::input::{Command, Field, Kind, Presence, Word};
use netinput_formats::trace::{Body, Change, Header, Trace};
use netinput_formats::{Slot, SlotSet, Tick};

use super::rounds::{Rounds, closed_up};
use crate::desync::inputs_alone::inputs_alone;

/// A kind of thing that a case has some number of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Ticks,
    Players,
    Rollbacks,
    Presses,
    Commands,
    Absences,
}

/// What a match is given, with nothing that was observed of it.
#[derive(Clone, PartialEq)]
pub(super) struct Case {
    header: Header,
    pub ticks: Range<Tick>,
    /// The presses, in the order in which they begin.
    presses: Vec<Press>,
    presence: Vec<Presence>,
    commands: Vec<Command>,
    rounds: Option<Rounds>,
}

/// A button or an axis being held away from its default.
#[derive(Clone, PartialEq)]
struct Press {
    slot: Slot,
    field: usize,
    ticks: Range<Tick>,
    /// The bits in which the field differs from its default.
    flipped: u64,
}

/// The bits of a field that are pressed apart from each other: each named one, and the rest.
fn masks(field: &Field) -> Vec<u64> {
    let is_sign = |bit: u8| field.kind == Kind::Int(bit + 1);
    let mut masks: Vec<u64> = field.bits.iter().filter(|bit| !is_sign(bit.1)).map(|bit| 1 << bit.1).collect();
    masks.sort_unstable();
    masks.dedup();
    masks.push(!masks.iter().sum::<u64>());
    masks
}

impl Case {
    pub fn of(trace: &Trace, with_history: bool) -> Self {
        let rounds = with_history.then(|| Rounds::of(&trace.body.history, trace.ticks().start));
        let Trace { header, body, .. } = inputs_alone(trace, trace.ticks().end);
        let end = body.ticks.end.max(rounds.as_ref().map_or(Tick(0), Rounds::reach));
        let mut presses = Vec::new();
        for (slot, field, column) in body.inputs.columns() {
            let declared = &header.input.fields()[field];
            for mask in masks(declared) {
                let flipped = |change: &Change| (change.word.0 ^ declared.default.0) & mask;
                let mut runs = column.chunk_by(|a, b| flipped(a) == flipped(b)).map(|run| &run[0]).peekable();
                while let Some(change) = runs.next() {
                    let ticks = change.tick..runs.peek().map_or(end, |next| next.tick);
                    if flipped(change) != 0 {
                        presses.push(Press { slot, field, ticks, flipped: flipped(change) });
                    }
                }
            }
        }
        presses.sort_by_key(|press| press.ticks.start);
        Self {
            header,
            ticks: body.ticks.start..end,
            presses,
            presence: body.presence,
            commands: body.commands,
            rounds,
        }
    }

    /// The case as a trace with no checksums.
    pub fn trace(&self) -> Trace {
        let presence = self.presence.clone();
        let commands = self.commands.clone();
        let mut body = Body { ticks: self.ticks.clone(), presence, commands, ..Body::default() };
        let edges = self
            .presses
            .iter()
            .flat_map(|press| [press.ticks.start, press.ticks.end].map(|tick| (tick, press)));
        let mut edges: Vec<_> = edges.filter(|(tick, _)| *tick < self.ticks.end).collect();
        edges.sort_by_key(|(tick, _)| *tick);
        for (tick, press) in edges {
            let column = body.inputs.column_mut(press.slot, press.field);
            let default = self.header.input.fields()[press.field].default;
            let held = |column: &[Change]| column.last().map_or(default, |change| change.word);
            let word = Word(held(column).0 ^ press.flipped);
            column.pop_if(|change| change.tick == tick);
            if word != held(column) {
                column.push(Change { tick, word });
            }
        }
        let mut trace = Trace { header: self.header.clone(), body, complete: true };
        trace.body.history = self.rounds.as_ref().map(|rounds| rounds.history(&trace)).unwrap_or_default();
        trace
    }

    fn slots(&self) -> Vec<Slot> {
        let joined = self.presence.iter().map(|change| change.player.into());
        SlotSet::from_iter(joined.chain(self.presses.iter().map(|press| press.slot))).iter().collect()
    }

    pub fn count(&self, part: Part) -> usize {
        match part {
            Part::Ticks => (self.ticks.end - self.ticks.start) as usize,
            Part::Players => self.slots().len(),
            Part::Rollbacks => self.rounds.as_ref().map_or(0, Rounds::rollbacks),
            Part::Presses => self.presses.len(),
            Part::Commands => self.commands.len(),
            Part::Absences => self.presence.iter().filter(|change| !change.joined).count(),
        }
    }

    /// The case without some of its things of one kind, counted from 0.
    pub fn without(&self, part: Part, dropped: Range<usize>) -> Self {
        let mut case = self.clone();
        match part {
            Part::Ticks => {
                let first = self.ticks.start;
                case.close_up(&(first + dropped.start as u64..first + dropped.end as u64));
            }
            Part::Players => {
                let gone = &self.slots()[dropped];
                case.presses.retain(|press| !gone.contains(&press.slot));
                case.presence.retain(|change| !gone.contains(&change.player.into()));
                case.commands.retain(|command| !gone.contains(&command.player.into()));
            }
            Part::Rollbacks => {
                case.rounds = self.rounds.as_ref().map(|rounds| rounds.without_rollbacks(dropped))
            }
            Part::Presses => drop(case.presses.drain(dropped)),
            Part::Commands => drop(case.commands.drain(dropped)),
            Part::Absences => {
                // A player who never leaves does not come back either.
                let mut leaves = 0..;
                let mut staying = netinput_formats::PlayerSet::EMPTY;
                case.presence.retain(|change| {
                    let goes = match change.joined {
                        true => staying.contains(change.player),
                        false => leaves.next().is_some_and(|index| dropped.contains(&index)),
                    };
                    staying.set(change.player, goes && !change.joined);
                    !goes
                });
            }
        }
        case
    }

    /// The case's first ticks.
    pub fn beginning(&self, ticks: usize) -> Self {
        self.without(Part::Ticks, ticks..self.count(Part::Ticks))
    }

    /// Takes some ticks out and moves the later ones up. Their joins and leaves stay.
    fn close_up(&mut self, gap: &Range<Tick>) {
        self.ticks.end = closed_up(self.ticks.end, gap);
        self.presses.retain_mut(|press| {
            press.ticks = closed_up(press.ticks.start, gap)..closed_up(press.ticks.end, gap);
            !press.ticks.is_empty()
        });
        self.commands.retain(|command| !gap.contains(&command.tick));
        self.commands.iter_mut().for_each(|command| command.tick = closed_up(command.tick, gap));
        self.presence.iter_mut().for_each(|change| change.tick = closed_up(change.tick, gap));
        self.presence.retain(|change| change.tick < self.ticks.end);
        self.rounds = self.rounds.as_ref().map(|rounds| rounds.without_ticks(gap));
    }
}
