//! The same play at another tick rate.

use netinput_formats::devices::LatchedEvent;
use netinput_formats::input::{Inputs, Word};
use netinput_formats::trace::{Body, InputCursor, InputTracks, Series, Span, Trace, TraceBuilder};
use netinput_formats::{PerPlayer, Tick, TickRate, limits};
use netinput_runner::game::GameSource;
use netinput_runner::progress::Watcher;

use super::{EditError, InputsFrom, rerecord};

/// The trace as this game would have recorded the same play at a tick rate, which may be its own.
///
/// Device events are latched again by their times and go through the game's `Sample`. An input
/// that came from no device is latched as one would be: a button counts if it was held at all, and
/// anything else takes its last value. Arrivals and rollbacks do not carry over to another rate.
pub fn retime(
    trace: &Trace,
    source: &dyn GameSource,
    rate: TickRate,
    watcher: Watcher<'_>,
) -> Result<Trace, EditError> {
    if rate == trace.header.tick_rate {
        return rerecord(trace, source, InputsFrom::Devices, watcher);
    }
    let scale = Scale { from: trace.header.tick_rate.millionths().into(), to: rate.millionths().into() };
    let old = &trace.body;
    let ticks = scale.down(old.ticks.start)..scale.up(old.ticks.end);
    if ticks.end - ticks.start > limits::TICKS || ticks.start.0 > limits::FIRST_TICK {
        return Err(EditError::TooLong);
    }
    let span = |span: &Span| Span { first: scale.down(span.first), end: scale.up(span.end), ..*span };
    let latch = |events: &Series<LatchedEvent>| {
        let tick = |latched: &LatchedEvent| rate.tick_at(latched.event.time).max(ticks.start);
        let mut events: Vec<_> = events.iter().map(|e| LatchedEvent { tick: tick(e), ..*e }).collect();
        events.sort_by_key(|latched| latched.tick);
        events.into()
    };
    let mut body = Body {
        inputs: latch_inputs(trace, scale),
        presence: old.presence.clone(),
        commands: old.commands.clone(),
        events: PerPlayer(old.events.each_ref().map(latch)),
        focus: old.focus.clone(),
        sampled: old.sampled.iter().map(span).collect(),
        edited: old.edited.iter().map(span).collect(),
        settings: old.settings.clone(),
        markers: old.markers.clone(),
        ticks: ticks.clone(),
        ..Body::default()
    };
    let stamps = (body.presence.iter_mut().map(|change| &mut change.tick))
        .chain(body.commands.iter_mut().map(|command| &mut command.tick))
        .chain(body.settings.iter_mut().map(|setting| &mut setting.tick))
        .chain(body.focus.iter_mut().map(|change| &mut change.tick))
        .chain(body.markers.iter_mut().map(|marker| &mut marker.tick));
    stamps.for_each(|tick| *tick = scale.down(*tick));

    let mut header = trace.header.clone();
    header.tick_rate = rate;
    header.start.first_tick = ticks.start;
    rerecord(&Trace { header, body, complete: true }, source, InputsFrom::Devices, watcher)
}

#[derive(Clone, Copy)]
struct Scale {
    from: u128,
    to: u128,
}

impl Scale {
    /// The new tick in which an old one begins.
    fn down(self, tick: Tick) -> Tick {
        Tick((u128::from(tick.0) * self.to / self.from).try_into().unwrap_or(u64::MAX))
    }

    /// The first new tick that begins no earlier than an old one.
    fn up(self, tick: Tick) -> Tick {
        Tick((u128::from(tick.0) * self.to).div_ceil(self.from).try_into().unwrap_or(u64::MAX))
    }
}

fn latch_inputs(trace: &Trace, scale: Scale) -> InputTracks {
    let schema = &trace.header.input;
    let old = &trace.body;
    let mut cursor = InputCursor::new(&old.inputs, &schema.defaults());
    let mut window = Inputs::filled(&schema.defaults());
    let mut builder = TraceBuilder::continuing(scale.down(old.ticks.start), window.clone());
    let mut next = old.ticks.start;
    while next < old.ticks.end {
        let tick = builder.next_tick();
        cursor.seek(&old.inputs, next);
        window.clone_from(cursor.inputs());
        next += 1;
        while next < old.ticks.end && scale.down(next) == tick {
            for slot in cursor.seek(&old.inputs, next).iter() {
                let mut input = cursor.inputs()[slot].to_vec();
                for button in schema.buttons().filter(|button| button.get(&window[slot]).bool()) {
                    schema.put(&mut input, button, Word(1));
                }
                window[slot].copy_from_slice(&input);
            }
            next += 1;
        }
        for slot in window.stored().iter() {
            builder.input(slot, &window[slot]);
        }
        builder.end_ticks_before(scale.down(next));
    }
    builder.take().inputs
}
