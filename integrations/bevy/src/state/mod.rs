//! A world's state, by reflection: its resources, and then its entities in an order that peers share.

mod keys;
mod reflected;
mod types;

use bevy::ecs::entity_disabling::DefaultQueryFilters;
use bevy::prelude::*;
pub(crate) use keys::{EntityKey, EntityKeys, Label};
use reflected::{Context, Reflected};
use serde::ser::{Serialize, SerializeMap, Serializer};
pub(crate) use types::{StateType, StateTypes};

/// The match in a world. Call [`StateTypes::refresh`] first.
pub(crate) struct WorldState<'w> {
    context: Context<'w>,
    /// The entities that queries can see, in order.
    pub entities: Vec<(&'w Label, EntityRef<'w>)>,
}

impl<'w> WorldState<'w> {
    pub fn of(world: &'w World) -> Self {
        let keys = world.resource::<EntityKeys>();
        let disabling: Vec<_> = world.resource::<DefaultQueryFilters>().disabling_ids().collect();
        let mut labels: Vec<_> = keys.labels().collect();
        labels.sort_unstable_by_key(|(label, _)| label.number);
        let entities = labels
            .into_iter()
            .filter_map(|(label, entity)| Some((label, world.get_entity(entity).ok()?)))
            .filter(|(_, entity)| !disabling.iter().any(|&id| entity.contains_id(id)))
            .collect();
        Self { context: Context { world, keys, types: world.resource() }, entities }
    }

    /// How many components the state would have if every entity had every type.
    pub fn most_components(world: &World) -> usize {
        let types = world.resource::<StateTypes>().iter();
        let components = types.filter(|kind| world.resource_entities().get(kind.id).is_none());
        world.resource::<EntityKeys>().len() * components.count()
    }

    /// The state's resources, each with the entity that Bevy keeps it on.
    pub fn resources(&self) -> impl Iterator<Item = (&'w StateType, EntityRef<'w>)> {
        let world = self.context.world;
        self.context.types.iter().filter_map(|kind| {
            let holder = world.get_entity(world.resource_entities().get(kind.id)?).ok()?;
            holder.contains_id(kind.id).then_some((kind, holder))
        })
    }

    /// The state's types that an entity has.
    pub fn components(&self, entity: EntityRef<'w>) -> impl Iterator<Item = &'w StateType> {
        self.context.types.iter().filter(move |kind| entity.contains_id(kind.id))
    }

    /// One of an entity's components.
    pub fn value(&self, entity: EntityRef<'w>, kind: &StateType) -> Reflected<'w> {
        let value = match &kind.reflect {
            Some(component) => component.reflect(entity),
            None => self.context.world.get_reflect(entity.id(), kind.type_id).ok(),
        };
        Reflected::new(value.map(PartialReflect::as_partial_reflect), self.context)
    }
}

impl Serialize for WorldState<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut map = out.serialize_map(None)?;
        for (kind, holder) in self.resources() {
            map.serialize_entry(kind.name, &self.value(holder, kind))?;
        }
        for &(label, entity) in &self.entities {
            map.serialize_entry(&label.text, &Components { state: self, entity })?;
        }
        map.end()
    }
}

struct Components<'a, 'w> {
    state: &'a WorldState<'w>,
    entity: EntityRef<'w>,
}

impl Serialize for Components<'_, '_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self { state, entity } = *self;
        let mut map = out.serialize_map(None)?;
        for kind in state.components(entity) {
            map.serialize_entry(kind.name, &state.value(entity, kind))?;
        }
        map.end()
    }
}
