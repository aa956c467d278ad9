//! One player's machine: a GGRS session, the game and a recorder.

use std::path::Path;
use std::time::Duration;

use ggrs::{DesyncDetection, Frame, P2PSession, PlayerType, SessionBuilder, SessionState};
use netinput_recorder::{Recorder, Recording};
use netinput_replay::RustGame;

use super::{Network, Rules, Sumo, SumoConfig};

/// One of the two players. Each one's address is its number.
pub struct Peer {
    /// Its session.
    pub session: P2PSession<SumoConfig>,
    /// Its recorder.
    pub recorder: Recorder<u8>,
    player: usize,
    game: Sumo,
}

impl Peer {
    /// Joins the other player on a network, and records to `peer0.ron.zst` or `peer1.ron.zst`.
    pub fn new(
        player: usize,
        rules: Rules,
        settings: SessionBuilder<SumoConfig>,
        network: &Network,
        folder: &Path,
    ) -> anyhow::Result<Self> {
        let session = settings
            .with_desync_detection_mode(DesyncDetection::On { interval: 30 })
            .with_disconnect_timeout(Duration::from_secs(60))
            .add_player(PlayerType::Local, player)?
            .add_player(PlayerType::Remote(1 - player), 1 - player)?
            .start_p2p_session(network.socket(player))?;
        let game = Sumo::start(rules);
        let recorder = Recording::new(Sumo::NAME, 60)
            .local_player(player)
            .input_rules(Sumo::input_rules())
            .setup(&rules)
            .start_state(&game)
            .create(folder.join(format!("peer{player}.ron.zst")))?;
        Ok(Self { session, recorder, player, game })
    }

    /// One turn of the game's loop.
    pub fn frame(&mut self) -> anyhow::Result<()> {
        let Self { session, recorder, player, game } = self;
        session.poll_remote_clients();
        for event in session.events() {
            recorder.event(&event);
        }
        if session.current_state() == SessionState::Running {
            session.add_local_input(*player, bot(*player, session.current_frame()))?;
            recorder.advance_frame(session, |request, recorder| {
                game.handle(request);
                recorder.state(game);
            })?;
        }
        Ok(())
    }
}

/// The buttons that stand in for a player: new ones at random, five times a second.
pub fn bot(player: usize, frame: Frame) -> u8 {
    fastrand::Rng::with_seed(frame as u64 / 12 * 2 + player as u64).u8(..8)
}

/// Plays as fast as the network allows, until every peer has run and confirmed this many frames.
pub fn play(peers: &mut [Peer], network: &Network, frames: Frame) -> anyhow::Result<()> {
    let done = |peer: &Peer| peer.session.current_frame().min(peer.session.confirmed_frame() + 1);
    while peers.iter().any(|peer| done(peer) < frames) {
        let before = peers.iter().map(done).min();
        network.pass_frame();
        peers.iter_mut().try_for_each(Peer::frame)?;
        if peers.iter().map(done).min() == before {
            // GGRS sends a lost packet again by the wall clock.
            std::thread::sleep(Duration::from_millis(1));
        }
    }
    Ok(())
}
