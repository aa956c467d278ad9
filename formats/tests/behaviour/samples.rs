//! Traces to test with.

use netinput_formats::devices::{Control, DeviceEvent, LatchedEvent};
use netinput_formats::input::{Command, Field, Kind, Presence, Schema, Word};
use netinput_formats::trace::{Arrival, Header, Marker, Request, Setting, Span, Trace};
use netinput_formats::{Checksum, Micros, PlayerId, PlayerSet, Slot, Tick, TickRate, Value};
use proptest::prelude::*;

pub fn schema() -> Schema {
    let mode = Kind::Enum(vec![("Walk".into(), 0), ("Run".into(), -5)]);
    let kinds = [Kind::Bool, Kind::Int(32), Kind::UInt(64), Kind::F32, Kind::F64, mode, Kind::F32];
    let names = ["jump", "gear", "big", "move.x", "fine", "mode", "stick"];
    Schema::new(names.into_iter().zip(kinds).map(|(name, kind)| Field::new(name, kind)).collect()).unwrap()
}

/// Any bits that the field with this index can hold.
pub fn word(field: usize, bits: u64) -> Word {
    let special =
        [0.0, -0.0, f32::INFINITY, f32::NEG_INFINITY, f32::NAN, -f32::NAN, f32::MIN_POSITIVE / 8.0, f32::MAX];
    match field {
        0 => Word(bits & 1),
        1 => (bits as i32).into(),
        3 if bits.is_multiple_of(3) => special[(bits >> 8) as usize % special.len()].into(),
        3 => Word(bits >> 32),
        6 => (f32::from(bits as i16) / 32767.0).into(),
        _ => Word(bits),
    }
}

pub fn value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<u64>().prop_map(Value::from),
        any::<i128>().prop_map(Value::from),
        any::<u32>().prop_map(|bits| f32::from_bits(bits).into()),
        any::<u64>().prop_map(|bits| f64::from_bits(bits).into()),
        r#"[\]\[()"'\\/*r#é\n\r a]{0,8}"#.prop_map(Value::from),
    ];
    leaf.prop_recursive(3, 12, 3, |inner| {
        let entry = ("[a-z)\"]{1,3}".prop_map(Into::into), inner.clone());
        prop_oneof![
            prop::collection::vec(inner, 0..3).prop_map(Value::List),
            prop::collection::vec(entry.clone(), 0..3).prop_map(Value::OrderedMap),
            prop::collection::vec(entry, 0..3).prop_map(Value::Map)
        ]
    })
}

/// A trace with something of every kind in it, over one chunk or several.
pub fn any_trace() -> impl Strategy<Value = Trace> {
    let happenings =
        prop::collection::vec((1..200_u64, 0..12_usize, 0..Slot::COUNT, any::<u64>(), value()), 0..80);
    let rate = prop_oneof![(1..=1000_u32).prop_map(f64::from), 1.0..1000.0];
    (rate, prop_oneof![Just(0), 0..1_u64 << 40], happenings).prop_map(|(rate, first, happenings)| {
        let mut header = Header::new("sample", TickRate::from_per_second(rate).unwrap(), schema());
        header.controls = Control::all().collect();
        header.start.first_tick = Tick(first);
        let mut trace = Trace::new(header);
        for (length, what, slot, bits, value) in happenings {
            happen(&mut trace, length, what, Slot::all().nth(slot).unwrap(), bits, value);
        }
        trace
    })
}

fn happen(trace: &mut Trace, length: u64, what: usize, slot: Slot, bits: u64, value: Value) {
    let (tick, player) = (trace.body.ticks.end, slot.player().unwrap_or_default());
    let before = trace.sent(slot, tick);
    let (rate, body) = (trace.header.tick_rate, &mut trace.body);
    body.ticks.end += length;
    let input: Vec<Word> =
        (0..before.len()).map(|field| word(field, bits.rotate_left(field as u32))).collect();
    body.inputs.push(tick, slot, &before, &input);
    for tick in Tick::each(tick..tick + length).step_by(what % 3 + 1) {
        body.checksums.push(tick, Checksum(bits ^ tick.0));
    }
    let guessed = PlayerSet(bits);
    for _ in 0..length {
        [Request::Save, Request::Step(guessed)].into_iter().for_each(|request| body.history.push(request));
    }
    match what {
        0 => body.presence.push(Presence { tick, player, joined: bits & 1 == 1 }),
        1 => body.commands.push(Command { tick, player, name: "Buy".into(), value }),
        2 => body.settings.push(Setting { tick, path: "Settings.speed".into(), value }),
        3 => body.states.push(tick, value).unwrap(),
        4 => body.markers.push(Marker { tick, note: format!("{value:?}") }),
        5 => body.arrivals.push(Arrival { tick, player, late_by: (bits & 1 == 1).then_some(3) }),
        6 => Span { slot, first: tick, end: tick + 1 }.add_to(&mut body.edited),
        7 => {
            let again =
                [Request::Load(1), Request::Assume(player, input.into()), Request::Step(PlayerSet::EMPTY)];
            again.into_iter().for_each(|request| body.history.push(request));
        }
        _ => {
            let control = Control::all().nth(bits as usize % Control::COUNT).unwrap();
            // Some are timed before their tick began, as one that turned up late is.
            let time = Micros(rate.start_of(tick).0.saturating_sub(bits % 2 * 5000));
            let event = DeviceEvent { time, control, value: word(3, bits).f32() };
            body.events[player.index()].push(LatchedEvent { tick, event });
        }
    }
}

/// One player tapping `jump`, with a checksum on every tick.
pub fn tapping(ticks: u64) -> Trace {
    let mut trace = Trace::new(Header::new("tapping", TickRate::default(), schema()));
    trace.body.presence.push(Presence { tick: Tick(0), player: PlayerId::FIRST, joined: true });
    for tick in Tick::each(Tick(0)..Tick(ticks)) {
        let [before, now] =
            [tick.0.checked_sub(1), Some(tick.0)].map(|n| [n.is_some_and(|n| n % 9 == 4).into()]);
        trace.body.inputs.push(tick, PlayerId::FIRST.into(), &before, &now);
        trace.body.checksums.push(tick, Checksum(tick.0 * 31));
    }
    trace.body.ticks.end = Tick(ticks);
    trace
}

/// A trace's file, decompressed.
pub fn text_of(trace: &Trace) -> String {
    String::from_utf8(zstd::decode_all(&*trace.to_bytes().unwrap()).unwrap()).unwrap()
}
