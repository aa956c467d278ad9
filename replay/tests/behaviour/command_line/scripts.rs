//! `run`, and the commands that look inside what it made.

use serde_json::json;

use super::{HOP, TAP};
use crate::project::Project;

#[test]
fn a_tap_shorter_than_a_tick_reaches_the_match() {
    let project = Project::recorded(HOP, TAP);
    assert_eq!(
        [29, 30, 199].map(|tick| project.state(tick)["#1.Body.height"].clone()),
        [json!(0), json!(5), json!(5)]
    );
    let csv = project.run("inputs t.ron.zst").exits(0).out;
    assert!(
        csv.starts_with("tick,player,jump\n0,0,false\n")
            && csv.contains("\n29,0,false\n30,0,true\n31,0,false\n")
    );
}

#[test]
fn stepping_by_system_names_who_changed_what_and_whose_input_was_read() {
    let told = Project::recorded(HOP, TAP).run("state t.ron.zst --tick 30 --by-system").exits(0).out;
    assert!(told.starts_with("Jump (game.purr:6:"), "{told}");
    assert!(
        told.contains("#1 read the input of player 0") && told.contains("#1.Body.height: 0 -> 5"),
        "{told}"
    );
}

#[test]
fn info_gives_the_game_its_players_and_its_length() {
    let project = Project::recorded(HOP, TAP);
    let info = project.run("info t.ron.zst --json").exits(0).json().remove(0);
    let facts = ["game", "tick_rate", "ticks", "players", "complete"].map(|key| info[key].clone());
    assert_eq!(json!(facts), json!(["game", 60, 200, [0], true]));
    assert!(project.run("info t.ron.zst").out.contains("the tap"));
}

#[test]
fn controls_that_the_game_does_not_read_leave_no_sign() {
    let typed = TAP.replace("Marker", r#"Device(ms: 9, player: 0, control: "keyboard.p", value: 1), Marker"#);
    assert_eq!(
        Project::recorded(HOP, &typed).read("t.ron.zst"),
        Project::recorded(HOP, TAP).read("t.ron.zst")
    );
}

#[test]
fn a_trace_has_no_path_of_this_machine() {
    let elsewhere = Project::recorded(HOP, TAP);
    let project = Project::new();
    project.write("script.ron", TAP);
    let mut run = project.command("run script.ron -o t.ron --game");
    crate::project::Ran::of(run.arg(elsewhere.path("game.purr"))).exits(0);
    assert!(!String::from_utf8(project.read("t.ron")).unwrap().contains("gâme"));
}

#[test]
fn a_seed_always_plays_the_same_way() {
    let bot = |seed| {
        Project::recorded(HOP, &format!("(ticks: 600, players: [0], steps: [Bot(player: 0, seed: {seed})])"))
    };
    assert_eq!(bot(7).read("t.ron.zst"), bot(7).read("t.ron.zst"));
    assert_ne!(bot(7).read("t.ron.zst"), bot(8).read("t.ron.zst"));
    bot(7).run("t.ron.zst --headless").exits(0);
}

#[test]
fn a_bot_plays_the_fields_of_an_input_that_has_no_sample() {
    let project = Project::recorded(
        "input Pad { [Min(2), Max(4)] int n = 2; bool b; }",
        "(ticks: 2000, players: [0], steps: [Bot(player: 0, seed: 1)])",
    );
    let lines = project.run("inputs t.ron.zst --stage sent --format json").json();
    let seen: std::collections::BTreeSet<_> =
        lines.iter().map(|line| line["values"]["n"].as_i64().unwrap()).collect();
    assert_eq!(Vec::from_iter(seen), [2, 3, 4]);
    assert!(lines.iter().any(|line| line["down"] == json!(["b"])));
}

#[test]
fn a_changed_setting_is_recorded_and_sampled_again() {
    let game = "local singleton Prefs { int level = 1; } input Pad { int n; Sample(Prefs prefs) { n = Devices.keyboard.a.pressed ? 0 : prefs.level; } }";
    let script = r#"(ticks: 4, players: [0], steps: [Device(ms: 0, player: 0, control: "keyboard.a", value: 0), Setting(tick: 2, set: {"Prefs.level": 8})])"#;
    let project = Project::recorded(game, script);
    assert_eq!(project.run("inputs t.ron.zst").out, "tick,player,n\n0,0,1\n1,0,1\n2,0,8\n3,0,8\n");
    project.run("t.ron.zst --headless").exits(0);
}

#[test]
fn a_script_that_makes_no_sense_is_refused_by_name_and_writes_nothing() {
    let project = Project::new();
    project.write("game.purr", HOP);
    let faults = [
        (r#"Bot(player: 0, seed: 1), Input(tick: 0, player: 0, set: {})"#, "two sources"),
        ("Join(tick: 0, player: 64)", "player 64"),
        ("Join(tick: 1, player: 0)", "already"),
        ("Join(tick: 1, plyer: 2)", "plyer"),
        (r#"Input(tick: 0, player: 0, set: {"jupm": true})"#, "did you mean `jump`"),
        (r#"Input(tick: 0, player: 0, set: {"jump": 2.5})"#, "takes bool"),
        (r#"Device(ms: -1, player: 0, control: "keyboard.a", value: 1)"#, "`ms`"),
        (r#"Device(ms: 1, player: 0, control: "keyboard.aa", value: 1)"#, "no control"),
        (r#"Command(tick: 0, player: 0, name: "Buy", set: {})"#, "no command `Buy`"),
        (r#"Host(player: 0), Server(tick: 0, set: {})"#, "two sources"),
    ];
    for (steps, named) in faults {
        project.write("script.ron", format!("(ticks: 5, players: [0], steps: [{steps}])"));
        project.run("run script.ron --game game.purr -o t.ron.zst").refuses(named);
        assert!(!project.path("t.ron.zst").exists());
    }
}

#[test]
fn a_file_is_only_replaced_when_forced() {
    let project = Project::recorded(HOP, TAP);
    project.write("script.ron", super::IDLE);
    project.run("run script.ron --game game.purr -o t.ron.zst").refuses("--force");
    assert_eq!(project.trace().body.tick_count(), 200);
    project.run("run script.ron --game game.purr -o t.ron.zst --force").exits(0);
    assert_eq!(project.trace().body.tick_count(), 100);
}

#[test]
fn a_tick_outside_the_trace_is_refused() {
    Project::recorded(HOP, TAP).run("state t.ron.zst --tick 200").refuses("from 0 to 199");
}
