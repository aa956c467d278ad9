//! Which entities and types are the match, where no rollback library says so.

use std::collections::{BTreeSet, HashSet};

use bevy::ecs::schedule::{
    FlattenedDependencies, InternedScheduleLabel, ScheduleBuildError, ScheduleGraph, ScheduleLabel, SystemKey,
};
use bevy::prelude::*;

use crate::state::{EntityKey, EntityKeys, StateTypes};
use crate::survey::{self, AsBuildPass, GraphPass};

/// Marks an entity as part of the match, under [`NetinputPlugin::fixed`](crate::NetinputPlugin::fixed).
///
/// Spawn such entities before the match or inside its ticks. `#[require(Recorded)]` on one of the
/// game's own components marks them all.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Recorded;

/// How many entities have been marked.
#[derive(Resource, Default)]
struct RecordedCount(u64);

/// The full names of the types that the tick's systems write.
#[derive(Resource, Default)]
struct WrittenTypes(BTreeSet<String>);

pub(super) fn tick_schedules() -> [InternedScheduleLabel; 2] {
    [FixedUpdate.intern(), FixedPostUpdate.intern()]
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<RecordedCount>().init_resource::<WrittenTypes>();
    app.add_observer(give_key).add_observer(EntityKeys::forget::<Recorded>);
    for label in tick_schedules() {
        app.edit_schedule(label, |schedule| {
            schedule.add_build_pass(AsBuildPass(FindWrites::default()));
        });
    }
}

/// Makes the world as it is the start of a match.
pub(super) fn begin_match(world: &mut World) {
    for label in tick_schedules() {
        // Running the schedule reports a graph that cannot be built.
        let _ = world.try_schedule_scope(label, |world, schedule| schedule.initialize(world).is_ok());
    }
    let count = world.resource::<RecordedCount>().0;
    world.resource_mut::<EntityKeys>().begin_match(count);
    StateTypes::choose(world, world.resource::<WrittenTypes>().0.clone());
}

fn give_key(
    added: On<Add, Recorded>,
    names: Query<&Name>,
    mut count: ResMut<RecordedCount>,
    mut keys: ResMut<EntityKeys>,
) {
    keys.insert(added.entity, EntityKey { order: count.0, name: names.get(added.entity).ok().cloned() });
    count.0 += 1;
}

#[derive(Default)]
struct FindWrites {
    seen: HashSet<SystemKey>,
}

impl GraphPass for FindWrites {
    fn build(
        &mut self,
        world: &mut World,
        graph: &mut ScheduleGraph,
        _: FlattenedDependencies<'_>,
    ) -> Result<(), ScheduleBuildError> {
        let systems: Vec<_> = graph.systems.iter().map(|(key, system, _)| (key, system.name())).collect();
        // A replay has none of the systems that Bevy's own plugins put in these schedules.
        for (key, _) in systems.into_iter().filter(|(key, name)| !is_bevys(name) && self.seen.insert(*key)) {
            let written = survey::written_types(&survey::access(world, graph, key), world);
            let is_state = |name: &String| !is_bevys(name);
            world.resource_mut::<WrittenTypes>().0.extend(written.into_iter().filter(is_state));
        }
        Ok(())
    }
}

/// Whether a system or a type is of a part of Bevy that serves drawing, sound, messages or time.
fn is_bevys(name: &str) -> bool {
    const CRATES: [&str; 14] = [
        "app", "asset", "audio", "camera", "ecs", "gizmos", "light", "mesh", "pbr", "sprite", "state",
        "text", "time", "ui",
    ];
    let bevy_crate = name.strip_prefix("bevy_").and_then(|rest| rest.split("::").next());
    bevy_crate.is_some_and(|name| CRATES.contains(&name))
}
