//! Running a tick system by system: in one line, with a probe after each system and a switch before it.

use std::collections::HashMap;

use bevy::ecs::query::{AccessConflicts, FilteredAccessSet};
use bevy::ecs::schedule::graph::DiGraph;
use bevy::ecs::schedule::{
    ConditionWithAccess, FlattenedDependencies, InternedScheduleLabel, ScheduleBuildError, ScheduleGraph,
    SingleThreadedExecutor, SystemKey,
};
use bevy::prelude::*;

use super::variation::Variation;
use super::writes;
use crate::survey::{self, AsBuildPass, GraphPass};

/// What is known of the systems of every schedule that a tick has run. All names are full ones.
#[derive(Resource, Default)]
pub(super) struct TickSystems {
    /// Each system, with the types that it writes.
    pub systems: Vec<(String, Vec<String>)>,
    pub unordered: Vec<UnorderedPair>,
}

/// Two systems that touch the same data, and may run in either order.
pub(super) struct UnorderedPair {
    /// In the order in which a replay runs them.
    pub systems: [String; 2],
    /// The types that one writes and the other reads or writes. Empty if one can touch any.
    pub shared: Vec<String>,
    /// How many systems apart they run.
    pub distance: usize,
}

/// An empty set, which is configured to make Bevy build a schedule again.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct Rebuild;

/// The schedules that [`instrument`] has changed.
#[derive(Resource)]
struct Instrumented(Vec<InternedScheduleLabel>);

/// Changes every schedule that no frame has run, and so the tick's with any that it runs in turn.
pub(super) fn instrument(world: &mut World, except: &[InternedScheduleLabel]) {
    world.init_resource::<TickSystems>();
    world.init_resource::<Variation>();
    let mut labels = Vec::new();
    for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
        if schedule.is_changed() && !except.contains(&schedule.label()) {
            schedule.add_build_pass(AsBuildPass(InOneLine::default()));
            labels.push(schedule.label());
        }
    }
    world.insert_resource(Instrumented(labels));
}

/// Has the schedules put in line again before they next run.
pub(super) fn rebuild(world: &mut World) {
    for label in world.resource::<Instrumented>().0.clone() {
        world.resource_mut::<Schedules>().configure_sets(label, Rebuild);
    }
}

#[derive(Default)]
struct InOneLine {
    /// The probe after each of the schedule's own systems.
    probes: HashMap<SystemKey, SystemKey>,
    /// An `ApplyDeferred` for the commands that are left when the schedule ends, and its probe.
    ending: Vec<SystemKey>,
}

impl GraphPass for InOneLine {
    fn build(
        &mut self,
        world: &mut World,
        graph: &mut ScheduleGraph,
        mut order: FlattenedDependencies<'_>,
    ) -> Result<(), ScheduleBuildError> {
        let analysis = order.analyze().map_err(ScheduleBuildError::FlatDependencySort)?;
        let precedes = analysis.transitive_closure();
        let mut line = order.toposort().map_err(ScheduleBuildError::FlatDependencySort)?.to_vec();
        if self.probes.is_empty() {
            survey_systems(world, graph, &line, precedes);
            self.add_probes(world, graph, &line);
        }
        if let Variation::Swap(first, second) = world.resource::<Variation>() {
            let place = |name: &str| line.iter().position(|&key| *graph.systems[key].name() == *name);
            if let Some((from, to)) = place(first).zip(place(second)).filter(|(from, to)| from < to) {
                // The first system takes along those that must come after it.
                let moved = line[from];
                line[from..=to].sort_by_key(|&key| key == moved || precedes.contains_edge(moved, key));
            }
        }
        let probed = line.iter().flat_map(|&key| [key].into_iter().chain(self.probes.get(&key).copied()));
        let whole: Vec<_> = probed.chain(self.ending.iter().copied()).collect();
        whole.windows(2).for_each(|pair| order.add_edge(pair[0], pair[1]));
        Ok(())
    }
}

impl InOneLine {
    fn add_probes(&mut self, world: &mut World, graph: &mut ScheduleGraph, line: &[SystemKey]) {
        // The systems whose commands are still to be applied.
        let mut waiting = Vec::new();
        for &key in line {
            let full_name = graph.systems[key].name().to_string();
            let mut name = ShortName(&full_name).to_string();
            if is_apply_deferred(graph, key) {
                name = commands_of(&std::mem::take(&mut waiting));
            } else {
                waiting.extend(graph.systems[key].has_deferred().then(|| name.clone()));
                add_switch(world, graph, key, full_name);
            }
            self.probes.insert(key, add_probe(graph, name));
        }
        if !waiting.is_empty() {
            let apply = graph.systems.insert(Box::new(IntoSystem::into_system(ApplyDeferred)), Vec::new());
            self.ending = vec![apply, add_probe(graph, commands_of(&waiting))];
        }
        graph.systems.initialize(world);
    }
}

fn is_apply_deferred(graph: &ScheduleGraph, system: SystemKey) -> bool {
    graph.systems[system].system().system_type() == std::any::TypeId::of::<ApplyDeferred>()
}

fn commands_of(systems: &[String]) -> String {
    if systems.is_empty() {
        "ApplyDeferred".into()
    } else {
        format!("the commands of {}", systems.join(", "))
    }
}

fn add_probe(graph: &mut ScheduleGraph, name: String) -> SystemKey {
    let probe = move |world: &mut World| writes::probe(world, &name);
    graph.systems.insert(Box::new(IntoSystem::into_system(probe)), Vec::new())
}

/// Gives a system the condition that no variation skips it.
fn add_switch(world: &mut World, graph: &mut ScheduleGraph, system: SystemKey, name: String) {
    let skip = Variation::Skip(name);
    let runs = move |variation: Res<Variation>| *variation != skip;
    let mut condition = ConditionWithAccess::new(Box::new(IntoSystem::into_system(runs)));
    condition.access = condition.condition.initialize(world);
    if let Some(conditions) = graph.systems.get_conditions_mut(system) {
        conditions.push(condition);
    }
}

fn survey_systems(
    world: &mut World,
    graph: &mut ScheduleGraph,
    line: &[SystemKey],
    precedes: &DiGraph<SystemKey>,
) {
    let own: Vec<_> = line.iter().copied().filter(|&key| !is_apply_deferred(graph, key)).collect();
    let mut accesses: Vec<FilteredAccessSet> =
        own.iter().map(|&key| survey::access(world, graph, key)).collect();
    let name = |index: usize| graph.systems[own[index]].name().to_string();
    let mut found = TickSystems::default();
    for (index, access) in accesses.iter_mut().enumerate() {
        found.systems.push((name(index), survey::written_types(access, world)));
        if graph.systems[own[index]].is_exclusive() {
            access.write_all();
        }
    }
    // A pair that the game declared `ambiguous_with` counts too, since that may be its mistake.
    let pairs = (0..own.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
    for (first, second) in pairs.filter(|&(first, second)| !precedes.contains_edge(own[first], own[second])) {
        let shared = match accesses[first].get_conflicts(&accesses[second]) {
            conflicts if conflicts.is_empty() => continue,
            AccessConflicts::Individual(ids) => ids
                .iter()
                .filter_map(|id| world.components().get_name(id))
                .map(|name| name.to_string())
                .collect(),
            AccessConflicts::All => Vec::new(),
        };
        found.unordered.push(UnorderedPair {
            systems: [first, second].map(name),
            shared,
            distance: second - first,
        });
    }
    let mut known = world.resource_mut::<TickSystems>();
    known.systems.append(&mut found.systems);
    known.unordered.append(&mut found.unordered);
}
