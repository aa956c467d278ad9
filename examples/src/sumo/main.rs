//! Plays ten seconds of Sumo between two peers, and records each one's side.

use std::path::Path;

use ggrs::SessionBuilder;
use netinput_examples::sumo::{Network, Peer, Rules, play};

fn main() -> anyhow::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (folder, forget_stamina) = match &arguments[..] {
        [folder] if !folder.starts_with('-') => (folder, false),
        [folder, flag] if flag == "--forget-stamina" => (folder, true),
        _ => anyhow::bail!("usage: sumo FOLDER [--forget-stamina]"),
    };
    let network = Network::new(2..=5, 0.1);
    let peer = |player| {
        Peer::new(player, Rules { forget_stamina }, SessionBuilder::new(), &network, Path::new(folder))
    };
    let mut peers = [peer(0)?, peer(1)?];
    play(&mut peers, &network, 600)?;
    for peer in peers {
        peer.recorder.finish()?;
    }
    println!("Recorded both peers in {folder}");
    Ok(())
}
