//! A log's file and its lines, as engines write them.

use netinput_formats::{PlayerId, Tick, Value};

use super::{HEADER, gzip, log_of, opened, refused, text_of};

fn sample() -> String {
    text_of(&[r#""inputs":{"0":{"mode":"é"}}"#, r#""checksum":"a""#])
}

fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

#[test]
fn the_header_and_the_first_tick_carry_over() {
    let header = r#"{"game":"duel","tick_rate":59.94,"setup":{"seed":18446744073709551615},"build":41,"local_player":1}"#;
    let trace = opened(format!("{header}\n{{\"tick\":900}}\n{{\"tick\":901}}")).trace;
    assert_eq!((trace.ticks(), trace.complete), (Tick(900)..Tick(902), true));
    let header = trace.header;
    assert_eq!((&*header.game.build, header.tick_rate.per_second()), ("41", 59.94));
    assert_eq!(header.local_player, PlayerId::new(1).ok());
    assert_eq!(header.start.setup.get("seed"), Some(&Value::UInt(u64::MAX)));
}

#[test]
fn ticks_rates_and_players_can_be_written_as_floats() {
    let log = "{\"game\":\"a\",\"tick_rate\":60#}\n\
               {\"tick\":5#,\"join\":[1#],\"inputs\":{\"1#\":2},\"commands\":[{\"player\":1#,\"value\":0}]}";
    assert_eq!(opened(log.replace('#', ".0")).trace, opened(log.replace('#', "")).trace);
    refused(log.replace('#', ".5"), "`tick` is 5.5, which is not a whole number");
}

#[test]
fn a_log_reads_the_same_however_it_is_encoded_or_compressed() {
    let text = sample();
    let each_line = |pack: fn(&str) -> Vec<u8>| text.split_inclusive('\n').flat_map(pack).collect();
    let files: [Vec<u8>; 8] = [
        format!("\u{feff}{}", text.replace('\n', "\r\n \r\n")).into(),
        each_line(|line| format!("\u{feff}{line}").into()),
        utf16(&text),
        [text.as_bytes(), &[0; 100]].concat(),
        gzip(&text),
        each_line(gzip),
        zstd::encode_all(text.as_bytes(), 1).unwrap(),
        zstd::encode_all(&*utf16(&text), 1).unwrap(),
    ];
    for file in files {
        let read = opened(file);
        assert_eq!((read.trace, read.notes), (opened(&text).trace, Vec::new()));
    }
}

#[test]
fn a_log_cut_anywhere_in_its_last_line_keeps_the_lines_before() {
    let last =
        r#""inputs":{"0":{"x":-1.5e3,"s":"é\u00e9","b":false}},"checksum":-2.5,"state":[null,-Infinity]"#;
    let text = text_of(&[r#""checksum":1"#, last]);
    let mut before = opened(text_of(&[r#""checksum":1"#])).trace;
    before.complete = false;
    for end in text.trim_end().rfind('\n').unwrap() + 2..text.len() - 1 {
        assert_eq!(opened(&text.as_bytes()[..end]).trace, before, "cut at {end}");
    }
}

#[test]
fn a_compressed_log_that_stops_early_is_cut_short_and_one_that_is_damaged_is_refused() {
    let lines: Vec<_> = (0..5000_u64).map(|tick| format!("\"checksum\":{}", tick.pow(4))).collect();
    let mut file = gzip(&text_of(&lines));
    let trace = opened(&file[..file.len() / 2]).trace;
    assert!(!trace.complete && (1000..4000).contains(&trace.body.tick_count()));
    let check = file.len() - 6;
    file[check] ^= 1;
    refused(file, "its compressed data is damaged");
}

#[test]
fn an_engines_own_lines_and_keys_are_passed_over_and_noted_once() {
    let own = "Engine v4\n{\"level\":\"info\",\"node\":\"root\"}\n{'a': 1}\n";
    let noisy = sample().replace("{\"tick\"", "{\"ts\":1.5,\"probes\":[],\"tick\"").replacen(
        '{',
        "{\"map\":\"x\",",
        1,
    );
    let read = opened(format!("{own}{}", noisy.replace('\n', &format!("\n{own}"))));
    assert_eq!(read.trace, opened(sample()).trace);
    let lines = "passed over 12 lines of the engine's own, from line 1: Engine v4";
    assert_eq!(read.notes, [lines, "passed over keys that are not netinput's: `map`, `ts`."]);
}

#[test]
fn a_bad_log_is_refused_by_line_and_cause() {
    refused("\n", "it is empty");
    refused("hello\n", "it has no header");
    refused(HEADER, "no whole line for a tick");
    refused(r#"{"tick":0}"#, "the header, with `game` and `tick_rate`, must come first");
    refused(r#"{"game":"a","tickRate":60}"#, "did you mean `tick_rate`?");
    refused(r#"{"game":"a","tick_rate":0}"#, "tick rate of 0");
    refused(sample().replace('\n', "\r"), "carriage return alone");
    refused(sample().repeat(2), "line 4: this is a second header");
    refused(text_of(&["", r#""cheksum":1"#]), "line 3: there is no key `cheksum` (did you mean `checksum`?)");
    refused(log_of(&[r#"{"confrim":1}"#]), "did you mean `confirm`?");
    refused(log_of(&[r#"{"frame":0,"checksum":1}"#]), "it has `checksum`, and no number under `tick`");
    refused(log_of(&[r#"{"tick":-1}"#]), "ticks count from 0 up");
    refused(log_of(&[r#"{"tick":4}"#, r#"{"tick":6}"#]), "tick 6 comes where tick 5 should");
    refused(log_of(&[r#"{"tick":0"#, r#"{"tick":1}"#]), "line 2: the line ends before its JSON does");
    refused(log_of(&[r#"[info] {"tick":0}"#]), "other text before its JSON");
    refused(text_of(&[r#""checksum":true"#]), "a checksum is a number, a string or a list");
    refused(text_of(&[r#""state":[1,]"#]), "line 2: expected a value at column 22");
    refused(text_of(&[format!(r#""state":{}{}"#, "[".repeat(101), "]".repeat(101))]), "nests deeper");
}

#[test]
fn bytes_that_are_not_text_are_refused() {
    let latin1: Vec<u8> = sample().chars().map(|letter| letter as u8).collect();
    refused(latin1, "line 2: the bytes at column 34 are not UTF-8");
    let half_a_pair: Vec<u8> = utf16(&sample())
        .chunks(2)
        .flat_map(|unit| [unit[0], if unit[0] == 0xe9 { 0xd8 } else { unit[1] }])
        .collect();
    refused(half_a_pair, "line 2: some of its bytes are not UTF-16");
    refused(text_of(&[r#""state":"\ud83d""#]), "half of a surrogate pair");
    refused(log_of(&["\0\0binary", r#"{"tick":0}"#]), "is not text");
}

#[test]
fn a_small_file_that_asks_for_endless_work_or_memory_is_refused() {
    let blank_lines = format!("{HEADER}{}", "\n".repeat(3_000_000));
    refused(zstd::encode_all(blank_lines.as_bytes(), 1).unwrap(), "expand to far more");
    let wide = format!(r#""inputs":{{"63":{:?}}}"#, vec![0; 4000]);
    let again = r#"{"tick":1,"checksum":1}"#.to_owned() + "\n";
    refused(text_of(&[&*wide, ""]) + &again.repeat(1000), "--limits");
}
