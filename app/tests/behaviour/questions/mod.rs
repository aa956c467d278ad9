//! The questions that people open the window for, each put to the real one under a window manager.

mod fixes;
mod input_delay;
mod own_game;
mod peers;
mod presses;
mod reach;
mod what_if;

use std::path::Path;

use netinput::theme::Palette;
use netinput_formats::output::Existing;
use netinput_formats::trace::Trace;
use netinput_runner::game::load_declared;
use netinput_runner::live::play_script;

use crate::rig::{Desktop, Window};

/// A desktop with a window manager, and room for the whole window.
struct Managed<M> {
    // The manager ends before its server does.
    _manager: M,
    desktop: Desktop,
}

fn managed(screen: &str) -> Managed<impl Drop + use<>> {
    let desktop = Desktop::with_screen(screen);
    Managed { _manager: desktop.start_window_manager(), desktop }
}

const ROOMY: &str = "1400x900";

/// A game in which each press of `jump` lifts its player by `lift`.
fn hop(lift: u32) -> String {
    format!(
        "input Pad {{ bool jump; }}
        component Body {{ int height; }}
        event(PlayerJoined joined) Enter() {{ Spawn(Body, Owner {{ player = joined.player }}); }}
        system Jump(Pad input, mut Body body) {{ if (input.jump.down) body.height += {lift}; }}"
    )
}

/// A game in Python whose state counts up by `step` on each tick. A load does not bring it back.
fn counting_game(step: u32) -> String {
    format!(
        r#"#!/usr/bin/env python3
import json, sys
hello = {{"version": 1, "game": "count", "can": ["checksum", "state", "save"]}}
count = 0
for line in sys.stdin:
    request = json.loads(line)
    count = {{"start": 0, "step": count + {step}}}.get(request["op"], count)
    answers = {{"hello": hello, "checksum": count, "state": {{"count": count}}}}
    asked = {{key: answer for key, answer in answers.items() if key in (request["op"], request.get("then"))}}
    print(json.dumps({{"netinput": request["id"], **asked}}), flush=True)
"#
    )
}

/// Writes `hop.purr`, and `hop.ron.zst` of 100 ticks, in which player 1 holds `jump` on ticks 11 to 19.
fn record_hop(folder: &Path) -> Trace {
    let script = r#"(ticks: 100, players: [0, 1], steps: [
        Input(tick: 11, player: 1, set: {"jump": true}), Input(tick: 20, player: 1, set: {"jump": false}),
    ])"#;
    std::fs::write(folder.join("hop.purr"), hop(5)).unwrap();
    record(&folder.join("hop.purr"), script, &folder.join("hop.ron.zst"))
}

fn dark() -> &'static Palette {
    Palette::for_visuals(&egui::Visuals::dark())
}

/// Starts the window in the dark theme, and waits for this text in its title.
fn launch<'a>(desktop: &'a Desktop, arguments: &[&str], title: &str) -> Window<'a> {
    let window = desktop.launch(&[arguments, &["--theme", "dark"]].concat());
    window.wait_for_title(title);
    window
}

/// Plays a script in a declared game, and saves the trace.
fn record(game: &Path, script: &str, to: &Path) -> Trace {
    let trace = play_script(&script.parse().unwrap(), &*load_declared(game).unwrap()).unwrap().trace;
    trace.save(to, Existing::Refuse).unwrap();
    trace
}
