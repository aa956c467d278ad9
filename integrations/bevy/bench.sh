#!/usr/bin/env bash
# Prints what a frame takes with recording and without, in seconds.
set -euo pipefail
cd "$(dirname "$0")"
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$PWD/../../target}/bevy"

cargo run --quiet --locked --release --bin frame-cost
