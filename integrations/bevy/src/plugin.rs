//! The one plugin that a game adds.

use std::any::type_name;
use std::path::PathBuf;

use bevy::prelude::*;
use netinput_recorder::{InputRules, InputType};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::settings::{Settings, SetupResource};
use crate::state::EntityKeys;

/// Records each match to a new file in `traces/`. Under [`main`](crate::main) it replays instead.
///
/// A recording that fails logs an error, and the game goes on.
#[must_use]
pub struct NetinputPlugin {
    settings: Settings,
    add_tick_loop: fn(&mut App),
}

impl NetinputPlugin {
    /// For a game on bevy_ggrs, whose config is `C`. A match lasts as long as its `Session`.
    ///
    /// The state is every type that is registered for rollback.
    #[cfg(feature = "ggrs")]
    pub fn ggrs<C: bevy_ggrs::ggrs::Config<Input: InputType>>(game: &str) -> Self {
        Self { settings: Settings::new(game), add_tick_loop: crate::ggrs::plugin::<C> }
    }

    /// For a game whose tick is `FixedUpdate` and `FixedPostUpdate`, and reads its input from the
    /// resource `I` alone. A match lasts as long as that resource.
    ///
    /// The state is what those schedules' systems write: resources, and the components of
    /// [`Recorded`](crate::Recorded) entities.
    pub fn fixed<I: Resource + InputType>(game: &str) -> Self {
        let plugin = Self { settings: Settings::new(game), add_tick_loop: crate::fixed::plugin::<I> };
        plugin.without::<I>()
    }

    /// The game's version or commit. A trace of another build that fails has the cause `game-changed`.
    pub fn build_id(mut self, build: &str) -> Self {
        self.settings.build = build.into();
        self
    }

    /// Where the traces go.
    pub fn folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.settings.folder = folder.into();
        self
    }

    /// Names for packed buttons, and bounds.
    pub fn input_rules(mut self, rules: InputRules) -> Self {
        self.settings.input_rules = rules;
        self
    }

    /// The resource that a match starts from, such as its seed and its map. It is stored as it is
    /// before the first tick, and a replay inserts it before `Startup`.
    pub fn setup<R: Resource + Clone + Serialize + DeserializeOwned>(mut self) -> Self {
        self.settings.setup = SetupResource::of::<R>();
        self
    }

    /// Adds a component or a resource to the state, such as one that only commands change.
    pub fn with<T: Component>(mut self) -> Self {
        self.settings.added.push(type_name::<T>());
        self
    }

    /// Leaves a component or a resource out of the state, such as one that drawing changes.
    pub fn without<T: Component>(mut self) -> Self {
        self.settings.left_out.push(type_name::<T>());
        self
    }

    /// Checks the state after every tick, however large it is. Without this, a state of more than
    /// 128 components is checked less often, and at least on every 32nd tick.
    pub fn check_every_tick(mut self) -> Self {
        self.settings.checks_every_tick = true;
        self
    }
}

impl Plugin for NetinputPlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(self.settings.clone()).init_resource::<EntityKeys>();
        (self.add_tick_loop)(app);
    }
}
