//! `netinput-replay`, run as a user runs it.

mod batches;
mod changes;
mod files;
mod language;
mod overwriting;
mod players;
mod reports;
mod rules;
mod scripts;
mod simulating;
mod strangers;
mod updating;

/// Each player's body rises by `LIFT` on a press of the space bar.
const HOP: &str = "
const int LIFT = 5;
input Pad { bool jump; Sample() { jump = Devices.keyboard.space.pressed; } }
component Body { int height; }
event(PlayerJoined joined) Enter() { Spawn(Body, Owner { player = joined.player }); }
system Jump(Pad input, mut Body body) { if (input.jump.down) body.height += LIFT; }
";

/// One tap, in tick 30 of 200.
const TAP: &str = r#"(ticks: 200, players: [0], steps: [
    Device(ms: 501, player: 0, control: "keyboard.space", value: 1),
    Device(ms: 505.5, player: 0, control: "keyboard.space", value: 0),
    Marker(tick: 30, note: "the tap"),
])"#;

const IDLE: &str = "(ticks: 100, players: [0])";

fn higher_hop() -> String {
    HOP.replace("LIFT = 5", "LIFT = 6")
}
