#!/usr/bin/env bash
# Prints the seconds that recording a Rapier world takes, and that bincode does, in both of Cargo's profiles.
set -euo pipefail
cd "$(dirname "$0")"
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$PWD/../../target}/rapier"

cargo run --quiet --locked --release
cargo run --quiet --locked
