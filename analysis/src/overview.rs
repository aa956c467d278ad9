//! What a trace holds, in words, for `info` and reports.

use netinput_formats::Tick;
use netinput_formats::text::{counted, printable};
use netinput_formats::trace::Trace;

/// The label of the verdict that a report kept.
pub(crate) const REPORTED: &str = "Reported";

/// Labelled facts about a trace, each one line that is safe to print. What it lacks is left out.
pub fn facts(trace: &Trace) -> Vec<(&'static str, String)> {
    let Trace { header, body, complete } = trace;
    let game = &header.game;
    let rate = header.tick_rate;
    let mut facts = Vec::new();
    let mut add =
        |label, fact: Option<String>| facts.extend(fact.map(|fact| (label, printable(&fact).into_owned())));
    let any = |count: usize, noun| (count > 0).then(|| counted(count as u64, noun));

    let build = if game.build.is_empty() { String::new() } else { format!(", build {}", game.build) };
    add("Game", Some(format!("{}{build}", game.name)));
    let path = game.path.as_ref().map_or_else(String::new, |path| format!(", from {path}"));
    add("Source", any(game.source.len(), "file").map(|files| format!("{files} inside{path}")));
    add("Recorded on", Some(format!("{} {}", header.os, header.arch)).filter(|machine| machine != " "));
    let ticks = counted(body.tick_count(), "tick");
    let time = rate.start_of(Tick(body.tick_count()));
    let first =
        if body.ticks.start == Tick(0) { String::new() } else { format!(", from tick {}", body.ticks.start) };
    add("Length", Some(format!("{ticks} at {rate} a second ({time}){first}")));
    add("Incomplete", (!complete).then(|| "the recording was cut short".into()));
    let role = |player| match (header.local_player == Some(player), header.host == Some(player)) {
        (true, true) => " (local, host)",
        (true, false) => " (local)",
        (false, true) => " (host)",
        (false, false) => "",
    };
    let with_role = |player| format!("{}{}", header.player_ids.show(player), role(player));
    let players: Vec<_> = trace.players().iter().map(with_role).collect();
    add("Players", Some(if players.is_empty() { "none".into() } else { players.join(", ") }));
    add("Input", Some(counted(header.input.fields().len() as u64, "field")));
    add("Commands", any(body.commands.len(), "command"));
    let events = any(body.events.iter().map(|events| events.len()).sum(), "event");
    add(
        "Devices",
        events.map(|events| {
            format!("{events}, of {}", counted(header.controls.iter().count() as u64, "control"))
        }),
    );
    let all_controls = "ALL controls were stored, also those that the game does not read";
    add("Privacy", header.capture.all_controls.then(|| all_controls.into()));
    add("Privacy", header.capture.any_window.then(|| "keys and mouse were stored from ANY window".into()));
    add(
        "Pictures",
        header.capture.pictures.map(|_| "taken of the window, and kept in a file of their own".into()),
    );
    add("Checksums", Some(any(body.checksums.len(), "tick").unwrap_or_else(|| "none".into())));
    let rollbacks = any(body.history.rollbacks(body.ticks.start).count(), "rollback");
    add(
        "History",
        rollbacks
            .map(|all| format!("{all}, the deepest of {}", counted(body.history.deepest().into(), "tick"))),
    );
    add("States", any(body.states.len(), "state"));
    add("Edited", any(body.edited.len(), "range").map(|ranges| format!("{ranges} of input")));
    add(REPORTED, header.verdict.as_ref().map(ToString::to_string));
    facts
}
