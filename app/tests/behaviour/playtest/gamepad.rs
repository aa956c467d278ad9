//! Real gilrs, reading Xbox 360 pads that umockdev emulates.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use netinput_formats::trace::Trace;
use netinput_formats::{PlayerId, Tick, Value};

use super::stage::{Stage, TRACE, events, verified};
use crate::rig::wait_for;

const GAME: &str = "
input Pad {
    float2 move; float throttle; bool jump; bool right; bool connected;
    Sample() {
        var pad = Devices.gamepad;
        move = pad.leftStick; throttle = pad.rightTrigger; connected = pad.connected;
        jump = pad.buttonSouth.pressed; right = pad.dpad.right.pressed;
    }
}";

/// An evdev type and code, from Linux's input-event-codes.h.
type Code = (u16, u16);
const SOUTH: Code = (1, 0x130);
const LEFT_X: Code = (3, 0);
const LEFT_Y: Code = (3, 1);
const RIGHT_TRIGGER: Code = (3, 5);
const HAT_X: Code = (3, 0x10);

/// `netinput`, with pads that each play their events 50 ms apart. The file `testbed` names their folder.
fn with_pads(stage: &Stage, words: &str, pads: &[&[(Code, i32)]]) -> Command {
    let write =
        |name: String, text: &str| std::fs::write(stage.desktop.path(&name), text).map(|()| name).unwrap();
    write("pad.purr".into(), GAME);
    let mut command = stage.desktop.command("umockdev-run");
    for (number, script) in (1..).zip(pads) {
        let node = format!("/dev/input/event{number}");
        let device = format!(
            "P: /devices/virtual/input/input{number}/event{number}\nN: input/event{number}\n\
             E: DEVNAME={node}\nE: SUBSYSTEM=input\nE: ID_INPUT=1\nE: ID_INPUT_JOYSTICK=1\n\
             A: device/phys=usb-{number}\nA: dev=13:{}\n",
            64 + number
        );
        let report = |(step, ((kind, code), value)): (u32, &(Code, i32))| {
            let time = f64::from(step) * 0.05;
            format!("E: {time:.6} {kind:04x} {code:04x} {value}\nE: {time:.6} 0000 0000 0\n")
        };
        let script =
            "E: 0.000000 0000 0000 0\n".repeat(2) + &(10..).zip(*script).map(report).collect::<String>();
        let answers = format!("@DEV {node}\n{}", include_str!("xbox_360.ioctl"));
        command.args(["-d", &write(format!("{number}.umockdev"), &device)]);
        command.args(["-i", &format!("{node}={}", write(format!("{number}.ioctl"), &answers))]);
        command.args(["-e", &format!("{node}={}", write(format!("{number}.events"), &script))]);
    }
    command
        .args([
            "--",
            "sh",
            "-c",
            "printf %s \"$UMOCKDEV_DIR\" > testbed; exec \"$0\" \"$@\"",
            env!("CARGO_BIN_EXE_netinput"),
        ])
        .args(words.split(' '))
        .args([TRACE, "--game", "pad.purr"]);
    command.stdout(Stdio::null());
    command
}

/// Records until `count` of the pads' events have been stored.
fn record(words: &str, pads: &[&[(Code, i32)]], count: usize) -> Trace {
    let stage = Stage::new();
    let mut recorder = stage.start(&mut with_pads(&stage, words, pads));
    stage.wait_for_trace("the pads' events", |trace| {
        (0..3).map(|n| events(trace, n).len()).sum::<usize>() >= count
    });
    assert!(recorder.end_with("TERM").success(), "{}", recorder.errors());
    verified(&stage.desktop.path(TRACE))
}

/// The values that a field of a player's input takes, tick after tick, without repeats.
fn history(trace: &Trace, player: usize, field: &str) -> Vec<String> {
    let slot = PlayerId::new(player).unwrap().into();
    let value = |tick| {
        let input: Value = trace.header.input.to_value(&trace.sent(slot, tick)).flatten();
        input.entries().iter().find(|entry| &*entry.0 == field).unwrap().1.to_string()
    };
    let mut values: Vec<_> = Tick::each(trace.ticks()).map(value).collect();
    values.dedup();
    values
}

#[test]
fn a_pad_reaches_a_ticks_input_with_y_up_and_no_dead_zone() {
    let script = [
        (SOUTH, 1),
        (SOUTH, 0),
        (LEFT_Y, -32768),
        (LEFT_X, 1000),
        (RIGHT_TRIGGER, 51),
        (HAT_X, 1),
        (HAT_X, 0),
    ];
    for route in ["record -o", "--record"] {
        let trace = record(route, &[&script], script.len());
        assert_eq!(history(&trace, 0, "jump")[..2], ["false", "true"]);
        assert_eq!(history(&trace, 0, "right")[..2], ["false", "true"]);
        assert_eq!(history(&trace, 0, "connected").last().unwrap(), "true");
        for (field, expected) in [("move.y", 1.0), ("move.x", 1000.0 / 32767.0), ("throttle", 51.0 / 255.0)] {
            let last: f32 = history(&trace, 0, field).last().unwrap().parse().unwrap();
            assert!((last - expected).abs() < 1e-4, "{field} is {last}");
        }
    }
}

#[test]
fn two_pads_of_one_model_drive_two_players() {
    let pads: [&[_]; 2] = [&[(SOUTH, 1), (SOUTH, 0)], &[(HAT_X, 1), (HAT_X, 0)]];
    for (route, first) in [("record -o", 0), ("record --first-pad 1 -o", 1), ("--record", 0)] {
        let trace = record(route, &pads, 4);
        let tap = |name| [(name, 1.0), (name, 0.0)];
        assert_eq!(events(&trace, first), tap("gamepad.buttonSouth"));
        assert_eq!(events(&trace, first + 1), tap("gamepad.dpad.right"));
        assert_eq!(history(&trace, first, "right"), ["false"]);
        assert_eq!(history(&trace, first + 1, "right")[..2], ["false", "true"]);
        assert_eq!(trace.players().len(), first + 2);
    }
}

#[test]
fn unplugging_leaves_nothing_held_and_a_pad_that_returns_is_its_own_players() {
    let stage = Stage::new();
    let mut command = with_pads(&stage, "record -o", &[&[(LEFT_X, 32767)], &[(SOUTH, 1)]]);
    // Without udev, gilrs watches /dev/input, where a device can be moved away and back.
    let mut recorder = stage.start(command.env("GILRS_DISABLE_UDEV", "1"));
    stage.wait_for_trace("both pads", |trace| events(trace, 0).len() + events(trace, 1).len() == 2);
    let folder =
        PathBuf::from(std::fs::read_to_string(stage.desktop.path("testbed")).unwrap()).join("dev/input");
    let notices = || recorder.errors().matches("Xbox 360").count();
    // The folder's order decides which pad is player 1's. gilrs alone would bring it back as player 0's.
    let last = if events(&Trace::open(&stage.desktop.path(TRACE)).unwrap(), 1)[0].0.contains("Stick") {
        1
    } else {
        2
    };
    let [node, away] = ["event", "away"].map(|name| move |number| format!("{name}{number}"));
    for (from, to) in [(node(1), away(1)), (node(2), away(2)), (away(last), node(last))] {
        let before = notices();
        std::fs::rename(folder.join(from), folder.join(to)).unwrap();
        wait_for("the notice", || (notices() > before).then_some(()));
    }
    assert!(recorder.end_with("TERM").success(), "{}", recorder.errors());

    let trace = verified(&stage.desktop.path(TRACE));
    let [stick, button] = if last == 2 { [0, 1] } else { [1, 0] };
    assert_eq!(events(&trace, stick), [("gamepad.leftStick.x", 1.0), ("gamepad.leftStick.x", 0.0)]);
    assert_eq!(events(&trace, button), [("gamepad.buttonSouth", 1.0), ("gamepad.buttonSouth", 0.0)]);
    let connected = |player| history(&trace, player, "connected").pop().unwrap();
    assert_eq!([connected(0), connected(1)], ["false", "true"]);
}
