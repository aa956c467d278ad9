//! `--update` keeps what the players did, and whose game it was.

use super::{HOP, TAP, higher_hop};
use crate::project::Project;

const UPDATE: &str = "t.ron.zst --headless --update";

/// Asserts that an update is refused with these words, and leaves the file as it was.
#[track_caller]
fn refuses(project: &Project, flags: &str, words: &str) {
    let before = project.read("t.ron.zst");
    project.run(&format!("{UPDATE} {flags}")).refuses(words);
    assert_eq!(project.read("t.ron.zst"), before);
}

fn height(project: &Project) -> serde_json::Value {
    project.state(99)["#1.Body.height"].clone()
}

#[test]
fn after_a_rebinding_the_inputs_are_kept() {
    let project = Project::recorded(HOP, TAP);
    project.write("game.purr", HOP.replace("keyboard.space", "keyboard.x"));
    refuses(&project, "--resample", "`keyboard.space`");
    let told = project.run(UPDATE).exits(0).out;
    assert!(told.contains("inputs were kept"), "{told}");
    assert_eq!(height(&project), 5);
    project.write("game.purr", higher_hop().replace("keyboard.space", "keyboard.x"));
    project.run("t.ron.zst --headless").exits(1);
}

#[test]
fn resampling_takes_the_inputs_from_todays_sample() {
    let project = Project::recorded(HOP, TAP);
    project.write("game.purr", HOP.replace("= Devices", "= !Devices"));
    project.run(&format!("{UPDATE} --resample")).exits(0);
    // The button now goes down when the tap ends, a tick later than it did.
    assert_eq!([30, 31].map(|tick| project.state(tick)["#1.Body.height"].clone()), [0, 5]);
}

#[test]
fn a_renamed_field_is_refused_until_it_is_carried_over_or_dropped() {
    for (flag, expected) in [("--rename jump=leap", 6), ("--drop jump", 0)] {
        let project = Project::recorded(HOP, TAP);
        project.write("game.purr", higher_hop().replace("jump", "leap"));
        refuses(&project, "", flag);
        refuses(&project, "--rename jump=laep", "`laep`");
        project.run(&format!("{UPDATE} {flag}")).exits(0);
        assert_eq!(height(&project), expected);
    }
}

#[test]
fn a_field_that_nobody_used_may_go() {
    let project = Project::recorded(&HOP.replace("bool jump;", "bool jump; bool wave;"), TAP);
    project.write("game.purr", higher_hop());
    project.run(UPDATE).exits(0);
}

#[test]
fn parts_members_and_commands_are_carried_over_like_fields() {
    let game = "
        enum Gait { Walk, Run }
        input Pad { float2 aim; Gait gait; int gear; }
        command Buy { int count; }
        singleton Sum { int total; }
        system Add(Pad input, mut Sum sum) {
            sum.total = sum.total % 10 + (input.aim.x > 0 ? 10 : 0) + (input.gait == Gait.Run ? 100 : 0);
        }
        event(Buy buy) Sell(mut Sum sum) { sum.total += buy.count; }";
    let script = r#"(ticks: 5, players: [0], steps: [
        Server(tick: 1, set: {"aim.x": 1, "gait": "Run", "gear": 3}),
        Command(tick: 2, player: 0, name: "Buy", set: {"count": 7})])"#;
    let changed = game.replace("? 100", "? 200");
    for (old, new, lost, flag) in [
        ("aim", "look", "`aim.x`", "--rename aim=look"),
        ("Run", "Dash", "--rename Run=Dash", "--rename Run=Dash"),
        ("Buy", "Order", "--rename Buy=Order", "--rename Buy=Order"),
        ("count", "many", "--rename Buy.count=Buy.many", "--rename Buy.count=Buy.many"),
        ("int gear", "bool gear", "`gear`", "--drop gear"),
    ] {
        let project = Project::recorded(game, script);
        project.write("game.purr", changed.replace(old, new));
        refuses(&project, "", lost);
        project.run(&format!("{UPDATE} {flag}")).exits(0);
        assert_eq!(project.state(4)["Sum.total"], 217, "{flag}");
    }
}

#[test]
fn a_trace_never_becomes_that_of_another_game_with_the_same_input() {
    let project = Project::recorded(HOP, TAP);
    project.write("race.purr", higher_hop());
    project.write("other/game.purr", higher_hop());
    refuses(&project, "--game race.purr", "--rename game=race");
    refuses(&project, "--game other/game.purr", "another game");
    project.run(&format!("{UPDATE} --game race.purr --rename game=race")).exits(0);
    assert_eq!(project.trace().header.game.name, "race");
}
