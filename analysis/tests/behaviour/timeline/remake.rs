use std::sync::Arc;

use netinput_analysis::edit::{EditError, Editor, InputsFrom, TakeOver, rerecord, retime, trim};
use netinput_analysis::seek::{DEFAULT_BUDGET, Seeker};
use netinput_formats::devices::{Control, DeviceEvent};
use netinput_formats::input::{Field, Kind};
use netinput_formats::trace::{Request, Trace};
use netinput_formats::{Micros, PlayerId, PlayerSet, Tick, TickRate, Value};
use netinput_runner::progress::{Cancelled, Progress, UNWATCHED};

use super::walker::{Walker, held, hold, track};

fn rebound() -> Walker {
    let mut game = Walker::new();
    game.jump_key = "keyboard.j";
    game
}

fn last_state(trace: &Trace, name: &str) -> Value {
    let mut seeker = Seeker::new(Arc::new(Walker::new()), Arc::new(trace.clone()), DEFAULT_BUDGET).unwrap();
    seeker.state(trace.ticks().end - 1).unwrap().get(name).unwrap().clone()
}

#[test]
fn recording_again_with_the_same_game_changes_nothing() {
    let trace = Walker::new().bots(500);
    for inputs in [InputsFrom::Stored, InputsFrom::Devices] {
        assert_eq!(rerecord(&trace, &Walker::new(), inputs, UNWATCHED).unwrap(), trace);
    }
}

#[test]
fn a_changed_sample_reads_the_stored_device_events() {
    let trace = Walker::new().play(40, &(hold("space", 100, 105) + &hold("j", 200, 215)));
    let sampled = rerecord(&trace, &rebound(), InputsFrom::Devices, UNWATCHED).unwrap();
    let stored = rerecord(&trace, &rebound(), InputsFrom::Stored, UNWATCHED).unwrap();
    assert_eq!((held(&sampled, "jump"), held(&stored, "jump")), (vec![20, 21], vec![10]));
    assert!(rebound().verifies(&sampled) && rebound().verifies(&stored) && !rebound().verifies(&trace));
}

#[test]
fn a_new_field_takes_its_default_and_stored_states_are_taken_again() {
    let mut trace = Walker::new().play(40, &hold("space", 100, 105));
    trace.body.states.push(Tick(10), Value::Null).unwrap();
    let game = Walker::new().with_field(Field { default: true.into(), ..Field::new("run", Kind::Bool) });
    let remade = rerecord(&trace, &game, InputsFrom::Stored, UNWATCHED).unwrap();
    assert_eq!((held(&remade, "jump"), held(&remade, "run").len()), (vec![10], 40));
    assert_eq!(remade.body.states.get(Tick(10)).unwrap().unwrap().get("jumps"), Some(&Value::Int(1)));
    assert!(game.verifies(&remade));
}

#[test]
fn taps_that_merged_come_apart_at_a_higher_tick_rate() {
    let trace = Walker::new().play(20, &(hold("space", 100, 102) + &hold("space", 113, 115)));
    let faster = retime(&trace, &Walker::new(), TickRate::new(200).unwrap(), UNWATCHED).unwrap();
    assert_eq!((held(&faster, "jump"), faster.ticks().end), (vec![20, 22, 23], Tick(40)));
    assert_eq!([&trace, &faster].map(|trace| last_state(trace, "jumps")), [1.into(), 2.into()]);
    assert!(Walker::new().verifies(&faster));
}

#[test]
fn a_given_tap_survives_a_lower_tick_rate() {
    let tap = r#"Input(tick: 13, player: 0, set: {"jump": true}), Input(tick: 14, player: 0, set: {"jump": false})"#;
    let slower =
        retime(&Walker::new().play(41, tap), &Walker::new(), TickRate::new(10).unwrap(), UNWATCHED).unwrap();
    assert_eq!((held(&slower, "jump"), slower.ticks().end), (vec![1], Tick(5)));
    assert!(Walker::new().verifies(&slower));
}

#[test]
fn a_trim_through_a_held_key_keeps_the_recorded_checksums_and_verifies() {
    let game = Walker::new();
    let ticks = Tick(70)..Tick(150);
    let trace = game.play(200, &(hold("space", 600, 900) + &hold("d", 100, 1000)));
    let trimmed = trim(&trace, Some(&game), ticks.clone(), UNWATCHED).unwrap();
    assert_eq!(trimmed.ticks(), ticks);
    assert!(trimmed.body.checksums.iter().eq(trace.body.checksums.range(ticks)));
    assert_eq!(trimmed.body.edited.iter().map(|span| span.end - span.first).sum::<u64>(), 1);
    assert!(game.verifies(&trimmed));
}

#[test]
fn a_trim_keeps_the_rollbacks_inside_it() {
    let game = Walker::new();
    let step = [Request::Save, Request::Step(PlayerSet::EMPTY)];
    let mut trace = game.bots(30);
    let run = |ticks| std::iter::repeat_n(step.clone(), ticks).flatten();
    trace.body.history =
        run(12).chain([Request::Load(4)]).chain(run(12)).chain([Request::Load(3)]).chain(run(13)).collect();
    let trimmed = trim(&trace, Some(&game), Tick(10)..Tick(25), UNWATCHED).unwrap();
    assert_eq!(trimmed.body.history.rollbacks(Tick(10)).collect::<Vec<_>>(), [(Tick(20), 3)]);
    assert!(game.verifies(&trimmed));
}

#[test]
fn cutting_off_the_beginning_needs_a_game_that_agrees_with_the_recording() {
    let mut trace = Walker::new().play(40, &hold("space", 100, 105));
    assert!(trim(&trace, None, Tick(0)..Tick(20), UNWATCHED).is_ok());
    assert!(matches!(trim(&trace, None, Tick(15)..Tick(20), UNWATCHED), Err(EditError::NeedsGame)));
    trace.body.inputs = Default::default();
    let refused = trim(&trace, Some(&Walker::new()), Tick(15)..Tick(20), UNWATCHED);
    assert!(matches!(refused, Err(EditError::Departs(Tick(10)))));
}

#[test]
fn long_work_can_be_cancelled() {
    let cancelled =
        rerecord(&Walker::new().bots(50), &Walker::new(), InputsFrom::Stored, &|_: Progress<'_>| {
            Err(Cancelled)
        });
    assert!(matches!(cancelled, Err(EditError::Cancelled(_))));
}

#[test]
fn a_take_over_replaces_one_player_and_can_outlast_the_trace() {
    let game = Walker::new();
    let trace = Arc::new(game.play(50, &(hold("space", 420, 450) + "Bot(player: 1, seed: 2)")));
    let mut seeker = Seeker::new(Arc::new(game.clone()), trace.clone(), DEFAULT_BUDGET).unwrap();
    let resume = seeker.seek(Tick(40)).unwrap().export().unwrap();
    let mut live = TakeOver::new(&game, trace.clone(), PlayerId::FIRST, Tick(40), resume).unwrap();
    for (time, value) in [(481_000, 1.0), (515_000, 0.0)] {
        live.push_event(DeviceEvent { time: Micros(time), control: Control::named("keyboard.space"), value });
    }
    live.advance_to(Micros(600_000)).unwrap();
    let seen = live.session().game().state().unwrap();

    let mut editor = Editor::new(trace.clone());
    editor.keep(&live.finish().unwrap());
    let kept = editor.draft().finish(Some(&game), UNWATCHED).unwrap();
    assert_eq!((held(&kept, "jump"), kept.ticks().end), (vec![48, 49, 50, 51], Tick(60)));
    assert_eq!(track(&kept, 1, "move").column(&kept), track(&trace, 1, "move").column(&trace));
    assert_eq!(Some(&last_state(&kept, "memory")), seen.get("memory"));
    assert!(game.verifies(&kept));
    editor.undo();
    assert_eq!(editor.trace(), &trace);
}
