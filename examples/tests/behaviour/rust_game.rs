//! The optional parts of `RustGame`, and how a game's faults are told.

use netinput_analysis::desync;
use netinput_formats::trace::{Header, Trace};
use netinput_formats::{PlayerId, Tick, TickRate};
use netinput_recorder::bridge::to_value;
use netinput_recorder::{Recorder, Recording};
use netinput_replay::game::rust::{
    Control, ControlSet, DeviceFrame, InputRules, Shape, Value, ValueError, Viewer, from_value, source,
};
use netinput_replay::{RustGame, Turn};
use netinput_runner::game::{GameError, Sampled, SaveId};
use netinput_runner::{Match, Playback};
use serde::{Deserialize, Serialize};

const SPACE: Control = Control::named("keyboard.space");

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Input {
    speed: f32,
    jump: bool,
}

/// Writes down all that it is given.
#[derive(Default, Serialize, Deserialize)]
struct Diary {
    lines: Vec<String>,
}

impl RustGame for Diary {
    const NAME: &str = "diary";
    type Input = Input;
    type Setup = Option<u8>;

    fn start(_: Option<u8>) -> Self {
        Self::default()
    }

    fn step(&mut self, turn: &Turn<Input>) {
        let input = turn.input(0);
        let mut line = format!("{} at {}", turn.tick(), input.speed);
        line.extend((input.jump && !turn.previous(0).jump).then_some(" jump"));
        line.extend(turn.joined().map(|player| format!(" +{player}")));
        line.extend(turn.left().map(|player| format!(" -{player}")));
        line.extend(turn.commands::<u8>().map(|(player, divisor)| format!(" {player}:{}", 12 / divisor)));
        self.lines.push(format!("{line} {:?}", turn.players().collect::<Vec<_>>()));
    }

    fn resume(state: &Value) -> Option<Result<Self, ValueError>> {
        Some(from_value(state))
    }

    fn input_rules() -> InputRules {
        InputRules::new().bounds("speed", -4.0..=4.0)
    }

    fn sanitize(input: &Input) -> Option<Input> {
        input.jump.then_some(Input { speed: input.speed / 2.0, jump: true })
    }

    fn controls() -> ControlSet {
        [SPACE].into_iter().collect()
    }

    fn sample(devices: &DeviceFrame) -> Option<Input> {
        Some(Input { speed: 1.0, jump: devices.pressed.contains(SPACE) })
    }

    fn draw(&self, _: &Viewer, shapes: &mut Vec<Shape>) {
        shapes.push(Shape::Clear { color: [0.0, 0.0, 0.0, 1.0] });
    }
}

fn record<I: netinput_recorder::InputType>(
    recording: Recording,
    play: impl FnOnce(&mut Recorder<I>),
) -> Trace {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("diary.ron.zst");
    let mut recorder = recording.create(&path).unwrap();
    play(&mut recorder);
    recorder.finish().unwrap();
    Trace::open(&path).unwrap()
}

fn diary() -> Recording {
    Recording::new("diary", 60)
}

fn replayed(trace: &Trace) -> Result<Vec<String>, GameError> {
    let mut playback = Playback::new(source::<Diary>().open()?, trace)?;
    playback.run_until(trace.ticks().end)?;
    Ok(from_value::<Diary>(&playback.running().game().state()?).unwrap().lines)
}

fn started<G: RustGame>() -> Match {
    let game = source::<G>().open().unwrap();
    let mut header = Header::new(G::NAME, TickRate::default(), game.interface().input.clone());
    header.start.setup = if G::NAME == "coins" { 7.into() } else { Value::Null };
    Match::new(game, &header).unwrap()
}

#[test]
fn a_turn_has_mended_inputs_edges_joins_leaves_and_commands() {
    let trace = record(diary(), |recorder| {
        let input = |speed, jump| Input { speed, jump };
        recorder.tick(&[input(9.0, false)], &());
        recorder.command(1, &4);
        recorder.tick(&[input(9.0, true), Input::default()], &());
        recorder.tick(&[input(f32::NAN, true)], &());
    });
    assert_eq!(replayed(&trace).unwrap(), ["0 at 4 +0 [0]", "1 at 2 jump +1 1:3 [0, 1]", "2 at 0 -1 [0]"]);
}

#[test]
fn a_field_that_the_input_has_gained_takes_its_default() {
    #[derive(Default, Serialize, Deserialize)]
    struct Older {
        speed: f32,
    }
    let state = Diary { lines: vec!["0 at 3 +0 [0]".into()] };
    let trace = record(diary(), |recorder| recorder.tick(&[Older { speed: 3.0 }], &state));
    let verdict = desync::verify(&trace, &*source::<Diary>()).unwrap();
    assert!(verdict.is_ok() && verdict.notes[0].contains("jump"), "{verdict}");
}

#[test]
fn a_late_join_carries_on_from_its_stored_state() {
    let so_far = Diary { lines: vec!["earlier".into()] };
    let trace =
        record(diary().late_join(Tick(50), [0], &so_far), |recorder| recorder.tick(&[Input::default()], &()));
    assert_eq!(replayed(&trace).unwrap(), ["earlier", "50 at 0 [0]"]);
    assert_eq!(started::<Diary>().export().unwrap().game, to_value(&Diary::default()).unwrap());
}

#[test]
fn a_game_samples_devices_and_draws() {
    let mut running = started::<Diary>();
    assert!(running.interface().controls.iter().eq([SPACE]));
    let devices = DeviceFrame { pressed: Diary::controls(), ..DeviceFrame::default() };
    let (mut input, mut shapes) = (running.interface().input.defaults(), Vec::new());
    let sampled = Sampled { tick: Tick(0), player: PlayerId::FIRST, devices: &devices };
    running.game().sample(&sampled, &mut input, &mut Vec::new()).unwrap();
    assert_eq!(input, [1_f32.into(), true.into()]);
    running.game().draw(&Viewer::default(), &mut shapes).unwrap();
    assert_eq!(shapes.len(), 1);
}

#[test]
fn a_missing_part_names_the_method_to_implement() {
    assert!(started::<Diary>().save(SaveId(0)).unwrap_err().to_string().contains("`RustGame::saves`"));
    let error = started::<netinput_examples::coins::Coins>().export().unwrap_err();
    assert!(error.to_string().contains("`RustGame::resume`"));
}

#[test]
fn a_panic_or_a_value_of_another_type_is_an_error_that_says_where() {
    let with_command = |command: i32| {
        let trace = record(diary(), |recorder| {
            recorder.tick(&[Input::default()], &());
            recorder.command(0, &command);
            recorder.tick(&[Input::default()], &());
        });
        replayed(&trace).unwrap_err().to_string()
    };
    assert_eq!(with_command(0), "the game panicked on tick 1: attempt to divide by zero");
    assert!(with_command(-1).starts_with("a command on tick 1 does not fit the game's type"));
    let other_setup = record::<Input>(diary().setup(&"cave"), |_| {});
    assert!(replayed(&other_setup).unwrap_err().to_string().starts_with("the set-up does not fit"));
}
