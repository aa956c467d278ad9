//! The pipeline and ownership, to the tick.

use serde_json::{Value, json};

use crate::project::Project;

const GEARS: &str = "
enum Mode { Walk, Run = 5 }
struct Aim { [Clamp(0, 2)] float reach; bool fire; }
input Pad {
    [Clamp(-1, 1)] float2 move;
    float speed = 1.5;
    [Min(0), Max(3)] int gear = 1;
    Mode mode = Mode.Run;
    Aim aim;
    Sanitize() { gear = gear * 2; if (gear == 0) aim.fire = false; }
}";

/// Every entity copies the `n` of whichever input it reads, and so does a system that runs once.
const OWNERS: &str = "
input Pad { int n; }
scene Main { }
singleton Once { int n; }
component Seen { int n; }
event(Spawned) Setup(with Main) {
    Spawn(Seen);
    Spawn(Seen, Owner);
    Spawn(Seen, Owner { player = PlayerID(0) });
    Spawn(Seen, Owner { player = PlayerID(15) });
}
system Each(Pad input, mut Seen seen) { seen.n = input.n; }
system Whole(Pad input, mut Once once) { once.n = input.n; }
";

fn inputs(game: &str, steps: &str, stage: &str) -> Vec<Value> {
    let project = Project::recorded(game, &format!("(ticks: 4, players: [0], steps: [{steps}])"));
    project.run(&format!("inputs t.ron.zst --format json --stage {stage}")).exits(0).json()
}

fn seen(project: &Project, tick: u64) -> Value {
    let state = project.state(tick);
    ["#1.Seen.n", "#2.Seen.n", "#3.Seen.n", "#4.Seen.n", "Once.n"]
        .iter()
        .map(|&path| state[path].clone())
        .collect()
}

#[test]
fn each_stage_mends_what_is_its_to_mend() {
    let hostile = r#"Input(tick: 0, player: 0, set: {"move.x": 50, "move.y": NaN, "speed": -inf, "gear": 9, "mode": 3, "aim.reach": -1})"#;
    let at = |stage| {
        let values = &inputs(GEARS, hostile, stage)[0]["values"];
        ["move.x", "move.y", "speed", "gear", "mode", "aim.reach"]
            .iter()
            .map(|&name| values[name].clone())
            .collect::<Value>()
    };
    assert_eq!(at("sent"), json!([50.0, "NaN", "-inf", 9, 3, -1.0]));
    assert_eq!(at("repaired"), json!([50.0, 0.0, 1.5, 9, "Run", -1.0]));
    assert_eq!(at("bounded"), json!([1.0, 0.0, 1.5, 3, "Run", 0.0]));
    assert_eq!(at("sanitized"), json!([1.0, 0.0, 1.5, 6, "Run", 0.0]));
}

#[test]
fn defaults_are_sanitized_and_a_repeated_input_only_once() {
    let lines = inputs(GEARS, r#"Input(tick: 1, player: 0, set: {"gear": 3})"#, "sanitized");
    assert_eq!(
        lines.iter().map(|line| line["values"]["gear"].clone()).collect::<Value>(),
        json!([2, 6, 6, 6])
    );
}

#[test]
fn edges_compare_sanitized_values() {
    let steps =
        r#"Input(tick: 0, player: 0, set: {"aim.fire": true}), Input(tick: 2, player: 0, set: {"gear": 0})"#;
    let edges: Value =
        inputs(GEARS, steps, "sanitized").iter().map(|line| json!([line["down"], line["up"]])).collect();
    assert_eq!(edges, json!([[["aim.fire"], []], [[], []], [[], ["aim.fire"]], [[], []]]));
}

#[test]
fn a_bool_that_defaults_to_true_has_no_edge_on_tick_0() {
    assert_eq!(inputs("input Pad { bool ready = true; }", "", "sanitized")[0]["down"], json!([]));
}

#[test]
fn devices_in_the_match_are_repaired_to_their_ranges() {
    let game = "singleton S { float2 stick; float pull; float2 turn; }
        system Read(Devices d, mut S s) { s.stick = d.gamepad.leftStick; s.pull = d.gamepad.leftTrigger; s.turn = d.mouse.delta; }";
    let sent = [
        ("gamepad.leftStick.x", "-inf"),
        ("gamepad.leftStick.y", "NaN"),
        ("gamepad.leftTrigger", "7"),
        ("mouse.delta.x", "inf"),
        ("mouse.delta.y", "900"),
    ];
    let set = sent.map(|(name, value)| format!("\"devices.{name}\": {value}")).join(", ");
    let project = Project::recorded(game, &format!("(ticks: 1, steps: [Server(tick: 0, set: {{{set}}})])"));
    assert_eq!(
        project.state(0),
        json!({"S.stick.x": -1.0, "S.stick.y": 0.0, "S.pull": 1.0, "S.turn.x": 0.0, "S.turn.y": 900.0, "#0.Main": {}})
    );
}

#[test]
fn an_entity_reads_its_owners_slot_joined_or_not_and_the_rest_read_the_servers() {
    let script = r#"(ticks: 9, players: [0], steps: [
        Input(tick: 0, player: 0, set: {"n": 1}), Input(tick: 0, player: 15, set: {"n": 2}),
        Server(tick: 0, set: {"n": 3}), Leave(tick: 4, player: 0)])"#;
    let project = Project::recorded(OWNERS, script);
    assert_eq!(seen(&project, 0), json!([3, 3, 1, 2, 3]));
    assert_eq!(seen(&project, 8), json!([3, 3, 1, 2, 3]), "a slot keeps its input after its player leaves");
}

#[test]
fn the_hosts_input_is_the_servers() {
    let script =
        r#"(ticks: 1, players: [0], steps: [Host(player: 0), Input(tick: 0, player: 0, set: {"n": 7})])"#;
    assert_eq!(seen(&Project::recorded(OWNERS, script), 0), json!([7, 7, 7, 0, 7]));
}

#[test]
fn only_joined_players_are_listed() {
    let steps = "Join(tick: 1, player: 3), Leave(tick: 2, player: 0), Leave(tick: 3, player: 3)";
    let listed: Value =
        inputs(GEARS, steps, "sent").iter().map(|line| json!([line["tick"], line["player"]])).collect();
    assert_eq!(listed, json!([[0, 0], [1, 0], [1, 3], [2, 3]]));
}

#[test]
fn a_command_is_mended_and_handled_exactly_once() {
    let game = "command Buy { [Clamp(0, 3)] int item; float tip = 2; }
        singleton Shop { int sales; int item; float tip; bool byOne; }
        event(Buy buy) Sell(mut Shop shop) { shop.sales += 1; shop.item = buy.item; shop.tip = buy.tip; shop.byOne = buy.player == PlayerID(1); }";
    let script = r#"(ticks: 9, players: [1], steps: [Command(tick: 3, player: 1, name: "Buy", set: {"item": 9, "tip": NaN})])"#;
    let project = Project::recorded(game, script);
    assert_eq!(project.state(2)["Shop.sales"], 0);
    for tick in [3, 8] {
        assert_eq!(
            project.state(tick),
            json!({"Shop.sales": 1, "Shop.item": 3, "Shop.tip": 2.0, "Shop.byOne": true, "#0.Main": {}})
        );
    }
}

#[test]
fn the_devices_stage_lists_each_raw_event_with_its_own_time() {
    let game = "input Pad { bool jump; Sample() { jump = Devices.keyboard.space.pressed; } }";
    let tap = r#"Device(ms: 20, player: 0, control: "keyboard.space", value: 1),
                 Device(ms: 23, player: 0, control: "keyboard.space", value: 0)"#;
    let row = |micros, value| json!({"tick": 1, "micros": micros, "player": 0, "control": "keyboard.space", "value": value, "forced": null});
    assert_eq!(inputs(game, tap, "devices"), [row(20_000, 1.0), row(23_000, 0.0)]);
}
