//! Times a frame of 1,000 moving entities, with recording and without. It prints the benchmark's
//! row: what it is, the seconds with recording, and the seconds without.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{LocalInputs, LocalPlayers};
use comets::game::hash_place;
use netinput_bevy::NetinputPlugin;

type Config = GgrsConfig<u8, usize>;

const ENTITIES: u16 = 1000;
/// A multiple of the ticks between two checks of the state.
const FRAMES: u32 = 320;
const ROUNDS: usize = 15;

#[derive(Component, Reflect, Clone, Copy)]
struct Velocity(Vec3);

fn main() -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    let recording = || NetinputPlugin::ggrs::<Config>("swarm").folder(folder.path());
    let mut apps = [swarm(None)?, swarm(Some(recording()))?, swarm(Some(recording().check_every_tick()))?];
    let mut best = [Duration::MAX; 3];
    // The apps take turns, so that a busy spell of the machine falls on all of them.
    for _ in 0..ROUNDS {
        for (app, best) in apps.iter_mut().zip(&mut best) {
            let started = Instant::now();
            (0..FRAMES).for_each(|_| app.update());
            *best = (*best).min(started.elapsed() / FRAMES);
        }
    }
    let [without, by_default, every_tick] = best.map(|frame| frame.as_secs_f64());
    println!("Bevy: a frame with recording, 1,000 entities\t{by_default}\t{without}");
    eprintln!("With `check_every_tick`, Bevy's frame takes {:.2} times as long.", every_tick / without);
    Ok(())
}

/// A peer whose guesses are always right: each frame saves, works out GGRS's checksums and advances once.
fn swarm(recording: Option<NetinputPlugin>) -> anyhow::Result<App> {
    let mut builder = SessionBuilder::<Config>::new();
    for player in 0..2 {
        builder = builder.add_player(PlayerType::Local, player)?;
    }
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, GgrsPlugin::<Config>::default()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
        .insert_resource(Session::P2P(builder.start_p2p_session(NoNetwork)?))
        .rollback_component_with_copy::<Transform>()
        .rollback_component_with_copy::<Velocity>()
        .checksum_component::<Transform>(hash_place)
        .checksum_component::<Velocity>(|velocity| hash_place(&Transform::from_translation(velocity.0)))
        .add_systems(ReadInputs, |mut commands: Commands, players: Res<LocalPlayers>, time: Res<Time>| {
            let input = time.elapsed().subsec_millis() as u8 / 64;
            commands.insert_resource(LocalInputs::<Config>(
                players.0.iter().map(|&player| (player, input)).collect(),
            ));
        })
        .add_systems(GgrsSchedule, fly);
    if let Some(plugin) = recording {
        app.add_plugins(plugin);
    }
    for index in 0..ENTITIES {
        app.world_mut().spawn((Rollback, Transform::default(), Velocity(vec3(index.into(), 1.0, 0.0))));
    }
    Ok(app)
}

fn fly(
    inputs: Res<PlayerInputs<Config>>,
    time: Res<Time>,
    mut bodies: Query<(&mut Transform, &mut Velocity)>,
) {
    for (mut transform, mut velocity) in &mut bodies {
        velocity.0 += (Vec3::splat(inputs[0].0.into()) - transform.translation) * time.delta_secs();
        transform.translation += velocity.0 * time.delta_secs();
    }
}

struct NoNetwork;

impl bevy_ggrs::ggrs::NonBlockingSocket<usize> for NoNetwork {
    fn send_to(&mut self, _: &bevy_ggrs::ggrs::Message, _: &usize) {}

    fn receive_all_messages(&mut self) -> Vec<(usize, bevy_ggrs::ggrs::Message)> {
        Vec::new()
    }
}
