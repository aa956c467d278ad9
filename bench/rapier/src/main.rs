//! Times recording a pile of 200 falling boxes. It prints the benchmark's row: what it is, the
//! seconds that recording a tick takes, and the seconds that bincode takes for the same world.

use std::hint::black_box;
use std::time::{Duration, Instant};

use netinput_recorder::Recording;
use rapier2d::prelude::*;

const BOXES: u16 = 200;
const TICKS: u32 = 600;
const RUNS: usize = 3;

fn main() -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    let mut best = [Duration::MAX; 2];
    for _ in 0..RUNS {
        let mut recorder =
            Recording::new("pile", 60).replace_existing().create(folder.path().join("pile.ron.zst"))?;
        let recording = play(|world| {
            recorder.tick(&[false], world);
            Ok(())
        })?;
        recorder.finish()?;
        let serializing = play(|world| {
            black_box(bincode::serialize(world)?);
            Ok(())
        })?;
        best = [best[0].min(recording), best[1].min(serializing)];
    }
    let [ours, theirs] = best.map(|time| (time / TICKS).as_secs_f64());
    let build = if cfg!(debug_assertions) { "unoptimised" } else { "optimised" };
    println!("Recording a tick, a Rapier world, {build}\t{ours}\t{theirs}");
    Ok(())
}

/// The time that `observe` takes in all, when it is given the world after each tick.
fn play(mut observe: impl FnMut(&PhysicsWorld) -> anyhow::Result<()>) -> anyhow::Result<Duration> {
    let mut world = PhysicsWorld::new();
    world.insert(RigidBodyBuilder::fixed(), ColliderBuilder::cuboid(50.0, 0.5));
    for index in 0..BOXES {
        let row = f32::from(index / 20);
        let place = Vector::new(f32::from(index % 20) * 1.2 + row * 0.3 - 12.0, row * 1.5 + 2.0);
        world.insert(RigidBodyBuilder::dynamic().translation(place), ColliderBuilder::cuboid(0.5, 0.5));
    }
    let mut time = Duration::ZERO;
    for _ in 0..TICKS {
        world.step();
        let began = Instant::now();
        observe(&world)?;
        time += began.elapsed();
    }
    Ok(time)
}
