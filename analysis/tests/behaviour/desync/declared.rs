//! A declared game that has changed since its trace was recorded.

use std::sync::Arc;

use netinput_analysis::desync::{
    Cause, Explanation, SideSeeker, Size, diff, shrink, sweep, synctest, verify,
};
use netinput_formats::game::SourceFile;
use netinput_formats::script::Script;
use netinput_formats::trace::GameIdentity;
use netinput_runner::game::{SharedGame, compile_declared};
use netinput_runner::live::play_script;
use netinput_runner::progress::UNWATCHED;

use super::shrinking::{HOUR, pressed, three_presses_among_many};
use super::*;

/// The ball moves 1 a tick from 0, so it is past the wall after tick 10 and turns on tick 11.
const BALL: &str = "
input Pad {
    bool kick;
    Sample() { kick = Devices.keyboard.space.pressed; }
}
const float BOUNCE = 0.5;
scene Main { }
singleton Score { int kicks; }
component Body { float x; float speed = 1; }
component Spark { int age; }
component Tag { }
event(Spawned) Setup(with Main) { Spawn(Body); }
system Bounce(mut Body body) {
    if (body.x > 10 && body.speed > 0) { body.speed = -body.speed * BOUNCE; }
}
system Move(mut Body body) { body.x += body.speed; }
system Kick(Pad pad, mut Score score) {
    if (pad.kick.down) { score.kicks++; Spawn(Spark); }
}
system Fade(mut Spark spark) {
    spark.age++;
    if (spark.age == 2) { this.Destroy(); }
}
";

fn compiled(text: &str) -> SharedGame {
    let source = vec![SourceFile { path: "ball.purr".into(), text: text.into() }];
    let identity = GameIdentity { name: "ball".into(), source, ..GameIdentity::default() };
    compile_declared(identity).unwrap_or_else(|error| panic!("{error}"))
}

fn edited(edits: &[(&str, &str)]) -> SharedGame {
    compiled(&edits.iter().fold(BALL.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    }))
}

/// The space bar is tapped in tick 30.
fn played(game: &SharedGame) -> Trace {
    let script: Script = ron::from_str(
        r#"(tick_rate: 10, ticks: 60, players: [0], steps: [
            Host(player: 0),
            Device(ms: 3010, player: 0, control: "keyboard.space", value: 1),
            Device(ms: 3020, player: 0, control: "keyboard.space", value: 0),
        ])"#,
    )
    .unwrap();
    play_script(&script, &**game).unwrap().trace
}

fn after(edits: &[(&str, &str)]) -> Verdict {
    verify(&played(&compiled(BALL)), &*edited(edits)).unwrap()
}

fn system(verdict: &Verdict) -> String {
    let desync = desync(verdict);
    format!("{} {}", desync.system.as_deref().unwrap(), desync.place.as_ref().unwrap().line)
}

#[test]
fn a_comment_passes_with_a_note() {
    let verdict = after(&[("scene", "// The table.\nscene")]);
    assert_eq!((verdict.is_ok(), verdict.ticks), (true, 60));
    assert_eq!(verdict.notes, ["the game's source has changed, and it plays the same."]);
}

#[test]
fn new_fields_pass_with_a_note() {
    let verdict = after(&[
        ("float x;", "int hits; float x;"),
        ("int age;", "int age; float2 glow;"),
        ("body.x += body.speed;", "body.x += body.speed; body.hits++;"),
        ("bool kick;", "bool jump; bool kick;"),
        ("scene", "singleton Wind { float force = 2; }\nscene"),
    ]);
    assert_eq!((verdict.is_ok(), verdict.ticks), (true, 60), "{verdict}");
    for name in ["`Body.hits`", "`Spark.glow", "`Wind", "`jump`"] {
        assert!(verdict.notes.concat().contains(name), "{name}: {verdict}");
    }
}

#[test]
fn a_changed_constant_names_the_tick_system_and_field() {
    let verdict = after(&[("BOUNCE = 0.5", "BOUNCE = 0.25")]);
    let fields = "#1.Body.speed: expected -0.5, actual -0.25; #1.Body.x: expected 10.5, actual 10.75";
    assert_eq!(told(&verdict), format!("11 game-changed [{fields}]"));
    assert_eq!((system(&verdict), verdict.ticks), ("Bounce 13".into(), 11));
}

#[test]
fn a_new_field_does_not_hide_a_change_that_lasts_one_tick() {
    let verdict = after(&[
        ("int age;", "int glow; int age;"),
        ("Spawn(Spark);", "Spawn(Spark { age = -1 });"),
        ("spark.age++;", "spark.age = Math.Max(spark.age, 0) + 1;"),
    ]);
    assert_eq!(told(&verdict), "30 game-changed [#2.Spark.age: expected 0, actual -1]");
    assert_eq!(system(&verdict), "Kick 17");
}

#[test]
fn an_extra_spawn_or_an_empty_component_fails() {
    let spawn = after(&[("Spawn(Spark);", "Spawn(Spark); Spawn(Tag);")]);
    assert_eq!(
        (told(&spawn), system(&spawn)),
        ("30 game-changed [#3: added, {Tag: {}}]".into(), "Kick 17".into())
    );
    assert_eq!(
        told(&after(&[("Spawn(Spark);", "Spawn(Spark, Tag);")])),
        "30 game-changed [#2.Tag: added, {}]"
    );
}

#[test]
fn a_renamed_field_is_gone_even_if_no_entity_has_it_at_first() {
    assert_eq!(told(&after(&[("age", "ticks")])), "30 game-changed [#2.Spark.age: removed, was 0]");
}

#[test]
fn a_system_that_is_gone_is_named() {
    let verdict = after(&[("system Bounce(mut Body body)", "void Unused(mut Body body)")]);
    assert_eq!((desync(&verdict).tick, system(&verdict)), (Tick(11), "Bounce 13".into()));
}

#[test]
fn a_changed_default_fails_before_the_first_tick() {
    let verdict = after(&[("speed = 1", "speed = 2")]);
    assert_eq!(told(&verdict), "0 game-changed [#1.Body.speed: expected 1.0, actual 2.0]");
    assert_eq!((desync(&verdict).fields_tick, verdict.ticks), (None, 0));
}

#[test]
fn a_rebound_key_fails_where_it_was_pressed() {
    let verdict = after(&[("keyboard.space", "keyboard.enter")]);
    assert_eq!(told(&verdict), "30 game-changed [inputs.0.kick: expected true, actual false]");
    assert!(verdict.notes.concat().contains("`keyboard.enter`, which the trace did not record"), "{verdict}");
    assert!(!verdict.notes.concat().contains("plays the same"), "{verdict}");
}

#[test]
fn the_copy_must_match_the_recorded_checksums() {
    let mut trace = played(&edited(&[("BOUNCE = 0.5", "BOUNCE = 0.25")]));
    trace.header.game = compiled(BALL).identity().clone();
    for today in [
        compiled(BALL),
        edited(&[("scene", "// The table.\nscene")]),
        edited(&[("BOUNCE = 0.5", "BOUNCE = 0.25")]),
    ] {
        let verdict = verify(&trace, &*today).unwrap();
        assert_eq!(
            (desync(&verdict).tick, &desync(&verdict).explanation),
            (Tick(11), &Explanation::CopyDiffers)
        );
    }
}

#[test]
fn two_traces_of_declared_games_show_fields_with_no_game_and_no_stored_state() {
    let verdict =
        diff(&played(&compiled(BALL)), &played(&edited(&[("BOUNCE = 0.5", "BOUNCE = 0.25")]))).unwrap();
    assert!(
        told(&verdict).starts_with("11 game-changed [#1.Body.speed: expected -0.5, actual -0.25"),
        "{verdict}"
    );
    assert_eq!(system(&verdict), "Bounce 13");
}

#[test]
fn a_declared_game_survives_any_rollback() {
    let game = compiled(BALL);
    assert!(synctest(&played(&game), &*game, 7, UNWATCHED).unwrap().verdict.is_ok());
    assert!(sweep(&played(&game), &*game, 10, UNWATCHED).unwrap().verdict.is_ok());
}

#[test]
fn an_hour_of_a_changed_game_shrinks_to_the_three_presses_that_show_the_change() {
    let game = |bonus: u32| {
        compiled(&format!(
            "input Pad {{ bool a; bool b; bool c; bool walk; }}
            component Fighter {{ int steps; int combo; int score; }}
            event(PlayerJoined joined) Enter() {{ Spawn(Fighter, Owner {{ player = joined.player }}); }}
            system Walk(Pad pad, mut Fighter fighter) {{ if (pad.walk) {{ fighter.steps++; }} }}
            system Combo(Pad pad, mut Fighter fighter) {{
                if (fighter.combo == 2 && pad.c) {{ fighter.combo = 0; fighter.score += {bonus}; }}
                else if (fighter.combo == 1 && pad.b || fighter.combo == 0 && pad.a) {{ fighter.combo++; }}
            }}"
        ))
    };
    let shrunk =
        shrink(&recorded(&*game(10), HOUR, &three_presses_among_many(HOUR)), &*game(20), UNWATCHED).unwrap();
    assert_eq!(pressed(&shrunk.trace), ["1.a", "1.b", "1.c"]);
    // The fighter is spawned at the end of the tick on which its player joins.
    assert_eq!(shrunk.after, Size { ticks: 4, players: 1, presses: 3, commands: 0, rollbacks: 0 });
    let verdict = verify(&shrunk.trace, &*game(20)).unwrap();
    assert_eq!((desync(&verdict).cause(), system(&verdict)), (Cause::GameChanged, "Combo 5".into()));
    assert!(verify(&shrunk.trace, &*game(10)).unwrap().is_ok());
}

#[test]
fn a_spawn_that_is_destroyed_in_its_own_tick_fails() {
    let verdict = after(&[("Spawn(Spark);", "Spawn(Spark); Spawn(Tag).Destroy();")]);
    assert_eq!(told(&verdict), "30 game-changed [free[0]: added, #3:2]");
}

#[test]
fn a_namespaced_component_is_not_taken_for_a_new_field() {
    let spaced = |text: &str| compiled(&format!("namespace Table.Top;\n{text}"));
    let trace = played(&spaced(BALL));
    let tagged = verify(&trace, &*spaced(&BALL.replace("Spawn(Spark);", "Spawn(Spark, Tag);"))).unwrap();
    assert_eq!((desync(&tagged).tick, desync(&tagged).fields[0].kind.name()), (Tick(30), "added"));
    assert!(verify(&trace, &*spaced(&BALL.replace("int age;", "int glow; int age;"))).unwrap().is_ok());
}

#[test]
fn fields_go_by_name_and_not_by_their_bytes() {
    assert!(after(&[("float x; float speed = 1;", "float speed = 1; float x;")]).is_ok());
    // Every byte is where it was, under the other name.
    let swapped = BALL.replace("speed", "y").replace(".x", ".speed").replace("float x", "float speed");
    let swapped = compiled(&swapped.replace(".y", ".x").replace("float y", "float x"));
    assert!(
        told(&verify(&played(&compiled(BALL)), &*swapped).unwrap()).starts_with("0 game-changed [#1.Body.x")
    );
}

#[test]
fn a_version_with_new_fields_can_hash_its_state_as_the_old_one_does() {
    let old = compiled(BALL);
    let trace = played(&old);
    let new = edited(&[
        ("float x; float speed = 1;", "float speed = 1; int hits = 3; float x;"),
        ("int kicks;", "int goals = 9; int kicks;"),
        ("scene Main { }", "scene Main { int round = 1; } singleton Wind { float force = 2; }"),
    ]);
    let [mut old, mut new] = [old, new].map(|game| Playback::new(game.open().unwrap(), &trace).unwrap());
    let outline = old.running().game().declared().unwrap().outline();
    for _ in 0..60 {
        [&mut old, &mut new].into_iter().for_each(|playback| playback.step().unwrap());
        assert_eq!(
            new.running().game().declared().unwrap().checksum_as(&outline),
            Some(old.running().checksum().unwrap())
        );
    }
}

#[test]
fn a_seeking_side_has_the_states_of_a_run_from_the_start() {
    let trace = Arc::new(played(&compiled(BALL)));
    let game = edited(&[("BOUNCE = 0.5", "BOUNCE = 0.25")]);
    let verdict = verify(&trace, &*game).unwrap();
    for side in desync(&verdict).open_sides(&[&trace], Some(&game)).unwrap() {
        let seeker = SideSeeker::new(trace.clone());
        let seeking = side.clone().seeking(&seeker);
        for ticks in [Tick(40)..Tick(70), Tick(5)..Tick(35)] {
            let replayed = side.states(ticks.clone(), usize::MAX, UNWATCHED).unwrap();
            assert!(replayed.as_ref().is_some_and(|states| states.len() >= 20));
            assert_eq!(seeking.states(ticks.clone(), usize::MAX, UNWATCHED).unwrap(), replayed);
            assert_eq!(seeking.states(ticks, 1000, UNWATCHED).unwrap(), None, "too little memory");
        }
    }
}
