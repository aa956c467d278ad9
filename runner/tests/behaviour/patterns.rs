//! The bundled games, and the control patterns that they show.

use netinput_formats::devices::Control;
use netinput_formats::game::{Shape, SystemRun, Viewer};
use netinput_formats::trace::Digest;
use netinput_formats::{PlayerId, Slot, Tick, Value};
use netinput_runner::Playback;
use netinput_runner::game::{SaveId, SharedGame, bundled, load_declared};
use netinput_runner::live::play_script;

fn game(name: &str) -> SharedGame {
    load_declared(name.as_ref()).unwrap_or_else(|error| panic!("{error}"))
}

/// A replay of a script in which players 0 and 1 join on tick 0.
fn replay(name: &str, ticks: u64, steps: &str) -> Playback {
    let game = game(name);
    let script = format!("(ticks: {ticks}, players: [0, 1], steps: [{steps}])");
    let trace = play_script(&script.parse().unwrap(), &*game).unwrap().trace;
    Playback::new(game.open().unwrap(), trace.into()).unwrap()
}

/// The state after a tick.
fn after(replay: &mut Playback, tick: u64) -> Value {
    replay.run_until(Tick(tick + 1)).unwrap();
    replay.running().game().state().unwrap()
}

fn text(state: &Value, path: &str) -> String {
    state.at(path).map_or("absent".into(), Value::to_string)
}

#[track_caller]
fn assert_near(state: &Value, path: &str, expected: f64) {
    let found = state.at(path).and_then(Value::as_f64).unwrap();
    assert!((found - expected).abs() < 1e-3, "{path} is {found}, not {expected}");
}

/// Each system that changed a field on a tick, with what it left there.
fn writers(runs: &[SystemRun], path: &str) -> Vec<String> {
    let changes = runs.iter().flat_map(|run| run.changes.iter().map(move |change| (run, change)));
    let written = changes.filter(|(_, change)| change.path == path);
    written.map(|(run, change)| format!("{} {}", run.name, change.to.as_ref().unwrap())).collect()
}

fn told(replay: &mut Playback, tick: u64) -> Vec<SystemRun> {
    replay.run_until(Tick(tick)).unwrap();
    replay.step_by_system().unwrap()
}

// In `desires` the AI is #1, its first shot #2, and player 0's actor is #3.

#[test]
fn input_commands_and_ai_become_the_same_desires() {
    let steps =
        r#"Input(tick: 1, player: 0, set: {"fire": true}), Command(tick: 4, player: 0, name: "SwapWeapon")"#;
    let mut replay = replay("desires", 10, steps);
    let runs = told(&mut replay, 5);
    assert_eq!(writers(&runs, "#3.Intent.fire"), ["Reset false", "FromPlayer true"]);
    assert_eq!(writers(&runs, "#3.Intent.swap"), ["FromCommands true"]);
    assert_eq!(writers(&runs, "#1.Intent.fire"), ["Reset false", "FromAI true"]);
    for actor in ["#1", "#3"] {
        assert_eq!(writers(&runs, &format!("{actor}.WeaponDesire.fire")), ["Reset false", "Distribute true"]);
    }
    // A second handling of the command would swap the weapon back.
    let state = after(&mut replay, 9);
    assert_eq!(
        ["#1", "#3", "#4"].map(|actor| text(&state, &format!("{actor}.Weapon.heavy"))),
        ["false", "true", "false"]
    );
}

#[test]
fn a_dash_overrides_the_look_direction_before_movement_runs() {
    let mut replay =
        replay("desires", 20, r#"Input(tick: 1, player: 0, set: {"move.y": 1, "look.x": -1, "dash": true})"#);
    let runs = told(&mut replay, 1);
    assert_eq!(writers(&runs, "#3.LookDesire.direction.x"), ["Distribute -1.0", "DashOverride 0.0"]);
    assert_eq!(writers(&runs, "#3.MoveDesire.velocity.y"), ["Distribute 6.0", "DashOverride 18.0"]);
    let state = after(&mut replay, 12);
    assert_eq!(text(&state, "#3.Actor.facing"), "{x: 0.0, y: 1.0}");
    assert_near(&state, "#3.Actor.position.y", 12.0 * 18.0 / 60.0);
    assert_eq!(text(&after(&mut replay, 13), "#3.Actor.facing"), "{x: -1.0, y: 0.0}");
}

#[test]
fn a_stun_blocks_firing_after_movement_has_run() {
    let mut replay =
        replay("desires", 70, r#"Input(tick: 1, player: 0, set: {"move.x": 1, "fire": true, "stun": true})"#);
    let runs = told(&mut replay, 1);
    assert_eq!(writers(&runs, "#3.WeaponDesire.fire"), ["Distribute true", "StunOverride false"]);
    let position = |name: &str| runs.iter().position(|run| run.name == name).unwrap();
    assert!(["DashOverride", "Move", "StunOverride", "Shoot"].map(position).is_sorted());
    let state = after(&mut replay, 60);
    assert_eq!(text(&state, "#3.Weapon.shots"), "0");
    assert_near(&state, "#3.Actor.position.x", 6.0);
    assert_eq!(text(&after(&mut replay, 61), "#3.Weapon.shots"), "1");
}

// In `latches` the horse is #1, the guard #2 and player 0's character #3.

#[test]
fn an_ai_follows_waypoints_through_the_same_latches_as_a_player() {
    let mut replay = replay("latches", 600, r#"Input(tick: 1, player: 0, set: {"move.x": 1})"#);
    let runs = told(&mut replay, 0);
    assert_eq!(writers(&runs, "#2.Latch.move.x"), ["RouteLatch 1.0"]);
    assert_eq!(writers(&told(&mut replay, 1), "#3.Latch.move.x"), ["PlayerLatch 1.0"]);
    let state = after(&mut replay, 60);
    assert_near(&state, "#2.Character.position.x", -6.0 + 61.0 * 3.0 / 60.0);
    assert_near(&state, "#3.Character.position.x", 3.0);
    // At 3 units a second the legs, of 12 and 13.4 units, take 4 and 4.5 seconds.
    assert_eq!(
        [200, 260, 540].map(|tick| text(&after(&mut replay, tick), "#2.Route.reached")),
        ["0", "1", "2"]
    );
}

#[test]
fn a_riders_latches_drive_the_mount() {
    let steps = r#"Input(tick: 1, player: 0, set: {"use": true}), Input(tick: 2, player: 0, set: {"use": false, "move.y": 1}),
        Input(tick: 32, player: 0, set: {"use": true}), Input(tick: 2, player: 1, set: {"use": true, "move.y": -1})"#;
    let mut replay = replay("latches", 70, steps);
    assert_eq!(writers(&told(&mut replay, 2), "#1.Latch.move.y"), ["RiderLatch 1.0"]);
    let state = after(&mut replay, 31);
    assert_near(&state, "#1.Character.position.y", 30.0 * 8.0 / 60.0);
    assert_eq!(state.at("#3.Character.position"), state.at("#1.Character.position"));
    let state = after(&mut replay, 62);
    assert_near(&state, "#1.Character.position.y", 4.0);
    assert_near(&state, "#3.Character.position.y", 4.0 + 30.0 * 3.0 / 60.0);
}

// In `possession` the cart is #1, the controllers are #2 and #3, and their first pawns #4 and #5.

#[test]
fn a_controller_outlives_its_pawn_and_possesses_the_next() {
    let mut replay =
        replay("possession", 60, r#"Input(tick: 10, player: 0, set: {"die": true, "move.x": 1})"#);
    assert_eq!(text(&after(&mut replay, 9), "#2.Controller"), "{pawn: #4, pawns: 1, wait: -1}");
    let state = after(&mut replay, 10);
    assert_eq!([text(&state, "#4"), text(&state, "#2.Controller.pawn")], ["absent", "null"]);
    let state = after(&mut replay, 50);
    assert_eq!(text(&state, "#2.Controller"), "{pawn: #4, pawns: 2, wait: 0}");
    assert_near(&state, "#4.Body.position.x", 10.0 * 6.0 / 60.0);
}

fn cart_reads(replay: &mut Playback, tick: u64) -> Slot {
    let runs = told(replay, tick);
    let drive = runs.iter().find(|run| run.name == "Drive").unwrap();
    drive.reads.iter().find(|read| read.entity == Some(1)).unwrap().slot
}

#[test]
fn the_server_drives_what_nobody_owns_and_writing_owner_hands_it_over() {
    let steps = r#"Server(tick: 0, set: {"move.x": -1}), Input(tick: 9, player: 1, set: {"take": true, "move.y": 1}),
        Input(tick: 10, player: 1, set: {"take": false}), Input(tick: 29, player: 1, set: {"take": true})"#;
    let mut replay = replay("possession", 40, steps);
    let slots = [9, 10, 29, 30].map(|tick| cart_reads(&mut replay, tick));
    let taker = Slot::Player(PlayerId::new(1).unwrap());
    assert_eq!(slots, [Slot::Server, taker, taker, Slot::Server]);
    let state = after(&mut replay, 39);
    assert_near(&state, "#1.Body.position.x", -20.0 * 6.0 / 60.0);
    assert_near(&state, "#1.Body.position.y", -4.0 + 20.0 * 6.0 / 60.0);
}

#[test]
fn a_player_who_reconnects_keeps_what_they_owned() {
    let steps = r#"Input(tick: 2, player: 1, set: {"take": true}), Leave(tick: 5, player: 1), Join(tick: 10, player: 1),
        Input(tick: 11, player: 1, set: {"move.x": 1})"#;
    let state = after(&mut replay("possession", 30, steps), 20);
    assert_eq!(text(&state, "#6"), "absent");
    for owned in ["#1", "#5"] {
        assert_near(&state, &format!("{owned}.Body.position.x"), 1.0);
    }
}

fn crowd(name: &str, ticks: u64) -> Playback {
    let joins = (2..16).map(|player| format!("Join(tick: {player}, player: {player}),"));
    let bots = (0..16).map(|player| format!("Bot(player: {player}, seed: {player}),"));
    replay(name, ticks, &joins.chain(bots).collect::<String>())
}

#[test]
fn save_then_load_at_any_tick_of_a_bot_match_continues_to_the_same_checksums() {
    const TICKS: u64 = 400;
    let mut replay = crowd("arena", TICKS);
    for tick in 0..TICKS {
        replay.running().save(SaveId(tick as u32)).unwrap();
        replay.step().unwrap();
    }
    assert!(replay.running().game().state().unwrap().entries().len() > 200);
    for from in (0..TICKS).map(|step| step * 173 % TICKS) {
        replay.load(SaveId(from as u32)).unwrap();
        for tick in (from..TICKS).take(12).map(Tick) {
            replay.step().unwrap();
            let digest = Digest::of(tick, replay.running().checksum().unwrap());
            assert_eq!(Some(digest), replay.trace().body.checksums.get(tick), "tick {tick} from {from}");
        }
    }
}

#[test]
fn every_bundled_game_plays_and_draws_with_no_warning() {
    for &(name, _) in bundled::GAMES {
        assert_eq!(game(name).warnings(), [""; 0]);
        let mut replay = crowd(name, 200);
        let mut shapes = Vec::new();
        replay.run_until(Tick(200)).unwrap();
        replay.running().game().draw(&Viewer::default(), &mut shapes).unwrap();
        assert_eq!(shapes.len() > 16, name != "controls", "{name}");
        let reads_escape = replay.running().interface().controls.contains(Control::named("keyboard.escape"));
        assert_eq!(reads_escape, name == "controls", "{name}");
    }
}

#[test]
fn arena_aims_at_the_point_of_the_field_that_is_drawn_under_the_mouse() {
    for (width, height) in [(1600.0_f32, 600.0_f32), (500.0, 900.0)] {
        let mouse = [width * 0.75, height * 0.55];
        let controls = [
            ("screen.width", width),
            ("screen.height", height),
            ("mouse.position.x", mouse[0]),
            ("mouse.position.y", mouse[1]),
        ];
        let steps = controls.map(|(control, value)| {
            format!(r#"Device(ms: 0, player: 0, control: "{control}", value: {value}),"#)
        });
        let mut replay = replay("arena", 3, &steps.concat());
        let state = after(&mut replay, 2);
        let mut viewer = Viewer::default();
        let mut shapes = Vec::new();
        controls.iter().for_each(|&(name, value)| viewer.devices.axes[Control::named(name).index()] = value);
        replay.running().game().draw(&viewer, &mut shapes).unwrap();
        let Shape::Camera { half_height, .. } = shapes[1] else { panic!("{:?} is no camera", shapes[1]) };
        assert!(half_height >= 11.0 && half_height * width / height >= 20.0, "the field does not fit");
        for (axis, pixels) in [("x", mouse[0] - width / 2.0), ("y", mouse[1] - height / 2.0)] {
            let units = pixels * 2.0 * half_height / height;
            assert_near(&state, &format!("#1.Ship.cursor.{axis}"), ((units * 16.0).round() / 16.0).into());
        }
    }
}
