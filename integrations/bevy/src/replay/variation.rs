//! The one thing that an experiment changes in a match.

use bevy::prelude::*;

use crate::state::WorldState;

/// Types and systems go by their full names.
#[derive(Resource, Clone, Default, PartialEq)]
pub(super) enum Variation {
    #[default]
    Unchanged,
    /// Saves and loads take these types too.
    RollBack(Vec<String>),
    /// Before each tick, each table's entities are put in the order in which they were spawned. These
    /// types are rolled back too, or else an entity that a load brings back would be in another table.
    SortTables(Vec<String>),
    /// This system does not run.
    Skip(String),
    /// The first system runs after the second.
    Swap(String, String),
}

/// An entity has this for a moment, to leave its table and come back at the end of it.
#[derive(Component)]
struct Sorting;

impl Variation {
    /// The text that [`parse`](Self::parse) reads.
    pub fn text(&self) -> String {
        match self {
            Self::Unchanged => String::new(),
            Self::RollBack(types) => format!("roll back\n{}", types.join("\n")),
            Self::SortTables(types) => format!("sort tables\n{}", types.join("\n")),
            Self::Skip(system) => format!("skip\n{system}"),
            Self::Swap(first, second) => format!("swap\n{first}\n{second}"),
        }
    }

    pub fn parse(text: &str) -> Self {
        let types = || text.lines().skip(1).map(String::from).collect();
        match text.lines().collect::<Vec<_>>()[..] {
            ["roll back", ..] => Self::RollBack(types()),
            ["sort tables", ..] => Self::SortTables(types()),
            ["skip", system] => Self::Skip(system.into()),
            ["swap", first, second] => Self::Swap(first.into(), second.into()),
            _ => Self::Unchanged,
        }
    }

    pub fn reorders_systems(&self) -> bool {
        matches!(self, Self::Swap(..))
    }

    pub fn before_tick(world: &mut World) {
        if let Self::SortTables(_) = world.resource::<Self>() {
            let entities: Vec<_> =
                WorldState::of(world).entities.iter().map(|(_, entity)| entity.id()).collect();
            for &entity in &entities {
                world.entity_mut(entity).insert(Sorting);
            }
            for entity in entities {
                world.entity_mut(entity).remove::<Sorting>();
            }
        }
    }
}
