//! Checks of how a game reads its requests. They start no match, so they suit any game.

use std::time::Duration;

use super::outcome::{Checked, Shortfall};
use super::subject::Subject;
use crate::process::link::Link;

/// An `op` that no release will have.
const NO_OP: &str = r#""op":"no-such-request""#;
const LONG_LINE_BYTES: usize = 1 << 20;
const BATCH: u64 = 5000;
/// Long enough for a game that is waiting to read one piece of a line by itself.
const PAUSE: Duration = Duration::from_millis(100);

type Check = fn(&mut Link) -> Checked;

/// Each is a name, the check, and what usually makes it fail.
const CHECKS: [(&str, Check, &str); 6] = [
    ("an unknown request", unknown_request, "Reply with \"unsupported\":true, and carry on."),
    ("unknown keys", unknown_keys, "Ignore the keys that you do not know: later releases add some."),
    ("a long request", long_request, "Read up to the line's end, however far that is."),
    ("a request in pieces", pieces, "One read can give part of a line. Keep it until the rest has come."),
    ("many requests at once", batch, "One read can give many lines. Answer each of them."),
    ("the end of stdin", end_of_input, "Exit when a read gives nothing, or the game has to be killed."),
];

pub(super) fn check(subject: &Subject<'_>, mut link: Link, tell: &mut dyn FnMut(&str, &Checked)) {
    // The first two checks' requests carry those of the next three.
    const CARRIERS: usize = 2;
    let mut carrier_stops_it = false;
    for (index, (name, check, advice)) in CHECKS.into_iter().enumerate() {
        let is_last = index + 1 == CHECKS.len();
        if carrier_stops_it && !is_last {
            tell(name, &Err(Shortfall::skipped("it is sent as a request like the one that failed")));
            continue;
        }
        let checked = revive(&mut link, subject).and_then(|()| check(&mut link));
        carrier_stops_it |= index < CARRIERS && link.check().is_err();
        tell(name, &checked.map_err(|shortfall| shortfall.advising(advice)));
    }
}

/// Replaces a process that a check has stopped.
fn revive(link: &mut Link, subject: &Subject<'_>) -> Checked {
    if link.check().is_err() {
        *link = Link::open(subject.launch)?;
    }
    Ok(())
}

fn request(id: u64, more_keys: &str) -> String {
    format!("{{\"id\":{id},{NO_OP}{more_keys}}}\n")
}

fn ask(link: &mut Link, more_keys: &str) -> Result<bool, Shortfall> {
    link.send_raw(request(link.next_id(), more_keys).as_bytes(), 1);
    Ok(link.next_reply()?.1.unsupported)
}

fn unknown_request(link: &mut Link) -> Checked {
    ask(link, "")?.then_some(()).ok_or_else(|| Shortfall::failed("it answered as if it had carried it out"))
}

fn unknown_keys(link: &mut Link) -> Checked {
    ask(link, r#","later":{"list":[1,-2.5e-3,null,true],"text":"}\"\\"}"#).map(drop)
}

fn long_request(link: &mut Link) -> Checked {
    ask(link, &format!(",\"later\":\"{}\"", "x".repeat(LONG_LINE_BYTES))).map(drop)
}

fn pieces(link: &mut Link) -> Checked {
    let line = request(link.next_id(), ",\"later\":\"€\"");
    let inside_character = line.find('€').unwrap_or_default() + 1;
    let (first, rest) = line.as_bytes().split_at(inside_character);
    link.send_raw(first, 0);
    std::thread::sleep(PAUSE);
    link.send_raw(rest, 1);
    Ok(link.next_reply().map(drop)?)
}

fn batch(link: &mut Link) -> Checked {
    let first = link.next_id();
    let lines: String = (first..first + BATCH).map(|id| request(id, "")).collect();
    link.send_raw(lines.as_bytes(), BATCH as usize);
    Ok((0..BATCH).try_for_each(|_| link.next_reply().map(drop))?)
}

fn end_of_input(link: &mut Link) -> Checked {
    link.ends_with_stdin().then_some(()).ok_or_else(|| Shortfall::failed("it went on running"))
}
