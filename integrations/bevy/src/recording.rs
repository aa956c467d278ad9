//! The recording of the match that is being played.

use std::fmt::Display;
use std::time::{SystemTime, UNIX_EPOCH};

use bevy::platform::cell::SyncCell;
use bevy::prelude::*;
use netinput_formats::Tick;
use netinput_recorder::{InputType, RecordError, Recorder, Recording};

use crate::settings::{EngineSetup, Settings};
use crate::state::{StateTypes, WorldState};

/// Reflection is slow, so a tick checks this many components on average, as far as that leaves
/// no more than `LONGEST_STRIDE` ticks between two checks.
const COMPONENTS_PER_TICK: usize = 128;
const LONGEST_STRIDE: usize = 32;

/// Trigger it to write to the trace of the match that is being recorded.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub enum Mark {
    /// Marks the last tick with a note.
    Note(String),
    /// The game disagrees with a peer about the state after this tick. This writes the black box.
    Desync(u64),
}

/// `I` is the game's input type.
#[derive(Resource)]
pub(crate) struct MatchRecording<I: 'static> {
    /// None between matches, and for a match whose recording could not start.
    recorder: SyncCell<Option<Recorder<I>>>,
    is_in_match: bool,
    has_logged_error: bool,
}

impl<I> Default for MatchRecording<I> {
    fn default() -> Self {
        Self { recorder: SyncCell::new(None), is_in_match: false, has_logged_error: false }
    }
}

/// What differs between the kinds of game as a match starts.
pub(crate) struct MatchStart {
    pub tick_rate: f64,
    pub local_player: Option<usize>,
    pub engine: EngineSetup,
}

pub(crate) fn plugin<I: InputType + 'static>(app: &mut App) {
    app.init_resource::<MatchRecording<I>>().add_observer(mark::<I>).add_systems(Last, log_error::<I>);
}

fn mark<I: InputType + 'static>(mark: On<Mark>, mut recording: ResMut<MatchRecording<I>>) {
    let Some(recorder) = recording.recorder() else { return };
    match mark.event() {
        Mark::Note(note) => recorder.mark(note),
        &Mark::Desync(tick) => recorder.desync(Tick(tick)),
    }
}

fn log_error<I: InputType + 'static>(mut recording: ResMut<MatchRecording<I>>) {
    if let Some(error) = recording.recorder().and_then(|recorder| recorder.error().cloned()) {
        recording.log(error);
    }
}

impl<I: InputType + 'static> MatchRecording<I> {
    pub fn recorder(&mut self) -> Option<&mut Recorder<I>> {
        self.recorder.get().as_mut()
    }

    pub fn is_in_match(&self) -> bool {
        self.is_in_match
    }

    /// Starts recording a match from the world as it is.
    pub fn start(world: &mut World, start: &MatchStart) {
        world.resource_mut::<Self>().finish();
        let mut recording = Self { is_in_match: true, ..default() };
        match create(world, start) {
            Ok(recorder) => *recording.recorder.get() = Some(recorder),
            Err(error) => recording.log(error),
        }
        world.insert_resource(recording);
    }

    pub fn finish(&mut self) {
        self.is_in_match = false;
        if let Some(Err(error)) = self.recorder.get().take().map(Recorder::finish) {
            self.log(error);
        }
    }

    /// Ends the recording, and starts no other until this match is over.
    #[cfg(feature = "ggrs")]
    pub fn give_up(&mut self, cause: impl Display) {
        self.finish();
        *self = Self { is_in_match: true, ..default() };
        self.log(cause);
    }

    /// Gives the recorder the state after the tick that has just run, if that is due.
    pub fn check_state(world: &mut World) {
        let Some(mut recorder) = world.resource_mut::<Self>().recorder.get().take() else { return };
        if recorder.next_tick().0.is_multiple_of(stride(world) as u64) {
            StateTypes::refresh(world);
            recorder.state(&WorldState::of(world));
            for name in world.resource::<StateTypes>().take_unreflected() {
                let note = format!("`{name}` cannot be reflected, so it is not in the recorded state");
                warn!(
                    "netinput: {note}. Derive `Reflect` for it, and call `register_type` if it is generic."
                );
                recorder.mark(&note);
            }
        }
        *world.resource_mut::<Self>().recorder.get() = Some(recorder);
    }

    fn log(&mut self, error: impl Display) {
        if !std::mem::replace(&mut self.has_logged_error, true) {
            error!("netinput: the match goes on, but its recording failed: {error}");
        }
    }
}

/// The ticks between two checks of the state. Peers that agree on the state check the same ticks.
fn stride(world: &World) -> usize {
    if world.resource::<Settings>().checks_every_tick {
        return 1;
    }
    let components = WorldState::most_components(world);
    components.div_ceil(COMPONENTS_PER_TICK).next_power_of_two().min(LONGEST_STRIDE)
}

fn create<I: InputType>(world: &World, start: &MatchStart) -> Result<Recorder<I>, RecordError> {
    let settings = world.resource::<Settings>();
    // Systems run on many threads, and a recorder hears the probes of only one.
    let mut recording = Recording::new(&settings.game, start.tick_rate)
        .build(&settings.build)
        .input_rules(settings.input_rules.clone())
        .without_probes()
        .start_state(&WorldState::of(world));
    recording = (settings.setup.record)(recording, start.engine, world);
    let seconds = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
    let mut name = format!("{}-{seconds}", settings.game.replace(|c: char| !c.is_alphanumeric(), "-"));
    if let Some(player) = start.local_player {
        recording = recording.local_player(player);
        name += &format!("-player{player}");
    }
    let mut path = settings.folder.join(format!("{name}.ron.zst"));
    let mut copy = 1;
    loop {
        match recording.clone().create(&path) {
            Err(RecordError::Exists(_)) => copy += 1,
            created => return created.inspect(|_| info!("netinput: recording to {}", path.display())),
        }
        path = settings.folder.join(format!("{name}-{copy}.ron.zst"));
    }
}
