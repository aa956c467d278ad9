//! The match. `FAULT` in the environment switches on one of the mistakes that Bevy games make.

use std::hash::{DefaultHasher, Hash, Hasher};

use bevy::prelude::*;
use bevy_ggrs::RollbackOrdered;
use bevy_ggrs::prelude::*;
use netinput_bevy::NetinputPlugin;
use serde::{Deserialize, Serialize};

/// Peers are addressed by their player.
pub type Config = GgrsConfig<Controls, usize>;

/// What a player sends for one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Controls {
    /// From -1 to 1 on each axis.
    pub steer: [i8; 2],
    /// Throws a comet.
    pub throw: bool,
}

/// What a match starts from.
#[derive(Resource, Clone, Serialize, Deserialize)]
pub struct Arena {
    /// Half of the side of the square that the ships stay in.
    pub reach: f32,
}

#[derive(Component, Reflect, Clone, Copy)]
#[require(Rollback, Velocity, Reload)]
struct Ship {
    player: usize,
}

#[derive(Component, Reflect, Clone, Copy, Default)]
struct Velocity(Vec2);

/// The ticks until a ship can throw again.
#[derive(Component, Reflect, Clone, Copy, Default)]
struct Reload(u8);

#[derive(Component, Reflect, Clone, Copy)]
#[require(Rollback)]
struct Comet {
    ticks_left: u8,
}

#[derive(Resource, Reflect, Clone, Copy, Default)]
struct Wind {
    ticks: u32,
}

/// How hot the comets have made the sky. Each one's share depends on those before it.
#[derive(Resource, Reflect, Clone, Copy, Default, Hash)]
struct Heat(u32);

fn has_fault(name: &str) -> bool {
    std::env::var("FAULT").is_ok_and(|fault| fault == name)
}

/// Adds the match, which is all that a replay needs.
pub fn plugin(app: &mut App) {
    plugin_for(app, false);
}

/// `is_other_build` stands for a build that adds its plugins in another order.
pub fn plugin_for(app: &mut App, is_other_build: bool) {
    let folder = std::env::var_os("TRACES").unwrap_or("traces".into());
    app.add_plugins(GgrsPlugin::<Config>::default())
        .add_plugins(NetinputPlugin::ggrs::<Config>("comets").setup::<Arena>().folder(folder))
        .init_resource::<Wind>()
        .init_resource::<Heat>()
        .rollback_component_with_copy::<Transform>()
        .rollback_component_with_copy::<Velocity>()
        .rollback_component_with_copy::<Ship>()
        .rollback_component_with_copy::<Comet>()
        .rollback_resource_with_copy::<Heat>()
        .checksum_component::<Transform>(hash_place)
        .checksum_resource_with_hash::<Heat>()
        .add_systems(Startup, spawn_ships);
    if !has_fault("unregistered") {
        app.rollback_component_with_copy::<Reload>();
    }
    if !has_fault("unregistered-resource") {
        app.rollback_resource_with_copy::<Wind>();
    }
    let forces = match has_fault("system-order") {
        false => (steer, drag).chain(),
        true if is_other_build => (drag.ambiguous_with(steer), steer).into_configs(),
        true => (steer.ambiguous_with(drag), drag).into_configs(),
    };
    app.add_systems(GgrsSchedule, (forces, gust, fly, throw, burn, fade).chain());
}

/// The game's own checksum of a transform, by which GGRS notices a desync.
pub fn hash_place(transform: &Transform) -> u64 {
    let mut hasher = DefaultHasher::new();
    transform.translation.to_array().map(f32::to_bits).hash(&mut hasher);
    hasher.finish()
}

fn spawn_ships(mut commands: Commands, arena: Res<Arena>) {
    for (player, side) in [-0.5, 0.5].into_iter().enumerate() {
        commands.spawn((
            Name::new("Ship"),
            Ship { player },
            Transform::from_xyz(side * arena.reach, 0.0, 0.0),
        ));
    }
}

fn steer(inputs: Res<PlayerInputs<Config>>, mut ships: Query<(&Ship, &mut Velocity)>) {
    for (ship, mut velocity) in &mut ships {
        velocity.0 += 8.0 * Vec2::from(inputs[ship.player].0.steer.map(f32::from));
    }
}

fn drag(mut ships: Query<&mut Velocity, With<Ship>>) {
    for mut velocity in &mut ships {
        velocity.0 *= 0.95;
    }
}

fn gust(mut wind: ResMut<Wind>, mut own_ticks: Local<u32>, mut ships: Query<&mut Velocity, With<Ship>>) {
    wind.ticks += 1;
    *own_ticks += 1;
    let ticks = if has_fault("local") { *own_ticks } else { wind.ticks };
    for mut velocity in &mut ships {
        velocity.0.y += if ticks % 64 < 32 { 2.0 } else { -2.0 };
    }
}

fn fly(time: Res<Time>, arena: Res<Arena>, mut bodies: Query<(&mut Transform, &Velocity)>) {
    for (mut transform, velocity) in &mut bodies {
        let moved = transform.translation + velocity.0.extend(0.0) * time.delta_secs();
        transform.translation = moved.clamp(Vec3::splat(-arena.reach), Vec3::splat(arena.reach));
    }
}

fn throw(
    mut commands: Commands,
    inputs: Res<PlayerInputs<Config>>,
    mut ships: Query<(&Ship, &Transform, &Velocity, &mut Reload)>,
) {
    let mut ships: Vec<_> = ships.iter_mut().collect();
    ships.sort_by_key(|(ship, ..)| ship.player);
    for (ship, transform, velocity, mut reload) in ships {
        reload.0 = reload.0.saturating_sub(1);
        if inputs[ship.player].0.throw && reload.0 == 0 {
            reload.0 = 10;
            commands.spawn((
                Name::new("Comet"),
                Comet { ticks_left: 45 },
                *transform,
                Velocity(3.0 * velocity.0),
            ));
        }
    }
}

fn burn(mut heat: ResMut<Heat>, order: Res<RollbackOrdered>, comets: Query<(&RollbackId, &Comet)>) {
    let mut comets: Vec<_> = comets.iter().collect();
    if !has_fault("query-order") {
        comets.sort_by_key(|&(&id, _)| order.order(id));
    }
    for (_, comet) in comets {
        heat.0 = (heat.0 * 3 + u32::from(comet.ticks_left)) % 10_007;
    }
}

fn fade(mut commands: Commands, mut comets: Query<(Entity, &mut Comet)>) {
    for (entity, mut comet) in &mut comets {
        comet.ticks_left -= 1;
        if comet.ticks_left == 0 {
            commands.entity(entity).despawn();
        }
    }
}
