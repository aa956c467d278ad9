//! A [`Body`] as the file spells it, and the checks that make a stranger's chunk safe to use.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::column::Values;
use crate::devices::{Control, DeviceEvent, LatchedEvent};
use crate::input::{Command, Kind, Presence, Schema, Word};
use crate::trace::checksums::Window;
use crate::trace::history::Entry;
use crate::trace::{
    Arrival, Body, Change, Checksums, Digest, Header, History, Incident, Marker, Setting, Span, StoredState,
};
use crate::{Micros, PlayerId, Slot, Tick, TickRate, limits};

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Chunk {
    first: Tick,
    ticks: u64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    presence: Vec<Presence>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    inputs: Vec<Column>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    commands: Vec<Command>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    events: Vec<Events>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sampled: Vec<Span>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    edited: Vec<Span>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    settings: Vec<Setting>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    history: Vec<Entry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    arrivals: Vec<Arrival>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    incidents: Vec<Incident>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    markers: Vec<Marker>,
    /// Runs of consecutive ticks: the first, and four hex digits for each.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    digests: Vec<(Tick, String)>,
    /// A hash for each window that has a digest in this chunk.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    windows: Vec<Option<u64>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    states: Vec<StoredState>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Column {
    slot: Slot,
    field: String,
    /// Ticks since the change before, or since the chunk's first tick.
    gaps: Vec<u32>,
    values: Values,
}

/// One player's device events, a column for each part.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Events {
    player: PlayerId,
    controls: Vec<Control>,
    /// An index into `controls`.
    which: Vec<u8>,
    /// Microseconds since the event before, or since the chunk's first tick began.
    gaps: Vec<i64>,
    values: Values,
    /// The events that went into a later tick than their time's: an index, and the tick.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    late: Vec<(usize, Tick)>,
}

/// How far the chunks read so far have come, which the next must carry on from.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    pub next_tick: Tick,
    next_checksum: Tick,
    history_position: Tick,
    pub entries: usize,
    /// Ticks that the history has run, counting each time that it ran one.
    pub steps: u64,
}

impl Progress {
    pub fn new(first_tick: Tick) -> Self {
        Self {
            next_tick: first_tick,
            next_checksum: first_tick,
            history_position: first_tick,
            entries: 0,
            steps: 0,
        }
    }
}

fn require(holds: bool, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.into()) }
}

/// Whether these ticks never go back, and all lie in the range.
fn in_order(mut ticks: impl Iterator<Item = Tick>, range: &Range<Tick>) -> bool {
    let mut last = range.start;
    ticks.all(|tick| std::mem::replace(&mut last, tick) <= tick && tick < range.end)
}

impl Chunk {
    pub fn encode(body: Body, header: &Header) -> Self {
        let first = body.ticks.start;
        let column = |(slot, field, changes): (Slot, usize, &[Change])| {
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
            let bytes: Vec<u8> = digests.iter().flat_map(|digest| digest.0.to_be_bytes()).collect();
            (run.ticks.start, faster_hex::hex_string(&bytes))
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
            sampled: body.sampled,
            edited: body.edited,
            settings: body.settings,
            history: body.history.entries,
            arrivals: body.arrivals,
            incidents: body.incidents,
            markers: body.markers,
            states: body.states,
        }
    }

    pub fn decode(mut self, header: &Header, progress: &mut Progress) -> Result<Body, String> {
        if self.first != progress.next_tick {
            return Err(format!(
                "a chunk starts at tick {}, and tick {} is next",
                self.first, progress.next_tick
            ));
        }
        let ticks = self.first..self.first + self.ticks;
        if ticks.end - header.start.first_tick > limits::TICKS {
            return Err(format!("it has more than the limit of {} ticks", limits::TICKS));
        }
        progress.next_tick = ticks.end;
        require(in_order(self.presence.iter().map(|p| p.tick), &ticks), "a join or leave is out of order")?;
        require(in_order(self.commands.iter().map(|c| c.tick), &ticks), "a command is out of order")?;
        require(in_order(self.settings.iter().map(|s| s.tick), &ticks), "a setting is out of order")?;
        let inside =
            |span: &Span| ticks.start <= span.first && span.first < span.end && span.end <= ticks.end;
        require(self.sampled.iter().chain(&self.edited).all(inside), "a span is outside its chunk")?;
        check_history(&self.history, header, progress)?;
        self.arrivals.sort_by_key(|arrival| arrival.tick);
        self.incidents.sort_by_key(|incident| incident.tick);
        self.markers.sort_by_key(|marker| marker.tick);
        self.states.sort_by_key(|state| state.tick);

        let mut body = Body {
            checksums: decode_checksums(self.digests, self.windows, progress)?,
            history: History { entries: self.history },
            presence: self.presence,
            commands: self.commands,
            sampled: self.sampled,
            edited: self.edited,
            settings: self.settings,
            arrivals: self.arrivals,
            incidents: self.incidents,
            markers: self.markers,
            states: self.states,
            ticks,
            ..Body::default()
        };
        for column in self.inputs {
            progress.entries += column.gaps.len();
            let place = format!("`{}` of {}", column.field, column.slot);
            column.decode(&header.input, &mut body).map_err(|fault| format!("{place}: {fault}"))?;
        }
        for events in self.events {
            progress.entries += events.gaps.len();
            let player = events.player;
            events.decode(header, &mut body).map_err(|fault| format!("player {player}'s events: {fault}"))?;
        }
        Ok(body)
    }
}

impl Column {
    fn decode(self, schema: &Schema, body: &mut Body) -> Result<(), String> {
        let lane = schema.find(&self.field).filter(|lane| lane.bit.is_none());
        let lane = lane.ok_or("the header's input has no such field")?;
        let words = self.values.decode(&lane.kind, self.gaps.len())?;
        let changes = body.inputs.column_mut(self.slot, lane.field);
        require(changes.is_empty(), "the chunk has two columns for it")?;
        require(self.gaps.iter().skip(1).all(|&gap| gap > 0), "it changes twice in one tick")?;
        let mut tick = body.ticks.start;
        changes.extend(self.gaps.iter().zip(words).map(|(&gap, word)| {
            tick += gap.into();
            Change { tick, word }
        }));
        require(changes.is_empty() || tick < body.ticks.end, "it changes after its chunk's last tick")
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

    fn decode(self, header: &Header, body: &mut Body) -> Result<(), String> {
        let listed = |&control: &Control| header.controls.contains(control);
        require(self.controls.iter().all(listed), "the header does not list one of their controls")?;
        require(self.which.len() == self.gaps.len(), "`which` and `gaps` differ in length")?;
        let words = self.values.decode(&Kind::F32, self.gaps.len())?;
        let events = &mut body.events[self.player.index()];
        require(events.is_empty(), "the chunk has two lists of them")?;
        events.reserve_exact(words.len());
        let mut time = header.tick_rate.start_of(body.ticks.start);
        for ((which, gap), word) in self.which.into_iter().zip(self.gaps).zip(words) {
            time.0 = time.0.checked_add_signed(gap).ok_or("one is timed before the start")?;
            let control = *self.controls.get(usize::from(which)).ok_or("one is of no listed control")?;
            let event = DeviceEvent { time, control, value: word.f32() };
            events.push(LatchedEvent { tick: header.tick_rate.tick_at(time), event });
        }
        for (index, tick) in self.late {
            let late = events.get_mut(index).filter(|late| late.tick <= tick);
            late.ok_or("one that is listed as late is not")?.tick = tick;
        }
        require(in_order(events.iter().map(|latched| latched.tick), &body.ticks), "one is out of order")
    }
}

fn decode_checksums(
    runs: Vec<(Tick, String)>,
    hashes: Vec<Option<u64>>,
    progress: &mut Progress,
) -> Result<Checksums, String> {
    let mut checksums = Checksums::default();
    let mut hashes = hashes.into_iter();
    for (first, hex) in runs {
        let mut bytes = vec![0; hex.len() / 2];
        let whole = !hex.is_empty() && hex.len() % 4 == 0;
        require(
            whole && faster_hex::hex_decode(hex.as_bytes(), &mut bytes).is_ok(),
            "a digest is not four hex digits",
        )?;
        let digests: Vec<Digest> =
            bytes.as_chunks().0.iter().map(|&two| Digest(u16::from_be_bytes(two))).collect();
        let end = first + digests.len() as u64;
        require(progress.next_checksum <= first && end <= progress.next_tick, "a digest is out of order")?;
        progress.next_checksum = end;
        progress.entries += digests.len();
        checksums.push_digests(first, &digests);
        for first in
            (Checksums::window_of(first).start.0..end.0).step_by(Checksums::WINDOW as usize).map(Tick)
        {
            if checksums.windows.last().is_none_or(|window| window.first != first) {
                checksums.windows.push(Window { first, hash: hashes.next().ok_or("a window has no hash")? });
            }
        }
    }
    require(hashes.next().is_none(), "there are more hashes than windows")?;
    Ok(checksums)
}

fn check_history(entries: &[Entry], header: &Header, progress: &mut Progress) -> Result<(), String> {
    let fields = header.input.fields();
    let fits = |input: &[Word]| {
        input.len() == fields.len() && fields.iter().zip(input).all(|(field, &word)| field.kind.holds(word))
    };
    for entry in entries {
        match entry {
            &Entry::Load(back) => {
                let run = progress.history_position - header.start.first_tick;
                require(u64::from(back) <= run, "a rollback goes back before the first tick")?;
                if back > limits::ROLLBACK {
                    return Err(format!("a rollback is deeper than the limit of {} ticks", limits::ROLLBACK));
                }
            }
            Entry::Assume(_, input) => require(fits(input), "an assumed input does not fit the header's")?,
            _ => {}
        }
        progress.history_position = entry.moved(progress.history_position);
        progress.entries += 1 + entry.steps() as usize;
        progress.steps += entry.steps();
    }
    Ok(())
}
