//! Importing a JSON Lines log.

mod commands;
mod lines;
mod players;
mod rollbacks;
mod values;

use netinput_formats::trace::Trace;
use netinput_runner::import::{Opened, from_bytes};

const HEADER: &str = r#"{"game":"duel","tick_rate":60}"#;

/// A log with a line for each of these, which get their ticks from 0.
fn text_of(lines: &[impl AsRef<str>]) -> String {
    let line = |(tick, rest): (usize, &str)| {
        format!("{{\"tick\":{tick}{}{rest}}}\n", if rest.is_empty() { "" } else { "," })
    };
    format!("{HEADER}\n{}", lines.iter().map(AsRef::as_ref).enumerate().map(line).collect::<String>())
}

/// A log of the header and these whole lines.
fn log_of(lines: &[&str]) -> String {
    format!("{HEADER}\n{}\n", lines.join("\n"))
}

/// Imports a log, and checks that its trace can be stored.
#[track_caller]
fn opened(log: impl AsRef<[u8]>) -> Opened {
    let opened = from_bytes(log.as_ref()).unwrap();
    assert_eq!(Trace::from_bytes(&opened.trace.to_bytes().unwrap()).unwrap(), opened.trace);
    opened
}

#[track_caller]
fn import(lines: &[impl AsRef<str>]) -> Trace {
    opened(text_of(lines)).trace
}

#[track_caller]
fn refused(log: impl AsRef<[u8]>, words: &str) {
    let error = from_bytes(log.as_ref()).map(drop).unwrap_err().to_string();
    assert!(error.contains(words), "{words:?} is not in {error:?}");
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn presence(trace: &Trace) -> Vec<(u64, usize, bool)> {
    trace.body.presence.iter().map(|change| (change.tick.0, change.player.index(), change.joined)).collect()
}

/// The first field of a player's input on each tick.
fn sent(trace: &Trace, player: usize) -> Vec<i64> {
    let slot = crate::player(player).into();
    netinput_formats::Tick::each(trace.ticks()).map(|tick| trace.sent(slot, tick)[0].int()).collect()
}
