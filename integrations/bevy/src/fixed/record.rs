//! Recording around `FixedUpdate`.

use bevy::app::FixedMainScheduleOrder;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use netinput_recorder::{InputType, Status};

use super::entities;
use crate::recording::{self, MatchRecording, MatchStart};
use crate::settings::EngineSetup;

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct BeforeTick;

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct AfterTick;

pub(super) fn plugin<I: Resource + InputType>(app: &mut App) {
    recording::plugin::<I>(app);
    app.add_systems(BeforeTick, before_tick::<I>).add_systems(AfterTick, after_tick::<I>);
    app.add_systems(Last, finish_if_over::<I>);
    let mut order = app.world_mut().resource_mut::<FixedMainScheduleOrder>();
    order.insert_before(FixedUpdate, BeforeTick);
    order.insert_after(FixedPostUpdate, AfterTick);
}

fn before_tick<I: Resource + InputType>(world: &mut World) {
    if !world.contains_resource::<I>() {
        return world.resource_mut::<MatchRecording<I>>().finish();
    }
    if !world.resource::<MatchRecording<I>>().is_in_match() {
        let time = world.resource::<Time<Fixed>>();
        let step = time.timestep();
        let engine =
            EngineSetup { fixed_time: Some([step, time.elapsed().saturating_sub(step)]), ..default() };
        entities::begin_match(world);
        // A step is whole nanoseconds, so its rate is a little off the one that the game asked for.
        let tick_rate = (1000.0 / step.as_secs_f64()).round() / 1000.0;
        MatchRecording::<I>::start(world, &MatchStart { tick_rate, local_player: None, engine });
    }
    world.resource_scope(|world, mut recording: Mut<MatchRecording<I>>| {
        if let Some(recorder) = recording.recorder() {
            recorder.advanced([(world.resource::<I>(), Status::Confirmed)]);
        }
    });
}

fn after_tick<I: Resource + InputType>(world: &mut World) {
    MatchRecording::<I>::check_state(world);
    if let Some(recorder) = world.resource_mut::<MatchRecording<I>>().recorder() {
        recorder.confirmed(recorder.next_tick() - 1);
    }
}

fn finish_if_over<I: Resource + InputType>(
    input: Option<Res<I>>,
    exits: MessageReader<AppExit>,
    mut recording: ResMut<MatchRecording<I>>,
) {
    if input.is_none() || !exits.is_empty() {
        recording.finish();
    }
}
