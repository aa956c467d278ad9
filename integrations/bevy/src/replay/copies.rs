//! Saving and loading types that the game does not, to see whether that ends a desync.

use std::any::TypeId;
use std::collections::HashMap;

use bevy::ecs::component::{ComponentCloneBehavior, ComponentId, ComponentInfo};
use bevy::ecs::entity::EntityCloner;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

use super::variation::Variation;
use crate::state::WorldState;

/// The values at one save of the types that the variation rolls back.
#[derive(Default)]
pub(crate) struct Copies {
    /// Each resource's value, with the entity that Bevy keeps it on.
    resources: Vec<(Entity, TypeId, Box<dyn Reflect>)>,
    component_types: Vec<ComponentId>,
    /// By each entity's number, a disabled entity that holds its components.
    components: HashMap<u64, Entity>,
}

/// Whether a type can be copied. Bevy lets no second entity hold a resource, so that takes reflection.
pub(super) fn can_copy(world: &World, info: &ComponentInfo) -> bool {
    let is_reflected =
        info.type_id().is_some_and(|id| world.resource::<AppTypeRegistry>().read().contains(id));
    match info.clone_behavior() {
        _ if world.resource_entities().get(info.id()).is_some() => is_reflected && info.mutable(),
        ComponentCloneBehavior::Ignore => false,
        ComponentCloneBehavior::Default => is_reflected,
        ComponentCloneBehavior::Custom(_) => true,
    }
}

fn numbered_entities(world: &World) -> Vec<(u64, Entity)> {
    WorldState::of(world).entities.iter().map(|(label, entity)| (label.number, entity.id())).collect()
}

impl Copies {
    pub fn take(world: &mut World) -> Self {
        let mut copies = Self::default();
        let (Variation::RollBack(names) | Variation::SortTables(names)) = world.resource() else {
            return copies;
        };
        for info in world
            .components()
            .iter_registered()
            .filter(|info| names.iter().any(|name| **name == *info.name()))
        {
            match world.resource_entities().get(info.id()) {
                Some(holder) => copies.resources.extend(info.type_id().and_then(|type_id| {
                    Some((holder, type_id, world.get_reflect(holder, type_id).ok()?.reflect_clone().ok()?))
                })),
                None => copies.component_types.push(info.id()),
            }
        }
        let mut cloner = copies.cloner(world);
        for (number, entity) in numbered_entities(world) {
            let copy = world.spawn(Disabled).id();
            cloner.clone_entity(world, entity, copy);
            copies.components.insert(number, copy);
        }
        copies
    }

    pub fn restore(&self, world: &mut World) {
        for (holder, type_id, saved) in &self.resources {
            if let (Ok(mut resource), Ok(saved)) =
                (world.get_reflect_mut(*holder, *type_id), saved.reflect_clone())
            {
                // The copy has the resource's own type.
                let _ = resource.set(saved);
            }
        }
        if self.component_types.is_empty() {
            return;
        }
        let mut cloner = self.cloner(world);
        for (number, entity) in numbered_entities(world) {
            let Some(&copy) = self.components.get(&number) else { continue };
            let lacked = self.component_types.iter().filter(|&&id| !world.entity(copy).contains_id(id));
            let lacked: Vec<_> = lacked.copied().collect();
            world.entity_mut(entity).remove_by_ids(&lacked);
            cloner.clone_entity(world, copy, entity);
        }
    }

    pub fn discard(self, world: &mut World) {
        for copy in self.components.into_values() {
            world.despawn(copy);
        }
    }

    fn cloner(&self, world: &mut World) -> EntityCloner {
        let mut builder = EntityCloner::build_opt_in(world);
        builder.without_required_components(|builder| {
            builder.allow_by_ids(self.component_types.clone());
        });
        builder.finish()
    }
}
