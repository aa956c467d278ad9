//! Running `FixedUpdate` a tick at a time.

use std::marker::PhantomData;

use bevy::prelude::*;
use netinput_formats::PlayerId;
use netinput_formats::input::Frame;
use netinput_formats::trace::Header;
use netinput_recorder::InputType;
use netinput_recorder::bridge::InputLayout;
use netinput_runner::game::GameError;

use super::entities;
use crate::replay::{TickLoop, failed, input_of};
use crate::settings::EngineSetup;

pub(super) struct FixedLoop<I> {
    layout: InputLayout,
    input: PhantomData<fn() -> I>,
}

impl<I: Resource + InputType> TickLoop for FixedLoop<I> {
    type Input = I;

    fn new(world: &mut World, header: &Header, setup: EngineSetup) -> Result<Self, GameError> {
        let mut time = Time::<Fixed>::from_hz(header.tick_rate.per_second());
        if let Some([step, elapsed]) = setup.fixed_time {
            time.set_timestep(step);
            time.advance_by(elapsed);
        }
        world.insert_resource(time);
        world.insert_resource(I::default());
        Ok(Self { layout: InputLayout::of::<I>().map_err(failed)?, input: PhantomData })
    }
}

impl<I: Resource + InputType> crate::replay::Stepper for FixedLoop<I> {
    fn begin_match(&mut self, world: &mut World) {
        entities::begin_match(world);
    }

    fn step(&mut self, world: &mut World, frame: &Frame<'_>) -> Result<(), GameError> {
        world.insert_resource(input_of::<I>(&self.layout, frame, PlayerId::FIRST)?);
        let mut time = world.resource_mut::<Time<Fixed>>();
        let step = time.timestep();
        time.advance_by(step);
        *world.resource_mut::<Time>() = world.resource::<Time<Fixed>>().as_generic();
        for label in entities::tick_schedules() {
            world.run_schedule(label);
        }
        Ok(())
    }
}
