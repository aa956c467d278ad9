//! What views keep on one machine: local singletons and `local` fields.

use netinput_formats::Value;
use netinput_formats::devices::Control;
use netinput_formats::game::Viewer;

use crate::running::{devices, player, program, refused, start};

const PRESSES: &str = r#"local singleton Pad { List<string> keys; int gain = 1; } local singleton Fx { int frames; }
    input I { int n; Sample(Pad pad) { n = pad.keys.count * pad.gain; } }
    view Steer(Devices devices, mut Pad pad) { if (devices.keyboard.a.down) pad.keys.Add($"a{pad.keys.count}"); }
    view Show(Pad pad, mut Fx fx) { if (!Devices.keyboard.tab.pressed) Draw.Text($"{++fx.frames} {pad.keys[pad.keys.count - 1]}", 0, 1, Color.red); }"#;

#[test]
fn views_that_sample_depends_on_run_before_it_for_each_player_apart() {
    let mut game = start(PRESSES);
    let samples = [0, 0, 1, 0].map(|number| game.sample(number, &devices(&["keyboard.a"])));
    assert_eq!(samples, ["{n: 1}", "{n: 2}", "{n: 1}", "{n: 3}"]);
    game.world.set_setting("Pad.gain", &Value::Int(10)).unwrap();
    assert_eq!([0, 2].map(|number| game.sample(number, &devices(&["keyboard.a"]))), ["{n: 40}", "{n: 10}"]);
    assert_eq!(game.world.settings().to_string(), "{Pad: {gain: 10}, Fx: {frames: 0}}");
}

#[test]
fn a_drawing_sees_what_sample_has_and_never_changes_it() {
    let mut game = start(PRESSES);
    game.sample(0, &devices(&["keyboard.a"]));
    game.draw(&Viewer { player: Some(player(0)), devices: devices(&["keyboard.a"]) });
    assert_eq!([game.texts(0), game.texts(1)], [["2 a0"], ["1 "]]);
    assert_eq!(game.sample(0, &devices(&[])), "{n: 1}");
}

#[test]
fn a_trace_stores_only_the_controls_of_the_views_that_the_input_depends_on() {
    let controls: Vec<_> = program(PRESSES).interface().controls.iter().collect();
    assert_eq!(controls, [Control::named("keyboard.a")]);
}

#[test]
fn the_input_depends_on_a_camera_that_an_earlier_view_sets() {
    let mut game = start(
        "local singleton Pad { float2 at; } input I { float2 at; bool held; Sample(Pad pad) { at = pad.at; held = Devices.pointer.press.pressed; } }
         view Camera() { Draw.SetCamera(float2(10, 20), 5); }
         view Aim(Devices devices, mut Pad pad) {
             pad.at = Draw.ScreenToWorld(Screen.Flip(devices.pointer.position));
             foreach (var touch in devices.touchscreen.touches) pad.at = touch.position;
         }",
    );
    // The pointer is at the bottom left of a screen that shows 20 by 10 units.
    assert_eq!(game.sample(0, &devices(&["mouse.left"])), "{at.x: 0.0, at.y: 15.0, held: true}");
}

#[test]
fn a_frame_lasts_as_long_as_the_ticks_since_the_last_drawing() {
    let mut game = start(
        r#"local singleton L {} view V(mut L l) { Draw.Text($"{Frame.dt * 60:F0}", 0, 1, Color.red); }"#,
    );
    let frames = [1, 2, 0, 100].map(|ticks| game.steps(ticks).texts(0).concat());
    assert_eq!(frames, ["1", "2", "0", "6"]);
    refused("system S() { var dt = Frame.dt; }", "the match cannot read `Frame`");
}

#[test]
fn local_fields_are_kept_for_each_entity_and_machine_and_are_not_in_the_match() {
    let text = |local: &str| {
        format!(
            "component C {{ int n; {local} }} event(Spawned) Setup(with Main) {{ Spawn(C {{ n = 1 }}); Spawn(C {{ n = 2 }}); }}
             system Renew(C c, Time time) {{ if (time.tick == 1 && c.n == 1) {{ this.Destroy(); Spawn(c); }} }}"
        )
    };
    let views = r#"view Glow(mut C c) { c.glow += c.n; c.trail += "*"; }
        view Show(query (C c) all) { foreach (var row in all) Draw.Text($"{row.c.glow}{row.c.trail}", 0, 1, Color.red); }"#;
    let mut game = start(&(text("local int glow = 10; local string trail;") + views));
    assert_eq!(
        [game.texts(0), game.step().texts(0), game.texts(1)],
        [["11*", "12*"], ["12**", "14**"], ["11*", "12*"]]
    );
    assert_eq!(game.step().texts(0), ["16***", "11*"]);
    let mut plain = start(&text(""));
    assert_eq!(game.world.checksum(), plain.steps(2).world.checksum());
    assert_eq!(game.world.state(), plain.world.state());
}

#[test]
fn only_a_view_reaches_a_local_field_and_it_changes_no_other() {
    let component = "component C { int n; local int glow; }";
    refused(&format!("{component} system S(mut C c) {{ c.n = c.glow; }}"), "`glow` is a `local` field");
    refused(&format!("{component} view V(mut C c) {{ c.n = 1; }}"), "cannot change `c.n`");
    refused(&format!("{component} view V(C c) {{ c.glow = 1; }}"), "cannot change `c.glow`");
    refused("singleton S { local int n; }", "only a component has `local` fields");
}

#[test]
fn ownership_picks_this_machines_entities_and_verified_is_the_same_state() {
    let mut game = start(
        r#"component C { int n; } event(Spawned) Setup(with Main) { Spawn(C { n = 1 }, Owner { player = PlayerID(0) }); Spawn(C { n = 2 }); }
           view Mine(C c, verified C sure, with ownership) { Draw.Text($"mine {c.n}{sure.n}", 0, 1, Color.red); }
           view Others(C c, Session session, without ownership) { Draw.Text($"{c.n} {session.state}", 0, 1, Color.red); }"#,
    );
    assert_eq!([game.texts(0), game.texts(1)], [["mine 11", "2 Connected"], ["1 Connected", "2 Connected"]]);
    refused("system S(with ownership) {}", "only a view itself");
    refused("component C {} system S(verified C c) {}", "only a view takes `verified`");
}

#[test]
fn sample_is_repeatable_unless_a_view_or_a_roll_has_a_hand_in_it() {
    let repeatable = [
        PRESSES,
        "input I { int n; Sample() { n = Random.NextInt(); } }",
        "local singleton A {} local singleton B {} input I { Sample(A a) {} } view V(A a, mut B b) { Random.NextInt(); }",
    ];
    assert_eq!(repeatable.map(|text| program(text).sample_is_repeatable()), [false, false, true]);
}
