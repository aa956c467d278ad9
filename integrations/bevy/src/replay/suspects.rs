//! The faults of Bevy's own that a match may have. netinput tries each before it names one.

use std::collections::BTreeSet;

use bevy::ecs::change_detection::Tick as ChangeTick;
use bevy::ecs::component::{ComponentId, ComponentInfo};
use bevy::prelude::*;
use netinput_formats::game::{Suspect, SuspectKind};

use super::by_system::{TickSystems, UnorderedPair};
use super::copies::can_copy;
use super::tick_loop::Rollbacks;
use super::variation::Variation;

/// Types of these crates and modules change in every tick, and are no part of the match.
const MACHINERY: [&str; 5] =
    ["bevy_ggrs::", "bevy_time::", "bevy_ecs::schedule::", "bevy_ecs::system::", "netinput_bevy::"];

#[derive(Resource)]
struct MatchBegan(ChangeTick);

pub(super) fn begin_match(world: &mut World) {
    let now = world.increment_change_tick();
    world.insert_resource(MatchBegan(now));
}

pub(super) fn list(world: &World, rollbacks: Option<&dyn Rollbacks>) -> Vec<Suspect> {
    let known = world.resource::<TickSystems>();
    let mut suspects = Vec::new();
    if let Some(rollbacks) = rollbacks {
        let unsaved = unsaved_types(world, rollbacks);
        let (copied, untried): (Vec<_>, Vec<_>) = unsaved.into_iter().partition(|info| can_copy(world, info));
        suspects.extend(copied.iter().map(|info| unregistered(world, info)));
        let copied: Vec<_> = copied.iter().map(|info| info.name().to_string()).collect();
        suspects.extend((copied.len() > 1).then(|| several_unregistered(&copied)));
        suspects.push(query_order(copied));
        let untried: Vec<_> = untried.iter().map(|info| info.name().to_string()).collect();
        suspects.extend(known.systems.iter().map(|(system, written)| {
            let written: Vec<_> = written.iter().filter(|name| untried.contains(name)).collect();
            system_state(system, &written)
        }));
        let is_written = |name: &&String| known.systems.iter().any(|(_, written)| written.contains(name));
        suspects.extend(untried.iter().filter(is_written).map(|name| untried_type(name)));
    }
    // Swapping two systems also moves one past those between them, so the closest pairs come first.
    let mut pairs: Vec<_> = known.unordered.iter().collect();
    pairs.sort_by_key(|pair| pair.distance);
    suspects.extend(pairs.into_iter().map(system_order));
    suspects
}

/// What no load restores: the components that the match's entities have had, and the resources that
/// have changed.
fn unsaved_types<'w>(world: &'w World, rollbacks: &dyn Rollbacks) -> Vec<&'w ComponentInfo> {
    let marker = rollbacks.entity_marker(world);
    let archetypes =
        world.archetypes().iter().filter(|archetype| marker.is_some_and(|id| archetype.contains(id)));
    let mut ids: BTreeSet<ComponentId> =
        archetypes.flat_map(|archetype| archetype.iter_components()).collect();
    let began = world.resource::<MatchBegan>().0;
    ids.extend(world.iter_resources().map(|(info, _)| info.id()).filter(|&id| {
        let ticks = world.get_resource_change_ticks_by_id(id);
        ticks.is_some_and(|ticks| ticks.is_changed(began, world.read_change_tick()))
    }));
    let rolled_back = rollbacks.rolled_back_types(world);
    let is_unsaved =
        |name: &str| !rolled_back.contains(name) && !MACHINERY.iter().any(|path| name.starts_with(path));
    let infos = ids.into_iter().filter_map(|id| world.components().get_info(id));
    infos.filter(|info| is_unsaved(&info.name())).collect()
}

fn short(name: &str) -> String {
    ShortName(name).to_string()
}

fn quoted(names: &[impl AsRef<str>]) -> String {
    names.iter().map(|name| format!("`{}`", ShortName(name.as_ref()))).collect::<Vec<_>>().join(" and ")
}

fn suspect(kind: SuspectKind, variation: &Variation, finding: String) -> Suspect {
    Suspect { kind, variation: variation.text(), finding, type_name: None, system: None }
}

fn unregistered(world: &World, info: &ComponentInfo) -> Suspect {
    let name = short(&info.name());
    let (what, call) = match world.resource_entities().get(info.id()) {
        Some(_) => ("resource", "rollback_resource_with_clone"),
        None if info.mutable() => ("component", "rollback_component_with_clone"),
        None => ("component", "rollback_immutable_component_with_clone"),
    };
    let finding =
        format!("The {what} `{name}` is not registered for rollback. Add `app.{call}::<{name}>()`.");
    let variation = Variation::RollBack(vec![info.name().to_string()]);
    Suspect { type_name: Some(name), ..suspect(SuspectKind::Unregistered, &variation, finding) }
}

fn several_unregistered(types: &[String]) -> Suspect {
    let finding = format!("More than one of these must be registered for rollback: {}.", quoted(types));
    suspect(SuspectKind::Unregistered, &Variation::RollBack(types.to_vec()), finding)
}

fn untried_type(name: &str) -> Suspect {
    let finding = format!(
        "`{}` is written in the tick and is not rolled back. Register it, or derive `Reflect` so that it can be tried.",
        ShortName(name)
    );
    suspect(SuspectKind::Untried, &Variation::Unchanged, finding)
}

fn query_order(unregistered: Vec<String>) -> Suspect {
    let finding = "The match depends on the order of a query, which a rollback changes as it undoes a spawn or a \
                   despawn. Sort the query's items first, such as by `RollbackOrdered::order` of their `RollbackId`.";
    suspect(SuspectKind::QueryOrder, &Variation::SortTables(unregistered), finding.into())
}

/// `untried` are the types that the system writes, and that no experiment can roll back.
fn system_state(system: &str, untried: &[&String]) -> Suspect {
    let name = short(system);
    let mut finding = format!(
        "The system `{name}` keeps something from tick to tick that no load restores, such as a `Local`, a \
         `MessageReader` or a `Changed` filter. Keep it in a resource or a component that is rolled back."
    );
    if !untried.is_empty() {
        finding += &format!(" It also writes {}, which no load restores either.", quoted(untried));
    }
    Suspect {
        system: Some(name),
        ..suspect(SuspectKind::SystemState, &Variation::Skip(system.into()), finding)
    }
}

fn system_order(pair: &UnorderedPair) -> Suspect {
    let [first, second] = &pair.systems;
    let shared = if pair.shared.is_empty() { "the whole world".into() } else { quoted(&pair.shared) };
    let finding = format!(
        "The systems {} both use {shared}, and have no order between them. Give them one, with `chain`, `before` or `after`.",
        quoted(&pair.systems)
    );
    let variation = Variation::Swap(first.clone(), second.clone());
    Suspect {
        type_name: pair.shared.first().map(|name| short(name)),
        system: Some(short(first)),
        ..suspect(SuspectKind::SystemOrder, &variation, finding)
    }
}
