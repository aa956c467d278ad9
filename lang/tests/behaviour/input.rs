//! The input: its fields, `Sample`, `Sanitize`, whose it is, its edges, devices and commands.

use netinput_formats::devices::{Control, DeviceFrame};
use netinput_formats::{Slot, Value};

use crate::running::{LOG, Running, player, program, refused, start};

fn devices(pressed: &[&str], axes: &[(&str, f32)]) -> DeviceFrame {
    let pressed = pressed.iter().map(|name| Control::named(name)).collect();
    let mut frame = DeviceFrame { pressed, ..DeviceFrame::default() };
    axes.iter().for_each(|&(name, value)| frame.axes[Control::named(name).index()] = value);
    frame
}

/// The input that these devices give, and then each command.
fn sample(game: &mut Running, devices: &DeviceFrame) -> String {
    let schema = game.world.program().interface().input.clone();
    let (mut input, mut sent) = (schema.defaults(), String::new());
    game.world
        .sample(player(0), devices, &mut input, |name, value| sent += &format!(" {name} {value}"))
        .unwrap();
    format!("{}{sent}", schema.to_value(&input))
}

fn controls(text: &str) -> Vec<&'static str> {
    program(text).interface().controls.iter().map(Control::name).collect()
}

#[test]
fn the_input_is_a_flat_list_of_scalars_with_defaults_and_bounds() {
    let program = program(
        "enum Mode { Walk, Run = 4 } struct Aim { [Max(2)] float zoom = 1; bool fire; }
         input I { [Clamp(-1, float2(1, 2))] float2 move; [Min(-3), Max(3)] [Snap] int gear = -1; Mode mode = Mode.Run; Aim aim; }",
    );
    let described = program.interface().input.fields().iter().map(|field| {
        let [default, min, max] = [Some(field.default), field.min, field.max]
            .map(|it| it.map_or(Value::Null, |it| field.kind.value(it)));
        format!("{}: {} = {default}, {min} to {max}", field.name, field.kind)
    });
    assert_eq!(
        described.collect::<Vec<_>>(),
        [
            "move.x: float = 0.0, -1.0 to 1.0",
            "move.y: float = 0.0, -1.0 to 2.0",
            "gear: int = -1, -3 to 3",
            "mode: enum {Walk, Run} = Run, null to null",
            "aim.zoom: float = 1.0, null to 2.0",
            "aim.fire: bool = false, null to null",
        ]
    );
    refused("struct T { Entity e; } input I { T t; }", "cannot be sent");
    refused("input I { [Clamp(1, -1)] float x; }", "no value is within");
    refused("input I { [Min(0)] bool x; }", "bounds numbers and vectors");
}

#[test]
fn sample_starts_from_the_defaults_and_reads_this_machines_devices() {
    let mut game = start(
        "float Side(Dpad dpad) { return dpad.right.pressed ? 1 : 0; }
         input I {
             float2 walk = 10; bool tap; bool lift; float2 pointer; bool pad;
             Sample(Devices devices) {
                 walk += devices.gamepad.leftStick + float2(Side(Devices.gamepad.dpad), 0);
                 tap = Devices.keyboard.f5.down; lift = Devices.mouse.back.up; pad = Devices.gamepad.connected;
                 pointer = Devices.mouse.position / float2(Screen.width, Screen.height);
             }
         }",
    );
    let axes = [
        ("gamepad.leftStick.y", 0.5),
        ("mouse.position.x", 50.0),
        ("screen.width", 200.0),
        ("screen.height", 100.0),
        ("gamepad.connected", 1.0),
    ];
    let mut frame = devices(&["gamepad.dpad.right", "keyboard.f5"], &axes);
    frame.up.set(Control::named("mouse.back"), true);
    let expected =
        "{walk.x: 11.0, walk.y: 10.5, tap: false, lift: true, pointer.x: 0.25, pointer.y: 0.0, pad: true}";
    assert_eq!([sample(&mut game, &frame), sample(&mut game, &frame)], [expected; 2]);
}

#[test]
fn every_control_can_be_read_under_its_name() {
    for control in Control::all().filter(|control| !control.name().starts_with("screen")) {
        let read = match control.kind() {
            netinput_formats::devices::ControlKind::Button => ".pressed",
            netinput_formats::devices::ControlKind::Flag => "",
            _ => " > 0",
        };
        assert_eq!(
            controls(&format!("input I {{ bool b; Sample() {{ b = Devices.{control}{read}; }} }}")),
            [control.name()]
        );
    }
}

#[test]
fn sample_reads_local_singletons_which_can_be_set_and_are_no_part_of_the_match() {
    let mut game = start(
        "enum Hand { Left, Right } local singleton Settings { float2 scale = 2; Hand hand; }
         input I { float x; Hand hand; Sample(Settings settings) { x = settings.scale.y; hand = settings.hand; } }",
    );
    let before = (game.world.checksum(), game.world.state());
    game.world.set_setting("Settings.scale.y", &3.into()).unwrap();
    game.world.set_setting("Settings.hand", &"Right".into()).unwrap();
    assert_eq!(sample(&mut game, &DeviceFrame::default()), "{x: 3.0, hand: Right}");
    assert_eq!(game.world.settings().to_string(), "{Settings: {scale: {x: 2.0, y: 3.0}, hand: Right}}");
    assert_eq!((game.world.checksum(), game.world.state()), before);

    let mut error = |path: &str, value: Value| game.world.set_setting(path, &value).unwrap_err().to_string();
    assert_eq!(
        error("Settings.hnad", 1.into()),
        "there is no setting `Settings.hnad` (did you mean `Settings.hand`?)"
    );
    assert_eq!(error("Settings.scale.x", true.into()), "`Settings.scale.x` takes `float`, not true");
    refused("local singleton L {} system S(L l) {}", "the match cannot read the local singleton");
    refused("singleton M {} input I { Sample(M m) {} }", "`Sample` cannot take `M`");
    refused("input I { Sample() { Spawn(); } }", "`Sample` cannot change the match");
}

#[test]
fn sanitize_edits_the_input_and_sees_nothing_else() {
    for result in ["", "void"] {
        let mut game = start(&format!(
            "input I {{ int n; bool on; {result} Sanitize() {{ n *= 2; if (n < 0) on = false; }} }}"
        ));
        let mut input = [(-3).into(), true.into()];
        game.world.sanitize(&mut input).unwrap();
        assert_eq!(input, [(-6).into(), false.into()]);
    }
    refused("input I { bool b; Sanitize() { b = Devices.mouse.left.pressed; } }", "`Sanitize` cannot read");
}

#[test]
fn the_set_up_reads_the_defaults_after_bounds_and_sanitize() {
    let game = start(&format!(
        "{LOG} input I {{ [Max(3)] int n = 9; Sanitize() {{ n *= 2; }} }} event(Spawned) Setup(I input, mut Log log) {{ log.Add(input.n); }}"
    ));
    assert_eq!(game.get("Log.digits"), "6");
}

#[test]
fn an_entity_reads_its_owners_input_and_anything_else_reads_the_servers() {
    let mut game = start(
        "input I { int n; } component Seen { int system; int handler; } singleton Once { int n; } event E {}
         event(Spawned) Setup(with Main) {
             Spawn(Seen, Owner { player = PlayerID(0) }); Spawn(Seen, Owner { player = PlayerID(15) });
             Spawn(Seen); Spawn(Seen, Owner); Spawn(Seen, Owner { player = PlayerID(16) }); Spawn(Seen, Owner { player = PlayerID(-7) });
         }
         system Read(I input, mut Seen seen) { seen.system = input.n; this.Send(E); }
         event(E) Handle(I input, mut Seen seen) { seen.handler = input.n; }
         system ReadOnce(I input, mut Once once) { once.n = input.n; }",
    );
    game.set(player(0), "n", 1).set(player(15), "n", 2).set(Slot::Server, "n", 3).step();
    for (entity, n) in (1..).zip([1, 2, 3, 3, 3, 3]) {
        assert_eq!(game.get(&format!("#{entity}.Seen")), format!("{{system: {n}, handler: {n}}}"));
    }
    assert_eq!(game.get("Once.n"), "3");
}

#[test]
fn bools_have_edges_against_the_last_tick_in_structs_locals_and_functions_too() {
    for read in [
        "input.aim.fire.down ? 1 : input.aim.fire.up ? 2 : 3",
        "aim.fire.down ? 1 : aim.fire.up ? 2 : 3",
        "Edge(input)",
    ] {
        let mut game = start(&format!(
            "{LOG} struct Aim {{ float x; bool fire; }} input I {{ bool other; Aim aim; }}
             int Edge(I it) {{ return it.aim.fire.down ? 1 : it.aim.fire.up ? 2 : 3; }}
             system S(I input, mut Log log) {{ var aim = input.aim; log.Add({read}); }}"
        ));
        for held in [false, true, true, false, false] {
            game.set(Slot::Server, "aim.fire", held).step();
        }
        assert_eq!(game.get("Log.digits"), "31323", "{read}");
    }
    refused("component C { bool b; } system S(C c) { if (c.b.down) {} }", "has no `.down`");
}

#[test]
fn devices_in_the_match_travel_as_input_fields_and_get_their_edges_there() {
    let mut game = start(&format!(
        "{LOG} int Edge(Button b) {{ return b.down ? 1 : b.up ? 2 : b.pressed ? 3 : 4; }}
         event(Spawned) Setup(with Main) {{ Spawn(Owner {{ player = PlayerID(1) }}); }}
         system S(Devices devices, with Owner, mut Log log) {{ log.Add(Edge(devices.keyboard.space) + int(devices.gamepad.leftStick.y * 4)); }}"
    ));
    let frame = devices(&["keyboard.space", "keyboard.p"], &[("gamepad.leftStick.y", 0.5)]);
    assert_eq!(sample(&mut game, &frame), "{devices.gamepad.leftStick.y: 0.5, devices.keyboard.space: true}");
    for held in [false, true, true, false] {
        game.set(player(1), "devices.keyboard.space", held).step();
    }
    assert_eq!(game.set(player(1), "devices.gamepad.leftStick.y", 1).step().get("Log.digits"), "41328");
}

#[test]
fn the_controls_are_exactly_those_that_sample_and_the_match_read() {
    let game = "bool Held(Keyboard keys) { return Deeper(keys); }
        bool Deeper(Keyboard keys) { return keys.w.pressed; }
        bool NeverCalled(Keyboard keys) { return keys.p.pressed; }
        input I { bool b; Sample() { var all = Devices; var stick = all.gamepad.rightStick; b = Held(all.keyboard) || stick.x > 0; } }
        singleton S { bool b; }
        event(Spawned) H(Devices devices, mut S s) { s.b = devices.mouse.left.pressed; }
        view V() { if (Devices.keyboard.tab.pressed) Draw.Camera(0, Screen.height); }";
    assert_eq!(controls(game), ["gamepad.rightStick.x", "keyboard.w", "mouse.left"]);
    let program = program(game);
    let names: Vec<_> = program.interface().input.fields().iter().map(|field| &*field.name).collect();
    assert_eq!(names, ["b", "devices.mouse.left"]);
}

#[test]
fn the_match_cannot_read_what_only_one_machine_has() {
    refused(
        "system S() { var b = Devices.keyboard.a.pressed; }",
        "the match cannot read this machine's `Devices`",
    );
    refused(
        "float2 At(Mouse m) { return m.position; } system S(Devices d) { var p = At(d.mouse); }",
        "the mouse's position",
    );
    refused("system S() { var w = Screen.width; }", "the match cannot read `Screen`");
    refused("system S(Session session) {}", "the match cannot read `Session`");
}

#[test]
fn sample_sends_commands_in_order() {
    let mut game = start(
        "command Wave {} command Buy { [Max(9)] int item; float2 at = 1; }
         input I { Sample() { if (!Devices.keyboard.b.pressed) return; Send(Buy { item = -2 }); Send(Wave); } }",
    );
    assert_eq!(
        sample(&mut game, &devices(&["keyboard.b"], &[])),
        "{} Buy {item: -2, at.x: 1.0, at.y: 1.0} Wave {}"
    );
    assert_eq!(sample(&mut game, &devices(&[], &[])), "{}");
    assert_eq!(game.world.program().interface().commands[1].fields.fields()[0].max, Some(9.into()));
    refused("event E {} input I { Sample() { Send(E); } }", "`Sample` cannot change the match");
    refused("command C { int player; }", "already has `player`");
}

#[test]
fn a_game_may_be_only_an_input_or_have_none() {
    assert_eq!(
        start("input I { bool jump; }").set(player(0), "jump", true).steps(2).get(""),
        "{#0: {Main: {}}}"
    );
    let mut game = start("singleton S { int n; } system Count(mut S s) { s.n++; }");
    assert_eq!(
        (sample(&mut game, &DeviceFrame::default()), game.steps(2).get("S.n")),
        ("{}".into(), "2".into())
    );
}
