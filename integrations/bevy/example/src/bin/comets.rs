//! Records a match: `comets FRAME_RATE`, `comets sync-test` or `comets orbit`.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use comets::orbit::{self, Throttle};
use comets::peers;

const TICKS: i32 = 400;

fn main() -> anyhow::Result<()> {
    // Several apps share this process's one logger.
    App::new().add_plugins(bevy::log::LogPlugin { filter: "warn,netinput_bevy=info".into(), ..default() });
    match std::env::args().nth(1).as_deref().unwrap_or("60") {
        "sync-test" => peers::sync_test(TICKS),
        "orbit" => {
            play_orbit();
            Ok(())
        }
        frame_rate => peers::play(frame_rate.parse()?, TICKS),
    }
}

fn play_orbit() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, orbit::plugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 144))
        .add_systems(FixedPreUpdate, |mut commands: Commands, time: Res<Time>| {
            commands.insert_resource(Throttle { burn: time.elapsed().subsec_millis() < 300 });
        });
    // Entities that a replay does not have give the match's other ids.
    app.world_mut().spawn_batch([Name::new("Camera"), Name::new("Menu")]);
    (0..2 * TICKS).for_each(|_| app.update());
}
