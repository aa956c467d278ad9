//! What an exploration starts from, and how long it goes on.

use std::num::NonZeroUsize;
use std::time::Duration;

use netinput_formats::input::Presence;
use netinput_formats::trace::{Header, Trace};
use netinput_formats::{PlayerSet, Tick, Value};
use netinput_runner::Playback;
use netinput_runner::game::{GameError, GameSource, SharedGame};

/// How many players a new match has, unless the settings say.
const USUAL_PLAYERS: usize = 2;

/// How to explore.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The same seed invents the same play, with any number of jobs.
    pub seed: u64,
    /// How long to search. Shrinking what is found comes on top.
    pub time: Duration,
    /// How long to shrink for at most. None is half of the time that was left, and at least 30 seconds.
    pub shrinking_time: Option<Duration>,
    /// Stops the search after this many stretches of play, if its time is not up first.
    pub stretches: Option<u64>,
    /// How many copies of the game play at once.
    pub jobs: NonZeroUsize,
    /// How many players a new match has. Players up to this many may join a trace's match too.
    pub players: Option<usize>,
    /// Whether players leave, other than where a trace has them do so.
    pub leaves: bool,
    /// Whether to record the traces that reached new ground.
    pub suite: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 0,
            time: Duration::from_secs(60),
            shrinking_time: None,
            stretches: None,
            jobs: crate::parallel::cores(),
            players: None,
            leaves: true,
            suite: false,
        }
    }
}

/// A trace to go on from, at any of its ticks. Its checksums play no part.
pub struct Start {
    /// The trace.
    pub trace: Trace,
    /// The game that plays it.
    pub game: SharedGame,
    /// A second build, which must agree with that game.
    pub second: Option<SharedGame>,
}

/// A trace to start from where there is none: the players join, and do nothing for a tick.
///
/// # Errors
///
/// If the game cannot play even that, as when it needs another set-up or number of players.
pub fn new_match(game: &dyn GameSource, setup: Value, settings: &Settings) -> Result<Trace, GameError> {
    let opened = game.open_isolated()?;
    let mut header =
        Header::for_game(game.identity(), opened.interface(), game.tick_rate().unwrap_or_default());
    header.start.setup = setup;
    let mut trace = Trace::new(header);
    let players = settings.players.unwrap_or(USUAL_PLAYERS).min(game.max_players().unwrap_or(usize::MAX));
    let joins =
        PlayerSet::first(players).iter().map(|player| Presence { tick: Tick(0), player, joined: true });
    trace.body.presence.extend(joins);
    trace.body.ticks.end = Tick(2);
    let mut playback = Playback::new(opened, &trace)?;
    playback.run_until(trace.ticks().end)?;
    playback.running().checksum()?;
    Ok(trace)
}
