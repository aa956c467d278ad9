//! Recording from bevy_ggrs's own schedules.

use bevy::prelude::*;
use bevy_ggrs::ggrs::{Config, GgrsEvent};
use bevy_ggrs::{
    AdvanceWorld, AdvanceWorldSystems, ConfirmedFrameCount, LoadWorld, LoadWorldSystems, PlayerInputs,
    RollbackFrameCount, RollbackFrameRate, SaveWorld, SaveWorldSystems, Session, SyncTestMismatch,
};
use netinput_formats::Tick;
use netinput_recorder::{InputType, Status};

use super::entities;
use crate::recording::{self, Mark, MatchRecording, MatchStart};
use crate::settings::EngineSetup;

type Recording<C> = MatchRecording<<C as Config>::Input>;

pub(super) fn plugin<C: Config<Input: InputType>>(app: &mut App) {
    recording::plugin::<C::Input>(app);
    app.add_systems(SaveWorld, saved::<C>.after(SaveWorldSystems::Snapshot))
        .add_systems(LoadWorld, loaded::<C>.after(LoadWorldSystems::Mapping))
        .add_systems(AdvanceWorld, advancing::<C>.before(AdvanceWorldSystems::First))
        .add_systems(AdvanceWorld, Recording::<C>::check_state.after(AdvanceWorldSystems::Last))
        .add_systems(Last, end_frame::<C>)
        .add_observer(|mismatch: On<SyncTestMismatch>, mut commands: Commands| {
            if let Some(&frame) = mismatch.mismatched_frames.iter().min() {
                commands.trigger(desync_at(frame));
            }
        });
}

/// Takes one of a peer-to-peer session's events. `DesyncDetected` marks the trace and writes the
/// black box, so that two peers' files show the field that differs.
///
/// GGRS hands each event over only once, so call it where the game reads `session.events()`.
pub fn record_event<C: Config>(commands: &mut Commands, event: &GgrsEvent<C>) {
    if let &GgrsEvent::DesyncDetected { frame, .. } = event {
        commands.trigger(desync_at(frame));
    }
}

fn desync_at(frame: i32) -> Mark {
    Mark::Desync((before(frame) - 1).0)
}

/// The tick that a frame's state comes before.
fn before(frame: i32) -> Tick {
    Tick(frame.try_into().unwrap_or(0))
}

/// Starts a recording if the session is at its first frame. A match that is not seen from there,
/// as when the game sets the frame itself, could not be replayed.
fn follow<C: Config<Input: InputType>>(world: &mut World, next_tick: Tick) {
    let mut recording = world.resource_mut::<Recording<C>>();
    let is_in_match = recording.is_in_match();
    match recording.recorder().map(|recorder| recorder.next_tick()) {
        Some(expected) if expected == next_tick => {}
        None if is_in_match => {}
        _ if next_tick == Tick(0) => start::<C>(world),
        _ => recording.give_up(format_args!("the session jumped to frame {next_tick}")),
    }
}

fn start<C: Config<Input: InputType>>(world: &mut World) {
    let (players, local_player) = match world.get_resource::<Session<C>>() {
        Some(Session::P2P(session)) => {
            (session.num_players(), session.local_player_handles().into_iter().min())
        }
        Some(Session::SyncTest(session)) => (session.num_players(), None),
        Some(Session::Spectator(session)) => (session.num_players(), None),
        None => return,
    };
    let tick_rate = world.resource::<RollbackFrameRate>().0 as f64;
    let engine = EngineSetup { players: Some(players), ..default() };
    entities::begin_match(world);
    Recording::<C>::start(world, &MatchStart { tick_rate, local_player, engine });
}

fn saved<C: Config<Input: InputType>>(world: &mut World) {
    follow::<C>(world, before(world.resource::<RollbackFrameCount>().0));
    if let Some(recorder) = world.resource_mut::<Recording<C>>().recorder() {
        recorder.saved();
    }
}

fn loaded<C: Config<Input: InputType>>(frame: Res<RollbackFrameCount>, mut recording: ResMut<Recording<C>>) {
    if let Some(recorder) = recording.recorder() {
        recorder.loaded(before(frame.0));
    }
}

fn advancing<C: Config<Input: InputType>>(world: &mut World) {
    follow::<C>(world, before(world.resource::<RollbackFrameCount>().0 - 1));
    world.resource_scope(|world, mut recording: Mut<Recording<C>>| {
        if let Some(recorder) = recording.recorder()
            && let Some(inputs) = world.get_resource::<PlayerInputs<C>>()
        {
            recorder.advanced(inputs.iter().map(|(input, status)| (input, Status::from(*status))));
        }
    });
}

fn end_frame<C: Config<Input: InputType>>(
    session: Option<Res<Session<C>>>,
    confirmed: Res<ConfirmedFrameCount>,
    exits: MessageReader<AppExit>,
    mut recording: ResMut<Recording<C>>,
) {
    if let Some(recorder) = recording.recorder() {
        // The session's own `confirmed_frame` can run ahead of the rollback that corrects a guess.
        let last_confirmed = match session.as_deref() {
            Some(Session::SyncTest(_) | Session::Spectator(_)) => recorder.next_tick().previous(),
            Some(Session::P2P(_)) | None => confirmed.0.try_into().ok().map(Tick),
        };
        last_confirmed.into_iter().for_each(|tick| recorder.confirmed(tick));
    }
    if session.is_none() || !exits.is_empty() {
        recording.finish();
    }
}
