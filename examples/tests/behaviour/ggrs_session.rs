//! Recording real GGRS sessions over a lossy network.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use ggrs::{GgrsError, GgrsRequest, PlayerType, SessionBuilder};
use netinput_analysis::desync;
use netinput_examples::sumo::{Network, Peer, Rules, Sumo, SumoConfig, bot, play};
use netinput_formats::trace::{Request, Trace};
use netinput_formats::{PlayerId, PlayerSet, Tick};
use netinput_recorder::Recording;
use netinput_replay::RustGame;
use netinput_replay::game::rust::source;
use netinput_runner::Playback;
use tempfile::TempDir;

type Settings = SessionBuilder<SumoConfig>;

const FORGETFUL: Rules = Rules { forget_stamina: true };

struct Bout {
    peers: [Peer; 2],
    network: Network,
    folder: TempDir,
}

impl Bout {
    fn new(rules: Rules, settings: impl Fn(usize) -> Settings) -> Self {
        let (network, folder) = (Network::new(2..=5, 0.1), tempfile::tempdir().unwrap());
        let peers =
            [0, 1].map(|player| Peer::new(player, rules, settings(player), &network, folder.path()).unwrap());
        Self { peers, network, folder }
    }

    fn play(mut self, frames: i32) -> Self {
        play(&mut self.peers, &self.network, frames).unwrap();
        self
    }

    fn finish(self) -> [Trace; 2] {
        self.peers.into_iter().for_each(|peer| peer.recorder.finish().unwrap());
        traces_in(self.folder.path())
    }
}

fn traces_in(folder: &Path) -> [Trace; 2] {
    ["peer0.ron.zst", "peer1.ron.zst"].map(|name| Trace::open(&folder.join(name)).unwrap())
}

fn playback(trace: &Trace) -> Playback<&Trace> {
    Playback::new(source::<Sumo>().open().unwrap(), trace).unwrap()
}

fn sent(trace: &Trace, player: usize, tick: Tick) -> u8 {
    trace.sent(PlayerId::new(player).unwrap().into(), tick)[0].0 as u8
}

fn count(trace: &Trace, wanted: impl Fn(&Request) -> bool) -> usize {
    trace.body.history.requests(Tick(0)).filter(|(_, request)| wanted(request)).count()
}

#[track_caller]
fn assert_verifies(trace: &Trace) {
    let verdict = desync::verify(trace, &*source::<Sumo>()).unwrap();
    assert!(verdict.is_ok(), "{verdict}");
    assert_eq!(verdict.ticks, trace.body.tick_count());
}

/// Every input is the one that its player really gave, `delay` ticks before, and never a guess.
#[track_caller]
fn assert_sound(traces: &[Trace], ticks: u64, delay: u64) {
    for trace in traces {
        assert_verifies(trace);
        for (tick, player) in Tick::each(trace.ticks()).flat_map(|tick| [(tick, 0), (tick, 1)]) {
            let given = tick.0.checked_sub(delay).map_or(0, |frame| bot(player, frame as i32));
            assert_eq!(sent(trace, player, tick), given, "player {player} on tick {tick}");
        }
        let compared = trace.body.checksums.compare(&traces[0].body.checksums);
        assert!(compared.first_bad.is_none() && compared.agreed >= ticks, "{compared:?}");
    }
}

/// The history gives the peer's own checksums, right or wrong.
#[track_caller]
fn assert_history_reproduces(trace: &Trace) {
    let replayed = playback(trace).history_checksums(&trace.body.history, |_| true).unwrap();
    assert_eq!(replayed, trace.body.checksums);
}

#[test]
fn both_peers_traces_verify_and_hold_the_same_confirmed_inputs_and_checksums() {
    let traces = Bout::new(Rules::default(), |_| Settings::new()).play(600).finish();
    assert_sound(&traces, 600, 0);
    for (trace, remote) in traces.iter().zip([0b10, 0b01]) {
        assert!(count(trace, |request| matches!(request, Request::Load(_))) > 20);
        assert!(count(trace, |request| *request == Request::Step(PlayerSet(remote))) > 300);
        assert!(trace.body.markers.is_empty());
    }
}

#[test]
fn input_delay_moves_every_input_later() {
    assert_sound(
        &Bout::new(Rules::default(), |_| Settings::new().with_input_delay(3)).play(300).finish(),
        300,
        3,
    );
}

#[test]
fn sparse_saving_still_gives_every_tick_a_checksum() {
    let traces =
        Bout::new(Rules::default(), |_| Settings::new().with_sparse_saving_mode(true)).play(300).finish();
    assert_sound(&traces, 300, 0);
    let steps = count(&traces[0], |request| matches!(request, Request::Step(_)));
    assert!((1..steps / 3).contains(&count(&traces[0], |request| *request == Request::Save)));
}

#[test]
fn lockstep_has_no_history() {
    let lockstep = |_| Settings::new().with_max_prediction_window(0).with_input_delay(6);
    let traces = Bout::new(Rules::default(), lockstep).play(120).finish();
    assert_sound(&traces, 120, 6);
    assert!(traces.iter().all(|trace| trace.body.history.is_empty()));
}

#[test]
fn a_disconnect_is_a_leave_on_the_first_tick_whose_input_never_came() {
    let mut bout = Bout::new(Rules::default(), |_| Settings::new()).play(100);
    for _ in 0..20 {
        bout.network.pass_frame();
        bout.peers[0].frame().unwrap();
    }
    let first_missing = Tick(bout.peers[0].session.confirmed_frame() as u64 + 1);
    assert!(bout.peers[0].recorder.next_tick() > first_missing, "it has guessed past it");
    bout.peers[0].session.disconnect_player(1).unwrap();
    play(&mut bout.peers[..1], &bout.network, 300).unwrap();
    let [trace, _] = bout.finish();
    assert_verifies(&trace);
    assert_eq!([first_missing - 1, first_missing].map(|tick| trace.players_at(tick).0), [0b11, 0b01]);
    assert!(Tick::each(first_missing..trace.ticks().end).all(|tick| sent(&trace, 1, tick) == 0));
}

#[test]
fn a_spectator_records_the_same_match_with_no_history() {
    let watched = |player| match player {
        0 => Settings::new().add_player(PlayerType::Spectator(2), 2).unwrap(),
        _ => Settings::new(),
    };
    let mut bout = Bout::new(Rules::default(), watched);
    let patient = Settings::new().with_disconnect_timeout(Duration::from_secs(60));
    let mut session = patient.start_spectator_session(0, bout.network.socket(2));
    let path = bout.folder.path().join("spectator.ron.zst");
    let mut game = Sumo::start(Rules::default());
    // It names no bits, where the replay does.
    let mut recorder = Recording::new("sumo", 60).create(&path).unwrap();
    while recorder.next_tick() < Tick(200) {
        bout.network.pass_frame();
        bout.peers.iter_mut().try_for_each(Peer::frame).unwrap();
        let advanced = recorder.advance_frame(&mut session, |request, recorder| {
            game.handle(request);
            recorder.state(&game);
        });
        match advanced {
            Err(GgrsError::NotSynchronized | GgrsError::PredictionThreshold) => {
                std::thread::sleep(Duration::from_millis(1));
            }
            advanced => advanced.unwrap(),
        }
    }
    recorder.finish().unwrap();
    let spectator = Trace::open(&path).unwrap();
    assert!(spectator.body.history.is_empty());
    let [host, _] = bout.play(200).finish();
    assert_sound(&[host, spectator], 200, 0);
}

#[test]
fn a_long_match_is_sound_wherever_its_file_is_cut() {
    let bout = Bout::new(FORGETFUL, |_| Settings::new()).play(3500);
    let path = bout.folder.path().join("peer0.ron.zst");
    while Trace::open(&path).unwrap().ticks().end < Tick(3400) {
        std::thread::sleep(Duration::from_millis(50));
    }
    let bytes = std::fs::read(path).unwrap();
    let cuts = (1..=8).filter_map(|eighths| Trace::from_bytes(&bytes[..bytes.len() * eighths / 8]).ok());
    let mut cuts: Vec<_> = cuts.filter(|trace| !trace.body.checksums.is_empty()).collect();
    cuts.dedup_by_key(|trace| trace.ticks());
    assert!(cuts.len() >= 2 && cuts.iter().all(|trace| !trace.complete));
    cuts.iter().for_each(assert_history_reproduces);
}

#[test]
fn a_field_that_is_not_saved_shows_only_when_the_history_is_replayed() {
    for sparse in [false, true] {
        let traces =
            Bout::new(FORGETFUL, |_| Settings::new().with_sparse_saving_mode(sparse)).play(400).finish();
        let plain = |trace: &Trace| {
            let mut checksums = Default::default();
            playback(trace).checksums_until(Tick(400), |_| true, &mut checksums).unwrap();
            checksums
        };
        assert_eq!(plain(&traces[0]), plain(&traces[0]));
        assert_eq!(plain(&traces[0]), plain(&traces[1]));
        for trace in &traces {
            assert!(trace.body.checksums.compare(&plain(trace)).first_bad.is_some());
            assert_history_reproduces(trace);
        }
    }
}

#[test]
fn a_games_own_128_bit_checksums_from_its_saves_verify() {
    #[derive(serde::Serialize)]
    struct Summed(Sumo);
    fn wide(game: &Sumo) -> u128 {
        u128::from(netinput_recorder::bridge::checksum(game).unwrap().0) << 64 | 1
    }
    impl RustGame for Summed {
        const NAME: &str = "sumo";
        type Input = u8;
        type Setup = Rules;
        fn start(rules: Rules) -> Self {
            Self(Sumo::start(rules))
        }
        fn step(&mut self, turn: &netinput_replay::Turn<u8>) {
            self.0.step(turn);
        }
        fn saves() -> netinput_replay::Saves<Self> {
            netinput_replay::Saves::with(|game: &Self| game.0.snapshot(), |game, saved| game.0.restore(saved))
        }
        fn checksum(&self) -> Option<u128> {
            Some(wide(&self.0))
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("synctest.ron.zst");
    let mut session = Settings::new().with_check_distance(4).start_synctest_session().unwrap();
    let (mut game, mut recorder) =
        (Sumo::start(Rules::default()), Recording::new("sumo", 60).create(&path).unwrap());
    for frame in 0..200 {
        (0..2).for_each(|player| session.add_local_input(player, bot(player, frame)).unwrap());
        let handle = |request, recorder: &mut netinput_recorder::Recorder<u8>| {
            if matches!(request, GgrsRequest::SaveGameState { .. }) {
                recorder.checksum(wide(&game));
            }
            game.handle(request);
        };
        recorder.advance_frame(&mut session, handle).unwrap();
    }
    recorder.finish().unwrap();
    let trace = Trace::open(&path).unwrap();
    let verdict = desync::verify(&trace, &*source::<Summed>()).unwrap();
    assert!(verdict.is_ok() && verdict.ticks == 199, "the last tick was never saved: {verdict}");
    assert!(!desync::verify(&trace, &*source::<Sumo>()).unwrap().is_ok());
}

#[test]
fn a_tick_keeps_the_probes_of_its_own_advance_and_no_others() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("probed.ron.zst");
    let mut session = Settings::new().with_check_distance(2).start_synctest_session().unwrap();
    let mut recorder = Recording::new("sumo", 60).create(&path).unwrap();
    let mut game = Sumo::start(Rules::default());
    for frame in 0..20 {
        netinput_recorder::probe("drawing", &());
        (0..2).for_each(|player| session.add_local_input(player, bot(player, frame)).unwrap());
        let handle = |request, recorder: &mut netinput_recorder::Recorder<u8>| {
            netinput_recorder::probe("request", &recorder.next_tick().0);
            game.handle(request);
        };
        recorder.advance_frame(&mut session, handle).unwrap();
    }
    recorder.finish().unwrap();
    let kept = Trace::open(&path).unwrap().body.probes;
    let values =
        kept.iter().map(|kept| kept.probes.iter().map(|probe| probe.value.clone()).collect::<Vec<_>>());
    assert_eq!(
        values.collect::<Vec<_>>(),
        (1..=20).map(|next| [netinput_formats::Value::Int(next)]).collect::<Vec<_>>()
    );
}

#[test]
fn a_recorder_that_missed_frames_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = Settings::new().start_synctest_session().unwrap();
    let mut recorder = Recording::new("sumo", 60).create(folder.path().join("late.ron.zst")).unwrap();
    let mut game = Sumo::start(Rules::default());
    for frame in 0..2 {
        (0..2).for_each(|player| session.add_local_input(player, 0).unwrap());
        match frame {
            0 => session.advance_frame().unwrap().into_iter().for_each(|request| game.handle(request)),
            _ => recorder.advance_frame(&mut session, |request, _| game.handle(request)).unwrap(),
        }
    }
    assert!(recorder.finish().unwrap_err().to_string().contains("every request must pass through"));
}

/// Runs the example's replay program. Returns its exit code and its lines of JSON.
fn replay(folder: &Path, arguments: &[&str]) -> (Option<i32>, Vec<serde_json::Value>) {
    let mut program = Command::new(env!("CARGO_BIN_EXE_sumo-replay"));
    let output = program.current_dir(folder).args(arguments).arg("--json").output().unwrap();
    let lines = serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap);
    (output.status.code(), lines.collect())
}

fn record(flags: &[&str]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    assert!(
        Command::new(env!("CARGO_BIN_EXE_sumo"))
            .arg(folder.path())
            .args(flags)
            .output()
            .unwrap()
            .status
            .success()
    );
    folder
}

#[test]
fn the_examples_command_line_passes_both_peers() {
    let (code, verdicts) = replay(record(&[]).path(), &[".", "--headless"]);
    assert_eq!((code, verdicts.len()), (Some(0), 2), "{verdicts:?}");
}

#[test]
fn headless_exits_1_and_names_the_unsaved_field_from_one_peers_file() {
    let folder = record(&["--forget-stamina"]);
    let (code, verdicts) = replay(folder.path(), &["peer0.ron.zst", "--headless"]);
    assert_eq!((code, &verdicts[0]["cause"]), (Some(1), &"rollback".into()), "{verdicts:?}");
    assert!(verdicts[0]["fields"][0]["path"].as_str().unwrap().starts_with("stamina["));
}

#[test]
fn ggrs_reporting_a_desync_leaves_both_files_with_the_states_where_they_part() {
    let [a, b] = Bout::new(FORGETFUL, |_| Settings::new()).play(400).finish();
    let tick = a.body.checksums.compare(&b.body.checksums).first_bad.unwrap();
    let [a, b] = [a, b].map(|trace| trace.body.states.between(&(tick..tick + 1)).next().unwrap().unwrap());
    let fields = desync::differences(&a.value, &b.value);
    assert!(
        !fields.is_empty() && fields.iter().all(|field| field.path.starts_with("stamina[")),
        "{fields:?}"
    );
}
