//! `simulate` and `info`, as a script would call them.

use serde_json::{Value, json};

use crate::project::{Project, Ran};

/// It has `t.ron.zst`, where player 1 taps on ticks 11 and 12 of a game that is not at hand.
fn tapped() -> Project {
    let game = "input I { bool jump; }\nsingleton S { int n; }\nsystem Go(mut S s) { s.n += 1; }\n";
    let tap = r#"Input(tick: 11, player: 1, set: {"jump": true}), Input(tick: 13, player: 1, set: {"jump": false})"#;
    let project = Project::recorded(game, &format!("(ticks: 60, players: [0, 1], steps: [{tap}])"));
    project.rewrite(|trace| {
        trace.header.game =
            netinput_formats::trace::GameIdentity { name: "tally".into(), ..Default::default() }
    });
    project
}

fn answer(project: &Project, arguments: &str) -> Value {
    serde_json::from_str(&project.run(arguments).exits(0).out).unwrap()
}

#[test]
fn without_the_game_it_says_so_and_still_finds_the_lost_press() {
    let project = tapped();
    let served = answer(&project, "simulate t.ron.zst --mode server --late 1:10-14 --json -o served.ron.zst");
    assert_eq!(served["lost_presses"], json!([{"player": 1, "field": "jump", "tick": 11}]));
    assert_eq!(served["late_inputs"], 5);
    assert!(served["payload_bytes"].as_u64() < served["packet_bytes"].as_u64());
    assert!(project.run("info served.ron.zst").out.contains("tick 11: player 1's press of `jump` was lost"));

    let rolled = answer(&project, "simulate t.ron.zst --mode rollback --late 1:10-14 --json");
    assert_eq!(
        [&rolled["lost_presses"], &rolled["rollbacks"], &rolled["max_rollback"]],
        [&json!([]), &json!(1), &json!(4)]
    );
    assert!(project.run("simulate t.ron.zst --mode rollback").err.contains("not at hand"));
}

#[test]
fn the_trace_that_it_writes_verifies_and_is_the_same_each_time() {
    let project = tapped();
    let script = "(tick_rate: 60, ticks: 300, players: [0, 1], steps: [Bot(player: 0, seed: 1), Bot(player: 1, seed: 2)])";
    project.write("bots.ron", script);
    project.run("run bots.ron --game arena -o bots.ron.zst").exits(0);
    for mode in ["server", "rollback"] {
        let written = ["a", "b"].map(|name| {
            let flags = format!("--mode {mode} --link bad-mobile --seed 3 --json -o {mode}-{name}.ron.zst");
            assert!(
                answer(&project, &format!("simulate bots.ron.zst {flags}"))["rollbacks"].as_u64() > Some(0)
            );
            project.read(&format!("{mode}-{name}.ron.zst"))
        });
        assert!(written[0] == written[1]);
        assert_eq!(answer(&project, &format!("{mode}-a.ron.zst --headless --json"))["verdict"], "ok");
        assert!(answer(&project, &format!("info {mode}-a.ron.zst --json"))["rollbacks"].as_u64() > Some(0));
    }
}

#[test]
fn an_impossible_setting_is_refused_by_name() {
    let project = tapped();
    for (flags, named) in [
        ("--delay -5", "--delay is -5"),
        ("--jitter NaN", "--jitter is NaN"),
        ("--loss 101", "--loss is 101"),
        ("--window -1", "--window"),
        ("--late 7:10-14", "--late names player 7"),
        ("--late 1:14-10", "ends before it begins"),
        ("--late 1:60-70", "ticks 0 to 59"),
        ("--outage 64:1-2", "player 64, who is not in"),
        ("--away soon", "PLAYER:FIRST-LAST"),
        ("--link 5:wifi", "--link names player 5"),
        ("--link dialup", "bad-mobile"),
        ("--peer 9", "--peer names player 9"),
        ("-o t.ron.zst", "one of the inputs"),
    ] {
        let Ran { code, out, err } = project.run(&format!("simulate t.ron.zst --mode server {flags}"));
        assert!(code == 2 && out.is_empty() && err.contains(named), "{flags}: {err}");
    }
}

#[test]
fn a_small_trace_cannot_fill_the_memory_with_inputs_on_their_way() {
    use netinput_formats::input::{Field, Kind, Schema};
    let project = tapped();
    project.rewrite(|trace| {
        let fields = (0..4096).map(|number| Field::new(format!("f{number}"), Kind::Bool));
        trace.header.input = Schema::new(fields.collect()).unwrap();
        trace.header.tick_rate = netinput_formats::TickRate::new(1000).unwrap();
        trace.body.inputs = Default::default();
        trace.body.ticks.end = netinput_formats::Tick(6000);
    });
    project.run("simulate t.ron.zst --mode server --delay 5000 --disconnect-after 60000").refuses("--limits");
}

#[test]
fn tune_needs_no_game_and_tries_every_preset_unless_it_is_given_a_link() {
    let project = tapped();
    // Packets take six ticks, and a peer guesses for two.
    let tuned = answer(&project, "tune t.ron.zst --delay 100 --window 2 --json");
    assert_eq!(tuned["recommended"], 4);
    assert!(tuned["rows"][3]["stalls"].as_u64() > Some(0));
    let keys = ["input_delay", "stalls", "rollbacks", "max_rollback"];
    assert_eq!(keys.map(|key| tuned["rows"][4][key].as_u64().unwrap()), [4, 0, 2, 2]);

    let text = project.run("tune t.ron.zst --delay 100 --window 2").exits(0);
    assert!(text.out.contains("100 ms one way") && text.out.contains("Recommended: 4 ticks (67 ms)"));
    assert_eq!(text.err, "");
    let links = project.run("tune t.ron.zst --json").exits(0).json();
    assert_eq!((links.len(), &links[0]["link"], &links[0]["recommended"]), (6, &json!("lan"), &json!(0)));
    project.run("tune t.ron.zst --max-input-delay 61").refuses("--max-input-delay is 61");
    project.run("tune t.ron.zst --loss 101").refuses("--loss is 101");

    let stalled = project.run("simulate t.ron.zst --mode rollback --late 1:10-29").exits(0);
    assert!(stalled.out.contains("12 stalled ticks, 20 late inputs"), "{}", stalled.out);
}

#[test]
fn info_lists_a_press_that_sanitize_took_and_starts_no_command_to_find_it() {
    let game = "input I { bool jump; Sanitize() { jump = false; } }";
    let press = r#"Input(tick: 11, player: 0, set: {"jump": true})"#;
    let project = Project::recorded(game, &format!("(ticks: 20, players: [0], steps: [{press}])"));
    let told = project.run("info t.ron.zst").exits(0).out;
    assert!(told.contains("tick 11: Sanitize took player 0's press of `jump`"), "{told}");

    project.write("netinput.ron", r#"(games: {"game": Exec(command: "echo > started")})"#);
    let facts = answer(&project, "info t.ron.zst --json");
    assert_eq!((&facts["sanitize_checked"], &facts["findings"]), (&json!(false), &json!([])));
    assert!(!project.path("started").exists());
    assert_eq!(
        answer(&project, "info t.ron.zst --embedded --json")["findings"][0]["kind"],
        "sanitized-press"
    );
}
