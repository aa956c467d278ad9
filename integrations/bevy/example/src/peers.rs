//! Bots that play Comets in one process, over a link that delays and loses packets.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_ggrs::ggrs::{DesyncDetection, Message, NonBlockingSocket};
use bevy_ggrs::prelude::*;
use bevy_ggrs::{LocalInputs, LocalPlayers, RollbackFrameCount};

use crate::game::{self, Arena, Config, Controls};

const LATENCY: Duration = Duration::from_millis(50);
/// One packet in this many is lost.
const LOSS: u32 = 10;
/// GGRS repeats a lost greeting by the real clock, so the link loses none at first.
const SOUND_AT_FIRST: Duration = Duration::from_secs(1);
/// bevy_ggrs panics on a rollback as deep as the window, so this is more than the link ever needs.
const PREDICTION_WINDOW: usize = 24;
const SPECTATOR: usize = 2;

struct Link {
    now: Duration,
    luck: fastrand::Rng,
    /// When each packet arrives, its sender and its receiver.
    packets: Vec<(Duration, usize, usize, Message)>,
}

struct Socket {
    link: Arc<Mutex<Link>>,
    address: usize,
}

impl NonBlockingSocket<usize> for Socket {
    fn send_to(&mut self, message: &Message, &to: &usize) {
        let mut link = self.link.lock().unwrap_or_else(PoisonError::into_inner);
        if link.now < SOUND_AT_FIRST || link.luck.u32(..LOSS) > 0 {
            let arrival = link.now + LATENCY + Duration::from_millis(link.luck.u64(..20));
            link.packets.push((arrival, self.address, to, message.clone()));
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        let Link { now, packets, .. } = &mut *self.link.lock().unwrap_or_else(PoisonError::into_inner);
        let arrived =
            packets.extract_if(.., |&mut (arrival, _, to, _)| to == self.address && arrival <= *now);
        arrived.map(|(_, from, _, message)| (from, message)).collect()
    }
}

/// Plays this many ticks between two peers and a spectator, who all draw this many frames a second.
///
/// # Errors
///
/// If GGRS refuses a session.
pub fn play(frame_rate: u32, ticks: i32) -> anyhow::Result<()> {
    let link = Arc::new(Mutex::new(Link {
        now: Duration::ZERO,
        luck: fastrand::Rng::with_seed(7),
        packets: Vec::new(),
    }));
    let socket = |address| Socket { link: Arc::clone(&link), address };
    let frame = Duration::from_secs(1) / frame_rate;
    let mut machines = Vec::new();
    for player in 0..2 {
        let mut builder = SessionBuilder::<Config>::new()
            .with_desync_detection_mode(DesyncDetection::On { interval: 10 })
            .with_max_prediction_window(PREDICTION_WINDOW)
            .with_disconnect_timeout(Duration::from_secs(600))
            .add_player(PlayerType::Local, player)?
            .add_player(PlayerType::Remote(1 - player), 1 - player)?;
        if player == 0 {
            builder = builder.add_player(PlayerType::Spectator(SPECTATOR), SPECTATOR)?;
        }
        machines.push(machine(Session::P2P(builder.start_p2p_session(socket(player))?), frame, player == 1));
    }
    let watching = SessionBuilder::<Config>::new().with_disconnect_timeout(Duration::from_secs(600));
    machines.push(machine(
        Session::Spectator(watching.start_spectator_session(0, socket(SPECTATOR))),
        frame,
        false,
    ));
    while machines[..2].iter().any(|app| app.world().resource::<RollbackFrameCount>().0 < ticks) {
        link.lock().unwrap_or_else(PoisonError::into_inner).now += frame;
        machines.iter_mut().for_each(App::update);
    }
    Ok(())
}

/// Plays GGRS's own sync test for this many frames.
///
/// # Errors
///
/// If GGRS refuses the session.
pub fn sync_test(frames: i32) -> anyhow::Result<()> {
    let session = SessionBuilder::<Config>::new().with_check_distance(3).start_synctest_session()?;
    let mut app = machine(Session::SyncTest(session), Duration::from_secs(1) / 60, false);
    (0..frames).for_each(|_| app.update());
    Ok(())
}

fn machine(session: Session<Config>, frame: Duration, is_other_build: bool) -> App {
    let mut app = App::new();
    game::plugin_for(&mut app, is_other_build);
    app.add_plugins(MinimalPlugins)
        .insert_resource(TimeUpdateStrategy::ManualDuration(frame))
        .insert_resource(Arena { reach: 200.0 })
        .insert_resource(session)
        .add_systems(ReadInputs, press_keys)
        .add_systems(Update, read_events);
    app
}

/// A bot, which changes its mind on every seventh tick.
fn press_keys(mut commands: Commands, players: Res<LocalPlayers>, frame: Res<RollbackFrameCount>) {
    let controls = |player: usize| {
        let mut mind = fastrand::Rng::with_seed(frame.0 as u64 / 7 * 2 + player as u64);
        Controls { steer: [mind.i8(-1..=1), mind.i8(-1..=1)], throw: mind.bool() }
    };
    commands.insert_resource(LocalInputs::<Config>(
        players.0.iter().map(|&player| (player, controls(player))).collect(),
    ));
}

fn read_events(mut commands: Commands, mut session: ResMut<Session<Config>>) {
    if let Session::P2P(session) = &mut *session {
        session.events().for_each(|event| netinput_bevy::record_event(&mut commands, &event));
    }
}
