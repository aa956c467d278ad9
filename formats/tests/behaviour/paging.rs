//! A long trace that has left memory reads as it did.

use std::sync::LazyLock;

use netinput_formats::devices::{Control, DeviceEvent, LatchedEvent};
use netinput_formats::input::{Field, Kind, Schema, Word};
use netinput_formats::trace::{Header, InputCursor, Pager, Request, Trace, TraceBuilder};
use netinput_formats::{Micros, PlayerId, PlayerSet, Slot, Tick, TickRate, Value};

const TICKS: u64 = 9000;
const FIELDS: u64 = 128;
const SLOT: Slot = Slot::Player(PlayerId::FIRST);

/// Every field changes on every tick, which makes more than a trace holds in memory unpaged.
fn input(tick: u64) -> Vec<Word> {
    (0..FIELDS).map(|field| Word(tick * FIELDS + field + 1)).collect()
}

fn event(tick: u64) -> LatchedEvent {
    let event = DeviceEvent { time: Micros(tick * 1000), control: Control::named("keyboard.w"), value: 0.5 };
    LatchedEvent { tick: Tick(tick), event }
}

fn requests(tick: u64) -> [Request; 5] {
    let guessed = PlayerSet::from_iter([PlayerId::new(63).unwrap()]);
    let assumed = Request::Assume(PlayerId::new(5).unwrap(), input(tick).into());
    [Request::Save, Request::Step(guessed), Request::Load(1), assumed, Request::Step(PlayerSet::EMPTY)]
}

static PAGED: LazyLock<Trace> = LazyLock::new(|| {
    let fields = (0..FIELDS).map(|field| Field::new(format!("f{field}"), Kind::UInt(64))).collect();
    let header = Header::new("long", TickRate::default(), Schema::new(fields).unwrap());
    let mut builder = TraceBuilder::new(&header);
    let mut pager = Pager::default();
    for tick in 0..TICKS {
        builder.input(SLOT, &input(tick));
        builder.end_tick();
        let body = builder.body_mut();
        body.events[0].push(event(tick));
        requests(tick).into_iter().for_each(|request| body.history.push(request));
        body.states.push(Tick(tick), tick.into()).unwrap();
        if tick % 100 == 0 {
            body.page_out(&mut pager);
        }
    }
    assert!(pager.has_started());
    Trace { header, body: builder.take(), complete: true }
});

#[test]
fn inputs_are_found_wherever_a_cursor_goes() {
    let mut cursor = InputCursor::new(&PAGED.body.inputs, &PAGED.header.input.defaults());
    for tick in (2040..2056).chain([2047, 2049, 8999, 0, 4096, 4095, 8191, 8192]) {
        cursor.seek(&PAGED.body.inputs, Tick(tick));
        assert_eq!(cursor.inputs()[SLOT], input(tick));
        assert_eq!(PAGED.sent(SLOT, Tick(tick)), input(tick));
    }
}

#[test]
fn events_history_and_states_come_back_in_order() {
    let body = &PAGED.body;
    assert!(body.events[0].stream().eq((0..TICKS).map(event)));
    assert!(body.history.requests(Tick(0)).map(|request| request.1).eq((0..TICKS).flat_map(requests)));
    assert!(body.states.iter().map(|state| (*state.unwrap().value).clone()).eq((0..TICKS).map(Value::from)));
}

#[test]
fn a_column_can_still_be_sliced_read_whole_and_edited() {
    let words = |ticks: std::ops::Range<u64>| ticks.map(|tick| input(tick)[3]);
    let slice = PAGED.body.slice(Tick(2000)..Tick(2100));
    assert!(slice.inputs.column(SLOT, 3).iter().map(|change| change.word).eq(words(2000..2100)));
    let mut inputs = PAGED.body.inputs.clone();
    assert_eq!(inputs.column(SLOT, 3)[5000].word, input(5000)[3]);
    inputs.column_mut(SLOT, 3).truncate(3000);
    assert!(inputs.column(SLOT, 3).iter().map(|change| change.word).eq(words(0..3000)));
}

#[test]
fn a_dense_trace_is_cut_into_shorter_chunks_and_comes_back() {
    let body = PAGED.body.slice(Tick(0)..Tick(4100));
    let dense =
        Trace { body: netinput_formats::trace::Body { events: Default::default(), ..body }, ..PAGED.clone() };
    let text = crate::samples::text_of(&dense);
    // 128 changes on each of 4,096 ticks are over half a million, and half of them are not.
    assert!(text.contains("first:2048,\n  ticks:2048,") && text.contains("first:4096,\n  ticks:4,"));
    assert!(Trace::from_bytes(text.as_bytes()).unwrap() == dense);
}

#[test]
fn paging_starts_as_soon_as_a_trace_is_on_course_to_need_it() {
    // 1,000 ticks of 128 changes, at 16 bytes each, are an eighth of what a trace may hold in memory.
    for (share, is_paged) in [(1.0, false), (0.2, false), (0.1, true), (0.0, true)] {
        let mut builder = TraceBuilder::new(&PAGED.header);
        for tick in 0..1000 {
            builder.input(SLOT, &input(tick));
            builder.end_tick();
        }
        let mut pager = Pager::default();
        pager.has_seen(share);
        builder.body_mut().page_out(&mut pager);
        assert_eq!(pager.has_started(), is_paged, "{share}");
    }
}
