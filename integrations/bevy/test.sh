#!/usr/bin/env bash
# Checks the formatting and the lints of netinput-bevy and its example, and runs their tests.
set -euo pipefail
cd "$(dirname "$0")"
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$PWD/../../target}/bevy"

cargo fmt --package netinput-bevy --package comets --check
cargo clippy --locked --workspace --all-targets -- -D warnings
# These are the builds that a shipped game links.
for features in "" ggrs replay; do
  cargo clippy --locked --package netinput-bevy --no-default-features --features "$features" -- -D warnings
done
cargo test --locked --workspace --no-fail-fast
