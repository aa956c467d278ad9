//! The stored traces of Rust games, which pin the checksum of a serde state and of a game's own.

use std::path::Path;

use netinput_examples::coins::Coins;
use netinput_examples::sumo::Sumo;
use netinput_replay::verify_traces;

#[test]
fn recordings_of_rust_games_still_verify() {
    for format in ["format-1", "format-2"] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../replay/tests").join(format);
        verify_traces::<Coins>(folder.join("rust.ron.zst"));
        verify_traces::<Sumo>(folder.join("ggrs.ron.zst"));
    }
}
