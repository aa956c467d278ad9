//! The match that is being played.

mod history;
mod recording;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use std::time::{Duration, Instant};

pub use history::Played;
use netinput_capture::PlayClock;
use netinput_formats::game::{Shape, StatePart};
use netinput_formats::{PlayerId, PlayerSet, TickRate, Value, limits};
use netinput_runner::game::{GameError, SharedGame};
use netinput_runner::live::{Driver, Options, Session};
use netinput_runner::pipeline::Stages;

use super::file_watch::FileWatch;
use super::recordings::Claim;
use super::{Devices, Job, Revision, viewer};

/// A game that cannot keep up falls behind, and the window still answers.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(100);

/// The live match, and what panels show of it.
pub struct Live {
    pub(super) game: Option<SharedGame>,
    pub(super) origin: GameOrigin,
    session: Option<Session>,
    recording: Recording,
    clock: PlayClock,
    id: Revision,
    /// The rate that the user chose, which comes before the game's own.
    pub(super) chosen_rate: Option<TickRate>,
    bots: PlayerSet,
    is_controls_only: bool,
    paused: bool,
    failure: Option<String>,
    pub(super) changed_settings: Vec<(String, Value)>,
    history: VecDeque<Played>,
    picture: Vec<Shape>,
    stages: Vec<(PlayerId, Stages)>,
    settings: Value,
}

/// Where the live game comes from.
#[derive(Default)]
pub(super) struct GameOrigin {
    pub path: PathBuf,
    pub watcher: Option<FileWatch>,
    pub compiling: Option<Job<SharedGame>>,
    /// Whether the game that is running came from this path.
    pub loaded: bool,
    /// Whether the game is given the keys once it runs, because the user has just opened it.
    pub takes_keys: bool,
    pub error: Option<String>,
}

/// The file that the match is being written to, and what became of earlier ones.
#[derive(Default)]
struct Recording {
    current: Option<(PathBuf, Option<Claim>)>,
    last: Option<PathBuf>,
    lost: bool,
}

fn stopped_clock() -> PlayClock {
    let now = Instant::now();
    let mut clock = PlayClock::starting(now);
    clock.set_paused(true, now);
    clock
}

impl Default for Live {
    fn default() -> Self {
        Self {
            game: None,
            origin: GameOrigin::default(),
            session: None,
            recording: Recording::default(),
            clock: stopped_clock(),
            id: Revision::next(),
            chosen_rate: None,
            bots: PlayerSet::EMPTY,
            is_controls_only: false,
            paused: false,
            failure: None,
            changed_settings: Vec::new(),
            history: VecDeque::new(),
            picture: Vec::new(),
            stages: Vec::new(),
            settings: Value::Null,
        }
    }
}

impl Live {
    /// The players that live play has room for.
    pub const SEATS: PlayerSet = PlayerSet::first(limits::DECLARED_PLAYERS);

    /// The last version of the game that compiled.
    pub fn game(&self) -> Option<&SharedGame> {
        self.game.as_ref()
    }

    /// The file or folder that the game is loaded from, or the name of a bundled game.
    pub fn game_path(&self) -> &Path {
        &self.origin.path
    }

    /// Whether saving the game reloads it.
    pub fn is_watching(&self) -> bool {
        self.origin.watcher.is_some()
    }

    /// Why the game as last saved cannot run. The last good version, if any, is still running.
    pub fn load_error(&self) -> Option<&str> {
        self.origin.error.as_deref()
    }

    /// The session: its header, its players and its tick.
    pub fn session(&self) -> Option<&Session> {
        self.session.as_ref()
    }

    /// The session, to give it an input, a command or a marker.
    pub fn session_mut(&mut self) -> Option<&mut Session> {
        self.session.as_mut()
    }

    /// Changes whenever the match starts again.
    pub fn id(&self) -> Revision {
        self.id
    }

    /// Ticks a second.
    pub fn rate(&self) -> TickRate {
        self.chosen_rate.or_else(|| self.game.as_ref()?.tick_rate()).unwrap_or_default()
    }

    /// The players that the game has room for.
    pub fn seats(&self) -> PlayerSet {
        let most = self.game.as_ref().and_then(|game| game.max_players());
        most.map_or(Self::SEATS, |most| PlayerSet::first(most.min(Self::SEATS.len())))
    }

    /// Who is in the match.
    pub fn players(&self) -> PlayerSet {
        self.session.as_ref().map_or(PlayerSet::EMPTY, Session::players)
    }

    /// The players that are bots.
    pub fn bots(&self) -> PlayerSet {
        self.bots
    }

    /// The last ticks, oldest first.
    pub fn history(&self) -> &VecDeque<Played> {
        &self.history
    }

    /// What the game drew of the last tick, for a picture of [`Devices::picture_size`].
    pub fn picture(&self) -> &[Shape] {
        &self.picture
    }

    /// Each player's last input at every stage of the pipeline.
    pub fn stages(&self) -> &[(PlayerId, Stages)] {
        &self.stages
    }

    /// The game's local singletons.
    pub fn settings(&self) -> &Value {
        &self.settings
    }

    /// Why the match has stopped, if the game failed.
    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    /// Whether the game only declares controls, and has no match to show or for a bot to play.
    pub fn is_controls_only(&self) -> bool {
        self.is_controls_only
    }

    /// Whether the user has paused it.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Whether ticks are running.
    pub fn is_running(&self) -> bool {
        !self.clock.is_paused()
    }

    /// Pauses or plays on. Pausing releases whatever is held.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    /// Adds a bot as the first player that is free, if one is.
    pub fn add_bot(&mut self) {
        let taken = self.players();
        let free = self
            .seats()
            .iter()
            .skip(1)
            .find(|&player| !taken.contains(player) && !self.bots.contains(player));
        free.into_iter().for_each(|player| self.bots.set(player, true));
    }

    /// Has every bot leave.
    pub(super) fn remove_bots(&mut self) {
        self.bots = PlayerSet::EMPTY;
    }

    /// Has the last bot leave.
    pub fn remove_bot(&mut self) {
        self.bots.iter().last().into_iter().for_each(|player| self.bots.set(player, false));
    }

    /// Changes a field of a local singleton. It outlasts restarts and reloads, and a trace records it.
    pub fn set_setting(&mut self, path: String, value: Value) -> Result<(), GameError> {
        let Some(session) = &mut self.session else { return Ok(()) };
        session.set_setting(&path, value.clone())?;
        self.changed_settings.retain(|changed| changed.0 != path);
        self.changed_settings.push((path, value));
        Ok(())
    }

    /// Whether a field of a local singleton was changed here.
    pub fn is_setting_changed(&self, path: &str) -> bool {
        self.changed_settings.iter().any(|changed| changed.0 == path)
    }

    pub(super) fn restart(&mut self) {
        self.clock = stopped_clock();
        self.id = Revision::next();
        self.history.clear();
        self.stages.clear();
        self.bots = self.bots & self.seats();
        let started = self.game.as_ref().map(|game| Session::new(&**game, Options::hosted(self.rate())));
        self.failure = started.as_ref().and_then(|started| started.as_ref().err()).map(ToString::to_string);
        self.session = started.and_then(Result::ok);
        self.is_controls_only = self.session.as_mut().is_some_and(has_no_match);
        if let Some(session) = &mut self.session {
            // A reloaded game may have lost a setting, or changed its type.
            self.changed_settings.retain(|(path, value)| session.set_setting(path, value.clone()).is_ok());
        }
    }

    pub(super) fn update(&mut self, devices: &mut Devices, shown: bool) {
        if self.failure.is_none()
            && let Err(failure) = self.play(devices, shown)
        {
            self.failure = Some(failure.to_string());
        }
        if self.failure.is_some() {
            self.clock.set_paused(true, Instant::now());
        }
    }

    fn play(&mut self, devices: &mut Devices, shown: bool) -> Result<(), GameError> {
        let wanted = !self.paused && (shown || self.recording().is_some());
        let Some(session) = &mut self.session else { return Ok(()) };
        devices.serve_game(&session.header().controls);
        let now = Instant::now();
        if wanted && self.clock.is_paused() {
            self.clock.set_paused(false, now);
            devices.restate(now);
        }
        if !self.clock.is_paused() {
            seat_players(session, &mut self.bots, devices);
            for (player, event) in devices.events() {
                session.push_event(*player, event.timed(self.clock.time_of(event.at)));
            }
            let read = self.clock.time_of(devices.read_until());
            while session.is_due(read) && now.elapsed() < LONGEST_CATCH_UP {
                session.step()?;
                history::keep_last_tick(&mut self.history, session);
            }
            if !wanted {
                let time = self.clock.time_of(now);
                Live::SEATS.iter().for_each(|player| session.release_all(player, time));
                self.clock.set_paused(true, now);
                session.flush()?;
            }
        }
        if shown {
            let stages = |player: PlayerId| Ok((player, session.stages(player.into())?));
            let players = self.history.back().map_or(PlayerSet::EMPTY, |played| played.players);
            self.stages = players.iter().map(stages).collect::<Result<_, GameError>>()?;
            self.settings = session.game().settings();
            let viewer =
                viewer(Some(PlayerId::FIRST), session.devices(PlayerId::FIRST), devices.picture_size());
            self.picture.clear();
            session.game().draw(&viewer, &mut self.picture)?;
        }
        Ok(())
    }
}

/// Whether a session's game is a declared one that has no state and draws nothing.
fn has_no_match(session: &mut Session) -> bool {
    let viewer = viewer(Some(PlayerId::FIRST), Default::default(), egui::Vec2::splat(100.0));
    let game = session.game();
    let mut picture = Vec::new();
    // Every game has the component `Owner` and the scene `Main`, whether or not it uses them.
    let is_built_in = |part: &StatePart| matches!(part.path.as_str(), "Owner" | "Owner.player" | "Main");
    game.declared().is_some_and(|declared| declared.outline().iter().all(is_built_in))
        && game.draw(&viewer, &mut picture).is_ok()
        && picture.is_empty()
}

/// Player 0 and everyone with a device is in the match, and so is each bot. A device displaces a bot.
fn seat_players(session: &mut Session, bots: &mut PlayerSet, devices: &mut Devices) {
    let people = devices.pairing.players();
    let present = session.players();
    for player in Live::SEATS.iter() {
        let driver = if player == PlayerId::FIRST || people.contains(player) {
            bots.set(player, false);
            Some(Driver::Devices)
        } else {
            bots.contains(player).then_some(Driver::Bot(player.index() as u64))
        };
        match driver {
            Some(driver) if !present.contains(player) || session.driver(player) != driver => {
                session.add_player(player, driver);
            }
            Some(_) => {}
            None => session.set_present(player, false),
        }
    }
    devices.pairing.reserve(*bots);
}
