//! A finding counts only what happened, and a press that the pipeline took is one.

use netinput_analysis::findings::FindingKind::*;
use netinput_analysis::findings::{Finding, FindingKind, findings, findings_in_game};
use netinput_analysis::netcode::{Link, Mode, Settings};
use netinput_formats::game::SourceFile;
use netinput_runner::game::{compile_declared, identify};
use netinput_runner::live::play_script;
use netinput_runner::progress::UNWATCHED;

use super::{found, keeping_all, late, played, player, presses, run};

#[test]
fn an_input_that_every_peer_waited_for_was_not_guessed_wrong() {
    let trace = played(60, "0, 1", &presses(1, &[(12, 24)]));
    let wrong = |window| {
        let confirmed = run(&trace, &Settings { window, ..late(Mode::Rollback, "1:10-29") }).confirmed;
        found(&confirmed, WrongGuess).iter().map(|it| it.0).collect::<Vec<_>>()
    };
    // Player 0 guesses from tick 10 on, for as many ticks as the window has.
    assert_eq!(
        [wrong(0), wrong(2), wrong(3), wrong(15), wrong(16)],
        [vec![], vec![], vec![12], vec![12], vec![12, 25]]
    );
}

#[test]
fn lockstep_never_guesses_on_any_link() {
    let trace = played(300, "0, 1, 2", "Bot(player: 0, seed: 1), Bot(player: 1, seed: 2)");
    let confirmed = run(&trace, &Settings { window: 0, ..Settings::random(Mode::Rollback, 3) }).confirmed;
    assert!(!found(&confirmed, LateInputs).is_empty());
    assert_eq!(found(&confirmed, WrongGuess), []);
}

#[test]
fn a_bad_value_is_repaired_only_while_its_player_is_in_the_match() {
    let steps = r#"Input(tick: 5, player: 1, set: {"speed": NaN}), Leave(tick: 20, player: 1)"#;
    let repaired = findings(&played(60, "0, 1", steps));
    assert_eq!(in_brief(&repaired), [(Repaired, "speed", 5, 15)]);
}

#[test]
fn each_deep_rollback_is_one_finding_so_shallower_rollbacks_give_no_more() {
    let taps: Vec<_> = (10..40).map(|tap| (2 * tap, 2 * tap)).collect();
    let trace = played(120, "0, 1", &presses(1, &taps));
    let deep = |input_delay| {
        let link = Link { delay: 125.0, ..Link::default() };
        let outcome = run(&trace, &Settings { input_delay, ..keeping_all(Mode::Rollback).with_link(link) });
        found(&outcome.trace_of(player(0)).unwrap(), DeepRollback).len()
    };
    // The input changes 60 times. Each change comes 8 ticks late, less the delay, and 6 is deep.
    assert_eq!([0, 1, 2, 3].map(deep), [60, 60, 60, 0]);
}

fn in_brief(findings: &[Finding]) -> Vec<(FindingKind, &str, u64, u64)> {
    findings.iter().map(|it| (it.kind, &*it.subject, it.tick.0, it.length)).collect()
}

#[test]
fn a_press_is_taken_only_if_the_match_saw_no_tick_of_it() {
    let text = "input I {
        bool jump, crouch;
        [Clamp(0, 1)] float gas;
        float steer;
        Sanitize() { if (crouch) jump = false; if (steer > -0.2 && steer < 0.2) steer = 0; }
    }";
    let source = vec![SourceFile { path: "car.purr".into(), text: text.into() }];
    let game = compile_declared(identify("car", None, source)).unwrap();
    let steps = [
        (10, r#""crouch": true"#),
        (12, r#""jump": true"#),
        (15, r#""jump": false"#),
        // This jump outlasts the crouch, so the match sees its end.
        (18, r#""jump": true"#),
        (20, r#""crouch": false"#),
        (22, r#""jump": false"#),
        (30, r#""gas": -1"#),
        (34, r#""gas": 5, "steer": 0.1"#),
        (50, r#""jump": true, "crouch": true"#),
    ];
    let steps = steps.map(|(tick, set)| format!("Input(tick: {tick}, player: 0, set: {{{set}}}),")).concat();
    let script = format!("(ticks: 60, players: [0], steps: [{steps} Leave(tick: 55, player: 0)])");
    let trace = play_script(&script.parse().unwrap(), &*game).unwrap().trace;

    assert_eq!(in_brief(&findings(&trace)), [(BoundedPress, "gas", 30, 4)]);
    assert_eq!(
        in_brief(&findings_in_game(&trace, &mut *game.open().unwrap(), UNWATCHED).unwrap()),
        [(SanitizedPress, "jump", 12, 3), (BoundedPress, "gas", 30, 4), (SanitizedPress, "jump", 50, 5)]
    );
}
