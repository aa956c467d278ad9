//! A [`Body`] as the file spells it.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

use super::column::Values;
use super::list::List;
use super::probe_run::ProbeRun;
use crate::devices::{Control, LatchedEvent};
use crate::input::{Command, Kind, Presence};
use crate::trace::body::{Arrival, Body, Marker, Setting, Span};
use crate::trace::focus::FocusChange;
use crate::trace::header::Header;
use crate::trace::history::Entry;
use crate::trace::incident::Incident;
use crate::trace::inputs::Change;
use crate::trace::series::Series;
use crate::{Micros, PlayerId, Slot, Tick, TickRate};

/// The keys up to `commands` are the same for every peer of a match, and come first.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Chunk {
    pub first: Tick,
    pub ticks: u64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub presence: Vec<Presence>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<Column>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub commands: Vec<Command>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<Events>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub focus: Vec<FocusChange>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sampled: Vec<Span>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub edited: Vec<Span>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub settings: Vec<Setting>,
    #[serde(skip_serializing_if = "List::is_empty")]
    pub history: List<Entry>,
    #[serde(skip_serializing_if = "List::is_empty")]
    pub arrivals: List<Arrival>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub incidents: Vec<Incident>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub markers: Vec<Marker>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub probes: Vec<ProbeRun>,
    /// Runs of consecutive ticks: the first, and four hex digits for each.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub digests: Vec<(Tick, String)>,
    /// A hash for each window that has a digest in this chunk.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub windows: Vec<Option<u64>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Column {
    pub slot: Slot,
    pub field: String,
    /// Ticks since the change before, or since the chunk's first tick.
    pub gaps: List<u32>,
    pub values: Values,
}

/// One player's device events, a column for each part.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Events {
    pub player: PlayerId,
    pub controls: Vec<Control>,
    /// An index into `controls`.
    pub which: List<u8>,
    /// Microseconds since the event before, or since the chunk's first tick began.
    pub gaps: List<i64>,
    pub values: Values,
    /// The events that went into a later tick than their time's: an index, and the tick.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub late: Vec<(usize, Tick)>,
}

impl Chunk {
    pub fn encode(mut body: Body, header: &Header) -> Self {
        let first = body.ticks.start;
        let column = |(slot, field, changes): (Slot, usize, &Series<Change>)| {
            let field = header.input.fields().get(field)?;
            let mut last = first;
            let gaps =
                changes.iter().map(|change| (change.tick - std::mem::replace(&mut last, change.tick)) as u32);
            let values = Values::encode(&field.kind, changes.iter().map(|change| change.word).collect());
            Some(Column { slot, field: field.name.clone(), gaps: gaps.collect(), values })
        };
        let events = PlayerId::all().zip(body.events.iter()).filter(|(_, events)| !events.is_empty());
        let digests = body.checksums.runs.iter().map(|run| {
            let digests = &body.checksums.digests[run.digest..][..(run.ticks.end - run.ticks.start) as usize];
            let mut hex = String::with_capacity(4 * digests.len());
            for digest in digests {
                let _ = write!(hex, "{:04x}", digest.0);
            }
            (run.ticks.start, hex)
        });
        Self {
            first,
            ticks: body.tick_count(),
            inputs: body.inputs.columns().filter_map(column).collect(),
            events: events
                .map(|(player, events)| Events::encode(player, events, first, header.tick_rate))
                .collect(),
            digests: digests.collect(),
            windows: body.checksums.windows.iter().map(|window| window.hash).collect(),
            presence: body.presence,
            commands: body.commands,
            focus: body.focus,
            sampled: body.sampled,
            edited: body.edited,
            settings: body.settings,
            history: List(std::mem::take(body.history.entries.to_mut())),
            arrivals: List(body.arrivals),
            incidents: body.incidents,
            markers: body.markers,
            probes: ProbeRun::encode(&body.probes),
        }
    }
}

impl Events {
    fn encode(player: PlayerId, events: &[LatchedEvent], first: Tick, rate: TickRate) -> Self {
        let mut controls: Vec<Control> = events.iter().map(|latched| latched.event.control).collect();
        controls.sort_unstable();
        controls.dedup();
        let mut last = rate.start_of(first);
        let mut gap = |time: Micros| time.0.wrapping_sub(std::mem::replace(&mut last, time).0) as i64;
        let late = events.iter().enumerate().filter(|(_, e)| e.tick != rate.tick_at(e.event.time));
        Self {
            player,
            which: events.iter().map(|e| controls.partition_point(|&c| c < e.event.control) as u8).collect(),
            gaps: events.iter().map(|latched| gap(latched.event.time)).collect(),
            values: Values::encode(&Kind::F32, events.iter().map(|e| e.event.value.into()).collect()),
            late: late.map(|(index, latched)| (index, latched.tick)).collect(),
            controls,
        }
    }
}
