//! Orbit: one ship with no network, on `FixedUpdate`.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use netinput_bevy::{NetinputPlugin, Recorded};
use serde::{Deserialize, Serialize};

/// The tick's input, which the game fills before `FixedUpdate`.
#[derive(Resource, Default, Serialize, Deserialize)]
pub struct Throttle {
    /// Whether the engine burns.
    pub burn: bool,
}

#[derive(Component, Reflect)]
#[require(Recorded, Transform::from_xyz(100.0, 0.0, 0.0))]
struct Ship {
    velocity: Vec3,
    last_flare: Option<Entity>,
}

/// How many ticks the engine has burnt for in each second.
#[derive(Resource, Reflect, Default)]
struct Logbook(HashMap<u64, u32>);

/// It has no `Reflect`, so a recording says that it leaves it out.
#[derive(Resource, Default)]
struct Odometer(f32);

/// Adds the match, which is all that a replay needs.
pub fn plugin(app: &mut App) {
    let folder = std::env::var_os("TRACES").unwrap_or("traces".into());
    app.add_plugins(NetinputPlugin::fixed::<Throttle>("orbit").folder(folder))
        .init_resource::<Logbook>()
        .init_resource::<Odometer>()
        .add_systems(Startup, |mut commands: Commands| {
            commands.spawn((Name::new("Ship"), Ship { velocity: 60.0 * Vec3::Y, last_flare: None }));
        })
        .add_systems(FixedUpdate, (burn, fall).chain());
}

fn burn(
    mut commands: Commands,
    throttle: Res<Throttle>,
    time: Res<Time>,
    mut logbook: ResMut<Logbook>,
    ship: Single<(&mut Ship, &Transform)>,
) {
    let (mut ship, place) = ship.into_inner();
    if throttle.burn {
        ship.velocity *= 1.001;
        *logbook.0.entry(time.elapsed().as_secs()).or_default() += 1;
        let flare = commands.spawn((Name::new("Flare"), Recorded, *place)).id();
        ship.last_flare.replace(flare).into_iter().for_each(|old| commands.entity(old).despawn());
    }
}

fn fall(time: Res<Time>, mut odometer: ResMut<Odometer>, ship: Single<(&mut Ship, &mut Transform)>) {
    let (mut ship, mut place) = ship.into_inner();
    ship.velocity -= 0.36 * place.translation * time.delta_secs();
    place.translation += ship.velocity * time.delta_secs();
    odometer.0 += ship.velocity.length() * time.delta_secs();
}
