//! Cut, damaged, foreign and hostile files give an error or a sound beginning, and nothing else.

use netinput_formats::output::Existing;
use netinput_formats::trace::{Body, Trace, TraceError, TraceFile};
use netinput_formats::{Checksum, Tick};

use crate::samples::{tapping, text_of};

/// A recording of four frames of 64 ticks, unfinished, and where each frame ends.
fn recording() -> (Vec<u8>, Vec<usize>) {
    let (trace, folder) = (tapping(256), tempfile::tempdir().unwrap());
    let path = folder.path().join("taps.ron.zst");
    let mut file = TraceFile::create(&path, trace.header.clone(), Existing::Refuse).unwrap();
    let mut ends = vec![path.metadata().unwrap().len() as usize];
    for first in [0, 64, 128, 192] {
        file.append(trace.body.slice(Tick(first)..Tick(first + 64))).unwrap();
        ends.push(path.metadata().unwrap().len() as usize);
    }
    (std::fs::read(path).unwrap(), ends)
}

fn beginning(ticks: u64) -> Trace {
    let whole = tapping(256);
    let body = if ticks == 0 { Body::default() } else { whole.body.slice(Tick(0)..Tick(ticks)) };
    Trace { body, complete: false, ..whole }
}

fn text() -> String {
    text_of(&tapping(100))
}

fn refusal(text: &str) -> String {
    Trace::from_bytes(text.as_bytes()).unwrap_err().to_string()
}

#[test]
fn a_file_cut_at_any_byte_opens_with_every_whole_frame() {
    let (bytes, ends) = recording();
    for cut in 1..=bytes.len() {
        match ends.iter().filter(|&&end| end <= cut).count() as u64 {
            0 => {
                assert!(matches!(Trace::from_bytes(&bytes[..cut]), Err(TraceError::NoHeader)), "cut at {cut}")
            }
            frames => assert_eq!(
                Trace::from_bytes(&bytes[..cut]).unwrap(),
                beginning((frames - 1) * 64),
                "cut at {cut}"
            ),
        }
    }
}

#[test]
fn zeros_left_by_a_power_cut_are_a_cut() {
    let (mut bytes, ends) = recording();
    bytes[ends[3]..].fill(0);
    assert_eq!(Trace::from_bytes(&bytes).unwrap(), beginning(192));
}

#[test]
fn no_flipped_bit_changes_what_a_finished_trace_says() {
    let (trace, bytes) = (tapping(256), tapping(256).to_bytes().unwrap());
    let mut refused = 0;
    for bit in 0..bytes.len() * 8 {
        let mut damaged = bytes.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        match Trace::from_bytes(&damaged) {
            Ok(read) => {
                assert_eq!((read.header, read.body), (trace.header.clone(), trace.body.clone()), "bit {bit}")
            }
            Err(_) => refused += 1,
        }
    }
    // Only bits that zstd does not use, and the length of the closing frame, can go unremarked.
    assert!(refused > bytes.len() * 8 * 9 / 10);
}

#[test]
fn a_missing_or_repeated_frame_is_refused() {
    let (bytes, ends) = recording();
    for spliced in [[&bytes[..ends[1]], &bytes[ends[2]..]], [&bytes[..ends[2]], &bytes[ends[1]..]]] {
        assert!(Trace::from_bytes(&spliced.concat()).unwrap_err().to_string().contains("is next"));
    }
}

#[test]
fn other_files_are_named_for_what_they_are() {
    assert_eq!(refusal(""), "the file is empty");
    assert!(refusal("version https://git-lfs.github.com/spec/v1\noid sha256:0\n").contains("Git LFS"));
    for foreign in ["hello", "(ticks: 5, players: [0])", "{\"a\": [1]}", "\u{89}PNG\r\n"] {
        assert_eq!(refusal(foreign), "this is not a netinput trace");
    }
    assert!(refusal(&text().replace("format: 2", "format: 3, novelty: Yes(3)")).contains("upgrade"));
}

#[test]
fn slips_in_editing_are_errors_with_a_line() {
    let slips = [
        ("  presence:", "  presense:", "presense"),
        ("field:\"jump\"", "field:\"jmup\"", "jmup"),
        ("player:0", "player:64", "player 64"),
        ("Toggles(true)", "Floats([1.0])", "form"),
        ("gaps:[4,1", "gaps:[4,0", "twice"),
        ("field:\"jump\"", "field:\"jump", "not closed"),
    ];
    for (right, wrong, named) in slips {
        assert!(text().contains(right), "{right}");
        let refusal = refusal(&text().replacen(right, wrong, 1));
        assert!(refusal.contains(named) && refusal.contains("at line"), "{refusal}");
    }
    for wrong in
        ["4,x", "4,", "4,-1", "4 1", "4,-", "4,-0", "4,1-1", "4,4294967296", "4,18446744073709551617"]
    {
        let refusal = refusal(&text_of(&tapping(400)).replacen("gaps:\"4,1", &format!("gaps:\"{wrong}"), 1));
        assert!(refusal.contains("in a list is no u32") && refusal.contains("at line"), "{refusal}");
    }
    assert!(refusal(&text().replace("], ticks: 100", "], ticks: 101")).contains("damaged"));
}

#[test]
fn a_claim_of_endless_ticks_is_refused() {
    assert!(refusal(&text().replacen("ticks:100", &format!("ticks:{}", 1_u64 << 60), 1)).contains("limit"));
}

#[test]
fn a_small_file_that_expands_without_end_is_refused() {
    let spaces = zstd::encode_all(&vec![b' '; 32 << 20][..], 1).unwrap();
    let bomb = [zstd::encode_all(head().as_bytes(), 1).unwrap(), spaces.repeat(200)].concat();
    assert!(matches!(Trace::from_bytes(&bomb), Err(TraceError::TooLarge(_))));
}

#[test]
fn a_checksum_past_the_last_tick_is_refused() {
    let mut trace = tapping(10);
    trace.body.checksums.push(Tick(10), Checksum(0));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("taps.ron");
    TraceFile::create(&path, trace.header, Existing::Refuse).unwrap().append(trace.body).unwrap();
    assert!(Trace::open(&path).unwrap_err().to_string().contains("out of order"));
}

/// A trace's text up to its first chunk.
fn head() -> String {
    text().split_inclusive("chunks: [").next().unwrap().to_owned()
}

#[test]
fn a_small_file_of_countless_chunks_is_refused() {
    let bytes = zstd::encode_all((head() + &"(),".repeat(1_000_000)).as_bytes(), 1).unwrap();
    assert!(matches!(Trace::from_bytes(&bytes), Err(TraceError::TooLarge(_))));
}

#[test]
fn quoted_requests_and_arrivals_are_those_in_brackets_and_a_wrong_one_is_named() {
    let text = |keys: &str| format!("{}(first:0,ticks:4,{keys})], ticks: 4)", head());
    let read = |keys: &str| Trace::from_bytes(text(keys).as_bytes()).unwrap();
    assert_eq!(
        read("history:\"Save,Step,\r\n Play 2  1 63,Load 2,Step 0\", arrivals:\"1 2 3, 3 0\""),
        read(
            "history:[Save,Step([]),Play(2,[1,63]),Load(2),Step([0])],
            arrivals:[(tick:1,player:2,late_by:Some(3)),(tick:3,player:0,late_by:None)]"
        )
    );
    for wrong in ["", "Jump", "Save 1", "Load", "Load 1 1", "Load -1", "Step 64", "Play 65536", "Assume 0 x"]
    {
        let refusal = refusal(&text(&format!("history:\"Save,{wrong},Save\"")));
        assert!(refusal.contains(&format!("`{wrong}` in a list is no request")), "{refusal}");
    }
    for wrong in ["1", "1 64", "1 2 x", "1 2 3 4"] {
        let refusal = refusal(&text(&format!("arrivals:\"{wrong}\"")));
        assert!(refusal.contains(&format!("`{wrong}` in a list is no arrival")), "{refusal}");
    }
    assert!(refusal(&text("history:\"Save,Load 1\"")).contains("before the first tick"));
}

#[test]
fn quoted_guesses_that_would_fill_the_memory_are_refused_unread() {
    let guess = format!("Assume\t0{},", " 0".repeat(4000));
    let text = format!("{}(first:0,ticks:1,history:\"{}\")], ticks: 1)", head(), guess.repeat(7000));
    let refusal = Trace::from_bytes(&zstd::encode_all(text.as_bytes(), 1).unwrap()).unwrap_err();
    assert!(
        matches!(refusal, TraceError::TooLarge(_)) && refusal.to_string().contains("memory"),
        "{refusal}"
    );
}

#[test]
fn a_small_file_that_claims_days_of_ticks_or_of_rollbacks_is_refused() {
    let read = |ticks: u64, history: String| {
        let text = format!("{}(first:0,ticks:{ticks},history:[{history}])], ticks: {ticks})", head());
        Trace::from_bytes(&zstd::encode_all(text.as_bytes(), 1).unwrap())
    };
    assert!(read(500_000, "Play(8,[]),Load(8),".repeat(1000)).is_ok());
    let (ahead, circling) = ("Play(65535,[]),".repeat(1000), "Play(4000,[]),Load(4000),".repeat(10_000));
    for (ticks, history) in [(99_000_000, String::new()), (1, ahead), (1, circling)] {
        assert!(matches!(read(ticks, history), Err(TraceError::TooLarge(_))));
    }
}

#[test]
fn the_longest_trace_opens_though_nothing_happens_in_it() {
    let mut trace = beginning(0);
    trace.body.ticks.end = Tick(netinput_formats::limits::TICKS);
    assert_eq!(Trace::from_bytes(&trace.to_bytes().unwrap()).unwrap(), trace);
}

#[test]
fn a_state_that_nests_without_end_is_refused_in_plain_words() {
    let state = "List([".repeat(10_000) + &"])".repeat(10_000);
    let text = format!("{}(commands:[(tick:0,player:0,value:{state})])], ticks: 0)", head());
    let reader = std::thread::Builder::new().stack_size(8 << 20).spawn(move || refusal(&text));
    assert!(reader.unwrap().join().unwrap().ends_with("nested deeper than the limit"));
}

#[test]
fn text_that_is_cut_early_or_has_a_misspelt_key_is_still_known_for_a_trace() {
    for text in [text()[..7].into(), text().replacen("header:", "headr:", 1)] {
        assert!(refusal(&text).contains("at line 1"), "{}", refusal(&text));
    }
}

#[test]
fn an_archive_does_not_multiply_what_a_trace_may_expand_to() {
    use std::io::{Read, Write};
    let frame = zstd::encode_all(head().as_bytes().chain(std::io::repeat(b' ').take(100 << 20)), 1).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut archive = zip::ZipWriter::new(file.as_file());
    let deflated =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Deflated);
    archive.start_file("a.ron.zst", deflated).unwrap();
    // The zeros take no room in the archive, and make the trace seem large enough for its text.
    archive.write_all(&[frame, vec![0; 1 << 20]].concat()).unwrap();
    archive.finish().unwrap();
    assert!(Trace::open(file.path()).unwrap_err().to_string().contains("expand"));
}

#[test]
fn a_finished_trace_that_lost_its_end_is_damaged_wherever_it_is_cut() {
    let trace = tapping(5000);
    for bytes in [trace.to_bytes().unwrap(), text_of(&tapping(20)).trim_end().into()] {
        for cut in (1..bytes.len()).rev().step_by(7) {
            assert!(Trace::from_bytes(&bytes[..cut]).is_err(), "cut at {cut}");
        }
    }
    let bytes = trace.to_bytes().unwrap();
    let refusal = Trace::from_bytes(&bytes[..bytes.len() - 100]).unwrap_err().to_string();
    assert!(refusal.ends_with("has lost all that came after 4096 ticks"), "{refusal}");
}

#[test]
fn a_frame_too_long_to_hold_is_still_checked_before_it_is_used() {
    let padded = text().replace("chunks: [", &format!("chunks: [{}", " ".repeat(20 << 20)));
    let mut encoder = zstd::bulk::Compressor::new(1).unwrap();
    encoder.include_checksum(true).unwrap();
    let mut bytes = encoder.compress(padded.as_bytes()).unwrap();
    assert_eq!(Trace::from_bytes(&bytes).unwrap(), tapping(100));
    *bytes.last_mut().unwrap() ^= 1;
    assert!(matches!(
        netinput_formats::trace::TraceReader::new(std::io::Cursor::new(bytes)),
        Err(TraceError::Damaged(_))
    ));
}

#[test]
fn a_small_file_that_would_fill_the_memory_is_refused_before_it_is_parsed() {
    let nested = format!("{}Null{},", "Map([(\"\",".repeat(30), ")])".repeat(30));
    let large = format!("List([{}])", nested.repeat(40_000));
    let format_1 =
        r#"(format: 1, header: (game: (name: "g"), os: "", arch: "", tick_rate: 60, input: []), chunks: ["#;
    for text in [
        format!("{}(tick:0,state:{large})], ticks: 0)", head()),
        format!("{}(first:0,ticks:1,commands:[(tick:0,player:0,value:{large})])], ticks: 1)", head()),
        format!("{format_1}(states:[(tick:0,value:{large})])], ticks: 0)"),
        format!("{}], ticks: 0)", head().replace("  input:", &format!("start: (setup: {large}), input:"))),
    ] {
        let refusal =
            Trace::from_bytes(&zstd::encode_all(text.as_bytes(), 1).unwrap()).unwrap_err().to_string();
        assert!(refusal.contains("MiB of memory") && refusal.contains("--limits"), "{refusal}");
    }
}

#[test]
fn the_traces_of_a_small_report_share_the_memory_that_two_may_take() {
    let text = format!("{}(tick:0,state:List([{}]))], ticks: 0)", head(), "Null,".repeat(500_000));
    let bytes = zstd::encode_all(text.as_bytes(), 1).unwrap();
    let opens_among = |count: usize| {
        let file = tempfile::NamedTempFile::new().unwrap();
        let traces: Vec<_> = (0..count).map(|number| (format!("{number}.ron.zst"), bytes.clone())).collect();
        netinput_formats::report::write(file.as_file(), "", &traces).unwrap();
        Trace::open(file.path()).is_ok()
    };
    // Each takes 16 MB or more, at 32 bytes for an item.
    assert!(opens_among(2) && !opens_among(40));
}

#[test]
fn a_small_file_cannot_claim_more_ticks_than_a_replay_has_memory_for() {
    let padding = format!("// {}\n", "x".repeat(100_000));
    let text = format!("{padding}{}(first:0,ticks:100000000)], ticks: 100000000)", head());
    assert!(refusal(&text).contains("MiB of memory"));
}
