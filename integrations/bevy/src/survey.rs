//! Learning what a schedule's systems read and write, as Bevy builds it.

use std::marker::PhantomData;

use bevy::ecs::query::FilteredAccessSet;
use bevy::ecs::schedule::graph::DiGraph;
use bevy::ecs::schedule::{
    FlattenedDependencies, NodeId, ScheduleBuildError, ScheduleBuildPass, ScheduleGraph, SystemKey,
    SystemSetKey,
};
use bevy::platform::hash::FixedHasher;
use bevy::prelude::*;
use indexmap::IndexSet;

/// What a build pass does that only looks at the finished graph.
pub(crate) trait GraphPass: Send + Sync + 'static {
    fn build(
        &mut self,
        world: &mut World,
        graph: &mut ScheduleGraph,
        order: FlattenedDependencies<'_>,
    ) -> Result<(), ScheduleBuildError>;
}

/// A [`GraphPass`] as Bevy takes it.
pub(crate) struct AsBuildPass<P>(pub P);

impl<P> std::fmt::Debug for AsBuildPass<P> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(std::any::type_name::<P>())
    }
}

impl<P: GraphPass> ScheduleBuildPass for AsBuildPass<P> {
    type EdgeOptions = PhantomData<P>;

    fn add_dependency(&mut self, _: NodeId, _: NodeId, _: Option<&Self::EdgeOptions>) {}

    fn collapse_set(
        &mut self,
        _: SystemSetKey,
        _: &IndexSet<SystemKey, FixedHasher>,
        _: &DiGraph<NodeId>,
    ) -> impl Iterator<Item = (NodeId, NodeId)> {
        std::iter::empty()
    }

    fn build(
        &mut self,
        world: &mut World,
        graph: &mut ScheduleGraph,
        order: FlattenedDependencies<'_>,
    ) -> Result<(), ScheduleBuildError> {
        self.0.build(world, graph, order)
    }
}

/// What a system reads and writes. Bevy tells that only as it initializes one, which makes the system
/// forget its last run, so this is for a system that has not run yet.
pub(crate) fn access(world: &mut World, graph: &mut ScheduleGraph, system: SystemKey) -> FilteredAccessSet {
    graph.systems[system].initialize(world)
}

/// The full names of the types that an access writes. It names none if it can write any.
pub(crate) fn written_types(access: &FilteredAccessSet, world: &World) -> Vec<String> {
    let ids = access.combined_access().try_writes().into_iter().flat_map(|writes| writes.iter());
    ids.filter_map(|id| world.components().get_name(id)).map(|name| name.to_string()).collect()
}
