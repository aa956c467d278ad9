//! A trace's raw device events: in one list, as a table, and as the devices stood on any tick.

use std::io::{self, Write};

use netinput_capture::DeviceState;
use netinput_formats::devices::{Control, DeviceFrame, LatchedEvent};
use netinput_formats::trace::{Focus, Trace, in_ticks};
use netinput_formats::{PlayerId, PlayerName, Tick};

use crate::listing::{Format, csv_row, player_cell};

/// Events between the saved states of a [`DeviceHistory`].
const SAVE_EVERY: usize = 1024;

/// One of a player's events.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RawEvent {
    /// The player whose device it came from.
    pub player: PlayerId,
    /// Its place in that player's list.
    pub index: usize,
    /// The event, and the tick that took it.
    pub latched: LatchedEvent,
}

/// Every player's events, in the order that they happened.
pub fn in_order(trace: &Trace) -> impl Iterator<Item = RawEvent> {
    let lists = PlayerId::all().zip(trace.body.events.iter()).filter(|(_, events)| !events.is_empty());
    let mut lists: Vec<_> =
        lists.map(|(player, events)| (player, events.stream().enumerate().peekable())).collect();
    std::iter::from_fn(move || {
        let heads = lists.iter_mut().enumerate().filter_map(|(list, (_, events))| {
            events.peek().map(|(_, latched)| (latched.tick, latched.event.time, list))
        });
        let (_, _, earliest) = heads.min()?;
        let (player, events) = &mut lists[earliest];
        events.next().map(|(index, latched)| RawEvent { player: *player, index, latched })
    })
}

/// Writes a row for each event. `forced` says why the recorder released what the tester still held.
pub fn write_events(trace: &Trace, format: Format, out: impl Write) -> io::Result<()> {
    #[derive(serde::Serialize)]
    struct Row {
        tick: Tick,
        micros: u64,
        player: PlayerName,
        control: Control,
        value: f32,
        forced: Option<&'static str>,
    }
    let mut out = io::BufWriter::with_capacity(1 << 16, out);
    let ids = &trace.header.player_ids;
    let cells: Vec<Vec<u8>> = PlayerId::all()
        .map(|player| csv_row([player_cell(&ids.name(player))].into_iter()))
        .collect::<io::Result<_>>()?;
    if format == Format::Csv {
        writeln!(out, "tick,micros,player,control,value,forced")?;
    }
    for RawEvent { player, latched: LatchedEvent { tick, event }, .. } in in_order(trace) {
        let cause = |focus| if focus == Focus::Paused { "paused" } else { "focus-lost" };
        let forced = Focus::forcing(&trace.body.focus, &event).map(cause);
        let micros = event.time.0;
        let control = event.control;
        let value = event.value;
        if format == Format::Csv {
            write!(out, "{tick},{micros},")?;
            out.write_all(cells[player.index()].trim_ascii_end())?;
            writeln!(out, ",{control},{value},{}", forced.unwrap_or_default())?;
        } else {
            let player = ids.show(player);
            serde_json::to_writer(&mut out, &Row { tick, micros, player, control, value, forced })?;
            writeln!(out)?;
        }
    }
    out.flush()
}

/// One player's devices at any moment of a trace, without going through all that came before.
#[derive(Debug)]
pub struct DeviceHistory {
    player: PlayerId,
    saved: Vec<DeviceState>,
}

impl DeviceHistory {
    /// Goes through a player's events once.
    pub fn of(trace: &Trace, player: PlayerId) -> Self {
        let mut state = DeviceState::default();
        let mut saved = vec![state];
        for events in trace.body.events[player.index()].chunks(SAVE_EVERY) {
            apply(&mut state, events);
            saved.push(state);
        }
        Self { player, saved }
    }

    /// What is held, and where the pointer is, just before the event with this index.
    pub fn before(&self, trace: &Trace, index: usize) -> DeviceFrame {
        self.state_before(trace, index).close()
    }

    /// What a tick latched.
    pub fn on(&self, trace: &Trace, tick: Tick) -> DeviceFrame {
        let events = &trace.body.events[self.player.index()];
        let mut state = self.state_before(trace, events.partition_point(|latched| latched.tick < tick));
        apply(&mut state, in_ticks(events, &(tick..tick + 1), |latched| latched.tick));
        state.close()
    }

    fn state_before(&self, trace: &Trace, index: usize) -> DeviceState {
        let mut state = self.saved[index / SAVE_EVERY];
        apply(&mut state, &trace.body.events[self.player.index()][index - index % SAVE_EVERY..index]);
        state.close();
        state
    }
}

fn apply(state: &mut DeviceState, events: &[LatchedEvent]) {
    for latched in events {
        state.apply(latched.event.control, latched.event.value);
    }
}
