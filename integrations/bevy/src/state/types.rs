//! Which components and resources make up the state.

use std::any::TypeId;
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use bevy::ecs::component::ComponentId;
use bevy::prelude::*;

use crate::settings::Settings;

pub(crate) struct StateType {
    /// Its name without its modules, unless another type has that too.
    pub name: &'static str,
    pub id: ComponentId,
    pub type_id: TypeId,
    /// A way to it that is quicker than the registry, if it has `#[reflect(Component)]`.
    pub reflect: Option<ReflectComponent>,
}

#[derive(Resource)]
pub(crate) struct StateTypes {
    /// Full names, as Bevy only gives a type an id once it is first used.
    wanted: BTreeSet<String>,
    /// Those that have an id and can be reflected, sorted by their full names.
    found: Vec<StateType>,
    /// How many types the world had when they were looked for.
    world_types: usize,
    unreflected: Mutex<Unreflected>,
}

#[derive(Default)]
struct Unreflected {
    all: BTreeSet<String>,
    untold: Vec<String>,
}

impl StateTypes {
    /// Makes the types with these full names the world's state, with the changes that the game asked for.
    pub fn choose(world: &mut World, mut wanted: BTreeSet<String>) {
        let settings = world.resource::<Settings>();
        wanted.extend(settings.added.iter().map(ToString::to_string));
        wanted.retain(|name| !settings.left_out.contains(&name.as_str()));
        world.insert_resource(Self { wanted, found: Vec::new(), world_types: 0, unreflected: default() });
        Self::refresh(world);
    }

    /// Finds the types that have come into use since the last call.
    pub fn refresh(world: &mut World) {
        let world_types = world.components().num_registered();
        let types = world.resource::<Self>();
        if types.world_types != world_types {
            let found = types.find(world);
            let mut types = world.resource_mut::<Self>();
            types.found = found;
            types.world_types = world_types;
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &StateType> {
        self.found.iter()
    }

    /// Notes a type of which the state holds nothing.
    pub fn note_unreflected(&self, name: &str) {
        let mut unreflected = self.unreflected.lock().unwrap_or_else(PoisonError::into_inner);
        if !unreflected.all.contains(name) {
            unreflected.all.insert(name.into());
            unreflected.untold.push(name.into());
        }
    }

    /// The types that were first noted since the last call.
    pub fn take_unreflected(&self) -> Vec<String> {
        std::mem::take(&mut self.unreflected.lock().unwrap_or_else(PoisonError::into_inner).untold)
    }

    fn find(&self, world: &World) -> Vec<StateType> {
        let registry = world.resource::<AppTypeRegistry>().read();
        let mut reflected = Vec::new();
        for info in world.components().iter_registered().filter(|info| self.wanted.contains(&*info.name())) {
            match info.type_id().and_then(|type_id| registry.get_type_info(type_id)) {
                Some(known) => reflected.push((known, info.id())),
                None => self.note_unreflected(&info.name()),
            }
        }
        reflected.sort_by_key(|(known, _)| known.type_path());
        let short_names: Vec<_> =
            reflected.iter().map(|(known, _)| known.type_path_table().short_path()).collect();
        let named = reflected.iter().zip(&short_names).map(|(&(known, id), &short)| {
            let is_shared = short_names.iter().filter(|&&other| other == short).count() > 1;
            StateType {
                name: if is_shared { known.type_path() } else { short },
                id,
                type_id: known.type_id(),
                reflect: registry.get_type_data(known.type_id()).cloned(),
            }
        });
        named.collect()
    }
}
