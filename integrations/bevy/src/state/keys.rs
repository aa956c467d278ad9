//! Keys for the match's entities that are the same on every peer, as an `Entity` is not.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;

/// An entity as it came into the match.
#[derive(Clone)]
pub(crate) struct EntityKey {
    /// How many entities had come before it, since the program started.
    pub order: u64,
    /// A name that it is given later could come on another tick for each peer, so it is not used.
    pub name: Option<Name>,
}

/// What the state calls an entity.
pub(crate) struct Label {
    /// Its place among this match's entities.
    pub number: u64,
    /// Its name and its number, such as `Ship#0`.
    pub text: String,
}

#[derive(Resource, Default)]
pub(crate) struct EntityKeys {
    by_entity: EntityHashMap<(EntityKey, Label)>,
    /// The sorted orders of the entities that the match began with, and the order of its first new one.
    first_orders: Vec<u64>,
    first_new_order: u64,
}

impl EntityKeys {
    pub fn insert(&mut self, entity: Entity, key: EntityKey) {
        let number = match key.order.checked_sub(self.first_new_order) {
            Some(since) => self.first_orders.len() as u64 + since,
            None => self.first_orders.partition_point(|&order| order < key.order) as u64,
        };
        let text = format!("{}#{number}", key.name.as_ref().map_or("", Name::as_str));
        self.by_entity.insert(entity, (key, Label { number, text }));
    }

    /// An observer that forgets an entity as it loses the component `C`.
    pub fn forget<C: Component>(removed: On<Remove, C>, mut keys: ResMut<Self>) {
        keys.by_entity.remove(&removed.entity);
    }

    /// Numbers the entities afresh, so that a menu or an earlier match leaves no mark on this one.
    pub fn begin_match(&mut self, next_order: u64) {
        self.first_orders = self.by_entity.values().map(|(key, _)| key.order).collect();
        self.first_orders.sort_unstable();
        self.first_new_order = next_order;
        for (entity, (key, _)) in std::mem::take(&mut self.by_entity) {
            self.insert(entity, key);
        }
    }

    pub fn len(&self) -> usize {
        self.by_entity.len()
    }

    pub fn label(&self, entity: Entity) -> Option<&Label> {
        self.by_entity.get(&entity).map(|(_, label)| label)
    }

    /// Every entity, in no particular order.
    pub fn labels(&self) -> impl Iterator<Item = (&Label, Entity)> {
        self.by_entity.iter().map(|(&entity, (_, label))| (label, entity))
    }
}
