//! What has changed in the state since the last system, as that system's probe.

use std::collections::BTreeMap;

use bevy::ecs::change_detection::Tick as ChangeTick;
use bevy::prelude::*;
use netinput_formats::Value;
use netinput_formats::state::StateRules;
use netinput_recorder::bridge::state_value;
use netinput_recorder::probes;

use crate::state::{StateTypes, WorldState};

/// The state as the last probe saw it, by each part's path. It is there only in a tick that is probed.
#[derive(Resource)]
struct LastSeen {
    parts: BTreeMap<String, Value>,
    at: ChangeTick,
}

pub(super) fn begin_tick(world: &mut World) {
    if probes::are_wanted() {
        let mut seen = LastSeen { parts: BTreeMap::new(), at: world.change_tick() };
        seen.take_changes(world);
        world.insert_resource(seen);
    } else {
        world.remove_resource::<LastSeen>();
    }
}

/// Notes a probe with this name, whose value is what was written since the last.
pub(super) fn probe(world: &mut World, name: &str) {
    world.try_resource_scope(|world, mut seen: Mut<LastSeen>| {
        let changes = seen.take_changes(world);
        probes::note(name, "", 0, || changes);
    });
}

impl LastSeen {
    /// The parts that have a new value, and `Null` for those that are gone. A load marks everything as
    /// changed, so what a system touches can differ between two sound runs, and only values count.
    fn take_changes(&mut self, world: &mut World) -> Value {
        StateTypes::refresh(world);
        let now = world.increment_change_tick();
        let state = WorldState::of(world);
        let resources = state.resources().map(|(kind, holder)| (kind.name.to_string(), kind, holder));
        let components = state.entities.iter().flat_map(|&(label, entity)| {
            state.components(entity).map(move |kind| (format!("{}.{}", label.text, kind.name), kind, entity))
        });
        let mut before = std::mem::take(&mut self.parts);
        let mut changes = Vec::new();
        for (path, kind, entity) in resources.chain(components) {
            let ticks = entity.get_change_ticks_by_id(kind.id);
            let value = match before.remove(&path) {
                Some(old) if ticks.is_some_and(|ticks| !ticks.is_changed(self.at, now)) => old,
                old => {
                    let new =
                        state_value(&state.value(entity, kind), StateRules::CURRENT).unwrap_or_default();
                    if old.as_ref() != Some(&new) {
                        changes.push((path.as_str().into(), new.clone()));
                    }
                    new
                }
            };
            self.parts.insert(path, value);
        }
        changes.extend(before.into_keys().map(|gone| (gone.into(), Value::Null)));
        self.at = now;
        Value::Map(changes)
    }
}
