//! Plays ten seconds of Coins, and records them.

use netinput_examples::coins::{Coins, Input, Order};
use netinput_recorder::Recording;

fn main() -> anyhow::Result<()> {
    let spacing = 7;
    let mut game = Coins::new(spacing);
    let recording = Recording::new("coins", 60).setup(&spacing).start_state(&game);
    let mut recorder = recording.replace_existing().create("traces/coins.ron.zst")?;
    for tick in 0..600 {
        // A real game reads these from its devices and its network.
        let inputs = [1, -1].map(|walk| Input { walk, grab: tick % 40 < 30 });
        if tick == 200 {
            game.obey(1, &Order::BuyBoots);
            recorder.command(1, &Order::BuyBoots);
        }
        game.update(&inputs);
        recorder.tick(&inputs, &game);
    }
    Ok(recorder.finish()?)
}
