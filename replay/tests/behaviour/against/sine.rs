//! A game that calls the platform's `sin`, compiled twice and linked with different maths.
#![cfg(unix)]

#[path = "orbit/other_maths.rs"]
mod other_maths;

use std::process::Command;

use serde_json::json;

use super::{finding, verdict};
use crate::project::{Project, Ran};

const TICKS: u64 = 130;
const THRUST_FROM: u64 = 40;

const MANIFEST: &str = r#"
[workspace]
[package]
name = "orbit"
edition = "2024"
[features]
other-maths = []
[dependencies]
libm = "0.2"
"#;

/// Compiles the game with some features, and keeps it as `name`.
fn build(project: &Project, name: &str, features: &str) {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--offline", "--target-dir", "target", "--features", features]);
    // The settings of the build that runs this test are not for this one.
    for variable in ["CARGO_BUILD_BUILD_DIR", "CARGO_BUILD_TARGET", "RUSTC_WORKSPACE_WRAPPER"] {
        cargo.env_remove(variable);
    }
    Ran::of(cargo.current_dir(project.path(""))).exits(0);
    std::fs::rename(project.path("target/debug/orbit"), project.path(name)).unwrap();
}

/// The first tick on which the two sines differ, and by how many units in the last place.
fn first_difference() -> (u64, u32) {
    let mut angle = 0.0_f32;
    let distances = (THRUST_FROM..TICKS).map(|tick| {
        angle += 0.01;
        (tick, angle.sin().to_bits().abs_diff(other_maths::sine(angle).to_bits()))
    });
    distances.into_iter().find(|&(_, ulps)| ulps > 0).expect("the two sines agree on every angle")
}

#[test]
fn the_platforms_sine_fails_at_its_tick_and_field_and_the_twin_on_libm_passes() {
    let project = Project::new();
    project.write("Cargo.toml", MANIFEST);
    project.write("src/main.rs", include_str!("orbit/main.rs"));
    project.write("src/other_maths.rs", include_str!("orbit/other_maths.rs"));
    build(&project, "here", "");
    build(&project, "there", "other-maths");
    let header = json!({"game": "orbit", "tick_rate": 60});
    let ticks =
        (0..TICKS).map(|tick| json!({"tick": tick, "inputs": {"0": {"thrust": tick >= THRUST_FROM}}}));
    let log: String = [header].into_iter().chain(ticks).map(|line| format!("{line}\n")).collect();
    project.write("t.jsonl", log);

    let (tick, ulps) = first_difference();
    let found = verdict(&project, "t.jsonl --exec ./here --against ./there");
    assert_eq!(finding(&found), json!([tick, "platform", "moon.height"]));
    assert_eq!(found["fields"][0]["ulps"], ulps);

    let twin = verdict(&project, "t.jsonl --exec './here libm' --against './there libm'");
    assert_eq!(json!([twin["verdict"], twin["ticks"]]), json!(["ok", TICKS]));
}
