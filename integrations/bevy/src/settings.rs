//! What the plugin was told, and what a trace says of how its match began.

use std::path::PathBuf;
use std::time::Duration;

use bevy::prelude::*;
use netinput_formats::Value;
use netinput_recorder::bridge::{ValueError, from_value};
use netinput_recorder::{InputRules, Recording};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[derive(Resource, Clone)]
pub(crate) struct Settings {
    pub game: String,
    pub build: String,
    pub folder: PathBuf,
    pub input_rules: InputRules,
    /// The full names of types to add to the state, and of those to leave out of it.
    pub added: Vec<&'static str>,
    pub left_out: Vec<&'static str>,
    pub checks_every_tick: bool,
    pub setup: SetupResource,
}

impl Settings {
    pub fn new(game: &str) -> Self {
        Self {
            game: game.into(),
            build: String::new(),
            folder: "traces".into(),
            input_rules: InputRules::new(),
            added: Vec::new(),
            left_out: Vec::new(),
            checks_every_tick: false,
            setup: SetupResource::of::<NoSetup>(),
        }
    }
}

/// Marks an `App` that netinput runs, which records nothing.
#[derive(Resource)]
pub(crate) struct Replaying;

/// What a replay must give the engine before the match starts.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct EngineSetup {
    /// The seats of a GGRS session.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub players: Option<usize>,
    /// The step of `Time<Fixed>`, and what had passed of it before the first tick.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fixed_time: Option<[Duration; 2]>,
}

#[derive(Serialize, Deserialize)]
struct Setup<R> {
    #[serde(default)]
    engine: EngineSetup,
    game: Option<R>,
}

#[derive(Resource, Clone, Serialize, Deserialize)]
struct NoSetup;

/// The game's resource that goes into a trace's set-up, with its type forgotten.
#[derive(Clone, Copy)]
pub(crate) struct SetupResource {
    pub record: fn(Recording, EngineSetup, &World) -> Recording,
    /// Inserts the resource, and gives the rest of the set-up.
    #[cfg_attr(not(feature = "replay"), expect(dead_code))]
    pub restore: fn(&Value, &mut World) -> Result<EngineSetup, ValueError>,
}

impl SetupResource {
    pub fn of<R: Resource + Clone + Serialize + DeserializeOwned>() -> Self {
        Self {
            record: |recording, engine, world| {
                recording.setup(&Setup { engine, game: world.get_resource::<R>().cloned() })
            },
            restore: |stored, world| {
                let Setup::<R> { engine, game } = from_value(stored)?;
                if let Some(resource) = game {
                    world.insert_resource(resource);
                }
                Ok(engine)
            },
        }
    }
}
