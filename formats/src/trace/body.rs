//! What happened in a run of ticks: a whole trace's, or one chunk's.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::checksums::Checksums;
use super::focus::FocusChange;
use super::history::History;
use super::incident::Incident;
use super::inputs::InputTracks;
use super::page::Pager;
use super::probes::TickProbes;
use super::series::{Packed, Series};
use super::states::States;
use crate::devices::{Control, DeviceEvent, LatchedEvent};
use crate::input::{Command, Presence};
use crate::units::in_ticks;
use crate::{Micros, PerPlayer, PlayerId, Slot, Tick, Value};

/// What happened in a run of ticks. Every list is in tick order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Body {
    /// The confirmed ticks that it covers.
    pub ticks: Range<Tick>,
    /// Every slot's input as it was sent, before repair.
    pub inputs: InputTracks,
    /// Joins and leaves.
    pub presence: Vec<Presence>,
    /// Commands as they were sent, before repair.
    pub commands: Vec<Command>,
    /// Each player's device events.
    pub events: PerPlayer<Series<LatchedEvent>>,
    /// When the recorded window of a playtest had the keys.
    pub focus: Vec<FocusChange>,
    /// Where an input is what `Sample` made of the device events.
    pub sampled: Vec<Span>,
    /// Where an input was changed afterwards, so that `Sample` need not give it.
    pub edited: Vec<Span>,
    /// Changes to the recording machine's local singletons.
    pub settings: Vec<Setting>,
    /// What a replay must reproduce.
    pub checksums: Checksums,
    /// The peer's saves, loads and guesses.
    pub history: History,
    /// Inputs that missed their tick.
    pub arrivals: Vec<Arrival>,
    /// What else the link did to the match.
    pub incidents: Vec<Incident>,
    /// The states after some ticks.
    pub states: States,
    /// The probes of some ticks.
    pub probes: Vec<TickProbes>,
    /// Places that someone marked.
    pub markers: Vec<Marker>,
}

/// Some ticks of one slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Span {
    /// Whose.
    pub slot: Slot,
    /// The first tick.
    pub first: Tick,
    /// The tick after the last.
    pub end: Tick,
}

/// A field of a local singleton changing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setting {
    /// The first tick that is sampled with the value.
    pub tick: Tick,
    /// Such as `Settings.deadZone`.
    pub path: String,
    /// The new value.
    pub value: Value,
}

/// An input that was not there when its tick first ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Arrival {
    /// The tick that it was for.
    pub tick: Tick,
    /// Who sent it.
    pub player: PlayerId,
    /// How many ticks later it came. None if it never did.
    pub late_by: Option<u32>,
}

/// A place in a trace, with a note.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Marker {
    /// The place.
    pub tick: Tick,
    /// The note, which may be empty.
    pub note: String,
}

impl Packed for LatchedEvent {
    fn pack(items: &[Self], numbers: &mut Vec<u64>) {
        for Self { tick, event } in items {
            let what = (event.control.index() as u64) << 32 | u64::from(event.value.to_bits());
            numbers.extend([tick.0, event.time.0, what]);
        }
    }

    fn unpack(numbers: &[u64]) -> Vec<Self> {
        let controls: Vec<Control> = Control::all().collect();
        let event = |&[tick, time, what]: &[u64; 3]| {
            let control = controls[(what >> 32) as usize];
            let event = DeviceEvent { time: Micros(time), control, value: f32::from_bits(what as u32) };
            Self { tick: Tick(tick), event }
        };
        numbers.as_chunks().0.iter().map(event).collect()
    }
}

impl Span {
    /// Whether it holds this tick of this slot.
    pub fn holds(&self, slot: Slot, tick: Tick) -> bool {
        self.slot == slot && (self.first..self.end).contains(&tick)
    }

    /// Adds it to a list, as part of its slot's last span if it carries straight on from that.
    pub fn add_to(self, spans: &mut Vec<Self>) {
        // Each slot's last span is near the end, unless the list is one that nobody would record.
        let recent = spans.iter_mut().rev().take(1024).find(|span| span.slot == self.slot);
        match recent {
            Some(span) if span.end == self.first => span.end = self.end,
            _ => spans.push(self),
        }
    }

    fn clipped(&self, ticks: &Range<Tick>) -> Option<Self> {
        let first = self.first.max(ticks.start);
        let end = self.end.min(ticks.end);
        (first < end).then_some(Self { first, end, ..*self })
    }
}

impl Body {
    /// A body of no ticks.
    pub fn starting_at(tick: Tick) -> Self {
        Self { ticks: tick..tick, ..Self::default() }
    }

    /// How many ticks it covers.
    pub fn tick_count(&self) -> u64 {
        self.ticks.end - self.ticks.start
    }

    /// Takes all that it holds, leaving an empty body that carries on from there.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self::starting_at(self.ticks.end))
    }

    /// Adds the body that follows this one.
    pub fn append(&mut self, later: Self) {
        self.ticks.end = later.ticks.end;
        self.inputs.append(&later.inputs);
        self.presence.extend(later.presence);
        self.commands.extend(later.commands);
        self.events.iter_mut().zip(later.events.0).for_each(|(events, more)| events.extend(more.stream()));
        later.sampled.into_iter().for_each(|span| span.add_to(&mut self.sampled));
        later.edited.into_iter().for_each(|span| span.add_to(&mut self.edited));
        self.settings.extend(later.settings);
        self.checksums.append(&later.checksums);
        self.history.entries.extend(later.history.entries.stream());
        // These can be written long after their tick, as the states around a desync are.
        merge(&mut self.focus, later.focus, |change| change.tick);
        merge(&mut self.arrivals, later.arrivals, |arrival| arrival.tick);
        merge(&mut self.incidents, later.incidents, |incident| incident.tick);
        self.states.append(later.states);
        merge(&mut self.probes, later.probes, |kept| kept.tick);
        merge(&mut self.markers, later.markers, |marker| marker.tick);
    }

    /// Moves the inputs, device events, history and states of a long body to the pager's file, but
    /// for the newest. Everything reads as before, and what is [streamed](Series::stream) stays there.
    ///
    /// It does nothing to a short body. Call it every few thousand ticks as a body grows.
    pub fn page_out(&mut self, pager: &mut Pager) {
        if pager.is_needed(|| self.pageable_memory()) {
            self.inputs.page_out(pager);
            self.events.iter_mut().for_each(|events| events.page_out(pager));
            self.history.entries.page_out(pager);
            self.states.page_out(pager);
        }
    }

    /// Has its clones share its inputs, device events and history. Changing a column of one of them
    /// then copies that column alone.
    pub fn share(&mut self) {
        self.inputs.share();
        self.events.iter_mut().for_each(Series::share);
        self.history.entries.share();
    }

    fn pageable_memory(&self) -> usize {
        let inputs: usize = self.inputs.columns().map(|(_, _, column)| column.memory()).sum();
        let events: usize = self.events.iter().map(Series::memory).sum();
        inputs + events + self.history.entries.memory() + self.states.memory()
    }

    /// Puts the items that a file may have in any chunk in tick order.
    #[cfg(feature = "read")]
    pub(super) fn sort_loose_items(&mut self) {
        self.focus.sort_by_key(|change| change.tick);
        self.arrivals.sort_by_key(|arrival| arrival.tick);
        self.incidents.sort_by_key(|incident| incident.tick);
        self.probes.sort_by_key(|kept| kept.tick);
        self.markers.sort_by_key(|marker| marker.tick);
    }

    /// What happened in some of its ticks, without the history, which does not divide by tick.
    ///
    /// It holds only the changes made in those ticks, not what was held when they began.
    pub fn slice(&self, ticks: Range<Tick>) -> Self {
        Self { states: self.states.slice(&self.with_loose_ends(&ticks)), ..self.slice_but_for_states(ticks) }
    }

    /// Whatever is marked outside the body belongs to the slice at that end of it.
    fn with_loose_ends(&self, ticks: &Range<Tick>) -> Range<Tick> {
        let start = if ticks.start <= self.ticks.start { Tick(0) } else { ticks.start };
        start..if ticks.end >= self.ticks.end { Tick(u64::MAX) } else { ticks.end }
    }

    pub(super) fn slice_but_for_states(&self, ticks: Range<Tick>) -> Self {
        let spans = |spans: &[Span]| spans.iter().filter_map(|span| span.clipped(&ticks)).collect();
        let loose = self.with_loose_ends(&ticks);
        Self {
            inputs: self.inputs.slice(&ticks),
            presence: in_ticks(&self.presence, &ticks, |change| change.tick).to_vec(),
            commands: in_ticks(&self.commands, &ticks, |command| command.tick).to_vec(),
            events: PerPlayer(
                self.events.each_ref().map(|events| events.between(&ticks, |event| event.tick).collect()),
            ),
            focus: in_ticks(&self.focus, &loose, |change| change.tick).to_vec(),
            sampled: spans(&self.sampled),
            edited: spans(&self.edited),
            settings: in_ticks(&self.settings, &ticks, |setting| setting.tick).to_vec(),
            checksums: self.checksums.slice(&ticks),
            history: History::default(),
            arrivals: in_ticks(&self.arrivals, &loose, |arrival| arrival.tick).to_vec(),
            incidents: in_ticks(&self.incidents, &loose, |incident| incident.tick).to_vec(),
            states: States::default(),
            probes: in_ticks(&self.probes, &loose, |kept| kept.tick).to_vec(),
            markers: in_ticks(&self.markers, &loose, |marker| marker.tick).to_vec(),
            ticks,
        }
    }
}

fn merge<T>(items: &mut Vec<T>, more: Vec<T>, tick: impl Fn(&T) -> Tick) {
    let Some(earliest) = more.iter().map(&tick).min() else { return };
    let settled = items.partition_point(|item| tick(item) <= earliest);
    items.extend(more);
    items[settled..].sort_by_key(tick);
}
