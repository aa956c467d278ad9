//! A trace comes back as it was written, by every route.

use netinput_formats::output::Existing;
use netinput_formats::trace::{Arrival, Change, InputCursor, Request, Trace, TraceFile, TraceWriter};
use netinput_formats::{PlayerId, PlayerSet, Slot, Tick, Value, limits};
use proptest::prelude::*;

use crate::samples::{any_trace, tapping, text_of, word};

proptest! {
    #![proptest_config(crate::seeded(48))]

    #[test]
    fn traces_round_trip_bit_for_bit(trace in any_trace()) {
        prop_assert_eq!(&Trace::from_bytes(&trace.to_bytes().unwrap()).unwrap(), &trace);
        prop_assert_eq!(&Trace::from_bytes(text_of(&trace).as_bytes()).unwrap(), &trace);
    }

    #[test]
    fn long_columns_stand_in_quotes_and_keep_every_bit(bits in prop::collection::vec(any::<u64>(), 33..80)) {
        let mut trace = tapping(80);
        for field in 1..=6 {
            let change = |(tick, &bits)| Change { tick: Tick(tick), word: word(field, bits) };
            trace.body.inputs.column_mut(Slot::Server, field).extend((0..).zip(&bits).map(change).filter(|_| field != 5));
        }
        let text = text_of(&trace);
        prop_assert_eq!(text.matches("gaps:\"0,1,1,").count(), 5);
        prop_assert_eq!(&Trace::from_bytes(text.as_bytes()).unwrap(), &trace);
        let spaced = text.replace("gaps:\"0,1,", "gaps:\" 0 ,\r\n 1, ");
        prop_assert_eq!(&Trace::from_bytes(spaced.as_bytes()).unwrap(), &trace);
    }

    #[test]
    fn long_histories_and_arrivals_stand_in_quotes_and_keep_every_bit(bits in prop::collection::vec(any::<u64>(), 33..80)) {
        let mut trace = tapping(80);
        let fields = trace.header.input.fields().len();
        for (tick, &bits) in (0..).zip(&bits) {
            let player = PlayerId::new(bits as usize % PlayerId::COUNT).unwrap();
            let assumed = Request::Assume(player, (0..fields).map(|field| word(field, bits)).collect());
            let step = Request::Step(PlayerSet(bits));
            let requests = [Request::Save, assumed, step.clone(), Request::Load(1), Request::Save, step];
            requests.into_iter().for_each(|request| trace.body.history.push(request));
            let late_by = (bits % 3 > 0).then_some(bits as u32);
            trace.body.arrivals.push(Arrival { tick: Tick(tick), player, late_by });
        }
        let text = text_of(&trace);
        prop_assert!(text.contains("history:\"Save,Assume ") && text.contains("arrivals:\"0 "));
        prop_assert_eq!(&Trace::from_bytes(text.as_bytes()).unwrap(), &trace);
    }

    #[test]
    fn the_text_is_one_document_that_stock_ron_parses(trace in any_trace()) {
        prop_assert!(matches!(ron::from_str(&text_of(&trace)), Ok(ron::Value::Map(_))));
    }

    #[test]
    fn the_cursor_agrees_with_a_search_wherever_it_jumps(trace in any_trace(), jumps in prop::collection::vec(0..9000_u64, 20)) {
        let mut cursor = InputCursor::new(&trace.body.inputs, &trace.header.input.defaults());
        for tick in jumps.into_iter().map(|jump| trace.ticks().start + jump) {
            let before = cursor.inputs().clone();
            let changed = cursor.seek(&trace.body.inputs, tick);
            for slot in Slot::all() {
                prop_assert_eq!(&cursor.inputs()[slot], &trace.sent(slot, tick)[..]);
                prop_assert_eq!(changed.contains(slot), before[slot] != cursor.inputs()[slot]);
            }
        }
    }
}

#[test]
fn a_trace_written_in_seconds_is_repacked_into_the_same_trace() {
    let (trace, folder) = (tapping(9000), tempfile::tempdir().unwrap());
    let path = folder.path().join("taps.ron.zst");
    let mut file = TraceFile::create(&path, trace.header.clone(), Existing::Refuse).unwrap();
    for second in 0..150 {
        let ticks = Tick(second * 60)..Tick(second * 60 + 60);
        let mut body = trace.body.slice(ticks.clone());
        body.checksums =
            Tick::each(ticks).map(|tick| (tick, netinput_formats::Checksum(tick.0 * 31))).collect();
        file.append(body).unwrap();
    }
    let unfinished = std::fs::read(&path).unwrap();
    assert_eq!(Trace::from_bytes(&unfinished).unwrap(), Trace { complete: false, ..trace.clone() });

    file.finish().unwrap();
    assert_eq!(Trace::open(&path).unwrap(), trace);
    assert!(path.metadata().unwrap().len() < unfinished.len() as u64 / 2);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn dropping_a_writer_finishes_its_file() {
    let (trace, folder) = (tapping(100), tempfile::tempdir().unwrap());
    let path = folder.path().join("taps.ron.zst");
    TraceWriter::create(&path, trace.header.clone(), Existing::Refuse).unwrap().append(trace.body.clone());
    assert_eq!(Trace::open(&path).unwrap(), trace);
}

#[test]
fn saving_refuses_to_replace_a_file_unless_told_to() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("taps.ron.zst");
    tapping(1).save(&path, Existing::Refuse).unwrap();
    assert!(tapping(2).save(&path, Existing::Refuse).unwrap_err().to_string().contains("--force"));
    assert_eq!(Trace::open(&path).unwrap(), tapping(1));
    tapping(2).save(&path, Existing::Replace).unwrap();
    assert_eq!(Trace::open(&path).unwrap(), tapping(2));
}

#[test]
fn text_that_an_editor_has_saved_reads_the_same() {
    let (trace, text) = (tapping(200), text_of(&tapping(200)));
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let commented =
        text.replace("  ticks:", "  // é ) ] \"\n /* ( /* [ */ */ ticks:").replace("\"jump\"", "r#\"jump\"#");
    let edited = [
        text.replace('\n', "\r\n"),
        format!("\u{feff}{text}"),
        text.replace('\n', "\n\n"),
        text.replace('\n', " "),
        commented,
    ];
    for bytes in edited.iter().map(String::as_bytes) {
        assert_eq!(Trace::from_bytes(bytes).unwrap(), trace);
        assert_eq!(Trace::from_bytes(&zstd::encode_all(bytes, 3).unwrap()).unwrap(), trace);
    }
    assert_eq!(Trace::from_bytes(&utf16).unwrap(), trace);
}

#[test]
fn a_state_nested_to_the_limit_comes_back() {
    let mut trace = tapping(1);
    let value = (0..limits::NESTING).fold(Value::Null, |inner, _| Value::Map(vec![("a".into(), inner)]));
    trace.body.states.push(Tick(0), value).unwrap();
    assert_eq!(Trace::from_bytes(&trace.to_bytes().unwrap()).unwrap(), trace);
}

#[test]
fn two_peers_spell_the_same_ticks_inputs_with_the_same_bytes() {
    let (whole, folder) = (tapping(9000), tempfile::tempdir().unwrap());
    let path = folder.path().join("late.ron.zst");
    // This peer joined late, flushed as it played, and has other checksums.
    let mut header = whole.header.clone();
    header.start.first_tick = Tick(1000);
    let mut file = TraceFile::create(&path, header, Existing::Refuse).unwrap();
    for first in (1000..9000).step_by(50) {
        let body = whole.body.slice(Tick(first)..Tick(first + 50));
        file.append(netinput_formats::trace::Body { checksums: Default::default(), ..body }).unwrap();
    }
    file.finish().unwrap();
    let late = String::from_utf8(zstd::decode_all(std::fs::File::open(path).unwrap()).unwrap()).unwrap();
    let text = text_of(&whole);
    let second_chunk = &text[text.find("first:4096").unwrap()..];
    let inputs = &second_chunk[..second_chunk.find("digests:").unwrap()];
    assert!(inputs.contains("ticks:4096") && inputs.contains("Toggles") && late.contains(inputs.trim_end()));
}
