//! What bevy_ggrs makes only for a session that is running: a replay borrows it from a throwaway one.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_ggrs::ggrs::{Config, SessionBuilder};
use bevy_ggrs::{
    GgrsPlugin, GgrsSchedule, LocalInputs, MaxPredictionWindow, PlayerInputs, ReadInputs, Session,
};
use netinput_runner::game::GameError;

use crate::replay::failed;

/// How many saved states a replay keeps. GGRS itself cannot roll back further.
pub(super) const KEPT_SAVES: usize = 128;

/// A session that never runs, for the game's systems to count its players.
pub(super) fn session<C: Config>(players: usize) -> Result<Session<C>, GameError> {
    let builder = SessionBuilder::<C>::new().with_num_players(players).map_err(failed)?;
    let builder = builder.with_max_prediction_window(KEPT_SAVES).with_check_distance(0);
    Ok(Session::SyncTest(builder.start_synctest_session().map_err(failed)?))
}

/// Two resources that have no public constructor.
#[derive(Resource)]
pub(super) struct FrameResources<C: Config> {
    pub inputs: PlayerInputs<C>,
    pub window: MaxPredictionWindow,
}

impl<C: Config> FrameResources<C> {
    /// Runs one frame of an empty game, and takes them from it.
    pub fn new() -> Result<Self, GameError> {
        let give_input = |mut commands: Commands| {
            commands.insert_resource(LocalInputs::<C>([(0, C::Input::default())].into_iter().collect()));
        };
        let take = |world: &mut World| {
            if let Some(inputs) = world.remove_resource() {
                world.insert_resource(Self { inputs, window: *world.resource() });
            }
        };
        let mut app = App::new();
        app.add_plugins((TimePlugin, GgrsPlugin::<C>::default()))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(20)))
            .insert_resource(session::<C>(1)?)
            .add_systems(ReadInputs, give_input)
            .add_systems(GgrsSchedule, take);
        // No time passes in the first frame.
        app.update();
        app.update();
        app.world_mut().remove_resource().ok_or_else(|| failed("bevy_ggrs ran no frame"))
    }
}
