//! Which entities and types are the match: those that bevy_ggrs rolls back.

use std::any::type_name;
use std::collections::{BTreeSet, HashMap};

use bevy::prelude::*;
use bevy_ggrs::{GgrsSnapshots, GgrsTime, RollbackId, RollbackOrdered};

use crate::state::{EntityKey, EntityKeys, StateTypes};

/// The key of every entity there has been, for when a load brings one back without its name.
#[derive(Resource, Default)]
struct PastKeys(HashMap<RollbackId, EntityKey>);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<PastKeys>().add_observer(give_key).add_observer(EntityKeys::forget::<RollbackId>);
}

/// Makes the world as it is the start of a match.
pub(super) fn begin_match(world: &mut World) {
    let count = world.resource::<RollbackOrdered>().len() as u64;
    world.resource_mut::<EntityKeys>().begin_match(count);
    let mut types = rolled_back_types(world);
    for its_own in [type_name::<Entity>(), type_name::<RollbackOrdered>(), type_name::<Time<GgrsTime>>()] {
        types.remove(its_own);
    }
    StateTypes::choose(world, types);
}

/// The full names of the types that are rolled back. bevy_ggrs keeps no list of them, but each has
/// a resource for its snapshots.
pub(super) fn rolled_back_types(world: &World) -> BTreeSet<String> {
    let snapshots = type_name::<GgrsSnapshots<()>>().split_inclusive('<').next().unwrap_or_default();
    let names = world.iter_resources().map(|(info, _)| info.name());
    names.filter_map(|name| Some(first_argument(name.strip_prefix(snapshots)?).to_string())).collect()
}

/// The first type of a list such as `Time<Game, u8>, u8>`.
fn first_argument(arguments: &str) -> &str {
    let mut depth = 0;
    let end = arguments.find(|character| {
        match character {
            '<' | '(' | '[' => depth += 1,
            '>' | ')' | ']' => depth -= 1,
            _ => {}
        }
        depth < 0 || depth == 0 && character == ','
    });
    &arguments[..end.unwrap_or(arguments.len())]
}

fn give_key(
    added: On<Add, RollbackId>,
    entities: Query<(&RollbackId, Option<&Name>)>,
    ordered: Res<RollbackOrdered>,
    mut past: ResMut<PastKeys>,
    mut keys: ResMut<EntityKeys>,
) {
    let Ok((&id, name)) = entities.get(added.entity) else { return };
    let key = past.0.entry(id).or_insert_with(|| EntityKey { order: ordered.order(id), name: name.cloned() });
    keys.insert(added.entity, key.clone());
}
