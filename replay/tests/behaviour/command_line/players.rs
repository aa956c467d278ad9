//! Players who have ids of their own, players beyond a declared game's, and fractional tick rates.

use netinput_analysis::edit::{retime, trim};
use netinput_formats::input::{Command, Field, Kind, Presence, Schema, Word};
use netinput_formats::output::Existing;
use netinput_formats::trace::{Header, Trace};
use netinput_formats::{Checksum, PlayerIds, Tick, TickRate, Value};
use netinput_runner::game::load_declared;
use netinput_runner::progress::UNWATCHED;
use serde_json::json;

use super::{HOP, TAP, higher_hop};
use crate::player;
use crate::project::Project;

const ANN: &str = "steam:76561198000000001";
const BO: &str = "bo";

/// Both players of `HOP`, of whom the second taps on ticks 11 and 12.
const DUEL: &str = r#"(ticks: 60, players: [0, 1], steps: [
    Device(ms: 190, player: 1, control: "keyboard.space", value: 1),
    Device(ms: 210, player: 1, control: "keyboard.space", value: 0),
])"#;

fn duel(ids: [&str; 2]) -> Project {
    let project = Project::recorded(HOP, DUEL);
    project.rewrite(|trace| {
        trace.header.player_ids = PlayerIds::new(ids).unwrap();
        trace.header.local_player = Some(player(1));
    });
    project
}

#[test]
fn info_and_inputs_show_the_ids() {
    let project = duel([BO, ANN]);
    let info = project.run("info t.ron.zst --json").exits(0).json().remove(0);
    assert_eq!([&info["players"], &info["local_player"]], [&json!([BO, ANN]), &json!(ANN)]);
    assert!(project.run("info t.ron.zst").out.contains(&format!("{BO}, {ANN} (local)")));
    assert!(project.run("inputs t.ron.zst").out.contains(&format!("11,{BO},false\n11,{ANN},true\n")));
    assert_eq!(project.run("inputs t.ron.zst --format json").json()[1]["player"], ANN);
    let systems = project.run("state t.ron.zst --tick 11 --by-system").exits(0).out;
    assert!(systems.contains(&format!("read the input of player {ANN}")), "{systems}");
}

#[test]
fn an_id_stays_text_in_a_terminal_and_a_spreadsheet() {
    let project = duel(["=1+1,2", "\u{1b}[2J\n"]);
    let csv = project.run("inputs t.ron.zst").exits(0).out;
    assert!(csv.contains("\n0,\"'=1+1,2\",false\n0,\\u{1b}[2J\\n,false\n"), "{csv}");
    for command in [
        "info t.ron.zst",
        "simulate t.ron.zst --mode rollback --delay 500",
        "simulate t.ron.zst --mode server --peer nobody",
        "state t.ron.zst --tick 11 --by-system",
    ] {
        let ran = project.run(command);
        let told = ran.out + &ran.err;
        assert!(told.contains(r"\u{1b}[2J\n") && !told.contains('\u{1b}'), "{command}: {told}");
    }
}

#[test]
fn simulate_takes_ids_and_answers_with_them() {
    let project = duel([BO, ANN]);
    let flags = format!("--mode server --late {ANN}:10-14 --link {ANN}:perfect --peer {BO}");
    let told = project.run(&format!("simulate t.ron.zst {flags} --json -o late.ron.zst")).exits(0).json();
    assert_eq!(told[0]["lost_presses"], json!([{"player": ANN, "field": "jump", "tick": 11}]));
    assert_eq!([&told[0]["peers"][0]["player"], &told[0]["findings"][0]["player"]], [BO, ANN]);
    assert!(
        project.run("info late.ron.zst").out.contains(&format!("player {ANN}'s press of `jump` was lost"))
    );
    project
        .run("simulate t.ron.zst --mode server --late 1:10-14")
        .refuses(&format!("--late names player 1, who is not in the trace (it has {BO}, {ANN})"));
}

#[test]
fn an_id_that_looks_like_a_slot_is_an_id() {
    let told = duel(["1", "0"]).run("simulate t.ron.zst --mode server --late 0:10-14 --json").exits(0).json();
    assert_eq!(told[0]["lost_presses"], json!([{"player": "0", "field": "jump", "tick": 11}]));
}

#[test]
fn a_changed_sample_names_the_player_by_id() {
    let project = duel([ANN, BO]);
    project.write("game.purr", HOP.replace("space.pressed", "space.down"));
    let told = project.run("t.ron.zst --headless").exits(1).out;
    assert!(told.contains("inputs.bo.jump") && told.contains("player bo's recorded presses"), "{told}");
}

#[test]
fn every_trace_that_is_made_of_another_keeps_its_ids() {
    let project = duel([BO, ANN]);
    let trace = project.trace();
    let game = load_declared(&project.path("game.purr")).unwrap();
    let trimmed = trim(&trace, Some(&*game), Tick(5)..Tick(30), UNWATCHED).unwrap();
    let retimed = retime(&trace, &*game, "62.5".parse().unwrap(), UNWATCHED).unwrap();
    // A second at 62.5 ticks a second ends in the 63rd tick.
    assert_eq!(retimed.body.tick_count(), 63);
    project.write("game.purr", higher_hop());
    project.run("shrink t.ron.zst -o small.ron.zst").exits(0);
    let shrunk = Trace::open(&project.path("small.ron.zst")).unwrap();
    assert_eq!(project.run("t.ron.zst --headless --update --json").json()[0]["updated"], true);
    for made in [trimmed, retimed, shrunk, project.trace()] {
        assert_eq!(made.header.player_ids, trace.header.player_ids);
    }
}

/// One peer's trace of ten ticks. For each slot: its id, and the tick on which that player joins,
/// sends a command and starts to jump.
fn peer(seats: &[(&str, u64)]) -> Trace {
    let input = Schema::new(vec![Field::new("jump", Kind::Bool)]).unwrap();
    let mut trace = Trace::new(Header::new("hop", TickRate::default(), input));
    trace.header.player_ids = PlayerIds::new(seats.iter().map(|seat| seat.0)).unwrap();
    for tick in Tick::each(Tick(0)..Tick(10)) {
        if let Some(player) = seats.iter().position(|seat| seat.1 == tick.0).map(player) {
            trace.body.presence.push(Presence { tick, player, joined: true });
            trace.body.commands.push(Command { tick, player, name: String::new(), value: Value::Null });
            trace.body.inputs.push(tick, player.into(), &[Word(0)], &[Word(1)]);
        }
        trace.body.checksums.push(tick, Checksum(tick.0));
    }
    trace.body.ticks.end = Tick(10);
    trace
}

fn diff(a: &Trace, b: &Trace) -> serde_json::Value {
    let project = Project::new();
    a.save(&project.path("a.ron.zst"), Existing::Refuse).unwrap();
    b.save(&project.path("b.ron.zst"), Existing::Refuse).unwrap();
    project.run("diff a.ron.zst b.ron.zst --json").json().remove(0)
}

#[test]
fn diff_matches_players_by_id_whatever_their_slots() {
    let ours = peer(&[("ann", 1), ("bo", 3)]);
    let mut theirs = peer(&[("bo", 3), ("ann", 1)]);
    let verdict = diff(&ours, &theirs);
    assert!(
        verdict["verdict"] == "ok" && verdict["notes"].to_string().contains("matched by id"),
        "{verdict}"
    );

    theirs.body.inputs.push(Tick(6), player(0).into(), &[Word(1)], &[Word(0)]);
    let verdict = diff(&ours, &theirs);
    assert!(verdict["tick"] == 6 && verdict["fields"][0]["path"] == "inputs.bo.jump", "{verdict}");
}

#[test]
fn diff_does_not_pass_slots_that_agree_and_belong_to_different_players() {
    let ours = peer(&[("ann", 1), ("bo", 3)]);
    for (seats, tick, path) in
        [([("bo", 1), ("ann", 3)], 1, "inputs.ann.jump"), ([("ann", 1), ("cy", 3)], 3, "players.bo")]
    {
        let verdict = diff(&ours, &peer(&seats));
        assert!(verdict["cause"] == "inputs" && verdict["tick"] == tick, "{verdict}");
        assert_eq!(verdict["fields"][0]["path"], path);
    }
}

#[test]
fn diff_matches_a_trace_with_no_ids_by_slot_unless_the_ids_are_its_numbers() {
    let mut plain = peer(&[("0", 1), ("1", 3)]);
    plain.header.player_ids = PlayerIds::default();
    for seats in [[("1", 1), ("1804289383", 3)], [("1", 3), ("0", 1)]] {
        assert_eq!(diff(&plain, &peer(&seats))["verdict"], "ok", "{seats:?}");
        assert_eq!(diff(&peer(&seats), &plain)["verdict"], "ok", "{seats:?}");
    }
    let verdict = diff(&plain, &peer(&[("ann", 1), ("bo", 4)]));
    assert_eq!(verdict["fields"][0]["path"], "inputs.bo.jump");
}

#[test]
fn a_declared_game_refuses_a_seventeenth_player() {
    let project = Project::recorded(HOP, "(ticks: 2, players: [15])");
    project.write("script.ron", "(ticks: 2, players: [16])");
    project
        .run("run script.ron --game game.purr -o crowd.ron.zst")
        .refuses("has no player 16: a declared game's players run from 0 to 15");
}

#[test]
fn a_script_runs_at_a_fractional_rate() {
    let game = format!(
        "{HOP} singleton Clock {{ float dt; int rate; }}
        system Read(Time time, mut Clock clock) {{ clock.dt = time.dt; clock.rate = time.tickRate; }}"
    );
    let project = Project::recorded(&game, &TAP.replace("ticks: 200", "tick_rate: 62.5, ticks: 200"));
    project.run("t.ron.zst --headless").exits(0);
    assert_eq!(project.run("info t.ron.zst --json").json()[0]["tick_rate"], 62.5);
    assert!(project.run("info t.ron.zst").out.contains("200 ticks at 62.5 a second (0:03.200)"));
    // A tick is 16 ms, so the tap at 501 ms falls in tick 31.
    assert!(project.run("inputs t.ron.zst").out.contains("30,0,false\n31,0,true\n32,0,false"));
    let state = project.state(0);
    assert_eq!([&state["Clock.dt"], &state["Clock.rate"]], [&json!(0.016), &json!(63)]);
}

#[test]
fn a_report_lists_the_ids_and_can_leave_them_out() {
    let project = duel([BO, ANN]);
    // The verdict then names the player whose input `Sample` no longer gives.
    project.write("game.purr", HOP.replace("space", "enter"));
    let summary = project.run("report t.ron.zst -o all.zip").exits(0).out;
    assert!(summary.contains("Player ids: 2 ids (`--no-player-ids`"), "{summary}");
    assert!(summary.split_once("### Traces").unwrap().0.contains(ANN), "{summary}");

    let summary = project.run("report t.ron.zst -o bug.zip --no-player-ids").exits(0).out;
    assert!(summary.contains("Player ids: left out") && summary.contains("desync at tick 11"), "{summary}");
    assert!(!summary.contains("7656"), "{summary}");
    assert!(Trace::open(&project.path("bug.zip")).unwrap().header.player_ids.is_empty());
}
