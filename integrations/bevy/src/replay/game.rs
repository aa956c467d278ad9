//! An `App` behind netinput's [`Game`] boundary.

use std::sync::Arc;
use std::time::Duration;

use bevy::ecs::message::message_update_system;
use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use netinput_formats::game::{Interface, Shape, Suspect, Viewer};
use netinput_formats::input::Frame;
use netinput_formats::state::StateRules;
use netinput_formats::trace::{GameIdentity, Header};
use netinput_formats::{Checksum, Value};
use netinput_recorder::bridge::{StateHasher, state_value};
use netinput_runner::game::rust::guarded;
use netinput_runner::game::{Game, GameError, GameSource, Playable, ProbeRequest, Probed, SaveId};

use super::picture::Picture;
use super::tick_loop::{Rollbacks, Stepper, TickLoopKind, failed};
use super::variation::Variation;
use super::{by_system, suspects, writes};
use crate::settings::{Replaying, Settings};
use crate::state::{StateTypes, WorldState};

/// Frames before the first tick: one for `Startup`, and two for the changes of state that it asks for.
const FIRST_FRAMES: usize = 3;

type AddMatch = Arc<dyn Fn(&mut App) + Send + Sync>;

#[derive(Clone)]
pub(super) struct BevySource {
    add_match: AddMatch,
    identity: GameIdentity,
    interface: Interface,
}

impl BevySource {
    pub fn new(add_match: AddMatch) -> Result<Self, GameError> {
        let app = new_app(&add_match)?;
        let settings = app.world().resource::<Settings>();
        let input = (app.world().resource::<TickLoopKind>().schema)(&settings.input_rules).map_err(failed)?;
        let identity = GameIdentity {
            name: settings.game.clone(),
            build: settings.build.clone(),
            state_rules: StateRules::CURRENT,
            ..default()
        };
        Ok(Self { add_match, identity, interface: Interface { input, ..default() } })
    }
}

impl GameSource for BevySource {
    fn identity(&self) -> &GameIdentity {
        &self.identity
    }

    fn open(&self) -> Result<Box<dyn Game>, GameError> {
        Ok(Box::new(BevyGame { source: self.clone(), running: None, hasher: default(), probes: default() }))
    }
}

fn new_app(add_match: &AddMatch) -> Result<App, GameError> {
    let mut app = App::new();
    app.insert_resource(Replaying);
    guarded("as its plugins were added", || add_match(&mut app))?;
    if !app.world().contains_resource::<TickLoopKind>() {
        return Err(failed("the function that `netinput_bevy::main` is given must add `NetinputPlugin`"));
    }
    if !app.is_plugin_added::<TaskPoolPlugin>() {
        app.add_plugins(TaskPoolPlugin::default());
    }
    if !app.is_plugin_added::<TimePlugin>() {
        app.add_plugins(TimePlugin);
    }
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    Ok(app)
}

struct BevyGame {
    source: BevySource,
    running: Option<RunningMatch>,
    hasher: StateHasher,
    probes: ProbeRequest,
}

/// An `App` cannot move between threads, and its world, which holds the schedules, can.
struct RunningMatch {
    world: World,
    stepper: Box<dyn Stepper>,
    picture: Picture,
}

impl RunningMatch {
    fn new(add_match: &AddMatch, header: &Header) -> Result<Self, GameError> {
        let mut app = new_app(add_match)?;
        let world = app.world_mut();
        let setup = (world.resource::<Settings>().setup.restore)(&header.start.setup, world)
            .map_err(|error| failed(format!("the set-up does not fit the game's type: {error}")))?;
        let mut stepper = (world.resource::<TickLoopKind>().new)(world, header, setup)?;
        app.finish();
        app.cleanup();
        (0..FIRST_FRAMES).for_each(|_| app.update());
        let mut world = std::mem::take(app.world_mut());
        by_system::instrument(&mut world, &stepper.own_schedules());
        stepper.begin_match(&mut world);
        suspects::begin_match(&mut world);
        Ok(Self { world, stepper, picture: Picture::default() })
    }

    fn step(&mut self, frame: &Frame<'_>) -> Result<(), GameError> {
        Variation::before_tick(&mut self.world);
        writes::begin_tick(&mut self.world);
        self.stepper.step(&mut self.world, frame)?;
        // What a frame would do between two ticks.
        self.world.run_system_cached(message_update_system).map_err(failed)?;
        self.world.clear_trackers();
        Ok(())
    }

    fn rollbacks(&mut self) -> Result<(&mut dyn Rollbacks, &mut World), GameError> {
        let rollbacks =
            self.stepper.rollbacks().ok_or(GameError::Unsupported("save and load: it has no GGRS"))?;
        Ok((rollbacks, &mut self.world))
    }

    fn state(&mut self) -> WorldState<'_> {
        StateTypes::refresh(&mut self.world);
        WorldState::of(&self.world)
    }
}

fn started(running: &mut Option<RunningMatch>) -> Result<&mut RunningMatch, GameError> {
    running.as_mut().ok_or(GameError::Unsupported("run before it is started"))
}

impl Game for BevyGame {
    fn interface(&self) -> &Interface {
        &self.source.interface
    }

    fn start(&mut self, header: &Header) -> Result<(), GameError> {
        self.running = None;
        if header.start.resume.is_some() {
            return Err(GameError::Unsupported("carry on from a stored state"));
        }
        self.running = Some(guarded("as it started", || RunningMatch::new(&self.source.add_match, header))??);
        Ok(())
    }

    fn step(&mut self, frame: &Frame<'_>) -> Result<(), GameError> {
        let running = started(&mut self.running)?;
        let when = std::fmt::from_fn(|f| write!(f, "on tick {}", frame.tick));
        self.probes.during_step(|| guarded(when, || running.step(frame)))?
    }

    fn save(&mut self, id: SaveId) -> Result<(), GameError> {
        let (rollbacks, world) = started(&mut self.running)?.rollbacks()?;
        guarded("as it saved", || rollbacks.save(world, id))
    }

    fn load(&mut self, id: SaveId) -> Result<(), GameError> {
        let (rollbacks, world) = started(&mut self.running)?.rollbacks()?;
        guarded("as it loaded", || rollbacks.load(world, id))?
    }

    fn checksum(&mut self, out: &mut Vec<Checksum>) -> Result<(), GameError> {
        out.push(self.hasher.checksum(&started(&mut self.running)?.state()).map_err(failed)?);
        Ok(())
    }

    fn hashes_whole_state(&mut self) -> Result<bool, GameError> {
        Ok(true)
    }

    fn state(&mut self) -> Result<Value, GameError> {
        state_value(&started(&mut self.running)?.state(), StateRules::CURRENT).map_err(failed)
    }

    fn export(&mut self) -> Result<Value, GameError> {
        Err(GameError::Unsupported("carry on from a stored state"))
    }

    fn probed(&mut self) -> Option<&mut dyn Probed> {
        Some(&mut self.probes)
    }

    fn suspects(&mut self) -> Result<Vec<Suspect>, GameError> {
        let RunningMatch { world, stepper, .. } = started(&mut self.running)?;
        Ok(suspects::list(world, stepper.rollbacks().as_deref()))
    }

    fn vary(&mut self, variation: &str) -> Result<(), GameError> {
        let world = &mut started(&mut self.running)?.world;
        let variation = Variation::parse(variation);
        if variation.reorders_systems() || world.resource::<Variation>().reorders_systems() {
            by_system::rebuild(world);
        }
        world.insert_resource(variation);
        Ok(())
    }
}

impl Playable for BevyGame {
    fn draw(&mut self, _: &Viewer, shapes: &mut Vec<Shape>) -> Result<(), GameError> {
        let RunningMatch { world, picture, .. } = started(&mut self.running)?;
        picture.draw(world, shapes);
        Ok(())
    }
}
