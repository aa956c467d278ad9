//! What differs between replaying a game on bevy_ggrs and one on `FixedUpdate`.

use std::collections::BTreeSet;

use bevy::ecs::component::ComponentId;
use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;
use netinput_formats::PlayerId;
use netinput_formats::input::{Frame, Schema};
use netinput_formats::text::printable;
use netinput_formats::trace::Header;
use netinput_recorder::bridge::{InputError, InputLayout};
use netinput_recorder::{InputRules, InputType};
use netinput_runner::game::{GameError, SaveId};

use crate::settings::EngineSetup;

/// Runs the ticks of one match.
pub(crate) trait Stepper: Send {
    /// Makes the world as it is the start of the match.
    fn begin_match(&mut self, world: &mut World);

    /// The schedules that run the tick, and hold none of the game's systems.
    fn own_schedules(&self) -> Vec<InternedScheduleLabel> {
        Vec::new()
    }

    fn step(&mut self, world: &mut World, frame: &Frame<'_>) -> Result<(), GameError>;

    fn rollbacks(&mut self) -> Option<&mut dyn Rollbacks> {
        None
    }
}

/// The game's own way of going back.
pub(crate) trait Rollbacks {
    fn save(&mut self, world: &mut World, id: SaveId);

    fn load(&mut self, world: &mut World, id: SaveId) -> Result<(), GameError>;

    /// The full names of the types that a load restores.
    fn rolled_back_types(&self, world: &World) -> BTreeSet<String>;

    /// The component that every entity of the match has.
    fn entity_marker(&self, world: &World) -> Option<ComponentId>;
}

/// A [`Stepper`] with its input type, and the way to make it.
pub(crate) trait TickLoop: Stepper + Sized + 'static {
    type Input: InputType;

    /// Readies a world whose `Startup` has yet to run.
    fn new(world: &mut World, header: &Header, setup: EngineSetup) -> Result<Self, GameError>;
}

type NewStepper = fn(&mut World, &Header, EngineSetup) -> Result<Box<dyn Stepper>, GameError>;

/// The game's [`TickLoop`], with its type forgotten.
#[derive(Resource, Clone, Copy)]
pub(crate) struct TickLoopKind {
    pub schema: fn(&InputRules) -> Result<Schema, InputError>,
    pub new: NewStepper,
}

impl TickLoopKind {
    pub fn of<T: TickLoop>() -> Self {
        Self {
            schema: InputRules::schema::<T::Input>,
            new: |world, header, setup| Ok(Box::new(T::new(world, header, setup)?)),
        }
    }
}

pub(crate) fn failed(cause: impl ToString) -> GameError {
    GameError::Failed(printable(&cause.to_string()).into_owned())
}

/// A player's input in the game's own type.
pub(crate) fn input_of<I: InputType>(
    layout: &InputLayout,
    frame: &Frame<'_>,
    player: PlayerId,
) -> Result<I, GameError> {
    layout.read(&frame.inputs[player]).map_err(|error| {
        failed(format!(
            "the input of player {player} on tick {} does not fit the game's type: {error}",
            frame.tick
        ))
    })
}
